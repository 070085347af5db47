package world

import (
	"cmp"
	"slices"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Cast moves q by motion, without turning it, and returns the first shape that it hits. Ties go to the lowest ID.
// A shape that q starts touching or overlapping is hit at distance zero if q moves farther in, and otherwise
// not at all. Flush boxes form one surface, with no edges between them.
func (w *World) Cast(q Query, motion geom.Vec3) (Found, bool, error) {
	c, err := q.caster(motion)
	if err != nil {
		return Found{}, false, err
	}
	hit, ok := w.firstHit(&c, fixed.UnitOne)
	if !ok {
		return Found{}, false, nil
	}
	return w.foundBy(&c, hit), true, nil
}

// CastAny reports whether Cast would hit anything, and is quicker.
func (w *World) CastAny(q Query, motion geom.Vec3) (bool, error) {
	c, err := q.caster(motion)
	if err != nil {
		return false, err
	}
	blocked := false
	w.alongCast(&c, fixed.UnitOne, func(shape uint32) fixed.Unit {
		if _, blocked = w.castAt(&c, shape, fixed.UnitOne); blocked {
			return -1
		}
		return fixed.UnitOne
	})
	return blocked, nil
}

// CastAll appends every shape that q hits if it goes on through them all, in order of Fraction and then of ID.
func (w *World) CastAll(q Query, motion geom.Vec3, into []Found) ([]Found, error) {
	c, err := q.caster(motion)
	if err != nil {
		return into, err
	}
	first := len(into)
	w.alongCast(&c, fixed.UnitOne, func(shape uint32) fixed.Unit {
		if hit, ok := w.castAt(&c, shape, fixed.UnitOne); ok {
			into = append(into, w.foundBy(&c, castHit{hit, shape}))
		}
		return fixed.UnitOne
	})
	slices.SortFunc(into[first:], func(a, b Found) int {
		return cmp.Or(cmp.Compare(a.Fraction, b.Fraction), cmp.Compare(a.Shape, b.Shape))
	})
	return into, nil
}

// caster is a probe in motion.
type caster struct {
	probe
	motion geom.Vec3
	left   uint32 // a shape that it has just bounced off, and so cannot hit
	letGo  bool   // it passes a shape that its centre starts in, as a bullet passes one that is not static

	// The shapes that its last firstHit tried, as many as there is room for. They include all that it touches at the hit.
	tried      [16]uint32
	triedCount int

	walk collide.TreeCast // kept here so that a trace clears it once, and not for each leg
}

// castHit is a caster's impact on a shape.
type castHit struct {
	collide.Impact
	shape uint32
}

func (q *Query) caster(motion geom.Vec3) (caster, error) {
	// Rounding its parts can lift a motion that is at the limit by a raw unit.
	length := motion.Length()
	p, err := q.probe("motion", length-fixed.Q(count(length == MaxQueryDistance+1)))
	return caster{probe: p, motion: motion}, err
}

// alongCast calls visit, in no defined order, with each shape that the caster sees and may touch by a limit.
// Each call returns the limit from then on, or a negative one to stop.
func (w *World) alongCast(c *caster, limit fixed.Unit, visit func(shape uint32) fixed.Unit) {
	cast := &c.walk
	for tree := staticTree; tree < treeCount; tree++ {
		if w.trees[tree].Empty() || !c.filter.searches(tree) {
			continue
		}
		cast.Start(&w.trees[tree], c.frame.Origin, c.motion, c.half)
		for shape, ok := cast.Next(limit); ok; shape, ok = cast.Next(limit) {
			if shape == c.left || !w.sees(&c.filter, shape) {
				continue
			}
			if limit = visit(shape); limit < 0 {
				return
			}
		}
	}
}

// firstHit returns the caster's first impact up to a limit. Ties go to the lowest slot.
func (w *World) firstHit(c *caster, limit fixed.Unit) (castHit, bool) {
	first := castHit{Impact: collide.Impact{Time: limit}}
	c.triedCount = 0
	w.alongCast(c, limit, func(shape uint32) fixed.Unit {
		c.tried[uint(c.triedCount)%uint(len(c.tried))] = shape
		c.triedCount++
		w.keepFirst(&first, c, shape)
		return first.Time
	})
	return first, first.shape != 0
}

// keepFirst replaces first with the caster's impact on a shape, if that comes before it.
func (w *World) keepFirst(first *castHit, c *caster, shape uint32) {
	if hit, ok := w.castAt(c, shape, first.Time); ok && (first.shape == 0 || hit.Time < first.Time || shape < first.shape) {
		*first = castHit{hit, shape}
	}
}

// castAt returns the caster's impact on one shape, up to a limit.
func (w *World) castAt(c *caster, shape uint32, limit fixed.Unit) (collide.Impact, bool) {
	target := &w.placed[shape]
	var hit collide.Impact
	var ok bool
	if c.shape.Kind == geom.SphereKind {
		hit, ok = collide.SweepSphere(c.frame.Origin, c.motion, c.shape.Radius, &target.geometry, &target.frame, limit)
	} else {
		hit, ok = collide.Sweep(&c.shape, &c.frame, c.motion, &target.geometry, &target.frame, limit)
	}
	switch {
	case !ok || hit.Time == 0 && c.letGo && w.gap(&c.probe, shape).Distance <= -c.shape.Radius:
		return hit, false
	case c.shape.Kind == geom.SphereKind && c.shape.Radius > 2*collide.Touching:
		hit.Normal, ok = w.acrossSeams(shape, &target.frame, c.filter, c.centreAt(hit.Time), c.motion, hit.Normal)
	case w.mayHaveSeams(shape):
		hit.Normal, ok = w.castAcrossSeams(c, castHit{hit, shape})
	}
	return hit, ok
}

func (c *caster) centreAt(time fixed.Unit) geom.Vec3 { return c.frame.Origin.Add(c.motion.Scale(time)) }

func (w *World) foundBy(c *caster, hit castHit) Found {
	target := &w.placed[hit.shape]
	f := Found{Part: w.part(hit.shape), Normal: hit.Normal, Distance: c.motion.Length().Scale(hit.Time), Fraction: hit.Time}
	if c.shape.Kind == geom.SphereKind && hit.Time > 0 {
		f.Point = c.centreAt(hit.Time).Sub(hit.Normal.Times(c.shape.Radius))
		return f
	}
	var p patch
	w.touchingPatch(&p, c, hit)
	f.Point = target.frame.ToWorld(p.middle).Add(p.Normal.Times(target.geometry.Radius))
	return f
}

// patch is where a caster touches a shape: the A points of a manifold, and their middle, in that shape's frame.
type patch struct {
	collide.Manifold
	middle geom.Vec3
}

func (w *World) touchingPatch(p *patch, c *caster, hit castHit) {
	target, frame := &w.placed[hit.shape], geom.Frame{Origin: c.centreAt(hit.Time), Axes: c.frame.Axes}
	geometry := target.geometry
	if geometry.Mesh != nil {
		geometry = geometry.Mesh.Part(hit.Triangle)
	}
	// An impact leaves a gap of at most Touching, plus the rounding of a pair that spans kilometres.
	for margin := 2 * collide.Touching; p.Count == 0; margin *= 4 {
		p.Collide(&geometry, &target.frame, &c.shape, &frame, margin)
	}
	var sum geom.WideVec3
	for _, point := range p.Points[:p.Count] {
		sum = sum.Add(point.A.Wide())
	}
	p.middle = divided(sum, int64(p.Count)).Vec3()
}
