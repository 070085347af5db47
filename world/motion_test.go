package world_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// extreme is a corner of the supported range.
type extreme struct {
	half, mass float64
	origin     xyz
	rate       int
}

func atEachExtreme(t *testing.T, test func(*testing.T, extreme)) {
	const least = 328 * rawUnit // 5 mm, as it is stored
	far := xyz{15000, -15000, 15000}
	for name, e := range map[string]extreme{
		"one metre":     {0.5, 1000, xyz{}, 60},
		"smallest":      {least, 0.0001, xyz{}, 60},
		"largest":       {50, 2e9, xyz{}, 60},
		"small heavy":   {least, 1000, xyz{}, 60},
		"large light":   {50, 100, xyz{}, 60},
		"far":           {0.5, 1000, far, 60},
		"20 Hz":         {0.5, 1000, xyz{}, 20},
		"240 Hz":        {0.5, 1000, xyz{}, 240},
		"small far 20":  {least, 0.0001, far, 20},
		"small far 240": {least, 0.0001, far, 240},
		"large far 20":  {50, 2e9, far, 20},
		"large far 240": {50, 2e9, far, 240},
	} {
		t.Run(name, func(t *testing.T) { test(t, e) })
	}
}

// rig gives every dynamic thing the extreme's mass, and moves all to its origin.
func (e extreme) rig(t *testing.T, settings world.Settings, things ...thing) *rig {
	settings.TickRate = e.rate
	r := newRig(t, settings)
	for _, d := range things {
		if d.Kind == body.Dynamic {
			d = d.weighing(e.mass)
		}
		r.add(d.movedBy(e.origin))
	}
	return r
}

func TestFreeFallIsAParabola(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		atEachExtreme(t, func(t *testing.T, e extreme) {
			r := e.rig(t, withGravity, aBall(e.half).moving(3, 4, -5).flagged(bullet)).run(2 * e.rate)
			assertNear(t, e.origin.plus(xyz{6, 8 - 2*fallRate, -10}), r.position(0), rawUnit, "position")
			assertNear(t, xyz{3, 4 - 2*fallRate, -5}, r.velocity(0), rawUnit, "velocity")
		})
	})
}

func TestGravityCanBeScaledAndChanged(t *testing.T) {
	balloon := aBall(0.5)
	balloon.GravityScale = new(toQ(-0.5))
	r := newRig(t, withGravity, balloon).run(60)
	assertNear(t, xyz{0, 5, 0}, r.velocity(0), rawUnit, "rising")
	r.must(r.SetGravityScale(r.ids[0], toQ(2)))
	r.must(r.SetGravity(geom.V(3, 0, 0)))
	assertNear(t, xyz{6, 5, 0}, r.run(60).velocity(0), rawUnit, "sideways")
}

func TestOneRawUnitASecondStillDriftsAndSpins(t *testing.T) {
	atEachExtreme(t, func(t *testing.T, e extreme) {
		const seconds = 30
		r := e.rig(t, weightless, aCube(e.half).moving(rawUnit, 0, -rawUnit).spinning(0, rawUnit, 0)).run(seconds * e.rate)
		assertNear(t, e.origin.plus(xyz{seconds * rawUnit, 0, -seconds * rawUnit}), r.position(0), rawUnit, "position")
		// A tick rounds each part of the quaternion, which holds half the angle, by up to 2⁻³¹.
		assert.InDelta(t, seconds*rawUnit, 2*r.body(0).Rotation.Y.Float64(), float64(seconds*e.rate)/(1<<30))
	})
}

func TestSteadySpinTurnsByTheRightAngle(t *testing.T) {
	atEachExtreme(t, func(t *testing.T, e extreme) {
		rate := math.Floor(min(500, 2000/e.half))
		r := e.rig(t, weightless, aBall(e.half).spinning(0, 0, rate)).run(e.rate)
		assertNear(t, xyz{math.Cos(rate), math.Sin(rate), 0}, xyzOfDir(r.body(0).Rotation.Basis().X), rawUnit, "x axis")
	})
}

