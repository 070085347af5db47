package world

import (
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// passage is a sphere, centred on one shape, going past another while both bodies follow their legs.
type passage struct {
	w              *World
	own, other     actor
	sphere, target uint32
	radius         fixed.Q
	geometry       geom.Shape // the target's, or one triangle of it
}

// sample is a passage at one moment.
type sample struct {
	time fixed.Unit
	collide.Gap
}

func (s *passage) frames(time fixed.Unit) (sphere, target geom.Frame) {
	if s.w.shapes.Rows[s.sphere].Local.Position == (geom.Vec3{}) { // its body's rotation is costly, and changes nothing
		sphere = geom.Frame{Origin: point(s.own.centreAt(time)), Axes: worldAxes}
	} else {
		s.w.frameAt(&sphere, s.sphere, s.own, time)
	}
	s.w.frameAt(&target, s.target, s.other, time)
	return sphere, target
}

// at measures from the target to the sphere.
func (s *passage) at(time fixed.Unit) sample {
	ball := geom.Sphere(s.radius)
	sphere, target := s.frames(time)
	return sample{time, collide.Closest(&s.geometry, &target, &ball, &sphere)}
}

// swings reports whether turning moves the sphere's centre.
func (s *passage) swings() bool {
	return s.w.shapes.Rows[s.sphere].Local.Position != geom.Vec3{} && s.own.turn != geom.WideVec3{}
}

// firstImpact finds when the sphere first touches the target while approaching it. A sphere whose centre is
// already inside, as only creation, a teleport or crushing can leave it, is let go.
func (s *passage) firstImpact(limit fixed.Unit) (impact, bool) {
	start := max(s.own.since, s.other.since)
	if start > limit || start == fixed.UnitOne {
		return impact{}, false
	}
	motion := point(s.own.m.Centre).Sub(point(s.own.centreAt(start))).Sub(point(s.other.m.Centre).Sub(point(s.other.centreAt(start))))
	if s.swings() || s.other.arc() > collide.Touching {
		if s.geometry.Kind == geom.MeshKind {
			return s.advanceOnMesh(start, limit, motion)
		}
		return s.advance(start, limit, motion)
	}
	sphere, target := s.frames(start)
	rest := path{since: start}
	hit, ok := collide.SweepSphere(sphere.Origin, motion, s.radius, &s.geometry, &target, rest.share(limit))
	if !ok {
		return impact{}, false
	}
	found := impact{time: later(start, hit.Time)}
	if hit.Time == 0 {
		if found.depth = max(-s.at(start).Distance, 0); found.depth >= s.radius {
			return impact{}, false
		}
	}
	centre := sphere.Origin.Add(motion.Scale(hit.Time))
	found.normal, ok = s.w.acrossSeams(s.target, &target, Filter{As: &s.w.shapes.Rows[s.sphere].Filter}, centre, motion, hit.Normal)
	return found, ok
}

// advance follows a turning pair by conservative advancement. Each stride could sink the sphere a little, so that
// one that grazes or rests still gets on, and a stride that did sink it is searched for the moment of touching.
func (s *passage) advance(start, limit fixed.Unit, motion geom.Vec3) (impact, bool) {
	const maxStrides = 64
	first, ok := s.withinReach(start, limit, motion)
	if !ok {
		return impact{}, false
	}
	now := s.at(first)
	if now.Distance <= -s.radius {
		return impact{}, false
	}
	floor := max(min(now.Distance, 0)-s.radius/8, min(-s.radius/4*3, now.Distance-(now.Distance+s.radius)/8))
	for range maxStrides {
		if now.Distance <= floor || now.Distance <= collide.Touching && s.closing(&now) > 0 {
			break
		}
		// The most that the gap can close along this normal, between start and the end of the tick.
		most := s.other.arcAcross(now.Normal).Scale(fixed.UnitOne-s.other.share(start)) + 1 - motion.Along(now.Normal)
		if s.swings() {
			most += s.own.arcAcross(now.Normal).Scale(fixed.UnitOne-s.own.share(start)) + 1
		}
		span := int64(fixed.UnitOne - start)
		if now.time == limit || most <= 0 || int64(now.Distance)*span > int64(most)*int64(limit-now.time) {
			return impact{}, false
		}
		stride := fixed.Unit(min(int64(now.Distance-floor)*span/int64(most), int64(limit-now.time)))
		if stride < (limit-now.time)/4 {
			stride = min(max(stride, s.curvedStride(&now, now.Distance-floor, motion)), limit-now.time)
		}
		next := s.at(now.time + stride)
		if next.Distance < 0 && now.Distance > collide.Touching {
			next = s.touching(now, next)
		}
		now = next
	}
	// Out of strides, the pair is taken to touch here, which is safe.
	return impact{time: now.time, normal: now.Normal, depth: max(-now.Distance, 0)}, true
}

// curvedStride returns a time in which the gap cannot close by an allowance, from how it is closing now and how sharply
// the sphere's path can bend as the target sees it: by θ²·r + 2θ·|motion|. It suits a sphere that rides on a turning body.
func (s *passage) curvedStride(now *sample, allowance fixed.Q, motion geom.Vec3) fixed.Unit {
	if s.other.b.tumbles() && s.other.turn != (geom.WideVec3{}) || s.swings() {
		return 0
	}
	left := fixed.UnitOne - now.time
	angle, move := part(roughLength(s.other.turn), fixed.UnitOne-s.other.share(now.time)), roughSize(motion).Wide()
	bend := angle.Mul(angle.Mul(roughLength(now.B.Wide().Sub(s.other.centreAt(now.time)))+s.radius.Wide()+move) + 2*move)
	// Each of the two terms may use half of the allowance.
	share := fixed.Wide(fixed.Root(uint64(min(allowance.Wide().Div(bend), fixed.WideOne-1)) << 32))
	if closing := s.closing(now) + 2<<16; closing > 0 {
		share = min(share, allowance.Wide().Div(2*closing))
	}
	return fixed.Unit(share * fixed.Wide(left) >> 32)
}

// withinReach returns a moment before which no turning can bring the pair together, unless that is past the limit.
// A fast spin makes strides short, and without this they would run out, and stop a body in mid-air.
func (s *passage) withinReach(start, limit fixed.Unit, motion geom.Vec3) (fixed.Unit, bool) {
	if max(longest(s.own.turn), longest(s.other.turn)) <= maxTumbleStep {
		return start, true
	}
	ball := geom.Sphere(s.radius + s.w.shapes.Rows[s.sphere].Local.Position.Length() + treeSlack)
	from := geom.Frame{Origin: point(s.own.centreAt(start)), Axes: worldAxes}
	target, frame := s.geometry, s.w.placed[s.target].frame
	if s.other.body != 0 {
		target, frame = geom.Sphere(s.other.b.Reach), geom.Frame{Origin: point(s.other.centreAt(start)), Axes: worldAxes}
	}
	if collide.Closest(&target, &frame, &ball, &from).Distance <= collide.Touching {
		return start, true
	}
	rest := path{since: start}
	hit, ok := collide.SweepSphere(from.Origin, motion, ball.Radius, &target, &frame, rest.share(limit))
	return later(start, hit.Time), ok
}

// touching finds the moment between two samples at which the gap has just closed, by false position and bisection in turn.
func (s *passage) touching(apart, sunk sample) sample {
	for round := 0; apart.Distance > collide.Touching && sunk.time-apart.time > 1; round++ {
		share := fixed.UnitOne / 2
		if round%3 != 2 {
			share = fractionOf(apart.Distance-collide.Touching/2, apart.Distance-sunk.Distance)
		}
		if between := s.at(apart.time + max(fixed.Unit(int64(sunk.time-apart.time)*int64(share)>>30), 1)); between.Distance < 0 {
			sunk = between
		} else {
			apart = between
		}
	}
	if apart.Distance > collide.Touching {
		return sunk
	}
	return apart
}

// closing returns how far the paths would bring the nearest points together in the rest of the tick
// if they went on as they are going, less a unit for rounding.
func (s *passage) closing(now *sample) fixed.Wide {
	rest := func(a actor, at geom.Vec3) geom.WideVec3 {
		swing := divided(scaled(a.swing(at, now.time, s.w.rate), fixed.UnitOne-now.time), s.w.rate)
		return a.m.Centre.Sub(a.centreAt(now.time)).Add(swing)
	}
	return along(rest(s.other, now.A).Sub(rest(s.own, now.B)), now.Normal) - 1<<16
}

// surfaceVelocity returns how fast the leg of a body that is not in flight moves the point that is at a place in the world.
func (a actor) surfaceVelocity(at geom.Vec3, time fixed.Unit, rate int64) geom.WideVec3 {
	return a.pace(rate).Linear.Add(a.swing(at, time, rate))
}

// swing is the part of surfaceVelocity that comes from turning.
func (a actor) swing(at geom.Vec3, time fixed.Unit, rate int64) geom.WideVec3 {
	if a.b.SpineReach == 0 || a.turn == (geom.WideVec3{}) {
		return geom.WideVec3{}
	}
	axes := a.rotationAt(time).Basis()
	return cross(axes.WideToWorld(a.pace(rate).Angular), at.Wide().Sub(a.centreAt(time)))
}

// arcAcross bounds how far the leg's turn moves any anchor along a direction. A turn about that direction moves none.
func (a actor) arcAcross(d geom.Dir) fixed.Q {
	angle := roughLength(a.turn)
	if angle == 0 || a.b.tumbles() && angle > maxTumbleStep {
		return a.b.arc(angle)
	}
	axes := a.facing.Basis()
	across := roughLength(cross(a.turn, times(axes.DirToLocal(d), fixed.WideOne)))
	if a.b.tumbles() { // its axis wanders by up to the square of the angle
		across += angle.Mul(angle)
	}
	return a.b.arc(min(across, angle))
}
