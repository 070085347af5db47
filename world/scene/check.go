package scene

import (
	"cmp"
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
	character bool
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
		r.named[b.Name] = &role{character: b.Character != nil, JointEnd: body.JointEnd{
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
	if err := cmp.Or(in.checkOneAction(), in.checkValues()); err != nil || in.Explode != nil {
		return err
	}
	if in.Spawn != nil {
		return form.Inside(".spawn", r.add(in.Spawn))
	}
	a := in.action()
	target, err := r.find(a.body, in.Tick)
	if err != nil {
		return form.Inside(a.place, err)
	}
	target.removed, target.removedAt = in.Remove != "", in.Tick
	return form.Inside(a.place, a.check(target))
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
