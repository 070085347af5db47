package world_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/world"
)

// aCorridor lets the centre of a ball of this radius move from x = 0 to width.
func aCorridor(radius, width float64) []thing {
	return []thing{aWall(-radius-0.02, -radius), aWall(width+radius, width+radius+0.02)}
}

func TestBulletSpendsTheRestOfItsTickOnTheWayBack(t *testing.T) {
	r := newRig(t, weightless, aBullet(0.05).moving(600, 0, 0), aWall(5, 5.02)).run(1)
	assertNear(t, xyz{-0.1, 0, 0}, r.position(0), millimetre, "position")
	assert.Equal(t, xyz{-600, 0, 0}, r.velocity(0))
	require.Len(t, r.Hits(), 1)
	hit := r.Hits()[0]
	assert.InDelta(t, 0.495, hit.Time.Float64(), millimetre/10)
	assert.Equal(t, xyz{-1, 0, 0}, xyzOfDir(hit.Normal))
	assert.Equal(t, toQ(600), hit.Speed)
	assertNear(t, xyz{5, 0, 0}, xyzOf(hit.Point), millimetre, "point")
	assert.Equal(t, [2]world.BodyID{r.ids[1], r.ids[0]}, [2]world.BodyID{hit.A.Body, hit.B.Body})
	assert.Empty(t, r.ContactEvents())
}

func TestBulletBouncesTenTimesInATick(t *testing.T) {
	r := newRig(t, weightless, append(aCorridor(0.05, 1), aBullet(0.05).at(0.25, 0, 0).moving(600, 0, 0))...).run(1)
	assertNear(t, xyz{0.25, 0, 0}, r.position(2), millimetre, "position")
	assert.Equal(t, xyz{600, 0, 0}, r.velocity(2))
	require.Len(t, r.Hits(), 10)
	for i, hit := range r.Hits() {
		assert.InDelta(t, (0.75+float64(i))/10, hit.Time.Float64(), millimetre/10)
		assert.Equal(t, r.ids[1-i%2], hit.A.Body)
	}
}

func TestBulletMakesAllItsBounces(t *testing.T) {
	for _, rate := range []int{20, 60, 240} {
		r, bounces := newRig(t, world.Settings{TickRate: rate}, append(aCorridor(0.05, 0.9), aBullet(0.05).at(0.45, 0, 0).moving(300, 0, 0))...), 0
		for range rate {
			bounces += len(r.run(1).Hits())
		}
		assert.Equal(t, 333, bounces)
		// Each crossing is uncertain by the rounding of the walls and the radius, and by the four units that count as touching.
		assertNear(t, xyz{0.15, 0, 0}, r.position(2), 333*4*rawUnit, "position")
		assert.Equal(t, xyz{-300, 0, 0}, r.velocity(2))
	}
}

func TestBulletOutOfImpactsWaitsInside(t *testing.T) {
	require.GreaterOrEqual(t, world.MaxImpacts, 64)
	r := newRig(t, weightless, append(aCorridor(0.05, 0.01), aBullet(0.05).at(0.005, 0, 0).moving(2000, 0, 0))...)
	for range 20 {
		r.Step()
		require.Len(t, r.Hits(), world.MaxImpacts)
		require.Equal(t, []world.NoticeKind{world.OutOfImpacts}, r.noticed(2))
		require.InDelta(t, 0.005, r.position(2)[0], 0.005+4*rawUnit)
		require.InDelta(t, 2000, r.velocity(2).length(), rawUnit)
	}
}

func TestBulletsMeetHeadOn(t *testing.T) {
	r := newRig(t, weightless, aBullet(0.05).at(-2, 0, 0).moving(300, 0, 0), aBullet(0.05).at(2, 0, 0).moving(-300, 0, 0)).run(1)
	require.Len(t, r.Hits(), 1)
	assert.InDelta(t, 0.39, r.Hits()[0].Time.Float64(), millimetre/10)
	assertNear(t, xyz{-3.1, 0, 0}, r.position(0), millimetre, "left")
	assertNear(t, xyz{3.1, 0, 0}, r.position(1), millimetre, "right")
}

