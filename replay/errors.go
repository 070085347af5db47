package replay

import (
	"errors"
	"fmt"
)

// Reasons to refuse a file. The errors returned wrap these, and add the cause.
var (
	ErrNotReplay    = errors.New("not a replay file")
	ErrDamaged      = errors.New("damaged replay")
	ErrIncompatible = errors.New("incompatible replay")
	ErrLimit        = errors.New("replay limit exceeded")
)

// Part names what a [MismatchError] found to differ.
type Part string

// The parts of a tick that playback checks.
const (
	StateHash Part = "state hash"
	InputHash Part = "input hash"
	Keyframe  Part = "keyframe hash"
)

// MismatchError names the first tick at which a sound file disagrees with its own playback.
type MismatchError struct {
	Tick               uint64
	Part               Part
	Recorded, Computed uint64
}

// Error names the tick, the part and both values.
func (e *MismatchError) Error() string {
	return fmt.Sprintf("tick %d differs: the %s was recorded as %016x but is %016x", e.Tick, e.Part, e.Recorded, e.Computed)
}

func compare(tick uint64, part Part, recorded, computed uint64) error {
	if recorded == computed {
		return nil
	}
	return &MismatchError{Tick: tick, Part: part, Recorded: recorded, Computed: computed}
}
