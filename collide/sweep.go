package collide

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Impact is where a moving shape first meets a target.
type Impact struct {
	Time     fixed.Unit // the fraction of the motion made, rounded down
	Normal   geom.Dir   // in world axes, out of the target
	Triangle uint32     // of a mesh, the one that is hit
}

// Sweep moves a shape by motion, without turning it, and returns its first impact on the target,
// unless there is none up to the time limit. The rules for shapes that touch are those of [SweepSphere].
func Sweep(moving *geom.Shape, from *geom.Frame, motion geom.Vec3, target *geom.Shape, at *geom.Frame, limit fixed.Unit) (Impact, bool) {
	switch {
	case moving.Kind == geom.SphereKind:
		return SweepSphere(from.Origin, motion, moving.Radius, target, at, limit)
	case target.Kind < moving.Kind:
		impact, hit := Sweep(target, at, motion.Neg(), moving, from, limit)
		impact.Normal = impact.Normal.Neg()
		return impact, hit
	case target.Kind >= geom.HullKind:
		return sweepPolyhedra(moving, from, motion, target, at, limit)
	}
	var p pair
	p.place(target, at, moving, from)
	path := toLocal(&at.Axes, fromVec3(motion))
	time, normal := p.advance(target.Kind, moving.Kind, path, timeLimit(limit))
	return impactAt(time, normal, &at.Axes, limit)
}

// never is the time of a miss.
const never = 2 * one

func timeLimit(limit fixed.Unit) int64 { return min(int64(limit), one) }

func impactAt(time int64, normal vec, axes *geom.Basis, limit fixed.Unit) (Impact, bool) {
	if time > timeLimit(limit) {
		return Impact{}, false
	}
	return Impact{Time: fixed.Narrow[fixed.Unit](time), Normal: toWorld(axes, normal).rounded().dir()}, true
}

// timeToClose returns when a gap, which is not negative, is closed by a motion that closes it by closing in all.
func timeToClose(gap, closing int64) int64 {
	if closing < gap || closing == 0 {
		return never
	}
	return fraction(gap, closing)
}

// drift bounds how far a motion meant to be square to a normal can stray along it: √3/2 of a raw
// unit from rounding its parts, and more over a long way from the rounding of the normal.
func drift(path vec) int64 { return one*7/8 + path.span()>>28 }

// approaches reports whether a shape that touches a surface, with that gap, runs into it. Closing by no
// more than drift is moving along, unless that would sink it past Touching. Something far deeper
// than that did not get there by sweeps, and is free to slide.
func approaches(gap, closing, drift int64) bool {
	return closing > drift || closing > 0 && gap-closing < -touching && gap >= -2*touching
}

// skims reports whether a shape touches the plane of one of a box's faces and does not approach it.
// It then passes the whole box, so that flush boxes have no edge to trip on. Gaps and closing are by axis.
func skims(gaps, closing vec, drift int64) bool {
	return abs(gaps.x) <= touching && !approaches(gaps.x, closing.x, drift) ||
		abs(gaps.y) <= touching && !approaches(gaps.y, closing.y, drift) ||
		abs(gaps.z) <= touching && !approaches(gaps.z, closing.z, drift)
}

// inward returns how far path moves the point p towards the origin on each axis.
func inward(p, path vec) vec {
	return vec{-sign(p.x) * path.x, -sign(p.y) * path.y, -sign(p.z) * path.z}
}

// advance moves the guest along path, and returns the time and normal of its impact on the host.
func (p *pair) advance(host, guest geom.ShapeKind, path vec, limit int64) (int64, vec) {
	if host == geom.BoxKind && skims(p.faceGaps().sub(vec{p.radii, p.radii, p.radii}), inward(p.centre, path), drift(path)) {
		return never, vec{}
	}
	start := p.centre
	return advance(path, limit, func(time, enough int64) (vec, int64) {
		var w witness
		p.centre = start.add(path.scaled(time))
		if guest == geom.BoxKind {
			// Any separating axis will do, and costs far less than the distance.
			var best axis
			p.separate(&best, enough, negligible)
			w.normal, w.distance = best.normal, best.gap
		}
		if guest != geom.BoxKind || time == 0 && w.distance <= touching {
			w.measure(p, guest)
		}
		return w.normal, w.distance - p.radii
	})
}

// advance takes a function that gives the normal and gap of two convex shapes at a time, or any axis whose gap is over
// enough. Each step goes as far as the plane that separates the two, which is Newton's method on a convex
// distance: it cannot overshoot, and it ends exactly on a flat side.
func advance(path vec, limit int64, measure func(time, enough int64) (vec, int64)) (int64, vec) {
	const arrived = one / 4
	step := arrived + path.span()>>(unitBits-1) // more than any gap that the least step of time can close
	for time := int64(0); ; {
		normal, gap := measure(time, step+touching)
		closing := -path.along(normal)
		if time == 0 && gap <= touching {
			if approaches(gap, closing, drift(path)) {
				return 0, normal
			}
			return never, vec{}
		}
		if closing <= 0 {
			return never, vec{}
		}
		wait := timeToClose(max(gap, 0), closing)
		if gap <= arrived || wait == 0 {
			return time, normal
		}
		if time += wait; time > limit {
			return never, vec{}
		}
	}
}
