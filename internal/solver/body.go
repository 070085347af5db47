package solver

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

const (
	toVelocity = record.VelocityBits - 32
	toVisible  = record.VelocityBits - 16
	halfRaw    = 1 << (toVisible - 1)
	// Between passes each part of a velocity is brought back within ±2²⁸ raw, in the coarse format twice the speed limit.
	partLimit = 1 << (record.VelocityBits + 12)
)

// Rates is a velocity in world axes and a spin in the body's principal axes, or a change of them.
type Rates struct{ Linear, Angular geom.WideVec3 }

// Add returns r + other.
func (r Rates) Add(other Rates) Rates {
	return Rates{r.Linear.Add(other.Linear), r.Angular.Add(other.Angular)}
}

// Gyration returns the radii of gyration for these moments of inertia for each kilogram, and their inverses
// as the kernels want them. The radii are the exact inverses of the rounded inverses.
func Gyration(inertia geom.WideVec3) (radii geom.WideVec3, inverse [3]int32) {
	const one = 1 << (32 + record.GyrationBits)
	radius := func(i int, moment fixed.Wide) fixed.Wide {
		inverse[i] = int32(fixed.Quo(one>>8, int64(fixed.Root(uint64(moment)<<16))))
		return fixed.Wide(fixed.Quo(one, int64(inverse[i])))
	}
	radii = geom.WideVec3{X: radius(0, inertia.X), Y: radius(1, inertia.Y), Z: radius(2, inertia.Z)}
	return radii, inverse
}

type bodyState struct {
	// unpushed is the velocity of this substep without its impulses. What lies between it and the
	// velocity is the sum of them all, so the next substep can be warm started without visiting a contact.
	unpushed  [6]int64
	gain      [6]int64 // in each substep
	travel    [6]int64 // the sum of the rounded velocities
	start     [6]int64
	extraBits uint
	pushed    bool // an impulse has reached the body
}

// AddBody adds a body whose rates would change by gain over the tick if nothing touched it, and returns its index.
func (s *Solver) AddBody(centre *geom.WideVec3, axes, held *geom.Basis, radii *geom.WideVec3, inverse *[3]int32, rates, gain *Rates) uint32 {
	i := len(s.bodies)
	s.bodies, s.velocities, s.travels = grown(s.bodies), grown(s.velocities), grown(s.travels)
	s.frames = append(s.frames, record.Frame{Centre: *centre, Axes: *axes, HeldAxes: *held, InverseGyration: *inverse})
	b := &s.bodies[i]
	fast := scale(&b.start, rates, radii) | scale(&b.gain, gain, radii)
	s.islands.nodes = append(s.islands.nodes, node{parent: uint32(i), needs: coarseIf(fast >= int64(maxFineSpeed)<<toVelocity)})
	return uint32(i)
}

func (s *Solver) addWorld() {
	axes := geom.Unrotated().Basis()
	s.AddBody(&geom.WideVec3{}, &axes, &axes, &geom.WideVec3{}, &[3]int32{}, &Rates{}, &Rates{})
	s.Follow(0, geom.Unrotated(), Tumbler{}, false)
}

func grown[T any](s []T) []T {
	var zero T
	return append(s, zero)
}

// scale converts rates to the form of a record.Velocity, and returns a number between the largest part and twice that.
func scale(to *[6]int64, r *Rates, radii *geom.WideVec3) (size int64) {
	to[0], to[1], to[2] = int64(r.Linear.X)<<toVelocity, int64(r.Linear.Y)<<toVelocity, int64(r.Linear.Z)<<toVelocity
	if r.Angular != (geom.WideVec3{}) {
		to[3] = fixed.MulShift(int64(r.Angular.X), int64(radii.X), 32-toVelocity)
		to[4] = fixed.MulShift(int64(r.Angular.Y), int64(radii.Y), 32-toVelocity)
		to[5] = fixed.MulShift(int64(r.Angular.Z), int64(radii.Z), 32-toVelocity)
	}
	for _, part := range to {
		size |= part ^ part>>63
	}
	return size
}

