package solver

// Islands, sets of bodies joined by contacts and joints, do not affect one another. So each gets the finest format that its
// speeds and loads allow, and small ones are solved a group at a time, through all the substeps, while their rows are in cache.

// groupSize is the number of contacts and joints at which a group is closed. It changes speed and nothing else.
const groupSize = 640

// Contacts and joints are kept in two lists of the same form.
const (
	contactList = iota
	jointList
	lists
)

type islands struct {
	nodes           []node
	groups          []group
	members         []uint32         // bodies, sorted by group
	sorted, buffers [lists][]Contact // sorted by group, and otherwise in the order that they were added
}

// node is a body in a union-find forest. Roots have the lowest index of their island.
type node struct {
	parent uint32
	counts [lists]uint32 // of those in which it is B; for a root, those of its island
	group  uint32
	needs  needs
}

// needs is what sets an island apart from an ordinary one. Only islands with the same needs share a group.
type needs uint8

const (
	needsCoarse needs = 1 << iota
	needsPasses
	needsSplit
	allNeeds = needsSplit<<1 - 1
)

func coarseIf(coarse bool) needs {
	if coarse {
		return needsCoarse
	}
	return 0
}

type group struct {
	members span
	lists   [lists]span
	needs   needs
}

type span struct{ from, to uint32 }

func (s *islands) root(body uint32) uint32 {
	nodes := s.nodes
	for nodes[body].parent != body {
		nodes[body].parent = nodes[nodes[body].parent].parent
		body = nodes[body].parent
	}
	return body
}

func (s *islands) join(c *Contact, list int) {
	b := &s.nodes[c.B]
	b.counts[list]++
	b.needs |= coarseIf(c.Heavy)
	if !c.Fixed && s.nodes[c.A].parent != b.parent {
		a, b := s.root(c.A), s.root(c.B)
		s.nodes[max(a, b)].parent = min(a, b)
	}
}

// arrange sorts the bodies, contacts and joints into groups, and leaves each node's parent its root.
func (s *islands) arrange(added [lists][]Contact) {
	nodes := s.nodes
	for i := range nodes {
		n := &nodes[i]
		if n.parent != uint32(i) {
			n.parent = nodes[n.parent].parent
			root := &nodes[n.parent]
			root.counts[contactList] += n.counts[contactList]
			root.counts[jointList] += n.counts[jointList]
			root.needs |= n.needs
		}
	}
	s.count()
	s.members, s.sorted = resize(s.members, len(nodes)), added
	for list := 0; list < lists && len(s.groups) > 2; list++ {
		sorted := resize(s.buffers[list], len(added[list]))
		for _, c := range added[list] {
			at := &s.groups[nodes[c.B].group].lists[list].to
			sorted[*at] = c
			*at++
		}
		s.sorted[list], s.buffers[list] = sorted, sorted
	}
	for i := range nodes {
		at := &s.groups[nodes[i].group].members.to
		s.members[*at] = uint32(i)
		*at++
	}
}

// count gives each body a group, and each group empty spans in the right places. Group 0 holds the bodies that do not move.
func (s *islands) count() {
	s.groups = append(s.groups[:0], group{})
	var opened [allNeeds + 1]uint32
	for i := range s.nodes {
		n := &s.nodes[i]
		root := &s.nodes[n.parent]
		if n == root && n.counts != [lists]uint32{} {
			open := &opened[n.needs&allNeeds]
			if g := &s.groups[*open]; *open == 0 || g.lists[contactList].to+g.lists[jointList].to >= groupSize {
				*open, s.groups = uint32(len(s.groups)), append(s.groups, group{needs: n.needs})
			}
			n.group = *open
			for list, count := range n.counts {
				s.groups[n.group].lists[list].to += count
			}
		}
		n.group, n.needs = root.group, root.needs
		s.groups[n.group].members.to++
	}
	var members uint32
	var next [lists]uint32
	for i := range s.groups {
		g := &s.groups[i]
		g.members, members = span{members, members}, members+g.members.to
		for list, at := range next {
			g.lists[list], next[list] = span{at, at}, at+g.lists[list].to
		}
	}
}

// listOf returns a group's contacts or joints. A lone group has them all, and needed no sorting.
func (s *islands) listOf(g *group, list int) []Contact {
	if len(s.groups) == 2 {
		return s.sorted[list]
	}
	return s.sorted[list][g.lists[list].from:g.lists[list].to]
}

// Island returns the lowest index among the bodies that contacts and joints join to a body, after Solve.
func (s *Solver) Island(body uint32) uint32 { return s.islands.nodes[body].parent }
