package fuzz

import (
	"math"
	"math/rand/v2"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// dice turns a seed into numbers. rapid picks the seeds and the structure, and shrinks them;
// its own numbers lean towards zero, which would leave most of space and most rotations untried.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func choose[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

func (d dice) between(least, most float64) float64 { return least + (most-least)*d.Float64() }

// magnitude is spread evenly over the powers of ten, and is often one of the ends.
func (d dice) magnitude(least, most float64) float64 {
	if d.oneIn(5) {
		return choose(d, least, most)
	}
	return least * math.Pow(most/least, d.Float64())
}

// inCube returns a point within half of the origin on each axis.
func (d dice) inCube(half float64) geom.Vec3 {
	return vec(d.between(-half, half), d.between(-half, half), d.between(-half, half))
}

// direction often lies along an axis or a diagonal.
func (d dice) direction() geom.Dir {
	for {
		v := vec(d.NormFloat64(), d.NormFloat64(), d.NormFloat64())
		if d.oneIn(4) {
			v = geom.V(d.IntN(3)-1, d.IntN(3)-1, d.IntN(3)-1)
		}
		if v != (geom.Vec3{}) {
			return v.Dir()
		}
	}
}

func (d dice) vector(least, most float64) geom.Vec3 {
	return d.direction().Times(q(d.magnitude(least, most)))
}

func (d dice) rotation() geom.Quat {
	if d.oneIn(4) {
		return geom.Unrotated()
	}
	return geom.AxisAngle(d.direction(), q(choose(d, d.between(0, 7), d.between(0, 7), math.Pi/2, d.magnitude(1e-4, 0.1))))
}

func q(x float64) fixed.Q { return fixed.Saturate(int64(math.Round(x * 0x1p16))) }

func wide(x float64) fixed.Wide { return fixed.Wide(max(min(x, 0x1p31-1), 1-0x1p31) * 0x1p32) }

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: q(x), Y: q(y), Z: q(z)} }
