package world

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// Decoded records are checked against everything that a step takes for granted, since kernels check nothing.

// checkCaches takes the motions that the saved bodies called for.
func (w *World) checkCaches(defined []motion) error {
	if w.motions.Len() != w.bodies.Len() || w.loads.Len() != w.bodies.Len() || w.regions.Len() != w.shapes.Len() {
		return errors.New("its caches have more bodies or shapes than it has")
	}
	for slot := range w.bodies.Len() {
		m := &w.motions.Rows[slot]
		if w.bodies.Rows[slot].Kind == body.Static && (m.Centre != defined[slot].Centre || m.Rotation != defined[slot].Rotation) {
			return fmt.Errorf("body %d: it is cached in another place", slot)
		}
		if err := w.checkMotion(slot); err != nil {
			return fmt.Errorf("body %d: %w", slot, err)
		}
	}
	everywhere := geom.Bounds{}.Grow(23000 * fixed.One)
	for slot, region := range w.regions.Rows {
		if !everywhere.Contains(region) || !region.Contains(geom.Bounds{Min: region.Min, Max: region.Min}) {
			return fmt.Errorf("shape %d: its region is out of range", slot)
		}
	}
	for row, t := range w.deferred.Rows[1:] {
		named := uint64(t.A.Body)&uint64(t.A.Shape)&uint64(t.B.Body)&uint64(t.B.Shape)&1 == 1
		if !named || t.Flags != 0 && t.Flags&^isTouching != isVisit {
			return fmt.Errorf("event %d is no contact or visit", row+1)
		}
	}
	return cmp.Or(w.checkPairs(), w.checkRolls())
}

func inRange(v geom.WideVec3, most fixed.Wide) bool {
	return min(v.X, v.Y, v.Z) >= -most && max(v.X, v.Y, v.Z) <= most
}

func (w *World) checkMotion(slot uint32) error {
	b, m, load := &w.bodies.Rows[slot], w.motions.Rows[slot], w.loads.Rows[slot]
	awake, disabled, rates := m.Flags.has(isAwake), b.Flags.has(isDisabled), m.Rates
	switch {
	case !b.live():
		if m != (motion{}) || load != (solver.Rates{}) {
			return errors.New("it was removed, but has a motion")
		}
		return nil
	case !inRange(m.Centre, (body.MaxPosition + body.MaxReach).Wide()):
		return errors.New("its position is out of range")
	case m.Rotation != m.Rotation.Normalised() || m.Held != m.Held.Normalised():
		return errors.New("its rotation is not of length 1")
	case !inRange(rates.Linear, maxChange) || !inRange(rates.Angular, maxChange) || !inRange(load.Linear, 2*maxChange) ||
		!inRange(load.Angular, 2*maxChange) || shorten(&rates.Linear, (body.MaxSpeed+1).Wide()) || shorten(&rates.Angular, (b.SpinLimit+1).Wide()):
		return errors.New("its velocity, spin or force is out of range")
	case m.Ballast < 0 || m.Ballast > body.MaxMass || m.Ballast != 0 && (b.Kind != body.Dynamic || m.Flags.has(isFlying)):
		return errors.New("its ballast is out of range")
	case m.Flags&^motionFlags != 0 || (m.Flags.has(isFlying) || m.HitsLeft != 0) && !b.Flags.has(isBullet) || awake && b.Kind == body.Static ||
		!awake && (rates != solver.Rates{} && (!disabled || b.Kind == body.Static) || m.Flags.has(isFlying)) ||
		awake && disabled || m.Flags.has(isGuided|hasArrived) && b.Kind != body.Kinematic || m.Still > w.sleepTicks ||
		m.Flags.has(isLoaded|wasPushed) && b.Kind != body.Dynamic || !m.Flags.has(isLoaded) && load != solver.Rates{}:
		return errors.New("its state does not fit its kind")
	}
	return nil
}

