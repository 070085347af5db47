package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/carom/carom/internal/delta"
)

// errCut marks a file that stops without its end chunk.
var errCut = errors.New("cut short")

// chunkReader reads chunks in order, holding one at a time, and checks their sums, links and sizes.
type chunkReader struct {
	source       io.LimitedReader
	decoder      *zstd.Decoder
	frame        frame
	sum          uint64 // of frame
	offset, next int64  // of this chunk and the next in the file
	stored       bytes.Buffer
	payload      []byte
	state        []byte // of a keyframe that is stored as a delta
}

func newChunkReader(r io.Reader) (*chunkReader, error) {
	c := &chunkReader{source: io.LimitedReader{R: r}}
	preamble, err := c.read(int64(preambleBytes))
	switch {
	case err != nil && !errors.Is(err, errCut):
		return nil, err
	case len(preamble) == 0:
		return nil, fmt.Errorf("%w: it is empty", ErrNotReplay)
	case !bytes.HasPrefix([]byte(signature), preamble[:min(len(preamble), len(signature))]):
		return nil, fmt.Errorf("%w: it does not start with the replay signature", ErrNotReplay)
	case err != nil:
		return nil, cutBefore("header")
	}
	if version := order.Uint32(preamble[len(signature):]); version != formatVersion {
		return nil, fmt.Errorf("%w: it has format version %d, and this program reads only %d", ErrIncompatible, version, formatVersion)
	}
	c.decoder, err = newDecoder()
	return c, err
}

func newDecoder() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
}

// read returns the next n bytes, or those that remain and errCut. Memory grows only as bytes arrive.
func (c *chunkReader) read(n int64) ([]byte, error) {
	c.stored.Reset()
	c.source.N = n
	got, err := c.stored.ReadFrom(&c.source)
	c.next += got
	if err != nil {
		return nil, fmt.Errorf("reading the replay: %w", err)
	}
	if got < n {
		return c.stored.Bytes(), errCut
	}
	return c.stored.Bytes(), nil
}

// advance returns the payload of the next chunk of a wanted kind. It is valid until the next call.
func (c *chunkReader) advance(wanted func(chunkKind) bool) ([]byte, error) {
	for {
		if err := c.readFrame(); err != nil {
			return nil, err
		}
		body, err := c.read(int64(c.frame.bodyBytes))
		if err != nil {
			return nil, err
		}
		if xxh3.Hash(body) != c.frame.bodySum {
			return nil, c.damaged(fmt.Sprintf("(up to tick %d) fails its checksum", c.frame.tick))
		}
		if wanted(c.frame.kind) {
			return c.decompress(body)
		}
	}
}

func (c *chunkReader) readFrame() error {
	c.offset = c.next
	stored, err := c.read(frameBytes)
	if err != nil {
		return err
	}
	f, sum, intact := parseFrame(stored)
	switch {
	case !intact:
		return c.damaged(fmt.Sprintf("(after tick %d) has a frame that fails its checksum", c.frame.tick))
	case f.previous != c.sum:
		return c.damaged(fmt.Sprintf("does not follow the one before (tick %d): chunks are missing, reordered or from another file", c.frame.tick))
	case f.kind == ticksChunk && (f.tick <= c.frame.tick || f.tick-c.frame.tick > uint64(f.payloadBytes/tickHashBytes)):
		return c.damaged(fmt.Sprintf("does not hold the ticks from %d to %d", c.frame.tick+1, f.tick))
	case f.tick != c.frame.tick && f.kind != ticksChunk && c.offset != int64(preambleBytes):
		return c.damaged(fmt.Sprintf("is for tick %d but follows tick %d", f.tick, c.frame.tick))
	case uint64(f.bodyBytes) > uint64(f.payloadBytes)+uint64(f.payloadBytes)/128+64: // zstd never adds as much
		return c.damaged("is larger than its contents")
	}
	c.frame, c.sum = f, sum
	return checkLimits(f.kind, f.tick, uint64(f.payloadBytes))
}

func (c *chunkReader) decompress(body []byte) ([]byte, error) {
	size := int(c.frame.payloadBytes)
	c.payload = slices.Grow(c.payload[:0], size)
	payload, err := c.decoder.DecodeAll(body, c.payload[:0:size])
	if err != nil {
		return nil, c.damaged(fmt.Sprintf("does not decompress to its stated %d bytes: %v", size, err))
	}
	if len(payload) != size {
		return nil, c.damaged(fmt.Sprintf("decompresses to %d bytes, not its stated %d", len(payload), size))
	}
	return payload, nil
}

// expect reads a chunk without which nothing can be played.
func (c *chunkReader) expect(kind chunkKind, name string) ([]byte, error) {
	payload, err := c.advance(chunkKind.required)
	if errors.Is(err, errCut) {
		return nil, cutBefore(name)
	}
	if err == nil && c.frame.kind != kind {
		return nil, c.damaged("is not the " + name)
	}
	return payload, err
}

func (c *chunkReader) startingState() (hash uint64, state []byte, err error) {
	payload, err := c.expect(stateChunk, "starting state")
	if err != nil {
		return 0, nil, err
	}
	return c.unpackState(payload, nil)
}

// keyframe reads the next chunk, which the file's index says is one.
func (c *chunkReader) keyframe(start []byte) (hash uint64, state []byte, err error) {
	payload, err := c.advance(chunkKind.required)
	if errors.Is(err, errCut) {
		err = cutBefore("keyframe")
	}
	if err != nil {
		return 0, nil, err
	}
	return c.unpackState(payload, start)
}

// unpackState returns what the present chunk holds, valid until the next is read.
func (c *chunkReader) unpackState(payload, start []byte) (hash uint64, state []byte, err error) {
	if len(payload) < stateHashBytes {
		return 0, nil, c.damaged("is too short for a state")
	}
	hash, state = order.Uint64(payload), payload[stateHashBytes:]
	if c.frame.kind != deltaChunk {
		return hash, state, nil
	}
	if c.state, err = delta.Apply(c.state[:0], start, state, MaxStateBytes); err != nil {
		return 0, nil, c.damaged("has a bad keyframe: " + err.Error())
	}
	return hash, c.state, nil
}

const dataAfterEnd = "ends the replay, but more data follows"

// finish follows the end chunk, and returns io.EOF if the file ends there too.
func (c *chunkReader) finish() error {
	_, err := c.read(1)
	if errors.Is(err, errCut) {
		return io.EOF
	}
	if err != nil {
		return err
	}
	return c.damaged(dataAfterEnd)
}

func (c *chunkReader) damaged(cause string) error {
	return fmt.Errorf("%w: the chunk at byte %d %s", ErrDamaged, c.offset, cause)
}

func cutBefore(name string) error {
	return fmt.Errorf("%w: it is cut short before the end of its %s", ErrDamaged, name)
}
