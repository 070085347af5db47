package collide_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func closest(a, b placed) collide.Gap { return collide.Closest(&a.shape, &a.frame, &b.shape, &b.frame) }

func TestClosestAgreesWithBruteForce(t *testing.T) {
	forAll(t, 100, func(t *rapid.T, d dice) {
		a, b := d.nearPair(d.kind(), d.kind())
		if a.shape.Kind == geom.SphereKind && d.IntN(4) == 0 {
			a.shape.Radius = 0
		}
		gap := closest(a, b)
		sa, sb := a.solid(), b.solid()
		distance, n, slack := trueDistance(sa, sb), floatDir(gap.Normal), tolerance(sa, sb)
		near := func(got, want, slack float64, what string) {
			if math.Abs(got-want) > slack {
				t.Fatalf("%s is %.2f, not %.2f ± %.2f\na %v\nb %v\n%d", what, got, want, slack, a, b, gap)
			}
		}
		near(float64(gap.Distance), min(distance, float64(fixed.Max)), slack, "the distance")
		near(gapAlong(sa, sb, n), distance, slack, "the gap along the normal")
		near(sa.spineDistance(floats(gap.A).plus(n, -sa.radius)), 0, 2*slack, "A's distance from a")
		near(sb.spineDistance(floats(gap.B).plus(n, sb.radius)), 0, 2*slack, "B's distance from b")
		near(floats(gap.A).plus(n, distance).plus(floats(gap.B), -1).length(), 0, 2*slack, "B's distance from the normal through A")
	})
}

func TestSunkSphereReportsItsDepth(t *testing.T) {
	floor := at(geom.Box(q(50), q(1), q(50)), 0, -1, 0)
	want := collide.Gap{Distance: -q(0.1), Normal: up, A: v(3, 0, 4), B: v(3, -0.1, 4)}
	assert.Equal(t, want, closest(floor, at(geom.Sphere(fixed.Half), 3, 0.4, 4)))
}