func TestPathsThatCrossAtDifferentMomentsDoNotMeet(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		one := aBullet(0.05).flagged(bullet)
		r := newRig(t, weightless, one.at(-1, 0, 0).moving(300, 0, 0), one.at(0, -3, 0).moving(0, 300, 0)).run(1)
		assert.Empty(t, r.Hits())
		assert.Equal(t, [2]xyz{{4, 0, 0}, {0, 2, 0}}, [2]xyz{r.position(0), r.position(1)})
	})
}

func TestBulletBouncesOffKinematicBodies(t *testing.T) {
	t.Run("approaching", func(t *testing.T) {
		r := newRig(t, weightless, aBullet(0.05).moving(300, 0, 0), aWall(3.05, 3.07).kinematic().moving(-60, 0, 0)).run(1)
		assertRate(t, xyz{-420, 0, 0}, r.velocity(0), "velocity")
		assertNear(t, xyz{2.5 - 3.5, 0, 0}, r.position(0), millimetre, "position")
	})
	t.Run("overtaking one at rest", func(t *testing.T) {
		r := newRig(t, weightless, aBullet(0.05), aWall(3.05, 3.07).kinematic().moving(-360, 0, 0)).run(1)
		assertRate(t, xyz{-720, 0, 0}, r.velocity(0), "velocity")
		assertNear(t, xyz{-6, 0, 0}, r.position(0), millimetre, "position")
	})
	t.Run("turning", func(t *testing.T) {
		// The bat is upright at half the tick, when the bullet reaches it 2 m from its axis, where it moves at 60 m/s.
		bat := aBox(0.05, 3, 1).kinematic().turned(xyz{0, 0, 1}, -0.25).spinning(0, 0, 30)
		r := newRig(t, weightless, aBullet(0.05).at(-2.6, 2, 0).moving(300, 0, 0), bat).run(1)
		assertRate(t, xyz{-420, 0, 0}, r.velocity(0), "velocity")
		require.Len(t, r.Hits(), 1)
		assert.InDelta(t, 0.5, r.Hits()[0].Time.Float64(), perMille)
	})
}

func TestBulletPassesOnMomentumWithinTheTick(t *testing.T) {
	for name, target := range eachSolid(0.5) {
		for _, asleep := range []bool{false, true} {
			target.Asleep = asleep
			r := newRig(t, weightless, aBullet(0.05).at(-3.05, 0, 0).moving(300, 0, 0), target.weighing(9)).run(1)
			assertRate(t, xyz{-240, 0, 0}, r.velocity(0), name)
			assertRate(t, xyz{60, 0, 0}, r.velocity(1), name)
			assertNear(t, xyz{0.5, 0, 0}, r.position(1), millimetre, name)
			assert.Equal(t, asleep, slices.Contains(r.noticed(1), world.Woke))
		}
	}
}

func TestBulletAndTumblingTargetKeepMomentumAndEnergy(t *testing.T) {
	for name, target := range map[string]thing{
		"brick": aBox(0.3, 0.5, 0.8), "capsule": aCapsule(0.3, 0.6), "ball": aBall(0.4), "bullet": aBullet(0.4),
		"compound": compound(aCube(0.3), aBall(0.3).at(0, 0.6, 0)),
	} {
		random := rand.New(rand.NewPCG(1, 2))
		within := func(most float64) float64 { return most * (2*random.Float64() - 1) }
		for shot := range 200 {
			friction := float64(shot%2) / 2
			r := newRig(t, weightless, aBullet(0.25).rough(friction).at(-1.6, within(0.2), within(0.2)).moving(120, 0, 0).spinning(0, within(100), 0),
				target.weighing(20).rough(friction).turned(xyz{within(1), within(1), 1}, within(3)).spinning(within(10), within(10), within(10)))
			linear, angular, energy := r.totals()
			require.NotEmpty(t, r.run(1).Hits())
			what := fmt.Sprint(name, " ", shot)
			linearAfter, angularAfter, energyAfter := r.totals()
			require.True(t, assertRate(t, linear, linearAfter, what))
			require.True(t, assertNear(t, angular, angularAfter, perMille*(linear.length()+angular.length()), what))
			if require.LessOrEqual(t, energyAfter, energy*(1+perMille), what); friction == 0 {
				require.InEpsilon(t, energy, energyAfter, perMille, what)
			}
		}
	}
}

