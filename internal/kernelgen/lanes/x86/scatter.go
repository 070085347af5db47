package x86

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	isa "github.com/mmcloughlin/avo/x86"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
	"github.com/carom/carom/internal/kernelgen/lanes/schedule"
)

// piece is a chunk that stores cover completely. Each of its one or two lanes holds a wide store,
// two narrow ones, or a narrow one alone.
type piece struct {
	chunk
	lanes [][2]*ir.Node
}

// pieces groups the stores to a source into as few writes as will touch no other field.
func (f *function) pieces(source ir.Source) []piece {
	var single []piece
	for _, n := range f.fields(ir.Store, source) {
		single = append(single, piece{extent(n), [][2]*ir.Node{{n}}})
	}
	paired := merge(single, 4, func(p, q piece) [][2]*ir.Node { return [][2]*ir.Node{{p.lanes[0][0], q.lanes[0][0]}} })
	return merge(paired, 8, func(p, q piece) [][2]*ir.Node { return slices.Concat(p.lanes, q.lanes) })
}

// merge joins neighbouring pieces of one size.
func merge(pieces []piece, size int, join func(p, q piece) [][2]*ir.Node) []piece {
	var merged []piece
	for _, q := range pieces {
		if last := len(merged) - 1; last >= 0 {
			if p := &merged[last]; p.size == size && q.size == size && p.offset+size == q.offset {
				p.size, p.lanes = 2*size, join(*p, q)
				continue
			}
		}
		merged = append(merged, q)
	}
	return merged
}

// scatter writes n's piece, if n is the last of its stores.
func (f *function) scatter(n *ir.Node) {
	pieces := f.pieces(n.Place.Source)
	p := pieces[slices.IndexFunc(pieces, func(p piece) bool { return p.overlaps(extent(n)) })]
	var lanes []schedule.Value
	for _, other := range f.fields(ir.Store, p.source) {
		if other.ID > n.ID && p.overlaps(extent(other)) {
			return
		}
	}
	for _, stores := range p.lanes {
		lanes = append(lanes, f.lane(stores[0], stores[1]))
	}
	after := f.readsOf(p.chunk)
	for parity, unpack := range []opcode{isa.VPUNPCKLQDQ, isa.VPUNPCKHQDQ} {
		column := f.vector(unpack, shuffleCost, foldFirst, lanes[len(lanes)-1], lanes[0])
		for i, pointer := range f.pointers(p.source, parity) {
			f.write(p.chunk, column, i, pointer, after)
		}
	}
}

// readsOf returns the reads that a write to c must follow.
func (f *function) readsOf(c chunk) []schedule.Value {
	var reads []schedule.Value
	for _, n := range f.kernel.Nodes {
		if n.Op == ir.Load && n.Place.Param == c.source.Param && c.overlaps(extent(n)) {
			reads = append(reads, f.column(f.chunkOf(n), 0), f.column(f.chunkOf(n), 1))
		}
	}
	return reads
}

// write stores the start of one 16-byte part of a column.
func (f *function) write(c chunk, column schedule.Value, part int, pointer schedule.Value, after []schedule.Value) {
	move := f.move
	if c.size < 16 {
		if move = smallMoves[c.size]; part > 0 {
			column, part = f.extracted(column, part), 0
		}
	}
	in := schedule.Instr{Args: []schedule.Value{column, pointer}, After: after, Cost: storeCost}
	f.define(in, code{run: func(_ int, args []operand.Op, _ operand.Op) {
		if part == 0 {
			f.emit(move(low128(args[0]), at(args[1], c.offset)))
		} else {
			f.emit(f.extract(operand.U8(part), args[0], at(args[1], c.offset)))
		}
	}})
}

func (f *function) extracted(column schedule.Value, part int) schedule.Value {
	in := schedule.Instr{Class: vectorClass, Args: []schedule.Value{column}, Cost: uses(3, shufflers)}
	return f.define(in, code{run: func(_ int, args []operand.Op, result operand.Op) {
		f.emit(f.extract(operand.U8(part), args[0], low128(result)))
	}})
}
