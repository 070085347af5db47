package fixed

import (
	"encoding/json"
	"errors"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var (
	formats       = []format{qFormat, wideFormat, unitFormat}
	decimalSyntax = regexp.MustCompile(`^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE]([+-]?\d+))?$`)
)

// checkParse compares every format's reading of s with exact fractions.
func checkParse(t require.TestingT, s string) {
	match := decimalSyntax.FindStringSubmatch(s)
	for _, f := range formats {
		got, err := f.parse(s)
		if match == nil || len(s) > maxTextLength {
			require.Error(t, err, s)
			continue
		}
		text := s
		if e, _ := strconv.ParseFloat(match[1], 64); e > 5000 || e < -5000 {
			text = s[:len(s)-len(match[1])] + strconv.Itoa(int(max(min(e, 5000), -5000)))
		}
		exact, ok := new(big.Rat).SetString(text)
		require.True(t, ok, s)
		if want := nearest(new(big.Int).Lsh(exact.Num(), f.fractionBits), exact.Denom()); want.CmpAbs(big.NewInt(f.limit)) > 0 {
			require.ErrorContains(t, err, "outside the range", s)
		} else {
			require.NoError(t, err, s)
			require.Equal(t, want.Int64(), got, s)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range []string{
		"", "-", ".", ".-5", "1e", "e5", "1.2.3", "1e1e1", "NaN", "0x10", "1_0", " 1", "+.5", "5.", "-0", "1E+2", "6.123233995736766e-17",
		"1e999999999", "1e-999999999", "0e99999999999999999999", "1e-99999999999999999999x", "0.00000762939453125", "-0.00000762939453125",
		"0.00000762939453124999999999", "32767.99999", "32767.999993", "-32768", "2147483647.9999999998", "2147483648",
		"0." + strings.Repeat("0", 1000) + "1e1001", strings.Repeat("1", 2000),
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) { checkParse(t, s) })
}

func TestParseRoundsOnce(t *testing.T) {
	numbers := rapid.StringMatching(`-?[0-9]{1,11}(\.[0-9]{1,30})?(e[+-]?[0-9]{1,2})?`)
	rapid.Check(t, func(t *rapid.T) {
		checkParse(t, numbers.Draw(t, "text"))
		tie := big.NewRat(2*int64(rapid.Int32().Draw(t, "raw"))+1, 2<<rapid.SampledFrom(formats).Draw(t, "format").fractionBits)
		checkParse(t, tie.FloatString(33))
	})
}

func TestTextIsTheShortestThatReadsBack(t *testing.T) {
	each(t, 64, func(t *rapid.T, a, _, _ int64) {
		for _, f := range formats {
			raw := a
			if magnitude(a) > uint64(f.limit) {
				raw %= f.limit
			}
			text := f.text(raw)
			back, err := f.parse(text)
			require.NoError(t, err)
			require.Equal(t, raw, back)
			if _, fraction, found := strings.Cut(text, "."); found {
				d, places := decimal.RequireFromString(text), int32(len(fraction)-1)
				for _, shorter := range []decimal.Decimal{d.RoundFloor(places), d.RoundCeil(places)} {
					back, err := f.parse(shorter.String())
					require.True(t, err != nil || back != raw, text)
				}
			}
		}
	})
}

func TestJSON(t *testing.T) {
	var v struct {
		Q    Q
		Wide Wide
		Unit Unit
	}
	const text = `{"Q":-9.81,"Wide":2000000000.0001,"Unit":0.6}`
	require.NoError(t, json.Unmarshal([]byte(text), &v))
	require.NoError(t, json.Unmarshal([]byte(`{"Q":null}`), &v))
	assert.EqualError(t, json.Unmarshal([]byte(`{"Q":4e4}`), &v), "4e4 is outside the range -32767.99998 to 32767.99998")
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"Unit":"1"}`), &v), "not a decimal number")
	back, err := json.Marshal(v)
	require.NoError(t, err)
	assert.Equal(t, text, string(back))
	require.NoError(t, errors.Join(v.Q.UnmarshalText([]byte("1")), v.Wide.UnmarshalText([]byte("1")), v.Unit.UnmarshalText([]byte("1"))))
	assert.True(t, v.Q == One && v.Wide == WideOne && v.Unit == UnitOne)
	assert.Panics(t, func() { MustParse("x") })
}
