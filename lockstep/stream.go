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
	ring [][]byte
	next int64  // the first tick that has no entry
	held []byte // the prediction for every tick from next on
}

func newStream() stream {
	const usual = 8
	ring, room := make([][]byte, backlog), make([]byte, backlog*usual)
	for i := range ring {
		ring[i] = room[i*usual : i*usual : (i+1)*usual]
	}
	return stream{ring: ring, next: 1}
}

func (s *stream) at(tick int64) []byte {
	if tick >= s.next {
		return s.held
	}
	return s.ring[tick%backlog]
}

// add appends an entry, and reports whether it was the predicted one.
func (s *stream) add(entry []byte) (predicted bool) {
	slot := &s.ring[s.next%backlog]
	*slot = append((*slot)[:0], entry...)
	s.next++
	if bytes.Equal(*slot, s.held) {
		return true
	}
	s.held = appendHeld(s.held[:0], *slot)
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
)

// packer holds the scratch space for packing and unpacking.
type packer struct{ held, packed []byte }

// pack returns the entries from first up to limit, or up to the returned end if they pass share bytes.
// The first entry may take up to room bytes.
func (p *packer) pack(s *stream, first, limit int64, share, room int) (packed []byte, end int64) {
	packed = p.packed[:0]
	for end = first; end < limit; {
		p.held = appendHeld(p.held[:0], s.at(end-1))
		run := int64(0)
		for end+run < limit && bytes.Equal(s.at(end+run), p.held) {
			run++
		}
		before := len(packed)
		if run > 0 {
			packed = appendCount(packed, run<<2)
		} else {
			packed = appendChange(packed, p.held, s.at(end))
		}
		if len(packed) > room || len(packed) > share && end > first {
			packed = packed[:before]
			break
		}
		end += max(run, 1)
	}
	p.packed = packed
	return packed, end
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

// unpack reads the entries from first up to end. It hands add each one that s needs next, up to tick last.
func (p *packer) unpack(r *reader, s *stream, first, end, last int64, add func(entry []byte) error) {
	for tick := first; tick < end && r.err == nil; {
		op, count := r.uvarint(), int64(1)
		wanted := tick == s.next
		entry := s.held
		switch {
		case op&opPatch != 0:
			mask := op >> 1
			changed := r.take(bits.OnesCount64(mask))
			if wanted {
				entry = p.patch(r, s.held, mask, changed)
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

func (p *packer) patch(r *reader, held []byte, mask uint64, changed []byte) []byte {
	if bits.Len64(mask) >= len(held) {
		r.fail(errPacking)
		return nil
	}
	p.held = append(p.held[:0], held...)
	for _, b := range changed {
		p.held[1+bits.TrailingZeros64(mask)] = b
		mask &= mask - 1
	}
	return p.held
}
