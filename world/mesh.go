package world

import (
	"iter"
	"slices"

	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// A mesh is never dynamic, so it is A in its pairs. Such a pair has a chain of manifolds, one for each way that the mesh pushes.

// meshSize stands for the inner radius of a kinematic mesh. It is large enough to narrow no margin.
const meshSize = fixed.One

// manifoldsOf yields the slots of a pair's manifolds.
func (s *state) manifoldsOf(p *pair) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for slot := p.Manifold; slot != 0; {
			next := s.nextManifold(p, slot)
			if !yield(slot) {
				return
			}
			slot = next
		}
	}
}

func (s *state) nextManifold(p *pair, slot uint32) uint32 {
	if !p.Flags.has(isMeshed) {
		return 0
	}
	return s.chains.Rows[slot]
}

// measureMesh is measure for a pair with a mesh. It foresees straight motion exactly, and a small turn by a wider margin.
func (w *World) measureMesh(p *pair, a, b *whereabouts, size fixed.Q) {
	pa, pb, c := &w.placed[p.ShapeA], &w.placed[p.ShapeB], &w.meshContact
	p.remember(a, b, size)
	var move geom.Vec3
	var arc fixed.Q
	fast := p.outruns(p.Slack, a, b)
	if fast {
		move, arc = b.ahead.Sub(a.ahead), a.turnAhead+b.turnAhead
	}
	near := max(margin(size), min(arc, size/2)/2)
	reach, spinning := near, p.Manifold == 0 && arc > size/2
	if spinning {
		reach += arc
	} else if p.Manifold == 0 { // to learn for how long it need not look again
		reach += margin(size)
	}
	c.Collide(&pa.geometry, &pa.frame, &pb.geometry, &pb.frame, move, near, reach)
	separation := c.Separation
	if spinning && (c.Count > 0 || separation < reach) {
		w.foreseeSpin(p, move, near, min(arc/(size/2)+1, 8))
	}
	if fast && (c.Count > 0 || separation < reach) {
		p.Slack = 0
	} else if c.Count == 0 {
		p.Slack = max(separation-margin(size)/2, min(tolerance(size), separation), 0)
	}
	w.watch(p, a, b, separation)
	manifolds := c.Manifolds[:c.Count]
	if w.shapes.Rows[p.ShapeB].Flags.has(isLocked) {
		for i := range manifolds {
			w.restrain(p, &manifolds[i], &pb.frame)
		}
		manifolds = slices.DeleteFunc(manifolds, func(m collide.Manifold) bool { return m.Count == 0 })
	}
	if len(manifolds) == 0 {
		w.dropManifold(p, 0)
	} else {
		w.keepChain(p, manifolds)
	}
}

// foreseeSpin finds the first of some equal pieces of the tick in which a pair meets, and its contacts from then on.
func (w *World) foreseeSpin(p *pair, move geom.Vec3, near, pieces fixed.Q) {
	c, piece := &w.meshContact, fixed.UnitOne/fixed.Unit(pieces)
	collideOver := func(span fixed.Unit) {
		c.Collide(&w.placed[p.ShapeA].geometry, &w.foreseen[0], &w.placed[p.ShapeB].geometry, &w.foreseen[1], move.Scale(span), near, near)
	}
	for i := range fixed.Unit(pieces) {
		w.expectedFrame(&w.foreseen[0], p.ShapeA, i*piece)
		w.expectedFrame(&w.foreseen[1], p.ShapeB, i*piece)
		if collideOver(piece); c.Count > 0 {
			collideOver(fixed.UnitOne - i*piece)
			return
		}
	}
}

// keepChain is keepManifold for a pair with a mesh. Each old manifold's impulses pass to the new one that faces most nearly its way.
func (w *World) keepChain(p *pair, manifolds []collide.Manifold) {
	var old [collide.MaxMeshManifolds]record.Manifold
	var slots [collide.MaxMeshManifolds + 1]uint32
	had := 0
	for slot := range w.manifoldsOf(p) {
		old[had], slots[had] = w.manifolds.Rows[slot], slot
		had++
	}
	for i := len(manifolds); i < had; i++ {
		w.freeManifold(p, slots[i])
		slots[i] = 0
	}
	for i := had; i < len(manifolds); i++ {
		slots[i] = takeSlot(&w.manifolds, &w.freeManifolds)
		w.chains.Grow(w.manifolds.Len())
	}
	if p.Manifold = slots[0]; had != len(manifolds) {
		for i := range manifolds {
			*w.chains.Edit(slots[i]) = slots[i+1]
		}
		w.describeManifold(p)
	}
	for i := range manifolds {
		kept := w.manifolds.Edit(slots[i])
		w.setPoints(kept, p, &manifolds[i])
		kept.Twist, kept.Drag = 0, geom.Vec3{}
	}
	for i := range had {
		from := &old[i]
		heir, most := (*record.Manifold)(nil), fixed.UnitOne/10*7
		for _, slot := range slots[:len(manifolds)] {
			if m := &w.manifolds.Rows[slot]; m.Normal.Dot(from.Normal) > most {
				heir, most = m, m.Normal.Dot(from.Normal)
			}
		}
		if heir == nil {
			continue
		}
		passImpulses(heir, from.Points[:from.Count])
		if heir.Drag == (geom.Vec3{}) {
			heir.Drag = from.Drag
		}
		if heir.Twist == 0 && heir.Count > 1 {
			heir.Twist = from.Twist
		}
	}
}

