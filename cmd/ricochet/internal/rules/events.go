package rules

import (
	"encoding/binary"

	"github.com/carom/carom/geom"
)

// EventKind is what an Event is about.
type EventKind uint8

// The kinds of Event, with the Block that each names. Replays store these numbers.
const (
	TurnBegan EventKind = iota // the unit that is chosen at first
	Fired                      // the shooter
	Bounced                    // what the ball bounced off
	Damaged                    // a unit, core or breakable block; at no health it is soon Destroyed
	Fizzled                    // none: the ball ended without hitting a unit or core
	Destroyed                  // what has just been removed
	Fell                       // what has fallen out of the arena
	Passed                     // the chosen unit: the turn ended without a shot
	Ended                      // none: the match is over
)

// MarshalText writes the kind's name.
func (k EventKind) MarshalText() ([]byte, error) {
	return name(k, "turn", "fired", "bounced", "damaged", "fizzled", "destroyed", "fell", "passed", "ended")
}

// Event is something to show or play a sound for. Replays keep them.
type Event struct {
	Kind     EventKind `json:"kind"`
	Side     int32     `json:"side"` // whose turn it is
	Block    int32     `json:"block"`
	Amount   int32     `json:"amount"` // of damage
	Banks    int32     `json:"banks"`  // of the latest shot, so far
	Position geom.Vec3 `json:"position"`
}

func (m *Match) emit(e Event) {
	e.Side, e.Banks = m.State.Side, m.State.Shot.Banks
	m.event, _ = binary.Append(m.event[:0], binary.LittleEndian, &e) // Its size is fixed.
	m.Emit(m.event)
}

// AppendEvents decodes what a Match or a game.Watcher gives from Events. It leaves out any that it cannot read.
func AppendEvents(dst []Event, encoded [][]byte) []Event {
	for _, data := range encoded {
		var e Event
		if _, err := binary.Decode(data, binary.LittleEndian, &e); err == nil {
			dst = append(dst, e)
		}
	}
	return dst
}
