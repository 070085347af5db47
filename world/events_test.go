package world_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func TestLandingReportsAHitAContactAndSleep(t *testing.T) {
	crate, floor := aCube(0.5).at(0, 2.5, 0).shaped(func(s *body.Shape) { s.UserData = 12 }), aFloor()
	crate.UserData, floor.UserData = 11, 21
	r := newRig(t, withGravity, crate, floor)
	r.must(r.SetShapeUserData(r.shape(1), 22))
	cratePart := world.Part{Body: r.ids[0], Shape: r.shape(0), BodyData: 11, ShapeData: 12}
	floorPart := world.Part{Body: r.ids[1], Shape: r.shape(1), BodyData: 21, ShapeData: 22}
	for range 37 { // it falls for √0.4 s, which is 37.947 ticks
		require.Equal(t, r.ids[:1], r.run(1).Moved())
		require.Zero(t, len(r.Hits())+len(r.ContactEvents())+len(r.Notices()))
	}
	hits, touches := slices.Clone(r.run(1).Hits()), slices.Clone(r.ContactEvents())
	require.Len(t, hits, 1)
	assert.Equal(t, []world.Touch{{A: floorPart, B: cratePart, Began: true, Time: hits[0].Time}}, touches)
	assert.Equal(t, [2]world.Part{floorPart, cratePart}, [2]world.Part{hits[0].A, hits[0].B})
	assert.InDelta(t, 0.947, hits[0].Time.Float64(), 0.01)
	assert.InEpsilon(t, 6.3246, hits[0].Speed.Float64(), perMille)
	assert.InDelta(t, 0, hits[0].Point.Y.Float64(), millimetre)
	assert.Equal(t, xyz{0, 1, 0}, xyzOfDir(hits[0].Normal))

	for !r.AtRest() {
		require.Zero(t, len(r.run(1).Hits())+len(r.ContactEvents()))
		require.Less(t, r.Tick(), uint64(120))
	}
	assert.Equal(t, []world.Notice{{Body: r.ids[0], UserData: 11, Kind: world.FellAsleep}}, r.Notices())
	assert.Empty(t, r.run(1).Moved())
	assert.Empty(t, r.Notices())

	r.must(r.SetUserData(r.ids[0], 13))
	r.must(r.SetVelocity(r.ids[0], geom.V(0, 5, 0)))
	assert.Equal(t, []world.Notice{{Body: r.ids[0], UserData: 13, Kind: world.Woke}}, r.run(1).Notices())
	require.Len(t, r.ContactEvents(), 1)
	assert.False(t, r.ContactEvents()[0].Began)
}

func TestEveryWayOfPartingEndsTheContact(t *testing.T) {
	for name, part := range map[string]func(*rig) error{
		"removed":       func(r *rig) error { return r.Remove(r.ids[0]) },
		"floor removed": func(r *rig) error { return r.Remove(r.ids[1]) },
		"teleported":    func(r *rig) error { return r.Teleport(r.ids[0], geom.V(0, 50, 0), geom.Quat{}) },
		"lifted":        func(r *rig) error { return r.Teleport(r.ids[0], xyz{0, 0.6, 0}.fixed(), geom.Quat{}) },
		"filtered":      func(r *rig) error { return r.SetFilter(r.shape(0), body.Filter{Ignores: 1}) },
	} {
		r := newRig(t, withGravity, aTower(1)...).runToRest(60)
		r.must(part(r))
		if events := r.run(1).ContactEvents(); assert.Len(t, events, 1, name) {
			assert.Equal(t, world.Touch{A: events[0].A, B: events[0].B}, events[0], name)
			assert.Equal(t, r.ids[0], events[0].B.Body, name)
		}
		assert.Empty(t, r.run(1).ContactEvents(), name)
	}
}

func TestTiedHitsAreInOrderOfID(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		r := newRig(t, weightless, aWall(5, 5.02))
		for _, at := range []xyz{{0, 3, 0}, {0, -2, 0}, {1, 5, 0}, {0, 1, 0}} {
			r.add(aBullet(0.05).movedBy(at).moving(600, 0, 0).flagged(bullet))
		}
		var order []world.BodyID
		for _, hit := range r.run(1).Hits() {
			order = append(order, hit.B.Body)
		}
		assert.Equal(t, []world.BodyID{r.ids[3], r.ids[1], r.ids[2], r.ids[4]}, order)
	})
}

