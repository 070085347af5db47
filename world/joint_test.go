package world_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

var alongX, alongY, alongZ = geom.V(1, 0, 0), geom.V(0, 1, 0), geom.V(0, 0, 1)

func (r *rig) join(a, b int, def body.Joint) world.JointID {
	r.t.Helper()
	id, err := r.CreateJoint(r.ids[a], r.ids[b], def)
	r.must(err)
	return id
}

func (r *rig) joint(id world.JointID) world.Joint {
	r.t.Helper()
	j, err := r.Joint(id)
	r.must(err)
	return j
}

func (r *rig) gap(id world.JointID) float64 {
	anchors := r.joint(id).Anchors
	return xyzOf(anchors[0]).minus(xyzOf(anchors[1])).length()
}

func xyzOfWide(v geom.WideVec3) xyz { return xyz{v.X.Float64(), v.Y.Float64(), v.Z.Float64()} }

func limits(lower, upper float64) *body.Limit {
	return &body.Limit{Lower: toQ(lower), Upper: toQ(upper)}
}

// aPost is something to hang things from, out of their way.
func aPost() thing { return aCube(1).at(0, 0, -500).static() }

// period returns the mean time between a value's upward crossings of zero, and its peak in the last cycle.
func (r *rig) period(cycles int, value func() float64) (period, peak float64) {
	r.t.Helper()
	var crossings []float64
	for tick, before := 1, value(); len(crossings) <= cycles; tick++ {
		require.Less(r.t, tick, 20000, "it does not oscillate")
		r.Step()
		now := value()
		if len(crossings) == cycles {
			peak = max(peak, now)
		}
		if before < 0 && now >= 0 {
			crossings = append(crossings, (float64(tick)-now/(now-before))/60)
		}
		before = now
	}
	return (crossings[cycles] - crossings[0]) / float64(cycles), peak
}

// weights spans the supported sizes and masses, with anchors from within the body to far outside it.
var weights = []struct{ radius, mass, arm float64 }{
	{0.005, 0.0001, 0.05}, {0.01, 0.004, 2}, {0.005, 1000, 20}, {0.2, 30, 1}, {1, 1, 0.5}, {40, 2e9, 60},
}

func eachWeight(t *testing.T, test func(t *testing.T, ball thing, mass, arm, gyration float64)) {
	for _, w := range weights {
		t.Run(fmt.Sprint(w), func(t *testing.T) {
			ball := aBall(w.radius).weighing(w.mass)
			m := newRig(t, weightless, ball).mass(0)
			test(t, ball, m.Mass.Float64(), w.arm, math.Sqrt(m.Inertia.X.Float64()))
		})
	}
}

func TestPendulumKeepsItsPeriodAndSwing(t *testing.T) {
	const angle = 0.5
	eachWeight(t, func(t *testing.T, ball thing, _, arm, gyration float64) {
		ball = ball.at(arm*math.Sin(angle), -arm*math.Cos(angle), 0)
		for _, def := range []body.Joint{
			{Kind: body.Ball}, {Kind: body.Ball, Axis: alongY, Cone: fixed.One}, {Kind: body.Hinge, Axis: alongZ},
			{Kind: body.Distance, AnchorB: ball.Position}, {Kind: body.Distance, AnchorB: ball.Position, Limit: limits(0, arm)},
		} {
			r := newRig(t, sleepless, aPost(), ball)
			id, length := r.join(0, 1, def), arm
			if def.Kind != body.Distance {
				length += gyration * gyration / arm
			}
			period, peak := r.period(3, func() float64 { return r.position(1)[0] })
			want := 2 * math.Pi * math.Sqrt(length/fallRate) * (1 + angle*angle/16 + 11*math.Pow(angle, 4)/3072)
			assert.InEpsilon(t, want, period, 0.004, "period on a %v", def.Kind)
			assert.InEpsilon(t, arm*math.Sin(angle), peak, 0.02, "swing on a %v", def.Kind)
			assert.InDelta(t, def.AnchorB.Length().Float64(), r.gap(id), millimetre/2, "gap of a %v", def.Kind)
		}
	})
}

