package journal_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/internal/journal"
)

func ExampleTable() {
	table := journal.New[int32](0)
	table.Grow(100)
	var saved journal.Copy[int32]
	table.Save(&saved)
	*table.Edit(42) = 7
	fmt.Println(table.Restore(&saved, nil), table.Rows[42])
	// Output: [42] 0
}

// model is the value of a table.
type model [24]int64

func (m model) table(salt uint32) *journal.Table[int64] {
	table := journal.New[int64](salt)
	table.Grow(uint32(len(m)))
	for i := 1; i < len(m); i++ {
		*table.Edit(uint32(i)) = m[i]
	}
	return &table
}

func TestTablesAndCopiesMatchPlainArrays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tables, copies := [2]journal.Table[int64]{journal.New[int64](1), journal.New[int64](1)}, [3]journal.Copy[int64]{}
		now, saved := [2]model{}, [3]model{}
		anyTable, anyCopy := rapid.IntRange(0, 1), rapid.IntRange(0, 2)
		t.Repeat(map[string]func(*rapid.T){
			"edit": func(t *rapid.T) {
				i, row := anyTable.Draw(t, "table"), rapid.Uint32Range(1, uint32(len(model{}))-1).Draw(t, "row")
				now[i][row] = rapid.Int64Range(0, 3).Draw(t, "value")
				tables[i].Grow(row + 1)
				*tables[i].Edit(row) = now[i][row]
			},
			"save": func(t *rapid.T) {
				i, c := anyTable.Draw(t, "table"), anyCopy.Draw(t, "copy")
				tables[i].Save(&copies[c])
				saved[c] = now[i]
			},
			"restore": func(t *rapid.T) {
				i, c := anyTable.Draw(t, "table"), anyCopy.Draw(t, "copy")
				want := []uint32{0}
				for row := range now[i] {
					if now[i][row] != saved[c][row] {
						want = append(want, uint32(row))
					}
				}
				require.ElementsMatch(t, want, tables[i].Restore(&copies[c], []uint32{0}))
				now[i] = saved[c]
			},
			"hash": func(t *rapid.T) {
				i := anyTable.Draw(t, "table")
				require.Equal(t, now[i].table(1).Hash(), tables[i].Hash())
			},
			"": func(t *rapid.T) {
				for i := range tables {
					var got model
					used := tables[i].Used()
					copy(got[:], tables[i].Rows[:used])
					require.Equal(t, now[i], got)
					require.True(t, used == 1 || got[used-1] != 0)
				}
			},
		})
	})
}

func TestHashDependsOnValuePlaceAndSalt(t *testing.T) {
	hashes := []uint64{
		model{}.table(0).Hash(), model{0, 1}.table(0).Hash(), model{0, 1}.table(1).Hash(), model{0, 0, 1}.table(0).Hash(),
		model{0, 1, 2}.table(0).Hash(), model{0, 2, 1}.table(0).Hash(),
	}
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(hashes))), len(hashes))
}

// A row that is written behind the journal's back shows which rows are looked at.
func TestOnlyEditedRowsAreVisited(t *testing.T) {
	table := model{0, 1, 2}.table(0)
	var saved journal.Copy[int64]
	table.Save(&saved)
	hash := table.Hash()
	table.Rows[1] = 9
	table.Save(&saved)
	*table.Edit(2) = 9
	require.Equal(t, []uint32{2}, table.Restore(&saved, nil))
	require.Equal(t, hash, table.Hash())
	require.Empty(t, model{0, 1, 2}.table(0).Restore(&saved, nil))
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	table, changed := model{}.table(0), make([]uint32, 0, 1)
	var saved journal.Copy[int64]
	require.Zero(t, testing.AllocsPerRun(10, func() {
		table.Save(&saved)
		*table.Edit(3)++
		table.Hash()
		changed = table.Restore(&saved, changed[:0])
	}))
}

func TestLayoutIsLittleEndian(t *testing.T) {
	type record struct {
		A     int64
		B     [2]struct{ C, D uint32 }
		E, F  int32
		Count uint64
	}
	layout := journal.LayoutOf[record]()
	rapid.Check(t, func(t *rapid.T) {
		row := rapid.Make[record]().Draw(t, "row")
		want, err := binary.Append(nil, binary.LittleEndian, row)
		require.NoError(t, err)
		require.Equal(t, want, layout.Bytes(&row))
		var back record
		layout.Read(&back, want)
		require.Equal(t, row, back)
	})
}

func TestLayoutRefusesWhatIsNotPortable(t *testing.T) {
	type gap struct {
		A int32
		B int64
	}
	require.Panics(t, func() { journal.LayoutOf[gap]() })
	require.Panics(t, func() { journal.LayoutOf[int]() })
	require.Panics(t, func() { journal.LayoutOf[[2]float32]() })
	require.Panics(t, func() { journal.LayoutOf[*int32]() })
}

func TestChangedListsTheRowsSinceACursor(t *testing.T) {
	table, other := journal.New[int64](0), journal.New[int64](0)
	table.Grow(4)
	other.Grow(3)
	var cursor journal.Cursor
	var saved journal.Copy[int64]
	require.Equal(t, []uint32{1, 2, 3}, table.Changed(&cursor, nil))
	table.Save(&saved)
	for range 2 {
		require.Empty(t, table.Changed(&cursor, nil))
		*table.Edit(3) = 7
		require.Equal(t, []uint32{3}, table.Changed(&cursor, nil))
	}
	table.Restore(&saved, nil)
	require.Equal(t, []uint32{3}, table.Changed(&cursor, nil))
	require.Equal(t, []uint32{1, 2}, other.Changed(&cursor, nil))
}
