package world

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// The solver has fixed a path for every body but the flying bullets. Sweeping moves the bullets, and makes sure that
// no core passes through a shape: one queue takes the impacts of both in order of time, and a body whose path
// changes is swept again from that moment.

// MaxImpacts is how many impacts a bullet may have in one tick before it waits for the next.
const MaxImpacts = 256

type sweeper struct {
	queue        impactQueue
	cluster      cluster
	bulletCaster caster
	flights      []collide.Leaf
	legs         []leg // in order of their ends; kept only while there are sensors
}

// slowLimit is how far a body of this size may move in a tick and still be looked at only through its watched pairs.
func slowLimit(size fixed.Q) fixed.Q {
	if size == fixed.Max {
		return 0
	}
	return min(size/8, margin(size))
}

// clearance returns how far shapes this far apart must move on one another before a core can touch either.
func clearance(size, separation fixed.Q) fixed.Q { return max(separation+size/2-2*collide.Touching, 0) }

func (w *World) sweep() {
	w.now, w.legs = fixed.UnitOne, w.legs[:0]
	fast := false
	w.flights = w.flights[:0]
	for i := 1; i < len(w.movers); i++ {
		a := w.actor(w.movers[i].body)
		if a.flying() {
			w.takeOff(a)
			w.flights = append(w.flights, w.trackFlight(a))
		} else if w.track(a) > slowLimit(a.b.Size) {
			w.coverPath(a)
			fast = true
		}
	}
	w.trees[flightTree].Load(w.flights)
	suspects := w.watched
	if fast {
		w.findPairs()
		w.listed = w.activePairs.AppendTo(w.listed[:0])
		suspects = w.listed
	}
	for _, slot := range suspects {
		if p := &w.pairs.Rows[slot]; p.outruns(p.Clearance, &w.whereabouts[p.BodyA], &w.whereabouts[p.BodyB]) {
			w.sweepCores(p.ShapeA, p.ShapeB)
		}
	}
	for _, flight := range w.flights {
		w.sweepBullet(w.actor(w.shapes.Rows[flight.ID].Body), flight.ID)
	}
	w.takeImpacts()
}

func (w *World) takeImpacts() {
	for len(w.queue) > 0 {
		next := w.queue.pop()
		// Struck sleepers become movers, and the list must not move under the actors that point into it.
		w.movers = slices.Grow(w.movers, maxParties)
		own, other := w.actor(w.shapes.Rows[next.sphere].Body), w.actor(w.shapes.Rows[next.target].Body)
		switch {
		case own.impacts != next.sphereLeg || other.impacts != next.targetLeg:
		case !own.yields() && !other.yields():
			w.carry(&next)
		case own.ricochetsOff(other):
			w.ricochet(own, &next)
		default:
			w.stopCore(&next)
		}
	}
}

// ricochetsOff reports whether a's meeting with other is a bullet's impact. One that is held has no budget left
// to end a run of impacts, so to any but another bullet it is a core.
func (a actor) ricochetsOff(other actor) bool { return a.flying() && (a.yields() || other.flying()) }

// track notes a leg's real motion in place of the expected one, and returns a bound on how far any anchor goes.
func (w *World) track(a actor) fixed.Q {
	at := &w.whereabouts[a.body]
	at.ahead, at.turnAhead = point(a.m.Centre).Sub(at.centre), a.arc()
	return roughSize(at.ahead) + at.turnAhead
}

// coverPath makes the regions of a body's shapes contain its leg.
func (w *World) coverPath(a actor) {
	at := &w.whereabouts[a.body]
	for shape := range w.shapesOf(a.body) {
		if needed := w.neededRegion(shape, at.ahead, at.turnAhead); !w.regions.Rows[shape].Contains(needed) {
			w.setRegion(shape, needed, at.ahead)
		}
	}
}

func (w *World) trackFlight(a actor) collide.Leaf {
	shape := a.b.FirstShape
	w.track(a)
	return collide.Leaf{ID: shape, Bounds: w.placed[shape].bounds.Sweep(w.whereabouts[a.body].ahead).Grow(treeSlack)}
}

// rouse makes a mover of a body that was asleep while the solver ran.
func (w *World) rouse(slot uint32) {
	w.wake(slot)
	w.disturbNeighbours(slot)
	w.addMover(slot)
}

// divert ends a body's leg at a moment, waking it if need be. The caller aims the next leg, and then calls resweep.
func (w *World) divert(slot uint32, time fixed.Unit) actor {
	if w.whereabouts[slot].mover == 0 {
		w.rouse(slot)
	}
	a := w.actor(slot)
	if w.sensors > 0 {
		w.legs = append(w.legs, leg{mover: *a.mover, motion: *a.m, until: time})
	}
	if a.impacts == 0 {
		w.bends = append(w.bends, w.legStart(a.mover))
	}
	a.restart(time)
	w.bends = append(w.bends, w.legStart(a.mover))
	w.placeAt(slot, point(a.from), a.facing)
	return a
}

