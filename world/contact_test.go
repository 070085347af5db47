package world_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/world"
)

// onSlope returns a plane through the origin, a thing that stands on it there, and the way downhill.
func onSlope(angle, friction, height float64, d thing) (slope, standing thing, downhill xyz) {
	up := xyz{math.Sin(angle), math.Cos(angle), 0}
	slope = aBox(500, 1, 500).static().rough(friction).turned(xyz{0, 0, 1}, -angle).movedBy(up.times(-1))
	return slope, d.rough(friction).turned(xyz{0, 0, 1}, -angle).movedBy(up.times(height)), xyz{up[1], -up[0], 0}
}

func TestBallRollsDownASlope(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		atEachExtreme(t, func(t *testing.T, e extreme) {
			slope, ball, downhill := onSlope(0.2, 0.6, e.half, aBall(e.half).flagged(bullet))
			r := e.rig(t, withGravity, ball, slope).run(e.rate)
			speed := fallRate * math.Sin(0.2) * 5 / 7
			assertRate(t, downhill.times(speed), r.velocity(0), "velocity")
			assertRate(t, xyz{0, 0, -speed / e.half}, r.spin(0), "spin")
			// Semi-implicit Euler runs ahead by half a step: a substep, or a tick for a bullet in flight.
			step := 1 / float64(4*e.rate)
			if bullet {
				step *= 4
			}
			assert.InDelta(t, speed/2, r.position(0).minus(e.origin).dot(downhill), millimetre+speed*step/2)
		})
	})
}

func TestSlidingBallRollsAtFiveSevenths(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		atEachExtreme(t, func(t *testing.T, e extreme) {
			r := e.rig(t, withGravity, aBall(e.half).at(0, e.half, 0).moving(0, 0, 2.8).rough(0.5).flagged(bullet), aFloor().rough(0.5)).run(e.rate)
			assertRate(t, xyz{0, 0, 2}, r.velocity(0), "velocity")
			assertRate(t, xyz{2 / e.half, 0, 0}, r.spin(0), "spin")
		})
	})
}

func TestSlidingIsTheSameInEveryDirection(t *testing.T) {
	atEachExtreme(t, func(t *testing.T, e extreme) {
		for degrees := 0.0; degrees < 360; degrees += 25 {
			way := xyz{math.Cos(degrees * math.Pi / 180), 0, math.Sin(degrees * math.Pi / 180)}
			r := e.rig(t, withGravity, aCube(e.half).at(0, e.half, 0).going(way.times(5)).rough(0.25), aFloor().rough(0.25)).run(e.rate)
			ok := assertNear(t, way.times(2.5), r.velocity(0), 5*perMille, fmt.Sprint("velocity at ", degrees))
			// It stops after v²/2μg, less half a substep's travel.
			end := e.origin.plus(way.times(5 - 5/float64(8*e.rate))).plus(xyz{0, e.half, 0})
			if !assertNear(t, end, r.runToRest(2*e.rate).position(0), 5*2*perMille, fmt.Sprint("stop at ", degrees)) || !ok {
				return
			}
		}
	})
}

func TestBoxRestsOnASlopeUntilItIsTooSteep(t *testing.T) {
	atEachExtreme(t, func(t *testing.T, e extreme) {
		const friction = 0.5 // holds up to 0.4636 rad
		slope, box, _ := onSlope(0.44, friction, e.half, aCube(e.half))
		r := e.rig(t, sleepless, box, slope).run(e.rate)
		settled := r.position(0)
		assertNear(t, e.origin.plus(xyzOf(box.Position)), settled, millimetre+0.44*fallRate/float64(e.rate*e.rate), "after a tick's slip at most")
		assertNear(t, settled, r.run(10*e.rate).position(0), millimetre, "creep")

		slope, box, downhill := onSlope(0.6, friction, e.half, aCube(e.half))
		r = e.rig(t, withGravity, box, slope).run(2) // in which it lands, across a gap left by rounding
		start := r.velocity(0)
		assertRate(t, downhill.times(fallRate*(math.Sin(0.6)-friction*math.Cos(0.6))), r.run(e.rate).velocity(0).minus(start), "gain in a second")
	})
}

