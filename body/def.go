// Package body says what a rigid body is: its definition, shapes, materials and collision filters,
// the range that carom supports, and the mass properties that follow from a set of shapes.
// Units are metres, seconds, kilograms and radians.
package body

import (
	"fmt"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Kind says what moves a body.
type Kind int32

const (
	// Dynamic bodies are moved by gravity, forces and collisions.
	Dynamic Kind = iota
	// Static bodies stay where they are put.
	Static
	// Kinematic bodies keep the velocity that they are given, and push dynamic ones aside.
	Kinematic
)

// String returns the kind's name in a scene file.
func (k Kind) String() string {
	if k < Dynamic || k > Kinematic {
		return fmt.Sprintf("Kind(%d)", int32(k))
	}
	return [...]string{"dynamic", "static", "kinematic"}[k]
}

// Def describes a new body. With one shape and nothing else, it is a dynamic body at rest at the origin.
type Def struct {
	Kind     Kind
	Position geom.Vec3 // of the body's origin
	Rotation geom.Quat // zero means unrotated
	Velocity geom.Vec3 // of the centre of mass, which for a kinematic body is its origin
	Spin     geom.Vec3 // angular velocity in world axes

	GravityScale   *fixed.Q // nil means 1
	LinearDamping  fixed.Q  // velocity decays as exp(−damping·t)
	AngularDamping fixed.Q

	// These are for dynamic bodies. Neither of the first two changes the inertia for each kilogram about the centre of mass.
	Mass         fixed.Wide // zero means what its shapes weigh
	CentreOfMass *geom.Vec3 // within the body; nil means that of its shapes
	Locks        Locks

	Character *Character // makes a kinematic body walk

	Disabled bool   // starts out of the simulation
	Bullet   bool   // flies by exact sweeps, and may bounce many times in a tick; needs one centred sphere
	Until    Until  // when a bullet's flight ends
	Asleep   bool   // starts asleep; ignored if the body starts moving or the world has no sleep
	UserData uint64 // the game's own
	Shapes   []Shape
}

// Until ends a bullet's flight, within the tick, at the first hit that meets either condition. The bullet
// gives what it hit the impulse of a hit with no bounce, and then stops dead or is removed. The zero value never ends it.
type Until struct {
	Layers uint64 // a hit on a shape that is on any of these layers
	Hits   uint32 // the hit with this number, counted from 1: allow N bounces with N+1
	Remove bool
}

// Shape is one solid part of a body.
type Shape struct {
	Geometry geom.Shape
	Position geom.Vec3  // within the body
	Rotation geom.Quat  // within the body; zero means unrotated
	Density  fixed.Wide // zero means DefaultDensity
	Material *Material  // nil means DefaultMaterial
	Filter   Filter
	Sensor   bool   // reports what enters and leaves it, and neither collides nor weighs anything
	UserData uint64 // the game's own
}

// Pose returns the shape's place within its body.
func (s *Shape) Pose() geom.Transform {
	return geom.Transform{Position: s.Position, Rotation: s.Rotation.Normalised()}
}

// Centred returns the shape's geometry about the centre of its volume, and the place of that within its body.
func (s *Shape) Centred() (geom.Shape, geom.Transform) {
	pose := s.Pose()
	geometry, centre := s.Geometry.Centred()
	if centre != (geom.Vec3{}) {
		pose.Position = pose.Apply(centre)
	}
	return geometry, pose
}

// Surface returns the shape's material, or the default one.
func (s *Shape) Surface() Material {
	if s.Material == nil {
		return DefaultMaterial()
	}
	return *s.Material
}

// DefaultDensity is that of water.
const DefaultDensity = 1000 * fixed.WideOne

// Material is how a surface behaves in contact.
type Material struct {
	Friction    fixed.Q // Coulomb's coefficient, up to MaxFriction
	Restitution fixed.Q // the share of the impact speed that a bounce keeps, from 0 to 1

	// RollingResistance, from 0 to 1, is the tangent of the steepest slope on which a ball stays put.
	RollingResistance fixed.Q
	// SurfaceVelocity, in the shape's own axes, is how fast friction takes its surface to move, as on a conveyor belt.
	SurfaceVelocity geom.Vec3
}

// DefaultMaterial has friction 0.6 and does not bounce.
func DefaultMaterial() Material { return Material{Friction: (6*fixed.One + 5) / 10} }

// Mix returns the material of a contact: the geometric mean of the frictions, the larger restitution
// and the larger rolling resistance.
func (m Material) Mix(other Material) Material {
	if m.Friction != other.Friction {
		m.Friction = fixed.Q(fixed.Root(uint64(m.Friction) * uint64(other.Friction)))
	}
	return Material{
		Friction: m.Friction, Restitution: max(m.Restitution, other.Restitution),
		RollingResistance: max(m.RollingResistance, other.RollingResistance),
	}
}

// Filter chooses which shapes meet. The zero Filter is on the first layer and meets everything.
type Filter struct {
	Layers  uint64 // a bit for each layer that the shape is on; zero means 1
	Ignores uint64 // the layers that it passes through
	Group   uint64 // shapes with the same group, other than zero, pass through each other
}

// On reports whether the shape is on any of layers.
func (f Filter) On(layers uint64) bool { return max(f.Layers, 1)&layers != 0 }

// Meets reports whether shapes with these filters collide: they do unless either rules it out.
func (f Filter) Meets(other Filter) bool {
	return !other.On(f.Ignores) && !f.On(other.Ignores) && (f.Group == 0 || f.Group != other.Group)
}
