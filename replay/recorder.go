package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/carom/carom/internal/delta"
)

// By default the ticks between keyframes, which bound what a seek must re-simulate, start at the fewest and
// double until they earn the bytes of state that a keyframe encodes.
const (
	fewestKeyframeTicks  = 240
	mostKeyframeTicks    = 16 * fewestKeyframeTicks
	keyframeBytesPerTick = 4 << 10
)

var errClosed = errors.New("the recorder is closed")

// Option changes what a [Recorder] writes.
type Option func(*Recorder)

// WithoutTrack leaves out the track. The file is much smaller, but only the same game can show it.
func WithoutTrack() Option { return func(r *Recorder) { r.untracked = true } }

// KeyframeEvery fixes the ticks between keyframes. Fewer make seeks quicker and files larger. Zero writes none.
// By default there are 240, doubling up to 3,840 for states over 960 KiB.
func KeyframeEvery(ticks uint64) Option {
	return func(r *Recorder) { r.keyframeTicks, r.fixedSpacing = ticks, true }
}

// Recorder writes a replay as a game runs. After any error it writes nothing more and keeps returning
// that error; what it had written still plays.
type Recorder struct {
	chunks        *chunkWriter
	state         State
	tracker       Tracker // or nil
	untracked     bool
	players       int
	tickRate      uint64
	keyframeTicks uint64 // as of the last confirmed tick
	fixedSpacing  bool

	tick                   uint64
	held                   []heldTick // those after tick
	spare                  [][]byte   // for the states of held keyframes
	hashes, inputs, frames []byte     // of the ticks not yet written
	start, firstKey        delta.Base
	whole, payload         []byte
}

// heldTick is a tick that is stepped and not yet confirmed.
type heldTick struct {
	hash          uint64
	state         []byte // only of a keyframe
	keyframeTicks uint64 // from this tick on
}

// NewRecorder writes the header and the present state to w. Give it an unbuffered writer, such as a file:
// it writes once a second of game time. If state is [Tracked], the replay has a track.
func NewRecorder(w io.Writer, h Header, state State, options ...Option) (*Recorder, error) {
	if err := h.validate(); err != nil {
		return nil, err
	}
	chunks, err := newChunkWriter(w)
	if err != nil {
		return nil, err
	}
	r := &Recorder{
		chunks: chunks, state: state, players: len(h.Players), tickRate: uint64(h.TickRate),
		tick: h.StartTick,
	}
	for _, option := range options {
		option(r)
	}
	start := state.Encode(order.AppendUint64(nil, state.Hash()))
	r.keyframeTicks = r.spacing(start)
	chunks.write(headerChunk, r.tick, h.append(nil))
	if chunks.write(stateChunk, r.tick, start); chunks.err != nil {
		return nil, chunks.err
	}
	r.start = delta.Indexed(start[stateHashBytes:])
	if tracked, ok := state.(Tracked); ok && !r.untracked {
		r.tracker = tracked.NewTracker()
		if r.writeKey(); chunks.err != nil {
			return nil, chunks.err
		}
		r.firstKey = delta.Indexed(bytes.Clone(r.whole))
	}
	return r, nil
}

// Record adds the tick that the game has just stepped with these inputs, one for each player.
// It allocates nothing once its buffers have grown. A game that predicts calls Hold and Confirm instead.
func (r *Recorder) Record(inputs [][]byte) error {
	if err := r.Hold(r.tick + 1); err != nil {
		return err
	}
	return r.Confirm(inputs)
}

// Hold takes what the replay needs from the state, which a step has just brought to this tick, and writes
// nothing. Call it after every step, repeated ones included: it replaces what was held for this tick
// and drops all later ones.
func (r *Recorder) Hold(tick uint64) error {
	if r.chunks.err != nil {
		return r.chunks.err
	}
	ahead := tick - r.tick - 1
	if ahead > uint64(len(r.held)) {
		return r.fail(fmt.Errorf("tick %d cannot be held: the next must be from %d to %d", tick, r.tick+1, r.tick+1+uint64(len(r.held))))
	}
	if ahead >= MaxHeldTicks {
		return r.fail(fmt.Errorf("%w: tick %d is over %d ahead of the last confirmed", ErrLimit, tick, MaxHeldTicks))
	}
	r.release(int(ahead), len(r.held))
	held := heldTick{hash: r.state.Hash(), keyframeTicks: r.keyframeTicks}
	if ahead > 0 {
		held.keyframeTicks = r.held[ahead-1].keyframeTicks
	}
	// Counting from tick 0 makes the keyframes of all the replays of a match coincide.
	if held.keyframeTicks != 0 && tick%held.keyframeTicks == 0 {
		if last := len(r.spare) - 1; last >= 0 {
			held.state, r.spare = r.spare[last], r.spare[:last]
		}
		held.state = r.state.Encode(order.AppendUint64(held.state[:0], held.hash))
		held.keyframeTicks = r.spacing(held.state)
	}
	r.held = append(r.held, held)
	if r.tracker != nil {
		r.tracker.Capture(int(ahead))
	}
	return nil
}

