package lanes_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/kernelgen/lanes/testdata/random"
)

// parts is a kernel with its usual parameters.
type parts struct {
	*lanes.Kernel
	batch  *lanes.BatchRef
	index  *lanes.Index
	record *lanes.Record
}

func declare(k *lanes.Kernel, batch *lanes.Batch) parts {
	p := parts{Kernel: k, batch: k.Batch("batches", batch), index: k.Lanes("lanes", reflect.TypeFor[random.Lanes]())}
	p.record = k.Records("records", reflect.TypeFor[random.Mixed]()).At(p.index, "First")
	return p
}

func TestMistakesAreNamed(t *testing.T) {
	var foreign lanes.Narrow
	lanes.NewPackage("other").Kernel("other", "", func(k *lanes.Kernel) { foreign = k.Const(1) })
	pair := reflect.TypeFor[random.Pair]()
	for want, describe := range map[string]func(parts){
		`no kernel stores the field "ghost"`: func(p parts) { p.record.Store("Head", p.batch.Load("ghost")) },
		"no exported field Missing":          func(p parts) { p.record.Load("Missing") },
		"has no element 3":                   func(p parts) { p.record.Load("Points[3].X") },
		"is not a struct":                    func(p parts) { p.record.Load("Head.X") },
		"is not a field path":                func(p parts) { p.record.Load("Tail[") },
		"has type int64":                     func(p parts) { p.record.Load("Wide[0]") },
		"has type int32":                     func(p parts) { p.record.LoadWide("Head") },
		"count 33 is outside 1 to 32":        func(p parts) { p.ConstWide(1).Round(33) },
		"used before it is set":              func(p parts) { p.Const(1).Add(lanes.Narrow{}) },
		"a value of another kernel":          func(p parts) { p.batch.Store("x", foreign) },
		"Count is not a [8]uint32":           func(p parts) { p.Records("pairs", pair).At(p.index, "Count") },
		"records is declared twice":          func(p parts) { p.Records("records", pair) },
		"Lanes is declared twice":            func(p parts) { p.Lanes("more", pair) },
		"name kind is reserved":              func(p parts) { p.Records("kind", pair) },
		"kernel faulty: it stores nothing":   func(parts) {},
	} {
		p, dir := lanes.NewPackage("p"), t.TempDir()
		batch := p.Batch("batch", "")
		p.Kernel("faulty", "", func(k *lanes.Kernel) { describe(declare(k, batch)) })
		require.ErrorContains(t, p.Write(dir), want)
		written, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Empty(t, written, want)
	}
}

func TestOutputIsRepeatable(t *testing.T) {
	write := func() map[string]string {
		p, dir := lanes.NewPackage("p"), t.TempDir()
		batch := p.Batch("batch", "")
		for i, program := range random.Case(2) {
			p.Kernel("abc"[i:], "", func(k *lanes.Kernel) { program.Describe(k, batch) })
		}
		require.NoError(t, p.Write(dir))
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		files := map[string]string{}
		for _, entry := range entries {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			require.NoError(t, err)
			files[entry.Name()] = string(text)
		}
		return files
	}
	first := write()
	assert.Len(t, first, 6)
	assert.Equal(t, first, write())
}

func TestCheckedBuildPanicsOnBrokenPromises(t *testing.T) {
	p := lanes.NewPackage("main")
	batch := p.Batch("batch", "")
	for name, result := range map[string]func(x, y lanes.Narrow) lanes.Narrow{
		"add":    lanes.Narrow.Add,
		"sub":    lanes.Narrow.Sub,
		"shlBy":  lanes.Narrow.ShlBy,
		"shrBy":  lanes.Narrow.ShrBy,
		"neg":    func(x, _ lanes.Narrow) lanes.Narrow { return x.Neg() },
		"abs":    func(x, _ lanes.Narrow) lanes.Narrow { return x.Abs() },
		"shl":    func(x, _ lanes.Narrow) lanes.Narrow { return x.Shl(1) },
		"bitLen": func(x, _ lanes.Narrow) lanes.Narrow { return x.BitLen() },
		"round":  func(x, y lanes.Narrow) lanes.Narrow { return x.Mul(y).Round(1) },
		"floor":  func(x, y lanes.Narrow) lanes.Narrow { return x.Mul(y).Floor(1) },
		"wrap":   func(x, y lanes.Narrow) lanes.Narrow { return x.Mul(y).RoundWrapping(1).Max(x.Mul(y).FloorWrapping(1)) },
	} {
		p.Kernel(name, "", func(k *lanes.Kernel) {
			r := declare(k, batch).record
			r.Store("Head", result(r.Load("Tail[0]"), r.Load("Tail[1]")))
		})
	}
	overlay := generated(t, p, t.TempDir(), "testdata/limits")
	assert.Equal(t, "few batches\nbad index\n", output(t, "go", "run", overlay, "./testdata/limits"))
	assert.Equal(t, "add\nsub\nshlBy\nshrBy\nneg\nabs\nshl\nbitLen\nround\nfloor\nfew batches\nbad index\nbad spare index\n",
		output(t, "go", "run", "-tags=caromcheck", overlay, "./testdata/limits"))
}
