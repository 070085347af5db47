package solver

import (
	"math/bits"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// The kernels know nothing of locks. In the units of a record.Velocity a lock is an orthogonal projection, which is
// applied after each batch that touches the body. A row's mass is then too small, if anything, so it still converges.
// Where the locks on spin lie along principal axes, the angular parts of contacts' rows are exact.

// lock is a body's projection.
type lock struct {
	still  uint8    // a bit for each part of the velocity that is zero
	only   bool     // the spin is along axis, and not across it
	axis   geom.Dir // zero if still says it all
	hidden [3]int32 // see swapGyration
}

// SpinAxis returns the world axis that is the odd one out among one or two locks on spin, as a body sees it,
// and whether it is the free one.
func SpinAxis(locks body.Locks, axes *geom.Basis) (axis geom.Dir, free bool) {
	odd := uint32(locks / body.LockSpinX)
	if free = bits.OnesCount32(odd) == 2; free {
		odd ^= 7
	}
	return axes.DirToLocal(geom.Dir{X: fixed.Unit(odd&1) << 30, Y: fixed.Unit(odd&2) << 29, Z: fixed.Unit(odd&4) << 28}), free
}

// Lock holds an added body to its locks.
func (s *Solver) Lock(i uint32, locks body.Locks, radii *geom.WideVec3) {
	l, frame := lock{still: uint8(locks)}, &s.frames[i]
	if spin := locks & body.LockRotation; spin != 0 && spin != body.LockRotation {
		l = spinLock(locks, frame, radii)
	}
	for len(s.locks) <= int(i) {
		s.locks = grown(s.locks)
	}
	s.locks[i] = l
}

func spinLock(locks body.Locks, frame *record.Frame, radii *geom.WideVec3) lock {
	const aligned = 1 << 10 // a millionth of a radian
	l := lock{still: uint8(locks & body.LockPosition)}
	l.axis, l.only = SpinAxis(locks, &frame.Axes)
	var used uint8
	for axis, part := range [3]fixed.Unit{l.axis.X, l.axis.Y, l.axis.Z} {
		if max(part, -part) > aligned {
			used |= 1 << axis
		}
	}
	if bits.OnesCount8(used) == 1 {
		if l.only {
			used ^= 7
		}
		return lock{still: l.still | used<<3}
	}
	inverse := &frame.InverseGyration
	scale := geom.WideVec3{X: fixed.Wide(inverse[0]) << 8, Y: fixed.Wide(inverse[1]) << 8, Z: fixed.Wide(inverse[2]) << 8}
	if l.only {
		scale = *radii
	}
	each := func(part fixed.Unit, by fixed.Wide) fixed.Wide {
		return fixed.Wide(fixed.MulShift(int64(part), int64(by), 12))
	}
	l.axis = geom.WideVec3{X: each(l.axis.X, scale.X), Y: each(l.axis.Y, scale.Y), Z: each(l.axis.Z, scale.Z)}.Dir()
	return l
}

func (s *Solver) isLocked(i uint32) bool { return int(i) < len(s.locks) && s.locks[i] != lock{} }

// swapGyration hides the inverse gyration about the axes that some bodies cannot turn about, or brings it back.
// It is hidden while contacts' rows are built, and not for joints, whose rows would become singular.
func (s *Solver) swapGyration(bodies []uint32) {
	for _, i := range bodies {
		l, inverse := &s.locks[i], &s.frames[i].InverseGyration
		for axis := range inverse {
			if l.still>>(3+axis)&1 != 0 {
				inverse[axis], l.hidden[axis] = l.hidden[axis], inverse[axis]
			}
		}
	}
}

// hold takes the locked motions out of a body's velocity.
func (s *Solver) hold(i uint32) {
	if !s.isLocked(i) {
		return
	}
	l, v := &s.locks[i], &s.velocities[i].Parts
	for still := l.still; still != 0; still &= still - 1 {
		v[bits.TrailingZeros8(still)] = halfRaw
	}
	if l.axis == (geom.Dir{}) {
		return
	}
	limit(v)
	axis, along := [3]int64{int64(l.axis.X), int64(l.axis.Y), int64(l.axis.Z)}, int64(0)
	for n, part := range axis {
		along += fixed.MulShift(v[3+n]-halfRaw, part, 30)
	}
	for n, part := range axis {
		if share := fixed.MulShift(along, part, 30); l.only {
			v[3+n] = halfRaw + share
		} else {
			v[3+n] -= share
		}
	}
}

func (s *Solver) holdAll(members []uint32) {
	if len(s.locks) > 0 {
		for _, i := range members {
			s.hold(i)
		}
	}
}
