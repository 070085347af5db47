package geom

import (
	"math/bits"
	"slices"

	"github.com/carom/carom/fixed"
)

// wrap is the exact hull of some of its points, as triangles. It grows by the point that stands out most, as in
// Barber, Dobkin and Huhdanpaa's Quickhull. Rounded heights only choose that point: which triangles it
// replaces is decided exactly, so the surface is always closed and convex.
type wrap struct {
	points []Vec3
	facets []facet
	made   int // facets ever made
}

type facet struct {
	corners [3]int
	area    WideVec3 // twice over, along the normal
	normal  Dir
	serial  int
}

// outlier is a point that may be outside, and the facet that it was farthest above when that was last looked for.
type outlier struct {
	point, serial int
	height        int64
}

// Heights have 46 fraction bits. A point must stand out by more than rounding could have moved it.
const (
	rawHeight  = 1 << 30
	prominence = 2 * rawHeight
)

// wrapCorners wraps sorted points, leaving out those in the middle of a face or an edge.
func wrapCorners(points []Vec3) (*wrap, bool) {
	rough := &wrap{points: points}
	if !rough.start() {
		return nil, false
	}
	rough.grow()
	w := &wrap{points: rough.corners()}
	if len(w.points) == len(rough.vertices()) || !w.start() {
		return rough, true
	}
	w.grow()
	w.points = append(w.points, rough.vertices()...) // at a knife's edge, one that is on just two faces may yet matter
	w.grow()
	return w, true
}

func (w *wrap) addFacet(a, b, c int) {
	area := w.points[b].Sub(w.points[a]).Cross(w.points[c].Sub(w.points[a]))
	w.facets = append(w.facets, facet{[3]int{a, b, c}, area, area.Dir(), w.made})
	w.made++
}

func (w *wrap) height(f *facet, point int) int64 {
	return w.points[point].Sub(w.points[f.corners[0]]).along(f.normal)
}

// sees reports exactly whether a point is above a facet's plane.
func (w *wrap) sees(f *facet, point int) bool {
	d := w.points[point].Sub(w.points[f.corners[0]])
	var high, low uint64
	for _, term := range [...][2]int64{{int64(f.area.X), int64(d.X)}, {int64(f.area.Y), int64(d.Y)}, {int64(f.area.Z), int64(d.Z)}} {
		a, b := term[0], term[1]
		upper, lower := bits.Mul64(uint64(a), uint64(b))
		var carry uint64
		low, carry = bits.Add64(low, lower, 0)
		high += upper - uint64(a>>63&b) - uint64(b>>63&a) + carry
	}
	return int64(high) >= 0 && high|low != 0
}

// farthest returns the first point with the greatest measure, and that measure.
func (w *wrap) farthest(measure func(point int) int64) (best int, most int64) {
	for i := range w.points {
		if m := measure(i); m > most {
			best, most = i, m
		}
	}
	return best, most
}

// start makes a large tetrahedron, and reports whether there is one.
func (w *wrap) start() bool {
	distanceFrom := func(from int) func(int) int64 {
		return func(i int) int64 {
			d := w.points[i].Sub(w.points[from])
			return int64(d.Dot(d))
		}
	}
	if len(w.points) < 4 {
		return false
	}
	a, _ := w.farthest(distanceFrom(0))
	b, _ := w.farthest(distanceFrom(a))
	c, _ := w.farthest(func(i int) int64 {
		return int64(w.points[b].Sub(w.points[a]).Cross(w.points[i].Sub(w.points[a])).span())
	})
	w.addFacet(a, b, c)
	base := w.facets[0]
	d, height := w.farthest(func(i int) int64 { return max(w.height(&base, i), -w.height(&base, i)) })
	if height <= prominence {
		return false
	}
	if w.sees(&base, d) {
		b, c = c, b
	}
	w.facets = w.facets[:0]
	w.addFacet(a, b, c)
	w.addFacet(b, a, d)
	w.addFacet(c, b, d)
	w.addFacet(a, c, d)
	return true
}

func (a WideVec3) span() fixed.Wide { return max(a.X, -a.X, a.Y, -a.Y, a.Z, -a.Z) }

// grow adds points until none stands out, or there is no room.
func (w *wrap) grow() {
	outliers := make([]outlier, len(w.points))
	for i := range outliers {
		outliers[i].point = i
	}
	for all := true; len(w.facets) < MaxHullFaces; {
		alive := make([]bool, w.made)
		for i := range w.facets {
			alive[w.facets[i].serial] = true
		}
		best, kept := outlier{height: prominence}, outliers[:0]
		for _, o := range outliers {
			if all || !alive[o.serial] {
				w.locate(&o)
			}
			if o.height > best.height {
				best = o
			}
			if o.height >= -rawHeight {
				kept = append(kept, o)
			}
		}
		outliers = kept
		if best.height > prominence {
			w.add(best.point)
		} else if all {
			return
		}
		all = best.height == prominence
	}
}

func (w *wrap) locate(o *outlier) {
	o.height = -1 << 62
	for i := range w.facets {
		if height := w.height(&w.facets[i], o.point); height > o.height {
			o.serial, o.height = w.facets[i].serial, height
		}
	}
}

// add replaces the facets that a point sees with a cone from it to their rim.
func (w *wrap) add(point int) {
	var sides [][2]int
	w.facets = slices.DeleteFunc(w.facets, func(f facet) bool {
		seen := w.sees(&f, point)
		if seen {
			sides = append(sides, f.side(0), f.side(1), f.side(2))
		}
		return seen
	})
	for _, side := range rim(sides) {
		w.addFacet(side[0], side[1], point)
	}
}

func (f *facet) side(i int) [2]int { return [2]int{f.corners[i], f.corners[(i+1)%3]} }

// rim returns the sides of a set of facets that lie between none of them.
func rim(sides [][2]int) (outer [][2]int) {
	for _, side := range sides {
		if !slices.Contains(sides, [2]int{side[1], side[0]}) {
			outer = append(outer, side)
		}
	}
	return outer
}

// vertices returns the points that are in use, sorted.
func (w *wrap) vertices() (points []Vec3) {
	for i := range w.facets {
		for _, corner := range w.facets[i].corners {
			points = append(points, w.points[corner])
		}
	}
	slices.SortFunc(points, compareVecs)
	return slices.Clip(slices.Compact(points))
}
