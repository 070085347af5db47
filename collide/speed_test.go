package collide_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// benchCases is enough that the branch predictor cannot learn them all.
const benchCases = 4096

// pile returns pairs of metre-sized shapes, turned at random, that are gap metres apart.
func pile(first, second geom.ShapeKind, gap float64, count int) [][2]placed {
	d := dice{rand.New(rand.NewPCG(1, 2))}
	pairs := make([][2]placed, count)
	for i := range pairs {
		a := placed{d.shape(first, 0.3, 0.6), geom.Frame{Axes: d.anyRotation().Basis()}}
		b := placed{d.shape(second, 0.3, 0.6), geom.Frame{Axes: d.anyRotation().Basis()}}
		b.frame.Origin = d.direction().times(3 * metre).vec3()
		between := closest(a, b)
		b.frame.Origin = b.frame.Origin.Sub(between.Normal.Times(between.Distance - q(gap)))
		pairs[i] = [2]placed{a, b}
	}
	return pairs
}

// stacks returns pairs of cubes, one resting almost squarely on the other and moved sideways by offset.
func stacks(offset float64) [][2]placed {
	d := dice{rand.New(rand.NewPCG(1, 2))}
	pairs := make([][2]placed, benchCases)
	for i := range pairs {
		pairs[i] = [2]placed{at(cube, 0, 0, 0), at(cube, offset+d.signed()/1e4, 0.99995, d.signed()/1e4).turned(d.direction(), 1e-4)}
	}
	return pairs
}

func eachPairOfKinds(run func(name string, first, second geom.ShapeKind)) {
	names := [...]string{geom.SphereKind: "sphere", geom.CapsuleKind: "capsule", geom.BoxKind: "box"}
	for first := geom.SphereKind; first <= geom.BoxKind; first++ {
		for second := first; second <= geom.BoxKind; second++ {
			run(names[first]+"-"+names[second], first, second)
		}
	}
}

func BenchmarkCollide(b *testing.B) {
	measure := func(name string, pairs [][2]placed) {
		b.Run(name, func(b *testing.B) {
			var m collide.Manifold
			for i := range b.N {
				p := &pairs[i%benchCases]
				m.Collide(&p[0].shape, &p[0].frame, &p[1].shape, &p[1].frame, fixed.One/50)
			}
		})
	}
	eachPairOfKinds(func(name string, first, second geom.ShapeKind) {
		measure(name+"/touching", pile(first, second, -0.00005, benchCases))
		measure(name+"/apart", pile(first, second, 0.2, benchCases))
	})
	measure("box-box/stacked", stacks(0))
	measure("box-box/bricked", stacks(0.5))
}

func BenchmarkClosest(b *testing.B) {
	eachPairOfKinds(func(name string, first, second geom.ShapeKind) {
		pairs := pile(first, second, 0.2, benchCases)
		b.Run(name, func(b *testing.B) {
			for i := range b.N {
				p := &pairs[i%benchCases]
				collide.Closest(&p[0].shape, &p[0].frame, &p[1].shape, &p[1].frame)
			}
		})
	})
}

func BenchmarkSweep(b *testing.B) {
	eachPairOfKinds(func(name string, first, second geom.ShapeKind) {
		pairs := pile(first, second, 2, benchCases)
		b.Run(name, func(b *testing.B) {
			for i := range b.N {
				p := &pairs[i%benchCases]
				collide.Sweep(&p[0].shape, &p[0].frame, p[1].frame.Origin, &p[1].shape, &p[1].frame, fixed.UnitOne)
			}
		})
	})
}

func BenchmarkSweepSphereAtBox(b *testing.B) {
	const radius = fixed.One / 20
	d := dice{rand.New(rand.NewPCG(1, 2))}
	casts := map[string][]cast{}
	for len(casts["miss"]) < benchCases || len(casts["face"]) < benchCases || len(casts["edge"]) < benchCases {
		c := cast{moving: at(geom.Sphere(radius), 0, 0, 0), target: at(cube, 0, 0, 0).turned(d.direction(), 3*d.Float64())}
		c.moving.frame.Origin = d.direction().times(10 * metre).vec3()
		c.motion = d.direction().times(metre).vec3().Sub(c.moving.frame.Origin).Mul(100 * fixed.One)
		outcome := "miss"
		if impact, hit := c.run(); hit {
			outcome = "edge"
			if n := floatDir(c.target.frame.Axes.DirToLocal(impact.Normal)); max(n[0]*n[0], n[1]*n[1], n[2]*n[2]) > 0.999999 {
				outcome = "face"
			}
		}
		casts[outcome] = append(casts[outcome], c)
	}
	for _, outcome := range []string{"miss", "face", "edge"} {
		casts := casts[outcome]
		b.Run(outcome, func(b *testing.B) {
			for i := range b.N {
				c := &casts[i%benchCases]
				collide.SweepSphere(c.moving.frame.Origin, c.motion, radius, &c.target.shape, &c.target.frame, fixed.UnitOne)
			}
		})
	}
}

func TestPairTestsDoNotAllocate(t *testing.T) {
	eachPairOfKinds(func(name string, first, second geom.ShapeKind) {
		pairs := append(pile(first, second, -0.1, 100), pile(first, second, 0.01, 100)...)
		assert.Zero(t, testing.AllocsPerRun(1, func() {
			for _, p := range pairs {
				manifold(p[0], p[1], fixed.One)
				closest(p[0], p[1])
				cast{p[0], p[1], p[1].frame.Origin}.run()
			}
		}), name)
	})
}