func TestWhirledWeightKeepsItsSpeedAndPullsItsLoad(t *testing.T) {
	eachWeight(t, func(t *testing.T, ball thing, mass, arm, _ float64) {
		const spin = 10
		ball = ball.at(arm, 0, 0).moving(0, spin*arm, 0).spinning(0, 0, spin)
		for _, def := range []body.Joint{{Kind: body.Ball}, {Kind: body.Hinge, Axis: alongZ}, {Kind: body.Distance, AnchorB: ball.Position}} {
			r := newRig(t, weightless, aPost(), ball)
			id := r.join(0, 1, def)
			r.run(600)
			assert.InEpsilon(t, arm, r.position(1).length(), 0.005, "radius on a %v", def.Kind)
			assert.InEpsilon(t, spin*arm, r.velocity(1).length(), 0.01, "speed on a %v", def.Kind)
			if load := mass * spin * spin * arm; load < 2e9 {
				assert.InEpsilon(t, load, -xyzOfWide(r.joint(id).Force).dot(r.position(1))/arm, 0.02, "force on a %v", def.Kind)
			}
		}
	})
}

func TestSpringsRingAtTheirFrequency(t *testing.T) {
	eachWeight(t, func(t *testing.T, ball thing, _, arm, _ float64) {
		spring, reach := body.Spring{Hertz: 2 * fixed.One}, arm/10
		slid, turned := ball.at(arm, 0, 0).moving(4*math.Pi*reach, 0, 0), ball.at(arm, 0, 0).moving(0, 4*math.Pi*reach, 0).spinning(0, 0, 0.4*math.Pi)
		for _, c := range []struct {
			def  body.Joint
			ball thing
			axis int
		}{
			{body.Joint{Kind: body.Slider, Axis: alongX}, slid, 0}, {body.Joint{Kind: body.Distance, AnchorB: slid.Position}, slid, 0},
			{body.Joint{Kind: body.Wheel, Anchor: slid.Position, Axis: alongX, Axle: alongZ}, slid, 0},
			{body.Joint{Kind: body.Hinge, Axis: alongZ}, turned, 1}, {body.Joint{Kind: body.Ball}, turned, 1}, {body.Joint{Kind: body.Weld}, turned, 1},
		} {
			r := newRig(t, weightless, aPost(), c.ball)
			c.def.Spring = spring
			r.join(0, 1, c.def)
			period, peak := r.period(4, func() float64 { return r.position(1).minus(xyz{arm})[c.axis] })
			assert.InEpsilon(t, 0.5, period, 0.002, "period of a %v", c.def.Kind)
			assert.InEpsilon(t, reach, peak, 0.06, "reach of a %v", c.def.Kind)
		}
	})
}

func TestDampedSpringSagsAndFollowsItsTarget(t *testing.T) {
	for _, hertz := range []float64{1, 5, 1000} {
		r := newRig(t, sleepless, aPost(), aCube(0.5))
		spring := body.Spring{Hertz: toQ(hertz), DampingRatio: fixed.One}
		id, sag := r.join(0, 1, body.Joint{Kind: body.Slider, Axis: alongY, Spring: spring}), fallRate/(4*math.Pi*math.Pi*hertz*hertz)
		for range 180 {
			require.Greater(t, r.run(1).position(1)[1], -sag-millimetre/10, "it overshot at %v Hz", hertz)
		}
		assert.InDelta(t, -sag, r.position(1)[1], millimetre/10)
		spring.Target = 2 * fixed.One
		r.must(r.SetSpring(id, spring))
		assert.InDelta(t, 2-sag, r.run(180).joint(id).Position.Float64(), millimetre/10)
		assertRate(t, xyz{0, 1000 * fallRate, 0}, xyzOfWide(r.joint(id).Force), "force")
	}
}

