package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// Result tells how far a replay has played.
type Result struct {
	Tick uint64 // the last tick that matched
	Hash uint64 // of the state at that tick
	Cut  bool   // the file stopped without its end mark, as after a crash
}

// Verify plays a whole replay on sim, which is left at the last tick played. A file cut short is no error:
// it plays to its last whole chunk, and the Result says so.
//
// The first tick that differs is a [*MismatchError]. A file that cannot be checked gives an error that
// wraps [ErrNotReplay], [ErrDamaged], [ErrIncompatible], [ErrLimit], or one from r or sim.
func Verify(r io.Reader, game Game, sim Simulation) (Result, error) {
	p, err := Play(r, game, sim)
	if err != nil {
		return Result{}, err
	}
	for p.Next() {
	}
	return p.Result(), p.Err()
}

// Player steps a simulation through a replay, checking each tick as [Verify] does.
type Player struct {
	tickReader
	sim            Simulation
	header         Header
	result         Result
	err            error // io.EOF or errCut once the replay has ended
	start, encoded []byte
}

// Play puts sim in the starting state of a replay that the same game recorded.
func Play(r io.Reader, game Game, sim Simulation) (*Player, error) {
	chunks, err := newChunkReader(r)
	if err != nil {
		return nil, err
	}
	header, err := readHeader(chunks)
	if err != nil {
		return nil, err
	}
	if err := game.accept(header.Game); err != nil {
		return nil, err
	}
	hash, state, err := chunks.startingState()
	if err != nil {
		return nil, err
	}
	p := &Player{sim: sim, header: header, result: Result{Tick: header.StartTick, Hash: hash}, start: bytes.Clone(state)}
	p.chunks, p.tickInputs = chunks, make([][]byte, len(header.Players))
	if err := p.decode(state, StateHash); err != nil {
		return nil, err
	}
	return p, nil
}

// Header returns the replay's header.
func (p *Player) Header() Header { return p.header }

// Result tells how far the replay has played. Cut is known once Next has returned false.
func (p *Player) Result() Result { return p.result }

// Inputs returns each player's input for the tick just played. They are valid until Next is called again.
func (p *Player) Inputs() [][]byte { return p.tickInputs }

// Err returns what stopped Next, as [Verify] would, or nil if the replay ended.
func (p *Player) Err() error {
	if ended(p.err) {
		return nil
	}
	return p.err
}

// Next plays one tick. It returns false at the end of the replay or on an error: see Err.
func (p *Player) Next() bool {
	if p.err == nil {
		p.err = p.step()
		p.result.Cut = errors.Is(p.err, errCut)
	}
	return p.err == nil
}

func (p *Player) step() error {
	stateSum, err := p.read(p.result.Tick, p.checkKeyframe)
	if err != nil {
		return err
	}
	tick := p.result.Tick + 1
	if err := p.sim.Step(p.tickInputs); err != nil {
		return fmt.Errorf("the game refused the inputs of tick %d: %w", tick, err)
	}
	if err := compare(tick, StateHash, stateSum, p.sim.Hash()); err != nil {
		return err
	}
	p.result.Tick, p.result.Hash = tick, stateSum
	return nil
}

// checkKeyframe makes sure that seeking to a keyframe would give the state that playing has reached.
func (p *Player) checkKeyframe(payload []byte) error {
	hash, state, err := p.chunks.unpackState(payload, p.start)
	if err != nil {
		return err
	}
	if err := compare(p.result.Tick, Keyframe, hash, p.result.Hash); err != nil {
		return err
	}
	p.encoded = p.sim.Encode(p.encoded[:0])
	if bytes.Equal(state, p.encoded) {
		return nil
	}
	// Equal states may encode differently. Play on from our own, so that a keyframe can slip nothing in.
	if err := p.decode(state, Keyframe); err != nil {
		return err
	}
	return p.decode(p.encoded, StateHash)
}

// decode loads a state that must be the present tick's.
func (p *Player) decode(state []byte, part Part) error {
	if err := p.sim.Decode(state); err != nil {
		return fmt.Errorf("the game refused the state stored for tick %d: %w", p.result.Tick, err)
	}
	return compare(p.result.Tick, part, p.result.Hash, p.sim.Hash())
}
