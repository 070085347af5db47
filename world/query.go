package world

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Limits of a query. With these, no point that one can reach is past the range of Q16.16.
const (
	MaxQuerySize     = 500 * fixed.One   // a radius or half extent
	MaxQueryDistance = 10000 * fixed.One // of a cast, a search or one leg of a trace

	minQueryHalf = fixed.One / 1000 // of a box or capsule
)

// Query is a shape to cast or to measure from. It is no part of the world, and changes nothing in it.
type Query struct {
	Shape    geom.Shape // zero means a point, whose cast is a ray
	Position geom.Vec3
	Rotation geom.Quat // zero means unrotated
	Filter   Filter
}

// Filter chooses the shapes that a query sees. The zero Filter sees every solid shape.
type Filter struct {
	Layers  uint64       // only shapes on any of these layers; zero means all
	As      *body.Filter // if set, only shapes that one with this filter would meet
	Ignore  BodyID       // a body to leave out, such as the one that is looking
	Skip    Skip
	Sensors bool // sees sensors too
}

// Skip is a set of things for a query to leave out.
type Skip uint8

// The members of a Skip.
const (
	SkipDynamic   Skip = 1 << body.Dynamic
	SkipStatic    Skip = 1 << body.Static
	SkipKinematic Skip = 1 << body.Kinematic
	SkipSolids    Skip = 1 << 7 // with Sensors, leaves only those
)

// Found is a shape that a query met.
type Found struct {
	Part
	Point    geom.Vec3  // on its surface
	Normal   geom.Dir   // out of it
	Distance fixed.Q    // that a cast travelled; otherwise the gap, which in overlap is minus the depth
	Fraction fixed.Unit // of a cast's motion, rounded down
}

// searches reports whether a tree can hold anything that the filter sees.
func (f *Filter) searches(tree int) bool {
	switch tree {
	case sensorTree:
		return f.Sensors
	case staticTree:
		return f.Skip&(SkipSolids|SkipStatic) == 0
	}
	return f.Skip&SkipSolids == 0 && ^f.Skip&(SkipDynamic|SkipKinematic) != 0
}

// sees reports whether a filter passes a shape from a tree that it searches.
func (s *state) sees(f *Filter, shape uint32) bool {
	r := &s.shapes.Rows[shape]
	return (f.Layers == 0 || r.Filter.On(f.Layers)) && (f.As == nil || f.As.Meets(r.Filter)) &&
		(f.Skip == 0 || f.Skip>>s.kindOf(shape)&1 == 0) && (f.Ignore == 0 || f.Ignore != s.bodyID(r.Body))
}

// probe is a checked query.
type probe struct {
	shape  geom.Shape
	frame  geom.Frame
	half   geom.Vec3 // of its bounds
	filter Filter
}

func sphereProbe(centre geom.Vec3, radius fixed.Q, filter Filter) probe {
	return probe{geom.Sphere(radius), geom.Frame{Origin: centre, Axes: worldAxes}, geom.Vec3{X: radius, Y: radius, Z: radius}, filter}
}

// probe checks the query, and the distance that it is to reach.
func (q *Query) probe(field string, distance fixed.Q) (probe, error) {
	p, least := sphereProbe(q.Position, q.Shape.Radius, q.Filter), minQueryHalf
	if q.Shape != (geom.Shape{}) {
		p.shape = q.Shape
	}
	if p.shape.Kind == geom.SphereKind {
		least = 0
	}
	if err := cmp.Or(body.CheckPosition(q.Position), body.CheckGeometry(&p.shape, least, MaxQuerySize)); err != nil {
		return probe{}, err
	}
	if distance < 0 || distance > MaxQueryDistance {
		return probe{}, fmt.Errorf("%s: %v m is outside the range from 0 to %v", field, distance, MaxQueryDistance)
	}
	if p.shape.Kind != geom.SphereKind {
		p.frame.Axes = q.Rotation.Normalised().Basis()
		var centre geom.Vec3
		p.shape, centre = p.shape.Centred()
		p.frame.Origin = p.frame.ToWorld(centre)
		p.half = p.shape.Bounds(&p.frame).Max.Sub(p.frame.Origin)
	}
	return p, nil
}

// bounds holds all that is within a distance of touching the probe.
func (p *probe) bounds(distance fixed.Q) geom.Bounds {
	return geom.Bounds{Min: p.frame.Origin.Sub(p.half), Max: p.frame.Origin.Add(p.half)}.Grow(distance + collide.Touching)
}

// around calls visit, in no defined order, with each shape that the probe sees and whose bounds are within a
// distance of its own. Which shapes those are does not depend on the trees.
func (w *World) around(p *probe, distance fixed.Q, visit func(shape uint32)) {
	var cast collide.TreeCast
	bounds := p.bounds(distance)
	half := bounds.Max.Sub(p.frame.Origin)
	for tree := staticTree; tree < treeCount; tree++ {
		if !p.filter.searches(tree) {
			continue
		}
		cast.Start(&w.trees[tree], p.frame.Origin, geom.Vec3{}, half)
		for shape, ok := cast.Next(0); ok; shape, ok = cast.Next(0) {
			if w.placed[shape].bounds.Overlaps(bounds) && w.sees(&p.filter, shape) {
				visit(shape)
			}
		}
	}
}

// gap measures from a shape to the probe.
func (w *World) gap(p *probe, shape uint32) collide.Gap {
	return collide.Closest(&w.placed[shape].geometry, &w.placed[shape].frame, &p.shape, &p.frame)
}

func (w *World) foundAcross(shape uint32, gap collide.Gap) Found {
	return Found{Part: w.part(shape), Point: gap.A, Normal: gap.Normal, Distance: gap.Distance}
}

// Overlaps appends the shapes that q overlaps, in order of ID. Moving q along a result's Normal by minus its
// Distance parts the two. Shapes that only touch, to within [collide.Touching], do not overlap.
func (w *World) Overlaps(q Query, into []Found) ([]Found, error) {
	p, err := q.probe("", 0)
	if err != nil {
		return into, err
	}
	first := len(into)
	w.around(&p, 0, func(shape uint32) {
		if gap := w.gap(&p, shape); gap.Distance < -collide.Touching {
			into = append(into, w.foundAcross(shape, gap))
		}
	})
	slices.SortFunc(into[first:], func(a, b Found) int { return cmp.Compare(a.Shape, b.Shape) })
	return into, nil
}

// Closest returns the shape that is nearest to q, or that q is deepest in, unless none is within a distance.
// Ties go to the lowest ID. The nearest point of q is the result's Point moved along its Normal by its Distance.
func (w *World) Closest(q Query, within fixed.Q) (Found, bool, error) {
	p, err := q.probe("within", within)
	if err != nil {
		return Found{}, false, err
	}
	// Widening the search keeps its cost to that of the answer's neighbourhood.
	for reach := min(fixed.One, within); ; reach += min(reach, within-reach) {
		nearest, least := uint32(0), collide.Gap{Distance: reach + 1}
		w.around(&p, reach, func(shape uint32) {
			if gap := w.gap(&p, shape); gap.Distance < least.Distance || gap.Distance == least.Distance && shape < nearest {
				nearest, least = shape, gap
			}
		})
		if nearest != 0 {
			return w.foundAcross(nearest, least), true, nil
		}
		if reach == within {
			return Found{}, false, nil
		}
	}
}
