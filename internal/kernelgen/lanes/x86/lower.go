package x86

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	isa "github.com/mmcloughlin/avo/x86"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
	"github.com/carom/carom/internal/kernelgen/lanes/schedule"
)

// code is how to write one value of the graph. half is 1 in the second copy of a graph, and otherwise 0.
type code struct {
	run     func(half int, args []operand.Op, result operand.Op) // computes or loads it
	address func(half int) operand.Op                            // if it is addressable
	swaps   bool                                                 // its first two arguments may change places
}

// Masks for schedule.Instr.Foldable.
const (
	foldNone   = 0b00
	foldFirst  = 0b01
	foldEither = 0b11
)

// lower turns the kernel into the graph of one trip.
func (f *function) lower() {
	for _, n := range f.kernel.Nodes {
		switch {
		case n.Op == ir.Store && n.Place.Param.Role == ir.Batches:
			f.storeBatch(n)
		case n.Op == ir.Store:
			f.scatter(n)
		case n.Op != ir.Const && n.Op != ir.Load: // those wait for their first use
			f.value(n)
		}
	}
}

func (f *function) define(in schedule.Instr, c code) schedule.Value {
	f.graph, f.code = append(f.graph, in), append(f.code, c)
	return schedule.Value(len(f.graph) - 1)
}

// once returns the value made earlier under key, or makes it.
func (f *function) once(key any, build func() schedule.Value) schedule.Value {
	v, made := f.made[key]
	if !made {
		v = build()
		f.made[key] = v
	}
	return v
}

// instr adds the instruction op args..., result.
func (f *function) instr(op opcode, class schedule.Class, cost schedule.Cost, foldable uint8, args ...schedule.Value) schedule.Value {
	return f.define(schedule.Instr{Class: class, Cost: cost, Foldable: foldable, Args: args}, code{
		swaps: foldable == foldEither,
		run:   func(_ int, args []operand.Op, result operand.Op) { f.emit(op(append(args, result)...)) },
	})
}

func (f *function) vector(op opcode, cost schedule.Cost, foldable uint8, args ...schedule.Value) schedule.Value {
	return f.instr(op, vectorClass, cost, foldable, args...)
}

// immediate adds the instruction op $imm, args..., result.
func (f *function) immediate(op opcode, imm int64, cost schedule.Cost, foldable uint8, args ...schedule.Value) schedule.Value {
	return f.define(schedule.Instr{Class: vectorClass, Cost: cost, Foldable: foldable, Args: args}, code{
		run: func(_ int, args []operand.Op, result operand.Op) {
			f.emit(op(slices.Concat([]operand.Op{operand.U8(imm)}, args, []operand.Op{result})...))
		},
	})
}

func (f *function) shift(op opcode, count int64, x schedule.Value) schedule.Value {
	if count == 0 {
		return x
	}
	return f.immediate(op, count, shuffleCost, foldNone, x)
}

func (f *function) value(n *ir.Node) schedule.Value {
	return f.once(n, func() schedule.Value {
		switch {
		case n.Op == ir.Const:
			return f.constant(n.Imm)
		case n.Op != ir.Load:
			return f.compute(n)
		case n.Place.Param.Role == ir.Batches:
			return f.loadBatch(n.Place)
		case n.Place.Param.Role == ir.Uniforms:
			return f.uniform(n)
		default:
			return f.gather(n)
		}
	})
}

