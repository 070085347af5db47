package codec

import (
	"errors"
	"fmt"
	"iter"
	"strconv"

	"github.com/carom/carom/fixed"
)

// Value is bytes that are known to match a schema.
type Value struct {
	schema *Schema
	data   []byte
}

// Check returns data as a value of s, unless it is not one. It takes time in proportion to data.
func (s *Schema) Check(data []byte) (Value, error) {
	if len(data) > MaxBytes {
		return Value{}, errTooLarge
	}
	if rest, ok := s.skip(data); !ok || len(rest) > 0 {
		return Value{}, errors.New("its bytes do not match the description of its fields")
	}
	return Value{s, data}, nil
}

// skip returns what follows the value at the start of data.
func (s *Schema) skip(data []byte) (rest []byte, ok bool) {
	if len(data) < s.least {
		return nil, false
	}
	switch s.kind {
	case kindBool:
		return data[1:], data[0] <= 1
	case kindString:
		length := order.Uint32(data)
		if uint64(length) > uint64(len(data)-4) {
			return nil, false
		}
		return data[4+length:], true
	case kindSlice, kindArray:
		count, data := s.elements(data)
		for ok = true; ok && count > 0; count-- {
			data, ok = s.element.skip(data)
		}
		return data, ok
	case kindStruct:
		for _, f := range s.fields {
			if data, ok = f.skip(data); !ok {
				return nil, false
			}
		}
		return data, true
	default:
		return data[s.least:], true
	}
}

// elements returns the length of the list at the start of data, and the bytes from its first element on.
func (s *Schema) elements(data []byte) (count uint32, rest []byte) {
	if s.kind == kindArray {
		return uint32(s.length), data
	}
	return max(order.Uint32(data), 1) - 1, data[4:]
}

func (s *Schema) isNil(data []byte) bool { return s.kind == kindSlice && order.Uint32(data) == 0 }

// number reads a number, extended to 64 bits.
func (k kind) number(data []byte) uint64 {
	var bytes [8]byte
	copy(bytes[:], data[:k.width()])
	return k.narrow(order.Uint64(bytes[:]))
}

func (k kind) narrow(value uint64) uint64 {
	spare := 64 - 8*k.width()
	if k.signed() {
		return uint64(int64(value<<spare) >> spare)
	}
	return value << spare >> spare
}

func (k kind) text(value uint64) string {
	switch {
	case k == kindBool:
		return strconv.FormatBool(value != 0)
	case k == kindQ:
		return fixed.Q(value).String()
	case k == kindWide:
		return fixed.Wide(value).String()
	case k == kindUnit:
		return fixed.Unit(value).String()
	case k == kindBodyID && value != 0:
		return fmt.Sprintf("body %d (generation %d)", value>>32, uint32(value))
	case k == kindShapeID && value != 0:
		return fmt.Sprintf("shape %d (generation %d)", value>>32, uint32(value))
	case k.signed():
		return strconv.FormatInt(int64(value), 10)
	default:
		return strconv.FormatUint(value, 10)
	}
}

// Fields yields the name and exact text of everything in v. The zero Value has none.
func (v Value) Fields() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if v.schema != nil {
			v.schema.list("", v.data, yield)
		}
	}
}

func (s *Schema) list(path string, data []byte, yield func(string, string) bool) (rest []byte, more bool) {
	more = true
	switch s.kind {
	case kindStruct:
		for i := 0; more && i < len(s.fields); i++ {
			data, more = s.fields[i].list(join(path, s.fields[i].name), data, yield)
		}
		return data, more
	case kindSlice, kindArray:
		count, rest := s.elements(data)
		if s.isNil(data) {
			more = yield("len("+path+")", "0 (nil)")
		} else if s.kind == kindSlice {
			more = yield("len("+path+")", fmt.Sprint(count))
		}
		for i := uint32(0); more && i < count; i++ {
			rest, more = s.element.list(fmt.Sprintf("%s[%d]", path, i), rest, yield)
		}
		return rest, more
	case kindString:
		rest, _ = s.skip(data)
		return rest, yield(path, strconv.Quote(string(data[4:len(data)-len(rest)])))
	default:
		return data[s.least:], yield(path, s.kind.text(s.kind.number(data)))
	}
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
