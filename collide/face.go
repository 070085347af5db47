package collide

import "github.com/carom/carom/fixed"

// face is the face of the host box that a contact normal leaves most squarely.
type face struct {
	axis   int
	limit  vec   // half extents, turned so that z is the face's own signed coordinate
	normal vec   // the contact normal, turned likewise
	secant int64 // 1/normal.z, at most √3
}

// choose takes the face on the axis along which normal is longest.
func (f *face) choose(half, normal vec, axis int) {
	normal, half = normal.turned(axis), half.turned(axis)
	f.axis, f.normal, f.secant = axis, normal, normal.z
	f.limit = vec{half.x, half.y, half.z * sign(normal.z)}.times(one)
	if !f.square() {
		f.secant = one * one / normal.z
	}
}

// square reports whether the contact normal is the face's own.
func (f *face) square() bool { return f.normal.x|f.normal.y == 0 }

// cast returns the point of a patch that p, in the host's frame, makes when cast on the face along the normal.
func (f *face) cast(p vec) vec {
	p = p.turned(f.axis)
	p.z -= f.limit.z
	return f.shear(p)
}

// shear is cast for a turned displacement.
func (f *face) shear(d vec) vec {
	if f.square() {
		return vec{d.x, d.y, d.z * sign(f.secant)}
	}
	distance := scale(d.z, f.secant)
	return vec{d.x - scale(distance, f.normal.x), d.y - scale(distance, f.normal.y), distance}
}

// foot returns where a point of the patch lies on the host, still turned.
func (f *face) foot(p *vec) vec { return vec{clamp(p.x, f.limit.x), clamp(p.y, f.limit.y), f.limit.z} }

// risesClear reports whether an edge with this slope and raw half length is steep, and climbs by more than headroom.
func risesClear(slope, half, headroom int64) bool {
	return abs(slope) > steep && abs(slope)*half > headroom>>1
}

// boxes sets the points of two boxes, and best to their normal. It favours faces, whose normals do not waver, while that costs little depth.
func (m *Manifold) boxes(p *pair, best *axis, within int64) {
	size := min(p.half.x, p.half.y, p.half.z, p.guestHalf.x, p.guestHalf.y, p.guestHalf.z) * one
	bias, weld := 2*one+size>>9, touching+size>>7
	p.separate(best, within, bias)
	if best.gap <= within && m.boxOnBox(p, best, within, weld, within-best.gap) > best.gap+2*bias {
		// The deepest point along this axis is off the face. Either the bias hid a better axis, or the boxes meet rim to rim.
		m.Count = 0
		if p.separate(best, within, 0); best.gap <= within && m.boxOnBox(p, best, within, weld, boundless) > within {
			var w witness
			if w.betweenBoxes(p, best); w.distance <= within {
				m.add(w.host, w.guest, w.distance)
			}
			best.normal, best.gap, best.guestFace = w.normal, p.gapAlong(w.normal), -1
		}
	}
	m.Separation = fixed.Saturate(raw(best.gap))
}

// boxOnBox is faceOnFace with the owner of the axis as host.
func (m *Manifold) boxOnBox(p *pair, along *axis, within, weld, headroom int64) int64 {
	if along.guestFace < 0 {
		return m.faceOnFace(p, along.normal, within, weld, headroom)
	}
	var back pair
	back.reverse(p)
	least := m.faceOnFace(&back, p.guestNormal(along).times(-1), within, weld, headroom)
	m.exchange()
	return least
}

// faceOnFace sets the points at which the two faces that front each other along normal overlap,
// and returns their least distance. Edges of the guest that rise clear of headroom are left out.
func (m *Manifold) faceOnFace(p *pair, normal vec, within, weld, headroom int64) int64 {
	var f face
	f.choose(p.half, normal, normal.abs().greatestAxis())
	toward := p.toGuest(normal)
	front := toward.abs().greatestAxis()
	toward = toward.turned(front)
	h := p.guestHalf.turned(front)
	h.z *= -sign(toward.z)
	// The guest's face is middle ± across ± up.
	u, v := p.axes[following[front]].turned(f.axis), p.axes[following[front+1]].turned(f.axis)
	middle, across, up := f.cast(p.centre.add(p.axes[front].times(h.z))), f.shear(u.times(h.x)), f.shear(v.times(h.y))

	// The face is widened, so that rounding cannot lose a contact on its rim.
	slack := p.slack()
	halfX, halfY := f.limit.x+slack, f.limit.y+slack
	edge, edgeHalf, along, rise := u, h.x, across, up.times(sign(toward.y))
	tilt, tiltHalf := toward.y, h.y
	if abs(toward.x) > abs(toward.y) {
		edge, edgeHalf, along, rise = v, h.y, up, across.times(sign(toward.x))
		tilt, tiltHalf = toward.x, h.x
	}
	// Only the lowest edge can touch if the face tilts steeply, unless that edge runs along the host's rim.
	if risesClear(tilt, tiltHalf, headroom) && (f.square() || edge.span() < one-one/8) {
		var ends [2]vec
		middle = middle.sub(rise)
		patch := ends[:0]
		if !risesClear(edge.z, edgeHalf, headroom) {
			ends[0], ends[1] = middle.add(along), middle.sub(along)
			patch = reduce(clipSegment(&ends, halfX, halfY), within, weld)
		} else {
			along = along.times(sign(along.z))
			ends[0], ends[1] = middle.sub(along), middle.add(along)
			if pullIn(&ends[0], &ends[1], halfX, halfY) && ends[0].z <= within {
				patch = ends[:1]
			}
		}
		return m.addOnFaces(p, &f, patch, front, h)
	}

	var room [2][patchRoom]vec
	room[0][0], room[0][1] = middle.add(across).add(up), middle.sub(across).add(up)
	room[0][2], room[0][3] = middle.sub(across).sub(up), middle.add(across).sub(up)
	// Where the faces are so well aligned that it moves no point off the guest, a slight overhang is clamped instead of cut.
	var spared int64
	if askew := min(abs(u.x), abs(u.y)) + abs(u.z) + abs(v.z); f.square() && scale(weld, askew) < one/2 {
		spared = weld
	}
	patch := reduce(clipToRectangle(room[0][:4], room[1][:], halfX, halfY, spared), within, weld)
	if len(patch) == 4 {
		patch[1], patch[2] = patch[2], patch[1]
	}
	return m.addOnFaces(p, &f, patch, front, h)
}

// following gives the axis after each axis.
var following = [4]int{1, 2, 0, 1}

// addOnFaces sets the points of a patch between f and the guest's face on axis front, and returns
// their least distance. The guest's half extents h are turned so that z is its face's signed coordinate.
func (m *Manifold) addOnFaces(p *pair, f *face, patch []vec, front int, h vec) int64 {
	u, v := &p.axes[following[front]], &p.axes[following[front+1]]
	normal, centre := f.normal.unturned(f.axis), p.centre
	m.Count = len(patch)
	for i := range patch {
		foot := f.foot(&patch[i]).rounded().unturned(f.axis)
		distance := raw(patch[i].z)
		offset := foot.times(one).add(normal.times(distance)).sub(centre)
		guest := vec{clamp(raw(offset.along(*u)), h.x), clamp(raw(offset.along(*v)), h.y), h.z}
		point := &m.Points[i]
		point.A, point.B, point.Separation = foot.vec3(), guest.unturned(front).vec3(), fixed.Saturate(distance)
	}
	return deepest(patch)
}
