package fixed

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func Example() {
	gravity := MustParse("9.81")
	speed := Sqrt(2 * gravity.Mul(Int(5)))
	fmt.Println(speed, speed.Round(), Ratio(-1, 2))
	// Output: 9.90454 10 -0.5
}

// each checks a property on a batch of raw triples of that many bits, of every size and at the range's ends.
func each(t *testing.T, width int, property func(t *rapid.T, a, b, c int64)) {
	limit := int64(math.MaxInt64) >> (64 - width)
	raw := rapid.OneOf(
		rapid.Int64Range(-limit, limit),
		rapid.Custom(func(t *rapid.T) int64 {
			r := Random{rapid.Uint64().Draw(t, "seed")}
			return max(int64(r.Uint64())>>(64-width+r.IntN(width)), -limit)
		}),
		rapid.SampledFrom([]int64{0, 1, -1, 2, 1 << 15, 1 << 16, -1 << 16, 1 << 30, limit, -limit, limit - 1}),
	)
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			property(t, raw.Draw(t, "a"), raw.Draw(t, "b"), raw.Draw(t, "c"))
		}
	})
}

func product(a, b int64) *big.Int { return new(big.Int).Mul(big.NewInt(a), big.NewInt(b)) }

// nearest returns num/den rounded with ties away from zero, without a limit.
func nearest(num, den *big.Int) *big.Int {
	q, r := new(big.Int).QuoRem(num, den, new(big.Int))
	if r.Lsh(r, 1).CmpAbs(den) >= 0 {
		q.Add(q, big.NewInt(int64(num.Sign()*den.Sign())))
	}
	return q
}

func quotient[T ~int32 | ~int64](num *big.Int, den int64, limit T) T {
	if den != 0 {
		if q := nearest(num, big.NewInt(den)); q.CmpAbs(big.NewInt(int64(limit))) <= 0 {
			return T(q.Int64())
		}
	}
	if den < 0 {
		limit = -limit
	}
	return limit * T(num.Sign())
}

func TestArithmeticIsCorrectlyRounded(t *testing.T) {
	each(t, 32, func(t *rapid.T, a, b, c int64) {
		require.Equal(t, quotient(product(a, b), 1<<16, Max), Q(a).Mul(Q(b)))
		require.Equal(t, quotient(product(a, 1<<16), b, Max), Q(a).Div(Q(b)))
		require.Equal(t, quotient(product(a, b), 1<<30, Max), Q(a).Scale(Unit(b)))
		require.Equal(t, quotient(product(a, 1<<16), 1, Max), Int(int(a)))
		require.Equal(t, quotient(big.NewInt(a), 1<<14, Max), Unit(a).Q())
		require.Equal(t, quotient(new(big.Int).Add(product(a, 1<<16-c), product(b, c)), 1<<16, Max), Lerp(Q(a), Q(b), Q(c)))
		q, f := Q(a), Q(a).Float64()
		require.Equal(t, []int{int(math.Floor(f)), int(math.Ceil(f)), int(math.Round(f)), int(f)}, []int{q.Floor(), q.Ceil(), q.Round(), q.Trunc()})
	})
	each(t, 64, func(t *rapid.T, a, b, c int64) {
		n := uint(magnitude(c)%62 + 1)
		require.Equal(t, quotient(product(a, b), 1<<32, WideMax), Wide(a).Mul(Wide(b)))
		require.Equal(t, quotient(product(a, 1<<32), b, WideMax), Wide(a).Div(Wide(b)))
		require.Equal(t, quotient(product(a, 1<<16), b, Max), Ratio(a, b))
		require.Equal(t, quotient(big.NewInt(a), 1<<16, Max), Wide(a).Q())
		require.EqualValues(t, quotient(big.NewInt(a), b, WideMax), Quo(a, b))
		require.EqualValues(t, quotient(product(a, b), c, WideMax), MulDiv(a, b, c))
		require.EqualValues(t, quotient(product(a, b), 1<<n, WideMax), MulShift(a, b, n))
		require.EqualValues(t, quotient(big.NewInt(a/2), 1<<n, WideMax), Shift(a/2, n))
	})
}

