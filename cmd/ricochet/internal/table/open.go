package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/bot"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
	"github.com/carom/carom/lockstep/quicnet"
	"github.com/carom/carom/loop"
)

// Options describes a table. The command line makes one, and a menu changes a copy of it.
type Options struct {
	Folder Folder    // required
	Name   string    // the player's; empty means You, Host or Guest
	Record string    // the first match's file, and with -2, -3 the rematches'; empty means one in the Folder
	Bot    bot.Level // if set, the computer plays for this player
	Once   bool      // quits after one match
	Speed  int       // times real time; zero means 1. A host decides it for its guests
	Log    io.Writer // for news, such as who has joined; nil means nowhere

	Map      *arena.Map // for Play and Host; nil means the first shipped one
	Seed     uint64     // for Play and Host: who goes first, and the computer's choices
	Opponent bot.Level  // for Play; zero means normal

	Listen   string      // for Host: a UDP address, such as :0 for every interface
	Spectate bool        // for Join
	Link     netsim.Link // Play has no link to lose packets on, and delays inputs by the lag
}

func (o *Options) say(news ...any) {
	if o.Log != nil {
		fmt.Fprintln(o.Log, news...)
	}
}

func (o *Options) newMatch() (*rules.Match, error) {
	if o.Map != nil {
		return rules.New(o.Map, o.Seed)
	}
	first, err := arena.LoadShipped(arena.Shipped[0])
	if err != nil {
		return nil, err
	}
	return rules.New(&first, o.Seed)
}

// Check returns an error if the options could open no table.
func (o *Options) Check() error {
	switch {
	case o.Folder == "":
		return errors.New("there is no data folder")
	case o.Speed < 0 || o.Speed > lockstep.MaxSpeed:
		return fmt.Errorf("speed: %d is outside the range from 1 to %d", o.Speed, lockstep.MaxSpeed)
	}
	if o.Record != "" {
		if _, err := os.Stat(filepath.Dir(o.Record)); err != nil {
			return fmt.Errorf("cannot record: %w", err)
		}
		if info, err := os.Stat(o.Record); err == nil && info.IsDir() {
			return fmt.Errorf("cannot record: %s is a folder", o.Record)
		}
	}
	return o.Link.Check()
}

func newTable(o Options, m *rules.Match, players ...string) (*Table, lockstep.Config) {
	o.Speed = max(o.Speed, 1)
	t := &Table{options: o, match: m, seat: rules.None}
	t.tape.options = &t.options
	lockstep.OnMessage(&m.Registry, t.hearAim)
	return t, lockstep.Config{
		Game: rules.Identity, Sim: simulation{m.Game, t}, Registry: &m.Registry, Players: players,
		Input: t.readInput, Over: func() bool { return m.State.Closed },
		History: min(2*rules.TickRate*o.Speed, lockstep.MaxHistory/2), // two real seconds
		Reports: filepath.Join(string(o.Folder), "desyncs"),
	}
}

// Play starts a match against the computer. The player is red.
func Play(o Options) (*Table, error) {
	m, err := o.newMatch()
	if err = cmp.Or(err, o.Check()); err != nil {
		return nil, err
	}
	opponent := cmp.Or(o.Opponent, bot.Normal)
	t, config := newTable(o, m, cmp.Or(o.Name, "You"), fmt.Sprintf("Computer (%v)", opponent))
	t.sit(0)
	t.bots, t.virtual = append(t.bots, &bot.Player{Level: opponent, Side: 1}), time.Unix(0, 0)
	if t.pace, err = loop.New(loop.Config{TickRate: rules.TickRate}); err != nil {
		return nil, err
	}
	config.Delay = cmp.Or(int(min(o.Link.Lag/tickLength, lockstep.MaxDelay)), lockstep.None)
	t.session, err = lockstep.Offline(lockstep.Match{TickRate: rules.TickRate}, config)
	if err = cmp.Or(err, t.pace.SetSpeed(float64(t.options.Speed))); err != nil {
		return nil, err
	}
	return t, nil
}

// Host waits for a guest, who needs Status().Code and receives the map. The host is red.
func Host(o Options) (*Table, error) {
	m, err := o.newMatch()
	if err = cmp.Or(err, o.Check()); err != nil {
		return nil, err
	}
	if o.Listen == "" {
		return nil, errors.New("there is no address to listen on")
	}
	listener, err := quicnet.Listen(o.Listen, quicnet.Options{Link: o.Link})
	if err != nil {
		return nil, err
	}
	t, config := newTable(o, m, cmp.Or(o.Name, "Host"))
	t.code = listener.Code()
	t.sit(0)
	if t.session, err = lockstep.Host(listener, lockstep.Match{TickRate: rules.TickRate, Speed: o.Speed}, config); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return t, nil
}

// Join connects to a host, which may take 20 seconds to fail. If this player has sat there before, as before a crash,
// the token in their Folder takes the seat back.
func Join(ctx context.Context, code string, o Options) (*Table, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	conn, err := quicnet.Dial(ctx, code, quicnet.Options{Link: o.Link})
	if err != nil {
		return nil, err
	}
	t, config := newTable(o, rules.Blank())
	if t.code = code; !o.Spectate {
		token, _ := os.ReadFile(o.Folder.tokenPath(code)) // There is none the first time.
		config.Players, config.Token = []string{cmp.Or(o.Name, "Guest")}, string(token)
	}
	if t.session, err = lockstep.Join(conn, config); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return t, nil
}

func (t *Table) keepToken() {
	if t.seat == rules.None {
		return
	}
	path := t.options.Folder.tokenPath(t.code)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(t.session.Token()), 0o600)); err != nil {
		t.options.say("this seat cannot be rejoined after a crash:", err)
	}
}

func (t *Table) dropToken() {
	if t.session.Token() != "" {
		_ = os.Remove(t.options.Folder.tokenPath(t.code)) // One that stays is harmless.
	}
}
