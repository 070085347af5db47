package render_test

import (
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/loop/render"
	"github.com/carom/carom/world"
)

// A bullet goes to a wall and back within one tick, and is drawn doing so.
func Example() {
	w, _ := world.New(world.Settings{})
	wall := []body.Shape{{Geometry: geom.Box(fixed.One/2, fixed.One, fixed.One)}}
	ball := []body.Shape{{Geometry: geom.Sphere(fixed.One / 2), Material: &body.Material{Restitution: fixed.One}}}
	_, _ = w.Create(body.Def{Kind: body.Static, Position: geom.V(7, 0, 0), Shapes: wall})
	id, _ := w.Create(body.Def{Position: geom.V(1, 0, 0), Velocity: geom.V(600, 0, 0), Bullet: true, Shapes: ball})

	var capturer render.Capturer
	var scene render.Scene
	w.Step()
	capturer.Capture(w, &scene)
	for _, fraction := range []float32{0, 0.25, 0.5, 0.75, 1} {
		pose, _ := scene.Find(id).At(fraction)
		fmt.Printf("%.1f ", pose.Position[0])
	}
	// Output: 1.0 3.5 6.0 3.5 1.0
}
