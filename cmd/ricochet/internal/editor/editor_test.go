package editor

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

var down = geom.V(0, -1, 0)

func vec(x, y, z string) geom.Vec3 {
	return geom.Vec3{X: fixed.MustParse(x), Y: fixed.MustParse(y), Z: fixed.MustParse(z)}
}

func Example() {
	e, _ := New(Starter())
	face, _ := e.Pick(vec("1.1", "10", "-0.4"), down)
	block := e.Snap(arena.NewBlock(arena.Loose), face)
	fmt.Println(e.Add(block), block.Position, e.Problem())
	// Output: <nil> {1 0.5 -0.5} <nil>
}

func place(t *testing.T, e *Editor, code arena.Code, from, direction geom.Vec3) arena.Block {
	t.Helper()
	face, ok := e.Pick(from, direction)
	require.True(t, ok)
	block := e.Snap(arena.NewBlock(code), face)
	require.NoError(t, e.Add(block))
	return block
}

func started(t *testing.T) *Editor {
	t.Helper()
	e, err := New(Starter())
	require.NoError(t, err)
	require.NoError(t, e.Problem())
	return e
}

func TestBlocksSnapAlongTheNormal(t *testing.T) {
	e := started(t)
	place(t, e, arena.Solid, geom.V(0, 9, 0), down)
	assert.Equal(t, vec("0", "1.5", "0"), place(t, e, arena.Solid, vec("0.4", "9", "0.3"), down).Position)
	assert.Equal(t, vec("-1", "0.5", "0"), place(t, e, arena.Solid, vec("-3", "0.2", "0.3"), geom.V(1, 0, 0)).Position)

	place(t, e, arena.Solid, geom.V(0, 9, 4), down)
	require.NoError(t, e.Turn(len(e.Map().Blocks)-1, geom.V(0, 390, 0)))
	turned := place(t, e, arena.Loose, vec("4", "0.5", "4"), geom.V(-1, 0, 0))
	assert.Equal(t, geom.V(0, 30, 0), turned.Rotation)
	assert.InDelta(t, 0, turned.Position.Sub(vec("0.86603", "0.5", "3.5")).Length().Float64(), 1e-4)
	assert.NoError(t, e.Problem())

	_, ok := e.Pick(geom.V(0, 9, 0), geom.Vec3{})
	assert.False(t, ok)
}

func TestEveryEditUndoesAndRedoes(t *testing.T) {
	e := started(t)
	history := []arena.Map{e.Map().Clone()}
	for _, edit := range []func() error{
		func() error { return e.Add(arena.NewBlock(arena.Loose)) },
		func() error { return e.Shift(9, geom.V(0, 3, 0)) },
		func() error { return e.Turn(9, geom.V(15, 0, 0)) },
		func() error { return e.Scale(9, geom.V(2, 3, 4)) },
		func() error { return e.SetCode(9, arena.RedUnit) },
		func() error { return e.Set(9, arena.NewBlock(arena.Solid)) },
		func() error { return e.Recentre(geom.V(1, 2, 3)) },
		func() error { return e.Describe("Mine", arena.MaxExponent) },
		func() error { return e.Delete(0) },
		func() error { return e.Open(Starter()) },
	} {
		require.NoError(t, edit())
		history = append(history, e.Map().Clone())
	}
	assert.Equal(t, vec("-1", "-2.5", "-3"), history[7].Blocks[0].Position)
	for i := len(history) - 2; i >= 0; i-- {
		require.NoError(t, e.Undo())
		assert.Equal(t, &history[i], e.Map())
	}
	assert.Error(t, e.Undo())
	for i := 1; i < len(history); i++ {
		require.NoError(t, e.Redo())
		assert.Equal(t, &history[i], e.Map())
	}
	require.NoError(t, e.Undo())
	require.NoError(t, e.Delete(0))
	assert.Error(t, e.Redo(), "a new edit ends the old future")
}

func TestBadEditsChangeNothing(t *testing.T) {
	e := started(t)
	assert.ErrorContains(t, e.Scale(1, geom.V(1, 0, 1)), "blocks[1].scale[1]")
	assert.ErrorContains(t, e.Recentre(geom.V(500, 0, 0)), "blocks[0].position[0]")
	assert.ErrorContains(t, e.Delete(99), "no block 99")
	assert.ErrorContains(t, e.SetCode(1, 0), "blocks[1].code")
	undos, _ := e.History()
	assert.Zero(t, undos)
	assert.Equal(t, Starter(), e.Map())
}

func TestCoresProblemsAndSaving(t *testing.T) {
	e := started(t)
	core := place(t, e, arena.RedCore, geom.V(0, 9, 0), down)
	assert.Equal(t, core, e.Map().Blocks[3], "the core has moved")
	require.NoError(t, e.Scale(3, geom.V(2, 4, 2)))
	assert.Equal(t, vec("0.25", "2", "0.25"), e.Map().Blocks[3].Position, "its sides were on the grid, and it still stands on the floor")
	require.NoError(t, e.Delete(3))
	assert.ErrorContains(t, e.Problem(), "no redCore")

	path := filepath.Join(t.TempDir(), "draft.json")
	assert.True(t, e.Unsaved())
	require.NoError(t, e.Save(path))
	assert.False(t, e.Unsaved())
	back, err := arena.Load(path)
	require.NoError(t, err)
	assert.Equal(t, e.Map(), &back)
}
