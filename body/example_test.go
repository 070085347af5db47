package body_test

import (
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func Example() {
	cube := geom.Box(fixed.One/2, fixed.One/2, fixed.One/2)
	hammer := body.Def{Shapes: []body.Shape{
		{Geometry: cube, Density: 500 * fixed.WideOne},
		{Geometry: cube, Density: 1500 * fixed.WideOne, Position: geom.V(1, 0, 0)},
	}}
	mass, _ := hammer.Check()
	fmt.Println(mass.Mass, "kg, centred at x =", mass.Frame.Position.X)

	hammer.Velocity = geom.V(3000, 0, 0)
	_, err := hammer.Check()
	fmt.Println(err)
	// Output:
	// 2000 kg, centred at x = 0.75
	// velocity: 3000 m/s is above the limit of 2000
}
