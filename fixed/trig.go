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

// Sin returns the sine of an angle in radians.
func Sin(angle Q) Q {
	sin, _ := SinCosWide(angle.Wide())
	return sin.Q()
}

// Cos returns the cosine of an angle in radians.
func Cos(angle Q) Q {
	_, cos := SinCosWide(angle.Wide())
	return cos.Q()
}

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

// Atan2 returns the angle of the point (x, y) from the x axis, from −[Pi] to [Pi]. Atan2(0, 0) is 0.
func Atan2(y, x Q) Q { return angleOf(int64(y), int64(x)) }

// Acos returns the angle from 0 to [Pi] whose cosine is x, which is first limited to ±1.
func Acos(x Q) Q {
	cos := int64(max(min(x, One), -One)) << 14
	return angleOf(int64(Root(uint64(1<<60-cos*cos))), cos)
}

// sixteenthAngles holds atan(i/16) with 32 fraction bits.
var sixteenthAngles = [17]int64{
	0, 268086748, 534100635, 796063384, 1052175346, 1300880604, 1540908296, 1771289359, 1991351318,
	2200695975, 2399165791, 2586804454, 2763816217, 2930527289, 3087351340, 3234760121, 3373259426,
}

// angleOf is Atan2 for raw parts of up to 2³¹.
func angleOf(y, x int64) Q {
	ax, ay := magnitude(x), magnitude(y)
	if ax|ay == 0 {
		return 0
	}
	// In the first octant, atan(t) = atan(k) + atan(z), for the nearest sixteenth k and z = (t−k)/(1+tk).
	t := int64(min(ax, ay) << 32 / max(ax, ay))
	k := (t + 1<<27) >> 28
	z := (t - k<<28) << 32 / (1<<32 + t*k>>4)
	zz := z * z >> 32
	angle := sixteenthAngles[k] + z - z*(zz*((1<<32)/3-zz/5)>>32)>>32
	if ay > ax {
		angle = int64(WidePi)/2 - angle
	}
	if x < 0 {
		angle = int64(WidePi) - angle
	}
	return Q(saturated(uint64(Shift(angle, 16)), y))
}

// mulHigh multiplies a by the fraction b/2⁶⁴, rounding down.
func mulHigh(a, b uint64) uint64 {
	hi, _ := bits.Mul64(a, b)
	return hi
}

// roundUnit rounds a number with 64 fraction bits.
func roundUnit(x uint64) Unit { return Unit((x + 1<<33) >> 34) }
