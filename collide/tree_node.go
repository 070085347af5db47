package collide

import (
	"math/bits"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// The tree measures in cells of 2 raw units, counted from the edge of the world. That leaves the
// top bit of a uint32 spare, so one 64-bit subtraction compares two children at once.
const (
	lastCell = 1<<31 - 1
	noCell   = 1 << 31 // beyond every query: marks an empty slot
)

func cellOf(x fixed.Q) uint32 { return (uint32(x) ^ 1<<31) >> 1 }

// treeBox is a box as the gaps between its faces and the world's low and high edges.
// With both measured inwards, all six faces are compared and merged in the same way.
type treeBox struct{ low, high treeGaps }

type treeGaps struct{ x, y, z uint32 }

func emptyTreeBox() treeBox {
	return treeBox{treeGaps{noCell, noCell, noCell}, treeGaps{noCell, noCell, noCell}}
}

func treeBoxOf(b geom.Bounds) treeBox {
	return treeBox{
		treeGaps{cellOf(b.Min.X), cellOf(b.Min.Y), cellOf(b.Min.Z)},
		treeGaps{cellOf(^b.Max.X), cellOf(^b.Max.Y), cellOf(^b.Max.Z)},
	}
}

func (a treeGaps) least(b treeGaps) treeGaps {
	return treeGaps{min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}
}

func (a treeBox) union(b treeBox) treeBox { return treeBox{a.low.least(b.low), a.high.least(b.high)} }

func (a treeBox) sides() (x, y, z uint32) {
	return lastCell - a.low.x - a.high.x, lastCell - a.low.y - a.high.y, lastCell - a.low.z - a.high.z
}

// area is in proportion to the chance that a query meets a: the surface area heuristic.
// It is under 2⁵², so sums over thousands of boxes fit.
func (a treeBox) area() uint64 {
	x, y, z := a.sides()
	dx, dy, dz := uint64(x>>7+1), uint64(y>>7+1), uint64(z>>7+1)
	return dx*(dy+dz) + dy*dz
}

// treeRef names a child: a node by its index, or a leaf by its id plus leafRef.
// Node 0 is the root, which is no one's child, so 0 also means none.
type treeRef uint32

const leafRef treeRef = 1 << 31

// treePlace names a slot of a node: four times the node's index, plus the slot.
type treePlace uint32

func placeIn(node treeRef, slot int) treePlace { return treePlace(node)<<2 | treePlace(slot) }
func (p treePlace) node() treeRef              { return treeRef(p >> 2) }
func (p treePlace) slot() int                  { return int(p & 3) }

// treeNode holds up to four children and their boxes, in two cache lines.
type treeNode struct {
	gaps     [6][4]uint32 // rows: low x, y, z, then high x, y, z; a column for each child
	children [4]treeRef
	heights  [4]uint8 // levels of nodes in each child
	place    treePlace
	leaves   uint32 // in the whole subtree
	wear     uint32 // from insertions below, since this node was built
}

func (n *treeNode) box(slot int) treeBox {
	g, s := &n.gaps, slot&3
	return treeBox{treeGaps{g[0][s], g[1][s], g[2][s]}, treeGaps{g[3][s], g[4][s], g[5][s]}}
}

func (n *treeNode) setBox(slot int, b treeBox) {
	g, s := &n.gaps, slot&3
	g[0][s], g[1][s], g[2][s] = b.low.x, b.low.y, b.low.z
	g[3][s], g[4][s], g[5][s] = b.high.x, b.high.y, b.high.z
}

// cover returns the box around all children.
func (n *treeNode) cover() treeBox {
	least := func(row *[4]uint32) uint32 { return min(min(row[0], row[1]), min(row[2], row[3])) }
	g := &n.gaps
	return treeBox{treeGaps{least(&g[0]), least(&g[1]), least(&g[2])}, treeGaps{least(&g[3]), least(&g[4]), least(&g[5])}}
}

func (n *treeNode) height() uint8 {
	return 1 + uint8(max(uint32(n.heights[0]), uint32(n.heights[1]), uint32(n.heights[2]), uint32(n.heights[3])))
}

// treeQuery holds, for each row of a node, the largest gap that still reaches a query box.
// Each is stored twice in its word, with the top bit set: the bit survives subtracting a gap that is no larger.
type treeQuery [6]uint64

const queryBits = 1<<63 | 1<<31

func queryWord(largestGap uint32) uint64 { return uint64(largestGap)*(1<<32+1) | queryBits }

// slotSet has a bit for each of a node's slots.
type slotSet uint32

func (s slotSet) first() int { return bits.TrailingZeros32(uint32(s)) & 3 }

// meeting returns the slots whose boxes meet the query box.
func (n *treeNode) meeting(q *treeQuery) slotSet {
	pair := func(row *[4]uint32, slot int) uint64 { return uint64(row[slot]) | uint64(row[slot+1])<<32 }
	g := &n.gaps
	a := (q[0] - pair(&g[0], 0)) & (q[1] - pair(&g[1], 0)) & (q[2] - pair(&g[2], 0)) &
		(q[3] - pair(&g[3], 0)) & (q[4] - pair(&g[4], 0)) & (q[5] - pair(&g[5], 0))
	b := (q[0] - pair(&g[0], 2)) & (q[1] - pair(&g[1], 2)) & (q[2] - pair(&g[2], 2)) &
		(q[3] - pair(&g[3], 2)) & (q[4] - pair(&g[4], 2)) & (q[5] - pair(&g[5], 2))
	both := a&queryBits>>31 | b&queryBits>>29
	return slotSet(both|both>>31) & 15
}

// empty takes out all children, and keeps the node's place.
func (n *treeNode) empty() {
	row := [4]uint32{noCell, noCell, noCell, noCell}
	*n = treeNode{gaps: [6][4]uint32{row, row, row, row, row, row}, place: n.place}
}
