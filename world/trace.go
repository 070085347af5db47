package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// MaxBounces is the most bounces that a trace or a prediction may ask for.
const MaxBounces = 1 << 16

// Beam is a sphere that travels in straight lines and is mirrored by whatever it hits.
type Beam struct {
	From      geom.Vec3
	Direction geom.Dir
	Radius    fixed.Q // zero makes it a ray
	Bounces   int     // the trace ends after this many
	Leg       fixed.Q // or when it goes this far and meets nothing
	Filter    Filter
}

// Reflection is one bounce of a Beam.
type Reflection struct {
	Part                // what it hit; of several at once, the first
	Centre    geom.Vec3 // of the sphere
	Normal    geom.Dir  // of the mirror
	Direction geom.Dir  // in which it leaves
	Distance  fixed.Q   // from the bounce before
}

// Trace appends the bounces of a beam. It knows nothing of time, gravity or materials, and takes every body to stay
// where it is: for a real bullet's path see [World.Predict]. Surfaces that are hit at once, as in a corner, make one bounce.
func (w *World) Trace(b Beam, into []Reflection) ([]Reflection, error) {
	q := Query{Shape: geom.Sphere(b.Radius), Position: b.From, Filter: b.Filter}
	p, err := q.probe("leg", b.Leg)
	if err = cmp.Or(err, checkCount("bounces", b.Bounces, MaxBounces)); err != nil {
		return into, err
	}
	if b.Leg == 0 {
		return into, errors.New("leg: 0 m reaches nothing")
	}
	if b.Direction == (geom.Dir{}) {
		return into, errors.New("direction: it is zero")
	}
	c, direction := caster{probe: p}, unitLength(rawParts(b.Direction))
	for range b.Bounces {
		c.motion = direction.Times(b.Leg)
		hit, ok := w.firstHit(&c, fixed.UnitOne)
		if !ok {
			break
		}
		c.frame.Origin = c.centreAt(hit.Time)
		m := flatMirror(direction, hit.Normal)
		last := hit.shape
		if w.placed[last].geometry.Mesh != nil { // one part of it may be hit after another
			last = 0
		}
		if last == 0 || w.mayTouchOthers(&c, last) {
			c.left = last
			m = w.mirrorAt(&c, direction, b.Leg, m)
		}
		if direction, c.left = m.leaving, last; m.normal != hit.Normal {
			c.left = 0
		}
		into = append(into, Reflection{w.part(hit.shape), c.frame.Origin, m.normal, direction, b.Leg.Scale(hit.Time)})
	}
	return into, nil
}

func checkCount(field string, n, most int) error {
	if n < 1 || n > most {
		return fmt.Errorf("%s: %d is outside the range from 1 to %d", field, n, most)
	}
	return nil
}

func rawParts(d geom.Dir) geom.Vec3 {
	return geom.Vec3{X: fixed.Q(d.X), Y: fixed.Q(d.Y), Z: fixed.Q(d.Z)}
}

// unitLength returns the direction of v, which has 30 fraction bits. One that is of length 1 to within rounding
// keeps its bits, so mirrors along the axes are exact.
func unitLength(v geom.Vec3) geom.Dir {
	q := geom.Quat{X: fixed.Unit(v.X), Y: fixed.Unit(v.Y), Z: fixed.Unit(v.Z)}.Normalised()
	return geom.Dir{X: q.X, Y: q.Y, Z: q.Z}
}

// mirror is a surface's normal, and the direction in which a beam leaves it.
type mirror struct{ normal, leaving geom.Dir }

func flatMirror(arriving, normal geom.Dir) mirror {
	return mirror{normal, unitLength(geom.Reflect(rawParts(arriving), normal))}
}

// mayTouchOthers spares most bounces a search for a corner. The caster has moved to its hit on a shape.
func (w *World) mayTouchOthers(c *caster, shape uint32) bool {
	if c.triedCount > len(c.tried) {
		return true
	}
	bounds := c.bounds(0)
	near := func(other uint32) bool { return other != shape && w.placed[other].bounds.Overlaps(bounds) }
	return c.left != 0 && near(c.left) || slices.ContainsFunc(c.tried[:c.triedCount], near)
}

// mirrorAt returns the one mirror that does the work of every surface that the caster touches. It adds those
// that the caster runs into as it arrives, and then those that it would run into as it leaves.
func (w *World) mirrorAt(c *caster, arriving geom.Dir, leg fixed.Q, m mirror) mirror {
	const maxRounds = 4
	var room [maxKnocks + 1]geom.Dir
	first, normals := m.normal, append(room[:0], m.normal)
	add := func(normal geom.Dir) {
		// Keeping them in order of value makes the result the same in whatever order they are found.
		if at, repeated := slices.BinarySearchFunc(normals, normal, compareDirs); !repeated && normal.Dot(first) < fixed.UnitOne-16 {
			normals = slices.Insert(normals, at, normal)
			normals = normals[:min(len(normals), maxKnocks)]
		}
	}
	for round := range maxRounds {
		known := len(normals)
		w.around(&c.probe, 0, func(shape uint32) {
			if w.placed[shape].geometry.Mesh != nil {
				w.meshMirrors(c, shape, add)
			} else if shape != c.left {
				if hit, ok := w.castAt(c, shape, 0); ok {
					add(hit.Normal)
				}
			}
		})
		if len(normals) > known {
			m = jointMirror(arriving, normals)
		} else if round > 0 {
			break
		}
		c.motion = m.leaving.Times(leg)
	}
	return m
}

func compareDirs(a, b geom.Dir) int {
	return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Z, b.Z))
}

// jointMirror does to a direction what a cluster does to an elastic bullet: it adds twice the least change that stops
// all approach. That change leaves the longest slide that approaches nothing: on one surface, along the crease of two, or none.
func jointMirror(arriving geom.Dir, normals []geom.Dir) mirror {
	const rounding = 8
	d, best, longest := rawParts(arriving), mirror{arriving.Neg(), arriving.Neg()}, fixed.Wide(0)
	improves := func(slide geom.Vec3) bool {
		if slide.Dot(slide) <= longest || slices.ContainsFunc(normals, func(n geom.Dir) bool { return slide.Along(n) < -rounding }) {
			return false
		}
		longest = slide.Dot(slide)
		return true
	}
	for i, normal := range normals {
		if improves(d.Sub(normal.Times(d.Along(normal)))) {
			best = flatMirror(arriving, normal)
		}
		for _, other := range normals[:i] {
			crease := rawParts(normal).Cross(rawParts(other)).Dir()
			if slide := crease.Times(d.Along(crease)); slide != d && improves(slide) {
				best = mirror{slide.Sub(d).Dir(), unitLength(slide.Add(slide.Sub(d)))}
			}
		}
	}
	return best
}
