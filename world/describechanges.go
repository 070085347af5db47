package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/bitset"
	"github.com/carom/carom/internal/journal"
)

// Observer remembers how a world looked, for [World.Observe]. The zero value has seen nothing.
type Observer struct {
	seen    []seen
	bodies  []bodyRecord
	shapes  []shapeRecord
	cursors struct{ bodies, shapes, motions journal.Cursor }
	due     bitset.Set // the bodies to look at
	rows    []uint32
}

type seen struct {
	centre           geom.WideVec3
	rotation         geom.Quat
	stale, redefined bool
}

// Sighting is a body that may have changed since it was last observed.
type Sighting struct {
	Number    uint32 // the high half of the IDs of all bodies that take this place
	ID        BodyID // zero if none has it now, or it is disabled
	Pose      geom.Transform
	Velocity  geom.Vec3
	Asleep    bool
	Redefined bool // it is new or gone, or more than its motion may have changed: see [World.Outline]
}

// Observe appends, in order, the bodies that may have been made, removed, moved or edited since o last observed,
// whether by steps, by the game or by Restore. It lets a recording or a renderer keep its own copy.
// After the first time, it costs in proportion to what changed. Like Hash, it needs the World to itself.
func (w *World) Observe(o *Observer, into []Sighting) []Sighting {
	o.seen = journal.Extend(o.seen, w.bodies.Len())
	o.findRedefined(&w.state)
	o.rows = w.motions.Changed(&o.cursors.motions, o.rows[:0])
	for _, slot := range o.rows {
		o.due.Put(slot, true)
	}
	o.rows = o.due.AppendTo(o.rows[:0])
	for _, slot := range o.rows {
		if o.due.Put(slot, false); slot == 0 || slot >= w.bodies.Len() {
			continue
		}
		m, last := &w.motions.Rows[slot], &o.seen[slot]
		awake := m.Flags.has(isAwake)
		o.due.Put(slot, awake)
		if !awake && !last.stale && m.Centre == last.centre && m.Rotation == last.rotation {
			continue
		}
		into = append(into, Sighting{Number: slot, Asleep: !awake, Redefined: last.redefined})
		if s, b := &into[len(into)-1], &w.bodies.Rows[slot]; b.live() && !b.Flags.has(isDisabled) {
			s.ID, s.Pose, s.Velocity = w.bodyID(slot), m.pose(b), m.Rates.Linear.Vec3()
		}
		if last.stale, last.redefined = awake, false; !awake {
			last.centre, last.rotation = m.Centre, m.Rotation
		}
	}
	return into
}

func (o *Observer) findRedefined(s *state) {
	o.bodies, o.shapes = journal.Extend(o.bodies, s.bodies.Len()), journal.Extend(o.shapes, s.shapes.Len())
	o.rows = s.bodies.Changed(&o.cursors.bodies, o.rows[:0])
	for _, slot := range o.rows {
		if now := &s.bodies.Rows[slot]; *now != o.bodies[slot] {
			o.bodies[slot] = *now
			o.Forget(&Sighting{Number: slot, Redefined: true})
		}
	}
	o.rows = s.shapes.Changed(&o.cursors.shapes, o.rows[:0])
	for _, slot := range o.rows {
		if now := &s.shapes.Rows[slot]; *now != o.shapes[slot] {
			o.shapes[slot] = *now
			o.Forget(&Sighting{Number: now.Body, Redefined: true})
		}
	}
}

// Forget makes the next Observe give this body again, as when a sighting that o gave has been thrown away.
func (o *Observer) Forget(s *Sighting) {
	last := &o.seen[s.Number]
	last.stale, last.redefined = true, last.redefined || s.Redefined
	o.due.Put(s.Number, true)
}

// Outline sets def to what is needed to draw a body: its kind, Bullet and user data, and each shape's geometry,
// place, Sensor and user data. Unlike Def it reuses def.Shapes, and so allocates nothing.
func (w *World) Outline(id BodyID, def *body.Def) error {
	slot, err := w.bodySlot(id)
	b := &w.bodies.Rows[slot]
	*def = body.Def{Kind: b.Kind, Bullet: b.Flags.has(isBullet), UserData: b.UserData, Shapes: def.Shapes[:0]}
	for shape := range w.shapesOf(slot) {
		s := &w.shapes.Rows[shape]
		def.Shapes = append(def.Shapes, body.Shape{
			Geometry: w.geometries.Rows[shape], Position: s.Pose.Position, Rotation: s.Pose.Rotation, Sensor: s.Flags.has(isSensor), UserData: s.UserData,
		})
	}
	return err
}
