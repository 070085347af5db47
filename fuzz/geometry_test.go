package fuzz

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// hull returns a cylinder, a cone, a turned box or a cloud's hull, whose half sizes lie in a range.
func (d dice) hull(least, most float64) geom.Shape {
	for {
		half := vec(d.magnitude(least, most), d.magnitude(least, most), d.magnitude(least, most))
		g, err := geom.NewHull(d.cloud(half))
		if d.oneIn(4) {
			g, err = choose(d, geom.NewCylinder, geom.NewCone)(half.X, half.Y, choose(d, 3, 5, 8, 16, 64))
		}
		if err == nil && body.CheckGeometry(&g, q(least), q(most)) == nil {
			return g
		}
	}
}

// cloud returns points within half extents, often with many in one plane.
func (d dice) cloud(half geom.Vec3) []geom.Vec3 {
	points, turn, cornered := make([]geom.Vec3, 4+d.IntN(20)), d.rotation(), d.oneIn(2)
	for i := range points {
		p := d.inCube(1)
		if cornered {
			p = geom.V(d.IntN(2)*2-1, d.IntN(2)*2-1, d.IntN(3)-1)
		}
		points[i] = turn.Rotate(geom.Vec3{X: p.X.Mul(half.X), Y: p.Y.Mul(half.Y), Z: p.Z.Mul(half.Z)})
	}
	return points
}

// mesh returns a height field or a tangle of triangles, some with no area, that reaches about half from its origin.
func (d dice) mesh(half float64) geom.Shape {
	for {
		points, columns := d.cloud(vec(half/2, half/2, half/2)), 2+d.IntN(5)
		triangles, heights := make([][3]uint32, 1+d.IntN(12)), make([]fixed.Q, columns*columns)
		for i := range triangles {
			triangles[i] = [3]uint32{d.Uint32N(uint32(len(points))), d.Uint32N(uint32(len(points))), d.Uint32N(uint32(len(points)))}
		}
		g, err := geom.NewMesh(points, triangles)
		if bumps := choose(d, 0, 0.01, 0.2) * half; d.oneIn(2) {
			for i := range heights {
				heights[i] = q(d.between(-bumps, bumps))
			}
			g, err = geom.NewHeightField(heights, columns, q(2*half/float64(columns)), q(2*half/float64(columns)))
		}
		if err == nil {
			return g
		}
	}
}

// slabCorners returns those of a wall that is a box, in its body's frame. The first four are its top, in order.
func slabCorners(slab *body.Shape) (corners []geom.Vec3) {
	half := slab.Geometry.Half
	for _, y := range []fixed.Q{half.Y, -half.Y} {
		for _, side := range [][2]fixed.Q{{-1, -1}, {-1, 1}, {1, 1}, {1, -1}} {
			corners = append(corners, slab.Pose().Apply(geom.Vec3{X: side[0] * half.X, Y: y, Z: side[1] * half.Z}))
		}
	}
	return corners
}

// recast leaves walls as boxes, or makes each a hull, or makes one mesh of their tops, which has no thickness and faces either way.
func (d dice) recast(slabs []body.Shape, kind body.Kind) ([]body.Shape, error) {
	var err error
	switch d.IntN(4) {
	case 0:
		if kind != body.Static && slabs[0].Geometry.Half.X > q(mostMoving*2/3) { // turned, it could be too wide for a hull that moves
			break
		}
		for i := 0; i < len(slabs) && err == nil; i++ {
			corners := slabCorners(&slabs[i])
			slabs[i] = body.Shape{Material: slabs[i].Material}
			slabs[i].Geometry, err = geom.NewHull(corners)
		}
	case 1, 2:
		if kind == body.Dynamic {
			break
		}
		var vertices []geom.Vec3
		var triangles [][3]uint32
		for i := range slabs {
			n := uint32(len(vertices))
			vertices = append(append(vertices, slabCorners(&slabs[i])[:4]...), slabs[i].Pose().Apply(geom.Vec3{Y: slabs[i].Geometry.Half.Y}))
			for side := range uint32(4) {
				from, to := n+side, n+(side+1)%4
				triangles = append(triangles, choose(d, [3]uint32{from, to, n + 4}, [3]uint32{to, from, n + 4}))
			}
		}
		slabs = []body.Shape{{Material: slabs[0].Material}}
		slabs[0].Geometry, err = geom.NewMesh(vertices, triangles)
	}
	return slabs, err
}
