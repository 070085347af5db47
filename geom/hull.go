package geom

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carom/carom/fixed"
)

// Limits of hulls and meshes.
const (
	MaxCoordinate   = 5000 * fixed.One // of any point, on each axis
	MaxHullPoints   = 1 << 20          // given to NewHull
	MaxHullVertices = 128              // kept by it
	MaxHullFaces    = 2*MaxHullVertices - 4
	MaxHullEdges    = 3*MaxHullVertices - 6
)

// Hull is a convex solid. It never changes, so any number of bodies, worlds and goroutines may share one.
type Hull struct {
	surface      Polyhedron
	volume       Volume
	half         Vec3
	inner, outer fixed.Q
	digest       Digest
	centred      *Hull // the same about its centre; nil if it is already
}

var errFlatHull = errors.New("hull: its points all lie in one plane, so it has no volume")

// NewHull returns the convex hull of the points, whatever their order. They may repeat, or lie inside it or on it.
// Points that are in one plane to within rounding make one face. Of more than MaxHullVertices outer points, it keeps
// those that stand out most.
func NewHull(points []Vec3) (Shape, error) {
	if len(points) < 4 || len(points) > MaxHullPoints {
		return Shape{}, fmt.Errorf("hull: it needs from 4 to %d points, not %d", MaxHullPoints, len(points))
	}
	if err := checkCoordinates("hull: point", points); err != nil {
		return Shape{}, err
	}
	points = slices.Compact(slices.SortedFunc(slices.Values(points), compareVecs))
	// Going on until no point is dropped makes a hull's own vertices give the same hull, as decoding needs.
	for {
		w, ok := wrapCorners(points)
		if !ok {
			return Shape{}, errFlatHull
		}
		vertices := w.vertices()
		if len(vertices) == len(points) {
			return newHull(w.polyhedron(), w.measure())
		}
		points = vertices
	}
}

func newHull(surface Polyhedron, volume Volume) (Shape, error) {
	h := &Hull{surface: surface, volume: volume}
	h.surface.Centre = volume.Centre
	if h.fit(); h.inner <= 0 {
		return Shape{}, errFlatHull
	}
	if volume.Centre != (Vec3{}) {
		h.centred = &Hull{surface: surface, volume: volume}
		moved := &h.centred.surface
		moved.Vertices, moved.Faces, h.centred.volume.Centre = slices.Clone(surface.Vertices), slices.Clone(surface.Faces), Vec3{}
		for i, v := range moved.Vertices {
			moved.Vertices[i] = v.Sub(volume.Centre)
		}
		h.centred.fit()
	}
	return h.Shape(), nil
}

func (h *Hull) fit() {
	h.inner = rounded(h.surface.fit())
	for _, v := range h.surface.Vertices {
		h.half = Vec3{max(h.half.X, v.X, -v.X), max(h.half.Y, v.Y, -v.Y), max(h.half.Z, v.Z, -v.Z)}
		h.outer = max(h.outer, v.Length()+1)
	}
	h.digest = digestOf(h.encode(nil))
}

// Shape returns the hull as a Shape.
func (h *Hull) Shape() Shape { return Shape{Kind: HullKind, Half: h.half, Hull: h} }

// Surface returns the hull's vertices, faces and edges, which must not be changed.
func (h *Hull) Surface() *Polyhedron { return &h.surface }

// Volume returns the hull's size, and how that is spread.
func (h *Hull) Volume() Volume { return h.volume }

func compareVecs(a, b Vec3) int {
	return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Z, b.Z))
}

func checkCoordinates(what string, points []Vec3) error {
	for i, p := range points {
		if min(p.X, p.Y, p.Z) < -MaxCoordinate || max(p.X, p.Y, p.Z) > MaxCoordinate {
			return fmt.Errorf("%s %d, %v, is more than %v m from the origin on an axis", what, i, p, MaxCoordinate)
		}
	}
	return nil
}

// NewCylinder returns a prism about Y, from −halfHeight to +halfHeight, whose corners lie on a circle.
func NewCylinder(radius, halfHeight fixed.Q, sides int) (Shape, error) {
	if err := checkRound("cylinder", radius, halfHeight, sides); err != nil {
		return Shape{}, err
	}
	return NewHull(append(ring(radius, -halfHeight, sides), ring(radius, halfHeight, sides)...))
}

// NewCone returns a pyramid with its tip at +halfHeight on Y, and the corners of its base on a circle at −halfHeight.
func NewCone(radius, halfHeight fixed.Q, sides int) (Shape, error) {
	if err := checkRound("cone", radius, halfHeight, sides); err != nil {
		return Shape{}, err
	}
	return NewHull(append(ring(radius, -halfHeight, sides), Vec3{Y: halfHeight}))
}

func checkRound(what string, radius, halfHeight fixed.Q, sides int) error {
	if sides < 3 || sides > MaxHullVertices/2 {
		return fmt.Errorf("%s: it needs from 3 to %d sides, not %d", what, MaxHullVertices/2, sides)
	}
	if min(radius, halfHeight) <= 0 || max(radius, halfHeight) > MaxCoordinate {
		return fmt.Errorf("%s: radius %v and halfHeight %v must be above 0 and at most %v", what, radius, halfHeight, MaxCoordinate)
	}
	return nil
}

func ring(radius, y fixed.Q, sides int) []Vec3 {
	points := make([]Vec3, sides)
	for i := range points {
		sin, cos := fixed.SinCosWide(2 * fixed.WidePi * fixed.Wide(i) / fixed.Wide(sides))
		points[i] = Vec3{radius.Scale(cos), y, radius.Scale(sin)}
	}
	return points
}
