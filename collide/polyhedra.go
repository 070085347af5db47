package collide

import (
	"math/bits"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// polyPair is like pair, for a host that is a hull or a triangle. The guest's spine is a polyhedron too, though a
// sphere's is just a vertex and a capsule's two. A triangle has two faces, and face 0 is towards the guest's centre.
type polyPair struct {
	host, guest geom.Polyhedron
	centre      vec // the guest's origin
	axes        [3]vec
	radius      int64 // the guest's
	size        int64 // the lesser inner radius of the solids
	slack       int64 // as for a pair
	kind        geom.ShapeKind
	flat        bool // the host is a triangle
}

// polyRoom holds the polyhedra of a pair's shapes, other than hulls.
type polyRoom struct {
	vertices [8]geom.Vec3
	faces    [6]geom.Face
	corners  [3]geom.Vec3
	sides    [2]geom.Face
	edges    [3]geom.Edge
}

var (
	cube            = unitCube()
	spineCorners    = []uint8{0, 1}
	triangleCorners = []uint8{0, 1, 2, 0, 2, 1}
)

func unitCube() *geom.Polyhedron {
	var corners []geom.Vec3
	for i := range 8 {
		corners = append(corners, geom.V(i&1*2-1, i&2-1, i&4/2-1))
	}
	shape, _ := geom.NewHull(corners) // a cube has a volume
	return shape.Hull.Surface()
}

// pair places two shapes. If the host is a whole mesh, each triangle is then taken in turn.
func (r *polyRoom) pair(host *geom.Shape, hostAt *geom.Frame, guest *geom.Shape, guestAt *geom.Frame) (p polyPair) {
	p.guest, p.kind, p.radius, p.size = r.spine(guest), guest.Kind, fine(guest.Radius), fine(guest.InnerRadius())
	p.centre = toLocal(&hostAt.Axes, fromVec3(guestAt.Origin).sub(fromVec3(hostAt.Origin)))
	p.slack = one + 8*(fromVec3(host.Half).span()+fromVec3(guest.Half).span())
	if guest.Kind != geom.SphereKind {
		for i, axis := range [...]*geom.Dir{&guestAt.Axes.X, &guestAt.Axes.Y, &guestAt.Axes.Z} {
			p.axes[i] = toLocal(&hostAt.Axes, fromDir(*axis)).rounded()
		}
	}
	if host.Kind == geom.HullKind {
		p.host, p.size = *host.Hull.Surface(), min(p.size, fine(host.InnerRadius()))
		return p
	}
	r.sides[0].Count, r.sides[1].First, r.sides[1].Count = 3, 3, 3
	p.host, p.flat = geom.Polyhedron{Vertices: r.corners[:], Faces: r.sides[:], Edges: r.edges[:], Corners: triangleCorners}, true
	if host.Kind == geom.TriangleKind {
		p.takeWhole(host.Mesh, host.Triangle)
	}
	return p
}

func (r *polyRoom) spine(s *geom.Shape) geom.Polyhedron {
	switch s.Kind {
	case geom.HullKind:
		return *s.Hull.Surface()
	case geom.BoxKind:
		for i, v := range cube.Vertices {
			r.vertices[i] = geom.Vec3{X: v.X / fixed.One * s.Half.X, Y: v.Y / fixed.One * s.Half.Y, Z: v.Z / fixed.One * s.Half.Z}
		}
		for i, f := range cube.Faces {
			f.Offset = fromDir(f.Normal).abs().dot(fromVec3(s.Half))
			r.faces[i] = f
		}
		return geom.Polyhedron{Vertices: r.vertices[:], Faces: r.faces[:], Edges: cube.Edges, Corners: cube.Corners}
	case geom.CapsuleKind:
		r.vertices[0].Y, r.vertices[1].Y = -s.Half.Y, s.Half.Y
		return geom.Polyhedron{Vertices: r.vertices[:2], Corners: spineCorners}
	}
	return geom.Polyhedron{Vertices: r.vertices[:1]}
}

// sheet is a triangle, anticlockwise about the normal of its plane.
type sheet struct {
	corners [3]geom.Vec3
	plane
}

// plane is the points whose length along a normal is offset.
type plane struct {
	normal vec
	offset int64
}

func (l *plane) height(p vec) int64 { return p.along(l.normal) - l.offset }

// take sets s to a triangle as seen from a point. One that is in the plane, to within rounding, sees the front.
func (s *sheet) take(mesh *geom.Mesh, triangle uint32, from vec) {
	a, b, c := mesh.Corners(triangle)
	area := b.Sub(a).Cross(c.Sub(a))
	s.corners, s.normal = [3]geom.Vec3{a, b, c}, vec{int64(area.X), int64(area.Y), int64(area.Z)}.direction()
	if s.offset = fromVec3(a).dot(s.normal); s.height(from) < -one {
		s.corners[1], s.corners[2], s.normal, s.offset = c, b, s.normal.times(-1), -s.offset
	}
}

// behind reports whether no part of the triangle rises clear of a plane.
func (s *sheet) behind(l *plane) bool {
	return max(fromVec3(s.corners[0]).dot(l.normal), fromVec3(s.corners[1]).dot(l.normal), fromVec3(s.corners[2]).dot(l.normal)) <= l.offset+touching
}

// holds reports whether a point of the triangle's plane lies in it.
func (s *sheet) holds(p vec) bool {
	_, inside := s.sideBeyond(p)
	return inside >= 0
}

// sideBeyond returns the side, numbered by its first corner, that a point of the plane is most outside or least inside,
// and a measure that is negative if it is outside.
func (s *sheet) sideBeyond(p vec) (side int, inside int64) {
	axis := s.normal.abs().greatestAxis()
	p, facing := p.rounded().turned(axis), sign(s.normal.part(axis))
	a, b, c := fromVec3(s.corners[0]).turned(axis).sub(p), fromVec3(s.corners[1]).turned(axis).sub(p), fromVec3(s.corners[2]).turned(axis).sub(p)
	outside := vec{a.y*b.x - a.x*b.y, b.y*c.x - b.x*c.y, c.y*a.x - c.x*a.y}.times(facing)
	side = outside.greatestAxis()
	return side, -outside.part(side)
}

// awayFrom returns the direction from the line of one side to a point, or zero.
func (s *sheet) awayFrom(side int, p vec) vec {
	from := fromVec3(s.corners[side])
	along, offset := fromVec3(s.corners[following[side]]).sub(from), p.rounded().sub(from)
	across := along.cross(offset)
	if across == (vec{}) {
		return across
	}
	drop := uint(max(bits.Len64(uint64(across.span()))-30, 0)) & 63
	return vec{across.x >> drop, across.y >> drop, across.z >> drop}.cross(along).direction()
}

// setFaces makes a triangle the host. Any test but clipping also needs setEdges.
func (p *polyPair) setFaces(s *sheet) {
	h := &p.host
	*(*[3]geom.Vec3)(h.Vertices) = s.corners
	h.Faces[0].Normal, h.Faces[0].Offset = s.normal.dir(), s.offset
	h.Faces[1].Normal, h.Faces[1].Offset = h.Faces[0].Normal.Neg(), -s.offset
}

func (p *polyPair) setEdges() {
	h := &p.host
	for from := range 3 {
		to := following[from]
		h.Edges[from] = geom.Edge{From: uint8(from), To: uint8(to), Right: 1, Direction: fromVec3(h.Vertices[to].Sub(h.Vertices[from])).direction().dir()}
	}
}

func (p *polyPair) takeWhole(mesh *geom.Mesh, triangle uint32) (s sheet) {
	s.take(mesh, triangle, p.middle())
	p.setFaces(&s)
	p.setEdges()
	return s
}

// reversed returns a pair of two solids with their roles exchanged.
func (p *polyPair) reversed() polyPair {
	x, y, z := &p.axes[0], &p.axes[1], &p.axes[2]
	return polyPair{
		host: p.guest, guest: p.host, centre: p.fromHost(vec{}), size: p.size, slack: p.slack, kind: geom.HullKind,
		axes: [3]vec{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}},
	}
}

