package replay

import (
	"bytes"
	"fmt"
)

// Divergence tells where two replays part, over the ticks that both hold.
type Divergence struct {
	First, Last uint64 // the ticks that both hold

	// InputTick is the first tick whose inputs differ, if Inputs is not empty. It is never after Tick.
	InputTick uint64
	Inputs    []Difference

	// Tick is the first whose state hashes differ, if HashA and HashB do.
	Tick         uint64
	HashA, HashB uint64
}

// Diverge compares two replays by their recorded inputs and hashes, so it needs no game.
// They may start at different ticks, as a late joiner's does, but must have one in common.
func Diverge(a, b *File) (Divergence, error) {
	d := Divergence{First: max(a.header.StartTick, b.header.StartTick), Last: min(a.last, b.last)}
	if d.First > d.Last {
		return d, fmt.Errorf("the replays have no tick in common: one runs from %d to %d, the other from %d to %d",
			a.header.StartTick, a.last, b.header.StartTick, b.last)
	}
	var cursors [2]cursor
	for d.Tick = d.First; ; d.Tick++ {
		for i, file := range [...]*File{a, b} {
			if err := cursors[i].reach(file, d.Tick); err != nil {
				return d, fmt.Errorf("the %s replay: %w", [...]string{"first", "second"}[i], err)
			}
		}
		if d.Inputs == nil && d.Tick > d.First {
			if d.Inputs = compareInputs(cursors[0].tickInputs, cursors[1].tickInputs); d.Inputs != nil {
				d.InputTick = d.Tick
			}
		}
		if d.HashA, d.HashB = cursors[0].hash, cursors[1].hash; d.HashA != d.HashB || d.Tick == d.Last {
			return d, nil
		}
	}
}

// cursor goes forwards through a file's ticks.
type cursor struct {
	tickReader
	tick, hash uint64
}

func (c *cursor) reach(f *File, tick uint64) (err error) {
	if c.chunks == nil {
		keyframe := latest(f.keyframes, tick)
		if c.chunks, err = f.reader(keyframe); err != nil {
			return err
		}
		c.tick, c.tickInputs = keyframe.tick, make([][]byte, len(f.header.Players))
		c.hash, _, err = c.chunks.keyframe(f.start)
	}
	for ; err == nil && c.tick < tick; c.tick++ {
		c.hash, err = c.read(c.tick, nil)
	}
	if ended(err) {
		return fmt.Errorf("%w: it ends before tick %d", ErrDamaged, tick)
	}
	return err
}

func compareInputs(a, b [][]byte) (differences []Difference) {
	for player := range max(len(a), len(b)) {
		var d Difference
		switch {
		case player >= len(b):
			d.A = excerpt(a[player], 0)
		case player >= len(a):
			d.B = excerpt(b[player], 0)
		case bytes.Equal(a[player], b[player]):
			continue
		default:
			at := 0
			for at < min(len(a[player]), len(b[player])) && a[player][at] == b[player][at] {
				at++
			}
			d.A, d.B = excerpt(a[player], at), excerpt(b[player], at)
		}
		d.Name = fmt.Sprintf("player %d's input", player)
		differences = append(differences, d)
	}
	return differences
}

// excerpt shows the part of an input around a byte: as text if it is that, and otherwise in hexadecimal.
func excerpt(input []byte, at int) string {
	const margin, shortestText = 64, 8
	from, to := max(at-margin, 0), min(at+margin, len(input))
	text := fmt.Sprintf("[% x]", input[from:to])
	if len(input) >= shortestText && !bytes.ContainsFunc(input, func(r rune) bool { return r < ' ' || r > '~' }) {
		text = fmt.Sprintf("%#q", input[from:to])
	}
	if to-from < len(input) {
		text += fmt.Sprintf(" (bytes %d to %d of %d)", from, to, len(input))
	}
	return text
}
