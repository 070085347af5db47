package fixed

import "math/bits"

// π, rounded to nearest.
const (
	Pi     Q    = 205887
	WidePi Wide = 13493037705
)

// Constants with 64 fraction bits, and the next 64 bits of 2/π.
const (
	quarterPi    = 0xc90fdaa22168c235
	twoOverPi    = 0xa2f9836e4e441529
	twoOverPiLow = 0xfc2757d1f534ddc1
)

// SinCosWide returns the sine and cosine of an angle in radians, each within 0.6 raw units.
// The sine is exactly odd and the cosine exactly even.
func SinCosWide(angle Wide) (sin, cos Unit) {
	a, sign := magnitude(int64(angle)), Unit(angle>>63)
	if a < 1<<29 {
		// Under 1/8, four terms of each series are enough.
		x := a << 32
		xx := a * a
		x4 := mulHigh(xx, xx)
		sin = roundUnit(x - mulHigh(mulHigh(x, xx), (1<<64)/6-mulHigh(xx, (1<<64)/120-mulHigh(xx, (1<<64)/5040))))
		cos = UnitOne - roundUnit(xx>>1-mulHigh(x4, (1<<64)/24-mulHigh(xx, (1<<64)/720)))
		return sin ^ sign - sign, cos
	}
	// Count quarter turns, with 96 fraction bits, and keep the offset from the nearest.
	hi, lo := bits.Mul64(a, twoOverPi)
	lo, carry := bits.Add64(lo, mulHigh(a, twoOverPiLow), 0)
	hi += carry
	quarter, offset := (hi+1<<31)>>32, int64(hi<<32|lo>>32)
	sin, cos = sinCosOctant(mulHigh(magnitude(offset), quarterPi) << 1)
	if offset < 0 {
		sin = -sin
	}
	if quarter&1 != 0 {
		sin, cos = cos, -sin
	}
	opposite := -Unit(quarter >> 1 & 1)
	sign ^= opposite
	return sin ^ sign - sign, cos ^ opposite - opposite
}

// sinCosOctant sums the Taylor series for x ≤ π/4, which has 64 fraction bits.
func sinCosOctant(x uint64) (sin, cos Unit) {
	xx := mulHigh(x, x)
	s := (1<<64)/362880 - mulHigh(xx, (1<<64)/39916800)
	c := (1<<64)/3628800 - mulHigh(xx, (1<<64)/479001600)
	s, c = (1<<64)/5040-mulHigh(xx, s), (1<<64)/40320-mulHigh(xx, c)
	s, c = (1<<64)/120-mulHigh(xx, s), (1<<64)/720-mulHigh(xx, c)
	s, c = (1<<64)/6-mulHigh(xx, s), (1<<64)/24-mulHigh(xx, c)
	return roundUnit(x - mulHigh(mulHigh(x, xx), s)), UnitOne - roundUnit(xx>>1-mulHigh(mulHigh(xx, xx), c))
}

// mulHigh multiplies a by the fraction b/2⁶⁴, rounding down.
func mulHigh(a, b uint64) uint64 {
	hi, _ := bits.Mul64(a, b)
	return hi
}

// roundUnit rounds a number with 64 fraction bits.
func roundUnit(x uint64) Unit { return Unit((x + 1<<33) >> 34) }
