package world

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// aimJointed ends a jointed body's first leg at the rotation that the solver gave it. Sweeps need the leg to lead there,
// so it becomes a steady turn, about the one axis that does. If that is past its limit of spin, it turns freely.
func (w *World) aimJointed(a actor, moved *solver.Rates, rotation geom.Quat) {
	turn := moved.Angular
	if a.b.SpineReach != 0 {
		turn = steadyTurn(a.facing.Inverse().Mul(rotation), turn)
	}
	if shorten(&turn, part(a.b.SpinLimit.Wide(), w.duration)) {
		a.aim(moved)
		return
	}
	a.aim(&solver.Rates{Linear: moved.Linear})
	a.turn, a.m.Rotation = turn, rotation
	a.flags |= steady
}

// steadyTurn returns the rotation vector of q that has about as many whole turns as a rough one.
func steadyTurn(q geom.Quat, rough geom.WideVec3) geom.WideVec3 {
	const turn = 2 * fixed.WidePi
	half := geom.WideVec3{X: fixed.Wide(q.X) << 2, Y: fixed.Wide(q.Y) << 2, Z: fixed.Wide(q.Z) << 2}
	axis := half.Dir()
	sin, cos := along(half, axis), fixed.Wide(q.W)<<2
	angle := fixed.Atan2(fixed.Q(sin>>2), fixed.Q(q.W)).Wide()
	nearSin, nearCos := fixed.SinCosWide(angle) // the sine of what the arctangent's 16 bits missed
	angle = 2 * (angle + part(sin, nearCos) - part(cos, nearSin))
	return times(axis, angle+turn*fixed.Wide(fixed.Quo(int64(along(rough, axis)-angle), int64(turn))))
}