func TestNegatingAnOperandNegatesTheResult(t *testing.T) {
	assert.Equal(t, -Half, Int(-1).Div(Int(2)))
	each(t, 32, func(t *rapid.T, x, y, _ int64) {
		a, b := Q(x), Q(y)
		require.Equal(t, []Q{-a.Mul(b), -a.Mul(b), -a.Div(b), -Sin(a), Cos(a)}, []Q{(-a).Mul(b), a.Mul(-b), (-a).Div(b), Sin(-a), Cos(-a)})
		require.True(t, b == 0 || a.Div(-b) == -a.Div(b))
	})
}

func TestEndsOfTheRange(t *testing.T) {
	assert.Equal(t, Q(10362151), Sqrt(Int(25000)))
	assert.Equal(t, []Q{Max, Min, Max, Max}, []Q{One.Div(2), One.Div(-2), Q(math.MinInt32).Abs(), Q(math.MinInt32).Mul(-One)})
	assert.Equal(t, []Q{0, Max, Min, 0, 0, Pi}, []Q{Sqrt(-1), InverseSqrt(0), Log(0), Atan2(0, 0), Acos(Max), Acos(Min)})
	assert.Equal(t, []Q{One, Max, 0, 0, -8 * One, One / 4}, []Q{Pow(0, 0), Pow(0, -1), Pow(0, 1), Pow(-One, Half), Pow(-2*One, 3*One), Pow(-2*One, -2*One)})
}

func TestNarrowPanicsOnlyWhenChecked(t *testing.T) {
	assert.Equal(t, Min, Narrow[Q](int64(Min)))
	if overflow := func() { Narrow[Q](1 << 31) }; Checked {
		assert.Panics(t, overflow)
	} else {
		assert.NotPanics(t, overflow)
	}
}

func TestRoots(t *testing.T) {
	check := func(t require.TestingT, x uint64) {
		exact := new(big.Int).SetUint64(x)
		twice := new(big.Int).Sqrt(new(big.Int).Lsh(exact, 2))
		require.Equal(t, (twice.Uint64()+1)/2, Root(x), x)
		if x != 0 {
			m, n := InverseRoot(x)
			fine := new(big.Int).Lsh(big.NewInt(1), 2*n+40)
			require.InDelta(t, float64(fine.Sqrt(fine.Quo(fine, exact)).Int64())/(1<<20), m, 0.501, x)
			require.True(t, m >= 1<<30 && m <= 1<<31)
		}
	}
	each(t, 64, func(t *rapid.T, a, b, _ int64) {
		r := uint64(uint32(b))
		for _, x := range []uint64{uint64(a), r * r, r*r - 1, r*r + r, r*r + r + 1} {
			check(t, x)
		}
	})
	for eighth := uint64(64 * 8); eighth < 256*8; eighth++ {
		check(t, eighth<<53)
		check(t, eighth<<53-1)
	}
}

func TestRandom(t *testing.T) {
	var r Random
	assert.Equal(t, []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4}, []uint64{r.Uint64(), r.Uint64()}, "SplitMix64 from 0")
	// Without redrawing, multiples of 3 would take half of this range's results.
	var thirds, dice, steps [3]float64
	const draws = 30000
	for range draws {
		thirds[r.Uint64N(3<<62)%3]++
		dice[r.IntN(3)]++
		steps[r.Between(-1, 1)+1]++
		require.Less(t, uint32(r.Fraction()), uint32(UnitOne))
	}
	for _, counts := range [][3]float64{thirds, dice, steps} {
		assert.InDeltaSlice(t, []float64{draws / 3, draws / 3, draws / 3}, counts[:], 400)
	}
	saved := r
	assert.Equal(t, r.Between(Min, Max), saved.Between(Min, Max))
	assert.Panics(t, func() { r.IntN(-1) })
	assert.Panics(t, func() { r.Between(1, 0) })
}