func TestBusySceneReportsOrderedAndBalancedEvents(t *testing.T) {
	r, touching, asleep, hits := newBrawl(t), map[[2]world.ShapeID]bool{}, map[world.BodyID]bool{}, 0
	for range 600 {
		r.stir()
		hits += len(r.run(1).Hits())
		require.True(t, slices.IsSortedFunc(r.Hits(), func(a, b world.Hit) int {
			return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.A.Shape, b.A.Shape), cmp.Compare(a.B.Shape, b.B.Shape))
		}))
		require.True(t, slices.IsSortedFunc(r.ContactEvents(), func(a, b world.Touch) int {
			return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.A.Shape>>32, b.A.Shape>>32), cmp.Compare(a.B.Shape>>32, b.B.Shape>>32))
		}))
		require.True(t, slices.IsSortedFunc(r.Notices(), func(a, b world.Notice) int {
			return cmp.Or(cmp.Compare(a.Body, b.Body), cmp.Compare(a.Kind, b.Kind))
		}))
		require.True(t, slices.IsSorted(r.Moved()))
		for _, e := range r.ContactEvents() {
			pair := [2]world.ShapeID{e.A.Shape, e.B.Shape}
			require.NotEqual(t, touching[pair], e.Began, "tick %d: %+v", r.Tick(), e)
			touching[pair] = e.Began
		}
		for _, n := range r.Notices() {
			if n.Kind == world.Woke || n.Kind == world.FellAsleep {
				require.Equal(t, asleep[n.Body], n.Kind == world.Woke, "tick %d: %+v", r.Tick(), n)
				asleep[n.Body] = n.Kind == world.FellAsleep
			}
		}
	}
	assert.Greater(t, hits, 100)
	for id := range r.Bodies() {
		contacts, err := r.Contacts(id, nil)
		require.NoError(t, err)
		for _, c := range contacts {
			assert.True(t, touching[[2]world.ShapeID{c.Own.Shape, c.Other.Shape}] || touching[[2]world.ShapeID{c.Other.Shape, c.Own.Shape}])
		}
	}
}

func TestSpeedAndSpinAreClampedAndReported(t *testing.T) {
	withAndWithoutFlag(t, func(t *testing.T, bullet bool) {
		const huge = 2e9
		for name, c := range map[string]struct {
			push           func(*rig) error
			velocity, spin xyz
		}{
			"impulse":         {func(r *rig) error { return r.ApplyImpulse(r.ids[0], xyz{0.6 * huge, 0, -0.8 * huge}.wide()) }, xyz{1200, 0, -1600}, xyz{}},
			"force":           {func(r *rig) error { return r.ApplyForce(r.ids[0], xyz{0.6 * huge, 0, -0.8 * huge}.wide()) }, xyz{1200, 0, -1600}, xyz{}},
			"angular impulse": {func(r *rig) error { return r.ApplyAngularImpulse(r.ids[0], xyz{0.6 * huge, 0, -0.8 * huge}.wide()) }, xyz{}, xyz{300, 0, -400}},
			"torque":          {func(r *rig) error { return r.ApplyTorque(r.ids[0], xyz{0.6 * huge, 0, -0.8 * huge}.wide()) }, xyz{}, xyz{300, 0, -400}},
		} {
			r := newRig(t, weightless, aBall(0.005).weighing(0.0001).flagged(bullet))
			r.must(c.push(r))
			assert.Equal(t, []world.NoticeKind{world.SpeedLimited}, r.run(1).noticed(0), name)
			assertRate(t, c.velocity, r.velocity(0), name)
			assertRate(t, c.spin, r.spin(0), name)
			assert.Empty(t, r.run(1).Notices(), name)
		}
	})
	r := newRig(t, weightless, aBall(50).spinning(0, 500, 0)).run(1)
	assertRate(t, xyz{0, 40, 0}, r.spin(0), "2,000 m/s at the rim")
	assert.Equal(t, []world.NoticeKind{world.SpeedLimited}, r.noticed(0))
}

func TestBodyIsStoppedAtTheEdgeOfTheWorld(t *testing.T) {
	for name, d := range map[string]thing{"bullet": aBullet(0.1), "cube": aCube(50), "kinematic": aCube(1).kinematic()} {
		for _, sign := range []float64{1, -1} {
			r := newRig(t, weightless, d.at(sign*15990, 0, 0).moving(sign*2000, 0, 0)).run(1)
			assert.Contains(t, r.noticed(0), world.OutOfBounds, name)
			assert.Equal(t, [2]xyz{{sign * 16000, 0, 0}}, [2]xyz{r.position(0), r.velocity(0)}, name)
		}
	}
	r := newRig(t, withGravity, aCube(1).at(0, -15999, 0)).runToRest(120)
	assert.Equal(t, xyz{0, -16000, 0}, r.position(0))
}

func TestSleepersWakeWhenTheirSupportGoes(t *testing.T) {
	for name, disturb := range map[string]func(*rig) error{
		"removed":    func(r *rig) error { return r.Remove(r.ids[0]) },
		"teleported": func(r *rig) error { return r.Teleport(r.ids[0], geom.V(9, 1, 0), geom.Quat{}) },
		"filtered":   func(r *rig) error { return r.SetFilter(r.shape(0), body.Filter{Ignores: 1}) },
		"flung":      func(r *rig) error { return r.SetVelocity(r.ids[0], geom.V(200, 0, 0)) },
		"shot away": func(r *rig) error {
			r.add(aBullet(0.1).weighing(1000).at(-2, 0.5, 0).moving(300, 0, 0))
			return nil
		},
		"floor lowered": func(r *rig) error { return r.Teleport(r.ids[3], geom.V(0, -2, 0), geom.Quat{}) },
	} {
		for _, bornAsleep := range []bool{false, true} {
			tower := aTower(3)
			for i := range 3 {
				tower[i] = tower[i].rough(0)
				tower[i].Asleep = bornAsleep
			}
			r := newRig(t, withGravity, tower...).runToRest(120)
			require.True(t, r.body(2).Asleep)
			r.must(disturb(r))
			assert.False(t, r.AtRest(), name)
			assert.InDelta(t, 2.5-fallRate*0.4*0.4/2, r.run(24).position(2)[1], 2*fallRate*0.4/60, "%s, born asleep: %v", name, bornAsleep)
		}
	}
}

