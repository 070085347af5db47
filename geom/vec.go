// Package geom is carom's 3D geometry: vectors, directions, rotations, transforms, bounds and shapes.
// Lengths are Q16.16 metres; directions and rotations have 30 fraction bits. Y is up, and axes are right-handed.
package geom

import (
	"math/bits"

	"github.com/carom/carom/fixed"
)

// Vec3 is a point, displacement or velocity. Add, Sub and Neg wrap as the operators do; the rest round once and saturate.
type Vec3 struct{ X, Y, Z fixed.Q }

// V returns the vector with these whole-number parts.
func V(x, y, z int) Vec3 { return Vec3{fixed.Int(x), fixed.Int(y), fixed.Int(z)} }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a − b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns −a.
func (a Vec3) Neg() Vec3 { return Vec3{-a.X, -a.Y, -a.Z} }

// Mul returns a·s.
func (a Vec3) Mul(s fixed.Q) Vec3 { return Vec3{a.X.Mul(s), a.Y.Mul(s), a.Z.Mul(s)} }

// Div returns a/s.
func (a Vec3) Div(s fixed.Q) Vec3 { return Vec3{a.X.Div(s), a.Y.Div(s), a.Z.Div(s)} }

// Scale returns a·u.
func (a Vec3) Scale(u fixed.Unit) Vec3 { return Vec3{a.X.Scale(u), a.Y.Scale(u), a.Z.Scale(u)} }

// Dot returns a·b exactly, provided that |a||b| < 2³¹.
func (a Vec3) Dot(b Vec3) fixed.Wide {
	return fixed.Wide(int64(a.X)*int64(b.X) + int64(a.Y)*int64(b.Y) + int64(a.Z)*int64(b.Z))
}

// Cross returns a×b exactly.
func (a Vec3) Cross(b Vec3) WideVec3 {
	return WideVec3{
		fixed.Wide(int64(a.Y)*int64(b.Z) - int64(a.Z)*int64(b.Y)),
		fixed.Wide(int64(a.Z)*int64(b.X) - int64(a.X)*int64(b.Z)),
		fixed.Wide(int64(a.X)*int64(b.Y) - int64(a.Y)*int64(b.X)),
	}
}

// Length returns |a|, correctly rounded.
func (a Vec3) Length() fixed.Q { return fixed.Saturate(int64(fixed.Root(uint64(a.Dot(a))))) }

// Along returns the length of a in direction d.
func (a Vec3) Along(d Dir) fixed.Q { return rounded(a.along(d)) }

// rounded rounds and saturates a sum with 46 fraction bits. It is spelled out so that callers inline.
func rounded(sum int64) fixed.Q {
	return fixed.Q(max(min((sum+1<<29+sum>>63)>>30, int64(fixed.Max)), int64(fixed.Min)))
}

// along is Along before rounding, with 46 fraction bits.
func (a Vec3) along(d Dir) int64 {
	return int64(a.X)*int64(d.X) + int64(a.Y)*int64(d.Y) + int64(a.Z)*int64(d.Z)
}

// Dir returns the direction of a, or the zero Dir if a is zero.
func (a Vec3) Dir() Dir {
	n := normalised(int64(a.X), int64(a.Y), int64(a.Z), 0)
	return Dir{n.X, n.Y, n.Z}
}

// Wide returns a exactly.
func (a Vec3) Wide() WideVec3 { return WideVec3{a.X.Wide(), a.Y.Wide(), a.Z.Wide()} }

// Reflect returns v mirrored in the plane whose normal is n.
func Reflect(v Vec3, n Dir) Vec3 {
	into := v.along(n)
	part := func(v fixed.Q, n fixed.Unit) fixed.Q {
		return fixed.Saturate(int64(v) - fixed.MulShift(into, int64(n), 59))
	}
	return Vec3{part(v.X, n.X), part(v.Y, n.Y), part(v.Z, n.Z)}
}

// Dir is a direction: a vector of length 1.
type Dir struct{ X, Y, Z fixed.Unit }

// Neg returns the opposite direction.
func (d Dir) Neg() Dir { return Dir{-d.X, -d.Y, -d.Z} }

// Times returns the vector of that length in direction d.
func (d Dir) Times(length fixed.Q) Vec3 {
	return Vec3{rounded(int64(length) * int64(d.X)), rounded(int64(length) * int64(d.Y)), rounded(int64(length) * int64(d.Z))}
}

