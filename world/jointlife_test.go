package world_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func TestJointThatCannotWorkIsRefusedByName(t *testing.T) {
	r := newRig(t, weightless, aPost(), aCube(1), aBullet(0.1).at(5, 0, 0), aCube(1).kinematic().at(9, 0, 0), aCube(1).at(-5, 0, 0))
	r.must(r.Remove(r.ids[4]))
	hash := r.Hash()
	for _, c := range []struct {
		a, b int
		def  body.Joint
		want string
	}{
		{1, 4, body.Joint{}, "not in the world"},
		{1, 1, body.Joint{}, "two different bodies"},
		{0, 3, body.Joint{}, "must be dynamic"},
		{1, 2, body.Joint{}, "a bullet cannot"},
		{0, 1, body.Joint{Kind: 9}, "type: unknown"},
		{0, 1, body.Joint{Kind: body.Hinge}, "axis: this hinge joint needs one"},
		{0, 1, body.Joint{Cone: 1}, "axis: this ball joint needs one"},
		{0, 1, body.Joint{Kind: body.Wheel, Axis: alongY, Axle: geom.V(0, 1, 9)}, "axle: "},
		{0, 1, body.Joint{Anchor: geom.V(101, 0, 0)}, "more than 100 m from the origin of body b"},
		{0, 1, body.Joint{Kind: body.Slider, Axis: alongX, Limit: limits(1, 0)}, "limit upper: 0 is outside"},
		{0, 1, body.Joint{Kind: body.Distance, Limit: limits(-1, 1)}, "limit lower"},
		{0, 1, body.Joint{Kind: body.Distance, Anchor: geom.V(2000, 0, 0)}, "length: 2000"},
		{0, 1, body.Joint{Kind: body.Weld, Motor: body.Motor{MaxForce: 1}}, "motor: a weld joint has none"},
		{0, 1, body.Joint{Spring: body.Spring{Hertz: -1}}, "spring hertz"},
		{0, 1, body.Joint{BreakForce: -1}, "negative"},
		{0, 1, body.Joint{Anchor: alongX, Frames: new([2]geom.Transform)}, "frames: "},
	} {
		_, err := r.CreateJoint(r.ids[c.a], r.ids[c.b], c.def)
		assert.ErrorContains(t, err, c.want)
	}
	assert.Equal(t, hash, r.Hash())

	id := r.join(0, 1, body.Joint{Kind: body.Hinge, Axis: alongX})
	hash = r.Hash()
	assert.ErrorContains(t, r.SetCone(id, fixed.One), "cone: a hinge joint has none")
	assert.ErrorContains(t, r.SetMotor(id, body.Motor{Speed: 501 * fixed.One}), "motor speed")
	assert.Equal(t, hash, r.Hash())
	r.must(r.RemoveJoint(id))
	assert.NotEqual(t, id, r.join(0, 1, body.Joint{}))
	assert.ErrorIs(t, r.SetLimit(id, nil), world.ErrNotFound)
}

func TestJointedBodiesCollideOnlyIfAskedOrParted(t *testing.T) {
	for _, collide := range []bool{false, true} {
		r := newRig(t, withGravity, aFloor(), aCube(0.5).at(0, 0.5, 0)).runToRest(100)
		id := r.join(0, 1, body.Joint{Kind: body.Slider, Axis: alongY, Limit: limits(-0.2, 0), Collide: collide})
		r.must(r.Wake(r.ids[1]))
		assert.InDelta(t, map[bool]float64{false: 0.3, true: 0.5}[collide], r.runToRest(100).position(1)[1], millimetre)
		r.must(r.RemoveJoint(id))
		assert.InDelta(t, 0.5, r.runToRest(200).position(1)[1], millimetre)
	}
}

func TestJointedBodiesSleepAndWakeTogether(t *testing.T) {
	r := newRig(t, withGravity)
	joints := aChain(r, body.Hinge, 1, 1, xyz{0, -1, 0})
	awake := func() int { return len(r.run(1).Moved()) }
	for !r.AtRest() {
		require.Equal(t, 15, awake())
		require.Less(t, r.Tick(), uint64(600))
	}
	r.must(r.SetMotor(joints[3], body.Motor{}))
	assert.Zero(t, awake(), "after a setter that changed nothing")
	r.must(r.Wake(r.ids[15]))
	assert.Equal(t, 15, awake())

	r.runToRest(600).must(r.Remove(r.ids[8]))
	assert.Equal(t, slices.Concat(joints[:7], joints[9:]), slices.Collect(r.Joints()))
	own, err := r.JointsOf(r.ids[7], nil)
	require.NoError(t, err)
	assert.Equal(t, joints[6:7], own)
	assert.InDelta(t, -fallRate, r.run(60).velocity(15)[1], 0.1)
}

func TestTeleportingAPostTakesItsJointsAlong(t *testing.T) {
	r := newRig(t, withGravity, aCube(0.1).static(), aCube(0.1).at(1, 0, 0))
	r.join(0, 1, body.Joint{Kind: body.Weld})
	r.runToRest(100).must(r.Teleport(r.ids[0], geom.V(0, 5, 0), geom.AxisAngle(alongY.Dir(), fixed.Pi/2)))
	assertNear(t, xyz{0, 5, -1}, r.runToRest(200).position(1), millimetre, "position")
}

