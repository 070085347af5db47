package world

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// Characters move after the solver has fixed every other path, among bodies at the ends of those paths. So they never
// walk into a dynamic body, which a kinematic one would push with no limit. To sweeps they are kinematic like any other.

// excuseCharacters keeps the solver from pushing on a character's behalf. It leaves out the contacts with what
// one stands on, and has one that is heading into a dynamic body move only as its ground does.
func (w *World) excuseCharacters() {
	if _, found := w.walkers.First(); !found {
		return
	}
	w.contacts = slices.DeleteFunc(w.contacts, func(slot uint32) bool {
		p := &w.pairs.Rows[slot]
		if !w.walkers.Has(p.BodyA) {
			return false
		}
		c, m := &w.characters.Rows[p.BodyA], &w.motions.Rows[p.BodyA]
		var carried geom.WideVec3
		if c.Footing == OnGround {
			if w.shapes.Rows[w.groundOf(c)].Body == p.BodyB {
				return true
			}
			carried = c.Drift
		}
		if w.whereabouts[p.BodyA].mover != 0 && along(m.Rates.Linear.Sub(carried), w.manifolds.Rows[p.Manifold].Normal) > 0 {
			m.Rates.Linear = carried
		}
		return false
	})
}

// moveCharacters gives each character its path. All are carried before any walks, or those on one platform would jostle.
func (w *World) moveCharacters() {
	k := &w.walker
	for slot := range w.walkers.Members {
		if k.begin(w, slot, true) {
			k.finish(k.ride())
		}
	}
	for slot := range w.walkers.Members {
		if k.begin(w, slot, false) {
			k.placeNeighbours()
			k.act()
			k.replaceNeighbours()
			k.finish(w.actor(slot).turn.Y)
			if k.characterRecord != w.characters.Rows[slot] {
				*w.characters.Edit(slot) = k.characterRecord
			}
		}
	}
}

// begin loads a character, as it was at the start of the tick or as it has been moved so far, unless it is disabled.
func (k *walker) begin(w *World, slot uint32, atStart bool) bool {
	a := w.actor(slot)
	if a.b.Flags.has(isDisabled) {
		return false
	}
	s, placed := &w.shapes.Rows[a.b.FirstShape], &w.placed[a.b.FirstShape]
	k.w, k.slot, k.characterRecord, k.crushed = w, slot, w.characters.Rows[slot], false
	k.capsule, k.axes, k.up, k.home = placed.geometry, placed.frame.Axes, placed.frame.Axes.Y, placed.frame.Origin
	k.filter, k.at = Filter{As: &s.Filter, Ignore: w.bodyID(slot)}, k.home
	if !atStart {
		k.at = k.at.Add(point(a.m.Centre).Sub(w.whereabouts[slot].centre))
		_, k.leastUp = fixed.SinCosWide(k.MaxSlope.Wide())
	}
	return true
}

// finish aims the character's path at where it has got to, and at a turn about its up.
func (k *walker) finish(turn fixed.Wide) {
	w, moved := k.w, solver.Rates{Linear: k.at.Sub(k.home).Wide(), Angular: geom.WideVec3{Y: turn}}
	if w.whereabouts[k.slot].mover == 0 {
		if moved == (solver.Rates{}) && !k.crushed {
			return
		}
		w.rouse(k.slot)
	}
	a := w.actor(k.slot)
	a.aim(&moved)
	a.flags |= flag(k.crushed, crushed)
	a.m.Rates = solver.Rates{Linear: multiplied(moved.Linear, w.rate), Angular: multiplied(moved.Angular, w.rate)}
	a.m.limit(a.b)
	if a.flags.has(atEdge) {
		k.Drift = geom.WideVec3{}
	}
	w.track(a)
	w.coverPath(a)
}

// carriedBy returns how far a body's path takes a point, and its turn in world axes.
func (w *World) carriedBy(slot uint32, at geom.Vec3) (move geom.Vec3, turn geom.WideVec3) {
	a := w.actor(slot)
	if a.body == 0 {
		return move, turn
	}
	if move = point(a.m.Centre).Sub(point(a.from)); a.turn == (geom.WideVec3{}) {
		return move, turn
	}
	before, after, arm := a.facing.Basis(), a.m.Rotation.Basis(), at.Wide().Sub(a.from)
	return move.Add(after.WideToWorld(before.WideToLocal(arm)).Sub(arm).Vec3()), before.WideToWorld(a.turn)
}