// Dot returns the cosine of the angle between d and e.
func (d Dir) Dot(e Dir) fixed.Unit {
	return unit(int64(d.X)*int64(e.X) + int64(d.Y)*int64(e.Y) + int64(d.Z)*int64(e.Z))
}

// Cross returns d×e, whose length is the sine of the angle between them.
func (d Dir) Cross(e Dir) Dir {
	return Dir{
		unit(int64(d.Y)*int64(e.Z) - int64(d.Z)*int64(e.Y)),
		unit(int64(d.Z)*int64(e.X) - int64(d.X)*int64(e.Z)),
		unit(int64(d.X)*int64(e.Y) - int64(d.Y)*int64(e.X)),
	}
}

// unit rounds a sum of products of Units, which is at most 1 by Cauchy-Schwarz.
func unit(sum int64) fixed.Unit { return fixed.Unit((sum + 1<<29 + sum>>63) >> 30) }

// WideVec3 is a vector of Q32.32 numbers: a force, an impulse or a torque.
type WideVec3 struct{ X, Y, Z fixed.Wide }

// Add returns a + b.
func (a WideVec3) Add(b WideVec3) WideVec3 { return WideVec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a − b.
func (a WideVec3) Sub(b WideVec3) WideVec3 { return WideVec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Mul returns a·s.
func (a WideVec3) Mul(s fixed.Wide) WideVec3 { return WideVec3{a.X.Mul(s), a.Y.Mul(s), a.Z.Mul(s)} }

// Div returns a/s.
func (a WideVec3) Div(s fixed.Wide) WideVec3 { return WideVec3{a.X.Div(s), a.Y.Div(s), a.Z.Div(s)} }

// Vec3 returns a rounded and saturated.
func (a WideVec3) Vec3() Vec3 { return Vec3{a.X.Q(), a.Y.Q(), a.Z.Q()} }

// Dir returns the direction of a, or the zero Dir if a is zero.
func (a WideVec3) Dir() Dir {
	n := normalised(int64(a.X), int64(a.Y), int64(a.Z), 0)
	return Dir{n.X, n.Y, n.Z}
}

// huge reports whether a has a part of 2⁶² raw units or more, so that its length may not fit.
func (a WideVec3) huge() bool { return (a.X+1<<62)|(a.Y+1<<62)|(a.Z+1<<62) < 0 }

// along returns the length of a in direction d, correctly rounded, modulo 2⁶⁴.
func (a WideVec3) along(d Dir) (whole fixed.Wide) {
	x, y, z := fixed.Wide(d.X), fixed.Wide(d.Y), fixed.Wide(d.Z)
	// Wrapped products still hold the low 64 bits of the sum, so what the high parts leave is exact.
	whole = a.X>>30*x + a.Y>>30*y + a.Z>>30*z
	rest := a.X*x + a.Y*y + a.Z*z - whole<<30
	return whole + (rest+1<<29+(whole+rest>>30)>>63)>>30
}

// alongSaturated is along for any a. A rough sum of the high parts shows when the exact one has wrapped.
func (a WideVec3) alongSaturated(d Dir) fixed.Wide {
	exact, rough := a.along(d), a.X>>32*fixed.Wide(d.X)+a.Y>>32*fixed.Wide(d.Y)+a.Z>>32*fixed.Wide(d.Z)
	switch {
	case rough > 1<<60 && exact < 0:
		return fixed.WideMax
	case rough < -1<<60 && exact > 0:
		return -fixed.WideMax
	}
	return max(exact, -fixed.WideMax)
}

// normalised scales a vector, in any format, to length 1. Zero stays zero.
func normalised(x, y, z, w int64) Quat {
	all := uint64(max(x, -x) | max(y, -y) | max(z, -z) | max(w, -w))
	if all == 0 {
		return Quat{}
	}
	// With the largest part just under 2³¹, the squares sum to under 2⁶⁴ and keep full precision.
	up := uint(bits.LeadingZeros64(all)) & 63
	top := func(part int64) int64 { return int64(uint64(max(part, -part)) << up >> 33) }
	a, b, c, d := top(x), top(y), top(z), top(w)
	m, shift := fixed.InverseRoot(uint64(a*a) + uint64(b*b) + uint64(c*c) + uint64(d*d))
	m <<= (62 - shift) & 1 // shift is 61 or 62
	scaled := func(size, sign int64) fixed.Unit {
		return fixed.Unit(min((size*m+1<<31)>>32, 1<<30) ^ sign>>63 - sign>>63)
	}
	return Quat{scaled(a, x), scaled(b, y), scaled(c, z), scaled(d, w)}
}
