package body

import (
	"errors"
	"fmt"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// The supported range. A definition outside it is an error.
const (
	MaxPosition     = 16000 * fixed.One // on each axis
	MaxSpeed        = 2000 * fixed.One  // of the centre of mass, and of any point about it
	MaxSpin         = 500 * fixed.One
	MaxReach        = 100 * fixed.One // from a moving body's origin or centre of mass to its farthest point
	MaxFriction     = 10 * fixed.One
	MaxBeltSpeed    = 100 * fixed.One // of a SurfaceVelocity
	MaxDamping      = 1000 * fixed.One
	MaxGravityScale = 100 * fixed.One
	MaxShapes       = 4096 // on one body

	MinMass = fixed.WideOne / 10000
	MaxMass = 2_000_000_000 * fixed.WideOne

	minMovingHalf = fixed.One / 200
	maxMovingHalf = 50 * fixed.One
	minStaticHalf = fixed.One / 1000
	maxStaticHalf = 5000 * fixed.One
	maxStaticEdge = 22000 * fixed.One // leaves room in Q16.16 for margins and for a tick's motion
)

// Check returns the body's mass properties, or an error naming the field that is outside the supported range.
func (d *Def) Check() (Mass, error) {
	if err := d.checkFields(); err != nil {
		return Mass{}, err
	}
	for i := range d.Shapes {
		if err := d.checkShape(&d.Shapes[i]); err != nil {
			return Mass{}, fmt.Errorf("shape %d: %w", i, err)
		}
	}
	if err := d.checkCharacter(); err != nil {
		return Mass{}, err
	}
	return d.mass()
}

func (d *Def) checkFields() error {
	switch {
	case d.Kind < Dynamic || d.Kind > Kinematic:
		return fmt.Errorf("type: unknown %v", d.Kind)
	case len(d.Shapes) == 0 || len(d.Shapes) > MaxShapes:
		return fmt.Errorf("shapes: a body needs from 1 to %d, not %d", MaxShapes, len(d.Shapes))
	case d.Kind == Static && (d.Velocity != geom.Vec3{} || d.Spin != geom.Vec3{}):
		return errors.New("velocity, spin: a static body cannot move; make it kinematic")
	case d.Bullet && (d.Kind != Dynamic || len(d.Shapes) != 1 || d.Shapes[0].Sensor ||
		d.Shapes[0].Geometry.Kind != geom.SphereKind || d.Shapes[0].Position != geom.Vec3{}):
		return errors.New("bullet: needs a dynamic body with one solid sphere at its origin")
	}
	if d.GravityScale != nil {
		if err := CheckGravityScale(*d.GravityScale); err != nil {
			return err
		}
	}
	return errors.Join(CheckPosition(d.Position), CheckVelocity(d.Velocity), CheckSpin(d.Spin),
		CheckDamping(d.LinearDamping, d.AngularDamping), d.Until.Check(d.Bullet), d.Locks.check(d.Kind), d.checkGivenMass())
}

func (d *Def) checkGivenMass() error {
	switch {
	case d.Kind != Dynamic && (d.Mass != 0 || d.CentreOfMass != nil):
		return fmt.Errorf("mass, centreOfMass: only a dynamic body has them, not a %v one", d.Kind)
	case d.Mass != 0 && (d.Mass < MinMass || d.Mass > MaxMass):
		return fmt.Errorf("mass: %v kg is outside the range from 0.0001 to %v", d.Mass, MaxMass)
	case d.CentreOfMass == nil:
		return nil
	case d.Bullet && *d.CentreOfMass != geom.Vec3{}:
		return errors.New("centreOfMass: a bullet's is at its origin")
	}
	return withinEach("centreOfMass", *d.CentreOfMass, -MaxReach, MaxReach)
}

// Check returns an error if u is set on a body that is not a bullet.
func (u Until) Check(bullet bool) error {
	if !bullet && u != (Until{}) {
		return errors.New("until: only a bullet has a flight to end")
	}
	return nil
}

// CheckGravityScale returns an error if scale is outside the supported range.
func CheckGravityScale(scale fixed.Q) error {
	return within("gravityScale", scale, -MaxGravityScale, MaxGravityScale)
}

// CheckDamping returns an error if either damping is outside the supported range.
func CheckDamping(linear, angular fixed.Q) error {
	return errors.Join(within("linearDamping", linear, 0, MaxDamping), within("angularDamping", angular, 0, MaxDamping))
}

func (d *Def) checkShape(s *Shape) error {
	least, most := minMovingHalf, maxMovingHalf
	if d.Kind == Static {
		least, most = minStaticHalf, maxStaticHalf
	}
	if err := errors.Join(d.checkGeometry(s, least, most), s.Surface().Check(), CheckPosition(s.Position)); err != nil {
		return err
	}
	if s.Density < 0 {
		return fmt.Errorf("density: %v is negative", s.Density)
	}
	if d.Kind == Static {
		return CheckPlacement(geom.Transform{Position: d.Position, Rotation: d.Rotation.Normalised()}, s)
	}
	if s.Position.Length() > MaxReach-s.Geometry.OuterRadius() {
		return fmt.Errorf("position: the shape reaches more than %v m from its moving body's origin", MaxReach)
	}
	return nil
}

func (d *Def) checkGeometry(s *Shape, least, most fixed.Q) error {
	switch g := &s.Geometry; {
	case g.Mesh == nil || len(g.Mesh.Triangles()) == 0 || *g != g.Mesh.Shape():
		return CheckGeometry(g, least, most)
	case d.Kind == Dynamic:
		return errors.New("mesh: it has no volume, so its body must be static or kinematic; make a dynamic one from hulls")
	case s.Sensor:
		return errors.New("mesh: it has no inside, so it cannot be a sensor")
	}
	return nil
}

// CheckGeometry returns an error if g is no convex shape, or has a radius or half extent outside a range.
func CheckGeometry(g *geom.Shape, least, most fixed.Q) error {
	switch {
	case *g == geom.Sphere(g.Radius):
		return within("sphere radius", g.Radius, least, most)
	case *g == geom.Capsule(g.Radius, g.Half.Y):
		if err := within("capsule radius", g.Radius, least, most); err != nil {
			return err
		}
		return within("capsule halfHeight", g.Half.Y, 0, most-g.Radius)
	case *g == geom.Box(g.Half.X, g.Half.Y, g.Half.Z):
		return withinEach("box half extent", g.Half, least, most)
	case g.Hull != nil && *g == g.Hull.Shape():
		return checkHull(g, least, most)
	}
	return errors.New("geometry: not a sphere, capsule, box or hull")
}

// checkHull allows half the least size, since a centre may lie a quarter of the way across.
func checkHull(g *geom.Shape, least, most fixed.Q) error {
	if err := within("hull inner radius", g.InnerRadius(), least/2, most); err != nil {
		return err
	}
	b := exactBounds(g, new(geom.Transform{Rotation: geom.Unrotated()}.Frame()))
	return withinEach("hull width", b.Max.Sub(b.Min), 0, 2*most)
}

// CheckPlacement returns an error if a static body at pose would have s outside the world.
func CheckPlacement(pose geom.Transform, s *Shape) error {
	centre := pose.Position.Wide().Add(pose.Rotation.Rotate(s.Position).Wide()).Vec3()
	if err := CheckPosition(centre); err != nil {
		return err
	}
	frame := pose.Mul(s.Pose()).Frame()
	if !(geom.Bounds{}).Grow(maxStaticEdge).Contains(s.Geometry.Bounds(&frame)) {
		return fmt.Errorf("position: the shape reaches past ±%v m", maxStaticEdge)
	}
	return nil
}

// Check returns an error if m is outside the supported range.
func (m Material) Check() error {
	if speed := m.SurfaceVelocity.Length(); speed > MaxBeltSpeed+1 {
		return fmt.Errorf("surfaceVelocity: %v m/s is above the limit of %v", speed, MaxBeltSpeed)
	}
	return errors.Join(within("friction", m.Friction, 0, MaxFriction), within("restitution", m.Restitution, 0, fixed.One),
		within("rollingResistance", m.RollingResistance, 0, fixed.One))
}

// CheckPosition returns an error if p is outside the world.
func CheckPosition(p geom.Vec3) error { return withinEach("position", p, -MaxPosition, MaxPosition) }

// CheckVelocity returns an error if v is above the speed limit.
func CheckVelocity(v geom.Vec3) error {
	// Rounding each part can lift a vector that is at the limit by one raw unit.
	if speed := v.Length(); speed > MaxSpeed+1 {
		return fmt.Errorf("velocity: %v m/s is above the limit of %v", speed, MaxSpeed)
	}
	return nil
}

// CheckSpin returns an error if spin is above MaxSpin. A slower spin that would move the body's
// farthest point above MaxSpeed is accepted, and clamped by the next step.
func CheckSpin(spin geom.Vec3) error {
	if rate := spin.Length(); rate > MaxSpin+1 {
		return fmt.Errorf("spin: %v rad/s is above the limit of %v", rate, MaxSpin)
	}
	return nil
}

func withinEach(field string, v geom.Vec3, least, most fixed.Q) error {
	if err := within(field, min(v.X, v.Y, v.Z), least, most); err != nil {
		return err
	}
	return within(field, max(v.X, v.Y, v.Z), least, most)
}

func within(field string, value, least, most fixed.Q) error {
	if value < least || value > most {
		return fmt.Errorf("%s: %v is outside the range from %v to %v", field, value, least, most)
	}
	return nil
}
