package schedule

import (
	"math"
	"slices"
)

const never = math.MaxInt32 >> 4

// policy holds the choices of the allocator that no rule gets right for every kernel.
type policy struct {
	cleanBias int32 // how many times further off a use seems if its value needs no spill
	keepReach int32 // a memory operand is loaded if it is used twice more within this many instructions
}

// allocator gives out registers, evicting the value whose next use is furthest off (Belady's rule).
type allocator struct {
	policy
	graph     Graph
	plan      Plan
	at        []Operand
	holder    [][]Value // by class and register
	freeSlots []int16
	now       int32
	// A use is position*maxArgs + argument. next is each value's coming use, and later links each use to the one after.
	next, later []int32
}

func newAllocator(m *Machine, g Graph) *allocator {
	a := &allocator{graph: g, at: make([]Operand, len(g)), next: make([]int32, len(g)), later: make([]int32, len(g)*maxArgs)}
	for _, count := range m.Registers {
		a.holder = append(a.holder, slices.Repeat([]Value{None}, count))
	}
	return a
}

// allocate returns a plan that is valid until the next call.
func (a *allocator) allocate(order []Value, p policy) Plan {
	a.policy, a.plan, a.freeSlots = p, Plan{Steps: a.plan.Steps[:0]}, a.freeSlots[:0]
	for v := range a.graph {
		a.at[v], a.next[v] = Operand{Value(v), None, None}, never
	}
	for position, v := range slices.Backward(order) {
		for i, arg := range slices.Backward(a.graph[v].Args) {
			use := int32(position*maxArgs + i)
			a.later[use], a.next[arg] = a.next[arg], use
		}
	}
	for position, v := range order {
		a.now = int32(position * maxArgs)
		a.run(v)
	}
	return a.plan
}

func (a *allocator) run(v Value) {
	in := &a.graph[v]
	folded := a.fold(in)
	for i, arg := range in.Args {
		if i != folded && a.at[arg].Register == None {
			a.take(arg, in.Args)
			a.plan.Steps = append(a.plan.Steps, Step{Action: Load, Operand: a.at[arg]})
		}
	}
	var step Step
	for i, arg := range in.Args {
		step.Args[i] = a.at[arg]
		a.next[arg] = a.later[a.now+int32(i)]
	}
	for _, arg := range in.Args {
		if a.next[arg] == never {
			a.release(arg)
		}
	}
	if in.Class != NoResult {
		a.take(v, nil)
	}
	step.Operand = a.at[v]
	a.plan.Steps = append(a.plan.Steps, step)
	// Only now, since take may have spilled while an argument was still to be read from its slot.
	for _, arg := range in.Args {
		if slot := a.at[arg].Slot; a.next[arg] == never && slot != None {
			a.freeSlots, a.at[arg].Slot = append(a.freeSlots, slot), None
		}
	}
}

// fold picks the argument to leave in memory, or None.
func (a *allocator) fold(in *Instr) int {
	best, bestUse := None, int32(0)
	for i, arg := range in.Args {
		if in.Foldable>>i&1 == 0 || a.at[arg].Register != None || a.graph[arg].Home == Loadable {
			continue
		}
		use := a.later[a.now+int32(i)]
		repeated := use < a.now+maxArgs || a.next[arg] != a.now+int32(i)
		if !repeated && use > bestUse {
			best, bestUse = i, use
		}
	}
	if best != None && bestUse != never && a.later[bestUse]-a.now < a.keepReach*maxArgs {
		class := a.graph[in.Args[best]].Class
		if victim := a.holder[class][a.victim(class, in.Args)]; victim == None || a.next[victim] > a.later[bestUse] && a.clean(victim) {
			return None
		}
	}
	return best
}

func (a *allocator) clean(v Value) bool { return a.graph[v].Home != Computed || a.at[v].Slot != None }

// victim returns a free register, or else the one that is cheapest to take from a value outside keep.
func (a *allocator) victim(class Class, keep []Value) int {
	if free := slices.Index(a.holder[class], None); free >= 0 {
		return free
	}
	best, furthest := None, int32(-1)
	for register, v := range a.holder[class] {
		distance := a.next[v] - a.now
		if a.clean(v) {
			distance *= a.cleanBias
		}
		if distance > furthest && !slices.Contains(keep, v) {
			best, furthest = register, distance
		}
	}
	return best
}

// take finds a register for v.
func (a *allocator) take(v Value, keep []Value) {
	class := a.graph[v].Class
	register := a.victim(class, keep)
	if old := a.holder[class][register]; old != None {
		if !a.clean(old) {
			a.at[old].Slot = a.slot()
			a.plan.Steps = append(a.plan.Steps, Step{Action: Spill, Operand: a.at[old]})
		}
		a.release(old)
	}
	a.holder[class][register], a.at[v].Register = v, int16(register)
}

func (a *allocator) release(v Value) {
	if register := a.at[v].Register; register != None {
		a.holder[a.graph[v].Class][register], a.at[v].Register = None, None
	}
}

func (a *allocator) slot() int16 {
	if last := len(a.freeSlots) - 1; last >= 0 {
		slot := a.freeSlots[last]
		a.freeSlots = a.freeSlots[:last]
		return slot
	}
	a.plan.Slots++
	return int16(a.plan.Slots - 1)
}
