package codec

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"reflect"

	"golang.org/x/sys/cpu"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/world"
)

const maxNameBytes = 128

func validName(name string) bool {
	return len(name) <= maxNameBytes && (token.IsIdentifier(name) || token.IsKeyword(name))
}

var (
	kindsByType = map[reflect.Type]kind{
		reflect.TypeFor[fixed.Q](): kindQ, reflect.TypeFor[fixed.Wide](): kindWide, reflect.TypeFor[fixed.Unit](): kindUnit,
		reflect.TypeFor[world.BodyID](): kindBodyID, reflect.TypeFor[world.ShapeID](): kindShapeID,
	}
	kindsByKind = map[reflect.Kind]kind{
		reflect.Bool: kindBool, reflect.Int8: kindInt8, reflect.Int16: kindInt16, reflect.Int32: kindInt32, reflect.Int64: kindInt64,
		reflect.Uint8: kindUint8, reflect.Uint16: kindUint16, reflect.Uint32: kindUint32, reflect.Uint64: kindUint64,
		reflect.String: kindString, reflect.Slice: kindSlice, reflect.Array: kindArray, reflect.Struct: kindStruct,
	}
)

func refusal(t reflect.Type) error {
	reason := "cannot be saved by value; use an index or an ID"
	switch t.Kind() {
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		reason = "has a size that depends on the CPU; use int32 or int64"
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		reason = "rounds differently on different CPUs; use fixed.Q"
	case reflect.Map:
		reason = "has no fixed order; use a slice"
	}
	return fmt.Errorf("%v %s", t, reason)
}

// Compile returns the plan for a struct type, or an error naming the first field that is not safe.
func Compile(t reflect.Type) (*Plan, error) {
	path := cmp.Or(t.Name(), "state")
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("the state must be a struct, not %v", t)
	}
	p := new(Plan)
	var err error
	if p.Schema, err = p.compile(&p.steps, t, 0, path, 0); err != nil {
		return nil, err
	}
	if p.Stored = p.Schema.Append(nil); len(p.Stored) > MaxSchemaBytes {
		return nil, fmt.Errorf("%s: the names and kinds of its fields take over %d bytes", path, MaxSchemaBytes)
	}
	return p, nil
}

// compile adds the steps for a value of type t at offset.
func (p *Plan) compile(steps *[]step, t reflect.Type, offset uintptr, path string, depth int) (s *Schema, err error) {
	s = &Schema{kind: cmp.Or(kindsByType[t], kindsByKind[t.Kind()])}
	switch {
	case s.kind == 0:
		return nil, fmt.Errorf("%s: %w", path, refusal(t))
	case depth > MaxDepth:
		return nil, fmt.Errorf("%s: %w", path, errTooDeep)
	case s.kind == kindStruct:
		err = p.compileFields(s, steps, t, offset, path, depth)
	case s.kind.list():
		err = p.compileList(s, steps, t, offset, path, depth)
	case s.kind == kindString:
		*steps = append(*steps, step{kind: kindString, offset: offset})
	default:
		addRun(steps, offset, t.Size(), s.kind.width())
	}
	if err != nil {
		return nil, err
	}
	if err := s.measure(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (p *Plan) compileFields(s *Schema, steps *[]step, t reflect.Type, offset uintptr, path string, depth int) error {
	taken := map[string]bool{}
	for f := range t.Fields() {
		if f.Name == "_" {
			continue
		}
		name, fieldPath := cmp.Or(f.Tag.Get("carom"), f.Name), path+"."+f.Name
		if !validName(name) || taken[name] {
			return fmt.Errorf("%s: its stored name %q must be an identifier of up to %d bytes that no other field has",
				fieldPath, name, maxNameBytes)
		}
		taken[name] = true
		schema, err := p.compile(steps, f.Type, offset+f.Offset, fieldPath, depth+1)
		if err != nil {
			return err
		}
		if schema.least > 0 {
			s.fields = append(s.fields, field{name, schema})
		}
	}
	return nil
}

var errEmptyElement = errors.New("its elements hold nothing")

func (p *Plan) compileList(s *Schema, steps *[]step, t reflect.Type, offset uintptr, path string, depth int) (err error) {
	list := step{kind: s.kind, offset: offset, size: t.Elem().Size()}
	if s.element, err = p.compile(&list.element, t.Elem(), 0, path+"[]", depth+1); err != nil {
		return err
	}
	if s.element.least == 0 {
		return fmt.Errorf("%s: %w", path, errEmptyElement)
	}
	if first := &list.element[0]; first.kind == kindRun && first.size == list.size {
		list.width = first.width
	}
	if s.kind == kindSlice {
		list.arrays = &arrays{of: t}
		p.arrays = append(p.arrays, list.arrays)
	} else if s.length, list.length = t.Len(), t.Len(); list.width != 0 {
		addRun(steps, offset, t.Size(), list.width)
		return nil
	}
	*steps = append(*steps, list)
	return nil
}

// addRun adds numbers to the step before, if they can be copied with it.
func addRun(steps *[]step, offset, size uintptr, width int) {
	if !cpu.IsBigEndian {
		width = 1
	}
	if n := len(*steps); n > 0 {
		if last := &(*steps)[n-1]; last.kind == kindRun && last.width == width && last.offset+last.size == offset {
			last.size += size
			return
		}
	}
	*steps = append(*steps, step{kind: kindRun, offset: offset, size: size, width: width})
}
