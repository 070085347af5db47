package fuzz

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// These are faults that the properties found, made small.

func create(t *testing.T, w *world.World, def body.Def) world.BodyID {
	t.Helper()
	id, err := w.Create(def)
	require.NoError(t, err)
	return id
}

func solid(geometry geom.Shape) []body.Shape { return []body.Shape{{Geometry: geometry}} }

func TestStepEndsWhenABodyPressesAHeldBullet(t *testing.T) {
	w := newWorld(t, world.Settings{})
	create(t, w, body.Def{Kind: body.Static, Position: vec(0, -1, 0), Shapes: solid(geom.Box(q(9), q(1), q(9)))})
	bullet := create(t, w, body.Def{Bullet: true, Position: vec(0, 0.05, 0), Shapes: solid(geom.Sphere(q(0.1)))})
	create(t, w, body.Def{Position: vec(0, 1.1, 0), Shapes: solid(geom.Sphere(q(1))), Velocity: vec(0, -1, 0), GravityScale: new(q(2))})
	require.NoError(t, w.SetGravity(world.EarthGravity()))
	var notices []world.Notice
	for range 10 {
		w.Step()
		notices = append(notices, w.Notices()...)
	}
	require.Contains(t, notices, world.Notice{Body: bullet, Kind: world.OutOfImpacts})
}

func TestBulletPassesAFastPropellerUndisturbed(t *testing.T) {
	w := newWorld(t, world.Settings{TickRate: world.MinTickRate})
	create(t, w, body.Def{Spin: vec(300, 0, 300), Shapes: solid(geom.Box(q(0.1), q(2), q(0.2)))})
	bullet := create(t, w, body.Def{Bullet: true, Position: vec(-1.5, 1.5, 0), Velocity: vec(1, 1, 0), Shapes: solid(geom.Sphere(q(0.01)))})
	w.Step()
	state, err := w.Body(bullet)
	require.NoError(t, err)
	require.Equal(t, vec(1, 1, 0), state.Velocity)
	require.Empty(t, w.Hits())
}
