package game

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

// sight is what a track should show of a tick, taken through the world's ordinary methods.
type sight struct {
	bodies []Body
	state  []byte
	events string
}

func rounded(b Body) Body {
	if b.Kind != body.Static {
		b.Rotation = coarse(b.Rotation)
	}
	return b
}

func (a *arena) sight(t require.TestingT) sight {
	s := sight{state: bytes.Clone(a.stateBytes()), events: string(bytes.Join(a.Events(), []byte("|")))}
	for id := range a.World.Bodies() {
		now, errBody := a.World.Body(id)
		def, errDef := a.World.Def(id)
		require.NoError(t, errors.Join(errBody, errDef))
		b := Body{id, now.Kind, def.Bullet, now.Asleep, now.UserData, now.Position, now.Rotation, now.Velocity, nil}
		for _, shape := range def.Shapes {
			b.Shapes = append(b.Shapes, body.Shape{Geometry: shape.Geometry, Position: shape.Position, Rotation: shape.Rotation, UserData: shape.UserData})
		}
		s.bodies = append(s.bodies, rounded(b))
	}
	return s
}

func (w *Watcher) sight(t require.TestingT) sight {
	var state arenaState
	require.NoError(t, w.State(&state))
	s := sight{state: plain(t, &state).stateBytes(), events: string(bytes.Join(w.Events(), []byte("|")))}
	for b := range w.Bodies() {
		s.bodies = append(s.bodies, rounded(b))
	}
	return s
}

func TestTrackShowsEveryTickInAnyOrder(t *testing.T) {
	a := newArena(t, 6)
	sights, hashes := []sight{a.sight(t)}, []uint64{a.Hash()}
	file := record(t, a, 200, func(uint64) { sights, hashes = append(sights, a.sight(t)), append(hashes, a.Hash()) }, replay.KeyframeEvery(25))
	w := watch(t, file)
	for tick, want := range sights {
		require.Equal(t, want, w.sight(t), "tick %d", tick)
		require.Equal(t, tick < 200, w.Next())
	}
	require.NoError(t, w.Err())

	rapid.Check(t, func(t *rapid.T) {
		f := open(t, file[:rapid.IntRange(len(file)/3, len(file)).Draw(t, "size")])
		w, err := Watch(f)
		require.NoError(t, err)
		played := newArena(t, 0)
		p, err := f.Play(arenaHeader.Game, played)
		require.NoError(t, err)
		require.LessOrEqual(t, f.LastTick()-w.LastTick(), uint64(25))
		for _, tick := range rapid.SliceOfN(rapid.Uint64Range(0, w.LastTick()), 1, 4).Draw(t, "ticks") {
			require.NoError(t, errors.Join(w.SeekTick(tick), p.SeekTick(tick)))
			require.Equal(t, sights[tick], w.sight(t))
			require.Equal(t, hashes[tick], played.Hash())
		}
		require.ErrorContains(t, w.SeekTick(w.LastTick()+1), "outside the track")
	})
}

func TestPredictionLeavesNoMarkOnAReplay(t *testing.T) {
	const ticks = 30
	input := rapid.Custom(func(t *rapid.T) [][]byte {
		action := rapid.ByteRange(idle, actions-1)
		return [][]byte{{action.Draw(t, "Ann")}, {action.Draw(t, "Bo")}}
	})
	rapid.Check(t, func(t *rapid.T) {
		var straight, rolled bytes.Buffer
		a, b := newArena(t, 2), newArena(t, 2)
		direct, errA := replay.NewRecorder(&straight, arenaHeader, a, replay.KeyframeEvery(7))
		r, errB := replay.NewRecorder(&rolled, arenaHeader, b, replay.KeyframeEvery(7))
		require.NoError(t, errors.Join(errA, errB))
		truth := rapid.SliceOfN(input, ticks, ticks).Draw(t, "inputs")
		for _, inputs := range truth {
			require.NoError(t, errors.Join(a.Step(inputs), direct.Record(inputs)))
		}
		step := func(inputs [][]byte) { require.NoError(t, errors.Join(b.Step(inputs), r.Hold(b.World.Tick()))) }
		guess := step
		if rapid.Bool().Draw(t, "guesses are not held") {
			guess = func(inputs [][]byte) { require.NoError(t, b.Step(inputs)) }
		}
		for confirmed := 0; confirmed < ticks; {
			right := truth[confirmed:min(confirmed+rapid.IntRange(1, 4).Draw(t, "right"), ticks)]
			for _, inputs := range right {
				step(inputs)
			}
			b.Save(0)
			for _, inputs := range rapid.SliceOfN(input, 0, 4).Draw(t, "guesses") {
				guess(inputs)
			}
			for _, inputs := range right {
				require.NoError(t, r.Confirm(inputs))
			}
			require.NoError(t, b.Restore(0))
			confirmed += len(right)
		}
		require.NoError(t, errors.Join(direct.Close(), r.Close()))
		require.True(t, bytes.Equal(straight.Bytes(), rolled.Bytes()))
	})
}

