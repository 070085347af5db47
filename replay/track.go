package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/carom/carom/internal/delta"
)

// ErrNoTrack is the error for a replay that was recorded without a track.
var ErrNoTrack = errors.New("the replay has no track")

// Tracked is a [State] whose replays can be shown without simulating. Package game supplies it.
type Tracked interface {
	// NewTracker starts a track at the present state.
	NewTracker() Tracker
}

// Tracker turns a state into frames, one for each tick, whose meaning is its own affair.
// It keeps a queue of the ticks that are held: see [Recorder.Hold].
type Tracker interface {
	// Capture keeps the first n ticks of the queue, and adds the present state after them.
	Capture(n int)
	// AppendFrame takes the first tick off the queue, and appends how it differs from the one before.
	AppendFrame(dst []byte) []byte
	// AppendKey appends the whole of the last tick taken, or of the start. Later frames need nothing earlier.
	AppendKey(dst []byte) []byte
}

// TrackReader reads back what a [Tracker] wrote. To watch a replay, use game.Watch.
type TrackReader struct {
	file          *File
	chunks        *chunkReader
	firstKey, key []byte
	frames        []byte // what remains of the present chunk
	tick          uint64
}

// Track returns a reader whose first call of Next gives the key of the starting tick.
func (f *File) Track() (*TrackReader, error) {
	if len(f.keys) == 0 {
		return nil, ErrNoTrack
	}
	chunks, err := f.reader(f.keys[0])
	if err != nil {
		return nil, err
	}
	t := &TrackReader{file: f, chunks: chunks, tick: f.keys[0].tick}
	if _, _, err := t.Next(); err != nil {
		return nil, err
	}
	t.firstKey = bytes.Clone(t.key)
	t.Rewind(0)
	return t, nil
}

// Tick returns the tick of what Next gave last.
func (t *TrackReader) Tick() uint64 { return t.tick }

// LastTick returns the track's last tick. In a file cut short it may be a second before the file's.
func (t *TrackReader) LastTick() uint64 { return t.file.lastTracked }

// KeyTick returns the tick of the key that Rewind would choose.
func (t *TrackReader) KeyTick(tick uint64) uint64 { return latest(t.file.keys, tick).tick }

// Rewind makes Next go on from the last key at or before tick, or else from the first.
func (t *TrackReader) Rewind(tick uint64) {
	key := latest(t.file.keys, tick)
	t.file.move(t.chunks, key)
	t.tick, t.frames = key.tick, nil
}

// Next returns the next tick's frame or a key of the present tick, valid until the next call; or io.EOF.
func (t *TrackReader) Next() (data []byte, isKey bool, err error) {
	for len(t.frames) == 0 {
		if t.tick != t.chunks.frame.tick {
			return nil, false, t.chunks.damaged(fmt.Sprintf("has frames up to tick %d, not %d", t.tick, t.chunks.frame.tick))
		}
		payload, err := t.chunks.advance(func(k chunkKind) bool { return k == framesChunk || k == keyChunk })
		if errors.Is(err, errCut) {
			return nil, false, io.EOF
		}
		if err != nil {
			return nil, false, err
		}
		if t.chunks.frame.kind == keyChunk {
			if t.key, err = delta.Apply(t.key[:0], t.firstKey, payload, MaxStateBytes); err != nil {
				return nil, false, t.chunks.damaged("has a bad key: " + err.Error())
			}
			return t.key, true, nil
		}
		t.frames = payload
	}
	data, rest, ok := cutField(t.frames)
	if !ok || t.tick >= t.chunks.frame.tick {
		return nil, false, t.chunks.damaged("does not hold one frame for each of its ticks")
	}
	t.frames = rest
	t.tick++
	return data, false, nil
}
