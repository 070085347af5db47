package schedule

// simulator times a plan on a machine. Steps are dispatched in order, and each issues in the first
// cycle that has its operands and its pipes.
type simulator struct {
	machine *Machine
	graph   Graph
	issued  []int32 // by value: when it was computed
	ready   []int32 // by value: when it can next be read
	cycles  []cycle
}

type cycle struct {
	busy    Pipes
	leaving int16 // steps that leave the window
}

func newSimulator(m *Machine, g Graph) *simulator {
	return &simulator{machine: m, graph: g, issued: make([]int32, len(g)), ready: make([]int32, len(g))}
}

// run returns the cycle in which the last step is dispatched, and that by which all have issued.
func (s *simulator) run(steps []Step, window int) (dispatched, finished int32) {
	s.cycles = append(s.cycles[:0], cycle{})
	var now int32
	slots, waiting := 0, 0
	for i := range steps {
		cost, earliest := s.needs(&steps[i], now)
		issue := s.reserve(cost, earliest)
		s.ready[steps[i].Value] = issue + int32(cost.Latency)
		if steps[i].Action == Run {
			s.issued[steps[i].Value] = issue
		}
		s.cycles[issue].leaving++
		finished = max(finished, issue)
		waiting++
		for slots += cost.Slots; slots >= s.machine.Width || waiting >= window; now++ {
			waiting -= int(s.cycle(now).leaving)
			slots = max(0, slots-s.machine.Width)
		}
	}
	return now, finished
}

// needs returns a step's cost and the cycle by which it has its operands.
func (s *simulator) needs(step *Step, now int32) (*Cost, int32) {
	in := &s.graph[step.Value]
	switch {
	case in.Home != Computed:
		return &in.Cost, now
	case step.Action == Load:
		return &s.machine.Load, max(now, s.ready[step.Value])
	case step.Action == Spill:
		return &s.machine.Spill, max(now, s.ready[step.Value])
	}
	earliest := now
	for i, arg := range in.Args {
		if step.Args[i].Register == None {
			earliest = max(earliest, s.reserve(&s.machine.Load, now))
			if s.graph[arg].Home != Computed {
				continue
			}
		}
		earliest = max(earliest, s.ready[arg])
	}
	for _, v := range in.After {
		earliest = max(earliest, s.issued[v])
	}
	return &in.Cost, earliest
}

// reserve takes the pipes that cost uses, and returns the cycle of the last.
func (s *simulator) reserve(cost *Cost, at int32) int32 {
	s.cycle(at)
	for _, pipes := range cost.Uses {
		for pipes&^s.cycle(at).busy == 0 {
			at++
		}
		free := pipes &^ s.cycles[at].busy
		s.cycles[at].busy |= free & -free
	}
	return at
}

func (s *simulator) cycle(at int32) *cycle {
	for int(at) >= len(s.cycles) {
		s.cycles = append(s.cycles, cycle{})
	}
	return &s.cycles[at]
}
