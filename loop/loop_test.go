package loop

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var errStop = errors.New("stop")

func idle(Tick) error { return nil }

func started(t require.TestingT, c Config) (*Loop, *VirtualClock) {
	clock := new(VirtualClock)
	c.Clock = clock
	l, err := New(c)
	require.NoError(t, err)
	require.NoError(t, l.Advance(idle))
	return l, clock
}

// ticksAfter lets time pass, and counts the ticks of one Advance.
func ticksAfter(l *Loop, clock *VirtualClock, d time.Duration) (n int) {
	clock.Advance(d)
	_ = l.Advance(func(Tick) error { n++; return nil })
	return n
}

// A year is billions of ticks, so they are counted from the backlog in place of being run.
func TestNoDriftInAYear(t *testing.T) {
	const year = 365 * 24 * time.Hour
	for _, rate := range []int{40, 60, 144} {
		l, clock := started(t, Config{TickRate: rate, CatchUp: time.Hour})
		random := rand.New(rand.NewPCG(1, uint64(rate)))
		var ticks uint64
		collect := func(d time.Duration) {
			clock.Advance(d)
			due, _ := l.beginBatch()
			ticks, l.backlog = ticks+due, 0
		}
		for left := year - 1; left > 0; {
			d := min(time.Duration(random.Int64N(int64(10*time.Minute))), left)
			collect(d)
			left -= d
		}
		want := uint64(year/time.Second) * uint64(rate)
		assert.Equal(t, want-1, ticks, "a nanosecond before the year ends, at %d", rate)
		collect(1)
		assert.Equal(t, want, ticks)
	}
}

func TestFramesOfAnyLengthGiveEveryTickOnTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate := rapid.IntRange(1, MaxTickRate).Draw(t, "rate")
		l, clock := started(t, Config{TickRate: rate})
		start, count := clock.Now(), int64(0)
		for _, frame := range rapid.SliceOfN(rapid.Int64Range(0, int64(250*time.Millisecond)), 1, 20).Draw(t, "frames") {
			clock.Advance(time.Duration(frame))
			_ = l.Advance(func(tick Tick) error {
				count++
				require.EqualValues(t, count, tick.Number)
				require.InDelta(t, count*1e9/int64(rate), int64(tick.Due.Sub(start)), 1)
				return nil
			})
			elapsed := int64(clock.Now().Sub(start)) * int64(rate)
			require.Equal(t, elapsed/1e9, count)
			if count > 0 {
				require.InDelta(t, float64(elapsed%1e9)/1e9, l.Fraction(), 1e-5)
			}
		}
	})
}

type countingClock struct {
	VirtualClock
	waits int
}

func (c *countingClock) After(d time.Duration) <-chan time.Time {
	c.waits++
	return c.VirtualClock.After(d)
}

func TestRunKeepsTheRateWithoutSpinning(t *testing.T) {
	for _, resolution := range []time.Duration{0, 15600 * time.Microsecond} {
		for _, rate := range []int{40, 60, 144, 1000} {
			t.Run(fmt.Sprint(resolution, "/", rate), func(t *testing.T) {
				clock := &countingClock{VirtualClock: VirtualClock{Resolution: resolution}}
				l, err := New(Config{TickRate: rate, Clock: clock})
				require.NoError(t, err)
				start, ticks := clock.Now(), 60*rate
				assert.Equal(t, errStop, l.Run(t.Context(), func(tick Tick) error {
					if tick.Number == uint64(ticks) {
						return errStop
					}
					return nil
				}))
				over := clock.Now().Sub(start) - time.Minute
				assert.True(t, 0 <= over && over <= resolution, "a minute of ticks took %v more", over)
				assert.LessOrEqual(t, clock.waits, ticks)
				stats := l.Stats()
				assert.Zero(t, stats.Dropped)
				assert.LessOrEqual(t, stats.MaxLate, resolution)
				// Lateness is spread evenly over the timer's period.
				assert.InDelta(t, float64(resolution)/2, float64(stats.MeanLate), float64(resolution)/50)
				assert.InDelta(t, float64(resolution)/math.Sqrt(12), float64(stats.Jitter), float64(resolution)/50)
			})
		}
	}
}

func TestCatchUpIsCapped(t *testing.T) {
	l, clock := started(t, Config{})
	assert.Equal(t, 15, ticksAfter(l, clock, time.Hour))
	assert.EqualValues(t, 3600*60-15, l.Stats().Dropped)
	assert.Equal(t, 6, ticksAfter(l, clock, 100*time.Millisecond))

	l, clock = started(t, Config{TickRate: MaxTickRate, CatchUp: 1})
	require.NoError(t, l.SetSpeed(MaxSpeed))
	assert.Equal(t, 1, ticksAfter(l, clock, math.MaxInt64))
}

func TestSlowTicksDoNotSpiral(t *testing.T) {
	l, clock := started(t, Config{})
	clock.Advance(time.Second)
	for range 100 {
		before := clock.Now()
		_ = l.Advance(func(Tick) error { clock.Advance(100 * time.Millisecond); return nil })
		require.Equal(t, 300*time.Millisecond, clock.Now().Sub(before))
	}
	assert.Equal(t, 15, ticksAfter(l, clock, 0), "all that is owed once ticks are quick again")
}

