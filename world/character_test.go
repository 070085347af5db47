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

// aPerson is 1.8 m tall and 0.4 in radius, with its origin at its feet. It is body 0 of these scenes.
func aPerson() thing { return thing(body.NewCharacter(geom.Vec3{}, toQ(0.4), toQ(1.8))) }

func (r *rig) walking(x, z float64) *rig {
	r.must(r.Walk(r.ids[0], xyz{x, 0, z}.fixed()))
	return r
}

func (r *rig) person() world.Character {
	c, err := r.Character(r.ids[0])
	r.must(err)
	return c
}

// runOnGround steps, and requires that the person never leaves the ground.
func (r *rig) runOnGround(ticks int) *rig {
	r.t.Helper()
	for tick := range ticks {
		require.Equal(r.t, world.OnGround, r.run(1).person().Footing, "tick %d at %v", tick, r.position(0))
	}
	return r
}

func (r *rig) requireStill(ticks int) {
	r.t.Helper()
	at := r.body(0).Position
	for range ticks {
		require.Equal(r.t, at, r.run(1).body(0).Position)
	}
}

// aBlock fills the space between two values of x, from the floor up to a height.
func aBlock(from, to, height float64) thing {
	return aBox((to-from)/2, height/2, 10).at((from+to)/2, height/2, 0).static()
}

// aSlope rises along x from the floor at x = 0.
func aSlope(angle float64) thing {
	return aBox(20, 1, 20).turned(xyz{0, 0, 1}, angle).at(math.Sin(angle), -math.Cos(angle), 0).static()
}

// boxesMeshed returns one static mesh with the faces of some boxes, each cut into eight triangles.
func boxesMeshed(t *testing.T, boxes ...thing) thing {
	var vertices []geom.Vec3
	var triangles [][3]uint32
	for _, box := range boxes {
		pose, half := geom.Transform{Position: box.Position, Rotation: box.Rotation.Normalised()}, xyzOf(box.Shapes[0].Geometry.Half)
		for face := range 6 {
			axis, side, first := face/2, float64(face%2*2-1), uint32(len(vertices))
			for i := range 9 {
				var p xyz
				p[axis], p[(axis+1)%3], p[(axis+2)%3] = side, float64(i%3-1)*side, float64(i/3-1)
				vertices = append(vertices, pose.Apply(xyz{p[0] * half[0], p[1] * half[1], p[2] * half[2]}.fixed()))
			}
			for _, corner := range []uint32{first, first + 1, first + 3, first + 4} {
				triangles = append(triangles, [3]uint32{corner, corner + 1, corner + 4}, [3]uint32{corner, corner + 4, corner + 3})
			}
		}
	}
	mesh, err := geom.NewMesh(vertices, triangles)
	require.NoError(t, err)
	return solid(mesh).static()
}

// onEachLevel runs a test on a level as boxes, as hulls and as one mesh.
func onEachLevel(t *testing.T, person thing, level []thing, test func(t *testing.T, r *rig)) {
	var hulls []thing
	for _, box := range level {
		var corners []geom.Vec3
		for i, half := 0, xyzOf(box.Shapes[0].Geometry.Half); i < 8; i++ {
			corners = append(corners, xyz{half[0] * float64(i&1*2-1), half[1] * float64(i&2-1), half[2] * float64(i&4/2-1)}.fixed())
		}
		hull, err := geom.NewHull(corners)
		require.NoError(t, err)
		hulls = append(hulls, box.shaped(func(s *body.Shape) { s.Geometry = hull }))
	}
	for name, things := range map[string][]thing{"boxes": level, "hulls": hulls, "mesh": {boxesMeshed(t, level...)}} {
		t.Run(name, func(t *testing.T) { test(t, newRig(t, withGravity, append([]thing{person}, things...)...)) })
	}
}

func TestCharacterSlidesAlongAWallOfManyPartsWithoutStalling(t *testing.T) {
	for _, angle := range []float64{0, 0.3} {
		along, into := xyz{math.Sin(angle), 0, math.Cos(angle)}, xyz{math.Cos(angle), 0, -math.Sin(angle)}
		var level []thing
		for i := range 12 {
			at := along.times(float64(i)*0.5 - 0.9)
			level = append(level, aBox(0.5, 2, 0.25).turned(xyz{0, 1, 0}, angle).movedBy(at.plus(into.times(0.9))).static(),
				aBox(2, 0.5, 0.25).turned(xyz{0, 1, 0}, angle).movedBy(at.plus(xyz{0, -0.5, 0})).static())
		}
		onEachLevel(t, aPerson(), level, func(t *testing.T, r *rig) {
			wish := into.times(3).plus(along.times(4))
			r.walking(wish[0], wish[2])
			for range 60 {
				assert.InDelta(t, 4, r.runOnGround(1).velocity(0).dot(along), 0.02)
			}
			assertNear(t, along.times(4), r.position(0), millimetre, "position")
		})
	}
}

