package world

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// rolls reports whether a bullet is supported, and slow enough to be left to the solver like any ball.
func (w *World) rolls(b *bodyRecord, m *motion) bool {
	return m.Flags.has(wasPushed) && roughLength(m.Rates.Linear) <= b.Size.Wide()*fixed.Wide(w.rate)/2
}

// setFlying moves a bullet between flight and the solver. It must be placed.
func (w *World) setFlying(slot uint32, flying bool) {
	shape := w.bodies.Rows[slot].FirstShape
	w.motions.Edit(slot).Flags.put(isFlying, flying)
	if !flying {
		w.setRegion(shape, w.neededRegion(shape, geom.Vec3{}, 0), geom.Vec3{})
		return
	}
	w.motions.Rows[slot].Ballast = 0
	w.motions.Rows[slot].Flags.put(isJostled, false)
	w.disturbNeighbours(slot)
	w.removePairs(shape, func(p *pair) bool { return !p.Flags.has(isVisit) })
	w.indexShape(shape)
}

// endsFlight applies the Until of any rolling bullet in a pair that has met, and reports whether one is spent.
func (w *World) endsFlight(p *pair, heard bool) (ended bool) {
	for _, shapes := range [2][2]uint32{{p.ShapeA, p.ShapeB}, {p.ShapeB, p.ShapeA}} {
		a := w.actor(w.shapes.Rows[shapes[0]].Body)
		switch {
		case w.shapes.Rows[shapes[1]].Filter.On(a.b.UntilLayers) || heard && a.m.HitsLeft == 1:
			a.flags, ended = a.flags|spent, true
			w.bodies.Edit(a.body).UntilLayers, a.m.HitsLeft = 0, 0
		case heard && a.m.HitsLeft > 1:
			a.m.HitsLeft--
		}
	}
	return ended
}

// takeOff starts a bullet's first leg, and leaves in its gain only what forces add.
func (w *World) takeOff(a actor) {
	var free solver.Rates
	w.freeGain(&free, a.b, &a.m.Rates)
	a.gain = solver.Rates{Linear: a.gain.Linear.Sub(free.Linear), Angular: a.gain.Angular.Sub(free.Angular)}
	a.m.Flags.put(wasPushed, false)
	w.fly(a)
}

// fly aims a bullet's leg, given its rates at the start of it. The leg is the chord of its parabola.
func (w *World) fly(a actor) {
	var gain, moved solver.Rates
	a.launch = a.m.Rates
	if !a.flags.has(grounded) {
		w.freeGain(&gain, a.b, &a.launch)
		gain = gain.Add(a.gain)
	}
	left := fixed.UnitOne - a.since
	if a.since != 0 {
		gain = scaledRates(gain, left)
	}
	if a.since != 0 && a.b.LinearDamping != 0 {
		// A chord is flown at a steady speed, so a slowing bullet reached its impact late, and is owed that time.
		lost := part(part(a.b.LinearDamping.Wide()/fixed.Wide(w.rate), a.b.LinearEase), a.since)
		gain.Linear = gain.Linear.Div(max(fixed.WideOne-lost, fixed.Wide(left)<<2, 1))
		left += fixed.Unit(part(lost/2, left) >> 2)
	}
	w.coast(a.b, a.m, &gain, &moved)
	if a.since != 0 {
		moved = scaledRates(moved, left)
	}
	a.aim(&moved)
}

func scaledRates(r solver.Rates, u fixed.Unit) solver.Rates {
	if r.Linear != (geom.WideVec3{}) {
		r.Linear = scaled(r.Linear, u)
	}
	if r.Angular != (geom.WideVec3{}) {
		r.Angular = scaled(r.Angular, u)
	}
	return r
}

// flightRates returns a bullet's rates at a moment of its leg. The chord runs below the parabola, so the speed
// there is set from v² = v₀² + 2g·Δx, which at a share s of the leg exceeds the plain blend by s(1 − s)|Δv|².
func (a actor) flightRates(time fixed.Unit) solver.Rates {
	if a.m.Rates == a.launch {
		return a.launch
	}
	share, pull := a.share(time), a.m.Rates.Linear.Sub(a.launch.Linear)
	rates := a.launch.Add(scaledRates(solver.Rates{Linear: pull, Angular: a.m.Rates.Angular.Sub(a.launch.Angular)}, share))
	missing := part(part(dot(pull, pull), share), fixed.UnitOne-share)
	if missing == 0 || a.b.LinearDamping != 0 { // damping takes speed in proportion to distance, as the blend does
		return rates
	}
	// Making it up along the pull leaves the other parts exact, but takes a fall that is well under way.
	size, direction := roughLength(pull), pull.Dir()
	speed := along(rates.Linear, direction)
	if max(speed, -speed) < 2*size {
		direction = rates.Linear.Dir()
		if speed = along(rates.Linear, direction); speed < size {
			return rates
		}
	}
	var extra fixed.Wide
	for range 4 { // solves extra·(2·speed + extra) = missing
		extra = missing.Div(2*speed + extra)
	}
	rates.Linear = rates.Linear.Add(times(direction, extra))
	return rates
}
