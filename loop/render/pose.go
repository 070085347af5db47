package render

import (
	"math"

	"github.com/carom/carom/geom"
)

// Pose is a position and a rotation, as a GPU takes them.
type Pose struct {
	Position [3]float32
	Rotation [4]float32 // a unit quaternion: x, y, z, w
}

var identity = Pose{Rotation: [4]float32{3: 1}}

// PoseOf converts a pose of the simulation.
func PoseOf(t geom.Transform) Pose {
	q := t.Rotation
	if q == (geom.Quat{}) {
		q = geom.Unrotated()
	}
	return Pose{vector(t.Position), [4]float32{
		float32(q.X.Float64()), float32(q.Y.Float64()), float32(q.Z.Float64()), float32(q.W.Float64()),
	}}
}

func vector(v geom.Vec3) [3]float32 {
	return [3]float32{float32(v.X.Float64()), float32(v.Y.Float64()), float32(v.Z.Float64())}
}

// Blend returns the pose a fraction of the way to another, moving straight and turning steadily the short way.
func (p Pose) Blend(to Pose, fraction float32) Pose {
	for i := range p.Position {
		p.Position[i] += (to.Position[i] - p.Position[i]) * fraction
	}
	if p.Rotation != to.Rotation {
		p.Rotation = slerp(p.Rotation, to.Rotation, float64(fraction))
	}
	return p
}

// Matrix returns the pose as a 4×4 matrix in column order, as OpenGL and WebGL take it.
func (p Pose) Matrix() [16]float32 {
	x, y, z, w := p.Rotation[0], p.Rotation[1], p.Rotation[2], p.Rotation[3]
	return [16]float32{
		1 - 2*(y*y+z*z), 2 * (x*y + z*w), 2 * (x*z - y*w), 0,
		2 * (x*y - z*w), 1 - 2*(x*x+z*z), 2 * (y*z + x*w), 0,
		2 * (x*z + y*w), 2 * (y*z - x*w), 1 - 2*(x*x+y*y), 0,
		p.Position[0], p.Position[1], p.Position[2], 1,
	}
}

// plus moves a pose by an offset, and turns it about its own origin.
func (p Pose) plus(offset Pose) Pose {
	for i := range p.Position {
		p.Position[i] += offset.Position[i]
	}
	a, b := offset.Rotation, p.Rotation
	p.Rotation = [4]float32{
		a[3]*b[0] + a[0]*b[3] + a[1]*b[2] - a[2]*b[1],
		a[3]*b[1] + a[1]*b[3] + a[2]*b[0] - a[0]*b[2],
		a[3]*b[2] + a[2]*b[3] + a[0]*b[1] - a[1]*b[0],
		a[3]*b[3] - a[0]*b[0] - a[1]*b[1] - a[2]*b[2],
	}
	return p
}

// minus returns the offset that takes from to p.
func (p Pose) minus(from Pose) Pose {
	for i := range 3 {
		from.Position[i], from.Rotation[i] = -from.Position[i], -from.Rotation[i]
	}
	return from.plus(p)
}

func lengthSquared(v []float32) (sum float32) {
	for _, x := range v {
		sum += x * x
	}
	return sum
}

func slerp(a, b [4]float32, t float64) (q [4]float32) {
	var cos float64
	for i := range a {
		cos += float64(a[i]) * float64(b[i])
	}
	weightA, weightB := 1-t, t
	// The two agree for small angles, where the sines lose their digits. Normalising stands in for dividing by sin(angle).
	if math.Abs(cos) < 0.9995 {
		angle := math.Acos(math.Abs(cos))
		weightA, weightB = math.Sin(weightA*angle), math.Sin(weightB*angle)
	}
	if cos < 0 {
		weightB = -weightB
	}
	for i := range q {
		q[i] = float32(weightA*float64(a[i]) + weightB*float64(b[i]))
	}
	length := float32(math.Sqrt(float64(lengthSquared(q[:]))))
	for i := range q {
		q[i] /= length
	}
	return q
}
