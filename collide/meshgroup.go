package collide

import (
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// group is the contacts with a mesh that share a normal.
type group struct {
	normal     vec
	separation fixed.Q
	count      int
	points     [16]Point
}

// groupAll sorts the candidates' contacts into manifolds by their normals, the soonest and deepest first.
func (c *MeshContact) groupAll(p *polyPair, axes *geom.Basis) {
	c.order, c.Count = c.order[:0], 0
	for i := range c.candidates {
		if c.candidates[i].contact.Count > 0 && !c.hidden(i) {
			c.order = append(c.order, i)
		}
	}
	slices.SortFunc(c.order, c.sooner)
	for _, i := range c.order {
		t := &c.candidates[i]
		g := c.groupFor(p, t)
		if g == nil {
			continue
		}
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
	g.normal, g.separation, g.count = t.floor.normal, t.contact.Separation, 0
	c.Count++
	return g
}

// reduce keeps at most four points: one of the deepest, the farthest from it, and the farthest on each side of those two.
func (g *group) reduce(p *polyPair) {
	if g.count == 1 {
		return
	}
	points := g.points[:g.count]
	least, sum := fixed.Max, vec{}
	for i := range points {
		least, sum = min(least, points[i].Separation), sum.add(fromVec3(points[i].B))
	}
	greatest := func(measure func(at vec, separation fixed.Q) int64) (best Point, most int64) {
		most = -1
		for i := range points {
			if m := measure(fromVec3(points[i].B), points[i].Separation); m > most {
				best, most = points[i], m
			}
		}
		return best, most
	}
	// Taking the outermost of those that are about as deep keeps a point on a seam from displacing a corner.
	middle, weld := vec{sum.x / int64(g.count), sum.y / int64(g.count), sum.z / int64(g.count)}, raw(touching+p.size>>7)
	first, _ := greatest(func(at vec, separation fixed.Q) int64 {
		if int64(separation-least) > weld {
			return -1
		}
		return at.sub(middle).dot(at.sub(middle))
	})
	origin := fromVec3(first.B)
	second, square := greatest(func(at vec, _ fixed.Q) int64 { return at.sub(origin).dot(at.sub(origin)) })
	kept, count := [4]Point{first, second}, 1
	if square >= weld*weld {
		count++
		aside := p.toGuest(g.normal).cross(fromVec3(second.B).sub(origin).direction()).rounded()
		for _, side := range [...]int64{1, -1} {
			if point, distance := greatest(func(at vec, _ fixed.Q) int64 { return side * at.sub(origin).dot(aside) }); distance >= weld*one {
				kept[count] = point
				count++
			}
		}
	}
	g.count = copy(g.points[:], kept[:count])
}