// spacing returns the ticks between keyframes for a state of this size.
func (r *Recorder) spacing(state []byte) uint64 {
	if r.fixedSpacing {
		return r.keyframeTicks
	}
	ticks := fewestKeyframeTicks
	for ticks < mostKeyframeTicks && ticks*keyframeBytesPerTick < len(state) {
		ticks *= 2
	}
	return uint64(ticks)
}

func (r *Recorder) release(from, to int) {
	for _, held := range r.held[from:to] {
		if held.state != nil {
			r.spare = append(r.spare, held.state)
		}
	}
	r.held = slices.Delete(r.held, from, to)
}

// Confirm adds the oldest held tick to the replay, with the inputs that made it. It does not read the state,
// which may be any number of ticks ahead.
func (r *Recorder) Confirm(inputs [][]byte) error {
	if r.chunks.err != nil {
		return r.chunks.err
	}
	if err := r.checkConfirmation(inputs); err != nil {
		return r.fail(err)
	}
	r.tick++
	start := len(r.inputs)
	for _, input := range inputs {
		r.inputs = appendField(r.inputs, input)
	}
	r.hashes = order.AppendUint32(order.AppendUint64(r.hashes, r.held[0].hash), inputHash(r.tick, r.inputs[start:]))
	if r.tracker != nil {
		r.whole = r.tracker.AppendFrame(r.whole[:0])
		r.frames = appendField(r.frames, r.whole)
	}
	if r.keyframeTicks = r.held[0].keyframeTicks; r.held[0].state != nil {
		r.writeKeyframe(r.held[0].state)
	} else if uint64(len(r.hashes)/tickHashBytes) == r.tickRate || max(len(r.inputs), len(r.frames)) >= ticksChunkBytes {
		r.writeTicks()
	}
	r.release(0, 1)
	return r.chunks.err
}

func (r *Recorder) checkConfirmation(inputs [][]byte) error {
	if len(r.held) == 0 {
		return fmt.Errorf("tick %d cannot be confirmed: it is not held", r.tick+1)
	}
	if len(inputs) != r.players {
		return fmt.Errorf("tick %d has %d inputs for %d players", r.tick+1, len(inputs), r.players)
	}
	var size uint64
	for _, input := range inputs {
		size += uint64(len(input))
	}
	if size > MaxInputBytes {
		return fmt.Errorf("%w: the inputs of tick %d take %d bytes, over %d", ErrLimit, r.tick+1, size, MaxInputBytes)
	}
	return nil
}

// fail keeps the ticks confirmed so far, and stops.
func (r *Recorder) fail(err error) error {
	r.chunks.err = errors.Join(err, r.Flush())
	return r.chunks.err
}

func (r *Recorder) writeTicks() {
	if len(r.hashes) == 0 {
		return
	}
	r.payload = append(append(r.payload[:0], r.hashes...), r.inputs...)
	r.chunks.write(ticksChunk, r.tick, r.payload)
	if r.tracker != nil {
		r.chunks.write(framesChunk, r.tick, r.frames)
	}
	r.hashes, r.inputs, r.frames = r.hashes[:0], r.inputs[:0], r.frames[:0]
}

func (r *Recorder) writeKeyframe(state []byte) {
	r.writeTicks()
	r.payload = r.start.Append(append(r.payload[:0], state[:stateHashBytes]...), state[stateHashBytes:])
	if len(r.payload) < len(state) && len(state) <= stateHashBytes+MaxStateBytes {
		r.chunks.write(deltaChunk, r.tick, r.payload)
	} else {
		r.chunks.write(stateChunk, r.tick, state)
	}
	if r.tracker != nil {
		r.writeKey()
	}
}

func (r *Recorder) writeKey() {
	r.whole = r.tracker.AppendKey(r.whole[:0])
	if r.chunks.err == nil {
		r.chunks.err = checkLimits(keyChunk, r.tick, uint64(len(r.whole)))
	}
	r.payload = r.firstKey.Append(r.payload[:0], r.whole)
	r.chunks.write(keyChunk, r.tick, r.payload)
}

// Flush writes the confirmed ticks without waiting for their second to end. Call it when a game pauses.
func (r *Recorder) Flush() error {
	r.writeTicks()
	return r.chunks.err
}

// Close writes the last confirmed ticks and marks the replay as whole. It does not close the writer.
func (r *Recorder) Close() error {
	r.writeTicks()
	if r.chunks.write(endChunk, r.tick, nil); r.chunks.err != nil {
		return r.chunks.err
	}
	r.chunks.err = errClosed
	return nil
}
