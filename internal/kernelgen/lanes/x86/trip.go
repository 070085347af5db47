package x86

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	isa "github.com/mmcloughlin/avo/x86"

	"github.com/carom/carom/internal/kernelgen/lanes/schedule"
)

// stepsPerJump spaces out jumps that go nowhere. After a miss in its cache of decoded instructions, Zen
// stays on the slow decoder until a branch is taken; these make the longest kernels an eighth faster.
const stepsPerJump = 64

// trip writes a plan, with the extras spread evenly through it.
func (f *function) trip(plan schedule.Plan, extras []func()) {
	slots := make([]operand.Mem, plan.Slots)
	for i := range slots {
		slots[i] = f.reserve(f.bytes())
	}
	done := 0
	for i, step := range plan.Steps {
		for ; done*len(plan.Steps) < (i+1)*len(extras); done++ {
			extras[done]()
		}
		f.step(step, slots)
		if (i+1)%stepsPerJump == 0 {
			label := fmt.Sprint("on", len(f.out.Nodes))
			f.emit(isa.JMP(operand.LabelRef(label)))
			f.out.AddLabel(asm.Label(label))
		}
	}
}

func (f *function) step(step schedule.Step, slots []operand.Mem) {
	v, half := f.original(step.Value)
	in, c := f.graph[v], f.code[v]
	result := f.register(in.Class, int(step.Register))
	move := f.move
	if in.Class == maskClass {
		move = two(isa.KMOVW)
	}
	switch {
	case step.Action == schedule.Spill:
		f.emit(move(result, slots[step.Slot]))
	case step.Action == schedule.Load && in.Home == schedule.Computed:
		f.emit(move(slots[step.Slot], result))
	default:
		args := make([]operand.Op, len(in.Args))
		for i := range args {
			args[i] = f.operand(step.Args[i], slots)
		}
		if c.swaps && operand.IsMem(args[1]) {
			args[0], args[1] = args[1], args[0]
		}
		c.run(half, args, result)
	}
}

// original returns the value that v is a copy of, and the half of the batch that the copy works on.
func (f *function) original(v schedule.Value) (_, half int) {
	return int(v) % len(f.graph), int(v) / len(f.graph)
}

func (f *function) operand(o schedule.Operand, slots []operand.Mem) operand.Op {
	v, half := f.original(o.Value)
	switch {
	case o.Register != schedule.None:
		return f.register(f.graph[v].Class, int(o.Register))
	case o.Slot != schedule.None:
		return slots[o.Slot]
	default:
		return f.code[v].address(half)
	}
}

func (f *function) register(class schedule.Class, index int) operand.Op {
	switch class {
	case vectorClass:
		return reg.Vector.Lookup(reg.Index(index), f.size)
	case pointerClass:
		return f.spare[index]
	case maskClass:
		return maskRegisters[index]
	default:
		return nil
	}
}