func TestHeavyBoxSlidesToAStop(t *testing.T) {
	r := newRig(t, withGravity, aBox(2, 0.5, 2).weighing(10000).at(0, 0.5, 0).moving(10, 0, 0).rough(1), aFloor().rough(1))
	for last := 10.0; r.Tick() < 120; last = max(r.velocity(0)[0], 0) {
		require.LessOrEqual(t, r.run(1).velocity(0)[0], last+rawUnit, "tick %d", r.Tick())
	}
	assert.InEpsilon(t, 5, r.position(0)[0], 0.02)
	assert.True(t, r.AtRest())
}

func TestLargestFrictionActsAsNoLimit(t *testing.T) {
	most := body.MaxFriction.Float64()
	r := newRig(t, withGravity, aBall(2).weighing(2e9).at(0, 2, 0).moving(700, -700, 0).rough(most), aFloor().rough(most)).run(2)
	assertNear(t, xyz{500, 0, 0}, r.velocity(0), 700*perMille, "rolling at once")
}

func TestSpinningBoxIsStoppedByFriction(t *testing.T) {
	r := newRig(t, withGravity, aCube(0.5).at(0, 0.5, 0).spinning(0, 10, 0).rough(0.25), aFloor().rough(0.25)).run(30)
	// It stands on its corners, √½ from its axis, and has 1/6 m² of inertia for each kilogram.
	assert.InDelta(t, 10-0.25*fallRate*math.Sqrt(0.5)*6/2, r.spin(0)[1], 10*perMille)
}

func TestHeadOnImpactsFollowNewton(t *testing.T) {
	for name, shape := range map[string]func(float64) thing{
		"balls": aBall, "cubes": aCube, "bullets": func(r float64) thing { return aBall(r).flagged(true) },
	} {
		for _, restitution := range []float64{0, 0.5, 1} {
			t.Run(fmt.Sprint(name, " e=", restitution), func(t *testing.T) {
				atEachExtreme(t, func(t *testing.T, e extreme) {
					light, one := max(e.mass/3, 0.0001), shape(e.half).bouncy(restitution)
					r := newRig(t, world.Settings{TickRate: e.rate}, one.weighing(light).at(-e.half-0.7, 0, 0).moving(3, 0, 0).movedBy(e.origin),
						one.weighing(3*light).at(e.half, 0, 0).moving(-1, 0, 0).movedBy(e.origin)).run(e.rate / 2)
					assertNear(t, xyz{-3 * restitution, 0, 0}, r.velocity(0), 4*perMille, "light one")
					assertNear(t, xyz{restitution, 0, 0}, r.velocity(1), 4*perMille, "heavy one")
					assertNear(t, xyz{}, r.spin(0).times(e.half), 4*perMille, "spin at its rim")
				})
			})
		}
	}
}

func TestSlowImpactBouncesWhereverInTheTickItFalls(t *testing.T) {
	for name, d := range eachSolid(0.5) {
		for step := range 50 {
			r, hits := newRig(t, weightless, d.bouncy(0.5).at(-0.6-float64(step)/3000, 0, 0).moving(1, 0, 0), aWall(0, 1)), 0
			for range 10 {
				hits += len(r.run(1).Hits())
			}
			require.Equal(t, 1, hits, "%s, step %d", name, step)
			require.True(t, assertRate(t, xyz{-0.5, 0, 0}, r.velocity(0), fmt.Sprint(name, ", step ", step)))
		}
	}
}

func TestCrateOnTheFloorGivesAsFirmABounceAsTheFloor(t *testing.T) {
	for step := range 110 { // the ball falls 11 cm in its last tick
		height := 2 + float64(step)*millimetre
		r := newRig(t, withGravity, aBall(0.1).bouncy(1).weighing(1).at(0, 1.1+height, 0), aCube(0.5).weighing(10).at(0, 0.5, 0), aFloor())
		require.InEpsilon(t, height, nextApex(r, 1.1), 0.03, "step %d", step)
	}
}

