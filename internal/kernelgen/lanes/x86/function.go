package x86

import (
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
	asm "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	isa "github.com/mmcloughlin/avo/x86"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
	"github.com/carom/carom/internal/kernelgen/lanes/schedule"
)

// function is one kernel being written for one target. It needs at least one batch.
type function struct {
	*target
	kernel *ir.Kernel
	out    *asm.Function

	graph schedule.Graph
	code  []code // for each value of graph
	made  map[any]schedule.Value

	frameSize   int
	prologue    []func()
	nextIndices operand.Mem
	stepped     []*ir.Param                // the parameters with an element for each batch
	cursors     map[*ir.Param]reg.Register // their current elements
	spare       []reg.Register             // the rest, for pointers to records
}

// minSpare is enough registers for the pointers of one AVX-512 column.
const minSpare = 4

func newFunction(t *target, k *ir.Kernel) *function {
	f := &function{
		target: t, kernel: k, out: asm.NewFunction(k.Name + t.name), spare: pointerRegisters,
		made: map[any]schedule.Value{}, cursors: map[*ir.Param]reg.Register{},
	}
	var params []string
	for _, p := range k.Params {
		if p.Role == ir.Uniforms {
			params = append(params, p.Name+" *struct{}")
		} else {
			params = append(params, p.Name+" []struct{}")
		}
		if p.Role == ir.Batches || p.Role == ir.Lanes {
			if len(f.spare) == minSpare {
				ir.Fail("kernel %s has more than %d batch parameters", k.Name, len(f.stepped)-1)
			}
			f.stepped, f.cursors[p], f.spare = append(f.stepped, p), f.spare[0], f.spare[1:]
		}
	}
	f.out.SetSignature(must(gotypes.ParseSignature("func(" + strings.Join(params, ", ") + ")")))
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		ir.Fail("x86: %w", err)
	}
	return value
}

func (f *function) emit(in *asm.Instruction, err error) { f.out.AddInstruction(must(in, err)) }

// base returns the argument that holds a parameter's address.
func (f *function) base(p *ir.Param) operand.Mem {
	arg := f.out.Signature.Params().Lookup(p.Name)
	if p.Role != ir.Uniforms {
		arg = arg.Base()
	}
	return must(arg.Resolve()).Addr
}

// reserve takes aligned space in the frame. size is a power of two.
func (f *function) reserve(size int) operand.Mem {
	offset := (f.frameSize + size - 1) &^ (size - 1)
	f.frameSize = offset + size
	return at(frameRegister, offset)
}

func stride(p *ir.Param) int {
	if p.Role == ir.Batches {
		return p.Batch.Words * 4 * ir.Width
	}
	return int(p.Type.Size())
}

// maxDoubled is the largest graph of which two copies fit in a CPU's cache of decoded instructions.
const maxDoubled = 1300

func (f *function) build() *asm.Function {
	remaining := f.reserve(8)
	f.nextIndices = f.reserve(8)
	f.lower()

	f.emit(isa.LEAQ(operand.NewStackAddr(lineBytes-1), frameRegister))
	f.emit(isa.ANDQ(operand.I8(-lineBytes), frameRegister))
	for _, step := range f.prologue {
		step()
	}
	f.emit(isa.MOVQ(must(f.out.Signature.Params().Lookup(f.kernel.Lanes.Name).Len().Resolve()).Addr, scratchRegister))
	f.emit(isa.MOVQ(scratchRegister, remaining))
	for _, p := range f.stepped {
		f.emit(isa.MOVQ(f.base(p), f.cursors[p]))
	}

	f.out.AddLabel("batch")
	if indices := f.cursors[f.kernel.Lanes]; len(f.kernel.Prefetches) > 0 {
		// The last batch has no successor whose indices could be read, and prefetches for itself.
		f.emit(isa.LEAQ(at(indices, stride(f.kernel.Lanes)), scratchRegister))
		f.emit(isa.CMPQ(remaining, operand.U8(1)))
		f.emit(isa.CMOVQEQ(indices, scratchRegister))
		f.emit(isa.MOVQ(scratchRegister, f.nextIndices))
	}
	f.batch()
	f.out.AddLabel("next")
	for _, p := range f.stepped {
		f.emit(isa.ADDQ(operand.U32(stride(p)), f.cursors[p]))
	}
	f.emit(isa.DECQ(remaining))
	f.emit(isa.JNE(operand.LabelRef("batch")))
	f.emit(isa.VZEROUPPER())
	f.emit(isa.RET())
	f.out.AllocLocal((f.frameSize + 7 + lineBytes) &^ 7)
	return f.out
}

// batch writes the work of one batch. On AVX2 every kernel skips the upper four lanes when none is
// live: they must agree, or one would work on scratch that another never filled.
func (f *function) batch() {
	machine := f.machine(len(f.spare))
	single := schedule.Single(machine, f.graph)
	count := at(f.cursors[f.kernel.Lanes], f.kernel.Count.Offset)
	switch {
	case f.lanes == ir.Width:
		f.trip(single, f.prefetches(ir.Width))
	case len(f.graph) <= maxDoubled:
		f.emit(isa.CMPL(count, operand.U8(f.lanes)))
		f.emit(isa.JLS(operand.LabelRef("half")))
		f.trip(schedule.Double(machine, f.graph), f.prefetches(ir.Width))
		f.emit(isa.JMP(operand.LabelRef("next")))
		f.out.AddLabel("half")
		f.trip(single, nil)
	default:
		f.eachHalf(single, count)
	}
}

// eachHalf runs one plan twice, the second time with the cursors moved on by four lanes.
func (f *function) eachHalf(plan schedule.Plan, count operand.Mem) {
	upper := f.reserve(4)
	moveCursors := func(by func(a, b operand.Op) (*asm.Instruction, error)) {
		for _, p := range f.stepped {
			if p.Role == ir.Batches {
				f.emit(by(operand.U8(f.bytes()), f.cursors[p]))
			} else {
				f.emit(by(operand.U8(4*f.lanes), f.cursors[p]))
			}
		}
		if len(f.kernel.Prefetches) > 0 {
			f.emit(by(operand.U8(4*f.lanes), f.nextIndices))
		}
	}
	f.emit(isa.MOVL(operand.U32(0), upper))
	f.out.AddLabel("half")
	f.trip(plan, f.prefetches(f.lanes))
	f.emit(isa.CMPL(upper, operand.U8(0)))
	f.emit(isa.JNE(operand.LabelRef("done")))
	f.emit(isa.CMPL(count, operand.U8(f.lanes)))
	f.emit(isa.JLS(operand.LabelRef("next")))
	f.emit(isa.INCL(upper))
	moveCursors(isa.ADDQ)
	f.emit(isa.JMP(operand.LabelRef("half")))
	f.out.AddLabel("done")
	moveCursors(isa.SUBQ)
}
