package view

import (
	"slices"

	"github.com/carom/carom/geom"
	"github.com/carom/carom/loop/render"
	"github.com/carom/carom/world"
)

// setJoints shows a list of joints, and keeps it. Each is placed within its bodies, so the list is sent again only
// when one is made or removed.
func (s *Stream) setJoints(joints []world.JointOutline) {
	if !slices.Equal(joints, s.joints) {
		s.joints, s.joinedAt, s.changed = joints, s.version, true
	}
}

// appendJoint appends u8 kind, u64 user data, and for each end its body's ID as f64 and a fine pose within that body.
func appendJoint(dst []byte, _ int, j *world.JointOutline) []byte {
	end := func(dst []byte, id world.BodyID, frame geom.Transform) []byte {
		return appendPose(appendWhole(dst, uint64(id)), new(render.PoseOf(frame)), true)
	}
	dst = le.AppendUint64(append(dst, byte(j.Kind)), j.UserData)
	return end(end(dst, j.A, j.Frames[0]), j.B, j.Frames[1])
}
