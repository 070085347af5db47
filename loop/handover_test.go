package loop

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestHandoverGivesTheLatestPairAndLeavesItAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			h            Handover[int]
			frame        Frame[int]
			latest, held [2]int
			number       uint64 = 1000
		)
		for serial, move := range rapid.SliceOf(rapid.SampledFrom([]string{"draw", "tick", "tick", "again", "back"})).Draw(t, "moves") {
			state := serial + 1
			switch {
			case move == "draw":
				var ok bool
				frame, ok = h.Frame(time.Time{})
				require.Equal(t, latest[1] != 0, ok)
				held = latest
			case latest[1] == 0 || move == "back":
				number, latest = number-1, [2]int{state, state}
			case move == "tick":
				number, latest = number+1, [2]int{latest[1], state}
			case latest[0] == latest[1]:
				latest = [2]int{state, state}
			default:
				latest[1] = state
			}
			if move != "draw" {
				*h.Next() = state
				h.Publish(Tick{Number: number})
			}
			if *h.Next() = -1; held[1] != 0 {
				require.Equal(t, held[0], *frame.Previous)
				require.Equal(t, held[1], *frame.Current)
			}
		}
	})
}

func TestHandoverBetweenGoroutines(t *testing.T) {
	const ticks = 20000
	var h Handover[[32]uint64]
	go func() {
		for number := range uint64(ticks) {
			for i := range h.Next() {
				h.Next()[i] = number + 1
			}
			if h.Publish(Tick{Number: number + 1}); number%7 == 0 {
				runtime.Gosched()
			}
		}
	}()
	for last := uint64(0); last < ticks; {
		frame, ok := h.Frame(time.Time{})
		if runtime.Gosched(); !ok {
			continue
		}
		require.GreaterOrEqual(t, frame.Tick.Number, last)
		last = frame.Tick.Number
		for i := range frame.Current {
			if frame.Current[i] != last || frame.Previous[i] != max(last-1, 1) {
				t.Fatalf("tick %d came with %v and %v", last, frame.Previous, frame.Current)
			}
		}
	}
}

func TestFrameFractionFollowsTheRenderersTime(t *testing.T) {
	var h Handover[int]
	now := time.Unix(5, 0)
	h.Publish(TickAt(7, 0.25, now, 20*time.Millisecond))
	for after, want := range map[time.Duration]float32{-time.Second: 0, 0: 0.25, 10 * time.Millisecond: 0.75, time.Hour: 1} {
		frame, _ := h.Frame(now.Add(after))
		assert.Equal(t, want, frame.Fraction)
	}
}
