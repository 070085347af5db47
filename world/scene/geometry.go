package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/geom/obj"
	"github.com/carom/carom/world/scene/form"
)

// Limits on the different hulls and meshes of a scene.
const (
	MaxGeometries = 20_000
	MaxTriangles  = 2 * geom.MaxMeshTriangles
)

const defaultSides = 16

// workshop holds the hulls and meshes of one file, so that each is built and kept once.
type workshop struct {
	folder    string // of the file, if it has one
	byText    map[string]geom.Shape
	byDigest  map[geom.Digest]geom.Shape
	triangles int
}

// built is a hull or mesh that the file gives as a Stored.
func built[Stored any](name string, c form.Codec[Stored], build func(*workshop, Stored) (geom.Shape, error), store func(geom.Shape) Stored) form.Codec[geom.Shape] {
	return form.ConvertIn(c, func(context any, text []byte, stored Stored) (geom.Shape, error) {
		w := context.(*workshop)
		return w.share(name+string(text), func() (geom.Shape, error) { return build(w, stored) })
	}, store)
}

func (w *workshop) share(text string, build func() (geom.Shape, error)) (geom.Shape, error) {
	if g, ok := w.byText[text]; ok {
		return g, nil
	}
	if w.byText == nil {
		w.byText, w.byDigest = map[string]geom.Shape{}, map[geom.Digest]geom.Shape{}
	}
	g, err := build()
	if err != nil {
		return g, err
	}
	if g.Mesh != nil {
		w.triangles += len(g.Mesh.Triangles())
	}
	if len(w.byText) == MaxGeometries || w.triangles > MaxTriangles {
		return g, fmt.Errorf("the scene has more than %d different hulls and meshes, or %d triangles in them", MaxGeometries, MaxTriangles)
	}
	g = cmp.Or(w.byDigest[g.Digest()], g)
	w.byText[text], w.byDigest[g.Digest()] = g, g
	return g, nil
}

var hullCodec = built("hull", form.List(form.Vector, geom.MaxHullPoints, ""),
	func(_ *workshop, points []geom.Vec3) (geom.Shape, error) { return geom.NewHull(points) },
	func(g geom.Shape) []geom.Vec3 { return g.Hull.Surface().Vertices })

type round struct {
	radius, halfHeight fixed.Q
	sides              int
}

// roundCodec is for a shape that is written as its hull.
func roundCodec(name string, build func(radius, halfHeight fixed.Q, sides int) (geom.Shape, error)) form.Codec[geom.Shape] {
	return built(name, form.Object(
		form.Key("radius", form.Number, func(r *round) *fixed.Q { return &r.radius }).Required(),
		form.Key("halfHeight", form.Number, func(r *round) *fixed.Q { return &r.halfHeight }).Required(),
		form.Key("sides", form.Whole(3, geom.MaxHullVertices/2), func(r *round) *int { return &r.sides }),
	), func(_ *workshop, r round) (geom.Shape, error) {
		return build(r.radius, r.halfHeight, cmp.Or(r.sides, defaultSides))
	}, nil)
}

type surface struct {
	vertices  []geom.Vec3
	triangles [][3]uint32
}

var triangleCodec = form.Tuple(form.Whole[uint32](0, math.MaxUint32), 3,
	func(corners []uint32) ([3]uint32, error) { return [3]uint32(corners), nil }, func(t [3]uint32) []uint32 { return t[:] })

var meshCodec = built("mesh", form.Object(
	form.KeyIf("vertices", form.List(form.Vector, geom.MaxMeshVertices, ""), func(s *surface) *[]geom.Vec3 { return &s.vertices }, nil).Required(),
	form.KeyIf("triangles", form.List(triangleCodec, geom.MaxMeshTriangles, ""), func(s *surface) *[][3]uint32 { return &s.triangles }, nil).Required(),
),
	func(_ *workshop, s surface) (geom.Shape, error) { return geom.NewMesh(s.vertices, s.triangles) },
	func(g geom.Shape) surface { return surface{g.Mesh.Vertices(), g.Mesh.Triangles()} })

type grid struct {
	rows    [][]fixed.Q
	spacing [2]fixed.Q
}

var heightFieldCodec = built("heightField", form.Object(
	form.KeyIf("heights", form.List(form.List(form.Number, geom.MaxMeshTriangles, ""), geom.MaxMeshTriangles, ""), func(g *grid) *[][]fixed.Q { return &g.rows }, nil).Required(),
	form.Key("spacing", form.Tuple(form.Number, 2, func(s []fixed.Q) ([2]fixed.Q, error) { return [2]fixed.Q(s), nil }, nil),
		func(g *grid) *[2]fixed.Q { return &g.spacing }).Required(),
), func(_ *workshop, g grid) (geom.Shape, error) {
	columns := 0
	for i, row := range g.rows {
		if columns = len(g.rows[0]); len(row) != columns {
			return geom.Shape{}, fmt.Errorf("row %d has %d heights, and row 0 has %d", i, len(row), columns)
		}
	}
	return geom.NewHeightField(slices.Concat(g.rows...), columns, g.spacing[0], g.spacing[1])
}, nil)

var objCodec = built("obj", form.Text, (*workshop).load, nil)

// load reads only a scene's own folder, so that a scene from a stranger cannot bring other files into a replay.
func (w *workshop) load(path string) (geom.Shape, error) {
	if w.folder == "" {
		return geom.Shape{}, errors.New("only a scene that is loaded from a file can name another file")
	}
	if !filepath.IsLocal(path) {
		return geom.Shape{}, fmt.Errorf("%.200q is not a relative path within the scene's folder", path)
	}
	path = filepath.Join(w.folder, path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return geom.Shape{}, fmt.Errorf("%s is not a plain file", path)
	}
	model, err := obj.Load(path)
	if err != nil {
		return geom.Shape{}, err
	}
	return model.Mesh()
}
