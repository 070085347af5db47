package geom

import "github.com/carom/carom/fixed"

// ShapeKind tells the kinds of Shape apart.
type ShapeKind int32

// The kinds of Shape, from the simplest. The zero kind is no shape.
const (
	SphereKind ShapeKind = iota + 1
	CapsuleKind
	BoxKind
	HullKind
	MeshKind
	TriangleKind // see Mesh.Part
)

// Shape is a solid or a mesh. A sphere, capsule or box is centred on its own origin: it is every point within Radius
// of a spine, which is a point for a sphere, a segment along Y for a capsule, and all of a box. Make one with
// [Sphere], [Capsule], [Box], [NewHull], [NewCylinder], [NewCone], [NewMesh] or [NewHeightField].
type Shape struct {
	Kind     ShapeKind
	Half     Vec3 // half extents of the spine, or of a box about the origin that holds a hull or mesh
	Radius   fixed.Q
	Triangle uint32
	Hull     *Hull
	Mesh     *Mesh
}

// Sphere returns a ball.
func Sphere(radius fixed.Q) Shape { return Shape{Kind: SphereKind, Radius: radius} }

// Capsule returns all points within radius of the segment from −halfHeight to +halfHeight on Y.
func Capsule(radius, halfHeight fixed.Q) Shape {
	return Shape{Kind: CapsuleKind, Half: Vec3{Y: halfHeight}, Radius: radius}
}

// Box returns a box with these half extents.
func Box(halfX, halfY, halfZ fixed.Q) Shape {
	return Shape{Kind: BoxKind, Half: Vec3{halfX, halfY, halfZ}}
}

// Centred returns s with the centre of its volume as its origin, and where in s that is. Only a hull's is not zero.
func (s *Shape) Centred() (Shape, Vec3) {
	if s.Hull == nil || s.Hull.centred == nil {
		return *s, Vec3{}
	}
	return s.Hull.centred.Shape(), s.Hull.surface.Centre
}

// InnerRadius returns the radius of the largest ball inside s about the centre of its volume. A mesh's is zero.
func (s *Shape) InnerRadius() fixed.Q {
	switch {
	case s.Hull != nil:
		return s.Hull.inner
	case s.Mesh != nil:
		return 0
	}
	return s.Radius + min(s.Half.X, s.Half.Y, s.Half.Z)
}

// OuterRadius returns the distance from the origin to the farthest point of s.
func (s *Shape) OuterRadius() fixed.Q {
	switch {
	case s.Hull != nil:
		return s.Hull.outer
	case s.Mesh != nil:
		return s.Mesh.outer
	}
	return s.Radius + s.Half.Length()
}

// Bounds returns bounds of s placed at f, rounded outwards. Those of a hull or mesh may be loose;
// all but a mesh's are centred on the origin.
func (s *Shape) Bounds(f *Frame) Bounds {
	reach := Vec3{s.Radius, s.Radius, s.Radius}
	if s.Kind != SphereKind {
		if s.Kind > BoxKind {
			return s.looseBounds(f)
		}
		reach = reach.Add(f.Axes.reach(s.Half))
	}
	return Bounds{f.Origin.Sub(reach), f.Origin.Add(reach)}
}

func (s *Shape) looseBounds(f *Frame) Bounds {
	if s.Hull != nil {
		reach := Bounds{}.Grow(s.Hull.outer).clamp(f.Axes.reach(s.Half))
		return Bounds{f.Origin.Sub(reach), f.Origin.Add(reach)}
	}
	own := s.Mesh.Bounds()
	size := own.Max.Sub(own.Min)
	half := Vec3{size.X / 2, size.Y / 2, size.Z / 2}
	middle, reach := f.ToWorld(own.Min.Add(half)), f.Axes.reach(half)
	return Bounds{middle.Sub(reach), middle.Add(reach)}.Grow(3)
}

// reach returns the half extents in world axes of a box in these, rounded up.
func (b *Basis) reach(half Vec3) Vec3 {
	extent := func(x, y, z fixed.Unit) fixed.Q {
		return fixed.Q((half.along(Dir{max(x, -x), max(y, -y), max(z, -z)}) + 1<<30 - 1) >> 30)
	}
	return Vec3{extent(b.X.X, b.Y.X, b.Z.X), extent(b.X.Y, b.Y.Y, b.Z.Y), extent(b.X.Z, b.Y.Z, b.Z.Z)}
}
