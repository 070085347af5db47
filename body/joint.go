package body

import (
	"errors"
	"fmt"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// JointKind says how a joint lets its second body, B, move on its first, A.
type JointKind int32

const (
	// Ball lets B turn freely about the anchor. Its coordinate is the twist about the axis.
	Ball JointKind = iota
	// Hinge lets B turn about the axis. Its coordinate is the angle, which counts whole turns.
	Hinge
	// Slider lets B move along the axis. Its coordinate is the distance moved.
	Slider
	// Weld holds B in place. With a Spring it bends about the anchor.
	Weld
	// Distance acts along the line between two anchors, and its coordinate is that line's length.
	// With no Limit, Motor or Spring it is a rod. A Limit from zero makes it a rope.
	Distance
	// Wheel lets B spin about the axle, driven by the Motor, and steer about the axis.
	// With a Spring it also moves along the axis, within the Limit.
	Wheel
)

// String returns the kind's name in a scene file.
func (k JointKind) String() string {
	if k < Ball || k > Wheel {
		return fmt.Sprintf("JointKind(%d)", int32(k))
	}
	return [...]string{"ball", "hinge", "slider", "weld", "distance", "wheel"}[k]
}

// Joint describes a new joint. Points and directions are in the world, with the bodies where they are now;
// angles and a slider's distance start at zero, and grow as B turns anticlockwise about the axis or moves along it.
type Joint struct {
	Kind    JointKind
	Anchor  geom.Vec3
	AnchorB geom.Vec3 // a Distance joint's end on B
	Axis    geom.Vec3 // of any length; a Ball needs one only for its options
	Axle    geom.Vec3 // a Wheel's, at right angles to Axis

	// Frames, if set, places the joint within A and within B, in place of the four fields above. Each frame's X is
	// the axis, but a Wheel's X is its axle and Y its axis. The coordinate is zero where the frames coincide.
	Frames *[2]geom.Transform

	Length   fixed.Q // of a Distance joint's rod, or of its spring at rest; zero means as it is now
	Limit    *Limit  // nil means none
	Cone     fixed.Q // how far a Ball's axis on B may swing from that on A; zero means freely
	Motor    Motor
	Spring   Spring
	Steering Steering

	BreakForce, BreakTorque fixed.Wide // the joint is removed when it bears more; zero means never
	Collide                 bool       // lets the two bodies collide with each other
	UserData                uint64     // the game's own
}

// Limit bounds a joint's coordinate, in radians or metres.
type Limit struct{ Lower, Upper fixed.Q }

// Motor drives a joint's coordinate at a speed. At a speed of zero it is friction, and a Ball's resists swinging too.
type Motor struct {
	Speed    fixed.Q
	MaxForce fixed.Wide // or torque; zero turns the motor off
}

// Spring pulls a joint's coordinate to a target, and the swing of a Ball or Weld to zero.
type Spring struct {
	Hertz        fixed.Q // at which the two bodies alone would oscillate; zero turns the spring off
	DampingRatio fixed.Q // 1 just stops them overshooting
	Target       fixed.Q // for a Distance joint, beyond its Length
}

// Steering turns a Wheel's axle about its axis.
type Steering struct {
	Angle     fixed.Q
	MaxTorque fixed.Wide // zero means no limit
}

// The supported range of joints. An anchor must also lie within MaxReach of a moving body's origin.
const (
	MaxJointTravel  = 1000 * fixed.One // of a length, limit or target, in metres or radians
	MaxHertz        = 1000 * fixed.One
	MaxDampingRatio = 100 * fixed.One
)

// Check returns an error naming a field that is out of range, or that this kind of joint has no use for.
func (j *Joint) Check() error {
	if j.Kind < Ball || j.Kind > Wheel {
		return fmt.Errorf("type: unknown %v", j.Kind)
	}
	for _, option := range [...]struct {
		name        string
		given, fits bool
	}{
		{"anchorB", j.AnchorB != geom.Vec3{}, j.Kind == Distance},
		{"length", j.Length != 0, j.Kind == Distance},
		{"axle", j.Axle != geom.Vec3{}, j.Kind == Wheel},
		{"steering", j.Steering != Steering{}, j.Kind == Wheel},
		{"cone", j.Cone != 0, j.Kind == Ball},
		{"limit", j.Limit != nil, j.Kind != Weld},
		{"motor", j.Motor != Motor{}, j.Kind != Weld},
		{"spring target", j.Spring.Target != 0, j.Kind != Weld},
	} {
		if option.given && !option.fits {
			return fmt.Errorf("%s: a %v joint has none", option.name, j.Kind)
		}
	}
	if min(j.Motor.MaxForce, j.Steering.MaxTorque, j.BreakForce, j.BreakTorque) < 0 {
		return errors.New("maxForce, maxTorque, breakForce, breakTorque: none may be negative")
	}
	return errors.Join(j.checkPlace(), j.checkDrive())
}

func (j *Joint) checkPlace() error {
	var none geom.Vec3
	if j.Frames != nil {
		if j.Anchor != none || j.AnchorB != none || j.Axis != none || j.Axle != none {
			return errors.New("frames: they take the place of anchor, anchorB, axis and axle")
		}
		return nil
	}
	aimed := j.Limit != nil || j.Cone != 0 || j.Motor.Speed != 0 || j.Spring.Target != 0
	if j.Axis == none && j.Kind != Weld && j.Kind != Distance && (j.Kind != Ball || aimed) {
		return fmt.Errorf("axis: this %v joint needs one", j.Kind)
	}
	const square = fixed.UnitOne / 64 // about a degree
	if cos := j.Axis.Dir().Dot(j.Axle.Dir()); j.Kind == Wheel && (j.Axle == none || max(cos, -cos) > square) {
		return errors.New("axle: a wheel joint needs one, at right angles to its axis")
	}
	return errors.Join(withinEach("anchor", j.Anchor, -MaxPosition, MaxPosition), withinEach("anchorB", j.AnchorB, -MaxPosition, MaxPosition))
}

func (j *Joint) checkDrive() error {
	least, most, fastest := -MaxJointTravel, MaxJointTravel, MaxSpin
	if j.Kind == Ball {
		least, most = -fixed.Pi, fixed.Pi
	}
	if j.Kind == Slider || j.Kind == Distance {
		fastest = MaxSpeed
	}
	err := errors.Join(within("length", j.Length, 0, MaxJointTravel), within("cone", j.Cone, 0, fixed.Pi),
		within("motor speed", j.Motor.Speed, -fastest, fastest), within("steering angle", j.Steering.Angle, -fixed.Pi, fixed.Pi),
		within("spring hertz", j.Spring.Hertz, 0, MaxHertz), within("spring dampingRatio", j.Spring.DampingRatio, 0, MaxDampingRatio),
		within("spring target", j.Spring.Target, least, most))
	if err != nil || j.Limit == nil {
		return err
	}
	if j.Kind == Distance {
		least = 0
	}
	if err := within("limit lower", j.Limit.Lower, least, most); err != nil {
		return err
	}
	return within("limit upper", j.Limit.Upper, j.Limit.Lower, most)
}

// JointEnd is what a joint needs to know of each of its bodies.
type JointEnd struct {
	Kind   Kind
	Bullet bool
	Pose   geom.Transform
}

// Place returns the joint's frames within two bodies and its Length, or an error naming why it cannot join them.
func (j *Joint) Place(ends [2]JointEnd) (frames [2]geom.Transform, length fixed.Q, err error) {
	if err := j.Check(); err != nil {
		return frames, 0, err
	}
	if ends[0].Kind != Dynamic && ends[1].Kind != Dynamic {
		return frames, 0, errors.New("a, b: at least one must be dynamic")
	}
	if ends[0].Bullet || ends[1].Bullet {
		return frames, 0, errors.New("a, b: a bullet cannot have a joint")
	}
	var anchors [2]geom.WideVec3
	for side, end := range ends {
		axes := end.Pose.Rotation.Basis()
		if j.Frames != nil {
			frames[side] = geom.Transform{Position: j.Frames[side].Position, Rotation: j.Frames[side].Rotation.Normalised()}
			anchors[side] = end.Pose.Position.Wide().Add(axes.WideToWorld(frames[side].Position.Wide()))
		} else {
			if anchors[side] = j.Anchor.Wide(); side == 1 && j.Kind == Distance {
				anchors[side] = j.AnchorB.Wide()
			}
			frames[side].Position = axes.WideToLocal(anchors[side].Sub(end.Pose.Position.Wide())).Vec3()
			frames[side].Rotation = end.Pose.Rotation.Inverse().Mul(j.rotation())
		}
		most := MaxReach
		if end.Kind == Static {
			most = 2 * MaxPosition
		}
		if frames[side].Position.Length() > most {
			return frames, 0, fmt.Errorf("anchor: it is more than %v m from the origin of body %c", most, "ab"[side])
		}
	}
	if length = j.Length; j.Kind == Distance && length == 0 {
		length = max(anchors[1].Sub(anchors[0]).Vec3().Length(), 1)
	}
	return frames, length, within("length", length, 0, MaxJointTravel)
}

// rotation turns the world's axes into the joint's.
func (j *Joint) rotation() geom.Quat {
	if j.Kind != Wheel {
		return turnXTo(j.Axis.Dir())
	}
	rotation := turnXTo(j.Axle.Dir())
	axes := rotation.Basis()
	up := axes.DirToLocal(j.Axis.Dir())
	up = geom.WideVec3{Y: fixed.Wide(up.Y), Z: fixed.Wide(up.Z)}.Dir()
	if up.Y < 0 { // of the two forms of the half angle, the one that does not cancel
		return rotation.Mul(geom.NewQuat(fixed.Wide(fixed.UnitOne)-fixed.Wide(up.Y), 0, 0, fixed.Wide(up.Z)))
	}
	return rotation.Mul(geom.NewQuat(fixed.Wide(up.Z), 0, 0, fixed.Wide(fixed.UnitOne)+fixed.Wide(up.Y)))
}

func turnXTo(d geom.Dir) geom.Quat {
	one, x, y, z := fixed.Wide(fixed.UnitOne), fixed.Wide(d.X), fixed.Wide(d.Y), fixed.Wide(d.Z)
	if x < 0 { // after half a turn about Y, so that the sum does not cancel
		return geom.NewQuat(y, one-x, 0, -z)
	}
	return geom.NewQuat(0, -z, y, one+x)
}
