package world_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// Unless a test derives its own, positions hold within a millimetre and speeds within 0.1%.
const (
	rawUnit    = 1.0 / 65536
	millimetre = 0.001
	perMille   = 0.001
	fallRate   = 10.0 // gravity, where there is any
)

var (
	weightless  = world.Settings{}
	withGravity = world.Settings{Gravity: geom.V(0, -fallRate, 0)}
	sleepless   = world.Settings{Gravity: withGravity.Gravity, NoSleep: true}
)

// rig is a world whose bodies are numbered in the order that they were added.
type rig struct {
	*world.World
	t   testing.TB
	ids []world.BodyID
}

// newRig makes a scene in a line.
func newRig(t testing.TB, settings world.Settings, things ...thing) *rig {
	t.Helper()
	w, err := world.New(settings)
	require.NoError(t, err)
	r := &rig{World: w, t: t}
	r.add(things...)
	return r
}

// add returns the number of the last thing.
func (r *rig) add(things ...thing) int {
	for _, next := range things {
		id, err := r.Create(body.Def(next))
		r.must(err)
		r.ids = append(r.ids, id)
	}
	return len(r.ids) - 1
}

func (r *rig) must(err error) {
	if err != nil {
		r.t.Helper()
		r.t.Fatal(err)
	}
}

func (r *rig) run(ticks int) *rig {
	for range ticks {
		r.Step()
	}
	return r
}

// runToRest steps until everything is at rest, which must happen within a number of ticks.
func (r *rig) runToRest(most int) *rig {
	r.t.Helper()
	for ticks := 0; !r.AtRest(); ticks++ {
		require.Less(r.t, ticks, most, "still moving")
		r.Step()
	}
	return r
}

func (r *rig) body(i int) world.Body {
	b, err := r.Body(r.ids[i])
	r.must(err)
	return b
}

func (r *rig) position(i int) xyz { return xyzOf(r.body(i).Position) }
func (r *rig) velocity(i int) xyz { return xyzOf(r.body(i).Velocity) }
func (r *rig) spin(i int) xyz     { return xyzOf(r.body(i).Spin) }

func (r *rig) shape(i int) world.ShapeID {
	shapes, err := r.Shapes(r.ids[i], nil)
	r.must(err)
	return shapes[0]
}

func (r *rig) mass(i int) body.Mass {
	m, err := r.Mass(r.ids[i])
	r.must(err)
	return m
}

// ownMomentum returns a body's angular momentum about its centre of mass.
func (r *rig) ownMomentum(i int) (sum xyz) {
	m := r.mass(i)
	axes := r.body(i).Rotation.Mul(m.Frame.Rotation).Basis()
	for axis, moment := range map[geom.Dir]fixed.Wide{axes.X: m.Inertia.X, axes.Y: m.Inertia.Y, axes.Z: m.Inertia.Z} {
		sum = sum.plus(xyzOfDir(axis).times(xyzOfDir(axis).dot(r.spin(i)) * moment.Float64() * m.Mass.Float64()))
	}
	return sum
}

// totals returns the momentum, the angular momentum about the origin and the kinetic energy of all dynamic bodies.
func (r *rig) totals() (linear, angular xyz, energy float64) {
	for i := range r.ids {
		momentum, own := r.velocity(i).times(r.mass(i).Mass.Float64()), r.ownMomentum(i)
		linear, angular = linear.plus(momentum), angular.plus(own).plus(xyzOf(r.body(i).Centre).cross(momentum))
		energy += (momentum.dot(r.velocity(i)) + own.dot(r.spin(i))) / 2
	}
	return linear, angular, energy
}

func (r *rig) energy() float64 {
	_, _, energy := r.totals()
	return energy
}

// noticed returns the kinds of the last step's notices about a body.
func (r *rig) noticed(i int) (kinds []world.NoticeKind) {
	for _, n := range r.Notices() {
		if n.Body == r.ids[i] {
			kinds = append(kinds, n.Kind)
		}
	}
	return kinds
}

// thing is a definition that is built by chained calls. It starts with no friction and no bounce.
type thing body.Def

func solid(g geom.Shape) thing {
	return thing{Shapes: []body.Shape{{Geometry: g, Material: &body.Material{}}}}
}

func aBall(radius float64) thing { return solid(geom.Sphere(toQ(radius))) }
func aBox(x, y, z float64) thing { return solid(geom.Box(toQ(x), toQ(y), toQ(z))) }
func aCube(half float64) thing   { return aBox(half, half, half) }

func aCapsule(radius, halfHeight float64) thing {
	return solid(geom.Capsule(toQ(radius), toQ(halfHeight)))
}

// aBullet is an elastic ball of 1 kg.
func aBullet(radius float64) thing { return aBall(radius).weighing(1).bouncy(1).flagged(true) }

// aFloor has its top at y = 0.
func aFloor() thing { return aBox(500, 1, 500).at(0, -1, 0).static() }

// aWall fills the space between two values of x.
func aWall(from, to float64) thing { return aBox((to-from)/2, 20, 20).at((from+to)/2, 0, 0).static() }

// aRoom is six walls around a cube of space that is centred on the origin.
func aRoom(half, thickness float64) (walls []thing) {
	for side := range 6 {
		size, at := xyz{half + thickness, half + thickness, half + thickness}, xyz{}
		size[side/2], at[side/2] = thickness/2, (half+thickness/2)*float64(side%2*2-1)
		walls = append(walls, aBox(size[0], size[1], size[2]).movedBy(at).static())
	}
	return walls
}

