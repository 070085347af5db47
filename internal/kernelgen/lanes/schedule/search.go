package schedule

import (
	"math"
	"slices"
)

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
	allocator *allocator
	simulator *simulator
	graph     Graph
	order     []Value
	policy    policy
	score     int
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
			steps := s.allocator.allocate(order, s.policy).Steps
			for _, window := range []int{1, 4, 8, 12, 16, 24, 32, 48, 64, 96} {
				s.simulator.run(steps, window)
				all = append(all, timeline{byTime(order, s.simulator.issued), slices.Clone(s.simulator.issued)})
			}
		}
	}
	return all
}

// try keeps an order and a policy unless they are worse than the best.
func (s *search) try(order []Value, p policy) {
	steps := s.allocator.allocate(order, p).Steps
	dispatched, finished := s.simulator.run(steps, s.simulator.machine.Window)
	// The next trip hides most of the time after dispatch. The model is rough, so steps count too.
	if score := 3*int(dispatched) + int(finished) + len(steps); score <= s.score {
		s.order, s.policy, s.score = append(s.order[:0], order...), p, score
	}
}

// finish picks the policy that suits the best order.
func (s *search) finish() Plan {
	for _, bias := range []int32{1, 2, 4, 8} {
		for _, reach := range []int32{0, 8, 16, 32, 64} {
			s.try(s.order, policy{bias, reach})
		}
	}
	return s.allocator.allocate(s.order, s.policy)
}
