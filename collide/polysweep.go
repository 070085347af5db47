package collide

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// sweepPolyhedra is Sweep for a target that is a hull, a mesh or a triangle, and is the more complex.
func sweepPolyhedra(moving *geom.Shape, from *geom.Frame, motion geom.Vec3, target *geom.Shape, at *geom.Frame, limit fixed.Unit) (Impact, bool) {
	var room polyRoom
	p := room.pair(target, at, moving, from)
	path := toLocal(&at.Axes, fromVec3(motion))
	var time int64
	var normal vec
	var triangle uint32
	switch target.Kind {
	case geom.MeshKind:
		time, normal, triangle = p.sweepMesh(target.Mesh, path, timeLimit(limit))
	case geom.TriangleKind:
		time, normal = p.sweepTriangle(target.Mesh, target.Triangle, path, timeLimit(limit), true)
	default:
		time, normal = p.advance(path, timeLimit(limit))
	}
	impact, hit := impactAt(time, normal, &at.Axes, limit)
	impact.Triangle = triangle
	return impact, hit
}

func (p *polyPair) isRay() bool { return p.kind == geom.SphereKind && p.radius <= thin }

// advance is like a pair's.
func (p *polyPair) advance(path vec, limit int64) (int64, vec) {
	start := p.centre
	var best polyAxis
	time, normal := advance(path, limit, func(time, enough int64) (vec, int64) {
		var w witness
		p.centre = start.add(path.scaled(time))
		switch {
		case p.isRay(): // so near an edge, only a face has a direction
			w.toPlanes(&p.host, p.centre)
		case p.kind < geom.BoxKind:
			w.toGuestSpine(p)
		default:
			p.separate(&best, enough, negligible)
			if w.normal, w.distance = best.normal, best.gap; time == 0 && best.gap > 0 && best.gap <= touching {
				w.toGuestSpine(p)
			}
		}
		return w.normal, w.distance - p.radius
	})
	p.centre = start
	return time, normal
}

// sweepMesh returns the first impact on any triangle. Ties go to the first triangle.
func (p *polyPair) sweepMesh(mesh *geom.Mesh, path vec, limit int64) (first int64, normal vec, struck uint32) {
	own := p.bounds(2*touching, vec{})
	x, y, z := newSlab(own.Min.X, own.Max.X, path.x), newSlab(own.Min.Y, own.Max.Y, path.y), newSlab(own.Min.Z, own.Max.Z, path.z)
	first = never
	mesh.Search(limit, func(b geom.Bounds) int64 {
		enterX, leaveX := x.times(b.Min.X, b.Max.X)
		enterY, leaveY := y.times(b.Min.Y, b.Max.Y)
		enterZ, leaveZ := z.times(b.Min.Z, b.Max.Z)
		enter, leave := max(enterX, enterY, enterZ, 0), min(leaveX, leaveY, leaveZ)
		if enter > leave {
			return never
		}
		return enter
	}, func(triangle uint32) int64 {
		if time, n := p.sweepTriangle(mesh, triangle, path, limit, false); time <= limit && (time < first || triangle < struck) {
			first, normal, struck, limit = time, n, triangle, time
		}
		return limit
	})
	return first, normal, struck
}

// slab is a raw interval that moves along one axis.
type slab struct {
	low, high int64
	motion    int64 // raw, and at least 1 either way
	pace      int64 // time to move a raw unit, with 30 more fraction bits, rounded down
}

// newSlab widens the interval, which makes up for rounding the motion and the times.
func newSlab(low, high fixed.Q, path int64) slab {
	motion := max(abs(raw(path)), 1)
	return slab{int64(low) - 4, int64(high) + 4, motion * sign(path), one * one / motion}
}

// times returns when the slab begins and ceases to overlap another, held to about the span of the motion.
func (s *slab) times(low, high fixed.Q) (enter, leave int64) {
	near, far, most := int64(low)-s.high, int64(high)-s.low, abs(s.motion)+1
	if s.motion < 0 {
		near, far = -far, -near
	}
	return clamp(near, most) * s.pace >> unitBits, clamp(far, most) * s.pace >> unitBits
}

