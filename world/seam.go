package world

import (
	"cmp"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Boxes that are flush to within collide.Touching form one surface, if they are static or belong to one body.
// Where a neighbour covers a side of a box, that side gives no part of a contact's normal.

// probeDepth is how far a probe lies outside the side that it tests, and inside the sides that meet it.
const probeDepth = 2*collide.Touching - 2

func parts[T any](x, y, z T) [3]T { return [3]T{x, y, z} }

// exposed returns a normal out of a box, placed at frame, without the parts that come from sides that are covered
// at a point on it. That leaves zero if all are.
func (w *World) exposed(shape uint32, frame *geom.Frame, visitor Filter, local geom.Vec3, normal geom.Dir) geom.Dir {
	half, seen := w.placed[shape].geometry.Half, frame.Axes.DirToLocal(normal)
	extents, n, covered := parts(half.X, half.Y, half.Z), parts(seen.X, seen.Y, seen.Z), false
	inside := parts(local.X, local.Y, local.Z)
	for i, extent := range extents {
		inside[i] = max(min(inside[i], extent-probeDepth), probeDepth-extent)
	}
	for i, extent := range extents {
		if max(n[i], -n[i]) < 1<<8 {
			n[i] = 0
			continue
		}
		probe := inside
		if probe[i] = extent + probeDepth; n[i] < 0 {
			probe[i] = -probe[i]
		}
		if max(inside[i]-probe[i], probe[i]-inside[i]) > 3*probeDepth {
			n[i] = 0 // a side that the point is not on must not take over from a covered one
		} else if w.covers(shape, visitor, geom.Vec3{X: probe[0], Y: probe[1], Z: probe[2]}) {
			n[i], covered = 0, true
		}
	}
	if !covered {
		return normal
	}
	return frame.Axes.DirToWorld(geom.WideVec3{X: fixed.Wide(n[0]), Y: fixed.Wide(n[1]), Z: fixed.Wide(n[2])}.Dir())
}

// covers reports whether a point, in a box's own frame, is inside a neighbouring box that the visitor would meet.
func (w *World) covers(shape uint32, visitor Filter, local geom.Vec3) bool {
	own := &w.placed[shape]
	at := own.frame.ToWorld(local)
	var cast collide.TreeCast
	cast.Start(&w.trees[own.tree], at, geom.Vec3{}, geom.Vec3{})
	for other, ok := cast.Next(0); ok; other, ok = cast.Next(0) {
		s, p := &w.shapes.Rows[other], &w.placed[other]
		if other == shape || s.Geometry.Kind != geom.BoxKind || own.tree != staticTree && s.Body != w.shapes.Rows[shape].Body {
			continue
		}
		within := p.frame.ToLocal(at)
		if (geom.Bounds{Min: s.Geometry.Half.Neg(), Max: s.Geometry.Half}).Contains(geom.Bounds{Min: within, Max: within}) && w.sees(&visitor, other) {
			return true
		}
	}
	return false
}

// mayHaveSeams reports whether a shape is a box that could have flush neighbours.
func (w *World) mayHaveSeams(shape uint32) bool {
	s := &w.shapes.Rows[shape]
	return s.Geometry.Kind == geom.BoxKind && (s.Size == fixed.Max || s.Next != 0 || w.bodies.Rows[s.Body].FirstShape != shape)
}

func isFaceNormal(axes *geom.Basis, n geom.Dir) bool {
	back := n.Neg()
	return n == axes.Y || n == axes.X || n == axes.Z || back == axes.Y || back == axes.X || back == axes.Z
}

// acrossSeams returns the normal with which a sphere meets a shape, and whether its motion still approaches.
func (w *World) acrossSeams(shape uint32, frame *geom.Frame, visitor Filter, centre, motion geom.Vec3, normal geom.Dir) (geom.Dir, bool) {
	if isFaceNormal(&frame.Axes, normal) || !w.mayHaveSeams(shape) {
		return normal, true
	}
	smooth := w.exposed(shape, frame, visitor, frame.ToLocal(centre), normal)
	if smooth == normal || smooth == (geom.Dir{}) {
		return normal, true
	}
	return smooth, motion.Along(smooth) < 0
}

// smoothSeams takes the covered sides of either shape out of a manifold's normal, or else takes away its points.
func (w *World) smoothSeams(m *collide.Manifold, shapes [2]uint32, frames [2]*geom.Frame) {
	for side, shape := range shapes {
		if !w.mayHaveSeams(shape) {
			continue
		}
		outward, visitor := m.Normal, &w.shapes.Rows[shapes[1-side]]
		if side == 1 {
			outward = outward.Neg()
		}
		var mean geom.WideVec3
		for _, p := range m.Points[:m.Count] {
			mean = mean.Add([2]geom.Vec3{p.A, p.B}[side].Wide())
		}
		middle := divided(mean, int64(m.Count)).Vec3()
		half, near, filter := w.placed[shape].geometry.Half, margin(visitor.Size), Filter{As: &visitor.Filter}
		if nearRim(half, middle, near) {
			if outward = w.exposed(shape, frames[side], filter, middle, outward); outward == (geom.Dir{}) {
				m.Count = 0
				return
			}
		}
		if m.Count > 1 && !isFaceNormal(&frames[side].Axes, outward) { // something that lies tilted across an edge
			for _, p := range m.Points[:m.Count] {
				if at := [2]geom.Vec3{p.A, p.B}[side]; nearRim(half, at, near) {
					outward = cmp.Or(w.exposed(shape, frames[side], filter, at, outward), outward)
				}
			}
		}
		if m.Normal = outward; side == 1 {
			m.Normal = m.Normal.Neg()
		}
	}
}

// nearRim reports whether a point of a box is within a distance of an edge.
func nearRim(half, at geom.Vec3, distance fixed.Q) bool {
	return count(half.X-at.X.Abs() <= distance)+count(half.Y-at.Y.Abs() <= distance)+count(half.Z-at.Z.Abs() <= distance) > 1
}
