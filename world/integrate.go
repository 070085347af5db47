package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

func (b *bodyRecord) setDamping(linear, angular fixed.Q, rate int64) {
	b.LinearDamping, b.AngularDamping = linear, angular
	b.LinearEase, b.LinearLead = dampingFactors(linear, rate)
	b.AngularEase, b.AngularLead = dampingFactors(angular, rate)
}

// dampingFactors solves v̇ = g − cv over a tick, with x = c·dt. It changes v by (g − cv)·dt times ease = (1 − e⁻ˣ)/x,
// and the mean of v lies past the middle of that change by a share of it, lead = 1/(1 − e⁻ˣ) − 1/x − ½.
func dampingFactors(damping fixed.Q, rate int64) (ease, lead fixed.Unit) {
	x := fixed.Wide(fixed.Quo(int64(damping.Wide()), rate))
	if x < fixed.WideOne/256 { // where the quotients would lose their digits, the series have them all
		return fixed.Unit((fixed.WideOne - x/2 + x.Mul(x)/6) >> 2), fixed.Unit(x / 12 >> 2)
	}
	lost := fixed.WideOne - fixed.ExpWide(-x)
	return fixed.Unit(lost.Div(x) >> 2), fixed.Unit((fixed.WideOne.Div(lost) - fixed.WideOne.Div(x) - fixed.WideOne/2) >> 2)
}

// freeGain sets gain to what gravity and damping add to these rates in a tick.
func (w *World) freeGain(gain *solver.Rates, b *bodyRecord, rates *solver.Rates) {
	if b.Kind != body.Dynamic {
		return
	}
	gain.Linear = w.gravityGain
	if b.GravityScale != fixed.One {
		gain.Linear = gain.Linear.Mul(b.GravityScale.Wide())
	}
	if b.Locks != 0 {
		gain.Linear = without(gain.Linear, b.Locks)
	}
	if b.LinearDamping != 0 {
		gain.Linear = scaled(gain.Linear.Sub(divided(rates.Linear.Mul(b.LinearDamping.Wide()), w.rate)), b.LinearEase)
	}
	if b.AngularDamping != 0 {
		gain.Angular = scaled(divided(rates.Angular.Mul(-b.AngularDamping.Wide()), w.rate), b.AngularEase)
	}
}

// limitGain reduces gain so that the rates end the tick within their limits.
func (m *motion) limitGain(b *bodyRecord, gain *solver.Rates) {
	start := m.Rates
	m.Rates = start.Add(*gain)
	m.limit(b)
	*gain = solver.Rates{Linear: m.Rates.Linear.Sub(start.Linear), Angular: m.Rates.Angular.Sub(start.Angular)}
	m.Rates = start
}

// integrate gives each mover its path through the tick, and its motion at the end of it.
func (w *World) integrate() {
	for i := 1; i < len(w.movers); i++ {
		v := &w.movers[i]
		b, m := &w.bodies.Rows[v.body], &w.motions.Rows[v.body]
		if m.Flags.has(isFlying) {
			continue
		}
		if m.Ballast != 0 {
			w.checkBallast(v.body)
		}
		var moved solver.Rates
		index := w.whereabouts[v.body].solver
		pushed := index != 0 && w.solver.Result(index, &m.Rates, &moved)
		m.Flags.put(wasPushed, pushed)
		if pushed {
			m.limit(b)
			shorten(&moved.Linear, part(body.MaxSpeed.Wide(), w.duration))
			shorten(&moved.Angular, part(b.SpinLimit.Wide(), w.duration))
		} else {
			w.coast(b, m, &v.gain, &moved)
		}
		if pushed && w.solver.Follows(index) && b.Locks&body.LockRotation == 0 {
			w.aimJointed(actor{v, b, m}, &moved, w.solver.Rotation(index))
		} else if precession := (actor{v, b, m}).aim(&moved); b.tumbles() {
			if pushed || v.gain.Angular != (geom.WideVec3{}) { // the final spin is not the one that it turned at
				precession = b.precession(divided(m.Rates.Angular, w.rate))
			}
			m.Rates.Angular = m.Rates.Angular.Add(multiplied(precession, w.rate))
			m.limit(b)
		}
	}
}

// coast adds gain to the rates, and sets moved to the exact motion of a tick at that steady acceleration.
func (w *World) coast(b *bodyRecord, m *motion, gain, moved *solver.Rates) {
	start := m.Rates
	m.Rates = start.Add(*gain)
	m.limit(b)
	linear, angular := start.Linear.Add(m.Rates.Linear), start.Angular.Add(m.Rates.Angular)
	if b.LinearLead|b.AngularLead != 0 {
		linear = linear.Add(scaled(m.Rates.Linear.Sub(start.Linear), 2*b.LinearLead))
		angular = angular.Add(scaled(m.Rates.Angular.Sub(start.Angular), 2*b.AngularLead))
	}
	moved.Linear = divided(linear, 2*w.rate)
	if angular != (geom.WideVec3{}) {
		moved.Angular = divided(angular, 2*w.rate)
	}
}
