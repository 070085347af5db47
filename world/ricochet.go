package world

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// ricochet resolves a bullet's impact, together with all that happen at the same moment and bear on it.
func (w *World) ricochet(bullet actor, hit *impact) {
	c := &w.cluster
	w.gather(c, bullet, hit.sphere, &w.shapes.Rows[hit.sphere], hit)
	for i := 2; i < len(c.parties); i++ {
		w.gatherAround(c, i)
	}
	if len(c.parties) > 2 && len(c.knocks) > 1 {
		w.remeasure(c, &c.knocks[0])
	}
	c.resolve()
	for i := range c.knocks {
		if k := &c.knocks[i]; k.heard {
			w.hits = append(w.hits, Hit{w.part(k.target), w.part(k.sphere), k.at, k.normal, k.speed.Q(), c.time})
		}
	}
	for i := 1; i < len(c.parties); i++ {
		if p := &c.parties[i]; p.share != 0 {
			w.deflect(c, i)
		}
	}
	for i := 1; i < len(c.parties); i++ {
		if p := &c.parties[i]; p.share != 0 {
			w.resweep(p.actor)
		}
	}
}

// remeasure gives a cluster's first knock the normal that any later one would have. The sweep's is
// finer, but then the result would depend on which of several simultaneous hits came first in the queue.
func (w *World) remeasure(c *cluster, k *knock) {
	s, centre := &w.shapes.Rows[k.sphere], point(c.parties[k.b].centre)
	if t, ok := w.touchAt(c.time, centre, s, k.target); ok && k.a != 0 && w.placed[k.target].geometry.Mesh == nil {
		k.normal, k.depth, k.at = t.normal, t.depth, centre.Sub(t.normal.Times(s.Geometry.Radius))
		c.measure(k, s.Geometry.Radius, w.shapes.Rows[k.target].Geometry.Radius)
	}
}

// deflect starts a party on the leg that follows the cluster.
func (w *World) deflect(c *cluster, index int) {
	p := &c.parties[index]
	p.actor = w.divert(p.slot, c.time)
	jostled := p.b.Flags.has(isBullet) && w.jostles(c, index)
	if jostled && p.flying() {
		w.setFlying(p.slot, false)
		p.m.Flags |= isJostled | wasPushed
		p.struck = p.impacts - 1
	}
	if p.b.Flags.has(isBullet) && !jostled && !w.keepsRolling(p) {
		if !p.flying() {
			p.gain = solver.Rates{}
			w.setFlying(p.slot, true)
		}
		if w.rebound(c, index); p.flags.has(spent) {
			b := w.bodies.Edit(p.slot)
			b.UntilLayers, p.m.HitsLeft = 0, 0
		}
	} else {
		change, left := p.localChange(), fixed.UnitOne-c.time
		change.Linear = w.braced(p.actor, change.Linear)
		p.follow(p.rates.Add(change), w.rate)
		// The record has the rates at the end of the tick, which a new spin reaches by another tumble.
		change.Angular = change.Angular.Add(p.b.drift(p.launch.Angular, left, w.rate)).Sub(p.b.drift(p.rates.Angular, left, w.rate))
		p.m.Rates = p.m.Rates.Add(change)
		p.m.limit(p.b)
		// Its own budget is for squeezes; a hail of bullets must not use it up.
		p.struck++
	}
	w.retrack(p.actor)
}

// keepsRolling reports whether a struck bullet stays with the solver. If every nudge put one to flight, one landing
// would set a whole pile flying, and each bullet in it would spend its budget in every tick.
func (w *World) keepsRolling(p *party) bool {
	after := motion{Flags: p.m.Flags, Rates: p.rates.Add(p.change)}
	return !p.flying() && !p.ends && p.m.HitsLeft == 0 && w.rolls(p.b, &after)
}

