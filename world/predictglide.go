package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// A bullet that nothing pulls or slows moves by the same amount in every tick. One sweep of a slightly larger
// sphere then shows how many of the coming ticks can hit nothing, and those need no sweeps of their own.
const (
	glideSlack = 16 * collide.Touching // covers the rounding of each tick's leg, and every tolerance of a sweep
	glideReach = 500 * fixed.WideOne
	glidePause = 4 // ticks before looking ahead again, unless there is a bounce
)

// glide looks ahead of a straight flight. If the bullet has no spin to integrate either, it moves it
// through the clear ticks at once, and reports that it did.
func (w *World) glide(f *forecast) bool {
	b, m := &f.record, &f.motion
	if f.tick < f.nextLook || b.LinearDamping != 0 || longest(m.Rates.Linear) <= stillSpeed.Wide() {
		return false
	}
	var gain, moved solver.Rates
	after := *m
	w.freeGain(&gain, b, &m.Rates)
	if w.coast(b, &after, &gain, &moved); after.Rates.Linear != m.Rates.Linear {
		f.nextLook = f.Ticks
		return false
	}
	ticks := min(int64(f.Ticks-f.tick), int64(glideReach/longest(moved.Linear)))
	motion := multiplied(moved.Linear, ticks)
	if max(longest(m.Centre), longest(m.Centre.Add(motion))) > body.MaxPosition.Wide() {
		ticks = 0
	} else {
		ticks = ticks * int64(w.clearShare(&f.shape, point(m.Centre), motion.Vec3())) >> 30
	}
	f.clearUntil = f.tick + int(ticks)
	f.nextLook = f.clearUntil + glidePause
	if ticks == 0 || m.Rates.Angular != (geom.WideVec3{}) {
		return false
	}
	m.Centre, m.Still, f.tick = m.Centre.Add(multiplied(moved.Linear, ticks)), 0, f.clearUntil
	m.Flags.put(wasPushed, false)
	return true
}

// clearShare returns how much of a motion keeps a sphere well clear of everything that it meets.
func (w *World) clearShare(sphere *shapeRecord, from, motion geom.Vec3) fixed.Unit {
	c := caster{probe: sphereProbe(from, sphere.Geometry.Radius+glideSlack, Filter{As: &sphere.Filter}), motion: motion}
	start, share := c.bounds(treeSlack), fixed.UnitOne
	w.alongCast(&c, share, func(shape uint32) fixed.Unit {
		target := &w.placed[shape]
		if target.bounds.Overlaps(start) && w.gap(&c.probe, shape).Distance <= treeSlack {
			share = 0
			return -1
		}
		if hit, ok := collide.SweepSphere(from, motion, c.shape.Radius, &target.geometry, &target.frame, share); ok {
			share = hit.Time
		}
		return share
	})
	return share
}