func TestCharacterComesToRestInCorners(t *testing.T) {
	for _, degrees := range []float64{20, 60, 90, 150} {
		half := degrees * math.Pi / 360
		wall := func(side float64) thing { // the two meet at x = 5
			return aBox(6, 2, 0.5).turned(xyz{0, 1, 0}, side*half).at(5+0.5*math.Sin(half), 1, side*0.5*math.Cos(half)).static()
		}
		onEachLevel(t, aPerson().at(0, 0, 0.2), []thing{aFloor(), wall(1), wall(-1)}, func(t *testing.T, r *rig) {
			r.walking(4, 0.3).runOnGround(200).requireStill(60)
			assertNear(t, xyz{5 - 0.4/math.Sin(half), 0, 0}, r.position(0), 2*millimetre/math.Sin(half), "position")
			assert.True(t, r.AtRest())
			assert.InDelta(t, -4, r.walking(-4, 0).run(1).velocity(0)[0], 0.01)
		})
	}
}

func TestCharacterClimbsOnlyStepsUpToItsHeight(t *testing.T) {
	for _, speed := range []float64{0.3, 3, 12} {
		for _, height := range []float64{0.05, 0.2, 0.3, 0.31, 0.39, 1} {
			onEachLevel(t, aPerson(), []thing{aFloor(), aBlock(1, 9, height)}, func(t *testing.T, r *rig) {
				r.walking(speed, 0).runOnGround(int(180 / speed))
				if height <= 0.3 {
					assertNear(t, xyz{3, height, 0}, r.position(0), 2*millimetre, "on the step")
					return
				}
				rim := min(height, 0.4)
				assertNear(t, xyz{1 - math.Sqrt(rim*(0.8-rim)), 0, 0}, r.position(0), 2*millimetre, "at the step")
				r.requireStill(10)
			})
		}
	}
}

func TestCharacterTakesStairsUpAndDownAtFullSpeed(t *testing.T) {
	level := []thing{aFloor()}
	for i := range 8 {
		level = append(level, aBlock(1+0.28*float64(i), 9, 0.18*float64(i+1)))
	}
	onEachLevel(t, aPerson(), level, func(t *testing.T, r *rig) {
		assertNear(t, xyz{6, 1.44, 0}, r.walking(3, 0).runOnGround(120).position(0), 2*millimetre, "top")
		assertNear(t, xyz{}, r.walking(-3, 0).runOnGround(120).position(0), 2*millimetre, "bottom")
	})
}

func TestCharacterStepsNeitherUnderALowLintelNorOffALedge(t *testing.T) {
	lintel := aBox(4, 0.5, 10).at(5, 2.45, 0).static()
	onEachLevel(t, aPerson(), []thing{aFloor(), aBlock(1, 9, 0.25), lintel}, func(t *testing.T, r *rig) {
		assert.Less(t, r.walking(3, 0).runOnGround(90).position(0)[0], 1.0)
		r.requireStill(10)
	})
	onEachLevel(t, aPerson().at(0, 3, 0), []thing{aFloor(), aBlock(-2, 1, 3)}, func(t *testing.T, r *rig) {
		assert.Equal(t, world.InAir, r.walking(4, 0).run(30).person().Footing)
		assert.InDelta(t, 3-fallRate*0.25*0.25/2, r.position(0)[1], 0.2, "it was not pulled down")
		assert.InDelta(t, 0, r.run(60).position(0)[1], millimetre)
	})
}

func TestCharacterRespectsItsSlopeLimit(t *testing.T) {
	for _, angle := range []float64{0.2, 0.78} {
		onEachLevel(t, aPerson().at(-2, 0, 0), []thing{aFloor(), aSlope(angle)}, func(t *testing.T, r *rig) {
			want := xyz{4, 4*math.Tan(angle) + 0.4/math.Cos(angle) - 0.4, 0}
			assertNear(t, want, r.walking(3, 0).runOnGround(120).position(0), 2*millimetre, "up")
			r.walking(0, 0).run(2).requireStill(30)
			assertNear(t, xyz{-2, 0, 0}, r.walking(-9, 0).runOnGround(40).position(0), 2*millimetre, "down")
		})
	}
	const steep = 0.82
	onEachLevel(t, aPerson().at(-2, 0, 0), []thing{aFloor(), aSlope(steep)}, func(t *testing.T, r *rig) {
		assertNear(t, xyz{-0.4 * math.Tan(steep/2), 0, 2}, r.walking(3, 1).runOnGround(120).position(0), 2*millimetre, "at its foot")
		r.must(r.Teleport(r.ids[0], xyz{8, 8*math.Tan(steep) + 0.4/math.Cos(steep) - 0.4, 0}.fixed(), geom.Quat{}))
		assert.Equal(t, world.OnSteep, r.walking(3, 0).run(60).person().Footing)
		assert.InDelta(t, fallRate*math.Sin(steep), xyzOf(r.person().Drift).length(), 0.01, "it slides freely")
	})
}

