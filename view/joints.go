package view

import (
	"bytes"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/loop/render"
	"github.com/carom/carom/world"
)

// jointList is all the joints that are shown. Each is placed within its bodies, so the list is sent only when
// one is made or removed.
type jointList struct {
	encoded, next []byte
	changedAt     uint64
}

// appendJoint appends u8 kind, u64 user data, and for each end its body's ID as f64 and a pose within that body.
func appendJoint(dst []byte, kind body.JointKind, userData uint64, ends [2]world.BodyID, frames *[2]geom.Transform) []byte {
	dst = le.AppendUint64(append(dst, byte(kind)), userData)
	for i, id := range ends {
		pose := render.PoseOf(frames[i])
		dst = appendPose(appendWhole(dst, uint64(id)), &pose, true)
	}
	return dst
}

// setJoints takes joints.next as the list to show.
func (s *Stream) setJoints() {
	if j := &s.joints; !bytes.Equal(j.next, j.encoded) {
		j.encoded, j.next, j.changedAt, s.changed = j.next, j.encoded, s.version, true
	}
}

// showWorldJoints reads the joints only when their IDs change, or when a restore may have given an ID to another.
func (s *Stream) showWorldJoints(w *world.World, cut bool) {
	live := &s.live
	live.joints, live.lastJoints = slices.AppendSeq(live.lastJoints[:0], w.Joints()), live.joints
	if !cut && w.Restores() == live.restores && slices.Equal(live.joints, live.lastJoints) {
		return
	}
	live.restores = w.Restores()
	s.joints.next = appendList(s.joints.next[:0], live.joints, func(dst []byte, _ int, id *world.JointID) []byte {
		now, _ := w.Joint(*id) // It was just listed.
		def, _ := w.JointDef(*id)
		return appendJoint(dst, def.Kind, def.UserData, [2]world.BodyID{now.A, now.B}, def.Frames)
	})
	s.setJoints()
}
