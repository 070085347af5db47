package script

import (
	"errors"
	"maps"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/world"
)

// Methods lists the names that a Call may have.
func Methods() []string { return slices.Sorted(maps.Keys(methods)) }

type method func(*world.World, *Call) (any, error)

var methods = map[string]method{
	"Step":       step,
	"Read":       read,
	"Query":      query,
	"Predict":    predict,
	"Fields":     fields,
	"Create":     func(w *world.World, c *Call) (any, error) { return w.Create(*c.Def) },
	"SetGravity": func(w *world.World, c *Call) (any, error) { return nil, w.SetGravity(c.Vector) },

	"AddShape":        func(w *world.World, c *Call) (any, error) { return w.AddShape(c.Target.BodyID(w), *c.Shape) },
	"RemoveShape":     onShape(func(w *world.World, id world.ShapeID, _ *Call) error { return w.RemoveShape(id) }),
	"SetShape":        onShape(func(w *world.World, id world.ShapeID, c *Call) error { return w.SetShape(id, *c.Shape) }),
	"SetMass":         onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.SetMass(id, c.Push.X) }),
	"SetLocks":        onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.SetLocks(id, body.Locks(c.Data)) }),
	"SetEnabled":      setEnabled,
	"SetCentreOfMass": onBody(setCentreOfMass),
	"MoveTo":          moveTo,
	"Explode":         explode,
	"Character":       func(w *world.World, c *Call) (any, error) { return w.Character(c.Target.characterID(w)) },
	"Walk":            func(w *world.World, c *Call) (any, error) { return nil, w.Walk(c.Target.characterID(w), c.Vector) },
	"Jump":            func(w *world.World, c *Call) (any, error) { return nil, w.Jump(c.Target.characterID(w), c.Scalars[0]) },
	"SetCharacter": func(w *world.World, c *Call) (any, error) {
		return nil, w.SetCharacter(c.Target.characterID(w), *c.Walker)
	},

	"Remove":       onBody(func(w *world.World, id world.BodyID, _ *Call) error { return w.Remove(id) }),
	"Wake":         onBody(func(w *world.World, id world.BodyID, _ *Call) error { return w.Wake(id) }),
	"Teleport":     onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.Teleport(id, c.Point, c.Rotation) }),
	"SetVelocity":  onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.SetVelocity(id, c.Vector) }),
	"SetSpin":      onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.SetSpin(id, c.Vector) }),
	"SetUserData":  onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.SetUserData(id, c.Data) }),
	"SetUntil":     onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.SetUntil(id, c.Until) }),
	"ApplyImpulse": onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.ApplyImpulse(id, c.Push) }),
	"ApplyForce":   onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.ApplyForce(id, c.Push) }),
	"ApplyTorque":  onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.ApplyTorque(id, c.Push) }),
	"ApplyForceAt": onBody(func(w *world.World, id world.BodyID, c *Call) error { return w.ApplyForceAt(id, c.Push, c.Point) }),
	"ApplyImpulseAt": onBody(func(w *world.World, id world.BodyID, c *Call) error {
		return w.ApplyImpulseAt(id, c.Push, c.Point)
	}),
	"ApplyAngularImpulse": onBody(func(w *world.World, id world.BodyID, c *Call) error {
		return w.ApplyAngularImpulse(id, c.Push)
	}),
	"SetGravityScale": onBody(func(w *world.World, id world.BodyID, c *Call) error {
		return w.SetGravityScale(id, c.Scalars[0])
	}),
	"SetDamping": onBody(func(w *world.World, id world.BodyID, c *Call) error {
		return w.SetDamping(id, c.Scalars[0], c.Scalars[1])
	}),

	"CreateJoint": createJoint,
	"AdjustJoint": adjustJoint,
	"RemoveJoint": removeJoint,
	"ReadJoint":   readJoint,

	"SetShapeUserData": onShape(func(w *world.World, id world.ShapeID, c *Call) error { return w.SetShapeUserData(id, c.Data) }),
	"SetFilter":        onShape(func(w *world.World, id world.ShapeID, c *Call) error { return w.SetFilter(id, c.Filter) }),
	"SetMaterial": onShape(func(w *world.World, id world.ShapeID, c *Call) error {
		return w.SetMaterial(id, body.Material{
			Friction: c.Scalars[0], Restitution: c.Scalars[1], RollingResistance: fixed.Q(c.Data), SurfaceVelocity: c.Vector,
		})
	}),
}

func onBody(call func(*world.World, world.BodyID, *Call) error) method {
	return func(w *world.World, c *Call) (any, error) { return nil, call(w, c.Target.BodyID(w), c) }
}

func onShape(call func(*world.World, world.ShapeID, *Call) error) method {
	return func(w *world.World, c *Call) (any, error) { return nil, call(w, c.Target.shapeID(w), c) }
}

func step(w *world.World, _ *Call) (any, error) {
	w.Step()
	events := []any{w.Hits(), w.ContactEvents(), w.SensorEvents(), w.Notices(), w.Moved(), w.Waypoints(nil)}
	for _, broken := range w.Breaks() {
		events = append(events, broken)
	}
	return events, nil
}

// read returns everything that can be asked about the world and one of its bodies.
func read(w *world.World, c *Call) (any, error) {
	id := c.Target.BodyID(w)
	state, stateErr := w.Body(id)
	pose, poseErr := w.Pose(id)
	mass, massErr := w.Mass(id)
	def, defErr := w.Def(id)
	shapes, shapesErr := w.Shapes(id, nil)
	contacts, contactsErr := w.Contacts(id, nil)
	var outline body.Def
	outlineErr := w.Outline(id, &outline)
	sightings := w.Observe(&world.Observer{}, nil)
	return []any{w.Settings(), w.Tick(), w.AtRest(), w.Has(id), state, pose, mass, def, shapes, contacts, outline, sightings},
		errors.Join(stateErr, poseErr, massErr, defErr, shapesErr, contactsErr, outlineErr)
}
