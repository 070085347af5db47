package solver

import (
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/internal/solver/record"
)

// Contacts that have a Surface or a locked body are tended by plain Go around the kernels, a batch at a time.
// Lists that have none run a colour at a time, and pay nothing.

// tending is the list of contacts that is being solved.
type tending struct {
	needed    bool
	locked    []uint32 // its bodies that have locks
	surfaces  *surfaces
	manifolds []record.Manifold
	step      *record.Step
}

// pass is a kernel that is run over contacts.
type pass uint8

const (
	preparing pass = iota
	pushing
	landing
	relaxing
	bouncing
)

// prepareTended is prepare for a list of contacts, once it has found whether they need tending.
func (s *Solver) prepareTended(contacts []Contact, surfaces *surfaces, manifolds []record.Manifold, step *record.Step) {
	t := &s.tending
	t.surfaces, t.manifolds, t.needed, t.locked = surfaces, manifolds, false, t.locked[:0]
	for i := 0; len(s.locks)+len(surfaces.all) > 0 && i < len(contacts); i++ {
		c := &contacts[i]
		for _, own := range [2]uint32{c.A, c.B} {
			if s.isLocked(own) {
				t.locked = append(t.locked, own)
			}
		}
		t.needed = t.needed || len(t.locked) > 0 || surfaces.of(c.Manifold) != nil
	}
	slices.Sort(t.locked)
	t.locked = slices.Compact(t.locked)
	s.swapGyration(t.locked)
	s.prepare(manifolds, step)
	s.swapGyration(t.locked)
}

// tendPass runs a pass over all the contacts, in the order that it has without tending.
func (s *Solver) tendPass(kind pass, step *record.Step) {
	s.tending.step = step
	for _, r := range s.plan.runs {
		for again := 0; (kind == pushing || kind == relaxing) && again < landingPasses; again++ {
			for at := r.landing; at < r.patchEnd; at++ {
				s.tendBatch(landing, true, at)
			}
		}
		for at := r.single; at < r.singleEnd; at++ {
			s.tendBatch(kind, false, at)
		}
		for at := r.patch; at < r.patchEnd; at++ {
			s.tendBatch(kind, true, at)
		}
	}
}

func (s *Solver) tendBatch(kind pass, patch bool, at uint32) {
	lanes := s.plan.singleLanes
	if patch {
		lanes = s.plan.patchLanes
	}
	l := &lanes[at]
	rolling := s.shiftBelts(l, 1)
	if patch {
		s.runPatches(kind, at, rolling)
	} else {
		s.runSingles(kind, at, rolling)
	}
	s.shiftBelts(l, -1)
	for lane := range l.Count {
		if rolling && (kind == preparing || kind == relaxing) {
			s.resistRolling(kind, l, lane)
		}
		s.hold(l.BodyA[lane])
		s.hold(l.BodyB[lane])
	}
}

// shiftBelts reports whether any lane resists rolling.
func (s *Solver) shiftBelts(l *record.Lanes, sign int64) (rolling bool) {
	for lane := range l.Count {
		if surface := s.tending.surfaces.of(l.Manifold[lane]); surface != nil {
			s.shift(l.BodyB[lane], &surface.Belt, sign, s.tending.step.ExtraBits)
			rolling = rolling || surface.Resistance != 0
		}
	}
	return rolling
}

// runSingles leaves the impulses of a rigid pass in the manifolds, if asked to.
func (s *Solver) runSingles(kind pass, at uint32, keep bool) {
	t, batch, lanes := &s.tending, s.plan.single[at:], s.plan.singleLanes[at:at+1]
	switch kind {
	case preparing:
	case pushing:
		solve1(s.Kernel, batch, lanes, s.velocities, t.step)
	case bouncing:
		bounce1(s.Kernel, batch, lanes, s.bounce.rebounds, s.velocities, s.travels, t.step)
	case landing, relaxing:
		if relax1(s.Kernel, batch, lanes, s.velocities, s.travels, t.step); keep {
			keep1(s.Kernel, batch, lanes, t.manifolds, s.outcomes, t.step)
		}
	}
}

func (s *Solver) runPatches(kind pass, at uint32, keep bool) {
	t, batch, lanes := &s.tending, s.plan.patch[at:], s.plan.patchLanes[at:at+1]
	switch kind {
	case preparing:
	case pushing:
		solve4(s.Kernel, batch, lanes, s.velocities, t.step)
	case bouncing:
		bounce4(s.Kernel, batch, lanes, s.bounce.rebounds, s.velocities, s.travels, t.step)
	case landing, relaxing:
		if relax4(s.Kernel, batch, lanes, s.velocities, s.travels, t.step); keep {
			keep4(s.Kernel, batch, lanes, t.manifolds, s.outcomes, t.step)
		}
	}
}

func (s *Solver) resistRolling(kind pass, l *record.Lanes, lane uint32) {
	t := &s.tending
	surface, m := t.surfaces.of(l.Manifold[lane]), &t.manifolds[l.Manifold[lane]]
	if surface == nil || surface.Resistance == 0 {
		return
	}
	r := s.roller(l, lane, surface, m)
	if kind == preparing {
		r.push(r.impulse(t.step.ExtraBits))
		return
	}
	var load int64
	for _, point := range m.Points[:m.Count] {
		load += int64(point.Impulse)
	}
	r.solve(fixed.Saturate(load), t.step.ExtraBits)
}
