package main

import (
	"errors"
	"fmt"

	"github.com/carom/carom/replay"
)

var errRollback = errors.New("differs after a rollback")

// stepper makes one tick, from the state of the tick before.
type stepper func(tick uint64) error

// withRollback returns a stepper that does a rollback game's worst frame: it steps, hashes and saves,
// goes back depth ticks, and steps, hashes and saves up to the present again. It saves tick 0 at once.
func withRollback(sim replay.Rewindable, step stepper, depth uint64) stepper {
	hashes := make([]uint64, depth+1)
	slot := func(tick uint64) int { return int(tick % (depth + 1)) }
	advance := func(tick uint64) (uint64, error) {
		if err := step(tick); err != nil {
			return 0, err
		}
		hash := sim.Hash()
		sim.Save(slot(tick))
		return hash, nil
	}
	sim.Save(slot(0))
	return func(present uint64) (err error) {
		if hashes[slot(present)], err = advance(present); err != nil {
			return err
		}
		past := present - min(present, depth)
		if err := sim.Restore(slot(past)); err != nil {
			return err
		}
		for tick := past + 1; tick <= present; tick++ {
			hash, err := advance(tick)
			if err != nil {
				return err
			}
			if first := hashes[slot(tick)]; hash != first {
				return fmt.Errorf("tick %d %w from tick %d to tick %d: its hash was %016x and is now %016x",
					tick, errRollback, present, past, first, hash)
			}
		}
		return nil
	}
}
