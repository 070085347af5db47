package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// pose returns the pose of the user's frame.
func (m *motion) pose(b *bodyRecord) geom.Transform {
	t := geom.Transform{Position: point(m.Centre), Rotation: m.Rotation.Mul(b.Frame.Rotation.Inverse())}
	if b.Frame.Position != (geom.Vec3{}) {
		t.Position = t.Position.Sub(t.Rotation.Rotate(b.Frame.Position))
	}
	return t
}

func (m *motion) setPose(b *bodyRecord, pose geom.Transform) {
	principal := pose.Mul(b.Frame)
	m.Centre, m.Rotation = principal.Position.Wide(), principal.Rotation
	m.Held = m.Rotation
}

// lean bounds how far a point at a distance from the centre is from where Held would put it.
func (m *motion) lean(distance fixed.Q) fixed.Q {
	apart := func(a, b fixed.Unit) int64 { return max(int64(a)-int64(b), int64(b)-int64(a)) }
	q, h := &m.Rotation, &m.Held
	x, y, z, w := apart(q.X, h.X), apart(q.Y, h.Y), apart(q.Z, h.Z), apart(q.W, h.W)
	twiceLength := min(x+y+z+w+max(x, y, z, w), 2<<30) // at least twice that of the quaternions' difference, or a diameter
	return fixed.Q((twiceLength*int64(distance) + 1<<30 - 1) >> 30)
}

// catchUp moves Held to Rotation if it has fallen behind by a tenth of the body's size, or by most.
func (m *motion) catchUp(b *bodyRecord, most fixed.Q) {
	if m.Held != m.Rotation && (b.SpineReach == 0 || m.lean(b.Reach) > min(b.Size/10, most)) {
		m.Turned += uint32(m.lean(b.SpineReach))
		m.Held = m.Rotation
	}
}

// spin returns the angular velocity in world axes.
func (m *motion) spin() geom.WideVec3 {
	if m.Rates.Angular == (geom.WideVec3{}) {
		return geom.WideVec3{}
	}
	axes := m.Rotation.Basis()
	return axes.WideToWorld(m.Rates.Angular)
}

func (m *motion) setSpin(spin geom.WideVec3) { m.Rates.Angular = m.toLocal(spin) }

func (m *motion) toLocal(v geom.WideVec3) geom.WideVec3 {
	if v == (geom.WideVec3{}) {
		return v
	}
	axes := m.Rotation.Basis()
	return axes.WideToLocal(v)
}

// limit applies the body's locks. It clamps speed and spin, and notes if it had to.
func (m *motion) limit(b *bodyRecord) {
	if b.Locks != 0 {
		b.obey(&m.Rates, m.Rotation)
	}
	fast, spinning := shorten(&m.Rates.Linear, body.MaxSpeed.Wide()), shorten(&m.Rates.Angular, b.SpinLimit.Wide())
	if fast || spinning {
		m.Flags |= isLimited
	}
}

// shorten scales v down to length most if it is longer by over two raw units of Q16.16, and reports whether it was.
func shorten(v *geom.WideVec3, most fixed.Wide) bool {
	if max(v.X, -v.X)|max(v.Y, -v.Y)|max(v.Z, -v.Z) <= most>>1 {
		return false
	}
	direction := v.Dir()
	if longest(*v) <= 2*most && along(*v, direction) <= most+2<<16 {
		return false
	}
	*v = times(direction, most)
	return true
}

func longest(v geom.WideVec3) fixed.Wide { return max(v.X, -v.X, v.Y, -v.Y, v.Z, -v.Z) }

// roughLength is never less than the length of v, nor 23% more.
func roughLength(v geom.WideVec3) fixed.Wide { return solver.RoughLength(v) }

func roughSize(v geom.Vec3) fixed.Q {
	return fixed.Q(roughLength(geom.WideVec3{X: fixed.Wide(v.X), Y: fixed.Wide(v.Y), Z: fixed.Wide(v.Z)})) + 1
}

// part returns x·u.
func part(x fixed.Wide, u fixed.Unit) fixed.Wide {
	low := x & (1<<30 - 1) * fixed.Wide(u)
	return x>>30*fixed.Wide(u) + (low+1<<29+(x^fixed.Wide(u))>>63)>>30
}

func scaled(v geom.WideVec3, u fixed.Unit) geom.WideVec3 {
	return geom.WideVec3{X: part(v.X, u), Y: part(v.Y, u), Z: part(v.Z, u)}
}

func times(d geom.Dir, length fixed.Wide) geom.WideVec3 {
	return geom.WideVec3{X: part(length, d.X), Y: part(length, d.Y), Z: part(length, d.Z)}
}

func along(v geom.WideVec3, d geom.Dir) fixed.Wide {
	return part(v.X, d.X) + part(v.Y, d.Y) + part(v.Z, d.Z)
}

func cross(a, b geom.WideVec3) geom.WideVec3 {
	return geom.WideVec3{X: a.Y.Mul(b.Z) - a.Z.Mul(b.Y), Y: a.Z.Mul(b.X) - a.X.Mul(b.Z), Z: a.X.Mul(b.Y) - a.Y.Mul(b.X)}
}

func dot(a, b geom.WideVec3) fixed.Wide { return a.X.Mul(b.X) + a.Y.Mul(b.Y) + a.Z.Mul(b.Z) }

func multiplied(v geom.WideVec3, n int64) geom.WideVec3 {
	return geom.WideVec3{X: v.X * fixed.Wide(n), Y: v.Y * fixed.Wide(n), Z: v.Z * fixed.Wide(n)}
}

// divided returns v/n, rounded alike for both signs.
func divided(v geom.WideVec3, n int64) geom.WideVec3 { return solver.Divided(v, n) }

// fractionOf returns a/b as a fraction of a whole, rounded down, for 0 ≤ a ≤ b.
func fractionOf(a, b fixed.Q) fixed.Unit { return fixed.Unit(int64(a) << 30 / int64(max(b, 1))) }
