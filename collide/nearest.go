package collide

import "github.com/carom/carom/fixed"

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
	normal = offset.direction()
	return normal, offset.dot(normal)
}

// toPoint measures to the point p.
func (w *witness) toPoint(half, p vec) {
	limit := half.times(one)
	w.host, w.guest = p.clamped(limit), vec{}
	if away := p.sub(w.host); away != (vec{}) {
		w.normal = away.direction()
		w.distance = away.along(w.normal)
		return
	}
	gaps := p.abs().sub(limit)
	axis := gaps.greatestAxis()
	w.normal, w.distance = unitAxes[axis].times(sign(p.part(axis))), gaps.part(axis)
	w.host = p.sub(w.normal.reaching(w.distance))
}

// segment is the points centre + t·axis with |t| ≤ half, which is raw.
type segment struct {
	centre, axis vec
	half         int64
}

// station is a point of a segment.
type station struct {
	t     int64
	point vec
	slope int64 // of half the squared distance to the spine, with respect to t
}

func (s *station) place(limit vec, on *segment, t int64) {
	p := on.centre.add(on.axis.reaching(t))
	s.t, s.point, s.slope = t, p, p.sub(p.clamped(limit)).along(on.axis)
}

// nearestStation returns the t at which s is nearest to the spine whose fine half extents are limit.
// The slope rises with t and is linear between the planes of the spine's faces, so its zero is found
// by narrowing a bracket at each plane that crosses it. No case is ill conditioned: where t is
// uncertain, the distance is flat.
func (s *segment) nearestStation(limit vec) int64 {
	var ends [2]station
	low, high := &ends[0], &ends[1]
	if low.place(limit, s, -s.half*one); low.slope >= 0 {
		return low.t
	}
	if high.place(limit, s, s.half*one); high.slope < 0 {
		return high.t
	}
	for axis := range 3 {
		plane := limit.part(axis)
		if plane == 0 {
			continue
		}
		for range 2 {
			plane = -plane
			if from, to := low.point.part(axis), high.point.part(axis); min(from, to) >= plane || max(from, to) <= plane {
				continue
			}
			var cut station
			cut.place(limit, s, fixed.MulDiv(plane-s.centre.part(axis), one, s.axis.part(axis)))
			if cut.slope < 0 {
				*low = cut
			} else {
				*high = cut
			}
		}
	}
	return low.t + fixed.MulDiv(high.t-low.t, -low.slope, high.slope-low.slope)
}

// toSegment measures to s, giving the guest's point as (0, t, 0). Where s enters the spine, the
// normal and distance are exact but the two points only lie somewhere in the overlap.
func (w *witness) toSegment(half vec, s *segment) {
	limit := half.times(one)
	t := s.nearestStation(limit)
	p := s.centre.add(s.axis.reaching(t))
	w.host, w.guest = p.clamped(limit), vec{y: t}
	if away := p.sub(w.host); away.span() > negligible {
		w.normal = away.direction()
		w.distance = away.along(w.normal)
		return
	}
	// The axis of least overlap is a face's normal, or is square to both the segment and an edge.
	w.distance = -boundless
	try := func(normal vec) {
		offset := s.centre.along(normal)
		gap := abs(offset) - half.dot(normal.abs()) - s.half*(abs(s.axis.dot(normal))>>unitBits)
		if gap > w.distance+negligible {
			w.normal, w.distance = normal.times(sign(offset)), gap
		}
	}
	for axis := range 3 {
		try(unitAxes[axis])
	}
	for axis := range 3 {
		if u := s.axis.turned(axis); u.x|u.y != 0 {
			try(vec{-u.y, u.x, 0}.direction().unturned(axis))
		}
	}
}
