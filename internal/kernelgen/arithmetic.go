package main

import (
	"fmt"

	"github.com/carom/carom/internal/kernelgen/lanes"
)

type vector [3]lanes.Narrow

func eachAxis(part func(axis int) lanes.Narrow) vector { return vector{part(0), part(1), part(2)} }

// loader is a record or a batch.
type loader interface {
	Load(path string) lanes.Narrow
}

func axisPath(path string, axis int) string { return fmt.Sprintf("%s.%c", path, "XYZ"[axis]) }

func loadVector(from loader, path string) vector {
	return eachAxis(func(i int) lanes.Narrow { return from.Load(axisPath(path, i)) })
}

func (a vector) dot(b vector) lanes.Wide {
	return a[0].Mul(b[0]).Add(a[1].Mul(b[1])).Add(a[2].Mul(b[2]))
}

// cross returns one part of a×b.
func (a vector) cross(b vector, axis int) lanes.Wide {
	i, j := (axis+1)%3, (axis+2)%3
	return a[i].Mul(b[j]).Sub(a[j].Mul(b[i]))
}

func clamp(x, low, high lanes.Narrow) lanes.Narrow { return x.Max(low).Min(high) }

func least(values []lanes.Narrow) lanes.Narrow {
	smallest := values[0]
	for _, x := range values[1:] {
		smallest = smallest.Min(x)
	}
	return smallest
}

// constant returns x with that many fraction bits.
func constant(k *lanes.Kernel, x float64, bits int) lanes.Narrow {
	return k.Const(int32(x * float64(int64(1)<<bits)))
}

// reciprocalOfMantissa returns 1/x with 29 fraction bits, for x in [½, 1] with 30. The seed 48/17 − 32x/17
// is right to 4 bits, and each of Newton's steps doubles that. The result is never too large.
func reciprocalOfMantissa(k *lanes.Kernel, x lanes.Narrow, steps int) lanes.Narrow {
	y := constant(k, 48.0/17, 29).Sub(x.Mul(constant(k, 32.0/17, 29)).Floor(30))
	for range steps {
		y = y.Mul(constant(k, 2, 29).Sub(x.Mul(y).Floor(30))).Floor(29)
	}
	return y
}

// reciprocal returns 1/x to 16 bits. x has `in` fraction bits and is under 2³⁰ raw; the result has `out`, and must not be above 2³⁰ raw.
func reciprocal(k *lanes.Kernel, x lanes.Narrow, in, out int) lanes.Narrow {
	length := x.BitLen()
	y := reciprocalOfMantissa(k, x.ShlBy(k.Const(30).Sub(length)), 2)
	return y.ShrBy(length.Add(k.Const(int32(29 - in - out))))
}

// inverseRootOfMantissa returns 1/√x with 28 fraction bits, right to 13, for x in [¼, 2] with 28.
// The seed is a parabola through the whole range, right to 3 bits. The result is never too large.
func inverseRootOfMantissa(k *lanes.Kernel, x lanes.Narrow) lanes.Narrow {
	slope := x.Mul(constant(k, 0.47908, 28)).Floor(28).Sub(constant(k, 1.71222, 28))
	y := x.Mul(slope).Floor(28).Add(constant(k, 2.24474, 28))
	for range 2 {
		y = y.Mul(constant(k, 3, 28).Sub(x.Mul(y).Floor(28).Mul(y).Floor(28))).Floor(29)
	}
	return y
}

// withinDisc shortens (x, y) to length radius if it is longer. All three lie within ±2³⁰, raw.
func withinDisc(k *lanes.Kernel, x, y, radius lanes.Narrow) (lanes.Narrow, lanes.Narrow) {
	// Scaled so that the largest of the three is in [½, 1), a vector that needs shortening has a square in [¼, 2).
	up := k.Const(30).Sub(x.Abs().Max(y.Abs()).Max(radius).BitLen())
	a, b, r := x.ShlBy(up), y.ShlBy(up), radius.ShlBy(up)
	square, limit := a.Mul(a).Add(b.Mul(b)).Floor(32), r.Mul(r).Floor(32)
	scale := inverseRootOfMantissa(k, square.Max(constant(k, 0.25, 28))).Mul(r).Floor(29)
	scale = square.Greater(limit).Select(scale, constant(k, 1, 29))
	return x.Mul(scale).Round(29), y.Mul(scale).Round(29)
}

// root returns √x with half of x's fraction bits, right to 12 bits, for 0 ≤ x < 2²⁹ raw; it is scaled up by 2⁸.
func root(k *lanes.Kernel, x lanes.Narrow) lanes.Narrow {
	x = x.Max(k.Const(1))
	half := k.Const(29).Sub(x.BitLen()).Sar(1)
	m := x.ShlBy(half.Shl(1))
	return m.Mul(inverseRootOfMantissa(k, m)).Floor(32).ShrBy(half.Add(k.Const(2)))
}