// start begins the first substep, in a format with extra bits.
func (s *Solver) start(members []uint32, extraBits uint) {
	for _, i := range members {
		b := &s.bodies[i]
		for part := range b.start {
			if b.gain[part] != 0 {
				b.gain[part] = b.gain[part] << (extraBits & 63) / s.substeps
			}
			b.start[part] = b.start[part]<<(extraBits&63) + halfRaw
			b.unpushed[part] = b.start[part] + b.gain[part]
		}
		s.velocities[i].Parts, b.extraBits = b.unpushed, extraBits
	}
}

// accelerate starts a later substep: it adds the gain, and the impulses of the last substep once more.
func (s *Solver) accelerate(members []uint32) {
	for _, i := range members {
		b, v := &s.bodies[i], &s.velocities[i].Parts
		b.pushed = b.pushed || *v != b.unpushed // the next pass may take back exactly what this repeats
		step := func(part int) int64 {
			unpushed := v[part] + b.gain[part]
			next := unpushed + v[part] - b.unpushed[part]
			b.unpushed[part], v[part] = unpushed, next
			return next + partLimit
		}
		if uint64(step(0)|step(1)|step(2)|step(3)|step(4)|step(5)) >= 2*partLimit {
			limit(v)
		}
	}
}

// advance moves the bodies by one substep.
func (s *Solver) advance(members []uint32) {
	shift := s.travelShift & 63
	half := int64(1) << shift >> 1
	for _, i := range members {
		b, v, t := &s.bodies[i], &s.velocities[i].Parts, &s.travels[i].Parts
		if uint64((v[0]+partLimit)|(v[1]+partLimit)|(v[2]+partLimit)|(v[3]+partLimit)|(v[4]+partLimit)|(v[5]+partLimit)) >= 2*partLimit {
			limit(v)
		}
		b.pushed = b.pushed || *v != b.unpushed
		step := func(part int) {
			travel := b.travel[part] + v[part]>>toVisible
			b.travel[part], t[part] = travel, fixed.Q((travel+half)>>shift)
		}
		step(0)
		step(1)
		step(2)
		step(3)
		step(4)
		step(5)
	}
}

func limit(v *[6]int64) {
	for part := range v {
		v[part] = max(min(v[part], partLimit), -partLimit)
	}
}

// Result reports whether any impulse reached body i. If so it adds the change over the tick to rates,
// and sets moved to the body's displacement and rotation vector.
func (s *Solver) Result(i uint32, rates, moved *Rates) bool {
	b, v, inverse := &s.bodies[i], &s.velocities[i].Parts, &s.frames[i].InverseGyration
	if !b.pushed && *v == b.unpushed {
		return false
	}
	linear := func(part int) fixed.Wide {
		return fixed.Wide(fixed.Shift(v[part]-b.start[part], toVelocity+b.extraBits))
	}
	angular := func(axis int) fixed.Wide {
		return fixed.Wide(fixed.MulShift(v[3+axis]-b.start[3+axis], int64(inverse[axis]), toVelocity+b.extraBits+record.GyrationBits))
	}
	rates.Linear = rates.Linear.Add(geom.WideVec3{X: linear(0), Y: linear(1), Z: linear(2)})
	rates.Angular = rates.Angular.Add(geom.WideVec3{X: angular(0), Y: angular(1), Z: angular(2)})

	// Only the rounded velocities move a body, so what is too slow for the kernels to see cannot make it creep.
	shift := func(part int) fixed.Wide {
		return fixed.Wide(b.travel[part] << ((16 - b.extraBits) & 63) / s.substepRate)
	}
	turn := func(axis int) fixed.Wide {
		return fixed.Wide(fixed.MulShift(int64(shift(3+axis)), int64(inverse[axis]), record.GyrationBits))
	}
	moved.Linear = geom.WideVec3{X: shift(0), Y: shift(1), Z: shift(2)}
	moved.Angular = geom.WideVec3{X: turn(0), Y: turn(1), Z: turn(2)}
	return true
}
