package world_test

import (
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// Drop a crate, shoot it, then rewind and do it again, to the same bits.
func Example() {
	w, _ := world.New(world.Settings{Gravity: world.EarthGravity()})
	floor := []body.Shape{{Geometry: geom.Box(50*fixed.One, fixed.One, 50*fixed.One)}}
	crate := []body.Shape{{Geometry: geom.Box(fixed.One/2, fixed.One/2, fixed.One/2)}}
	shot := []body.Shape{{Geometry: geom.Sphere(fixed.One / 20)}}
	_, _ = w.Create(body.Def{Kind: body.Static, Position: geom.V(0, -1, 0), Shapes: floor})
	id, _ := w.Create(body.Def{Position: geom.V(0, 3, 0), Shapes: crate})
	_, _ = w.Create(body.Def{Position: geom.V(-20, 3, 0), Velocity: geom.V(300, 0, 0), Bullet: true, Shapes: shot})

	var start world.Snapshot
	w.Save(&start)
	for range 2 {
		_ = w.Restore(&start)
		for range 120 {
			w.Step()
		}
		b, _ := w.Body(id)
		fmt.Printf("the crate is at height %.1f; hash %016x\n", b.Position.Y.Float64(), w.Hash())
	}
	// Output:
	// the crate is at height 0.5; hash 628f2c384088f921
	// the crate is at height 0.5; hash 628f2c384088f921
}