func TestMotorsAccelerateAtTheirForceAndHoldTheirSpeed(t *testing.T) {
	eachWeight(t, func(t *testing.T, ball thing, mass, arm, gyration float64) {
		for _, kind := range []body.JointKind{body.Hinge, body.Ball, body.Slider} {
			inertia := mass * (arm*arm + gyration*gyration)
			if kind == body.Slider {
				inertia = mass
			}
			force := min(2*inertia, 2e9)
			r := newRig(t, weightless, aPost(), ball.at(arm, 0, 0))
			id := r.join(0, 1, body.Joint{Kind: kind, Axis: alongZ, Motor: body.Motor{Speed: 3 * fixed.One, MaxForce: toWide(force)}})
			speed := func() float64 {
				if kind == body.Slider {
					return r.velocity(1)[2]
				}
				assert.InDelta(t, r.velocity(1).length()/arm, r.joint(id).Spin.Float64(), 0.005)
				return r.velocity(1).length() / arm
			}
			r.run(60)
			assert.InEpsilon(t, force/inertia, speed(), 0.01, "a %v after a second", kind)
			if r.run(180); force/inertia >= 1 {
				assert.InEpsilon(t, 3, speed(), 0.002, "a %v at speed", kind)
			}
		}
	})
}

func TestMotorDrivesAHingeThroughManyTurns(t *testing.T) {
	for _, speed := range []float64{0.01, 20, -200} {
		r := newRig(t, withGravity, aPost(), aBox(0.5, 0.1, 0.2).turned(xyz{0, 0, 1}, 1))
		id := r.join(0, 1, body.Joint{Kind: body.Hinge, Axis: alongZ, Motor: body.Motor{Speed: toQ(speed), MaxForce: fixed.WideMax}})
		assert.InEpsilon(t, speed*60, r.run(3600).joint(id).Angle.Float64(), perMille)
		assert.Less(t, r.gap(id), millimetre/10)
		assert.Less(t, r.joint(id).Swing.Float64(), 0.001)
	}
}

func TestLimitsStopAtTheirValues(t *testing.T) {
	eachWeight(t, func(t *testing.T, ball thing, _, arm, _ float64) {
		for _, stop := range []float64{-0.5, 1} {
			for _, kind := range []body.JointKind{body.Hinge, body.Ball, body.Slider} {
				r := newRig(t, weightless, aPost(), ball.at(arm, 0, 0))
				motor := body.Motor{Speed: toQ(4 * stop), MaxForce: fixed.WideMax}
				if kind != body.Slider {
					r.must(r.SetVelocity(r.ids[1], xyz{0, 4 * stop * arm, 0}.fixed()))
					r.must(r.SetSpin(r.ids[1], xyz{0, 0, 4 * stop}.fixed()))
					motor = body.Motor{}
				}
				id, farthest := r.join(0, 1, body.Joint{Kind: kind, Axis: alongZ, Limit: limits(-0.5, 1), Motor: motor}), 0.0
				for range 30 {
					value := r.run(1).joint(id).Angle.Float64()
					if kind == body.Slider {
						value = r.joint(id).Position.Float64()
					}
					farthest = max(farthest, value/stop)
				}
				assert.InDelta(t, 1, farthest, 0.002, "a %v at %v", kind, stop)
			}
		}
	})
}

func TestLimitsBearAWeight(t *testing.T) {
	for name, def := range map[string]body.Joint{
		"hinge": {Kind: body.Hinge, Axis: alongZ, Limit: limits(-0.5, 0)},
		"cone":  {Kind: body.Ball, Axis: alongX, Cone: toQ(0.5)},
		"twist": {Kind: body.Ball, Axis: alongZ, Limit: limits(-0.5, 0)},
	} {
		r := newRig(t, withGravity, aPost(), aBall(0.2).weighing(3).at(2, 0, 0))
		id := r.join(0, 1, def)
		r.runToRest(300)
		assertNear(t, xyz{2 * math.Cos(0.5), -2 * math.Sin(0.5), 0}, r.position(1), millimetre, name)
		assertRate(t, xyz{0, 3 * fallRate, 0}, xyzOfWide(r.joint(id).Force), name)
		assertRate(t, xyz{0, 0, 6 * fallRate * math.Cos(0.5)}, xyzOfWide(r.joint(id).Torque), name)
	}
}

func TestHingeLimitMayLieBeyondATurn(t *testing.T) {
	r := newRig(t, withGravity, aPost(), aCube(0.5))
	id := r.join(0, 1, body.Joint{Kind: body.Hinge, Axis: alongX, Limit: limits(0, 20), Motor: body.Motor{Speed: 9 * fixed.One, MaxForce: fixed.WideMax}})
	assert.InDelta(t, 20, r.runToRest(300).joint(id).Angle.Float64(), 0.001)
}

