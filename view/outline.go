package view

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/loop/render"
)

// mesh is geometry made of triangles, sent once however many shapes share it.
type mesh struct {
	encoded []byte
	users   int
	addedAt uint64
}

// meshTable holds the meshes that are shown. A page drops one when the table does: after a frame that leaves it unused.
type meshTable struct {
	inUse []*mesh
}

// appendOutline appends what a body looks like, and returns the meshes that it now holds:
//
//	u8 kind, u8 bullet, u64 user data, and a list of shapes, each
//	u8 form, u8 sensor, u64 user data, a fine pose, 3 f32 half extents, f32 radius, u32 mesh number or zero
func (t *meshTable) appendOutline(dst []byte, def *body.Def, _ uint64) ([]byte, []*mesh) {
	dst = le.AppendUint64(append(dst, byte(def.Kind), bit[byte](def.Bullet, 1)), def.UserData)
	return appendList(dst, def.Shapes, func(dst []byte, _ int, s *body.Shape) []byte {
		pose := render.PoseOf(s.Pose())
		dst = le.AppendUint64(append(dst, forms[s.Geometry.Kind], bit[byte](s.Sensor, 1)), s.UserData)
		dst = appendFloats(appendVector(appendPose(dst, &pose, true), s.Geometry.Half), float32(s.Geometry.Radius.Float64()))
		return le.AppendUint32(dst, 0)
	}), nil
}

// forms numbers the kinds of shape as frame.js does.
var forms = map[geom.ShapeKind]byte{geom.SphereKind: 0, geom.CapsuleKind: 1, geom.BoxKind: 2}

func (t *meshTable) release(held []*mesh) {
	for _, m := range held {
		m.users--
	}
}

func (t *meshTable) sweep() {
	t.inUse = slices.DeleteFunc(t.inUse, func(m *mesh) bool { return m.users == 0 })
}
