package geom

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/carom/carom/fixed"
)

// Limits of a mesh.
const (
	MaxMeshTriangles = 1 << 21
	MaxMeshVertices  = 3 * MaxMeshTriangles
)

// Mesh is a surface of triangles, solid from both sides and with no inside. It never changes, so any number of
// bodies, worlds and goroutines may share one.
type Mesh struct {
	vertices  []Vec3
	triangles [][3]uint32
	nodes     []meshNode
	outer     fixed.Q
	digest    Digest
}

// NewMesh returns a mesh of triangles, each three places in vertices, anticlockwise from the front. It drops triangles
// that repeat or have no area, joins equal vertices, and puts both in an order of its own.
func NewMesh(vertices []Vec3, triangles [][3]uint32) (Shape, error) {
	if len(triangles) > MaxMeshTriangles || len(vertices) > MaxMeshVertices {
		return Shape{}, fmt.Errorf("mesh: it has %d triangles and %d vertices; the limits are %d and %d",
			len(triangles), len(vertices), MaxMeshTriangles, MaxMeshVertices)
	}
	if err := checkCoordinates("mesh: vertex", vertices); err != nil {
		return Shape{}, err
	}
	order := make([]placedTriangle, 0, len(triangles))
	for i, t := range triangles {
		if last := max(t[0], t[1], t[2]); last >= uint32(len(vertices)) {
			return Shape{}, fmt.Errorf("mesh: triangle %d has the index %d, and there are %d vertices", i, last, len(vertices))
		}
		if a := vertices[t[0]]; vertices[t[1]].Sub(a).Cross(vertices[t[2]].Sub(a)) != (WideVec3{}) {
			order = append(order, placedTriangle{corners: t})
		}
	}
	if len(order) == 0 {
		return Shape{}, errors.New("mesh: it has no triangle with an area")
	}
	order = arrange(vertices, order)
	m := &Mesh{}
	m.weld(vertices, order)
	m.buildNode(order, 0)
	m.nodes, m.digest = slices.Clone(m.nodes), digestOf(m.encode(nil))
	return m.Shape(), nil
}

// placedTriangle has its place on Morton's curve.
type placedTriangle struct {
	place   uint64
	corners [3]uint32
}

// arrange sorts triangles by where they are, and by nothing else, and drops repeats.
func arrange(vertices []Vec3, order []placedTriangle) []placedTriangle {
	middle := func(t *placedTriangle) Vec3 { // three times over
		return vertices[t.corners[0]].Add(vertices[t.corners[1]]).Add(vertices[t.corners[2]])
	}
	all := Bounds{middle(&order[0]), middle(&order[0])}
	for i := range order {
		at := middle(&order[i])
		all = all.Union(Bounds{at, at})
	}
	size := all.Max.Sub(all.Min)
	drop := max(bits.Len32(uint32(max(size.X, size.Y, size.Z)))-21, 0)
	for i := range order {
		at := middle(&order[i]).Sub(all.Min)
		order[i].place = spread(at.X>>drop)<<2 | spread(at.Z>>drop)<<1 | spread(at.Y>>drop)
	}
	compare := func(a, b placedTriangle) int {
		if a.place != b.place {
			return cmp.Compare(a.place, b.place)
		}
		return slices.CompareFunc(a.corners[:], b.corners[:], func(i, j uint32) int { return compareVecs(vertices[i], vertices[j]) })
	}
	slices.SortFunc(order, compare)
	return slices.CompactFunc(order, func(a, b placedTriangle) bool { return compare(a, b) == 0 })
}

// spread puts two zeros before each of 21 bits.
func spread(q fixed.Q) uint64 {
	x := uint64(q)
	x = (x | x<<32) & 0x001f00000000ffff
	x = (x | x<<16) & 0x001f0000ff0000ff
	x = (x | x<<8) & 0x100f00f00f00f00f
	x = (x | x<<4) & 0x10c30c30c30c30c3
	return (x | x<<2) & 0x1249249249249249
}

