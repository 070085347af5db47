package script

import (
	"encoding/binary"
	"reflect"

	"github.com/zeebo/xxh3"
)

// Digest hashes integers, booleans, strings and anything made of them, alike on every CPU. It panics on other values.
func Digest(value any) uint64 { return xxh3.Hash(appendValue(nil, reflect.ValueOf(value))) }

func appendValue(to []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case !v.IsValid():
		return append(to, 0)
	case v.CanInt():
		return binary.AppendVarint(to, v.Int())
	case v.CanUint():
		return binary.AppendUvarint(to, v.Uint())
	case kind == reflect.Bool && v.Bool():
		return append(to, 1)
	case kind == reflect.Bool:
		return append(to, 0)
	case kind == reflect.Pointer || kind == reflect.Interface:
		return appendValue(append(to, 1), v.Elem())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			to = appendValue(to, v.Field(i))
		}
		return to
	}
	to = binary.AppendVarint(to, int64(v.Len()))
	for i := range v.Len() {
		to = appendValue(to, v.Index(i))
	}
	return to
}
