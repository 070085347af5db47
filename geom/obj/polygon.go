package obj

import (
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// appendTriangles cuts ears off a polygon, which may be concave, and overwrites its corners.
// What is left of one that crosses itself becomes a fan.
func appendTriangles(triangles [][3]uint32, vertices []geom.Vec3, corners []uint32) [][3]uint32 {
	if len(corners) > 3 {
		view := viewOf(vertices, corners)
		for at, failures := 1, 0; len(corners) > 3 && failures < len(corners); {
			n := len(corners)
			if ear := [3]uint32{corners[(at+n-1)%n], corners[at%n], corners[(at+1)%n]}; view.isEar(ear, corners) {
				triangles, corners, at, failures = append(triangles, ear), slices.Delete(corners, at%n, at%n+1), at%n, 0
			} else {
				at, failures = at%n+1, failures+1
			}
		}
	}
	for i := 2; i < len(corners); i++ {
		triangles = append(triangles, [3]uint32{corners[0], corners[i-1], corners[i]})
	}
	return triangles
}

// view sees a polygon along the axis that it faces most, from the side on which it runs anticlockwise.
type view struct {
	vertices []geom.Vec3
	axis     int
	side     fixed.Wide
}

func viewOf(vertices []geom.Vec3, corners []uint32) view {
	var area geom.WideVec3
	first := vertices[corners[0]]
	for i := 2; i < len(corners); i++ {
		area = area.Add(vertices[corners[i-1]].Sub(first).Cross(vertices[corners[i]].Sub(first)))
	}
	v, most := view{vertices: vertices}, fixed.Wide(0)
	for axis, part := range [...]fixed.Wide{area.X, area.Y, area.Z} {
		if size := max(part, -part); size > most {
			v.axis, v.side, most = axis, part/size, size
		}
	}
	return v
}

// turn is positive if three points run anticlockwise.
func (v *view) turn(a, b, c geom.Vec3) fixed.Wide {
	area := b.Sub(a).Cross(c.Sub(a))
	return [...]fixed.Wide{area.X, area.Y, area.Z}[v.axis] * v.side
}

func (v *view) isEar(ear [3]uint32, corners []uint32) bool {
	a, b, c := v.vertices[ear[0]], v.vertices[ear[1]], v.vertices[ear[2]]
	return v.turn(a, b, c) > 0 && !slices.ContainsFunc(corners, func(corner uint32) bool {
		p := v.vertices[corner]
		return v.turn(c, a, p) >= 0 && v.turn(a, b, p) >= 0 && v.turn(b, c, p) >= 0 && p != a && p != b && p != c
	})
}
