package scene

import (
	"errors"
	"math"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world/scene/form"
)

var (
	bits64 = form.Whole[uint64](0, math.MaxUint64)

	opposite = form.Convert(form.Boolean, func(b bool) (bool, error) { return !b, nil }, func(b bool) bool { return !b })

	wideVector = form.Tuple(form.Wide, 3,
		func(v []fixed.Wide) (geom.WideVec3, error) { return geom.WideVec3{X: v[0], Y: v[1], Z: v[2]}, nil },
		func(v geom.WideVec3) []fixed.Wide { return []fixed.Wide{v.X, v.Y, v.Z} })
	rotation = form.Tuple(form.Wide, 4, loadRotation, func(q geom.Quat) []fixed.Wide { return wideParts(q.Normalised()) })

	// layers is a set of bits, stored as their numbers.
	layers = form.Convert(form.List(form.Whole(0, 63), 64, ""),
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
