package schedule

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	cost    = Cost{Slots: 1, Uses: []Pipes{0b11}, Latency: 3}
	machine = &Machine{Registers: []int{1: 4}, Width: 4, Window: 8, Load: cost, Spill: cost}
)

func Example() {
	plan := Single(machine, Graph{
		{Class: 1, Home: Addressable, Cost: cost},
		{Class: 1, Args: []Value{0}, Foldable: 1, Cost: cost},
		{Class: NoResult, Args: []Value{1}, Cost: cost},
	})
	fmt.Println(len(plan.Steps), "steps,", plan.Slots, "spills")
	// Output: 2 steps, 0 spills
}

func randomGraph(r *rand.Rand) Graph {
	g := Graph{{Class: 1, Home: Addressable, Shared: true, Cost: cost}, {Class: 1, Home: Loadable, Cost: cost}}
	for len(g) < 60 {
		in := Instr{Class: 1, Foldable: uint8(r.IntN(8)), Cost: cost}
		for range 1 + r.IntN(3) {
			in.Args = append(in.Args, Value(r.IntN(len(g))))
		}
		g = append(g, in)
	}
	for v := range Value(60) {
		g = append(g, Instr{Args: []Value{v}, After: []Value{Value(2 + r.IntN(58))}, Cost: cost})
	}
	return g
}

// replay follows a plan and checks that each operand holds the value that the graph asks for.
func replay(t *testing.T, g Graph, plan Plan, copies int) {
	t.Helper()
	size := Value(len(g))
	registers, slots, done := map[int16]Value{}, map[int16]Value{}, map[Value]bool{}
	inMemory := func(o Operand) Value {
		if o.Slot == None {
			require.NotEqual(t, Computed, g[o.Value%size].Home)
			return o.Value
		}
		require.Less(t, int(o.Slot), plan.Slots)
		return slots[o.Slot]
	}
	for _, step := range plan.Steps {
		switch in, first := g[step.Value%size], step.Value/size*size; step.Action {
		case Spill:
			slots[step.Slot] = registers[step.Register]
		case Load:
			registers[step.Register] = inMemory(step.Operand)
		case Run:
			for i, want := range in.Args {
				if !g[want].Shared {
					want += first
				}
				if arg := step.Args[i]; arg.Register != None {
					require.Equal(t, want, registers[arg.Register])
				} else {
					require.Equal(t, want, inMemory(arg))
					require.True(t, in.Foldable>>i&1 == 1 && g[want%size].Home != Loadable)
					in.Foldable = 0
				}
			}
			for _, before := range in.After {
				require.True(t, done[first+before])
			}
			registers[step.Register], done[step.Value] = step.Value, true
		}
	}
	require.Len(t, done, copies*(len(g)-2))
}

func TestPlansComputeTheirGraphs(t *testing.T) {
	for seed := range uint64(20) {
		g := randomGraph(rand.New(rand.NewPCG(seed, 0)))
		replay(t, g, Single(machine, g), 1)
		replay(t, g, Double(machine, g), 2)
	}
}
