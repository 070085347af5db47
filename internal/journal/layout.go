package journal

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Layout gives the bytes of a record in little-endian order on every CPU. Unlike encoding/binary
// it allocates nothing and, on a little-endian CPU, copies nothing.
type Layout[T any] struct {
	widths  []uint8
	scratch []byte
}

// LayoutOf panics if T has padding on any CPU, or holds anything but 32-bit and 64-bit integers.
func LayoutOf[T any]() Layout[T] {
	t := reflect.TypeFor[T]()
	widths, size := appendWidths(nil, t), uintptr(0)
	for _, width := range widths {
		if size%uintptr(width) != 0 {
			break
		}
		size += uintptr(width)
	}
	if size != t.Size() {
		panic(fmt.Sprintf("journal: %v has padding", t))
	}
	return Layout[T]{widths, make([]byte, size)}
}

func appendWidths(widths []uint8, t reflect.Type) []uint8 {
	switch t.Kind() {
	case reflect.Int32, reflect.Uint32, reflect.Int64, reflect.Uint64:
		return append(widths, uint8(t.Size()))
	case reflect.Array:
		return append(widths, slices.Repeat(appendWidths(nil, t.Elem()), t.Len())...)
	case reflect.Struct:
		for field := range t.Fields() {
			widths = appendWidths(widths, field.Type)
		}
		return widths
	default:
		panic(fmt.Sprintf("journal: a record cannot hold a %v", t))
	}
}

// Size returns the number of bytes in a record.
func (l *Layout[T]) Size() int { return len(l.scratch) }

// Bytes returns the bytes of row, for reading before the next call.
func (l *Layout[T]) Bytes(row *T) []byte {
	if !cpu.IsBigEndian {
		return memory(row)
	}
	l.convert(l.scratch, memory(row))
	return l.scratch
}

// Read sets row from the first Size bytes of data.
func (l *Layout[T]) Read(row *T, data []byte) { l.convert(memory(row), data[:l.Size()]) }

func (l *Layout[T]) convert(to, from []byte) {
	copy(to, from)
	if cpu.IsBigEndian {
		for _, width := range l.widths {
			slices.Reverse(to[:width])
			to = to[width:]
		}
	}
}

func memory[T any](row *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(row)), unsafe.Sizeof(*row))
}
