package world

import (
	"iter"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// Joint is a joint's present state.
type Joint struct {
	Kind    body.JointKind
	A, B    BodyID
	Anchors [2]geom.Vec3 // on A and on B, in the world
	Axis    geom.Dir     // B's, or a wheel's axle

	Angle    fixed.Wide // of B about that axis; a hinge's and a wheel's count whole turns
	Spin     fixed.Q    // of B on A about that axis
	Swing    fixed.Q    // the angle between A's axis and B's
	Steering fixed.Q    // of a wheel
	Position fixed.Q    // of a slider or wheel along its axis; for the rest, the distance between the anchors

	Force, Torque geom.WideVec3 // on B at its anchor, at the end of the last step, with its limit, motor and spring
	UserData      uint64
}

// Joints yields every joint in order of ID. Joints may be removed meanwhile.
func (w *World) Joints() iter.Seq[JointID] {
	return func(yield func(JointID) bool) {
		for slot := range w.joints.Len() {
			if w.joints.Rows[slot].live() && !yield(w.jointID(slot)) {
				return
			}
		}
	}
}

// JointsOf appends the IDs of a body's joints, in order.
func (w *World) JointsOf(id BodyID, into []JointID) ([]JointID, error) {
	slot, err := w.bodySlot(id)
	first := len(into)
	for joint := range w.jointsOf(slot) {
		into = append(into, w.jointID(joint))
	}
	slices.Sort(into[first:])
	return into, err
}

// Joint returns a joint's state.
func (w *World) Joint(id JointID) (Joint, error) {
	slot, err := w.jointSlot(id)
	if err != nil {
		return Joint{}, err
	}
	j, link, strain := &w.joints.Rows[slot], &w.jointLinks.Rows[slot], &w.strains.Rows[slot]
	var poses [2]record.Pose
	var rotations [2]geom.Quat
	for side, own := range j.Bodies {
		if rotations[side] = geom.Unrotated(); w.bodies.Rows[own].Kind != body.Static {
			poses[side].Centre, rotations[side] = w.motions.Rows[own].Centre, w.motions.Rows[own].Rotation
		}
		poses[side].Axes = rotations[side].Basis()
	}
	var t solver.Stance
	t.Place(link, [2]*record.Pose{&poses[0], &poses[1]}, rotations)
	force := func(v geom.WideVec3) geom.WideVec3 {
		return geom.WideVec3{X: w.solver.Force(link, v.X), Y: w.solver.Force(link, v.Y), Z: w.solver.Force(link, v.Z)}
	}
	_, travel := t.Travel(link.Kind)
	now := Joint{
		Kind: link.Kind, A: w.bodyID(j.Bodies[0]), B: w.bodyID(j.Bodies[1]), Axis: t.Axes[1].X,
		Anchors: [2]geom.Vec3{poses[0].Centre.Add(t.Arms[0]).Vec3(), poses[1].Centre.Add(t.Arms[1]).Vec3()},
		Angle:   t.Angle(link.Kind, strain.Angle), Swing: t.Swing().Q(), Position: travel.Q(),
		Spin:  along(w.motions.Rows[j.Bodies[1]].spin().Sub(w.motions.Rows[j.Bodies[0]].spin()), t.Axes[1].X).Q(),
		Force: force(strain.Linear), Torque: force(strain.Angular), UserData: j.UserData,
	}
	if link.Kind == body.Wheel {
		now.Steering = t.Steering().Q()
	}
	return now, nil
}

// JointDef returns a definition that makes a joint like this one, wherever its bodies are. It is placed by Frames.
func (w *World) JointDef(id JointID) (body.Joint, error) {
	slot, err := w.jointSlot(id)
	if err != nil {
		return body.Joint{}, err
	}
	return w.joints.Rows[slot].definition(&w.jointLinks.Rows[slot].Settings, new([2]geom.Transform), new(body.Limit)), nil
}

// SetJointUserData sets the game's own number on a joint.
func (w *World) SetJointUserData(id JointID, data uint64) error {
	slot, err := w.jointSlot(id)
	if err == nil {
		w.joints.Edit(slot).UserData = data
	}
	return err
}

// SetMotor changes a joint's motor. Like the setters below, it wakes the bodies only if it changes something.
func (w *World) SetMotor(id JointID, motor body.Motor) error {
	return w.adjustJoint(id, func(def body.Joint) body.Joint { def.Motor = motor; return def })
}

// SetSpring changes a joint's spring.
func (w *World) SetSpring(id JointID, spring body.Spring) error {
	return w.adjustJoint(id, func(def body.Joint) body.Joint { def.Spring = spring; return def })
}

// SetSteering changes a wheel's steering.
func (w *World) SetSteering(id JointID, steering body.Steering) error {
	return w.adjustJoint(id, func(def body.Joint) body.Joint { def.Steering = steering; return def })
}

// SetLimit changes a joint's limit. Nil removes it.
func (w *World) SetLimit(id JointID, limit *body.Limit) error {
	var kept *body.Limit // a copy, so that the caller's does not escape to the heap
	if limit != nil {
		w.draft.newLimit, kept = *limit, &w.draft.newLimit
	}
	return w.adjustJoint(id, func(def body.Joint) body.Joint { def.Limit = kept; return def })
}

// SetCone changes how far a ball joint may swing. Zero frees it.
func (w *World) SetCone(id JointID, angle fixed.Q) error {
	return w.adjustJoint(id, func(def body.Joint) body.Joint { def.Cone = angle; return def })
}

// SetLength changes the length of a distance joint's rod, or of its spring at rest.
func (w *World) SetLength(id JointID, length fixed.Q) error {
	return w.adjustJoint(id, func(def body.Joint) body.Joint { def.Length = length; return def })
}

// SetStrength changes the force and torque that break a joint. Zero means that none does.
func (w *World) SetStrength(id JointID, force, torque fixed.Wide) error {
	return w.adjustJoint(id, func(def body.Joint) body.Joint { def.BreakForce, def.BreakTorque = force, torque; return def })
}

// jointDraft is room for what a definition points to while a setter checks it.
type jointDraft struct {
	frames          [2]geom.Transform
	limit, newLimit body.Limit
}

func (w *World) adjustJoint(id JointID, change func(body.Joint) body.Joint) error {
	slot, err := w.jointSlot(id)
	if err != nil {
		return err
	}
	old := w.jointLinks.Rows[slot].Settings
	def := change(w.joints.Rows[slot].definition(&old, &w.draft.frames, &w.draft.limit))
	if err := def.Check(); err != nil || settingsOf(&def) == old {
		return err
	}
	w.jointLinks.Edit(slot).Settings = settingsOf(&def)
	w.describeJoint(slot)
	w.disturbJoint(slot)
	if w.joints.Rows[slot].Flags.has(isPivot) { // its kernels write only the force
		strain := w.strains.Edit(slot)
		*strain = record.Strain{Linear: withinCarried(strain.Linear)}
	}
	return nil
}

func withinCarried(v geom.WideVec3) geom.WideVec3 {
	shorten(&v, record.MaxCarried.Wide()>>record.FineBits-fixed.WideOne)
	return v
}
