package world

import (
	"cmp"
	"iter"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// Body is a body's present state.
type Body struct {
	Kind     body.Kind
	Position geom.Vec3 // of its origin
	Rotation geom.Quat
	Centre   geom.Vec3 // of mass, in the world
	Velocity geom.Vec3 // of its centre of mass
	Spin     geom.Vec3 // in world axes
	Asleep   bool      // true of static bodies, and of kinematic ones at rest
	Disabled bool
	UserData uint64
}

// Bodies yields every body in order of ID. Bodies may be removed meanwhile.
func (w *World) Bodies() iter.Seq[BodyID] {
	return func(yield func(BodyID) bool) {
		for slot := range w.bodies.Len() {
			if w.bodies.Rows[slot].live() && !yield(w.bodyID(slot)) {
				return
			}
		}
	}
}

// Body returns a body's state.
func (w *World) Body(id BodyID) (Body, error) {
	slot, err := w.bodySlot(id)
	if err != nil {
		return Body{}, err
	}
	b, m := &w.bodies.Rows[slot], &w.motions.Rows[slot]
	pose := m.pose(b)
	return Body{
		Kind: b.Kind, Position: pose.Position, Rotation: pose.Rotation, Centre: point(m.Centre),
		Velocity: m.Rates.Linear.Vec3(), Spin: m.spin().Vec3(), Asleep: !m.Flags.has(isAwake), Disabled: b.Flags.has(isDisabled),
		UserData: b.UserData,
	}, nil
}

// Pose returns just a body's position and rotation, which is quicker.
func (w *World) Pose(id BodyID) (geom.Transform, error) {
	slot, err := w.bodySlot(id)
	if err != nil {
		return geom.Transform{}, err
	}
	return w.motions.Rows[slot].pose(&w.bodies.Rows[slot]), nil
}

// Mass returns a body's mass properties.
func (w *World) Mass(id BodyID) (body.Mass, error) {
	slot, err := w.bodySlot(id)
	b := &w.bodies.Rows[slot]
	return body.Mass{Mass: b.Mass, Inertia: b.Inertia, Frame: b.Frame, Reach: b.Reach}, err
}

// Def returns a definition that makes a body like this one as it is now.
func (w *World) Def(id BodyID) (body.Def, error) {
	now, err := w.Body(id)
	if err != nil {
		return body.Def{}, err
	}
	slot := uint32(id >> 32)
	b := &w.bodies.Rows[slot]
	def := body.Def{
		Kind: b.Kind, Position: now.Position, Rotation: now.Rotation, Velocity: now.Velocity, Spin: now.Spin,
		GravityScale: new(b.GravityScale), LinearDamping: b.LinearDamping, AngularDamping: b.AngularDamping,
		Bullet: b.Flags.has(isBullet), Asleep: now.Asleep && !now.Disabled && b.Kind == body.Dynamic, UserData: b.UserData,
		Disabled: now.Disabled, Locks: b.Locks,
		Until: body.Until{Layers: b.UntilLayers, Hits: w.motions.Rows[slot].HitsLeft, Remove: b.Flags.has(removeAtEnd)},
	}
	if b.Flags.has(hasGivenMass) {
		def.Mass = b.Mass
	}
	if b.Flags.has(hasGivenCentre) {
		def.CentreOfMass = new(b.Frame.Position)
	}
	if w.walkers.Has(slot) {
		c := &w.characters.Rows[slot]
		def.Character, def.Velocity, def.Spin = new(c.settings()), c.Drift.Vec3(), w.upOf(slot).Times(c.Turn)
	}
	for shape := range w.shapesOf(slot) {
		s := &w.shapes.Rows[shape]
		def.Shapes = append(def.Shapes, body.Shape{
			Geometry: w.geometries.Rows[shape], Position: s.Pose.Position, Rotation: s.Pose.Rotation, Density: s.Density,
			Material: new(s.Material), Filter: s.Filter, Sensor: s.Flags.has(isSensor), UserData: s.UserData,
		})
	}
	return def, nil
}

// Shapes appends the IDs of a body's shapes, in the order of its definition.
func (w *World) Shapes(id BodyID, into []ShapeID) ([]ShapeID, error) {
	slot, err := w.bodySlot(id)
	for shape := range w.shapesOf(slot) {
		into = append(into, w.shapeID(shape))
	}
	return into, err
}

// Contact is a place where one of a body's shapes touches another shape.
type Contact struct {
	Own, Other Part
	Normal     geom.Dir // from Own to Other
	Count      int
	Points     [4]geom.Vec3
	Force      fixed.Wide // along the normal, at the end of the last step
}

// Contacts appends what a body touched at the end of the last step, in order of its shapes and then of the others.
// A mesh that it touched has a Contact for each way in which it pushes, or is about to.
func (w *World) Contacts(id BodyID, into []Contact) ([]Contact, error) {
	slot, err := w.bodySlot(id)
	first := len(into)
	for shape := range w.shapesOf(slot) {
		for pairSlot, other := range w.pairsOf(shape) {
			if p := &w.pairs.Rows[pairSlot]; p.Flags.has(isTouching) {
				for manifold := range w.manifoldsOf(p) {
					into = append(into, w.contact(p, &w.manifolds.Rows[manifold], shape, other))
				}
			}
		}
	}
	slices.SortStableFunc(into[first:], func(a, b Contact) int {
		return cmp.Or(cmp.Compare(a.Own.Shape, b.Own.Shape), cmp.Compare(a.Other.Shape, b.Other.Shape))
	})
	return into, err
}

func (w *World) contact(p *pair, m *record.Manifold, own, other uint32) Contact {
	c := Contact{Own: w.part(own), Other: w.part(other), Normal: m.Normal, Count: int(m.Count)}
	if own == p.ShapeB {
		c.Normal = c.Normal.Neg()
	}
	var impulse fixed.Wide
	for i := range c.Count {
		c.Points[i] = w.surfacePoint(p, m, i)
		impulse += m.Points[i].Impulse.Wide() >> record.FineBits
	}
	reducedMass := part(w.contactMass(p.BodyB), m.ShareB)
	if m.ShareA > m.ShareB { // the larger share has the more digits
		reducedMass = part(w.contactMass(p.BodyA), m.ShareA)
	}
	c.Force = reducedMass.Mul(impulse * fixed.Wide(w.rate) * fixed.Wide(w.header().Substeps))
	return c
}
