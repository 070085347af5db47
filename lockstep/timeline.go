package lockstep

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/carom/carom/replay"
)

const never = math.MaxInt64

// timeline steps the game through the seats' streams. A tick is confirmed once it has been stepped with every
// seat's real entry; those after it, up to the present one, were stepped with predictions.
type timeline struct {
	sim      replay.Rewindable
	isOver   func() bool
	registry *Registry
	streams  []stream
	history  int64 // ticks before the present whose states are saved; 0 if nothing can ask for one

	first, tick, confirmed int64
	wrong                  int64 // the first tick stepped with a wrong prediction, or never
	settled                int64 // effects up to here have had their outcome
	furthest               int64 // the latest tick ever saved since first
	marks                  []mark
	inputs                 [][]byte
	rollbacks              uint64

	recorder *replay.Recorder
	err      error // the game's first
}

// mark is what is remembered of a tick after its state has gone.
type mark struct {
	hash  uint64
	chain uint64 // of every confirmed hash so far, so that comparing one tick's compares them all
	over  bool
}

func (t *timeline) mark(tick int64) *mark { return &t.marks[tick%backlog] }

func (t *timeline) slot(tick int64) int { return int(tick % (t.history + 1)) }

func (t *timeline) holds(tick int64) bool {
	return tick >= max(t.first, t.furthest-t.history) && tick <= t.tick
}

func (t *timeline) ended() bool { return t.mark(t.confirmed).over }

// begin takes the game's present state as the confirmed one at a tick.
func (t *timeline) begin(tick int64, chain uint64) {
	t.first, t.tick, t.confirmed, t.furthest, t.wrong = tick, tick, tick, tick, never
	t.settled = max(t.settled, tick)
	t.keep()
	t.mark(tick).chain = chain
}

func (t *timeline) keep() {
	*t.mark(t.tick) = mark{hash: t.sim.Hash(), over: t.isOver != nil && t.isOver()}
	t.furthest = max(t.furthest, t.tick)
	if t.history > 0 {
		t.sim.Save(t.slot(t.tick))
	}
}

func (t *timeline) add(seat int, entry []byte) {
	s := &t.streams[seat]
	if tick := s.next; !s.add(entry) && tick <= t.tick {
		t.wrong = min(t.wrong, tick)
	}
}

// complete returns the last tick that has every seat's entry.
func (t *timeline) complete() int64 {
	next := int64(never)
	for i := range t.streams {
		next = min(next, t.streams[i].next)
	}
	return next - 1
}

// advance corrects wrong predictions, and then steps up to target.
func (t *timeline) advance(target int64) {
	target = max(target, t.tick)
	if t.wrong != never {
		t.rollbacks++
		t.rewind(t.wrong - 1)
	}
	complete := t.complete()
	t.confirm(min(t.tick, complete))
	for t.tick < target && !t.mark(t.tick).over && t.err == nil {
		if t.tick >= t.settled {
			t.registry.stepping = t.tick + 1
		}
		t.step(t.tick + 1)
		t.registry.stepping = 0
		if t.err != nil {
			return
		}
		t.tick++
		t.keep()
		if t.recorder != nil {
			_ = t.recorder.Hold(uint64(t.tick)) // A full disk must not end the match; Close reports it.
		}
		t.confirm(min(t.tick, complete))
	}
}

func (t *timeline) gather(tick int64) [][]byte {
	for i := range t.streams {
		t.inputs[i] = t.streams[i].at(tick)
	}
	return t.inputs
}

func (t *timeline) step(tick int64) {
	if err := t.sim.Step(t.gather(tick)); err != nil {
		t.err = cmp.Or(t.err, fmt.Errorf("the game failed at tick %d: %w", tick, err))
	}
}

func (t *timeline) restore(tick int64) {
	if err := t.sim.Restore(t.slot(tick)); err != nil {
		t.err = cmp.Or(t.err, fmt.Errorf("the game could not restore tick %d: %w", tick, err))
	}
}

// rewind gives up the ticks after this one.
func (t *timeline) rewind(tick int64) {
	if tick < t.tick || t.err != nil && t.history > 0 { // A step that failed may have done part of its work.
		t.restore(tick)
	}
	t.tick, t.wrong = tick, never
	for _, l := range t.registry.ledgers {
		l.doubt(tick + 1)
	}
}

func (t *timeline) confirm(last int64) {
	for t.confirmed < last {
		chain := t.mark(t.confirmed).chain
		t.confirmed++
		m := t.mark(t.confirmed)
		m.chain = bits.RotateLeft64((chain^m.hash)*0x9e3779b97f4a7c15, 32)
		if t.recorder != nil {
			_ = t.recorder.Confirm(t.gather(t.confirmed))
		}
	}
}

func (t *timeline) settleEffects() {
	t.settled = max(t.settled, t.confirmed)
	for _, l := range t.registry.ledgers {
		l.settle(t.confirmed)
	}
}

// encode returns the state of a tick that the timeline holds.
func (t *timeline) encode(tick int64) []byte {
	if tick < t.tick {
		t.restore(tick)
		defer t.restore(t.tick)
	}
	return t.sim.Encode(nil)
}

// encodedSlots rewinds a game that can only encode and decode.
type encodedSlots struct {
	replay.Simulation
	slots [][]byte
}

func (e *encodedSlots) Save(slot int) { e.slots[slot] = e.Encode(e.slots[slot][:0]) }

func (e *encodedSlots) Restore(slot int) error { return e.Decode(e.slots[slot]) }
