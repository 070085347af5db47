package collide

// axis is a direction from host to guest, and the gap between their spines along it.
type axis struct {
	normal    vec
	gap       int64
	guestFace int // the guest's axis that the normal lies along, or −1
}

// separate finds the axis along which two boxes are farthest apart or overlap least, by the
// separating axis theorem. The guest's faces must beat the host's by bias, and edges must beat
// faces by as much. It stops at the first group of axes with a gap over enough.
func (p *pair) separate(best *axis, enough, bias int64) {
	gaps := p.faceGaps()
	face := gaps.greatestAxis()
	best.normal, best.gap, best.guestFace = unitAxes[face].times(sign(p.centre.part(face))), gaps.part(face), -1
	if best.gap > enough {
		return
	}

	offsets := vec{p.centre.along(p.axes[0]), p.centre.along(p.axes[1]), p.centre.along(p.axes[2])}
	gaps = offsets.abs().sub(p.guestHalf.times(one)).sub(vec{p.half.dot(p.axes[0].abs()), p.half.dot(p.axes[1].abs()), p.half.dot(p.axes[2].abs())})
	face = gaps.greatestAxis()
	if gap := gaps.part(face); gap > min(best.gap+bias, enough) {
		best.normal, best.gap, best.guestFace = p.axes[face].times(sign(offsets.part(face))), gap, face
		if gap > enough {
			return
		}
	}
	p.separateEdges(best, min(best.gap+bias, enough), enough)
}

// guestNormal returns the normal of one of the guest's faces in its own frame.
func (p *pair) guestNormal(a *axis) vec {
	return unitAxes[a.guestFace].times(sign(a.normal.dot(p.axes[a.guestFace])))
}

// faceGaps returns the gap between the spines along each of the host's axes.
func (p *pair) faceGaps() vec {
	reach := p.axes[0].abs().times(p.guestHalf.x).add(p.axes[1].abs().times(p.guestHalf.y)).add(p.axes[2].abs().times(p.guestHalf.z))
	return p.centre.abs().sub(p.half.times(one)).sub(reach)
}

// separateEdges replaces best with any axis square to an edge of each box whose gap is over toBeat.
// Each axis is first judged unnormalised, with allowance for rounding, so that few need a root.
func (p *pair) separateEdges(best *axis, toBeat, enough int64) {
	centre := p.centre.rounded()
	noise := 4 * (p.guestHalf.x + p.guestHalf.y + p.guestHalf.z)
	x, y, z := p.axes[0].abs(), p.axes[1].abs(), p.axes[2].abs()
	h := p.guestHalf
	// The guest's reach along each host axis crossed with each of its own edges.
	reaches := [3]vec{z.times(h.y).add(y.times(h.z)), x.times(h.z).add(z.times(h.x)), y.times(h.x).add(x.times(h.y))}
	for edge := range 3 {
		u, size := p.axes[edge], p.axes[edge].abs()
		gaps := vec{centre.z*u.y - centre.y*u.z, centre.x*u.z - centre.z*u.x, centre.y*u.x - centre.x*u.y}.abs().
			sub(vec{p.half.z*size.y + p.half.y*size.z, p.half.x*size.z + p.half.z*size.x, p.half.y*size.x + p.half.x*size.y}).
			sub(reaches[edge])
		// An axis's length is at least its larger part, and at most that and half the smaller.
		lengths := vec{max(size.y, size.z), max(size.z, size.x), max(size.x, size.y)}
		if toBeat < 0 {
			lengths = lengths.add(vec{(min(size.y, size.z) + 1) >> 1, (min(size.z, size.x) + 1) >> 1, (min(size.x, size.y) + 1) >> 1})
		}
		leads := gaps.sub(lengths.times(toBeat >> unitBits))
		if max(leads.x, leads.y, leads.z) < -noise {
			continue
		}
		for hostEdge := range 3 {
			if leads.part(hostEdge) < -noise || lengths.part(hostEdge) == 0 {
				continue
			}
			across := u.turned(hostEdge)
			normal := vec{-across.y, across.x, 0}.direction().unturned(hostEdge)
			normal = normal.times(sign(centre.dot(normal)))
			if gap := p.gapAlong(normal); gap > toBeat {
				best.normal, best.gap, best.guestFace = normal, gap, -1
				if toBeat = gap; gap > enough {
					return
				}
			}
		}
	}
}

// betweenBoxes measures between two boxes that do not overlap, given their best separating axis.
// One of the two nearest points always lies on an edge.
func (w *witness) betweenBoxes(p *pair, best *axis) {
	toward := p.toGuest(best.normal)
	corner := vec{-sign(toward.x) * p.guestHalf.x, -sign(toward.y) * p.guestHalf.y, -sign(toward.z) * p.guestHalf.z}
	w.toPoint(p.half, p.guestPoint(corner))
	w.guest = corner.times(one)
	if !w.toEdges(p) {
		var back pair
		back.reverse(p)
		w.reverse(p)
		w.toEdges(&back)
		w.reverse(&back)
	}
	w.preferAxis(best.normal, best.gap, p.slack())
}

// preferAxis takes an axis if it serves as well as w, since the direction between two very near points is poorly known.
func (w *witness) preferAxis(normal vec, gap, slack int64) {
	if slack /= 4; w.distance < gap+slack && scale(w.distance, w.normal.sub(normal).span()) < slack {
		w.normal, w.distance = normal, gap
	}
}

// guestPoint returns where a raw point of the guest lies.
func (p *pair) guestPoint(local vec) vec {
	return p.centre.add(p.axes[0].times(local.x)).add(p.axes[1].times(local.y)).add(p.axes[2].times(local.z))
}

// reverse turns a witness of p into one of its reverse.
func (w *witness) reverse(p *pair) {
	w.normal, w.host, w.guest = p.toGuest(w.normal).times(-1), w.guest, w.host
}

// toEdges improves w by each edge of the guest that reaches nearer than it along its normal.
// It reports whether no part of the guest does so any longer, which proves w the nearest.
func (w *witness) toEdges(p *pair) bool {
	var reach vec  // of each of the guest's half axes along the normal
	var lead int64 // how much farther the guest's centre lies
	project := func() bool {
		toward := p.toGuest(w.normal)
		reach = vec{toward.x * p.guestHalf.x, toward.y * p.guestHalf.y, toward.z * p.guestHalf.z}
		lead = p.centre.along(w.normal) - p.half.dot(w.normal.abs()) - w.distance + negligible
		return lead >= abs(reach.x)+abs(reach.y)+abs(reach.z)
	}
	if project() {
		return true
	}
	for edge := range 12 {
		along, first, second := edge>>2, int64(edge&2-1), int64(edge&1*2-1)
		if r := reach.turned(along); lead+first*r.x+second*r.y >= abs(r.z) {
			continue
		}
		h := p.guestHalf.turned(along)
		middle := vec{first * h.x, second * h.y, 0}.unturned(along)
		var next witness
		next.toSegment(p.half, p.guestPoint(middle), &p.axes[along], h.z)
		if next.distance < w.distance {
			next.guest = middle.times(one).add(vec{z: next.guest.y}.unturned(along))
			if *w = next; project() {
				return true
			}
		}
	}
	return false
}

// gapAlong returns the gap between two boxes in a direction.
func (p *pair) gapAlong(normal vec) int64 {
	return p.centre.along(normal) - p.half.dot(normal.abs()) - p.guestHalf.dot(p.toGuest(normal).abs())
}
