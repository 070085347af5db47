package geom_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func ExampleNewHull() {
	wedge, _ := geom.NewHull([]geom.Vec3{
		geom.V(0, 0, 0), geom.V(3, 0, 0), geom.V(0, 3, 0), geom.V(0, 0, 2), geom.V(3, 0, 2), geom.V(0, 3, 2),
		geom.V(1, 1, 1), geom.V(0, 0, 1), // inside, and on an edge
	})
	surface := wedge.Hull.Surface()
	fmt.Println(len(surface.Vertices), len(surface.Faces), surface.Centre)
	// Output: 6 5 {1 1 1}
}

// cloud returns points on a lattice, a sphere or in a box, stretched, turned and rounded.
func cloud(r *rand.Rand) []geom.Vec3 {
	size := func() float64 { return 400 * math.Pow(4e5, r.Float64()) }
	points, form, stretch := make([]geom.Vec3, 4+r.IntN(1<<r.IntN(9))), r.IntN(3), [3]float64{size(), size(), size()}
	turn := geom.NewQuat(fixed.Wide(r.IntN(3)), fixed.Wide(r.IntN(3)), fixed.Wide(r.IntN(2)), fixed.Wide(r.IntN(9)))
	if r.IntN(2) == 0 {
		stretch[1], stretch[2] = stretch[0], stretch[0]
	}
	for i := range points {
		p := [3]float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}
		length := math.Sqrt(p[0]*p[0] + p[1]*p[1] + p[2]*p[2])
		part := func(i int) fixed.Q {
			return fixed.Q(stretch[i] * [...]float64{float64(r.IntN(5)-2) / 2, p[i] / length, 2*r.Float64() - 1}[form])
		}
		points[i] = turn.Rotate(geom.Vec3{X: part(0), Y: part(1), Z: part(2)})
	}
	return points
}

func TestHullsAreClosedConvexAndHoldTheirPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 5 {
			points := cloud(r)
			shape, err := geom.NewHull(points)
			if err != nil {
				require.ErrorContains(t, err, "one plane")
				require.Less(t, len(points), 16)
				continue
			}
			s := shape.Hull.Surface()
			require.Len(t, s.Corners, 2*len(s.Edges))
			require.Equal(t, 2, len(slices.Compact(slices.Sorted(slices.Values(s.Corners))))-len(s.Edges)+len(s.Faces))
			for _, f := range s.Faces {
				height := func(p geom.Vec3) fixed.Q { return p.Along(f.Normal) - fixed.Q(f.Offset>>30) }
				for _, corner := range s.CornersOf(&f) {
					require.GreaterOrEqual(t, height(s.Vertices[corner]), fixed.Q(-12), "a face is not flat")
				}
				if len(points) <= geom.MaxHullVertices && slices.ContainsFunc(points, func(p geom.Vec3) bool { return height(p) > 8 }) {
					t.Fatal("a point is outside")
				}
			}
			r.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
			shuffled, _ := geom.NewHull(append(points, points...))
			decoded, _, _ := geom.DecodeGeometry(shape.AppendGeometry(nil))
			require.Equal(t, shape, shuffled)
			require.Equal(t, shape, decoded)
		}
	})
}

