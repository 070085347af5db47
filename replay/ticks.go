package replay

import (
	"errors"
	"fmt"
	"io"
)

// tickReader reads a replay's ticks and keyframes in order, without a simulation.
type tickReader struct {
	chunks         *chunkReader
	hashes, inputs []byte // what remains of the present chunk of ticks
	tickInputs     [][]byte
}

// read returns the recorded hash of the tick after last, and sets tickInputs. It passes the payload of each
// keyframe on the way to visit. At the end it returns io.EOF or errCut.
func (t *tickReader) read(last uint64, visit func(payload []byte) error) (hash uint64, err error) {
	for len(t.hashes) == 0 {
		if err := t.readChunk(last, visit); err != nil {
			return 0, err
		}
	}
	tick, encoded := last+1, t.inputs
	for i := range t.tickInputs {
		var ok bool
		if t.tickInputs[i], t.inputs, ok = cutField(t.inputs); !ok {
			return 0, t.chunks.damaged(fmt.Sprintf("lacks an input of tick %d", tick))
		}
	}
	encoded = encoded[:len(encoded)-len(t.inputs)]
	hash, inputSum := order.Uint64(t.hashes), order.Uint32(t.hashes[stateHashBytes:])
	t.hashes = t.hashes[tickHashBytes:]
	return hash, compare(tick, InputHash, uint64(inputSum), uint64(inputHash(tick, encoded)))
}

func (t *tickReader) readChunk(last uint64, visit func([]byte) error) error {
	if len(t.inputs) > 0 {
		return t.chunks.damaged("has more inputs than ticks")
	}
	payload, err := t.chunks.advance(func(k chunkKind) bool {
		return k.required() && (visit != nil || k != stateChunk && k != deltaChunk)
	})
	if err != nil {
		return err
	}
	switch f := t.chunks.frame; f.kind {
	case ticksChunk:
		split := (f.tick - last) * tickHashBytes
		t.hashes, t.inputs = payload[:split], payload[split:]
		return nil
	case stateChunk, deltaChunk:
		return visit(payload)
	case endChunk:
		return t.chunks.finish()
	default:
		return t.chunks.damaged(fmt.Sprintf("is of the unexpected kind %q", byte(f.kind)))
	}
}

// ended tells the two ends of a file from errors, even from a game's own that wrap io.EOF.
func ended(err error) bool { return err == io.EOF || errors.Is(err, errCut) } //nolint:errorlint // as said
