package world_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func (d thing) sensing() thing { return d.shaped(func(s *body.Shape) { s.Sensor = true }) }

// assertSensed steps once, and expects events that alternate from the first, at these fractions of the tick.
func (r *rig) assertSensed(began bool, times ...float64) {
	r.t.Helper()
	events := r.run(1).SensorEvents()
	require.Len(r.t, events, len(times))
	for i, e := range events {
		assert.Equal(r.t, began == (i%2 == 0), e.Began)
		assert.InDelta(r.t, times[i], e.Time.Float64(), 1e-4)
	}
}

func TestSensorIsEnteredAndLeftWithinOneTick(t *testing.T) {
	visitors := eachSolid(0.1)
	visitors["bullet"], visitors["kinematic"] = aBullet(0.1), aCube(0.1).kinematic()
	for _, visitor := range visitors {
		r := newRig(t, weightless, aWall(1, 2).sensing(), visitor.moving(600, 0, 0))
		r.assertSensed(true, 0.09, 0.21)
		assert.Equal(t, []world.BodyID{r.ids[0], r.ids[1]}, []world.BodyID{r.SensorEvents()[0].A.Body, r.SensorEvents()[0].B.Body})
		assert.Equal(t, xyz{600, 0, 0}, r.velocity(1))
		r.assertSensed(true)
	}
}

func TestSensorSeesEachLegOfARicochet(t *testing.T) {
	r := newRig(t, weightless, aWall(1, 2).sensing(), aWall(3.1, 4), aWall(-1, -0.1), aBullet(0.1).moving(600, 0, 0))
	r.assertSensed(true, 0.09, 0.21, 0.39, 0.51, 0.69, 0.81, 0.99)
	r.assertSensed(false, 0.11, 0.29, 0.41, 0.59, 0.71, 0.89)
}

func TestSensorPassesMatchSweepsFromBothEnds(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		d := drawQueryDice(rt)
		for range 10 {
			motion, drift := d.vector(1).plus(xyz{16, 0, 0}), d.vector(5)
			sensor := d.solid(0.01, 1.5).kinematic().sensing().going(drift.times(60))
			visitor := d.solid(0.01, 1.5).kinematic().movedBy(d.vector(1).minus(motion.times(0.5))).going(motion.plus(drift).times(60))
			frame := func(s thing, by xyz) *geom.Frame {
				return new(geom.Transform{Position: s.movedBy(by).Position, Rotation: s.Rotation}.Frame())
			}
			moving, target, at := &visitor.Shapes[0].Geometry, &sensor.Shapes[0].Geometry, frame(sensor, xyz{})
			in, hit := collide.Sweep(moving, frame(visitor, xyz{}), motion.fixed(), target, at, fixed.UnitOne)
			out, _ := collide.Sweep(moving, frame(visitor, motion), motion.fixed().Neg(), target, at, fixed.UnitOne)
			events := newRig(t, weightless, sensor, visitor).run(1).SensorEvents()
			gapAt := func(e world.Touch) float64 {
				return collide.Closest(target, at, moving, frame(visitor, motion.times(e.Time.Float64()))).Distance.Float64()
			}
			if !hit && len(events) == 0 {
				continue
			}
			require.Len(rt, events, 2)
			require.InDelta(rt, 0, gapAt(events[0]), 8*rawUnit)
			require.InDelta(rt, 0.0005, gapAt(events[1]), 8*rawUnit)
			if hit {
				require.Less(rt, events[0].Time.Float64(), in.Time.Float64()+1e-4)
				require.Greater(rt, events[1].Time.Float64(), 1-out.Time.Float64())
			}
		}
	})
}

func TestMovingSensorSeesEveryKindOfBody(t *testing.T) {
	carried := compound(aBall(0.5).sensing(), aBall(0.1).at(0, 5, 0))
	for _, sensor := range []thing{aBall(0.5).sensing().kinematic(), carried} {
		for _, still := range []thing{aCube(0.5).static(), aCube(0.5).kinematic(), aCube(0.5).asleep()} {
			r := newRig(t, weightless, sensor.moving(600, 0, 0), still.at(5, 0, 0))
			r.assertSensed(true, 0.4, 0.6)
			assert.True(t, r.body(1).Asleep)
		}
		newRig(t, weightless, sensor.moving(600, 0, 0), aBullet(0.5).at(10, 0, 0).moving(-600, 0, 0)).assertSensed(true, 0.45, 0.55)
		// Their paths cross, at different moments.
		newRig(t, weightless, sensor.moving(600, 0, 0), aBullet(0.5).at(8, 0, -2).moving(0, 0, 600)).assertSensed(true)
	}
}

