package game

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// Joints yields the joints in order of ID. Their frames move with the poses of their bodies.
func (w *Watcher) Joints() iter.Seq[world.JointOutline] { return w.picture.eachJoint }

func (p *picture) eachJoint(yield func(world.JointOutline) bool) {
	for _, j := range p.joints {
		if j != nil && !yield(*j) {
			return
		}
	}
}

// appendJointChanges appends what turns one list of joints into another.
func appendJointChanges(dst []byte, before, after []world.JointOutline) []byte {
	for len(before)+len(after) > 0 {
		if len(after) == 0 || len(before) > 0 && before[0].ID>>32 < after[0].ID>>32 {
			dst, before = append(binary.AppendUvarint(dst, uint64(before[0].ID>>32)), 0), before[1:]
			continue
		}
		if len(before) == 0 || before[0] != after[0] {
			dst = appendJoint(dst, &after[0])
		}
		if len(before) > 0 && before[0].ID>>32 == after[0].ID>>32 {
			before = before[1:]
		}
		after = after[1:]
	}
	return dst
}

func appendJoint(dst []byte, j *world.JointOutline) []byte {
	for _, number := range [...]uint64{uint64(j.ID >> 32), uint64(uint32(j.ID)), uint64(j.Kind), uint64(j.A), uint64(j.B), j.UserData} {
		dst = binary.AppendUvarint(dst, number)
	}
	for _, frame := range j.Frames {
		dst = appendQuat(appendVec(dst, frame.Position), frame.Rotation)
	}
	return dst
}

func (p *picture) applyJoints(changes []byte) bool {
	r := reader{rest: changes}
	for len(r.rest) > 0 {
		number, generation := r.number(world.MaxJoints), r.number(math.MaxUint32)
		p.joints = append(p.joints, make([]*world.JointOutline, max(int(number)+1-len(p.joints), 0))...)
		if p.joints[number] = nil; generation == 0 {
			continue
		}
		p.joints[number] = &world.JointOutline{
			ID: world.JointID(number<<32 | generation), Kind: body.JointKind(r.number(uint64(body.Wheel))),
			A: world.BodyID(r.number(math.MaxUint64)), B: world.BodyID(r.number(math.MaxUint64)), UserData: r.number(math.MaxUint64),
			Frames: [2]geom.Transform{{Position: r.vec(), Rotation: r.quat()}, {Position: r.vec(), Rotation: r.quat()}},
		}
	}
	return !r.failed
}

func jointFields(j *world.JointOutline) []bodyField {
	return []bodyField{
		{"generation", uint32(j.ID)}, {"kind", j.Kind}, {"a", j.A >> 32}, {"b", j.B >> 32}, {"frames", j.Frames}, {"userData", j.UserData},
	}
}