func (f *function) compute(n *ir.Node) schedule.Value {
	args := make([]schedule.Value, len(n.Args))
	for i, a := range n.Args {
		args[i] = f.value(a)
	}
	x, y := args[0], args[len(args)-1]
	sized := func(narrow, wide opcode) opcode {
		if n.Type == ir.Wide {
			return wide
		}
		return narrow
	}
	switch n.Op {
	case ir.Add:
		return f.vector(sized(isa.VPADDD, isa.VPADDQ), addCost, foldEither, y, x)
	case ir.Sub:
		return f.vector(sized(isa.VPSUBD, isa.VPSUBQ), addCost, foldFirst, y, x)
	case ir.Min:
		return f.vector(isa.VPMINSD, addCost, foldEither, y, x)
	case ir.Max:
		return f.vector(isa.VPMAXSD, addCost, foldEither, y, x)
	case ir.And:
		if n.Type == ir.Mask {
			return f.instr(f.maskAnd, f.conditions, addCost, foldNone, y, x)
		}
		return f.vector(f.and, addCost, foldEither, y, x)
	case ir.Or:
		return f.instr(f.maskOr, f.conditions, addCost, foldNone, y, x)
	case ir.Abs:
		return f.vector(isa.VPABSD, addCost, foldFirst, x)
	case ir.Mul:
		return f.vector(isa.VPMULDQ, multiplyCost, foldEither, y, x)
	case ir.Widen:
		return f.vector(isa.VPMULDQ, multiplyCost, foldEither, f.constant(1), x)
	case ir.Shl:
		return f.shift(sized(isa.VPSLLD, isa.VPSLLQ), n.Imm, x)
	case ir.Sar:
		return f.shift(isa.VPSRAD, n.Imm, x)
	case ir.ShlBy:
		return f.vector(isa.VPSLLVD, shuffleCost, foldFirst, y, x)
	case ir.ShrBy:
		return f.vector(isa.VPSRLVD, shuffleCost, foldFirst, y, x)
	case ir.BitLen:
		return f.bitLen(x)
	case ir.Greater:
		return f.instr(isa.VPCMPGTD, f.conditions, addCost, foldFirst, y, x)
	case ir.Select:
		return f.choose(x, args[1], y)
	case ir.Round:
		return f.shift(isa.VPSRLQ, n.Imm, f.vector(isa.VPADDQ, addCost, foldEither, f.constant(1<<(n.Imm-1)), x))
	case ir.Floor:
		return f.shift(isa.VPSRLQ, n.Imm, x)
	}
	ir.Fail("x86 has no instruction for operation %d", n.Op)
	return schedule.None
}

func (f *function) choose(mask, ifTrue, ifFalse schedule.Value) schedule.Value {
	if f.avx512() {
		return f.vector(isa.VPBLENDMD, addCost, foldFirst, ifTrue, ifFalse, mask)
	}
	return f.vector(four(isa.VPBLENDVB), blendCost, 0b010, mask, ifTrue, ifFalse)
}

func (f *function) bitLen(x schedule.Value) schedule.Value {
	if f.avx512() {
		return f.vector(isa.VPSUBD, addCost, foldFirst, f.vector(isa.VPLZCNTD, multiplyCost, foldFirst, x), f.constant(32))
	}
	// Read the exponent of x as a float32. With the bit below the top one cleared, no rounding mode can
	// carry into it, so the answer is exact. The subtraction saturates, which takes 0 to 0.
	thinned := f.vector(three(isa.VPANDN), addCost, foldFirst, x, f.shift(isa.VPSRLD, 1, x))
	exponent := f.shift(isa.VPSRLD, 23, f.vector(isa.VCVTDQ2PS, multiplyCost, foldFirst, thinned))
	length := f.vector(isa.VPSUBUSW, addCost, foldFirst, f.constant(126), exponent)
	return f.vector(isa.VPMINSD, addCost, foldEither, f.constant(32), length) // for x < 0
}

// pack puts two narrow values side by side in each lane.
func (f *function) pack(low, high schedule.Value) schedule.Value {
	const oddWords = 0xaaaa
	high = f.shift(isa.VPSLLQ, 32, high)
	if f.avx512() {
		return f.choose(f.constantMask(oddWords), high, low)
	}
	return f.immediate(four(isa.VPBLENDD), ^oddWords&0xff, addCost, foldFirst, low, high)
}
