package schedule

import (
	"cmp"
	"slices"
)

// given returns the computed values in the graph's own order.
func (g Graph) given() []Value {
	var order []Value
	for v := range g {
		if g[v].Home == Computed {
			order = append(order, Value(v))
		}
	}
	return order
}

// onDemand computes each value when the first store needs it.
func (g Graph) onDemand() []Value {
	var order []Value
	done := make([]bool, len(g))
	var visit func(v Value)
	visit = func(v Value) {
		if done[v] || g[v].Home != Computed {
			return
		}
		done[v] = true
		for _, before := range slices.Concat(g[v].Args, g[v].After) {
			visit(before)
		}
		order = append(order, v)
	}
	for v := range g {
		if g[v].Class == NoResult {
			visit(Value(v))
		}
	}
	return order
}

// relieved follows order, but runs an instruction as soon as doing so frees at least gain registers.
func (g Graph) relieved(order []Value, gain int) []Value {
	done, uses := make([]bool, len(g)), make([]int, len(g))
	for _, v := range order {
		for _, arg := range g[v].Args {
			uses[arg]++
		}
	}
	pending := func(v Value) bool { return !done[v] && g[v].Home == Computed }
	relieves := func(v Value) bool {
		if slices.ContainsFunc(g[v].Args, pending) || slices.ContainsFunc(g[v].After, pending) {
			return false
		}
		freed := -1
		for _, arg := range g[v].Args {
			if uses[arg] == 1 && g[arg].Home == Computed {
				freed++
			}
		}
		return freed >= gain || g[v].Class == NoResult
	}
	var out []Value
	for rest := slices.Clone(order); len(rest) > 0; {
		i := max(0, slices.IndexFunc(rest, relieves))
		v := rest[i]
		rest, out, done[v] = slices.Delete(rest, i, i+1), append(out, v), true
		for _, arg := range g[v].Args {
			uses[arg]--
		}
	}
	return out
}

// byTime returns order sorted by the cycles in which its values issue.
func byTime(order []Value, issued []int32) []Value {
	return slices.SortedStableFunc(slices.Values(order), func(x, y Value) int { return cmp.Compare(issued[x], issued[y]) })
}
