// Package replay records a deterministic simulation as it runs, and plays the recording back with every
// tick's hash checked. It knows nothing of physics: a game implements [Simulation].
//
// A [Recorder] appends a file in checksummed, compressed chunks, so a crash loses at most a second.
// [Verify] re-simulates a file and names the first tick that differs; [Play] does so a tick at a time.
// [Open] seeks through a file's keyframes or its track, and [Diverge] finds where two files part.
// All treat the file as untrusted. docs/replays.md gives the format and its limits.
package replay

// State is what a [Recorder] reads from a game.
type State interface {
	// Hash returns a digest of everything that can affect a later tick, the same on every machine.
	Hash() uint64
	// Encode appends the whole state to dst, in a form that any machine can decode.
	Encode(dst []byte) []byte
}

// Simulation is a deterministic game: equal states given equal inputs reach equal states.
type Simulation interface {
	State
	// Decode replaces the whole state with an encoded one. It must not trust data, nor keep it.
	Decode(data []byte) error
	// Step advances one tick, given each player's input in the order of [Header.Players].
	// It must not trust the inputs, nor change or keep them.
	Step(inputs [][]byte) error
}

// Rewindable is a Simulation that can go back in time, as rollback needs. Replays do not need it.
type Rewindable interface {
	Simulation
	// Save keeps the present state in a slot, replacing what it held. Slots are numbered from 0 and reused.
	Save(slot int)
	// Restore returns to the state last saved in a slot, which keeps it.
	Restore(slot int) error
}
