package lockstep

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Why a session ends early, or a guest goes. The errors returned wrap these, and add the cause.
var (
	ErrRefused  = errors.New("the host refused this guest")
	ErrDropped  = errors.New("the host dropped this guest")
	ErrHostLost = errors.New("lost the host")
	ErrLeft     = errors.New("it closed the session")
)

// Phase is how far a session has got.
type Phase int

// The phases, in order.
const (
	Connecting Phase = iota // a guest has not been admitted yet
	Lobby                   // the match is waiting for players, or for them to load its state
	Playing
	Ended // see [Session.Err]
)

// Status is a session's state for display.
type Status struct {
	Phase     Phase
	Tick      uint64  // the game's present tick
	Fraction  float64 // how much of the next tick's time has passed, from 0 to 1, for interpolation
	Confirmed uint64  // the last tick that no rollback can change
	Hash      uint64  // at the confirmed tick
	Verified  uint64  // the last tick whose hash is known to match the host's, or on the host every player's

	Delay int           // the input delay in ticks
	Ping  time.Duration // the round trip to the host, or on the host to the furthest player

	Stalls    uint64 // how many ticks have had to wait for the network
	Rollbacks uint64
	BytesSent uint64 // as the payload of datagrams
}

// Status returns the session's present state.
func (s *Session) Status() Status {
	st := Status{Phase: s.phase(), Tick: uint64(s.tick), Confirmed: uint64(s.confirmed), Verified: uint64(s.verified()),
		Hash: s.mark(s.confirmed).hash, Delay: int(s.delay), Stalls: s.stalls, Rollbacks: s.rollbacks, BytesSent: s.payloadBytes}
	st.Fraction = min(max(float64(s.clock.position-s.tick*tickUnits)/float64(tickUnits), 0), 1)
	for _, p := range s.peers {
		if !s.hosting || len(p.seats) > 0 {
			st.Ping = max(st.Ping, p.roundTrip)
		}
	}
	return st
}

func (s *Session) phase() Phase {
	switch {
	case s.done:
		return Ended
	case s.clock.running:
		return Playing
	case s.seats != nil:
		return Lobby
	}
	return Connecting
}

// Seat is a place for a player. It is news from the host, not part of the state: Step reads [Input].
type Seat struct {
	Name      string // of its latest player
	Connected bool
	Local     bool // it is played on this machine
}

// Seats lists the seats in the order of Step's inputs. A guest has none until it is admitted.
func (s *Session) Seats() []Seat {
	seats := make([]Seat, len(s.seats))
	for i, st := range s.seats {
		seats[i] = Seat{st.name, st.connected, st.local}
	}
	return seats
}

// LocalSeats returns the seat of each of [Config.Players]. A guest has none until it is admitted.
func (s *Session) LocalSeats() []int { return slices.Clone(s.local) }

// Match returns what the host decided, with defaults filled in. A guest learns Seats, TickRate, Speed and
// Settings when it is admitted.
func (s *Session) Match() Match { return s.match }

// Token returns the secret that takes back this guest's seats. Unless [Config.TokenFile] is set,
// store it on [Admitted], and give it as [Config.Token] after a crash.
func (s *Session) Token() string { return s.token }

// EventKind is what an [Event] is about.
type EventKind string

// The kinds of Event.
const (
	Admitted     EventKind = "admitted"     // on a guest: it has the match, its seats and its token; Err is from Config.TokenFile
	Connected    EventKind = "connected"    // on the host: a guest was admitted
	Disconnected EventKind = "disconnected" // on the host: a guest went or was refused, and Err says why
	Joined       EventKind = "joined"       // everywhere: a player's first tick was confirmed
	Left         EventKind = "left"         // everywhere: the first tick without a player was confirmed
	Desynced     EventKind = "desynced"     // on the host and that guest: Err is a *Desync
	Recovered    EventKind = "recovered"    // on a guest: it has loaded the host's state after a desync
)

// Event is something that happened to a session.
type Event struct {
	Kind EventKind
	Tick uint64
	Seat int    // the first seat concerned, or Spectator
	Name string // of its latest player
	Err  error
}

// String describes the event for a log.
func (e Event) String() string {
	text := fmt.Sprintf("tick %d: seat %d %q %s", e.Tick, e.Seat, e.Name, e.Kind)
	if e.Seat == Spectator {
		text = fmt.Sprintf("tick %d: %s", e.Tick, e.Kind)
	}
	if e.Err != nil {
		text += ": " + e.Err.Error()
	}
	return text
}

// Events returns what happened in the last Update. It is valid until the next.
func (s *Session) Events() []Event { return s.events[:s.eventsShown] }

func (s *Session) announce(kind EventKind, tick int64, seats []int, err error) {
	e := Event{Kind: kind, Tick: uint64(tick), Seat: speaker(seats), Err: err}
	if e.Seat != Spectator {
		e.Name = s.seats[e.Seat].name
	}
	s.events = append(s.events, e)
}
