package collide

import (
	"math"
	"slices"

	"github.com/carom/carom/geom"
)

// Tree finds boxes by overlap and by sweep. It is a four-way bounding-volume hierarchy that keeps
// itself in shape as boxes come, go and move. The zero value is empty.
//
// Its shape depends on its history, and so does the order of results: sort them before they affect
// a simulation. Any number of goroutines may query a Tree while none changes it.
type Tree struct {
	nodes  []treeNode
	spare  []treeRef // unused nodes
	leaves []treeLeaf
	homes  []treeHome
	items  []treeItem // scratch for rebuilding
	keys   []uint64   // scratch for loading
}

type treeLeaf struct {
	bounds  geom.Bounds
	place   treePlace
	present bool
}

// treeHome is a leaf's bounds when its place was last judged, and the area of its node when it was put there.
type treeHome struct {
	bounds geom.Bounds
	area   uint64
}

// maxTreeHeight bounds the stacks of queries. Set rebuilds a tree that outgrows it.
const maxTreeHeight = 32

// A subtree is rebuilt when its wear reaches wearLimit for each leaf: after new leaves have come to
// make up a third of it, or each leaf has been reinserted twice.
const (
	wearLimit    = 2
	insertWear   = 6
	reinsertWear = 1
)

// Set inserts id with bounds b, or moves it there. Ids should be dense: memory grows with the
// largest, which must be under 2³⁰.
func (t *Tree) Set(id uint32, b geom.Bounds) {
	if !t.Has(id) {
		t.reserve(id)
		t.insert(id, b, insertWear)
		return
	}
	switch leaf := &t.leaves[id]; {
	case leaf.bounds == b:
	case !strayed(&t.homes[id].bounds, &b):
		t.Adjust(id, b)
	case t.keepsCompany(id, treeBoxOf(b)):
		t.homes[id].bounds = b
		t.Adjust(id, b)
		t.wearAbove(leaf.place.node(), reinsertWear)
	default:
		t.Remove(id)
		t.insert(id, b, reinsertWear)
	}
}

// keepsCompany reports whether a leaf's node would be hardly larger, with the leaf at box, than when it was
// put there. So it is when neighbours travel together, and reinserting would gain nothing.
func (t *Tree) keepsCompany(id uint32, box treeBox) bool {
	place, area := t.leaves[id].place, t.homes[id].area
	for slot, child := range &t.nodes[place.node()].children {
		if child != 0 && slot != place.slot() {
			box = box.union(t.nodes[place.node()].box(slot))
		}
	}
	return box.area() <= area+area/2
}

// Remove takes id out, if it is there.
func (t *Tree) Remove(id uint32) {
	if !t.Has(id) {
		return
	}
	place := t.leaves[id].place
	t.leaves[id] = treeLeaf{}
	at := place.node()
	n := &t.nodes[at]
	n.children[place.slot()], n.heights[place.slot()] = 0, 0
	n.setBox(place.slot(), emptyTreeBox())
	var used, last int
	for slot, child := range &n.children {
		if child != 0 {
			used, last = used+1, slot
		}
	}
	if used == 1 && at != 0 {
		t.attach(n.place, n.children[last], n.box(last))
		t.spare = append(t.spare, at)
		n.empty()
		at = n.place.node()
	}
	for {
		t.nodes[at].leaves--
		if at == 0 {
			return
		}
		at = t.updateParent(at)
	}
}

// Empty reports whether the tree holds nothing.
func (t *Tree) Empty() bool { return len(t.nodes) == 0 || t.nodes[0].leaves == 0 }

// Has reports whether id is in the tree.
func (t *Tree) Has(id uint32) bool { return id < uint32(len(t.leaves)) && t.leaves[id].present }

// Bounds returns the bounds that id was last set to, or zero bounds if it is not in the tree.
func (t *Tree) Bounds(id uint32) geom.Bounds {
	if id >= uint32(len(t.leaves)) {
		return geom.Bounds{}
	}
	return t.leaves[id].bounds
}

// Overlaps appends the ids whose bounds overlap b, in no particular order.
func (t *Tree) Overlaps(b geom.Bounds, into []uint32) []uint32 {
	if len(t.nodes) == 0 {
		return into
	}
	query := treeQuery{
		queryWord(cellOf(b.Max.X)), queryWord(cellOf(b.Max.Y)), queryWord(cellOf(b.Max.Z)),
		queryWord(cellOf(^b.Min.X)), queryWord(cellOf(^b.Min.Y)), queryWord(cellOf(^b.Min.Z)),
	}
	var stack [3*maxTreeHeight + 1]treeRef
	for top := 1; top > 0; {
		top--
		n := &t.nodes[stack[top]]
		for slots := n.meeting(&query); slots != 0; slots &= slots - 1 {
			if child := n.children[slots.first()]; child < leafRef {
				stack[top] = child
				top++
			} else if id := uint32(child - leafRef); t.leaves[id].bounds.Overlaps(b) {
				into = append(into, id)
			}
		}
	}
	return into
}