// weld numbers the different vertices in order of first use.
func (m *Mesh) weld(vertices []Vec3, order []placedTriangle) {
	numbers, byValue := make([]uint32, len(vertices)), make(map[Vec3]uint32, min(len(vertices), len(order))) // each plus one
	m.triangles = make([][3]uint32, len(order))
	for i := range order {
		for j, old := range order[i].corners {
			if v := vertices[old]; numbers[old] == 0 {
				if numbers[old] = byValue[v]; numbers[old] == 0 {
					m.vertices, m.outer = append(m.vertices, v), max(m.outer, v.Length()+1)
					numbers[old], byValue[v] = uint32(len(m.vertices)), uint32(len(m.vertices))
				}
			}
			m.triangles[i][j] = numbers[old] - 1
		}
	}
	m.vertices = slices.Clone(m.vertices)
}

// NewHeightField returns a mesh over a grid that is centred on the origin. Heights go row by row: each row has
// columns of them along +X, spacingX apart, and the rows follow along +Z. A cell is cut from its corner at
// (+X, −Z) to that at (−X, +Z).
func NewHeightField(heights []fixed.Q, columns int, spacingX, spacingZ fixed.Q) (Shape, error) {
	if columns < 2 || len(heights)%columns != 0 || len(heights)/columns < 2 {
		return Shape{}, fmt.Errorf("height field: %d heights do not make at least 2 rows of %d, or that is under 2", len(heights), columns)
	}
	rows := len(heights) / columns
	if cells := (rows - 1) * (columns - 1); cells > MaxMeshTriangles/2 {
		return Shape{}, fmt.Errorf("height field: it has %d cells; the limit is %d", cells, MaxMeshTriangles/2)
	}
	width, depth := int64(spacingX)*int64(columns-1), int64(spacingZ)*int64(rows-1)
	if min(width, depth) <= 0 || max(width, depth) > 2*int64(MaxCoordinate) {
		return Shape{}, fmt.Errorf("height field: spacings %v and %v must be above 0, and make it at most %v m across", spacingX, spacingZ, 2*MaxCoordinate)
	}
	vertices, triangles := make([]Vec3, len(heights)), make([][3]uint32, 0, 2*len(heights))
	for i, height := range heights {
		row, column := i/columns, i%columns
		vertices[i] = Vec3{spacingX*fixed.Q(column) - fixed.Q(width/2), height, spacingZ*fixed.Q(row) - fixed.Q(depth/2)}
		if at, below := uint32(i), uint32(i+columns); row < rows-1 && column < columns-1 {
			triangles = append(triangles, [3]uint32{at, below, at + 1}, [3]uint32{at + 1, below, below + 1})
		}
	}
	if err := checkCoordinates("height field: point", vertices); err != nil {
		return Shape{}, err
	}
	return NewMesh(vertices, triangles)
}

// Shape returns the mesh as a Shape.
func (m *Mesh) Shape() Shape {
	b := m.Bounds()
	return Shape{Kind: MeshKind, Half: Vec3{max(b.Max.X, -b.Min.X), max(b.Max.Y, -b.Min.Y), max(b.Max.Z, -b.Min.Z)}, Mesh: m}
}

// Part returns one triangle as a convex Shape, for the tests of package collide.
func (m *Mesh) Part(triangle uint32) Shape {
	return Shape{Kind: TriangleKind, Triangle: triangle, Mesh: m}
}

// Vertices returns the mesh's points, which must not be changed.
func (m *Mesh) Vertices() []Vec3 { return m.vertices }

// Triangles returns the places in Vertices of each triangle's corners, which must not be changed.
func (m *Mesh) Triangles() [][3]uint32 { return m.triangles }

// Corners returns the corners of one triangle.
func (m *Mesh) Corners(triangle uint32) (a, b, c Vec3) {
	t := &m.triangles[triangle]
	return m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]
}

// Bounds returns the mesh's bounds in its own frame.
func (m *Mesh) Bounds() Bounds { return m.nodes[0].bounds }
