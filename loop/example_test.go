package loop_test

import (
	"fmt"
	"time"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/loop"
)

// A game of 40 ticks a second, inside a framework that draws every 20 ms. A tap between two ticks moves it once.
func Example() {
	const forward = 1 << 0
	var (
		clock   loop.VirtualClock
		buttons loop.Buttons
		states  loop.Handover[fixed.Q]
		x       fixed.Q
	)
	l, _ := loop.New(loop.Config{TickRate: 40, Clock: &clock})
	tick := func(t loop.Tick) error {
		if buttons.Take().Down&forward != 0 {
			x += fixed.One
		}
		*states.Next() = x
		states.Publish(t)
		return nil
	}
	for frame := range 6 {
		_ = l.Advance(tick)
		if f, ok := states.Frame(clock.Now()); ok {
			from, to := f.Previous.Float64(), f.Current.Float64()
			fmt.Printf("tick %d: x = %.1f\n", f.Tick.Number, from+(to-from)*float64(f.Fraction))
		}
		if frame == 2 {
			buttons.Set(forward, true)
			buttons.Set(forward, false)
		}
		clock.Advance(20 * time.Millisecond)
	}
	// Output:
	// tick 1: x = 0.0
	// tick 2: x = 0.4
	// tick 3: x = 1.0
	// tick 4: x = 1.0
}
