package fixed

import (
	"math"
	"math/bits"
)

const (
	ln2   = 0xb17217f7d1cf79ac // with 64 fraction bits
	log2E = 0x5c551d94ae0bf85e // with 62 fraction bits

	// logBits is the number of fraction bits in a base-2 logarithm, which leaves a range of ±64.
	logBits = 57
)

// ExpWide returns eˣ, saturated, within half a raw unit plus a relative 2⁻⁵⁵.
func ExpWide(x Wide) Wide { return Wide(exp2(MulShift(int64(x), log2E, 32+62-logBits), 32)) }

// Exp returns eˣ, saturated.
func Exp(x Q) Q { return Saturate(exp2(MulShift(int64(x), log2E, 16+62-logBits), 16)) }

// Log returns the natural logarithm of x, or [Min] if x is not positive.
func Log(x Q) Q {
	if x <= 0 {
		return Min
	}
	return Q(Shift(MulShift(log2(x), ln2>>2, 62), logBits-16))
}

// Pow returns xʸ, saturated. x⁰ is 1 for every x. A negative x needs a whole y; otherwise the result is 0.
func Pow(x, y Q) Q {
	switch {
	case y == 0:
		return One
	case x == 0 && y < 0:
		return Max
	case x == 0 || x < 0 && y%One != 0:
		return 0
	}
	power := Saturate(exp2(MulShift(log2(x.Abs()), int64(y), 16), 16))
	if x < 0 && y&One != 0 {
		return -power
	}
	return power
}

// log2 returns the base-2 logarithm of a positive x, with logBits fraction bits.
func log2(x Q) int64 {
	top := bits.Len32(uint32(x)) - 1
	m := uint64(x) << (62 - top)
	// Find the last table entry p that is at most m; then ln(m/p) = 2·atanh(z), for z = (m−p)/(m+p) < 0.022.
	i := 0
	for step := 8; step > 0; step >>= 1 {
		i += step & int(int64(sixteenthPowers[(i+step)&15]-1-m)>>63)
	}
	p := sixteenthPowers[i&15]
	z, _ := bits.Div64(m-p, 0, m+p)
	zz := mulHigh(z, z)
	sum := (1<<64)/5 + mulHigh(zz, (1<<64)/7+zz/9)
	z += mulHigh(mulHigh(z, zz), (1<<64)/3+mulHigh(zz, sum))
	return int64((top-16)*16+i)<<(logBits-4) + int64(mulHigh(z, log2E)>>(61-logBits))
}

// sixteenthPowers holds 2^(i/16) with 62 fraction bits.
var sixteenthPowers = [16]uint64{
	0x4000000000000000, 0x42d561b3e6243d8a, 0x45cae0f1f545eb73, 0x48e1e9b9d588e19b,
	0x4c1bf828c6dc54b8, 0x4f7a993048d088d7, 0x52ff6b54d8a89c75, 0x56ac1f752150a563,
	0x5a827999fcef3242, 0x5e8451cfac061b5f, 0x62b39508aa836d6f, 0x6712460a8fc24072,
	0x6ba27e656b4eb57a, 0x70666f76154a7089, 0x75606373ee921c97, 0x7a92be8a92436616,
}

// exp2 returns 2ˣ with that many fraction bits, saturated. x has logBits fraction bits.
func exp2(x int64, fractionBits int64) int64 {
	whole, fraction := x>>logBits+fractionBits, uint64(x)<<(64-logBits)
	switch {
	case whole < -1:
		return 0
	case whole > 62:
		return math.MaxInt64
	}
	// What the table leaves is e^r with r < 0.044; its series is cut at 2⁻⁵⁹.
	r := mulHigh(fraction&(1<<60-1), ln2)
	rr := mulHigh(r, r)
	sum := (1<<64)/720 + mulHigh(r, (1<<64)/5040) + mulHigh(rr, (1<<64)/40320)
	sum = (1<<64)/24 + mulHigh(r, (1<<64)/120) + mulHigh(rr, sum)
	sum = (1<<64)/2 + mulHigh(r, (1<<64)/6) + mulHigh(rr, sum)
	power := sixteenthPowers[fraction>>60]
	power += mulHigh(power, r+mulHigh(rr, sum))
	down := uint(62 - whole)
	return int64((power + 1<<down>>1) >> down)
}
