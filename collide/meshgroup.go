package collide

import (
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// group is the contacts with a mesh that share a normal.
type group struct {
	normal       vec
	separation   fixed.Q
	count, parts int // of its points, and of the triangles that gave them
	points       [16]Point
}

// groupAll sorts the candidates' contacts into manifolds by their normals, the soonest and deepest first.
func (c *MeshContact) groupAll(p *polyPair, axes *geom.Basis) {
	c.order, c.Count = c.order[:0], 0
	for i := range c.candidates {
		if m := &c.candidates[i].contact; m.Count > 0 {
			if c.hide(p, i); m.Count > 0 {
				c.order = append(c.order, i)
			}
		}
	}
	slices.SortFunc(c.order, c.sooner)
	for _, i := range c.order {
		t := &c.candidates[i]
		g := c.groupFor(p, t)
		if g == nil {
			continue
		}
		g.parts++
		if g.count+t.contact.Count > len(g.points) {
			g.reduce(p)
		}
		g.count += copy(g.points[g.count:], t.contact.Points[:t.contact.Count])
	}
	for i := range c.Count {
		g, m := &c.groups[i], &c.Manifolds[i]
		g.reduce(p)
		m.Normal, m.Separation, m.Count = toWorld(axes, g.normal).direction().dir(), g.separation, copy(m.Points[:], g.points[:g.count])
	}
}

// hide deals with a candidate that is behind another contact's plane, which the guest meets only by sinking. A wall loses
// its contact. A solid's contact with a slope takes that plane, so that the far side of a notch cannot lift it.
func (c *MeshContact) hide(p *polyPair, index int) {
	t := &c.candidates[index]
	for _, i := range c.floors {
		floor := &c.candidates[i].floor
		switch along := cosine(t.floor.normal, floor.normal); {
		case along >= sameWay || along >= gentle && p.radius != 0 || !t.behind(floor) || !c.outranks(i, index):
		case along < gentle:
			t.contact.Count = 0
		default:
			t.floor = *floor
		}
	}
}

// outranks reports whether candidate i's surface hides j, which is behind it. If they are behind each other, as at
// an edge, the one that goes on in front of the other wins; or else the sooner, or else the shallower.
func (c *MeshContact) outranks(i, j int) bool {
	a, b := &c.candidates[i], &c.candidates[j]
	goesOn := func(own, other *plane) bool {
		for k := range c.candidates {
			if t := &c.candidates[k]; t.contact.Count > 0 && cosine(t.floor.normal, own.normal) >= sameWay && !t.behind(other) {
				return true
			}
		}
		return false
	}
	return !a.behind(&b.floor) || goesOn(&a.floor, &b.floor) ||
		!goesOn(&b.floor, &a.floor) && (a.time < b.time || a.time == b.time && c.sooner(j, i) < 0)
}

// groupFor returns the group for a contact, or nil if there is no room. A round shape's points lie
// at its spine, a radius from the surface, and so cannot take a normal that is not their own.
func (c *MeshContact) groupFor(p *polyPair, t *candidate) *group {
	const alike = one - one>>11 // 1/32 of a radian
	var nearest *group
	most := int64(-one)
	for i := range c.Count {
		if along := cosine(c.groups[i].normal, t.floor.normal); along > most {
			nearest, most = &c.groups[i], along
		}
	}
	full := c.Count == MaxMeshManifolds
	switch {
	case most >= sameWay, p.radius == 0 && (most >= alike && t.time == 0 || full && most >= gentle):
		return nearest
	case full && most >= gentle:
		return nil
	case full: // a new way matters more than the last of those that are much alike
		c.Count--
	}
	g := &c.groups[c.Count]
	g.normal, g.separation, g.count, g.parts = t.floor.normal, t.contact.Separation, 0, 0
	c.Count++
	return g
}

// reduce keeps at most four points: one of the deepest, the farthest from it, and the farthest on each side of those two.
// Depth counts for far more than distance, or a slab on bumps would be given the low ones at its rim, and rock.
// Points that are nearly the deepest count alike, since a loaded contact sinks that far: a small box needs all its corners.
func (g *group) reduce(p *polyPair) {
	const depthWeight, nearly = 64, fixed.One / 2000
	if g.parts == 1 {
		return
	}
	points, weld := g.points[:g.count], raw(touching+p.size>>7)
	level := fixed.Max
	for i := range points {
		level = min(level, points[i].Separation+nearly)
	}
	// farthest takes a fine measure, and passes over points for which that is under a raw least.
	farthest := func(least int64, measure func(at vec) int64) (best Point, found bool) {
		var most int64
		for i := range points {
			distance := measure(fromVec3(points[i].B)) >> unitBits
			if score := distance - depthWeight*int64(max(points[i].Separation, level)); distance >= least && (!found || score > most) {
				best, most, found = points[i], score, true
			}
		}
		return best, found
	}
	from := func(origin vec) func(vec) int64 {
		return func(at vec) int64 { return int64(fixed.Root(uint64(at.sub(origin).dot(at.sub(origin))))) * one }
	}
	var sum vec
	for i := range points {
		sum = sum.add(fromVec3(points[i].B))
	}
	var kept [4]Point
	var found bool
	count := 1
	// Taking the outermost of those that are about as deep keeps a point on a seam from displacing a corner.
	kept[0], _ = farthest(0, from(vec{sum.x / int64(g.count), sum.y / int64(g.count), sum.z / int64(g.count)}))
	origin := fromVec3(kept[0].B)
	if kept[1], found = farthest(weld, from(origin)); found {
		count++
	}
	if found && g.count > 2 {
		aside := p.toGuest(g.normal).cross(fromVec3(kept[1].B).sub(origin).direction()).rounded()
		for _, side := range [...]int64{1, -1} {
			if kept[count], found = farthest(weld, func(at vec) int64 { return side * at.sub(origin).dot(aside) }); found {
				count++
			}
		}
	}
	g.count = copy(g.points[:], kept[:count])
}
