package lockstep

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
)

// A stream's ring has backlog entries. It accepts them up to reach ticks after the confirmed tick,
// and so keeps those up to reach ticks before it.
const (
	backlog = 4096
	reach   = backlog/2 - 1
)

// stream is one seat's entries, one for each tick and without gaps. An entry never changes once it is here.
type stream struct {
	ring *[backlog]cell
	next int64  // the first tick that has no entry
	held []byte // the prediction for every tick from next on
}

// cell holds an entry and then, unless it was the predicted one, its packed form, which is sent many times.
type cell struct {
	bytes []byte
	size  int // of the entry
}

func (c *cell) packed() []byte { return c.bytes[c.size:] }

func newStream() stream {
	const usual = 16
	ring, room := new([backlog]cell), make([]byte, backlog*usual)
	for i := range ring {
		ring[i].bytes = room[i*usual : i*usual : (i+1)*usual]
	}
	return stream{ring: ring, next: 1}
}

func (s *stream) cell(tick int64) *cell { return &s.ring[tick&(backlog-1)] }

func (s *stream) at(tick int64) []byte {
	if tick >= s.next {
		return s.held
	}
	c := s.cell(tick)
	return c.bytes[:c.size:c.size]
}

// add appends an entry, and reports whether it was the predicted one.
func (s *stream) add(entry []byte) (predicted bool) {
	c := s.cell(s.next)
	c.bytes, c.size = append(c.bytes[:0], entry...), len(entry)
	s.next++
	if bytes.Equal(entry, s.held) {
		return true
	}
	c.bytes = appendChange(c.bytes, s.held, entry)
	s.held = appendHeld(s.held[:0], entry)
	return false
}

// Entries are packed against their predictions as a list of operations, each starting with a uvarint:
//
//	count<<2      that many entries are as predicted
//	length<<2|2   one entry follows whole
//	mask<<1|1     one entry is as predicted but for the masked bytes of its input, which follow
const (
	opPatch = 1
	opWhole = 2

	maxRunBytes = 2
)

// pack appends the entries from first up to limit, or up to the returned end if they pass share bytes.
// The first entry may take up to room bytes.
func (s *stream) pack(dst []byte, first, limit int64, share, room int) (packed []byte, end int64) {
	start := len(dst)
	for end = first; end < limit; {
		before, count := len(dst), int64(1)
		if change := s.cell(end).packed(); len(change) > 0 {
			dst = append(dst, change...)
		} else {
			for end+count < limit && len(s.cell(end+count).packed()) == 0 {
				count++
			}
			dst = appendCount(dst, count<<2)
		}
		if size := len(dst) - start; size > room || size > share && end > first {
			return dst[:before], end
		}
		end += count
	}
	return dst, end
}

func appendChange(dst, held, entry []byte) []byte {
	if len(entry) != len(held) || entry[0] != held[0] {
		return append(appendCount(dst, len(entry)<<2|opWhole), entry...)
	}
	var mask uint64
	for i := 1; i < len(entry); i++ {
		if entry[i] != held[i] {
			mask |= 1 << (i - 1)
		}
	}
	dst = binary.AppendUvarint(dst, mask<<1|opPatch)
	for ; mask != 0; mask &= mask - 1 {
		dst = append(dst, entry[1+bits.TrailingZeros64(mask)])
	}
	return dst
}

var errPacking = errors.New("its inputs are wrongly packed")

// unpacker holds the space in which patched entries are rebuilt.
type unpacker struct{ patched []byte }

// unpack reads the entries from first up to end. It hands add each one that s needs next, up to tick last.
func (u *unpacker) unpack(r *reader, s *stream, first, end, last int64, add func(entry []byte) error) {
	for tick := first; tick < end && r.err == nil; {
		op, count := r.uvarint(), int64(1)
		wanted := tick == s.next
		entry := s.held
		switch {
		case op&opPatch != 0:
			mask := op >> 1
			changed := r.take(bits.OnesCount64(mask))
			if wanted {
				entry = u.patch(r, s.held, mask, changed)
			}
		case op&opWhole != 0 && op>>2 <= maxEntryBytes:
			entry = r.take(int(op >> 2))
		case op&opWhole == 0 && op>>2 >= 1 && op>>2 <= uint64(end-tick):
			count = int64(op >> 2)
		default:
			r.fail(errPacking)
		}
		for r.err == nil && tick <= s.next && s.next < tick+count && s.next <= last {
			if err := add(entry); err != nil {
				r.fail(err)
			}
		}
		tick += count
	}
}

func (u *unpacker) patch(r *reader, held []byte, mask uint64, changed []byte) []byte {
	if bits.Len64(mask) >= len(held) {
		r.fail(errPacking)
		return nil
	}
	u.patched = append(u.patched[:0], held...)
	for _, b := range changed {
		u.patched[1+bits.TrailingZeros64(mask)] = b
		mask &= mask - 1
	}
	return u.patched
}