func TestDampingDecaysExponentially(t *testing.T) {
	for _, damping := range []float64{1.0 / 1024, 0.5, 5, 1000} {
		withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
			atEachExtreme(t, func(t *testing.T, e extreme) {
				r := e.rig(t, sleepless, aBall(e.half).moving(8, 0, 0).spinning(0, 4, 0).damped(damping, damping).flagged(bullet)).run(e.rate)
				left := math.Exp(-damping)
				assertNear(t, xyz{8 * left, -fallRate / damping * (1 - left), 0}, r.velocity(0), 2*rawUnit, "velocity")
				assertNear(t, xyz{0, 4 * left, 0}, r.spin(0), 2*rawUnit, "spin")
				assert.InDelta(t, 8/damping*(1-left), r.position(0)[0]-e.origin[0], millimetre, "distance with damping %v", damping)
			})
		})
	}
}

func TestDampedMirrorImagesStayExact(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		one := aBall(0.1).damped(0.01, 0.02).flagged(bullet)
		r := newRig(t, weightless, one.at(1, 2, 3).moving(7.3, 0.01, 1.9).spinning(1, 2, 3), one.at(-1, 2, 3).moving(-7.3, 0.01, 1.9).spinning(1, -2, -3))
		mirrored := func(v geom.Vec3) geom.Vec3 { v.X = -v.X; return v }
		for range 10000 {
			r.Step()
			a, b := r.body(0), r.body(1)
			require.True(t, a.Position == mirrored(b.Position) && a.Velocity == mirrored(b.Velocity) && a.Spin == mirrored(b.Spin).Neg(), "%+v\n%+v", a, b)
		}
		assertRate(t, xyz{7.3, 0.01, 1.9}.times(math.Exp(-toQ(0.01).Float64()*10000/60)), r.velocity(0), "velocity")
	})
}

func TestImpulsesForcesAndTorques(t *testing.T) {
	atEachExtreme(t, func(t *testing.T, e extreme) {
		// The pushes are those that a Q32.32 number can hold, for the lightest body and for the heaviest.
		inertia, tick := e.mass*e.half*e.half*2/3, 1/float64(e.rate)
		push, twist := xyz{0, 0, e.mass / 2}.wide(), xyz{0, min(200*inertia, 2e9, inertia*10/e.half), 0}.wide()
		speed, spin := push.Z.Float64()/e.mass, twist.Y.Float64()/inertia
		rim, rimSpin := e.origin.plus(xyz{e.half, 0, 0}).fixed(), -speed*e.half*e.mass/inertia
		for name, c := range map[string]struct {
			apply       func(*rig) error
			speed, spin float64
		}{
			"impulse":         {func(r *rig) error { return r.ApplyImpulse(r.ids[0], push) }, speed, 0},
			"impulse at":      {func(r *rig) error { return r.ApplyImpulseAt(r.ids[0], push, rim) }, speed, rimSpin},
			"angular impulse": {func(r *rig) error { return r.ApplyAngularImpulse(r.ids[0], twist) }, 0, spin},
			"force":           {func(r *rig) error { return r.ApplyForce(r.ids[0], push) }, speed * tick, 0},
			"force at":        {func(r *rig) error { return r.ApplyForceAt(r.ids[0], push, rim) }, speed * tick, rimSpin * tick},
			"torque":          {func(r *rig) error { return r.ApplyTorque(r.ids[0], twist) }, 0, spin * tick},
		} {
			r := e.rig(t, weightless, aCube(e.half).turned(xyz{1, 2, 3}, 1).asleep())
			r.must(c.apply(r))
			r.run(3) // a force lasts for one of them
			assertRate(t, xyz{0, 0, c.speed}, r.velocity(0), name)
			assertRate(t, xyz{0, c.spin, 0}, r.spin(0), name)
		}
	})
}