// eachSolid returns a ball, a cube and a capsule that all have this inscribed radius.
func eachSolid(radius float64) map[string]thing {
	return map[string]thing{"ball": aBall(radius), "cube": aCube(radius), "capsule": aCapsule(radius, radius)}
}

// compound makes one body of several, each at its own pose.
func compound(parts ...thing) (whole thing) {
	for _, p := range parts {
		s := p.Shapes[0]
		s.Position, s.Rotation = p.Position, p.Rotation
		whole.Shapes = append(whole.Shapes, s)
	}
	return whole
}

func (d thing) at(x, y, z float64) thing       { d.Position = xyz{x, y, z}.fixed(); return d }
func (d thing) movedBy(by xyz) thing           { d.Position = d.Position.Add(by.fixed()); return d }
func (d thing) moving(x, y, z float64) thing   { return d.going(xyz{x, y, z}) }
func (d thing) going(velocity xyz) thing       { d.Velocity = velocity.fixed(); return d }
func (d thing) spinning(x, y, z float64) thing { d.Spin = xyz{x, y, z}.fixed(); return d }
func (d thing) static() thing                  { d.Kind = body.Static; return d }
func (d thing) kinematic() thing               { d.Kind = body.Kinematic; return d }
func (d thing) flagged(bullet bool) thing      { d.Bullet = bullet; return d }
func (d thing) until(u body.Until) thing       { d.Until = u; return d }
func (d thing) asleep() thing                  { d.Asleep = true; return d }

func (d thing) turned(axis xyz, angle float64) thing {
	part := axis.times(math.Sin(angle/2) / axis.length()).wide()
	d.Rotation = geom.NewQuat(part.X, part.Y, part.Z, toWide(math.Cos(angle/2)))
	return d
}

func (d thing) damped(linear, angular float64) thing {
	d.LinearDamping, d.AngularDamping = toQ(linear), toQ(angular)
	return d
}

// shaped changes every shape of a copy.
func (d thing) shaped(change func(*body.Shape)) thing {
	d.Shapes = slices.Clone(d.Shapes)
	for i := range d.Shapes {
		d.Shapes[i].Material = new(d.Shapes[i].Surface())
		change(&d.Shapes[i])
	}
	return d
}

func (d thing) rough(friction float64) thing {
	return d.shaped(func(s *body.Shape) { s.Material.Friction = toQ(friction) })
}

func (d thing) bouncy(restitution float64) thing {
	return d.shaped(func(s *body.Shape) { s.Material.Restitution = toQ(restitution) })
}

func (d thing) filtered(f body.Filter) thing { return d.shaped(func(s *body.Shape) { s.Filter = f }) }

func (d thing) weighing(kilograms float64) thing {
	volume := 0.0
	for _, s := range d.Shapes {
		half, r := xyzOf(s.Geometry.Half), s.Geometry.Radius.Float64()
		volume += 8*half[0]*half[1]*half[2] + math.Pi*r*r*(2*half[1]+4*r/3)
	}
	return d.shaped(func(s *body.Shape) { s.Density = toWide(kilograms / volume) })
}

// withAndWithoutFlag runs a test for a bullet and for a plain ball.
func withAndWithoutFlag(t *testing.T, test func(t *testing.T, bullet bool)) {
	t.Run("bullet", func(t *testing.T) { test(t, true) })
	t.Run("unflagged", func(t *testing.T) { test(t, false) })
}

// xyz is a vector for oracles.
type xyz [3]float64

func toQ(x float64) fixed.Q       { return fixed.Q(math.Round(x / rawUnit)) }
func toWide(x float64) fixed.Wide { return fixed.Wide(math.Round(x * (1 << 32))) }
func xyzOf(v geom.Vec3) xyz       { return xyz{v.X.Float64(), v.Y.Float64(), v.Z.Float64()} }
func xyzOfDir(d geom.Dir) xyz     { return xyz{d.X.Float64(), d.Y.Float64(), d.Z.Float64()} }

func (a xyz) fixed() geom.Vec3    { return geom.Vec3{X: toQ(a[0]), Y: toQ(a[1]), Z: toQ(a[2])} }
func (a xyz) plus(b xyz) xyz      { return xyz{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a xyz) minus(b xyz) xyz     { return a.plus(b.times(-1)) }
func (a xyz) times(s float64) xyz { return xyz{a[0] * s, a[1] * s, a[2] * s} }
func (a xyz) dot(b xyz) float64   { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a xyz) length() float64     { return math.Sqrt(a.dot(a)) }

func (a xyz) wide() geom.WideVec3 {
	return geom.WideVec3{X: toWide(a[0]), Y: toWide(a[1]), Z: toWide(a[2])}
}

func (a xyz) cross(b xyz) xyz {
	return xyz{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// assertNear checks the distance between two vectors.
func assertNear(t testing.TB, want, got xyz, within float64, what string) bool {
	t.Helper()
	return got.minus(want).length() <= within || assert.Failf(t, what, "want %.6f, got %.6f, within %.3g", want, got, within)
}

// assertRate checks a velocity, spin or momentum to 0.1%, and the rounding of reading it.
func assertRate(t testing.TB, want, got xyz, what string) bool {
	t.Helper()
	return assertNear(t, want, got, perMille*want.length()+2*rawUnit, what)
}