func TestWeldCarriesAWeightAndBreaksAtItsLoad(t *testing.T) {
	eachWeight(t, func(t *testing.T, ball thing, mass, arm, _ float64) {
		gravity := min(fallRate, 1e9/mass/arm)
		settings := world.Settings{Gravity: xyz{0, -gravity, 0}.fixed()}
		weight := -mass * settings.Gravity.Y.Float64()
		for _, strength := range []float64{0.98, 1.02} {
			for _, def := range []body.Joint{{BreakForce: toWide(strength * weight)}, {BreakTorque: toWide(strength * weight * arm)}} {
				r := newRig(t, settings, aPost(), ball.at(arm, 0, 0))
				def.Kind, def.UserData = body.Weld, 7
				id := r.join(0, 1, def)
				var breaks []world.Break
				for range 20 {
					breaks = append(breaks, r.run(1).Breaks()...)
				}
				if strength < 1 {
					assert.Equal(t, []world.Break{{Joint: id, A: r.ids[0], B: r.ids[1], UserData: 7}}, breaks)
					assert.False(t, r.HasJoint(id))
					assert.InEpsilon(t, -gravity/3, r.velocity(1)[1], 0.06)
					continue
				}
				require.Empty(t, breaks)
				assertNear(t, xyz{arm, 0, 0}, r.position(1), millimetre/5, "position")
				assertNear(t, xyz{0, 1, 0}, xyzOfWide(r.joint(id).Force).times(1/weight), 0.03, "force")
				assertNear(t, xyz{0, 0, 1}, xyzOfWide(r.joint(id).Torque).times(1/weight/arm), 0.03, "torque")
			}
		}
	})
}

func TestWeakJointDoesNotStopACannonball(t *testing.T) {
	r := newRig(t, weightless, aPost(), aBall(0.1).weighing(10).moving(30, 0, 0))
	r.join(0, 1, body.Joint{Kind: body.Ball, BreakForce: toWide(240)})
	assert.Len(t, r.run(1).Breaks(), 1)
	assert.InDelta(t, 29.9, r.velocity(1)[0], 0.01, "240 N for one substep")
}

func TestFastWheelStaysOnItsAxleAndSteers(t *testing.T) {
	for _, torque := range []fixed.Wide{0, toWide(5000)} {
		r := newRig(t, withGravity, aPost(), aCapsule(0.3, 0.05).turned(xyz{1, 0, 0}, math.Pi/2).weighing(20))
		id := r.join(0, 1, body.Joint{
			Kind: body.Wheel, Axis: alongY, Axle: alongZ, Motor: body.Motor{Speed: 200 * fixed.One, MaxForce: toWide(500)},
			Spring: body.Spring{Hertz: fixed.One, DampingRatio: fixed.One}, Limit: limits(-0.1, 0.1), Steering: body.Steering{MaxTorque: torque},
		})
		r.run(120).must(r.SetSteering(id, body.Steering{Angle: toQ(0.5), MaxTorque: torque}))
		before := r.run(120).joint(id).Angle
		now := r.run(60).joint(id)
		assertRate(t, xyz{200 * math.Sin(0.5), 0, 200 * math.Cos(0.5)}, r.spin(1), "spin")
		assertNear(t, xyz{0, -0.1, 0}, r.position(1), millimetre, "position")
		assert.InDelta(t, 0.5, now.Steering.Float64(), 0.001)
		assert.InEpsilon(t, 200, (now.Angle - before).Float64(), perMille)
	}
}

func TestCarDrivesAndTurns(t *testing.T) {
	r := newRig(t, withGravity, aFloor().rough(1), aBox(2, 0.25, 0.8).weighing(800).at(0, 0.7, 0))
	var wheels []world.JointID
	for _, at := range []xyz{{1.5, 0.4, 1}, {1.5, 0.4, -1}, {-1.5, 0.4, 1}, {-1.5, 0.4, -1}} {
		wheels = append(wheels, r.join(1, r.add(aBall(0.4).weighing(25).rough(1).movedBy(at)), body.Joint{
			Kind: body.Wheel, Anchor: at.fixed(), Axis: alongY, Axle: alongZ, Limit: limits(-0.2, 0.2),
			Spring: body.Spring{Hertz: 5 * fixed.One, DampingRatio: 2 * fixed.One},
		}))
	}
	r.runToRest(300)
	for _, id := range wheels[2:] {
		r.must(r.SetMotor(id, body.Motor{Speed: -10 * fixed.One, MaxForce: toWide(400)}))
	}
	assertNear(t, xyz{4, 0, 0}, r.run(300).velocity(1), 0.02, "velocity")
	for _, id := range wheels[:2] {
		r.must(r.SetSteering(id, body.Steering{Angle: toQ(0.1)}))
	}
	r.must(r.SetMotor(wheels[2], body.Motor{}))
	r.run(120)
	assert.InEpsilon(t, r.velocity(1).length()*math.Tan(0.1)/3, r.spin(1)[1], 0.05, "rate of turn")
}

