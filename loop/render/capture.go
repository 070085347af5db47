package render

import (
	"slices"
	"time"

	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// Capturer makes the scenes of one world, and remembers enough of the last to smooth a rollback.
// The zero value is ready.
type Capturer struct {
	// HalfLife is the game time in which half of a rollback's correction is shown. Zero means 50 ms,
	// and a negative one shows corrections at once.
	HalfLife time.Duration
	// MaxCorrection is the distance in metres past which a correction is shown at once. Zero means 2.
	MaxCorrection float32

	tick, restores uint64
	shown          []shown // by the high half of a body's ID
	waypoints      []world.Waypoint
}

// Capture sets s to the world's last step. Call it between steps, after any changes that the game makes:
// once a tick, or once for each update of a lockstep session. It only reads the world.
func (c *Capturer) Capture(w *world.World, s *Scene) {
	easing := c.easingSinceLast(w)
	c.waypoints = w.Waypoints(c.waypoints[:0])
	s.Tick, s.Bodies, s.waypoints = w.Tick(), s.Bodies[:0], s.waypoints[:0]
	rest := c.waypoints
	for id := range w.Bodies() {
		rest = s.addRemoved(rest, id)
		now, _ := w.Body(id) // It was just listed.
		if now.Disabled {
			continue
		}
		first := len(s.waypoints)
		rest = s.addWaypoints(rest, id)
		s.addEnd(&now)
		c.smooth(&easing, s, first, id, w.Placement(id), vector(now.Velocity))
		s.Bodies = append(s.Bodies, Body{ID: id, UserData: now.UserData, Path: s.waypoints[first:], Asleep: now.Asleep})
	}
	s.addRemoved(rest, ^world.BodyID(0))
	// The list may have moved as it grew.
	all := s.waypoints
	for i := range s.Bodies {
		n := len(s.Bodies[i].Path)
		s.Bodies[i].Path, all = slices.Clip(all[:n]), all[n:]
	}
}

// addWaypoints takes a body's waypoints from the front of a list, and returns the rest.
func (s *Scene) addWaypoints(list []world.Waypoint, id world.BodyID) []world.Waypoint {
	for ; len(list) > 0 && list[0].Body == id; list = list[1:] {
		s.waypoints = append(s.waypoints, Waypoint{float32(list[0].Time.Float64()), PoseOf(list[0].Pose)})
	}
	return list
}

func (s *Scene) addEnd(b *world.Body) {
	s.waypoints = append(s.waypoints, Waypoint{1, PoseOf(geom.Transform{Position: b.Position, Rotation: b.Rotation})})
}

// addRemoved takes the bodies below an ID from the front of a list, and returns the rest.
func (s *Scene) addRemoved(list []world.Waypoint, below world.BodyID) []world.Waypoint {
	for len(list) > 0 && list[0].Body < below {
		b, first := Body{ID: list[0].Body, UserData: list[0].UserData, Removed: true}, len(s.waypoints)
		list = s.addWaypoints(list, b.ID)
		b.Path = s.waypoints[first:]
		s.Bodies = append(s.Bodies, b)
	}
	return list
}
