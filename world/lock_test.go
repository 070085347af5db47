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

func (d thing) locked(locks body.Locks) thing { d.Locks = locks; return d }

func TestPlanarBodiesNeverLeaveTheirPlane(t *testing.T) {
	tilted := aBox(30, 1, 30).turned(xyz{1, 0, 0.3}, 0.3).at(0, -2, 0).static().rough(0.5)
	r := newRig(t, world.Settings{Gravity: geom.V(0, -10, 3)}, tilted)
	for i, shape := range []thing{aCube(0.4), aBall(0.3), aCapsule(0.2, 0.4), aBox(0.5, 0.2, 0.3).turned(xyz{1, 2, 3}, 1), aBullet(0.1), aCube(0.3)} {
		r.add(shape.at(0.1*float64(i), 1.3*float64(i), 0.05*float64(i)).moving(1, -3, 2).spinning(1, 2, 3).rough(0.5).bouncy(0.4).locked(body.PlaneXY))
	}
	r.join(2, 3, body.Joint{Kind: body.Ball, Anchor: xyz{0.3, 2, 0.3}.fixed()})
	var starts []world.Body
	for i := range r.ids {
		starts = append(starts, r.body(i))
	}
	for tick := range 400 {
		if tick%50 == 0 {
			r.add(aBullet(0.05).movedBy(r.position(1).plus(xyz{1, 2, 2})).moving(-100, -190, -200).weighing(5))
			r.must(r.ApplyImpulseAt(r.ids[4], xyz{100, 300, 500}.wide(), geom.V(1, 1, 1)))
		}
		r.Step()
		for i := 1; i < len(starts); i++ {
			now := r.body(i)
			require.Equal(t, starts[i].Centre.Z, now.Centre.Z)
			require.Zero(t, now.Velocity.Z|now.Spin.X|now.Spin.Y, "body %d", i)
			require.True(t, assertNear(t, xyz{0, 0, 1}, xyzOfDir(now.Rotation.Mul(starts[i].Rotation.Inverse()).Basis().Z), 1e-6, "axis"))
			require.Greater(t, r.position(i)[1], -8.0, "body %d", i)
		}
	}
}

func TestPlanarPilesAreAsSteadyAsFreeOnes(t *testing.T) {
	// A tower of offset cubes sways for long; a tall pyramid rings if its contacts are too stiff.
	fastest := func(locks body.Locks, rows, taper, ticks int) (speed float64) {
		r := newRig(t, sleepless, aFloor().rough(0.6))
		for row := range rows {
			for i := range 1 + taper*(rows-1-row) {
				x := float64(i) + 0.5*float64(taper*row) + 0.02*math.Sin(float64(row*(1-taper)))
				r.add(aCube(0.5).at(x, 0.5+float64(row), 0).rough(0.6).locked(locks))
			}
		}
		r.run(ticks)
		for range ticks {
			speed = max(speed, r.run(1).velocity(len(r.ids)-1).length())
		}
		return speed
	}
	assert.Less(t, fastest(body.PlaneXY, 25, 0, 500), fastest(0, 25, 0, 500))
	assert.Less(t, fastest(body.PlaneXY, 40, 1, 100), fastest(0, 40, 1, 100))
}

func TestBodyThatCannotTurnLandsOnItsCornerAndStays(t *testing.T) {
	r := newRig(t, withGravity, aFloor().rough(0.6), aCube(0.5).at(0, 5, 0).turned(xyz{1, 0, 2}, 0.3).rough(0.6).locked(body.LockRotation))
	start, rebound := r.body(1).Rotation, 0.0
	for range 90 {
		rebound = max(rebound, r.run(1).velocity(1)[1])
	}
	assert.Less(t, rebound, 0.01)
	assert.Equal(t, start, r.runToRest(60).body(1).Rotation)
}

