package scene

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/shopspring/decimal"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

var (
	boolean = scalar('t', strconv.ParseBool, strconv.FormatBool)
	number  = scalar('0', fixed.Parse, fixed.Q.String)
	wide    = scalar('0', fixed.ParseWide, fixed.Wide.String)
	bits64  = whole[uint64](0, math.MaxUint64)

	opposite = convert(boolean, func(b bool) (bool, error) { return !b, nil }, func(b bool) bool { return !b })

	text = scalar('"', func(s string) (string, error) { return s, nil }, func(s string) string {
		quoted, _ := jsontext.AppendQuote(nil, s) // fails only on invalid UTF-8, which checkName refuses
		return string(quoted)
	})

	vector = tuple(number, 3,
		func(v []fixed.Q) (geom.Vec3, error) { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]}, nil },
		func(v geom.Vec3) []fixed.Q { return []fixed.Q{v.X, v.Y, v.Z} })
	wideVector = tuple(wide, 3,
		func(v []fixed.Wide) (geom.WideVec3, error) { return geom.WideVec3{X: v[0], Y: v[1], Z: v[2]}, nil },
		func(v geom.WideVec3) []fixed.Wide { return []fixed.Wide{v.X, v.Y, v.Z} })
	rotation = tuple(wide, 4, loadRotation, func(q geom.Quat) []fixed.Wide { return wideParts(q.Normalised()) })

	// layers is a set of bits, stored as their numbers.
	layers = convert(list(whole(0, 63), 64, ""),
		func(numbers []int) (mask uint64, err error) {
			for _, n := range numbers {
				mask |= 1 << n
			}
			return mask, nil
		},
		func(mask uint64) (numbers []int) {
			for n := range 64 {
				if mask>>n&1 != 0 {
					numbers = append(numbers, n)
				}
			}
			return numbers
		})
)

// tuple stores a V as a list of exactly size numbers.
func tuple[V, Part any](part codec[Part], size int, load func([]Part) (V, error), store func(V) []Part) codec[V] {
	return convert(list(part, size, ""), func(parts []Part) (v V, err error) {
		if len(parts) != size {
			return v, fmt.Errorf("needs %d numbers, not %d", size, len(parts))
		}
		return load(parts)
	}, store)
}

// nonZero refuses a zero that package body would take to mean its default.
func nonZero[V comparable](c codec[V], reason string) codec[V] {
	return convert(c, func(v V) (zero V, err error) {
		if v == zero {
			return v, errors.New(reason)
		}
		return v, nil
	}, func(v V) V { return v })
}

// whole is a whole number in a range, however it is spelt: 60, 60.0, 6e1 or 59.99999999999999.
func whole[V int | uint32 | uint64](least, most V) codec[V] {
	return scalar('0', func(s string) (V, error) {
		n, ok := parseWhole(s)
		if !ok || n < uint64(least) || n > uint64(most) {
			return 0, fmt.Errorf("%.40s is not a whole number from %d to %d", s, least, most)
		}
		return V(n), nil
	}, func(n V) string { return strconv.FormatUint(uint64(n), 10) })
}

func parseWhole(s string) (uint64, bool) {
	const maxDigits, noisePlaces = 400, 6 // decimal's work grows with the digits and the exponent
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

const widePerUnit = fixed.WideOne / fixed.Wide(fixed.UnitOne)

func wideParts(q geom.Quat) []fixed.Wide {
	return []fixed.Wide{
		fixed.Wide(q.X) * widePerUnit, fixed.Wide(q.Y) * widePerUnit, fixed.Wide(q.Z) * widePerUnit, fixed.Wide(q.W) * widePerUnit,
	}
}

func loadRotation(parts []fixed.Wide) (geom.Quat, error) {
	var units [4]fixed.Unit
	var largest fixed.Wide
	exact := true
	for i, part := range parts {
		units[i] = fixed.Unit(part / widePerUnit)
		largest = max(largest, part, -part)
		exact = exact && fixed.Wide(units[i])*widePerUnit == part
	}
	if largest < fixed.WideOne/1000 {
		return geom.Quat{}, errors.New("is too near zero to be a rotation; unrotated is [0, 0, 0, 1]")
	}
	// Normalising twice can move a last bit, so keep a rotation that is already normalised, as written ones are.
	if exact {
		return geom.Quat{X: units[0], Y: units[1], Z: units[2], W: units[3]}.Normalised(), nil
	}
	return geom.NewQuat(parts[0], parts[1], parts[2], parts[3]), nil
}
