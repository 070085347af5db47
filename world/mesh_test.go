package world_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func built(g geom.Shape, err error) thing {
	if err != nil {
		panic(err)
	}
	return solid(g)
}

// aTerrain is a static grid, 2·half across.
func aTerrain(half float64, cells int, height func(x, z float64) float64) thing {
	var heights []fixed.Q
	step := 2 * half / float64(cells)
	for i := range (cells + 1) * (cells + 1) {
		heights = append(heights, toQ(height(float64(i%(cells+1))*step-half, float64(i/(cells+1))*step-half)))
	}
	return built(geom.NewHeightField(heights, cells+1, toQ(step), toQ(step))).static()
}

func level(_, _ float64) float64 { return 0 }

func boxCorners(half, at xyz) (corners []geom.Vec3) {
	for i := range 8 {
		corners = append(corners, xyz{float64(i&1*2-1) * half[0], float64(i&2-1) * half[1], float64(i&4/2-1) * half[2]}.plus(at).fixed())
	}
	return corners
}

// meshOfBoxes has all six sides of each box, given as its half extents and its centre.
func meshOfBoxes(boxes ...[2]xyz) thing {
	var vertices []geom.Vec3
	var triangles [][3]uint32
	for _, b := range boxes {
		n := uint32(len(vertices))
		vertices = append(vertices, boxCorners(b[0], b[1])...)
		for _, f := range [][4]uint32{{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}} {
			triangles = append(triangles, [3]uint32{n + f[0], n + f[1], n + f[2]}, [3]uint32{n + f[0], n + f[2], n + f[3]})
		}
	}
	return built(geom.NewMesh(vertices, triangles)).static()
}

// sliders all reach 0.2 below their origins.
func sliders() map[string]thing {
	return map[string]thing{
		"ball": aBall(0.2), "bullet": aBall(0.2).flagged(true), "cube": aCube(0.2).turned(xyz{0, 1, 0}, 0.3), "square cube": aCube(0.2),
		"capsule": aCapsule(0.2, 0.4).turned(xyz{0, 0, 1}, math.Pi/2), "cylinder": built(geom.NewCylinder(toQ(0.3), toQ(0.2), 16)),
		"cone": built(geom.NewCone(toQ(0.4), toQ(0.2), 12)),
	}
}

func TestInnerEdgesTripNothing(t *testing.T) {
	var blocks [][2]xyz // with walls under the floor, and T-joins
	for i := range 20 {
		blocks = append(blocks, [2]xyz{{0.5, 1, 5 + float64(i%3)}, {float64(i) - 9.5, -1, 0}})
	}
	floors := map[string]thing{
		"coarse": aTerrain(10, 20, level), "fine": aTerrain(10, 200, level), "blocks": meshOfBoxes(blocks...),
		"from behind": aTerrain(10, 20, level).turned(xyz{1, 0, 0}, math.Pi),
	}
	for floorName, floor := range floors {
		for name, slider := range sliders() {
			for _, velocity := range []xyz{{0.3, 0, 0.1}, {5, 0, 0}, {5, 0, 1.3}, {30, 0, 3}} {
				r := newRig(t, sleepless, floor, slider.at(-7.7, 0.2, 0).going(velocity))
				worst, touches := 0.0, 0
				for range min(int(900/velocity[0]), 100) {
					r.Step()
					worst, touches = max(worst, r.position(1)[1]-0.2, 0.2-millimetre-r.position(1)[1]), touches+len(r.ContactEvents())
				}
				if !assert.Less(t, worst, 0.1*millimetre) || !assertNear(t, velocity, r.velocity(1), 0.003, "velocity") || !assert.LessOrEqual(t, touches, 1) {
					t.Log(name, "on", floorName, "at", velocity)
				}
			}
		}
	}
}

