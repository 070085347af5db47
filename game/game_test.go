package game

import (
	"encoding/hex"
	"errors"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"
	"pgregory.net/rapid"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

var (
	_ replay.Rewindable = (*Game)(nil)
	_ replay.Describer  = (*Game)(nil)
	_ replay.Tracked    = (*Game)(nil)
)

func still([][]byte) error { return nil }

func plain[S any](t require.TestingT, state *S) *Game {
	g, err := New(state, nil, still)
	require.NoError(t, err)
	return g
}

type item struct {
	Worn  bool
	Count int64 // after padding, whose size depends on the CPU
	Tags  []uint16
}

type everything struct {
	A     int8
	B     uint32
	C     [3]int16
	Name  string
	At    geom.Vec3
	Mass  fixed.Wide
	ID    world.BodyID
	Grid  [2][]byte
	Pairs [2]item
	Items []item
	None  struct{}
}

func TestEveryValueSurvivesRestoreAndDecode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var state, decoded everything
		g, other := plain(t, &state), plain(t, &decoded)
		values := rapid.SliceOfN(rapid.Make[everything](), 1, 4).Draw(t, "values")
		for slot, value := range values {
			state = value
			g.Save(slot)
		}
		for _, slot := range rapid.SliceOfN(rapid.IntRange(0, len(values)-1), 1, 6).Draw(t, "slots") {
			before, hash, fields := g.Encode(nil), g.Hash(), replay.List(g)
			require.NoError(t, g.Restore(slot))
			require.Equal(t, values[slot], state)
			same := slices.Equal(before, g.Encode(nil))
			require.Equal(t, same, hash == g.Hash())
			require.Equal(t, same, replay.Compare(fields, replay.List(g)) == nil)
			require.NoError(t, other.Decode(g.Encode(nil)))
			require.Equal(t, values[slot], decoded)
		}
	})
}

func TestBytesAreTheSameOnEveryCPU(t *testing.T) {
	state := struct {
		Items  []item
		_      int
		hidden [2]int16
		Name   string
	}{Items: []item{{true, -2, []uint16{0x102}}, {}}, hidden: [2]int16{3, -4}, Name: "é"}
	g := plain(t, &state)
	const value = "03000000" + "01" + "feffffffffffffff" + "02000000" + "0201" + "00" + "0000000000000000" + "00000000" + "0300fcff" + "02000000c3a9"
	assert.Equal(t, value, hex.EncodeToString(g.stateBytes()))
	assert.Equal(t, "\x12\x03\x05Items\x10\x12\x03\x04Worn\x01\x05Count\x05\x04Tags\x10\x07\x06hidden\x11\x02\x03\x04Name\x0f", string(g.plan.Stored))
}

func refusal[T any]() error {
	type State struct{ Units [2]struct{ Bad []T } }
	_, err := New(new(State), nil, still)
	return err
}

func TestUnsafeFieldsAreRefusedByName(t *testing.T) {
	type tree struct{ Children []tree }
	type twins struct {
		A int32
		B int32 `carom:"A"`
	}
	for cause, err := range map[string]error{
		"float32 rounds": refusal[float32](), "float64 rounds": refusal[float64](), "complex64 rounds": refusal[complex64](),
		"int has a size": refusal[int](), "uint has a size": refusal[uint](), "uintptr has a size": refusal[uintptr](),
		"no fixed order": refusal[map[int32]int32](), "*int32 cannot": refusal[*int32](), "func() cannot": refusal[func()](),
		"chan bool cannot": refusal[chan bool](), "interface {} cannot": refusal[any](), "Pointer cannot": refusal[unsafe.Pointer](),
		"contains itself": refusal[tree](), "hold nothing": refusal[struct{}](), "no other field has": refusal[twins](),
		"takes over": refusal[[MaxStateBytes + 1]byte](),
	} {
		require.ErrorContains(t, err, cause)
		require.ErrorContains(t, err, ".Units[].Bad")
	}
	_, err := New(new(int32), nil, still)
	require.ErrorContains(t, err, "must be a struct")
	_, err = New(new(item), nil, nil)
	require.ErrorContains(t, err, "needs a state and a step")
}

func TestRestoreSharesNoMemory(t *testing.T) {
	level := []uint16{7, 8}
	state := struct{ Items []item }{[]item{{Tags: []uint16{1, 2}}, {Tags: []uint16{3, 4}}}}
	g := plain(t, &state)
	g.Save(0)
	for range 3 {
		// Deleting like this leaves two elements of the array with one slice.
		state.Items = append(state.Items[:0], state.Items[1:]...)
		require.NoError(t, g.Restore(0))
		require.Equal(t, []item{{Tags: []uint16{1, 2}}, {Tags: []uint16{3, 4}}}, state.Items)
		state.Items[1].Tags[0]++
		state.Items[0].Tags = level
		require.NoError(t, g.Restore(0))
		require.Equal(t, []uint16{7, 8}, level)
	}
	require.ErrorContains(t, g.Restore(1), "nothing was saved in slot 1")
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	state := everything{Name: "Ann", Items: []item{{Tags: []uint16{1}}}}
	w := newArena(t, 5).World
	var g *Game
	g, err := New(&state, w, func([][]byte) error {
		state.Items[0].Tags = append(state.Items[0].Tags, 2)
		g.Emit([]byte("tick"))
		w.Step()
		return nil
	})
	require.NoError(t, err)
	g.Save(0)
	rollBack := func() {
		for slot := 1; slot < 20; slot++ {
			err = errors.Join(err, g.Step(nil))
			g.Hash()
			g.Save(slot)
		}
		err = errors.Join(err, g.Restore(0))
	}
	rollBack()
	assert.Zero(t, testing.AllocsPerRun(3, rollBack))
	require.NoError(t, err)
}

