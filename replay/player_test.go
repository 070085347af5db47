package replay

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"
)

// Where the chunks of a 65-tick test replay lie: H S T T T T T S T T E.
const (
	startAt     = 1
	ticks21To30 = 4
	keyframeAt  = 7
	endAt       = 10
)

func TestVerifyNamesTheFirstTickThatDiffers(t *testing.T) {
	const hashesOf24, inputsOf24 = 3 * tickHashBytes, 10*tickHashBytes + 3*4
	for name, c := range map[string]struct {
		chunk, offset int
		tick          uint64
		part          Part
	}{
		"state hash":              {ticks21To30, hashesOf24, 24, StateHash},
		"input hash":              {ticks21To30, hashesOf24 + stateHashBytes, 24, InputHash},
		"input":                   {ticks21To30, inputsOf24 + 1, 24, InputHash},
		"input without an effect": {ticks21To30, inputsOf24 + 2, 24, InputHash},
		"starting hash":           {startAt, 0, 0, StateHash},
		"starting state":          {startAt, stateHashBytes, 0, StateHash},
		"keyframe hash":           {keyframeAt, 0, 50, Keyframe},
		"keyframe state":          {keyframeAt, stateHashBytes, 50, Keyframe},
	} {
		t.Run(name, func(t *testing.T) {
			chunks := split(t, record(t, 1, 65))
			chunks[c.chunk].payload[c.offset] ^= 1
			_, err := verify(reseal(t, chunks))
			var mismatch *MismatchError
			require.ErrorAs(t, err, &mismatch)
			assert.Equal(t, c.tick, mismatch.Tick)
			assert.Equal(t, c.part, mismatch.Part)
		})
	}
}

func TestKeyframeCannotSlipStateIn(t *testing.T) {
	chunks := split(t, record(t, 1, 65))
	chunks[keyframeAt].payload[stateHashBytes+8] = 9
	sim := new(mixer)
	result, err := Verify(bytes.NewReader(reseal(t, chunks)), testHeader.Game, sim)
	require.NoError(t, err)
	assert.EqualValues(t, 65, result.Tick)
	assert.Zero(t, sim.unhashed)
}

func TestEveryDamagedByteIsRefused(t *testing.T) {
	file := record(t, 1, 65)
	for i := range file {
		damaged := bytes.Clone(file)
		damaged[i] ^= 1 << (i % 8)
		want := ErrDamaged
		if i < len(signature) {
			want = ErrNotReplay
		} else if i < preambleBytes {
			want = ErrIncompatible
		}
		_, err := verify(damaged)
		require.ErrorIs(t, err, want, "byte %d", i)
	}
}

func TestEveryCutPlaysToTheLastWholeChunk(t *testing.T) {
	file := record(t, 1, 65)
	size, chunks := preambleBytes, split(t, file)
	for i, c := range chunks {
		for range c.stored {
			result, err := verify(file[:size])
			if i <= startAt {
				require.ErrorIs(t, err, ErrDamaged)
				require.ErrorContains(t, err, "cut short")
			} else {
				require.NoError(t, err)
				require.True(t, result.Cut)
				require.Equal(t, chunks[i-1].tick, result.Tick)
			}
			size++
		}
	}
	_, err := verify(file[:3])
	require.ErrorContains(t, err, "cut short")
	_, err = verify(nil)
	require.ErrorContains(t, err, "empty")
}

func TestMovedChunksAreRefused(t *testing.T) {
	file := record(t, 1, 65)
	c, other := split(t, file), split(t, record(t, 2, 65))
	for name, chunks := range map[string][]testChunk{
		"missing":  slices.Concat(c[:3], c[4:]),
		"repeated": slices.Concat(c[:4], c[3:]),
		"swapped":  slices.Concat(c[:3], c[4:5], c[3:4], c[5:]),
		"spliced":  slices.Concat(c[:3], other[3:]),
		"no tail":  slices.Concat(c[:3], c[endAt:]),
	} {
		moved := bytes.Clone(file[:preambleBytes])
		for _, chunk := range chunks {
			moved = append(moved, chunk.stored...)
		}
		_, err := verify(moved)
		require.ErrorIs(t, err, ErrDamaged, name)
		require.ErrorContains(t, err, "missing, reordered or from another file", name)
	}
	_, err := verify(slices.Concat(file, file))
	require.ErrorContains(t, err, "more data follows")
}

