package page

import (
	"errors"
	"fmt"
	"time"

	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/cmd/ricochet/internal/table"
	"github.com/carom/carom/loop"
)

const slowest, fastest = 0.125, 8.0

// cinema plays a recording.
type cinema struct {
	recording *table.Recording
	clock     *loop.Loop
	reel      reel
	cut       bool // the tick does not follow from the last one shown
}

type reel struct {
	First   uint64  `json:"first"`
	Last    uint64  `json:"last"`
	Tick    uint64  `json:"tick"`
	Running bool    `json:"running"`
	Pace    float64 `json:"pace"`
}

func newCinema(r *table.Recording) *cinema {
	clock, _ := loop.New(loop.Config{TickRate: rules.TickRate}) // The rate is in range.
	return &cinema{r, clock, reel{First: r.Tick(), Last: r.LastTick(), Running: true, Pace: 1}, true}
}

func (a *app) watch(name string) error {
	path, err := a.Options.Folder.ReplayPath(name)
	if err != nil {
		return err
	}
	return a.watchFile(path)
}

// review watches the match that has just been played.
func (a *app) review(none) error {
	m, ok := a.now.(*match)
	if !ok || m.status.Recording == "" {
		return errors.New("this match has no recording")
	}
	return a.watchFile(m.status.Recording)
}

func (a *app) watchFile(path string) error {
	r, err := table.Watch(path)
	if err == nil {
		a.enter("recording", newCinema(r))
	}
	return err
}

func (c *cinema) update(a *app, show bool) time.Duration {
	r, length := c.recording, time.Duration(float64(tickLength)/c.reel.Pace)
	var events []rules.Event
	before := r.Tick()
	c.clock.SetPaused(!c.reel.Running || a.screen.Menu || !a.seen || a.server.Pages() == 0)
	err := c.clock.Advance(func(loop.Tick) error {
		if c.reel.Running = c.reel.Running && r.Next(); c.reel.Running {
			events = rules.AppendEvents(events, r.Events())
		}
		show = true
		return r.Err()
	})
	if err == nil && show {
		err = c.show(a, length, r.Tick() != before)
	}
	if err != nil {
		a.report(fmt.Errorf("the recording cannot be shown: %w", err))
		a.enter("title", new(title))
		return a.update(true)
	}
	if len(events) > 0 {
		a.emit("events", events)
	}
	return min(length, tickLength) / 4
}

func (c *cinema) show(a *app, length time.Duration, moved bool) error {
	r := c.recording
	state, err := r.Match()
	if err != nil {
		return err
	}
	if err := state.Validate(); err != nil {
		return err
	}
	if c.cut {
		a.publishMap(&state.Map)
		a.stream.ShowTrack(r.Watcher, 0)
	} else if moved {
		a.stream.ShowTrack(r.Watcher, length)
	}
	c.cut, c.reel.Tick = false, r.Tick()
	status := table.Status{Stage: "playing", Seat: rules.None, Sync: "recorded", Tick: r.Tick()}
	for seat, name := range r.Header.Players[:min(len(r.Header.Players), len(status.Players))] {
		status.Players[seat] = table.Player{Name: name, Connected: true}
	}
	now := a.momentOf(state, status, length)
	now.Reel = &c.reel
	a.publish("moment", now)
	return nil
}

func (c *cinema) leave() error { return c.recording.Close() }

func (c *cinema) run(on bool) error {
	if c.reel.Running = on; on && c.recording.Tick() == c.reel.Last {
		return c.seek(c.reel.First)
	}
	return nil
}

func (c *cinema) seek(tick uint64) error {
	c.cut = true
	return c.recording.SeekTick(min(max(tick, c.reel.First), c.reel.Last))
}

func (c *cinema) setPace(pace float64) error {
	if pace < slowest || pace > fastest {
		return fmt.Errorf("speed: %v is outside the range from %v to %v", pace, slowest, fastest)
	}
	c.reel.Pace = pace
	return c.clock.SetSpeed(pace)
}
