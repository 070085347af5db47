package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"
)

// File is a replay of any game, opened for seeking. Its methods may be called from many goroutines.
type File struct {
	source          io.ReaderAt
	size            int64 // up to the end of the last whole chunk
	header          Header
	start           []byte // the encoded starting state
	keyframes, keys []place
	last            uint64
	lastTracked     uint64
	cut             bool
}

// place is where a chunk starts, with what is needed to read on from there.
type place struct {
	offset         int64
	tick, previous uint64
}

// Open reads a replay's header and starting state, and finds its keyframes by hopping from chunk to chunk.
// It needs no index, so a file that is cut short, or still being written, opens like any other.
// The chunks' bodies are checked when they are read.
func Open(r io.ReaderAt, size int64) (*File, error) {
	chunks, err := newChunkReader(io.NewSectionReader(r, 0, size))
	if err != nil {
		return nil, err
	}
	f := &File{source: r, size: size}
	if f.header, err = readHeader(chunks); err != nil {
		return nil, err
	}
	_, start, err := chunks.startingState()
	if err != nil {
		return nil, err
	}
	f.start = bytes.Clone(start)
	if err := f.index(chunks); err != nil {
		return nil, err
	}
	return f, nil
}

// index goes on from the starting state, which chunks has just read.
func (f *File) index(chunks *chunkReader) error {
	for {
		here := place{chunks.offset, chunks.frame.tick, chunks.frame.previous}
		switch chunks.frame.kind {
		case stateChunk, deltaChunk:
			f.keyframes = append(f.keyframes, here)
		case keyChunk:
			f.keys, f.lastTracked = append(f.keys, here), here.tick
		case framesChunk:
			f.lastTracked = here.tick
		case endChunk:
			if chunks.next < f.size {
				return chunks.damaged(dataAfterEnd)
			}
			return nil
		}
		f.last = here.tick
		end := chunks.next
		chunks.source.R = io.NewSectionReader(f.source, end, frameBytes)
		err := chunks.readFrame()
		chunks.next += int64(chunks.frame.bodyBytes)
		if errors.Is(err, errCut) || err == nil && chunks.next > f.size {
			f.cut, f.size = true, end
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// Header returns the replay's header.
func (f *File) Header() Header { return f.header }

// LastTick returns the last tick that the file holds.
func (f *File) LastTick() uint64 { return f.last }

// Cut reports whether the file stops without its end mark, as after a crash.
func (f *File) Cut() bool { return f.cut }

// Keyframes returns the ticks whose whole state is stored, the starting tick first.
func (f *File) Keyframes() []uint64 {
	ticks := make([]uint64, len(f.keyframes))
	for i, keyframe := range f.keyframes {
		ticks[i] = keyframe.tick
	}
	return ticks
}

// Keyframe returns the encoded state of one of the ticks that Keyframes lists.
func (f *File) Keyframe(tick uint64) ([]byte, error) {
	keyframe := latest(f.keyframes, tick)
	if keyframe.tick != tick {
		return nil, fmt.Errorf("tick %d is not a keyframe", tick)
	}
	chunks, err := f.reader(keyframe)
	if err != nil {
		return nil, err
	}
	_, state, err := chunks.keyframe(f.start)
	return state, err
}

// latest returns the last place at or before tick, or else the first.
func latest(places []place, tick uint64) place {
	return places[max(sort.Search(len(places), func(i int) bool { return places[i].tick > tick })-1, 0)]
}

func (f *File) reader(at place) (*chunkReader, error) {
	decoder, err := newDecoder()
	chunks := &chunkReader{decoder: decoder}
	f.move(chunks, at)
	return chunks, err
}

func (f *File) move(chunks *chunkReader, to place) {
	chunks.source.R = io.NewSectionReader(f.source, to.offset, f.size-to.offset)
	chunks.next, chunks.sum, chunks.frame = to.offset, to.previous, frame{tick: to.tick}
}

// Seeker is a [Player] that can also jump.
type Seeker struct {
	*Player
	file *File
}

// Play puts sim in the starting state of a replay that the same game recorded.
func (f *File) Play(game Game, sim Simulation) (*Seeker, error) {
	p, err := Play(io.NewSectionReader(f.source, 0, f.size), game, sim)
	if err != nil {
		return nil, err
	}
	return &Seeker{p, f}, nil
}

// SeekTick brings the simulation to a tick, by loading the keyframe before it and playing on with every hash
// checked. It plays on from the present tick instead if that is nearer, so only the Seeker may change the
// simulation. Keyframes are trusted: to judge a replay, use [Verify].
func (s *Seeker) SeekTick(tick uint64) error {
	if first, last := s.file.header.StartTick, s.file.last; tick < first || tick > last {
		return fmt.Errorf("tick %d is outside the replay, which runs from %d to %d", tick, first, last)
	}
	keyframe := latest(s.file.keyframes, tick)
	if s.err != nil || s.result.Tick > tick || s.result.Tick < keyframe.tick {
		s.file.move(s.chunks, keyframe)
		s.hashes, s.inputs, s.result = nil, nil, Result{Tick: keyframe.tick}
		clear(s.tickInputs)
		var state []byte
		if s.result.Hash, state, s.err = s.chunks.keyframe(s.start); s.err == nil {
			s.err = s.decode(state, Keyframe)
		}
	}
	for s.err == nil && s.result.Tick < tick {
		s.Next()
	}
	if s.Err() == nil && s.result.Tick < tick {
		return fmt.Errorf("%w: it has shrunk since it was opened", ErrDamaged)
	}
	return s.Err()
}
