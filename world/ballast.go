package world

import (
	"cmp"

	"github.com/carom/carom/fixed"
)

// A contact is only as stiff as its lighter body is heavy, so a sheet under a safe would be squashed to its core and
// never come to rest. Such a body is given ballast: while it bears the load, contacts treat it as weightless and as having
// this share of the heavy body's mass.
const ballastShare = 32

// contactMass returns the mass with which a body takes part in contacts.
func (s *state) contactMass(slot uint32) fixed.Wide {
	return cmp.Or(s.motions.Rows[slot].Ballast, s.bodies.Rows[slot].Mass)
}

// weighDown gives ballast to a body whose core is caught between a far heavier one and something else.
func (w *World) weighDown(light actor, heavy uint32) {
	const caught = 4 // impacts
	ballast := w.bodies.Rows[heavy].Mass / ballastShare
	if light.impacts < caught || ballast <= w.contactMass(light.body) || light.flying() || !light.m.Flags.has(wasPushed) {
		return
	}
	for range w.jointsOf(light.body) { // its joints would disagree about its mass
		return
	}
	w.setBallast(light.body, ballast)
}

// checkBallast takes a body's ballast away once no body heavier than that presses on it.
func (w *World) checkBallast(slot uint32) {
	for shape := range w.shapesOf(slot) {
		for pairSlot, other := range w.pairsOf(shape) {
			p := &w.pairs.Rows[pairSlot]
			if p.Manifold == 0 || w.bodies.Rows[w.shapes.Rows[other].Body].Mass <= w.motions.Rows[slot].Ballast {
				continue
			}
			for _, point := range w.manifolds.Rows[p.Manifold].Points {
				if point.Impulse > w.leastBounce/fixed.Q(w.header().Substeps)>>4 { // 1/128 of the ballast's weight
					return
				}
			}
		}
	}
	w.setBallast(slot, 0)
}

func (w *World) setBallast(slot uint32, ballast fixed.Wide) {
	w.motions.Edit(slot).Ballast = ballast
	for shape := range w.shapesOf(slot) {
		for pairSlot := range w.pairsOf(shape) {
			if w.pairs.Rows[pairSlot].Manifold == 0 {
				continue
			}
			p := w.pairs.Edit(pairSlot)
			w.describeManifold(p)
			for manifold := range w.manifoldsOf(p) {
				w.manifolds.Rows[manifold].ForgetImpulses()
			}
		}
	}
}
