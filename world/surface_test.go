package world_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carom/carom/body"
	"github.com/carom/carom/world"
)

func (d thing) belt(x, y, z float64) thing {
	return d.shaped(func(s *body.Shape) { s.Material.SurfaceVelocity = xyz{x, y, z}.fixed() })
}

func (d thing) resisting(resistance float64) thing {
	return d.shaped(func(s *body.Shape) { s.Material.RollingResistance = toQ(resistance) })
}

func TestBeltBringsACrateToItsSpeedByFriction(t *testing.T) {
	crate := aBox(0.5, 0.2, 0.5).at(0, 0.2, 0).rough(0.4)
	for name, r := range map[string]*rig{
		"belt":   newRig(t, withGravity, crate, aFloor().rough(0.4).belt(3, 7, 0)),
		"turned": newRig(t, withGravity, crate, aFloor().rough(0.4).belt(0, 0, 3).turned(xyz{0, 1, 0}, math.Pi/2)),
		"treads": newRig(t, withGravity, crate.belt(-3, 0, 0), aFloor().rough(0.4)),
	} {
		assertNear(t, xyz{0.4 * fallRate / 2, 0, 0}, r.run(30).velocity(0), 0.02, name)
		assertRate(t, xyz{3, 0, 0}, r.run(60).velocity(0), name)
	}
	r := newRig(t, withGravity, crate, aFloor().rough(0.4).belt(0.01, 0, 0)).run(600)
	assert.InDelta(t, 0.1, r.position(0)[0], millimetre, "a slow belt keeps it awake")
}

func TestBouncingBallFeelsABelt(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		r := newRig(t, weightless, aFloor().rough(1).belt(7, 0, 0))
		shot := aBullet(0.1).at(0, 1, 0).moving(0, -20, 0).rough(1)
		var p world.Prediction
		r.must(r.Predict(body.Def(shot), world.Horizon{Bounces: 5, Ticks: 6}, &p))
		r.add(shot.flagged(bullet))
		assertNear(t, xyz{2, 20, 0}, r.run(6).velocity(1), 0.05, "2/7 of the belt's speed")
		assert.True(t, !bullet || p.End.Centre == r.body(1).Position)
	})
}

func TestRollingResistanceSlowsABallSteadily(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		for _, radius := range []float64{0.05, 2} {
			ball := aBall(radius).at(0, radius, 0).moving(4, 0, 0).spinning(0, 0, -4/radius).rough(0.8).flagged(bullet)
			r := newRig(t, withGravity, ball, aFloor().rough(0.8).resisting(0.14))
			assert.InDelta(t, 4-5.0/7*0.14*fallRate*2, r.run(120).velocity(0)[0], 0.02)
			assert.InEpsilon(t, 8, r.runToRest(200).position(0)[0], 0.02)
		}
	})
}

func TestRollingResistanceHoldsABallUpToItsSlope(t *testing.T) {
	for slope, speed := range map[float64]float64{0.19: 0, 0.3: 5.0 / 7 * fallRate * (0.3 - 0.2) * math.Cos(math.Atan(0.3)) * 2} {
		angle := math.Atan(slope)
		r := newRig(t, sleepless, aBall(0.5).at(0, 0.5/math.Cos(angle), 0).rough(1).resisting(0.2), aSlope(angle).rough(1)).run(120)
		assert.InDelta(t, speed, r.velocity(0).length(), 0.01*speed+1e-4)
	}
}