// ride moves the character with its ground, and ahead of any kinematic body that sweeps into it. Only what is static
// can stop that. It returns the angle by which the character turns.
func (k *walker) ride() fixed.Wide {
	w, spin := k.w, k.Turn.Wide()
	var shove geom.Vec3
	var under uint32
	if k.Footing == OnGround {
		var turn geom.WideVec3
		under = w.shapes.Rows[w.groundOf(&k.characterRecord)].Body
		shove, turn = w.carriedBy(under, k.foot())
		spin += along(turn, k.up) * fixed.Wide(w.rate)
	}
	for _, shape := range k.neighbours(roughSize(shove)) {
		other := w.shapes.Rows[shape].Body
		if other == under || w.bodies.Rows[other].Kind != body.Kinematic || w.walkers.Has(other) {
			continue
		}
		move, _ := w.carriedBy(other, k.at)
		if motion := shove.Sub(move); motion != (geom.Vec3{}) {
			if hit, ok := w.castAt(k.aimCaster(&k.capsule, k.at, motion, 0), shape, fixed.UnitOne); ok {
				shove = shove.Sub(hit.Normal.Times(motion.Along(hit.Normal).Scale(fixed.UnitOne - hit.Time)))
			}
		}
	}
	k.giveWay(shove.Wide())
	most := w.bodies.Rows[k.slot].SpinLimit.Wide()
	return fixed.Wide(fixed.Quo(int64(max(min(spin, most), -most)), w.rate))
}

func (k *walker) giveWay(motion geom.WideVec3) {
	shorten(&motion, part(body.MaxSpeed.Wide(), k.w.duration))
	k.slide(motion, SkipDynamic|SkipKinematic, func(o *obstacle) (geom.Dir, bool) { return o.Normal, false })
}

// neighbours lists, in order, the shapes that are not static and may come within a distance of the character.
func (k *walker) neighbours(distance fixed.Q) []uint32 {
	bounds := k.aimCaster(&k.capsule, k.at, geom.Vec3{}, 0).bounds(distance)
	k.near = slices.DeleteFunc(k.w.trees[movingTree].Overlaps(bounds, k.near[:0]), func(shape uint32) bool { return !k.w.sees(&k.filter, shape) })
	slices.Sort(k.near)
	return k.near
}

// placeNeighbours puts the movers within the character's reach at the ends of their paths, until replaceNeighbours.
func (k *walker) placeNeighbours() {
	w := k.w
	stride := part(roughLength(k.Drift)+roughLength(k.Walk.Wide())+roughLength(k.gain()), w.duration).Q()
	k.advanced = k.advanced[:0]
	for _, shape := range k.neighbours(2*stride + k.capsule.Radius + max(k.StepHeight, k.SnapDistance)) {
		if slot := w.shapes.Rows[shape].Body; w.whereabouts[slot].mover != 0 {
			k.advanced = append(k.advanced, slot)
		}
	}
	slices.Sort(k.advanced)
	k.advanced = slices.Compact(k.advanced)
	for _, slot := range k.advanced {
		// A shape outside its region would be found or missed by the order of the tree.
		w.track(w.actor(slot))
		w.coverPath(w.actor(slot))
		w.placeAt(slot, point(w.motions.Rows[slot].Centre), w.motions.Rows[slot].Rotation)
	}
}

func (k *walker) replaceNeighbours() {
	for _, slot := range k.advanced {
		a := k.w.actor(slot)
		k.w.placeAt(slot, point(a.from), a.facing)
	}
}

// gain returns what gravity adds to the character's velocity in a tick.
func (k *walker) gain() geom.WideVec3 {
	return k.w.gravityGain.Mul(k.w.bodies.Rows[k.slot].GravityScale.Wide())
}

