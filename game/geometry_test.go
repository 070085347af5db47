package game

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/replay"
)

func TestAReplayShowsHullsAndMeshesAndStoresThemOnce(t *testing.T) {
	heights, random := make([]fixed.Q, 100*100), fixed.Random{}
	for i := range heights {
		heights[i] = random.Between(0, fixed.One)
	}
	ground, err := geom.NewHeightField(heights, 100, fixed.One, fixed.One)
	require.NoError(t, err)
	cone, err := geom.NewCone(fixed.Half, fixed.Half, 8)
	require.NoError(t, err)
	recorded := func(grounds int, keyframeTicks uint64) (file []byte, sights []sight) {
		a := newArena(t, 0)
		create := func(kind body.Kind, at geom.Vec3, g geom.Shape) {
			_, err := a.World.Create(body.Def{Kind: kind, Position: at, Shapes: []body.Shape{{Geometry: g}}})
			require.NoError(t, err)
		}
		for i := range grounds {
			create(body.Static, geom.V(200*(i+1), 0, 0), ground)
		}
		return record(t, a, 40, func(tick uint64) {
			if tick%12 == 0 {
				create(body.Dynamic, geom.V(200, 2, int(tick)), cone)
			}
			sights = append(sights, a.sight(t))
		}, replay.KeyframeEvery(keyframeTicks)), sights
	}
	least, _ := recorded(1, 0)
	file, sights := recorded(3, 10)
	assert.Less(t, len(file), len(least)*11/10)
	w := watch(t, file)
	for _, tick := range []uint64{39, 5, 12, 13, 25, 20} {
		require.NoError(t, w.SeekTick(tick))
		require.Equal(t, sights[tick-1], w.sight(t), "tick %d", tick)
	}
}