func TestCharacterJumpsOnAParabolaAndBumpsItsHead(t *testing.T) {
	r := newRig(t, withGravity, aPerson(), aFloor(), aBox(5, 0.5, 5).at(15, 2.8, 0).static()).runOnGround(1)
	r.must(r.Jump(r.ids[0], toQ(5)))
	assertNear(t, xyz{1, 1.25, 0}, r.walking(2, 0).run(30).position(0), millimetre, "apex")
	assert.Equal(t, world.InAir, r.run(29).person().Footing)
	r.run(1).runOnGround(300)

	r.must(r.Jump(r.ids[0], toQ(5)))
	assert.InDelta(t, 0.5, r.run(7).position(0)[1], millimetre)
	assertNear(t, xyz{}, xyzOf(r.person().Drift), rawUnit, "its rise ended")
	assert.InDelta(t, 0.5-fallRate*0.2*0.2/2, r.run(12).position(0)[1], millimetre)
}

func TestCharacterRidesPlatforms(t *testing.T) {
	deck := aBox(4, 0.25, 4).at(0, -0.25, 0).kinematic()
	for _, velocity := range []xyz{{3, 0, 1}, {0, 8, 0}, {1, -8, 0}, {40, 0, 0}} {
		r := newRig(t, withGravity, aPerson(), deck, aPerson().at(0.801, 0, 0)).runOnGround(1)
		r.must(r.SetVelocity(r.ids[1], velocity.fixed()))
		assertNear(t, velocity, r.runOnGround(60).position(0), millimetre, "carried")
		assertNear(t, velocity.plus(xyz{0.801, 0, 0}), r.position(2), millimetre, "its neighbour")
		r.must(r.Jump(r.ids[0], toQ(3)))
		assertNear(t, velocity.times(2), r.run(60).position(0), 0.02, "it lands where it jumped from")
	}

	r := newRig(t, withGravity, aPerson().at(2, 0, 0), deck).runOnGround(1)
	r.must(r.SetSpin(r.ids[1], geom.V(0, 1, 0)))
	r.runOnGround(600)
	assertNear(t, xyz{2 * math.Cos(10), 0, -2 * math.Sin(10)}, r.position(0), millimetre, "round")
	assertNear(t, xyz{math.Cos(10), 0, -math.Sin(10)}, xyzOfDir(r.body(0).Rotation.Basis().X), 1e-5, "facing")

	r = newRig(t, withGravity, aPerson(), aFloor().belt(2, 0, 0)).runOnGround(1)
	assertNear(t, xyz{2, 0, 1}, r.walking(0, 1).runOnGround(60).position(0), millimetre, "on a belt")
}

func TestCharacterPushesWithNoMoreThanItsStrength(t *testing.T) {
	crate := aCube(0.5).at(0.9, 0.5, 0)
	r := newRig(t, withGravity, aPerson(), aFloor(), crate.weighing(1000)).walking(3, 0).run(121)
	assert.InDelta(t, 500.0/1000*2, r.velocity(2)[0], 0.01, "a = F/m")
	assert.InDelta(t, 0.9, r.position(2)[0]-r.position(0)[0], 2*millimetre)

	// Friction holds 510 N, and then 100 N.
	r = newRig(t, withGravity, aPerson().at(-1, 0, 0), aFloor().rough(0.5), crate.weighing(102).rough(0.5)).walking(3, 0).run(180)
	assert.InDelta(t, 0.9, r.position(2)[0], 2*millimetre)
	r = newRig(t, withGravity, aPerson(), aFloor().rough(0.25), crate.weighing(40).rough(0.25), aWall(8, 8.01)).walking(3, 0).run(90)
	assert.InDelta(t, 3, r.velocity(2)[0], 0.1)
	assert.InDelta(t, 7.5, r.run(180).position(2)[0], 2*millimetre, "it is not forced into the wall")
}

