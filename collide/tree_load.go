package collide

import (
	"math/bits"
	"slices"

	"github.com/carom/carom/geom"
)

// Leaf is a box for Tree.Load.
type Leaf struct {
	ID     uint32
	Bounds geom.Bounds
}

// Load makes the tree hold exactly these leaves, whose ids must differ. It orders them along a Morton curve, which
// is several times quicker than Set and gives a somewhat slower tree: it is for boxes that all move far at once.
func (t *Tree) Load(leaves []Leaf) {
	for i := range t.nodes {
		for _, child := range &t.nodes[i].children {
			if child >= leafRef {
				t.leaves[child-leafRef] = treeLeaf{}
			}
		}
	}
	t.nodes, t.spare = t.nodes[:0], t.spare[:0]
	if len(leaves) == 0 {
		return
	}
	for _, leaf := range leaves {
		t.reserve(leaf.ID)
		t.leaves[leaf.ID], t.homes[leaf.ID] = treeLeaf{bounds: leaf.Bounds, present: true}, treeHome{bounds: leaf.Bounds}
	}
	t.fill(0, t.alongCurve(leaves))
}

// Adjust is Set for an id that is in the tree and stays among the same neighbours. It never rearranges the tree.
func (t *Tree) Adjust(id uint32, b geom.Bounds) {
	t.leaves[id].bounds = b
	t.refit(t.leaves[id].place, treeBoxOf(b))
}

// alongCurve returns each id below a 24-bit Morton code of its centre, in order of the codes.
func (t *Tree) alongCurve(leaves []Leaf) []uint64 {
	centre := func(b *geom.Bounds) treeGaps {
		return treeGaps{cellOf(b.Min.X) + cellOf(b.Max.X), cellOf(b.Min.Y) + cellOf(b.Max.Y), cellOf(b.Min.Z) + cellOf(b.Max.Z)}
	}
	low := centre(&leaves[0].Bounds)
	for i := range leaves {
		low = low.least(centre(&leaves[i].Bounds))
	}
	var spread uint32
	for i := range leaves {
		c := centre(&leaves[i].Bounds)
		spread |= (c.x - low.x) | (c.y - low.y) | (c.z - low.z)
	}
	shift := max(bits.Len32(spread)-8, 0)
	t.keys = slices.Grow(t.keys[:0], 2*len(leaves))[:2*len(leaves)]
	keys := t.keys[:len(leaves)]
	for i := range leaves {
		c := centre(&leaves[i].Bounds)
		code := everyThirdBit((c.x-low.x)>>shift)<<2 | everyThirdBit((c.z-low.z)>>shift)<<1 | everyThirdBit((c.y-low.y)>>shift)
		keys[i] = uint64(code)<<32 | uint64(leaves[i].ID)
	}
	return sortByCode(keys, t.keys[len(leaves):])
}

func everyThirdBit(x uint32) uint32 {
	x = (x | x<<8) & 0x00f00f
	x = (x | x<<4) & 0x0c30c3
	return (x | x<<2) & 0x249249
}

// sortByCode is a radix sort, once there are enough keys to pay for its tables.
func sortByCode(keys, spare []uint64) []uint64 {
	if len(keys) < 64 {
		slices.Sort(keys)
		return keys
	}
	for shift := 32; shift < 56; shift += 8 {
		var starts [257]uint32
		for _, key := range keys {
			starts[key>>shift&255+1]++
		}
		for i := range 256 {
			starts[i+1] += starts[i]
		}
		for _, key := range keys {
			at := &starts[key>>shift&255]
			spare[*at] = key
			*at++
		}
		keys, spare = spare, keys
	}
	return keys
}

// fill builds the subtree of an empty node. Each level uses two bits of the codes, or quarters equal ones,
// so the height stays under maxTreeHeight.
func (t *Tree) fill(at treeRef, keys []uint64) {
	var groups [4][]uint64
	if len(keys) <= len(groups) {
		for i := range keys {
			groups[i] = keys[i : i+1]
		}
	} else {
		first, second := splitCurve(keys)
		groups[0], groups[1] = splitCurve(first)
		groups[2], groups[3] = splitCurve(second)
	}
	for slot, group := range groups {
		if len(group) == 1 {
			id := uint32(group[0])
			t.attach(placeIn(at, slot), leafRef+treeRef(id), treeBoxOf(t.leaves[id].bounds))
		} else if len(group) > 1 {
			child := t.newNode()
			t.fill(child, group)
			t.attach(placeIn(at, slot), child, t.nodes[child].cover())
		}
	}
	t.nodes[at].leaves = uint32(len(keys))
}

// splitCurve parts sorted keys at the highest bit in which their codes differ, or else in the middle.
func splitCurve(keys []uint64) (first, second []uint64) {
	last, middle := keys[len(keys)-1], len(keys)/2
	if length := bits.Len64(keys[0] ^ last); length > 32 {
		middle, _ = slices.BinarySearch(keys, last>>(length-1)<<(length-1))
	}
	return keys[:middle], keys[middle:]
}
