package loop

import (
	"math"
	"time"
)

// Tick places one tick in real time. Its times are for display, and must not reach the simulation.
type Tick struct {
	Number uint64        // a Loop counts from 1
	Due    time.Time     // when it should have run
	Length time.Duration // until the next is due
}

// TickAt describes the latest tick of something that keeps its own time, as a lockstep session does,
// given the fraction of the next tick's time that has passed by now.
func TickAt(number uint64, fraction float64, now time.Time, length time.Duration) Tick {
	return Tick{number, now.Add(-time.Duration(fraction * float64(length))), length}
}

// Fraction says what to draw at a time, from 0 for the state before this tick to 1 for the state after it.
// It stays at 1 while the next tick is late or paused.
func (t Tick) Fraction(now time.Time) float32 {
	since := max(now.Sub(t.Due), 0)
	if since >= t.Length {
		return 1
	}
	return float32(float64(since) / float64(t.Length))
}

// Stats says how well a loop has kept time.
type Stats struct {
	Ticks   uint64
	Dropped uint64 // ticks' worth of time given up, past Config.CatchUp

	MeanLate, MaxLate time.Duration // from when a tick was due until it began
	Jitter            time.Duration // the standard deviation of that
}

// lateness keeps a running mean and variance by Welford's method.
type lateness struct {
	count, mean, squares float64
	most                 time.Duration
}

func (l *lateness) add(d time.Duration) {
	l.count++
	deviation := float64(d) - l.mean
	l.mean += deviation / l.count
	l.squares += deviation * (float64(d) - l.mean)
	l.most = max(l.most, d)
}

func (l *lateness) deviation() time.Duration {
	return time.Duration(math.Sqrt(l.squares / max(l.count, 1)))
}
