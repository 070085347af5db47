package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/bot"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/cmd/ricochet/internal/table"
)

const maxNameLetters = 16

// choice is what is set in the menu.
type choice struct {
	Map   mapRef    `json:"map"`
	Level bot.Level `json:"level"`
	Name  string    `json:"name"`
}

func givenRef(path string) mapRef { return mapRef{given, filepath.Base(path)} }

func firstChoice(c *Config) choice {
	first := choice{mapRef{shipped, arena.Shipped[0]}, cmp.Or(c.Options.Opponent, bot.Normal), c.Options.Name}
	if c.MapFile != "" {
		first.Map = givenRef(c.MapFile)
	}
	return first
}

func (a *app) choose(c choice) error {
	if c.Level == 0 {
		return errors.New("choose easy, normal or hard")
	}
	if c.Name != a.screen.Choice.Name && (utf8.RuneCountInString(c.Name) > maxNameLetters || strings.ContainsFunc(c.Name, unicode.IsControl)) {
		return fmt.Errorf("a name is up to %d printable characters", maxNameLetters)
	}
	if c.Map != a.screen.Choice.Map {
		if _, _, err := a.load(c.Map); err != nil {
			return err
		}
	}
	a.screen.Choice = c
	return nil
}

// greet hears from a page that has loaded, and so holds no keys down.
func (a *app) greet(none) error {
	if m, ok := a.now.(*match); ok {
		m.table.SetWalk(rules.Walk{})
	}
	a.seen = true
	return nil
}

func (a *app) showMenu(open bool) error {
	if a.screen.Menu = open || a.screen.Name == "title"; open {
		a.publishLibrary()
	}
	return nil
}

// title shows the chosen map behind the menu.
type title struct{ shown mapRef }

func (t *title) update(a *app, _ bool) time.Duration {
	if ref := a.screen.Choice.Map; ref != t.shown {
		t.shown = ref
		m, _, err := a.load(ref)
		if err == nil {
			err = a.showStill(&m)
		}
		a.report(err)
	}
	return tickLength
}

func (*title) leave() error { return nil }

func (a *app) tableOptions() table.Options {
	o := a.Options
	o.Name, o.Opponent, o.Spectate = strings.TrimSpace(a.screen.Choice.Name), a.screen.Choice.Level, false
	o.Seed = uint64(rand.Uint32()) * 2 // The player goes first.
	return o
}

func (a *app) play(none) error { return a.sitAtChosen(table.Play) }

func (a *app) host(none) error { return a.sitAtChosen(table.Host) }

func (a *app) sitAtChosen(open func(table.Options) (*table.Table, error)) error {
	m, _, err := a.load(a.screen.Choice.Map)
	if err != nil {
		return err
	}
	return a.sit(open, &m, false)
}

func (a *app) sit(open func(table.Options) (*table.Table, error), on *arena.Map, trial bool) error {
	if err := rules.Check(on); err != nil {
		return fmt.Errorf("this map cannot be played yet: %w", err)
	}
	a.enter("title", new(title)) // The last table may hold the port.
	o := a.tableOptions()
	o.Map = on
	t, err := open(o)
	if err == nil {
		a.enter("match", &match{table: t, trial: trial})
	}
	return err
}

type invitation struct {
	Code     string `json:"code"`
	Spectate bool   `json:"spectate"`
}

// attempt is a call of table.Join on another goroutine, whose results may be read once done is closed.
type attempt struct {
	cancel context.CancelFunc
	done   chan struct{}
	table  *table.Table
	err    error
}

func (a *app) startJoining(to invitation) error {
	if m, ok := a.now.(*match); ok && m.status.Stage != "ended" && m.status.Code != "" && strings.EqualFold(strings.TrimSpace(to.Code), m.status.Code) {
		return errors.New("that is this match's own code: send it to the other player")
	}
	a.stopJoining()
	o := a.tableOptions()
	if o.Spectate = to.Spectate; o.Spectate {
		o.Bot = 0
	}
	ctx, cancel := context.WithCancel(a.ctx)
	try := &attempt{cancel: cancel, done: make(chan struct{})}
	a.attempt = try
	go func() {
		defer close(try.done)
		try.table, try.err = a.join(ctx, to.Code, o)
	}()
	return nil
}

// finishJoining reports whether an attempt has just ended.
func (a *app) finishJoining() bool {
	try := a.attempt
	if try == nil {
		return false
	}
	select {
	case <-try.done:
	default:
		return false
	}
	try.cancel()
	a.attempt = nil
	if a.report(try.err); try.err == nil {
		a.enter("match", &match{table: try.table})
	}
	return true
}

func (a *app) stopJoining() {
	if try := a.attempt; try != nil {
		a.attempt = nil
		try.cancel()
		if <-try.done; try.err == nil {
			a.report(try.table.Close())
		}
	}
}
