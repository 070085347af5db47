package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// A body is still while no point of it moves faster than this, nor by half its reach in a second.
const stillSpeed = fixed.One / 20

// AtRest reports whether every body is asleep or, in a world without sleep, has been still for as long as sleep would take.
func (w *World) AtRest() bool {
	for slot := range w.awake.Members {
		if w.header().NoSleep == 0 || w.motions.Rows[slot].Still < w.sleepTicks {
			return false
		}
	}
	return true
}

// wake makes a body that is neither static nor disabled awake, and starts its wait for sleep again.
func (w *World) wake(slot uint32) {
	m := w.motions.Edit(slot)
	m.Still = 0
	if !m.Flags.has(isAwake) && !w.isDisabled(slot) {
		m.Flags |= isAwake
		w.indexAwake(slot)
	}
}

func (w *World) indexAwake(slot uint32) {
	w.awake.Put(slot, true)
	for joint := range w.jointsOf(slot) {
		w.activeJoints.Put(joint, true)
	}
	for shape := range w.shapesOf(slot) {
		for pairSlot := range w.pairsOf(shape) {
			w.activePairs.Put(pairSlot, !w.pairs.Rows[pairSlot].Flags.has(isVisit))
		}
	}
}

// disturb wakes a body if it is dynamic.
func (w *World) disturb(slot uint32) {
	if b := &w.bodies.Rows[slot]; b.live() && b.Kind == body.Dynamic {
		w.wake(slot)
	}
}

// disturbNeighbours wakes what may be resting on a body, and has its pairs measured afresh.
func (w *World) disturbNeighbours(slot uint32) {
	for shape := range w.shapesOf(slot) {
		for pairSlot, other := range w.pairsOf(shape) {
			if p := &w.pairs.Rows[pairSlot]; !p.Flags.has(isVisit) {
				if p.Manifold != 0 || p.Slack == 0 { // a pair that was created asleep has not been measured
					w.disturb(w.shapes.Rows[other].Body)
				}
				w.pairs.Edit(pairSlot).Slack = 0
			}
		}
	}
}

// sleep puts to sleep each island, a set of bodies joined by contacts and joints, whose bodies have all been still long enough.
func (w *World) sleep() {
	sleepy := false
	for i := 1; i < len(w.movers); i++ {
		v := &w.movers[i]
		b, m := &w.bodies.Rows[v.body], &w.motions.Rows[v.body]
		if b.Kind == body.Kinematic && m.Rates == (solver.Rates{}) {
			w.fallAsleep(v.body)
		} else {
			w.countStillness(v, b, m)
		}
		v.flags.put(restless, m.Still < w.sleepTicks)
		sleepy = sleepy || !v.flags.has(restless)
	}
	if !sleepy || w.header().NoSleep != 0 {
		return
	}
	w.clearIslandFlags()
	for i := 1; i < len(w.movers); i++ {
		if v := &w.movers[i]; v.flags.has(restless) {
			w.islandFlags[w.solver.Island(w.whereabouts[v.body].solver)] = restless
		}
	}
	w.islandFlags[0] = 0 // stands for the bodies that have no contacts
	for i := 1; i < len(w.movers); i++ {
		if v := &w.movers[i]; !(v.flags | w.islandFlags[w.solver.Island(w.whereabouts[v.body].solver)]).has(restless) {
			w.fallAsleep(v.body)
		}
	}
}

func (w *World) countStillness(v *mover, b *bodyRecord, m *motion) {
	if b.Kind == body.Dynamic && w.isStill(v, b, m) {
		m.Still = min(m.Still+1, w.sleepTicks)
	} else {
		m.Still = 0
	}
}

func (w *World) clearIslandFlags() {
	w.islandFlags = append(w.islandFlags[:0], make([]flags, len(w.movers)+len(w.guests))...)
}

// isStill is strict with a body that nothing slows down: any drift or spin keeps it awake.
func (w *World) isStill(v *mover, b *bodyRecord, m *motion) bool {
	most := min(stillSpeed, b.Reach/2).Wide()
	speed, spin := roughLength(m.Rates.Linear), roughLength(m.Rates.Angular)
	if speed > most || spin>>16*fixed.Wide(b.Reach) > most {
		return false
	}
	if m.Flags.has(wasPushed) { // being pushed out of an overlap is motion too, though it leaves no velocity
		return roughLength(m.Centre.Sub(v.from))*fixed.Wide(w.rate) <= most
	}
	falling := b.GravityScale != 0 && w.gravityGain != (geom.WideVec3{})
	const unseen = 1 << 15
	return v.flags.has(atEdge) || !falling && (speed < unseen || b.LinearDamping != 0) && (spin < unseen || b.AngularDamping != 0)
}

func (w *World) fallAsleep(slot uint32) {
	m := &w.motions.Rows[slot]
	if m.Flags.has(isFlying) {
		w.setFlying(slot, false)
	}
	m.Rates = solver.Rates{}
	m.Flags.put(isAwake, false)
	w.awake.Put(slot, false)
}
