package geom

import "github.com/carom/carom/fixed"

// ShapeKind tells the kinds of Shape apart.
type ShapeKind int32

// The kinds of Shape. The zero kind is no shape.
const (
	SphereKind ShapeKind = iota + 1
	CapsuleKind
	BoxKind
)

// Shape is a convex solid centred on its own origin: every point within Radius of a spine,
// which is a point for a sphere, a segment along Y for a capsule, and all of a box.
type Shape struct {
	Kind   ShapeKind
	Half   Vec3 // half extents of the spine
	Radius fixed.Q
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

// InnerRadius returns the radius of the largest ball inside s.
func (s *Shape) InnerRadius() fixed.Q { return s.Radius + min(s.Half.X, s.Half.Y, s.Half.Z) }

// OuterRadius returns the distance from the origin to the farthest point of s.
func (s *Shape) OuterRadius() fixed.Q { return s.Radius + s.Half.Length() }

// Bounds returns the bounds of s placed at f, rounded outwards.
func (s *Shape) Bounds(f *Frame) Bounds {
	reach := Vec3{s.Radius, s.Radius, s.Radius}
	if s.Kind != SphereKind {
		a := &f.Axes
		extent := func(x, y, z fixed.Unit) fixed.Q {
			return fixed.Q((s.Half.along(Dir{max(x, -x), max(y, -y), max(z, -z)}) + 1<<30 - 1) >> 30)
		}
		reach = reach.Add(Vec3{extent(a.X.X, a.Y.X, a.Z.X), extent(a.X.Y, a.Y.Y, a.Z.Y), extent(a.X.Z, a.Y.Z, a.Z.Z)})
	}
	return Bounds{f.Origin.Sub(reach), f.Origin.Add(reach)}
}
