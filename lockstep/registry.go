package lockstep

import (
	"errors"
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
)

// Registry holds a game's typed commands, messages and effects. The zero value is ready. Every peer must
// register the same commands and messages in the same order, before its session is made; the handshake checks.
type Registry struct {
	kinds   []valueKind
	ledgers []settler

	inSession bool
	stepping  int64 // the tick whose effects are being collected, or 0 while they are ignored
}

type valueKind struct {
	goType  reflect.Type
	layout  string
	command bool
	read    func(r *reader, seat int, handle bool)
}

// Spectator stands for the seat of a message's sender who has none.
const Spectator = -1

// OnCommand registers T as a command: [Session.Command] sends one, and [Registry.Run] calls handle for it on
// the same tick on every machine, and in replays. The handler is part of the simulation: it may change the
// state, runs again after a rollback, and must not trust the command.
//
// It panics, naming the field, unless T is made of sized integers, bools, strings, arrays, slices and
// structs with exported fields.
func OnCommand[T any](r *Registry, handle func(seat int, command T)) { register(r, true, handle) }

// OnMessage registers T as a message, such as chat: [Session.Send] sends one, and every other machine calls
// handle when it arrives. It belongs to no tick, so the handler must not change the state.
// T is limited as for [OnCommand], but may hold floats.
func OnMessage[T any](r *Registry, handle func(seat int, message T)) { register(r, false, handle) }

func register[T any](r *Registry, command bool, handle func(int, T)) {
	t := reflect.TypeFor[T]()
	description, err := layout(t, t.String(), command, nil)
	if err == nil && r.find(t) >= 0 {
		err = fmt.Errorf("%s is registered twice", t)
	}
	if err != nil {
		panic("lockstep: " + err.Error())
	}
	r.kinds = append(r.kinds, valueKind{t, description, command, func(from *reader, seat int, call bool) {
		var value T
		if readValue(from, reflect.ValueOf(&value).Elem()); call && from.err == nil {
			handle(seat, value)
		}
	}})
}

// Run calls the handlers of one tick's commands, in order of seat and then of sending. Call it from Step.
// It fails only on inputs that no session would give.
func (r *Registry) Run(inputs [][]byte) error {
	for seat, entry := range inputs {
		if err := r.readCommands(entry, seat, true); err != nil {
			return fmt.Errorf("a command from seat %d is malformed: %w", seat, err)
		}
	}
	return nil
}

func (r *Registry) readCommands(entry []byte, seat int, handle bool) error {
	_, _, commands := splitEntry(entry)
	if len(commands) == 0 {
		return nil
	}
	from := reader{data: commands}
	for len(from.data) > 0 {
		r.read(&from, true, seat, handle)
	}
	return from.err
}

func (r *Registry) read(from *reader, command bool, seat int, handle bool) {
	id := from.uvarint()
	if id >= uint64(len(r.kinds)) || r.kinds[id].command != command {
		from.fail(errors.New("it has a type that is not registered"))
		return
	}
	r.kinds[id].read(from, seat, handle)
}

func (r *Registry) find(t reflect.Type) int {
	return slices.IndexFunc(r.kinds, func(k valueKind) bool { return k.goType == t })
}

func (r *Registry) encode(value any, command bool) ([]byte, error) {
	id := r.find(reflect.TypeOf(value))
	if id < 0 || r.kinds[id].command != command {
		return nil, fmt.Errorf("%T was not registered with %s", value, [...]string{"OnMessage", "OnCommand"}[bit(command)])
	}
	encoded := appendValue(appendCount(nil, id), reflect.ValueOf(value))
	if len(encoded) > MaxValueBytes {
		return nil, fmt.Errorf("this %T takes %d bytes, over %d", value, len(encoded), MaxValueBytes)
	}
	// A slice of empty values can be short in bytes and still too long to read.
	check := reader{data: encoded}
	if r.read(&check, command, 0, false); check.err != nil {
		return nil, fmt.Errorf("this %T cannot be sent: %w", value, check.err)
	}
	return encoded, nil
}

func (r *Registry) digest() uint64 {
	sum := fnv.New64a()
	for _, k := range r.kinds {
		sum.Write(fmt.Appendln(nil, k.goType.Name(), k.command, k.layout))
	}
	return sum.Sum64()
}
