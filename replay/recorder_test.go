package replay

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestPlaybackReturnsWhatWasRecorded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringN(0, 20, MaxTextBytes)
		header := Header{
			Game:      Game{text.Draw(t, "name"), text.Draw(t, "version"), text.Draw(t, "content"), rapid.Uint32().Draw(t, "revision")},
			TickRate:  rapid.IntRange(1, 12).Draw(t, "rate"),
			Players:   append([]string{}, rapid.SliceOfN(text, 0, 4).Draw(t, "players")...),
			StartTick: rapid.Uint64Range(0, MaxTick-100).Draw(t, "start"),
		}
		n := len(header.Players)
		ticks := rapid.SliceOfN(rapid.SliceOfN(rapid.SliceOfN(rapid.Byte(), 0, 6), n, n), 0, 100).Draw(t, "inputs")
		var file bytes.Buffer
		sim := &mixer{value: rapid.Uint64().Draw(t, "seed")}
		r, err := NewRecorder(&file, header, sim)
		require.NoError(t, err)
		for _, inputs := range ticks {
			require.NoError(t, errors.Join(sim.Step(inputs), r.Record(inputs)))
			if rapid.Bool().Draw(t, "flush") {
				require.NoError(t, r.Flush())
			}
		}
		require.NoError(t, r.Close())

		read, err := ReadHeader(bytes.NewReader(file.Bytes()))
		require.NoError(t, err)
		require.Equal(t, header, read)
		p, err := Play(iotest.OneByteReader(&file), header.Game, new(mixer))
		require.NoError(t, err)
		require.Equal(t, header, p.Header())
		for _, inputs := range ticks {
			require.True(t, p.Next())
			for i := range inputs {
				require.Equal(t, string(inputs[i]), string(p.Inputs()[i]))
			}
		}
		require.False(t, p.Next())
		require.NoError(t, p.Err())
		require.Equal(t, Result{Tick: header.StartTick + uint64(len(ticks)), Hash: sim.value}, p.Result())
	})
}

func TestCrashLosesUnderASecond(t *testing.T) {
	var file bytes.Buffer
	sim := new(mixer)
	r, err := NewRecorder(&file, testHeader, sim)
	require.NoError(t, err)
	for tick := 1; tick <= 65; tick++ {
		require.NoError(t, errors.Join(sim.Step(testInputs(tick)), r.Record(testInputs(tick))))
		result, err := verify(file.Bytes())
		require.NoError(t, err)
		assert.True(t, result.Cut)
		assert.EqualValues(t, tick-tick%testHeader.TickRate, result.Tick)
	}
}

// smallDisk is full once, and then has room again.
type smallDisk struct {
	bytes.Buffer
	room int
}

var errDiskFull = errors.New("disk full")

func (d *smallDisk) Write(p []byte) (int, error) {
	n, _ := d.Buffer.Write(p[:min(len(p), d.room)])
	if d.room -= n; n < len(p) {
		d.room = 1 << 20
		return n, errDiskFull
	}
	return n, nil
}

func TestFullDiskIsReportedAndKeepsWhatWasWritten(t *testing.T) {
	_, err := NewRecorder(&smallDisk{room: 100}, testHeader, new(mixer))
	require.ErrorIs(t, err, errDiskFull)

	disk, sim := &smallDisk{room: 700}, new(mixer)
	r, err := NewRecorder(disk, testHeader, sim)
	require.NoError(t, err)
	tick := 0
	for err == nil {
		tick++
		err = errors.Join(sim.Step(testInputs(tick)), r.Record(testInputs(tick)))
	}
	require.ErrorIs(t, err, errDiskFull)
	require.ErrorIs(t, r.Record(testInputs(0)), errDiskFull)
	require.ErrorIs(t, r.Close(), errDiskFull)
	assert.Equal(t, 700, disk.Len())

	result, err := verify(disk.Bytes())
	require.NoError(t, err)
	assert.True(t, result.Cut)
	assert.EqualValues(t, tick-testHeader.TickRate, result.Tick)
}

func TestRecorderRefusesBadHeaders(t *testing.T) {
	for cause, change := range map[string]func(*Header){
		"tick rate is 0":    func(h *Header) { h.TickRate = 0 },
		"tick rate is 1001": func(h *Header) { h.TickRate = MaxTickRate + 1 },
		"65 players":        func(h *Header) { h.Players = make([]string, MaxPlayers+1) },
		"over 256 bytes":    func(h *Header) { h.Game.Name = strings.Repeat("x", MaxTextBytes+1) },
		"tick 4294967296":   func(h *Header) { h.StartTick = MaxTick + 1 },
	} {
		header := testHeader
		change(&header)
		_, err := NewRecorder(io.Discard, header, new(mixer))
		require.ErrorIs(t, err, ErrLimit)
		require.ErrorContains(t, err, cause)
	}
}

func TestRecorderKeepsTheTicksBeforeABadOne(t *testing.T) {
	largest := make([]byte, MaxInputBytes)
	for cause, bad := range map[string][][]byte{"1 inputs for 2 players": {nil}, "take 16777217 bytes": {largest, {0}}} {
		var file bytes.Buffer
		sim := new(mixer)
		r, err := NewRecorder(&file, testHeader, sim)
		require.NoError(t, err)
		for _, inputs := range [][][]byte{{largest[:ticksChunkBytes-10], nil}, {largest, nil}, testInputs(3)} {
			require.NoError(t, errors.Join(sim.Step(inputs), r.Record(inputs)))
		}
		require.ErrorContains(t, r.Record(bad), cause)
		require.ErrorContains(t, r.Close(), cause)
		result, err := verify(file.Bytes())
		require.NoError(t, err)
		assert.Equal(t, Result{Tick: 3, Hash: sim.value, Cut: true}, result)
	}
}

func TestRecordAfterCloseFails(t *testing.T) {
	r, err := NewRecorder(io.Discard, testHeader, new(mixer))
	require.NoError(t, err)
	require.NoError(t, r.Close())
	require.ErrorIs(t, r.Record(testInputs(1)), errClosed)
}

func TestRecordAllocatesNothing(t *testing.T) {
	sim, inputs := new(mixer), testInputs(1)
	r, err := NewRecorder(io.Discard, testHeader, sim, KeyframeEvery(50))
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		for range 20 * testHeader.TickRate { // spans chunks and keyframes
			err = errors.Join(err, sim.Step(inputs), r.Record(inputs))
		}
	}))
	require.NoError(t, err)
}

func BenchmarkRecord(b *testing.B) {
	header, sim, inputs := testHeader, new(mixer), [][]byte{{1, 2, 3, 4}, {5, 6, 7, 8}}
	header.TickRate = 60
	r, err := NewRecorder(io.Discard, header, sim)
	require.NoError(b, err)
	b.ReportAllocs()
	for b.Loop() {
		if err := errors.Join(sim.Step(inputs), r.Record(inputs)); err != nil {
			b.Fatal(err)
		}
	}
}
