package collide_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

type cast struct {
	moving, target placed
	motion         geom.Vec3
}

func (c cast) String() string {
	return fmt.Sprintf("moving %v\ntarget %v\nmotion %d", c.moving, c.target, c.motion)
}

func (c cast) upTo(limit fixed.Unit) (collide.Impact, bool) {
	return collide.Sweep(&c.moving.shape, &c.moving.frame, c.motion, &c.target.shape, &c.target.frame, limit)
}

func (c cast) run() (collide.Impact, bool) { return c.upTo(fixed.UnitOne) }

// cast returns a sweep through a pose near the target, often grazing it, from near or very far.
func (d dice) cast(moving geom.ShapeKind) (c cast) {
	for c.moving.shape.Kind != moving {
		c.moving, c.target = d.nearPair(d.kind(), d.kind())
	}
	if moving == geom.SphereKind && d.IntN(3) == 0 {
		point, normal := d.surfacePoint(c.target.solid())
		c.moving.shape.Radius = fixed.Q(d.IntN(2) * d.IntN(12))
		c.moving.frame.Origin = point.plus(normal, float64(c.target.shape.Radius)+d.signed()*d.between(0.1, 100)).vec3()
	}
	heading := d.direction()
	switch d.IntN(4) {
	case 0:
		heading = c.target.solid().axes[d.IntN(3)]
	case 1:
		n := floatDir(closest(c.target, c.moving).Normal)
		heading = heading.plus(n, -heading.dot(n)-d.between(1e-7, 0.1))
	}
	path, through := heading.times(d.between(0.001, 32000)*metre/heading.length()), floats(c.moving.frame.Origin)
	from := through.plus(path, -float64(min(d.IntN(8), 1))*1.1*d.Float64())
	for i := range from {
		from[i] = max(min(from[i], 16000*metre), -16000*metre)
	}
	c.moving.frame.Origin, c.motion = from.vec3(), path.vec3()
	return c
}

func checkAgainstExactOracle(t *rapid.T, d dice, c cast) {
	impact, hit := c.run()
	moving, target, path := c.moving.solid(), c.target.solid(), floats(c.motion)
	slack := tolerance(moving, target) - 1 + path.length()/(1<<29)
	rounding := int64(math.Ceil(slack))
	check := func(ok bool, what string, values ...any) {
		if !ok {
			t.Fatalf("%s %v\n%v\n%d %v, slack %.2f", what, values, c, impact, hit, slack)
		}
	}
	const touching = float64(collide.Touching)
	start := trueDistance(target, moving)
	if !hit {
		// It may have skimmed the surface, or slid along from a start inside.
		if start > -touching {
			check(c.passes(0, fixed.UnitOne, -rounding-int64(touching)), "it slipped through")
		} else {
			check(trueDistance(target, moving.moved(path, 1)) > start-slack-touching, "it went deeper")
		}
		if start > touching+slack && !c.skimsAFace(slack) {
			check(c.passes(0, fixed.UnitOne, -rounding), "it cut a corner")
		}
		return
	}
	n, there := floatDir(impact.Normal), moving.moved(path, impact.Time.Float64())
	check(math.Abs(n.length()-1) < 1e-7, "the normal is not of length 1")
	check(path.dot(n) < path.length()/(1<<27), "it does not approach")
	if impact.Time == 0 {
		check(start <= touching+slack, "it is not touching")
		check(gapAlong(target, there, n) >= start-touching-slack, "the normal is wrong")
	} else {
		check(start > touching-slack, "it was touching")
		check(c.passes(0, impact.Time, -rounding), "it went in")
		check(!c.passes(impact.Time, impact.Time, rounding), "it stopped short")
		check(math.Abs(gapAlong(target, there, n)) <= slack, "the normal is wrong", gapAlong(target, there, n))
	}
	limit := impact.Time + fixed.Unit(d.IntN(3)-1)
	limited, stillHit := c.upTo(limit)
	check(stillHit == (limit >= impact.Time) && (!stillHit || limited == impact), "the limit changed the impact", limit)

	shift := c.target.frame.Origin.Scale(fixed.Unit(d.Int32N(1 << 24)))
	c.moving.frame.Origin, c.target.frame.Origin = c.moving.frame.Origin.Sub(shift), c.target.frame.Origin.Sub(shift)
	shifted, _ := c.run()
	check(shifted == impact, "moving both shapes changed the result")
}

// skimsAFace reports whether one shape, not a ray, starts touching the plane of a face of the other.
func (c cast) skimsAFace(slack float64) bool {
	for _, p := range [][2]placed{{c.moving, c.target}, {c.target, c.moving}} {
		box, other := p[0].solid(), p[1].solid()
		for _, n := range box.axes {
			gap := max(gapAlong(box, other, n), gapAlong(other, box, n))
			if p[0].shape.Kind == geom.BoxKind && p[1].shape.InnerRadius() > 0 && math.Abs(gap) <= float64(collide.Touching)+slack {
				return true
			}
		}
	}
	return false
}

func TestSphereSweepsAgreeWithExactOracle(t *testing.T) {
	forAll(t, 40, func(t *rapid.T, d dice) { checkAgainstExactOracle(t, d, d.cast(geom.SphereKind)) })
}

func TestCapsuleAndBoxSweepsAgreeWithExactOracle(t *testing.T) {
	forAll(t, 4, func(t *rapid.T, d dice) {
		checkAgainstExactOracle(t, d, d.cast(geom.CapsuleKind))
		checkAgainstExactOracle(t, d, d.cast(geom.BoxKind))
	})
}
