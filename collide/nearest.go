package collide

import "math/bits"

// The spine of every shape is a box, flattened to a segment for a capsule and to a point for a sphere.
// This file measures from such a spine, centred on the origin with half extents half, to points and segments.

// witness is the least distance between two spines, in the frame of the first.
type witness struct {
	normal   vec   // from the first spine to the second
	distance int64 // negative in overlap: the least move that parts them
	host     vec   // the nearest point of the first
	guest    vec   // the nearest point of the second, in its own frame
}

// betweenCentres returns the direction and length of a raw offset. Coincident centres part upwards.
func betweenCentres(offset vec) (normal vec, distance int64) {
	if offset == (vec{}) {
		return unitAxes[1], 0
	}
	return offset.times(one).polar()
}

// toPoint measures to the point p.
func (w *witness) toPoint(half, p vec) {
	limit := half.times(one)
	w.host, w.guest = p.clamped(limit), vec{}
	if away := p.sub(w.host); away != (vec{}) {
		w.normal, w.distance = away.polar()
		return
	}
	gaps := p.abs().sub(limit)
	axis := gaps.greatestAxis()
	w.normal, w.distance = unitAxes[axis].times(sign(p.part(axis))), gaps.part(axis)
	w.host = p.sub(w.normal.reaching(w.distance))
}

// slope returns how fast half the squared distance to a spine with fine half extents limit changes as p moves along axis.
func slope(p vec, limit, axis *vec) int64 { return p.sub(p.clamped(*limit)).along(*axis) }

// nearestOnSegment returns the t, with |t| at most the raw length half, at which centre + t·axis is
// nearest to the spine. The slope rises with t and is linear between the planes of the spine's faces,
// so its zero is found by narrowing a bracket at each plane that crosses it. No case is ill
// conditioned: where t is uncertain, the distance is flat.
func nearestOnSegment(limit *vec, centre vec, axis *vec, half int64) int64 {
	reach := axis.times(half)
	low, lowPoint := -half*one, centre.sub(reach)
	high, highPoint := half*one, centre.add(reach)
	lowSlope, highSlope := slope(lowPoint, limit, axis), slope(highPoint, limit, axis)
	if lowSlope >= 0 || highSlope < 0 {
		return half * one * -sign(lowSlope)
	}
	// A bit for each plane that the ends lie on opposite sides of.
	above, below := lowPoint.sub(*limit), lowPoint.add(*limit)
	crossed := func(from, to, limit int64) uint8 { return uint8((from ^ to) & -limit >> 63 & 1) }
	way := reach.times(2)
	planes := crossed(above.x, above.x+way.x, limit.x) | crossed(below.x, below.x+way.x, limit.x)<<1 |
		crossed(above.y, above.y+way.y, limit.y)<<2 | crossed(below.y, below.y+way.y, limit.y)<<3 |
		crossed(above.z, above.z+way.z, limit.z)<<4 | crossed(below.z, below.z+way.z, limit.z)<<5
	for ; planes != 0; planes &= planes - 1 {
		plane := bits.TrailingZeros8(planes)
		along := axis.part(plane >> 1)
		to := (int64(1-plane&1*2)*limit.part(plane>>1) - centre.part(plane>>1)) * sign(along)
		t := fraction(abs(to), abs(along)) * sign(to)
		if t <= low || t >= high {
			continue
		}
		if s := slope(centre.add(axis.reaching(t)), limit, axis); s < 0 {
			low, lowSlope = t, s
		} else {
			high, highSlope = t, s
		}
	}
	upper, lower := bits.Mul64(uint64(high-low), uint64(-lowSlope))
	further, _ := bits.Div64(upper, lower, uint64(highSlope-lowSlope))
	return low + int64(further)
}

// toSegment measures to the points centre + t·axis with |t| at most the raw length reach, giving the
// guest's point as (0, t, 0). Where they enter the spine, the normal and distance are exact but the
// two points only lie somewhere in the overlap.
func (w *witness) toSegment(half, centre vec, axis *vec, reach int64) {
	limit := half.times(one)
	t := nearestOnSegment(&limit, centre, axis, reach)
	p := centre.add(axis.reaching(t))
	w.host, w.guest = p.clamped(limit), vec{y: t}
	if away := p.sub(w.host); away.span() > negligible {
		w.normal, w.distance = away.polar()
		return
	}
	// The axis of least overlap is a face's normal, or is square to both the segment and an edge.
	w.distance = -boundless
	try := func(normal vec) {
		offset := centre.along(normal)
		gap := abs(offset) - half.dot(normal.abs()) - reach*(abs(axis.dot(normal))>>unitBits)
		if gap > w.distance+negligible {
			w.normal, w.distance = normal.times(sign(offset)), gap
		}
	}
	for face := range 3 {
		try(unitAxes[face])
	}
	for edge := range 3 {
		if u := axis.turned(edge); u.x|u.y != 0 {
			try(vec{-u.y, u.x, 0}.direction().unturned(edge))
		}
	}
}
