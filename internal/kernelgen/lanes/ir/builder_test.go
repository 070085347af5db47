package ir_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
)

func place(name string) ir.Place { return ir.Place{Field: ir.Field{Path: name}} }

func load(b *ir.Builder, name string) *ir.Node {
	return b.Value(ir.Node{Op: ir.Load, Place: place(name)})
}

func apply(b *ir.Builder, op ir.Op, args ...*ir.Node) *ir.Node {
	return b.Value(ir.Node{Op: op, Args: args})
}

func Example() {
	b := ir.NewBuilder()
	fmt.Println(apply(b, ir.Add, b.Const(ir.Narrow, 2), b.Const(ir.Narrow, 3)).Imm)
	// Output: 5
}

func TestEqualValuesAreShared(t *testing.T) {
	b := ir.NewBuilder()
	x, y, zero := load(b, "x"), load(b, "y"), b.Const(ir.Narrow, 0)
	assert.Same(t, x, load(b, "x"))
	assert.Same(t, x, apply(b, ir.Add, zero, x))
	assert.True(t, apply(b, ir.Mul, zero, x).Is(0))
	assert.Same(t, apply(b, ir.Add, x, y), apply(b, ir.Add, y, x))
	assert.NotSame(t, apply(b, ir.Sub, x, y), apply(b, ir.Sub, y, x))
}

func TestOnlyTheLastStoreToAPlaceLives(t *testing.T) {
	b := ir.NewBuilder()
	b.Store(place("out"), apply(b, ir.Abs, load(b, "x")))
	y := load(b, "y")
	b.Store(place("out"), y)
	if live := b.Live(); assert.Len(t, live, 2) {
		assert.Equal(t, []*ir.Node{y}, live[1].Args)
	}
}
