// Package solver finds the impulses of a tick's contacts, in substeps, on generated kernels.
// It keeps nothing from one tick to the next but its buffers.
package solver

//go:generate go -C ../kernelgen run .

import (
	"math/bits"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/internal/backend"
	"github.com/carom/carom/internal/solver/record"
)

const (
	// A contact is a spring of this frequency, or of a quarter of the substep rate if that is less.
	contactHertz        = 45
	contactDampingRatio = 10
	maxPushSpeed        = 3 * fixed.One
	maxGapSpeed         = 12000 * fixed.One // above any speed of approach, and safe to add to one
	touchDistance       = fixed.One / 1000
)

// Solver is ready after Configure. A tick calls Begin, adds bodies and contacts, calls Solve,
// may add rebounds and call Bounce, and reads each body's Result.
type Solver struct {
	Kernel backend.Kind

	step        record.Step
	substeps    int64
	substepRate int64
	travelShift uint

	// One of each for each body. Body 0 is the static world.
	bodies     []bodyState
	frames     []record.Frame
	velocities []record.Velocity
	travels    []record.Travel

	contacts []Contact
	outcomes []record.Outcome
	plan     plan
	bounce   bounce
}

// Contact names a manifold and its two bodies.
type Contact struct {
	Manifold, A, B uint32
	Patch          bool // it has several points
	Anchored       bool // impulses cannot move A; they can always move B
}

// Configure sets the length of a tick and its number of substeps, at most 64.
func (s *Solver) Configure(tickRate, substeps int32) {
	s.substeps, s.substepRate = int64(substeps), int64(tickRate*substeps)
	s.travelShift = uint(bits.Len32(uint32(substeps - 1)))
	perMetre := fixed.Ratio(s.substepRate, 1<<s.travelShift)
	closeRate := int64(1) << (record.RateBits + s.travelShift)

	// With x = ω·h, a soft contact pushes x/(2ζ + x) of its overlap out in a substep.
	x := min(2*fixed.WidePi*contactHertz/fixed.Wide(s.substepRate), fixed.WidePi/2)
	damped := 2*contactDampingRatio*fixed.WideOne + x
	pushRate := fixed.MulDiv(closeRate, int64(x), int64(damped))
	firm := x.Mul(damped)
	s.step = record.Step{
		GapPerMetre:   perMetre,
		MaxSeparation: min(maxGapSpeed.Div(perMetre), 500*fixed.One),
		MinGap:        -fixed.Q(fixed.MulDiv(int64(maxPushSpeed), 1<<record.RateBits, pushRate)),
		MaxGap:        maxGapSpeed >> s.travelShift,
		CloseRate:     int32(closeRate),
		PushRate:      int32(pushRate),
		Firmness:      fixed.Unit(fixed.MulDiv(int64(fixed.UnitOne), int64(firm), int64(fixed.WideOne+firm))),
		TouchGap:      touchDistance.Mul(perMetre),
	}
	s.step.WeightRate = int32(fixed.Quo(1<<30, int64(s.step.TouchGap)))
}

// Gap returns a distance in the units of an Outcome.
func (s *Solver) Gap(distance fixed.Q) fixed.Q { return distance.Mul(s.step.GapPerMetre) }

// Begin forgets the last tick.
func (s *Solver) Begin() {
	s.bodies, s.frames, s.velocities, s.travels = s.bodies[:0], s.frames[:0], s.velocities[:0], s.travels[:0]
	s.contacts = s.contacts[:0]
	s.addWorld()
}

// AddContact adds a contact between two added bodies. The order of contacts decides the order of solving.
func (s *Solver) AddContact(c Contact) { s.contacts = append(s.contacts, c) }

// Contacts returns the contacts in the order that they were added.
func (s *Solver) Contacts() []Contact { return s.contacts }

// Outcomes returns how near each solved manifold's surfaces came, by its index.
func (s *Solver) Outcomes() []record.Outcome { return s.outcomes }

// Solve runs the substeps and leaves the last impulses in manifolds, whose element 0 is empty.
func (s *Solver) Solve(manifolds []record.Manifold) {
	if len(s.contacts) == 0 {
		return
	}
	s.outcomes = resize(s.outcomes, len(manifolds))
	p := &s.plan
	p.arrange(s.contacts, len(s.bodies))
	for substep := range s.substeps {
		s.accelerate()
		if substep == 0 {
			s.prepare(manifolds)
		}
		for _, r := range p.runs {
			solve1(s.Kernel, p.single[r.single:], p.singleLanes[r.single:r.singleEnd], s.velocities, &s.step)
			solve4(s.Kernel, p.patch[r.patch:], p.patchLanes[r.patch:r.patchEnd], s.velocities, &s.step)
		}
		s.advance()
		for _, r := range p.runs {
			relax1(s.Kernel, p.single[r.single:], p.singleLanes[r.single:r.singleEnd], s.velocities, s.travels, &s.step)
			relax4(s.Kernel, p.patch[r.patch:], p.patchLanes[r.patch:r.patchEnd], s.velocities, s.travels, &s.step)
		}
	}
	keep1(s.Kernel, p.single, p.singleLanes, manifolds, s.outcomes)
	keep4(s.Kernel, p.patch, p.patchLanes, manifolds, s.outcomes)
}

// prepare takes the batches in any order, because warm starting only adds to the velocities.
func (s *Solver) prepare(manifolds []record.Manifold) {
	p := &s.plan
	prepare1(s.Kernel, p.single, p.singleLanes, manifolds, s.frames, s.velocities, &s.step)
	prepare4(s.Kernel, p.patch, p.patchLanes, manifolds, s.frames, s.velocities, &s.step)
}

// resize returns n elements of any value, with room to spare so that a busy scene stops allocating.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/8+8)
	}
	return s[:n]
}
