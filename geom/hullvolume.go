package geom

import (
	"math"
	"math/big"

	"github.com/carom/carom/fixed"
)

// Fraction bits of the parts of a Volume.
const (
	VolumeBits = 42
	MomentBits = 48
)

// Volume says how large a solid is and how it is spread. Size and Moments saturate for one over 128 m across.
type Volume struct {
	Size    int64 // in m³
	Centre  Vec3
	Moments [3][3]int64 // the inertia tensor about the centre, for each kilogram
}

// measure sums, exactly, the tetrahedra from the origin to each facet. One with corners a, b, c, their sum s and the
// determinant d has the volume d/6, the first moment d·s/24 and the second moment d·(aaᵀ + bbᵀ + ccᵀ + ssᵀ)/120.
func (w *wrap) measure() (v Volume) {
	var total, d, term, factor big.Int
	var first [3]big.Int
	var second [3][3]big.Int
	addProduct := func(sum, a *big.Int, b int64) { sum.Add(sum, term.Mul(a, factor.SetInt64(b))) }
	for n := range w.facets {
		f := &w.facets[n]
		var p [4][3]int64
		for i, corner := range f.corners {
			p[i] = w.points[corner].parts()
			p[3] = [3]int64{p[3][0] + p[i][0], p[3][1] + p[i][1], p[3][2] + p[i][2]}
		}
		d.SetInt64(0)
		for i, area := range [...]fixed.Wide{f.area.X, f.area.Y, f.area.Z} {
			addProduct(&d, big.NewInt(int64(area)), p[0][i])
		}
		total.Add(&total, &d)
		for i := range 3 {
			addProduct(&first[i], &d, p[3][i])
			for j := range 3 {
				addProduct(&second[i][j], &d, p[0][i]*p[0][j]+p[1][i]*p[1][j]+p[2][i]*p[2][j]+p[3][i]*p[3][j])
			}
		}
	}
	v.Size = quotient(&total, big.NewInt(6<<(48-VolumeBits)))
	centre := func(i int) fixed.Q { return fixed.Q(quotient(&first[i], product(&total, big.NewInt(4)))) }
	v.Centre = Vec3{centre(0), centre(1), centre(2)}
	// The covariance is second/20D − first·firstᵀ/16D², where D is the total.
	covariance := func(i, j int) int64 {
		spread := product(&second[i][j], &total, big.NewInt(4))
		spread.Sub(spread, product(&first[i], &first[j], big.NewInt(5)))
		return max(min(quotient(spread.Lsh(spread, MomentBits-32), product(&total, &total, big.NewInt(80))), 1<<61), -1<<61)
	}
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		v.Moments[i][i], v.Moments[i][j] = covariance(j, j)+covariance(k, k), -covariance(i, j)
		v.Moments[j][i] = v.Moments[i][j]
	}
	return v
}

func (a Vec3) parts() [3]int64 { return [3]int64{int64(a.X), int64(a.Y), int64(a.Z)} }

func product(factors ...*big.Int) *big.Int {
	result := big.NewInt(1)
	for _, factor := range factors {
		result.Mul(result, factor)
	}
	return result
}

// quotient returns a/b for b > 0, rounded to nearest and saturated.
func quotient(a, b *big.Int) int64 {
	size := new(big.Int).Abs(a)
	size.Add(size, new(big.Int).Rsh(b, 1)).Quo(size, b)
	if !size.IsInt64() {
		return math.MaxInt64 * int64(a.Sign())
	}
	return size.Int64() * int64(a.Sign())
}
