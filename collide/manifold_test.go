package collide_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func manifold(a, b placed, margin fixed.Q) (m collide.Manifold) {
	m.Collide(&a.shape, &a.frame, &b.shape, &b.frame, margin)
	return m
}

func onSpine(s *geom.Shape, p geom.Vec3) bool {
	return max(p.X.Abs()-s.Half.X, p.Y.Abs()-s.Half.Y, p.Z.Abs()-s.Half.Z) == 0
}

func TestManifoldsAgreeWithBruteForce(t *testing.T) {
	forAll(t, 150, func(t *rapid.T, d dice) {
		a, b := d.nearPair(d.kind(), d.kind())
		margin := [...]fixed.Q{q(0.001), q(0.02), q(0.02), q(500)}[d.IntN(4)]
		m := manifold(a, b, margin)
		sa, sb := a.solid(), b.solid()
		distance, n, slack := trueDistance(sa, sb), floatDir(m.Normal), tolerance(sa, sb)
		check := func(ok bool, what string, values ...any) {
			if !ok {
				t.Fatalf("%s %v\na %v\nb %v\nmargin %d, distance %.2f, slack %.2f\n%d", what, values, a, b, margin, distance, slack, m)
			}
		}
		boxes := a.shape.Kind == geom.BoxKind && b.shape.Kind == geom.BoxKind
		separation, along := float64(m.Separation), min(gapAlong(sa, sb, n), float64(fixed.Max))
		check(math.Abs(n.length()-1) < 1e-7, "the normal is not of length 1")
		check(separation <= distance+slack, "the separation is over the distance")
		check(math.Abs(separation-along) <= slack, "the separation is not that along the normal", along)
		check(boxes || m.Separation == fixed.Max || separation >= distance-slack, "the separation is not the distance")
		bias := slack + 2*(2+float64(min(a.shape.InnerRadius(), b.shape.InnerRadius()))/512)
		check(separation >= min(distance, 0)-bias, "the normal is not of least overlap")
		check(m.Count > 0 || distance > float64(margin)-slack, "a contact is missing")

		least := math.Inf(1)
		for i, p := range m.Points[:m.Count] {
			check(onSpine(&a.shape, p.A) && onSpine(&b.shape, p.B), "an anchor is off its spine")
			check(p.Separation <= margin, "a point is beyond the margin")
			between := sb.point(floats(p.B)).plus(sa.point(floats(p.A)), -1)
			check(math.Abs(between.dot(n)-sa.radius-sb.radius-float64(p.Separation)) <= 2*slack, "a point's separation is wrong", i)
			sideways := 2 * slack
			if m.Count == 2 && a.shape.Kind == geom.CapsuleKind && b.shape.Kind == geom.CapsuleKind {
				sideways += (sa.radius + sb.radius) / 60
			}
			check(between.cross(n).length() <= sideways, "anchors are not along the normal", i, between.cross(n).length())
			for _, other := range m.Points[:i] {
				check(other.A != p.A || other.B != p.B, "a point is repeated")
			}
			least = min(least, float64(p.Separation))
		}
		if m.Count > 0 && (distance < 0 || !boxes) {
			check(least <= distance+2*bias+slack, "the deepest point is missing")
		}

		shift := a.frame.Origin.Scale(fixed.Unit(d.Int32N(1 << 26)))
		a.frame.Origin, b.frame.Origin = a.frame.Origin.Sub(shift), b.frame.Origin.Sub(shift)
		check(manifold(a, b, margin) == m, "moving both shapes changed the result")
	})
}

func anchorsOnA(m collide.Manifold) (anchors []geom.Vec3) {
	for _, p := range m.Points[:m.Count] {
		anchors = append(anchors, p.A)
	}
	return anchors
}

func TestAlignedCubesGiveCleanPatches(t *testing.T) {
	for name, c := range map[string]struct {
		b      placed
		normal geom.Dir
		want   []geom.Vec3
	}{
		"stacked":      {at(cube, 0, 1, 0), up, []geom.Vec3{v(.5, .5, .5), v(-.5, .5, -.5), v(.5, .5, -.5), v(-.5, .5, .5)}},
		"half over":    {at(cube, .5, 1, 0), up, []geom.Vec3{v(.5, .5, .5), v(0, .5, -.5), v(.5, .5, -.5), v(0, .5, .5)}},
		"quarter over": {at(cube, .5, 1, .5), up, []geom.Vec3{v(.5, .5, .5), v(0, .5, 0), v(.5, .5, 0), v(0, .5, .5)}},
		"side by side": {at(cube, -1, 0, 0), geom.Dir{X: -fixed.UnitOne}, []geom.Vec3{v(-.5, .5, .5), v(-.5, -.5, -.5), v(-.5, .5, -.5), v(-.5, -.5, .5)}},
	} {
		m := manifold(at(cube, 0, 0, 0), c.b, q(0.02))
		assert.Equal(t, c.normal, m.Normal, name)
		require.ElementsMatch(t, c.want, anchorsOnA(m), name)
		assert.Equal(t, m.Points[0].A.Add(m.Points[1].A), m.Points[2].A.Add(m.Points[3].A), "%s: diagonals", name)
		for _, p := range m.Points {
			assert.Equal(t, collide.Point{A: p.A, B: p.A.Sub(c.b.frame.Origin)}, p, name)
		}
	}
}

