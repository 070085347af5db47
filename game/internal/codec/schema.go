// Package codec turns a game's state struct into bytes that are the same on every CPU, and back.
//
// A value is its fields in order: integers little-endian at their own width, a bool as one byte, and a string
// or slice after a uint32, which is the length of a string, and for a slice 0 if it is nil or else 1 more than
// its length. A [Schema] describes those bytes, and is stored beside them.
package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Limits on a state.
const (
	MaxBytes       = 64 << 20
	MaxDepth       = 32
	MaxSchemaBytes = 64 << 10
)

var order = binary.LittleEndian

// kind is stored, so its numbers never change.
type kind byte

const (
	kindBool kind = iota + 1
	kindInt8
	kindInt16
	kindInt32
	kindInt64
	kindUint8
	kindUint16
	kindUint32
	kindUint64
	kindQ
	kindWide
	kindUnit
	kindBodyID
	kindShapeID
	kindString
	kindSlice
	kindArray
	kindStruct
)

var kinds = [...]struct {
	name  string
	width int // of the number, or of the length
}{
	kindBool: {"bool", 1}, kindInt8: {"int8", 1}, kindInt16: {"int16", 2}, kindInt32: {"int32", 4}, kindInt64: {"int64", 8},
	kindUint8: {"uint8", 1}, kindUint16: {"uint16", 2}, kindUint32: {"uint32", 4}, kindUint64: {"uint64", 8},
	kindQ: {"fixed.Q", 4}, kindWide: {"fixed.Wide", 8}, kindUnit: {"fixed.Unit", 4},
	kindBodyID: {"world.BodyID", 8}, kindShapeID: {"world.ShapeID", 8},
	kindString: {"string", 4}, kindSlice: {"slice", 4}, kindArray: {"array", 0}, kindStruct: {"struct", 0},
}

func (k kind) String() string { return kinds[k].name }
func (k kind) width() int     { return kinds[k].width }
func (k kind) integer() bool  { return k >= kindInt8 && k <= kindUint64 }
func (k kind) list() bool     { return k == kindSlice || k == kindArray }
func (k kind) signed() bool {
	return k >= kindInt8 && k <= kindInt64 || k >= kindQ && k <= kindUnit
}

// Schema is the names and kinds within a value. Stored, it is the kind's byte and then: for an array its length,
// and for an array or slice its element; for a struct the number of fields, and each one's name and schema.
// Those numbers, and the length before a name, are unsigned varints.
type Schema struct {
	kind    kind
	length  int // of an array
	element *Schema
	fields  []field
	least   int // bytes in the zero value, all of them zero. No element or field has none, which bounds every walk
}

type field struct {
	name string
	*Schema
}

// measure sets least, once the parts of s are measured.
func (s *Schema) measure() error {
	least := uint64(s.kind.width())
	if s.kind == kindArray {
		least = uint64(min(s.length, MaxBytes+1)) * uint64(s.element.least)
	}
	for _, f := range s.fields {
		least += uint64(f.least)
	}
	if least > MaxBytes {
		return errTooLarge
	}
	s.least = int(least)
	return nil
}

var (
	errTooLarge = fmt.Errorf("it takes over %d bytes", MaxBytes)
	errTooDeep  = fmt.Errorf("it is nested over %d deep, or contains itself", MaxDepth)
	errSchema   = errors.New("the description of its fields is malformed")
)

// Append appends the stored form.
func (s *Schema) Append(dst []byte) []byte {
	dst = append(dst, byte(s.kind))
	if s.kind == kindArray {
		dst = binary.AppendUvarint(dst, uint64(s.length))
	}
	if s.kind.list() {
		return s.element.Append(dst)
	}
	if s.kind == kindStruct {
		dst = binary.AppendUvarint(dst, uint64(len(s.fields)))
	}
	for _, f := range s.fields {
		dst = f.Append(append(binary.AppendUvarint(dst, uint64(len(f.name))), f.name...))
	}
	return dst
}

// Parse undoes Append. It does not trust data.
func Parse(data []byte) (*Schema, error) {
	if len(data) > MaxSchemaBytes {
		return nil, errSchema
	}
	p := parser{data}
	s := p.schema(0)
	if s == nil || s.kind != kindStruct || len(p.rest) > 0 {
		return nil, errSchema
	}
	return s, nil
}

type parser struct{ rest []byte }

func (p *parser) number(most int) (int, bool) {
	value, n := binary.Uvarint(p.rest)
	p.rest = p.rest[max(n, 0):]
	return int(value), n > 0 && value <= uint64(most)
}

// schema returns nil if the data is malformed.
func (p *parser) schema(depth int) *Schema {
	k, ok := p.number(int(kindStruct))
	if !ok || k == 0 || depth > MaxDepth {
		return nil
	}
	s := &Schema{kind: kind(k)}
	if s.kind == kindArray {
		s.length, ok = p.number(MaxBytes)
	}
	if ok && s.kind.list() {
		s.element = p.schema(depth + 1)
		ok = s.element != nil
	}
	if s.kind == kindStruct {
		ok = p.fields(s, depth)
	}
	if !ok || s.measure() != nil || s.least == 0 && depth > 0 {
		return nil
	}
	return s
}

func (p *parser) fields(s *Schema, depth int) bool {
	count, ok := p.number(len(p.rest))
	taken := map[string]bool{}
	for ; ok && count > 0; count-- {
		length, fits := p.number(maxNameBytes)
		if !fits || length > len(p.rest) {
			return false
		}
		name := string(p.rest[:length])
		p.rest = p.rest[length:]
		f := field{name, p.schema(depth + 1)}
		ok = f.Schema != nil && validName(name) && !taken[name]
		s.fields, taken[name] = append(s.fields, f), true
	}
	return ok
}