// reserve makes the root, and room for id.
func (t *Tree) reserve(id uint32) {
	if id >= 1<<30 {
		panic("collide: a Tree id must be under 2^30")
	}
	if len(t.nodes) == 0 {
		t.newNode()
	}
	if more := int(id) + 1 - len(t.leaves); more > 0 {
		t.leaves = slices.Grow(t.leaves, more)[:id+1]
		t.homes = slices.Grow(t.homes, more)[:id+1]
	}
}

// strayed reports whether a face of b lies farther from its home than a quarter of the box's size, so that
// the leaf probably has new neighbours.
func strayed(home, b *geom.Bounds) bool {
	size, low, high := home.Max.Sub(home.Min), b.Min.Sub(home.Min), b.Max.Sub(home.Max)
	reach := max(size.X, size.Y, size.Z) / 4
	return max(low.X, low.Y, low.Z, high.X, high.Y, high.Z) > reach || min(low.X, low.Y, low.Z, high.X, high.Y, high.Z) < -reach
}

// refit puts box at place, and adjusts the boxes above as far as they change.
func (t *Tree) refit(place treePlace, box treeBox) {
	for {
		n := &t.nodes[place.node()]
		if n.box(place.slot()) == box {
			return
		}
		n.setBox(place.slot(), box)
		if place.node() == 0 {
			return
		}
		place, box = n.place, n.cover()
	}
}

func (t *Tree) insert(id uint32, b geom.Bounds, wear uint32) {
	t.leaves[id] = treeLeaf{bounds: b, present: true}
	box := treeBoxOf(b)
	place := t.vacancyFor(box)
	t.attach(place, leafRef+treeRef(id), box)
	t.homes[id] = treeHome{b, t.nodes[place.node()].cover().area()}
	for at := place.node(); ; at = t.updateParent(at) {
		if t.nodes[at].leaves++; at == 0 {
			break
		}
	}
	t.wearAbove(place.node(), wear)
}

// wearAbove adds wear to a node and all above it, and rebuilds the highest that is worn out.
func (t *Tree) wearAbove(at treeRef, wear uint32) {
	var worn treeRef
	anyWorn := false
	for ; ; at = t.nodes[at].place.node() {
		n := &t.nodes[at]
		n.wear += wear
		if n.leaves > 8 && n.wear/wearLimit >= n.leaves {
			worn, anyWorn = at, true
		}
		if at == 0 {
			break
		}
	}
	if anyWorn {
		t.rebuild(worn, grainFor(t.nodes[worn].leaves))
	}
	if t.nodes[0].height() > maxTreeHeight {
		t.rebuild(0, 0)
	}
}

// vacancyFor finds or makes an empty slot where box adds little area to the tree.
func (t *Tree) vacancyFor(box treeBox) treePlace {
	// Going into a node will cost about this much more, lower down.
	descent := 2 * box.area()
	for at := treeRef(0); ; {
		n := &t.nodes[at]
		best, leastCost := 0, uint64(math.MaxUint64)
		for slot, child := range &n.children {
			if child == 0 {
				return placeIn(at, slot)
			}
			other := n.box(slot)
			cost, area := other.union(box).area(), other.area()
			if child < leafRef {
				cost -= area - min(area, descent+area>>5)
			}
			// Height breaks ties, so that equal boxes spread out.
			if cost = cost<<6 + uint64(n.heights[slot]); cost < leastCost {
				best, leastCost = slot, cost
			}
		}
		child, other := n.children[best], n.box(best)
		// A box that would double a node's area goes beside it.
		if child < leafRef && other.union(box).area() < 2*other.area() {
			at = child
			continue
		}
		pair := t.newNode()
		t.attach(placeIn(pair, 0), child, other)
		t.nodes[pair].leaves = t.leavesIn(child)
		t.attach(placeIn(at, best), pair, other)
		return placeIn(pair, 1)
	}
}

func (t *Tree) leavesIn(child treeRef) uint32 {
	if child >= leafRef {
		return 1
	}
	return t.nodes[child].leaves
}

// attach makes child the occupant of place.
func (t *Tree) attach(place treePlace, child treeRef, box treeBox) {
	var height uint8
	if child >= leafRef {
		t.leaves[child-leafRef].place = place
	} else {
		t.nodes[child].place, height = place, t.nodes[child].height()
	}
	n := &t.nodes[place.node()]
	n.children[place.slot()], n.heights[place.slot()] = child, height
	n.setBox(place.slot(), box)
}

// updateParent copies a node's box and height into its parent, which it returns.
func (t *Tree) updateParent(at treeRef) treeRef {
	n := &t.nodes[at]
	parent := &t.nodes[n.place.node()]
	parent.setBox(n.place.slot(), n.cover())
	parent.heights[n.place.slot()] = n.height()
	return n.place.node()
}

// newNode returns an empty node. It may move t.nodes.
func (t *Tree) newNode() treeRef {
	at := treeRef(len(t.nodes))
	if last := len(t.spare) - 1; last >= 0 {
		at, t.spare = t.spare[last], t.spare[:last]
	} else {
		t.nodes = append(t.nodes, treeNode{})
	}
	t.nodes[at].empty()
	return at
}