func TestASlabSlidesOverNotches(t *testing.T) {
	notched := aTerrain(10, 100, func(x, _ float64) float64 { return min(0, 0.5*math.Cos(math.Pi*x)+0.45) })
	r := newRig(t, sleepless, notched, aBox(1.5, 0.1, 0.5).at(-7, 0.1, 0).moving(5, 0, 0)).run(100)
	assertNear(t, xyz{5, 0, 0}, r.velocity(1), 0.01, "velocity")
}

func TestRollingAndSlidingDownAMeshSlope(t *testing.T) {
	const grade, seconds = 0.5, 1.5
	sin, cos := math.Sincos(math.Atan(grade))
	slope, down, up := aTerrain(16, 64, func(x, _ float64) float64 { return -grade * x }), xyz{cos, -sin, 0}, xyz{sin, cos, 0}
	for name, c := range map[string]struct {
		thing
		friction, acceleration float64
	}{
		"ball":   {aBall(0.2), 0.6, fallRate * sin * 5 / 7},
		"cube":   {aCube(0.2), 0.2, fallRate * (sin - 0.2*cos)},
		"cone":   {sliders()["cone"], 0.2, fallRate * (sin - 0.2*cos)},
		"sticks": {sliders()["cylinder"], 0.6, 0},
	} {
		start := up.times(0.2).plus(xyz{0, 0, 0.1})
		r := newRig(t, sleepless, slope.rough(c.friction), c.rough(c.friction).turned(xyz{0, 0, -1}, math.Atan(grade)).movedBy(start)).run(60 * seconds)
		assertNear(t, down.times(c.acceleration*seconds), r.velocity(1), 0.01*c.acceleration*seconds+millimetre, name)
		assert.InDelta(t, 0.2, r.position(1).dot(up), millimetre, name)
	}
}

