package loop

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"time"
)

// Limits of a loop.
const (
	MaxTickRate = 1000
	MinSpeed    = 1.0 / 1024
	MaxSpeed    = 1024
)

// Config describes a loop. The zero value has 60 ticks a second on the system's monotonic clock.
type Config struct {
	TickRate int // ticks a second; zero means 60
	// CatchUp is the most real time that the loop makes up after falling behind, rounded up to whole ticks.
	// The rest is dropped, so the game slows down and no tick's number is skipped. Zero means 250 ms.
	CatchUp time.Duration
	Clock   Clock // nil means the system's
}

// Loop calls a function at a fixed rate. Its time starts at the first Run or Advance, which belong to one
// goroutine. Its other methods may be called from any, and from within a tick.
type Loop struct {
	config Config
	wake   chan struct{} // ends Run's wait when a control changes

	mu sync.Mutex
	accumulator
	started, paused bool
	now             time.Time // up to which the accumulator has been told
	singleSteps     uint64
	latest          Tick
	dropped         uint64
	late            lateness
}

// New returns a loop, or an error naming the setting that is out of range.
func New(c Config) (*Loop, error) {
	c.TickRate, c.CatchUp = cmp.Or(c.TickRate, 60), cmp.Or(c.CatchUp, 250*time.Millisecond)
	if c.TickRate < 1 || c.TickRate > MaxTickRate {
		return nil, fmt.Errorf("tickRate: %d is outside the range from 1 to %d", c.TickRate, MaxTickRate)
	}
	if c.CatchUp < 0 {
		return nil, fmt.Errorf("catchUp: %v is negative", c.CatchUp)
	}
	if c.Clock == nil {
		c.Clock = systemClock{time.NewTimer(0)}
	}
	l := &Loop{config: c, wake: make(chan struct{}, 1)}
	l.setPace(uint64(c.TickRate)*normalSpeed, c.CatchUp)
	return l, nil
}

// Run calls tick whenever one is due, and sleeps in between. It returns tick's first error, or ctx's when that ends.
func (l *Loop) Run(ctx context.Context, tick func(Tick) error) error {
	for {
		if err := l.advance(ctx, tick); err != nil {
			return err
		}
		var due <-chan time.Time
		if wait, ok := l.nextWait(); ok {
			due = l.config.Clock.After(wait)
		}
		select {
		case <-ctx.Done():
		case <-l.wake:
		case <-due:
		}
	}
}

// Advance calls tick for each one that is due now, and returns its first error. It is for a framework that owns
// the loop: call it once a frame. It never waits, and begins no further tick once it has spent Config.CatchUp.
func (l *Loop) Advance(tick func(Tick) error) error { return l.advance(context.Background(), tick) }

func (l *Loop) advance(ctx context.Context, tick func(Tick) error) error {
	due, deadline := l.beginBatch()
	for i := uint64(0); i < due && ctx.Err() == nil; i++ {
		t, ok := l.next(deadline, i == 0)
		if !ok {
			break
		}
		if err := tick(t); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (l *Loop) beginBatch() (due uint64, deadline time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.started {
		l.started, l.now = true, l.config.Clock.Now()
	}
	l.readClock()
	return l.backlog + l.singleSteps, l.now.Add(l.config.CatchUp)
}

// next takes a tick that is due. The first of a batch ignores the deadline, so that there is always progress.
func (l *Loop) next(deadline time.Time, first bool) (Tick, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.readClock()
	var late time.Duration
	switch {
	case !first && !l.now.Before(deadline):
		return Tick{}, false
	case l.singleSteps > 0:
		l.singleSteps--
	case l.paused || l.backlog == 0:
		return Tick{}, false
	default:
		late = l.take()
		l.late.add(late)
	}
	l.latest = Tick{l.latest.Number + 1, l.now.Add(-late), l.tickLength()}
	return l.latest, true
}

// nextWait returns false if only a control can make a tick due.
func (l *Loop) nextWait() (time.Duration, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.singleSteps > 0 {
		return 0, true
	}
	l.readClock()
	return l.untilDue(), !l.paused
}

func (l *Loop) readClock() {
	if now := l.config.Clock.Now(); l.started && now.After(l.now) {
		if !l.paused {
			l.dropped += l.pass(now.Sub(l.now))
		}
		l.now = now
	}
}

// control makes a change that applies from now on, and not to the time before.
func (l *Loop) control(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.readClock()
	change()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// SetPaused stops or restarts the loop's time. The time spent paused is not made up.
func (l *Loop) SetPaused(paused bool) { l.control(func() { l.paused = paused }) }

// StepOnce pauses the loop, and has it run one more tick.
func (l *Loop) StepOnce() { l.control(func() { l.paused, l.singleSteps = true, l.singleSteps+1 }) }

// SetSpeed runs the loop at a multiple of real time, rounded to 1/65536. The ticks stay the same; only their pace changes.
func (l *Loop) SetSpeed(speed float64) error {
	if math.IsNaN(speed) || speed < MinSpeed || speed > MaxSpeed {
		return fmt.Errorf("speed: %v is outside the range from 1/%v to %v", speed, 1/MinSpeed, MaxSpeed)
	}
	l.control(func() { l.setPace(uint64(l.config.TickRate)*uint64(math.Round(speed*normalSpeed)), l.config.CatchUp) })
	return nil
}

// Paused reports whether the loop is paused.
func (l *Loop) Paused() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.paused
}

// Speed returns the multiple of real time at which the loop runs when it is not paused.
func (l *Loop) Speed() float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return float64(l.pace) / float64(l.config.TickRate) / normalSpeed
}

// Fraction is the latest tick's [Tick.Fraction] now, for drawing after Advance.
func (l *Loop) Fraction() float32 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest.Fraction(l.config.Clock.Now())
}

// Stats returns the totals since the loop started.
func (l *Loop) Stats() Stats {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Stats{l.latest.Number, l.dropped, time.Duration(l.late.mean), l.late.most, l.late.deviation()}
}
