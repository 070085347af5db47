package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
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
	var ways [2]geom.WideVec3
	for i, slot := range slots {
		if a := w.actor(slot); a.yields() {
			masses[i], ways[i] = a.b.yieldAlong(hit.normal)
			paces[i], speeds[i] = along(a.pace(rate).Linear, hit.normal), along(a.m.Rates.Linear, hit.normal)
		} else {
			paces[i] = along(a.surfaceVelocity(at, hit.time, rate), hit.normal)
			speeds[i] = paces[i]
		}
	}
	closing, approach := max(paces[0]-paces[1], 0), max(speeds[0]-speeds[1], 0)
	speed := approach.Q()
	if speed > w.bounceSpeed(slots[0], slots[1], hit.normal) {
		approach += approach.Mul(max(w.shapes.Rows[hit.target].Material.Restitution, w.shapes.Rows[hit.sphere].Material.Restitution).Wide())
		w.hits = append(w.hits, Hit{w.part(hit.target), w.part(hit.sphere), at, hit.normal, speed, hit.time})
	}
	swerves := [2]fixed.Q{w.actor(slots[1]).swerve(w.actor(slots[0]), at, hit.time, rate), w.actor(slots[0]).swerve(w.actor(slots[1]), at, hit.time, rate)}
	for i, share := range shares(masses) {
		if masses[i] == 0 {
			continue
		}
		outward, pace := hit.normal, w.actor(slots[i]).pace(rate)
		if i == 0 {
			outward, share = outward.Neg(), -share
		}
		a := w.divert(slots[i], hit.time)
		a.m.Rates.Linear = a.m.Rates.Linear.Add(ways[i].Mul(part(approach, share)))
		a.m.limit(a.b)
		if a.impacts-a.struck >= maxCoreImpacts {
			a.hold()
		} else {
			if i == 0 || w.shapes.Rows[shapes[i]].Local.Position != (geom.Vec3{}) {
				pace.Angular = geom.WideVec3{}
			}
			pace.Linear = pace.Linear.Add(ways[i].Mul(part(closing, share)))
			a.sidestep(pace, outward, hit.depth/4+swerves[i], rate)
		}
		w.retrack(a)
	}
	for i, slot := range slots {
		if masses[i] != 0 {
			w.weighDown(w.actor(slot), slots[1-i])
			w.resweep(w.actor(slot))
		}
	}
}

// carry has a held body move with a kinematic one that reaches it, or with another that is being carried, as in a lift.
// If it is carried into something that cannot move, or back and forth, it is pinned.
func (w *World) carry(hit *impact) {
	outward := hit.normal
	rider, leader := w.actor(w.shapes.Rows[hit.sphere].Body), w.actor(w.shapes.Rows[hit.target].Body)
	var frame geom.Frame
	w.frameAt(&frame, hit.sphere, rider, hit.time)
	if !rider.movable() || leader.movable() && leader.rides < rider.rides {
		rider, leader, outward = leader, rider, outward.Neg()
	}
	velocity := leader.surfaceVelocity(frame.Origin, hit.time, w.rate)
	swerve := leader.swerve(rider, frame.Origin, hit.time, w.rate)
	rider = w.divert(rider.body, hit.time)
	if rider.rides++; rider.rides > maxCoreImpacts || leader.body == 0 || leader.flags.has(pinned) {
		rider.flags |= pinned
		rider.hold()
	} else {
		rider.sidestep(solver.Rates{Linear: velocity}, outward, hit.depth/4+swerve, w.rate)
	}
	w.retrack(rider)
	w.resweep(rider)
}

// swerve returns how much further than the velocity of its surface a turning kinematic body may push another
// in the rest of the tick. A body that it keeps catching up with is moved aside by that at once.
func (a actor) swerve(other actor, at geom.Vec3, time fixed.Unit, rate int64) fixed.Q {
	if a.b.Kind != body.Kinematic || a.turn == (geom.WideVec3{}) || other.impacts < 2 {
		return 0
	}
	left := fixed.UnitOne - time
	angle := min(part(roughLength(a.turn), left), fixed.WideOne)
	surface := a.surfaceVelocity(at, time, rate)
	speed := roughLength(surface.Sub(a.m.Rates.Linear))/2 + roughLength(surface.Sub(other.pace(rate).Linear))
	return (part(speed, left).Mul(angle) / fixed.Wide(rate)).Q() >> (4 - min(other.impacts-2, 4))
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

// sidestep aims a restarted leg at a pace, with enough more to end a distance further out. Later legs keep that pace.
func (a actor) sidestep(pace solver.Rates, outward geom.Dir, distance fixed.Q, rate int64) {
	left := fixed.Wide(max(fixed.UnitOne-a.since, fixed.UnitOne/16)) << 2
	pace.Linear = pace.Linear.Add(times(outward, ((distance + 1).Wide() * fixed.Wide(rate)).Div(left)))
	a.follow(pace, rate)
	a.nudge(outward, 0)
}

// nudge moves the end of the leg outwards by a depth and a little more, so that rounding cannot repeat an impact.
func (a actor) nudge(outward geom.Dir, depth fixed.Q) {
	a.m.Centre = a.m.Centre.Add(without(times(outward, (depth+2).Wide()), a.b.Locks))
	stopAtEdge(&a.m.Centre, a.from)
}
