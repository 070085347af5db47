package world

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// SetMass gives a dynamic body a mass, whatever its shapes weigh. Zero goes back to what they weigh.
func (w *World) SetMass(id BodyID, mass fixed.Wide) error {
	return w.amend(id, func(def *body.Def) { def.Mass = mass })
}

// SetCentreOfMass puts a dynamic body's centre of mass at a point within its own frame. Nil goes back to that of its shapes.
func (w *World) SetCentreOfMass(id BodyID, centre *geom.Vec3) error {
	return w.amend(id, func(def *body.Def) { def.CentreOfMass = centre })
}

// AddShape gives a body another shape, after those that it has.
func (w *World) AddShape(id BodyID, shape body.Shape) (ShapeID, error) {
	slot, err := w.bodySlot(id)
	if err != nil {
		return 0, err
	}
	if w.liveShapes >= MaxShapes {
		return 0, fmt.Errorf("shapes: a world holds at most %d", MaxShapes)
	}
	def := w.blueprint(slot)
	def.Shapes = append(def.Shapes, shape)
	mass, err := def.Check()
	if err != nil {
		return 0, err
	}
	added := w.takeShape()
	w.growIndex()
	w.redefine(slot, append(slices.Collect(w.shapesOf(slot)), added), &def, &mass)
	return w.shapeID(added), nil
}

// RemoveShape takes a shape from its body, which must keep at least one.
func (w *World) RemoveShape(id ShapeID) error {
	shape, err := w.shapeSlot(id)
	if err != nil {
		return err
	}
	slot := w.shapes.Rows[shape].Body
	def, shapes := w.blueprint(slot), slices.Collect(w.shapesOf(slot))
	at := slices.Index(shapes, shape)
	def.Shapes = slices.Delete(def.Shapes, at, at+1)
	mass, err := def.Check()
	if err != nil {
		return err
	}
	w.disturbNeighbours(slot)
	w.removePairs(shape, func(*pair) bool { return true })
	w.freeShape(shape)
	w.redefine(slot, slices.Delete(shapes, at, at+1), &def, &mass)
	return nil
}

// SetShape replaces all of a shape but its ID. Its contacts end, and begin again if it still touches.
func (w *World) SetShape(id ShapeID, to body.Shape) error {
	shape, err := w.shapeSlot(id)
	if err != nil {
		return err
	}
	old := w.shapes.Rows[shape]
	def, shapes := w.blueprint(old.Body), slices.Collect(w.shapesOf(old.Body))
	def.Shapes[slices.Index(shapes, shape)] = to
	mass, err := def.Check()
	if err != nil {
		return err
	}
	w.disturbNeighbours(old.Body)
	w.removePairs(shape, func(p *pair) bool {
		return !p.Flags.has(isVisit) || to.Sensor != old.Flags.has(isSensor) || !to.Filter.Meets(w.shapes.Rows[p.ShapeA^p.ShapeB^shape].Filter)
	})
	w.redefine(old.Body, shapes, &def, &mass)
	return nil
}

// blueprint returns a body's definition without its motion. Only a static body's has a pose.
func (w *World) blueprint(slot uint32) body.Def {
	def, _ := w.Def(w.bodyID(slot)) // The slot is in use.
	if def.Velocity, def.Spin = (geom.Vec3{}), (geom.Vec3{}); def.Kind != body.Static {
		def.Position = geom.Vec3{}
	}
	return def
}

// amend changes a body's definition, but not its list of shapes.
func (w *World) amend(id BodyID, change func(*body.Def)) error {
	slot, err := w.bodySlot(id)
	if err != nil {
		return err
	}
	def := w.blueprint(slot)
	change(&def)
	mass, err := def.Check()
	if err == nil {
		w.redefine(slot, slices.Collect(w.shapesOf(slot)), &def, &mass)
	}
	return err
}

// redefine gives a body new records. Each point of it keeps its place and velocity, and its contacts and joints go on.
func (w *World) redefine(slot uint32, shapes []uint32, def *body.Def, mass *body.Mass) {
	old, kept := w.bodies.Rows[slot].Frame, w.motions.Rows[slot]
	w.define(slot, shapes, def, mass)
	b, m := &w.bodies.Rows[slot], w.motions.Edit(slot)
	kept.Ballast = 0
	if *m = kept; b.Frame != old {
		w.reframe(slot, old)
	}
	m.limit(b)
	w.disturbNeighbours(slot)
	for shape := range w.shapesOf(slot) {
		for pairSlot := range w.pairsOf(shape) {
			w.describeManifold(w.pairs.Edit(pairSlot))
		}
	}
	w.disturb(slot)
	w.install(slot)
	w.disturbNeighbours(slot)
	w.refitJointsOf(slot)
}

// reframe carries what is held in a body's principal frame over from an old one.
func (w *World) reframe(slot uint32, old geom.Transform) {
	b, m, load := &w.bodies.Rows[slot], w.motions.Edit(slot), w.loads.Edit(slot)
	before, rotation, spin, was := m.Rotation.Basis(), m.Rotation.Mul(old.Rotation.Inverse()), m.spin(), m.Centre
	axes := rotation.Basis()
	shift := axes.WideToWorld(b.Frame.Position.Sub(old.Position).Wide())
	m.Centre, m.Rates.Linear = m.Centre.Add(shift), m.Rates.Linear.Add(cross(spin, shift))
	if longest(m.Centre) > (body.MaxPosition + body.MaxReach).Wide() {
		stopAtEdge(&m.Centre, was)
	}
	m.Rotation = rotation.Mul(b.Frame.Rotation)
	m.Held, load.Angular = m.Rotation, m.toLocal(before.WideToWorld(load.Angular))
	m.setSpin(spin)

	change := b.Frame.Inverse().Mul(old)
	for shape := range w.shapesOf(slot) {
		for pairSlot := range w.pairsOf(shape) {
			p := &w.pairs.Rows[pairSlot]
			for manifold := range w.manifoldsOf(p) {
				points := &w.manifolds.Edit(manifold).Points
				for i := range points {
					anchor := [2]*geom.Vec3{&points[i].AnchorA, &points[i].AnchorB}[count(p.BodyB == slot)]
					*anchor = change.Apply(*anchor)
				}
			}
		}
	}
}

// SetEnabled takes a body out of the simulation, or puts it back. A disabled body keeps its ID, pose, velocity and
// joints, and can be read and changed. It does not move, nothing meets or finds it, and its joints do nothing.
func (w *World) SetEnabled(id BodyID, enabled bool) error {
	slot, err := w.bodySlot(id)
	if err != nil || w.isDisabled(slot) != enabled {
		return err
	}
	w.disturbNeighbours(slot)
	b, m := w.bodies.Edit(slot), w.motions.Edit(slot)
	b.Flags.put(isDisabled, !enabled)
	for shape := range w.shapesOf(slot) {
		w.removePairs(shape, func(*pair) bool { return true })
		w.shapes.Edit(shape).Flags.put(isShelved, !enabled)
	}
	m.Ballast = 0
	m.Flags = m.Flags&^(isAwake|isFlying|wasPushed) | flag(enabled && b.Flags.has(isBullet), isFlying)
	if enabled && (b.Kind == body.Dynamic || cmp.Or(m.Rates.Linear, m.Rates.Angular) != geom.WideVec3{}) {
		w.wake(slot)
	}
	w.arrive(slot)
	w.disturbNeighbours(slot)
	w.refitJointsOf(slot)
	return nil
}

func (s *state) isDisabled(slot uint32) bool { return s.bodies.Rows[slot].Flags.has(isDisabled) }
