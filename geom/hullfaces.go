package geom

import (
	"cmp"
	"slices"

	"github.com/carom/carom/fixed"
)

// flatness is how far from the plane of a face's largest facet its other corners may lie. Rounding moves a point by
// under a raw unit, but the plane through three such points tilts.
const flatness = 6 * rawHeight

// polygon is facets that lie in one plane.
type polygon struct {
	rim  [][2]int
	area WideVec3
}

// polygons joins facets that are flat together, the largest first. A facet whose polygon is not accepted stays alone.
func (w *wrap) polygons(accept func(*polygon) bool) (polygons []polygon) {
	slices.SortStableFunc(w.facets, func(a, b facet) int { return cmp.Compare(b.area.along(b.normal), a.area.along(a.normal)) })
	owners, taken := map[[2]int]int{}, make([]bool, len(w.facets))
	for i := range w.facets {
		for side := range 3 {
			owners[w.facets[i].side(side)] = i
		}
	}
	for seed := range w.facets {
		if taken[seed] {
			continue
		}
		members := w.flatAround(seed, owners, taken)
		p := w.polygon(members)
		if !accept(&p) {
			members = members[:1]
			p = w.polygon(members)
		}
		for _, member := range members {
			taken[member] = true
		}
		polygons = append(polygons, p)
	}
	return polygons
}

// flatAround returns a facet, and the free ones that are joined to it in its plane.
func (w *wrap) flatAround(seed int, owners map[[2]int]int, taken []bool) []int {
	members, plane := []int{seed}, &w.facets[seed]
	below := func(corner int) bool { return w.height(plane, corner) < -flatness }
	for i := 0; i < len(members); i++ {
		for n := range 3 {
			side := w.facets[members[i]].side(n)
			next := owners[[2]int{side[1], side[0]}]
			if f := &w.facets[next]; !taken[next] && f.normal.Dot(plane.normal) > fixed.UnitOne/2 &&
				!slices.ContainsFunc(f.corners[:], below) && !slices.Contains(members, next) {
				members = append(members, next)
			}
		}
	}
	return members
}

func (w *wrap) polygon(members []int) (p polygon) {
	for _, member := range members {
		f := &w.facets[member]
		p.rim, p.area = append(p.rim, f.side(0), f.side(1), f.side(2)), p.area.Add(f.area)
	}
	p.rim = rim(p.rim)
	return p
}

// corners returns the points at which at least three planes meet, sorted.
func (w *wrap) corners() (points []Vec3) {
	planes := map[int]int{}
	for _, p := range w.polygons(func(*polygon) bool { return true }) {
		for _, side := range p.rim {
			if planes[side[0]]++; planes[side[0]] == 3 {
				points = append(points, w.points[side[0]])
			}
		}
	}
	slices.SortFunc(points, compareVecs)
	return points
}

// straighten puts a polygon's sides in order, and reports whether they make one convex loop.
func (w *wrap) straighten(p *polygon) bool {
	normal := p.area.Dir()
	for i, last := 0, len(p.rim)-1; i <= last; i++ {
		side := p.rim[i]
		if i < last {
			next := slices.IndexFunc(p.rim[i+1:], func(s [2]int) bool { return s[0] == side[1] })
			if next < 0 || side[1] == p.rim[0][0] {
				return false
			}
			p.rim[i+1], p.rim[i+1+next] = p.rim[i+1+next], p.rim[i+1]
		}
		from, to, after := w.points[side[0]], w.points[side[1]], w.points[p.rim[(i+1)%len(p.rim)][1]]
		if to.Sub(from).Cross(after.Sub(to)).along(normal) < 0 {
			return false
		}
	}
	return true
}

func (w *wrap) polyhedron() Polyhedron {
	s := Polyhedron{Vertices: w.vertices()}
	vertex := func(point int) uint8 {
		i, _ := slices.BinarySearchFunc(s.Vertices, w.points[point], compareVecs)
		return uint8(i)
	}
	lefts := map[[2]uint8]uint8{}
	for face, p := range w.polygons(w.straighten) {
		s.Faces = append(s.Faces, Face{Normal: p.area.Dir(), First: uint16(len(s.Corners)), Count: uint16(len(p.rim))})
		for _, side := range p.rim {
			from, to := vertex(side[0]), vertex(side[1])
			s.Corners, lefts[[2]uint8{from, to}] = append(s.Corners, from), uint8(face)
			if right, ok := lefts[[2]uint8{to, from}]; ok {
				s.Edges = append(s.Edges, Edge{from, to, uint8(face), right, s.Vertices[to].Sub(s.Vertices[from]).Dir()})
			}
		}
	}
	return s
}
