package collide

import (
	"math/bits"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Pair tests use three formats, all held in int64:
//
//	raw   a length with 16 fraction bits, as in fixed.Q
//	unit  a part of a direction or a fraction, with 30
//	fine  a length with 46, the exact product of the two; it reaches 131 km
//
// Half extents are raw. Other lengths are fine unless a comment says otherwise, and are rounded once, on the way out.
const (
	unitBits = 30
	one      = 1 << unitBits // 1 as a unit, and one raw step as a fine length
	touching = int64(Touching) * one

	// negligible is a length too short to have a direction worth trusting.
	negligible = one / 16
	// boundless is more than any distance in the world, with room to add radii.
	boundless = 1 << 62
)

func fine(q fixed.Q) int64 { return int64(q) << unitBits }

// raw rounds a fine length to nearest, alike for both signs.
func raw(length int64) int64 { return (length + one/2 + length>>63) >> unitBits }

func abs(x int64) int64 { return max(x, -x) }

// sign returns −1 for a negative x, and otherwise 1.
func sign(x int64) int64 { return x>>63 | 1 }

func clamp(x, limit int64) int64 { return max(min(x, limit), -limit) }

// scale returns a fine length times a unit, rounded down.
func scale(length, by int64) int64 { return length>>unitBits*by + length&(one-1)*by>>unitBits }

// fraction returns part/whole as a unit, rounded down, for part ≥ 0, whole > 0 and a result that fits.
func fraction(part, whole int64) int64 {
	share, _ := bits.Div64(uint64(part)>>(64-unitBits), uint64(part)<<unitBits, uint64(whole))
	return int64(share)
}

// smallerFraction returns −1 if a/b < c/d and otherwise 0, exactly and without branching. None may be negative.
func smallerFraction(a, b, c, d int64) int64 {
	leftHigh, leftLow := bits.Mul64(uint64(a), uint64(d))
	rightHigh, rightLow := bits.Mul64(uint64(c), uint64(b))
	_, borrow := bits.Sub64(leftLow, rightLow, 0)
	_, borrow = bits.Sub64(leftHigh, rightHigh, borrow)
	return -int64(borrow)
}

// vec is a vector in any of the three formats.
type vec struct{ x, y, z int64 }

func fromVec3(v geom.Vec3) vec { return vec{int64(v.X), int64(v.Y), int64(v.Z)} }

func fromDir(d geom.Dir) vec { return vec{int64(d.X), int64(d.Y), int64(d.Z)} }

// unitAxes are the directions X, Y and Z.
var unitAxes = [3]vec{{x: one}, {y: one}, {z: one}}

// turned returns the parts of v in the cyclic order that puts the given axis last.
func (v vec) turned(axis int) vec {
	parts := [5]int64{v.y, v.z, v.x, v.y, v.z}
	return vec{parts[axis], parts[axis+1], parts[axis+2]}
}

// unturned undoes turned.
func (v vec) unturned(axis int) vec {
	parts := [5]int64{v.x, v.y, v.z, v.x, v.y}
	return vec{parts[2-axis], parts[3-axis], parts[4-axis]}
}

func (v vec) part(axis int) int64 { return [3]int64{v.x, v.y, v.z}[axis] }

func (v vec) add(w vec) vec { return vec{v.x + w.x, v.y + w.y, v.z + w.z} }

func (v vec) sub(w vec) vec { return vec{v.x - w.x, v.y - w.y, v.z - w.z} }

func (v vec) times(k int64) vec { return vec{v.x * k, v.y * k, v.z * k} }

func (v vec) abs() vec { return vec{max(v.x, -v.x), max(v.y, -v.y), max(v.z, -v.z)} }

func (v vec) dot(w vec) int64 { return v.x*w.x + v.y*w.y + v.z*w.z }

// span returns the largest magnitude of any part.
func (v vec) span() int64 { return max(v.x, -v.x, v.y, -v.y, v.z, -v.z) }

// greatestAxis returns the first axis on which v is greatest. It does not branch, since no guess would be good.
func (v vec) greatestAxis() int {
	y, z := (v.x-v.y)>>63, (max(v.x, v.y)-v.z)>>63
	return int(y&^z&1 | z&2)
}

// clamped returns the point nearest to v in the box from −limit to limit.
func (v vec) clamped(limit vec) vec {
	return vec{max(min(v.x, limit.x), -limit.x), max(min(v.y, limit.y), -limit.y), max(min(v.z, limit.z), -limit.z)}
}

// along returns the length of the fine vector v in direction d, rounded down.
func (v vec) along(d vec) int64 {
	return v.x>>unitBits*d.x + v.y>>unitBits*d.y + v.z>>unitBits*d.z +
		(v.x&(one-1)*d.x+v.y&(one-1)*d.y+v.z&(one-1)*d.z)>>unitBits
}

// reaching returns the vector of that fine length in direction v.
func (v vec) reaching(length int64) vec {
	whole, rest := length>>unitBits, length&(one-1)
	return vec{whole*v.x + rest*v.x>>unitBits, whole*v.y + rest*v.y>>unitBits, whole*v.z + rest*v.z>>unitBits}
}

// scaled returns the fine vector v times a unit, rounded down.
func (v vec) scaled(by int64) vec { return vec{scale(v.x, by), scale(v.y, by), scale(v.z, by)} }

// rounded divides by 2³⁰, from fine to raw or from a product of units to a unit.
func (v vec) rounded() vec {
	return vec{(v.x + one/2 + v.x>>63) >> unitBits, (v.y + one/2 + v.y>>63) >> unitBits, (v.z + one/2 + v.z>>63) >> unitBits}
}

// polar returns the direction and length of v, which must not be zero. Both are exact along an axis.
func (v vec) polar() (direction vec, length int64) {
	size := v.abs()
	longest := max(size.x, size.y, size.z)
	if size.x+size.y+size.z == longest {
		return vec{clamp(v.x, 1), clamp(v.y, 1), clamp(v.z, 1)}.times(one), longest
	}
	// With the longest part brought to 31 bits, the squares fill 64.
	up := uint(bits.LeadingZeros64(uint64(longest))-1) & 63
	v = vec{v.x << up >> 32, v.y << up >> 32, v.z << up >> 32}
	square := uint64(v.dot(v))
	inverse, shift := fixed.InverseRoot(square)
	inverse <<= (62 - shift) & 63
	const half = 1 << 31
	root, _ := bits.Mul64(square, uint64(inverse)<<31)
	return vec{(v.x*inverse + half) >> 32, (v.y*inverse + half) >> 32, (v.z*inverse + half) >> 32}, int64(root << 3 >> up)
}

func (v vec) direction() vec {
	direction, _ := v.polar()
	return direction
}

// vec3 narrows a raw point that lies on a shape.
func (v vec) vec3() geom.Vec3 {
	return geom.Vec3{X: fixed.Narrow[fixed.Q](v.x), Y: fixed.Narrow[fixed.Q](v.y), Z: fixed.Narrow[fixed.Q](v.z)}
}

func (v vec) dir() geom.Dir {
	return geom.Dir{X: fixed.Narrow[fixed.Unit](v.x), Y: fixed.Narrow[fixed.Unit](v.y), Z: fixed.Narrow[fixed.Unit](v.z)}
}

// toLocal turns v from world axes into those of b without rounding: a raw vector comes out fine.
func toLocal(b *geom.Basis, v vec) vec {
	return vec{
		v.x*int64(b.X.X) + v.y*int64(b.X.Y) + v.z*int64(b.X.Z),
		v.x*int64(b.Y.X) + v.y*int64(b.Y.Y) + v.z*int64(b.Y.Z),
		v.x*int64(b.Z.X) + v.y*int64(b.Z.Y) + v.z*int64(b.Z.Z),
	}
}

// toWorld turns v from the axes of b into world axes without rounding.
func toWorld(b *geom.Basis, v vec) vec {
	return vec{
		v.x*int64(b.X.X) + v.y*int64(b.Y.X) + v.z*int64(b.Z.X),
		v.x*int64(b.X.Y) + v.y*int64(b.Y.Y) + v.z*int64(b.Z.Y),
		v.x*int64(b.X.Z) + v.y*int64(b.Y.Z) + v.z*int64(b.Z.Z),
	}
}
