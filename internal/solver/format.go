package solver

import (
	"math/bits"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/internal/solver/record"
)

const (
	// A contact is a spring of this frequency, or of the same share of a substep rate under 240. Stiffer ones ring in tall piles.
	contactHertz        = 42
	contactDampingRatio = 10
	maxPushSpeed        = 3 * fixed.One
	touchDistance       = fixed.One / 1000
	maxGapSpeed         = 12000 * fixed.One // in either format, above any speed of approach and safe to add to one
)

// A joint closes a share of its gap in each substep, so more substeps make it stiffer. Its soft pass withholds a share
// of a rigid joint's impulse: with n passes in a substep, a long chain would shake itself apart if that were below jointClosing/2n.
const (
	jointClosing     = fixed.WideOne * 28 / 100
	jointFirmness    = fixed.UnitOne - fixed.UnitOne/1000*80
	strainedFirmness = fixed.UnitOne - fixed.UnitOne/1000*9
	strainedPasses   = 16                 // soft ones, in an island that has a Strained joint
	maxJointPush     = 48 * fixed.WideOne // in the fine format, and as many raw units in the coarse

	durationBits = 34
)

// MeetDistance is how near surfaces must come to have met.
const MeetDistance = fixed.One / 10000

// The kernels hold speeds and impulses in 32 bits. The coarse format is Q16.16, and has room for the speed limit.
// Its rounding would let a tall stack creep, so an island that stays below these uses record.FineBits more.
const (
	maxFineSpeed = 64 * fixed.WideOne
	// MaxFineImpulse is the Load of an Outcome above which its Contact must be marked Heavy in the next tick.
	MaxFineImpulse = 32 * fixed.One
)

// Configure sets the length of a tick and its number of substeps, at most 64.
func (s *Solver) Configure(tickRate, substeps int32) {
	if s.substeps == int64(substeps) && s.substepRate == int64(tickRate*substeps) {
		return
	}
	s.substeps, s.substepRate = int64(substeps), int64(tickRate*substeps)
	s.travelShift = uint(bits.Len32(uint32(substeps - 1)))
	s.duration, s.jointRate = fixed.Quo(1<<durationBits, s.substepRate), jointClosing*fixed.Wide(s.substepRate)
	s.coarse, s.fine = s.newStep(0), s.newStep(record.FineBits)
}

func (s *Solver) newStep(extraBits uint) record.Step {
	perMetre := fixed.Ratio(s.substepRate, 1<<s.travelShift) << extraBits
	closeRate := int64(1) << (record.RateBits + s.travelShift)

	// With x = ω·h, a soft contact pushes x/(2ζ + x) of its overlap out in a substep.
	x := 2 * fixed.WidePi * contactHertz / fixed.Wide(max(s.substepRate, 240))
	damped := 2*contactDampingRatio*fixed.WideOne + x
	pushRate := fixed.MulDiv(closeRate, int64(x), int64(damped))
	firm, touch := x.Mul(damped), touchDistance.Mul(perMetre)
	return record.Step{
		GapPerMetre:   perMetre,
		MaxSeparation: maxGapSpeed.Div(perMetre),
		MinGap:        -min(fixed.Saturate(fixed.MulDiv(int64(maxPushSpeed<<extraBits), 1<<record.RateBits, pushRate)), maxGapSpeed),
		MaxGap:        maxGapSpeed >> s.travelShift,
		CloseRate:     int32(closeRate),
		PushRate:      int32(pushRate),
		Firmness:      fixed.Unit(fixed.MulDiv(int64(fixed.UnitOne), int64(firm), int64(fixed.WideOne+firm))),
		TouchGap:      touch,
		FreeGap:       fixed.Max,
		WeightRate:    int32(fixed.Quo(1<<30, int64(touch))),
		ExtraBits:     int32(extraBits),
		JointRate:     int32(s.jointRate >> (20 - extraBits)),
		MaxJointGap:   int32((maxJointPush << (record.FineBits - extraBits)).Div(s.jointRate) >> 12),
		Duration:      int32(fixed.Quo(1<<(durationBits-extraBits), s.substepRate)),
		JointFirmness: jointFirmness,
	}
}

// stepFor returns a group's constants, and the number of soft passes over its joints.
func (s *Solver) stepFor(g *group) (*record.Step, int) {
	if s.current = s.fine; g.needs&needsCoarse != 0 {
		s.current = s.coarse
	}
	if g.needs&needsPasses == 0 {
		return &s.current, 1
	}
	s.current.JointFirmness = strainedFirmness
	return &s.current, strainedPasses
}

// closing returns the constants for a tick's last pass. It leaves alone the surfaces that have not met: to slow
// them now would rob the next tick's impact of its speed, and so of its bounce.
func (s *Solver) closing(step *record.Step) *record.Step {
	s.last = *step
	s.last.FreeGap = s.Gap(MeetDistance) << step.ExtraBits
	return &s.last
}

// Gap returns a distance in the units of an Outcome.
func (s *Solver) Gap(distance fixed.Q) fixed.Q { return distance.Mul(s.coarse.GapPerMetre) }
