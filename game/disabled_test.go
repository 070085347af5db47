package game

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func TestTrackFollowsABodyThatIsDisabledAndRebuilt(t *testing.T) {
	const crate = world.BodyID(6<<32 | 1)
	a := newArena(t, 2)
	w := watch(t, record(t, a, 12, func(tick uint64) {
		switch tick {
		case 3, 6:
			require.NoError(t, a.World.SetEnabled(crate, tick == 6))
		case 9:
			_, err := a.World.AddShape(crate, body.Shape{Geometry: geom.Sphere(fixed.Half), Position: geom.V(0, 1, 0)})
			require.NoError(t, err)
		}
	}))
	for tick, shapes := range map[uint64]int{2: 1, 5: 0, 8: 1, 11: 2} {
		require.NoError(t, w.SeekTick(tick))
		b, found := w.Body(crate)
		assert.Equal(t, shapes > 0, found, "tick %d", tick)
		assert.True(t, !found || len(b.Shapes) == shapes, "tick %d", tick)
	}
}
