package collide_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// cloud is any convex shape in floats: a spine of points, edges and triangles, and a radius.
type cloud struct {
	points    []float3
	edges     [][2]float3
	triangles [][3]float3
	radius    float64
}

func must(s geom.Shape, err error) geom.Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func cornersOf(half geom.Vec3, turn geom.Quat) (corners []geom.Vec3) {
	for i := range fixed.Q(8) {
		corners = append(corners, turn.Rotate(geom.Vec3{X: (i&1*2 - 1) * half.X, Y: (i&2 - 1) * half.Y, Z: (i&4/2 - 1) * half.Z}))
	}
	return corners
}

func (p placed) cloud() cloud {
	s, c := p.solid(), cloud{radius: float64(p.shape.Radius)}
	var surface geom.Polyhedron
	switch g := p.shape; g.Kind {
	case geom.HullKind:
		surface = *g.Hull.Surface()
	case geom.BoxKind:
		surface = *must(geom.NewHull(cornersOf(g.Half, geom.Unrotated()))).Hull.Surface()
	case geom.TriangleKind:
		a, b, c := g.Mesh.Corners(g.Triangle)
		surface = geom.Polyhedron{
			Vertices: []geom.Vec3{a, b, c}, Faces: []geom.Face{{Count: 3}}, Corners: []uint8{0, 1, 2},
			Edges: []geom.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 0}},
		}
	default:
		surface = geom.Polyhedron{Vertices: []geom.Vec3{g.Half, g.Half.Neg()}, Edges: []geom.Edge{{To: 1}}}
	}
	for _, v := range surface.Vertices {
		c.points = append(c.points, s.point(floats(v)))
	}
	for _, e := range surface.Edges {
		c.edges = append(c.edges, [2]float3{c.points[e.From], c.points[e.To]})
	}
	for _, f := range surface.Faces {
		for corners, i := surface.CornersOf(&f), 2; i < len(corners); i++ {
			c.triangles = append(c.triangles, [3]float3{c.points[corners[0]], c.points[corners[i-1]], c.points[corners[i]]})
		}
	}
	return c
}

func (c *cloud) reach(n float3) float64 {
	most := math.Inf(-1)
	for _, p := range c.points {
		most = max(most, p.dot(n))
	}
	return most + c.radius
}

func (c *cloud) gapAlong(other *cloud, n float3) float64 {
	return -other.reach(n.times(-1)) - c.reach(n)
}

func towards(from, to float3) float3 { return to.plus(from, -1) }

func nearestOnEdge(e [2]float3, p float3) float3 {
	way := towards(e[0], e[1])
	return e[0].plus(way, max(min(towards(e[0], p).dot(way)/max(way.dot(way), 1e-9), 1), 0))
}

// distance is the greatest gap along any axis that a pair of features gives: the distance, or minus the depth.
func (c *cloud) distance(other *cloud) float64 {
	best := math.Inf(-1)
	try := func(n float3) {
		if length := n.length(); length > 1e-9 {
			best = max(best, c.gapAlong(other, n.times(1/length)), c.gapAlong(other, n.times(-1/length)))
		}
	}
	for _, pair := range [][2]*cloud{{c, other}, {other, c}} {
		for _, t := range pair[0].triangles {
			try(towards(t[0], t[1]).cross(towards(t[0], t[2])))
		}
		for _, e := range pair[0].edges {
			for _, p := range pair[1].points {
				try(towards(nearestOnEdge(e, p), p))
			}
		}
	}
	for _, e := range c.edges {
		for _, f := range other.edges {
			try(towards(e[0], e[1]).cross(towards(f[0], f[1])))
		}
	}
	return best
}

// outside returns how far a point is from the spine's surface.
func (c *cloud) outside(p float3) float64 {
	if len(c.triangles) == 0 {
		return towards(nearestOnEdge(c.edges[0], p), p).length()
	}
	return math.Abs(c.distance(&cloud{points: []float3{p}}) + c.radius)
}

