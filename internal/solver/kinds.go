package solver

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Every joint is a few held freedoms, then springs, motors and limits on those that are left.
// A link's settings decide its number of rows, which is the same in every substep.

// freedom is a way in which B can move on A: along a line through its anchor, or about one.
type freedom struct {
	line  geom.Dir
	turns bool
}

func sliding(line geom.Dir) freedom { return freedom{line, false} }
func turning(line geom.Dir) freedom { return freedom{line, true} }

// Each row that is not held keeps its impulse in one of a Strain's Drives. A spring and a motor may have three rows.
const (
	limitDrive  = 0
	aimDrive    = 1 // a cone, or steering
	springDrive = 2
	motorDrive  = 5
)

func (b *builder) assemble() {
	link, a := b.link, &b.Axes[0]
	switch link.Kind {
	case body.Ball:
		b.ball()
	case body.Hinge:
		// Torques at right angles to B's own axis leave its spin alone, however fast that is.
		tilt := wide(a.X.Cross(b.Axes[1].X))
		b.hold(turning(b.Axes[1].Y), along(tilt, b.Axes[1].Y))
		b.hold(turning(b.Axes[1].Z), along(tilt, b.Axes[1].Z))
		b.holdPoint()
		b.strain.Angle = b.Angle(link.Kind, b.strain.Angle)
		b.drive(turning(b.Axes[1].X), b.strain.Angle)
	case body.Slider:
		b.Arms[0] = b.Arms[0].Add(b.Apart) // A is pushed where B is
		b.holdBend()
		b.holdAlong(a.Y, a.Z)
		b.drive(sliding(a.X), along(b.Apart, a.X))
	case body.Weld:
		if link.Hertz == 0 {
			b.holdBend()
		}
		b.holdPoint()
		b.springBend()
	case body.Distance:
		line, length := b.Travel(link.Kind)
		if link.Limited == 0 && link.Hertz == 0 && link.MotorForce == 0 {
			b.hold(sliding(line), length-link.Length.Wide())
		} else {
			b.drive(sliding(line), length)
		}
	case body.Wheel:
		b.wheel()
	}
}

func (b *builder) holdPoint() {
	var curled [2]geom.WideVec3
	for side, index := range b.assembly.bodies {
		if pose := &b.poses[index]; pose.Curl != (geom.Dir{}) {
			curl := wide(pose.Axes.DirToWorld(pose.Curl))
			curled[side] = cross(curl, cross(curl, b.Arms[side]))
		}
	}
	b.Apart = b.Apart.Add(curled[1]).Sub(curled[0])
	b.holdAlong(b.Axes[0].X, b.Axes[0].Y, b.Axes[0].Z)
}

func (b *builder) holdAlong(lines ...geom.Dir) {
	for _, line := range lines {
		b.hold(sliding(line), along(b.Apart, line))
	}
}

func (b *builder) holdBend() {
	bend, axes := b.bend(0), &b.Axes[1]
	b.hold(turning(axes.X), bend.X)
	b.hold(turning(axes.Y), bend.Y)
	b.hold(turning(axes.Z), bend.Z)
}

func (b *builder) springBend() {
	if b.link.Hertz != 0 {
		bend, axes := b.bend(b.link.Target), &b.Axes[1]
		b.spring(springDrive, turning(axes.X), bend.X)
		b.spring(springDrive+1, turning(axes.Y), bend.Y)
		b.spring(springDrive+2, turning(axes.Z), bend.Z)
	}
}

// drive adds the spring, motor and limit of a joint that has one freedom.
func (b *builder) drive(f freedom, value fixed.Wide) {
	link, motor := b.link, -1
	if link.Hertz != 0 {
		b.spring(springDrive, f, value-link.Length.Wide()-link.Target.Wide())
	}
	if link.MotorForce != 0 {
		motor = b.motor(motorDrive, f, link.MotorSpeed)
	}
	if link.Limited != 0 {
		above := value - link.Lower.Wide()
		if link.Kind == body.Distance && link.Lower == 0 { // a rope's ends may pass each other
			above = far
		}
		b.yield(motor, b.limit(limitDrive, f, above, link.Upper.Wide()-value))
	}
}

func (b *builder) ball() {
	link, a, axes, motor := b.link, &b.Axes[0], &b.Axes[1], -1
	b.holdPoint()
	b.springBend()
	if link.MotorForce != 0 {
		motor = b.motor(motorDrive, turning(axes.X), link.MotorSpeed)
		b.motor(motorDrive+1, turning(axes.Y), 0)
		b.motor(motorDrive+2, turning(axes.Z), 0)
	}
	if link.Limited != 0 {
		// Twist changes at (ω·line)/cos(swing/2), about the line midway between the two axes.
		line := either(wide(a.X).Add(wide(axes.X)), axes.X)
		twist, cos := b.Angle(link.Kind, 0), along(wide(a.X), line)
		b.yield(motor, b.limit(limitDrive, turning(line), product(twist-link.Lower.Wide(), cos), product(link.Upper.Wide()-twist, cos)))
	}
	if link.Cone != 0 {
		b.limit(aimDrive, turning(either(wide(a.X.Cross(axes.X)), a.Y)), far, link.Cone.Wide()-b.Swing())
	}
}

func (b *builder) wheel() {
	link, a, axle := b.link, &b.Axes[0], b.Axes[1].X
	b.Arms[0] = b.Arms[0].Add(b.Apart)
	ahead := either(wide(axle.Cross(a.Y)), a.Z)
	b.hold(turning(ahead), fixed.Wide(axle.Dot(a.Y))<<2)
	steer, astray := turning(ahead.Cross(axle)), b.Steering()-link.SteeringAngle.Wide()
	if astray != within(astray, fixed.WidePi) {
		astray -= 2 * within(astray, fixed.WidePi)
	}
	if link.SteeringTorque == 0 {
		b.hold(steer, astray)
	}
	b.holdAlong(a.X, a.Z)
	if travel := along(b.Apart, a.Y); link.Hertz == 0 {
		b.hold(sliding(a.Y), travel)
	} else {
		b.spring(springDrive, sliding(a.Y), travel-link.Target.Wide())
		if link.Limited != 0 {
			b.limit(limitDrive, sliding(a.Y), travel-link.Lower.Wide(), link.Upper.Wide()-travel)
		}
	}
	if link.SteeringTorque != 0 {
		b.servo(aimDrive, steer, astray, link.SteeringTorque)
	}
	if link.MotorForce != 0 {
		b.motor(motorDrive, turning(axle), link.MotorSpeed)
	}
	b.strain.Angle = b.Angle(link.Kind, b.strain.Angle)
}

// either returns the direction of v, if it has one.
func either(v geom.WideVec3, otherwise geom.Dir) geom.Dir {
	if v == (geom.WideVec3{}) {
		return otherwise
	}
	return v.Dir()
}
