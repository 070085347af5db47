package script

import (
	"errors"
	"slices"

	"github.com/carom/carom/world"
)

func (t Target) jointID(w *world.World) world.JointID {
	return pick(t.ID, slices.Collect(w.Joints()), t.Body)
}

// createJoint takes the target's Shape as the place of the second body.
func createJoint(w *world.World, c *Call) (any, error) {
	return w.CreateJoint(c.Target.BodyID(w), Target{Body: c.Target.Shape}.BodyID(w), *c.Joint)
}

// adjustJoint tries one of the setters, which Data picks.
func adjustJoint(w *world.World, c *Call) (any, error) {
	id, j := c.Target.jointID(w), c.Joint
	setters := []func() error{
		func() error { return w.SetMotor(id, j.Motor) },
		func() error { return w.SetSpring(id, j.Spring) },
		func() error { return w.SetLimit(id, j.Limit) },
		func() error { return w.SetSteering(id, j.Steering) },
		func() error { return w.SetCone(id, j.Cone) },
		func() error { return w.SetLength(id, j.Length) },
		func() error { return w.SetStrength(id, j.BreakForce, j.BreakTorque) },
		func() error { return w.SetJointUserData(id, j.UserData) },
	}
	return nil, setters[c.Data%uint64(len(setters))]()
}

func removeJoint(w *world.World, c *Call) (any, error) {
	return nil, w.RemoveJoint(c.Target.jointID(w))
}

func readJoint(w *world.World, c *Call) (any, error) {
	id := c.Target.jointID(w)
	state, stateErr := w.Joint(id)
	def, defErr := w.JointDef(id)
	others, othersErr := w.JointsOf(state.A, nil)
	return []any{w.HasJoint(id), state, def, others, w.OutlineJoints(world.JointOutlines{}).List}, errors.Join(stateErr, defErr, othersErr)
}