func (d dice) polyhedron(size float64, triangle bool) geom.Shape {
	stretch := float3{1, 1, 1}
	if d.IntN(3) == 0 {
		stretch = float3{1, d.between(0.1, 1), d.between(0.1, 1)}
	}
	offset := d.direction().times(float64(d.IntN(2)) * size * metre / 4)
	points := make([]geom.Vec3, 4+d.IntN(9))
	for i := range points {
		p := d.direction().times(size * metre)
		points[i] = offset.plus(float3{p[0] * stretch[0], p[1] * stretch[1], p[2] * stretch[2]}, 1).vec3()
	}
	half := stretch.times(size * metre / 2).vec3()
	var s geom.Shape
	var err error
	switch choice := d.IntN(6); {
	case triangle:
		if choice < 2 {
			points = cornersOf(half, geom.Unrotated())
		}
		if s, err = geom.NewMesh(points, [][3]uint32{{0, 1, 2}}); err == nil {
			s = s.Mesh.Part(0)
		}
	case choice == 0:
		s, err = geom.NewHull(cornersOf(half, d.rotation()))
	case choice == 1:
		s, err = geom.NewCylinder(half.X, half.Y, 3+d.IntN(6))
	default:
		s, err = geom.NewHull(points)
	}
	if err != nil {
		return d.polyhedron(size, triangle)
	}
	return s
}

// polyPair is a hull or a triangle, a shape that is mostly close to touching it, and what the oracle makes of them.
type polyPair struct {
	a, b            placed
	ca, cb          cloud
	distance, slack float64
}

func (p *polyPair) String() string {
	return fmt.Sprintf("a %d %v %.0f\nb %d %v %.0f\ndistance %.2f ± %.2f",
		p.a.shape.Kind, p.a.frame, p.ca.points, p.b.shape.Kind, p.b.frame, p.cb.points, p.distance, p.slack)
}

func (d dice) polyPair() (p polyPair) {
	sizes := [...][2]float64{{0.5, 0.5}, {0.02, 0.02}, {d.between(0.02, 50), d.between(0.02, 50)}, {d.between(1, 3900), 0.5}}[d.IntN(4)]
	p.a.shape, p.b.shape = d.polyhedron(sizes[0], d.IntN(2) == 0), d.shape(d.kind(), sizes[1]/4, sizes[1])
	if d.IntN(3) == 0 {
		p.b.shape = d.polyhedron(sizes[1], false)
	}
	turn := d.rotation()
	p.a.frame, p.b.frame.Axes = geom.Frame{Origin: d.direction().times(2000 * metre).vec3(), Axes: turn.Basis()}, turn.Mul(d.rotation()).Basis()
	p.ca, p.cb = p.a.cloud(), p.b.cloud()
	t := p.ca.triangles[d.IntN(len(p.ca.triangles))]
	spot := t[0].plus(towards(t[0], t[1]), max(d.signed(), 0))
	spot = spot.plus(towards(spot, t[2]), max(d.signed(), 0))
	p.b.frame.Origin = spot.plus(d.direction(), sizes[1]*metre*d.Float64()).vec3()
	if gap := closest(p.a, p.b); d.IntN(8) != 0 {
		p.b.frame.Origin = floats(p.b.frame.Origin).plus(floatDir(gap.Normal), d.signed()*d.between(0.5, 2000*min(sizes[1], 1))-float64(gap.Distance)).vec3()
	}
	p.cb = p.b.cloud()
	p.distance, p.slack = p.ca.distance(&p.cb), 2+(sizes[0]+sizes[1])*metre/(1<<25)
	for _, g := range []geom.Shape{p.a.shape, p.b.shape} {
		if g.Hull != nil && len(g.Hull.Surface().Faces) < 2*len(g.Hull.Surface().Vertices)-4 {
			p.slack += 4 // a face of many corners is flat only to within rounding
		}
	}
	return p
}

func (p *polyPair) check(t *rapid.T, ok bool, what string, values ...any) {
	if !ok {
		t.Fatalf("%s %v\n%v", what, values, p)
	}
}

