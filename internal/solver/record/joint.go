package record

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Link is a joint as the solver sees it. Its frames are within the bodies' principal frames, or the world's for a static body.
type Link struct {
	Anchors   [2]geom.Vec3
	Shares    [2]fixed.Unit // as in a Manifold
	Rotations [2]geom.Quat
	Mass      fixed.Wide // reduced
	Settings
}

// Settings holds the fields of a body.Joint that say how it acts. Saved worlds hold it as it is.
type Settings struct {
	MotorForce, SteeringTorque  fixed.Wide
	BreakForce, BreakTorque     fixed.Wide
	Kind                        body.JointKind
	Limited                     uint32 // 1 if Lower and Upper apply
	Lower, Upper, Cone, Length  fixed.Q
	MotorSpeed, SteeringAngle   fixed.Q
	Hertz, DampingRatio, Target fixed.Q
	_                           uint32
}

// Strain is what a Link with the same index carries from tick to tick. Its impulses are those of the last substep,
// on B at its anchor, divided by the reduced mass.
type Strain struct {
	Linear  geom.WideVec3
	Load    fixed.Q // the largest impulse of a row, in the coarse format
	Flags   uint32
	Angular geom.WideVec3
	Angle   fixed.Wide    // of a hinge or wheel, with its whole turns
	Drives  [8]fixed.Wide // the parts of those impulses that springs, motors and limits gave
}

// Flags of a Strain.
const (
	Broken  = 1 << iota
	Driving // its motor has a speed, and has not reached a limit
)

// Pose is where a jointed body's principal frame is, in this substep.
type Pose struct {
	Centre geom.WideVec3
	Axes   geom.Basis
	// An anchor r moves on an arc, and so leaves its tangent by θ×(θ×r)/2 in a substep that turns by θ. Joints measure their
	// gaps at r + Curl×(Curl×r), so that closing them makes up for that. It is in principal axes, and no longer than ½.
	Curl geom.Dir
}

// CurlScale is Curl over θ, with 14 fraction bits: 1/√2β, where joints close a share β of a gap in a substep.
const CurlScale = 21894

// Rotor is the rest of what it takes to turn a jointed body.
type Rotor struct {
	Rotation        geom.Quat
	InverseGyration [3]int32      // as in its Frame
	Followed        uint32        // 1 if the body has a joint
	Couplings       [3]fixed.Unit // of Euler's equations
	SpinPerTurn     [3]fixed.Q    // the scaled spin that turns it by a radian in a substep
}

// BlockRows is the number of rows in a Block.
const BlockRows = 3

// Block is some rows of one joint.
type Block struct {
	Shares [2]fixed.Unit
	Shifts [2]int32 // each body's angular Jacobians are divided by 2 to this power, to fit their format
	Rows   [BlockRows]Row
}

// Row is one degree of freedom of a joint, scaled so that a unit impulse changes its speed by one.
type Row struct {
	Direction     geom.Vec3 // Jacobians have 24 fraction bits
	Angular       [2]geom.Vec3
	Impulse, Most fixed.Q
	Push, Relax   Goal
}

// Goal is what a Row does in one pass: it gives Preload, and a share of the impulse that would bring its speed within bounds.
type Goal struct {
	Low, High fixed.Q
	Firmness  fixed.Unit
	Preload   fixed.Q
}
