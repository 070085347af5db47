package collide

// A patch is the area in which two shapes meet: a convex polygon, or a segment, in order round its rim.
// The x and y of each point place it on a face of the host, and z is the distance from there to
// the guest's spine along the contact normal.

// patchRoom holds a quadrilateral clipped by four sides.
const patchRoom = 8

// steep is the slope beyond which an edge is taken to touch at its lower end alone: a body must
// turn by an eighth of a radian before any other point of the edge can.
const steep = one / 8

// side is the half plane of points whose offset in the direction (x, y) is at most limit.
type side struct{ x, y, limit int64 }

func (s side) beyond(p *vec) int64 { return scale(p.x, s.x) + scale(p.y, s.y) - s.limit }

// clip appends to kept the part of a patch that lies within s (Sutherland and Hodgman).
func (s side) clip(kept, patch []vec) []vec {
	if len(patch) == 0 {
		return kept
	}
	from := &patch[len(patch)-1]
	fromBeyond := s.beyond(from)
	for i := range patch {
		to := &patch[i]
		toBeyond := s.beyond(to)
		if (fromBeyond > 0) != (toBeyond > 0) {
			by := fraction(abs(fromBeyond), abs(fromBeyond-toBeyond))
			kept = append(kept, vec{from.x + scale(to.x-from.x, by), from.y + scale(to.y-from.y, by), from.z + scale(to.z-from.z, by)})
		}
		if toBeyond <= 0 {
			kept = append(kept, *to)
		}
		from, fromBeyond = to, toBeyond
	}
	return kept
}

// clipToRectangle returns the part of a polygon within halfX and halfY of the origin. A side that it
// overhangs by no more than spared is not cut. Both slices are overwritten.
func clipToRectangle(patch, spare []vec, halfX, halfY, spared int64) []vec {
	lowX, highX, lowY, highY := patch[0].x, patch[0].x, patch[0].y, patch[0].y
	for _, p := range patch[1:] {
		lowX, highX, lowY, highY = min(lowX, p.x), max(highX, p.x), min(lowY, p.y), max(highY, p.y)
	}
	if highX > halfX+spared {
		patch, spare = side{one, 0, halfX}.clip(spare[:0], patch), patch
	}
	if lowX < -halfX-spared {
		patch, spare = side{-one, 0, halfX}.clip(spare[:0], patch), patch
	}
	if highY > halfY+spared {
		patch, spare = side{0, one, halfY}.clip(spare[:0], patch), patch
	}
	if lowY < -halfY-spared {
		patch = side{0, -one, halfY}.clip(spare[:0], patch)
	}
	return patch
}

// pullIn slides p towards q until it is within halfX and halfY of the origin, and reports whether it gets there.
func pullIn(p, q *vec, halfX, halfY int64) bool {
	overX, overY := abs(p.x)-halfX, abs(p.y)-halfY
	if max(overX, overY) <= 0 {
		return true
	}
	way := q.sub(*p)
	var by int64
	if overX > 0 {
		by = timeToClose(overX, -sign(p.x)*way.x)
	}
	if overY > 0 {
		by = max(by, timeToClose(overY, -sign(p.y)*way.y))
	}
	if by > one {
		return false
	}
	*p = p.add(way.scaled(by))
	return abs(p.x) <= halfX+abs(way.x)>>unitBits+2 && abs(p.y) <= halfY+abs(way.y)>>unitBits+2
}

// clipSegment is clipToRectangle for two points.
func clipSegment(ends *[2]vec, halfX, halfY int64) []vec {
	first := ends[0]
	if !pullIn(&ends[0], &ends[1], halfX, halfY) {
		return nil
	}
	if !pullIn(&ends[1], &first, halfX, halfY) {
		return ends[:1]
	}
	return ends[:]
}

// reduce cuts a patch, in place, to at most four points no farther than within and no closer together than weld.
func reduce(patch []vec, within, weld int64) []vec {
	near := func(p, q *vec) bool { return max(abs(p.x-q.x), abs(p.y-q.y)) < weld }
	// Of two near points the later is kept only if clearly deeper, so that noise does not choose.
	merge := func(kept, p *vec) {
		if p.z < kept.z-one {
			*kept = *p
		}
	}
	count := 0
	for i := range patch {
		switch p := &patch[i]; {
		case p.z > within:
		case count > 0 && near(&patch[count-1], p):
			merge(&patch[count-1], p)
		default:
			patch[count] = *p
			count++
		}
	}
	for count > 1 && near(&patch[0], &patch[count-1]) {
		count--
		merge(&patch[0], &patch[count])
	}
	if count > 4 {
		return keepFour(patch[:count])
	}
	return patch[:count]
}

// keepFour drops, one at a time, the corner that takes the least area with it, but never the last
// that is within Touching of the deepest. Near ties go to the first corner after that one.
func keepFour(patch []vec) []vec {
	deep := deepest(patch) + touching
	for len(patch) > 4 {
		first, deepCount := 0, 0
		for i := len(patch) - 1; i >= 0; i-- {
			if patch[i].z <= deep {
				first = i
				deepCount++
			}
		}
		next := func(i int) int {
			if i++; i == len(patch) {
				return 0
			}
			return i
		}
		candidates := len(patch)
		if deepCount == 1 {
			candidates--
		}
		drop, least := 0, int64(boundless)
		before, at := first, next(first)
		for range candidates {
			after := next(at)
			p, q, r := &patch[before], &patch[at], &patch[after]
			area := abs((q.x-p.x)>>unitBits*((r.y-p.y)>>unitBits) - (q.y-p.y)>>unitBits*((r.x-p.x)>>unitBits))
			if area < least {
				drop, least = at, area-area>>3
			}
			before, at = at, after
		}
		patch = append(patch[:drop], patch[drop+1:]...)
	}
	return patch
}

// deepest returns the least distance in a patch.
func deepest(patch []vec) int64 {
	least := int64(boundless)
	for i := range patch {
		least = min(least, patch[i].z)
	}
	return least
}