func TestMalformedChunksAreRefused(t *testing.T) {
	for cause, change := range map[string]func(c []testChunk){
		"is not the header":         func(c []testChunk) { c[0].kind = stateChunk },
		"too short for a header":    func(c []testChunk) { c[0].payload = c[0].payload[:12] },
		"too long for a header":     func(c []testChunk) { c[0].payload = append(c[0].payload, 0) },
		"is not the starting state": func(c []testChunk) { c[startAt].kind = deltaChunk },
		"too short for a state":     func(c []testChunk) { c[startAt].payload = nil },
		"a mixer takes 9 bytes":     func(c []testChunk) { c[keyframeAt].payload = c[keyframeAt].payload[:9] },
		"for tick 51 but follows":   func(c []testChunk) { c[keyframeAt].tick++ },
		"unexpected kind 'X'":       func(c []testChunk) { c[keyframeAt].kind = 'X' },
		"the ticks from 21 to 20":   func(c []testChunk) { c[ticks21To30].tick = 20 },
		"the ticks from 21 to 9999": func(c []testChunk) { c[ticks21To30].tick = 9999 },
		"lacks an input of tick 30": func(c []testChunk) { c[ticks21To30].payload = c[ticks21To30].payload[:159] },
		"more inputs than ticks":    func(c []testChunk) { c[ticks21To30].payload = append(c[ticks21To30].payload, 0) },
	} {
		chunks := split(t, record(t, 1, 65))
		change(chunks)
		_, err := verify(reseal(t, chunks))
		require.ErrorContains(t, err, cause)
	}
}

func TestOptionalChunksArePassedOver(t *testing.T) {
	file := record(t, 1, 65)
	var chunks []testChunk
	for _, c := range split(t, file) {
		if chunks = append(chunks, c); c.kind != endChunk {
			chunks = append(chunks, testChunk{kind: 'm', tick: c.tick, payload: []byte("motion")})
		}
	}
	want, err := verify(file)
	require.NoError(t, err)
	got, err := verify(reseal(t, chunks))
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestAnotherGameIsRefusedByName(t *testing.T) {
	for cause, change := range map[string]func(*Game){
		`the game "mixer", and this program has "chess"`: func(g *Game) { g.Name, g.Revision = "chess", 8 },
		`game version "1.0", and this program has "2"`:   func(g *Game) { g.Version = "2" },
		`simulation revision 7, and this program has 8`:  func(g *Game) { g.Revision = 8 },
		`game content "c0ffee"`:                          func(g *Game) { g.Content = "" },
	} {
		game := testHeader.Game
		change(&game)
		_, err := Verify(bytes.NewReader(record(t, 1, 5)), game, new(mixer))
		require.ErrorIs(t, err, ErrIncompatible)
		require.ErrorContains(t, err, cause)
	}
}

func TestCompressionBombsAreRefused(t *testing.T) {
	file := record(t, 1, 0)
	header := split(t, file)[0].stored
	_, link, _ := parseFrame(header)
	// A zstd frame of unstated size, in which each 4 bytes expand to 128 KiB of zeros: 4 GiB in all.
	body := slices.Concat([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, 0x50}, bytes.Repeat([]byte{2, 0, 0x10, 0}, 1<<15), []byte{1, 0, 0})
	for cause, stated := range map[string]uint32{
		"holds 4294967295 bytes, over": 1<<32 - 1,
		"size exceeds":                 1 << 20,
		"larger than its contents":     17,
	} {
		f := frame{kind: stateChunk, bodyBytes: uint32(len(body)), payloadBytes: stated, bodySum: xxh3.Hash(body), previous: link}
		stored := make([]byte, frameBytes)
		f.put(stored)
		_, err := verify(slices.Concat(file[:preambleBytes], header, stored, body))
		require.ErrorContains(t, err, cause)
	}
}

func TestErrorsOfTheReaderAndTheGameAreNotEndings(t *testing.T) {
	file, failure := record(t, 1, 65), errors.New("bad sector")
	_, err := Verify(io.MultiReader(bytes.NewReader(file[:500]), iotest.ErrReader(failure)), testHeader.Game, new(mixer))
	require.ErrorIs(t, err, failure)

	var illegal bytes.Buffer
	r, err := NewRecorder(&illegal, testHeader, new(mixer))
	require.NoError(t, err)
	require.NoError(t, errors.Join(r.Record([][]byte{[]byte("illegal"), nil}), r.Close()))
	_, err = verify(illegal.Bytes())
	require.ErrorContains(t, err, "refused the inputs of tick 1")
}

func TestFormatVersion1StillPlays(t *testing.T) {
	file, err := os.ReadFile("testdata/version1.replay")
	require.NoError(t, err)
	got, err := verify(file)
	require.NoError(t, err)
	want, err := verify(record(t, 1, 65))
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

// FuzzVerify tries its bytes as a whole file and, to get past the checksums, as one chunk's payload.
func FuzzVerify(f *testing.F) {
	file := record(f, 1, 65)
	chunks := split(f, file)
	f.Add(file, uint8(0))
	for i, c := range chunks[:endAt] {
		f.Add(c.payload, uint8(i))
	}
	want, err := verify(file)
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, data []byte, index uint8) {
		sim := new(mixer)
		if result, err := Verify(bytes.NewReader(data), testHeader.Game, sim); err == nil {
			require.Equal(t, sim.Hash(), result.Hash)
		}
		altered := slices.Clone(chunks)
		c := &altered[int(index)%endAt]
		c.payload = data[:min(uint64(len(data)), c.kind.maxPayload())]
		if result, err := verify(reseal(t, altered)); err == nil {
			require.Equal(t, want, result)
		}
	})
}
