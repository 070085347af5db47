package collide

import "math"

// treeItem is a leaf, or a subtree kept whole, that a rebuild must place.
type treeItem struct {
	box  treeBox
	keys [4]uint32 // to split by: the centre's x, y and z, and the longest side, which sets floors and walls apart
	ref  treeRef
}

// treeGroup is a run of items and the box around them.
type treeGroup struct {
	items []treeItem
	box   treeBox
}

const (
	// wholeRebuild is the most leaves that a routine rebuild takes apart.
	wholeRebuild = 1024
	// Below this depth groups are halved, so a whole rebuild of 2³⁰ leaves stays under maxTreeHeight.
	heuristicDepth = 12
	splitBins      = 8
)

// grainFor returns the size of subtree that a rebuild keeps whole. Large subtrees have only their
// top few hundred branches rearranged, which bounds the time of one Set.
func grainFor(leaves uint32) uint32 {
	if leaves <= wholeRebuild {
		return 0
	}
	return leaves / (wholeRebuild / 4)
}

// rebuild rearranges the subtree under at, keeping whole its subtrees of up to grain leaves.
func (t *Tree) rebuild(at treeRef, grain uint32) {
	t.items = t.items[:0]
	t.dismantle(at, grain)
	t.build(at, groupOf(t.items), 0)
	for at != 0 {
		at = t.updateParent(at)
	}
}

// dismantle empties a node into t.items.
func (t *Tree) dismantle(at treeRef, grain uint32) {
	n := &t.nodes[at]
	for slot, child := range &n.children {
		switch {
		case child == 0:
		case child < leafRef && t.nodes[child].leaves > grain:
			t.dismantle(child, grain)
			t.spare = append(t.spare, child)
		default:
			b := n.box(slot)
			x, y, z := b.sides()
			t.items = append(t.items, treeItem{b, [4]uint32{b.low.x + x/2, b.low.y + y/2, b.low.z + z/2, max(x, y, z)}, child})
		}
	}
	n.empty()
}

// build fills an empty node from the top down.
func (t *Tree) build(at treeRef, all treeGroup, depth int) {
	var groups [4]treeGroup
	count := 1
	if len(all.items) <= len(groups) {
		count = len(all.items)
		for i := range all.items {
			groups[i] = treeGroup{all.items[i : i+1], all.items[i].box}
		}
	} else {
		for groups[0] = all; count < len(groups); count++ {
			if depth < heuristicDepth {
				g := costliest(groups[:count])
				*g, groups[count] = g.split()
			} else {
				g := &groups[count/3] // the whole, its first half, then its second
				*g, groups[count] = g.halve()
			}
		}
	}
	for slot, g := range groups[:count] {
		child := g.items[0].ref
		if len(g.items) > 1 {
			child = t.newNode()
			t.build(child, g, depth+1)
		}
		t.attach(placeIn(at, slot), child, g.box)
		t.nodes[at].leaves += t.leavesIn(child)
	}
}

func groupOf(items []treeItem) treeGroup {
	box := emptyTreeBox()
	for i := range items {
		box = box.union(items[i].box)
	}
	return treeGroup{items, box}
}

// costliest returns the group that most needs splitting. One of them has several items.
func costliest(groups []treeGroup) (worst *treeGroup) {
	var most uint64
	for i := range groups {
		g := &groups[i]
		if cost := g.box.area() * uint64(min(len(g.items)-1, 1<<10)); cost > most {
			worst, most = g, cost
		}
	}
	return worst
}

func (g *treeGroup) halve() (first, second treeGroup) {
	half := len(g.items) / 2
	return groupOf(g.items[:half]), groupOf(g.items[half:])
}

// treeCut divides items by the bin that one of their keys falls in.
type treeCut struct {
	key           int
	least         uint32
	scale         uint64
	bin           uint32 // the first of the second part
	cost          uint64
	first, second treeBox
}

func (c *treeCut) binOf(item *treeItem) uint32 {
	return uint32(uint64(item.keys[c.key&3]-c.least)*c.scale>>48) % splitBins
}

// split divides a group in two by the binned surface area heuristic.
func (g *treeGroup) split() (first, second treeGroup) {
	items := g.items
	least, most := items[0].keys, items[0].keys
	for i := range items {
		k := &items[i].keys
		least[0], least[1], least[2], least[3] = min(least[0], k[0]), min(least[1], k[1]), min(least[2], k[2]), min(least[3], k[3])
		most[0], most[1], most[2], most[3] = max(most[0], k[0]), max(most[1], k[1]), max(most[2], k[2]), max(most[3], k[3])
	}
	widest := max(most[0]-least[0], most[1]-least[1], most[2]-least[2], most[3]-least[3])
	best := treeCut{cost: math.MaxUint64}
	for key := range least {
		// A key that varies much less than another rarely wins.
		if spread := most[key] - least[key]; spread > widest/2 {
			cut := treeCut{key: key, least: least[key], scale: splitBins << 48 / (uint64(spread) + 1)}
			if cut.choose(items); cut.cost < best.cost {
				best = cut
			}
		}
	}
	if best.cost == math.MaxUint64 {
		return g.halve()
	}
	count := 0
	for i := range items {
		if best.binOf(&items[i]) < best.bin {
			items[i], items[count] = items[count], items[i]
			count++
		}
	}
	return treeGroup{items[:count], best.first}, treeGroup{items[count:], best.second}
}

// choose sets the cut to its cheapest bin.
func (c *treeCut) choose(items []treeItem) {
	var boxes, from [splitBins]treeBox
	var counts [splitBins]uint64
	for bin := range boxes {
		boxes[bin] = emptyTreeBox()
	}
	for i := range items {
		bin := c.binOf(&items[i])
		boxes[bin] = boxes[bin].union(items[i].box)
		counts[bin]++
	}
	box := emptyTreeBox()
	for bin := splitBins - 1; bin > 0; bin-- {
		box = box.union(boxes[bin])
		from[bin] = box
	}
	c.cost = math.MaxUint64
	box, count := boxes[0], counts[0]
	for bin := uint32(1); bin < splitBins; bin++ {
		if counts[bin] == 0 {
			continue
		}
		// Counting nodes, not items, favours cuts that fill them.
		first, second := (count+3)/4, (uint64(len(items))-count+3)/4
		if cost := box.area()*first + from[bin].area()*second; cost < c.cost {
			c.bin, c.cost, c.first, c.second = bin, cost, box, from[bin]
		}
		box, count = box.union(boxes[bin]), count+counts[bin]
	}
}
