package collide

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// segment is the points from start along a direction for a length.
type segment struct {
	start, along vec
	length       int64
}

func edgeOf(h *geom.Polyhedron, e *geom.Edge) segment {
	from, along := fromVec3(h.Vertices[e.From]), fromDir(e.Direction)
	return segment{from.times(one), along, fromVec3(h.Vertices[e.To]).sub(from).dot(along)}
}

func (s *segment) nearest(p vec) vec {
	const long = 1 << 49 // 8 m: beyond it, the rounding of the direction's length would tilt the way to p
	travel := p.sub(s.start).along(s.along)
	if travel > long {
		travel += p.sub(s.start.add(s.along.reaching(travel))).along(s.along)
	}
	return s.start.add(s.along.reaching(max(min(travel, s.length), 0)))
}

// nearestTo returns the nearest points of s and other. Where they are uncertain, the distance is flat.
func (s *segment) nearestTo(other *segment) (own, others vec) {
	// Seen along the other, s must come nearest to a point.
	offset := other.start.sub(s.start)
	offset = offset.sub(other.along.reaching(offset.along(other.along)))
	aside := s.along.sub(other.along.times(s.along.dot(other.along) >> unitBits).rounded())
	travel := max(min(fixed.MulDiv(offset.along(aside), one*one, aside.dot(aside)), s.length), 0)
	others = other.nearest(s.start.add(s.along.reaching(travel)))
	return s.nearest(others), others
}

// offer makes two points the witness if they are nearer than it. Its guest point is then in the host's frame.
func (w *witness) offer(host, guest vec) {
	away := guest.sub(host)
	if away.span() >= w.distance {
		return
	}
	if away.span() <= negligible {
		w.distance, w.host, w.guest = 0, host, guest
	} else if normal, distance := away.polar(); distance < w.distance {
		*w = witness{normal, distance, host, guest}
	}
}

// toPlanes measures to a point from the plane of the face that it is highest above, and returns that face.
func (w *witness) toPlanes(h *geom.Polyhedron, p vec) (top *geom.Face) {
	w.distance = -boundless
	for i := range h.Faces {
		f := &h.Faces[i]
		if height := p.along(fromDir(f.Normal)) - f.Offset; height > w.distance {
			top, w.distance = f, height
		}
	}
	w.normal = fromDir(top.Normal)
	w.host, w.guest = p.sub(w.normal.reaching(w.distance)), p
	return top
}

// toPolyhedron measures to a point. The guest point is in the host's frame.
func (w *witness) toPolyhedron(h *geom.Polyhedron, p vec) {
	top := w.toPlanes(h, p)
	if w.distance < -negligible || encloses(h.Vertices, h.CornersOf(top), w.normal, w.host) {
		return
	}
	var seen facesSeen
	seen.add(h, p)
	w.distance = boundless
	for i := range h.Edges {
		if e := &h.Edges[i]; seen[e.Left] || seen[e.Right] {
			edge := edgeOf(h, e)
			w.offer(edge.nearest(p), p)
		}
	}
	if w.distance == 0 {
		w.normal = fromDir(top.Normal)
	}
}

// facesSeen marks the faces that some point may be above.
type facesSeen [geom.MaxHullFaces]bool

func (s *facesSeen) add(h *geom.Polyhedron, p vec) {
	p = p.rounded()
	for i := range h.Faces {
		if f := &h.Faces[i]; p.dot(fromDir(f.Normal)) >= f.Offset-2*touching {
			s[i] = true
		}
	}
}

// toSpine measures to the guest, a capsule. The guest point is in the host's frame.
func (w *witness) toSpine(p *polyPair) {
	h, ends := &p.host, [2]vec{p.vertex(0), p.vertex(1)}
	spine := segment{ends[0], p.axes[1], 2 * fine(p.guest.Vertices[1].Y)}
	var top *geom.Face
	w.distance = -boundless
	for i := range h.Faces {
		f := &h.Faces[i]
		normal := fromDir(f.Normal)
		low := ends[uint64(normal.dot(spine.along))>>63]
		if height := low.along(normal) - f.Offset; height > w.distance {
			top, w.normal, w.distance, w.guest = f, normal, height, low
		}
	}
	w.host = w.guest.sub(w.normal.reaching(w.distance))
	over := encloses(h.Vertices, h.CornersOf(top), w.normal, w.host)
	if w.distance >= 0 && over {
		return
	}
	if w.distance < 0 {
		w.acrossSpine(p, &spine)
	}
	if w.distance < -negligible {
		var m Manifold
		if !over && w.normal == fromDir(top.Normal) && m.onFace(p, top, w.normal, spineCorners, w.distance+touching) < boundless {
			w.host = fromVec3(m.Points[0].A).times(one) // it lies along the face, and overhangs it
			w.guest = w.host.add(w.normal.reaching(w.distance))
		}
		return
	}
	parting := w.normal
	w.distance = boundless
	var seen facesSeen
	for _, end := range ends {
		var next witness
		if f := next.toPlanes(h, end); next.distance < w.distance && encloses(h.Vertices, h.CornersOf(f), next.normal, next.host) {
			*w = next
		}
		seen.add(h, end)
	}
	for i := range h.Edges {
		if e := &h.Edges[i]; seen[e.Left] || seen[e.Right] {
			edge := edgeOf(h, e)
			w.offer(edge.nearestTo(&spine))
		}
	}
	if w.distance <= 0 {
		w.normal = parting
	}
}

