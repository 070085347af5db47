package scene

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// codec reads and writes one kind of JSON value. The format is described once, as codecs, for both directions.
// No codec contains itself or skips a value, so a file cannot nest deeper than the format does.
type codec[V any] struct {
	read  func(p *parser, v *V) error
	write func(dst []byte, v *V) []byte
}

type need int

const (
	optional need = iota
	required
	choice // an object has exactly one of its choices
)

// field is a key of the object that holds a T.
type field[T any] struct {
	key  string
	need need
	codec[T]
	written func(*T) bool // nil means always
}

// key binds a key to a part of T. It is written unless the part is zero.
func key[T any, V comparable](name string, c codec[V], part func(*T) *V) field[T] {
	return keyIf(name, c, part, func(t *T) bool {
		var zero V
		return *part(t) != zero
	})
}

func keyIf[T, V any](name string, c codec[V], part func(*T) *V, written func(*T) bool) field[T] {
	return field[T]{key: name, written: written, codec: codec[T]{
		read:  func(p *parser, t *T) error { return c.read(p, part(t)) },
		write: func(dst []byte, t *T) []byte { return c.write(dst, part(t)) },
	}}
}

func (f field[T]) required() field[T] {
	f.need, f.written = required, nil
	return f
}

func (f field[T]) choice() field[T] {
	f.need = choice
	return f
}

func object[T any](fields ...field[T]) codec[T] {
	return codec[T]{
		read: func(p *parser, t *T) error { return readObject(p, fields, t) },
		write: func(dst []byte, t *T) []byte {
			dst = append(dst, '{')
			separator := ""
			for _, f := range fields {
				if f.written == nil || f.written(t) {
					dst = f.write(append(dst, separator+`"`+f.key+`": `...), t)
					separator = ", "
				}
			}
			return append(dst, '}')
		},
	}
}

func readObject[T any](p *parser, fields []field[T], t *T) error {
	if _, err := p.expect('{'); err != nil {
		return err
	}
	var seen uint64
	var chosen string
	for p.PeekKind() != '}' {
		token, err := p.ReadToken() // refuses a repeated key
		if err != nil {
			return err
		}
		name := token.String()
		i := slices.IndexFunc(fields, func(f field[T]) bool { return f.key == name })
		if i < 0 {
			return fmt.Errorf("unknown key %.40q; the keys here are %s", name, keys(fields, optional, required, choice))
		}
		f := &fields[i]
		if f.need == choice {
			if chosen != "" {
				return fmt.Errorf("has both %q and %q; give only one", chosen, f.key)
			}
			chosen = f.key
		}
		seen |= 1 << i
		if err := f.read(p, t); err != nil {
			return inside("."+f.key, err)
		}
	}
	if _, err := p.ReadToken(); err != nil {
		return err
	}
	for i := range fields {
		if f := &fields[i]; f.need == required && seen&(1<<i) == 0 {
			return fmt.Errorf("lacks the key %q", f.key)
		} else if f.need == choice && chosen == "" {
			return fmt.Errorf("needs one of the keys %s", keys(fields, choice))
		}
	}
	return nil
}

func keys[T any](fields []field[T], needs ...need) string {
	var names []string
	for _, f := range fields {
		if slices.Contains(needs, f.need) {
			names = append(names, f.key)
		}
	}
	return strings.Join(names, ", ")
}

// list holds at most limit items, and writes each after indent.
func list[V any](item codec[V], limit int, indent string) codec[[]V] {
	return codec[[]V]{
		read: func(p *parser, items *[]V) error {
			if _, err := p.expect('['); err != nil {
				return err
			}
			for i := 0; p.PeekKind() != ']'; i++ {
				if i == limit {
					return p.refuseNext(fmt.Errorf("has more than %d items", limit))
				}
				var zero V
				*items = append(*items, zero)
				if err := item.read(p, &(*items)[i]); err != nil {
					return inside("["+strconv.Itoa(i)+"]", err)
				}
			}
			_, err := p.ReadToken()
			return err
		},
		write: func(dst []byte, items *[]V) []byte {
			dst = append(dst, '[')
			for i := range *items {
				if i > 0 && indent == "" {
					dst = append(dst, ", "...)
				} else if i > 0 {
					dst = append(dst, ',')
				}
				dst = item.write(append(dst, indent...), &(*items)[i])
			}
			return append(dst, ']')
		},
	}
}

// convert stores a V in the file as a Stored.
func convert[V, Stored any](c codec[Stored], load func(Stored) (V, error), store func(V) Stored) codec[V] {
	return codec[V]{
		read: func(p *parser, v *V) error {
			var stored Stored
			err := c.read(p, &stored)
			if err == nil {
				*v, err = load(stored)
			}
			return err
		},
		write: func(dst []byte, v *V) []byte {
			stored := store(*v)
			return c.write(dst, &stored)
		},
	}
}

// pointer is for values that may be absent.
func pointer[V any](c codec[V]) codec[*V] {
	return codec[*V]{
		read: func(p *parser, v **V) error {
			*v = new(V)
			return c.read(p, *v)
		},
		write: func(dst []byte, v **V) []byte { return c.write(dst, *v) },
	}
}

// scalar is a value of one token.
func scalar[V any](kind jsontext.Kind, parse func(string) (V, error), format func(V) string) codec[V] {
	return codec[V]{
		read: func(p *parser, v *V) error {
			token, err := p.expect(kind)
			if err == nil {
				*v, err = parse(token.String())
			}
			return err
		},
		write: func(dst []byte, v *V) []byte { return append(dst, format(*v)...) },
	}
}