func TestFlatLandingNeitherHopsNorSpins(t *testing.T) {
	for _, half := range []xyz{{0.5, 0.5, 0.5}, {1, 0.1, 0.2}, {0.2, 1, 0.3}} {
		for step := range 40 {
			box := aBox(half[0], half[1], half[2]).rough(0.6).at(0, half[1]+0.5+float64(step)/200, 0).moving(0, -10, 0)
			r := newRig(t, withGravity, box, aFloor().rough(0.6)).run(5)
			require.True(t, assertNear(t, xyz{}, r.velocity(0), 10*perMille, fmt.Sprint("velocity of ", half, step)))
			require.True(t, assertNear(t, xyz{}, r.spin(0).times(half.length()), 10*perMille, fmt.Sprint("spin at the corners of ", half, step)))
			require.True(t, assertNear(t, xyz{0, half[1], 0}, r.position(0), millimetre, fmt.Sprint("position of ", half, step)))
		}
	}
}

func TestLightestBouncesOffHeaviest(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		r := newRig(t, weightless, aBall(0.005).weighing(0.0001).bouncy(1).at(51, 3, 4).flagged(bullet), aCube(50).weighing(2e9).moving(5, 0, 0)).run(30)
		assertRate(t, xyz{10, 0, 0}, r.velocity(0), "light one")
		assertNear(t, xyz{5, 0, 0}, r.velocity(1), rawUnit, "heavy one")
	})
}

func TestOffCentreImpactKeepsMomentumAndEnergy(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		r := newRig(t, weightless, aBullet(0.1).at(-1.03, 0.8, 0).moving(4, 0, 0).flagged(bullet), aBox(0.1, 1, 0.1).weighing(3)).run(20)
		// The impulse is 2v/(1/m + 1/M + d²/I).
		inertia := 3 * (1 + 0.01) / 3
		impulse := 8 / (1 + 1.0/3 + 0.64/inertia)
		assertNear(t, xyz{4 - impulse, 0, 0}, r.velocity(0), 4*perMille, "ball")
		assertRate(t, xyz{impulse / 3, 0, 0}, r.velocity(1), "rod")
		assertRate(t, xyz{0, 0, -0.8 * impulse / inertia}, r.spin(1), "rod's spin")
	})
}

// nextApex steps until the ball has bounced and risen, and returns the top of its parabola above resting height.
func nextApex(r *rig, radius float64) float64 {
	for _, sign := range []float64{1, -1} {
		for start := r.Tick(); sign*r.velocity(0)[1] <= 0; r.Step() {
			require.Less(r.t, r.Tick()-start, uint64(1000), "it stopped bouncing")
		}
	}
	fall := r.velocity(0)[1]
	return r.position(0)[1] - radius + fall*fall/(2*fallRate)
}

func apexTolerance(bullet bool, height float64) float64 {
	if bullet {
		return 0.01
	}
	return 0.03 * height
}

func TestElasticBallKeepsItsHeight(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		r := newRig(t, withGravity, aBullet(0.1).at(0, 2.1, 0).flagged(bullet), aFloor())
		for bounce := range 100 {
			require.InDelta(t, 2, nextApex(r, 0.1), apexTolerance(bullet, 2), "apex %d", bounce)
		}
	})
}

func TestElasticBallKeepsItsEnergyForAMinute(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		atEachExtreme(t, func(t *testing.T, e extreme) {
			r := e.rig(t, withGravity, aBall(e.half).bouncy(1).at(0, 2+e.half, 0).flagged(bullet), aFloor())
			for r.Tick() < uint64(60*e.rate) {
				require.InEpsilon(t, 2, nextApex(r, e.origin[1]+e.half), 0.02, "tick %d", r.Tick())
			}
		})
	})
}

func TestApexFollowsRestitutionWhereverInTheTickTheImpactFalls(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		for _, restitution := range []float64{0.3, 0.5, 0.8, 0.95} {
			for step := range 40 {
				fallen := float64(step) / 40 / 60 // seconds, before the first tick
				ball := aBullet(0.1).bouncy(restitution).at(0, 2.1-fallRate*fallen*fallen/2, 0).moving(0, -fallRate*fallen, 0)
				want := 2 * restitution * restitution
				got := nextApex(newRig(t, withGravity, ball.flagged(bullet), aFloor()), 0.1)
				require.InDelta(t, want, got, apexTolerance(bullet, want), "e = %v, step %d", restitution, step)
			}
		}
	})
}