// acrossSpine improves w by the axes that are square to both a capsule's spine and an edge.
func (w *witness) acrossSpine(p *polyPair, spine *segment) {
	for i := range p.host.Edges {
		e := &p.host.Edges[i]
		turn := outline(&p.host, e, spine.along)
		if turn == 0 {
			continue
		}
		normal, ok := across(e, spine.along, turn)
		if !ok || spine.start.along(normal)-fromVec3(p.host.Vertices[e.From]).dot(normal) <= w.distance+negligible {
			continue
		}
		if gap := p.gapAlong(normal); gap > w.distance+negligible {
			edge := edgeOf(&p.host, e)
			w.normal, w.distance = normal, gap
			w.host, w.guest = edge.nearestTo(spine)
		}
	}
}

// betweenPolyhedra measures between two solids that do not overlap, given an axis that parts them. The guest point is
// in the host's frame. The nearest points are a vertex and a face, or lie on two edges; either way each is within
// their distance of the other solid along any axis.
func (w *witness) betweenPolyhedra(p *polyPair, best *polyAxis) {
	w.normal, w.distance = best.normal, boundless
	var hostLeads, guestLeads [geom.MaxHullVertices]int64
	back := p.reversed()
	fromVertex := func(guest bool, i uint8) {
		var next witness
		if guest {
			next.toPolyhedron(&p.host, p.vertex(i))
			w.offer(next.host, next.guest)
			return
		}
		next.toPolyhedron(&p.guest, back.vertex(i))
		w.offer(fromVec3(p.host.Vertices[i]).times(one), back.fromHost(next.host))
	}
	proven := func() bool { return p.gapAlong(w.normal) >= w.distance-p.slack/4 }
	foot, _ := p.lowest(best.normal)
	if fromVertex(true, foot); proven() {
		return
	}
	tip, _ := support(p.host.Vertices, best.normal)
	if fromVertex(false, tip); proven() {
		return
	}
	p.leads(best.normal, &guestLeads)
	back.leads(p.toGuest(best.normal).times(-1), &hostLeads)
	for j := range p.guest.Edges {
		g := &p.guest.Edges[j]
		if min(guestLeads[g.From], guestLeads[g.To]) >= w.distance {
			continue
		}
		other := edgeOf(&p.guest, g)
		other.start, other.along = p.vertex(g.From), p.toHost(g.Direction)
		before := w.distance
		for i := range p.host.Edges {
			if h := &p.host.Edges[i]; min(hostLeads[h.From], hostLeads[h.To]) < w.distance {
				edge := edgeOf(&p.host, h)
				w.offer(edge.nearestTo(&other))
			}
		}
		if w.distance < before && proven() {
			return
		}
	}
	for i := range uint8(max(len(p.guest.Vertices), len(p.host.Vertices))) {
		if int(i) < len(p.guest.Vertices) && i != foot && guestLeads[i] < w.distance {
			fromVertex(true, i)
		}
		if int(i) < len(p.host.Vertices) && i != tip && hostLeads[i] < w.distance {
			fromVertex(false, i)
		}
	}
}

// leads sets how far each of the guest's vertices lies beyond the host in a direction.
func (p *polyPair) leads(d vec, leads *[geom.MaxHullVertices]int64) {
	_, top := support(p.host.Vertices, d)
	base, own := p.centre.along(d)-top, p.toGuest(d)
	for i, v := range p.guest.Vertices {
		leads[i] = base + fromVec3(v).dot(own)
	}
}

// toGuestSpine measures between the spines of any pair. The guest point is in the host's frame.
func (w *witness) toGuestSpine(p *polyPair) {
	switch p.kind {
	case geom.SphereKind:
		w.toPolyhedron(&p.host, p.centre)
	case geom.CapsuleKind:
		w.toSpine(p)
	default:
		var best polyAxis
		if p.separate(&best, boundless, negligible); best.gap > 0 {
			w.betweenPolyhedra(p, &best)
			w.preferAxis(best.normal, best.gap, p.slack)
			return
		}
		var m Manifold
		m.alongAxis(p, &best, best.gap+2*p.slack)
		w.normal, w.distance = best.normal, best.gap
		if w.host = fromVec3(m.Points[0].A).times(one); m.Count == 0 {
			w.host = p.meeting(&best)
		}
		w.guest = w.host.add(w.normal.reaching(w.distance))
	}
}

// meeting returns a point of the host at which two solids meet, given their axis of least overlap.
func (p *polyPair) meeting(best *polyAxis) vec {
	var w witness
	parted, apart := *p, polyAxis{normal: best.normal, gap: touching}
	parted.centre = p.centre.add(best.normal.reaching(touching - best.gap))
	w.betweenPolyhedra(&parted, &apart)
	return w.host
}
