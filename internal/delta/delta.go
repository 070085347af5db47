// Package delta writes bytes as pieces of a base that the reader already has, and what lies between them.
//
// A delta is a series of steps: a length and that many new bytes; then, unless the delta ends there,
// the offset and length of a piece of the base. Numbers are unsigned varints.
package delta

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// The base is indexed at every block, and the target probed at every stride. The two share no factor,
// so any common run of block×(stride+1) bytes is probed in step with the index.
const (
	block  = 16
	stride = 15
)

// Base is what deltas refer to. With just Bytes set, it finds the pieces that keep their distance from
// the start, the end or the piece before.
type Base struct {
	Bytes []byte
	table []uint32
	shift int
}

// Indexed returns a Base that also finds long pieces that have moved. It keeps data.
func Indexed(data []byte) Base {
	size := bits.Len(uint(len(data)/block)) + 1
	b := Base{Bytes: data, table: make([]uint32, 1<<size), shift: 64 - size}
	for at := len(data)/block*block - block; at >= 0; at -= block {
		*b.entry(data[at:]) = uint32(at)
	}
	return b
}

func word(data []byte) uint64 { return binary.LittleEndian.Uint64(data) }

func (b *Base) entry(data []byte) *uint32 {
	const golden = 0x9e3779b97f4a7c15
	return &b.table[(bits.RotateLeft64(word(data)*golden, 32)+word(data[8:]))*golden>>b.shift]
}

func (b *Base) holds(from int, data []byte) bool {
	return from >= 0 && from+block <= len(b.Bytes) && [block]byte(b.Bytes[from:]) == [block]byte(data)
}

// find returns where in the base the block at the start of rest is, trying guess first.
func (b *Base) find(rest []byte, guess int) (from int, found bool) {
	if b.holds(guess, rest) {
		return guess, true
	}
	if from = len(b.Bytes) - len(rest); b.table != nil {
		from = int(*b.entry(rest))
	}
	return from, b.holds(from, rest)
}

// Append appends the delta that turns the base into target.
func (b *Base) Append(dst, target []byte) []byte {
	done, drift := 0, 0
	for at := 0; at+block <= len(target); {
		from, found := b.find(target[at:], at+drift)
		if !found {
			at += stride
			continue
		}
		for at > done && from > 0 && target[at-1] == b.Bytes[from-1] {
			at, from = at-1, from-1
		}
		length := commonPrefix(target[at:], b.Bytes[from:])
		dst = appendNew(dst, target[done:at])
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(from)), uint64(length))
		drift, done, at = from-at, at+length, at+length
	}
	if done < len(target) {
		dst = appendNew(dst, target[done:])
	}
	return dst
}

func appendNew(dst, data []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

func commonPrefix(a, b []byte) (n int) {
	end := min(len(a), len(b))
	for n+8 <= end && word(a[n:]) == word(b[n:]) {
		n += 8
	}
	for n < end && a[n] == b[n] {
		n++
	}
	return n
}

var (
	errMalformed = errors.New("a delta is malformed")
	errTooLarge  = errors.New("a delta gives more bytes than its limit")
)

// Apply appends to dst the target of a delta, which it does not trust, unless that is over limit bytes.
func Apply(dst, base, delta []byte, limit int) ([]byte, error) {
	number := func(most int) (int, bool) {
		value, n := binary.Uvarint(delta)
		delta = delta[max(n, 0):]
		return int(value), n > 0 && value <= uint64(most)
	}
	for isNew := true; len(delta) > 0; isNew = !isNew {
		var piece []byte
		if isNew {
			length, ok := number(len(delta))
			if !ok || length > len(delta) {
				return dst, errMalformed
			}
			piece, delta = delta[:length], delta[length:]
		} else {
			from, fromOK := number(len(base))
			length, lengthOK := number(len(base) - from)
			if !fromOK || !lengthOK {
				return dst, errMalformed
			}
			piece = base[from : from+length]
		}
		if limit -= len(piece); limit < 0 {
			return dst, errTooLarge
		}
		dst = append(dst, piece...)
	}
	return dst, nil
}
