package world_test

import (
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// newAlley has walls whose faces are at x = −4 and x = 4, with UserData 1 and 2.
func newAlley() *world.World {
	w, _ := world.New(world.Settings{})
	wall := []body.Shape{{Geometry: geom.Box(fixed.One, 50*fixed.One, 50*fixed.One)}}
	_, _ = w.Create(body.Def{Kind: body.Static, Position: geom.V(-5, 0, 0), Shapes: wall, UserData: 1})
	_, _ = w.Create(body.Def{Kind: body.Static, Position: geom.V(5, 0, 0), Shapes: wall, UserData: 2})
	return w
}

func ExampleWorld_Cast() {
	w := newAlley()
	ray, ball := world.Query{}, world.Query{Shape: geom.Sphere(fixed.Half)}
	for _, q := range []world.Query{ray, ball} {
		if hit, ok, _ := w.Cast(q, geom.V(16, 0, 0)); ok {
			fmt.Println("wall", hit.BodyData, "after", hit.Distance, "m, at", hit.Point, "facing", hit.Normal)
		}
	}
	// Output:
	// wall 2 after 4 m, at {4 0 0} facing {-1 0 0}
	// wall 2 after 3.5 m, at {4 0 0} facing {-1 0 0}
}

func ExampleWorld_Overlaps() {
	blast := world.Query{Shape: geom.Sphere(6 * fixed.One), Position: geom.V(1, 0, 0)}
	found, _ := newAlley().Overlaps(blast, nil)
	for _, f := range found {
		fmt.Println("wall", f.BodyData, "is", -f.Distance, "m deep")
	}
	// Output:
	// wall 1 is 1 m deep
	// wall 2 is 3 m deep
}

func ExampleWorld_Closest() {
	nearest, ok, _ := newAlley().Closest(world.Query{Position: geom.V(-1, 2, 3)}, 100*fixed.One)
	fmt.Println(ok, nearest.Point, nearest.Distance)
	// Output: true {-4 2 3} 3
}

func ExampleWorld_Trace() {
	beam := world.Beam{Direction: geom.V(1, 0, 1).Dir(), Radius: fixed.One, Bounces: 3, Leg: 100 * fixed.One}
	path, _ := newAlley().Trace(beam, nil)
	for _, bounce := range path {
		fmt.Println("wall", bounce.BodyData, "at", bounce.Centre)
	}
	// Output:
	// wall 2 at {3 0 3}
	// wall 1 at {-3 0 9}
	// wall 2 at {3 0 15}
}

func ExampleWorld_Predict() {
	w := newAlley()
	shot := body.Def{Bullet: true, Velocity: geom.V(120, 0, 60), Shapes: []body.Shape{
		{Geometry: geom.Sphere(fixed.Half), Material: &body.Material{Restitution: fixed.Half}},
	}}
	var p world.Prediction
	_ = w.Predict(shot, world.Horizon{Bounces: 50, Ticks: 10}, &p)
	for _, b := range p.Bounces {
		fmt.Println("wall", b.BodyData, "at", b.Centre, "after", b.Tick, "ticks and", b.Time)
	}
	fmt.Println(p.Why, "at", p.End.Centre)

	id, _ := w.Create(shot)
	for range 10 {
		w.Step()
	}
	flown, _ := w.Body(id)
	fmt.Println("really at", flown.Centre)
	// Output:
	// wall 2 at {3.5 0 1.75} after 1 ticks and 0.75
	// wall 1 at {-3.5 0 8.75} after 8 ticks and 0.75
	// ticks used at {-2.875 0 10}
	// really at {-2.875 0 10}
}

func ExampleWorld_SensorEvents() {
	w, _ := world.New(world.Settings{})
	gate := body.Shape{Geometry: geom.Box(fixed.Half, fixed.One, fixed.One), Sensor: true}
	_, _ = w.Create(body.Def{Kind: body.Static, Position: geom.V(3, 0, 0), Shapes: []body.Shape{gate}})
	_, _ = w.Create(body.Def{Velocity: geom.V(600, 0, 0), Shapes: []body.Shape{{Geometry: geom.Sphere(fixed.Half)}}})
	w.Step()
	for _, e := range w.SensorEvents() {
		fmt.Printf("inside %v at %.2f of the tick\n", e.Began, e.Time.Float64())
	}
	// Output:
	// inside true at 0.20 of the tick
	// inside false at 0.40 of the tick
}
