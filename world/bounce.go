package world

import (
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// What a bounce finds in an island.
const (
	hasRebound flags = 1 << iota
	hasDullContact
)

// bounce solves the rebounds together with the other contacts of their bodies, so that a crate
// on the floor gives a ball as firm a bounce as the floor does.
func (w *World) bounce() {
	w.markRebounds()
	next := w.rebounds
	for i, contact := range w.solver.Contacts() {
		p, m := &w.pairs.Rows[w.contacts[i]], &w.manifolds.Rows[contact.Manifold]
		var speeds record.Rebound
		struck := len(next) > 0 && next[0].contact == i
		if struck {
			speeds, next = next[0].speeds, next[1:]
		}
		// A contact that is still apart would take speed away, where the next tick can bounce it.
		included := struck || w.inContact(p, contact.Manifold)
		if w.islandFlags[w.solver.Island(contact.B)] == hasRebound && w.solver.IsCluster(contact.B) {
			w.rewind(&contact, m, &speeds)
			struck = true
		} else if !(w.movers[w.whereabouts[p.BodyA].mover].flags | w.movers[w.whereabouts[p.BodyB].mover].flags).has(rebounding) {
			continue
		}
		if included {
			w.solver.AddRebound(contact, m, speeds)
		}
		if struck {
			m.ForgetImpulses()
		}
	}
	w.solver.Bounce()
}

func (w *World) markRebounds() {
	w.clearIslandFlags()
	for _, r := range w.rebounds {
		p := &w.pairs.Rows[w.contacts[r.contact]]
		w.islandFlags[w.solver.Island(w.whereabouts[p.BodyB].solver)] |= hasRebound
		w.movers[w.whereabouts[p.BodyB].mover].flags |= rebounding
		if !p.Flags.has(isAnchored) {
			w.movers[w.whereabouts[p.BodyA].mover].flags |= rebounding
		}
	}
	for i, contact := range w.solver.Contacts() {
		if p := &w.pairs.Rows[w.contacts[i]]; !p.Flags.has(isBouncy) && w.inContact(p, contact.Manifold) {
			w.islandFlags[w.solver.Island(contact.B)] |= hasDullContact
		}
	}
}

// rewind prepares a contact for a bounce that starts from the velocities before the tick. With Moreau's law,
// that each point parts at no less than e times its speed of approach even where that was negative,
// several elastic impacts in one tick then keep their energy.
func (w *World) rewind(contact *solver.Contact, m *record.Manifold, speeds *record.Rebound) {
	if !contact.Anchored {
		w.solver.Rewind(contact.A)
	}
	w.solver.Rewind(contact.B)
	points := w.solver.Approach(contact, m)
	for i, point := range points[:m.Count] {
		if speeds.Speed[i] == 0 && point.Speed < 0 {
			speeds.Speed[i] = point.Speed.Mul(m.Restitution)
		}
	}
}