func TestJointDefRemakesAJointThatHasMoved(t *testing.T) {
	r := newRig(t, withGravity, aPost().turned(xyz{1, 2, 3}, 1), compound(aCube(0.1), aBall(0.2).at(1, 0, 0)).at(1, 0, 0).turned(xyz{3, 2, 1}, 2))
	id := r.join(0, 1, body.Joint{Kind: body.Hinge, Axis: geom.V(-1, 0, 3), Limit: limits(-0.7, 0.7), UserData: 5})
	before := r.run(20).joint(id)
	def, err := r.JointDef(id)
	require.NoError(t, err)
	r.must(r.RemoveJoint(id))
	after := r.joint(r.join(0, 1, def))
	before.Force, before.Torque = geom.WideVec3{}, geom.WideVec3{}
	assert.Equal(t, before, after)
	assert.Less(t, after.Angle.Float64(), -0.1)
	assertNear(t, xyzOfDir(geom.V(-1, 0, 3).Dir()), xyzOfDir(after.Axis), 0.001, "axis")
}

// aMachine has every kind of joint, at an offset from the origin. It returns a hinge that has a motor.
func aMachine(r *rig, at xyz) (motor world.JointID) {
	previous := r.add(aCube(0.1).static().movedBy(at))
	for kind := body.Ball; kind <= body.Wheel; kind++ {
		next := r.add(aBox(0.3, 0.1, 0.2).at(float64(kind)+1, 0, 0).movedBy(at))
		def := body.Joint{Kind: kind, Anchor: at.plus(xyz{float64(kind) + 0.5}).fixed(), Axis: alongZ}
		switch kind {
		case body.Hinge:
			def.Motor = body.Motor{Speed: 3 * fixed.One, MaxForce: toWide(1e4)}
		case body.Distance:
			def.AnchorB = def.Anchor.Add(xyz{0.25}.fixed())
		case body.Wheel:
			def.Axle = alongX
		default:
		}
		if id := r.join(previous, next, def); kind == body.Hinge {
			motor = id
		}
		previous = next
	}
	return motor
}

func TestJointsRollBackAndSurviveEncoding(t *testing.T) {
	r := newRig(t, withGravity)
	motor := aMachine(r, xyz{})
	var saved world.Snapshot
	r.run(150).Save(&saved)
	data, angle := r.Encode(nil), r.joint(motor).Angle
	play := func(w *world.World) uint64 {
		r := &rig{World: w, t: t, ids: r.ids}
		r.run(10).must(r.SetStrength(motor, toWide(1), 0))
		require.Len(t, r.run(1).Breaks(), 1)
		r.join(1, 4, body.Joint{Anchor: r.body(1).Position})
		return r.run(10).Hash()
	}
	want := play(r.World)
	r.must(r.Restore(&saved))
	assert.Equal(t, want, play(r.World))
	decoded, err := world.Decode(data)
	require.NoError(t, err)
	assert.Equal(t, "3", maps.Collect(decoded.Fields())["joint 2 settings.motorSpeed"])
	assert.Equal(t, want, play(decoded))

	later, err := world.Decode(withHeaderWord(data, 1, world.Revision+1))
	require.NoError(t, err)
	kept := (&rig{World: later, t: t}).joint(motor)
	assert.InDelta(t, angle.Float64(), kept.Angle.Float64(), 0.001)
	assert.Greater(t, kept.Angle.Float64(), 4.0, "whole turns")
}

func TestMovedMachineRunsTheSame(t *testing.T) {
	near, far, offset := newRig(t, withGravity), newRig(t, withGravity), xyz{15000, 0, -15000}
	aMachine(near, xyz{})
	aMachine(far, offset)
	assert.Equal(t, near.run(120).position(6), far.run(120).position(6).minus(offset))
}

func TestJointsAllocateNothing(t *testing.T) {
	r := newRig(t, sleepless)
	motor := aMachine(r, xyz{})
	var saved world.Snapshot
	r.Save(&saved)
	play := func() {
		r.must(r.Restore(&saved))
		r.must(r.SetLimit(motor, &body.Limit{Upper: fixed.One}))
		r.run(20).must(r.SetStrength(motor, 1, 0))
		_, _ = r.Joint(motor)
		r.run(2).Hash()
	}
	play() // so that the run which AllocsPerRun discards has something to restore
	assert.Zero(t, testing.AllocsPerRun(1, play))
}

// BenchmarkNet steps 60 by 60 balls, each joined to its neighbours, that swing down from one edge.
func BenchmarkNet(b *testing.B) {
	for _, kind := range []body.JointKind{body.Ball, body.Hinge} {
		b.Run(kind.String(), func(b *testing.B) {
			const side = 60
			r := newRig(b, sleepless)
			for i := range side * side {
				x, z := float64(i%side), float64(i/side)
				if ball := aBall(0.2).at(x, 0, z); z == 0 {
					r.add(ball.static())
				} else if r.join(i-side, r.add(ball), body.Joint{Kind: kind, Anchor: xyz{x, 0, z - 0.5}.fixed(), Axis: alongX}); x > 0 {
					r.join(i-1, i, body.Joint{Kind: kind, Anchor: xyz{x - 0.5, 0, z}.fixed(), Axis: alongX})
				}
			}
			for b.Loop() {
				r.Step()
			}
		})
	}
}
