package view_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/view"
	"github.com/carom/carom/world"
)

const patience = time.Minute

func serve(t testing.TB) *view.Server {
	t.Helper()
	server, err := view.Serve(view.Config{Files: os.DirFS("testdata/page"), NoBrowser: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return server
}

func nextMessage(t *testing.T, server *view.Server) view.Message {
	t.Helper()
	select {
	case m := <-server.Messages():
		return m
	case <-time.After(patience):
		require.FailNow(t, "no message came")
		return view.Message{}
	}
}

func newWorld(t require.TestingT) *world.World {
	w, err := world.New(world.Settings{})
	require.NoError(t, err)
	return w
}

func create(t require.TestingT, w *world.World, def body.Def) world.BodyID {
	id, err := w.Create(def)
	require.NoError(t, err)
	return id
}

func shapes(geometry geom.Shape) []body.Shape {
	return []body.Shape{{Geometry: geometry, Material: &body.Material{Restitution: fixed.One}}}
}

// corridor has a bullet that goes from x = 0 to a bounce at x = 4 and back, in the first tick.
func corridor(t *testing.T) (*world.World, world.BodyID) {
	w := newWorld(t)
	create(t, w, body.Def{Kind: body.Static, Position: geom.V(6, 0, 0), Shapes: shapes(geom.Box(fixed.One, fixed.One, fixed.One))})
	return w, create(t, w, body.Def{Bullet: true, Velocity: geom.V(480, 0, 0), Shapes: shapes(geom.Sphere(fixed.One))})
}
