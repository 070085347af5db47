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

func TestGivenMassAndCentreDecideWhatAnImpulseDoes(t *testing.T) {
	r := newRig(t, weightless, aCube(0.5).spinning(0, 0, 2))
	r.must(r.SetMass(r.ids[0], toWide(6)))
	r.must(r.SetCentreOfMass(r.ids[0], new(xyz{0.25, 0, 0}.fixed())))
	assertNear(t, xyz{}, r.position(0), rawUnit, "the body stays put")
	assertRate(t, xyz{0, 0.5, 0}, r.velocity(0), "and each point keeps its velocity")
	r.must(r.ApplyImpulseAt(r.ids[0], xyz{0, 12, 0}.wide(), geom.Vec3{}))
	assertRate(t, xyz{0, 2.5, 0}, r.velocity(0), "velocity")
	assertRate(t, xyz{0, 0, 2 - 12*0.25/1}, r.spin(0), "spin")

	assert.Equal(t, r.Hash(), r.decoded(r.Encode(nil)).Hash())
	r.must(r.SetMass(r.ids[0], 0))
	r.must(r.SetCentreOfMass(r.ids[0], nil))
	assert.Equal(t, newRig(t, weightless, aCube(0.5)).mass(0), r.mass(0))
}

func TestChangedBodyKeepsItsContactsAndJoints(t *testing.T) {
	r := newRig(t, withGravity, aFloor().rough(0.6), aCube(0.5).at(0, 0.5, 0).rough(0.6), aCube(0.25).at(0, 1.5, 0))
	joint := r.join(1, 2, body.Joint{Kind: body.Weld, Anchor: geom.V(0, 1, 0)})
	before := r.runToRest(100).position(1)
	r.must(r.SetCentreOfMass(r.ids[1], new(xyz{0.3, -0.2, 0}.fixed())))
	r.must(r.SetMass(r.ids[1], toWide(500)))
	r = r.decoded(r.Encode(nil))
	for range 25 {
		assert.Empty(t, r.run(1).ContactEvents())
	}
	contacts, err := r.Contacts(r.ids[1], nil)
	require.NoError(t, err)
	assert.InEpsilon(t, (500+125)*fallRate, contacts[0].Force.Float64(), 0.01)
	assertNear(t, before, r.position(1), millimetre, "position")
	assert.Less(t, r.gap(joint), millimetre)

	r.must(r.SetCentreOfMass(r.ids[1], new(geom.V(1, 0, 0))))
	assert.Greater(t, r.run(30).position(1)[0], 0.05, "it topples")
}

func TestShapesComeGoAndChange(t *testing.T) {
	r := newRig(t, withGravity, aFloor(), aCube(0.5).at(0, 0.5, 0)).runToRest(100)
	start, hash, cube := r.saved(), r.Hash(), r.shape(1)
	upper := body.Shape{Geometry: geom.Box(toQ(0.5), toQ(0.5), toQ(0.5)), Position: geom.V(0, 1, 0)}
	added, err := r.AddShape(r.ids[1], upper)
	require.NoError(t, err)
	assert.InEpsilon(t, 2000, r.mass(1).Mass.Float64(), 1e-6)
	assert.InDelta(t, 1, r.body(1).Centre.Y.Float64(), millimetre)

	r.must(r.RemoveShape(cube))
	require.Len(t, r.run(1).ContactEvents(), 1)
	assert.InDelta(t, -0.5, r.runToRest(200).position(1)[1], millimetre)
	assert.ErrorIs(t, r.RemoveShape(cube), world.ErrNotFound)

	r.must(r.SetShape(added, body.Shape{Geometry: geom.Sphere(toQ(0.25)), Position: geom.V(0, 1, 0)}))
	assert.InDelta(t, -0.75, r.runToRest(200).position(1)[1], millimetre)
	r.must(r.SetShape(r.shape(0), body.Shape{Geometry: geom.Box(toQ(9), toQ(0.5), toQ(9))}))
	assert.InDelta(t, -1.25, r.runToRest(200).position(1)[1], millimetre, "the floor sank")

	before := r.Hash()
	assert.ErrorContains(t, r.RemoveShape(added), "shapes")
	assert.ErrorContains(t, r.SetShape(added, body.Shape{Geometry: geom.Sphere(1)}), "radius")
	assert.ErrorContains(t, r.SetMass(r.ids[0], toWide(1)), "dynamic")
	assert.ErrorContains(t, r.SetMass(r.ids[1], -1), "mass")
	assert.ErrorContains(t, r.SetCentreOfMass(r.ids[1], new(geom.V(99, 99, 0))), "centre of mass")
	assert.Equal(t, before, r.Hash())

	r.must(r.Restore(start))
	assert.Equal(t, hash, r.Hash())
	found, _, _ := r.Cast(world.Query{Position: geom.V(0, 5, 0)}, geom.V(0, -9, 0))
	assert.Equal(t, cube, found.Shape)
}

