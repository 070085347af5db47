package x86

import (
	"github.com/mmcloughlin/avo/operand"
	isa "github.com/mmcloughlin/avo/x86"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
	"github.com/carom/carom/internal/kernelgen/lanes/schedule"
)

// A batch is a run of cache lines, each with one pair of words for all eight lanes. The first word can be
// a memory operand as it lies. VMOVSHDUP loads the second without an arithmetic pipe, which is faster
// than an operand 4 bytes on, since that splits lines.
const lineBytes = 8 * ir.Width

// pair names one line of a batch.
type pair struct {
	param *ir.Param
	line  int
}

func pairOf(p ir.Place) (_ pair, word int) {
	word = p.Param.Batch.Word[p.Field.Path]
	return pair{p.Param, word / 2}, word % 2
}

// accesses returns the nodes, or nil, that apply op to the two words of a pair.
func (f *function) accesses(op ir.Op, p pair) (words [2]*ir.Node) {
	for _, n := range f.kernel.Nodes {
		if n.Op == op && n.Place.Param == p.param {
			if q, word := pairOf(n.Place); q == p {
				words[word] = n
			}
		}
	}
	return words
}

func (f *function) stored(p pair) bool { return f.accesses(ir.Store, p)[0] != nil }

func (f *function) pairAddress(p pair, half int) operand.Mem {
	return operand.Mem{Base: f.cursors[p.param], Disp: p.line*lineBytes + half*f.bytes()}
}

func (f *function) loadBatch(place ir.Place) schedule.Value {
	p, word := pairOf(place)
	if word == 0 && !f.stored(p) {
		return f.addressable(func(half int) operand.Op { return f.pairAddress(p, half) })
	}
	load := [2]opcode{f.move, isa.VMOVSHDUP}[word]
	in := schedule.Instr{Class: vectorClass, Home: schedule.Loadable, Cost: loadCost}
	if f.stored(p) {
		in.Home = schedule.Computed // it cannot be loaded again after the store
	}
	return f.define(in, code{run: func(half int, _ []operand.Op, result operand.Op) {
		f.emit(load(f.pairAddress(p, half), result))
	}})
}

// storeBatch writes n's pair, if n is the later of its two stores.
func (f *function) storeBatch(n *ir.Node) {
	p, _ := pairOf(n.Place)
	stores := f.accesses(ir.Store, p)
	for _, other := range stores {
		if other != nil && other.ID > n.ID {
			return
		}
	}
	in := schedule.Instr{Args: []schedule.Value{f.lane(stores[0], stores[1])}, Cost: storeCost}
	for _, load := range f.accesses(ir.Load, p) {
		if load != nil {
			in.After = append(in.After, f.value(load))
		}
	}
	f.define(in, code{run: func(half int, args []operand.Op, _ operand.Op) {
		f.emit(f.move(args[0], f.pairAddress(p, half)))
	}})
}

// lane returns what one store, or two narrow ones, put in 64 bits.
func (f *function) lane(low, high *ir.Node) schedule.Value {
	if high == nil {
		return f.value(low.Args[0])
	}
	return f.pack(f.value(low.Args[0]), f.value(high.Args[0]))
}
