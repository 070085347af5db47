package world_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/world"
)

// eachMissile returns every shape, and a bullet, all of 1 kg and with this inscribed radius.
func eachMissile(radius float64) map[string]thing {
	missiles := eachSolid(radius)
	missiles["bullet"], missiles["rod"] = aBall(radius).flagged(true), aBox(radius, 8*radius, radius)
	for name, d := range missiles {
		missiles[name] = d.weighing(1)
	}
	return missiles
}

func TestNoShapeGetsThroughAThinWall(t *testing.T) {
	for name, missile := range eachMissile(0.05) {
		r := newRig(t, weightless, aWall(5, 5.02))
		for offset := range 1000 {
			n := float64(offset)
			d := missile.bouncy(1).at(4.5-n/100, 0, 0).moving(600, 0, 0)
			if offset%2 == 1 {
				d = d.turned(xyz{1, math.Sin(n), math.Cos(n)}, n).spinning(0, 300*math.Sin(3*n), 300*math.Cos(3*n))
			}
			i := r.add(d)
			energy := r.velocity(i).dot(r.velocity(i)) + r.ownMomentum(i).dot(r.spin(i))
			for range 4 {
				require.Less(t, r.run(1).position(i)[0], 5.0, "%s from offset %d", name, offset)
			}
			require.Less(t, r.velocity(i).dot(r.velocity(i))+r.ownMomentum(i).dot(r.spin(i)), 1.03*energy, "%s from offset %d", name, offset)
			r.must(r.Remove(r.ids[i]))
		}
	}
}

func TestUnflaggedBallStaysInItsCorridor(t *testing.T) {
	r := newRig(t, weightless, append(aCorridor(0.05, 1), aBullet(0.05).flagged(false).at(0.25, 0, 0).moving(600, 0, 0))...)
	for range 200 {
		require.InDelta(t, 0.5, r.run(1).position(2)[0], 0.525+4*rawUnit)
	}
	assert.InEpsilon(t, 600, r.velocity(2).length(), perMille)
}

func TestFastBodiesDoNotPassThroughEachOther(t *testing.T) {
	for name, missile := range eachMissile(0.05) {
		for offset := range 20 {
			one := missile.bouncy(1)
			r := newRig(t, weightless, one.at(-2-float64(offset)/2, 0, 0).moving(300, 0, 0), one.at(2, 0, 0).moving(-300, 0, 0)).run(3)
			require.Less(t, r.position(0)[0], r.position(1)[0], name)
			require.True(t, assertRate(t, xyz{-300, 0, 0}, r.velocity(0), name))
		}
	}
}

func TestFastBodyDoesNotPassThroughAThinDynamicPlate(t *testing.T) {
	for name, missile := range eachMissile(0.05) {
		for _, mass := range []float64{0.01, 1, 1000} {
			for _, speed := range []float64{30, 300, 1900} {
				for offset := range 10 {
					plate := aBox(0.005, 2, 2).weighing(mass)
					plate.Asleep = offset%2 == 0
					r := newRig(t, weightless, missile.at(-0.2-speed/600*float64(offset), 0, 0).moving(speed, 0, 0), plate)
					what := fmt.Sprintf("%s at %v m/s on %v kg, offset %d", name, speed, mass, offset)
					for range 5 {
						require.Less(t, r.run(1).position(0)[0], r.position(1)[0], what)
					}
					momentum, _, energy := r.totals()
					require.True(t, assertRate(t, xyz{speed, 0, 0}, momentum, what))
					// With no bounce they go on together.
					require.InEpsilon(t, speed*speed/2/(1+mass), energy, 0.03, what)
				}
			}
		}
	}
}

func TestKinematicWallSweepsUpEverything(t *testing.T) {
	for name, d := range eachMissile(0.05) {
		for _, asleep := range []bool{false, true} {
			d.Asleep = asleep
			r := newRig(t, weightless, d, aWall(-7, -6.98).kinematic().moving(300, 0, 0))
			for range 10 {
				require.Greater(t, r.run(1).position(0)[0], r.position(1)[0], name)
			}
			assertRate(t, xyz{300, 0, 0}, r.velocity(0), name)
		}
	}
}

