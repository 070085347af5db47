package fixed

import "math/bits"

// Random is a seeded generator (SplitMix64, by Steele, Lea and Flood) with a period of 2⁶⁴. Any State
// is a valid seed, and it is the whole state: save it with the game's own. It is not for secrets.
type Random struct{ State uint64 }

// Uint64 returns the next 64 random bits.
func (r *Random) Uint64() uint64 {
	r.State += 0x9e3779b97f4a7c15
	z := r.State
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64N returns one of 0 to n−1, all equally likely. It panics if n is 0.
func (r *Random) Uint64N(n uint64) uint64 {
	if n == 0 {
		panic("fixed: a random range is empty")
	}
	for {
		// Lemire's method: the 2⁶⁴ mod n draws that would favour some results are drawn again.
		if pick, rest := bits.Mul64(r.Uint64(), n); rest >= n || rest >= -n%n {
			return pick
		}
	}
}

// IntN returns one of 0 to n−1, all equally likely, whatever the width of int. It panics if n ≤ 0.
func (r *Random) IntN(n int) int { return int(r.Uint64N(uint64(max(n, 0)))) }

// Between returns a Q from low to high inclusive, all equally likely. It panics if low > high.
func (r *Random) Between(low, high Q) Q {
	return low + Q(r.Uint64N(uint64(max(int64(high)-int64(low)+1, 0))))
}

// Fraction returns a Unit that is at least 0 and under 1.
func (r *Random) Fraction() Unit { return Unit(r.Uint64() >> 34) }
