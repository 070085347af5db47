package game

import (
	"encoding/binary"
	"math/bits"
)

var order = binary.LittleEndian

func appendBool(dst []byte, set bool) []byte { return append(dst, byte(bit(set))) }

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// appendField appends bytes after their length.
func appendField(dst, field []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(field))), field...)
}

func appendInts[T ~int32](dst []byte, values ...T) []byte {
	for _, value := range values {
		dst = order.AppendUint32(dst, uint32(value))
	}
	return dst
}

// reader takes values from untrusted bytes. Once it has failed, it has no more and gives zeros.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() { r.rest, r.failed = nil, true }

func (r *reader) take(n int) (taken [8]byte) {
	if len(r.rest) < n {
		r.fail()
		return taken
	}
	r.rest = r.rest[copy(taken[:n], r.rest):]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) uint64() uint64 {
	taken := r.take(8)
	return order.Uint64(taken[:])
}

func readInts[T ~int32](r *reader, into ...*T) {
	for _, value := range into {
		taken := r.take(4)
		*value = T(order.Uint32(taken[:]))
	}
}

func (r *reader) number(most uint64) uint64 {
	value, n := binary.Uvarint(r.rest)
	if n <= 0 || value > most {
		r.fail()
		return 0
	}
	r.rest = r.rest[n:]
	return value
}

func (r *reader) field() []byte {
	size := r.number(uint64(len(r.rest)))
	if size > uint64(len(r.rest)) {
		r.fail()
		return nil
	}
	field := r.rest[:size:size]
	r.rest = r.rest[size:]
	return field
}

// A group is a few signed numbers, zigzagged and packed at the width of the largest, after widthBits for
// that width. The highest code stands for 32 bits.
const (
	widthBits = 5
	widest    = 1<<widthBits - 1
)

func zigzag(x int32) uint32 { return uint32(x<<1 ^ x>>31) }

// bitWriter packs numbers from the lowest bit of each byte up.
type bitWriter struct {
	bytes []byte // with room to spare
	at    uint64 // in bits
	last  uint64 // the bits of the byte that is partly filled
}

// mostBits is what one put takes.
const mostBits = 56

// put always stores a whole word, since a branch on the width could not be predicted.
func (w *bitWriter) put(value, width uint64) {
	if w.at/8+8 > uint64(len(w.bytes)) {
		w.bytes = append(w.bytes, make([]byte, 256)...)
	}
	used := w.at % 8
	word := w.last | value<<used
	order.PutUint64(w.bytes[w.at/8:], word)
	w.at, w.last = w.at+width, word>>((used+width)&56)
}

// putGroup takes the first count of four numbers that are already zigzagged. The rest are zero.
func (w *bitWriter) putGroup(count uint64, a, b, c, d uint32) {
	width := uint64(bits.Len32(a | b | c | d))
	if total := widthBits + count*width; total <= mostBits && width < widest {
		width &= widest // spares the shifts their checks
		w.put((((uint64(d)<<width|uint64(c))<<width|uint64(b))<<width|uint64(a))<<widthBits|width, total)
		return
	}
	code := min(width, widest)
	w.put(code, widthBits)
	for _, value := range []uint32{a, b, c, d}[:count] {
		w.put(uint64(value), code+code/widest)
	}
}

// finish returns the bytes, valid until the next put, and starts afresh.
func (w *bitWriter) finish() []byte {
	bytes := w.bytes[:(w.at+7)/8]
	w.at, w.last = 0, 0
	return bytes
}

// bitReader undoes bitWriter. Past the end it gives zeros.
type bitReader struct {
	bytes []byte
	at    uint64 // in bits
}

func (r *bitReader) overran() bool { return r.at > 8*uint64(len(r.bytes)) }

func (r *bitReader) get(width uint) uint32 {
	var word uint64
	if rest := r.bytes[min(r.at/8, uint64(len(r.bytes))):]; len(rest) >= 8 {
		word = order.Uint64(rest)
	} else {
		var padded [8]byte
		copy(padded[:], rest)
		word = order.Uint64(padded[:])
	}
	word >>= r.at % 8
	r.at += uint64(width)
	return uint32(word & (1<<width - 1))
}

func (r *bitReader) getGroup(into []int32) {
	code := uint(r.get(widthBits))
	for i := range into {
		value := r.get(code + code/widest)
		into[i] = int32(value>>1) ^ -int32(value&1)
	}
}