func TestFastBladeHitsWhatItSweeps(t *testing.T) {
	for name, d := range eachMissile(0.05) {
		for _, blade := range []thing{aBox(2, 0.01, 1).kinematic(), aBox(2, 0.01, 1).weighing(1000)} {
			r := newRig(t, weightless, d.turned(xyz{1, 0, 0}, math.Pi/2).at(0, 1, 0), blade.spinning(0, 0, 180)).run(2)
			assert.Greater(t, r.velocity(0).length(), 90.0, "%s and a %v blade", name, blade.Kind)
		}
	}
}

func TestPressingDoesNotPushABallThroughAWall(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		ball, press := aBall(0.5).weighing(1).at(-0.5, 0, 0).flagged(bullet), aCube(1).weighing(1000).at(-2, 0, 0)
		for name, c := range map[string]struct {
			things  []thing
			impulse float64
		}{"alone": {[]thing{ball}, 100}, "by a box": {[]thing{ball, press}, 100}, "hard by a box": {[]thing{ball, press}, 100000}} {
			r := newRig(t, weightless, append(c.things, aWall(0, 0.02))...)
			for range 600 {
				r.must(r.ApplyImpulse(r.ids[len(c.things)-1], xyz{c.impulse, 0, 0}.wide()))
				require.Less(t, r.run(1).position(0)[0], -0.25+millimetre, "%s: its core is in the wall in tick %d", name, r.Tick())
			}
		}
	})
}

func TestCrushedBodyStaysOnItsSideOfAStaticWall(t *testing.T) {
	for name, d := range eachMissile(0.1) {
		for _, speed := range []float64{0.5, 10, 100} {
			r, crushed := newRig(t, weightless, d.at(-0.2, 0, 0), aWall(0, 0.02), aBox(1, 2, 2).at(-1.5, 0, 0).kinematic().moving(speed, 0, 0)), false
			for r.position(2)[0] < -1 {
				require.Less(t, r.run(1).position(0)[0], -0.05+millimetre, "%s at %v m/s", name, speed)
				crushed = crushed || slices.Contains(r.noticed(0), world.Crushed)
			}
			assert.True(t, crushed, "%s at %v m/s", name, speed)
			assert.Equal(t, xyz{speed, 0, 0}, r.velocity(2))
			for r.position(2)[0] < 2 {
				require.Negative(t, r.run(1).position(0)[0], "%s at %v m/s, as the press goes on", name, speed)
			}
		}
	}
}

func TestPushedBodyWithRoomIsNotCrushed(t *testing.T) {
	for name, d := range eachMissile(0.1) {
		r := newRig(t, withGravity, d.at(0, 0.8, 0), aFloor(), aCube(1).at(-3, 1, 0).kinematic().moving(5, 0, 0))
		for range 120 {
			require.NotContains(t, r.run(1).noticed(0), world.Crushed, name)
		}
		assert.Greater(t, r.position(0)[0], 8.0, name)
	}
}

func TestNearMissChangesNothing(t *testing.T) {
	const radius = 0.0135
	for name, missile := range eachMissile(radius) {
		for _, speed := range []float64{5, 300} {
			for offset := range 50 {
				for _, obstacle := range []thing{aCube(0.5).static(), aCube(0.5)} {
					// The cube stands on an edge, so the missile passes its top edge; long ones lie along that edge.
					missile := missile.turned(xyz{1, 0, 0}, math.Pi/2).at(-1-speed/60*float64(offset)/50, math.Sqrt(0.5)+radius+millimetre, 0)
					r := newRig(t, weightless, missile.moving(speed, 0, 0), obstacle.turned(xyz{0, 0, 1}, math.Pi/4))
					for r.position(0)[0] < 1 {
						r.Step()
						require.Zero(t, len(r.Hits())+len(r.ContactEvents()), "%s at %v m/s, offset %d", name, speed, offset)
					}
					require.Equal(t, [2]xyz{{speed, 0, 0}}, [2]xyz{r.velocity(0), r.spin(0)}, "%s at %v m/s, offset %d", name, speed, offset)
				}
			}
		}
	}
}

