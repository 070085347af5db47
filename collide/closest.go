package collide

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Gap is the shortest way between two shapes or, if they overlap, the shortest way to part them.
type Gap struct {
	Distance fixed.Q   // negative in overlap
	Normal   geom.Dir  // in world axes, from a to b
	A, B     geom.Vec3 // world points on the two surfaces
}

// Closest returns the gap between a and b. To measure from a point, pass a sphere of radius zero.
// A mesh has no inside, and its gap is that of the triangle that is nearest or deepest.
func Closest(a *geom.Shape, at *geom.Frame, b *geom.Shape, bt *geom.Frame) Gap {
	exchanged := a.Kind < b.Kind
	if exchanged {
		a, at, b, bt = b, bt, a, at
	}
	var normal, onHost vec // in world axes, from the host's origin
	var distance int64
	offset := fromVec3(bt.Origin).sub(fromVec3(at.Origin))
	if a.Kind == geom.SphereKind {
		normal, distance = betweenCentres(offset)
	} else {
		var w witness
		if a.Kind >= geom.HullKind {
			w.fromPolyhedron(a, at, b, bt)
		} else {
			var p pair
			p.place(a, at, b, bt)
			if w.measure(&p, b.Kind); w.distance <= negligible && a.Kind == geom.BoxKind {
				w.findDeepest(&p, b.Kind)
			}
		}
		normal, distance = toWorld(&at.Axes, w.normal).rounded(), w.distance
		if b.Kind == geom.SphereKind {
			onHost = offset.times(one).sub(normal.reaching(distance))
		} else {
			onHost = fromDir(at.Axes.X).reaching(w.host.x).add(fromDir(at.Axes.Y).reaching(w.host.y)).add(fromDir(at.Axes.Z).reaching(w.host.z))
		}
	}
	distance -= fine(a.Radius) + fine(b.Radius)
	onHost = onHost.add(normal.times(int64(a.Radius)))
	onGuest := onHost.add(normal.reaching(distance))
	if b.Kind == geom.SphereKind {
		onGuest = offset.times(one).sub(normal.times(int64(b.Radius)))
	}
	if exchanged {
		normal, onHost, onGuest = normal.times(-1), onGuest, onHost
	}
	origin := fromVec3(at.Origin)
	return Gap{fixed.Saturate(raw(distance)), normal.dir(), origin.add(onHost.rounded()).vec3(), origin.add(onGuest.rounded()).vec3()}
}

func (w *witness) fromPolyhedron(a *geom.Shape, at *geom.Frame, b *geom.Shape, bt *geom.Frame) {
	var room polyRoom
	p := room.pair(a, at, b, bt)
	w.toSurface(&p, a)
}

// measure finds the distance between the spines of any pair. In overlap only a sphere's points are to be trusted.
func (w *witness) measure(p *pair, guest geom.ShapeKind) {
	switch guest {
	case geom.SphereKind:
		w.toPoint(p.half, p.centre)
	case geom.CapsuleKind:
		w.toSegment(p.half, p.centre, &p.axes[1], p.guestHalf.y)
	default:
		var best axis
		if p.separate(&best, boundless, negligible); best.gap > 0 {
			w.betweenBoxes(p, &best)
		} else {
			w.normal, w.distance = best.normal, best.gap
		}
	}
}

// findDeepest sets the point of a host box at which a spine that reaches it goes deepest.
func (w *witness) findDeepest(p *pair, guest geom.ShapeKind) {
	var m Manifold
	within := w.distance + 2*p.slack()
	switch guest {
	case geom.SphereKind:
	case geom.CapsuleKind:
		m.capsuleOnBox(p, w, within)
	default:
		m.faceOnFace(p, w.normal, within, touching, boundless)
	}
	if m.Count > 0 {
		w.host = fromVec3(m.Points[0].A).times(one)
	}
}
