package collide

import (
	"cmp"
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// MaxMeshManifolds is the most manifolds that a shape has with one mesh.
const MaxMeshManifolds = 6

// MeshContact describes how a convex shape touches a mesh, or soon will. Reuse one: it keeps its buffers.
//
// A shape stays above the plane of each contact that it has. So what lies in or behind that plane, such as the edge
// of the next triangle or a wall under the floor, cannot be met, and makes no contact. That needs no knowledge
// of which triangles are joined, and so holds at T-joins and between overlapping pieces too.
type MeshContact struct {
	Separation fixed.Q // never more than the distance
	Count      int
	Manifolds  [MaxMeshManifolds]Manifold // the mesh is their a

	candidates []candidate
	order      []int
	floors     []int // accepted candidates with different normals
	groups     [MaxMeshManifolds]group
}

// candidate is a triangle whose plane the guest comes near.
type candidate struct {
	sheet
	gap, closing int64 // of the guest's spine and that plane
	time         int64 // of the contact
	square       bool  // the guest's lowest point comes down within the triangle
	tip          uint8 // that point
	whole        bool  // the contact alone keeps all of the guest above the plane
	atEdge       bool  // the contact's normal is not that of any face
	contact      Manifold
	floor        plane // of the contact
}

// Collide sets c to the contacts between a mesh and a convex shape b, as in [Manifold.Collide]. If b is about to make a
// motion relative to the mesh, c also has each contact that it would make on the way, as that will be when it does,
// and none with what it only passes near. No separation beyond reach, which is at least margin, is told.
func (c *MeshContact) Collide(mesh *geom.Shape, at *geom.Frame, b *geom.Shape, bt *geom.Frame, motion geom.Vec3, margin, reach fixed.Q) {
	var room polyRoom
	p := room.pair(mesh, at, b, bt)
	path, within := toLocal(&at.Axes, fromVec3(motion)), fine(margin)+p.radius
	least := c.gather(&p, mesh.Mesh, p.bounds(fine(reach), path), path, within)

	c.floors = c.floors[:0]
	for _, square := range [...]bool{true, false} {
		c.order = c.order[:0]
		for i := range c.candidates {
			if t := &c.candidates[i]; t.square == square {
				if least = min(least, c.touch(&p, t, path, within)); t.contact.Count > 0 {
					c.order = append(c.order, i)
				}
			}
		}
		slices.SortFunc(c.order, c.sooner)
		for _, i := range c.order {
			c.accept(&p, i, path, within)
		}
	}
	c.Separation = fixed.Saturate(raw(min(least-p.radius, fine(reach))))
	c.groupAll(&p, &at.Axes)
}

// bounds returns raw bounds of all that comes within a distance of the guest as it moves along a path.
func (p *polyPair) bounds(distance int64, path vec) geom.Bounds {
	var low, high vec
	for i := range p.guest.Vertices {
		v := p.turn(fromVec3(p.guest.Vertices[i]))
		if i == 0 {
			low, high = v, v
		}
		low, high = vec{min(low.x, v.x), min(low.y, v.y), min(low.z, v.z)}, vec{max(high.x, v.x), max(high.y, v.y), max(high.z, v.z)}
	}
	distance += p.radius + p.slack
	corner := func(at, path vec, side int64) geom.Vec3 {
		part := func(at, path int64) fixed.Q { return fixed.Saturate(raw(at + side*(distance+max(side*path, 0)))) }
		return geom.Vec3{X: part(at.x, path.x), Y: part(at.y, path.y), Z: part(at.z, path.z)}
	}
	return geom.Bounds{Min: corner(p.centre.add(low), path, -1), Max: corner(p.centre.add(high), path, 1)}
}

// gather lists the candidates, and returns the least gap to any other triangle in the bounds.
func (c *MeshContact) gather(p *polyPair, mesh *geom.Mesh, bounds geom.Bounds, path vec, within int64) int64 {
	least, middle := int64(boundless), p.middle()
	c.candidates = c.candidates[:0]
	mesh.Overlapping(bounds, func(triangle uint32) bool {
		var s sheet
		s.take(mesh, triangle, middle)
		vertex, bottom := p.lowest(s.normal)
		gap, closing, time := bottom-s.offset, -path.along(s.normal), int64(0)
		if room := gap - p.radius; room > touching && closing > room {
			time = fraction(room, closing)
		} else if gap > within {
			least = min(least, gap)
			return true
		}
		tip := p.vertex(vertex).moved(path, time)
		side, inside := s.sideBeyond(tip.sub(s.normal.reaching(gap - scale(closing, time))))
		if inside < 0 { // most such triangles are well clear of the guest, as one more axis shows
			if p.radius == 0 {
				tip = middle.moved(path, time)
			}
			if away := s.awayFrom(side, tip); away != (vec{}) {
				apart, closing := p.gapFrom(s.corners[:], away), -path.along(away)
				if apart-scale(closing, time) > within && apart-closing > p.radius {
					least = min(least, max(gap, apart))
					return true
				}
			}
		}
		square := gap > p.radius-p.size/2 && inside >= 0
		c.candidates = slices.Grow(c.candidates, 1)[:len(c.candidates)+1]
		t := &c.candidates[len(c.candidates)-1]
		t.sheet, t.gap, t.closing, t.time, t.tip = s, gap, closing, time, vertex
		t.square, t.whole, t.atEdge, t.contact.Count = square, false, false, 0
		return true
	})
	return least
}

// moved returns where a point is at a time on a path. That is nearly always the start.
func (v vec) moved(path vec, time int64) vec {
	if time == 0 {
		return v
	}
	return v.add(path.scaled(time))
}

func (c *MeshContact) sooner(i, j int) int {
	a, b := &c.candidates[i], &c.candidates[j]
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.contact.Separation, b.contact.Separation), i-j)
}

