package collide

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Touching is the gap within which two surfaces count as in contact.
const Touching fixed.Q = 4

// Point is one point of contact. A and B lie on the spines of the two shapes, each in its own
// frame: at a sphere's centre, on a capsule's segment, or on a box's surface.
type Point struct {
	A, B       geom.Vec3
	Separation fixed.Q // between the surfaces along the normal; negative in overlap
}

// Manifold describes how two shapes touch, or nearly touch.
type Manifold struct {
	Normal     geom.Dir // in world axes, from a to b
	Separation fixed.Q  // of the whole shapes along Normal: never more than their distance
	Count      int
	Points     [4]Point // of four, the first two are opposite corners
}

// Collide sets m to the contact between a and b, keeping points whose separation is at most margin.
// Count is zero only if the shapes are farther apart than that. Normal and Separation are always
// set, and Separation is the true distance unless both shapes are boxes.
//
// B lies along the normal from A, except that two nearly parallel capsules may miss by 1/64 of their radii.
func (m *Manifold) Collide(a *geom.Shape, at *geom.Frame, b *geom.Shape, bt *geom.Frame, margin fixed.Q) {
	m.Count = 0
	if a.Kind == geom.SphereKind && b.Kind == geom.SphereKind {
		m.spheres(fromVec3(bt.Origin).sub(fromVec3(at.Origin)), fine(a.Radius)+fine(b.Radius), margin)
		return
	}
	exchanged := a.Kind < b.Kind
	if exchanged {
		a, at, b, bt = b, bt, a, at
	}
	var p pair
	p.place(a, at, b, bt)
	normal := m.fill(&p, a.Kind, b.Kind, fine(margin)+p.radii+one/2-1)
	if exchanged {
		normal = normal.times(-1)
		m.exchange()
	}
	m.Normal = toWorld(&at.Axes, normal).rounded().dir()
}

// spheres needs no frame, so a ball's spin cannot disturb its contacts.
func (m *Manifold) spheres(offset vec, radii int64, margin fixed.Q) {
	normal, distance := betweenCentres(offset)
	m.Normal, m.Separation = normal.dir(), fixed.Saturate(raw(distance-radii))
	if m.Separation <= margin {
		m.Count, m.Points[0] = 1, Point{Separation: m.Separation}
	}
}

// fill adds the points at which the spines are no farther apart than within, with the host as a,
// and returns the normal in the host's frame.
func (m *Manifold) fill(p *pair, host, guest geom.ShapeKind, within int64) vec {
	if guest == geom.BoxKind {
		return m.boxes(p, within)
	}
	var w witness
	w.measure(p, guest)
	m.Separation = fixed.Saturate(raw(w.distance - p.radii))
	if w.distance > within {
		return w.normal
	}
	if guest == geom.CapsuleKind {
		if host == geom.BoxKind {
			m.capsuleOnBox(p, &w, within)
		} else {
			m.capsuleOnCapsule(p, &w, within)
		}
	}
	if m.Count == 0 {
		m.add(w.host, w.guest, w.distance-p.radii)
	}
	return w.normal
}

func (m *Manifold) add(host, guest vec, separation int64) {
	point := &m.Points[m.Count]
	point.A, point.B, point.Separation = host.rounded().vec3(), guest.rounded().vec3(), fixed.Saturate(raw(separation))
	m.Count++
}

func (m *Manifold) exchange() {
	for i := range m.Points[:m.Count] {
		point := &m.Points[i]
		point.A, point.B = point.B, point.A
	}
}

// addOnSpine adds the point of a guest capsule that lies at distance along normal from foot.
func (m *Manifold) addOnSpine(p *pair, foot, normal vec, distance int64) {
	t := foot.add(normal.reaching(distance)).sub(p.centre).along(p.axes[1])
	m.add(foot, vec{y: clamp(t, p.guestHalf.y*one)}, distance-p.radii)
}

// capsuleOnBox adds the ends of the part of the capsule that lies over a face, if the nearest point is among them.
func (m *Manifold) capsuleOnBox(p *pair, w *witness, within int64) {
	var f face
	f.choose(p.half, w.normal)
	var room [2][4]vec
	reach := p.axes[1].times(p.guestHalf.y)
	room[0][0], room[0][1] = p.centre.sub(reach), p.centre.add(reach)
	slack := p.slack()
	patch := reduce(f.cover(room[0][:2], room[1][:], slack), within, touching+p.radii>>6)
	if w.distance > negligible && (len(patch) < 2 || deepest(patch) > w.distance+2*slack) {
		return
	}
	for i := range patch {
		m.addOnSpine(p, f.foot(&patch[i]), w.normal, patch[i].z)
	}
}

