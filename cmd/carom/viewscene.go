package main

import (
	"fmt"
	"time"

	"github.com/carom/carom/view"
	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene"
)

// A scene is sought by simulating on from a saved state: one of those spread evenly through it, or else one
// left a little before the last seek's end, which makes stepping backwards quick.
const (
	spreadMarks = 16
	recentTicks = 30
)

// sceneReel simulates a scene as it is watched.
type sceneReel struct {
	stage    *scene.Stage
	timeline scene.Timeline
	spacing  uint64
	marks    []*mark // at multiples of spacing
	recent   mark
	failed   bool // a step stopped among its inputs, so the stage is at no tick
}

type mark struct {
	tick  uint64 // for the recent one, zero until it is saved
	state scene.Snapshot
}

func (p *projector) loadScene(path string) error {
	s, err := scene.Load(path)
	if err != nil {
		return err
	}
	stage, err := s.Build()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	r := &sceneReel{stage: stage, timeline: s.Timeline(), spacing: max(s.Ticks/spreadMarks, recentTicks), marks: []*mark{{}}}
	stage.Save(&r.marks[0].state)
	p.reels, p.About, p.Last, p.TickRate = []reel{r}, "scene", s.Ticks, stage.World.Settings().TickRate
	return nil
}

func (r *sceneReel) Tick() uint64 { return r.stage.World.Tick() }

func (r *sceneReel) seek(tick uint64, deadline time.Time) error {
	from := r.marks[min(tick/r.spacing, uint64(len(r.marks)-1))]
	if from.tick < r.recent.tick && r.recent.tick <= tick {
		from = &r.recent
	}
	// One tick on is always stepped, since a restored world does not say how its bodies moved.
	if tick < r.Tick() || from.tick > r.Tick()+1 || r.failed {
		if err := r.stage.Restore(&from.state); err != nil {
			return err
		}
	}
	for r.failed = false; r.Tick() < tick; {
		if err := r.stage.Step(r.timeline.At(r.Tick() + 1)); err != nil {
			r.failed = true
			return err
		}
		if r.Tick() == uint64(len(r.marks))*r.spacing {
			r.marks = append(r.marks, new(mark))
			r.save(r.marks[len(r.marks)-1])
		}
		if r.Tick()+recentTicks == tick {
			r.save(&r.recent)
		}
		if time.Now().After(deadline) {
			break
		}
	}
	return nil
}

func (r *sceneReel) save(m *mark) {
	m.tick = r.Tick()
	r.stage.Save(&m.state)
}

func (r *sceneReel) show(s *view.Stream, length time.Duration) { s.ShowWorld(r.stage.World, length) }

func (r *sceneReel) contacts() (*world.World, error) { return r.stage.World, nil }

func (r *sceneReel) inspect(id world.BodyID) *inspection {
	w := r.stage.World
	b, err := w.Body(id)
	if err != nil {
		return nil
	}
	def, _ := w.Def(id) // It is there.
	mass, _ := w.Mass(id)
	contacts, _ := w.Contacts(id, nil)
	in := describeBody(nameIn(r.stage, id), &def, b.Asleep)
	in.add("Spin", b.Spin.X, b.Spin.Y, b.Spin.Z)
	if mass.Mass != 0 {
		in.add("Mass", mass.Mass)
	}
	in.add("Contacts", len(contacts))
	return in
}

func nameIn(stage *scene.Stage, id world.BodyID) string {
	for _, member := range stage.Members() {
		if member.ID == id {
			return member.Name
		}
	}
	return ""
}
