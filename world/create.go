package world

import (
	"cmp"
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// Create adds a body. If the definition is outside the supported range, it returns
// an error that names the field, and leaves the world as it was.
func (w *World) Create(def body.Def) (BodyID, error) {
	mass, err := def.Check()
	if err != nil {
		return 0, err
	}
	if w.liveShapes+len(def.Shapes) > MaxShapes {
		return 0, fmt.Errorf("shapes: a world holds at most %d", MaxShapes)
	}
	slot := takeSlot(&w.bodies, &w.freeBodies)
	w.found = w.found[:0]
	for range def.Shapes {
		w.found = append(w.found, w.takeShape())
	}
	w.bodies.Edit(slot).Generation++
	w.growIndex()
	w.define(slot, w.found, &def, &mass)
	if def.Character != nil {
		w.defineCharacter(slot, &def)
	}
	w.arrive(slot)
	return w.bodyID(slot), nil
}

func (w *World) takeShape() uint32 {
	shape := takeSlot(&w.shapes, &w.freeShapes)
	w.shapes.Edit(shape).Generation++
	return shape
}

// define fills in the records of a body and its shapes, whose generations are already set.
func (w *World) define(slot uint32, shapes []uint32, def *body.Def, mass *body.Mass) {
	b := w.bodies.Edit(slot)
	generation := b.Generation
	*b = newBodyRecord(def, mass, w.rate)
	b.Generation, b.FirstShape = generation, shapes[0]
	for i, shape := range shapes {
		s := w.shapes.Edit(shape)
		generation := s.Generation
		*s = b.newShape(&def.Shapes[i], mass)
		s.Generation, s.Body = generation, slot
		w.setGeometry(shape, def.Shapes[i].Geometry)
		if i+1 < len(shapes) {
			s.Next = shapes[i+1]
		}
	}
	*w.motions.Edit(slot) = w.newMotion(def, b)
}

// newShape returns the record of one of the body's shapes, and takes its size into the body's.
func (b *bodyRecord) newShape(d *body.Shape, mass *body.Mass) shapeRecord {
	s := shapeRecord{
		UserData: d.UserData, Density: cmp.Or(d.Density, body.DefaultDensity), Filter: d.Filter,
		Digest: d.Geometry.Digest(), Geometry: extent{d.Geometry.Kind, d.Geometry.Half, d.Geometry.Radius},
		Pose: d.Pose(), Local: geom.Transform{Rotation: geom.Unrotated()}, Material: d.Surface(),
		Size: fixed.Max, Flags: flag(d.Sensor, isSensor) | flag(b.Flags.has(isDisabled), isShelved) | flag(b.Locks != 0, isLocked) | isCentred,
	}
	geometry, pose := d.Centred()
	if pose != mass.Frame {
		s.Local = mass.Frame.Inverse().Mul(pose)
		s.Flags.put(isCentred, false)
	}
	if b.Kind != body.Static {
		s.Size = cmp.Or(geometry.InnerRadius(), meshSize)
		b.SpineReach = max(b.SpineReach, s.Local.Position.Length()+geometry.OuterRadius()-geometry.Radius)
	}
	b.Size, b.Flags = min(b.Size, s.Size), b.Flags|flag(d.Sensor, hasSensor)
	return s
}

func newBodyRecord(def *body.Def, mass *body.Mass, rate int64) bodyRecord {
	b := bodyRecord{
		UserData: def.UserData, UntilLayers: def.Until.Layers, Mass: mass.Mass, Inertia: mass.Inertia, Frame: mass.Frame,
		Kind: def.Kind, Flags: flag(def.Bullet, isBullet) | flag(def.Until.Remove, removeAtEnd) | flag(def.Disabled, isDisabled) |
			flag(def.Mass != 0, hasGivenMass) | flag(def.CentreOfMass != nil, hasGivenCentre),
		Locks: def.Locks,
		Reach: mass.Reach, Size: fixed.Max, SpinLimit: min(body.MaxSpin, body.MaxSpeed.Div(mass.Reach)), GravityScale: fixed.One,
	}
	if def.GravityScale != nil {
		b.GravityScale = *def.GravityScale
	}
	b.setDamping(def.LinearDamping, def.AngularDamping, rate)
	switch i := mass.Inertia; def.Kind {
	case body.Dynamic:
		b.Radii, b.InverseGyration = solver.Gyration(i)
		coupling := func(own, next, last fixed.Wide) fixed.Unit {
			return fixed.Unit(fixed.MulDiv(int64(max(min(next-last, own), -own)), int64(fixed.UnitOne), int64(own)))
		}
		if def.Locks&body.LockRotation == 0 {
			b.Coupling = [3]fixed.Unit{coupling(i.X, i.Y, i.Z), coupling(i.Y, i.Z, i.X), coupling(i.Z, i.X, i.Y)}
		}
	case body.Kinematic: // any scale will do for a spin that impulses cannot change
		square := fixed.Wide(mass.Reach) * fixed.Wide(mass.Reach)
		b.Radii, b.InverseGyration = solver.Gyration(geom.WideVec3{X: square, Y: square, Z: square})
	case body.Static:
	}
	return b
}

func (w *World) newMotion(def *body.Def, b *bodyRecord) motion {
	m := motion{HitsLeft: def.Until.Hits, Flags: flag(def.Bullet, isFlying)}
	m.setPose(b, geom.Transform{Position: def.Position, Rotation: def.Rotation.Normalised()})
	m.Rates.Linear = def.Velocity.Wide()
	m.setSpin(b.freeSpin(def.Spin.Wide()))
	m.limit(b)
	switch moving := m.Rates != (solver.Rates{}); {
	case def.Disabled:
		m.Flags = m.Flags&^isFlying | wasAsleep
	case moving || def.Kind == body.Dynamic && (!def.Asleep || w.header().NoSleep != 0):
		m.Flags |= isAwake
	case def.Kind == body.Dynamic: // taken to be resting on something
		m.Flags = wasAsleep | wasPushed
	default:
		m.Flags = wasAsleep
	}
	return m
}

// arrive indexes a body that is new or has been teleported, and finds its pairs.
func (w *World) arrive(slot uint32) {
	w.notePlacement(slot)
	w.install(slot)
}

func (w *World) install(slot uint32) {
	w.place(slot)
	w.awake.Put(slot, w.motions.Rows[slot].Flags.has(isAwake))
	for shape := range w.shapesOf(slot) {
		w.setRegion(shape, w.neededRegion(shape, geom.Vec3{}, 0), geom.Vec3{})
		w.noteArrival(shape)
	}
	w.findPairs()
}

// Remove takes a body and its joints out of the world, and wakes what it touched or was joined to.
func (w *World) Remove(id BodyID) error {
	slot, err := w.bodySlot(id)
	if err == nil {
		w.remove(slot)
	}
	return err
}

func (w *World) remove(slot uint32) {
	w.removeJointsOf(slot)
	w.disturbNeighbours(slot)
	for shape := range w.shapesOf(slot) {
		w.removePairs(shape, func(*pair) bool { return true })
	}
	for shape := w.bodies.Rows[slot].FirstShape; shape != 0; {
		next := w.shapes.Rows[shape].Next
		w.freeShape(shape)
		shape = next
	}
	b := w.bodies.Edit(slot)
	*b, *w.motions.Edit(slot), *w.loads.Edit(slot) = bodyRecord{Generation: b.Generation + 1}, motion{}, solver.Rates{}
	w.freeBodies.Put(slot, true)
	w.awake.Put(slot, false)
	w.removeCharacter(slot)
}

func (w *World) freeShape(shape uint32) {
	s := w.shapes.Edit(shape)
	*s, *w.regions.Edit(shape) = shapeRecord{Generation: s.Generation + 1}, geom.Bounds{}
	w.setGeometry(shape, geom.Shape{})
	w.indexShape(shape)
}
