package collide_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// The oracles of this file work by brute force in float64, with lengths in raw units.

const metre = float64(fixed.One)

type float3 [3]float64

func floats(v geom.Vec3) float3 { return float3{float64(v.X), float64(v.Y), float64(v.Z)} }

func floatDir(d geom.Dir) float3 { return float3{d.X.Float64(), d.Y.Float64(), d.Z.Float64()} }

func (v float3) plus(w float3, k float64) float3 {
	return float3{v[0] + k*w[0], v[1] + k*w[1], v[2] + k*w[2]}
}

func (v float3) times(k float64) float3 { return float3{}.plus(v, k) }

func (v float3) dot(w float3) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

func (v float3) cross(w float3) float3 {
	return float3{v[1]*w[2] - v[2]*w[1], v[2]*w[0] - v[0]*w[2], v[0]*w[1] - v[1]*w[0]}
}

func (v float3) length() float64 { return math.Sqrt(v.dot(v)) }

func (v float3) vec3() geom.Vec3 {
	return geom.Vec3{X: fixed.Q(math.Round(v[0])), Y: fixed.Q(math.Round(v[1])), Z: fixed.Q(math.Round(v[2]))}
}

// placed is a shape and its pose.
type placed struct {
	shape geom.Shape
	frame geom.Frame
}

func (p placed) String() string { return fmt.Sprintf("%v %v", p.shape, p.frame) }

// solid is a placed shape in floats.
type solid struct {
	origin, half float3
	axes         [3]float3
	radius       float64
}

func (p placed) solid() solid {
	b := p.frame.Axes
	return solid{floats(p.frame.Origin), floats(p.shape.Half), [3]float3{floatDir(b.X), floatDir(b.Y), floatDir(b.Z)}, float64(p.shape.Radius)}
}

func (s solid) moved(by float3, k float64) solid {
	s.origin = s.origin.plus(by, k)
	return s
}

func (s *solid) point(local float3) float3 {
	return s.origin.plus(s.axes[0], local[0]).plus(s.axes[1], local[1]).plus(s.axes[2], local[2])
}

// spineReach returns how far the spine extends from the origin in direction n.
func (s *solid) spineReach(n float3) (reach float64) {
	for i, axis := range s.axes {
		reach += s.half[i] * math.Abs(axis.dot(n))
	}
	return reach
}

// spineDistance is negative inside a box.
func (s *solid) spineDistance(p float3) float64 {
	p = p.plus(s.origin, -1)
	var outside float3
	inside := math.Inf(-1)
	for i, axis := range s.axes {
		gap := math.Abs(axis.dot(p)) - s.half[i]
		outside[i], inside = max(gap, 0), max(inside, gap)
	}
	return outside.length() + min(inside, 0)
}

func gapAlong(a, b solid, n float3) float64 {
	return b.origin.plus(a.origin, -1).dot(n) - a.spineReach(n) - b.spineReach(n) - a.radius - b.radius
}

// minimise returns where on [low, high] the convex function f is least.
func minimise(low, high float64, f func(float64) float64) float64 {
	const golden = 0.6180339887498949
	left, right := high-golden*(high-low), low+golden*(high-low)
	atLeft, atRight := f(left), f(right)
	for range 56 {
		if atLeft < atRight {
			high, right, atRight = right, left, atLeft
			left = high - golden*(high-low)
			atLeft = f(left)
		} else {
			low, left, atLeft = left, right, atRight
			right = low + golden*(high-low)
			atRight = f(right)
		}
	}
	return left
}

// trueDistance returns the distance between a and b, or minus the least move that parts them.
func trueDistance(a, b solid) float64 {
	axes := append(a.axes[:3:3], b.axes[:]...)
	for _, u := range a.axes {
		for _, v := range b.axes {
			if n := u.cross(v); n.length() > 1e-12 {
				axes = append(axes, n.times(1/n.length()))
			}
		}
	}
	best := math.Inf(-1)
	for _, n := range axes {
		best = max(best, gapAlong(a, b, n), gapAlong(a, b, n.times(-1)))
	}
	if best+a.radius+b.radius <= 0 {
		return best
	}
	return min(edgesTo(a, b), edgesTo(b, a)) - a.radius - b.radius
}

func edgesTo(a, b solid) float64 {
	least := b.spineDistance(a.origin)
	for edge := range 12 {
		k, local := edge/4, a.half
		i, j := (k+1)%3, (k+2)%3
		if local[k] == 0 || edge > 4 && local[i] == 0 {
			continue
		}
		local[i] *= float64(edge&1*2 - 1)
		local[j] *= float64(edge&2 - 1)
		local[k] = 0
		middle := a.point(local)
		distance := func(t float64) float64 { return b.spineDistance(middle.plus(a.axes[k], t)) }
		least = min(least, distance(minimise(-a.half[k], a.half[k], distance)))
	}
	return least
}

// tolerance is the error allowed for a pair: rounding, and the precision of its frames.
func tolerance(a, b solid) float64 {
	return 2 + (a.half.length()+b.half.length()+a.origin.plus(b.origin, -1).length())/(1<<26)
}

// dice makes shapes and poses across the supported range, favouring the aligned and nearly aligned.
type dice struct{ *rand.Rand }

// forAll checks a property on a batch of cases for each seed that rapid draws.
func forAll(t *testing.T, batch int, property func(*rapid.T, dice)) {
	if testing.Short() {
		batch = batch/10 + 1
	}
	rapid.Check(t, func(t *rapid.T) {
		d := dice{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))}
		for range batch {
			property(t, d)
		}
	})
}

