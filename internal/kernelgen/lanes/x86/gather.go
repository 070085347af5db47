package x86

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	isa "github.com/mmcloughlin/avo/x86"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
	"github.com/carom/carom/internal/kernelgen/lanes/schedule"
)

// chunk is 4, 8 or 16 bytes of each lane's record. It is read as two vectors, of the even lanes'
// chunks and of the odd ones', from which one shuffle makes any field.
type chunk struct {
	source       ir.Source
	offset, size int
}

func (c chunk) overlaps(d chunk) bool {
	return c.source.Param == d.source.Param && c.offset < d.offset+d.size && d.offset < c.offset+c.size
}

func extent(n *ir.Node) chunk {
	return chunk{n.Place.Source, n.Place.Field.Offset, int(n.Place.Field.Type.Size())}
}

// fields returns the nodes that apply op to a source, by offset.
func (f *function) fields(op ir.Op, source ir.Source) []*ir.Node {
	nodes := slices.DeleteFunc(slices.Clone(f.kernel.Nodes), func(n *ir.Node) bool { return n.Op != op || n.Place.Source != source })
	slices.SortFunc(nodes, func(x, y *ir.Node) int { return cmp.Compare(x.Place.Field.Offset, y.Place.Field.Offset) })
	return nodes
}

// chunkOf returns the chunk that a load is read with. Chunks stay within the record, and start on a
// multiple of 8 when they hold a wide field.
func (f *function) chunkOf(load *ir.Node) chunk {
	source := load.Place.Source
	recordSize := int(source.Param.Type.Size())
	var c chunk
	for _, n := range f.fields(ir.Load, source) {
		field := extent(n)
		if !c.overlaps(field) || (field.offset-c.offset)%field.size != 0 {
			c = field
			if recordSize >= 16 {
				c.offset, c.size = min(field.offset, recordSize-16), 16
			}
		}
		if n == load {
			break
		}
	}
	return c
}

func (f *function) gather(n *ir.Node) schedule.Value {
	c := f.chunkOf(n)
	even, odd := f.column(c, 0), f.column(c, 1)
	switch word := (n.Place.Field.Offset - c.offset) / 4; word {
	case 0:
		return f.vector(isa.VPUNPCKLQDQ, shuffleCost, foldFirst, odd, even)
	case 2:
		return f.vector(isa.VPUNPCKHQDQ, shuffleCost, foldFirst, odd, even)
	default:
		return f.immediate(isa.VSHUFPS, int64(word)*0b01010101, shuffleCost, foldFirst, odd, even)
	}
}

// column reads the chunks of the even or the odd lanes into one vector.
func (f *function) column(c chunk, parity int) schedule.Value {
	type key struct {
		chunk
		parity int
	}
	return f.once(key{c, parity}, func() schedule.Value {
		pointers := f.pointers(c.source, parity)
		if c.size < 16 {
			return f.smallColumn(c, pointers)
		}
		cost := schedule.Cost{Slots: len(pointers), Uses: []schedule.Pipes{loaders}, Latency: len(pointers)}
		for range pointers[1:] {
			cost.Uses = append(cost.Uses, loaders, adders)
		}
		in := schedule.Instr{Class: vectorClass, Args: pointers, Cost: cost}
		return f.define(in, code{run: func(_ int, args []operand.Op, result operand.Op) {
			f.emit(f.move(at(args[0], c.offset), low128(result)))
			for i, pointer := range args[1:] {
				f.emit(f.insert(operand.U8(i+1), at(pointer, c.offset), result, result))
			}
		}})
	})
}

// smallColumn is column for a record of under 16 bytes, whose chunks must pass through a register.
func (f *function) smallColumn(c chunk, pointers []schedule.Value) schedule.Value {
	read := func(pointer schedule.Value) schedule.Value {
		in := schedule.Instr{Class: vectorClass, Args: []schedule.Value{pointer}, Cost: loadCost}
		return f.define(in, code{run: func(_ int, args []operand.Op, result operand.Op) {
			f.emit(smallMoves[c.size](at(args[0], c.offset), low128(result)))
		}})
	}
	column := read(pointers[0])
	for i, pointer := range pointers[1:] {
		in := schedule.Instr{Class: vectorClass, Args: []schedule.Value{read(pointer), column}, Cost: shuffleCost}
		column = f.define(in, code{run: func(_ int, args []operand.Op, result operand.Op) {
			f.emit(f.insert(operand.U8(i+1), low128(args[0]), args[1], result))
		}})
	}
	return column
}

var smallMoves = map[int]opcode{4: two(isa.VMOVD), 8: two(isa.VMOVQ)}

func at(pointer operand.Op, offset int) operand.Mem {
	return operand.Mem{Base: pointer.(reg.Register), Disp: offset}
}

// pointers returns the addresses of the even or the odd lanes' records.
func (f *function) pointers(source ir.Source, parity int) []schedule.Value {
	type key struct {
		ir.Source
		lane int
	}
	var pointers []schedule.Value
	for lane := parity; lane < f.lanes; lane += 2 {
		pointers = append(pointers, f.once(key{source, lane}, func() schedule.Value {
			in := schedule.Instr{Class: pointerClass, Home: schedule.Loadable, Cost: pointerCost}
			return f.define(in, code{run: func(half int, _ []operand.Op, result operand.Op) {
				f.locate(source, f.cursors[f.kernel.Lanes], half*f.lanes+lane, result.(reg.GPPhysical))
			}})
		}))
	}
	return pointers
}

// locate computes the address of one lane's record.
func (f *function) locate(source ir.Source, indices reg.Register, lane int, into reg.GPPhysical) {
	f.emit(isa.MOVL(at(indices, source.Index.Offset+4*lane), into.As32()))
	if size := uint(source.Param.Type.Size()); bits.OnesCount(size) == 1 {
		f.emit(isa.SHLQ(operand.U8(bits.TrailingZeros(size)), into))
	} else {
		f.emit(isa.IMUL3Q(operand.U32(size), into, into))
	}
	f.emit(isa.ADDQ(f.base(source.Param), into))
}