func TestSteadyForceGivesAParabola(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		r := newRig(t, withGravity, aBall(0.5).weighing(4).flagged(bullet))
		for range 120 {
			r.must(r.ApplyForce(r.ids[0], xyz{12, 0, 0}.wide()))
			r.must(r.ApplyForce(r.ids[0], xyz{0, 4 * fallRate, 0}.wide()))
			r.Step()
		}
		assertNear(t, xyz{6, 0, 0}, r.position(0), rawUnit, "position")
	})
}

func TestHeavyBodiesKeepTheirDigits(t *testing.T) {
	r := newRig(t, weightless, aCube(1).weighing(30000), aCube(7).weighing(2744).at(100, 0, 0))
	r.must(r.ApplyImpulse(r.ids[0], xyz{30000, 0, 0}.wide()))
	r.must(r.ApplyAngularImpulse(r.ids[1], xyz{0, 8964, 0}.wide()))
	assert.Equal(t, geom.V(1, 0, 0), r.body(0).Velocity)
	assert.InDelta(t, 89637, r.mass(1).Inertia.Y.Mul(r.mass(1).Mass).Float64(), 0.5)
	assertRate(t, xyz{0, 0.1, 0}, r.spin(1), "spin")
}

// A brick that spins about its middle axis turns over, again and again.
func TestTumblingKeepsEnergyAndMomentumAndFlips(t *testing.T) {
	atEachExtreme(t, func(t *testing.T, e extreme) {
		short := min(e.half, 50.0/3)
		r := e.rig(t, weightless, aBox(short, 2*short, 3*short).spinning(0.01, 5, 0))
		momentum, energy := r.ownMomentum(0), r.energy()
		// The moments are as 13 : 10 : 5, so a wobble grows as exp(λt) with λ = 5·√(3·5/(13·5)), and ω_y = 5·tanh λ(t₀ − t)
		// while ω_x = 5·√(10·5/(13·8))·sech λ(t₀ − t). The wobble starts as a cosh, which is half growth.
		growth := 5 * math.Sqrt(3.0/13)
		firstFlip, flips, upright := math.Log(4*5*math.Sqrt(50.0/104)/0.01)/growth, 0, true
		for tick := 1; tick <= 20*e.rate; tick++ {
			r.Step()
			if up := r.body(0).Rotation.Basis().Y.Y > 0; up != upright {
				due := firstFlip * float64(2*flips+1)
				assert.InDelta(t, due, float64(tick)/float64(e.rate), 0.01*due+1/float64(e.rate), "flip %d", flips)
				flips, upright = flips+1, up
			}
			if !assertNear(t, momentum, r.ownMomentum(0), perMille*momentum.length(), "angular momentum") {
				return
			}
		}
		assert.Equal(t, 3, flips)
		assert.InEpsilon(t, energy, r.energy(), perMille)
	})
}

func TestFastTumblingKeepsEnergy(t *testing.T) {
	r := newRig(t, world.Settings{TickRate: 20}, aBox(0.1, 0.2, 0.3).spinning(200, 300, 100))
	momentum, energy := r.ownMomentum(0), r.energy()
	r.run(200)
	assert.InEpsilon(t, energy, r.energy(), perMille)
	assert.InEpsilon(t, momentum.length(), r.ownMomentum(0).length(), perMille)
}

func TestCompoundTurnsAboutItsCentreOfMass(t *testing.T) {
	r := newRig(t, weightless, compound(aBall(0.5).at(1, 0, 0), aBall(0.5).at(3, 0, 0)).spinning(0, 0, math.Pi)).run(60)
	assertNear(t, xyz{2, 0, 0}, xyzOf(r.body(0).Centre), rawUnit, "centre")
	assertNear(t, xyz{4, 0, 0}, r.position(0), 4*rawUnit, "origin")
}

func TestKinematicBodyKeepsItsVelocity(t *testing.T) {
	r := newRig(t, withGravity, aBox(1, 2, 3).kinematic().moving(1, 0, 2).spinning(1, 2, 3), aFloor(), aCube(1).at(3, 1, 6)).run(300)
	assertNear(t, xyz{5, 0, 10}, r.position(0), rawUnit, "position")
	assertNear(t, xyz{1, 2, 3}, r.spin(0), rawUnit, "spin")
}