func TestBadGeometryIsRefusedWithItsCause(t *testing.T) {
	square := []geom.Vec3{geom.V(0, 0, 0), geom.V(1, 1, 0), geom.V(0, 0, 1), geom.V(1, 1, 1)}
	cause := func(_ geom.Shape, err error) error { return err }
	for want, err := range map[string]error{
		"one plane":                  cause(geom.NewHull(square)),
		"all lie":                    cause(geom.NewHull(make([]geom.Vec3, 9))),
		"from 4":                     cause(geom.NewHull(square[:3])),
		"point 4":                    cause(geom.NewHull(append(square[:4:4], geom.V(0, -5001, 0)))),
		"from 3 to 64 sides":         cause(geom.NewCylinder(fixed.One, fixed.One, 65)),
		"cone: radius":               cause(geom.NewCone(0, fixed.One, 8)),
		"triangle 1 has the index 4": cause(geom.NewMesh(square, [][3]uint32{{0, 1, 2}, {0, 4, 1}})),
		"no triangle with an area":   cause(geom.NewMesh(square, [][3]uint32{{0, 1, 1}})),
		"5 heights":                  cause(geom.NewHeightField(make([]fixed.Q, 5), 2, fixed.One, fixed.One)),
		"spacings":                   cause(geom.NewHeightField(make([]fixed.Q, 4), 2, 0, fixed.One)),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func hills(side int) []fixed.Q {
	heights := make([]fixed.Q, side*side)
	for i := range heights {
		heights[i] = 3 * fixed.Sin(fixed.Ratio(int64(i%side), 7)).Mul(fixed.Cos(fixed.Ratio(int64(i/side), 9)))
	}
	return heights
}

func TestAMeshDependsOnlyOnItsTriangles(t *testing.T) {
	field, err := geom.NewHeightField(hills(20), 20, fixed.One, fixed.Half)
	require.NoError(t, err)
	require.Len(t, field.Mesh.Triangles(), 2*19*19)
	var soup []geom.Vec3
	var triangles [][3]uint32
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(2 * 19 * 19) {
		a, b, c := field.Mesh.Corners(uint32(i))
		require.Positive(t, b.Sub(a).Cross(c.Sub(a)).Y)
		n := uint32(len(soup))
		soup, triangles = append(soup, a, b, c), append(triangles, [3]uint32{n, n + 1, n + 2}, [3]uint32{n, n, n + 2}, [3]uint32{n, n + 1, n + 2})
	}
	again, err := geom.NewMesh(soup, triangles)
	require.NoError(t, err)
	assert.Equal(t, field, again)

	text, err := json.Marshal(field)
	require.NoError(t, err)
	var read geom.Shape
	require.NoError(t, json.Unmarshal(text, &read))
	assert.Equal(t, field, read)
}

func TestOverlappingFindsJustTheTrianglesInBounds(t *testing.T) {
	field, _ := geom.NewHeightField(hills(20), 20, fixed.One, fixed.One)
	r := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		at := geom.V(r.IntN(24)-12, r.IntN(6)-3, r.IntN(24)-12)
		bounds := geom.Bounds{Min: at, Max: at}.Grow(fixed.Q(r.IntN(1 << r.IntN(30))))
		var want, got []uint32
		for i := range uint32(len(field.Mesh.Triangles())) {
			a, b, c := field.Mesh.Corners(i)
			if (geom.Bounds{Min: a, Max: a}).Union(geom.Bounds{Min: b, Max: b}).Union(geom.Bounds{Min: c, Max: c}).Overlaps(bounds) {
				want = append(want, i)
			}
		}
		field.Mesh.Overlapping(bounds, func(i uint32) bool {
			got = append(got, i)
			return true
		})
		require.Equal(t, want, got)
	}
}

func heapBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func bytesForEachTriangle(side int) float64 {
	before := heapBytes()
	field, _ := geom.NewHeightField(hills(side), side, fixed.One, fixed.One)
	return float64(heapBytes()-before) / float64(len(field.Mesh.Triangles()))
}

func TestAMeshIsCompact(t *testing.T) { assert.InDelta(t, 36, bytesForEachTriangle(200), 12) }

func BenchmarkMillionTriangles(b *testing.B) {
	var size float64
	for b.Loop() {
		size = bytesForEachTriangle(709)
	}
	b.ReportMetric(size, "B/triangle")
}

func BenchmarkHull(b *testing.B) {
	for _, sides := range []int{8, 64} {
		b.Run(fmt.Sprint(2*sides, "vertices"), func(b *testing.B) {
			for b.Loop() {
				_, _ = geom.NewCylinder(fixed.One, fixed.One, sides)
			}
		})
	}
}

func FuzzDecodeGeometry(f *testing.F) {
	cone, _ := geom.NewCone(fixed.One, fixed.One, 5)
	field, _ := geom.NewHeightField(hills(3), 3, fixed.One, fixed.One)
	f.Add(cone.AppendGeometry(nil))
	f.Add(field.AppendGeometry(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		if shape, _, err := geom.DecodeGeometry(data); err == nil {
			again, rest, err := geom.DecodeGeometry(shape.AppendGeometry(nil))
			require.NoError(t, err)
			require.Empty(t, rest)
			require.Equal(t, shape, again)
		}
	})
}
