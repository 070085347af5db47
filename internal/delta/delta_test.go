package delta

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func Example() {
	base := Base{Bytes: []byte("the level stays where it is; score 0")}
	change := base.Append(nil, []byte("the level stays where it is; score 1"))
	target, err := Apply(nil, base.Bytes, change, 100)
	fmt.Println(len(change), string(target), err)
	// Output: 5 the level stays where it is; score 1 <nil>
}

func TestAPieceIsFoundWhereverItMoves(t *testing.T) {
	level := make([]byte, 20_000)
	_, err := rand.NewChaCha8([32]byte{}).Read(level)
	require.NoError(t, err)
	base := Indexed(slices.Concat([]byte("before"), level, []byte("after")))
	for shift := range 300 {
		target := slices.Concat(make([]byte, shift), level, []byte("a longer ending"))
		change := base.Append(nil, target)
		assert.Less(t, len(change), shift+30)
		got, err := Apply(nil, base.Bytes, change, len(target))
		require.NoError(t, err)
		require.Equal(t, target, got)
		_, err = Apply(nil, base.Bytes, change, len(target)-1)
		require.ErrorIs(t, err, errTooLarge)
	}
}

// FuzzDelta takes its second bytes as a target, and then as a delta.
func FuzzDelta(f *testing.F) {
	f.Add(bytes.Repeat([]byte("abcdefg"), 20), bytes.Repeat([]byte("bcdefga"), 30))
	f.Add([]byte("base"), []byte{1, 'x', 1, 3})
	f.Fuzz(func(t *testing.T, base, other []byte) {
		for _, b := range []Base{{Bytes: base}, Indexed(base)} {
			got, err := Apply(nil, base, b.Append(nil, other), len(other))
			require.NoError(t, err)
			require.Equal(t, string(other), string(got))
		}
		got, _ := Apply(nil, base, other, 50)
		require.LessOrEqual(t, len(got), 50)
	})
}