func TestWhatWakesASleeperAndWhatDoesNot(t *testing.T) {
	for name, c := range map[string]struct {
		call  func(*rig) error
		wakes bool
	}{
		"Wake":            {func(r *rig) error { return r.Wake(r.ids[0]) }, true},
		"SetSpin":         {func(r *rig) error { return r.SetSpin(r.ids[0], geom.V(0, 1, 0)) }, true},
		"SetGravity":      {func(r *rig) error { return r.SetGravity(geom.V(0, 1, 0)) }, true},
		"SetGravityScale": {func(r *rig) error { return r.SetGravityScale(r.ids[0], 0) }, true},
		"SetMaterial":     {func(r *rig) error { return r.SetMaterial(r.shape(2), body.Material{}) }, true},
		"a landing":       {func(r *rig) error { r.add(aBall(0.1).at(0, 2.15, 0).moving(0, -5, 0)); return nil }, true},
		"a neighbour":     {func(r *rig) error { r.add(aBall(0.1).at(2, 0.1, 0)); return nil }, false},
		"a passing shot":  {func(r *rig) error { r.add(aBullet(0.1).at(-2, 2.2, 0).moving(300, 0, 0)); return nil }, false},
		"no impulse":      {func(r *rig) error { return r.ApplyImpulse(r.ids[0], geom.WideVec3{}) }, false},
		"SetUserData":     {func(r *rig) error { return r.SetUserData(r.ids[0], 1) }, false},
	} {
		r := newRig(t, withGravity, aTower(2)...).runToRest(120)
		r.must(c.call(r))
		r.Step()
		for i := range 2 {
			assert.Equal(t, c.wakes, slices.Contains(r.noticed(i), world.Woke), "%s, cube %d", name, i)
		}
	}
}

func TestKinematicPlatformWakesAndCarriesItsLoad(t *testing.T) {
	for name, load := range map[string]thing{"crate": aCube(0.5).rough(0.6), "bullet": aBall(0.5).flagged(true)} {
		for _, velocity := range []xyz{{0, 1, 0}, {0, -1, 0}, {0, 0.01, 0}, {0.01, 0, 0}, {2, 0, 0}} {
			r := newRig(t, withGravity, load.at(0, 0.5, 0), aBox(9, 1, 9).at(0, -1, 0).kinematic().rough(0.6)).runToRest(60)
			r.must(r.SetVelocity(r.ids[1], velocity.fixed()))
			assert.False(t, r.run(120).AtRest())
			assert.InDelta(t, 0.5+2*velocity[1], r.position(0)[1], millimetre, "%s at %v", name, velocity)
			if !load.Bullet {
				assertRate(t, velocity, r.velocity(0), name)
			}
			r.must(r.SetVelocity(r.ids[1], geom.Vec3{}))
			assert.True(t, r.runToRest(120).body(0).Asleep)
		}
	}
}

func TestCrateRidesATurntableWithoutCreeping(t *testing.T) {
	r := newRig(t, withGravity, aCube(0.5).rough(1).at(2, 0.5, 0).moving(0, 0, -2).spinning(0, 1, 0),
		aBox(9, 1, 9).at(0, -1, 0).kinematic().rough(1).spinning(0, 1, 0)).run(600)
	assertNear(t, xyz{2 * math.Cos(10), 0.5, -2 * math.Sin(10)}, r.position(0), 10*millimetre, "after ten radians")
}

func TestDampedBulletLosesSpeedByTimeAcrossRicochets(t *testing.T) {
	r := newRig(t, weightless, aBullet(0.05).moving(300, 0, 0).damped(3, 0), aWall(-1.1, -1), aWall(1, 1.1)).run(60)
	assert.InEpsilon(t, 300*math.Exp(-3), r.velocity(0).length(), perMille)
}

func TestThrownBodyDoesNotSleepAtItsApex(t *testing.T) {
	r := newRig(t, world.Settings{Gravity: xyz{0, -0.01, 0}.fixed()}, aBall(0.5).moving(0, 0.02, 0)).run(300)
	assert.False(t, r.AtRest())
	assertRate(t, xyz{0, -0.03, 0}, r.velocity(0), "velocity")
}

func TestChangedMaterialAndDampingTakeEffect(t *testing.T) {
	slope, box, downhill := onSlope(0.3, 0.6, 0.5, aCube(0.5))
	r := newRig(t, withGravity, box, slope).runToRest(60)
	r.must(r.SetMaterial(r.shape(1), body.Material{}))
	r.must(r.SetDamping(r.ids[0], toQ(2), 0))
	assertRate(t, downhill.times(fallRate*0.29552/2), r.run(300).velocity(0), "terminal velocity")
}
