package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// walker is the character that is being moved. It knows the world only through casts and gaps, so any shape will do.
type walker struct {
	characterRecord
	w        *World
	slot     uint32
	capsule  geom.Shape
	axes     geom.Basis
	up       geom.Dir
	leastUp  fixed.Unit // the cosine of the steepest slope
	filter   Filter
	home, at geom.Vec3 // the capsule's centre at the start of the tick, and now
	contact  geom.Vec3 // with the ground
	incline  geom.Dir  // of the ground that a level motion follows; zero for a free one
	crushed  bool

	caster         caster
	obstacle       obstacle
	walls          []geom.Dir
	pressed        []press
	near, advanced []uint32
}

// skin is how far short of an obstacle a character stops, so that the joins in a surface pass it by.
const skin = 8 * collide.Touching

func (k *walker) foot() geom.Vec3 { return k.at.Sub(k.up.Times(k.capsule.Half.Y + k.capsule.Radius)) }

// height is measured from the capsule's centre at the start of the tick.
func (k *walker) height(p geom.Vec3) fixed.Q { return p.Sub(k.home).Along(k.up) }

func (k *walker) walkable(normal geom.Dir) bool { return normal.Dot(k.up) >= k.leastUp }

// stride returns this tick's share of the level part of a velocity, in whole raw units that add up over a second.
func (k *walker) stride(velocity geom.WideVec3) geom.WideVec3 {
	level, rate := across(velocity, k.up), k.w.rate
	after := func(ticks int64) geom.Vec3 { return divided(multiplied(level, ticks), rate).Vec3() }
	ticks := int64(k.w.Tick() % uint64(rate))
	return across(after(ticks+1).Sub(after(ticks)).Wide(), k.up)
}

// walk moves a character that is on the ground: along it or over a step, and then down onto it again.
func (k *walker) walk() {
	w, velocity := k.w, k.Walk.Wide()
	if ground := w.groundOf(&k.characterRecord); ground != 0 {
		velocity = velocity.Add(w.beltOf(ground, k.Normal))
	}
	stride := k.stride(velocity)
	start, level, incline, descent := k.at, k.height(k.foot())+k.Level, k.up, fixed.Q(0)
	if k.walkable(k.Normal) {
		// Downhill it keeps level and lets the snap bring it down, so that a brink does not pull it over.
		if descent = max(-k.rise(stride, k.Normal).Q(), 0); descent == 0 {
			incline = k.Normal
		}
	}
	blocked := k.stroll(stride, incline)
	climbed := max(k.at.Sub(start).Along(k.up), 0)
	ceiling := level + climbed + k.StepHeight + 2*skin
	if blocked && k.StepHeight > 0 && k.stepUp(start, stride, climbed, ceiling) {
		return
	}
	if !k.snap(k.SnapDistance+climbed+descent+4*skin, level, ceiling) {
		k.leaveGround()
	}
}

// stroll slides by a level stride, up any slope that the character can walk. Anything steeper is an upright wall.
// It reports whether it met a wall that may be a step.
func (k *walker) stroll(stride geom.WideVec3, incline geom.Dir) (blocked bool) {
	k.incline = incline
	k.slide(stride, 0, func(o *obstacle) (geom.Dir, bool) {
		if k.walkable(o.Normal) {
			k.incline = o.Normal
			return geom.Dir{}, false
		}
		// A stride s becomes s − up·(s·g)/(g·up) on ground g, and so meets a normal n as if that were n − g·(n·up)/(g·up).
		tilt := fixed.Wide(o.Normal.Dot(k.up)).Div(fixed.Wide(k.incline.Dot(k.up)))
		wall := times(o.Normal, fixed.WideOne).Sub(times(k.incline, tilt)).Dir()
		k.notePress(o, across(times(o.Normal, fixed.WideOne), k.up).Dir())
		blocked = blocked || k.climbable(o.shape)
		return wall, false
	})
	k.incline = geom.Dir{}
	return blocked
}

// rise returns how far a level stride climbs on a slope.
func (k *walker) rise(stride geom.WideVec3, slope geom.Dir) fixed.Wide {
	return -along(stride, slope).Div(fixed.Wide(slope.Dot(k.up)) << 2)
}

func (k *walker) climbable(shape uint32) bool {
	b := &k.w.bodies.Rows[k.w.shapes.Rows[shape].Body]
	return b.Kind != body.Dynamic || b.Mass >= k.Mass
}

// stepUp tries a blocked stride again from a step higher. It keeps the result if that gets farther and lands on ground.
func (k *walker) stepUp(start geom.Vec3, stride geom.WideVec3, climbed, ceiling fixed.Q) bool {
	stopped, presses := k.at, len(k.pressed)
	k.at = start
	k.advance(k.up.Times(k.StepHeight+climbed+2*skin), 0)
	k.stroll(stride, k.up)
	k.pressed = k.pressed[:presses]
	if k.at.Sub(stopped).Along(stride.Dir()) > collide.Touching {
		if o, hit := k.advance(k.up.Times(-max(k.at.Sub(start).Along(k.up), 0)-4*skin), 0); hit {
			if f, ok := k.foothold(&o, ceiling); ok && k.height(f.at) <= ceiling {
				k.pressed = k.pressed[:0]
				k.land(f)
				return true
			}
		}
	}
	k.at = stopped
	return false
}

