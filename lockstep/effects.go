package lockstep

import (
	"cmp"
	"slices"
)

// Outcome is what has become of an effect.
type Outcome int

// Every effect is Predicted once, and then either Confirmed or Cancelled once. Without rollback it is
// Confirmed straight away.
const (
	Predicted Outcome = iota // it has happened here: start the sound
	Confirmed                // it has happened everywhere: award the medal
	Cancelled                // a rollback undid it
)

// OnEffect registers T as something that the simulation tells the outside world, such as a hit. Step calls
// emit, however often rollback repeats the tick, and handle hears each [Outcome] once. Effects are the same
// one if they are equal and on the same tick. The handler must not change the state.
//
// Outside a session, as in a replay, emit calls the handler directly.
func OnEffect[T comparable](r *Registry, handle func(effect T, outcome Outcome)) (emit func(effect T)) {
	l := &ledger[T]{handle: handle}
	r.ledgers = append(r.ledgers, l)
	return func(effect T) {
		if !r.inSession {
			handle(effect, Predicted)
			handle(effect, Confirmed)
		} else if r.stepping > 0 {
			l.add(r.stepping, effect)
		}
	}
}

type settler interface {
	// doubt marks the effects from this tick on, which are cancelled unless they are emitted again.
	doubt(tick int64)
	// settle tells the handler what is new.
	settle(confirmed int64)
}

// ledger holds the effects of one type that are neither confirmed nor cancelled.
type ledger[T comparable] struct {
	handle  func(T, Outcome)
	open    []openEffect[T] // those that the handler has heard of, in order; then the new ones
	told    int             // how many it has heard of
	emitted int64
}

type openEffect[T comparable] struct {
	value         T
	tick, serial  int64
	doubted, told bool
}

func (l *ledger[T]) add(tick int64, value T) {
	l.emitted++
	i, _ := slices.BinarySearchFunc(l.open[:l.told], tick, func(e openEffect[T], tick int64) int { return cmp.Compare(e.tick, tick) })
	for ; i < l.told && l.open[i].tick == tick; i++ {
		if e := &l.open[i]; e.doubted && e.value == value {
			e.doubted, e.serial = false, l.emitted
			return
		}
	}
	l.open = append(l.open, openEffect[T]{value: value, tick: tick, serial: l.emitted})
}

func (l *ledger[T]) doubt(tick int64) {
	for i := range l.open {
		l.open[i].doubted = l.open[i].doubted || l.open[i].tick >= tick
	}
}

func (l *ledger[T]) settle(confirmed int64) {
	slices.SortFunc(l.open, func(a, b openEffect[T]) int {
		return cmp.Or(cmp.Compare(a.tick, b.tick), cmp.Compare(a.serial, b.serial))
	})
	kept := l.open[:0]
	for _, e := range l.open {
		if e.doubted {
			if e.told {
				l.handle(e.value, Cancelled)
			}
			continue
		}
		if !e.told {
			e.told = true
			l.handle(e.value, Predicted)
		}
		if e.tick <= confirmed {
			l.handle(e.value, Confirmed)
		} else {
			kept = append(kept, e)
		}
	}
	l.open, l.told = kept, len(kept)
}
