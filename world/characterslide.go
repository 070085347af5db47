package world

import (
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// obstacle is what stopped a character.
type obstacle struct {
	castHit
	centre geom.Vec3  // of the capsule, had it gone on until they touched
	made   fixed.Unit // the share of the motion that it made
}

func (k *walker) aimCaster(shape *geom.Shape, from, motion geom.Vec3, skip Skip) *caster {
	c := &k.caster
	c.shape, c.frame, c.filter, c.motion = *shape, geom.Frame{Origin: from, Axes: k.axes}, k.filter, motion
	c.half, c.filter.Skip = shape.Bounds(&c.frame).Max.Sub(from), skip
	return c
}

// cast is firstHit without the flying bullets, which are left to hit the character.
func (k *walker) cast(shape *geom.Shape, from, motion geom.Vec3, skip Skip) (castHit, bool) {
	w, c := k.w, k.aimCaster(shape, from, motion, skip)
	first := castHit{}
	first.Time = fixed.UnitOne
	w.alongCast(c, first.Time, func(shape uint32) fixed.Unit {
		if w.placed[shape].tree != flightTree {
			w.keepFirst(&first, c, shape)
		}
		return first.Time
	})
	return first, first.shape != 0
}

// advance moves the character in a straight line, until it is a skin from an obstacle. It never moves it back.
func (k *walker) advance(motion geom.Vec3, skip Skip) (obstacle, bool) {
	hit, ok := k.cast(&k.capsule, k.at, motion, skip)
	if !ok {
		k.at = k.at.Add(motion)
		return obstacle{}, false
	}
	closing := max(-motion.Along(hit.Normal), skin)
	o := obstacle{hit, k.caster.centreAt(hit.Time), max(hit.Time-fractionOf(skin, closing), 0)}
	k.at = k.at.Add(motion.Scale(o.made))
	return o, true
}

// slide moves the character as nearly by wanted as obstacles allow. For each, meet gives the normal of a wall
// to keep to from then on, or zero, or says to stop. Every leg is the projection of what is left of wanted
// on all the walls so far, so none goes against it, and a corner brings the character to rest.
func (k *walker) slide(wanted geom.WideVec3, skip Skip, meet func(*obstacle) (wall geom.Dir, stop bool)) {
	const (
		maxLegs  = 10
		rawUnit  = 1 << 16
		parallel = fixed.UnitOne - 1<<12
	)
	var last geom.Dir
	var spare geom.Vec3 // makes up for rounding, when the same surface is met twice running
	k.walls = k.walls[:0]
	for leg := range maxLegs {
		motion := alongWalls(wanted, k.walls)
		if size := longest(motion); size < rawUnit/2 || leg > 0 && size < 2*rawUnit {
			return
		}
		if k.incline != (geom.Dir{}) {
			motion = motion.Add(times(k.up, k.rise(motion, k.incline)))
		}
		var hit bool
		o := &k.obstacle
		if *o, hit = k.advance(motion.Vec3().Add(spare), skip); !hit {
			return
		}
		if o.Normal.Dot(last) >= parallel {
			spare = spare.Add(o.Normal.Times(2))
		}
		wall, stop := meet(o)
		if stop {
			return
		}
		if wanted, last = scaled(wanted, fixed.UnitOne-o.made), o.Normal; wall != (geom.Dir{}) {
			k.walls = append(k.walls, wall)
		}
	}
}

// alongWalls returns the vector nearest to v that goes into none of the walls: v itself,
// its projection on one wall or on the crease of two, or zero.
func alongWalls(v geom.WideVec3, walls []geom.Dir) (nearest geom.WideVec3) {
	rounding := longest(v)>>24 + 16
	free := func(u geom.WideVec3) bool {
		return !slices.ContainsFunc(walls, func(n geom.Dir) bool { return along(u, n) < -rounding })
	}
	if free(v) {
		return v
	}
	for _, n := range walls {
		if u := across(v, n); along(v, n) < 0 && free(u) {
			return u
		}
	}
	var most fixed.Wide
	for i, n := range walls {
		for _, other := range walls[:i] {
			crease := cross(times(n, fixed.WideOne<<8), times(other, fixed.WideOne<<8)).Dir()
			length := along(v, crease)
			if u := times(crease, length); max(length, -length) > most && free(u) {
				nearest, most = u, max(length, -length)
			}
		}
	}
	return nearest
}