// eachSeam returns floors whose tops are at y = 0, with a join along x = 0.
func eachSeam() map[string][]thing {
	left, right := aBox(40, 1, 1).at(-40, -1, 0), aBox(40, 1, 1).at(40, -1, 0)
	return map[string][]thing{
		"seam":      {left.static(), right.static()},
		"T-join":    {left.static(), right.at(40, -1, 1).static(), right.at(40, -1, -1).static()},
		"thin":      {aBox(50, 0.001, 1).at(-50, -0.001, 0).static(), aBox(50, 0.001, 1).at(50, -0.001, 0).static()},
		"step of 2": {left.static(), right.at(40, -1+2*rawUnit, 0).static()},
		"gap of 2":  {left.static(), right.at(40+2*rawUnit, -1, 0).static()},
		"one body":  {compound(left, right).kinematic()},
	}
}

func TestBodiesCrossSeamsWithoutABump(t *testing.T) {
	const radius = 0.1
	for seam, floor := range eachSeam() {
		for name, d := range map[string]thing{
			"ball": aBall(radius), "bullet": aBall(radius).flagged(true), "box": aCube(radius), "turned box": aCube(radius).turned(xyz{0, 1, 0}, 0.5),
			"capsule end on": aCapsule(radius, 0.2).turned(xyz{0, 0, 1}, math.Pi/2), "capsule side on": aCapsule(radius, 0.2).turned(xyz{1, 0, 0}, math.Pi/2),
		} {
			t.Run(seam+"/"+name, func(t *testing.T) {
				for _, speed := range []float64{0.5, 5, 100} {
					for offset := range 8 {
						start := d.at(-0.4-speed/60*(10+float64(offset)/8), radius, 0).moving(speed, 0, 0)
						r := newRig(t, withGravity, append([]thing{start}, floor...)...).run(8)
						for r.position(0)[0] < 0.4+speed/30 {
							// It rides a little sunk, and less so where more contacts share its weight.
							rise := r.run(1).position(0)[1] - radius
							require.True(t, rise > -millimetre && rise < millimetre/10, "it rose by %v at %v m/s, offset %d", rise, speed, offset)
							require.InEpsilon(t, speed, r.velocity(0)[0], perMille, "offset %d", offset)
							require.Empty(t, r.Hits(), "at %v m/s, offset %d", speed, offset)
						}
					}
				}
			})
		}
	}
}

func TestBallRollsOverASeam(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		block := aCube(1).static().rough(0.6)
		r := newRig(t, withGravity, aBall(0.1).rough(0.6).at(-1.5, 0.1, 0).moving(5, 0, 0).spinning(0, 0, -50).flagged(bullet), block.at(-1, -1, 0), block.at(1, -1, 0))
		for range 36 {
			require.Less(t, r.run(1).position(0)[1], 0.1+millimetre/10)
		}
		assertRate(t, xyz{5, 0, 0}, r.velocity(0), "velocity")
	})
}

func TestShotOntoASeamReflectsOnce(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		for seam, floor := range eachSeam() {
			for _, miss := range []float64{0, rawUnit, -rawUnit, 0.001, -0.001, 0.02, -0.02} {
				r := newRig(t, weightless, append(floor, aBullet(0.1).at(miss-0.25, 0.35, 0).moving(30, -30, 0).flagged(bullet))...)
				if hits := len(r.run(1).Hits()) + len(r.run(1).Hits()); bullet {
					assert.Equal(t, 1, hits, "%s, off by %v", seam, miss)
				}
				assertRate(t, xyz{30, 30, 0}, r.velocity(len(floor)), fmt.Sprint(seam, ", off by ", miss))
			}
		}
	})
}

func TestRealStepIsNotSmoothedAway(t *testing.T) {
	for name, d := range eachSolid(0.1) {
		d = d.turned(xyz{1, 0, 0}, math.Pi/2).at(-1, 0.1, 0).moving(1, 0, 0)
		r := newRig(t, withGravity, d, aBox(5, 1, 1).at(-5, -1, 0).static(), aBox(5, 1, 1).at(5, -0.92, 0).static()).run(120)
		assert.Negative(t, r.position(0)[0], name)
	}
}