func TestRestingPatchesAreSteady(t *testing.T) {
	forAll(t, 30, func(t *rapid.T, d dice) {
		twist := [...]float64{0, 0, 0.01, 0.3, math.Pi / 4}[d.IntN(5)]
		offset := [...]float64{0, 0.5}[d.IntN(2)]
		jostled := func(by float64) collide.Manifold {
			b := at(cube, offset+by*d.signed(), 0.99995+by*d.signed(), by*d.signed())
			b.frame.Axes = quat(float3{0, math.Sin(twist / 2)}, math.Cos(twist/2)).Mul(quat(d.direction().times(by/2), 1)).Basis()
			return manifold(at(cube, 0, 0, 0), b, q(0.02))
		}
		still, moved := jostled(0), jostled(2e-5)
		require.Equal(t, up, moved.Normal)
		require.Equal(t, 4, moved.Count)
		for _, p := range still.Points {
			nearest := fixed.Max
			for _, r := range moved.Points {
				nearest = min(nearest, p.A.Sub(r.A).Length())
			}
			require.Less(t, nearest, q(0.01), "twist %v, offset %v\n%v\n%v", twist, offset, still, moved)
		}
		p := moved.Points
		area := floats(p[1].A.Sub(p[0].A)).cross(floats(p[3].A.Sub(p[2].A))).length() / 2 / metre / metre
		require.Greater(t, area, 0.55-offset/2, "twist %v, offset %v", twist, offset)
	})
}

func TestTiltedCubeKeepsItsLowCorners(t *testing.T) {
	floor := at(geom.Box(q(5000), q(1), q(5000)), 0, -1, 0)
	for radians, want := range map[float64]int{0: 4, 0.01: 4, 0.05: 2, 0.7: 2} {
		b := at(cube, 4000, (math.Sin(radians)+math.Cos(radians))/2, -4000).turned(float3{0, 0, 1}, radians)
		m := manifold(b, floor, q(0.02))
		assert.Equal(t, want, m.Count, radians)
		assert.Equal(t, up.Neg(), m.Normal, radians)
	}
}

func TestCapsulesLieOnTwoPoints(t *testing.T) {
	log := geom.Capsule(q(0.25), q(1))
	flat := func(x, y, z float64) placed { return at(log, x, y, z).turned(float3{0, 0, 1}, math.Pi/2) }
	for name, c := range map[string]struct {
		a, b       placed
		separation float64
		want       []geom.Vec3
	}{
		"over both rims":  {at(cube, 0, 0, 0), flat(0, 0.75, 0), 0, []geom.Vec3{v(-.5, .5, 0), v(.5, .5, 0)}},
		"over one rim":    {at(cube, 0, 0, 0), flat(1, 0.75, 0), 0, []geom.Vec3{v(0, .5, 0), v(.5, .5, 0)}},
		"through the box": {at(cube, 0, 0, 0), flat(0, 0.25, 0), -0.5, []geom.Vec3{v(-.5, .5, 0), v(.5, .5, 0)}},
		"inside the box":  {at(geom.Box(q(4), q(2), q(4)), 0, 0, 0), flat(0, 1, 0), -1.25, []geom.Vec3{v(-1, 2, 0), v(1, 2, 0)}},
		"upright":         {at(cube, 0, 0, 0), at(log, 0, 1.75, 0), 0, []geom.Vec3{v(0, .5, 0)}},
		"side by side":    {at(log, 0, 0, 0), at(log, .5, .5, 0), 0, []geom.Vec3{v(0, -.5, 0), v(0, 1, 0)}},
		"end to end":      {at(log, 0, 0, 0), at(log, 0, 2.5, 0), 0, []geom.Vec3{v(0, 1, 0)}},
		"crossed":         {at(log, 0, 0, 0), flat(0, 0, .5), 0, []geom.Vec3{{}}},
	} {
		m := manifold(c.a, c.b, q(0.02))
		assert.ElementsMatch(t, c.want, anchorsOnA(m), name)
		assert.Equal(t, q(c.separation), m.Separation, name)
	}
	for _, axis := range []float3{{1, 0, 0}, {0, 0, 1}, {1, 0, 1}} {
		assert.Equal(t, 2, manifold(at(log, 0, 0, 0), at(log, .5, .5, 0).turned(axis, 0.005), q(0.02)).Count, axis)
	}
}

func TestCoincidentShapesArePartedByAWholeNormal(t *testing.T) {
	shapes := []geom.Shape{geom.Sphere(fixed.Half), geom.Capsule(fixed.Half, fixed.One), cube}
	for _, a := range shapes {
		for _, b := range shapes {
			m := manifold(at(a, 1, 2, 3), at(b, 1, 2, 3), 0)
			assert.Equal(t, 1.0, floatDir(m.Normal).length())
			assert.Equal(t, -fixed.One, m.Separation)
			assert.Positive(t, m.Count)
		}
	}
}
