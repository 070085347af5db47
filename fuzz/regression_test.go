package fuzz

import (
	"bytes"
	"encoding/binary"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fuzz/internal/script"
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
	w := newWorld(t, world.Settings{Gravity: world.EarthGravity()})
	create(t, w, body.Def{Kind: body.Static, Position: vec(0, -1, 0), Shapes: solid(geom.Box(q(9), q(1), q(9)))})
	bullet := create(t, w, body.Def{Bullet: true, Position: vec(0.3, 0.1, 0), Shapes: solid(geom.Sphere(q(0.1)))})
	create(t, w, body.Def{Position: vec(0, 1.2, 0), Velocity: vec(0, -300, 0), Shapes: solid(geom.Box(q(1), q(1), q(1)))})
	for range 3 {
		w.Step()
	}
	pose, err := w.Pose(bullet)
	require.NoError(t, err)
	require.Positive(t, pose.Position.Y)
}

func TestBulletsPassAFastSpinnerUndisturbed(t *testing.T) {
	d := newDice(1)
	for range 50 {
		w, away := newWorld(t, world.Settings{TickRate: world.MinTickRate}), d.direction()
		create(t, w, body.Def{Spin: d.direction().Times(q(500)), Shapes: solid(geom.Box(q(1), q(1.1), q(1.2)))})
		bullet := create(t, w, body.Def{Bullet: true, Position: away.Times(q(2)), Velocity: away.Times(q(-1)), Shapes: solid(geom.Sphere(q(0.01)))})
		w.Step()
		state, err := w.Body(bullet)
		require.NoError(t, err)
		require.Equal(t, away.Times(q(-1)), state.Velocity)
		require.Empty(t, w.Hits())
	}
}

func TestDecodeRefusesHitsLeftOnAPlainBody(t *testing.T) {
	const hits = 0x5eed5eed
	w := newWorld(t, world.Settings{})
	create(t, w, body.Def{Bullet: true, Until: body.Until{Hits: hits}, Shapes: solid(geom.Sphere(q(1)))})
	at := bytes.LastIndex(w.Encode(nil), binary.LittleEndian.AppendUint32(nil, hits))

	content := unsealed(t, script.Script{Calls: []script.Call{{Method: "Create", Def: &body.Def{Shapes: solid(geom.Sphere(q(1)))}}}})
	content[at] = 1
	_, err := world.Decode(sealed(content))
	require.ErrorContains(t, err, "does not fit its kind")
}

// In the first script a locked body ended a tick above its spin limit, and Decode refused it.
// In the second a character met a body outside its region, or missed it, by the order of the tree.
func TestScriptsThatOnceFailedDecodeAndContinue(t *testing.T) {
	packed, err := os.ReadFile("testdata/found-scripts.json.gz")
	require.NoError(t, err)
	all := unpackScripts(t, packed)
	require.Len(t, all, 2)
	for _, s := range all {
		requireDecodes(t, s, script.Play(newWorld(t, s.Settings), s.Calls))
	}
}
