package collide_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// shapesOf returns a shape of each kind that reaches that far from its origin along every axis.
func shapesOf(reach fixed.Q) []geom.Shape {
	return []geom.Shape{geom.Sphere(reach), geom.Capsule(reach, 0), geom.Box(reach, reach, reach)}
}

func TestNoShapePassesAThinWall(t *testing.T) {
	wall := at(geom.Box(q(0.001), q(5), q(5)), 5.001, 0, 0)
	for _, shape := range shapesOf(q(0.05)) {
		for i := range 1000 {
			start := -float64(i) / 200
			impact, hit := cast{at(shape, start, 0, 0), wall, v(10, 0, 0)}.run()
			require.True(t, hit)
			require.InDelta(t, (4.95-start)/10, impact.Time.Float64(), 3e-6)
			require.Equal(t, geom.Dir{X: -fixed.UnitOne}, impact.Normal)
		}
	}
}

func TestBallPassesAnEdgeWithAMillimetreToSpare(t *testing.T) {
	const radius = 0.0135
	for _, reach := range []float64{5.0 / 60, 5, 16000} {
		for spare, want := range map[float64]bool{0.001: false, -0.001: true} {
			side := 0.5 + (radius+spare)/math.Sqrt2
			_, hit := cast{at(geom.Sphere(q(radius)), side-reach/2, side+reach/2, 0), at(cube, 0, 0, 0), v(reach, -reach, 0)}.run()
			assert.Equal(t, want, hit, "reach %v, spare %v", reach, spare)
		}
	}
}

func TestShotAtASeamFirstHitsAFace(t *testing.T) {
	for _, radius := range []fixed.Q{0, q(0.1)} {
		for _, motion := range []geom.Vec3{v(2, -2, 0), v(0, -2, 0)} {
			for aside := fixed.Q(-1); aside <= 1; aside++ {
				ball := at(geom.Sphere(radius), 0, 0, 0)
				ball.frame.Origin = geom.Vec3{X: aside - motion.X/2, Y: radius + fixed.One}
				var impacts []collide.Impact
				for _, x := range []float64{-0.5, 0.5} {
					if impact, hit := (cast{ball, at(cube, x, -0.5, 0), motion}).run(); hit {
						require.GreaterOrEqual(t, impact.Time, fixed.UnitOne/2)
						impacts = append(impacts, impact)
					}
				}
				assert.Contains(t, impacts, collide.Impact{Time: fixed.UnitOne / 2, Normal: up})
			}
		}
	}
}

func TestShapesSlideOntoAFlushBox(t *testing.T) {
	for _, shape := range shapesOf(q(0.1)) {
		for sunk := fixed.Q(0); sunk < 2*collide.Touching; sunk++ {
			slider := at(shape, -1, 0.1, 0)
			slider.frame.Origin.Y -= sunk
			_, hit := cast{slider, at(cube, 0, -0.5, 0), v(2, 0, 0)}.run()
			assert.Equal(t, sunk > collide.Touching, hit, "kind %d sunk by %d", shape.Kind, sunk)
		}
	}
}

func TestTouchingShapeHitsOnlyIfItApproaches(t *testing.T) {
	floor := at(geom.Box(q(50), q(1), q(50)), 0, -1, 0)
	for _, shape := range shapesOf(fixed.Half) {
		for _, height := range []float64{0.5, 0.5 + 4/metre, 0.4} {
			for motion, want := range map[geom.Vec3]bool{v(0, 1, 0): false, v(1, 0, 0): false, {}: false, v(0, -1, 0): true, {Y: -1}: true} {
				impact, hit := cast{at(shape, 0, height, 0), floor, motion}.run()
				if assert.Equal(t, want, hit, "kind %d, height %v, motion %v", shape.Kind, height, motion); hit {
					assert.Equal(t, collide.Impact{Normal: up}, impact)
				}
			}
		}
	}
}

func TestCastDownIsExactOnAnyFloor(t *testing.T) {
	for _, half := range []float64{5, 50, 500, 5000} {
		floor := at(geom.Box(q(half), q(half), q(half)), 0, -half, 0)
		for i := range 200 {
			x, z := half*math.Sin(float64(i)), half*math.Cos(3*float64(i))
			impact, _ := cast{at(geom.Sphere(fixed.Half), x, 10, z), floor, v(0, -16, 0)}.run()
			require.Equal(t, collide.Impact{Time: fixed.UnitOne / 32 * 19, Normal: up}, impact)
		}
	}
}

func TestReflectedShotLeaves(t *testing.T) {
	forAll(t, 100, func(t *rapid.T, d dice) {
		c := d.cast(geom.SphereKind)
		if closest(c.moving, c.target).Distance <= collide.Touching || c.motion.Length() > q(16000) {
			return
		}
		// Rounding the point of impact turns the normal of a curved surface, which can cost one more bounce.
		for bounces := 0; ; bounces++ {
			impact, hit := c.run()
			if !hit {
				return
			}
			require.Less(t, bounces, 2, "%v", c)
			c.moving.frame.Origin = c.moving.frame.Origin.Add(c.motion.Scale(impact.Time))
			c.motion = geom.Reflect(c.motion, impact.Normal)
		}
	})
}

func TestGrazingSweepsNeitherStickNorSink(t *testing.T) {
	forAll(t, 3, func(t *rapid.T, d dice) {
		floor := placed{geom.Box(q(500), q(0.001), q(500)), geom.Frame{Axes: d.anyRotation().Basis()}}
		ball := at(geom.Sphere(fixed.Q(d.IntN(2))*q(0.1)), 0, 0, 0)
		ball.frame.Origin = floor.frame.Axes.Y.Times(q(0.001) + ball.shape.Radius)
		tangent := floor.frame.Axes.ToWorld(v(d.signed(), 0, d.signed()))
		for sweeps := range 200 {
			if _, hit := (cast{ball, floor, tangent}).run(); hit {
				require.Greater(t, sweeps, 2, "a tangent motion hit before it had sunk")
				return
			}
			ball.frame.Origin = ball.frame.Origin.Add(tangent)
			ground := floor.solid()
			require.GreaterOrEqual(t, ground.spineDistance(floats(ball.frame.Origin))-float64(ball.shape.Radius), -float64(collide.Touching))
		}
	})
}

func TestRaysFindNoCrackAtEdgesOrCorners(t *testing.T) {
	forAll(t, 200, func(t *rapid.T, d dice) {
		target := placed{d.shape(geom.BoxKind, 0.001, 5000), geom.Frame{Axes: d.rotation().Basis()}}
		s := target.solid()
		inner := s
		inner.half = s.half.plus(float3{1, 1, 1}, -tolerance(s, s)-1)
		aim, _ := d.surfacePoint(inner)
		back := d.direction().times(d.between(1, 7000) * metre).vec3()
		ray := at(geom.Sphere(fixed.Q(d.IntN(2)*d.IntN(5))), 0, 0, 0)
		ray.frame.Origin = aim.vec3().Add(back)
		if trueDistance(s, ray.solid()) > 2*tolerance(s, s)+float64(collide.Touching) {
			c := cast{ray, target, back.Neg().Sub(back)}
			impact, hit := c.run()
			require.True(t, hit && impact.Time <= fixed.UnitOne/2, "%v", c)
		}
	})
}