func TestJointsKeepMomentum(t *testing.T) {
	for kind := body.Ball; kind <= body.Wheel; kind++ {
		r := newRig(t, weightless, aBox(0.2, 0.4, 0.6).weighing(5).spinning(1, 2, 3), aCapsule(0.1, 0.4).weighing(2).at(1, 0.5, 0).moving(0, 1, 2))
		def := body.Joint{Kind: kind, Anchor: xyz{0.5, 0.2, 0.1}.fixed(), Axis: geom.V(1, 1, 0), Spring: body.Spring{Hertz: fixed.One}}
		switch kind {
		case body.Distance:
			def.AnchorB = xyz{1, 0.8, 0}.fixed()
		case body.Wheel:
			def.Axle = alongZ
		default:
		}
		r.join(0, 1, def)
		linear, angular, energy := r.totals()
		gotLinear, gotAngular, gotEnergy := r.run(600).totals()
		assertRate(t, linear, gotLinear, kind.String())
		assertNear(t, angular, gotAngular, 0.01*angular.length(), kind.String())
		assert.Less(t, gotEnergy, energy, kind)
	}
}

func TestKinematicBodyCarriesWhatIsWeldedToIt(t *testing.T) {
	for _, order := range [][2]int{{0, 1}, {1, 0}} {
		r := newRig(t, withGravity, aBall(0.005).kinematic().moving(1, 0, 0).spinning(0, 1, 0), aBox(3, 0.1, 3).at(4, 0, 0))
		r.join(order[0], order[1], body.Joint{Kind: body.Weld})
		assertNear(t, xyz{2 + 4*math.Cos(2), 0, -4 * math.Sin(2)}, r.run(120).position(1), 2*millimetre, "position")
	}
}

// aChain hangs 15 links that pass through each other from the origin. The last is 30 times as heavy as each of the others.
func aChain(r *rig, kind body.JointKind, link, mass float64, along xyz) (joints []world.JointID) {
	previous := r.add(aPost())
	for i := range 15 {
		next := aCapsule(link/8, link*3/8).turned(xyz{0, 0, 1}, math.Atan2(-along[0], along[1])).weighing(mass)
		if i == 14 {
			next = next.weighing(30 * mass)
		}
		added := r.add(next.filtered(body.Filter{Group: 1}).movedBy(along.times(link * (float64(i) + 0.5))))
		joints = append(joints, r.join(previous, added, body.Joint{Kind: kind, Anchor: along.times(link * float64(i)).fixed(), Axis: alongZ}))
		previous = added
	}
	return joints
}

func TestChainWithAHeavyEndBarelyStretches(t *testing.T) {
	for _, c := range []struct{ link, mass float64 }{{0.1, 0.001}, {0.25, 0.2}, {0.5, 1}, {1, 50}, {20, 1e7}} {
		for _, kind := range []body.JointKind{body.Ball, body.Hinge} {
			for name, along := range map[string]xyz{"hanging": {0, -1, 0}, "swinging": {0.6, -0.8, 0}, "dropped": {1, 0, 0}} {
				r := newRig(t, sleepless)
				joints, worst := aChain(r, kind, c.link, c.mass, along), 0.0
				for range 240 {
					r.Step()
					sum := 0.0
					for _, id := range joints {
						sum += r.gap(id)
					}
					worst = max(worst, sum)
				}
				assert.Less(t, worst/(15*c.link), 0.01, "%v links of %v, %s", kind, c, name)
			}
		}
	}
}
