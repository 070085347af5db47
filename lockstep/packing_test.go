package lockstep

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestEntriesSurvivePackingFromAnyOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sender, receiver := newStream(), newStream()
		size := rapid.IntRange(0, MaxInputBytes).Draw(t, "size")
		data := make([]byte, size)
		for range rapid.IntRange(1, 60).Draw(t, "ticks") {
			if size > 0 && rapid.Bool().Draw(t, "changes") {
				data[rapid.IntRange(0, size-1).Draw(t, "at")] = rapid.Byte().Draw(t, "to")
			}
			entry := appendEntry(nil, statusPresent, data)
			sender.add(rapid.SampledFrom([][]byte{entry, entry, entry, append(entry, 7, 7), nil, {statusLeft}}).Draw(t, "entry"))
		}
		var q unpacker
		for receiver.next < sender.next {
			first := rapid.Int64Range(max(1, receiver.next-3), receiver.next).Draw(t, "first")
			packed, end := sender.pack(nil, first, sender.next, rapid.IntRange(0, 400).Draw(t, "share"), 1000)
			r := reader{data: packed}
			q.unpack(&r, &receiver, first, end, never, func(entry []byte) error { receiver.add(entry); return nil })
			require.NoError(t, r.finish())
			require.GreaterOrEqual(t, receiver.next, end)
		}
		for tick := range sender.next {
			require.Equal(t, sender.at(tick), receiver.at(tick))
		}
	})
}

type everything struct {
	Flag  bool
	Small int8
	Big   int64
	Count uint32
	Text  string
	Grid  [2][2]uint8
	Path  []struct{ X, Y int32 }
}

func TestValuesSurviveEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := rapid.Make[everything]().Draw(t, "value")
		var got everything
		r := reader{data: appendValue(nil, reflect.ValueOf(sent))}
		readValue(&r, reflect.ValueOf(&got).Elem())
		require.NoError(t, r.finish())
		if len(sent.Path) == 0 {
			sent.Path = nil
		}
		require.Equal(t, sent, got)
	})
	assert.Len(t, appendValue(nil, reflect.ValueOf(everything{Big: -60})), 10)
}

func TestRegisteringAnUnsuitableTypeNamesTheField(t *testing.T) {
	type (
		inexact struct{ Path []struct{ X float64 } }
		wordy   struct{ N int }
		hidden  struct{ n int8 }
		tree    struct{ Kids []tree }
	)
	var r Registry
	panicOf := func(f func()) (value any) {
		defer func() { value = recover() }()
		f()
		return nil
	}
	assert.Contains(t, panicOf(func() { OnCommand(&r, func(int, inexact) {}) }), "inexact.Path[0].X has type float64")
	assert.Contains(t, panicOf(func() { OnCommand(&r, func(int, wordy) {}) }), "wordy.N has type int")
	assert.Contains(t, panicOf(func() { OnCommand(&r, func(_ int, h hidden) { _ = h.n }) }), "hidden.n is not exported")
	assert.Contains(t, panicOf(func() { OnMessage(&r, func(int, tree) {}) }), "tree.Kids[0] contains itself")
	assert.Nil(t, panicOf(func() { OnMessage(&r, func(int, inexact) {}) }))
	assert.Contains(t, panicOf(func() { OnMessage(&r, func(int, inexact) {}) }), "registered twice")
}

// A replay's inputs are untrusted: whatever runs must be a value that could have been sent.
func FuzzInputs(f *testing.F) {
	f.Add(appendValue([]byte{2<<2 | statusJoined, 1, 2, 0}, reflect.ValueOf(everything{Text: "hi", Big: 1 << 40})))
	f.Add([]byte{255})
	f.Fuzz(func(t *testing.T, input []byte) {
		var r Registry
		OnCommand(&r, func(_ int, e everything) {
			assert.Less(t, len(appendValue(nil, reflect.ValueOf(e))), len(input))
		})
		_ = r.Run([][]byte{input})
		assert.LessOrEqual(t, len(ReadInput(input).Data), MaxInputBytes)
	})
}
