package fixed

import "math/bits"

// Root returns the integer nearest to √x: the root of a square with 2n fraction bits has n.
func Root(x uint64) uint64 {
	if x == 0 {
		return 0
	}
	r := uint64(1) << ((bits.Len64(x) + 1) / 2)
	for next := (r + x/r) / 2; next < r; next = (r + x/r) / 2 {
		r = next
	}
	if x-r*r > r {
		r++
	}
	return r
}

// InverseRoot returns m and n with 1/√x = m/2ⁿ to a relative error under 2⁻³¹, where 2³⁰ ≤ m ≤ 2³¹. x must not be 0.
func InverseRoot(x uint64) (m int64, n uint) {
	shift := uint(bits.LeadingZeros64(x)) &^ 1
	return int64((1<<63/Root(x<<shift) + 1) >> 1), 62 - shift/2
}
