// Package game turns a state struct, a world and a step function into a whole simulation for packages replay
// and lockstep. A [Game] hashes, saves, restores, encodes, decodes and lists the struct and the world together,
// and gives its replays a track.
//
// [Watch] shows any such replay from its track, without the game's code or its simulation revision,
// and [Diff] names the field at which two replays part. docs/games.md is the manual.
package game

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/carom/carom/game/internal/codec"
	"github.com/carom/carom/world"
)

// MaxStateBytes is the most that a state struct may take, slices included, and still be decoded.
const MaxStateBytes = codec.MaxBytes

// Game is a replay.Rewindable, replay.Describer and replay.Tracked. It serves one goroutine at a time.
// Once its buffers have grown, Step, Hash, Save and Restore allocate nothing, except to restore a changed string.
type Game struct {
	world    *world.World // or nil
	state    unsafe.Pointer
	plan     *codec.Plan
	step     func(inputs [][]byte) error
	validate func() error // or nil
	slots    []*snapshot
	scratch  []byte

	events     [][]byte
	eventBytes []byte
}

type snapshot struct {
	state []byte
	world world.Snapshot
}

// New returns the game whose whole state is *state and w, which may be nil. Both pointers stay valid through
// Restore and Decode. step advances one tick, given each player's input, and steps the world itself.
//
// The struct may hold sized integers, bools, fixed-point values, IDs and strings, and structs, arrays and slices
// of those, exported or not. For anything else the error names the field. Slices must not share memory with one
// another, since Restore gives each its own; and one kept outside the struct is overwritten by Restore.
//
// If *S has a method Validate() error, Decode calls it and refuses a state that fails.
func New[S any](state *S, w *world.World, step func(inputs [][]byte) error) (*Game, error) {
	if state == nil || step == nil {
		return nil, errors.New("a game needs a state and a step")
	}
	plan, err := codec.Compile(reflect.TypeFor[S]())
	if err != nil {
		return nil, err
	}
	g := &Game{world: w, state: unsafe.Pointer(state), plan: plan, step: step}
	if v, ok := any(state).(interface{ Validate() error }); ok {
		g.validate = v.Validate
	}
	return g, nil
}

// Step clears the events and calls the game's step.
func (g *Game) Step(inputs [][]byte) error {
	g.clearEvents()
	return g.step(inputs)
}

// Emit adds a copy of an event, such as a sound to play, to the tick that is being stepped.
// Events go into the track, and are no part of the state.
func (g *Game) Emit(event []byte) {
	start := len(g.eventBytes)
	g.eventBytes = append(g.eventBytes, event...)
	g.events = append(g.events, g.eventBytes[start:len(g.eventBytes):len(g.eventBytes)])
}

// Events returns what the last step emitted, valid until the next Step, Restore or Decode.
func (g *Game) Events() [][]byte { return g.events }

func (g *Game) clearEvents() { g.events, g.eventBytes = g.events[:0], g.eventBytes[:0] }

// stateBytes is valid until its next call.
func (g *Game) stateBytes() []byte {
	g.scratch = g.plan.Append(g.scratch[:0], g.state)
	return g.scratch
}

// Hash returns a digest of the struct's values and the world.
func (g *Game) Hash() uint64 {
	hash := xxh3.Hash(g.stateBytes())
	if g.world != nil {
		hash += g.world.Hash()
	}
	return hash
}

// Save keeps the present state in a slot. Slots are numbered from 0, and are best kept few and reused.
func (g *Game) Save(slot int) {
	for len(g.slots) <= slot {
		g.slots = append(g.slots, nil)
	}
	if g.slots[slot] == nil {
		g.slots[slot] = new(snapshot)
	}
	s := g.slots[slot]
	s.state = g.plan.Append(s.state[:0], g.state)
	if g.world != nil {
		g.world.Save(&s.world)
	}
}

// Restore returns to the state last saved in a slot, which keeps it.
func (g *Game) Restore(slot int) error {
	if slot < 0 || slot >= len(g.slots) || g.slots[slot] == nil {
		return fmt.Errorf("restore: nothing was saved in slot %d", slot)
	}
	return g.restore(g.slots[slot])
}

func (g *Game) restore(s *snapshot) error {
	g.clearEvents()
	g.plan.Load(g.state, s.state)
	if g.world == nil {
		return nil
	}
	return g.world.Restore(&s.world)
}

// Fields yields the name and exact value of each of the struct's fields, such as Players[2].Health,
// and then the world's.
func (g *Game) Fields() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		state, err := g.plan.Schema.Check(g.plan.Append(nil, g.state))
		if err == nil || yield("state", err.Error()) {
			(&Saved{World: g.world, state: state}).Fields()(yield)
		}
	}
}
