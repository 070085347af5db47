package body

import (
	"math/bits"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// tensor is a symmetric matrix of moments.
type tensor [3][3]int64

// turned returns R·t·Rᵀ, where R turns local axes into those of b.
func (t tensor) turned(b *geom.Basis) tensor {
	for range 2 {
		var next tensor
		for i, row := range t {
			v := b.WideToWorld(geom.WideVec3{X: fixed.Wide(row[0]), Y: fixed.Wide(row[1]), Z: fixed.Wide(row[2])})
			next[0][i], next[1][i], next[2][i] = int64(v.X), int64(v.Y), int64(v.Z)
		}
		t = next
	}
	return t
}

// principalAxes diagonalises t by Jacobi's rotations, which converge quadratically.
func (t tensor) principalAxes() (geom.Quat, [3]int64) {
	const sweeps = 8
	axes, seen := geom.Unrotated(), t
	for step := range 3 * sweeps {
		axis := step % 3
		i, j := (axis+1)%3, (axis+2)%3
		if off := max(seen[i][j], -seen[i][j]); off <= max(seen[i][i], seen[j][j])>>28 {
			continue
		}
		// The angle θ that clears the entry has tan 2θ = 2t_ij/(t_ii − t_jj); a quaternion holds θ/2.
		cos, sin := halveAngle(halveAngle(seen[i][i]/2-seen[j][j]/2, seen[i][j]))
		var part [3]fixed.Wide
		part[axis] = fixed.Wide(sin)
		axes = axes.Mul(geom.NewQuat(part[0], part[1], part[2], fixed.Wide(cos)))
		back := axes.Inverse().Basis()
		seen = t.turned(&back)
	}
	return axes, [3]int64{seen[0][0], seen[1][1], seen[2][2]}
}

// halveAngle returns a vector at half the slope angle of the line through (x, y).
func halveAngle(x, y int64) (int64, int64) {
	if x < 0 {
		x, y = -x, -y
	}
	spare := bits.LeadingZeros64(uint64(max(x, y, -y))) - 2
	x, y = x<<max(spare, 0)>>31, y<<max(spare, 0)>>31
	return x + int64(fixed.Root(uint64(x*x)+uint64(y*y))), y
}
