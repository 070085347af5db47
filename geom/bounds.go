package geom

import "github.com/carom/carom/fixed"

// Bounds is a box along the world's axes. It includes its faces.
type Bounds struct{ Min, Max Vec3 }

// Overlaps reports whether a and b share a point.
func (a Bounds) Overlaps(b Bounds) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z &&
		a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

// Contains reports whether all of b lies in a.
func (a Bounds) Contains(b Bounds) bool {
	return a.Min.X <= b.Min.X && a.Min.Y <= b.Min.Y && a.Min.Z <= b.Min.Z &&
		b.Max.X <= a.Max.X && b.Max.Y <= a.Max.Y && b.Max.Z <= a.Max.Z
}

// Union returns the least bounds that contain a and b.
func (a Bounds) Union(b Bounds) Bounds {
	return Bounds{
		Vec3{min(a.Min.X, b.Min.X), min(a.Min.Y, b.Min.Y), min(a.Min.Z, b.Min.Z)},
		Vec3{max(a.Max.X, b.Max.X), max(a.Max.Y, b.Max.Y), max(a.Max.Z, b.Max.Z)},
	}
}

// Grow returns a with every face moved out by margin.
func (a Bounds) Grow(margin fixed.Q) Bounds {
	by := Vec3{margin, margin, margin}
	return Bounds{a.Min.Sub(by), a.Max.Add(by)}
}

// Sweep returns the bounds of all that a covers as it moves by motion.
func (a Bounds) Sweep(motion Vec3) Bounds {
	return Bounds{
		a.Min.Add(Vec3{min(motion.X, 0), min(motion.Y, 0), min(motion.Z, 0)}),
		a.Max.Add(Vec3{max(motion.X, 0), max(motion.Y, 0), max(motion.Z, 0)}),
	}
}