func (d dice) between(low, high float64) float64 { return low * math.Pow(high/low, d.Float64()) }

func (d dice) signed() float64 { return 2*d.Float64() - 1 }

func (d dice) direction() float3 {
	v := float3{d.NormFloat64(), d.NormFloat64(), d.NormFloat64()}
	return v.times(1 / v.length())
}

func (d dice) kind() geom.ShapeKind { return geom.SphereKind + geom.ShapeKind(d.IntN(3)) }

// shape returns a shape with half extents from low to high metres.
func (d dice) shape(kind geom.ShapeKind, low, high float64) geom.Shape {
	size := func() fixed.Q { return fixed.Q(d.between(low, high) * metre) }
	switch kind {
	case geom.SphereKind:
		return geom.Sphere(size())
	case geom.CapsuleKind:
		return geom.Capsule(size()/2+1, size())
	default:
		return geom.Box(size(), size(), size())
	}
}

func quat(v float3, w float64) geom.Quat {
	wide := func(x float64) fixed.Wide { return fixed.Wide(x * (1 << 50)) }
	return geom.NewQuat(wide(v[0]), wide(v[1]), wide(v[2]), wide(w))
}

func (d dice) anyRotation() geom.Quat { return quat(d.direction(), 0.6*d.NormFloat64()) }

func (d dice) rotation() geom.Quat {
	if d.IntN(3) == 0 {
		return d.anyRotation()
	}
	var axis float3
	axis[d.IntN(3)] = 1
	q := [...]geom.Quat{geom.Unrotated(), quat(axis, 1), quat(axis, d.NormFloat64())}[d.IntN(3)]
	if d.IntN(2) == 0 {
		q = q.Mul(quat(d.direction().times(d.between(1e-9, 0.1)), 1))
	}
	return q
}

// surfacePoint returns a point of the spine of s, often on an edge or corner, and an outward normal there.
func (d dice) surfacePoint(s solid) (point, normal float3) {
	var local float3
	first := d.IntN(3)
	for i, half := range s.half {
		local[i] = half * d.signed()
		if i == first || d.IntN(3) == 0 {
			side := float64(d.IntN(2)*2 - 1)
			local[i], normal = half*side, normal.plus(s.axes[i], side*d.between(0.01, 1))
		}
	}
	return s.point(local), normal.times(1 / normal.length())
}

// nearPair returns two shapes that are mostly close to touching, and sometimes far apart or deep in each other.
func (d dice) nearPair(first, second geom.ShapeKind) (a, b placed) {
	sizes := [...][4]float64{{0.2, 1, 0.2, 1}, {0.005, 0.02, 0.005, 0.02}, {0.005, 50, 0.005, 50}, {0.001, 2800, 0.005, 50}, {0.001, 5000, 0.1, 1}}[d.IntN(5)]
	a.shape, b.shape = d.shape(first, sizes[0], sizes[1]), d.shape(second, sizes[2], sizes[3])
	if first == second && sizes[1] < 100 && d.IntN(4) == 0 {
		b.shape = a.shape
	}
	turn := d.rotation()
	a.frame.Axes, b.frame.Axes = turn.Basis(), turn.Mul(d.rotation()).Basis()
	a.frame.Origin = float3{d.signed(), d.signed(), d.signed()}.times(7000 * metre).vec3()
	sa, sb := a.solid(), b.solid()
	point, normal := d.surfacePoint(sa)
	centre := point.plus(normal, sa.radius+sb.radius+sb.spineReach(normal))
	switch d.IntN(12) {
	case 0:
		a.frame.Origin = float3{d.signed(), 1, 1}.times(-16000 * metre).vec3()
		centre = float3{1, 1, d.signed()}.times(16000 * metre)
	case 1:
		centre = sa.point(float3{float64(d.IntN(3)-1) * sa.half[0], float64(d.IntN(2)) * sa.half[1]})
	case 2:
		centre = point.plus(d.direction(), d.Float64()*sb.half.length())
	case 3:
		centre = sa.origin.plus(sa.axes[0], sa.half[0]+sa.radius+sb.radius+sb.spineReach(sa.axes[0])+4*d.signed())
	default:
		// Close the gap that the support planes leave, and then miss by a little either way.
		sb.origin = centre
		for range d.IntN(4) {
			sb = sb.moved(normal, -trueDistance(sa, sb))
		}
		centre = sb.origin.plus(normal, d.signed()*d.between(0.5, 3000))
	}
	b.frame.Origin = centre.vec3()
	if d.IntN(2) == 0 {
		return b, a
	}
	return a, b
}

func q(metres float64) fixed.Q { return fixed.Q(math.Round(metres * metre)) }

func v(x, y, z float64) geom.Vec3 { return geom.Vec3{X: q(x), Y: q(y), Z: q(z)} }

func at(shape geom.Shape, x, y, z float64) placed {
	return placed{shape, geom.Frame{Origin: v(x, y, z), Axes: geom.Unrotated().Basis()}}
}

func (p placed) turned(axis float3, radians float64) placed {
	p.frame.Axes = quat(axis.times(math.Sin(radians/2)/axis.length()), math.Cos(radians/2)).Basis()
	return p
}

var (
	cube = geom.Box(fixed.Half, fixed.Half, fixed.Half)
	up   = geom.Dir{Y: fixed.UnitOne}
)
