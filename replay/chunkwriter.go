package replay

import (
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

// chunkWriter appends chunks, each in one Write. After a failure it sets err and writes nothing more,
// so that the file stays a sound one cut short.
type chunkWriter struct {
	w        io.Writer
	encoder  *zstd.Encoder
	buffer   []byte
	previous uint64
	err      error
}

func newChunkWriter(w io.Writer) (*chunkWriter, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<17))
	if err != nil {
		return nil, err
	}
	return &chunkWriter{w: w, encoder: encoder, buffer: order.AppendUint32([]byte(signature), formatVersion)}, nil
}

func (c *chunkWriter) write(kind chunkKind, tick uint64, payload []byte) {
	if c.err == nil {
		c.err = checkLimits(kind, tick, uint64(len(payload)))
	}
	if c.err != nil {
		return
	}
	start := len(c.buffer) // past the preamble, the first time
	var blank [frameBytes]byte
	c.buffer = c.encoder.EncodeAll(payload, append(c.buffer, blank[:]...))
	body := c.buffer[start+frameBytes:]
	f := frame{
		kind: kind, tick: tick, previous: c.previous,
		bodyBytes: uint32(len(body)), payloadBytes: uint32(len(payload)), bodySum: xxh3.Hash(body),
	}
	c.previous = f.put(c.buffer[start:])
	if _, err := c.w.Write(c.buffer); err != nil {
		c.err = fmt.Errorf("writing the replay at tick %d: %w", tick, err)
	}
	c.buffer = c.buffer[:0]
}
