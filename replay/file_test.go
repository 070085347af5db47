package replay

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mapped is a mixer with a level that never changes, and a track of its values.
type mapped struct {
	mixer
	steps int
	held  []uint64
	last  uint64
}

var level = bytes.Repeat([]byte("a wall, a floor, "), 20)

func (m *mapped) Step(inputs [][]byte) error { m.steps++; return m.mixer.Step(inputs) }
func (m *mapped) Encode(dst []byte) []byte   { return append(m.mixer.Encode(dst), level...) }
func (m *mapped) Decode(data []byte) error   { return m.mixer.Decode(bytes.TrimSuffix(data, level)) }
func (m *mapped) NewTracker() Tracker        { m.last = m.value; return m }
func (m *mapped) Capture(n int)              { m.held = append(m.held[:n], m.value) }
func (m *mapped) AppendKey(dst []byte) []byte {
	return append(order.AppendUint64(dst, m.last), level...)
}
func (m *mapped) AppendFrame(dst []byte) []byte {
	m.last, m.held = m.held[0], m.held[1:]
	return order.AppendUint64(dst, m.last)
}

// recordMapped returns 65 ticks and each one's value. At the tick odd, if any, Ann's input has an extra byte.
func recordMapped(t testing.TB, odd int, extra byte) (file []byte, values []uint64) {
	var buffer bytes.Buffer
	sim := new(mapped)
	r, err := NewRecorder(&buffer, testHeader, sim, KeyframeEvery(25))
	require.NoError(t, err)
	values = []uint64{0}
	for tick := 1; tick <= 65; tick++ {
		inputs := testInputs(tick)
		if tick == odd {
			inputs[0] = slices.Insert(inputs[0], int(extra), 0xff)
		}
		require.NoError(t, errors.Join(sim.Step(inputs), r.Record(inputs)))
		values = append(values, sim.value)
	}
	require.NoError(t, r.Close())
	return buffer.Bytes(), values
}

func open(file []byte) (*File, error) { return Open(bytes.NewReader(file), int64(len(file))) }

func TestEveryCutOpensAndSeeks(t *testing.T) {
	file, values := recordMapped(t, 0, 0)
	for size := len(file); size > 0; size -= 7 {
		want, wantErr := Verify(bytes.NewReader(file[:size]), testHeader.Game, new(mapped))
		f, err := open(file[:size])
		if wantErr != nil {
			require.Equal(t, wantErr, err)
			continue
		}
		require.NoError(t, err)
		require.Equal(t, want, Result{f.LastTick(), values[f.LastTick()], f.Cut()})
		sim := new(mapped)
		s, err := f.Play(testHeader.Game, sim)
		require.NoError(t, err)
		for _, tick := range []uint64{want.Tick, want.Tick / 2, 0, want.Tick} {
			require.NoError(t, s.SeekTick(tick))
			require.Equal(t, values[tick], sim.value)
			require.Equal(t, tick < want.Tick, s.Next())
		}
		require.Equal(t, want, s.Result())
		require.ErrorContains(t, s.SeekTick(want.Tick+1), "outside the replay")
	}
}

func TestSeekingStepsNoMoreThanItMust(t *testing.T) {
	file, _ := recordMapped(t, 0, 0)
	f, err := open(file)
	require.NoError(t, err)
	assert.Equal(t, []uint64{0, 25, 50}, f.Keyframes())
	sim := new(mapped)
	s, err := f.Play(testHeader.Game, sim)
	require.NoError(t, err)
	for _, c := range []struct{ tick, steps int }{{53, 3}, {55, 2}, {55, 0}, {49, 24}, {50, 0}, {1, 1}} {
		sim.steps = 0
		require.NoError(t, s.SeekTick(uint64(c.tick)))
		assert.Equal(t, c.steps, sim.steps, "tick %d", c.tick)
	}
	_, err = f.Keyframe(26)
	require.ErrorContains(t, err, "not a keyframe")
}

func readTrack(f *File, visit func(tick uint64, data []byte, isKey bool)) error {
	track, err := f.Track()
	for err == nil {
		var data []byte
		var isKey bool
		if data, isKey, err = track.Next(); err == nil {
			visit(track.Tick(), data, isKey)
		}
	}
	return err
}

func TestTrackGivesBackEveryFrameAndKey(t *testing.T) {
	file, values := recordMapped(t, 0, 0)
	f, err := open(file)
	require.NoError(t, err)
	frames, keys := []uint64{0}, []uint64(nil)
	require.ErrorIs(t, readTrack(f, func(tick uint64, data []byte, isKey bool) {
		if isKey {
			keys = append(keys, tick)
			require.Equal(t, append(order.AppendUint64(nil, values[tick]), level...), data)
		} else {
			frames = append(frames, order.Uint64(data))
		}
	}), io.EOF)
	assert.Equal(t, values, frames)
	assert.Equal(t, f.Keyframes(), keys)
}

