// Package form describes a JSON file that people edit, once, for both reading and writing. Numbers are exact, an
// unknown key is an error, and every error gives its line, column and path. Scene files are made with it, and a
// game's own levels can be.
package form

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Codec reads and writes one kind of JSON value. The format is described once, as codecs, for both directions.
// No codec contains itself or skips a value, so a file cannot nest deeper than the format does.
type Codec[V any] struct {
	read  func(p *parser, v *V) error
	write func(dst []byte, v *V) []byte
}

type need int

const (
	optional need = iota
	required
	choice // an object has exactly one of its choices
)

// Field is a key of the object that holds a T.
type Field[T any] struct {
	key     string
	need    need
	codec   Codec[T]
	written func(*T) bool // nil means always
}

// Key binds a key to a part of T. It is written unless the part is zero.
func Key[T any, V comparable](name string, c Codec[V], part func(*T) *V) Field[T] {
	return KeyIf(name, c, part, func(t *T) bool {
		var zero V
		return *part(t) != zero
	})
}

// KeyIf is Key with its own test of whether to write the part. A nil test always writes it.
func KeyIf[T, V any](name string, c Codec[V], part func(*T) *V, written func(*T) bool) Field[T] {
	return Field[T]{key: name, written: written, codec: Codec[T]{
		read:  func(p *parser, t *T) error { return c.read(p, part(t)) },
		write: func(dst []byte, t *T) []byte { return c.write(dst, part(t)) },
	}}
}

// Required makes it an error to leave the key out.
func (f Field[T]) Required() Field[T] {
	f.need, f.written = required, nil
	return f
}

// Choice makes the key one of several, of which an object has exactly one.
func (f Field[T]) Choice() Field[T] {
	f.need = choice
	return f
}

// Object is a JSON object with these keys, at most 64, written in this order.
func Object[T any](fields ...Field[T]) Codec[T] {
	return Codec[T]{
		read: func(p *parser, t *T) error { return readObject(p, fields, t) },
		write: func(dst []byte, t *T) []byte {
			dst = append(dst, '{')
			separator := ""
			for _, f := range fields {
				if f.written == nil || f.written(t) {
					dst = f.codec.write(append(dst, separator+`"`+f.key+`": `...), t)
					separator = ", "
				}
			}
			return append(dst, '}')
		},
	}
}

func readObject[T any](p *parser, fields []Field[T], t *T) error {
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
		i := slices.IndexFunc(fields, func(f Field[T]) bool { return f.key == name })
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
		if err := f.codec.read(p, t); err != nil {
			return Inside("."+f.key, err)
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

func keys[T any](fields []Field[T], needs ...need) string {
	var names []string
	for _, f := range fields {
		if slices.Contains(needs, f.need) {
			names = append(names, f.key)
		}
	}
	return strings.Join(names, ", ")
}

// List holds at most limit items, and writes each after indent.
func List[V any](item Codec[V], limit int, indent string) Codec[[]V] {
	return Codec[[]V]{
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
					return Inside("["+strconv.Itoa(i)+"]", err)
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

// Convert stores a V in the file as a Stored.
func Convert[V, Stored any](c Codec[Stored], load func(Stored) (V, error), store func(V) Stored) Codec[V] {
	return ConvertIn(c, func(_ any, _ []byte, stored Stored) (V, error) { return load(stored) }, store)
}

// In returns c for reading one file, with a context for the codecs within it that [ConvertIn] made.
func (c Codec[V]) In(context any) Codec[V] {
	return Codec[V]{write: c.write, read: func(p *parser, v *V) error {
		p.context = context
		return c.read(p, v)
	}}
}

// ConvertIn is Convert with a load that is also given the file's context, and the text that it read.
func ConvertIn[V, Stored any](c Codec[Stored], load func(context any, text []byte, stored Stored) (V, error), store func(V) Stored) Codec[V] {
	return Codec[V]{
		read: func(p *parser, v *V) error {
			var stored Stored
			start := p.InputOffset()
			err := c.read(p, &stored)
			if err == nil {
				*v, err = load(p.context, p.text[start:p.InputOffset()], stored)
			}
			return err
		},
		write: func(dst []byte, v *V) []byte {
			stored := store(*v)
			return c.write(dst, &stored)
		},
	}
}

// Pointer is for values that may be absent.
func Pointer[V any](c Codec[V]) Codec[*V] {
	return Codec[*V]{
		read: func(p *parser, v **V) error {
			*v = new(V)
			return c.read(p, *v)
		},
		write: func(dst []byte, v **V) []byte { return c.write(dst, *v) },
	}
}

// scalar is a value of one token.
func scalar[V any](kind jsontext.Kind, parse func(string) (V, error), format func(V) string) Codec[V] {
	return Codec[V]{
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

// Named adds [About] to an error in an object that has the key "name".
func Named[V any](noun string, c Codec[V]) Codec[V] {
	return Codec[V]{write: c.write, read: func(p *parser, v *V) error {
		start := p.InputOffset()
		if err := c.read(p, v); err != nil {
			return About(noun, p.nameAt(start), err)
		}
		return nil
	}}
}

// Counted stops a file that has more than limit counted values in all its lists, before it takes more memory.
func Counted[V any](c Codec[V], limit int, reason error) Codec[V] {
	return Codec[V]{write: c.write, read: func(p *parser, v *V) error {
		if p.counted++; p.counted > limit {
			return reason
		}
		return c.read(p, v)
	}}
}