func TestDisabledBodyIsOutOfTheSimulationUntilItIsEnabled(t *testing.T) {
	r := newRig(t, withGravity, aFloor(), aCube(0.5).at(0, 0.5, 0), aCube(0.5).at(0, 1.5, 0), aPost(), aBall(0.2).at(5, 3, 0))
	r.join(3, 4, body.Joint{Kind: body.Ball, Anchor: geom.V(5, 4, 0)})
	r.runToRest(200)
	r.must(r.SetEnabled(r.ids[1], false))
	r.must(r.SetEnabled(r.ids[3], false))
	r.must(r.SetVelocity(r.ids[1], geom.V(2, 0, 0)))
	assert.Len(t, r.run(1).ContactEvents(), 2)
	r = r.decoded(r.Encode(nil)).runToRest(200)
	assert.InDelta(t, 0.5, r.position(2)[1], millimetre, "what it held fell")
	assert.InDelta(t, 0.2, r.position(4)[1], millimetre, "its joint let go")
	assertNear(t, xyz{0, 0.5, 0}, r.position(1), millimetre, "it stayed")
	found, err := r.Overlaps(world.Query{Position: xyz{0, 0.5, 0}.fixed()}, nil)
	require.NoError(t, err)
	assert.Len(t, found, 1)
	assert.Zero(t, r.Observe(&world.Observer{}, nil)[1].ID, "it is not drawn")

	r.must(r.Teleport(r.ids[1], xyz{0, 0.5, 3}.fixed(), geom.Quat{}))
	r.must(r.SetEnabled(r.ids[1], true))
	r.must(r.SetEnabled(r.ids[3], true))
	assertNear(t, xyz{4, 0.5, 3}, r.run(120).position(1), 2*millimetre, "it goes on")
	assert.InDelta(t, 3, r.position(4)[1], 0.01)
}

func TestMoveToArrivesInOneTickAndStops(t *testing.T) {
	r := newRig(t, withGravity, aBox(2, 0.1, 2).kinematic().rough(1), aCube(0.2).at(0, 0.3, 0).rough(1)).runToRest(100)
	for i := range 60 {
		r.must(r.MoveTo(r.ids[0], xyz{math.Pow(float64(i+1)/60, 2), 0, 0}.fixed(), geom.Quat{}))
		r.Step()
	}
	assert.InDelta(t, 1, r.position(1)[0], 0.01, "it carries a crate")
	for _, angle := range []float64{1e-4, 3, -2, 0.5} {
		to := aBall(1).at(3, angle, -20).turned(xyz{1, 2, 3}, angle)
		r.must(r.MoveTo(r.ids[0], to.Position, to.Rotation))
		r = r.decoded(r.Encode(nil))
		for range 3 {
			assert.Equal(t, to.Position, r.run(1).body(0).Position)
			assertNear(t, xyzOfDir(to.Rotation.Basis().X), xyzOfDir(r.body(0).Rotation.Basis().X), 1e-7, "rotation")
		}
		assert.True(t, r.body(0).Asleep)
	}
	assert.ErrorContains(t, r.MoveTo(r.ids[0], geom.V(100, 0, 0), geom.Quat{}), "limit")
	assert.ErrorContains(t, r.MoveTo(r.ids[1], geom.Vec3{}, geom.Quat{}), "kinematic")
}

func TestExplosionFadesWithDistance(t *testing.T) {
	ball := aBall(0.5).weighing(10)
	dumbbell := compound(aBall(0.5).at(0, 0, 0.6), aBall(0.5).at(0, 0, -0.6)).weighing(10)
	r := newRig(t, weightless, ball.at(2.5, 0, 0).asleep(), dumbbell.at(0, 0, 6.1), ball.at(0, -11, 0), ball.at(-4.5, 0, 0),
		ball.at(0, 1.5, 0).weighing(0.01), aPerson().at(0, -0.9, -2.4), aBox(0.1, 1, 1).at(-2, 0, 0).static())
	blast := world.Explosion{Radius: toQ(10), Impulse: toWide(100), MaxSpeed: toQ(30), Shielded: true}
	reached, err := r.Explode(blast, nil)
	require.NoError(t, err)
	require.Len(t, reached, 4)
	assert.InDelta(t, 5, reached[1].Distance.Float64(), millimetre)
	r.Step()
	for i, want := range []xyz{{8, 0, 0}, {0, 0, 5}, {}, {}, {0, 30, 0}, {0, 0, -1}} {
		assertRate(t, want, r.velocity(i), "velocity")
	}
	_, err = r.Explode(world.Explosion{}, nil)
	assert.ErrorContains(t, err, "radius")
}
