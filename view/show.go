package view

import (
	"slices"
	"time"

	"github.com/carom/carom/body"
	"github.com/carom/carom/game"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/loop/render"
	"github.com/carom/carom/world"
)

// liveSource is what a stream remembers of a running world.
type liveSource struct {
	observer  world.Observer
	sightings []world.Sighting
	capturer  render.Capturer
	scene     render.Scene
	def       body.Def
	joints    world.JointOutlines
}

// ShowWorld shows a world's last step, which pages play over length: the real time until the next call, such as
// loop.Tick.Length. Zero is a cut, as after a seek or an edit. Call it between steps, once a tick or once for each
// update of a lockstep session. A rollback's corrections are eased out. It needs the world to itself.
func (s *Stream) ShowWorld(w *world.World, length time.Duration) {
	live, stepped := &s.live, w.Tick() != s.tick
	if s.source != w {
		*live = liveSource{}
	}
	continues := s.begin(w, w.Tick(), length)
	defer s.end()

	live.sightings = w.Observe(&live.observer, live.sightings[:0])
	for _, seen := range live.sightings {
		if seen.ID != 0 && (seen.Redefined || s.slot(seen.ID).id != seen.ID) {
			_ = w.Outline(seen.ID, &live.def) // It was just seen.
			s.define(seen.ID, &live.def)
		}
	}
	live.joints = w.OutlineJoints(live.joints)
	s.setJoints(live.joints.List)
	if !continues {
		live.capturer = render.Capturer{}
	}
	live.capturer.Capture(w, &live.scene)
	moves := continues && stepped
	for i := range live.scene.Bodies {
		now := &live.scene.Bodies[i]
		switch b := s.slot(now.ID); {
		case b.id != now.ID: // removed, and either never shown or replaced already
		case moves:
			s.place(b, now.Path, now.Asleep, now.Removed)
		case !now.Removed:
			s.place(b, now.Path[len(now.Path)-1:], now.Asleep, false)
		}
	}
	if hits := w.Hits(); moves {
		for _, h := range hits[:min(len(hits), hitsInTick)] {
			s.addHit(game.Impact{A: h.A.Body, B: h.B.Body, Point: h.Point, Normal: h.Normal, Speed: h.Speed, Time: h.Time})
		}
	}
}

// ShowTrack is ShowWorld for the tick that a replay's watcher is at. The only hits in a track are those of bullets.
func (s *Stream) ShowTrack(w *game.Watcher, length time.Duration) {
	stepped := w.Tick() != s.tick
	if s.source != w {
		s.live = liveSource{}
	}
	moves := s.begin(w, w.Tick(), length) && stepped
	defer s.end()

	s.setJoints(slices.Collect(w.Joints()))
	var impacts []game.Impact
	if moves {
		impacts = w.Impacts()
	}
	struck := map[world.BodyID][]game.Impact{}
	for i, impact := range impacts {
		struck[impact.A], struck[impact.B] = append(struck[impact.A], impact), append(struck[impact.B], impact)
		if i < hitsInTick {
			s.addHit(impact)
		}
	}
	for now := range w.Bodies() {
		b, end := s.slot(now.ID), render.PoseOf(geom.Transform{Position: now.Position, Rotation: now.Rotation})
		s.path = s.path[:0]
		if moves && b.id == now.ID {
			s.path = append(s.path, render.Waypoint{Pose: b.pose})
		}
		// Bytes decide whether it is sent again; this only saves encoding them.
		if b.id != now.ID || len(now.Shapes) == 0 || len(b.shapes) == 0 || &b.shapes[0] != &now.Shapes[0] {
			s.define(now.ID, &body.Def{Kind: now.Kind, Bullet: now.Bullet, UserData: now.UserData, Shapes: now.Shapes})
			b.shapes = now.Shapes
		}
		if now.Bullet && len(now.Shapes) == 1 {
			for _, impact := range struck[now.ID] {
				s.path = append(s.path, bounce(&now, &impact))
			}
		}
		s.path = append(s.path, render.Waypoint{Time: 1, Pose: end})
		s.place(b, s.path, now.Asleep, false)
	}
}

// bounce returns where a bullet's centre was at an impact.
func bounce(bullet *game.Body, impact *game.Impact) render.Waypoint {
	outward := impact.Normal
	if impact.A == bullet.ID {
		outward = outward.Neg()
	}
	centre := impact.Point.Add(outward.Times(bullet.Shapes[0].Geometry.Radius))
	return render.Waypoint{Time: float32(impact.Time.Float64()), Pose: render.PoseOf(geom.Transform{Position: centre, Rotation: bullet.Rotation})}
}
