package fixed

import (
	"math"
	"math/bits"
)

// The functions of this file work on raw integers of any format, so that a long formula can round
// once. All round to nearest with ties away from zero: a mirrored input gets the mirrored answer.

// Shift returns x/2ⁿ, for 0 < n < 63 and |x| + 2ⁿ⁻¹ < 2⁶³.
func Shift(x int64, n uint) int64 { return (x + 1<<((n-1)&63) + x>>63) >> (n & 63) }

// Narrow returns x as a 32-bit number. The caller has a proof that it fits; the caromcheck build
// tag tests that proof and panics where it fails.
func Narrow[T ~int32](x int64) T {
	if Checked && x != int64(int32(x)) {
		panic("fixed: a value does not fit in 32 bits")
	}
	return T(x)
}

// Quo returns a/b. Dividing by zero saturates; 0/0 is 0.
func Quo(a, b int64) int64 {
	if b == 0 {
		return saturated(min(magnitude(a), 1)<<63, a)
	}
	d := magnitude(b)
	return saturated((magnitude(a)+d>>1)/d, a^b)
}

// MulShift returns a·b/2ⁿ through a 128-bit product, saturated, for 0 < n < 64.
func MulShift(a, b int64, n uint) int64 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	lo, carry := bits.Add64(lo, uint64(1<<((n-1)&63)+(a^b)>>63), 0)
	top := int64(hi+carry) - a>>63&b - b>>63&a
	product := top<<((64-n)&63) | int64(lo>>(n&63))
	if product>>((64-n)&63) != top || product == math.MinInt64 {
		return math.MaxInt64 ^ top>>63 - top>>63
	}
	return product
}

// MulDiv returns a·b/c through a 128-bit product, saturated. Dividing by zero saturates; 0/0 is 0.
func MulDiv(a, b, c int64) int64 {
	if a == 0 || b == 0 {
		return 0
	}
	d := magnitude(c)
	hi, lo := bits.Mul64(magnitude(a), magnitude(b))
	lo, carry := bits.Add64(lo, d>>1, 0)
	hi += carry
	if hi >= d {
		return saturated(math.MaxUint64, a^b^c)
	}
	q, _ := bits.Div64(hi, lo, d)
	return saturated(q, a^b^c)
}

func magnitude(x int64) uint64 { return uint64(x ^ x>>63 - x>>63) }

// saturated returns m, limited to 2⁶³−1, with the sign of sign.
func saturated(m uint64, sign int64) int64 { return int64(min(m, math.MaxInt64)) ^ sign>>63 - sign>>63 }
