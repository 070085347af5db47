package collide

// addOnSpine adds the point of a guest capsule that lies at distance along normal from foot, moved aside.
func (m *Manifold) addOnSpine(p *pair, foot, normal, aside vec, distance int64) {
	t := foot.add(normal.reaching(distance)).add(aside).sub(p.centre).along(p.axes[1])
	m.add(foot, vec{y: clamp(t, p.guestHalf.y*one)}, distance-p.radii)
}

// capsuleOnBox adds the ends of the part of the capsule that lies over a face, or nothing if the nearest point alone will do.
func (m *Manifold) capsuleOnBox(p *pair, w *witness, within int64) {
	outside := w.distance > negligible
	axis := w.normal.abs().greatestAxis()
	if outside && risesClear(p.axes[1].part(axis), p.guestHalf.y, within-w.distance) {
		return
	}
	var f face
	f.choose(p.half, w.normal, axis)
	reach, slack := p.axes[1].times(p.guestHalf.y), p.slack()
	var ends [2]vec
	ends[0], ends[1] = f.cast(p.centre.sub(reach)), f.cast(p.centre.add(reach))
	patch := reduce(clipSegment(&ends, f.limit.x+slack, f.limit.y+slack), within, touching+p.radii>>6)
	if outside && (len(patch) < 2 || deepest(patch) > w.distance+2*slack) {
		return
	}
	for i := range patch {
		m.addOnSpine(p, f.foot(&patch[i]).unturned(axis), w.normal, vec{}, patch[i].z)
	}
}

// capsuleOnCapsule adds two points if the capsules lie along each other, treating the top of the host as a narrow face.
func (m *Manifold) capsuleOnCapsule(p *pair, w *witness, within int64) {
	n := w.normal
	if abs(p.axes[1].y) < one-one/64 || abs(n.y) > one/4 {
		return
	}
	secantSquared := one * one / (one - n.y*n.y>>unitBits)
	sideways := vec{n.z, 0, -n.x}
	cast := func(end vec) vec {
		distance := scale(end.along(vec{n.x, 0, n.z}), secantSquared)
		return vec{end.along(sideways), end.y - scale(distance, n.y), distance}
	}
	reach := p.axes[1].times(p.guestHalf.y)
	var ends [2]vec
	ends[0], ends[1] = cast(p.centre.sub(reach)), cast(p.centre.add(reach))
	patch := reduce(clipSegment(&ends, p.radii>>6, p.half.y*one), within, touching+p.radii>>1)
	if len(patch) != 2 || deepest(patch) > w.distance+touching {
		return
	}
	for i := range patch {
		m.addOnSpine(p, vec{y: clamp(patch[i].y, p.half.y*one)}, n, sideways.reaching(scale(patch[i].x, secantSquared)), patch[i].z)
	}
}
