package game

import (
	"bytes"
	"errors"
	"slices"

	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

// Source is where [Diff] found the fields that differ.
type Source string

// The sources of a [Report], from the most exact to the least.
const (
	FromSimulation Source = "simulation"
	FromKeyframes  Source = "keyframes"
	FromTracks     Source = "tracks" // which hold the struct, and positions and velocities without their remainders
)

// Report tells where and how two replays differ.
type Report struct {
	replay.Divergence

	// Fields are those that differ at FieldTick, the first tick from Tick on at which any can be seen.
	// There are none if the hashes agree, or if nothing that the files store shows the difference.
	Fields    []replay.Difference
	FieldTick uint64
	Source    Source
}

// Diff finds the first tick at which two replays of any game differ, and the fields that differ.
//
// sim may be nil. If it is a replay.Describer of the game that is named, and reproduces both replays, the fields
// are all those that differ at that very tick. Otherwise they come from the tracks or the next keyframes.
func Diff(a, b *replay.File, game replay.Game, sim replay.Simulation) (r Report, err error) {
	if r.Divergence, err = replay.Diverge(a, b); err != nil || r.HashA == r.HashB {
		return r, err
	}
	d := differ{Report: &r, files: [2]*replay.File{a, b}, game: game, sim: sim}
	if sim != nil && d.found(FromSimulation, r.Tick, d.simulated(a), d.simulated(b)) {
		return r, nil
	}
	keyframe, shared := d.sharedKeyframe()
	end := r.Last + 1
	if shared {
		end = keyframe
	}
	if err := d.compareTracks(end); err != nil || r.Fields != nil || !shared {
		return r, err
	}
	if err := d.compareKeyframes(keyframe); err != nil || r.Fields != nil {
		return r, err
	}
	return r, d.compareTracks(r.Last + 1) // the keyframes were of a kind that cannot be listed
}

type differ struct {
	*Report
	files [2]*replay.File
	game  replay.Game
	sim   replay.Simulation
}

// found reports whether both listings exist and differ, and if so notes how.
func (d *differ) found(source Source, tick uint64, a, b []replay.Field) bool {
	if a != nil && b != nil {
		if d.Fields = replay.Compare(a, b); d.Fields != nil {
			d.FieldTick, d.Source = tick, source
		}
	}
	return d.Fields != nil
}

// simulated returns nil for another game's replay, and for one that does not play as it was recorded,
// as that of a peer that lost sync does not.
func (d *differ) simulated(f *replay.File) []replay.Field {
	if player, err := f.Play(d.game, d.sim); err != nil || player.SeekTick(d.Tick) != nil {
		return nil
	}
	return replay.List(d.sim)
}

func (d *differ) sharedKeyframe() (tick uint64, found bool) {
	others := d.files[1].Keyframes()
	for _, tick := range d.files[0].Keyframes() {
		if _, shared := slices.BinarySearch(others, tick); shared && tick >= d.Tick {
			return tick, true
		}
	}
	return 0, false
}

// compareTracks looks at the ticks before end.
func (d *differ) compareTracks(end uint64) error {
	a, errA := Watch(d.files[0])
	b, errB := Watch(d.files[1])
	if err := errors.Join(errA, errB); errors.Is(err, replay.ErrNoTrack) {
		return nil
	} else if err != nil {
		return err
	}
	for tick := d.Tick; tick < end && tick <= min(a.LastTick(), b.LastTick()); tick++ {
		if err := errors.Join(a.SeekTick(tick), b.SeekTick(tick)); err != nil {
			return err
		}
		if !a.picture.looksLike(&b.picture) {
			d.found(FromTracks, tick, append([]replay.Field{}, replay.List(a)...), append([]replay.Field{}, replay.List(b)...))
			break
		}
	}
	return nil
}

func (d *differ) compareKeyframes(tick uint64) error {
	a, errA := d.files[0].Keyframe(tick)
	b, errB := d.files[1].Keyframe(tick)
	if err := errors.Join(errA, errB); err != nil || bytes.Equal(a, b) {
		return err
	}
	d.found(FromKeyframes, tick, d.stored(d.files[0], a), d.stored(d.files[1], b))
	return nil
}

// stored lists an encoded state, or returns nil if nothing here can read it.
func (d *differ) stored(f *replay.File, state []byte) []replay.Field {
	if saved, err := Inspect(state); err == nil {
		return replay.List(saved)
	}
	if w, err := world.Decode(state); err == nil {
		return replay.List(w)
	}
	if d.sim != nil && f.Header().Game.Name == d.game.Name && d.sim.Decode(state) == nil {
		return replay.List(d.sim)
	}
	return nil
}
