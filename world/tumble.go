package world

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// A free body turns as its solver.Tumbler says.

const maxTumbleStep = solver.MaxTumbleStep

func (b *bodyRecord) tumbles() bool { return b.Coupling.Tumbles() }

func tumbleSteps(turn geom.WideVec3) int64 { return solver.TumbleSteps(turn) }

func (b *bodyRecord) turned(rotation geom.Quat, turn geom.WideVec3, steps int64) (geom.Quat, geom.WideVec3) {
	return b.Coupling.Turned(rotation, turn, steps)
}

func (b *bodyRecord) precession(turn geom.WideVec3) geom.WideVec3 { return b.Coupling.Precession(turn) }

// drift returns the change in a free spin over a share of a tick.
func (b *bodyRecord) drift(spin geom.WideVec3, share fixed.Unit, rate int64) geom.WideVec3 {
	if !b.tumbles() || share == 0 || spin == (geom.WideVec3{}) {
		return geom.WideVec3{}
	}
	return multiplied(b.precession(divided(scaled(spin, share), rate)), rate).Div(fixed.Wide(share) << 2)
}

func halved(v geom.WideVec3) geom.WideVec3 { return geom.WideVec3{X: v.X / 2, Y: v.Y / 2, Z: v.Z / 2} }
