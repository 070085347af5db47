package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// JointID names a joint, in the manner of a BodyID.
type JointID uint64

// MaxJoints is how many joints a world holds.
const MaxJoints = 1 << 20

// jointRecord is what the solver need not know about a joint. The rest is in the Link and Strain of the same slot.
type jointRecord struct {
	UserData   uint64
	Frames     [2]geom.Transform // within the user's frames
	Bodies     [2]uint32
	Generation uint32 // odd while the slot is in use
	Flags      flags
	Kind       body.JointKind // as in its link
	_          uint32
}

// Flags of a jointRecord.
const (
	letsCollide flags = 1 << iota
	isPivot           // see solver.IsPivot
	anchoredA         // is not dynamic
	anchoredB
	lightA // is far lighter than B, which is dynamic
	lightB
)

func (j *jointRecord) live() bool { return j.Generation&1 == 1 }

func (s *state) jointID(slot uint32) JointID {
	return JointID(handle(slot, s.joints.Rows[slot].Generation))
}

// HasJoint reports whether id names a joint.
func (w *World) HasJoint(id JointID) bool {
	slot := uint32(id >> 32)
	return id&1 == 1 && slot < w.joints.Len() && w.jointID(slot) == id
}

func (w *World) jointSlot(id JointID) (uint32, error) {
	if !w.HasJoint(id) {
		return 0, fmt.Errorf("joint %#x: %w", uint64(id), ErrNotFound)
	}
	return uint32(id >> 32), nil
}

// CreateJoint joins two bodies. It wakes neither, though one that is awake will wake the other.
// If the joint cannot work, it returns an error that names the cause, and leaves the world as it was.
func (w *World) CreateJoint(a, b BodyID, def body.Joint) (JointID, error) {
	slotA, errA := w.bodySlot(a)
	slotB, errB := w.bodySlot(b)
	if err := errors.Join(errA, errB); err != nil {
		return 0, err
	}
	j := jointRecord{UserData: def.UserData, Bodies: [2]uint32{slotA, slotB}, Flags: flag(def.Collide, letsCollide)}
	if a == b {
		return 0, errors.New("a, b: a joint needs two different bodies")
	}
	var err error
	if j.Frames, def.Length, err = def.Place(w.jointEnds(j.Bodies)); err != nil {
		return 0, err
	}
	if _, free := w.freeJoints.First(); !free && w.joints.Len() > MaxJoints {
		return 0, fmt.Errorf("joints: a world holds at most %d", MaxJoints)
	}
	slot := takeSlot(&w.joints, &w.freeJoints)
	j.Generation = w.joints.Rows[slot].Generation + 1
	w.defineJoint(slot, &j, settingsOf(&def))
	if !def.Collide {
		w.separate(j.Bodies)
	}
	return w.jointID(slot), nil
}

func (s *state) jointEnds(slots [2]uint32) (ends [2]body.JointEnd) {
	for side, slot := range slots {
		b := &s.bodies.Rows[slot]
		ends[side] = body.JointEnd{Kind: b.Kind, Bullet: b.Flags.has(isBullet), Pose: s.motions.Rows[slot].pose(b)}
	}
	return ends
}

func settingsOf(def *body.Joint) record.Settings {
	s := record.Settings{
		Kind: def.Kind, Cone: def.Cone, Length: def.Length, MotorSpeed: def.Motor.Speed, MotorForce: def.Motor.MaxForce,
		Hertz: def.Spring.Hertz, DampingRatio: def.Spring.DampingRatio, Target: def.Spring.Target,
		SteeringAngle: def.Steering.Angle, SteeringTorque: def.Steering.MaxTorque, BreakForce: def.BreakForce, BreakTorque: def.BreakTorque,
	}
	if def.Limit != nil {
		s.Limited, s.Lower, s.Upper = 1, def.Limit.Lower, def.Limit.Upper
	}
	return s
}

// definition is the inverse of settingsOf. The caller gives it room for what the result points to.
func (j *jointRecord) definition(s *record.Settings, frames *[2]geom.Transform, limit *body.Limit) body.Joint {
	*frames, *limit = j.Frames, body.Limit{Lower: s.Lower, Upper: s.Upper}
	if s.Limited == 0 {
		limit = nil
	}
	return body.Joint{
		Kind: s.Kind, Frames: frames, Length: s.Length, Limit: limit, Cone: s.Cone,
		Motor:      body.Motor{Speed: s.MotorSpeed, MaxForce: s.MotorForce},
		Spring:     body.Spring{Hertz: s.Hertz, DampingRatio: s.DampingRatio, Target: s.Target},
		Steering:   body.Steering{Angle: s.SteeringAngle, MaxTorque: s.SteeringTorque},
		BreakForce: s.BreakForce, BreakTorque: s.BreakTorque, Collide: j.Flags.has(letsCollide), UserData: j.UserData,
	}
}