// retrack indexes a body's new leg. Every body that an impact diverted is retracked before any is swept again.
func (w *World) retrack(a actor) {
	if a.flying() {
		flight := w.trackFlight(a)
		w.trees[flightTree].Adjust(flight.ID, flight.Bounds)
	} else {
		w.track(a)
		w.coverPath(a)
	}
}

// resweep queues the impacts of a body's new leg.
func (w *World) resweep(a actor) {
	if a.flying() {
		w.sweepBullet(a, 0)
		return
	}
	at := &w.whereabouts[a.body]
	for shape := range w.shapesOf(a.body) {
		if w.shapes.Rows[shape].Flags.has(isSensor) {
			continue
		}
		region := w.neededRegion(shape, at.ahead, at.turnAhead)
		w.found = w.trees[staticTree].Overlaps(region, w.found[:0])
		w.found = w.trees[movingTree].Overlaps(region, w.found)
		w.found = w.trees[flightTree].Overlaps(region, w.found)
		for _, other := range w.found {
			switch {
			case !w.collides(shape, other):
			case w.placed[other].tree == flightTree:
				w.queueSweep(other, shape, fixed.UnitOne)
			default:
				w.sweepCores(shape, other)
			}
		}
	}
}

// sweepBullet queues a bullet's first static impact, and those with moving things before it.
// Of other bullets it takes only those whose shape is above a slot.
func (w *World) sweepBullet(a actor, above uint32) {
	if a.gone() {
		return
	}
	shape, at := a.b.FirstShape, &w.whereabouts[a.body]
	limit := fixed.UnitOne
	c := &w.bulletCaster
	if first, ok := w.firstStatic(c, &w.shapes.Rows[shape], at.centre, at.ahead); ok {
		limit = later(a.since, first.Time)
		alone := c.triedCount == 1 && w.placed[first.shape].geometry.Mesh == nil
		w.queue.push(impact{time: limit, sphere: shape, target: first.shape, sphereLeg: a.impacts, normal: first.Normal, alone: alone})
	}
	cast := &c.walk
	radius, share := w.placed[shape].geometry.Radius, a.share(limit)
	for _, tree := range [...]int{movingTree, flightTree} {
		cast.Start(&w.trees[tree], at.centre, at.ahead, geom.Vec3{X: radius, Y: radius, Z: radius})
		for other, ok := cast.Next(share); ok; other, ok = cast.Next(share) {
			if (tree == movingTree || other > above) && w.collides(shape, other) {
				w.queueSweep(shape, other, limit)
			}
		}
	}
}

// gone reports whether a bullet has ended its flight, and is only waiting to be removed.
func (a actor) gone() bool { return a.flags.has(spent) && a.b.Flags.has(removeAtEnd) }

func (w *World) sweepCores(a, b uint32) {
	if w.kindOf(a) == body.Dynamic {
		w.queueSweep(a, b, fixed.UnitOne)
	}
	if w.kindOf(b) == body.Dynamic {
		w.queueSweep(b, a, fixed.UnitOne)
	}
}

// queueSweep queues the first impact of a flying bullet, or of another shape's core, on a target.
func (w *World) queueSweep(sphere, target uint32, limit fixed.Unit) {
	s := passage{w: w, sphere: sphere, target: target, radius: w.shapes.Rows[sphere].Size, geometry: w.placed[target].geometry}
	s.own, s.other = w.actor(w.shapes.Rows[sphere].Body), w.actor(w.shapes.Rows[target].Body)
	if s.own.gone() || s.other.gone() || s.own.body == 0 && s.other.body == 0 {
		return
	}
	if !s.own.ricochetsOff(s.other) {
		s.radius /= 2
	}
	found, ok := s.firstImpact(limit)
	switch {
	case !ok:
	case s.own.movable() || s.other.movable():
		found.sphere, found.target, found.sphereLeg, found.targetLeg = sphere, target, s.own.impacts, s.other.impacts
		w.queue.push(found)
	case s.other.b.Kind == body.Kinematic && !s.own.flags.has(spent):
		s.own.flags |= crushed
	}
}

// firstStatic sweeps a sphere through the static shapes that it meets. Ties go to the lowest slot.
func (w *World) firstStatic(c *caster, sphere *shapeRecord, from, motion geom.Vec3) (castHit, bool) {
	c.probe, c.motion = sphereProbe(from, sphere.Geometry.Radius, Filter{As: &sphere.Filter, Skip: SkipDynamic | SkipKinematic}), motion
	return w.firstHit(c, fixed.UnitOne)
}