func TestPolyhedraAgreeWithBruteForce(t *testing.T) {
	forAll(t, 30, func(t *rapid.T, d dice) {
		p := d.polyPair()
		gap := closest(p.a, p.b)
		n := floatDir(gap.Normal)
		p.check(t, math.Abs(float64(gap.Distance)-p.distance) <= p.slack, "the distance is wrong", gap)
		p.check(t, p.ca.outside(floats(gap.A)) <= 2*p.slack, "A is off a", gap)
		p.check(t, p.distance < -p.cb.radius || p.cb.outside(floats(gap.B).plus(n, p.cb.radius)) <= 2*p.slack, "B is off b", gap)

		margin := [...]fixed.Q{q(0.001), q(0.02), q(500)}[d.IntN(3)]
		m := manifold(p.a, p.b, margin)
		n, sa, sb := floatDir(m.Normal), p.a.solid(), p.b.solid()
		bias := p.slack + 2*(2+float64(p.b.shape.InnerRadius())/512)
		p.check(t, float64(m.Separation) <= p.distance+p.slack, "the separation is over the distance", m)
		p.check(t, math.Abs(float64(m.Separation)-p.ca.gapAlong(&p.cb, n)) <= p.slack, "the separation is not that along the normal", m)
		p.check(t, float64(m.Separation) >= min(p.distance, 0)-bias, "the normal is not of least overlap", m)
		p.check(t, m.Count > 0 || p.distance > float64(margin)-p.slack, "a contact is missing", m)
		least := math.Inf(1)
		for i, point := range m.Points[:m.Count] {
			onA, onB := sa.point(floats(point.A)), sb.point(floats(point.B))
			p.check(t, p.ca.outside(onA) <= 2*p.slack && p.cb.outside(onB) <= 2*p.slack, "an anchor is off its spine", i, m)
			p.check(t, towards(onA.plus(n, p.cb.radius+float64(point.Separation)), onB).length() <= 2*p.slack, "anchors are not along the normal", i, m)
			least = min(least, float64(point.Separation))
		}
		p.check(t, m.Count == 0 || p.distance > 0 || least <= p.distance+2*bias, "the deepest point is missing", m)
	})
}

func TestSweepsAgainstPolyhedraStopAtTheSurface(t *testing.T) {
	forAll(t, 15, func(t *rapid.T, d dice) {
		p := d.polyPair()
		path := d.direction().times(d.between(0.01, 1000) * metre)
		c, through := cast{p.b, p.a, path.vec3()}, p.distance < -p.slack-float64(collide.Touching)
		c.moving.frame.Origin = floats(p.b.frame.Origin).plus(path, -0.5).vec3()
		distanceAt := func(time fixed.Unit) float64 {
			moved := c.moving
			moved.frame.Origin = moved.frame.Origin.Add(c.motion.Scale(time))
			return p.ca.distance(new(moved.cloud()))
		}
		if distanceAt(0) <= p.slack+float64(collide.Touching) {
			return
		}
		impact, hit := c.run()
		p.check(t, hit && impact.Time <= fixed.UnitOne/2 || !through, "it slipped through", c.motion)
		if hit {
			p.check(t, math.Abs(distanceAt(impact.Time)) <= 2*p.slack, "it stopped off the surface", c.motion, impact, distanceAt(impact.Time))
			p.check(t, c.motion.Along(impact.Normal) <= 0, "it hit what it was leaving", c.motion, impact)
		}
	})
}

func TestRoundedFacesRestOnFullPatches(t *testing.T) {
	forAll(t, 3, func(t *rapid.T, d dice) {
		turn := d.anyRotation()
		var drum []geom.Vec3
		for _, p := range must(geom.NewCylinder(fixed.Half, fixed.Half, 8+d.IntN(57))).Hull.Surface().Vertices {
			drum = append(drum, turn.Rotate(p))
		}
		for _, points := range [][]geom.Vec3{cornersOf(v(0.5, 0.5, 0.5), turn), drum} {
			upright := placed{must(geom.NewHull(points)), geom.Frame{Origin: v(0, 1.5, 0), Axes: turn.Inverse().Basis()}}
			require.Len(t, upright.shape.Hull.Surface().Faces, len(points)/2+2)
			m := manifold(at(geom.Box(q(5), q(1), q(5)), 0, 0, 0), upright, q(0.02))
			require.Equal(t, 4, m.Count)
			assert.Greater(t, m.Points[0].A.Sub(m.Points[1].A).Cross(m.Points[2].A.Sub(m.Points[3].A)).Vec3().Length().Float64()/2, 0.4)
			assert.Greater(t, m.Normal.Y.Float64(), 1-1e-8)
		}
	})
}
