package schedule

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
)

func Env(name string, d int) int {
	if s := os.Getenv(name); s != "" {
		d, _ = strconv.Atoi(s)
	}
	return d
}

// Single plans one copy of g.
func Single(m *Machine, g Graph) Plan {
	s := newSearch(m, g)
	for _, t := range s.timelines() {
		s.try(t.order, s.policy)
	}
	return s.finish()
}

// Double plans two copies of g, the second lagging so that each fills the other's waits.
func Double(m *Machine, g Graph) Plan {
	s := newSearch(m, g.twice())
	const lags = 10
	for _, t := range newSearch(m, g).timelines() {
		order, issued := slices.Clone(t.order), slices.Concat(t.issued, t.issued)
		for _, v := range t.order {
			order = append(order, v+Value(len(g)))
		}
		for range lags {
			s.try(byTime(order, issued), s.policy)
			for v := range g {
				issued[len(g)+v] += slices.Max(t.issued) / lags
			}
		}
	}
	return s.finish()
}

// search holds the best order and policy found so far.
type search struct {
	*allocator
	*simulator
	graph  Graph
	order  []Value
	policy policy
	score  int
}

func newSearch(m *Machine, g Graph) *search {
	return &search{allocator: newAllocator(m, g), simulator: newSimulator(m, g), graph: g, policy: policy{2, 16}, score: math.MaxInt}
}

// timeline is an order, with the cycle in which each value issues.
type timeline struct {
	order  []Value
	issued []int32
}

// timelines list-schedules several orders that need few registers. An instruction may overtake only
// those within a window, which trades registers for hidden latency.
func (s *search) timelines() []timeline {
	var all []timeline
	for _, base := range [][]Value{s.graph.given(), s.graph.onDemand()} {
		for gain := range 2 {
			order := s.graph.relieved(base, gain)
			steps := s.allocate(order, s.policy).Steps
			for _, window := range []int{1, 4, 8, 12, 16, 24, 32} {
				s.simulator.run(steps, window, 1)
				all = append(all, timeline{byTime(order, s.issued), slices.Clone(s.issued)})
			}
		}
	}
	return all
}

var stepWeight = Env("STEPW", 2)

// try keeps an order and a policy unless they are worse than the best.
func (s *search) try(order []Value, p policy) {
	steps := s.allocate(order, p).Steps
	dispatched, finished := s.simulator.run(steps, s.machine.Window, 1)
	// The model is rough, and every step costs something on a real CPU.
	if score := 6*int(dispatched) + 2*int(finished) + stepWeight*len(steps); score <= s.score {
		s.order, s.policy, s.score = append(s.order[:0], order...), p, score
	}
}

func (s *search) finish() Plan {
	for _, bias := range []int32{1, 2, 4, 8} {
		for _, reach := range []int32{0, 8, 16, 32, 64} {
			s.try(s.order, policy{bias, reach})
		}
	}
	before := s.score
	s.polish()
	plan := s.allocate(s.order, s.policy)
	if Env("V", 0) > 0 {
		d, f := s.simulator.run(plan.Steps, s.machine.Window, 1)
		var n [3]int
		for _, st := range plan.Steps {
			n[st.Action]++
		}
		fmt.Println("run/load/spill", n, "cycles", d, f, s.policy, before, s.score)
	}
	return plan
}

// polish climbs towards a better order by moving one instruction at a time, with whatever must move with it.
func (s *search) polish() {
	random := rand.NewPCG(1, 2)
	below := func(n int) int { return int(random.Uint64() % uint64(n)) }
	moving := make([]bool, len(s.graph))
	var order []Value
	for range Env("POLISH", 0) {
		order = append(order[:0], s.order...)
		from := below(len(order))
		span := order[from:min(len(order), from+2+below(4<<below(6)))]
		clear(moving)
		if below(2) == 0 {
			s.graph.sink(span, moving)
		} else {
			s.graph.hoist(span, moving)
		}
		s.try(order, s.policy)
	}
}

// sink moves the first value of span to its end, with those that depend on it.
func (g Graph) sink(span []Value, moving []bool) {
	moving[span[0]] = true
	moves := func(v Value) bool { return moving[v] }
	for _, v := range span[1:] {
		moving[v] = slices.ContainsFunc(g[v].Args, moves) || slices.ContainsFunc(g[v].After, moves)
	}
	partition(span, moving, false)
}

// hoist moves the last value of span to its start, with those that it depends on.
func (g Graph) hoist(span []Value, moving []bool) {
	moving[span[len(span)-1]] = true
	for _, v := range slices.Backward(span) {
		if moving[v] {
			for _, before := range slices.Concat(g[v].Args, g[v].After) {
				moving[before] = true
			}
		}
	}
	partition(span, moving, true)
}

// partition puts the values whose mark is first before the others, and otherwise keeps their order.
func partition(span []Value, marks []bool, first bool) {
	var rest []Value
	front := span[:0]
	for _, v := range span {
		if marks[v] == first {
			front = append(front, v)
		} else {
			rest = append(rest, v)
		}
	}
	copy(span[len(front):], rest)
}
