package collide_test

import (
	"fmt"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func ExampleManifold_Collide() {
	crate := geom.Box(fixed.One, fixed.One, fixed.One)
	below := geom.Frame{Axes: geom.Unrotated().Basis()}
	above := geom.Frame{Origin: geom.V(1, 2, 0), Axes: below.Axes}

	var m collide.Manifold
	m.Collide(&crate, &below, &crate, &above, fixed.One/50)
	fmt.Println(m.Count, "points, normal y", m.Normal.Y.Float64())
	// Output: 4 points, normal y 1
}

func ExampleSweepSphere() {
	wall := geom.Box(fixed.One, fixed.Int(5), fixed.Int(5))
	at := geom.Frame{Origin: geom.V(7, 0, 0), Axes: geom.Unrotated().Basis()}

	impact, hit := collide.SweepSphere(geom.Vec3{}, geom.V(20, 0, 0), fixed.One, &wall, &at, fixed.UnitOne)
	fmt.Println(hit, impact.Time.Float64(), impact.Normal.X.Float64())
	// Output: true 0.25 -1
}