func (w *World) checkPairs() error {
	seen, owned := map[[3]uint32]bool{}, make([]bool, w.manifolds.Len())
	for slot := range w.pairs.Rows {
		p := &w.pairs.Rows[slot]
		if *p == (pair{}) {
			continue
		}
		key := [3]uint32{min(p.ShapeA, p.ShapeB), max(p.ShapeA, p.ShapeB)}
		if !w.validPair(p) || seen[key] || !w.validChain(p, owned) {
			return fmt.Errorf("contact %d does not fit its shapes", slot)
		}
		seen[key] = true
	}
	for slot, next := range w.chains.Rows {
		if slot >= len(owned) || !owned[slot] && (next != 0 || w.manifolds.Rows[slot] != record.Manifold{}) {
			return fmt.Errorf("manifold %d belongs to no contact", slot)
		}
	}
	return nil
}

func (w *World) validPair(p *pair) bool {
	if max(p.ShapeA, p.ShapeB) >= w.shapes.Len() || p.Manifold >= w.manifolds.Len() || p.Flags&^pairFlags != 0 || p.Slack < 0 {
		return false
	}
	a, b := &w.shapes.Rows[p.ShapeA], &w.shapes.Rows[p.ShapeB]
	if !a.live() || !b.live() || a.Body != p.BodyA || b.Body != p.BodyB || a.Body == b.Body || b.Flags.has(isSensor) ||
		(a.Flags | b.Flags).has(isShelved) {
		return false
	}
	if a.Flags.has(isSensor) {
		return p.Flags == isVisit && p.Manifold == 0 && w.senses(p.ShapeA, p.ShapeB)
	}
	return p.Flags.has(isMeshed) == (a.Geometry.Kind == geom.MeshKind) &&
		!p.Flags.has(isVisit) && w.kindOf(p.ShapeB) == body.Dynamic && p.Flags.has(isAnchored) == (w.kindOf(p.ShapeA) != body.Dynamic) &&
		!(w.motions.Rows[a.Body].Flags | w.motions.Rows[b.Body].Flags).has(isFlying) && (p.Manifold != 0 || !p.Flags.has(isTouching))
}

// validChain checks a pair's manifolds, and marks them as owned.
func (w *World) validChain(p *pair, owned []bool) bool {
	length, most := 0, 1
	if p.Flags.has(isMeshed) {
		most = collide.MaxMeshManifolds
	}
	for slot := p.Manifold; slot != 0; slot = w.chains.Rows[slot] {
		if length++; length > most || slot >= w.manifolds.Len() || owned[slot] || !w.validManifold(p, slot) {
			return false
		}
		owned[slot] = true
	}
	return true
}

func (w *World) validManifold(p *pair, slot uint32) bool {
	m, described := w.manifolds.Rows[slot], *p
	w.describeOne(&described, slot)
	small := func(v geom.Vec3, most fixed.Q) bool { return inRange(v.Wide(), most.Wide()) }
	// A normal that was turned between frames is off by a few units of its format.
	length := geom.Vec3{X: fixed.Q(m.Normal.X), Y: fixed.Q(m.Normal.Y), Z: fixed.Q(m.Normal.Z)}.Length()
	if m != w.manifolds.Rows[slot] || described != *p || m.Count < 1 || m.Count > 4 || p.Flags.has(isPatch) != (m.Count > 1 && !p.Flags.has(isMeshed)) ||
		(length-fixed.Q(fixed.UnitOne)).Abs() > 1<<12 || !small(m.Drag, 2*record.MaxCarried) || m.Twist.Abs() > record.MaxCarried {
		return false
	}
	reachA, reachB := w.bodies.Rows[p.BodyA].Reach+16, w.bodies.Rows[p.BodyB].Reach+16
	if w.kindOf(p.ShapeA) == body.Static {
		reachA = 23000 * fixed.One
	}
	for _, point := range m.Points {
		if !small(point.AnchorA, reachA) || !small(point.AnchorB, reachB) || point.Impulse < 0 || point.Impulse > record.MaxCarried {
			return false
		}
	}
	return true
}
