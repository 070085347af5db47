package lockstep

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Commands and messages are sent without names or tags: integers as varints, strings and slices after their
// length, arrays and structs as their parts in order.

// layout describes the encoding of t, or says why it has none. Only an unsynchronised value may be inexact.
func layout(t reflect.Type, path string, exact bool, outer []reflect.Type) (string, error) {
	if slices.Contains(outer, t) {
		return "", fmt.Errorf("%s contains itself", path)
	}
	switch t.Kind() {
	case reflect.Bool, reflect.String, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return t.Kind().String(), nil
	case reflect.Float32, reflect.Float64:
		if !exact {
			return t.Kind().String(), nil
		}
	case reflect.Array:
		element, err := layout(t.Elem(), path+"[0]", exact, append(outer, t))
		return fmt.Sprintf("[%d]%s", t.Len(), element), err
	case reflect.Slice:
		element, err := layout(t.Elem(), path+"[0]", exact, append(outer, t))
		return "[]" + element, err
	case reflect.Struct:
		var parts []string
		for field := range t.Fields() {
			if !field.IsExported() {
				return "", fmt.Errorf("%s.%s is not exported", path, field.Name)
			}
			part, err := layout(field.Type, path+"."+field.Name, exact, append(outer, t))
			if err != nil {
				return "", err
			}
			parts = append(parts, part)
		}
		return "{" + strings.Join(parts, ",") + "}", nil
	}
	return "", fmt.Errorf("%s has type %s: use sized integers, bools, strings, and arrays, slices and structs of those", path, t)
}

func appendValue(dst []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return appendCount(dst, bit(v.Bool()))
	case kind == reflect.Uint8:
		return append(dst, byte(v.Uint()))
	case kind == reflect.Float32:
		return order.AppendUint32(dst, math.Float32bits(float32(v.Float())))
	case kind == reflect.Float64:
		return order.AppendUint64(dst, math.Float64bits(v.Float()))
	case v.CanInt():
		return binary.AppendVarint(dst, v.Int())
	case v.CanUint():
		return binary.AppendUvarint(dst, v.Uint())
	case kind == reflect.String:
		return appendField(dst, v.String())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			dst = appendValue(dst, v.Field(i))
		}
		return dst
	case kind == reflect.Slice:
		dst = appendCount(dst, v.Len())
	}
	for i := range v.Len() {
		dst = appendValue(dst, v.Index(i))
	}
	return dst
}

var errOverflow = errors.New("it has a number too large for its field")

// readValue fills v, which is zero.
func readValue(r *reader, v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(r.count(1) == 1)
	case kind == reflect.Uint8:
		v.SetUint(r.word(1))
	case kind == reflect.Float32:
		v.SetFloat(float64(math.Float32frombits(uint32(r.word(4)))))
	case kind == reflect.Float64:
		v.SetFloat(math.Float64frombits(r.word(8)))
	case v.CanInt():
		n := unzigzag(r.uvarint())
		if v.SetInt(n); v.Int() != n {
			r.fail(errOverflow)
		}
	case v.CanUint():
		n := r.uvarint()
		if v.SetUint(n); v.Uint() != n {
			r.fail(errOverflow)
		}
	case kind == reflect.String:
		v.SetString(string(r.field(MaxValueBytes)))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			readValue(r, v.Field(i))
		}
	case kind == reflect.Array:
		for i := range v.Len() {
			readValue(r, v.Index(i))
		}
	default: // A slice grows as its elements arrive, so that a false length costs nothing.
		for i, n := 0, r.count(MaxValueBytes); i < n && r.err == nil; i++ {
			v.Grow(1)
			v.SetLen(i + 1)
			readValue(r, v.Index(i))
		}
	}
}