func TestHoldAndConfirmMustKeepOrder(t *testing.T) {
	for cause, misuse := range map[string]func(*Recorder) error{
		"tick 1 cannot be confirmed": func(r *Recorder) error { return r.Confirm(testInputs(1)) },
		"tick 3 cannot be held":      func(r *Recorder) error { return errors.Join(r.Hold(1), r.Hold(3)) },
		"tick 1 cannot be held":      func(r *Recorder) error { return errors.Join(r.Record(testInputs(1)), r.Hold(1)) },
		"tick 4097 is over 4096 ahead": func(r *Recorder) (err error) {
			for tick := uint64(1); err == nil; tick++ {
				err = r.Hold(tick)
			}
			return err
		},
	} {
		r, err := NewRecorder(io.Discard, testHeader, new(mixer))
		require.NoError(t, err)
		require.ErrorContains(t, misuse(r), cause)
	}
}

func TestDivergeFindsInputsAndStates(t *testing.T) {
	diverge := func(odd int, extra byte) Divergence {
		fileA, _ := recordMapped(t, 0, 0)
		fileB, _ := recordMapped(t, odd, extra)
		a, errA := open(fileA)
		b, errB := open(fileB)
		require.NoError(t, errors.Join(errA, errB))
		d, err := Diverge(a, b)
		require.NoError(t, err)
		return d
	}
	same, harmless, telling := diverge(0, 0), diverge(33, 1), diverge(33, 0)
	assert.Equal(t, Divergence{Last: 65, Tick: 65, HashA: same.HashA, HashB: same.HashA}, same)
	assert.Equal(t, harmless.HashA, harmless.HashB)
	assert.Equal(t, []Difference{{"player 0's input", "[21 00]", "[21 ff 00]"}}, harmless.Inputs)
	assert.NotEqual(t, telling.HashA, telling.HashB)
	assert.Equal(t, []uint64{33, 33, 33}, []uint64{harmless.InputTick, telling.InputTick, telling.Tick})
}

func TestCompareKeepsTheOrderOfBothListings(t *testing.T) {
	differences := Compare([]Field{{"a", "1"}, {"b", "2"}, {"d", "4"}}, []Field{{"a", "1"}, {"c", "3"}, {"d", "5"}, {"e", "6"}})
	assert.Equal(t, []Difference{{"b", "2", ""}, {"c", "", "3"}, {"d", "4", "5"}, {"e", "", "6"}}, differences)
	assert.Equal(t, "b: 2 against absent", differences[0].String())
}

// FuzzOpen replaces one chunk, and reseals the file to get past the checksums.
func FuzzOpen(f *testing.F) {
	file, _ := recordMapped(f, 0, 0)
	chunks := split(f, file)
	for i, c := range chunks {
		f.Add(uint8(i), byte(c.kind), uint32(c.tick), c.payload)
	}
	sound, err := open(file)
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, index, kind uint8, tick uint32, payload []byte) {
		altered := slices.Clone(chunks)
		altered[int(index)%len(chunks)] = testChunk{
			kind: chunkKind(kind), tick: uint64(tick), payload: payload[:min(uint64(len(payload)), chunkKind(kind).maxPayload())],
		}
		opened, err := open(reseal(t, altered))
		if err != nil {
			return
		}
		require.Error(t, readTrack(opened, func(tick uint64, _ []byte, _ bool) { require.LessOrEqual(t, tick, opened.LastTick()) }))
		if d, err := Diverge(sound, opened); err == nil {
			require.LessOrEqual(t, d.Tick, opened.LastTick())
		}
		sim := new(mapped)
		if s, err := opened.Play(testHeader.Game, sim); err == nil && s.SeekTick(opened.LastTick()) == nil {
			require.Equal(t, Result{Tick: opened.LastTick(), Hash: sim.value}, s.Result())
		}
	})
}

// laden is a mixer whose encoding has so many bytes.
type laden struct {
	mixer
	size int
}

func (l *laden) Encode(dst []byte) []byte { return append(dst, make([]byte, l.size)...) }

func TestKeyframesOfALargeStateAreFurtherApart(t *testing.T) {
	for _, ahead := range []uint64{0, 300} {
		var file bytes.Buffer
		sim := &laden{size: 900 << 10}
		r, err := NewRecorder(&file, testHeader, sim)
		require.NoError(t, err)
		for tick := uint64(1); tick <= 2400+ahead; tick++ {
			if size, changes := map[uint64]int{300: 2 << 20, 1500: 10}[tick]; changes {
				sim.size = size
			}
			if require.NoError(t, r.Hold(tick)); tick > ahead {
				require.NoError(t, r.Confirm(testInputs(0)))
			}
		}
		require.NoError(t, r.Close())
		f, err := Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
		require.NoError(t, err)
		assert.Equal(t, []uint64{0, 240, 480, 960, 1920, 2160, 2400}, f.Keyframes())
	}
}
