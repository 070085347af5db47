package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/loop"
)

func TestVehiclesKeepTheirGapsAndStopAtTheSignal(t *testing.T) {
	r := newRoad()
	start := *r
	r.toggleSignal(10 * fixed.One)
	for range 5 * tickRate {
		r.step()
	}
	for lane := range r.lanes {
		for i, v := range r.lanes[lane] {
			from := start.lanes[lane][i].position
			require.LessOrEqual(t, ahead(from, v.position), ahead(from, r.signal))
			require.GreaterOrEqual(t, ahead(v.position, r.lanes[lane][(i+1)%laneLoad].position), spacing)
		}
	}
	assert.Greater(t, ahead(start.lanes[0][50].position, r.lanes[0][50].position), 10*fixed.One)
}

func TestInterpolationCrossesTheSeam(t *testing.T) {
	assert.Equal(t, fixed.One/2, between(roadLength-fixed.One, fixed.One, 0.75))
}

func TestATickAndAFrameAllocateNothing(t *testing.T) {
	a, err := newApp(45, true)
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		a.tick(loop.Tick{})
		_ = a.frame(loop.Tick{})
	}))
	assert.Contains(t, string(a.view.text), "▌")
}

func TestKeysAndReport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, err := newApp(10, true)
		require.NoError(t, err)
		a.keys.Push('r')
		time.AfterFunc(950*time.Millisecond, func() { readKeys(strings.NewReader("\x1b[C+q"), &a.keys) })
		var report strings.Builder
		restored := make(chan struct{}, 3)
		require.NoError(t, a.play(t.Context(), time.Minute, func() { restored <- struct{}{} }, &report))
		assert.Regexp(t, `^10000 vehicles, 1.00 s: (59|60) ticks \(0 dropped\), 10 frames\ntick jitter 0s.*\nallocations`, report.String())
		assert.NotEmpty(t, restored)
		assert.Zero(t, a.road.signal)
		assert.Equal(t, 10*cellLength, a.view.centre)
		assert.Equal(t, 2.0, a.ticks.Speed())
	})
}