func TestCharacterWeighsOnWhatItStandsOnAndLetsItSleep(t *testing.T) {
	r := newRig(t, withGravity, aPerson().at(0, 1, 0), aFloor().rough(0.6), aCube(0.5).at(0, 0.5, 0).weighing(20).rough(0.6)).run(1).runOnGround(20)
	contacts, err := r.Contacts(r.ids[1], nil)
	require.NoError(t, err)
	assert.InEpsilon(t, (80+20)*fallRate, contacts[0].Force.Float64(), 0.02)
	r.runToRest(120)
	r.must(r.Remove(r.ids[2]))
	assert.InDelta(t, 0, r.run(60).position(0)[1], millimetre)
}

func TestCharacterIsShovedButNeverThroughAWall(t *testing.T) {
	for _, speed := range []float64{1, 200} {
		ram := aBox(0.05, 2, 5).at(-1, 1, 0).moving(speed, 0, 0).kinematic()
		onEachLevel(t, aPerson(), []thing{aFloor(), aWall(5, 5.002)}, func(t *testing.T, r *rig) {
			r.add(ram)
			farthest, crushed := 0.0, false
			for range int(480/speed) + 2 {
				farthest = max(farthest, r.run(1).position(0)[0])
				for _, kind := range r.noticed(0) {
					crushed = crushed || kind == world.Crushed
				}
			}
			assert.InDelta(t, 4.6, farthest, millimetre)
			assert.True(t, crushed || speed > 1)
		})
	}
	r := newRig(t, withGravity, aPerson(), aFloor(), aWall(0.4, 0.402), aCube(0.5).at(-3, 0.5, 0).weighing(1e5).moving(50, 0, 0)).run(60)
	assertNear(t, xyz{}, r.position(0), millimetre, "a dynamic body cannot move it")
	assert.Less(t, r.position(3)[0], -0.85)
}

func TestCharactersBlockEachOther(t *testing.T) {
	r := newRig(t, withGravity, aPerson(), aPerson().at(3, 0, 0), aFloor()).walking(3, 0)
	r.must(r.Walk(r.ids[1], geom.V(-3, 0, 0)))
	r.run(60).requireStill(10)
	assert.InDelta(t, 0.8, r.position(1)[0]-r.position(0)[0], millimetre)
}

func TestCharacterIsHitSeenAndSensed(t *testing.T) {
	trigger := aCube(1).at(0, 1, 3).static().shaped(func(s *body.Shape) { s.Sensor = true })
	r := newRig(t, weightless, aPerson(), trigger, aBullet(0.05).at(-5, 1, 0).moving(600, 0, 0)).run(1)
	require.Len(t, r.Hits(), 1)
	assert.Equal(t, r.ids[0], r.Hits()[0].A.Body)
	assertRate(t, xyz{-600, 0, 0}, r.velocity(2), "bullet")

	r.walking(0, 60).run(2)
	require.Len(t, r.SensorEvents(), 1)
	assert.InDelta(t, 0.6, r.SensorEvents()[0].Time.Float64(), perMille)
	found, ok, err := r.Cast(world.Query{Position: geom.V(3, 1, 2)}, geom.V(-5, 0, 0))
	require.True(t, ok, err)
	assert.InDelta(t, 2.6, found.Distance.Float64(), millimetre)
}

func TestCharacterLeavesWhatItStartsIn(t *testing.T) {
	onEachLevel(t, aPerson().at(0.8, -0.2, 0), []thing{aFloor(), aBlock(1, 3, 5)}, func(t *testing.T, r *rig) {
		assertNear(t, xyz{0.6, 0, 0}, r.run(2).runOnGround(1).position(0), millimetre, "position")
	})
}

func TestCharacterHasItsOwnUp(t *testing.T) {
	sideways := world.Settings{Gravity: geom.V(fallRate, 0, 0)}
	r := newRig(t, sideways, aPerson().turned(xyz{0, 0, 1}, math.Pi/2), aWall(1, 2)).run(40)
	r.must(r.Walk(r.ids[0], geom.V(5, 2, 0)))
	assertNear(t, xyz{1, 2, 0}, r.runOnGround(60).position(0), millimetre, "position")
}

// newPlayground has something of every kind that bodies and characters can do.
func newPlayground(t *testing.T) *rig {
	r := newRig(t, withGravity, aPerson(), aFloor().rough(0.5), aCube(0.4).at(2, 0.4, 0).weighing(10).rough(0.5), aBlock(5, 7, 0.25).belt(1, 0, 0).rough(0.5),
		aBall(0.3).at(6, 1, 3).resisting(0.1).rough(0.5), aBox(0.3, 0.2, 0.1).at(6, 2, -3).turned(xyz{1, 2, 3}, 1).locked(body.PlaneXY).rough(0.5))
	return r.walking(3, 0.2)
}

