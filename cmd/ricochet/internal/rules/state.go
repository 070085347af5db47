// Package rules is Ricochet as a deterministic simulation. A [Match] is a world and a [State], stepped 40 times a
// second by each seat's [Walk] input and its commands: [Select], [Move], [Fire], [Resign], [Rematch] and [Quit].
// Seat 0 is red, and seat 1 blue.
//
// For drawing: a unit, core or block is named by its index in State.Map.Blocks and State.Pieces. Each body's
// UserData is a [Tag], which holds that index and the block's code. Each step gives [Event] values for effects.
// [Match.Sight] is the aim line.
package rules

import (
	"errors"
	"fmt"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// Times, in ticks, and other limits of a match.
const (
	TickRate    = 40
	TurnTicks   = 45 * TickRate // to move, aim and fire
	FlightTicks = 4 * TickRate
	SettleTicks = 5 * TickRate
	EffectTicks = TickRate // when something is destroyed; otherwise a quarter of it
	CameraTicks = TickRate * 3 / 4
	AwayTicks   = 120 * TickRate // that a side may keep the match waiting by being absent, in all
	MaxTurns    = 60
	MaxUnits    = 6  // on a side
	None        = -1 // no side, or no block
)

// Phase is a step of a turn. They follow in this order, and Camera leads to the next turn's Aiming or to Over.
// A turn without a shot passes over Flying. A match opens with turn 0, which starts at Settling.
type Phase uint8

// The phases.
const (
	Aiming   Phase = iota // until the player fires, or time runs out
	Flying                // until the ball's movement ends
	Settling              // until the physics is at rest
	Effects               // the destroyed go up
	Camera                // the view swings to the next player
	Over
)

// MarshalText writes the phase's name.
func (p Phase) MarshalText() ([]byte, error) {
	return name(p, "aiming", "flying", "settling", "effects", "camera", "over")
}

// Ending is why a match is over.
type Ending uint8

// The endings.
const (
	Unfinished Ending = iota
	CoreDestroyed
	UnitsDestroyed
	OutOfTurns // the side with more health wins
	Resigned
	Abandoned
)

// MarshalText writes the ending's name.
func (e Ending) MarshalText() ([]byte, error) {
	return name(e, "", "core", "units", "turns", "resigned", "abandoned")
}

func name[T ~uint8](value T, names ...string) ([]byte, error) {
	if int(value) >= len(names) {
		return fmt.Appendf(nil, "%d", uint8(value)), nil
	}
	return []byte(names[value]), nil
}

// State is everything about a match but its bodies. A replay's track holds it too.
type State struct {
	Map    arena.Map   `json:"-"`
	Limits geom.Bounds `json:"-"` // what leaves these is lost
	Seed   uint64      `json:"-"`
	Round  uint32      `json:"round"` // counts rematches
	Tick   uint32      `json:"tick"`  // of this round; it stops when the match is over

	Turn      uint32 `json:"turn"`
	Side      int32  `json:"side"` // whose turn it is
	Phase     Phase  `json:"phase"`
	TicksLeft uint32 `json:"ticksLeft"` // until the phase ends, at the latest

	Unit   int32     `json:"unit"`   // the chosen one
	Origin geom.Vec3 `json:"origin"` // where it began the turn: the centre of its range
	Moved  bool      `json:"moved"`  // it has walked, so no other can be chosen
	Errand Errand    `json:"-"`
	Shot   Shot      `json:"shot"`

	Pieces []Piece `json:"pieces"` // one for each of Map.Blocks
	Sides  [2]Side `json:"sides"`

	Winner int32  `json:"winner"` // None for a draw, and until the match is over
	Ending Ending `json:"ending"`
	Closed bool   `json:"closed"` // there will be no rematch
}

// Piece is what has become of a block.
type Piece struct {
	Body   world.BodyID `json:"-"`
	Health int32        `json:"health"` // out of [FullHealth]
	Gone   bool         `json:"gone"`
}

// Side is what a match remembers of a player.
type Side struct {
	Resting int32  `json:"resting"` // the unit that fired last, which sits out a turn unless it is alone
	Away    uint32 `json:"away"`    // ticks spent waiting for them
	Rematch bool   `json:"rematch"` // they have asked for one
	Wins    uint32 `json:"wins"`
}

// Errand is a walk that a Move began.
type Errand struct {
	To        geom.Vec3
	TicksLeft uint32
}

// Shot is the latest one.
type Shot struct {
	Aim   Aim          `json:"aim"`
	Ball  world.BodyID `json:"-"` // zero once it has ended
	Banks int32        `json:"banks"`
}

// Validate refuses a state, from a host or a file, that the rules could not step safely.
func (s *State) Validate() error {
	if err := s.Map.Check(); err != nil {
		return fmt.Errorf("its map is bad: %w", err)
	}
	switch {
	case len(s.Pieces) != len(s.Map.Blocks):
		return errors.New("its pieces do not match its map")
	case s.Side < 0 || s.Side > 1 || s.Winner < None || s.Winner > 1:
		return errors.New("it names a side that is neither red nor blue")
	case min(s.Unit, s.Sides[0].Resting, s.Sides[1].Resting) < None || int(max(s.Unit, s.Sides[0].Resting, s.Sides[1].Resting)) >= len(s.Pieces):
		return errors.New("it names a unit that is not on the map")
	case s.Phase > Over || s.TicksLeft > TurnTicks:
		return errors.New("its turn is in no known phase")
	}
	return nil
}

// Standing reports whether a block is a unit or core of a side, and not destroyed.
func (s *State) Standing(side, block int32) bool {
	return block >= 0 && int(block) < len(s.Pieces) && s.Pieces[block].Health > 0 && s.Map.Blocks[block].Code.Side() == int(side)
}

// Ready reports whether the side whose turn it is may choose a block as its unit.
func (s *State) Ready(block int32) bool {
	if !s.Standing(s.Side, block) || !s.Map.Blocks[block].Code.IsUnit() {
		return false
	}
	if s.Moved {
		return block == s.Unit
	}
	return block != s.Sides[s.Side].Resting || s.Strength(s.Side).Units == 1
}

// Strength is what a side has left.
type Strength struct {
	Units      int32 `json:"units"`
	UnitHealth int32 `json:"unitHealth"`
	CoreHealth int32 `json:"coreHealth"`
}

// Strength sums up a side.
func (s *State) Strength(side int32) (left Strength) {
	for i, piece := range s.Pieces {
		switch {
		case !s.Standing(side, int32(i)):
		case s.Map.Blocks[i].Code.IsCore():
			left.CoreHealth += piece.Health
		default:
			left.Units++
			left.UnitHealth += piece.Health
		}
	}
	return left
}