// chainOutcome returns what became of a pair with a mesh as a whole.
func (w *World) chainOutcome(p *pair) record.Outcome {
	outcomes := w.solver.Outcomes()
	whole := outcomes[p.Manifold]
	for slot := range w.manifoldsOf(p) {
		whole.Gap, whole.Load = min(whole.Gap, outcomes[slot].Gap), max(whole.Load, outcomes[slot].Load)
	}
	return whole
}

// runsInto reports whether a body that touches a mesh is running into this part of it fast enough for a Hit.
func (w *World) runsInto(p *pair, manifold uint32) bool {
	move := w.whereabouts[p.BodyB].ahead.Sub(w.whereabouts[p.BodyA].ahead).Along(w.manifolds.Rows[manifold].Normal)
	return int64(-move-1)*w.rate > int64(w.leastBounce)
}

// advanceOnMesh is advance for each triangle that the sphere can reach, since that needs a convex target.
func (s *passage) advanceOnMesh(start, limit fixed.Unit, motion geom.Vec3) (first impact, found bool) {
	mesh := s.geometry.Mesh
	sphere, target := s.frames(start)
	from, reach := target.ToLocal(sphere.Origin), s.radius+treeSlack
	if s.swings() {
		reach += min(s.own.arc(), 2*s.own.b.SpineReach)
	}
	if s.other.turn != (geom.WideVec3{}) { // where they meet, the mesh has turned no farther than its farthest point
		reach += min(s.other.arc(), 2*s.other.b.SpineReach)
	}
	mesh.Overlapping(geom.Bounds{Min: from, Max: from}.Sweep(target.Axes.ToLocal(motion)).Grow(reach), func(triangle uint32) bool {
		s.geometry = mesh.Part(triangle)
		if next, ok := s.advance(start, limit, motion); ok && (!found || next.time < first.time) {
			first, found, limit = next, true, next.time
		}
		return true
	})
	return first, found
}

// addMeshKnocks adds a knock for each surface of a mesh that a bullet touches.
func (w *World) addMeshKnocks(c *cluster, index int, sphere uint32, s *shapeRecord, mesh uint32) {
	var frame geom.Frame
	var room [collide.MaxMeshManifolds]collide.Gap
	w.frameAt(&frame, mesh, w.actor(w.shapes.Rows[mesh].Body), c.time)
	for _, gap := range collide.Touches(&w.placed[mesh].geometry, &frame, point(c.parties[index].centre), s.Geometry.Radius, room[:0]) {
		if gap.Distance > -s.Geometry.Radius && !c.faces(sphere, mesh, gap.Normal) {
			w.addKnock(c, index, sphere, s, touch{mesh, gap.Normal, max(-gap.Distance, 0)}, false)
		}
	}
}

// faces reports whether the cluster has a knock between two shapes with about this normal.
func (c *cluster) faces(sphere, target uint32, normal geom.Dir) bool {
	for i := range c.knocks {
		if k := &c.knocks[i]; k.sphere == sphere && k.target == target && k.normal.Dot(normal) >= fixed.UnitOne-fixed.UnitOne>>17 {
			return true
		}
	}
	return false
}

// meshMirrors calls add with the normal of each surface of a mesh that a beam touches and is moving into.
func (w *World) meshMirrors(c *caster, mesh uint32, add func(geom.Dir)) {
	var room [collide.MaxMeshManifolds]collide.Gap
	target := &w.placed[mesh]
	for _, gap := range collide.Touches(&target.geometry, &target.frame, c.frame.Origin, max(c.shape.Radius, 2), room[:0]) {
		if c.motion.Along(gap.Normal) < -1 {
			add(gap.Normal)
		}
	}
}
