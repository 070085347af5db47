package render

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/carom/carom/world"
)

// A rollback moves a body from where it was being drawn. The difference becomes an offset, which is added
// to the body's true path and dies away.

const (
	longestGap = 8    // ticks between captures; more is taken for a seek
	settling   = 32   // ticks after a body is placed anew in which a correction may be its undoing, and so is not eased
	negligible = 1e-4 // metres, and half radians
)

// shown is a body in the last scene.
type shown struct {
	id         world.BodyID
	placement  uint64
	tick       uint64
	easedFrom  uint64 // the first tick at which a correction is eased
	start, end Pose   // without the offset
	velocity   [3]float32
	offset     Pose // at the start of the tick
}

// easing is what all bodies share in one capture.
type easing struct {
	continues, restored bool
	lastTick, gap       uint64
	tickSeconds         float32
	keptInTick          float32 // the share of an offset that outlasts a tick
	keptInGap           float32
	limit               float32
}

func (c *Capturer) easingSinceLast(w *world.World) easing {
	gap, seconds := w.Tick()-c.tick, 1/float64(w.Settings().TickRate)
	kept := math.Exp2(-seconds / cmp.Or(c.HalfLife, 50*time.Millisecond).Seconds())
	e := easing{
		continues: gap <= longestGap && c.HalfLife >= 0, restored: w.Restores() != c.restores, lastTick: c.tick, gap: gap,
		tickSeconds: float32(seconds), keptInTick: float32(kept), keptInGap: float32(math.Pow(kept, float64(gap))),
		limit: cmp.Or(c.MaxCorrection, 2),
	}
	c.tick, c.restores = w.Tick(), w.Restores()
	return e
}

// smooth adds a body's offset to its path, which is the scene's waypoints from first on.
func (c *Capturer) smooth(e *easing, s *Scene, first int, id world.BodyID, placement uint64, velocity [3]float32) {
	for int(id>>32) >= len(c.shown) {
		c.shown = append(c.shown, shown{})
	}
	last := &c.shown[id>>32]
	now := shown{
		id: id, placement: placement, tick: s.Tick, velocity: velocity, offset: identity,
		start: s.waypoints[first].Pose, end: s.waypoints[len(s.waypoints)-1].Pose,
	}
	switch {
	case !e.continues || last.id != id || last.tick != e.lastTick:
	case last.placement != placement:
		now.easedFrom = s.Tick + settling
	case s.Tick < last.easedFrom:
		now.easedFrom = last.easedFrom
	case e.restored || last.offset != identity:
		now.offset = e.offset(last, &now)
	}
	if *last = now; now.offset == identity {
		return
	}
	if first == len(s.waypoints)-1 {
		s.waypoints = slices.Insert(s.waypoints, first, Waypoint{0, now.end})
	}
	for i := first; i < len(s.waypoints); i++ {
		at := &s.waypoints[i]
		at.Pose = at.Pose.plus(identity.Blend(now.offset, 1+(e.keptInTick-1)*at.Time))
	}
}

func (e *easing) offset(last, now *shown) Pose {
	offset := identity.Blend(last.offset, e.keptInGap)
	switch {
	case e.restored && e.gap == 0:
		offset = last.end.minus(now.end).plus(offset)
	case e.restored:
		offset = last.ahead(e.gap-1, e.tickSeconds).minus(now.start).plus(offset)
	}
	distance, turn := lengthSquared(offset.Position[:]), lengthSquared(offset.Rotation[:3])
	if distance > e.limit*e.limit || max(distance, turn) < negligible*negligible {
		return identity
	}
	return offset
}

// ahead guesses where the body would have been some ticks after its scene, had there been no rollback.
func (s *shown) ahead(ticks uint64, tickSeconds float32) Pose {
	pose, step := s.end, s.end.minus(s.start)
	for i, v := range s.velocity {
		step.Position[i] = v * tickSeconds
	}
	for range ticks {
		pose = pose.plus(step)
	}
	return pose
}
