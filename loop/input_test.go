package loop

import (
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestQueueIsBoundedAndKeepsWhatWasTaken(t *testing.T) {
	q := Queue[string]{Limit: 2}
	assert.Equal(t, []bool{true, true, false}, []bool{q.Push("a"), q.Push("b"), q.Push("c")})
	taken := q.Take()
	assert.True(t, q.Push("d"))
	assert.Equal(t, []string{"a", "b"}, taken)
	assert.Equal(t, []string{"d"}, q.Take())
	assert.Empty(t, q.Take())
}

func TestConcurrentInputArrivesOnceAndInOrder(t *testing.T) {
	const senders, each, taps = 4, 2000, maxChanges / 2
	type event struct{ sender, serial int }
	var (
		q       = Queue[event]{Limit: 64}
		buttons Buttons
		group   sync.WaitGroup
	)
	for sender := range senders {
		group.Go(func() {
			for serial := range each {
				if serial%(each/taps) == 0 {
					buttons.Set(1<<sender, true)
					buttons.Set(1<<sender, false)
				}
				for !q.Push(event{sender, serial}) {
					runtime.Gosched()
				}
			}
		})
	}
	var next, presses [senders]int
	for got, idle := 0, 0; idle <= maxChanges; runtime.Gosched() {
		for _, e := range q.Take() {
			require.Equal(t, next[e.sender], e.serial)
			next[e.sender]++
			got++
		}
		pressed := buttons.Take().Pressed
		for sender := range presses {
			presses[sender] += int(pressed >> sender & 1)
		}
		if got == senders*each {
			idle++
		}
	}
	group.Wait()
	assert.Equal(t, [senders]int{taps, taps, taps, taps}, presses)
}

func TestAShortPressIsDownForOneTick(t *testing.T) {
	const fire, left = 1 << 31, 1
	var b Buttons
	b.Set(fire|left, true)
	b.Set(left, true)
	b.Set(fire, false)
	assert.Equal(t, ButtonState{Down: fire | left, Pressed: fire | left}, b.Take())
	assert.Equal(t, ButtonState{Down: left, Released: fire}, b.Take())
	assert.Equal(t, ButtonState{Down: left}, b.Take())
}

func TestButtonsCatchUpWithTheKeys(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b Buttons
		changes := rapid.IntRange(0, 600).Draw(t, "changes")
		for i := range changes {
			b.Set(1, i%2 == 0)
		}
		var presses int
		for range maxChanges {
			presses += int(b.Take().Pressed)
		}
		require.Equal(t, min((changes+1)/2, 8), presses)
		require.Equal(t, ButtonState{Down: uint32(changes % 2)}, b.Take())
	})
}