// snap brings the character down onto ground that is within a drop, and reports whether there was any.
func (k *walker) snap(drop, level, ceiling fixed.Q) bool {
	start := k.at
	o, hit := k.advance(k.up.Times(-drop), 0)
	if hit {
		// It follows the rim of a step down only if there is ground below. Otherwise it is walking off a ledge.
		f, ok := k.foothold(&o, ceiling)
		if ok && (k.walkable(o.Normal) || start.Sub(k.at).Along(k.up) <= 2*skin || k.hasGroundBeside(&o, level-drop)) {
			k.land(f)
			return true
		}
		// At the bottom of a steep slope, that may be nearer than the ground by a hair. A narrower foot tells.
		toe := geom.Sphere(k.capsule.Radius / 2)
		if under, ok := k.cast(&toe, k.foot().Add(k.up.Times(toe.Radius)), k.up.Times(-4*skin), 0); ok && k.walkable(under.Normal) {
			k.land(foothold{under.shape, k.foot(), under.Normal})
			return true
		}
	}
	k.at = start
	return false
}

// hasGroundBeside looks between a rim and the character's axis, down to a height.
func (k *walker) hasGroundBeside(rim *obstacle, height fixed.Q) bool {
	from := k.at.Sub(rim.Normal.Times(k.capsule.Radius / 2))
	_, ok := k.plumb(from, k.height(from)-height)
	return ok
}

// foothold is a place to stand.
type foothold struct {
	shape  uint32
	at     geom.Vec3
	normal geom.Dir
}

func (k *walker) land(f foothold) {
	k.Footing, k.Ground, k.Normal, k.Level = OnGround, k.w.shapeID(f.shape), f.normal, f.at.Sub(k.foot()).Along(k.up)
	k.contact = f.at
}

// foothold returns the ground that an obstacle under the capsule offers. Where it meets the capsule too
// steeply, it may be the rim or the bevel of a step, if there is ground just beyond it and under a ceiling.
func (k *walker) foothold(o *obstacle, ceiling fixed.Q) (foothold, bool) {
	radius := k.capsule.Radius
	at := o.centre.Sub(k.up.Times(k.capsule.Half.Y)).Sub(o.Normal.Times(radius))
	if k.walkable(o.Normal) {
		return foothold{o.shape, at, o.Normal}, true
	}
	room := ceiling - k.height(at)
	if room < 0 || o.Normal.Dot(k.up) <= 0 || !k.climbable(o.shape) {
		return foothold{}, false
	}
	inward := across(times(o.Normal, -fixed.WideOne), k.up).Dir()
	for _, beyond := range [...]fixed.Q{radius / 32, radius / 2} {
		if f, ok := k.plumb(at.Add(inward.Times(beyond)).Add(k.up.Times(room)), room+radius/16); ok {
			return f, true
		}
	}
	return foothold{}, false
}

// plumb returns the first surface under a point and within a depth, if that is ground.
func (k *walker) plumb(from geom.Vec3, depth fixed.Q) (foothold, bool) {
	ray := geom.Sphere(0)
	hit, ok := k.cast(&ray, from, k.up.Times(-max(depth, 0)), 0)
	return foothold{hit.shape, k.caster.centreAt(hit.Time), hit.Normal}, ok && hit.Time > 0 && k.walkable(hit.Normal)
}

// fly moves a character that is not on the ground. Walking comes apart from falling, so that it cannot climb what is steep.
func (k *walker) fly() {
	w, before := k.w, k.Drift
	k.launch(before.Add(k.gain()))
	k.stroll(k.stride(k.Walk.Wide()), k.up)
	k.slide(divided(before.Add(k.Drift), 2*w.rate), 0, func(o *obstacle) (geom.Dir, bool) {
		if along(k.Drift, k.up) <= 0 && (k.walkable(o.Normal) || along(across(k.Walk.Wide(), k.up), o.Normal) <= 0) {
			if f, ok := k.foothold(o, k.height(k.foot())+k.StepHeight); ok {
				k.land(f)
				return geom.Dir{}, true
			}
		}
		if o.Normal.Dot(k.up) > fixed.UnitOne/64 && !k.walkable(o.Normal) {
			k.Footing, k.Ground, k.Normal = OnSteep, w.shapeID(o.shape), o.Normal
		}
		return o.Normal, false
	})
	k.Drift = alongWalls(k.Drift, k.walls)
	shorten(&k.Drift, maxDrift)
}