func TestThingsComeToRestOnBumpyGroundAndOnEachOther(t *testing.T) {
	r := newRig(t, withGravity, aTerrain(6, 24, func(x, z float64) float64 { return 0.1*(x*x+z*z) + 0.1*math.Sin(3*x)*math.Cos(2*z) }).rough(0.6))
	for i := range 12 {
		r.add([]thing{aCube(0.2), sliders()["cone"], built(geom.NewCylinder(toQ(0.3), toQ(0.2), 5))}[i%3].rough(0.6).turned(xyz{1, 2, 3}, float64(i)).at(0.1*float64(i%4), 1+float64(i), 0))
	}
	r.runToRest(900)
	for i := 1; i < len(r.ids); i++ {
		b, shape := r.body(i), must(r.Def(r.ids[i])).Shapes[0].Geometry
		for _, found := range must(r.Overlaps(world.Query{Shape: shape, Position: b.Position, Rotation: b.Rotation, Filter: world.Filter{Ignore: r.ids[i]}}, nil)) {
			assert.Greater(t, found.Distance.Float64(), -3*millimetre)
		}
		assert.NotEmpty(t, must(r.Contacts(r.ids[i], nil)))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestABallInAGrooveHasTwoContactsAndOneEvent(t *testing.T) {
	r := newRig(t, sleepless, aTerrain(4, 8, func(x, _ float64) float64 { return math.Abs(x) }), aBall(0.2).weighing(1).at(0, 0.2*math.Sqrt2, 0).moving(0, 0, 1))
	events := 0
	for range 120 {
		events += len(r.run(1).ContactEvents())
	}
	assert.Equal(t, 1, events)
	assertNear(t, xyz{0, 0.2 * math.Sqrt2, 2}, r.position(1), millimetre, "position")
	contacts := must(r.Contacts(r.ids[1], nil))
	require.Len(t, contacts, 2)
	for _, c := range contacts {
		assert.InEpsilon(t, fallRate/math.Sqrt2, c.Force.Float64(), 0.01)
	}
	r.must(r.Remove(r.ids[0]))
	assert.Len(t, r.run(1).ContactEvents(), 1)
}

func TestAWallOfTheFloorsOwnMeshStopsThingsAsABoxDoes(t *testing.T) {
	for name, slider := range sliders() {
		deepest := func(room ...thing) (depth float64) {
			r, hits := newRig(t, sleepless, append(room, slider.at(0, 0.2, 0).moving(40, 0, 0))...), 0
			for r.Tick() < 10 && hits == 0 {
				b := r.run(1).body(len(room))
				q := world.Query{Shape: slider.Shapes[0].Geometry, Position: b.Position, Rotation: b.Rotation, Filter: world.Filter{Skip: world.SkipDynamic}}
				for _, found := range must(r.Overlaps(q, nil)) {
					depth = max(depth, -found.Distance.Float64())
				}
				hits += len(r.Hits())
			}
			assert.Positive(t, hits, name)
			return depth
		}
		assert.Less(t, deepest(meshOfBoxes([2]xyz{{5, 5, 5}, {0, 5, 0}})), deepest(aFloor(), aWall(5, 6))+3*millimetre, name)
	}
}

func TestShotsFindNoCrackInAMesh(t *testing.T) {
	bumps := func(x, z float64) float64 { return 0.3 * math.Sin(2*x) * math.Cos(3*z) }
	for _, height := range []func(x, z float64) float64{level, bumps} {
		ground := aTerrain(4, 8, height)
		mesh, r := ground.Shapes[0].Geometry.Mesh, newRig(t, weightless, ground)
		for i := range uint32(len(mesh.Triangles())) {
			a, b, _ := mesh.Corners(i)
			for n, spot := range []xyz{xyzOf(a), xyzOf(a).plus(xyzOf(b)).times(0.5), xyzOf(a).plus(xyz{rawUnit})} {
				if max(math.Abs(spot[0]), math.Abs(spot[2])) > 3 {
					continue
				}
				way := xyz{0.3 * float64(n), float64(i%2*2) - 1, 0.1 * float64(i%3)} // from the front and from behind
				from := spot.minus(way.times(2))
				found, hit, err := r.Cast(world.Query{Position: from.fixed()}, way.times(4).fixed())
				require.True(t, hit && err == nil, "a ray at %v", spot)
				assertNear(t, spot, xyzOf(found.Point), 0.2*millimetre, "a ray's hit")

				shot := r.add(aBullet(0.005).movedBy(from).going(way.times(121)))
				require.NotEmpty(t, r.run(1).Hits(), "a bullet at %v", spot)
				_, crossed, _ := r.Cast(world.Query{Position: from.fixed(), Filter: world.Filter{Skip: world.SkipDynamic}}, r.position(shot).minus(from).fixed())
				require.False(t, crossed, "a bullet at %v", spot)
				if mesh.Bounds().Max.Y == 0 {
					require.Len(t, r.Hits(), 1)
					assertRate(t, xyz{way[0], -way[1], way[2]}.times(121), r.velocity(shot), "off a seam")
				}
				r.must(r.Remove(r.ids[shot]))
			}
		}
	}
}

func TestNothingCrossesAMeshWall(t *testing.T) {
	wall := aTerrain(20, 10, level).turned(xyz{0, 0, 1}, math.Pi/2)
	for name, shot := range sliders() {
		for i := range 40 {
			side := float64(i%2*2 - 1)
			r := newRig(t, weightless, wall, shot.at(side*(1+0.37*float64(i)), 0, 0).moving(-side*600, 0, 0).spinning(0, float64(i/2%2*i), 0)).run(4)
			require.Positive(t, side*r.position(1)[0], "%s %d", name, i)
		}
	}
}

func TestANearMissOfAMeshOrHullChangesNothing(t *testing.T) {
	for _, obstacle := range []thing{meshOfBoxes([2]xyz{{1, 1, 1}, {}}), built(geom.NewHull(boxCorners(xyz{1, 1, 1}, xyz{}))).static()} {
		for _, speed := range []float64{5, 300} {
			withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
				r := newRig(t, weightless, obstacle.turned(xyz{0, 0, 1}, math.Pi/4), aBall(0.0135).flagged(bullet).at(-2, math.Sqrt2+0.0145, 0).moving(speed, 0, 0))
				for range 60 {
					require.Empty(t, r.run(1).ContactEvents())
				}
				assert.Equal(t, xyz{speed, 0, 0}, r.velocity(1))
			})
		}
	}
}

