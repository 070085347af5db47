package geom

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/fixed"
)

func Example() {
	pose := Transform{Position: V(10, 0, 0), Rotation: AxisAngle(V(0, 1, 0).Dir(), fixed.Pi/2)}
	fmt.Println(pose.Apply(V(0, 2, 0)), Reflect(V(30, -30, 0), V(0, 1, 0).Dir()))
	// Output: {10 2 0} {30 30 0}
}

type sampler struct{ fixed.Random }

// property runs a check on many samples from each drawn seed.
func property(t *testing.T, check func(t *rapid.T, s *sampler)) {
	rapid.Check(t, func(t *rapid.T) {
		s := sampler{fixed.Random{State: rapid.Uint64().Draw(t, "seed")}}
		for range 50 {
			check(t, &s)
		}
	})
}

// wide returns a vector whose parts have up to width bits, and often nearly all of them.
func (s *sampler) wide(width int) WideVec3 {
	down := 64 - width + s.IntN(2)*s.IntN(width)
	part := func() fixed.Wide { return fixed.Wide(s.Uint64()) >> down }
	return WideVec3{part(), part(), part()}
}

func (s *sampler) vec(width int) Vec3 {
	w := s.wide(width)
	return Vec3{fixed.Q(w.X), fixed.Q(w.Y), fixed.Q(w.Z)}
}

func (s *sampler) quat() Quat {
	v := s.wide(40)
	return NewQuat(v.X, v.Y, v.Z, s.wide(40).X)
}

func raws[T ~int32 | ~int64](scale float64, parts ...T) (out []float64) {
	for _, part := range parts {
		out = append(out, float64(part)*scale)
	}
	return out
}

func (a Vec3) raws() []float64 { return raws(1, a.X, a.Y, a.Z) }
func (q Quat) raws() []float64 { return raws(1, q.X, q.Y, q.Z, q.W) }

func norm(v []float64) (length float64) {
	for _, x := range v {
		length = math.Hypot(length, x)
	}
	return length
}

func TestLengthAndDirection(t *testing.T) {
	assert.Equal(t, fixed.Int(500), V(300, 400, 0).Length())
	assert.Equal(t, Dir{}, Vec3{}.Dir())
	property(t, func(t *rapid.T, s *sampler) {
		v, w := s.vec(32), s.wide(64)
		require.InDelta(t, min(norm(v.raws()), float64(fixed.Max)), float64(v.Length()), 0.50001)
		require.Equal(t, v.Wide().Dir(), v.Dir())
		if d, length := w.Dir(), norm(raws(1, w.X, w.Y, w.Z)); length > 0 {
			require.InDeltaSlice(t, raws(1<<30/length, w.X, w.Y, w.Z), raws(1, d.X, d.Y, d.Z), 2)
		}
		if w.Y > 0 {
			require.Equal(t, Dir{Y: -fixed.UnitOne}, WideVec3{Y: -w.Y}.Dir())
		}
	})
}

func TestTurn(t *testing.T) {
	assert.Equal(t, Unrotated(), Turn(WideVec3{}))
	assert.Equal(t, Unrotated(), AxisAngle(Dir{}, fixed.One))
	property(t, func(t *rapid.T, s *sampler) {
		for width, tolerance := range map[int]float64{32: 1, 33: 3, 39: 3} {
			v := s.wide(width)
			q := Turn(v)
			if length := norm(raws(1, v.X, v.Y, v.Z)); length > 0 {
				sin, cos := math.Sincos(length / (1 << 33))
				require.InDeltaSlice(t, append(raws(sin*(1<<30)/length, v.X, v.Y, v.Z), cos*(1<<30)), q.raws(), tolerance, v)
			}
			require.Equal(t, Quat{-q.X, q.Y, -q.Z, q.W}, Turn(WideVec3{-v.X, v.Y, -v.Z}))
		}
		require.InDelta(t, 1<<30, norm(Turn(s.wide(64)).raws()), 4)
	})
}

func TestRotationsAreRightHanded(t *testing.T) {
	quarter := AxisAngle(Dir{Z: fixed.UnitOne}, fixed.Pi/2)
	assert.InDeltaSlice(t, V(0, 1, 0).raws(), quarter.Rotate(V(1, 0, 0)).raws(), 1)
	assert.Equal(t, V(0, 0, 1).Wide(), V(1, 0, 0).Cross(V(0, 1, 0)))
}

