package fuzz

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"
	"pgregory.net/rapid"

	"github.com/carom/carom/fuzz/internal/script"
	"github.com/carom/carom/world"
)

// unsealed returns the encoding of a script's last state, without its checksum.
func unsealed(t require.TestingT, s script.Script) []byte {
	data := try(t, s).world.Encode(nil)
	return data[:len(data)-8]
}

func sealed(content []byte) []byte {
	return binary.LittleEndian.AppendUint64(slices.Clone(content), xxh3.Hash(content))
}

// checkDecode seals content with a good checksum. It must then be refused, or give a world like any other.
func checkDecode(t require.TestingT, content []byte) {
	w, err := world.Decode(sealed(content))
	if err != nil {
		return
	}
	for range 2 {
		twin, err := world.Decode(w.Encode(nil))
		require.NoError(t, err, "at tick %d", w.Tick())
		require.NoError(t, twin.SetKernel("portable"))
		calls := []script.Call{{Method: "Read", Target: script.Target{Body: 1}}, {Method: "Step"}}
		require.Equal(t, script.Play(w, calls), script.Play(twin, calls))
	}
}

func FuzzDecode(f *testing.F) {
	for seed := range 8 {
		f.Add(unsealed(f, scripts.Example(seed)))
	}
	f.Fuzz(func(t *testing.T, content []byte) { checkDecode(t, content) })
}

// Every field is one or two aligned words, so changing whole words reaches deeper than changing bytes.
func TestDamagedWorldsAreRefusedOrSound(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		content := unsealed(t, scripts.Draw(t, "script"))
		for _, seed := range rapid.SliceOf(rapid.Uint64()).Draw(t, "damage") {
			checkDecode(t, damaged(newDice(seed), content))
		}
	})
}

func damaged(d dice, content []byte) []byte {
	content = slices.Clone(content)
	word := func() []byte { return content[4*d.IntN(len(content)/4):] }
	for range 1 + d.IntN(2) {
		at := word()
		was := binary.LittleEndian.Uint32(at)
		binary.LittleEndian.PutUint32(at, choose(d, 0, was+1, was-1, -was, was^1<<d.IntN(32), d.Uint32(),
			math.MaxInt32, 1<<31, math.MaxUint32, binary.LittleEndian.Uint32(word())))
	}
	return content
}
