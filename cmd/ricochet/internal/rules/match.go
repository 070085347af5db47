package rules

import (
	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/game"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

// Identity names these rules to peers and in replays. Raise the version with any change of behaviour.
var Identity = replay.Game{Name: "ricochet", Version: "1", Revision: world.Revision}

// Match is the simulation. Outside this package, State and World are only to be read.
type Match struct {
	*game.Game
	State    State
	World    *world.World
	Registry lockstep.Registry // holds the commands; add any messages before making a session

	event []byte
}

// Blank returns a match with no map, to be filled by Decode from a host or a replay.
func Blank() *Match {
	m := &Match{World: newWorld(), State: State{Map: arena.Map{Exponent: arena.DefaultExponent}, Unit: None, Winner: None}}
	var err error
	if m.Game, err = game.New(&m.State, m.World, m.step); err != nil {
		panic(err) // State has a field of a forbidden type.
	}
	lockstep.OnCommand(&m.Registry, m.choose)
	lockstep.OnCommand(&m.Registry, m.move)
	lockstep.OnCommand(&m.Registry, m.fire)
	lockstep.OnCommand(&m.Registry, m.resign)
	lockstep.OnCommand(&m.Registry, m.askRematch)
	lockstep.OnCommand(&m.Registry, m.quit)
	return m
}

// New returns a match on a map that passes [Check]. An even seed has red go first.
func New(on *arena.Map, seed uint64) (*Match, error) {
	if err := Check(on); err != nil {
		return nil, err
	}
	m := Blank()
	m.State.Map, m.State.Seed = on.Clone(), seed
	return m, m.setUp()
}

// setUp starts a round. The sides take turns to go first.
func (m *Match) setUp() error {
	const margin = 10 * fixed.One
	for id := range m.World.Bodies() {
		m.remove(id)
	}
	s := &m.State
	pieces, err := populate(m.World, &s.Map)
	*s = State{
		Map: s.Map, Limits: s.Map.Bounds().Grow(margin), Seed: s.Seed, Round: s.Round, Pieces: pieces,
		Side: int32((s.Seed + uint64(s.Round) + 1) % 2), Phase: Settling, TicksLeft: SettleTicks, Unit: None, Winner: None,
		Sides: [2]Side{{Resting: None, Wins: s.Sides[0].Wins}, {Resting: None, Wins: s.Sides[1].Wins}},
	}
	return err
}

// remove ignores a body that has gone already, as a ball has that hit its mark.
func (m *Match) remove(id world.BodyID) { _ = m.World.Remove(id) }

func (m *Match) step(inputs [][]byte) error {
	var seats [2]lockstep.Input
	for i := range min(len(inputs), len(seats)) {
		seats[i] = lockstep.ReadInput(inputs[i])
	}
	s := &m.State
	wasOver := s.Phase == Over
	if err := m.Registry.Run(inputs[:min(len(inputs), len(seats))]); err != nil {
		return err
	}
	if wasOver {
		return m.linger(seats)
	}
	s.Tick++
	if s.Phase == Aiming {
		m.walk(seats[s.Side].Data)
	}
	m.World.Step()
	m.takeHits()
	m.loseStrays()
	m.advance(seats[s.Side].Present)
	return nil
}

// linger waits after a match for both sides to ask for another, or for one to go.
func (m *Match) linger(seats [2]lockstep.Input) error {
	s := &m.State
	s.Closed = s.Closed || !seats[0].Present || !seats[1].Present
	if s.Closed || !s.Sides[0].Rematch || !s.Sides[1].Rematch {
		m.World.Step()
		return nil
	}
	s.Round++
	return m.setUp()
}
