package codec

import (
	"reflect"
	"slices"
	"unsafe"
)

// Plan copies values of one type to and from bytes, by steps worked out once. It owns the arrays of the slices
// that it loads, so it serves one variable.
type Plan struct {
	Schema *Schema
	Stored []byte // the schema's stored form
	steps  []step
	arrays []*arrays
}

// kindRun is the kind of a step that copies adjacent numbers.
const kindRun kind = 0

type step struct {
	kind    kind
	offset  uintptr
	size    uintptr // of a run, or of a list's element
	width   int     // of the groups of bytes to reverse in a run, or in a list that is one run; else 0
	length  int     // of an array
	element []step
	arrays  *arrays
}

// arrays holds the memory for the slices of one step, in the order in which they are met. Loading into
// the variable's own slices would not do: they may share memory, with each other or with the game's constants.
type arrays struct {
	of   reflect.Type
	each []array
	met  int
}

type array struct {
	data     unsafe.Pointer
	capacity int
	longest  int // that was saved: room for this spares the game's appends after a load
}

func (a *arrays) next(length int) *array {
	if a.met == len(a.each) {
		a.each = append(a.each, array{})
	}
	found := &a.each[a.met]
	found.longest = max(found.longest, length)
	a.met++
	return found
}

// slice is the memory of any slice.
type slice struct {
	data             unsafe.Pointer
	length, capacity int
}

func (p *Plan) rewind() {
	for _, a := range p.arrays {
		a.met = 0
	}
}

// Append appends the value at this address.
func (p *Plan) Append(dst []byte, value unsafe.Pointer) []byte {
	p.rewind()
	return save(dst, p.steps, value)
}

func save(dst []byte, steps []step, value unsafe.Pointer) []byte {
	for i := range steps {
		s := &steps[i]
		switch at := unsafe.Add(value, s.offset); s.kind {
		case kindRun:
			dst = saveRun(dst, at, s.size, s.width)
		case kindString:
			text := *(*string)(at)
			dst = append(order.AppendUint32(dst, uint32(len(text))), text...)
		case kindArray:
			dst = s.saveElements(dst, at, s.length)
		default:
			list := (*slice)(at)
			s.arrays.next(list.length)
			if list.data == nil {
				dst = order.AppendUint32(dst, 0)
			} else {
				dst = s.saveElements(order.AppendUint32(dst, uint32(list.length)+1), list.data, list.length)
			}
		}
	}
	return dst
}

func (s *step) saveElements(dst []byte, first unsafe.Pointer, count int) []byte {
	if s.width != 0 {
		return saveRun(dst, first, s.size*uintptr(count), s.width)
	}
	for i := range uintptr(count) {
		dst = save(dst, s.element, unsafe.Add(first, i*s.size))
	}
	return dst
}

func saveRun(dst []byte, at unsafe.Pointer, size uintptr, width int) []byte {
	dst = append(dst, unsafe.Slice((*byte)(at), size)...)
	reverseEach(dst[len(dst)-int(size):], width)
	return dst
}

func reverseEach(run []byte, width int) {
	for ; width > 1 && len(run) > 0; run = run[width:] {
		slices.Reverse(run[:width])
	}
}

// Load sets the value at this address from data, which must come from Append or from [Convert] to the plan's schema.
func (p *Plan) Load(value unsafe.Pointer, data []byte) {
	p.rewind()
	load(data, p.steps, value)
}

func load(data []byte, steps []step, value unsafe.Pointer) (rest []byte) {
	for i := range steps {
		s := &steps[i]
		switch at := unsafe.Add(value, s.offset); s.kind {
		case kindRun:
			data = loadRun(data, at, s.size, s.width)
		case kindString:
			end := 4 + order.Uint32(data)
			if text := (*string)(at); *text != string(data[4:end]) {
				*text = string(data[4:end])
			}
			data = data[end:]
		case kindArray:
			data = s.loadElements(data, at, s.length)
		default:
			list := (*slice)(at)
			*list = s.arrays.slice(int(order.Uint32(data)) - 1)
			data = s.loadElements(data[4:], list.data, list.length)
		}
	}
	return data
}

// slice returns the next slice, which is nil if length is negative.
func (a *arrays) slice(length int) slice {
	found := a.next(length)
	if length < 0 {
		return slice{}
	}
	if found.data == nil || found.capacity < found.longest {
		found.capacity = found.longest + found.longest/4
		found.data = reflect.MakeSlice(a.of, found.capacity, found.capacity).UnsafePointer()
	}
	return slice{found.data, length, found.capacity}
}

func (s *step) loadElements(data []byte, first unsafe.Pointer, count int) []byte {
	if s.width != 0 {
		return loadRun(data, first, s.size*uintptr(count), s.width)
	}
	for i := range uintptr(count) {
		data = load(data, s.element, unsafe.Add(first, i*s.size))
	}
	return data
}

func loadRun(data []byte, at unsafe.Pointer, size uintptr, width int) []byte {
	run := unsafe.Slice((*byte)(at), size)
	copy(run, data[:size])
	reverseEach(run, width)
	return data[size:]
}
