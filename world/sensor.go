package world

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// A solid shape enters a sensor when the two touch, and leaves when they are farther apart than this,
// so that one that trembles at the boundary gives no stream of events.
const leaveDistance = fixed.One / 2000

// sentry holds the buffers of sensing.
type sentry struct {
	encounters []encounter
	firstLegs  []uint32 // by mover: one more than the index of its first ended leg, or zero
	stretched  []uint32 // sensors whose bounds in the tree are those of their whole paths
}

// encounter is a sensor's slot above that of a solid shape that may be in it.
type encounter uint64

func (e encounter) shapes() (sensor, visitor uint32) { return uint32(e >> 32), uint32(e) }

// senseVisits follows the tick's paths into and out of sensors. Shapes are placed at the ends of their paths.
func (w *World) senseVisits() {
	if w.sensors == 0 {
		return
	}
	w.threadLegs()
	w.stretchSensors()
	for i := 1; i < len(w.movers); i++ {
		for shape := range w.shapesOf(w.movers[i].body) {
			w.eachStretch(shape, func(bounds geom.Bounds, motion geom.Vec3) { w.findEncounters(shape, bounds, motion) })
		}
	}
	for _, sensor := range w.stretched {
		w.indexShape(sensor)
	}
	slices.Sort(w.encounters)
	for _, e := range slices.Compact(w.encounters) {
		w.followVisit(e.shapes())
	}
	w.encounters, w.stretched = w.encounters[:0], w.stretched[:0]
}

// threadLegs links each mover's ended legs in order.
func (w *World) threadLegs() {
	w.firstLegs = slices.Grow(w.firstLegs[:0], len(w.movers))[:len(w.movers)]
	clear(w.firstLegs)
	for i := len(w.legs) - 1; i >= 0; i-- {
		first := &w.firstLegs[w.whereabouts[w.legs[i].mover.body].mover]
		w.legs[i].next, *first = *first, uint32(i+1)
	}
}

// stretchSensors lets whatever moved find the moving sensors anywhere along their paths.
func (w *World) stretchSensors() {
	for i := 1; i < len(w.movers); i++ {
		if slot := w.movers[i].body; w.bodies.Rows[slot].Flags.has(hasSensor) {
			for shape := range w.shapesOf(slot) {
				if w.placed[shape].tree == sensorTree {
					w.stretchSensor(shape)
				}
			}
		}
	}
}

func (w *World) stretchSensor(sensor uint32) {
	whole := w.regions.Rows[sensor]
	w.eachStretch(sensor, func(bounds geom.Bounds, motion geom.Vec3) { whole = whole.Union(bounds.Sweep(motion)) })
	if whole != w.regions.Rows[sensor] {
		w.trees[sensorTree].Set(sensor, whole)
		w.stretched = append(w.stretched, sensor)
	}
}

// eachStretch calls visit for each leg of a mover's shape, with bounds that hold the shape as they move by motion.
func (w *World) eachStretch(shape uint32, visit func(bounds geom.Bounds, motion geom.Vec3)) {
	slot := w.shapes.Rows[shape].Body
	reach, end := w.bodies.Rows[slot].Reach+2, w.whereabouts[slot].centre
	var arc fixed.Q
	for s := w.firstStretch(slot); s.mover != nil; s = w.nextStretch(&s) {
		arc = min(arc+s.arc(), 2*reach)
	}
	bounds := intersection(w.placed[shape].bounds.Grow(arc), geom.Bounds{Min: end, Max: end}.Grow(reach))
	for s := w.firstStretch(slot); s.mover != nil; s = w.nextStretch(&s) {
		from, to := point(s.from), end
		if !s.last {
			to = point(s.centreAt(s.until))
		}
		visit(geom.Bounds{Min: bounds.Min.Add(from.Sub(end)), Max: bounds.Max.Add(from.Sub(end))}, to.Sub(from))
	}
}

// findEncounters lists a sensor with the solid shapes, or a solid shape with the sensors, that moving bounds come near.
func (w *World) findEncounters(shape uint32, bounds geom.Bounds, motion geom.Vec3) {
	bounds = bounds.Grow(leaveDistance + treeSlack)
	size := bounds.Max.Sub(bounds.Min)
	half := geom.Vec3{X: size.X / 2, Y: size.Y / 2, Z: size.Z / 2}
	first, last := sensorTree, sensorTree
	if w.placed[shape].tree == sensorTree {
		first, last = staticTree, flightTree
	}
	var cast collide.TreeCast
	for tree := first; tree <= last; tree++ {
		cast.Start(&w.trees[tree], bounds.Min.Add(half), motion, half)
		for other, ok := cast.Next(fixed.UnitOne); ok; other, ok = cast.Next(fixed.UnitOne) {
			sensor, visitor := shape, other
			if tree == sensorTree {
				sensor, visitor = other, shape
			}
			if w.senses(sensor, visitor) {
				w.encounters = append(w.encounters, encounter(sensor)<<32|encounter(visitor))
			}
		}
	}
}

// senses reports whether a sensor takes notice of a solid shape.
func (s *state) senses(sensor, visitor uint32) bool {
	a, b := &s.shapes.Rows[sensor], &s.shapes.Rows[visitor]
	return a.Body != b.Body && a.Filter.Meets(b.Filter) && (s.kindOf(sensor) != body.Static || s.kindOf(visitor) != body.Static)
}

// visitOf returns the pair of a sensor and a shape that is in it, or zero. Either may have
// thousands of pairs, so it walks both lists together and stops at the end of the shorter.
func (x *index) visitOf(sensor, visitor uint32) uint32 {
	for a, b := x.placed[sensor].firstLink, x.placed[visitor].firstLink; a != 0 && b != 0; a, b = x.links[a].next, x.links[b].next {
		if x.links[a].other == visitor {
			return a / 2
		}
		if x.links[b].other == sensor {
			return b / 2
		}
	}
	return 0
}

// enter begins a visit, and returns its pair.
func (w *World) enter(sensor, visitor uint32, time fixed.Unit) uint32 {
	w.addPair(sensor, visitor, isVisit)
	slot := w.visitOf(sensor, visitor)
	w.reportMeeting(&w.pairs.Rows[slot], time)
	return slot
}

// noteArrival brings the visits of a shape up to date after it was created, teleported or given a new filter.
func (w *World) noteArrival(shape uint32) {
	if w.sensors == 0 || w.placed[shape].tree == shelfTree {
		return
	}
	w.findEncounters(shape, w.placed[shape].bounds, geom.Vec3{})
	for slot := range w.pairsOf(shape) {
		if p := &w.pairs.Rows[slot]; p.Flags.has(isVisit) {
			w.encounters = append(w.encounters, encounter(p.ShapeA)<<32|encounter(p.ShapeB))
		}
	}
	slices.Sort(w.encounters)
	for _, e := range slices.Compact(w.encounters) {
		sensor, visitor := e.shapes()
		a, b := &w.placed[sensor], &w.placed[visitor]
		distance := collide.Closest(&a.geometry, &a.frame, &b.geometry, &b.frame).Distance
		if slot := w.visitOf(sensor, visitor); slot == 0 && distance <= collide.Touching {
			w.enter(sensor, visitor, 0)
		} else if slot != 0 && distance > leaveDistance {
			w.removePair(slot, 0)
		}
	}
	w.encounters = w.encounters[:0]
}
