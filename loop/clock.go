package loop

import (
	"sync"
	"time"
)

// Clock is a loop's source of time.
type Clock interface {
	// Now may be called from any goroutine.
	Now() time.Time
	// After returns a channel that delivers once d has passed. A loop waits only on the latest, so it may be reused.
	After(d time.Duration) <-chan time.Time
}

// systemClock is monotonic, as differences of time.Now are. It serves one loop.
type systemClock struct{ timer *time.Timer }

func (systemClock) Now() time.Time { return time.Now() }

func (c systemClock) After(d time.Duration) <-chan time.Time {
	c.timer.Reset(d)
	return c.timer.C
}

// VirtualClock is a [Clock] for tests, and for running as fast as possible: waiting on it moves it on at once.
// The zero value is ready. It is safe for concurrent use, but only one loop may Run on it.
type VirtualClock struct {
	// Resolution makes each wait end on a multiple of this, as a coarse system timer does.
	Resolution time.Duration

	mu      sync.Mutex
	elapsed time.Duration
	fired   chan time.Time
}

// Now returns the Unix epoch plus all the time that has passed.
func (c *VirtualClock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Unix(0, int64(c.elapsed))
}

// Advance lets time pass.
func (c *VirtualClock) Advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.elapsed += d
}

// After lets d pass, and returns a channel that is ready.
func (c *VirtualClock) After(d time.Duration) <-chan time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.elapsed += max(d, 0); c.Resolution > 0 {
		c.elapsed += (c.Resolution - c.elapsed%c.Resolution) % c.Resolution
	}
	if c.fired == nil || len(c.fired) > 0 {
		c.fired = make(chan time.Time, 1)
	}
	c.fired <- time.Unix(0, int64(c.elapsed))
	return c.fired
}
