package world

import (
	"slices"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// tolerance returns how far shapes of this size may move on one another while they keep a manifold.
// Keeping it is the contact recycling of Erin Catto's Box3D.
func tolerance(size fixed.Q) fixed.Q { return min(size/16, fixed.One/64) }

// updateContacts lists the pairs that have manifolds and an awake body, and the joints that have one,
// and wakes every body that they reach.
func (w *World) updateContacts() {
	w.contacts, w.watched = w.contacts[:0], w.watched[:0]
	w.listed = w.activePairs.AppendTo(w.listed[:0])
	w.listJoints()
	movers := len(w.movers)
	for len(w.listed)+len(w.waking) > 0 {
		w.updatePairs(w.listed)
		w.wakeThroughJoints()
		w.listed = w.listed[:0]
		for _, slot := range w.waking {
			for shape := range w.shapesOf(slot) {
				for pairSlot, other := range w.pairsOf(shape) {
					if w.whereabouts[w.shapes.Rows[other].Body].mover == 0 && !w.pairs.Rows[pairSlot].Flags.has(isVisit) {
						w.listed = append(w.listed, pairSlot)
					}
				}
			}
		}
		for _, slot := range w.waking {
			w.addMover(slot)
		}
		slices.Sort(w.listed)
		w.listed, w.waking = slices.Compact(w.listed), w.waking[:0]
	}
	if len(w.movers) > movers {
		w.listJoints()
	}
}

func (w *World) updatePairs(slots []uint32) {
	for _, slot := range slots {
		p := &w.pairs.Rows[slot]
		a, b := &w.whereabouts[p.BodyA], &w.whereabouts[p.BodyB]
		if a.mover|b.mover == 0 {
			w.activePairs.Put(slot, w.isAwake(p.BodyA) || w.isAwake(p.BodyB))
			continue
		}
		if p.outruns(p.Slack, a, b) {
			w.measure(w.pairs.Edit(slot), a, b)
		}
		if p.Flags.has(isWatched) {
			w.watched = append(w.watched, slot)
		}
		if p.Manifold == 0 {
			continue
		}
		for range w.manifoldsOf(p) {
			w.contacts = append(w.contacts, slot)
		}
		if b.mover == 0 {
			w.wakeInStep(p.BodyB)
		} else if a.mover == 0 && !p.Flags.has(isAnchored) {
			w.wakeInStep(p.BodyA)
		}
	}
}

func (s *state) isAwake(slot uint32) bool { return s.motions.Rows[slot].Flags.has(isAwake) }

func (w *World) wakeInStep(slot uint32) {
	if !w.isAwake(slot) {
		w.wake(slot)
		w.waking = append(w.waking, slot)
	}
}

// outruns reports whether the pair's bodies may have moved by an allowance, since it was measured, by the end of the tick.
func (p *pair) outruns(allowance fixed.Q, a, b *whereabouts) bool {
	slack := int64(allowance) - int64(a.turned+b.turned-p.Turned) - int64(a.turnAhead) - int64(b.turnAhead)
	drift := func(now, ahead fixed.Q) uint64 {
		far := uint64(uint32(max(now, -now) + max(ahead, -ahead)))
		return far * far
	}
	square := drift(b.centre.X-a.centre.X-p.Offset.X, b.ahead.X-a.ahead.X) +
		drift(b.centre.Y-a.centre.Y-p.Offset.Y, b.ahead.Y-a.ahead.Y) + drift(b.centre.Z-a.centre.Z-p.Offset.Z, b.ahead.Z-a.ahead.Z)
	return slack <= 0 || square >= uint64(slack*slack)
}

// measure renews a pair's manifold.
func (w *World) measure(p *pair, a, b *whereabouts) {
	sa, sb := &w.shapes.Rows[p.ShapeA], &w.shapes.Rows[p.ShapeB]
	pa, pb := &w.placed[p.ShapeA], &w.placed[p.ShapeB]
	size := min(sa.Size, sb.Size)
	if p.Flags.has(isMeshed) {
		w.measureMesh(p, a, b, size)
		return
	}
	var m collide.Manifold
	m.Collide(&pa.geometry, &pa.frame, &pb.geometry, &pb.frame, margin(size))

	p.remember(a, b, size)
	if m.Count == 0 {
		p.Slack = max(m.Separation-margin(size)/2, 0)
	}
	w.watch(p, a, b, m.Separation)
	frames := [2]*geom.Frame{&pa.frame, &pb.frame}
	if m.Separation > collide.Touching && p.outruns(p.Slack, a, b) && w.foresee(p, &m, size) {
		p.Slack, frames = 0, [2]*geom.Frame{&w.foreseen[0], &w.foreseen[1]}
	}
	if m.Count > 0 {
		w.smoothSeams(&m, [2]uint32{p.ShapeA, p.ShapeB}, frames)
	}
	if (sa.Flags | sb.Flags).has(isLocked) {
		w.restrain(p, &m, frames[1])
	}
	if m.Count == 0 {
		w.dropManifold(p, 0)
	} else {
		w.keepManifold(p, &m)
	}
}

// remember notes where a pair is as it is measured.
func (p *pair) remember(a, b *whereabouts, size fixed.Q) {
	p.Offset, p.Turned, p.Slack = b.centre.Sub(a.centre), a.turned+b.turned-2*uint32(a.lean+b.lean), tolerance(size)
}

// watch works out how near a measured pair's cores are to trouble.
func (w *World) watch(p *pair, a, b *whereabouts, separation fixed.Q) {
	sizeA, sizeB := w.shapes.Rows[p.ShapeA].Size, w.shapes.Rows[p.ShapeB].Size
	p.Clearance = clearance(min(sizeA, sizeB), separation)
	p.Flags.put(isWatched, p.Clearance-max(p.Slack, 2*(a.lean+b.lean)) <= slowLimit(sizeA)+slowLimit(sizeB))
}

// foresee advances a pair that is apart along its expected motion. If the shapes meet within the tick, m becomes their
// contact at that moment, which the solver reaches and does not pass; if they only pass near, m loses its points, which
// would deflect them. It reports whether it changed m.
func (w *World) foresee(p *pair, m *collide.Manifold, size fixed.Q) bool {
	const maxAdvances = 10
	a, b := &w.whereabouts[p.BodyA], &w.whereabouts[p.BodyB]
	move, arc := b.ahead.Sub(a.ahead), a.turnAhead+b.turnAhead
	pace := roughSize(move) + arc
	if m.Count > 0 && m.Separation >= -move.Along(m.Normal) {
		return false
	}
	var time fixed.Unit
	frameA, frameB := &w.foreseen[0], &w.foreseen[1]
	ga, gb := &w.placed[p.ShapeA].geometry, &w.placed[p.ShapeB].geometry
	for range maxAdvances {
		// Separation along a fixed axis shrinks no faster than this, so the shapes cannot meet before the next moment.
		closing := arc - move.Along(m.Normal)
		if m.Separation > collide.Touching && m.Separation >= closing.Scale(fixed.UnitOne-time) {
			m.Count = 0
			return time > 0
		}
		wait := fractionOf(max(m.Separation, 0), closing)
		if m.Count > 0 && (m.Separation <= collide.Touching || pace.Scale(wait) <= size/64) {
			return time > 0
		}
		time += wait
		w.expectedFrame(frameA, p.ShapeA, time)
		w.expectedFrame(frameB, p.ShapeB, time)
		m.Collide(ga, frameA, gb, frameB, margin(size))
	}
	if m.Count == 0 {
		m.Collide(ga, frameA, gb, frameB, max(m.Separation, 0)+margin(size))
	}
	return true
}

// expectedFrame sets f to where a shape will be at a moment of the tick if nothing touches it.
func (w *World) expectedFrame(f *geom.Frame, shape uint32, time fixed.Unit) {
	s := &w.shapes.Rows[shape]
	at := &w.whereabouts[s.Body]
	if at.turnAhead == 0 {
		*f = w.placed[shape].frame
		f.Origin = f.Origin.Add(at.ahead.Scale(time))
		return
	}
	a := w.actor(s.Body)
	if a.turn == (geom.WideVec3{}) { // until the solver has given it a path
		a.turn = divided(a.m.Rates.Angular, w.rate)
	}
	s.frameAt(f, at.centre.Add(at.ahead.Scale(time)), a.rotationAt(time))
}

// keepManifold stores a contact for the solver.
func (w *World) keepManifold(p *pair, m *collide.Manifold) {
	if p.Manifold == 0 {
		p.Manifold = takeSlot(&w.manifolds, &w.freeManifolds)
		w.describeManifold(p)
	}
	kept := w.manifolds.Edit(p.Manifold)
	old, oldCount := kept.Points, kept.Count
	w.setPoints(kept, p, m)
	passImpulses(kept, old[:oldCount])
	if p.Flags.put(isPatch, m.Count > 1); m.Count == 1 {
		kept.Twist = 0
	}
}

// setPoints gives a stored manifold the normal and points of m, with no impulses at them.
func (w *World) setPoints(kept *record.Manifold, p *pair, m *collide.Manifold) {
	kept.Normal, kept.Count = m.Normal, int32(m.Count)
	for i := range m.Count {
		kept.Points[i] = record.Point{AnchorA: w.anchor(p.ShapeA, m.Points[i].A), AnchorB: w.anchor(p.ShapeB, m.Points[i].B)}
	}
	for i := m.Count; i < len(kept.Points); i++ {
		kept.Points[i] = kept.Points[0]
	}
}

// passImpulses gives each old point's impulse to the nearest new point, so that no load is lost.
func passImpulses(kept *record.Manifold, old []record.Point) {
	for i := range old {
		if old[i].Impulse != 0 {
			heir := nearestPoint(kept.Points[:kept.Count], &old[i])
			heir.Impulse = min(heir.Impulse+old[i].Impulse, record.MaxCarried)
		}
	}
}

func nearestPoint(points []record.Point, to *record.Point) *record.Point {
	nearest, least := &points[0], fixed.WideMax
	if len(points) > 1 {
		for i := range points {
			d := points[i].AnchorB.Sub(to.AnchorB)
			if square := d.Dot(d); square < least {
				nearest, least = &points[i], square
			}
		}
	}
	return nearest
}

// anchor turns a point of a shape into one of its body's principal frame, or of the world's if the body is static.
func (w *World) anchor(shape uint32, local geom.Vec3) geom.Vec3 {
	switch s := &w.shapes.Rows[shape]; {
	case s.Size == fixed.Max:
		return w.placed[shape].frame.ToWorld(local)
	case s.Flags.has(isCentred):
		return local
	default:
		return s.Local.Apply(local)
	}
}

// describeManifold sets the parts of a pair's manifolds that follow from its shapes and bodies.
func (w *World) describeManifold(p *pair) {
	for slot := range w.manifoldsOf(p) {
		w.describeOne(p, slot)
	}
}

func (w *World) describeOne(p *pair, slot uint32) {
	m, sa, sb := w.manifolds.Edit(slot), &w.shapes.Rows[p.ShapeA], &w.shapes.Rows[p.ShapeB]
	material := sa.Material.Mix(sb.Material)
	m.Friction, m.Restitution, m.RadiusA, m.RadiusB = material.Friction, material.Restitution, sa.Geometry.Radius, sb.Geometry.Radius
	split := shares([2]fixed.Wide{w.contactMass(p.BodyA), w.contactMass(p.BodyB)})
	m.ShareA, m.ShareB = split[0], split[1]
	p.Flags.put(isBouncy, material.Restitution > 0)
	p.Flags.put(isRestrained, (sa.Flags | sb.Flags).has(isLocked))
	p.Flags.put(isSurfaced, !isPlain(&sa.Material) || !isPlain(&sb.Material))
}

func (w *World) freeManifold(p *pair, slot uint32) {
	*w.manifolds.Edit(slot) = record.Manifold{}
	w.freeManifolds.Put(slot, true)
	w.setRoll(slot, geom.Vec3{})
	if p.Flags.has(isMeshed) {
		*w.chains.Edit(slot) = 0
	}
}

// dropManifold ends a pair's contact or visit.
func (w *World) dropManifold(p *pair, time fixed.Unit) {
	if p.Flags.has(isTouching | isVisit) {
		w.reportParting(p, time)
	}
	for slot := range w.manifoldsOf(p) {
		w.freeManifold(p, slot)
	}
	p.Manifold = 0
	p.Flags.put(isTouching|isPatch|isBouncy|isRestrained|isSurfaced|isHeavy, false)
}
