package loop

import (
	"math/bits"
	"sync/atomic"
	"time"
)

// Handover passes states from one goroutine that simulates to one that draws, which may be the same.
// Neither ever waits for the other, and a state that was not drawn in time is dropped. The zero value is ready.
type Handover[T any] struct {
	// The renderer holds two slots, the latest pair is at most two more, and so one is always free to fill.
	slots [5]struct {
		state T
		tick  Tick
	}
	pairs   atomic.Uint32 // the latest pair in the low half, and the renderer's in the high
	filling uint32
}

// pair is a previous slot above a current one, a byte each and counted from 1. Zero is no pair.
type pair uint16

func pairOf(previous, current uint32) pair { return pair((previous+1)<<8 | (current + 1)) }

func (p pair) previous() uint32 { return uint32(p>>8) - 1 }
func (p pair) current() uint32  { return uint32(p&0xff) - 1 }

func (p pair) slots() uint32 {
	if p == 0 {
		return 0
	}
	return 1<<p.previous() | 1<<p.current()
}

// Frame is what to draw: a Fraction of the way from Previous to Current. Both are only to be read.
type Frame[T any] struct {
	Previous, Current *T // the same, if there is nothing to blend from
	Fraction          float32
	Tick              Tick // Current's
}

// Next returns the state to fill before Publish. It is zero or holds some old state, whose slices can be reused.
// It must not be left sharing memory with the simulation.
func (h *Handover[T]) Next() *T { return &h.slots[h.filling].state }

// Publish makes the state from Next the current one. Publishing a tick's number again replaces that state,
// as after a rollback. A lower number, as after a seek, leaves nothing to blend from.
func (h *Handover[T]) Publish(t Tick) {
	h.slots[h.filling].tick = t
	previous := h.filling
	if old := pair(h.pairs.Load()); old != 0 {
		switch number := h.slots[old.current()].tick.Number; {
		case t.Number > number:
			previous = old.current()
		case t.Number == number && old.previous() != old.current():
			previous = old.previous()
		}
	}
	latest := pairOf(previous, h.filling)
	for { // at most twice, since the renderer changes the word once for each Publish
		word := h.pairs.Load()
		if held := pair(word >> 16); h.pairs.CompareAndSwap(word, uint32(held)<<16|uint32(latest)) {
			h.filling = uint32(bits.TrailingZeros32(^(held.slots() | latest.slots())))
			return
		}
	}
}

// Frame returns the two latest states, which stay as they are until the next call, or false before any Publish.
func (h *Handover[T]) Frame(now time.Time) (Frame[T], bool) {
	for {
		word := h.pairs.Load()
		latest := pair(word)
		if latest == 0 {
			return Frame[T]{}, false
		}
		if h.pairs.CompareAndSwap(word, uint32(latest)<<16|uint32(latest)) {
			current := &h.slots[latest.current()]
			return Frame[T]{&h.slots[latest.previous()].state, &current.state, current.tick.Fraction(now), current.tick}, true
		}
	}
}
