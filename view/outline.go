package view

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/loop/render"
)

// mesh is the triangles of a hull or mesh, sent once however many shapes share them.
type mesh struct {
	digest  geom.Digest
	number  uint32
	encoded []byte
	users   int
	addedAt uint64
}

// meshTable holds the meshes that are shown. A page drops one when the table does: after a frame that leaves it unused.
type meshTable struct {
	inUse    []*mesh
	byDigest map[geom.Digest]*mesh
	made     uint32
}

// appendOutline appends what a body looks like, and returns the meshes that it now holds:
//
//	u8 kind, u8 bullet, u64 user data, and a list of shapes, each
//	u8 kind, u8 sensor, u64 user data, a fine pose, 3 f32 half extents, f32 radius, u32 mesh number or zero
func (t *meshTable) appendOutline(dst []byte, def *body.Def, version uint64) (_ []byte, held []*mesh) {
	dst = le.AppendUint64(append(dst, byte(def.Kind), bit[byte](def.Bullet, 1)), def.UserData)
	dst = appendList(dst, def.Shapes, func(dst []byte, _ int, s *body.Shape) []byte {
		pose, g := render.PoseOf(s.Pose()), &s.Geometry
		dst = le.AppendUint64(append(dst, byte(g.Kind), bit[byte](s.Sensor, 1)), s.UserData)
		dst = appendFloats(appendVector(appendPose(dst, &pose, true), g.Half), float32(g.Radius.Float64()))
		if g.Hull == nil && g.Mesh == nil {
			return le.AppendUint32(dst, 0)
		}
		held = append(held, t.hold(g, version))
		return le.AppendUint32(dst, held[len(held)-1].number)
	})
	return dst, held
}

func (t *meshTable) hold(g *geom.Shape, version uint64) *mesh {
	m := t.byDigest[g.Digest()]
	if m == nil {
		if t.made++; t.byDigest == nil {
			t.byDigest = map[geom.Digest]*mesh{}
		}
		m = &mesh{digest: g.Digest(), number: t.made, encoded: encodeMesh(t.made, g), addedAt: version}
		t.byDigest[m.digest], t.inUse = m, append(t.inUse, m)
	}
	m.users++
	return m
}

func release(held []*mesh) {
	for _, m := range held {
		m.users--
	}
}

func (t *meshTable) sweep() {
	t.inUse = slices.DeleteFunc(t.inUse, func(m *mesh) bool {
		if m.users == 0 {
			delete(t.byDigest, m.digest)
		}
		return m.users == 0
	})
}

// encodeMesh gives a u32 number, a list of vertices of 3 f32, and a list of triangles of 3 u32.
func encodeMesh(number uint32, g *geom.Shape) []byte {
	vertices, triangles := surface(g)
	dst := le.AppendUint32(make([]byte, 0, 12*(1+len(vertices)+len(triangles))), number)
	dst = appendList(dst, vertices, func(dst []byte, _ int, v *geom.Vec3) []byte { return appendVector(dst, *v) })
	return appendList(dst, triangles, func(dst []byte, _ int, corners *[3]uint32) []byte {
		return le.AppendUint32(le.AppendUint32(le.AppendUint32(dst, corners[0]), corners[1]), corners[2])
	})
}

func surface(g *geom.Shape) (vertices []geom.Vec3, triangles [][3]uint32) {
	if g.Mesh != nil {
		return g.Mesh.Vertices(), g.Mesh.Triangles()
	}
	hull := g.Hull.Surface()
	for i := range hull.Faces {
		corners := hull.CornersOf(&hull.Faces[i])
		for next := 2; next < len(corners); next++ {
			triangles = append(triangles, [3]uint32{uint32(corners[0]), uint32(corners[next-1]), uint32(corners[next])})
		}
	}
	return hull.Vertices, triangles
}