func (w *World) defineJoint(slot uint32, j *jointRecord, settings record.Settings) {
	w.growJointIndex()
	*w.joints.Edit(slot), w.jointLinks.Edit(slot).Settings = *j, settings
	w.joints.Edit(slot).Kind = settings.Kind
	w.describeJoint(slot)
	w.indexJoint(slot)
}

// describeJoint sets the parts of a link that follow from its joint and bodies.
func (s *state) describeJoint(slot uint32) {
	j, link := s.joints.Edit(slot), s.jointLinks.Edit(slot)
	a, b := &s.bodies.Rows[j.Bodies[0]], &s.bodies.Rows[j.Bodies[1]]
	for side, own := range [2]*bodyRecord{a, b} {
		frame := j.Frames[side]
		if m := &s.motions.Rows[j.Bodies[side]]; own.Kind == body.Static {
			axes := m.Rotation.Basis()
			frame = geom.Transform{Position: m.Centre.Add(axes.WideToWorld(frame.Position.Wide())).Vec3(), Rotation: m.Rotation.Mul(frame.Rotation)}
		} else {
			frame = own.Frame.Inverse().Mul(frame)
		}
		j.Flags.put(anchoredA<<side, own.Kind != body.Dynamic)
		j.Flags.put(lightA<<side, own.Kind == body.Dynamic && own.Mass < max(a.Mass, b.Mass)/6)
		link.Anchors[side], link.Rotations[side] = frame.Position, frame.Rotation
	}
	link.Shares = shares([2]fixed.Wide{a.Mass, b.Mass})
	if link.Mass = part(b.Mass, link.Shares[1]); link.Shares[0] > link.Shares[1] { // the larger share has the more digits
		link.Mass = part(a.Mass, link.Shares[0])
	}
	j.Flags.put(isPivot, solver.IsPivot(link, [2]*[3]int32{&a.InverseGyration, &b.InverseGyration}))
}

// separate removes the solid pairs between two bodies.
func (w *World) separate(slots [2]uint32) {
	own, other := w.dynamicFirst(slots)
	for shape := range w.shapesOf(own) {
		w.removePairs(shape, func(p *pair) bool { return p.BodyA^p.BodyB^own == other && !p.Flags.has(isVisit) })
	}
}

func (s *state) dynamicFirst(slots [2]uint32) (dynamic, other uint32) {
	if s.bodies.Rows[slots[1]].Kind == body.Dynamic {
		return slots[1], slots[0]
	}
	return slots[0], slots[1]
}

// RemoveJoint takes a joint out of the world, and wakes its bodies.
func (w *World) RemoveJoint(id JointID) error {
	slot, err := w.jointSlot(id)
	if err == nil {
		w.removeJoint(slot)
		w.findPairs()
	}
	return err
}

// removeJoint leaves its bodies' pairs out of date until findPairs.
func (w *World) removeJoint(slot uint32) {
	w.disturbJoint(slot)
	j := w.joints.Edit(slot)
	own, _ := w.dynamicFirst(j.Bodies)
	for shape := range w.shapesOf(own) {
		w.strayed = append(w.strayed, shape)
	}
	*j, *w.jointLinks.Edit(slot), *w.strains.Edit(slot) = jointRecord{Generation: j.Generation + 1}, record.Link{}, record.Strain{}
	w.indexJoint(slot)
}

func (w *World) disturbJoint(slot uint32) {
	for _, own := range w.joints.Rows[slot].Bodies {
		w.disturb(own)
	}
}

// removeJointsOf removes the joints of a body that is leaving the world.
func (w *World) removeJointsOf(slot uint32) {
	strayed := len(w.strayed)
	for _, joint := range w.sortedJointsOf(slot) {
		w.removeJoint(joint)
	}
	w.strayed = w.strayed[:strayed] // the only pairs that they held back were with this body
}

// refitJointsOf brings the joints of a body that has been moved or changed up to date, and wakes what they hold.
func (w *World) refitJointsOf(slot uint32) {
	for _, joint := range w.sortedJointsOf(slot) {
		w.describeJoint(joint)
		w.disturbJoint(joint)
		strain := w.strains.Edit(joint)
		*strain = record.Strain{Angle: strain.Angle}
	}
}

func (w *World) sortedJointsOf(slot uint32) []uint32 {
	w.sortedJoints = w.sortedJoints[:0]
	for joint := range w.jointsOf(slot) {
		w.sortedJoints = append(w.sortedJoints, joint)
	}
	slices.Sort(w.sortedJoints)
	return w.sortedJoints
}
