package scene

import (
	"errors"
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene/form"
)

// Push is an impulse through the centre of mass of a dynamic body.
type Push struct {
	Body    string
	Impulse geom.WideVec3 // newton seconds
}

// Walk sets the velocity at which a character walks from then on.
type Walk struct {
	Body     string
	Velocity geom.Vec3
}

// Jump sends a character upwards.
type Jump struct {
	Body  string
	Speed fixed.Q
}

// MoveTo takes a kinematic body to a pose in one tick.
type MoveTo struct {
	Body     string
	Position geom.Vec3
	Rotation geom.Quat // zero means unrotated
}

// action is an input that is done to a named body.
type action struct {
	place string // of the name, within the input
	body  string
	check func(*role) error
	do    func(*world.World, world.BodyID) error
}

// action returns the zero action for an input that names no body.
func (in *Input) action() action {
	anything := func(*role) error { return nil }
	switch {
	case in.Remove != "":
		return action{".remove", in.Remove, anything, (*world.World).Remove}
	case in.Enable != "":
		return action{".enable", in.Enable, anything, func(w *world.World, id world.BodyID) error { return w.SetEnabled(id, true) }}
	case in.Disable != "":
		return action{".disable", in.Disable, anything, func(w *world.World, id world.BodyID) error { return w.SetEnabled(id, false) }}
	case in.Push != nil:
		return action{".push.body", in.Push.Body, in.Push.check, in.Push.do}
	case in.Walk != nil:
		return action{".walk.body", in.Walk.Body, in.Walk.check, in.Walk.do}
	case in.Jump != nil:
		return action{".jump.body", in.Jump.Body, in.Jump.check, in.Jump.do}
	case in.MoveTo != nil:
		return action{".moveTo.body", in.MoveTo.Body, in.MoveTo.check, in.MoveTo.do}
	}
	return action{}
}

func (in *Input) checkOneAction() error {
	actions := 0
	for _, set := range [...]bool{
		in.Spawn != nil, in.Remove != "", in.Push != nil, in.Walk != nil, in.Jump != nil, in.MoveTo != nil,
		in.Enable != "", in.Disable != "", in.Explode != nil,
	} {
		if set {
			actions++
		}
	}
	if actions != 1 {
		return errors.New("needs exactly one of spawn, remove, push, walk, jump, moveTo, enable, disable and explode")
	}
	return nil
}

// checkValues checks what does not depend on the input's body.
func (in *Input) checkValues() error {
	switch {
	case in.Walk != nil:
		return form.Inside(".walk", body.CheckWalk(in.Walk.Velocity))
	case in.Jump != nil:
		return form.Inside(".jump", body.CheckJump(in.Jump.Speed))
	case in.MoveTo != nil:
		return form.Inside(".moveTo", body.CheckPosition(in.MoveTo.Position))
	case in.Explode != nil:
		return form.Inside(".explode", in.Explode.explosion().Check())
	}
	return nil
}

func (p *Push) check(target *role) error {
	if target.Kind != body.Dynamic {
		return fmt.Errorf("body %q is %v, and only dynamic bodies can be pushed", p.Body, target.Kind)
	}
	return nil
}

func (p *Push) do(w *world.World, id world.BodyID) error { return w.ApplyImpulse(id, p.Impulse) }

func checkWalker(name string, target *role) error {
	if !target.character {
		return fmt.Errorf("body %q is not a character", name)
	}
	return nil
}

func (a *Walk) check(target *role) error                 { return checkWalker(a.Body, target) }
func (a *Walk) do(w *world.World, id world.BodyID) error { return w.Walk(id, a.Velocity) }
func (j *Jump) check(target *role) error                 { return checkWalker(j.Body, target) }
func (j *Jump) do(w *world.World, id world.BodyID) error { return w.Jump(id, j.Speed) }

func (m *MoveTo) check(target *role) error {
	if target.Kind != body.Kinematic || target.character {
		return fmt.Errorf("body %q is not kinematic, or is a character", m.Body)
	}
	return nil
}

func (m *MoveTo) do(w *world.World, id world.BodyID) error {
	return w.MoveTo(id, m.Position, m.Rotation)
}