func (p *polyPair) toGuest(d vec) vec {
	return vec{d.dot(p.axes[0]), d.dot(p.axes[1]), d.dot(p.axes[2])}.rounded()
}

// turn takes v from the guest's axes to the host's without rounding.
func (p *polyPair) turn(v vec) vec {
	return p.axes[0].times(v.x).add(p.axes[1].times(v.y)).add(p.axes[2].times(v.z))
}

func (p *polyPair) toHost(d geom.Dir) vec { return p.turn(fromDir(d)).rounded() }

// vertex returns where a vertex of the guest lies.
func (p *polyPair) vertex(i uint8) vec { return p.centre.add(p.turn(fromVec3(p.guest.Vertices[i]))) }

// middle returns where the centre of the guest's volume lies.
func (p *polyPair) middle() vec {
	if p.guest.Centre == (geom.Vec3{}) {
		return p.centre
	}
	return p.centre.add(p.turn(fromVec3(p.guest.Centre)))
}

// fromHost returns a point as the guest sees it.
func (p *polyPair) fromHost(point vec) vec {
	d := point.sub(p.centre)
	return vec{d.along(p.axes[0]), d.along(p.axes[1]), d.along(p.axes[2])}
}

// support returns a vertex that lies farthest in a direction, and how far. It does not branch: each length
// gives up its last bits to its vertex's number.
func support(vertices []geom.Vec3, d vec) (uint8, int64) {
	most := int64(-boundless)
	for i := range vertices {
		v := &vertices[i]
		most = max(most, (int64(v.X)*d.x+int64(v.Y)*d.y+int64(v.Z)*d.z)&^255|int64(i))
	}
	return uint8(most), most &^ 255
}

