package lockstep

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var order = binary.LittleEndian

var errShort = errors.New("it ends too soon")

// reader takes untrusted bytes apart. After the first error it gives only zeros, so callers check once.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.data, r.err = nil, err
	}
}

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.fail(errShort)
		return nil
	}
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

// word reads a little-endian integer of n bytes.
func (r *reader) word(n int) (v uint64) {
	for i, b := range r.take(n) {
		v |= uint64(b) << (8 * i)
	}
	return v
}

func (r *reader) uvarint() uint64 {
	v, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.fail(errShort)
		return 0
	}
	r.data = r.data[n:]
	return v
}

func (r *reader) upTo(limit int64) int64 {
	v := r.uvarint()
	if v > uint64(limit) {
		r.fail(fmt.Errorf("it has %d where the most is %d", v, limit))
		return 0
	}
	return int64(v)
}

func (r *reader) count(limit int) int { return int(r.upTo(int64(limit))) }

func (r *reader) field(limit int) []byte { return r.take(r.count(limit)) }

func (r *reader) rest() []byte { return r.take(len(r.data)) }

// finish returns the first error, counting leftover bytes as one.
func (r *reader) finish() error {
	if len(r.data) > 0 {
		r.fail(errors.New("it has bytes left over"))
	}
	return r.err
}

func appendCount[T int | int64](dst []byte, n T) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func appendField[T string | []byte](dst []byte, field T) []byte {
	return append(appendCount(dst, len(field)), field...)
}

func zigzag(v int64) uint64   { return uint64(v<<1 ^ v>>63) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
