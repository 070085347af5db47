package main

import "github.com/carom/carom/fixed"

// The road is a ring of many lanes. Each driver keeps a gap to the one ahead and now and then dawdles,
// which is enough to make jams (the idea of Nagel and Schreckenberg's model). Lengths are in metres.
const (
	tickRate   = 60
	lanes      = 100
	laneLoad   = 100
	roadLength = 2500 * fixed.One

	spacing      = 7 * fixed.One // from nose to nose in a queue
	acceleration = 3 * fixed.One / tickRate
	dawdleOdds   = 10 * tickRate // one tick in this many
	noSignal     = -fixed.One
)

// vehicle i+1 of a lane is ahead of vehicle i.
type vehicle struct{ position, speed, topSpeed fixed.Q }

type road struct {
	lanes  [lanes][laneLoad]vehicle
	signal fixed.Q // where a red light stands across every lane
	random fixed.Random
}

func newRoad() *road {
	r := &road{signal: noSignal}
	for lane := range r.lanes {
		for i := range r.lanes[lane] {
			r.lanes[lane][i] = vehicle{
				position: roadLength/laneLoad*fixed.Q(i) + r.random.Between(0, roadLength/laneLoad-spacing),
				topSpeed: r.random.Between(22*fixed.One, 36*fixed.One),
			}
		}
	}
	return r
}

// ahead returns how far it is round the ring from one position to another.
func ahead(from, to fixed.Q) fixed.Q { return (to - from + roadLength) % roadLength }

// toggleSignal puts up a red light, or takes it down.
func (r *road) toggleSignal(at fixed.Q) {
	if r.signal != noSignal {
		at = noSignal
	}
	r.signal = at
}

func (r *road) step() {
	for lane := range r.lanes {
		for i := range r.lanes[lane] {
			v := &r.lanes[lane][i]
			room := ahead(v.position, r.lanes[lane][(i+1)%laneLoad].position) - spacing
			if r.signal != noSignal {
				room = min(room, ahead(v.position, r.signal))
			}
			// Taking a second to cover the room means that a vehicle never reaches what is ahead.
			if v.speed = min(v.speed+acceleration, v.topSpeed, room); r.random.IntN(dawdleOdds) == 0 {
				v.speed /= 2
			}
			v.position = (v.position + v.speed/tickRate) % roadLength
		}
	}
}
