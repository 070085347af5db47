package scene

import (
	"cmp"
	"slices"
)

// Timeline is a scene's inputs in the order in which they apply: by tick, and then as listed.
type Timeline []Input

// Timeline returns the scene's inputs, which may be listed in any order.
func (s *Scene) Timeline() Timeline {
	t := make(Timeline, len(s.Inputs))
	for i, from := range s.inputOrder() {
		t[i] = s.Inputs[from]
	}
	return t
}

func (s *Scene) inputOrder() []int {
	order := make([]int, len(s.Inputs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Inputs[a].Tick, s.Inputs[b].Tick) })
	return order
}

// At returns the inputs that come before the step that makes a tick. The first step makes tick 1.
func (t Timeline) At(tick uint64) []Input { return t[t.before(tick):t.before(tick+1)] }

// before counts the inputs of earlier steps.
func (t Timeline) before(tick uint64) int {
	n, _ := slices.BinarySearchFunc(t, tick, func(in Input, tick uint64) int { return cmp.Compare(max(in.Tick, 1), tick) })
	return n
}
