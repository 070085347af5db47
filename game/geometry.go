package game

import (
	"encoding/binary"

	"github.com/carom/carom/geom"
)

// An outline names a hull or a mesh by its digest. The thing itself is defined once after each key, as if it were
// body number 0: its digest, and then a field of what package geom encodes.

func appendGeometry(dst []byte, g *geom.Shape) []byte {
	if dst = append(dst, byte(g.Kind)); g.Kind >= geom.HullKind {
		return appendDigest(dst, g.Digest())
	}
	return appendInts(appendVec(dst, g.Half), g.Radius)
}

func (r *reader) geometry(defined map[geom.Digest]geom.Shape) (g geom.Shape) {
	if g.Kind = geom.ShapeKind(r.byte()); g.Kind >= geom.HullKind {
		g = defined[r.digest()]
	} else {
		g.Half = r.vec()
		readInts(r, &g.Radius)
	}
	if g.Kind < geom.SphereKind || min(g.Half.X, g.Half.Y, g.Half.Z, g.Radius) < 0 {
		r.fail()
	}
	return g
}

func appendDigest(dst []byte, d geom.Digest) []byte {
	return order.AppendUint64(order.AppendUint64(dst, d[0]), d[1])
}

func (r *reader) digest() geom.Digest { return geom.Digest{r.uint64(), r.uint64()} }

// ownedGeometry is a hull or mesh of a body with this number.
type ownedGeometry struct {
	number uint32
	geom.Shape
}

// defineGeometries states those of a body's hulls and meshes that have not been since the last key.
func (t *tracker) defineGeometries(b *trackedBody) {
	for i := range b.geometries {
		if g := &b.geometries[i]; !t.defined[g.Digest()] {
			t.defined[g.Digest()], t.encoded = true, g.AppendGeometry(t.encoded[:0])
			t.definitions = appendField(appendDigest(binary.AppendUvarint(t.definitions, 0), g.Digest()), t.encoded)
		}
	}
}

// applyGeometry reads a definition, and reports whether it is sound. It builds nothing that it had before the last key.
func (p *picture) applyGeometry(r *reader) bool {
	digest, encoded := r.digest(), r.field()
	g, ok := p.earlier[digest]
	if !ok {
		var err error
		if g, _, err = geom.DecodeGeometry(encoded); err != nil || g.Digest() != digest {
			return false
		}
	}
	p.geometries[digest] = g
	return true
}
