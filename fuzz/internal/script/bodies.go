package script

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// among picks one of the bodies that suit a call or, if none does, any.
func (t Target) among(w *world.World, suits func(world.BodyID) bool) world.BodyID {
	if ids := slices.DeleteFunc(slices.Collect(w.Bodies()), func(id world.BodyID) bool { return !suits(id) }); len(ids) > 0 {
		return pick(t.ID, ids, t.Body)
	}
	return t.BodyID(w)
}

func (t Target) characterID(w *world.World) world.BodyID {
	return t.among(w, func(id world.BodyID) bool {
		_, err := w.Character(id)
		return err == nil
	})
}

func setEnabled(w *world.World, c *Call) (any, error) {
	enabled := c.Data%2 == 1
	return nil, w.SetEnabled(c.Target.among(w, func(id world.BodyID) bool {
		b, _ := w.Body(id) // It was just listed.
		return b.Disabled == enabled
	}), enabled)
}

func setCentreOfMass(w *world.World, id world.BodyID, c *Call) error {
	if c.Vector == (geom.Vec3{}) {
		return w.SetCentreOfMass(id, nil)
	}
	return w.SetCentreOfMass(id, &c.Vector)
}

func moveTo(w *world.World, c *Call) (any, error) {
	return nil, w.MoveTo(c.Target.among(w, func(id world.BodyID) bool {
		b, _ := w.Body(id) // It was just listed.
		return b.Kind == body.Kinematic
	}), c.Point, c.Rotation)
}

func explode(w *world.World, c *Call) (any, error) {
	return w.Explode(world.Explosion{Centre: c.Point, Radius: c.Scalars[0], Impulse: c.Push.X, MaxSpeed: c.Scalars[1], Shielded: c.Data%2 == 1}, nil)
}
