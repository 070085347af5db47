package body_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func TestHullsHaveTheirClosedFormMass(t *testing.T) {
	turn, offset := geom.NewQuat(1, 2, 3, 4), geom.V(3, -2, 1)
	box := func(x, y, z fixed.Q) (corners []geom.Vec3) {
		for i := range fixed.Q(8) {
			corners = append(corners, turn.Rotate(geom.Vec3{X: (i&1*2 - 1) * x, Y: (i&2 - 1) * y, Z: (i&4/2 - 1) * z}).Add(offset))
		}
		return corners
	}
	built := func(g geom.Shape, err error) geom.Shape {
		require.NoError(t, err)
		return g
	}
	// A regular polygon of radius 2 and 12 sides has this area, and this mean square distance from its middle.
	area, polar := 12.0, 4*(2+math.Cos(math.Pi/6))/6
	for name, c := range map[string]struct {
		geometry geom.Shape
		volume   float64
		centre   geom.Vec3
		moments  []float64
	}{
		"turned box":  {built(geom.NewHull(box(fixed.One, 2*fixed.One, 3*fixed.One))), 48, offset, []float64{5. / 3, 10. / 3, 13. / 3}},
		"huge box":    {built(geom.NewHull(box(25*fixed.One, 25*fixed.One, 25*fixed.One))), 125000, offset, []float64{1250. / 3, 1250. / 3, 1250. / 3}},
		"rod":         {built(geom.NewHull(box(fixed.One/8, fixed.One/8, 10*fixed.One))), 1.25, offset, []float64{1. / 96, 100.015625 / 3, 100.015625 / 3}},
		"tetrahedron": {built(geom.NewHull([]geom.Vec3{{}, geom.V(4, 0, 0), geom.V(0, 4, 0), geom.V(0, 0, 4)})), 64. / 6, geom.V(1, 1, 1), []float64{1, 1, 1.6}},
		"cylinder":    {built(geom.NewCylinder(2*fixed.One, 2*fixed.One, 12)), 4 * area, geom.Vec3{}, []float64{polar, polar/2 + 4./3, polar/2 + 4./3}},
		"cone":        {built(geom.NewCone(2*fixed.One, 2*fixed.One, 12)), 4 * area / 3, geom.V(0, -1, 0), []float64{0.6 * polar, 0.3*polar + 0.6, 0.3*polar + 0.6}},
	} {
		m, err := (&body.Def{Shapes: []body.Shape{{Geometry: c.geometry, Position: geom.V(0, 5, 0)}}}).Check()
		require.NoError(t, err, name)
		assert.InEpsilon(t, 1000*c.volume, m.Mass.Float64(), 2e-4, name)
		assert.LessOrEqual(t, m.Frame.Position.Sub(geom.V(0, 5, 0)).Sub(c.centre).Length(), fixed.Q(20), name)
		assert.InEpsilonSlice(t, c.moments, slices.Sorted(slices.Values([]float64{m.Inertia.X.Float64(), m.Inertia.Y.Float64(), m.Inertia.Z.Float64()})), 2e-4, name)
	}
}