// aTower is a floor and a stack of one-metre cubes, the lowest first.
func aTower(height int) (things []thing) {
	for level := range height {
		things = append(things, aCube(0.5).rough(0.6).at(0, 0.5+float64(level), 0))
	}
	return append(things, aFloor().rough(0.6))
}

func TestTowerStandsForAMinuteWithoutSleep(t *testing.T) {
	r := newRig(t, sleepless, aTower(20)...).run(3600)
	// Contacts are springs of 42 Hz on half a cube's mass, and carry from 1 to 20 cubes.
	const frequency = 2 * math.Pi * 42
	sag, top := 210*fallRate/(frequency*frequency/2), r.position(19)
	assert.InDelta(t, 19.5, top[1], sag, "height")
	assert.Less(t, math.Hypot(top[0], top[2]), sag, "lean")
	assert.True(t, r.AtRest())
	assert.False(t, r.body(19).Asleep)
}

func TestHeavyCubeRestsOnALightOne(t *testing.T) {
	tower := aTower(2)
	tower[0], tower[1] = tower[0].weighing(10), tower[1].weighing(1000)
	r := newRig(t, sleepless, tower...).run(600)
	assertNear(t, xyz{0, 1.5, 0}, r.position(1), 0.05, "heavy cube")
	assert.True(t, r.AtRest())
}

func TestContactsCarryTheWeight(t *testing.T) {
	r := newRig(t, sleepless, aTower(3)...).run(120)
	contacts, err := r.Contacts(r.ids[0], nil)
	require.NoError(t, err)
	require.Len(t, contacts, 2)
	for i, want := range []struct {
		other     int
		up, cubes float64
	}{{1, 1, 2}, {3, -1, 3}} {
		c := contacts[i]
		assert.Equal(t, [2]world.BodyID{r.ids[0], r.ids[want.other]}, [2]world.BodyID{c.Own.Body, c.Other.Body})
		assertNear(t, xyz{0, want.up, 0}, xyzOfDir(c.Normal), perMille, "normal")
		assert.InEpsilon(t, want.cubes*1000*fallRate, c.Force.Float64(), 0.01)
		require.Equal(t, 4, c.Count)
		for _, p := range c.Points {
			assertNear(t, xyz{0.5, 0.5 + want.up/2, 0.5}, xyz{p.X.Abs().Float64(), p.Y.Float64(), p.Z.Abs().Float64()}, 5*millimetre, "corner")
		}
	}
}

func TestEveryShapeComesToRest(t *testing.T) {
	atEachExtreme(t, func(t *testing.T, e extreme) {
		half := min(e.half, 25) // the capsule is twice as long
		for name, d := range eachSolid(half) {
			d = d.rough(0.6).turned(xyz{1, 0, 0}, math.Pi/2).at(0, half+0.5, 0)
			r := e.rig(t, withGravity, d, aFloor().rough(0.6)).runToRest(5 * e.rate)
			sag := fallRate / float64(2*e.rate*e.rate) // contacts are soft, but give less than a tick's fall
			assert.InDelta(t, e.origin[1]+half, r.position(0)[1], millimetre+sag, name)
		}
	})
}

func TestFiltersChooseWhatCollides(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		for _, c := range []struct {
			ball, wall body.Filter
			passes     bool
		}{
			{body.Filter{Ignores: 2}, body.Filter{Layers: 2}, true},
			{body.Filter{}, body.Filter{Ignores: 1}, true},
			{body.Filter{Group: 7}, body.Filter{Group: 7}, true},
			{body.Filter{Ignores: 4, Group: 7}, body.Filter{Layers: 2, Group: 8}, false},
		} {
			r := newRig(t, weightless, aBullet(0.1).moving(100, 0, 0).filtered(c.ball).flagged(bullet), aWall(1, 1.1).filtered(c.wall)).run(5)
			assert.Equal(t, c.passes, r.position(0)[0] > 1, "%+v", c)
		}
	})
}
