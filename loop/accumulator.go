package loop

import (
	"math/bits"
	"time"
)

const (
	normalSpeed = 1 << 16
	// tickUnits is the length of a tick. A nanosecond adds a whole number of these units, so nothing drifts.
	tickUnits = uint64(time.Second) * normalSpeed
)

// accumulator turns real time into ticks, exactly.
type accumulator struct {
	pace    uint64 // units in a nanosecond: the tick rate times the speed, below 2^36
	phase   uint64 // units towards the next tick
	backlog uint64 // ticks that are due
	limit   uint64 // of the backlog
}

// ticksIn returns the whole ticks in d plus extra units, and the units left over.
// The product is below 2^99 and a tick is above 2^45, so the quotient fits.
func (a *accumulator) ticksIn(d time.Duration, extra uint64) (ticks, rest uint64) {
	high, low := bits.Mul64(uint64(d), a.pace)
	low, carry := bits.Add64(low, extra, 0)
	return bits.Div64(high+carry, low, tickUnits)
}

func (a *accumulator) setPace(pace uint64, catchUp time.Duration) {
	a.pace = pace
	a.limit, _ = a.ticksIn(catchUp, tickUnits-1)
}

// pass lets time pass, and returns how many ticks were dropped to keep the backlog within its limit.
func (a *accumulator) pass(d time.Duration) (dropped uint64) {
	var ticks uint64
	ticks, a.phase = a.ticksIn(d, a.phase)
	due := a.backlog + ticks
	a.backlog = min(due, a.limit)
	return due - a.backlog
}

func (a *accumulator) tickLength() time.Duration { return time.Duration(tickUnits / a.pace) }

// untilDue rounds up, so that a wait of this length always ends with a tick due.
func (a *accumulator) untilDue() time.Duration {
	if a.backlog > 0 {
		return 0
	}
	return time.Duration((tickUnits - a.phase + a.pace - 1) / a.pace)
}

// take removes the oldest tick from the backlog, and returns how long ago it fell due.
func (a *accumulator) take() time.Duration {
	a.backlog--
	return time.Duration((float64(a.backlog)*float64(tickUnits) + float64(a.phase)) / float64(a.pace))
}
