package solver

// Islands, sets of bodies joined by contacts, do not affect one another. So each gets the finest format that its
// speeds and loads allow, and small ones are solved a group at a time, through all the substeps, while their rows are in cache.

// groupSize is the number of contacts at which a group is closed. It changes speed and nothing else.
const groupSize = 640

type islands struct {
	nodes    []node
	groups   []group
	members  []uint32  // bodies, sorted by group
	contacts []Contact // sorted by group, and otherwise in the order that they were added
}

// node is a body in a union-find forest. Roots have the lowest index of their island.
type node struct {
	parent   uint32
	contacts uint32 // in which it is B; for a root, those of its island
	group    uint32
	coarse   bool
}

type group struct {
	members, contacts span
	coarse            bool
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

func (s *islands) join(c *Contact) {
	b := &s.nodes[c.B]
	b.contacts++
	b.coarse = b.coarse || c.Heavy
	if !c.Fixed && s.nodes[c.A].parent != b.parent {
		a, b := s.root(c.A), s.root(c.B)
		s.nodes[max(a, b)].parent = min(a, b)
	}
}

// arrange sorts the bodies and contacts into groups, and leaves each node's parent its root.
func (s *islands) arrange(contacts []Contact) {
	nodes := s.nodes
	for i := range nodes {
		n := &nodes[i]
		if n.parent != uint32(i) {
			n.parent = nodes[n.parent].parent
			root := &nodes[n.parent]
			root.contacts, root.coarse = root.contacts+n.contacts, root.coarse || n.coarse
		}
	}
	s.count()
	if s.members = resize(s.members, len(nodes)); len(s.groups) > 2 {
		s.contacts = resize(s.contacts, len(contacts))
		for _, c := range contacts {
			at := &s.groups[nodes[c.B].group].contacts.to
			s.contacts[*at] = c
			*at++
		}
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
	var fine, coarse uint32
	for i := range s.nodes {
		n := &s.nodes[i]
		root := &s.nodes[n.parent]
		if n == root && n.contacts > 0 {
			open := &fine
			if n.coarse {
				open = &coarse
			}
			if *open == 0 || s.groups[*open].contacts.to >= groupSize {
				*open, s.groups = uint32(len(s.groups)), append(s.groups, group{coarse: n.coarse})
			}
			n.group = *open
			s.groups[n.group].contacts.to += n.contacts
		}
		n.group, n.coarse = root.group, root.coarse
		s.groups[n.group].members.to++
	}
	var members, contacts uint32
	for i := range s.groups {
		g := &s.groups[i]
		g.members, members = span{members, members}, members+g.members.to
		g.contacts, contacts = span{contacts, contacts}, contacts+g.contacts.to
	}
}

// contactsOf returns a group's contacts. A lone group has them all, and needed no sorting.
func (s *islands) contactsOf(g *group, all []Contact) []Contact {
	if len(s.groups) == 2 {
		return all
	}
	return s.contacts[g.contacts.from:g.contacts.to]
}

// Island returns the lowest index among the bodies that contacts join to a body, after Solve.
func (s *Solver) Island(body uint32) uint32 { return s.islands.nodes[body].parent }