func TestRicochetsInAMeshRoomArePredictedAndTraced(t *testing.T) {
	r := newRig(t, weightless, meshOfBoxes([2]xyz{{2, 2, 2}, {}}))
	shot := aBullet(0.1).moving(200, 200, 70) // into an edge of the room, again and again
	var p world.Prediction
	r.must(r.Predict(body.Def(shot), world.Horizon{Bounces: 1000, Ticks: 30}, &p))
	r.add(shot)
	hits := 0
	for range 30 {
		hits += len(r.run(1).Hits())
	}
	assert.Len(t, p.Bounces, hits)
	assert.Equal(t, p.End.Centre, r.body(1).Position)
	assertNear(t, xyz{1.2, 1.2, -0.8}, r.position(1), 2*millimetre, "after 100 m, folded into 3.8")

	for _, radius := range []float64{0, 0.1} {
		for _, way := range []xyz{{1, 1, 1}, {1, 1, 0}, {0.3, 1, 0.77}} {
			path := must(r.Trace(world.Beam{Direction: way.fixed().Dir(), Radius: toQ(radius), Bounces: 500, Leg: toQ(100), Filter: world.Filter{Skip: world.SkipDynamic}}, nil))
			require.Len(t, path, 500, "the beam got out")
			assert.InDelta(t, way[0]/way.length(), math.Abs(path[499].Direction.X.Float64()), 1e-4)
		}
	}
}

func TestAKinematicMeshCarriesWhatRestsOnIt(t *testing.T) {
	r := newRig(t, withGravity, aTerrain(4, 8, level).rough(1).kinematic().moving(1, 0.5, 0).spinning(0, 0.2, 0), sliders()["cylinder"].rough(1).at(0, 0.2, 0).moving(1, 0.5, 0)).run(120)
	assertNear(t, xyz{2, 1.2, 0}, r.position(1), 0.01, "position")
	assertNear(t, xyz{0, 0.2, 0}, r.spin(1), 0.01, "spin")
}

func TestSensorsMeetHullsAndMeshes(t *testing.T) {
	zone := sliders()["cone"].shaped(func(s *body.Shape) { s.Sensor = true }).kinematic().at(0.3, 1.2, 0.3).moving(0, -120, 0)
	events := newRig(t, weightless, aTerrain(4, 8, level), zone).run(1).SensorEvents()
	require.Len(t, events, 2)
	assert.InDelta(t, 0.5, events[0].Time.Float64(), 0.001)
	assert.InDelta(t, 0.7, events[1].Time.Float64(), 0.001)
}

func TestGeometryIsSharedAndSurvivesRollback(t *testing.T) {
	ground := aTerrain(8, 64, func(x, z float64) float64 { return 0.2 * math.Sin(x) * math.Cos(z) })
	r := newRig(t, sleepless, ground)
	alone := len(r.Encode(nil))
	r.add(ground.at(16, 0, 0))
	assert.Less(t, len(r.Encode(nil)), alone+1000)
	for i := range 9 {
		r.add([]thing{aCube(0.2), sliders()["cone"], aBall(0.2)}[i%3].rough(0.5).at(7+0.3*float64(i), 1+0.5*float64(i), 0))
	}
	var s world.Snapshot
	r.run(90).Save(&s)
	decoded := must(world.Decode(r.Encode(nil)))
	want := r.run(60).Hash()
	assert.Zero(t, testing.AllocsPerRun(2, func() {
		r.must(r.Restore(&s))
		r.run(60)
	}))
	r.must(r.Remove(r.ids[0]))
	r.add(sliders()["cylinder"])
	r.must(r.Restore(&s))
	for range 60 {
		r.Step()
		decoded.Step()
	}
	assert.Equal(t, want, r.Hash())
	assert.Equal(t, want, decoded.Hash())
}

