package render_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/game"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/loop"
	"github.com/carom/carom/loop/render"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

// The session's sync test rolls back on every tick, and the frames are both shorter and longer than a tick.
func TestASessionIsDrawnAtSteadySpeed(t *testing.T) {
	const tickLength = time.Second / 40
	w, err := world.New(world.Settings{TickRate: 40})
	require.NoError(t, err)
	id, err := w.Create(body.Def{Velocity: geom.V(1, 0, 0), Shapes: []body.Shape{{Geometry: geom.Sphere(fixed.One)}}})
	require.NoError(t, err)
	sim, err := game.New(&struct{ Score int32 }{}, w, func([][]byte) error { w.Step(); return nil })
	require.NoError(t, err)
	session, err := lockstep.Offline(lockstep.Match{TickRate: 40},
		lockstep.Config{Game: replay.Game{Name: "drift"}, Sim: sim, Players: []string{"Ann"}, SyncTest: 3})
	require.NoError(t, err)

	var (
		clock    loop.VirtualClock
		capturer render.Capturer
		scenes   loop.Handover[render.Scene]
	)
	start := clock.Now()
	for i := range 200 {
		now := clock.Now()
		require.True(t, session.Update(now))
		status := session.Status()
		capturer.Capture(w, scenes.Next())
		scenes.Publish(loop.TickAt(status.Tick, status.Fraction, now, tickLength))

		frame, _ := scenes.Frame(now)
		pose, _ := frame.Current.Find(id).At(frame.Fraction)
		require.InDelta(t, max(now.Sub(start)-tickLength, 0).Seconds(), pose.Position[0], 0.001)
		clock.Advance(time.Duration(1+i*7%60) * time.Millisecond)
	}
	require.NotZero(t, w.Restores())
	require.NoError(t, session.Close())
}
