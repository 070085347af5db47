package world_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

var castUp = geom.Dir{Y: fixed.UnitOne}

// mustCast returns the zero Found for a miss.
func (r *rig) mustCast(q world.Query, motion xyz) world.Found {
	found, _, err := r.Cast(q, motion.fixed())
	r.must(err)
	return found
}

// eachCastShape returns shapes whose lowest points are at the origin.
func eachCastShape() map[string]thing {
	return map[string]thing{
		"ray": aBall(0), "ball": aBall(0.5).at(0, 0.5, 0), "cube": aCube(0.5).at(0, 0.5, 0), "capsule": aCapsule(0.25, 0.5).at(0, 0.75, 0),
		"lying capsule": aCapsule(0.25, 0.5).turned(xyz{1, 0, 0}, math.Pi/2).at(0, 0.25, 0),
		"turned cube":   aCube(0.5).turned(xyz{0, 1, 0}, 0.5).at(0, 0.5, 0),
		"cube on edge":  aCube(0.5).turned(xyz{0, 0, 1}, math.Pi/4).at(0, math.Sqrt(0.5), 0),
	}
}

func TestCastThatStartsTouchingHitsOnlyIfItApproaches(t *testing.T) {
	r := newRig(t, weightless, aFloor())
	for name, s := range eachCastShape() {
		for _, motion := range []xyz{{0, 5, 0}, {5, 0, 0}, {-3, 0, 4}, {}} {
			assert.Zero(t, r.mustCast(s.asQuery(), motion), "%s along %v", name, motion)
		}
		found := r.mustCast(s.asQuery(), xyz{0, -5, 0})
		assert.Equal(t, []any{r.ids[0], castUp, fixed.Q(0), fixed.Unit(0)}, []any{found.Body, found.Normal, found.Distance, found.Fraction}, name)
		assertNear(t, xyz{}, xyzOf(found.Point), millimetre, name)
	}
}

func TestCastOntoAFaceOfAnySizeIsExact(t *testing.T) {
	d := newQueryDice(12)
	for _, half := range []float64{5, 50, 500, 5000} {
		r := newRig(t, weightless, aBox(half, half, half).at(0, -half, 0).static())
		for range 200 {
			ball := aBall(0.5).at(d.between(-half, half), 10, d.between(-half, half))
			found := r.mustCast(ball.asQuery(), xyz{0, -d.between(10, 1000), 0})
			require.Equal(t, toQ(9.5), found.Distance)
			require.Equal(t, castUp, found.Normal)
			require.Equal(t, ball.Position.Sub(geom.V(0, 10, 0)), found.Point)
		}
	}
}

func TestRayMeetsABallWherePythagorasSays(t *testing.T) {
	found := newRig(t, weightless, aBall(5).at(20, 0, 0)).mustCast(aBall(0).at(0, 3, 0).asQuery(), xyz{64, 0, 0})
	assert.InDelta(t, 16, found.Distance.Float64(), 2*rawUnit)
	assert.InDelta(t, 0.25, found.Fraction.Float64(), 1e-6)
	assertNear(t, xyz{16, 3, 0}, xyzOf(found.Point), 2*rawUnit, "point")
	assertNear(t, xyz{-0.8, 0.6, 0}, xyzOfDir(found.Normal), 1e-5, "normal")
}

func TestCastsOfEveryScaleStopAtTheSurface(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		d := drawQueryDice(rt)
		sized := func(most float64) thing {
			size := math.Exp(d.between(math.Log(0.002), math.Log(most)))
			return d.solid(size/2, size)
		}
		for range 20 {
			place, way := d.vector(7000), d.vector(1)
			way = way.times(d.between(6000, 9000) / way.length())
			r, q := newRig(t, weightless, sized(2500).movedBy(place).static()), sized(250).movedBy(place.minus(way)).asQuery()
			found := r.mustCast(q, way)
			require.Equal(rt, r.ids[0], found.Body)
			q.Position = q.Position.Add(way.fixed().Scale(found.Fraction))
			for _, touching := range []world.Query{q, {Position: found.Point}} {
				nearest, ok, _ := r.Closest(touching, fixed.One)
				require.True(rt, ok)
				require.InDelta(rt, 0, nearest.Distance.Float64(), 12*rawUnit)
			}
		}
	})
}

func TestTiedCastsGoToTheLowestID(t *testing.T) {
	kinds := []thing{aCube(1), aCube(1).static(), aCube(1).kinematic()}
	for range kinds {
		kinds = append(kinds[1:], kinds[0])
		r := newRig(t, weightless, kinds...)
		ray := aBall(0).at(0, 5, 0).asQuery()
		assert.Equal(t, r.ids[0], r.mustCast(ray, xyz{0, -9, 0}).Body)
		all, _ := r.CastAll(ray, geom.V(0, -9, 0), nil)
		require.Len(t, all, 3)
		order := []world.BodyID{all[0].Body, all[1].Body, all[2].Body}
		assert.Equal(t, r.ids, order)
	}
}

func TestCastsDoNotTripOnSeams(t *testing.T) {
	for seam, floor := range eachSeam() {
		r := newRig(t, weightless, floor...)
		for name, s := range eachCastShape() {
			for _, sunk := range []float64{0, rawUnit, 0.0005} {
				if name != "ray" || sunk == 0 {
					assert.Zero(t, r.mustCast(s.movedBy(xyz{-2, -sunk, 0}).asQuery(), xyz{4, 0, 0}), "%s sunk by %v over %s", name, sunk, seam)
				}
			}
			// The lowest point, and then a cube's leading edge, come down on the join from either side.
			for _, lead := range []float64{0, 0.5} {
				for offset := -6.0; offset <= 6; offset++ {
					for _, way := range []float64{1, -1} {
						found := r.mustCast(s.movedBy(xyz{-way*(3+lead) + offset*rawUnit, 3, 0}).asQuery(), xyz{way * 8, -8, 0})
						require.Less(t, xyzOfDir(found.Normal).minus(xyz{0, 1, 0}).length(), 1e-6, "%s onto %s, %v off", name, seam, offset)
						require.InDelta(t, 3.0/8, found.Fraction.Float64(), 1e-4)
					}
				}
			}
		}
	}
}

func TestCastsStillHitRealStepsAndWalls(t *testing.T) {
	left := aBox(5, 1, 5).at(-5, -1, 0).static()
	for name, s := range eachCastShape() {
		from := s.movedBy(xyz{-2, -0.0005, 0}).asQuery()
		for _, height := range []float64{0.01, 3} {
			r := newRig(t, weightless, left, aBox(5, 3, 5).at(5, height-3, 0).static())
			assert.Equal(t, r.ids[1], r.mustCast(from, xyz{4, 0, 0}).Body, "%s at a step of %v", name, height)
		}
		r := newRig(t, weightless, left, left.at(5, -1, 0))
		from.Filter.Ignore = r.ids[0]
		assert.Equal(t, r.ids[1], r.mustCast(from, xyz{4, 0, 0}).Body, "%s at an edge that only an ignored box covers", name)
	}
}

func TestRayGoesThroughEachLayerOfAWall(t *testing.T) {
	all, err := newRig(t, weightless, aWall(2, 3), aWall(1, 2)).CastAll(world.Query{}, geom.V(8, 0, 0), nil)
	require.NoError(t, err)
	require.Len(t, all, 2)
	assert.Equal(t, []geom.Vec3{geom.V(1, 0, 0), geom.V(2, 0, 0)}, []geom.Vec3{all[0].Point, all[1].Point})
}
