package collide_test

import (
	"math/big"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// The oracle of this file is exact. A sweep is the path of a point towards the Minkowski sum of the
// two spines, a zonotope, and its distance is found with no rounding and no roots. Lengths are integers
// with 76 fraction bits, so that a point at any Unit of time is one too.

type big3 [3]*big.Int

func bigs(x, y, z int64) big3 { return big3{big.NewInt(x), big.NewInt(y), big.NewInt(z)} }

func product(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }

func (v big3) plus(w big3, k int64) (sum big3) {
	for i := range sum {
		sum[i] = product(w[i], big.NewInt(k))
		sum[i].Add(sum[i], v[i])
	}
	return sum
}

func (v big3) times(k int64) big3 { return v.plus(v, k-1) }

func (v big3) dot(w big3) *big.Int {
	sum := product(v[0], w[0])
	return sum.Add(sum, product(v[1], w[1])).Add(sum, product(v[2], w[2]))
}

func (v big3) cross(w big3) (c big3) {
	for i := range c {
		j, k := (i+1)%3, (i+2)%3
		c[i] = product(v[j], w[k])
		c[i].Sub(c[i], product(v[k], w[j]))
	}
	return c
}

func (v big3) zero() bool { return v[0].Sign() == 0 && v[1].Sign() == 0 && v[2].Sign() == 0 }

// zonotope is all sums of its generators, each weighted from −1 to 1, about a centre.
type zonotope struct {
	centre     big3
	generators []big3
}

func (z zonotope) with(generator big3) zonotope {
	if !generator.zero() {
		z.generators = append(z.generators[:len(z.generators):len(z.generators)], generator)
	}
	return z
}

// withSpine adds the spine of p, with a box's faces moved in by shrink raw units.
func (z zonotope) withSpine(p placed, shrink int64) zonotope {
	for i, axis := range []geom.Dir{p.frame.Axes.X, p.frame.Axes.Y, p.frame.Axes.Z} {
		half := int64([]fixed.Q{p.shape.Half.X, p.shape.Half.Y, p.shape.Half.Z}[i])
		if p.shape.Kind == geom.BoxKind {
			half -= shrink
		}
		z = z.with(bigs(int64(axis.X), int64(axis.Y), int64(axis.Z)).times(half << 30))
	}
	return z
}

// clears reports whether the zonotope is more than distance from the origin, by finding an axis that shows it.
// The best axis is square to a face, or runs to the origin from an edge or a corner.
func (z zonotope) clears(distance *big.Int) bool {
	shows := func(axis big3) bool {
		gap := new(big.Int).Abs(z.centre.dot(axis))
		for _, g := range z.generators {
			reach := g.dot(axis)
			gap.Sub(gap, reach.Abs(reach))
		}
		return gap.Sign() > 0 && product(gap, gap).Cmp(product(product(distance, distance), axis.dot(axis))) > 0
	}
	for i, g := range z.generators {
		for _, h := range z.generators[:i] {
			if shows(g.cross(h)) {
				return true
			}
		}
	}
	for signs := range 1 << len(z.generators) {
		corner := z.centre
		for i, g := range z.generators {
			corner = corner.plus(g, int64(signs>>i&1*2-1))
		}
		if shows(corner) {
			return true
		}
		for i, g := range z.generators {
			if signs>>i&1 == 0 && shows(g.cross(corner).cross(g)) {
				return true
			}
		}
	}
	return false
}

// passes reports whether moving, made fatter by grow raw units, stays clear of target from one time to another.
func (c cast) passes(from, to fixed.Unit, grow int64) bool {
	point := func(v geom.Vec3) big3 { return bigs(int64(v.X), int64(v.Y), int64(v.Z)) }
	halfPath := point(c.motion).times(1 << 29)
	z := zonotope{centre: point(c.moving.frame.Origin).plus(point(c.target.frame.Origin), -1).times(1<<60).plus(halfPath, int64(from)+int64(to))}
	// What the radii cannot give up comes off the target's faces.
	radii := int64(c.moving.shape.Radius+c.target.shape.Radius) + grow
	radii, shrink := max(radii, 0), max(-radii, 0)
	z = z.withSpine(c.moving, 0).withSpine(c.target, shrink).with(halfPath.times(int64(to - from)))
	return z.clears(new(big.Int).Lsh(big.NewInt(radii), 60))
}
