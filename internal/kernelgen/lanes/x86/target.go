// Package x86 writes kernels as AVX2 and AVX-512 assembly.
//
// Every lane is 64 bits wide. A narrow value is the low half of its lane and the high half is junk:
// VPMULDQ ignores it, so a logical shift is enough to narrow a product.
package x86

import (
	asm "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	isa "github.com/mmcloughlin/avo/x86"

	"github.com/carom/carom/internal/kernelgen/lanes/schedule"
)

// The register classes.
const (
	vectorClass schedule.Class = iota + 1
	pointerClass
	maskClass
)

// opcode builds an instruction from operands in Go's order, which is the reverse of Intel's.
type opcode func(...operand.Op) (*asm.Instruction, error)

func two(f func(a, b operand.Op) (*asm.Instruction, error)) opcode {
	return func(o ...operand.Op) (*asm.Instruction, error) { return f(o[0], o[1]) }
}

func three(f func(a, b, c operand.Op) (*asm.Instruction, error)) opcode {
	return func(o ...operand.Op) (*asm.Instruction, error) { return f(o[0], o[1], o[2]) }
}

func four(f func(a, b, c, d operand.Op) (*asm.Instruction, error)) opcode {
	return func(o ...operand.Op) (*asm.Instruction, error) { return f(o[0], o[1], o[2], o[3]) }
}

// target is what differs between the two instruction sets.
type target struct {
	name                       string // of its constant in package backend
	lanes, registers           int
	size                       reg.Spec
	conditions                 schedule.Class
	move, and, insert, extract opcode
	maskAnd, maskOr            opcode
}

var targets = []*target{
	{
		name: "AVX2", lanes: 4, registers: 16, size: reg.S256, conditions: vectorClass,
		move: two(isa.VMOVDQU), and: three(isa.VPAND), insert: four(isa.VINSERTI128), extract: three(isa.VEXTRACTI128),
		maskAnd: three(isa.VPAND), maskOr: three(isa.VPOR),
	},
	{
		name: "AVX512", lanes: 8, registers: 32, size: reg.S512, conditions: maskClass,
		move: isa.VMOVDQU64, and: isa.VPANDD, insert: isa.VINSERTI32X4, extract: isa.VEXTRACTI32X4,
		maskAnd: three(isa.KANDW), maskOr: three(isa.KORW),
	},
}

// Kinds returns the constants of package backend that Assembly writes functions for.
func Kinds() []string {
	var names []string
	for _, t := range targets {
		names = append(names, t.name)
	}
	return names
}

func (t *target) bytes() int   { return 8 * t.lanes }
func (t *target) avx512() bool { return t.conditions == maskClass }

// The pipes of AMD's Zen 3, which stands for every CPU: others differ in degree. A step takes the
// lowest free pipe of its set, so the multipliers, which are in most demand, come last.
const (
	shufflers   schedule.Pipes = 0b0011
	multipliers schedule.Pipes = 0b1100
	adders                     = shufflers | multipliers
	loaders     schedule.Pipes = 0b11 << 4
	storer      schedule.Pipes = 0b1 << 6
)

func uses(latency int, pipes ...schedule.Pipes) schedule.Cost {
	return schedule.Cost{Slots: 1, Uses: pipes, Latency: latency}
}

var (
	addCost      = uses(1, adders)
	shuffleCost  = uses(1, shufflers)
	blendCost    = uses(1, multipliers)
	multiplyCost = uses(3, multipliers)
	loadCost     = uses(1, loaders) // loads run ahead of arithmetic, which hides most of their latency
	storeCost    = uses(8, storer)
	pointerCost  = schedule.Cost{Slots: 3}
)

func (t *target) machine(pointers int) *schedule.Machine {
	return &schedule.Machine{
		Registers: []int{vectorClass: t.registers, pointerClass: pointers, maskClass: len(maskRegisters)},
		Width:     6, Load: loadCost, Spill: storeCost,
		Window: 28, // under half the true size, which gave the fastest code
	}
}

// K0 cannot select. R15 is left to dynamic linking, and BP to profilers.
var (
	maskRegisters    = []reg.Register{reg.K1, reg.K2, reg.K3, reg.K4, reg.K5, reg.K6, reg.K7}
	pointerRegisters = []reg.Register{reg.RSI, reg.RBX, reg.RCX, reg.RDX, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14}
	frameRegister    = reg.RDI
	scratchRegister  = reg.RAX
)

// low128 returns the first 16 bytes of a vector register.
func low128(vector operand.Op) operand.Op {
	return reg.Vector.Lookup(vector.(reg.Physical).PhysicalIndex(), reg.S128)
}
