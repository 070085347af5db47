package replay

import (
	"errors"
	"fmt"
	"io"
)

// keyframeSeconds bounds how much a seek must re-simulate.
const keyframeSeconds = 5

var errClosed = errors.New("the recorder is closed")

// Recorder writes a replay as a game runs. After any error it writes nothing more and keeps returning
// that error; what it had written still plays.
type Recorder struct {
	chunks   *chunkWriter
	state    State
	players  int
	tickRate uint64

	tick, keyframeTick uint64
	hashes, inputs     []byte // of the ticks not yet written
	encoded            []byte
}

// NewRecorder writes the header and the present state to w. Give it an unbuffered writer, such as a file:
// it writes once a second of game time.
//
// The recorder reads state here and in Record. A game that runs ahead on predicted inputs passes a view
// of its last confirmed tick.
func NewRecorder(w io.Writer, h Header, state State) (*Recorder, error) {
	if err := h.validate(); err != nil {
		return nil, err
	}
	chunks, err := newChunkWriter(w)
	if err != nil {
		return nil, err
	}
	r := &Recorder{chunks: chunks, state: state, players: len(h.Players), tickRate: uint64(h.TickRate), tick: h.StartTick}
	if err := chunks.write(headerChunk, r.tick, h.append(nil)); err != nil {
		return nil, err
	}
	if err := r.writeState(state.Hash()); err != nil {
		return nil, err
	}
	return r, nil
}

// Record adds the tick that the game has just stepped with these inputs, one for each player.
// It allocates nothing once its buffers have grown.
func (r *Recorder) Record(inputs [][]byte) error {
	if r.chunks.err != nil {
		return r.chunks.err
	}
	if err := r.checkInputs(inputs); err != nil {
		r.chunks.err = errors.Join(err, r.Flush())
		return r.chunks.err
	}
	r.tick++
	start := len(r.inputs)
	for _, input := range inputs {
		r.inputs = appendField(r.inputs, input)
	}
	hash := r.state.Hash()
	r.hashes = order.AppendUint32(order.AppendUint64(r.hashes, hash), inputHash(r.tick, r.inputs[start:]))

	if r.tick-r.keyframeTick == keyframeSeconds*r.tickRate {
		if err := r.Flush(); err != nil {
			return err
		}
		return r.writeState(hash)
	}
	if uint64(len(r.hashes)/tickHashBytes) == r.tickRate || len(r.inputs) >= ticksChunkBytes {
		return r.Flush()
	}
	return nil
}

func (r *Recorder) checkInputs(inputs [][]byte) error {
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

func (r *Recorder) writeState(hash uint64) error {
	r.keyframeTick = r.tick
	r.encoded = r.state.Encode(order.AppendUint64(r.encoded[:0], hash))
	return r.chunks.write(stateChunk, r.tick, r.encoded)
}

// Flush writes the ticks recorded so far without waiting for their second to end. Call it when a game pauses.
func (r *Recorder) Flush() error {
	if len(r.hashes) == 0 {
		return r.chunks.err
	}
	payload := append(r.hashes, r.inputs...)
	r.hashes, r.inputs = payload[:0], r.inputs[:0]
	return r.chunks.write(ticksChunk, r.tick, payload)
}

// Close writes the last ticks and marks the replay as whole. It does not close the writer.
func (r *Recorder) Close() error {
	if err := r.Flush(); err != nil {
		return err
	}
	if err := r.chunks.write(endChunk, r.tick, nil); err != nil {
		return err
	}
	r.chunks.err = errClosed
	return nil
}