// sweepTriangle returns the guest's impact on a triangle, taken alone or as part of its mesh's surface.
func (p *polyPair) sweepTriangle(mesh *geom.Mesh, triangle uint32, path vec, limit int64, alone bool) (int64, vec) {
	var s sheet
	s.take(mesh, triangle, p.middle())
	vertex, bottom := p.lowest(s.normal)
	gap, closing, drift := bottom-s.offset-p.radius, -path.along(s.normal), drift(path)
	if p.isRay() {
		return s.pierce(p.centre, path, max(p.radius, raySkin), closing, drift), s.normal
	}
	if abs(gap) <= touching && !approaches(gap, closing, drift) { // it skims the plane, and so has no edge to trip on
		return never, vec{}
	}
	time, normal := int64(0), s.normal
	if gap > touching {
		if time = timeToClose(gap, closing); time > limit {
			return never, vec{}
		}
	}
	square := gap > touching && s.holds(p.vertex(vertex).moved(path, time).sub(s.normal.reaching(p.radius)))
	if !square || p.kind != geom.SphereKind {
		p.setFaces(&s)
		p.setEdges()
	}
	if !square {
		time, normal = p.advance(path, limit)
	}
	if time > limit || alone || normal == s.normal && p.kind == geom.SphereKind {
		return time, normal
	}
	start := p.centre
	p.centre = start.add(path.scaled(time))
	exposed := p.exposed(mesh, &s, normal, path)
	if p.centre = start; exposed != normal && -path.along(exposed) <= 0 {
		return never, vec{}
	}
	return time, exposed
}

// exposed returns the normal with which the guest meets the host, a triangle that it touches. Where they touch in the
// plane of a nearer surface, that is the surface's own if the path approaches it, and otherwise the triangle's.
// It is zero if the whole triangle lies behind a surface that the guest is moving along.
func (p *polyPair) exposed(mesh *geom.Mesh, s *sheet, normal, path vec) vec {
	var own witness
	own.toGuestSpine(p)
	least, exposed, middle, drift := own.distance, normal, p.middle(), drift(path)
	mesh.Overlapping(p.bounds(touching, vec{}), func(triangle uint32) bool {
		var w witness
		p.takeWhole(mesh, triangle)
		w.toGuestSpine(p)
		floor, approached := plane{normal: w.normal}, -path.along(w.normal) > drift
		_, floor.offset = support(p.host.Vertices, w.normal)
		switch {
		case w.distance > p.radius+touching:
		case !approached && (cosine(w.normal, normal) < sameWay || w.distance < own.distance) && s.behind(&floor) && floor.height(middle) > 0:
			exposed = vec{}
			return false
		case w.distance < least && floor.height(own.host) <= touching:
			if least, exposed = w.distance, s.normal; approached {
				exposed = w.normal
			}
		}
		return true
	})
	return exposed
}

// raySkin is how far short of a triangle a ray stops, so that rounding its end leaves it on its own side.
const raySkin = 3 * one

// pierce returns when a point comes within skin of the triangle's plane, over the triangle. The triangle is taken to be
// a little thicker and wider than it is, so that neighbours overlap and leave no crack.
func (s *sheet) pierce(start, path vec, skin, closing, drift int64) int64 {
	height := s.height(start)
	if closing <= 0 || height <= skin+touching && closing <= drift && (height < one || height-closing >= one) {
		return never
	}
	enter, leave := int64(0), min(timeToClose(height+2*one, closing)+1, one)
	if height > skin+touching {
		enter = timeToClose(height-skin, closing)
	}
	// within narrows the times to those at which the point is no farther in a direction than the triangle is.
	within := func(d vec) {
		_, extent := support(s.corners[:], d)
		beyond, leaving := start.along(d)-extent-2*one, path.along(d)
		switch {
		case beyond > 0:
			enter = max(enter, timeToClose(beyond, -leaving))
		case leaving > 0:
			leave = min(leave, timeToClose(-beyond, leaving)+1)
		}
	}
	var alongs [3]vec
	for i := 0; i < 3 && enter <= leave; i++ {
		alongs[i] = fromVec3(s.corners[following[i]].Sub(s.corners[i])).direction()
		within(alongs[i].cross(s.normal).rounded())
	}
	for i := 0; i < 3 && enter <= leave; i++ { // widening a sliver would make it far longer
		within(alongs[i])
	}
	if enter > leave {
		return never
	}
	return enter
}