// braced takes out of a blow's change of velocity what would drive a body deep into the immovable things that it rests
// on, before the solver's next turn. A gentler blow, or one against something bouncy, is better left to the solver.
func (w *World) braced(a actor, change geom.WideVec3) geom.WideVec3 {
	gentle := margin(a.b.Size).Wide() * fixed.Wide(w.rate)
	if roughLength(change) <= gentle {
		return change
	}
	w.found = w.found[:0]
	for shape := range w.shapesOf(a.body) {
		for slot := range w.pairsOf(shape) {
			if w.pairs.Rows[slot].Flags&(isAnchored|isTouching|isBouncy) == isAnchored|isTouching {
				w.found = append(w.found, slot)
			}
		}
	}
	slices.Sort(w.found)
	for _, slot := range w.found {
		for manifold := range w.manifoldsOf(&w.pairs.Rows[slot]) {
			normal := w.manifolds.Rows[manifold].Normal
			if into := -along(change, normal); into > gentle {
				change = change.Add(times(normal, into-gentle))
			}
		}
	}
	return change
}

// rebound aims a bullet's restarted leg after its cluster has been resolved.
func (w *World) rebound(c *cluster, index int) {
	p := &c.parties[index]
	p.m.Rates = p.rates.Add(p.localChange())
	p.m.limit(p.b)
	p.m.HitsLeft -= min(p.m.HitsLeft, p.heard)
	if p.grounded {
		p.flags |= grounded
		p.m.Flags |= wasPushed
	}
	switch {
	case p.ends || c.jammed:
		p.flags |= flag(p.ends, spent)
		p.m.Rates = solver.Rates{}
		p.hold()
	case p.impacts >= MaxImpacts:
		p.flags |= outOfImpacts
		p.m.Flags |= wasPushed // once it is slow, the solver holds a squeezed bullet far more cheaply
		p.hold()
	default:
		w.fly(p.actor)
		for i := range c.knocks {
			if k := &c.knocks[i]; k.b == index && (k.depth > collide.Touching || c.stalled) {
				p.nudge(k.normal, k.depth+c.shortfall(k, w.rate))
			}
		}
	}
}

// gather starts a cluster with a bullet's impact and whatever else the bullet touches at that moment.
func (w *World) gather(c *cluster, bullet actor, sphere uint32, s *shapeRecord, hit *impact) {
	c.begin(hit.time)
	c.join(s.Body, bullet, w.rate)
	first := touch{hit.target, hit.normal, hit.depth}
	w.addKnock(c, 1, sphere, s, first, true)
	w.gatherTouches(c, 1, sphere, s, hit.alone)
}

// touch is a shape that a bullet is touching.
type touch struct {
	shape  uint32
	normal geom.Dir
	depth  fixed.Q
}

// gatherTouches adds the knocks of a bullet that is a party, taking the lowest slots if there are too many.
func (w *World) gatherTouches(c *cluster, index int, sphere uint32, s *shapeRecord, skipStatic bool) {
	cast := &c.walk
	var room [maxKnocks + 1]touch
	touches, centre, radius := room[:0], point(c.parties[index].centre), s.Geometry.Radius
	for tree := staticTree + count(skipStatic); tree <= flightTree; tree++ {
		cast.Start(&w.trees[tree], centre, geom.Vec3{}, geom.Vec3{X: radius, Y: radius, Z: radius})
		for shape, ok := cast.Next(0); ok; shape, ok = cast.Next(0) {
			if shape == sphere || c.has(sphere, shape) && w.placed[shape].geometry.Mesh == nil {
				continue
			}
			if t, ok := w.touchAt(c.time, centre, s, shape); ok {
				at, _ := slices.BinarySearchFunc(touches, shape, func(t touch, shape uint32) int { return int(t.shape) - int(shape) })
				touches = slices.Insert(touches, at, t)
				touches = touches[:min(len(touches), maxKnocks)]
			}
		}
	}
	for _, t := range touches {
		if w.placed[t.shape].geometry.Mesh != nil {
			w.addMeshKnocks(c, index, sphere, s, t.shape)
		} else {
			w.addKnock(c, index, sphere, s, t, false)
		}
	}
}

