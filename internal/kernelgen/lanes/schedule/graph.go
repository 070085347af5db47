// Package schedule orders a loop body's instructions and gives them registers. It tries many orders
// and keeps the one that runs fastest on a model of the CPU. It knows no instruction set.
package schedule

// Value is the index of an instruction in its graph, and names its result.
type Value int32

// Class is a register file. A back end numbers its own from 1.
type Class uint8

// NoResult is the class of a store.
const NoResult Class = 0

// Pipes is a set of execution pipes, a bit for each.
type Pipes uint16

// Cost is what an instruction asks of the CPU.
type Cost struct {
	Slots   int     // of the dispatch width
	Uses    []Pipes // one pipe of each set, for one cycle
	Latency int
}

// Home says whether a value is in memory from the start. Such a value is loaded again whenever it
// is needed, and never spilled.
type Home uint8

// The kinds of home.
const (
	Computed    Home = iota
	Loadable         // it must pass through a register
	Addressable      // it may also be a memory operand
)

// Instr is an instruction, or a value with a home. It reads its arguments before it writes its result.
type Instr struct {
	Class    Class
	Args     []Value
	After    []Value // computed values that must come first, besides Args
	Foldable uint8   // bit i: argument i may be the instruction's one memory operand
	Home     Home
	Shared   bool // it has a home, which is the same for every copy of the graph
	Cost     Cost // with a home, of loading it
}

// Graph is a loop body in a valid order.
type Graph []Instr

// Machine models an out-of-order CPU.
type Machine struct {
	Registers   []int // by class
	Width       int   // slots dispatched a cycle
	Window      int   // instructions that may wait for operands
	Load, Spill Cost  // Load is also the cost of a memory operand, which takes no slot
}

// Action is what a step does.
type Action uint8

// The actions.
const (
	Run   Action = iota // compute Value into Register
	Load                // read Value into Register, from Slot or its home
	Spill               // write Value from Register to Slot
)

// None stands for no register or no slot.
const None = -1

// maxArgs bounds the arguments of an instruction.
const maxArgs = 5

// Operand says where a value is: in Register, or failing that in Slot, or failing that at its home.
type Operand struct {
	Value          Value
	Register, Slot int16
}

// Step is one instruction of a finished plan.
type Step struct {
	Action Action
	Operand
	Args [maxArgs]Operand // for Run
}

// Plan is a scheduled loop body. In a plan of two copies, value len(graph)+v is the second copy of v.
type Plan struct {
	Steps []Step
	Slots int // spill slots, each as large as the largest register
}

// twice returns two independent copies of g.
func (g Graph) twice() Graph {
	moved := func(values []Value) []Value {
		out := make([]Value, len(values))
		for i, v := range values {
			if out[i] = v; !g[v].Shared {
				out[i] += Value(len(g))
			}
		}
		return out
	}
	both := append(Graph{}, g...)
	for _, in := range g {
		in.Args, in.After = moved(in.Args), moved(in.After)
		both = append(both, in)
	}
	return both
}