func TestFrictionGivesABulletSpin(t *testing.T) {
	// Friction takes μ(1 + e)·30 m/s, or the 2/7 of the slip that makes it roll, whichever is less.
	for friction, lost := range map[float64]float64{0.0625: 3.75, 1: 10} {
		r := newRig(t, weightless, aBullet(0.25).rough(friction).at(0, 0.5, 0).moving(35, -30, 0), aFloor().rough(friction)).run(1)
		assertRate(t, xyz{35 - lost, 30, 0}, r.velocity(0), "velocity")
		assertRate(t, xyz{0, 0, -lost * 2.5 / 0.25}, r.spin(0), "spin")
	}
	r := newRig(t, weightless, aBullet(0.25).rough(1).at(0, 0.5, 0).moving(0, -30, 0).spinning(28, 0, 0), aFloor().rough(1)).run(1)
	assertRate(t, xyz{0, 30, 2}, r.velocity(0), "thrown by its spin")
}

func TestSimultaneousHitsIgnoreCreationOrder(t *testing.T) {
	side := 0.5 / math.Sqrt2
	for name, c := range map[string]struct {
		things [3]thing
		want   [3]xyz
	}{
		"inside corner": {[3]thing{aBullet(0.25).at(-1, 1, 0).moving(120, -120, 7), aFloor(), aWall(0, 1)}, [3]xyz{{-120, 120, 7}}},
		"wedge": {[3]thing{
			aBullet(0.25).at(0, 3, 0).moving(0, -180, 0), aBox(5, 0.01, 5).static().turned(xyz{0, 0, 1}, 1), aBox(5, 0.01, 5).static().turned(xyz{0, 0, 1}, -1),
		}, [3]xyz{{0, 180, 0}}},
		"break": {
			[3]thing{aBullet(0.25).at(-1, 0, 0).moving(120, 0, 0), aBullet(0.25).at(0, side, 0), aBullet(0.25).at(0, -side, 0)},
			[3]xyz{{}, {60, 60, 0}, {60, -60, 0}},
		},
		"from both sides": {
			[3]thing{aBullet(0.25).at(-1.5, 0, 0).moving(120, 0, 0), aCube(0.5).weighing(1), aBullet(0.25).at(1.5, 0, 0).moving(-120, 0, 0)},
			[3]xyz{{-120, 0, 0}, {}, {120, 0, 0}},
		},
	} {
		var first [3]world.Body
		for n, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			r := newRig(t, weightless, c.things[order[0]], c.things[order[1]], c.things[order[2]]).run(1)
			assert.Len(t, r.Hits(), 2, name)
			for made, i := range order {
				if n == 0 {
					first[i] = r.body(made)
				}
				assertNear(t, c.want[i], r.velocity(made), 120*perMille, name)
				assert.Equal(t, first[i], r.body(made), "%s in order %v", name, order)
			}
		}
	}
}

func TestHitPassesDownARowOfTouchingBalls(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, rowOfBullets bool) {
		for _, speed := range []float64{2, 120} {
			r := newRig(t, weightless, aBullet(0.25).at(-1, 0, 0).moving(speed, 0, 0))
			for i := range 5 {
				r.add(aBullet(0.25).at(float64(i)/2, 0, 0).flagged(rowOfBullets))
			}
			momentum, _, energy := r.run(30).totals()
			assertRate(t, xyz{speed, 0, 0}, momentum, "momentum")
			if !rowOfBullets { // the solver takes a row of plain balls as one simultaneous impact
				assert.LessOrEqual(t, energy, speed*speed/2*(1+perMille))
				continue
			}
			for i := range 5 {
				assertNear(t, xyz{}, r.velocity(i), speed*perMille, fmt.Sprint("ball ", i))
			}
			assertRate(t, xyz{speed, 0, 0}, r.velocity(5), "last ball")
		}
	})
}

