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
	since   fixed.Unit
	impacts uint32 // how many legs came before
	from    geom.WideVec3
	facing  geom.Quat
	turn    geom.WideVec3 // in principal axes
	launch  solver.Rates  // at the start of the leg; not set for the first leg of a body that is not flying
	tumbled tumbled
}

// tumbled is how far a long tumble has been retraced, so that a sweep along it does not start again for each moment.
type tumbled struct {
	steps    int64
	rotation geom.Quat
	step     geom.WideVec3
}

// leg is a stretch of a path that an impact ended, with the records as they were until then.
type leg struct {
	mover  mover
	motion motion
	until  fixed.Unit
	next   uint32 // see threadLegs
}

// actor is a body's records together. One that is not awake has the mover whose body is zero.
type actor struct {
	*mover
	b *bodyRecord
	m *motion
}

var resting mover

func (w *World) actor(slot uint32) actor {
	a := actor{&resting, &w.bodies.Rows[slot], &w.motions.Rows[slot]}
	if index := w.whereabouts[slot].mover; index != 0 {
		a.mover = &w.movers[index]
	}
	return a
}

func (a actor) flying() bool { return a.m.Flags.has(isFlying) }

// yields reports whether an impact can change the body's path.
func (a actor) yields() bool { return a.b.Kind == body.Dynamic && !a.flags.has(held) }

// movable reports whether the body yields, or can at least be carried.
func (a actor) movable() bool { return a.b.Kind == body.Dynamic && !a.flags.has(pinned) }

// aim sets the end of the leg, and returns the change in the turn's vector along the way.
func (a actor) aim(moved *solver.Rates) (precession geom.WideVec3) {
	m := a.m
	if a.b.Locks != 0 {
		a.b.obey(moved, a.facing)
	}
	m.Centre, a.turn, a.tumbled.steps = a.from.Add(moved.Linear), moved.Angular, 0
	a.flags.put(atEdge, longest(m.Centre) > body.MaxPosition.Wide() && stopAtEdge(&m.Centre, a.from))
	m.Rotation, precession = a.b.turned(a.facing, a.turn, tumbleSteps(a.turn))
	if a.b.Locks != 0 {
		m.limit(a.b) // at its new rotation the locks allow another spin, which may be faster
	}
	return precession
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

func (a actor) arc() fixed.Q { return a.b.arc(roughLength(a.turn)) }

// arc bounds how far a free turn of this angle moves any anchor.
func (b *bodyRecord) arc(angle fixed.Wide) fixed.Q {
	if angle > maxTumbleStep && b.tumbles() { // the spin can grow by √2 as it tumbles
		angle += angle >> 1
	}
	return fixed.Q((int64(angle)>>8*int64(b.SpineReach) + 1<<24 - 1) >> 24)
}

// share returns how much of the leg lies before a moment.
func (p *path) share(time fixed.Unit) fixed.Unit {
	if p.since == 0 {
		return time
	}
	return fractionOf(fixed.Q(time-p.since), fixed.Q(fixed.UnitOne-p.since))
}

// later returns the moment that lies a share of the way from since to the end of the tick, rounded down.
func later(since, share fixed.Unit) fixed.Unit {
	return since + fixed.Unit(int64(share)*int64(fixed.UnitOne-since)>>30)
}

func (a actor) centreAt(time fixed.Unit) geom.WideVec3 {
	switch {
	case a.body == 0:
		return a.m.Centre
	case time == a.since:
		return a.from
	}
	return a.from.Add(scaled(a.m.Centre.Sub(a.from), a.share(time)))
}

func (a actor) rotationAt(time fixed.Unit) geom.Quat {
	switch {
	case a.body == 0:
		return a.m.Rotation
	case time == a.since || a.turn == geom.WideVec3{}:
		return a.facing
	}
	share, steps := a.share(time), tumbleSteps(a.turn)
	if a.flags.has(steady) {
		return a.facing.Mul(geom.Turn(scaled(a.turn, share)))
	}
	if steps == 1 || !a.b.tumbles() {
		rotation, _ := a.b.turned(a.facing, scaled(a.turn, share), 1)
		return rotation
	}
	progress, t := int64(share)*steps, &a.tumbled
	if t.steps == 0 || t.steps > progress>>30 {
		*t = tumbled{rotation: a.facing, step: divided(a.turn, steps)}
	}
	for ; t.steps < progress>>30; t.steps++ {
		var change geom.WideVec3
		t.rotation, change = a.b.turned(t.rotation, t.step, 1)
		t.step = t.step.Add(change)
	}
	rotation, _ := a.b.turned(t.rotation, scaled(t.step, fixed.Unit(progress)&(fixed.UnitOne-1)), 1)
	return rotation
}

// pace returns the rates at which a body that is not flying follows its leg.
func (a actor) pace(rate int64) solver.Rates {
	if a.body == 0 || a.impacts > 0 {
		return a.launch
	}
	return solver.Rates{Linear: multiplied(a.m.Centre.Sub(a.from), rate), Angular: multiplied(a.turn, rate)}
}

// restart begins a new leg at a moment of the present one. The caller then aims it.
func (a actor) restart(time fixed.Unit) {
	a.from, a.facing = a.centreAt(time), a.rotationAt(time)
	a.since = time
	a.flags.put(steady, false)
	a.impacts++
}

// follow aims a restarted leg at steady rates.
func (a actor) follow(rates solver.Rates, rate int64) {
	shorten(&rates.Linear, body.MaxSpeed.Wide())
	shorten(&rates.Angular, a.b.SpinLimit.Wide())
	a.b.obey(&rates, a.facing)
	a.launch = rates
	left := fixed.UnitOne - a.since
	a.aim(&solver.Rates{Linear: divided(scaled(rates.Linear, left), rate), Angular: divided(scaled(rates.Angular, left), rate)})
}

// hold keeps the body at the start of its restarted leg for the rest of the tick.
func (a actor) hold() {
	a.flags |= held
	a.launch = solver.Rates{}
	a.aim(&a.launch)
}

// frameAt sets f to a shape's frame at a moment on its body's leg. During sweeps, shapes are placed at the start of the leg.
func (w *World) frameAt(f *geom.Frame, shape uint32, a actor, time fixed.Unit) {
	if s := &w.shapes.Rows[shape]; a.body == 0 || time == a.since {
		*f = w.placed[shape].frame
	} else if s.Flags.has(isCentred) && (a.b.SpineReach == 0 || a.turn == geom.WideVec3{}) {
		f.Origin, f.Axes = point(a.centreAt(time)), w.placed[shape].frame.Axes
	} else {
		s.frameAt(f, point(a.centreAt(time)), a.rotationAt(time))
	}
}
