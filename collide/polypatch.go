package collide

import (
	"math/bits"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// withPolyhedron sets the points at which the guest's spine is no farther from the host than within,
// and returns the normal in the host's frame.
func (m *Manifold) withPolyhedron(p *polyPair, within int64) vec {
	if p.kind >= geom.BoxKind {
		return m.betweenSolids(p, within)
	}
	var w witness
	w.toGuestSpine(p)
	m.Separation = fixed.Saturate(raw(w.distance - p.radius))
	if w.distance > within {
		return w.normal
	}
	if p.kind == geom.CapsuleKind {
		if f, cosine := frontFace(&p.host, w.normal); cosine >= leastCosine &&
			m.onFace(p, f, w.normal, spineCorners, within) <= w.distance+2*p.slack && m.Count == 2 {
			return w.normal
		}
		m.Count = 0
	}
	m.addWitness(p, &w)
	return w.normal
}

// leastCosine is that of the steepest angle at which a patch is cast on a face.
const leastCosine = one / 2

func (m *Manifold) addWitness(p *polyPair, w *witness) {
	m.add(w.host, p.onSpine(w.guest), w.distance-p.radius)
}

// onSpine returns a point of the guest's spine in its own frame.
func (p *polyPair) onSpine(point vec) vec {
	switch p.kind {
	case geom.SphereKind:
		return vec{}
	case geom.CapsuleKind:
		return vec{y: clamp(point.sub(p.centre).along(p.axes[1]), fine(p.guest.Vertices[1].Y))}
	}
	return p.fromHost(point)
}

// betweenSolids is like boxes.
func (m *Manifold) betweenSolids(p *polyPair, within int64) vec {
	var best polyAxis
	bias := 2*one + p.size>>9
	p.separate(&best, within, bias)
	if best.gap <= within && m.alongAxis(p, &best, within) > best.gap+2*bias && best.gap < 2*bias {
		m.Count = 0 // the bias may have hidden a better axis
		if p.separate(&best, within, 0); best.gap <= within {
			m.alongAxis(p, &best, within)
		}
	}
	if best.gap <= within && m.Count == 0 { // they meet rim to rim
		var w witness
		if best.gap > 0 {
			w.betweenPolyhedra(p, &best)
			w.preferAxis(best.normal, best.gap, p.slack)
			best.normal, best.gap = w.normal, p.gapAlong(w.normal)
		} else {
			w.host, w.distance = p.meeting(&best), best.gap
			w.guest = w.host.add(best.normal.reaching(best.gap))
		}
		if w.distance <= within {
			m.addWitness(p, &w)
		}
	}
	m.Separation = fixed.Saturate(raw(best.gap))
	return best.normal
}

// alongAxis sets the points at which the two faces that front each other along an axis overlap,
// and returns their least distance.
func (m *Manifold) alongAxis(p *polyPair, along *polyAxis, within int64) int64 {
	backwards := p.toGuest(along.normal).times(-1)
	hosts, hostCosine := along.host.front(&p.host, along.normal)
	guests, guestCosine := along.guest.front(&p.guest, backwards)
	switch {
	case max(hostCosine, guestCosine) < leastCosine:
		return boundless
	case hostCosine >= guestCosine-16:
		return m.onFace(p, hosts, along.normal, p.guest.CornersOf(guests), within)
	}
	back := p.reversed()
	least := m.onFace(&back, guests, backwards, p.host.CornersOf(hosts), within)
	m.exchange()
	return least
}

// onFace sets the points at which a polygon of the guest, cast along normal, falls on a face of the host,
// and returns their least distance.
func (m *Manifold) onFace(p *polyPair, f *geom.Face, normal vec, corners []uint8, within int64) int64 {
	const few = 10
	if int(f.Count)+len(corners) > few {
		return m.onLargeFace(p, f, normal, corners, within)
	}
	var room [2][few + 2]vec
	return m.clipToFace(p, f, normal, corners, within, room[0][:0], room[1][:0])
}

//go:noinline
func (m *Manifold) onLargeFace(p *polyPair, f *geom.Face, normal vec, corners []uint8, within int64) int64 {
	var room [2][2*geom.MaxHullVertices + 2]vec
	return m.clipToFace(p, f, normal, corners, within, room[0][:0], room[1][:0])
}

func (m *Manifold) clipToFace(p *polyPair, f *geom.Face, normal vec, corners []uint8, within int64, patch, spare []vec) int64 {
	u, v := tangents(normal)
	own := fromDir(f.Normal)
	secant := int64(one)
	if own != normal {
		secant = one * one / (own.dot(normal) >> unitBits)
	}
	origin := vec{p.centre.along(u), p.centre.along(v), p.centre.along(own) - f.Offset}
	guestU, guestV, guestOwn := p.toGuest(u), p.toGuest(v), p.toGuest(own)
	for _, corner := range corners {
		at := fromVec3(p.guest.Vertices[corner])
		patch = append(patch, vec{origin.x + at.dot(guestU), origin.y + at.dot(guestV), scale(origin.z+at.dot(guestOwn), secant)})
	}
	rim := p.host.CornersOf(f)
	last := fromVec3(p.host.Vertices[rim[len(rim)-1]])
	fromX, fromY := last.dot(u), last.dot(v)
	lowX, highX, lowY, highY := fromX, fromX, fromY, fromY // widening lengthens a sharp corner, and these undo that
	for _, corner := range rim {
		at := fromVec3(p.host.Vertices[corner])
		toX, toY := at.dot(u), at.dot(v)
		// Any length from a half to 1½ will do for a side's direction. The face is widened a little, so that a flush rim is not cut.
		up := uint(bits.LeadingZeros64(uint64(abs(toX-fromX)|abs(toY-fromY)))-1) & 63
		s := side{x: (toY - fromY) << up >> 33, y: (fromX - toX) << up >> 33}
		s.limit = scale(toX, s.x) + scale(toY, s.y) + p.slack/16
		if patch, spare = s.clip(spare[:0], patch), patch; len(patch) == 0 {
			break
		}
		fromX, fromY, lowX, highX, lowY, highY = toX, toY, min(lowX, toX), max(highX, toX), min(lowY, toY), max(highY, toY)
	}
	if patch = reduce(patch, within, touching+p.size>>7); len(patch) == 4 {
		patch[1], patch[2] = patch[2], patch[1]
	}
	m.Count = 0
	for i := range patch {
		foot := u.reaching(max(min(patch[i].x, highX), lowX)).add(v.reaching(max(min(patch[i].y, highY), lowY)))
		rise := f.Offset
		if own != normal {
			rise = scale(f.Offset-foot.along(own), secant)
		}
		foot = foot.add(normal.reaching(rise))
		m.add(foot, p.onSpine(foot.add(normal.reaching(patch[i].z))), patch[i].z-p.radius)
	}
	return deepest(patch)
}

// tangents returns two directions that make a right-handed basis with n.
func tangents(n vec) (u, v vec) {
	if u = (vec{0, n.z, -n.y}); abs(n.x) > one/2 {
		u = vec{n.y, -n.x, 0}
	}
	u = u.direction()
	return u, n.cross(u).rounded()
}
