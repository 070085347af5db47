package world

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func TestFieldsNameEachDifferenceAlone(t *testing.T) {
	w, err := New(Settings{Gravity: EarthGravity()})
	require.NoError(t, err)
	for i, kind := range []body.Kind{body.Static, body.Dynamic} {
		_, err := w.Create(body.Def{Kind: kind, Position: geom.V(0, 2*i, 0), Shapes: []body.Shape{{Geometry: geom.Box(fixed.One, fixed.One, fixed.One)}}})
		require.NoError(t, err)
	}
	w.Step()
	for want, change := range map[string]func(){
		"body 2 velocity.y":       func() { w.motions.Edit(2).Rates.Linear.Y++ },
		"body 2 position.x":       func() { w.motions.Edit(2).Centre.X++ },
		"body 2 load.linear.z":    func() { w.loads.Edit(2).Linear.Z++ },
		"body 1 shape 1 userData": func() { w.shapes.Edit(1).UserData++ },
		"world gravity.y":         func() { w.editHeader().Gravity.Y++ },
		"contact cache: manifold 1 (bodies 1 and 2) points[0].impulse": func() { w.manifolds.Edit(1).Points[0].Impulse++ },
	} {
		w.loads.Edit(2).Linear.X = 1 // a row of zeros is not listed
		before, changed, count := maps.Collect(w.Fields()), []string(nil), 0
		change()
		for name, value := range w.Fields() {
			if count++; before[name] != value {
				changed = append(changed, name)
			}
		}
		assert.Equal(t, want, strings.Join(changed, ", "))
		assert.Len(t, before, count, "names are unique")
	}
}
