package page

import (
	"errors"
	"time"

	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/cmd/ricochet/internal/table"
)

// match is a table on the screen.
type match struct {
	table  *table.Table
	trial  bool         // of the editor's map
	status table.Status // as last shown
	mapped bool         // its map has been published
}

// moment is what the page is told of a match or a recording, at each tick.
type moment struct {
	Serial      int               `json:"serial"`
	State       *rules.State      `json:"state"`
	Strength    [2]rules.Strength `json:"strength"`
	Ready       []int32           `json:"ready"` // the units that may be chosen
	Status      table.Status      `json:"status"`
	Line        *table.Line       `json:"line"`
	TickSeconds float64           `json:"tickSeconds"`
	Trial       bool              `json:"trial"`
	Reel        *reel             `json:"reel"` // only of a recording
}

func (a *app) momentOf(s *rules.State, status table.Status, tick time.Duration) moment {
	now := moment{
		Serial: a.screen.Serial, State: s, Strength: [2]rules.Strength{s.Strength(0), s.Strength(1)},
		Status: status, TickSeconds: tick.Seconds(),
	}
	for block := range int32(len(s.Pieces)) {
		if s.Ready(block) {
			now.Ready = append(now.Ready, block)
		}
	}
	return now
}

func (m *match) update(a *app, show bool) time.Duration {
	t, watched := m.table, a.seen && a.server.Pages() > 0
	t.SetPaused(a.screen.Menu || !watched && a.Options.Bot == 0)
	if !watched {
		t.SetWalk(rules.Walk{})
	}
	var events []rules.Event
	if m.status.Stage != "ended" {
		t.Update()
		events = t.Events()
		for _, result := range t.Results() {
			a.failure = errors.Join(a.failure, a.OnResult(result))
		}
	}

	before, state := m.status, &t.Match().State
	if m.status = t.Status(); !m.mapped && len(state.Pieces) > 0 {
		a.publishMap(&state.Map)
		m.mapped, before = true, table.Status{}
	}
	if m.status.Tick != before.Tick || m.status.Stage != before.Stage {
		a.stream.ShowWorld(t.Match().World, t.TickLength())
	}
	if show || m.status != before {
		now := a.momentOf(state, m.status, t.TickLength())
		now.Line, now.Trial = t.Line(), m.trial
		a.publish("moment", now)
	}
	if len(events) > 0 {
		a.emit("events", events)
	}
	return max(t.TickLength()/4, time.Millisecond)
}

func (m *match) leave() error { return m.table.Leave() }

func (m *match) aim(to rules.Aim) error {
	m.table.SetAim(to)
	return nil
}

func (m *match) walk(way rules.Walk) error {
	m.table.SetWalk(way)
	return nil
}

func command[T any](m *match, c T) error { return m.table.Command(c) }