// act is all that the character does by itself in a tick.
func (k *walker) act() {
	k.escape()
	start := k.at
	k.pressed = k.pressed[:0]
	if k.Footing == OnGround {
		k.walk()
	} else {
		k.fly()
	}
	k.push()
	if k.Footing == OnGround {
		k.stand(k.at != start)
	}
}

// escape moves the character out of what it overlaps, static shapes first. The solver moves dynamic ones out of it.
func (k *walker) escape() {
	const rounds = 4
	w := k.w
	under := w.shapes.Rows[w.groundOf(&k.characterRecord)].Body
	for round := 0; ; round++ {
		var worst uint32
		deepest, p := collide.Gap{}, &k.aimCaster(&k.capsule, k.at, geom.Vec3{}, 0).probe
		w.around(p, 0, func(shape uint32) {
			kind := w.kindOf(shape)
			if kind == body.Dynamic && w.shapes.Rows[shape].Body != under {
				return
			}
			gap := w.gap(p, shape)
			worse := gap.Distance < deepest.Distance || gap.Distance == deepest.Distance && shape < worst
			if worst != 0 && (kind == body.Static) != (w.kindOf(worst) == body.Static) {
				worse = kind == body.Static
			}
			if worse && gap.Distance < -2*collide.Touching {
				worst, deepest = shape, gap
			}
		})
		if worst == 0 || round == rounds {
			k.crushed = worst != 0 && w.kindOf(worst) == body.Kinematic && -deepest.Distance > k.capsule.Radius/8
			return
		}
		k.giveWay(times(deepest.Normal, (min(-deepest.Distance, k.capsule.Radius) + collide.Touching).Wide()))
	}
}

// press is a dynamic body that the character walked into.
type press struct {
	body uint32
	at   geom.Vec3
	way  geom.Dir
}

func (k *walker) notePress(o *obstacle, wall geom.Dir) {
	slot := k.w.shapes.Rows[o.shape].Body
	if k.w.bodies.Rows[slot].Kind == body.Dynamic && !slices.ContainsFunc(k.pressed, func(p press) bool { return p.body == slot }) {
		k.pressed = append(k.pressed, press{slot, k.w.foundBy(&k.caster, o.castHit).Point, wall.Neg()})
	}
}

// push shares the character's strength among what it walked into, as forces for the next tick.
// Each gets no more than would bring it to the character's pace.
func (k *walker) push() {
	w := k.w
	for _, p := range k.pressed {
		b, m := &w.bodies.Rows[p.body], &w.motions.Rows[p.body]
		arm := p.at.Wide().Sub(m.Centre)
		lag := along(k.Walk.Wide().Add(k.Drift).Sub(m.Rates.Linear).Sub(cross(m.spin(), arm)), p.way)
		if lag <= 0 {
			continue
		}
		lever := m.toLocal(cross(arm, times(p.way, fixed.WideOne)))
		needed := b.Mass.Mul(lag.Div(fixed.WideOne+dot(lever, b.spinFrom(lever))) * fixed.Wide(w.rate))
		w.push(p.body, times(p.way, min(needed, k.Strength/fixed.Wide(len(k.pressed)))), geom.WideVec3{}, &p.at, true)
	}
}

// A body takes no more than this many times its own weight from a character, which would otherwise fire pebbles away.
const maxBurden = 16

// stand takes on the ground's velocity, and weighs on it. That does not keep the ground awake.
func (k *walker) stand(moved bool) {
	w, ground := k.w, k.w.groundOf(&k.characterRecord)
	slot := w.shapes.Rows[ground].Body
	move, _ := w.carriedBy(slot, k.foot())
	k.Drift = multiplied(move.Wide(), w.rate).Add(w.beltOf(ground, k.Normal))
	shorten(&k.Drift, maxDrift)
	if b := &w.bodies.Rows[slot]; b.Kind == body.Dynamic && (moved || w.isAwake(slot)) {
		still := w.motions.Rows[slot].Still
		weight := multiplied(k.gain(), w.rate).Mul(min(k.Mass/maxBurden, b.Mass) * maxBurden)
		w.push(slot, weight, geom.WideVec3{}, &k.contact, true)
		if !moved {
			w.motions.Rows[slot].Still = still
		}
	}
}
