package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// path is the leg that a mover is on: a straight line and a free turn, from a moment of the tick to its end,
// where the body's motion record has it. An impact starts a new leg.
type path struct {
	since      fixed.Unit
	version    uint32 // counts the legs
	from       geom.WideVec3
	facing     geom.Quat
	turn       geom.WideVec3 // in principal axes
	precession geom.WideVec3 // the change in turn along the way
	arc        fixed.Q       // the most that the turn can move an anchor
	impacts    uint32
}

// aim sets the end of a mover's leg.
func (w *World) aim(v *mover, b *bodyRecord, m *motion, moved *solver.Rates) {
	m.Centre, v.turn = v.from.Add(moved.Linear), moved.Angular
	v.flags.put(atEdge, longest(m.Centre) > body.MaxPosition.Wide() && stopAtEdge(&m.Centre, v.from))
	m.Rotation, v.precession = b.turned(v.facing, v.turn, tumbleSteps(v.turn))
	v.arc = b.arc(roughLength(v.turn))
	m.Turned += uint32(v.arc)
}

// stopAtEdge brings a position back into the world, or as far in as it was, and reports whether it was a raw unit or more out.
func stopAtEdge(p *geom.WideVec3, was geom.WideVec3) bool {
	clamp := func(x, was fixed.Wide) fixed.Wide {
		return max(min(x, max(body.MaxPosition.Wide(), was)), min(-body.MaxPosition.Wide(), was))
	}
	wanted := *p
	*p = geom.WideVec3{X: clamp(p.X, was.X), Y: clamp(p.Y, was.Y), Z: clamp(p.Z, was.Z)}
	return longest(wanted.Sub(*p)) >= 1<<16
}

// arc bounds how far a free turn of this angle moves any anchor.
func (b *bodyRecord) arc(angle fixed.Wide) fixed.Q {
	if b.tumbles() && angle > maxTumbleStep { // the spin can grow by √2 as it tumbles
		angle += angle >> 1
	}
	return fixed.Q((int64(angle)>>8*int64(b.SpineReach) + 1<<24 - 1) >> 24)
}

// poseAt returns the pose of a body's principal frame at a moment on its present leg.
func (w *World) poseAt(slot uint32, time fixed.Unit) (geom.WideVec3, geom.Quat) {
	m, index := &w.motions.Rows[slot], w.whereabouts[slot].mover
	if index == 0 || time == fixed.UnitOne {
		return m.Centre, m.Rotation
	}
	v := &w.movers[index]
	share := v.share(time)
	rotation, _ := w.bodies.Rows[slot].turned(v.facing, scaled(v.turn, share), tumbleSteps(v.turn))
	return v.from.Add(scaled(m.Centre.Sub(v.from), share)), rotation
}

// share returns how much of the leg lies before a moment.
func (p *path) share(time fixed.Unit) fixed.Unit {
	if p.since == 0 {
		return time
	}
	return fractionOf(fixed.Q(time-p.since), fixed.Q(fixed.UnitOne-p.since))
}
