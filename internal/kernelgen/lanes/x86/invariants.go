package x86

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	isa "github.com/mmcloughlin/avo/x86"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
	"github.com/carom/carom/internal/kernelgen/lanes/schedule"
)

// invariant is a vector that the prologue computes and leaves in the frame.
func (f *function) invariant(broadcast func(into operand.Op)) schedule.Value {
	home := f.reserve(f.bytes())
	f.prologue = append(f.prologue, func() {
		broadcast(f.register(vectorClass, 0))
		f.emit(f.move(f.register(vectorClass, 0), home))
	})
	v := f.addressable(func(int) operand.Op { return home })
	f.graph[v].Shared = true
	return v
}

// addressable is a vector that stays at an address for the whole trip.
func (f *function) addressable(address func(half int) operand.Op) schedule.Value {
	return f.define(schedule.Instr{Class: vectorClass, Home: schedule.Addressable, Cost: loadCost}, code{
		address: address,
		run:     func(half int, _ []operand.Op, result operand.Op) { f.emit(f.move(address(half), result)) },
	})
}

func (f *function) constant(c int64) schedule.Value {
	return f.once(c, func() schedule.Value {
		return f.invariant(func(into operand.Op) {
			f.emit(isa.MOVQ(operand.I64(c), scratchRegister))
			f.emit(isa.VMOVQ(scratchRegister, reg.X0))
			f.emit(isa.VPBROADCASTQ(reg.X0, into))
		})
	})
}

// constantMask is an AVX-512 mask with a bit for each 32-bit word.
func (f *function) constantMask(bits uint16) schedule.Value {
	return f.once(bits, func() schedule.Value {
		home := f.code[f.constant(int64(bits))].address(0)
		return f.define(schedule.Instr{Class: maskClass, Home: schedule.Loadable, Shared: true, Cost: loadCost}, code{
			run: func(_ int, _ []operand.Op, result operand.Op) { f.emit(isa.KMOVW(home, result)) },
		})
	})
}

func (f *function) uniform(n *ir.Node) schedule.Value {
	broadcast := isa.VPBROADCASTD
	if n.Type == ir.Wide {
		broadcast = isa.VPBROADCASTQ
	}
	return f.invariant(func(into operand.Op) {
		f.emit(isa.MOVQ(f.base(n.Place.Param), scratchRegister))
		f.emit(broadcast(operand.Mem{Base: scratchRegister, Disp: n.Place.Field.Offset}, into))
	})
}
