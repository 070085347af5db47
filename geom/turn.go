package geom

import "github.com/carom/carom/fixed"

// AxisAngle returns the rotation by angle radians about axis, anticlockwise when the axis points
// at the viewer. The zero axis gives the identity.
func AxisAngle(axis Dir, angle fixed.Q) Quat {
	if axis == (Dir{}) {
		return Unrotated()
	}
	return aboutAxis(axis, angle.Wide()/2)
}

func aboutAxis(axis Dir, halfAngle fixed.Wide) Quat {
	sin, cos := fixed.SinCosWide(halfAngle)
	s := int64(sin)
	return Quat{unit(int64(axis.X) * s), unit(int64(axis.Y) * s), unit(int64(axis.Z) * s), cos}
}

// Turn returns the rotation by |rotation| radians about the direction of rotation: the exponential map.
// Negating a part of the vector negates just that part of the result.
func Turn(rotation WideVec3) Quat {
	x, y, z := int64(rotation.X), int64(rotation.Y), int64(rotation.Z)
	const half = 1<<31 - 1
	if max(uint64(x+half), uint64(y+half), uint64(z+half)) > 2*half {
		return largeTurn(rotation)
	}
	// For the half angle h the result is (rotation·sin(h)/2h, cos h), and both are series in h² < 3/16.
	// h² has 34 fraction bits, and the sums have 32.
	hh := int64((uint64(x*x) + uint64(y*y) + uint64(z*z)) >> 32)
	h4 := int64(uint64(hh) * uint64(hh) >> 36)
	sinc := 1<<32 - (hh*((1<<32)/6)-h4*((1<<34)/120-(hh*((1<<34)/5040)-h4*((1<<36)/362880))>>34))>>34
	cos := 1<<32 - (hh<<31-h4*((1<<34)/24-(hh*((1<<34)/720)-h4*((1<<36)/40320))>>34))>>34
	sinc = (sinc + 1) >> 1
	return Quat{
		fixed.Unit(fixed.Shift(x*sinc, 34)), fixed.Unit(fixed.Shift(y*sinc, 34)), fixed.Unit(fixed.Shift(z*sinc, 34)),
		fixed.Unit((cos + 1) >> 2),
	}
}

func largeTurn(v WideVec3) Quat {
	axis := v.Dir()
	x, y, z := int64(v.X), int64(v.Y), int64(v.Z)
	// The axis gives the half angle to 30 bits, too few after several turns; a step of Heron's method doubles them.
	h := fixed.MulShift(x, int64(axis.X), 31) + fixed.MulShift(y, int64(axis.Y), 31) + fixed.MulShift(z, int64(axis.Z), 31)
	share := func(part int64) int64 { return fixed.MulDiv(part, part, h) >> 2 }
	return aboutAxis(axis, fixed.Wide(h/2+(share(x)+share(y)+share(z))/2+1))
}
