// Package table is one player's place at a Ricochet match: their session, simulation, computer players and
// recording. The headless commands and the page drive it alike, from one goroutine:
//
//  1. Open a [Table] with [Play], [Host] or [Join]. Only Join waits, so a page calls it on another goroutine.
//  2. Call [Table.Update] every few milliseconds until it returns false. After each, show Match().World for
//     [Table.TickLength], and publish Match().State, [Table.Status], [Table.Line] and [Table.Events].
//     State.Map is left out of the state's JSON: publish it once Status().Stage is playing.
//  3. Pass on what the player does with [Table.SetAim], [Table.SetWalk] and [Table.Command]. A rematch is
//     the command rules.Rematch from both sides; the same table and spectators go on, and State.Round rises.
//  4. End with [Table.Leave], or [Table.Close] to keep the seat for a later Join with the same code.
//
// [Watch] opens a recording, and a [Folder] lists the player's maps and recordings.
package table

import (
	"errors"
	"fmt"
	"time"

	"github.com/carom/carom/cmd/ricochet/internal/bot"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/game"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/loop"
)

const tickLength = time.Second / rules.TickRate

// Table is a session and all that belongs to it.
type Table struct {
	options Options
	match   *rules.Match
	session *lockstep.Session
	code    string
	seat    int32
	bots    []*bot.Player
	tape    tape

	// An offline session is given a time that moves by whole ticks, so that a seed always gives the same match.
	pace    *loop.Loop
	virtual time.Time

	walk     rules.Walk
	input    []byte
	previews [2]preview
	sent     preview
	sentAt   uint32
	sight    rules.Sight

	events  []rules.Event
	results []Result
	desync  error
	done    bool
}

// Result is how a match ended, and as JSON the line that the commands print.
type Result struct {
	Ticks      uint32 `json:"ticks"`
	Hash       string `json:"hash"`
	Winner     int32  `json:"winner"`               // -1 for a draw
	Unfinished bool   `json:"unfinished,omitempty"` // only of a recording that stops early
}

func resultOf(m *rules.Match) Result {
	return Result{m.State.Tick, fmt.Sprintf("%016x", m.Hash()), m.State.Winner, m.State.Phase != rules.Over}
}

// simulation lets a table see every step. Its sessions never predict, so each is final.
type simulation struct {
	*game.Game
	table *Table
}

func (s simulation) Step(inputs [][]byte) error { return s.table.step(inputs) }

func (t *Table) step(inputs [][]byte) error {
	s := &t.match.State
	playing := s.Phase != rules.Over
	if playing && t.tape.idle() {
		t.tape.start(t.match, t.session.Seats())
	}
	if err := t.match.Step(inputs); err != nil {
		return err
	}
	t.events = rules.AppendEvents(t.events, t.match.Events())
	if playing {
		t.tape.add(inputs)
	}
	if playing && s.Phase == rules.Over {
		t.tape.stop()
		t.results = append(t.results, resultOf(t.match))
		return t.afterMatch()
	}
	for _, player := range t.bots {
		if command := player.Tick(t.match); command != nil {
			if err := t.session.Command(int(player.Side), command); err != nil {
				return err
			}
		}
		if unit, aim, ok := player.Aim(); ok {
			t.previews[player.Side] = preview{s.Round, s.Turn, unit, aim}
		}
	}
	return t.shareAim()
}

// afterMatch has the computer agree to a rematch, if there is a person to ask for one.
func (t *Table) afterMatch() (err error) {
	if t.options.Once && t.seat != rules.None {
		return t.session.Command(int(t.seat), rules.Quit{})
	}
	for _, player := range t.bots {
		if player.Side != t.seat {
			err = errors.Join(err, t.session.Command(int(player.Side), rules.Rematch{}))
		}
	}
	return err
}

// Update does all that is due, and never waits. It returns false once the session has ended: see [Table.Err].
func (t *Table) Update() bool {
	t.events, t.results = t.events[:0], t.results[:0]
	if t.pace == nil {
		t.update(time.Now())
	} else {
		_ = t.pace.Advance(func(loop.Tick) error { t.tick(); return nil }) // It returns only this function's error.
	}
	return !t.done
}

func (t *Table) tick() {
	t.virtual = t.virtual.Add(tickLength)
	t.update(t.virtual)
}

func (t *Table) update(now time.Time) {
	t.done = !t.session.Update(now)
	for _, e := range t.session.Events() {
		switch e.Kind {
		case lockstep.Admitted:
			t.sit(int32(e.Seat))
			t.keepToken()
		case lockstep.Desynced:
			if e.Seat != lockstep.Spectator || t.seat == rules.None {
				t.desync = e.Err
			}
		}
		if t.pace == nil && (e.Err != nil || e.Kind == lockstep.Joined) {
			t.options.say(e)
		}
	}
}

// sit takes a seat, or rules.None for a spectator's place.
func (t *Table) sit(seat int32) {
	if t.seat = seat; seat != rules.None && t.options.Bot != 0 {
		t.bots = append(t.bots, &bot.Player{Level: t.options.Bot, Side: seat})
	}
}

// Match returns the simulation, to be read only. A guest's is empty until the stage is playing.
func (t *Table) Match() *rules.Match { return t.match }

// Events returns what happened in the last Update. They are valid until the next.
func (t *Table) Events() []rules.Event { return t.events }

// Results returns the matches that ended in the last Update. They are valid until the next.
func (t *Table) Results() []Result { return t.results }

// TickLength returns the real time between ticks.
func (t *Table) TickLength() time.Duration {
	speed := t.session.Match().Speed
	if t.pace != nil {
		speed = t.options.Speed
	}
	return tickLength / time.Duration(max(speed, 1))
}

// SetPaused stops or restarts a match against the computer. One over the network cannot pause.
func (t *Table) SetPaused(paused bool) {
	if t.pace != nil {
		t.pace.SetPaused(paused)
	}
}

// Command gives one of package rules' commands, such as rules.Fire. The rules ignore one that is out of turn.
func (t *Table) Command(command any) error {
	if t.seat == rules.None {
		return errors.New("only a seated player can do that")
	}
	return t.session.Command(int(t.seat), command)
}

// SetWalk holds the chosen unit's direction of walking, until it is set again.
func (t *Table) SetWalk(w rules.Walk) { t.walk = w }

func (t *Table) readInput(seat int) []byte {
	if int32(seat) != t.seat {
		return nil
	}
	t.input = t.walk.Append(t.input[:0])
	return t.input
}

// Err returns why the session ended or is out of sync. An opponent who goes after the match is no error.
func (t *Table) Err() error {
	if t.desync != nil || t.match.State.Phase == rules.Over {
		return t.desync
	}
	return t.session.Err()
}

// Leave resigns any match that is going, waits a moment for the others to hear of it, and closes the table.
func (t *Table) Leave() error {
	if t.session.Status().Phase == lockstep.Playing && t.Command(rules.Quit{}) == nil {
		t.SetPaused(false)
		for deadline := time.Now().Add(3 * time.Second); t.Update() && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
	}
	return t.Close()
}

// Close ends the recording and the session. It may wait a few seconds for the network.
func (t *Table) Close() error {
	t.tape.stop()
	if t.match.State.Phase == rules.Over {
		t.dropToken()
	}
	return errors.Join(t.tape.err, t.session.Close())
}