func TestBallsInARoomKeepTheirEnergy(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		r, random := newRig(t, weightless, aRoom(5, 0.02)...), rand.New(rand.NewPCG(3, 4))
		for i := range 20 {
			velocity := xyz{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.times(20)
			r.add(aBullet(0.25).at(float64(i%5)-2, float64(i/5)-2, 0).going(velocity).flagged(bullet))
		}
		energy, ticks := r.energy(), 36000
		if testing.Short() {
			ticks = 1000
		}
		for range ticks / 10 {
			r.run(10)
			for i := range 20 {
				p := r.position(6 + i)
				if max(p[0], -p[0], p[1], -p[1], p[2], -p[2]) >= 5 {
					t.Fatalf("ball %d is at %v in tick %d", i, p, r.Tick())
				}
			}
		}
		if bullet {
			assert.InEpsilon(t, energy, r.energy(), perMille)
		} else {
			assert.Less(t, r.energy(), energy*1.03)
		}
	})
}

func TestSlowBulletBouncesRollsAndSleeps(t *testing.T) {
	r := newRig(t, withGravity, aBullet(0.1).bouncy(0.5).rough(0.6).damped(0.5, 0.5).at(0, 1, 0).moving(2, 0, 0), aFloor().rough(0.6)).run(150)
	assert.Positive(t, r.velocity(0)[0])
	assertRate(t, xyz{-0.1 * r.spin(0)[2], 0, 0}, r.velocity(0), "rolling")
	assert.True(t, r.runToRest(600).body(0).Asleep)
	assert.InDelta(t, 0.1, r.position(0)[1], millimetre)

	r.add(aWall(r.position(0)[0]+2, r.position(0)[0]+2.02))
	r.must(r.SetVelocity(r.ids[0], xyz{600, 0, 0}.fixed()))
	assert.Negative(t, r.run(1).velocity(0)[0], "it flies again")
}

func TestFastBulletSkimsAFloorAndStillRicochets(t *testing.T) {
	r, bounces := newRig(t, withGravity, append(aCorridor(0.05, 0.9), aBullet(0.05).at(0.45, 0.05, 0).moving(300, 0, 0), aFloor())...), 0
	for range 60 {
		bounces += len(r.run(1).Hits())
		require.InDelta(t, 0.05, r.position(2)[1], millimetre)
	}
	assert.Equal(t, 333, bounces)
	assertRate(t, xyz{-300, 0, 0}, r.velocity(2), "velocity")
}

func TestFastBulletFollowsTheInsideOfACurve(t *testing.T) {
	r := newRig(t, weightless, aBullet(0.05).at(4.9, 0, 0).moving(0, 300, 0))
	for side := range 64 {
		angle := float64(side) * math.Pi / 32
		r.add(aBox(0.01, 0.3, 1).static().turned(xyz{0, 0, 1}, angle).at(5.01*math.Cos(angle), 5.01*math.Sin(angle), 0))
	}
	r.run(120)
	assert.Less(t, r.position(0).length(), 5.0)
	assert.InEpsilon(t, 300, r.velocity(0).length(), perMille)
}

