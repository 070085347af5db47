package loop

import (
	"cmp"
	"math/bits"
	"sync"
)

// Queue carries events from any goroutines to the next tick, in order and exactly once. The zero value is ready.
type Queue[T any] struct {
	// Limit is the most events that may wait, as they do during a pause. Zero means 1,024. Set it before any Push.
	Limit int

	mu             sync.Mutex
	waiting, taken []T
}

// Push adds an event, or returns false if the queue is full. It never waits for a tick.
func (q *Queue[T]) Push(event T) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) >= cmp.Or(q.Limit, 1024) {
		return false
	}
	q.waiting = append(q.waiting, event)
	return true
}

// Take returns the events pushed since the last Take, valid until the next. Call it once a tick.
func (q *Queue[T]) Take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	clear(q.taken)
	q.waiting, q.taken = q.taken[:0], q.waiting
	return q.taken
}

// maxChanges bounds how many ticks a button can lag behind its key.
const maxChanges = 16

// Buttons carries 32 buttons, a bit each, from any goroutines to the ticks. Each press and each release gets
// a tick of its own, so a press shorter than a tick is down for exactly one. The zero value is ready.
type Buttons struct {
	mu         sync.Mutex
	down, seen uint32
	changes    [32]uint8 // between seen and down
}

// ButtonState is the buttons in one tick.
type ButtonState struct {
	Down              uint32 // enough by itself as a networked input: the rest follow from the tick before
	Pressed, Released uint32 // since the tick before
}

// Set says that some buttons are now down, or up. Saying so again, as key repeat does, changes nothing.
// Past eight presses of one button that no tick has taken, further ones are dropped.
func (b *Buttons) Set(buttons uint32, down bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	changed := buttons & b.down
	if down {
		changed = buttons &^ b.down
	}
	for b.down ^= changed; changed != 0; changed &= changed - 1 {
		count := &b.changes[bits.TrailingZeros32(changed)]
		if *count++; *count > maxChanges {
			*count -= 2
		}
	}
}

// Take returns the next tick's buttons. Call it once a tick.
func (b *Buttons) Take() ButtonState {
	b.mu.Lock()
	defer b.mu.Unlock()
	var changed uint32
	for i := range b.changes {
		if b.changes[i] > 0 {
			b.changes[i]--
			changed |= 1 << i
		}
	}
	b.seen ^= changed
	return ButtonState{Down: b.seen, Pressed: changed & b.seen, Released: changed &^ b.seen}
}
