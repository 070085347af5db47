package table

import (
	"fmt"

	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/lockstep"
)

// Status is a table's state for display.
type Status struct {
	Stage   string    `json:"stage"` // connecting, lobby, playing or ended
	Seat    int32     `json:"seat"`  // this player's side; -1 for a spectator, and while connecting
	Bot     bool      `json:"bot"`   // the computer plays that seat
	Players [2]Player `json:"players"`
	Code    string    `json:"code"` // to join with; empty against the computer
	Paused  bool      `json:"paused"`

	Tick     uint64 `json:"tick"` // of the session, rematches included
	Hash     string `json:"hash"`
	Sync     string `json:"sync"`     // local, waiting, synced or desynced
	Verified uint64 `json:"verified"` // the last tick whose hash is known to agree
	Ping     int64  `json:"ping"`     // milliseconds
	Delay    int    `json:"delay"`    // ticks from a command to its effect

	Recording string `json:"recording"` // the latest match's file
	Error     string `json:"error"`     // from Err, or from recording
}

// Player is who has a seat. A name comes from the other machine: show it as text.
type Player struct {
	Name      string `json:"name"`
	Connected bool   `json:"connected"`
}

// Status returns the table's present state.
func (t *Table) Status() Status {
	now := t.session.Status()
	s := Status{
		Stage: [...]string{"connecting", "lobby", "playing", "ended"}[now.Phase], Seat: t.seat, Code: t.code,
		Bot: t.options.Bot != 0 && t.seat != rules.None, Tick: now.Tick, Hash: fmt.Sprintf("%016x", now.Hash), Sync: "synced",
		Verified: now.Verified, Ping: now.Ping.Milliseconds(), Delay: now.Delay, Recording: t.tape.path,
	}
	for i, seat := range t.session.Seats() {
		if i < len(s.Players) {
			s.Players[i] = Player{seat.Name, seat.Connected}
		}
	}
	switch {
	case t.pace != nil:
		s.Sync, s.Paused = "local", t.pace.Paused()
	case t.desync != nil:
		s.Sync = "desynced"
	case now.Phase < lockstep.Playing || now.Verified == 0 || t.Err() != nil ||
		now.Phase == lockstep.Playing && (!s.Players[0].Connected || !s.Players[1].Connected):
		s.Sync = "waiting"
	}
	if err := t.Err(); err != nil {
		s.Error = err.Error()
	} else if t.tape.err != nil {
		s.Error = t.tape.err.Error()
	}
	return s
}
