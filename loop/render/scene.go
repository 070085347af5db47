// Package render turns a world into float32 poses that can be drawn at any moment of a tick. They follow
// a bullet from impact to impact, never blend across a spawn or a teleport, and ease out the jumps of a rollback.
//
// A [Capturer] fills a [Scene] after each tick. A Scene shares nothing with the world, so a loop.Handover
// can take it to another goroutine. Nothing here affects the simulation. docs/loop.md is the manual.
package render

import (
	"cmp"
	"slices"

	"github.com/carom/carom/world"
)

// Scene is how every body moved through one tick. The zero value is ready for Capture, which reuses its memory.
type Scene struct {
	Tick   uint64
	Bodies []Body // in order of ID

	waypoints []Waypoint
}

// Body is one body's way through a tick.
type Body struct {
	ID       world.BodyID
	UserData uint64
	Path     []Waypoint // in order of time; just one if it stood still
	Asleep   bool
	Removed  bool // it has left the world, and its path ends at its last impact
}

// Waypoint is a body's pose at the start of the tick, at an impact, or at the end.
type Waypoint struct {
	Time float32 // the fraction of the tick
	Pose Pose
}

// Find returns a body, or nil if the scene does not have it.
func (s *Scene) Find(id world.BodyID) *Body {
	i, ok := slices.BinarySearchFunc(s.Bodies, id, func(b Body, id world.BodyID) int { return cmp.Compare(b.ID, id) })
	if !ok {
		return nil
	}
	return &s.Bodies[i]
}

// At returns the body's pose at a fraction of the tick, and false if it had been removed by then.
func (b *Body) At(fraction float32) (pose Pose, visible bool) {
	next := slices.IndexFunc(b.Path, func(w Waypoint) bool { return w.Time > fraction })
	switch next {
	case -1:
		return b.Path[len(b.Path)-1].Pose, !b.Removed
	case 0:
		return b.Path[0].Pose, true
	}
	from, to := &b.Path[next-1], &b.Path[next]
	return from.Pose.Blend(to.Pose, (fraction-from.Time)/(to.Time-from.Time)), true
}
