package fixed

import (
	"math/big"
	"math/bits"
)

// Sqrt returns √x, correctly rounded, or 0 if x is negative.
func Sqrt(x Q) Q { return Q(Root(uint64(max(x, 0)) << 16)) }

// InverseSqrt returns 1/√x, or [Max] if x is not positive.
func InverseSqrt(x Q) Q {
	if x <= 0 {
		return Max
	}
	m, n := InverseRoot(uint64(x))
	return Q(Shift(m, n-24))
}

// Root returns the integer nearest to √x: the root of a square with 2n fraction bits has n.
func Root(x uint64) uint64 {
	if x == 0 {
		return 0
	}
	shift := uint(bits.LeadingZeros64(x)) & 62
	// The estimate is within 2⁻¹⁰ of √x before it is cut, so the answer is r or r+1.
	r := mulHigh(x<<shift, inverseRoot(x<<shift)) >> (29 + shift/2)
	return r + (r*r+r-x)>>63
}

// InverseRoot returns m and n with 1/√x = m/2ⁿ, where 2³⁰ ≤ m ≤ 2³¹ and m is within 0.501 of its
// exact value: a relative error of 2⁻³¹. x must not be 0.
func InverseRoot(x uint64) (m int64, n uint) {
	shift := uint(bits.LeadingZeros64(x)) & 62
	return int64((inverseRoot(x<<shift) + 1<<30) >> 31), 62 - shift/2
}

// inverseRoot returns 1/√x to a relative error of 2⁻⁴³, for 1 ≤ x < 4. Both have 62 fraction bits.
func inverseRoot(x uint64) uint64 {
	seed := &inverseRootSeeds[x>>56]
	y := uint64(seed.start) - uint64(seed.fall)*uint64(uint32(x>>24))>>32
	// With e = 1 − xy², which is under 2⁻¹⁴ and has 44 fraction bits, 1/√x = y(1 + e/2 + 3e²/8 + …).
	e := (1<<60 - int64(mulHigh(x, y*y))) >> 16
	return y<<31 + uint64(int64(y)*(e+3*e*e>>46)>>14)
}

// inverseRootSeeds holds the chord of 1/√x from i/64 to (i+1)/64, with 31 fraction bits, for i ≥ 64.
var inverseRootSeeds = func() (seeds [256]struct{ start, fall uint32 }) {
	at := func(i int64) uint32 {
		y := new(big.Int).Lsh(big.NewInt(64), 62)
		return uint32(y.Sqrt(y.Quo(y, big.NewInt(i))).Uint64())
	}
	start := at(64)
	for i := int64(64); i < 256; i++ {
		end := at(i + 1)
		seeds[i].start, seeds[i].fall = start, start-end
		start = end
	}
	return seeds
}()