func TestSensorOnAStruckBodyFollowsItsNewLeg(t *testing.T) {
	carrier := compound(aBall(0.5), aBall(0.5).at(0, 3, 0).sensing()).weighing(2).asleep()
	r := newRig(t, weightless, carrier, aBall(0.5).at(3, 3, 0).static(), aBullet(0.5).at(-3, 0, 0).moving(600, 0, 0))
	r.assertSensed(true, 0.4, 0.6)
}

func TestSpinningSensorSeesEachPass(t *testing.T) {
	r := newRig(t, weightless, aBox(2, 0.1, 0.05).sensing().kinematic().spinning(0, 480, 0), aBall(0.05).at(0, 0, 1.5).static())
	var times []float64
	for pass := range 3 {
		middle, half := (float64(pass)+0.5)*math.Pi, math.Asin(0.1/1.5)
		times = append(times, (middle-half)/8, (middle+half)/8)
	}
	r.assertSensed(true, times...)
}

func TestChangesBetweenStepsAreSensedAtTimeZero(t *testing.T) {
	for _, sensor := range []thing{aCube(2).static().sensing(), aCube(2).kinematic().sensing()} {
		r := newRig(t, weightless, sensor, aBall(0.5).asleep())
		sensed := func(began bool, times ...float64) {
			t.Helper()
			r.restored(r.saved()).assertSensed(began, times...)
			r.decoded(r.Encode(nil)).assertSensed(began, times...)
			r.assertSensed(began, times...)
			r.assertSensed(began)
		}
		sensed(true, 0)
		assert.True(t, r.body(1).Asleep)
		for mover := range 2 {
			r.must(r.Teleport(r.ids[mover], geom.V(1, 0, 0), geom.Quat{}))
			sensed(true)
			r.must(r.Teleport(r.ids[mover], geom.V(90, 0, 0), geom.Quat{}))
			sensed(false, 0)
			for _, x := range []int{0, 90, 0} {
				r.must(r.Teleport(r.ids[mover], geom.V(x, 0, 0), geom.Quat{}))
			}
			sensed(true, 0, 0, 0)
			r.must(r.SetFilter(r.shape(mover), body.Filter{Ignores: 1}))
			sensed(false, 0)
			r.must(r.SetFilter(r.shape(mover), body.Filter{}))
			sensed(true, 0)
		}
		r.must(r.Remove(r.ids[0]))
		sensed(false, 0)
		r.add(sensor)
		sensed(true, 0)
		r.must(r.Remove(r.ids[1]))
		sensed(false, 0)
	}
}

func TestSensorIgnoresItsOwnBodyOtherSensorsAndFellowStatics(t *testing.T) {
	r := newRig(t, weightless, aCube(1).static().sensing(), aCube(1).static(), aCube(1).static().sensing(),
		compound(aCube(1), aCube(2).sensing()).at(20, 0, 0).moving(1, 0, 0), aCube(0.5).kinematic().sensing().at(20, 2, 0))
	r.assertSensed(true)
}

func TestBulletThatEndsInsideASensorLeavesIt(t *testing.T) {
	r := newRig(t, weightless, aWall(1, 9).sensing(), aWall(5, 6), aBullet(0.1).moving(600, 0, 0).until(body.Until{Hits: 1, Remove: true}))
	r.assertSensed(true, 0.09, 1)
}

func TestRestingOnTheBoundaryOfASensorDoesNotFlicker(t *testing.T) {
	for _, settings := range []world.Settings{withGravity, sleepless} {
		for name, s := range eachSolid(0.5) {
			for height := -12.0; height <= 12; height += 3 {
				r := newRig(t, settings, aFloor(), aBox(50, 1, 50).at(0, height*rawUnit-1, 0).static().sensing(), s.at(0, 1.01, 0).rough(0.5).moving(0.2, 0, 0))
				r.run(90)
				events := 0
				for range 100 {
					events += len(r.run(1).SensorEvents())
				}
				assert.LessOrEqual(t, events, 1, "%s at %v", name, height)
			}
		}
	}
	r := newRig(t, weightless, aWall(1, 2).sensing(), aBall(1).kinematic())
	r.assertSensed(true, 0)
	for tick := range 20 {
		r.must(r.SetVelocity(r.ids[1], xyz{0.0003 * 60 * float64(tick%2*2-1), 0, 0}.fixed()))
		r.assertSensed(true)
	}
}

