package geom

import "github.com/carom/carom/fixed"

// Quat is a rotation, as a quaternion of length 1. Definitions take the zero Quat to mean unrotated.
type Quat struct{ X, Y, Z, W fixed.Unit }

// Unrotated returns the identity rotation.
func Unrotated() Quat { return Quat{W: fixed.UnitOne} }

// NewQuat returns the rotation whose parts are in the ratio x:y:z:w. All zero gives the identity.
func NewQuat(x, y, z, w fixed.Wide) Quat {
	if x|y|z|w == 0 {
		return Unrotated()
	}
	return normalised(int64(x), int64(y), int64(z), int64(w))
}

// Normalised returns q at length 1. One that is already there, to within rounding, is returned unchanged.
func (q Quat) Normalised() Quat {
	x, y, z, w := q.parts()
	if square := uint64(x*x>>2) + uint64(y*y>>2) + uint64(z*z>>2) + uint64(w*w>>2); square-(1<<58-1<<31) < 1<<32 {
		return q
	}
	return NewQuat(fixed.Wide(x), fixed.Wide(y), fixed.Wide(z), fixed.Wide(w))
}

func (q Quat) parts() (x, y, z, w int64) { return int64(q.X), int64(q.Y), int64(q.Z), int64(q.W) }

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Mul returns the rotation that applies r and then q. Its length does not drift, however long the chain.
func (q Quat) Mul(r Quat) Quat {
	if r == Unrotated() {
		return q
	}
	ax, ay, az, aw := q.parts()
	bx, by, bz, bw := r.parts()
	x := fixed.Shift(aw*bx+ax*bw+ay*bz-az*by, 30)
	y := fixed.Shift(aw*by-ax*bz+ay*bw+az*bx, 30)
	z := fixed.Shift(aw*bz+ax*by-ay*bx+az*bw, 30)
	w := fixed.Shift(aw*bw-ax*bx-ay*by-az*bz, 30)
	// One Newton step towards length 1: scale by (3 − |q|²)/2.
	scale := (3<<60 - x*x - y*y - z*z - w*w) >> 29
	part := func(c int64) fixed.Unit { return fixed.Unit(fixed.Shift(c*scale, 32)) }
	return Quat{part(x), part(y), part(z), part(w)}
}

// Rotate returns v turned by q. To turn many vectors, take the Basis once.
func (q Quat) Rotate(v Vec3) Vec3 {
	b := q.Basis()
	return b.ToWorld(v)
}

// Basis returns the axes that q turns X, Y and Z into.
func (q Quat) Basis() Basis {
	x, y, z, w := q.parts()
	xx, yy, zz, ww := x*x, y*y, z*z, w*w
	xy, xz, yz, wx, wy, wz := 2*x*y, 2*x*z, 2*y*z, 2*w*x, 2*w*y, 2*w*z
	return Basis{
		X: Dir{unit(ww + xx - yy - zz), unit(xy + wz), unit(xz - wy)},
		Y: Dir{unit(xy - wz), unit(ww - xx + yy - zz), unit(yz + wx)},
		Z: Dir{unit(xz + wy), unit(yz - wx), unit(ww - xx - yy + zz)},
	}
}

// Basis is a rotation as a matrix: the world directions of the three local axes.
type Basis struct{ X, Y, Z Dir }

// ToWorld turns a vector from local axes into world axes.
func (b *Basis) ToWorld(v Vec3) Vec3 {
	return Vec3{v.Along(Dir{b.X.X, b.Y.X, b.Z.X}), v.Along(Dir{b.X.Y, b.Y.Y, b.Z.Y}), v.Along(Dir{b.X.Z, b.Y.Z, b.Z.Z})}
}

// ToLocal turns a vector from world axes into local axes.
func (b *Basis) ToLocal(v Vec3) Vec3 { return Vec3{v.Along(b.X), v.Along(b.Y), v.Along(b.Z)} }

// DirToWorld turns a direction from local axes into world axes.
func (b *Basis) DirToWorld(d Dir) Dir {
	return Dir{d.Dot(Dir{b.X.X, b.Y.X, b.Z.X}), d.Dot(Dir{b.X.Y, b.Y.Y, b.Z.Y}), d.Dot(Dir{b.X.Z, b.Y.Z, b.Z.Z})}
}

// DirToLocal turns a direction from world axes into local axes.
func (b *Basis) DirToLocal(d Dir) Dir { return Dir{d.Dot(b.X), d.Dot(b.Y), d.Dot(b.Z)} }

// WideToWorld turns a wide vector from local axes into world axes. It rounds once and saturates.
func (b *Basis) WideToWorld(v WideVec3) WideVec3 {
	x, y, z := Dir{b.X.X, b.Y.X, b.Z.X}, Dir{b.X.Y, b.Y.Y, b.Z.Y}, Dir{b.X.Z, b.Y.Z, b.Z.Z}
	if v.huge() {
		return WideVec3{v.alongSaturated(x), v.alongSaturated(y), v.alongSaturated(z)}
	}
	return WideVec3{v.along(x), v.along(y), v.along(z)}
}

// WideToLocal turns a wide vector from world axes into local axes. It rounds once and saturates.
func (b *Basis) WideToLocal(v WideVec3) WideVec3 {
	if v.huge() {
		return WideVec3{v.alongSaturated(b.X), v.alongSaturated(b.Y), v.alongSaturated(b.Z)}
	}
	return WideVec3{v.along(b.X), v.along(b.Y), v.along(b.Z)}
}