func TestDecodeKeepsTheWorldAndContinuesBitForBit(t *testing.T) {
	a, b := newArena(t, 8), newArena(t, 20)
	b.Save(0)
	before := b.Hash()
	record(t, a, 50, nil)
	require.NoError(t, b.Decode(a.Encode(nil)))
	assert.EqualValues(t, 50, b.World.Tick())
	for tick := uint64(51); tick < 100; tick++ {
		require.NoError(t, errors.Join(a.Step(script(tick)), b.Step(script(tick))))
		require.Equal(t, a.Hash(), b.Hash())
		require.Equal(t, a.sight(t), b.sight(t))
	}
	require.NoError(t, b.Restore(0))
	assert.Equal(t, before, b.Hash())
}

func TestOtherVersionsOfAStateAreRead(t *testing.T) {
	type oldUnit struct {
		Mana   []int32
		Health int16
	}
	type newUnit struct {
		Life   int64 `carom:"Health"`
		Shield geom.Vec3
	}
	old := plain(t, &struct {
		Round  uint8
		Units  []oldUnit
		Scores [2]int32
		Keys   []int8
	}{200, []oldUnit{{[]int32{1}, -5}, {nil, 9}}, [2]int32{3, 4}, []int8{-1}}).Encode(nil)
	now := struct {
		Keys   [2]int32
		Scores []uint8
		Winner string
		Units  []newUnit
		Round  int32
	}{Winner: "stale"}
	require.NoError(t, plain(t, &now).Decode(old))
	assert.Equal(t, []any{[2]int32{-1, 0}, []uint8{3, 4}, "", []newUnit{{Life: -5}, {Life: 9}}, int32(200)},
		[]any{now.Keys, now.Scores, now.Winner, now.Units, now.Round})

	saved, err := Inspect(old)
	require.NoError(t, err)
	for cause, into := range map[string]any{
		"Round: the stored 200 does not fit in int8":           new(struct{ Round int8 }),
		"Units[].Health: the stored -5 does not fit in uint64": new(struct{ Units []struct{ Health uint64 } }),
		"Round: it was stored as uint8 and is now fixed.Q":     new(struct{ Round fixed.Q }),
		"Scores: the stored 2 elements do not fit in 1":        new(struct{ Scores [1]int32 }),
		"takes over": new(struct {
			Units []struct{ Big [MaxStateBytes/2 + 1]byte }
		}),
		"needs a pointer to a struct": now,
	} {
		require.ErrorContains(t, saved.State(into), cause)
	}
}

type turn struct{ Player uint8 }

func (t *turn) Validate() error {
	if t.Player > 1 {
		return errors.New("no such player")
	}
	return nil
}

func TestARefusedStateChangesNothing(t *testing.T) {
	a := newArena(t, 1)
	before, data := a.Hash(), newArena(t, 2).Encode(nil)
	for i := range data {
		require.Error(t, a.Decode(data[:i]))
		data[i] ^= 0x10
		require.Error(t, a.Decode(data), "byte %d", i)
		data[i] ^= 0x10
	}
	require.ErrorContains(t, a.Decode(plain(t, new(arenaState)).Encode(nil)), "it has no world")
	assert.Equal(t, before, a.Hash())

	state := turn{1}
	require.ErrorContains(t, plain(t, &state).Decode(plain(t, &turn{2}).Encode(nil)), "no such player")
	assert.Equal(t, turn{1}, state)
}

func TestOutlinesHoldAllOfAShapesGeometry(t *testing.T) {
	assert.Equal(t, 6, reflect.TypeFor[geom.Shape]().NumField(), "appendGeometry must store what geom.Shape has gained")
}

// FuzzDecode seals a schema and a value with a sound checksum, to get past it.
func FuzzDecode(f *testing.F) {
	for _, g := range []*Game{plain(f, &everything{Name: "x", Items: []item{{true, 1, []uint16{2}}}}), plain(f, new(item))} {
		f.Add(g.plan.Stored, g.stateBytes())
	}
	f.Fuzz(func(t *testing.T, schema, value []byte) {
		data := appendField(appendField(append([]byte(magic), formatVersion, 0), schema), value)
		data = order.AppendUint64(data, xxh3.Hash(data))
		if saved, err := Inspect(data); err == nil {
			require.Empty(t, replay.Compare(replay.List(saved), replay.List(saved)), "names are unique")
		}
		var first, second everything
		if g := plain(t, &first); g.Decode(data) == nil {
			require.NoError(t, plain(t, &second).Decode(g.Encode(nil)))
			require.Equal(t, first, second)
		}
	})
}