// newSensorHall is a closed room of fast things and of sensors on every kind of body.
func newSensorHall(t testing.TB, d queryDice) *rig {
	r := newRig(t, withGravity, aRoom(5, 1)...)
	for range 5 {
		place := func(s thing) thing { return s.movedBy(d.vector(3.5)) }
		r.add(place(d.solid(0.1, 2).static().sensing()), place(d.solid(0.1, 2).kinematic().sensing().going(d.vector(3)).spinning(0, d.between(0, 30), 1)),
			place(d.solid(0.1, 0.5).going(d.vector(40)).bouncy(0.5)), place(aBullet(0.1).going(d.vector(500))),
			place(compound(aBall(0.3), d.solid(0.1, 1).at(0.5, 0, 0).sensing()).going(d.vector(40))))
	}
	return r
}

func TestSensorEventsAlternateAndMatchWhereShapesAre(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		d := drawQueryDice(rt)
		r := newSensorHall(t, d)
		inside := map[[2]world.ShapeID]bool{}
		for tick := range 12 {
			if tick%3 == 2 {
				r.must(r.Teleport(r.ids[6+d.IntN(25)], d.vector(3).fixed(), geom.Quat{}))
			}
			twin := r.restored(r.saved()).run(1)
			require.True(rt, slices.Equal(twin.SensorEvents(), r.run(1).SensorEvents()) && twin.Hash() == r.Hash(), "a restored world differs")
			for _, e := range r.SensorEvents() {
				key := [2]world.ShapeID{e.A.Shape, e.B.Shape}
				require.NotEqual(rt, inside[key], e.Began, "%v is repeated", e)
				inside[key] = e.Began
			}
			r.eachSensorGap(func(key [2]world.ShapeID, gap float64) {
				require.True(rt, inside[key] && gap < 0.0006 || !inside[key] && gap > 0, "tick %d: %x inside %v at %v", tick, key, inside[key], gap)
			})
		}
	})
}

// eachSensorGap measures from every sensor to every shape that could visit it.
func (r *rig) eachSensorGap(check func(key [2]world.ShapeID, gap float64)) {
	type placedShape struct {
		body.Shape
		id     world.ShapeID
		owner  world.BodyID
		static bool
		frame  geom.Frame
	}
	var all []placedShape
	for id := range r.Bodies() {
		def, _ := r.Def(id)
		ids, _ := r.Shapes(id, nil)
		for i, s := range def.Shapes {
			all = append(all, placedShape{s, ids[i], id, def.Kind == body.Static, geom.Transform{Position: def.Position, Rotation: def.Rotation}.Mul(s.Pose()).Frame()})
		}
	}
	for _, a := range all {
		for _, b := range all {
			if a.Sensor && !b.Sensor && a.owner != b.owner && (!a.static || !b.static) {
				check([2]world.ShapeID{a.id, b.id}, collide.Closest(&a.Geometry, &a.frame, &b.Geometry, &b.frame).Distance.Float64())
			}
		}
	}
}

func TestSensingAllocatesNothing(t *testing.T) {
	r := newSensorHall(t, newQueryDice(8))
	saved, events := r.saved(), 0
	replay := func() {
		r.must(r.Restore(saved))
		for range 30 {
			events += len(r.run(1).SensorEvents())
		}
	}
	replay()
	assert.Zero(t, testing.AllocsPerRun(3, replay))
	assert.Greater(t, events, 1000)
}

func BenchmarkSensors(b *testing.B) {
	for name, sensors := range map[string]int{"none": 0, "100": 100, "100 and 9900 far off": 10000} {
		b.Run(name, func(b *testing.B) {
			r, d := newRig(b, weightless, aRoom(20, 1)...), newQueryDice(9)
			for range 100 {
				r.add(aBullet(0.1).movedBy(d.vector(19)).going(d.vector(50)))
			}
			for i := range sensors {
				r.add(aCube(2).static().sensing().movedBy(d.vector(18)).movedBy(xyz{float64(i / 100 * 50), 0, 0}))
			}
			for b.Loop() {
				r.Step()
			}
		})
	}
}