func TestLockedBodyHasTheInertiaOfItsFreeAxis(t *testing.T) {
	// Tilted by θ about x, a box has I₃cos²θ + I₂sin²θ about z.
	const tilt, mass = 0.6, 12.0
	box := aBox(1, 0.25, 0.5).weighing(mass).turned(xyz{1, 0, 0}, tilt)
	about2, about3 := mass*(1+0.25)/3, mass*(1+0.0625)/3
	r := newRig(t, weightless, box.locked(body.LockSpinX|body.LockSpinY))
	r.must(r.ApplyAngularImpulse(r.ids[0], xyz{7, 8, 9}.wide()))
	assertRate(t, xyz{0, 0, 9 / (about3*math.Pow(math.Cos(tilt), 2) + about2*math.Pow(math.Sin(tilt), 2))}, r.run(100).spin(0), "spin")

	r = newRig(t, weightless, box.locked(body.LockSpinY))
	r.must(r.ApplyAngularImpulse(r.ids[0], xyz{7, 8, 9}.wide()))
	assert.InDelta(t, 7, r.ownMomentum(0)[0], 0.01)
	assert.InDelta(t, 9, r.ownMomentum(0)[2], 0.01)
	r.add(aFloor().movedBy(xyz{0, -2, 0}).rough(0.5))
	r.must(r.SetMaterial(r.shape(0), body.DefaultMaterial()))
	r.must(r.SetGravity(withGravity.Gravity))
	for range 200 {
		require.InDelta(t, 0, r.run(1).spin(0)[1], 2*rawUnit)
	}
}

func TestLockedBodiesSlideAndBounceByTheirFreeAxes(t *testing.T) {
	const angle = 0.5
	ball := aBall(0.5).at(0, 0.5/math.Cos(angle), 0).rough(0.3).locked(body.LockRotation)
	r := newRig(t, withGravity, aSlope(angle).rough(0.3), ball).run(60)
	assert.InEpsilon(t, fallRate*(math.Sin(angle)-0.3*math.Cos(angle)), r.velocity(1).length(), 0.01, "it cannot roll")

	// On a rail, a body meets a slanted wall as if it were square.
	wall := aWall(5, 5.02).turned(xyz{0, 1, 0}, 0.7)
	const rail = body.LockY | body.LockZ | body.LockRotation
	r = newRig(t, weightless, wall, aCube(0.2).moving(10, 0, 0).bouncy(1).locked(rail)).run(60)
	assertNear(t, xyz{-10, 0, 0}, r.velocity(1), 0.1, "crate")
	r = newRig(t, weightless, wall, aBall(0.05).moving(2000, 0, 0).locked(rail)).run(10)
	assert.Less(t, r.position(1)[0], 5.0, "it does not tunnel")
	assert.InDelta(t, 0, r.velocity(1)[0], 2000*perMille, "nor bounce")

	r = newRig(t, weightless, wall)
	shot := aBullet(0.05).moving(600, 9, 9).locked(rail)
	var p world.Prediction
	r.must(r.Predict(body.Def(shot), world.Horizon{Bounces: 5, Ticks: 3}, &p))
	r.add(shot)
	assertRate(t, xyz{-600, 0, 0}, r.run(3).velocity(1), "bullet")
	assert.Equal(t, p.End.Centre, r.body(1).Position)
}

func TestOverlapAlongALockedAxisGivesNoFriction(t *testing.T) {
	backdrop := aBox(50, 50, 1).at(0, 0, -1.45).static().rough(1)
	r := newRig(t, withGravity, backdrop, aCube(0.5).rough(1).locked(body.PlaneXY)).run(60)
	assertNear(t, xyz{0, -fallRate / 2, 0}, r.position(1), millimetre, "position")
	r.must(r.SetLocks(r.ids[1], body.LockPosition))
	assertNear(t, xyz{0, -fallRate / 2, 0}, r.run(10).position(1), millimetre, "pinned")
	assert.ErrorContains(t, r.SetLocks(r.ids[0], body.LockX), "locks")
}