func TestTrackHasTheImpactsOfBullets(t *testing.T) {
	a, want := newArena(t, 4), map[uint64][]Impact{}
	w := watch(t, record(t, a, 30, func(tick uint64) {
		for _, hit := range a.World.Hits() {
			if slices.Contains(a.Players[0].Shots, hit.B.Body) {
				want[tick] = append(want[tick], Impact{hit.A.Body, hit.B.Body, hit.Point, hit.Normal, hit.Speed, hit.Time})
			}
		}
	}))
	got := map[uint64][]Impact{}
	for w.Next() {
		if len(w.Impacts()) > 0 {
			got[w.Tick()] = slices.Clone(w.Impacts())
		}
	}
	require.NotEmpty(t, want)
	assert.Equal(t, want, got)
}

func TestAnyMoveIsStoredExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var writer, reader motion
		var bits bitWriter
		for range 4 {
			next := rapid.Make[world.Sighting]().Draw(t, "next")
			writer.writeMove(&bits, &next, 1092)
			reader.readMove(&bitReader{bytes: bits.finish()}, 1092)
			require.Equal(t, writer, reader)
			require.True(t, reader.isAt(&next.Pose, next.Velocity, next.Asleep))
		}
	})
}

func TestALevelIsStoredOnce(t *testing.T) {
	level := func(ticks uint64) int {
		a := newArena(t, 0)
		for i := range uint64(1000) {
			half := fixed.One + fixed.Q(i*0x9e3779b9>>8&0xffff)
			_, err := a.World.Create(body.Def{Kind: body.Static, Position: geom.V(100+int(i)*5, 0, 0), UserData: i * 0x9e3779b97f4a7c15, Shapes: box(half, half, half)})
			require.NoError(t, err)
		}
		return len(record(t, a, ticks, nil, replay.KeyframeEvery(1)))
	}
	start := level(0)
	assert.Less(t, level(4)-start, start/20)
}

func TestRecordingAllocatesNothingBetweenKeyframes(t *testing.T) {
	a := newArena(t, 10)
	r, err := replay.NewRecorder(io.Discard, arenaHeader, a, replay.KeyframeEvery(0))
	require.NoError(t, err)
	a.Save(0)
	inputs := [][]byte{{kick}, {hurt}}
	play := func() {
		for range 60 {
			err = errors.Join(err, a.Step(inputs), r.Record(inputs))
		}
		err = errors.Join(err, a.Restore(0))
	}
	play()
	assert.Zero(t, testing.AllocsPerRun(2, play))
	require.NoError(t, err)
}

func TestAReplayWithoutATrackSaysSo(t *testing.T) {
	_, err := Watch(open(t, record(t, newArena(t, 1), 5, nil, replay.WithoutTrack())))
	require.ErrorIs(t, err, replay.ErrNoTrack)
}

var update = flag.Bool("update", false, "write the stored replay of a new format")

// The stored replay outlives the simulation revision, and any change to the arena.
func TestAStoredReplayStillOpens(t *testing.T) {
	const path = "testdata/version1.replay"
	if _, err := os.Stat(path); *update && err != nil {
		require.NoError(t, os.WriteFile(path, record(t, newArena(t, 2), 45, nil, replay.KeyframeEvery(20)), 0o644))
	}
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	w := watch(t, file)
	require.NoError(t, w.SeekTick(35))
	var state struct{ Players []struct{ Health int64 } }
	require.NoError(t, w.State(&state))
	assert.EqualValues(t, 99, state.Players[0].Health)
	assert.Equal(t, [][]byte{{0, hurt}}, w.Events())
	crate, found := w.Body(6<<32 | 1)
	require.True(t, found)
	assert.InDelta(t, 0.5, crate.Position.Y.Float64(), 0.01)
	assert.Equal(t, geom.Box(fixed.One/2, fixed.One/2, fixed.One/2), crate.Shapes[0].Geometry)

	keyframe, err := open(t, file).Keyframe(40)
	require.NoError(t, err)
	a := newArena(t, 0)
	require.NoError(t, a.Decode(keyframe))
	assert.EqualValues(t, 99, a.Players[0].Health)
	assert.True(t, a.World.Has(world.BodyID(6<<32|1)))
}

// forger writes any bytes as a track.
type forger struct {
	*Game
	key, frame []byte
}

func (f *forger) NewTracker() replay.Tracker    { return f }
func (f *forger) Capture(int)                   {}
func (f *forger) AppendFrame(dst []byte) []byte { return append(dst, f.frame...) }
func (f *forger) AppendKey(dst []byte) []byte   { return append(dst, f.key...) }

func FuzzWatch(f *testing.F) {
	a := newArena(f, 2)
	tracker := a.NewTracker()
	for action := range actions {
		key := tracker.AppendKey(nil)
		require.NoError(f, a.Step([][]byte{{action}}))
		tracker.Capture(0)
		f.Add(key, tracker.AppendFrame(nil))
	}
	f.Fuzz(func(t *testing.T, key, frame []byte) {
		var file bytes.Buffer
		r, err := replay.NewRecorder(&file, replay.Header{TickRate: 60}, &forger{plain(t, new(turn)), key, frame}, replay.KeyframeEvery(2))
		require.NoError(t, err)
		require.NoError(t, errors.Join(r.Record(nil), r.Record(nil), r.Record(nil), r.Close()))
		w, err := Watch(open(t, file.Bytes()))
		for more := err == nil; more; more, err = w.Next(), w.Err() {
			require.Empty(t, replay.Compare(replay.List(w), replay.List(w)), "names are unique")
		}
		require.True(t, err == nil || errors.Is(err, replay.ErrDamaged) || errors.Is(err, replay.ErrIncompatible), err)
	})
}
