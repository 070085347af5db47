package solver

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// A free body with unequal moments tumbles by Euler's equations, ω̇₁ = c₁ω₂ω₃ and so on round. They are
// solved by the implicit midpoint rule, which keeps energy and angular momentum to within rounding.
// Spins here are rotation vectors: radians in the time that is being stepped.

// MaxTumbleStep keeps the rule's iteration contracting, and its products within 64 bits.
const MaxTumbleStep = fixed.WideOne / 4

// Tumbler holds the c of those equations: (I₂ − I₃)/I₁ and so on round.
type Tumbler [3]fixed.Unit

// Tumbles reports whether the moments differ.
func (t *Tumbler) Tumbles() bool { return *t != Tumbler{} }

// TumbleSteps returns the number of steps to take for a turn.
func TumbleSteps(turn geom.WideVec3) int64 { return 1 + int64(RoughLength(turn)/MaxTumbleStep) }

// Turned returns a rotation after a free turn, and the change in the turn's vector.
func (t *Tumbler) Turned(rotation geom.Quat, turn geom.WideVec3, steps int64) (geom.Quat, geom.WideVec3) {
	if turn == (geom.WideVec3{}) {
		return rotation, turn
	}
	if !t.Tumbles() {
		return rotation.Mul(geom.Turn(turn)), geom.WideVec3{}
	}
	change := t.tumble(turn, steps, func(step geom.WideVec3) { rotation = rotation.Mul(geom.Turn(step)) })
	return rotation, change
}

// Precession returns only the change in a free turn's vector.
func (t *Tumbler) Precession(turn geom.WideVec3) geom.WideVec3 {
	return t.tumble(turn, TumbleSteps(turn), func(geom.WideVec3) {})
}

func (t *Tumbler) tumble(step geom.WideVec3, steps int64, turnBy func(geom.WideVec3)) (total geom.WideVec3) {
	if steps > 1 {
		step = Divided(step, steps)
	}
	for range steps {
		change := t.midpoint(step)
		turnBy(step.Add(geom.WideVec3{X: change.X / 2, Y: change.Y / 2, Z: change.Z / 2}))
		step, total = step.Add(change), total.Add(change)
	}
	return geom.WideVec3{X: total.X * fixed.Wide(steps), Y: total.Y * fixed.Wide(steps), Z: total.Z * fixed.Wide(steps)}
}

// midpoint returns the change in a rotation vector over one step.
func (t *Tumbler) midpoint(step geom.WideVec3) geom.WideVec3 {
	const maxIterations, settled = 12, 16
	x, y, z := int64(step.X), int64(step.Y), int64(step.Z)
	// The rule turns the momentum by 2·atan(θ/2) and the body turns by θ; tan(θ/2)/(θ/2) ≈ 1 + θ²/12 matches them.
	stretch := 1<<30 + (x*x+y*y+z*z)>>34/12
	cx, cy, cz := fixed.Shift(int64(t[0])*stretch, 30), fixed.Shift(int64(t[1])*stretch, 30),
		fixed.Shift(int64(t[2])*stretch, 30)
	var dx, dy, dz int64
	for range maxIterations {
		mx, my, mz := x+dx/2, y+dy/2, z+dz/2
		nx, ny, nz := fixed.Shift(fixed.Shift(my*mz, 32)*cx, 30), fixed.Shift(fixed.Shift(mz*mx, 32)*cy, 30),
			fixed.Shift(fixed.Shift(mx*my, 32)*cz, 30)
		moved := max(nx-dx, dx-nx) | max(ny-dy, dy-ny) | max(nz-dz, dz-nz)
		dx, dy, dz = nx, ny, nz
		if moved < settled {
			break
		}
	}
	return geom.WideVec3{X: fixed.Wide(dx), Y: fixed.Wide(dy), Z: fixed.Wide(dz)}
}

// RoughLength is never less than the length of v, nor 23% more.
func RoughLength(v geom.WideVec3) fixed.Wide {
	x, y, z := max(v.X, -v.X), max(v.Y, -v.Y), max(v.Z, -v.Z)
	return (x + y + z + max(x, y, z)) >> 1
}

// Divided returns v/n, rounded alike for both signs.
func Divided(v geom.WideVec3, n int64) geom.WideVec3 {
	each := func(x fixed.Wide) fixed.Wide { return (x + (fixed.Wide(n>>1) ^ x>>63 - x>>63)) / fixed.Wide(n) }
	return geom.WideVec3{X: each(v.X), Y: each(v.Y), Z: each(v.Z)}
}