func TestPlaygroundRollsBackDecodesAndAllocatesNothing(t *testing.T) {
	r := newPlayground(t).run(50)
	r.must(r.SetEnabled(r.ids[2], false))
	start, data := r.saved(), r.Encode(nil)
	play := func(r *rig) (sum uint64) {
		r.must(r.Jump(r.ids[0], toQ(3)))
		r.must(r.SetEnabled(r.ids[2], true))
		for range 100 {
			sum += r.run(1).Hash()
		}
		return sum
	}
	want := play(r)
	assert.Equal(t, want, play(r.decoded(data)))
	assert.Equal(t, want, play(r.restored(start)))
	r.must(r.Remove(r.ids[0]))
	assert.Zero(t, allocationsIn(func() {
		r.must(r.Restore(start))
		if play(r) != want {
			t.Error("it ran differently after a restore")
		}
	}))
}

func TestBadCharactersAreRefused(t *testing.T) {
	r := newRig(t, withGravity, aPerson(), aFloor())
	before := r.Hash()
	create := func(change func(*body.Def)) error {
		def := body.Def(aPerson())
		change(&def)
		_, err := r.Create(def)
		return err
	}
	for want, err := range map[string]error{
		"kinematic":       create(func(d *body.Def) { d.Kind = body.Dynamic }),
		"capsule":         create(func(d *body.Def) { d.Shapes = aBall(1).Shapes }),
		"sensor":          create(func(d *body.Def) { d.Shapes = append(d.Shapes, d.Shapes...) }),
		"maxSlope":        create(func(d *body.Def) { d.Character.MaxSlope = 0 }),
		"mass":            r.SetCharacter(r.ids[0], body.Character{}),
		"not a character": r.Walk(r.ids[1], geom.Vec3{}),
		"velocity":        r.Walk(r.ids[0], geom.V(101, 0, 0)),
		"speed":           r.Jump(r.ids[0], -1),
	} {
		assert.ErrorContains(t, err, want)
	}
	assert.Equal(t, before, r.Hash())
}

func BenchmarkCharacters(b *testing.B) {
	r := newRig(b, withGravity, aFloor())
	for i := range 100 {
		r.add(aBlock(1, 3, 0.2).movedBy(xyz{4 * float64(i), 0, 0}), aPerson().at(4*float64(i), 0, 0))
		r.must(r.Walk(r.ids[len(r.ids)-1], geom.V(3, 0, 0)))
	}
	start := r.saved()
	for b.Loop() {
		if r.run(1).Tick() == 80 {
			r.must(r.Restore(start))
		}
	}
}

func TestCharacterCrossesHillsWithoutLosingSpeedOrGround(t *testing.T) {
	var heights []fixed.Q
	for i := range 41 * 41 {
		heights = append(heights, toQ(0.6*math.Sin(float64(i%41)/2)*math.Cos(float64(i/41)/3)))
	}
	hills, err := geom.NewHeightField(heights, 41, fixed.One, fixed.One)
	require.NoError(t, err)
	for _, way := range []xyz{{5, 0, 0}, {4, 0, -4}, {-1.3, 0, 4.1}} { // the first two follow edges
		r := newRig(t, withGravity, aPerson().at(0, 1, 0), solid(hills).static()).run(60).walking(way[0], way[2])
		for range 200 {
			v := r.runOnGround(1).velocity(0)
			require.True(t, assertNear(t, way, xyz{v[0], 0, v[2]}, 0.02, "velocity"))
		}
		r.walking(0, 0).run(2).requireStill(10)
	}
}

func TestCharacterCrouchesAndRidesAFallingCrate(t *testing.T) {
	r := newRig(t, withGravity, aPerson(), aFloor(), aBox(2, 0.5, 5).at(3, 1.7, 0).static()).walking(2, 0).run(60)
	assert.Less(t, r.position(0)[0], 1.0)
	r.must(r.SetShape(r.shape(0), body.StandingCapsule(toQ(0.4), toQ(1.1))))
	assert.Greater(t, r.runOnGround(60).position(0)[0], 2.5)

	r = newRig(t, withGravity, aPerson().at(0, 4, 0), aFloor().rough(0.6), aCube(0.5).at(0, 3.5, 0).weighing(200).rough(0.6)).run(60).runToRest(120)
	assertNear(t, xyz{0, 1, 0}, r.position(0), 2*millimetre, "on the crate")
}
