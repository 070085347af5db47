package form

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/shopspring/decimal"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Codecs of common values.
var (
	Boolean = scalar('t', strconv.ParseBool, strconv.FormatBool)
	Number  = scalar('0', fixed.Parse, fixed.Q.String)
	Wide    = scalar('0', fixed.ParseWide, fixed.Wide.String)
	Text    = scalar('"', func(s string) (string, error) { return s, nil }, func(s string) string {
		quoted, _ := jsontext.AppendQuote(nil, s) // replaces invalid UTF-8
		return string(quoted)
	})

	Vector = Tuple(Number, 3,
		func(v []fixed.Q) (geom.Vec3, error) { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]}, nil },
		func(v geom.Vec3) []fixed.Q { return []fixed.Q{v.X, v.Y, v.Z} })
)

// Tuple stores a V as a list of exactly size numbers.
func Tuple[V, Part any](part Codec[Part], size int, load func([]Part) (V, error), store func(V) []Part) Codec[V] {
	return Convert(List(part, size, ""), func(parts []Part) (v V, err error) {
		if len(parts) != size {
			return v, fmt.Errorf("needs %d numbers, not %d", size, len(parts))
		}
		return load(parts)
	}, store)
}

// NonZero refuses a zero that would be taken to mean a default.
func NonZero[V comparable](c Codec[V], reason string) Codec[V] {
	return Convert(c, func(v V) (zero V, err error) {
		if v == zero {
			return v, errors.New(reason)
		}
		return v, nil
	}, func(v V) V { return v })
}

// Whole is a whole number in a range, however it is spelt: 60, 60.0, 6e1 or 59.99999999999999.
func Whole[V int | uint32 | uint64](least, most V) Codec[V] {
	return scalar('0', func(s string) (V, error) {
		n, ok := parseWhole(s)
		if !ok || n < uint64(least) || n > uint64(most) {
			return 0, fmt.Errorf("%.40s is not a whole number from %d to %d", s, least, most)
		}
		return V(n), nil
	}, func(n V) string { return strconv.FormatUint(uint64(n), 10) })
}

func parseWhole(s string) (uint64, bool) {
	const maxDigits, noisePlaces = 400, 6                   // decimal's work grows with the digits and the exponent
	if n, err := strconv.ParseUint(s, 10, 64); err == nil { // a mesh has millions, and this is far quicker
		return n, true
	}
	if len(s) > maxDigits {
		return 0, false
	}
	d, err := decimal.NewFromString(s)
	if err != nil || d.Exponent() < -maxDigits || d.Exponent() > maxDigits {
		return 0, false
	}
	d = d.Round(noisePlaces)
	n := d.BigInt()
	return n.Uint64(), d.IsInteger() && n.IsUint64()
}