// touchAt reports whether a sphere touches a shape at a moment of the tick.
func (w *World) touchAt(time fixed.Unit, centre geom.Vec3, s *shapeRecord, shape uint32) (touch, bool) {
	target := &w.shapes.Rows[shape]
	other := w.actor(target.Body)
	if !s.Filter.Meets(target.Filter) || other.gone() {
		return touch{}, false
	}
	var frame geom.Frame
	w.frameAt(&frame, shape, other, time)
	gap := collide.Closest(&w.placed[shape].geometry, &frame, new(geom.Sphere(s.Geometry.Radius)), &geom.Frame{Origin: centre, Axes: worldAxes})
	if gap.Distance > collide.Touching || gap.Distance <= -s.Geometry.Radius {
		return touch{}, false
	}
	normal, _ := w.acrossSeams(shape, &frame, Filter{As: &s.Filter}, centre, geom.Vec3{}, gap.Normal)
	return touch{shape, normal, max(-gap.Distance, 0)}, true
}

// gatherAround adds what else strikes, or is struck by, a party that a bullet drew in.
func (w *World) gatherAround(c *cluster, index int) {
	p := &c.parties[index]
	if !p.yields() {
		return
	}
	if p.b.Flags.has(isBullet) {
		w.gatherTouches(c, index, p.b.FirstShape, &w.shapes.Rows[p.b.FirstShape], false)
		return
	}
	for shape := range w.shapesOf(p.slot) {
		if w.shapes.Rows[shape].Flags.has(isSensor) {
			continue
		}
		w.found = w.trees[flightTree].Overlaps(w.regions.Rows[shape].Grow(collide.Touching), w.found[:0])
		slices.Sort(w.found)
		for _, sphere := range w.found {
			s := &w.shapes.Rows[sphere]
			bullet := w.actor(s.Body)
			if !bullet.yields() || c.has(sphere, shape) {
				continue
			}
			if t, ok := w.touchAt(c.time, point(bullet.centreAt(c.time)), s, shape); ok {
				before := len(c.parties)
				if at, ok := c.join(s.Body, bullet, w.rate); ok && !w.addKnock(c, at, sphere, s, t, false) {
					c.parties = c.parties[:before]
				}
			}
		}
	}
}

// addKnock adds a contact between a bullet that is a party and a shape, and reports whether it did. Unless it is
// certain, one with a movable body must be approaching: a push then passes down a row of balls one at a time.
func (w *World) addKnock(c *cluster, index int, sphere uint32, s *shapeRecord, t touch, certain bool) bool {
	target, before := &w.shapes.Rows[t.shape], len(c.parties)
	k := knock{b: index, sphere: sphere, target: t.shape, normal: t.normal, depth: t.depth, material: s.Material.Mix(target.Material)}
	k.at = point(c.parties[index].centre).Sub(t.normal.Times(s.Geometry.Radius))
	ok := len(c.knocks) < maxKnocks
	if other := w.actor(target.Body); ok && other.b.Kind != body.Static {
		k.a, ok = c.join(target.Body, other, w.rate)
	}
	if ok {
		c.measure(&k, s.Geometry.Radius, target.Geometry.Radius)
		ok = certain || (k.speed > 0 || !c.parties[k.a].yields()) && !c.repeats(&k)
	}
	if !ok {
		c.parties = c.parties[:before]
		return false
	}
	if !isPlain(&s.Material) || !isPlain(&target.Material) {
		k.belt = s.belt(c.parties[index].rotation, k.normal).Sub(target.belt(w.actor(target.Body).rotationAt(c.time), k.normal))
	}
	if certain || k.speed > 0 {
		c.parties[index].meet(target.Filter)
		c.parties[k.a].meet(s.Filter)
	}
	c.knocks = append(c.knocks, k)
	return true
}
