package bitset_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/internal/bitset"
)

func ExampleSet() {
	var s bitset.Set
	s.Put(5000, true)
	s.Put(3, true)
	fmt.Println(s.AppendTo(nil))
	// Output: [3 5000]
}

func TestSetMatchesAMap(t *testing.T) {
	// These cluster at the ends of words and of summary words.
	members := rapid.Custom(func(t *rapid.T) uint32 {
		return rapid.SampledFrom([]uint32{0, 62, 4094, 8190, 300_000}).Draw(t, "near") + rapid.Uint32Range(0, 4).Draw(t, "offset")
	})
	rapid.Check(t, func(t *rapid.T) {
		var s bitset.Set
		model := map[uint32]bool{}
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				i := members.Draw(t, "i")
				s.Put(i, true)
				model[i] = true
			},
			"remove": func(t *rapid.T) {
				i := members.Draw(t, "i")
				s.Put(i, false)
				delete(model, i)
			},
			"": func(t *rapid.T) {
				want, i := slices.Sorted(maps.Keys(model)), members.Draw(t, "i")
				require.Equal(t, want, s.AppendTo(nil))
				require.Equal(t, model[i], s.Has(i))
				first, found := s.First()
				require.Equal(t, len(want) > 0, found)
				if found {
					require.Equal(t, want[0], first)
				}
			},
		})
	})
}

func TestRemovingMakesRoom(t *testing.T) {
	var s bitset.Set
	s.Put(1_000_000, false)
	next := uint32(0)
	require.Zero(t, testing.AllocsPerRun(1, func() {
		next += 500_000
		s.Put(next, true)
	}))
}
