package game

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"reflect"

	"github.com/zeebo/xxh3"

	"github.com/carom/carom/game/internal/codec"
	"github.com/carom/carom/world"
)

// An encoded game is the magic; the format version, and whether there is a world, a byte each; fields for the
// struct's schema and its value; an xxh3 checksum of all that; and the world's own encoding.
const (
	magic         = "carom game\n"
	formatVersion = 1
)

// Encode appends the struct, with its fields' names and kinds, and the world. Equal states give equal bytes
// on every CPU.
func (g *Game) Encode(dst []byte) []byte {
	start := len(dst)
	dst = appendBool(append(append(dst, magic...), formatVersion), g.world != nil)
	dst = appendField(appendField(dst, g.plan.Stored), g.stateBytes())
	dst = order.AppendUint64(dst, xxh3.Hash(dst[start:]))
	if g.world != nil {
		dst = g.world.Encode(dst)
	}
	return dst
}

// Decode replaces the struct and the world with encoded ones, or on an error leaves them as they were.
//
// It also reads what other versions of the game encoded. Fields are matched by name, or by a tag such as
// `carom:"OldName"`: a new field is zero, and a removed one is dropped. Integers may change their width, and
// arrays and slices their length and kind, if the stored values fit. Any other change is an error naming the field.
func (g *Game) Decode(data []byte) error {
	saved, err := Inspect(data)
	if err != nil {
		return err
	}
	if has := saved.World != nil; has != (g.world != nil) {
		return fmt.Errorf("saved game: it has %s, unlike this game", map[bool]string{true: "a world", false: "no world"}[has])
	}
	var s snapshot
	if s.state, err = codec.Convert(saved.state, g.plan.Schema); err == nil {
		err = g.try(s.state)
	}
	if err != nil {
		return fmt.Errorf("saved game: %w", err)
	}
	if saved.World != nil {
		saved.World.Save(&s.world)
	}
	return g.restore(&s)
}

// try asks the game whether a state is valid.
func (g *Game) try(state []byte) error {
	if g.validate == nil {
		return nil
	}
	defer g.plan.Load(g.state, g.plan.Append(nil, g.state))
	g.plan.Load(g.state, state)
	return g.validate()
}

// Saved is what [Game.Encode] wrote, read without the game's code.
type Saved struct {
	World *world.World // nil if the game has none
	state codec.Value
}

// Inspect reads the encoded state of any Game. It does not trust data, nor keep it.
func Inspect(data []byte) (*Saved, error) {
	saved, err := inspect(data)
	if err != nil {
		return nil, fmt.Errorf("saved game: %w", err)
	}
	return saved, nil
}

func inspect(data []byte) (saved *Saved, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("these bytes are not one")
	}
	r := reader{rest: data[len(magic):]}
	if version := r.byte(); version != formatVersion && !r.failed {
		return nil, fmt.Errorf("its format version is %d, and this release reads only %d", version, formatVersion)
	}
	hasWorld, stored, value := r.byte() != 0, r.field(), r.field()
	if sum := xxh3.Hash(data[:len(data)-len(r.rest)]); r.uint64() != sum || r.failed || !hasWorld && len(r.rest) > 0 {
		return nil, errors.New("it is damaged or cut short")
	}
	schema, err := codec.Parse(stored)
	if err != nil {
		return nil, err
	}
	saved = new(Saved)
	if saved.state, err = schema.Check(bytes.Clone(value)); err == nil && hasWorld {
		saved.World, err = world.Decode(r.rest)
	}
	return saved, err
}

// State sets the struct that into points to, matching fields by name as [Game.Decode] does.
func (s *Saved) State(into any) error { return loadState(s.state, into) }

func loadState(state codec.Value, into any) error {
	pointer := reflect.ValueOf(into)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("the state needs a pointer to a struct, not %T", into)
	}
	plan, err := codec.Compile(pointer.Type().Elem())
	if err != nil {
		return err
	}
	data, err := codec.Convert(state, plan.Schema)
	if err == nil {
		plan.Load(pointer.UnsafePointer(), data)
	}
	return err
}

// Fields yields what [Game.Fields] did.
func (s *Saved) Fields() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name, value := range s.state.Fields() {
			if !yield(name, value) {
				return
			}
		}
		if s.World != nil {
			s.World.Fields()(yield)
		}
	}
}
