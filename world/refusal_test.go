package world_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func TestBadSettingsAreRefused(t *testing.T) {
	for field, bad := range map[string][]world.Settings{
		"tickRate": {{TickRate: 19}, {TickRate: 241}, {TickRate: -60}},
		"substeps": {{Substeps: -1}, {Substeps: 65}},
		"gravity":  {{Gravity: geom.V(800, 800, 0)}, {Gravity: geom.Vec3{X: -1 << 31, Y: -1 << 31, Z: -1 << 31}}},
	} {
		for _, settings := range bad {
			_, err := world.New(settings)
			assert.ErrorContains(t, err, field)
		}
	}
	assert.Equal(t, world.Settings{TickRate: 60, Substeps: 4}, newRig(t, world.Settings{}).Settings())
}

func TestBadCallsAreRefusedAndChangeNothing(t *testing.T) {
	r := newRig(t, withGravity, aCube(0.5).at(0, 0.5, 0), aFloor(), aCube(1).at(9, 9, 9).kinematic(),
		compound(aCube(1).at(15000, 0, 0)).static()).runToRest(60)
	crate, floor, lift, outpost, shape := r.ids[0], r.ids[1], r.ids[2], r.ids[3], r.shape(0)
	create := func(d thing) error { _, err := r.Create(body.Def(d)); return err }
	push, wild := xyz{1, 0, 0}.wide(), geom.Vec3{X: -1 << 31, Y: -1 << 31, Z: -1 << 31}
	hash, data := r.Hash(), r.Encode(nil)
	for cause, errs := range map[string][]error{
		"position": {
			create(aBall(1).at(16001, 0, 0)), r.Teleport(crate, geom.V(0, -16001, 0), geom.Quat{}), r.Teleport(crate, wild, geom.Quat{}),
			r.Teleport(outpost, geom.V(15000, 0, 0), geom.Quat{}),
		},
		"velocity":       {create(aBall(1).moving(2001, 0, 0)), r.SetVelocity(crate, geom.V(1500, 1500, 0)), r.SetVelocity(crate, wild)},
		"spin":           {create(aBall(1).spinning(501, 0, 0)), r.SetSpin(crate, geom.V(0, 501, 0)), r.SetSpin(crate, wild)},
		"sphere radius":  {create(aBall(0.004)), create(compound(aBall(1), aBall(51)))},
		"density":        {create(aCube(50).weighing(2.1e9))},
		"shapes":         {create(thing{})},
		"static":         {r.SetVelocity(floor, geom.V(1, 0, 0)), r.SetSpin(floor, geom.V(1, 0, 0)), r.ApplyImpulse(floor, push)},
		"kinematic":      {r.ApplyForce(lift, push), r.ApplyTorque(lift, push), r.ApplyImpulseAt(lift, push, geom.Vec3{})},
		"gravity":        {r.SetGravity(geom.V(0, -1001, 0)), r.SetGravityScale(crate, 101*fixed.One)},
		"linearDamping":  {r.SetDamping(crate, -1, 0)},
		"angularDamping": {r.SetDamping(crate, 0, body.MaxDamping+1)},
		"friction":       {r.SetMaterial(shape, body.Material{Friction: -1})},
		"restitution":    {r.SetMaterial(shape, body.Material{Restitution: fixed.One + 1})},
		"bullet":         {r.SetUntil(crate, body.Until{Hits: 1}), create(aCube(1).flagged(true))},
		"saved":          {r.Restore(&world.Snapshot{})},
		"abacus":         {r.SetKernel("abacus")},
	} {
		for i, err := range errs {
			assert.ErrorContains(t, err, cause, "call %d", i)
		}
	}
	assert.Equal(t, hash, r.Hash())
	assert.Equal(t, data, r.Encode(nil))
}

func TestStaleIDsAreRefusedAndChangeNothing(t *testing.T) {
	r := newRig(t, weightless, aBullet(0.1))
	removed, removedShape := r.ids[0], r.shape(0)
	r.must(r.Remove(removed))
	heir := r.add(aBullet(0.1).asleep())
	hash, push := r.Hash(), xyz{1, 0, 0}.wide()
	errorOf := func(_ any, err error) error { return err }
	for _, id := range []world.BodyID{removed, removed + 1, 0, 1, 77<<32 | 1, 1<<64 - 1} {
		assert.False(t, r.Has(id))
		for i, err := range []error{
			r.Remove(id), r.Wake(id), r.Teleport(id, geom.Vec3{}, geom.Quat{}), r.SetVelocity(id, geom.V(1, 0, 0)), r.SetSpin(id, geom.V(1, 0, 0)),
			r.ApplyImpulse(id, push), r.ApplyImpulseAt(id, push, geom.Vec3{}), r.ApplyAngularImpulse(id, push),
			r.ApplyForce(id, push), r.ApplyForceAt(id, push, geom.Vec3{}), r.ApplyTorque(id, push),
			r.SetUserData(id, 1), r.SetGravityScale(id, 0), r.SetDamping(id, 1, 1), r.SetUntil(id, body.Until{Hits: 1}),
			errorOf(r.Body(id)), errorOf(r.Pose(id)), errorOf(r.Mass(id)), errorOf(r.Def(id)), errorOf(r.Shapes(id, nil)), errorOf(r.Contacts(id, nil)),
		} {
			assert.ErrorIs(t, err, world.ErrNotFound, "call %d on %#x", i, id)
		}
	}
	for _, id := range []world.ShapeID{removedShape, 0, 1, 77<<32 | 1, 1<<64 - 1} {
		for i, err := range []error{r.SetShapeUserData(id, 1), r.SetMaterial(id, body.Material{}), r.SetFilter(id, body.Filter{Group: 1})} {
			assert.ErrorIs(t, err, world.ErrNotFound, "call %d on %#x", i, id)
		}
	}
	assert.Equal(t, hash, r.Hash())
	assert.Equal(t, r.ids[heir:], slices.Collect(r.Bodies()))
}

func TestDefMakesTheSameBodyAgain(t *testing.T) {
	want := body.Def(aBullet(0.25).at(1, 2, 3).moving(4, 5, 6).spinning(7, 8, 9).damped(1, 2).rough(0.5).until(body.Until{Layers: 4, Hits: 2, Remove: true}))
	want.GravityScale, want.UserData, want.Rotation, want.Shapes[0].Rotation = new(toQ(0.5)), 5, geom.Unrotated(), geom.Unrotated()
	r := newRig(t, weightless, thing(want))
	got, err := r.Def(r.ids[0])
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
