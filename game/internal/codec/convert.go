package codec

import (
	"fmt"
	"slices"
)

// Convert returns the bytes of v as a value of another schema. Fields are matched by name: one that v lacks
// is zero, and one that the schema lacks is dropped. Integers may change width, and lists length or kind,
// if what they hold fits. The zero Value converts to the zero value.
func Convert(v Value, to *Schema) ([]byte, error) {
	if v.schema == nil {
		return make([]byte, to.least), nil
	}
	convert, err := conversion("", v.schema, to)
	if err != nil {
		return nil, err
	}
	return convert(make([]byte, 0, len(v.data)), v.data)
}

// converter appends the conversion of the checked value at the start of data.
type converter func(dst, data []byte) ([]byte, error)

func conversion(path string, from, to *Schema) (converter, error) {
	switch {
	case slices.Equal(from.Append(nil), to.Append(nil)):
		return func(dst, data []byte) ([]byte, error) {
			rest, _ := from.skip(data)
			return bounded(append(dst, data[:len(data)-len(rest)]...), 0)
		}, nil
	case from.kind == kindStruct && to.kind == kindStruct:
		return structConversion(path, from, to)
	case from.kind.list() && to.kind.list():
		return listConversion(path, from, to)
	case from.kind.integer() && to.kind.integer():
		return func(dst, data []byte) ([]byte, error) {
			value := from.kind.number(data)
			if to.kind.narrow(value) != value || int64(value) < 0 && from.kind.signed() != to.kind.signed() {
				return nil, fmt.Errorf("%s: the stored %s does not fit in %v", path, from.kind.text(value), to.kind)
			}
			return bounded(order.AppendUint64(dst, value)[:len(dst)+to.least], 0)
		}, nil
	default:
		return nil, fmt.Errorf("%s: it was stored as %v and is now %v", path, from.kind, to.kind)
	}
}

// bounded appends zeros, unless dst would pass the limit.
func bounded(dst []byte, zeros int) ([]byte, error) {
	if len(dst)+zeros > MaxBytes {
		return nil, errTooLarge
	}
	return append(dst, make([]byte, zeros)...), nil
}

func structConversion(path string, from, to *Schema) (converter, error) {
	sources, converters := make([]int, len(to.fields)), make([]converter, len(to.fields))
	for i, f := range to.fields {
		sources[i] = slices.IndexFunc(from.fields, func(stored field) bool { return stored.name == f.name })
		if sources[i] >= 0 {
			var err error
			if converters[i], err = conversion(join(path, f.name), from.fields[sources[i]].Schema, f.Schema); err != nil {
				return nil, err
			}
		}
	}
	starts := make([][]byte, len(from.fields))
	return func(dst, data []byte) (_ []byte, err error) {
		for i, f := range from.fields {
			starts[i] = data
			data, _ = f.skip(data)
		}
		for i := 0; err == nil && i < len(to.fields); i++ {
			if sources[i] < 0 {
				dst, err = bounded(dst, to.fields[i].least)
			} else {
				dst, err = converters[i](dst, starts[sources[i]])
			}
		}
		return dst, err
	}, nil
}

func listConversion(path string, from, to *Schema) (converter, error) {
	convert, err := conversion(path+"[]", from.element, to.element)
	return func(dst, data []byte) (_ []byte, err error) {
		count, rest := from.elements(data)
		missing := 0
		switch {
		case to.kind == kindArray:
			if missing = to.length - int(count); missing < 0 {
				return nil, fmt.Errorf("%s: the stored %d elements do not fit in %d", path, count, to.length)
			}
		case from.isNil(data):
			dst = order.AppendUint32(dst, 0)
		default:
			dst = order.AppendUint32(dst, count+1)
		}
		for range count {
			if dst, err = convert(dst, rest); err != nil {
				return nil, err
			}
			rest, _ = from.element.skip(rest)
		}
		return bounded(dst, missing*to.element.least)
	}, err
}