func TestUntilEndsAFlightWithinTheTick(t *testing.T) {
	for name, c := range map[string]struct {
		until body.Until
		hits  int
	}{
		"first hit": {body.Until{Hits: 1}, 1}, "third hit": {body.Until{Hits: 3}, 3}, "a later tick": {body.Until{Hits: 14}, 14},
		"layer": {body.Until{Layers: 2}, 2}, "layer first": {body.Until{Layers: 2, Hits: 5}, 2}, "count first": {body.Until{Layers: 2, Hits: 1}, 1},
	} {
		for _, remove := range []bool{false, true} {
			c.until.Remove = remove
			walls := aCorridor(0.05, 1)
			r := newRig(t, weightless, aBullet(0.05).at(0.25, 0, 0).moving(600, 0, 0).until(c.until), walls[0].filtered(body.Filter{Layers: 2}), walls[1])
			r.run(1 + c.hits/10)
			assert.Len(t, r.Hits(), c.hits%10, name)
			if assert.Equal(t, !remove, r.Has(r.ids[0]), name); remove {
				assert.Equal(t, []world.NoticeKind{world.Removed}, r.noticed(0), name)
				assert.Empty(t, r.Moved())
				continue
			}
			assert.Equal(t, []world.NoticeKind{world.Stopped}, r.noticed(0), name)
			assertNear(t, xyz{float64(c.hits % 2), 0, 0}, r.position(0), millimetre, name)
			assert.Zero(t, r.velocity(0), name)
		}
	}
}

func TestUntilEndsARollingBulletToo(t *testing.T) {
	for _, until := range []body.Until{{Layers: 2}, {Hits: 3}, {Layers: 2, Remove: true}} {
		walls := aCorridor(0.1, 1)
		r := newRig(t, withGravity, aBullet(0.1).at(0.5, 0.1, 0).moving(1, 0, 0).until(until), walls[0], walls[1].filtered(body.Filter{Layers: 2}), aFloor())
		hits := 0
		for len(r.noticed(0)) == 0 {
			hits += len(r.run(1).Hits())
			require.Less(t, r.Tick(), uint64(200), "%+v", until)
		}
		assert.Equal(t, max(int(until.Hits), 1), hits)
		if assert.Equal(t, !until.Remove, r.Has(r.ids[0])); !until.Remove {
			assert.Equal(t, []world.NoticeKind{world.Stopped}, r.noticed(0))
			assertNear(t, xyz{1, 0.1, 0}, r.runToRest(60).position(0), millimetre, "position")
		}
	}
}

func TestSpentBulletGivesTheImpulseOfAHitWithNoBounce(t *testing.T) {
	r := newRig(t, weightless, aBullet(0.05).at(-2, 0, 0).moving(300, 0, 0), aCube(0.5).weighing(9))
	r.must(r.SetUntil(r.ids[0], body.Until{Hits: 1, Remove: true}))
	assertRate(t, xyz{30, 0, 0}, r.run(1).velocity(1), "target")
	assert.False(t, r.Has(r.ids[0]))
}

func TestStoppedBulletFallsAndDoesNotStopAgain(t *testing.T) {
	r := newRig(t, withGravity, aBullet(0.05).at(0, 1, 0).moving(600, 0, 0).until(body.Until{Layers: 1}), aWall(5, 6), aFloor()).run(1)
	assert.InDelta(t, 0.95, nextApex(r, 0.05), 0.01)
}

func TestBulletKnocksACrateAlongTheFloor(t *testing.T) {
	r := newRig(t, withGravity, aCube(0.5).weighing(99).rough(0.25).at(0, 0.5, 0), aFloor().rough(0.25)).runToRest(60)
	r.add(aBullet(0.05).bouncy(0).at(-1, 0.5, 0).moving(300, 0, 0).until(body.Until{Hits: 1, Remove: true}))
	assert.InEpsilon(t, 3*3/(2*0.25*fallRate), r.runToRest(200).position(0)[0], 0.03, "v²/2μg, and up to a tick without friction")
}

func TestBulletFromAboveBouncesOffACrateOnTheFloor(t *testing.T) {
	r := newRig(t, withGravity, aCube(0.5).weighing(10).at(0, 0.5, 0), aFloor()).runToRest(60)
	shot := r.add(aBullet(0.05).at(0, 2, 0).moving(0, -300, 0))
	for range 30 {
		require.Greater(t, r.run(1).position(0)[1], 0.5-0.05, "sunk in the floor")
	}
	assert.Greater(t, r.velocity(shot)[1], 300*9/11.0-fallRate, "at least as fast as off a free crate")
	assert.InDelta(t, 0.5, r.run(300).position(0)[1], millimetre)
}
