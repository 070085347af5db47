package world

import (
	"github.com/carom/carom/collide"
	"github.com/carom/carom/geom"
)

// castAcrossSeams is acrossSeams for a ray, capsule or box. Unlike a ball, these can meet a buried side squarely,
// just under its rim. They are then taken to meet the face above it: to ignore the side would let them into the box.
func (w *World) castAcrossSeams(c *caster, hit castHit) (geom.Dir, bool) {
	box := &w.placed[hit.shape]
	depth := max(margin(c.shape.InnerRadius()), 2*collide.Touching)
	if c.shape.Kind == geom.SphereKind && !nearRim(box.geometry.Half, box.frame.ToLocal(c.centreAt(hit.Time)), 2*depth) {
		return hit.Normal, true // a ray needs no manifold to show this
	}
	var p patch
	w.touchingPatch(&p, c, hit)
	if !nearRim(box.geometry.Half, p.middle, depth) {
		return hit.Normal, true
	}
	smooth := w.exposed(hit.shape, &box.frame, c.filter, p.middle, hit.Normal)
	if smooth == (geom.Dir{}) {
		for _, point := range p.Points[:p.Count] {
			if !nearRim(box.geometry.Half, point.A, depth) || w.exposed(hit.shape, &box.frame, c.filter, point.A, hit.Normal) != (geom.Dir{}) {
				return hit.Normal, true
			}
		}
		smooth = w.faceAbove(c, hit, p.middle)
	}
	if smooth == hit.Normal || smooth == (geom.Dir{}) {
		return hit.Normal, true
	}
	return smooth, c.motion.Along(smooth) < 0
}

// faceAbove returns the normal of the uncovered face, beside the side that was hit, that the caster's centre
// is farthest outside. It is zero if there is none.
func (w *World) faceAbove(c *caster, hit castHit, at geom.Vec3) (normal geom.Dir) {
	box := &w.placed[hit.shape]
	local, half, axes := box.frame.ToLocal(c.centreAt(hit.Time)), box.geometry.Half, &box.frame.Axes
	centre, extents := parts(local.X, local.Y, local.Z), parts(half.X, half.Y, half.Z)
	highest := -2*collide.Touching - 1
	for i, face := range parts(axes.X, axes.Y, axes.Z) {
		on := parts(at.X, at.Y, at.Z)
		if on[i] = extents[i]; centre[i] < 0 {
			on[i], face = -extents[i], face.Neg()
		}
		height := centre[i].Abs() - extents[i]
		if height > highest && w.exposed(hit.shape, &box.frame, c.filter, geom.Vec3{X: on[0], Y: on[1], Z: on[2]}, face) == face {
			normal, highest = face, height
		}
	}
	return normal
}
