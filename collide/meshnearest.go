package collide

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// toMesh measures from the triangle that the guest is nearest to or deepest in, and returns it. Ties go to the first.
// If none is within a distance of the guest's spine, that is w's distance.
func (w *witness) toMesh(p *polyPair, mesh *geom.Mesh, within int64) (nearest uint32) {
	own := p.bounds(-p.radius, vec{})
	w.distance = within
	mesh.Search(raw(within), func(b geom.Bounds) int64 {
		gap := func(low, high, ownLow, ownHigh fixed.Q) uint64 {
			g := uint64(max(int64(low)-int64(ownHigh), int64(ownLow)-int64(high), 0))
			return g * g / 4
		}
		square := gap(b.Min.X, b.Max.X, own.Min.X, own.Max.X) + gap(b.Min.Y, b.Max.Y, own.Min.Y, own.Max.Y) + gap(b.Min.Z, b.Max.Z, own.Min.Z, own.Max.Z)
		return 2*int64(fixed.Root(square)) - 2
	}, func(triangle uint32) int64 {
		var next witness
		p.takeWhole(mesh, triangle)
		if next.toGuestSpine(p); next.distance < w.distance || next.distance == w.distance && triangle < nearest {
			*w, nearest = next, triangle
		}
		return max(raw(w.distance), 0)
	})
	return nearest
}

// toSurface measures from any host. It leaves the nearest triangle of a mesh as the host.
func (w *witness) toSurface(p *polyPair, host *geom.Shape) {
	if host.Kind == geom.MeshKind {
		p.takeWhole(host.Mesh, w.toMesh(p, host.Mesh, boundless))
	} else {
		w.toGuestSpine(p)
	}
}

// Touches appends the gap to each different surface of a mesh that a sphere is within [Touching] of, the nearest
// first, as far as into has room. Edges that lie in a nearer surface's plane do not count.
func Touches(mesh *geom.Shape, at *geom.Frame, centre geom.Vec3, radius fixed.Q, into []Gap) []Gap {
	var room polyRoom
	var floors [MaxMeshManifolds]plane
	ball, count := geom.Sphere(radius), 0
	p := room.pair(mesh, at, &ball, &geom.Frame{Origin: centre})
	within := p.radius + touching + one/2
	keep := func(w *witness) {
		normal := toWorld(&at.Axes, w.normal).rounded()
		surface := func(distance int64) geom.Vec3 {
			return fromVec3(centre).sub(normal.reaching(distance).rounded()).vec3()
		}
		into = append(into, Gap{fixed.Q(raw(w.distance - p.radius)), normal.dir(), surface(w.distance), surface(p.radius)})
		floors[count] = plane{w.normal, w.host.along(w.normal)}
		count++
	}
	var w witness
	if w.toMesh(&p, mesh.Mesh, within); w.distance == within || len(into) == cap(into) {
		return into
	}
	keep(&w)
	mesh.Mesh.Overlapping(p.bounds(touching, vec{}), func(triangle uint32) bool {
		s := p.takeWhole(mesh.Mesh, triangle)
		w.toPolyhedron(&p.host, p.centre)
		fresh := w.distance < within && count < len(floors) && len(into) < cap(into)
		for _, floor := range floors[:count] {
			fresh = fresh && cosine(w.normal, floor.normal) < sameWay && (w.normal == s.normal || floor.height(w.host) > touching)
		}
		if fresh {
			keep(&w)
		}
		return true
	})
	return into
}
