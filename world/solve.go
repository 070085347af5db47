package world

import (
	"cmp"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// A contact begins when its surfaces come this near, and ends when they are this far apart.
const (
	beginDistance = solver.MeetDistance
	endDistance   = fixed.One / 1000
)

// rebound is a contact that bounces in this tick.
type rebound struct {
	contact int
	speeds  record.Rebound
}

func (w *World) solveContacts() {
	w.solver.Begin()
	var next uint32 // in the chain of the last pair, which is then listed again
	for _, slot := range w.contacts {
		p := &w.pairs.Rows[slot]
		manifold, patch := p.Manifold, p.Flags.has(isPatch)
		if p.Flags.has(isMeshed) {
			manifold = cmp.Or(next, manifold)
			next, patch = w.chains.Rows[manifold], w.manifolds.Rows[manifold].Count > 1
		}
		if w.manifolds.Edit(manifold); p.Flags.has(isSurfaced) {
			w.addSurface(p, manifold)
		}
		a, b := w.whereabouts[p.BodyA].solver, w.whereabouts[p.BodyB].solver
		if a == 0 {
			a = w.addToSolver(p.BodyA)
		}
		if b == 0 {
			b = w.addToSolver(p.BodyB)
		}
		landing := patch && !p.Flags.has(isTouching) && w.mayExceed(p, manifold, w.leastBounce)
		if p.Flags.has(isRestrained) && w.askew(p, w.manifolds.Rows[manifold].Normal) {
			patch, landing = true, true
		}
		w.solver.AddContact(solver.Contact{
			Manifold: manifold, A: a, B: b, Patch: patch, Anchored: p.Flags.has(isAnchored),
			Fixed: w.whereabouts[p.BodyA].mover == 0, Heavy: p.Flags.has(isHeavy),
			Landing: landing,
		})
	}
	w.addJointsToSolver()
	w.solver.Solve(w.manifolds.Rows, w.jointLinks.Rows, w.strains.Rows)
	w.reviewSurfaces()
	w.reviewContacts()
	if len(w.rebounds) > 0 {
		w.bounce()
	}
}

// addToSolver returns the solver's index for a body. All static bodies are its body 0.
func (w *World) addToSolver(slot uint32) uint32 {
	b, m, at := &w.bodies.Rows[slot], &w.motions.Rows[slot], &w.whereabouts[slot]
	if b.Size == fixed.Max {
		return 0
	}
	if at.mover == 0 { // a kinematic body at rest
		w.guests = append(w.guests, slot)
	}
	var turned geom.Basis
	axes := &w.placed[b.FirstShape].frame.Axes
	if s := &w.shapes.Rows[b.FirstShape]; !s.Flags.has(isCentred) || s.Geometry.Kind == geom.SphereKind {
		turned, axes = m.Rotation.Basis(), &turned
	}
	held := axes
	if m.Held != m.Rotation {
		lagging := m.Held.Basis()
		held = &lagging
	}
	if b.Kind == body.Kinematic && at.turnAhead > 0 {
		// Its surface then moves along the chord of the tick's arc, and what rides on it does not spiral outwards.
		half := divided(m.Rates.Angular, 2*w.rate)
		shorten(&half, maxTumbleStep)
		midway := m.Rotation.Mul(geom.Turn(half)).Basis()
		held = &midway
	}
	at.solver = w.solver.AddBody(&m.Centre, axes, held, &b.Radii, &b.InverseGyration, &m.Rates, &w.movers[at.mover].gain)
	if b.Locks != 0 {
		w.solver.Lock(at.solver, b.Locks, &b.Radii)
	}
	return at.solver
}

// reviewContacts finds the contacts that began, ended or must bounce.
func (w *World) reviewContacts() {
	w.rebounds = w.rebounds[:0]
	outcomes, begin, end := w.solver.Outcomes(), w.solver.Gap(beginDistance), w.solver.Gap(endDistance)
	for i, slot := range w.contacts {
		p := &w.pairs.Rows[slot]
		manifold, meshed := p.Manifold, p.Flags.has(isMeshed)
		if meshed {
			manifold = w.solver.Contacts()[i].Manifold
		}
		outcome := outcomes[manifold]
		if outcome.Nearest <= begin &&
			(!p.Flags.has(isTouching) || p.Flags.has(isBouncy) && w.mayBounce(p, manifold) || meshed && w.runsInto(p, manifold)) {
			w.strike(i, w.pairs.Edit(slot))
		}
		if meshed {
			if w.chains.Rows[manifold] != 0 {
				continue
			}
			outcome = w.chainOutcome(p)
		}
		if heavy := outcome.Load > solver.MaxFineImpulse; heavy != p.Flags.has(isHeavy) {
			w.pairs.Edit(slot).Flags.put(isHeavy, heavy)
		}
		if outcome.Gap > end && p.Flags.has(isTouching) {
			w.reportParting(p, fixed.UnitOne)
			w.pairs.Edit(slot).Flags.put(isTouching, false)
		}
	}
}

// bounceSpeed returns the speed up to which a contact does not bounce: two ticks of the pull along its normal.
// A little is left across the pull, or the sides of a bouncy pile would never settle.
func (w *World) bounceSpeed(a, b uint32, normal geom.Dir) fixed.Q {
	var scale fixed.Q
	for _, slot := range [2]uint32{a, b} {
		if r := &w.bodies.Rows[slot]; r.Kind == body.Dynamic {
			scale = max(scale, r.GravityScale.Abs())
		}
	}
	return max(2*w.gravityGain.Vec3().Along(normal).Abs(), w.leastBounce/16).Mul(scale)
}

func (w *World) mayBounce(p *pair, manifold uint32) bool {
	return w.mayExceed(p, manifold, w.bounceSpeed(p.BodyA, p.BodyB, w.manifolds.Rows[manifold].Normal))
}

// mayExceed reports whether any point of a contact may be closing at over a speed.
func (w *World) mayExceed(p *pair, manifold uint32, speed fixed.Q) bool {
	a, b := &w.whereabouts[p.BodyA], &w.whereabouts[p.BodyB]
	move := b.ahead.Sub(a.ahead).Along(w.manifolds.Rows[manifold].Normal)
	return int64(a.turnAhead+b.turnAhead-move+1)*w.rate > int64(speed)
}

// strike handles a contact whose surfaces met: it reports it, and works out its bounce.
func (w *World) strike(contact int, p *pair) {
	m := &w.manifolds.Rows[w.solver.Contacts()[contact].Manifold]
	// Only a body in free flight gains speed across the gap; one that was pushed is supported.
	var gain geom.WideVec3
	if !w.motions.Rows[p.BodyA].Flags.has(wasPushed) {
		gain = w.movers[w.whereabouts[p.BodyA].mover].gain.Linear
	}
	if !w.motions.Rows[p.BodyB].Flags.has(wasPushed) {
		gain = gain.Sub(w.movers[w.whereabouts[p.BodyB].mover].gain.Linear)
	}
	acceleration := int64(gain.Vec3().Along(m.Normal)) * w.rate

	r, least := rebound{contact: contact}, w.leastBounce
	if m.Restitution > 0 {
		least = w.bounceSpeed(p.BodyA, p.BodyB, m.Normal)
	}
	first, hit := 0, Hit{Time: fixed.UnitOne}
	points := w.solver.Approach(&w.solver.Contacts()[contact], m)
	for i, point := range points[:m.Count] {
		gap, speed := int64(max(point.Separation, 0)), int64(point.Speed)
		if gap > 0 && acceleration != 0 && (speed > 0 || acceleration > 0) { // v² = v₀² + 2as, or the energy would drift
			speed = int64(fixed.Root(uint64(max(speed*speed+2*acceleration*gap, 0))))
		}
		if speed > int64(least) {
			r.speeds.Speed[i] = fixed.Saturate(speed).Mul(m.Restitution)
		}
		var time fixed.Unit
		if gap > 0 {
			twiceMean := fixed.Saturate(speed + int64(point.Speed))
			time = fractionOf(min(fixed.Saturate(2*gap*w.rate), max(twiceMean, 1)), twiceMean)
		}
		if i == 0 || time < hit.Time || time == hit.Time && fixed.Q(speed) > hit.Speed {
			first, hit.Time, hit.Speed = i, time, fixed.Q(speed)
		}
	}
	if w.endsFlight(p, hit.Speed > least && (p.Flags&(isTouching|isMeshed) != isTouching || r.speeds != record.Rebound{})) {
		r.speeds = record.Rebound{}
	}
	if r.speeds != (record.Rebound{}) {
		w.rebounds = append(w.rebounds, r)
	}
	if !p.Flags.has(isTouching) {
		p.Flags |= isTouching
		w.reportMeeting(p, hit.Time)
	} else if r.speeds == (record.Rebound{}) && !p.Flags.has(isMeshed) {
		return
	}
	if hit.Speed > least {
		hit.A, hit.B, hit.Normal = w.part(p.ShapeA), w.part(p.ShapeB), m.Normal
		hit.Point = w.meetingPoint(p, m, first, points[first].Separation, hit.Time)
		w.hits = append(w.hits, hit)
		if m.Count > 1 { // a blow is no guide to the next tick's load
			m.ForgetImpulses()
		}
	}
}

// meetingPoint returns where a point of a manifold closes its gap. The motions ahead
// are estimates, so along the normal it follows the surface that moves less.
func (w *World) meetingPoint(p *pair, m *record.Manifold, index int, gap fixed.Q, time fixed.Unit) geom.Vec3 {
	normal, move := m.Normal, w.whereabouts[p.BodyB].ahead.Scale(time)
	at := w.surfacePoint(p, m, index).Add(move)
	if a, b := w.whereabouts[p.BodyA].ahead.Scale(time).Along(normal), move.Along(normal); a.Abs() < b.Abs() {
		at = at.Sub(normal.Times(gap + b - a))
	}
	return at
}

// surfacePoint returns where one point of a pair's manifold lies on B.
func (w *World) surfacePoint(p *pair, m *record.Manifold, index int) geom.Vec3 {
	at := w.whereabouts[p.BodyB].centre.Sub(m.Normal.Times(m.RadiusB))
	if anchor := m.Points[index].AnchorB; anchor != (geom.Vec3{}) {
		at = at.Add(w.motions.Rows[p.BodyB].Rotation.Rotate(anchor))
	}
	return at
}

// inContact reports whether the surfaces of one of a pair's solved manifolds met.
func (w *World) inContact(p *pair, manifold uint32) bool {
	return p.Flags.has(isTouching) && (!p.Flags.has(isMeshed) || w.solver.Outcomes()[manifold].Nearest <= w.solver.Gap(endDistance))
}