func TestTransformsCompose(t *testing.T) {
	property(t, func(t *rapid.T, s *sampler) {
		a, b, p := Transform{s.vec(26), s.quat()}, Transform{s.vec(26), s.quat()}, s.vec(26)
		require.InDeltaSlice(t, a.Apply(b.Apply(p)).raws(), a.Mul(b).Apply(p).raws(), 4)
		require.InDeltaSlice(t, p.raws(), a.Inverse().Apply(a.Apply(p)).raws(), 4)
		f, d := a.Frame(), p.Dir()
		require.InDeltaSlice(t, p.raws(), f.ToLocal(f.ToWorld(p)).raws(), 2)
		require.InDeltaSlice(t, f.Axes.ToWorld(p).raws(), f.Axes.DirToWorld(d).Times(p.Length()).raws(), 2)
		require.InDeltaSlice(t, f.Axes.ToLocal(p).raws(), f.Axes.DirToLocal(d).Times(p.Length()).raws(), 2)
		require.InDeltaSlice(t, p.raws(), Reflect(Reflect(p, f.Axes.X), f.Axes.X).raws(), 2)
	})
}

func TestLongChainsKeepTheirLength(t *testing.T) {
	var s sampler
	q, step := Unrotated(), Turn(s.wide(30))
	for range 100000 {
		q = step.Mul(q)
	}
	assert.InDelta(t, 1<<30, norm(q.raws()), 2)
	assert.Equal(t, q, q.Normalised())
}

func TestWideRotationRoundsOnceAndSaturates(t *testing.T) {
	along := func(v WideVec3, d Dir) fixed.Wide {
		term := func(a fixed.Wide, b fixed.Unit) *big.Int {
			return new(big.Int).Mul(big.NewInt(int64(a)), big.NewInt(int64(b)))
		}
		sum := term(v.X, d.X)
		sign := fixed.Wide(sum.Add(sum, term(v.Y, d.Y)).Add(sum, term(v.Z, d.Z)).Sign())
		if !sum.Abs(sum).Add(sum, big.NewInt(1<<29)).Rsh(sum, 30).IsInt64() {
			return sign * fixed.WideMax
		}
		return sign * fixed.Wide(sum.Int64())
	}
	property(t, func(t *rapid.T, s *sampler) {
		q, v := s.quat(), s.wide(64)
		b, back := q.Basis(), q.Inverse().Basis()
		want := WideVec3{along(v, b.X), along(v, b.Y), along(v, b.Z)}
		require.Equal(t, want, b.WideToLocal(v))
		require.Equal(t, want, back.WideToWorld(v))
	})
}

func TestShapeBoundsHoldEveryCorner(t *testing.T) {
	property(t, func(t *rapid.T, s *sampler) {
		box, f := Box(s.Between(1, 1<<28), s.Between(1, 1<<20), s.Between(1, 1<<10)), Transform{s.vec(30), s.quat()}.Frame()
		corners := Bounds{f.Origin, f.Origin}
		for i := range fixed.Q(8) {
			p := f.ToWorld(Vec3{box.Half.X * (i&1*2 - 1), box.Half.Y * (i&2 - 1), box.Half.Z * (i&4/2 - 1)})
			corners = corners.Union(Bounds{p, p})
		}
		got := box.Bounds(&f)
		require.True(t, got.Contains(corners) && corners.Grow(1).Contains(got))
	})
	unitBox := Bounds{Max: V(1, 1, 1)}
	assert.True(t, unitBox.Overlaps(Bounds{V(1, 1, 1), V(2, 2, 2)}))
	assert.False(t, unitBox.Overlaps(Bounds{V(1, 2, 1), V(2, 2, 2)}))
	assert.Equal(t, Bounds{V(-2, 0, 0), V(1, 4, 1)}, unitBox.Sweep(V(-2, 3, 0)))
}

func BenchmarkGeometry(b *testing.B) {
	var s sampler
	v, w, q := s.vec(26), s.wide(29), s.quat()
	basis := q.Basis()
	run := func(name string, call func()) {
		b.Run(name, func(b *testing.B) {
			for range b.N {
				call()
			}
		})
	}
	var out struct {
		d Dir
		v Vec3
		w WideVec3
		q Quat
		b Basis
	}
	run("Length", func() { out.v.X = v.Length() })
	run("Dir", func() { out.d = v.Dir() })
	run("Turn", func() { out.q = Turn(w) })
	run("QuatMul", func() { out.q = q.Mul(q) })
	run("Basis", func() { out.b = q.Basis() })
	run("ToWorld", func() { out.v = basis.ToWorld(v) })
	run("WideToWorld", func() { out.w = basis.WideToWorld(w) })
}
