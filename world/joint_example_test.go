package world_test

import (
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// A motor opens a door as far as its limit.
func ExampleWorld_CreateJoint() {
	w, _ := world.New(world.Settings{Gravity: world.EarthGravity()})
	slab := []body.Shape{{Geometry: geom.Box(fixed.One/2, fixed.One, fixed.One/50)}}
	wall, _ := w.Create(body.Def{Kind: body.Static, Shapes: slab})
	door, _ := w.Create(body.Def{Position: geom.V(1, 0, 0), Shapes: slab})
	hinge, _ := w.CreateJoint(wall, door, body.Joint{
		Kind: body.Hinge, Anchor: geom.Vec3{X: fixed.One / 2}, Axis: geom.V(0, 1, 0),
		Limit: &body.Limit{Upper: fixed.Pi / 2}, Motor: body.Motor{Speed: fixed.One, MaxForce: 500 * fixed.WideOne},
	})
	for !w.AtRest() {
		w.Step()
	}
	now, _ := w.Joint(hinge)
	fmt.Printf("%.3f rad, bearing %.0f N\n", now.Angle.Float64(), now.Force.Y.Float64())
	// Output: 1.571 rad, bearing 784 N
}
