package world

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// A free body with unequal moments tumbles by Euler's equations, ω̇₁ = c₁ω₂ω₃ and so on round. They are
// solved by the implicit midpoint rule, which keeps energy and angular momentum to within rounding.
// Spins here are rotation vectors: radians in the time that is being stepped.

// maxTumbleStep keeps the rule's iteration contracting, and its products within 64 bits.
const maxTumbleStep = fixed.WideOne / 4

func (b *bodyRecord) tumbles() bool { return b.Coupling != [3]fixed.Unit{} }

// tumbleSteps returns the number of steps to take for a turn.
func tumbleSteps(turn geom.WideVec3) int64 { return 1 + int64(roughLength(turn)/maxTumbleStep) }

// turned returns a rotation after a free turn, and the change in the turn's vector.
func (b *bodyRecord) turned(rotation geom.Quat, turn geom.WideVec3, steps int64) (geom.Quat, geom.WideVec3) {
	if turn == (geom.WideVec3{}) {
		return rotation, turn
	}
	if !b.tumbles() {
		return rotation.Mul(geom.Turn(turn)), geom.WideVec3{}
	}
	change := b.tumble(turn, steps, func(step geom.WideVec3) { rotation = rotation.Mul(geom.Turn(step)) })
	return rotation, change
}

// precession returns only the change in a free turn's vector.
func (b *bodyRecord) precession(turn geom.WideVec3) geom.WideVec3 {
	return b.tumble(turn, tumbleSteps(turn), func(geom.WideVec3) {})
}

// drift returns the change in a free spin over a share of a tick.
func (b *bodyRecord) drift(spin geom.WideVec3, share fixed.Unit, rate int64) geom.WideVec3 {
	if !b.tumbles() || share == 0 || spin == (geom.WideVec3{}) {
		return geom.WideVec3{}
	}
	return multiplied(b.precession(divided(scaled(spin, share), rate)), rate).Div(fixed.Wide(share) << 2)
}

func (b *bodyRecord) tumble(step geom.WideVec3, steps int64, turnBy func(geom.WideVec3)) (total geom.WideVec3) {
	if steps > 1 {
		step = divided(step, steps)
	}
	for range steps {
		change := b.midpoint(step)
		turnBy(step.Add(halved(change)))
		step, total = step.Add(change), total.Add(change)
	}
	return multiplied(total, steps)
}

// midpoint returns the change in a rotation vector over one step.
func (b *bodyRecord) midpoint(step geom.WideVec3) geom.WideVec3 {
	const maxIterations, settled = 12, 16
	x, y, z := int64(step.X), int64(step.Y), int64(step.Z)
	// The rule turns the momentum by 2·atan(θ/2) and the body turns by θ; tan(θ/2)/(θ/2) ≈ 1 + θ²/12 matches them.
	stretch := 1<<30 + (x*x+y*y+z*z)>>34/12
	cx, cy, cz := fixed.Shift(int64(b.Coupling[0])*stretch, 30), fixed.Shift(int64(b.Coupling[1])*stretch, 30),
		fixed.Shift(int64(b.Coupling[2])*stretch, 30)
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

func halved(v geom.WideVec3) geom.WideVec3 { return geom.WideVec3{X: v.X / 2, Y: v.Y / 2, Z: v.Z / 2} }