// capsuleOnCapsule adds two points if the capsules lie along each other, treating the top of the host as a narrow face.
func (m *Manifold) capsuleOnCapsule(p *pair, w *witness, within int64) {
	n := w.normal
	if abs(p.axes[1].y) < one-one/64 || abs(n.y) > one/4 {
		return
	}
	secantSquared := one * one / (one - n.y*n.y>>unitBits)
	cast := func(end vec) vec {
		distance := scale(end.along(vec{n.x, 0, n.z}), secantSquared)
		return vec{end.along(vec{n.z, 0, -n.x}), end.y - scale(distance, n.y), distance}
	}
	var room [2][4]vec
	reach := p.axes[1].times(p.guestHalf.y)
	room[0][0], room[0][1] = cast(p.centre.sub(reach)), cast(p.centre.add(reach))
	patch := reduce(clipToRectangle(room[0][:2], room[1][:], p.radii>>6, p.half.y*one), within, touching+p.radii>>1)
	if len(patch) != 2 || deepest(patch) > w.distance+touching {
		return
	}
	for i := range patch {
		m.addOnSpine(p, vec{y: clamp(patch[i].y, p.half.y*one)}, n, patch[i].z)
	}
}

// boxes is fill for two boxes. It favours faces, whose normals do not waver, while that costs little depth.
func (m *Manifold) boxes(p *pair, within int64) vec {
	size := min(p.half.x, p.half.y, p.half.z, p.guestHalf.x, p.guestHalf.y, p.guestHalf.z) * one
	bias, weld := 2*one+size>>9, touching+size>>7
	var best axis
	p.separate(&best, within, bias)
	if best.gap <= within && m.boxOnBox(p, &best, within, weld) > best.gap+2*bias {
		// The deepest point along this axis is off the face. Either the bias hid a better axis, or the boxes meet rim to rim.
		favoured := best.gap
		if p.separate(&best, within, 0); best.gap != favoured {
			m.boxOnBox(p, &best, within, weld)
		}
		if m.Count == 0 && best.gap <= within {
			var w witness
			if w.betweenBoxes(p, &best); w.distance <= within {
				m.add(w.host, w.guest, w.distance)
			}
			best.normal, best.gap = w.normal, p.gapAlong(w.normal)
		}
	}
	m.Separation = fixed.Saturate(raw(best.gap))
	return best.normal
}

// boxOnBox sets the points at which the faces that front each other along an axis overlap, and returns their least distance.
func (m *Manifold) boxOnBox(p *pair, along *axis, within, weld int64) int64 {
	if !along.ofGuest {
		return m.faceOnFace(p, along.normal, within, weld)
	}
	var back pair
	back.reverse(p)
	toward := p.toGuest(along.normal)
	axis := toward.abs().greatestAxis()
	least := m.faceOnFace(&back, unitAxes[axis].times(-sign(toward.part(axis))), within, weld)
	m.exchange()
	return least
}

func (m *Manifold) faceOnFace(p *pair, normal vec, within, weld int64) int64 {
	toward := p.toGuest(normal)
	front := toward.abs().greatestAxis()
	h := p.guestHalf.turned(front)
	h.z *= -sign(toward.part(front))
	u, v := p.axes[(front+1)%3], p.axes[(front+2)%3]
	middle, across, up := p.centre.add(p.axes[front].times(h.z)), u.times(h.x), v.times(h.y)

	var room [2][patchRoom]vec
	room[0][0], room[0][1] = middle.add(across).add(up), middle.sub(across).add(up)
	room[0][2], room[0][3] = middle.sub(across).sub(up), middle.add(across).sub(up)
	var f face
	f.choose(p.half, normal)
	patch := reduce(f.cover(room[0][:4], room[1][:], p.slack()), within, weld)
	if len(patch) == 4 {
		patch[1], patch[2] = patch[2], patch[1]
	}
	m.Count = 0
	for i := range patch {
		foot, distance := f.foot(&patch[i]), patch[i].z
		offset := foot.add(normal.reaching(distance)).sub(middle)
		guest := vec{clamp(offset.along(u), h.x*one), clamp(offset.along(v), h.y*one), h.z * one}
		m.add(foot, guest.unturned(front), distance)
	}
	return deepest(patch)
}
