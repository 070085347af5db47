package world

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// A body whose core has this many impacts in a tick is being squeezed, and is held where it is.
const maxCoreImpacts = 16

// stopCore keeps a core out of a shape that the solver let it reach. The two stop turning into each other, and go on
// together along the normal for the rest of the tick; their velocities take the impulse of a plain head-on impact.
func (w *World) stopCore(hit *impact) {
	shapes, rate := [2]uint32{hit.target, hit.sphere}, w.rate
	slots := [2]uint32{w.shapes.Rows[hit.target].Body, w.shapes.Rows[hit.sphere].Body}
	var frame geom.Frame
	w.frameAt(&frame, hit.sphere, w.actor(slots[1]), hit.time)
	at := frame.Origin.Sub(hit.normal.Times(w.shapes.Rows[hit.sphere].Size / 2))

	var masses, paces, speeds [2]fixed.Wide // the mass is zero for one that does not yield
	for i, slot := range slots {
		if a := w.actor(slot); a.yields() {
			masses[i], paces[i], speeds[i] = a.b.Mass, along(a.pace(rate).Linear, hit.normal), along(a.m.Rates.Linear, hit.normal)
		} else {
			paces[i] = along(a.surfaceVelocity(at, hit.time, rate), hit.normal)
			speeds[i] = paces[i]
		}
	}
	closing, approach := max(paces[0]-paces[1], 0), max(speeds[0]-speeds[1], 0)
	speed := approach.Q()
	if speed > w.leastBounce {
		approach += approach.Mul(max(w.shapes.Rows[hit.target].Material.Restitution, w.shapes.Rows[hit.sphere].Material.Restitution).Wide())
		w.hits = append(w.hits, Hit{w.part(hit.target), w.part(hit.sphere), at, hit.normal, speed, hit.time})
	}
	for i, share := range shares(masses) {
		if masses[i] == 0 {
			continue
		}
		outward, pace := hit.normal, w.actor(slots[i]).pace(rate)
		if i == 0 {
			outward = outward.Neg()
		}
		a := w.divert(slots[i], hit.time)
		a.m.Rates.Linear = a.m.Rates.Linear.Add(times(outward, part(approach, share)))
		a.m.limit(a.b)
		if a.impacts-a.struck >= maxCoreImpacts {
			a.hold()
		} else {
			if i == 0 || w.shapes.Rows[shapes[i]].Local.Position != (geom.Vec3{}) {
				pace.Angular = geom.WideVec3{}
			}
			pace.Linear = pace.Linear.Add(times(outward, part(closing, share)))
			a.follow(pace, rate)
			a.nudge(outward, hit.depth/4)
		}
		w.retrack(a)
	}
	for i, slot := range slots {
		if masses[i] != 0 {
			w.resweep(w.actor(slot))
		}
	}
}

// shares splits a change of relative velocity between two masses, where zero stands for an immovable one.
func shares(masses [2]fixed.Wide) [2]fixed.Unit {
	var first fixed.Unit
	switch {
	case masses[0] == 0:
	case masses[1] == 0:
		first = fixed.UnitOne
	default:
		first = fixed.Unit(fixed.MulDiv(int64(masses[1]/2), int64(fixed.UnitOne), int64(masses[0]/2+masses[1]/2)))
	}
	return [2]fixed.Unit{first, fixed.UnitOne - first}
}

// nudge moves the end of the leg outwards by a depth and a little more, so that rounding cannot repeat an impact.
func (a actor) nudge(outward geom.Dir, depth fixed.Q) {
	a.m.Centre = a.m.Centre.Add(times(outward, (depth + 2).Wide()))
	stopAtEdge(&a.m.Centre, a.from)
}
