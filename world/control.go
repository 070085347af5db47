package world

import (
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// Teleport puts a body at a new pose, without sweeping it there. It keeps its velocity and spin.
// It wakes the body, and what touched it, now touches it or is joined to it. Joints then pull the bodies together.
func (w *World) Teleport(id BodyID, position geom.Vec3, rotation geom.Quat) error {
	slot, err := w.bodySlot(id)
	if err != nil {
		return err
	}
	pose, b := geom.Transform{Position: position, Rotation: rotation.Normalised()}, &w.bodies.Rows[slot]
	if err := body.CheckPosition(position); err != nil {
		return err
	}
	for shape := range w.shapesOf(slot) {
		if s := &w.shapes.Rows[shape]; b.Kind == body.Static {
			if err := body.CheckPlacement(pose, &body.Shape{Geometry: w.geometries.Rows[shape], Position: s.Pose.Position, Rotation: s.Pose.Rotation}); err != nil {
				return err
			}
		}
	}
	w.disturbNeighbours(slot)
	w.disturb(slot)
	m := w.motions.Edit(slot)
	spin := m.spin()
	m.setPose(b, pose)
	m.setSpin(spin)
	m.limit(b)
	m.Flags.put(wasPushed, false)
	if w.walkers.Has(slot) {
		w.characters.Edit(slot).leaveGround()
	}
	w.arrive(slot)
	w.disturbNeighbours(slot)
	w.refitJointsOf(slot)
	return nil
}

// SetVelocity sets the velocity of a dynamic or kinematic body's centre of mass.
// A character leaves the ground with that velocity.
func (w *World) SetVelocity(id BodyID, velocity geom.Vec3) error {
	return w.setRates(id, body.CheckVelocity(velocity), func(slot uint32, m *motion) {
		if m.Rates.Linear = velocity.Wide(); w.walkers.Has(slot) {
			w.characters.Edit(slot).launch(m.Rates.Linear)
		}
	})
}

// SetSpin sets the angular velocity of a dynamic or kinematic body, in world axes.
// A character takes only the part about its up.
func (w *World) SetSpin(id BodyID, spin geom.Vec3) error {
	return w.setRates(id, body.CheckSpin(spin), func(slot uint32, m *motion) {
		if m.setSpin(w.bodies.Rows[slot].freeSpin(spin.Wide())); w.walkers.Has(slot) {
			w.characters.Edit(slot).Turn = m.Rates.Angular.Y.Q()
		}
	})
}

func (w *World) setRates(id BodyID, invalid error, set func(slot uint32, m *motion)) error {
	slot, err := w.bodySlot(id)
	switch {
	case err != nil:
		return err
	case invalid != nil:
		return invalid
	case w.bodies.Rows[slot].Kind == body.Static:
		return fmt.Errorf("body %#x: a static body cannot move; make it kinematic", uint64(id))
	}
	m := w.motions.Edit(slot)
	if m.Flags.has(hasArrived) {
		m.followGuide()
	}
	m.Flags.put(isGuided, false)
	set(slot, m)
	if m.limit(&w.bodies.Rows[slot]); m.Rates != (solver.Rates{}) {
		w.wake(slot)
	}
	return nil
}

// ApplyImpulse changes a dynamic body's momentum at once, in N·s, through its centre of mass.
func (w *World) ApplyImpulse(id BodyID, impulse geom.WideVec3) error {
	return w.apply(id, impulse, geom.WideVec3{}, nil, false)
}

// ApplyImpulseAt is ApplyImpulse through a point in the world.
func (w *World) ApplyImpulseAt(id BodyID, impulse geom.WideVec3, at geom.Vec3) error {
	return w.apply(id, impulse, geom.WideVec3{}, &at, false)
}

// ApplyAngularImpulse changes a dynamic body's angular momentum at once, in N·m·s about world axes.
func (w *World) ApplyAngularImpulse(id BodyID, impulse geom.WideVec3) error {
	return w.apply(id, geom.WideVec3{}, impulse, nil, false)
}

// ApplyForce pushes a dynamic body through its centre of mass, in newtons, for the whole of the next tick.
func (w *World) ApplyForce(id BodyID, force geom.WideVec3) error {
	return w.apply(id, force, geom.WideVec3{}, nil, true)
}

// ApplyForceAt is ApplyForce through a point in the world.
func (w *World) ApplyForceAt(id BodyID, force geom.WideVec3, at geom.Vec3) error {
	return w.apply(id, force, geom.WideVec3{}, &at, true)
}

// ApplyTorque turns a dynamic body, in N·m about world axes, for the whole of the next tick.
func (w *World) ApplyTorque(id BodyID, torque geom.WideVec3) error {
	return w.apply(id, geom.WideVec3{}, torque, nil, true)
}

// A push is cut to this change of rate, which is far past every limit and leaves room to sum.
const maxChange = fixed.WideOne << 20

func (w *World) apply(id BodyID, linear, angular geom.WideVec3, at *geom.Vec3, overTick bool) error {
	slot, err := w.bodySlot(id)
	if err != nil {
		return err
	}
	if kind := w.bodies.Rows[slot].Kind; kind != body.Dynamic {
		return fmt.Errorf("body %#x: forces and impulses move only dynamic bodies, and it is %v", uint64(id), kind)
	}
	w.push(slot, linear, angular, at, overTick)
	return nil
}

// push gives a dynamic body an impulse, or a force over the next tick.
func (w *World) push(slot uint32, linear, angular geom.WideVec3, at *geom.Vec3, overTick bool) {
	if linear == (geom.WideVec3{}) && angular == (geom.WideVec3{}) {
		return
	}
	w.wake(slot)
	b, m := &w.bodies.Rows[slot], w.motions.Edit(slot)
	// Everything is divided by the mass first, so that nothing that matters can overflow.
	change := solver.Rates{Linear: overMass(linear, b.Mass, 1<<44)}
	moment := overMass(angular, b.Mass, 1<<60)
	if at != nil {
		moment = cross(at.Wide().Sub(m.Centre), change.Linear)
	}
	change.Linear = overMass(linear, b.Mass, maxChange)
	for moment = m.toLocal(moment); ; moment = halved(moment) { // cutting each part alone would turn the axis
		if change.Angular = b.spinFrom(moment); longest(change.Angular) < maxChange {
			break
		}
	}
	rates := &m.Rates
	if overTick {
		change = solver.Rates{Linear: divided(change.Linear, w.rate), Angular: divided(change.Angular, w.rate)}
		rates = w.loads.Edit(slot)
		m.Flags |= isLoaded
	}
	*rates = rates.Add(change)
	shorten(&rates.Linear, maxChange)
	shorten(&rates.Angular, maxChange)
	m.limit(b)
}

// overMass returns v/mass, shortened along its own direction if a part would be above most.
func overMass(v geom.WideVec3, mass, most fixed.Wide) geom.WideVec3 {
	if v.X = max(v.X, -fixed.WideMax); longest(v).Div(mass) > most {
		return times(v.Dir(), most)
	}
	return v.Div(mass)
}

// spinFrom returns the spin that an angular momentum for each kilogram gives, both in principal axes.
func (b *bodyRecord) spinFrom(moment geom.WideVec3) geom.WideVec3 {
	each := func(moment, inertia fixed.Wide) fixed.Wide {
		return max(min(moment.Div(inertia), maxChange), -maxChange)
	}
	return geom.WideVec3{X: each(moment.X, b.Inertia.X), Y: each(moment.Y, b.Inertia.Y), Z: each(moment.Z, b.Inertia.Z)}
}

// Wake wakes a dynamic body. What it touches wakes in the next step.
func (w *World) Wake(id BodyID) error {
	slot, err := w.bodySlot(id)
	w.disturb(slot)
	return err
}