func TestControls(t *testing.T) {
	l, clock := started(t, Config{TickRate: 40})
	clock.Advance(20 * time.Millisecond)
	l.SetPaused(true)
	assert.Zero(t, ticksAfter(l, clock, time.Hour))
	l.SetPaused(false)
	assert.Zero(t, ticksAfter(l, clock, 5*time.Millisecond-1))
	assert.Equal(t, 1, ticksAfter(l, clock, 1), "the part of a tick before the pause still counts")

	clock.Advance(50 * time.Millisecond)
	require.NoError(t, l.SetSpeed(4))
	assert.Equal(t, 2+16, ticksAfter(l, clock, 100*time.Millisecond), "a new speed does not apply to the past")
	require.NoError(t, l.SetSpeed(0.25))
	assert.Equal(t, 0.25, l.Speed())
	assert.Equal(t, 2, ticksAfter(l, clock, 200*time.Millisecond))

	l.StepOnce()
	l.StepOnce()
	assert.True(t, l.Paused())
	assert.Equal(t, 2, ticksAfter(l, clock, time.Second))
	assert.Zero(t, ticksAfter(l, clock, time.Second))
	assert.Zero(t, l.Stats().Dropped)
}

func TestATickCanEndItsBatch(t *testing.T) {
	l, clock := started(t, Config{})
	clock.Advance(100 * time.Millisecond)
	require.NoError(t, l.Advance(func(Tick) error { l.SetPaused(true); return nil }))
	assert.EqualValues(t, 1, l.Stats().Ticks)
	l.SetPaused(false)
	ctx, cancel := context.WithCancel(t.Context())
	assert.ErrorIs(t, l.Run(ctx, func(Tick) error { cancel(); return nil }), context.Canceled)
	assert.Equal(t, errStop, l.Advance(func(Tick) error { return errStop }))
	assert.Equal(t, 3, ticksAfter(l, clock, 0))
}

func TestTimeStartsAtFirstUseAndNeverRunsBack(t *testing.T) {
	clock := new(VirtualClock)
	l, err := New(Config{Clock: clock})
	require.NoError(t, err)
	l.SetPaused(false)
	assert.Zero(t, ticksAfter(l, clock, time.Minute))
	assert.Zero(t, ticksAfter(l, clock, -time.Second))
	assert.Equal(t, 6, ticksAfter(l, clock, 1100*time.Millisecond))
}

// The bubble's time is virtual, and passes only while every goroutine is blocked: a loop that spun would hang it.
func TestSystemClockAndControlsFromAnotherGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, err := New(Config{TickRate: 40})
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error)
		go func() { done <- l.Run(ctx, idle) }()
		ticksBy := func(d time.Duration) int {
			<-time.After(d)
			synctest.Wait()
			return int(l.Stats().Ticks)
		}
		assert.Equal(t, 40, ticksBy(time.Second))
		l.SetPaused(true)
		assert.Equal(t, 40, ticksBy(time.Hour))
		l.StepOnce()
		assert.Equal(t, 41, ticksBy(0))
		require.NoError(t, l.SetSpeed(MinSpeed))
		l.SetPaused(false)
		assert.Equal(t, 41, ticksBy(time.Second))
		require.NoError(t, l.SetSpeed(2))
		assert.Equal(t, 121, ticksBy(time.Second))
		cancel()
		assert.ErrorIs(t, <-done, context.Canceled)
	})
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, c := range map[string]Config{
		"tickRate: -1": {TickRate: -1}, "tickRate: 1001": {TickRate: 1001}, "catchUp: -1s": {CatchUp: -time.Second},
	} {
		_, err := New(c)
		assert.ErrorContains(t, err, want)
	}
	l, _ := started(t, Config{})
	for _, speed := range []float64{0, -1, 1025, math.NaN(), math.Inf(1)} {
		assert.ErrorContains(t, l.SetSpeed(speed), fmt.Sprint("speed: ", speed))
	}
	assert.Equal(t, 1.0, l.Speed())
}

// wholeTick does all that the package does for a game in one tick and one frame.
func wholeTick(clock Clock) func(Tick) error {
	var (
		events  Queue[int]
		buttons Buttons
		states  Handover[int]
	)
	return func(tick Tick) error {
		events.Push(1)
		buttons.Set(1, tick.Number%2 == 0)
		*states.Next() = len(events.Take()) + int(buttons.Take().Down)
		states.Publish(tick)
		states.Frame(clock.Now())
		return nil
	}
}

func TestNothingAllocates(t *testing.T) {
	check := func(t *testing.T, clock Clock) {
		l, err := New(Config{Clock: clock})
		require.NoError(t, err)
		work := wholeTick(l.config.Clock)
		tick := func(tick Tick) error {
			if tick.Number%100 == 0 {
				return errStop
			}
			return work(tick)
		}
		assert.Zero(t, testing.AllocsPerRun(5, func() { _ = l.Run(t.Context(), tick) }))
		assert.EqualValues(t, 600, l.Stats().Ticks)
	}
	check(t, new(VirtualClock))
	synctest.Test(t, func(t *testing.T) { check(t, nil) })

	l, clock := started(t, Config{})
	assert.Zero(t, testing.AllocsPerRun(5, func() { ticksAfter(l, clock, time.Second) }))
}

func BenchmarkTick(b *testing.B) {
	l, clock := started(b, Config{TickRate: 40})
	tick := wholeTick(clock)
	for b.Loop() {
		clock.Advance(25 * time.Millisecond)
		_ = l.Advance(tick)
	}
}