// Cosines of the angles between normals.
const (
	sameWay = one - one>>17 // 1/256 of a radian: they are taken to be equal
	gentle  = one * 7 / 10  // 45°: beyond it one surface is a wall to the other
)

func cosine(a, b vec) int64 { return a.dot(b) >> unitBits }

// touch sets a candidate's contact, and returns a gap that is no more than its spine's present distance.
func (c *MeshContact) touch(p *polyPair, t *candidate, path vec, within int64) int64 {
	if t.square {
		if t.whole = t.onTip(p, path, within); !t.whole {
			t.onFace(p, path, within)
		}
		return t.gap
	}
	for _, i := range c.floors {
		if floor := &c.candidates[i]; t.behind(&floor.floor) {
			if !floor.whole && cosine(t.normal, floor.floor.normal) >= gentle {
				t.onFace(p, path, within)
			}
			return max(t.gap, floor.gap-touching)
		}
	}
	p.setFaces(&t.sheet)
	p.setEdges()
	return t.advance(p, path, within)
}

// onTip makes the contact that of the guest's lowest point, if no other vertex is near the plane.
func (t *candidate) onTip(p *polyPair, path vec, within int64) bool {
	tip, down, gap := fromVec3(p.guest.Vertices[t.tip]), p.toGuest(t.normal), t.gap-scale(t.closing, t.time)
	highest, near := tip.dot(down)+within-gap, int64(0)
	for _, v := range p.guest.Vertices {
		near -= (fromVec3(v).dot(down) - highest - 1) >> 63
	}
	if near > 1 {
		return false
	}
	m := &t.contact
	m.Count, m.Separation, t.floor = 0, fixed.Saturate(raw(gap-p.radius)), t.plane
	m.add(p.vertex(t.tip).moved(path, t.time).sub(t.normal.reaching(gap)), tip.times(one), gap-p.radius)
	return true
}

// onFace makes the contact that of the part of the guest that is over the triangle.
func (t *candidate) onFace(p *polyPair, path vec, within int64) {
	p.setFaces(&t.sheet)
	m, start := &t.contact, p.centre
	m.Count, t.floor, p.centre = 0, t.plane, start.moved(path, t.time)
	m.Separation = fixed.Saturate(raw(t.gap - scale(t.closing, t.time) - p.radius))
	switch p.kind {
	case geom.SphereKind:
		height := t.height(p.centre)
		if foot := p.centre.sub(t.normal.reaching(height)); height <= within && t.holds(foot) {
			m.add(foot, vec{}, height-p.radius)
		}
	case geom.CapsuleKind:
		m.onFace(p, &p.host.Faces[0], t.normal, spineCorners, within)
	default:
		front, _ := frontFaceAt(&p.guest, t.tip, p.toGuest(t.normal).times(-1))
		m.onFace(p, &p.host.Faces[0], t.normal, p.guest.CornersOf(front), within)
	}
	p.centre = start
}

// advance makes the contact the guest's first with any part of the triangle. It returns like touch.
func (t *candidate) advance(p *polyPair, path vec, within int64) (least int64) {
	const maxAdvances = 8
	m, start := &t.contact, p.centre
	least = t.gap
	for step := 0; ; step++ {
		m.Count, p.centre = 0, start.moved(path, t.time)
		normal := m.withPolyhedron(p, within)
		gap, closing := fine(m.Separation), -path.along(normal)
		least = max(least, gap+p.radius+scale(closing, t.time)-one)
		t.floor.normal = normal
		if gap <= touching || step == maxAdvances {
			break
		}
		wait := timeToClose(gap, closing)
		if t.time+wait > one {
			if t.time > 0 {
				m.Count = 0
			}
			break
		}
		if m.Count > 0 && scale(path.span(), wait) <= p.size/128 {
			break
		}
		t.time += wait
	}
	_, t.floor.offset = support(t.corners[:], t.floor.normal)
	through := m.Count > 0 && t.floor.height(p.middle()) < 0 // the shortest way out would take the guest's centre through
	if p.centre = start; through {
		t.onFace(p, path, within)
	} else if t.atEdge = cosine(t.floor.normal, t.normal) < sameWay; !t.atEdge {
		t.floor = t.plane
	}
	return least
}

// accept keeps a candidate's contact. One at an edge that lies in an accepted contact's plane becomes one with the face.
func (c *MeshContact) accept(p *polyPair, index int, path vec, within int64) {
	const maxFloors = 8
	t := &c.candidates[index]
	if slices.ContainsFunc(c.floors, func(i int) bool { return t.buriedBy(&c.candidates[i].floor) }) {
		depth := min(t.contact.Separation, 0) - fixed.Q(raw(p.size/8))
		if t.onFace(p, path, within); t.contact.Count > 0 && t.contact.deepest() < depth {
			t.contact.Count = 0 // a part that passes beside the triangle, and goes on behind it
		}
	}
	if t.contact.Count > 0 && len(c.floors) < maxFloors &&
		!slices.ContainsFunc(c.floors, func(i int) bool { return cosine(c.candidates[i].floor.normal, t.floor.normal) >= sameWay }) {
		c.floors = append(c.floors, index)
	}
}

func (t *candidate) buriedBy(floor *plane) bool {
	return t.atEdge && cosine(t.floor.normal, floor.normal) < sameWay && !slices.ContainsFunc(t.contact.Points[:t.contact.Count], func(p Point) bool {
		return fromVec3(p.A).dot(floor.normal) > floor.offset+touching
	})
}

func (m *Manifold) deepest() fixed.Q {
	least := fixed.Max
	for i := range m.Count {
		least = min(least, m.Points[i].Separation)
	}
	return least
}
