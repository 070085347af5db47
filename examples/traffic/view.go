package main

import (
	"strconv"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/loop"
)

const (
	cellLength = 2 * fixed.One // of road in one character, which shows two halves
	help       = "q quit  space pause  . step  +/- speed  r red light  arrows scroll"

	plain, red, yellow, green  = "\x1b[m", "\x1b[31m", "\x1b[33m", "\x1b[32m"
	home, clearLine, clearRest = "\x1b[H", "\x1b[K", "\x1b[J"
)

// view draws a window on the road as text, a lane to a row.
type view struct {
	width, height int
	centre        fixed.Q
	topLane       int

	cells []cell
	text  []byte
}

type cell struct {
	halves uint8
	colour string
}

func (v *view) scroll(along fixed.Q, down int) {
	v.centre = (v.centre + along + roadLength) % roadLength
	v.topLane = (v.topLane + down + lanes) % lanes
}

// draw returns a whole screen, valid until the next call.
func (v *view) draw(f loop.Frame[road], l *loop.Loop) []byte {
	v.text = append(v.text[:0], home...)
	v.drawStatus(f.Tick.Number, l)
	for row := range min(v.height-2, lanes) {
		v.placeVehicles(f, (v.topLane+row)%lanes)
		v.drawCells()
	}
	v.text = append(append(v.text, help[:min(len(help), v.width-1)]...), clearRest...)
	return v.text
}

func (v *view) drawStatus(tick uint64, l *loop.Loop) {
	t, end := v.text, len(v.text)+v.width-1
	t = strconv.AppendUint(append(t, "tick "...), tick, 10)
	t = strconv.AppendFloat(append(t, "  speed "...), l.Speed(), 'g', -1, 64)
	t = strconv.AppendFloat(append(t, "  jitter "...), l.Stats().Jitter.Seconds()*1000, 'f', 2, 64)
	t = strconv.AppendInt(append(t, " ms  lane "...), int64(v.topLane), 10)
	t = strconv.AppendInt(append(t, "  metre "...), int64(v.centre.Floor()), 10)
	if l.Paused() {
		t = append(t, "  paused"...)
	}
	v.text = t[:min(len(t), end)]
	v.text = append(v.text, clearLine+"\r\n"...)
}

func (v *view) placeVehicles(f loop.Frame[road], lane int) {
	v.cells = v.cells[:0]
	for range min(v.width-1, int(roadLength/cellLength)) {
		v.cells = append(v.cells, cell{})
	}
	left := ahead(fixed.Q(len(v.cells))*cellLength/2, v.centre)
	mark := func(position fixed.Q, halves uint8, colour string) {
		if half := int(ahead(left, position) / (cellLength / 2)); half/2 < len(v.cells) {
			v.cells[half/2] = cell{halves | 1<<(half%2), colour}
		}
	}
	for i, now := range &f.Current.lanes[lane] {
		colour := green
		if now.speed < 4*fixed.One {
			colour = red
		} else if now.speed < 13*fixed.One {
			colour = yellow
		}
		mark(between(f.Previous.lanes[lane][i].position, now.position, f.Fraction), 0, colour)
	}
	if f.Current.signal != noSignal {
		mark(f.Current.signal, 3, red)
	}
}

// between goes forwards round the ring, so that a vehicle at its seam is not drawn half a lap away.
func between(from, to fixed.Q, fraction float32) fixed.Q {
	return (from + fixed.Q(float32(ahead(from, to))*fraction)) % roadLength
}

func (v *view) drawCells() {
	for _, c := range v.cells {
		v.text = append(append(v.text, c.colour...), [...]string{" ", "▌", "▐", "█"}[c.halves]...)
	}
	v.text = append(v.text, plain+clearLine+"\r\n"...)
}
