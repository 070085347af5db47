package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
)

// JointOutline is what is needed to draw a joint, given the poses of its bodies.
type JointOutline struct {
	ID       JointID
	Kind     body.JointKind
	A, B     BodyID
	Frames   [2]geom.Transform // within A and within B, as in a body.Joint
	UserData uint64
}

// JointOutlines lists a world's joints in order of ID. The zero value lists none. The List is never changed, so it may be kept.
type JointOutlines struct {
	List   []JointOutline
	digest uint64
}

// Same reports, at once, whether two lists were made from the same joints.
func (o JointOutlines) Same(other JointOutlines) bool { return o.digest == other.digest }

// OutlineJoints returns last if it still holds, and otherwise a new list. Like Hash, it needs the World to itself.
func (w *World) OutlineJoints(last JointOutlines) JointOutlines {
	now := JointOutlines{digest: w.joints.Hash()}
	if now.Same(last) {
		return last
	}
	for id := range w.Joints() {
		j := &w.joints.Rows[id>>32]
		now.List = append(now.List, JointOutline{id, j.Kind, w.bodyID(j.Bodies[0]), w.bodyID(j.Bodies[1]), j.Frames, j.UserData})
	}
	return now
}