func TestGeometryThatCannotWorkIsRefused(t *testing.T) {
	r := newRig(t, weightless)
	before, ground := r.Hash(), aTerrain(200, 2, level)
	dynamic := ground
	dynamic.Kind = body.Dynamic
	for want, def := range map[string]thing{
		"static or kinematic": dynamic, "cannot be a sensor": ground.shaped(func(s *body.Shape) { s.Sensor = true }),
		"reaches more than": ground.kinematic(), "hull inner radius": built(geom.NewHull(boxCorners(xyz{1, 0.001, 1}, xyz{}))),
		"hull width": built(geom.NewHull(boxCorners(xyz{60, 1, 1}, xyz{}))), "geometry: not": solid(geom.Shape{Kind: geom.MeshKind, Mesh: new(geom.Mesh)}),
	} {
		_, err := r.Create(body.Def(def))
		assert.ErrorContains(t, err, want)
	}
	_, _, err := r.Cast(world.Query{Shape: ground.Shapes[0].Geometry}, geom.V(1, 0, 0))
	require.Error(t, err)
	assert.Equal(t, before, r.Hash())
}

func TestCastsSlideOverAMeshAndStopAtItsWalls(t *testing.T) {
	blocks := [][2]xyz{{{0.5, 2, 5}, {5.5, 0, 0}}}
	for i := range 10 {
		blocks = append(blocks, [2]xyz{{0.5, 1, 5}, {float64(i) - 4.5, -1, 0}})
	}
	r := newRig(t, weightless, meshOfBoxes(blocks...))
	for name, s := range sliders() {
		for _, sunk := range []float64{-millimetre, 0, 2 * rawUnit, millimetre} {
			q := world.Query{Shape: s.Shapes[0].Geometry, Position: xyz{-4, 0.2 - sunk, 0.3}.fixed(), Rotation: s.Rotation}
			found, hit, err := r.Cast(q, geom.V(20, 0, 1))
			require.True(t, hit && err == nil)
			if !assertNear(t, xyz{-1, 0, 0}, xyzOfDir(found.Normal), 1e-6, name) || !assert.InDelta(t, 5, found.Point.X.Float64(), millimetre) {
				t.Log(name, sunk, found)
			}
			assert.False(t, must(r.CastAny(q, geom.V(1, 1, 0))), "%s leaving", name)
		}
	}
}

func TestThingsRestOnRidgesPeaksAndFineBumps(t *testing.T) {
	for name, c := range map[string]struct {
		height func(x, z float64) float64
		cells  int
	}{
		"ridges": {func(x, _ float64) float64 { return -3 * math.Abs(math.Abs(x)-0.5) }, 8},
		"peaks":  {func(x, z float64) float64 { return -3 * (math.Abs(math.Abs(x)-0.5) + math.Abs(math.Abs(z)-0.5)) }, 8},
		"bumps":  {func(x, z float64) float64 { return 0.02 * (math.Cos(10*math.Pi*x)*math.Cos(10*math.Pi*z) - 1) }, 40},
	} {
		for _, slab := range []thing{aBox(1, 0.1, 1), built(geom.NewCylinder(toQ(1), toQ(0.1), 16))} {
			r := newRig(t, withGravity, aTerrain(2, c.cells, c.height).rough(0.5), slab.rough(0.5).turned(xyz{0, 1, 0}, 0.2).at(0.03, 0.3, 0)).runToRest(120)
			assertNear(t, xyz{0.03, 0.1, 0}, r.position(1), 2*millimetre, name)
		}
	}
}

func TestTinyCubesStackAcrossAMeshsSeams(t *testing.T) {
	const half = 0.005
	for _, aside := range []float64{0, 0.3 * half} {
		r := newRig(t, withGravity, aTerrain(40*half, 20, level).rough(0.6))
		for i := range 3 {
			r.add(aCube(half).rough(0.6).at(aside, half*float64(2*i+1), aside))
		}
		assertNear(t, xyz{aside, 5 * half, aside}, r.runToRest(120).position(3), 2*millimetre, "the top cube")
	}
}
