package world

import (
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// MoveTo gives a kinematic body the velocity and spin that take it to a pose in the next step, the shorter way round.
// Unlike a teleport, that pushes and carries other bodies. It then stops there, unless it is given another motion.
func (w *World) MoveTo(id BodyID, position geom.Vec3, rotation geom.Quat) error {
	slot, err := w.bodySlot(id)
	if err != nil {
		return err
	}
	b, m := &w.bodies.Rows[slot], &w.motions.Rows[slot]
	if b.Kind != body.Kinematic || w.walkers.Has(slot) {
		return fmt.Errorf("body %#x: only a kinematic body that is not a character can be moved to a pose", uint64(id))
	}
	if err := body.CheckPosition(position); err != nil {
		return err
	}
	rates := solver.Rates{
		Linear:  multiplied(position.Wide().Sub(m.Centre), w.rate),
		Angular: multiplied(shortestTurn(m.Rotation.Inverse().Mul(rotation.Normalised())), w.rate),
	}
	if limited := rates; shorten(&limited.Linear, body.MaxSpeed.Wide()) || shorten(&limited.Angular, b.SpinLimit.Wide()) {
		return fmt.Errorf("position, rotation: to get there in one tick takes more than the limit of %v m/s or %v rad/s", body.MaxSpeed, b.SpinLimit)
	}
	m = w.motions.Edit(slot)
	m.Rates, m.Flags = rates, m.Flags&^hasArrived|isGuided
	if rates != (solver.Rates{}) {
		w.wake(slot)
	}
	return nil
}

// followGuide starts the tick of a MoveTo, or stops the body in the one after.
func (m *motion) followGuide() {
	if m.Flags.has(hasArrived) {
		m.Rates = solver.Rates{}
	}
	m.Flags = m.Flags&^(isGuided|hasArrived) | flag(m.Flags.has(isGuided), hasArrived)
}

// shortestTurn takes what rounding leaves of no turn to be none.
func shortestTurn(q geom.Quat) geom.WideVec3 {
	const rounding = 32
	if max(q.X, -q.X, q.Y, -q.Y, q.Z, -q.Z) <= rounding {
		return geom.WideVec3{}
	}
	return steadyTurn(q, geom.WideVec3{})
}
