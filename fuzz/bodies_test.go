package fuzz

import (
	"math"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// The design's range of half sizes.
const (
	leastMoving, mostMoving = 0.005, 50.0
	leastStatic, mostStatic = 0.001, 5000.0
)

// geometry returns a shape whose half sizes lie in a range.
func (d dice) geometry(least, most float64) geom.Shape {
	switch radius := q(d.magnitude(least, most)); d.IntN(6) {
	case 4, 5:
		return d.hull(least, most)
	case 0:
		return geom.Sphere(radius)
	case 1:
		return geom.Capsule(radius, (q(most) - radius).Mul(q(d.Float64())))
	default:
		return geom.Box(radius, q(d.magnitude(least, most)), q(d.magnitude(least, most)))
	}
}

func (d dice) material() *body.Material {
	m := &body.Material{
		Friction:    q(choose(d, 0, 0.6, d.Float64(), d.magnitude(0.001, 10))),
		Restitution: q(choose(d, 0, 0, 1, d.Float64())),
	}
	if d.oneIn(8) {
		m.RollingResistance = q(d.magnitude(0.001, 1))
	}
	if d.oneIn(12) {
		m.SurfaceVelocity = d.vector(0.01, 100)
	}
	return m
}

// shapes returns one shape, or a few of them spread about the origin.
func (d dice) shapes(least, most float64) []body.Shape {
	shapes := make([]body.Shape, choose(d, 1, 1, 1, 1, 2, 3, 5))
	for i := range shapes {
		shapes[i] = body.Shape{Geometry: d.geometry(least, most), Material: d.material()}
		if len(shapes) > 1 || d.oneIn(8) {
			shapes[i].Position, shapes[i].Rotation = d.inCube(min(most, 7)), d.rotation()
		}
	}
	return shapes
}

// weigh sets densities that give about this mass, as far as a density can.
func (d dice) weigh(shapes []body.Shape, mass float64) {
	for i := range shapes {
		g := &shapes[i].Geometry
		r := g.Radius.Float64()
		volume := 8*g.Half.X.Float64()*g.Half.Y.Float64()*g.Half.Z.Float64() + math.Pi*r*r*(2*g.Half.Y.Float64()+4*r/3)
		if g.Hull != nil {
			volume = float64(g.Hull.Volume().Size) / (1 << geom.VolumeBits)
		}
		shapes[i].Density = max(wide(mass/float64(len(shapes))/volume), 1)
	}
}

func (d dice) anyMass() float64 { return d.magnitude(body.MinMass.Float64(), body.MaxMass.Float64()) }

func (d dice) filter() body.Filter {
	layers := func() uint64 { return choose[uint64](d, 0, 0, 1, 2, 6, 1<<63) }
	return body.Filter{Layers: layers(), Ignores: layers(), Group: choose[uint64](d, 0, 0, 1, 1<<40)}
}

func (d dice) until() body.Until {
	return body.Until{Layers: choose[uint64](d, 0, 0, 1, 2), Hits: choose[uint32](d, 0, 1, 2, 5, math.MaxUint32), Remove: d.oneIn(2)}
}

// setting is the place and scale of one world, which keep its bodies near enough to meet.
type setting struct {
	centre  geom.Vec3
	size    float64 // a typical half size
	extreme bool    // its numbers come from the whole of each range
}

func (s setting) wild(d dice) bool { return s.extreme && d.oneIn(2) }

func (s setting) point(d dice) geom.Vec3 {
	p := s.centre.Add(d.inCube(3 * s.size))
	if d.oneIn(4) { // on a grid, for ties and flush faces
		p = s.centre.Add(geom.V(d.IntN(3)-1, d.IntN(3)-1, d.IntN(3)-1).Mul(2 * q(s.size)))
	}
	const most = body.MaxPosition
	return geom.Vec3{X: max(min(p.X, most), -most), Y: max(min(p.Y, most), -most), Z: max(min(p.Z, most), -most)}
}

func (s setting) velocity(d dice) geom.Vec3 {
	if s.wild(d) {
		return d.vector(1e-4, 2000)
	}
	return d.vector(0.1*s.size, 20*s.size)
}

func (s setting) spin(d dice) geom.Vec3 {
	if s.wild(d) {
		return d.vector(1e-4, 500)
	}
	return d.vector(0.1, 10)
}

func (s setting) gravity(d dice) geom.Vec3 {
	if s.wild(d) {
		return d.vector(1e-3, 999.999)
	}
	return vec(0, choose(d, -9.81, -9.81, -9.81, 0), 0)
}

func (s setting) gravityScale(d dice) float64 {
	if s.wild(d) {
		return choose(d, -1.0, 1) * d.magnitude(1e-3, 100)
	}
	return choose(d, 0, 0.5, 2)
}

func (s setting) damping(d dice) float64 {
	if s.wild(d) {
		return d.magnitude(1e-4, 1000)
	}
	return choose(d, 0, 0.1, 5)
}

func (s setting) shapes(d dice, kind body.Kind) []body.Shape {
	least, most := max(s.size/3, leastMoving), s.size
	switch wild := s.wild(d) && d.oneIn(2); {
	case wild && kind == body.Static:
		least, most = leastStatic, mostStatic
	case wild:
		least, most = leastMoving, mostMoving
	}
	shapes := d.shapes(least, most)
	for i := range shapes {
		if d.oneIn(5) {
			shapes[i].Geometry, shapes[i].Rotation = geom.Box(q(s.size), q(s.size), q(s.size)), geom.Quat{}
		}
		if d.oneIn(6) {
			shapes[i].Filter = d.filter()
		}
		shapes[i].Sensor, shapes[i].UserData = (i > 0 || kind != body.Dynamic) && d.oneIn(5), d.Uint64()
		if kind != body.Dynamic && !shapes[i].Sensor && d.oneIn(3) {
			shapes[i].Geometry = d.mesh(most)
		}
	}
	return shapes
}

// body returns a definition, which now and then is outside the supported range.
func (s setting) body(d dice) *body.Def {
	def := &body.Def{
		Kind:     choose(d, body.Dynamic, body.Dynamic, body.Dynamic, body.Dynamic, body.Dynamic, body.Kinematic, body.Static),
		Position: s.point(d), Rotation: d.rotation(), Asleep: d.oneIn(5), UserData: d.Uint64(),
	}
	def.Shapes = s.shapes(d, def.Kind)
	if def.Kind == body.Static {
		return def
	}
	if d.oneIn(2) {
		def.Velocity = s.velocity(d)
	}
	if d.oneIn(3) {
		def.Spin = s.spin(d)
	}
	if d.oneIn(5) {
		def.GravityScale, def.LinearDamping, def.AngularDamping = new(q(s.gravityScale(d))), q(s.damping(d)), q(s.damping(d))
	}
	if def.Bullet = def.Kind == body.Dynamic && d.oneIn(4); def.Bullet {
		first := &def.Shapes[0]
		radius := max(first.Geometry.InnerRadius()/choose[fixed.Q](d, 1, 4, 8, 16), q(leastMoving))
		def.Shapes = []body.Shape{{Geometry: geom.Sphere(radius), Material: first.Material, Filter: first.Filter}}
		def.Velocity = choose(d, def.Velocity, d.vector(1, 100), d.vector(1, 2000))
		def.Until = choose(d, body.Until{}, d.until())
	}
	if s.wild(d) {
		d.weigh(def.Shapes, d.anyMass())
	}
	s.embellish(d, def)
	return def
}

// enclosure returns a mesh, a floor of flush tiles, or a room with thin walls.
func (s setting) enclosure(d dice) *body.Def {
	def, half := &body.Def{Kind: body.Static, Position: s.centre}, q(4*s.size)
	if d.oneIn(3) {
		def.Shapes = []body.Shape{{Geometry: d.mesh(8 * s.size), Position: geom.Vec3{Y: -half / 2}}}
		return def
	}
	if d.oneIn(2) {
		for i := range 4 {
			at := geom.V(i&1*2-1, -2, i&2-1).Mul(half)
			def.Shapes = append(def.Shapes, body.Shape{Geometry: geom.Box(half, half, half), Position: at})
		}
		return def
	}
	thin := q(d.magnitude(leastStatic, s.size))
	for _, side := range []int{-1, 1} {
		def.Shapes = append(def.Shapes,
			body.Shape{Geometry: geom.Box(thin, half, half), Position: geom.V(side, 0, 0).Mul(half)},
			body.Shape{Geometry: geom.Box(half, thin, half), Position: geom.V(0, side, 0).Mul(half)},
			body.Shape{Geometry: geom.Box(half, half, thin), Position: geom.V(0, 0, side).Mul(half)})
	}
	return def
}
