package body

import (
	"errors"
	"fmt"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Character makes a kinematic body walk. Its first shape is a capsule along its Y axis, which is its up,
// and any others are sensors. Start from DefaultCharacter.
type Character struct {
	MaxSlope     fixed.Q    // the steepest ground that it can stand on, in radians
	StepHeight   fixed.Q    // the highest step that it walks up
	SnapDistance fixed.Q    // the deepest drop that it walks down without leaving the ground
	Mass         fixed.Wide // that it puts on a dynamic body under it; it pushes lighter ones and does not climb them
	Strength     fixed.Wide // the most force with which it pushes dynamic bodies
}

// The range of a character.
const (
	MaxWalkSpeed = 100 * fixed.One
	MaxStrength  = 1_000_000_000 * fixed.WideOne

	minSlope, maxSlope = fixed.One / 100, 3 * fixed.Half
	minCharacterRadius = fixed.One / 50
	maxStride          = 100 * fixed.One
)

// DefaultCharacter is a person of 80 kg, who pushes with 500 N and takes slopes of 0.8 radians (46°) and steps of 0.3 m.
func DefaultCharacter() Character {
	step := fixed.Ratio(3, 10)
	return Character{MaxSlope: fixed.Ratio(8, 10), StepHeight: step, SnapDistance: step, Mass: 80 * fixed.WideOne, Strength: 500 * fixed.WideOne}
}

// NewCharacter returns the definition of a default character whose origin is at its feet.
func NewCharacter(feet geom.Vec3, radius, height fixed.Q) Def {
	return Def{Kind: Kinematic, Position: feet, Character: new(DefaultCharacter()), Shapes: []Shape{StandingCapsule(radius, height)}}
}

// StandingCapsule returns a capsule that reaches from its body's origin up to a height.
func StandingCapsule(radius, height fixed.Q) Shape {
	return Shape{Geometry: geom.Capsule(radius, height/2-radius), Position: geom.Vec3{Y: height / 2}}
}

// Check returns an error if c is outside the supported range.
func (c *Character) Check() error {
	if c.Mass < MinMass || c.Mass > MaxMass {
		return fmt.Errorf("character mass: %v kg is outside the range from 0.0001 to %v", c.Mass, MaxMass)
	}
	if c.Strength < 0 || c.Strength > MaxStrength {
		return fmt.Errorf("character strength: %v N is outside the range from 0 to %v", c.Strength, MaxStrength)
	}
	return errors.Join(within("character maxSlope", c.MaxSlope, minSlope, maxSlope),
		within("character stepHeight", c.StepHeight, 0, maxStride), within("character snapDistance", c.SnapDistance, 0, maxStride))
}

// CheckWalk returns an error if a character cannot walk at v.
func CheckWalk(v geom.Vec3) error {
	if speed := v.Length(); speed > MaxWalkSpeed+1 {
		return fmt.Errorf("velocity: %v m/s is above a character's limit of %v", speed, MaxWalkSpeed)
	}
	return nil
}

// CheckJump returns an error if a character cannot jump at this speed.
func CheckJump(speed fixed.Q) error { return within("speed", speed, 0, MaxWalkSpeed) }

func (d *Def) checkCharacter() error {
	if d.Character == nil {
		return nil
	}
	if d.Kind != Kinematic {
		return fmt.Errorf("character: needs a kinematic body, not a %v one", d.Kind)
	}
	s := &d.Shapes[0]
	if s.Geometry.Kind != geom.CapsuleKind || s.Sensor || s.Position.X|s.Position.Z != 0 || s.Pose().Rotation != geom.Unrotated() {
		return errors.New("character: its first shape must be a solid, unrotated capsule on its Y axis")
	}
	for i := 1; i < len(d.Shapes); i++ {
		if !d.Shapes[i].Sensor {
			return fmt.Errorf("character: shape %d must be a sensor, as only the first can be solid", i)
		}
	}
	return errors.Join(within("character capsule radius", s.Geometry.Radius, minCharacterRadius, maxMovingHalf), d.Character.Check())
}
