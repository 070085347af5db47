package collide

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Touching is the gap within which two surfaces count as in contact.
const Touching fixed.Q = 4

// Point is one point of contact. A and B lie on the spines of the two shapes, each in its own
// frame: at a sphere's centre, on a capsule's segment, or on the surface of anything else.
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
// set, and Separation is the true distance if either shape is a sphere or a capsule. Of a mesh it takes just the
// nearest triangle: see [MeshContact]. In no test may both shapes be meshes.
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
	if a.Kind >= geom.HullKind {
		m.polyhedra(a, at, b, bt, margin, exchanged)
		return
	}
	var p pair
	p.place(a, at, b, bt)
	within := fine(margin) + p.radii + one/2 - 1
	if b.Kind == geom.BoxKind {
		var best axis
		m.boxes(&p, &best, within)
		if best.guestFace < 0 {
			m.Normal = toWorld(&at.Axes, best.normal).rounded().dir()
		} else {
			m.Normal = toWorld(&bt.Axes, p.guestNormal(&best)).rounded().dir() // exactly the face's own
		}
		return
	}
	normal := m.rounded(&p, a.Kind, b.Kind, within)
	if exchanged {
		normal = normal.times(-1)
		m.exchange()
	}
	m.Normal = toWorld(&at.Axes, normal).rounded().dir()
}

// polyhedra is Collide with the more complex shape, a hull or a mesh, as a.
func (m *Manifold) polyhedra(a *geom.Shape, at *geom.Frame, b *geom.Shape, bt *geom.Frame, margin fixed.Q, exchanged bool) {
	var room polyRoom
	p := room.pair(a, at, b, bt)
	if a.Kind == geom.MeshKind {
		new(witness).toSurface(&p, a)
	}
	normal := m.withPolyhedron(&p, fine(margin)+p.radius+one/2-1)
	if exchanged {
		normal = normal.times(-1)
		m.exchange()
	}
	m.Normal = toWorld(&at.Axes, normal).direction().dir() // it may have been turned twice already
}

// spheres needs no frame, so a ball's spin cannot disturb its contacts.
func (m *Manifold) spheres(offset vec, radii int64, margin fixed.Q) {
	normal, distance := betweenCentres(offset)
	m.Normal, m.Separation = normal.dir(), fixed.Saturate(raw(distance-radii))
	if m.Separation <= margin {
		m.Count, m.Points[0] = 1, Point{Separation: m.Separation}
	}
}

// rounded adds the points at which the spine of a guest sphere or capsule is no farther from the
// host's than within, and returns the normal in the host's frame.
func (m *Manifold) rounded(p *pair, host, guest geom.ShapeKind, within int64) vec {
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
