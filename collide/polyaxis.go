package collide

import "github.com/carom/carom/geom"

// Two polyhedra are farthest apart, or overlap least, along a face's normal or square to an edge of each. Few of
// those axes need trying. No point of one solid can be lower over a face of the other than the gap along that face's
// normal, so a point that is known to lie near the contact rules out most faces, and the edges between them.
// Of the pairs of edges that remain, only those whose arcs cross on the Gauss map count (Dirk Gregorius, 2013).

// polyAxis is a direction from host to guest, and the gap between their spines along it.
type polyAxis struct {
	normal      vec
	gap         int64
	host, guest feature
}

// feature is the faces on both sides of the edge that gave an axis, or twice the face that did. Each is numbered from 1.
type feature [2]uint8

func faceFeature(face int) feature { return feature{uint8(face + 1), uint8(face + 1)} }

// front is frontFace, among the feature's faces if it has any.
func (f feature) front(h *geom.Polyhedron, d vec) (*geom.Face, int64) {
	if f == (feature{}) {
		return frontFace(h, d)
	}
	face, other := &h.Faces[f[0]-1], &h.Faces[f[1]-1]
	if fromDir(other.Normal).dot(d) > fromDir(face.Normal).dot(d) {
		face = other
	}
	return face, cosine(fromDir(face.Normal), d)
}

// faceScan looks through the faces of a pair's host.
type faceScan struct {
	witnesses [2]vec // raw points of the guest
	face      int    // the best so far
	gap       int64
	seen      [geom.MaxHullFaces]uint8 // a bit for each witness that may be above the face
}

// start tries the face that a witness is highest above.
func (s *faceScan) start(p *polyPair, witness vec) {
	highest := int64(-boundless)
	for i := range p.host.Faces {
		f := &p.host.Faces[i]
		highest = max(highest, (witness.dot(fromDir(f.Normal))-f.Offset)&^255|int64(i))
	}
	s.face = int(highest & 255)
	f := &p.host.Faces[s.face]
	vertex, bottom := p.lowest(fromDir(f.Normal))
	s.witnesses, s.gap = [2]vec{witness, p.vertex(vertex).rounded()}, bottom-f.Offset
}

// finish tries every other face that could have a gap over toBeat, until one has a gap over enough.
func (s *faceScan) finish(p *polyPair, toBeat, enough int64) {
	floor := min(toBeat, 0) - one
	for i := range p.host.Faces {
		f := &p.host.Faces[i]
		normal := fromDir(f.Normal)
		first, second := s.witnesses[0].dot(normal)-f.Offset, s.witnesses[1].dot(normal)-f.Offset
		s.seen[i] = uint8((floor-first)>>63&1 | (floor-second)>>63&2)
		if min(first, second) <= toBeat-one || i == s.face {
			continue
		}
		if _, bottom := p.lowest(normal); bottom-f.Offset > s.gap {
			if s.face, s.gap, toBeat = i, bottom-f.Offset, max(toBeat, bottom-f.Offset); s.gap > enough {
				return
			}
		}
	}
}

// separate is like a pair's. It first tries best's normal, unless that is zero.
func (p *polyPair) separate(best *polyAxis, enough, bias int64) {
	var near vec // a point of the host
	if p.flat {
		var w witness
		w.toPolyhedron(&p.host, p.middle())
		near = w.host
		if best.normal == (vec{}) {
			best.normal = w.normal
		}
	} else if best.normal == (vec{}) {
		best.normal, _ = betweenCentres(p.middle().rounded().sub(fromVec3(p.host.Centre)))
	}
	tip, top := support(p.host.Vertices, best.normal)
	foot, bottom := p.lowest(best.normal)
	if best.gap = bottom - top; best.gap > enough {
		return
	}
	if !p.flat {
		near = fromVec3(p.host.Vertices[tip]).times(one)
	}

	var hosts, guests faceScan
	if hosts.start(p, p.vertex(foot).rounded()); hosts.gap <= enough {
		back := p.reversed()
		if guests.start(&back, p.fromHost(near).rounded()); guests.gap <= enough {
			hosts.finish(p, max(hosts.gap, guests.gap-bias), enough)
		}
		if max(hosts.gap, guests.gap) <= enough {
			guests.finish(&back, max(hosts.gap, guests.gap), enough)
		}
	}
	*best = polyAxis{normal: fromDir(p.host.Faces[hosts.face].Normal), gap: hosts.gap, host: faceFeature(hosts.face)}
	if hosts.gap <= enough && guests.gap > min(hosts.gap+bias, enough) {
		*best = polyAxis{normal: p.toHost(p.guest.Faces[guests.face].Normal).times(-1), gap: guests.gap, guest: faceFeature(guests.face)}
	}
	if best.gap <= enough {
		p.separateEdges(best, &hosts, &guests, min(best.gap+bias, enough), enough)
	}
}

// separateEdges replaces best with any axis square to an edge of each solid whose gap is over toBeat.
func (p *polyPair) separateEdges(best *polyAxis, hosts, guests *faceScan, toBeat, enough int64) {
	var hostRoom, guestRoom [geom.MaxHullEdges + 1]uint16
	guestEdges := guests.edges(&p.guest, &guestRoom)
	for _, i := range hosts.edges(&p.host, &hostRoom) {
		h := &p.host.Edges[i]
		seen := p.toGuest(fromDir(h.Direction))
		for _, j := range guestEdges {
			g := &p.guest.Edges[j]
			turn := outline(&p.guest, g, seen)
			if turn == 0 {
				continue
			}
			along := p.toHost(g.Direction)
			if outline(&p.host, h, along) != turn {
				continue
			}
			normal, ok := across(h, along, turn)
			if !ok || p.vertex(g.From).along(normal)-fromVec3(p.host.Vertices[h.From]).dot(normal) <= toBeat {
				continue
			}
			if gap := p.gapAlong(normal); gap > toBeat { // whatever rounding did to the normal, this is a true gap
				*best = polyAxis{normal, gap, feature{h.Left + 1, h.Right + 1}, feature{g.Left + 1, g.Right + 1}}
				if toBeat = gap; gap > enough {
					return
				}
			}
		}
	}
}

func (s *faceScan) edges(h *geom.Polyhedron, room *[geom.MaxHullEdges + 1]uint16) []uint16 {
	count := 0
	for i := range h.Edges {
		e := &h.Edges[i]
		room[count] = uint16(i)
		count += int((s.seen[e.Left] | s.seen[e.Right] + 1) >> 2) // if both witnesses allow it
	}
	return room[:count]
}

// outline returns zero unless an edge is on a solid's outline as seen along a direction, and otherwise which way it runs.
func outline(h *geom.Polyhedron, e *geom.Edge, along vec) int64 {
	left, right := along.dot(fromDir(h.Faces[e.Left].Normal)), along.dot(fromDir(h.Faces[e.Right].Normal))
	return (left ^ right) >> 63 & sign(left)
}

// across returns the normal out of the host that is square to an edge of its outline and to the direction of that.
func across(e *geom.Edge, along vec, turn int64) (vec, bool) {
	normal := fromDir(e.Direction).cross(along)
	if normal == (vec{}) {
		return normal, false
	}
	return normal.times(turn).direction(), true
}
