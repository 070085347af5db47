package replay

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"
)

// A file is the signature, the format version as a uint32, and chunks. A chunk is a frame and a zstd body.
const (
	signature     = "\x89carom\r\n"
	formatVersion = 1
	preambleBytes = len(signature) + 4
)

var order = binary.LittleEndian

// chunkKind is a letter. Playback passes over lower-case kinds, so new ones need no new format version.
type chunkKind byte

const (
	headerChunk chunkKind = 'H'
	stateChunk  chunkKind = 'S' // the starting state or a keyframe: a state hash, then the encoded state
	deltaChunk  chunkKind = 'D' // a keyframe: a state hash, then a delta from the starting state
	ticksChunk  chunkKind = 'T' // every tick's hashes, then every tick's inputs, which compress better apart
	endChunk    chunkKind = 'E' // empty; its absence shows a cut
	framesChunk chunkKind = 'm' // the track's frames for the chunk of ticks before it
	keyChunk    chunkKind = 'k' // a key of the track, as a delta from the first
)

func (k chunkKind) required() bool { return k < 'a' || k > 'z' }

const (
	stateHashBytes = 8
	tickHashBytes  = stateHashBytes + 4 // and the input hash
	// ticksChunkBytes is the size at which a chunk of ticks is written even if its second has not passed.
	ticksChunkBytes = 1 << 20
)

// maxPayload is the most that a chunk of this kind holds, uncompressed.
func (k chunkKind) maxPayload() uint64 {
	switch k {
	case headerChunk:
		return 32 << 10
	case ticksChunk:
		return 2*ticksChunkBytes + MaxInputBytes
	case endChunk:
		return 0
	default:
		return stateHashBytes + MaxStateBytes
	}
}

// inputHash ties a tick's encoded inputs to it. The state hash alone would miss an altered input
// that has no effect, and name too late a tick for one whose effect is delayed.
func inputHash(tick uint64, inputs []byte) uint32 {
	return uint32(xxh3.HashSeed(inputs, tick))
}

// frame precedes a chunk's body. It has a checksum of its own, so a damaged length is never taken for
// a cut, and a reader can hop from frame to frame without reading the bodies.
type frame struct {
	kind         chunkKind
	tick         uint64 // the last tick recorded once this chunk is read
	bodyBytes    uint32
	payloadBytes uint32
	bodySum      uint64
	previous     uint64 // the checksum of the frame before, 0 for the first: it exposes moved chunks
}

const frameBytes = 41

// put fills dst[:frameBytes] and returns the frame's checksum.
func (f *frame) put(dst []byte) uint64 {
	dst[0] = byte(f.kind)
	order.PutUint64(dst[1:], f.tick)
	order.PutUint32(dst[9:], f.bodyBytes)
	order.PutUint32(dst[13:], f.payloadBytes)
	order.PutUint64(dst[17:], f.bodySum)
	order.PutUint64(dst[25:], f.previous)
	sum := xxh3.Hash(dst[:33])
	order.PutUint64(dst[33:], sum)
	return sum
}

func parseFrame(src []byte) (f frame, sum uint64, intact bool) {
	f = frame{
		kind:         chunkKind(src[0]),
		tick:         order.Uint64(src[1:]),
		bodyBytes:    order.Uint32(src[9:]),
		payloadBytes: order.Uint32(src[13:]),
		bodySum:      order.Uint64(src[17:]),
		previous:     order.Uint64(src[25:]),
	}
	sum = order.Uint64(src[33:])
	return f, sum, sum == xxh3.Hash(src[:33])
}

// checkLimits holds writers and readers to the same limits.
func checkLimits(kind chunkKind, tick, payloadBytes uint64) error {
	if tick > MaxTick {
		return fmt.Errorf("%w: tick %d is past %d", ErrLimit, tick, uint64(MaxTick))
	}
	if limit := kind.maxPayload(); payloadBytes > limit {
		return fmt.Errorf("%w: a chunk of kind %q holds %d bytes, over %d", ErrLimit, byte(kind), payloadBytes, limit)
	}
	return nil
}