// lowest returns the guest's vertex that lies least far in a direction, and how far.
func (p *polyPair) lowest(d vec) (uint8, int64) {
	vertex, extent := support(p.guest.Vertices, p.toGuest(d).times(-1))
	return vertex, p.centre.along(d) - extent
}

// gapAlong returns the gap between the spines in a direction.
func (p *polyPair) gapAlong(d vec) int64 { return p.gapFrom(p.host.Vertices, d) }

func (p *polyPair) gapFrom(vertices []geom.Vec3, d vec) int64 {
	_, top := support(vertices, d)
	_, bottom := p.lowest(d)
	return bottom - top
}

// encloses reports whether a point, which lies in the plane of a convex polygon, is in it when rounded.
func encloses(vertices []geom.Vec3, corners []uint8, normal, point vec) bool {
	axis, p := normal.abs().greatestAxis(), point.rounded()
	pick := unitAxes[axis].rounded().times(sign(normal.part(axis))) // takes that part of a cross product
	from, outside := fromVec3(vertices[corners[len(corners)-1]]).sub(p), int64(0)
	across := pick.cross(from)
	for _, corner := range corners {
		to := fromVec3(vertices[corner]).sub(p)
		outside |= across.dot(to.sub(from))
		from, across = to, pick.cross(to)
	}
	return outside >= 0
}

func (v vec) cross(w vec) vec { return vec{v.y*w.z - v.z*w.y, v.z*w.x - v.x*w.z, v.x*w.y - v.y*w.x} }

// frontFace returns the face most nearly square to a direction, of those that reach farthest in it, and the cosine.
func frontFace(h *geom.Polyhedron, d vec) (*geom.Face, int64) {
	vertex, _ := support(h.Vertices, d)
	return frontFaceAt(h, vertex, d)
}

// frontFaceAt is frontFace given a vertex that lies farthest.
func frontFaceAt(h *geom.Polyhedron, vertex uint8, d vec) (best *geom.Face, cosine int64) {
	tip := fromVec3(h.Vertices[vertex])
	best, cosine = &h.Faces[0], -boundless
	for i := range h.Faces {
		f := &h.Faces[i]
		const uneven = 12 * one // a polygon that was rounded is not quite flat
		n := fromDir(f.Normal)
		if depth := f.Offset - tip.dot(n); depth <= uneven && (depth <= one || f.Count > 3) && n.dot(d) > cosine {
			best, cosine = f, n.dot(d)
		}
	}
	return best, cosine >> unitBits
}
