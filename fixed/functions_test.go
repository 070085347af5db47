package fixed

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func precise(raw int64, fractionBits int) *big.Float {
	x := new(big.Float).SetPrec(256).SetInt64(raw)
	return x.SetMantExp(x, -fractionBits)
}

// preciseExp returns e^(re + i·im): a short series for a tiny part of the exponent, squared back up.
func preciseExp(re, im *big.Float) (x, y *big.Float) {
	mul := func(a, b, c, d *big.Float) (x, y *big.Float) {
		x, y = new(big.Float).Mul(a, c), new(big.Float).Mul(a, d)
		return x.Sub(x, new(big.Float).Mul(b, d)), y.Add(y, new(big.Float).Mul(b, c))
	}
	const halvings = 48
	re, im = new(big.Float).SetMantExp(re, -halvings), new(big.Float).SetMantExp(im, -halvings)
	x, y = precise(1, 0), precise(0, 0)
	for n := int64(8); n > 0; n-- {
		x, y = mul(x, y, re, im)
		x.Quo(x, precise(n, 0)).Add(x, precise(1, 0))
		y.Quo(y, precise(n, 0))
	}
	for range halvings {
		x, y = mul(x, y, x, y)
	}
	return x, y
}

func rawError(want *big.Float, got int64, fractionBits int) float64 {
	difference, _ := new(big.Float).Sub(want, precise(got, fractionBits)).Float64()
	return math.Abs(math.Ldexp(difference, fractionBits))
}

func TestSinCosWide(t *testing.T) {
	each(t, 64, func(t *rapid.T, a, b, _ int64) {
		for _, angle := range []int64{a, b % (1 << 30)} {
			sin, cos := SinCosWide(Wide(angle))
			x, y := preciseExp(precise(0, 0), precise(angle, 32))
			require.Less(t, max(rawError(x, int64(cos), 30), rawError(y, int64(sin), 30)), 0.6)
			mirrorSin, mirrorCos := SinCosWide(Wide(-angle))
			require.True(t, mirrorSin == -sin && mirrorCos == cos)
		}
	})
}

func TestExpWide(t *testing.T) {
	each(t, 64, func(t *rapid.T, a, b, _ int64) {
		for _, x := range []int64{a, b % (24 << 32)} {
			want, _ := preciseExp(precise(max(min(x, 30<<32), -30<<32), 32), precise(0, 0))
			if got := ExpWide(Wide(x)); want.Cmp(precise(math.MaxInt64, 32)) > 0 {
				require.Equal(t, WideMax, got)
			} else {
				require.Less(t, rawError(want, int64(got), 32), 0.5+math.Ldexp(float64(got), -55))
			}
		}
	})
}

// A float64 has 22 bits more than a Q, which is ample for an oracle.
func TestFunctionsOfQ(t *testing.T) {
	check := func(t require.TestingT, a, b Q) {
		near := func(name string, want float64, got Q) {
			if raw := max(min(want*65536, float64(Max)), float64(Min)); !(math.Abs(raw-float64(got)) <= 0.51) {
				require.Failf(t, name, "of %v, %v: want %v, got %v", a, b, want, got)
			}
		}
		x, y := a.Float64(), b.Float64()
		near("Sin", math.Sin(x), Sin(a))
		near("Cos", math.Cos(x), Cos(a))
		near("Atan2", math.Atan2(x, y), Atan2(a, b))
		near("Acos", math.Acos(max(min(x, 1), -1)), Acos(a))
		near("Exp", math.Exp(max(min(x, 50), -50)), Exp(a))
		if a > 0 {
			near("Sqrt", math.Sqrt(x), Sqrt(a))
			near("InverseSqrt", 1/math.Sqrt(x), InverseSqrt(a))
			near("Log", math.Log(x), Log(a))
			near("Pow", math.Exp(max(min(y*math.Log(x), 50), -50)), Pow(a, b))
		}
	}
	each(t, 32, func(t *rapid.T, a, b, _ int64) { check(t, Q(a), Q(b)) })
	var r Random
	for a := -One; a <= 2*One; a++ {
		// An exponent for which the power is in range, however near to 1 the base is.
		exponent := float64(r.Between(-10*One, 11*One)) / (math.Log(math.Abs(a.Float64())) + 1e-9)
		check(t, a, Saturate(int64(exponent)))
		check(t, r.Between(Min, Max)>>r.IntN(16), r.Between(Min, Max)>>r.IntN(20))
	}
}

func BenchmarkFunctions(b *testing.B) {
	var r Random
	var inputs [1024]Q
	var texts [1024]string
	for i := range inputs {
		inputs[i] = r.Between(1, 8*One)
		texts[i] = inputs[i].String()
	}
	for _, f := range []struct {
		name string
		call func(Q) Q
	}{
		{"Mul", func(x Q) Q { return x.Mul(x) }},
		{"Div", Pi.Div},
		{"WideMul", func(x Q) Q { return Q(WidePi.Mul(x.Wide())) }},
		{"WideDiv", func(x Q) Q { return Q(WidePi.Div(x.Wide())) }},
		{"Lerp", func(x Q) Q { return Lerp(x, Pi, x) }},
		{"Sqrt", Sqrt}, {"InverseSqrt", InverseSqrt}, {"Sin", Sin}, {"Exp", Exp}, {"Log", Log},
		{"SinCosSmall", func(x Q) Q { sin, cos := SinCosWide(Wide(x) << 9); return Q(sin + cos) }},
		{"Atan2", func(x Q) Q { return Atan2(x, Pi) }},
		{"Acos", func(x Q) Q { return Acos(x >> 3) }},
		{"Pow", func(x Q) Q { return Pow(x, Pi) }},
		{"Between", func(x Q) Q { return r.Between(0, x) }},
		{"Parse", func(x Q) Q { return MustParse(texts[x&1023]) }},
		{"String", func(x Q) Q { return Q(len(x.String())) }},
	} {
		b.Run(f.name, func(b *testing.B) {
			for i := range b.N {
				f.call(inputs[i&1023])
			}
		})
	}
}
