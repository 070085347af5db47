package scene

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene/form"
)

var errTooManyShapes = fmt.Errorf("the scene has more than %d shapes", MaxShapes)

// roster follows a scene's names through time, so that a bad input is found before the run starts.
type roster struct {
	named  map[string]*role
	shapes int
}

type role struct {
	body.JointEnd
	removed   bool
	removedAt uint64
}

func (s *Scene) check() error {
	if _, err := world.New(s.Settings); err != nil {
		return err
	}
	if s.Ticks > MaxTick {
		return form.Inside(".ticks", pastLastTick(s.Ticks))
	}
	if len(s.Inputs) > MaxInputs {
		return form.Inside(".inputs", fmt.Errorf("has more than %d items", MaxInputs))
	}
	r := roster{named: map[string]*role{}}
	for i := range s.Bodies {
		if err := r.add(&s.Bodies[i]); err != nil {
			return form.Inside(fmt.Sprintf(".bodies[%d]", i), err)
		}
	}
	if len(s.Joints) > MaxJoints {
		return form.Inside(".joints", fmt.Errorf("has more than %d items", MaxJoints))
	}
	for i := range s.Joints {
		if err := r.join(&s.Joints[i]); err != nil {
			return form.Inside(fmt.Sprintf(".joints[%d]", i), err)
		}
	}
	for _, i := range s.inputOrder() {
		if err := r.apply(&s.Inputs[i]); err != nil {
			return form.Inside(fmt.Sprintf(".inputs[%d]", i), err)
		}
	}
	return nil
}

func pastLastTick(tick uint64) error { return fmt.Errorf("%d is past tick %d", tick, uint64(MaxTick)) }

func (r *roster) add(b *Body) error {
	if r.shapes += len(b.Shapes); r.shapes > MaxShapes {
		return errTooManyShapes
	}
	if err := checkName(b.Name, r.named[b.Name] != nil); err != nil {
		return err
	}
	if _, err := b.Check(); err != nil {
		return form.About("body", b.Name, err)
	}
	if b.Asleep && (b.Velocity != geom.Vec3{} || b.Spin != geom.Vec3{}) {
		return form.About("body", b.Name, form.Inside(".asleep", errors.New("a body with velocity or spin cannot start asleep")))
	}
	if b.Name != "" {
		r.named[b.Name] = &role{JointEnd: body.JointEnd{
			Kind: b.Kind, Bullet: b.Bullet, Pose: geom.Transform{Position: b.Position, Rotation: b.Rotation.Normalised()},
		}}
	}
	return nil
}

func checkName(name string, taken bool) error {
	switch {
	case len(name) > MaxNameBytes || !utf8.ValidString(name):
		return form.Inside(".name", fmt.Errorf("%.40q is not UTF-8 of at most %d bytes", name, MaxNameBytes))
	case taken:
		return form.Inside(".name", fmt.Errorf("duplicate name %q", name))
	}
	return nil
}

func (r *roster) apply(in *Input) error {
	if in.Tick > MaxTick {
		return form.Inside(".tick", pastLastTick(in.Tick))
	}
	if err := in.checkOneAction(); err != nil {
		return err
	}
	switch {
	case in.Spawn != nil:
		return form.Inside(".spawn", r.add(in.Spawn))
	case in.Push != nil:
		target, err := r.find(in.Push.Body, in.Tick)
		if err == nil && target.Kind != body.Dynamic {
			err = fmt.Errorf("body %q is %v, and only dynamic bodies can be pushed", in.Push.Body, target.Kind)
		}
		return form.Inside(".push.body", err)
	default:
		target, err := r.find(in.Remove, in.Tick)
		if err == nil {
			target.removed, target.removedAt = true, in.Tick
		}
		return form.Inside(".remove", err)
	}
}

func (r *roster) find(name string, tick uint64) (*role, error) {
	target := r.named[name]
	if target == nil {
		return nil, fmt.Errorf("no body is named %.40q at tick %d", name, tick)
	}
	if target.removed {
		return nil, fmt.Errorf("body %q was already removed at tick %d", name, target.removedAt)
	}
	return target, nil
}

func (in *Input) checkOneAction() error {
	spawns, removes, pushes := in.Spawn != nil, in.Remove != "", in.Push != nil
	if spawns == (removes || pushes) || removes && pushes {
		return errors.New("needs exactly one of spawn, remove and push")
	}
	return nil
}
