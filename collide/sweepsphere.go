package collide

import (
	"math/bits"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// SweepSphere moves a sphere's centre from from by motion and returns its first impact on the target,
// unless there is none up to the time limit. A radius of zero casts a ray. On a box's face the normal
// is exactly an axis of the frame.
//
// A sphere that starts within [Touching] of the target, or inside it, hits at time zero if it
// approaches, and otherwise not at all. Closing by less than a raw unit over the whole motion is
// put down to rounding, and counts only if it would take the overlap past Touching. A sphere within
// Touching of the plane of a box's face that does not approach the plane misses the box, so it
// rolls over the joins of flush boxes; a ray gets no such allowance. The same goes for a mesh's triangles,
// which a ray stops 3 raw units short of.
func SweepSphere(from, motion geom.Vec3, radius fixed.Q, target *geom.Shape, at *geom.Frame, limit fixed.Unit) (Impact, bool) {
	if target.Kind >= geom.HullKind {
		return sweepPolyhedra(new(geom.Sphere(radius)), &geom.Frame{Origin: from}, motion, target, at, limit)
	}
	axes := &at.Axes
	if target.Kind == geom.SphereKind {
		axes = &worldAxes // so that a ball's spin changes nothing
	}
	start, path := toLocal(axes, fromVec3(from).sub(fromVec3(at.Origin))), toLocal(axes, fromVec3(motion))
	radii := fine(radius) + fine(target.Radius)
	half := fromVec3(target.Half)

	// The centre must enter the box that bounds the target grown by the radius.
	gaps, closing := start.abs().sub(half.times(one)).sub(vec{radii, radii, radii}), inward(start, path)
	if max(gaps.x-max(closing.x, touching), gaps.y-max(closing.y, touching), gaps.z-max(closing.z, touching)) > 0 {
		return Impact{}, false
	}
	var f flight
	f.start, f.path, f.half, f.radii, f.limit = start, path, half, radii, timeLimit(limit)
	box := target.Kind == geom.BoxKind
	if min(abs(gaps.x), abs(gaps.y), abs(gaps.z)) <= touching && box && radii > thin && skims(gaps, closing, drift(path)) {
		return Impact{}, false
	}
	if farthest := max(gaps.x, gaps.y, gaps.z); farthest <= touching {
		var w witness
		if w.toPoint(half, start); w.distance-radii <= touching {
			time := f.leave(&w, gaps, closing, box)
			return impactAt(time, f.normal, axes, limit)
		}
		if farthest <= 0 {
			time := f.round(0)
			return impactAt(time, f.normal, axes, limit)
		}
	}
	axis := lastToClose(gaps, closing)
	time := timeToClose(gaps.part(axis), closing.part(axis))
	if time > f.limit {
		return Impact{}, false
	}
	// The true time is up to one step later. Giving the hit the benefit of that step leaves no cracks.
	steps := path.abs()
	outside := start.add(path.scaled(time)).abs().sub(half.times(one)).
		sub(vec{steps.x>>unitBits + 2, steps.y>>unitBits + 2, steps.z>>unitBits + 2}).turned(axis)
	switch beside := max(outside.x, outside.y); {
	case beside > radii:
		return Impact{}, false
	case beside > 0 || !box:
		time = f.round(time)
		return impactAt(time, f.normal, axes, limit)
	}
	normal := fromDir(*[3]*geom.Dir{&axes.X, &axes.Y, &axes.Z}[axis]).times(sign(start.part(axis)))
	return Impact{Time: fixed.Narrow[fixed.Unit](time), Normal: normal.dir()}, true
}

// lastToClose returns the axis whose gap stays open longest. One must be open.
func lastToClose(gaps, closing vec) int {
	gap, by := max(gaps.x, 0), max(closing.x, 1)
	gapY, byY := max(gaps.y, 0), max(closing.y, 1)
	y := smallerFraction(gap, by, gapY, byY)
	z := smallerFraction(gap^(gap^gapY)&y, by^(by^byY)&y, max(gaps.z, 0), max(closing.z, 1))
	return int(y&^z&1 | z&2)
}

var worldAxes = geom.Unrotated().Basis()

// flight is a point moving towards all that lies within radii of a spine.
type flight struct {
	start, path, half vec
	radii, limit      int64
	normal            vec // of the impact
}

// thin is the radius up to which a sphere could slip between two boxes by skimming both.
const thin = 2 * touching

// leave returns the time of impact for a flight that starts touching, as w shows.
func (f *flight) leave(w *witness, gaps, closing vec, box bool) int64 {
	drift := drift(f.path)
	if box && f.radii <= thin {
		// On an edge, rounding decides which face is nearest to a ray. So it is free if it leaves any,
		// and from inside it is stopped by any, lest it run down the join of two boxes.
		for axis := range 3 {
			if gaps.part(axis) >= -one && closing.part(axis) < -drift {
				return never
			}
		}
		for axis := range 3 {
			if gap := gaps.part(axis); w.distance <= 0 && gap >= -touching && approaches(gap, closing.part(axis), drift) {
				f.normal = unitAxes[axis].times(sign(f.start.part(axis)))
				return 0
			}
		}
	}
	if f.normal = w.normal; approaches(w.distance-f.radii, -f.path.along(w.normal), drift) {
		return 0
	}
	return never
}

// round returns the time of impact on an edge or corner, from a time at which the point is in the grown bounds.
//
// The planes of the spine's faces cut space into regions, in each of which the surface is a plane,
// a cylinder or a sphere: a ball in those axes on which the point is outside the spine. Solve for
// that ball; if the answer lies in another region, go on from the border. Starting this near, the
// discriminant needs no more than 64 bits.
func (f *flight) round(time int64) int64 {
	limit := f.half.times(one)
	// At safe the point is known to be outside. After a border, time is one step later.
	for safe := time; safe <= f.limit; safe = time - 1 {
		p := f.start.add(f.path.scaled(time))
		region := regionOf(p, limit)
		away := p.sub(p.clamped(limit))
		if away == (vec{}) {
			f.normal = f.path.times(-1).direction() // a ball of a few raw units, passed in one step
			return safe
		}
		path := vec{f.path.x * abs(region.x), f.path.y * abs(region.y), f.path.z * abs(region.z)}
		if path == (vec{}) {
			return never
		}
		heading, length := path.polar()
		travel := -away.along(heading) // to the nearest approach
		if travel <= 0 {
			return never // and the distance is convex, so it never falls again
		}
		chord := halfChord(f.radii, away.add(heading.reaching(travel)))
		travel -= chord
		arrival := min(time+timeToClose(max(travel, 0), length), one+1)
		if travel < 0 {
			arrival = safe
		} else if border := f.border(region, regionOf(f.start.add(f.path.scaled(arrival)), limit)); border <= arrival {
			time = max(border, time+1)
			continue
		}
		if chord == 0 {
			return never
		}
		f.normal = away.add(heading.reaching(travel)).direction()
		return arrival
	}
	return never
}

// regionOf gives, by axis, −1 or 1 where p is outside the spine and 0 where it is inside. An axis on
// which the spine is flat has no inside, and so no border: it gives 1.
func regionOf(p, limit vec) vec {
	side := func(p, limit int64) int64 {
		if limit == 0 {
			return 1
		}
		return clamp(p-clamp(p, limit), 1)
	}
	return vec{side(p.x, limit.x), side(p.y, limit.y), side(p.z, limit.z)}
}

// border returns the first time after the flight leaves one region on its way to another, or never if they are the same.
func (f *flight) border(from, to vec) int64 {
	first := int64(never)
	if from == to {
		return first
	}
	for axis := range 3 {
		side, next := from.part(axis), to.part(axis)
		if side == next {
			continue
		}
		if side == 0 {
			side = next
		}
		plane := side * f.half.part(axis) * one
		first = min(first, timeToClose(abs(plane-f.start.part(axis)), abs(f.path.part(axis)))+1)
	}
	return first
}

// halfChord returns half the length of the line through a ball whose nearest point to the centre is offset, or 0 if it misses.
func halfChord(radius int64, offset vec) int64 {
	if offset.span() >= radius {
		return 0
	}
	drop := uint(max(bits.Len64(uint64(radius))-31, 0)) & 63
	r, x, y, z := radius>>drop, abs(offset.x)>>drop, abs(offset.y)>>drop, abs(offset.z)>>drop
	return int64(fixed.Root(uint64(max(r*r-x*x-y*y-z*z, 0)))) << drop
}
