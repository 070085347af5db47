package scene

import (
	"fmt"
	"slices"

	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene/form"
)

// Stage is a world built from a scene, with the names of its bodies. Names are labels: they are saved and
// encoded with the world, but are no part of its hash.
type Stage struct {
	World *world.World
	last  *entry
	named map[string]world.BodyID
}

// Member is a body that a scene listed or spawned.
type Member struct {
	Name string // empty if it has none
	ID   world.BodyID
}

// entry is a link in the list of all members ever made, newest first. Links never change, so a snapshot
// is one pointer. Removals need no record, since the world refuses a removed body's ID.
type entry struct {
	Member
	previous *entry
	count    int // of entries up to this one
}

func newStage(w *world.World) *Stage {
	return &Stage{World: w, last: new(entry), named: map[string]world.BodyID{}}
}

// Build makes the scene's world, before its first step and without any input applied.
func (s *Scene) Build() (*Stage, error) {
	w, err := world.New(s.Settings)
	if err != nil {
		return nil, err
	}
	stage := newStage(w)
	for i := range s.Bodies {
		if err := stage.spawn(&s.Bodies[i]); err != nil {
			return nil, form.Inside(fmt.Sprintf(".bodies[%d]", i), err)
		}
	}
	for i := range s.Joints {
		if err := stage.join(&s.Joints[i]); err != nil {
			return nil, form.Inside(fmt.Sprintf(".joints[%d]", i), err)
		}
	}
	return stage, nil
}

func (s *Stage) spawn(b *Body) error {
	if s.last.count == MaxShapes { // each member has, or had, at least one
		return errTooManyShapes
	}
	if err := s.checkName(b.Name); err != nil {
		return err
	}
	id, err := s.World.Create(b.Def)
	if err != nil {
		return form.About("body", b.Name, err)
	}
	s.add(Member{b.Name, id})
	return nil
}

func (s *Stage) checkName(name string) error {
	_, taken := s.named[name]
	return checkName(name, taken)
}

func (s *Stage) add(m Member) {
	s.link(&entry{Member: m, previous: s.last, count: s.last.count + 1})
}

func (s *Stage) link(e *entry) {
	s.last = e
	if e.Name != "" {
		s.named[e.Name] = e.ID
	}
}

// Find returns the body with this name, if it is in the world now.
func (s *Stage) Find(name string) (world.BodyID, bool) {
	if id := s.named[name]; s.World.Has(id) {
		return id, true
	}
	return 0, false
}

// Members returns the scene's bodies that are in the world now: the listed ones in order, then the spawned.
func (s *Stage) Members() []Member {
	return slices.DeleteFunc(s.everyMember(), func(m Member) bool { return !s.World.Has(m.ID) })
}

func (s *Stage) everyMember() []Member {
	members := make([]Member, s.last.count)
	for e := s.last; e.count > 0; e = e.previous {
		members[e.count-1] = e.Member
	}
	return members
}

// Step applies inputs in order, whatever their Tick, and steps the world.
// If an input fails, those before it stay applied and the world is not stepped.
func (s *Stage) Step(inputs []Input) error {
	for i := range inputs {
		if err := s.apply(&inputs[i]); err != nil {
			return fmt.Errorf("input at tick %d: %w", s.World.Tick()+1, err)
		}
	}
	s.World.Step()
	return nil
}

func (s *Stage) apply(in *Input) error {
	if err := in.checkOneAction(); err != nil {
		return err
	}
	if in.Spawn != nil {
		return form.Inside(".spawn", s.spawn(in.Spawn))
	}
	if in.Explode != nil {
		_, err := s.World.Explode(*in.Explode.explosion(), nil)
		return form.Inside(".explode", err)
	}
	a := in.action()
	id, found := s.Find(a.body)
	if !found {
		return fmt.Errorf("no body named %.40q is in the world", a.body)
	}
	return a.do(s.World, id)
}
