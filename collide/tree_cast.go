package collide

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// TreeCast lists the ids in a [Tree] that a moving box may touch, nearer ones first as a rule.
// It never skips one that the box, grown by 4 raw units, touches; it may list near misses, and which
// of those it lists is no part of its contract. The tree must not change during a cast.
type TreeCast struct {
	nodes []treeNode
	axes  [3]castAxis
	query treeQuery  // the box around the sweep as far as limit
	limit fixed.Unit // negative until the query is set
	top   int
	// Children still to visit, nearest on top: the time of entry as a Unit, above a treeRef.
	stack [sortedDepth + 3*maxTreeHeight + 4]uint64
}

// castAxis is a cast along one axis, in cells, mirrored so that the motion is not negative.
type castAxis struct {
	nearRow, farRow uint8 // the node's rows for the faces met first and last
	front           int64 // the box's leading face, from the world's edge behind it
	back            int64 // its trailing face, from the edge ahead
	farOrigin       int64 // back, moved so that a motion under leastMotion never leaves too early
	motion          int64
	pace            int64 // time to cross a cell, with castTimeBits fraction bits, rounded down
}

const (
	castSlack    = 4 // raw units
	castTimeBits = 40
	// leastMotion keeps pace within 2³⁰, so that its product with any distance fits.
	leastMotion = 1 << (castTimeBits - 30)
	// The stack is kept in order up to this depth. Beyond it the walk is depth first, which bounds it.
	sortedDepth = 16
)

// Start begins a cast of the box with these half extents, centred on from, along motion.
func (c *TreeCast) Start(t *Tree, from, motion, halfExtents geom.Vec3) {
	c.nodes, c.limit = t.nodes, -1
	c.stack[0], c.top = 0, min(len(t.nodes), 1)
	c.axes[0].start(0, from.X, motion.X, halfExtents.X)
	c.axes[1].start(1, from.Y, motion.Y, halfExtents.Y)
	c.axes[2].start(2, from.Z, motion.Z, halfExtents.Z)
	for i := range c.axes {
		a := &c.axes[i]
		c.query[a.farRow] = queryWord(uint32(min(a.back, lastCell)))
	}
}

func (a *castAxis) start(axis uint8, from, motion, half fixed.Q) {
	mirror := motion >> 31
	a.nearRow, a.farRow = axis+uint8(mirror&3), axis+uint8(^mirror&3)
	// Two more cells cover the rounding of the centre, the reach and the motion.
	centre, reach := int64(cellOf(from^mirror)), (int64(max(half, 0))+castSlack)>>1+2
	a.front, a.back = centre+reach, lastCell-centre+reach
	a.motion = (int64(motion^mirror) - int64(mirror) + 1) >> 1
	a.farOrigin = a.back + max(leastMotion-a.motion, 0)
	a.pace = int64(1 << castTimeBits / uint64(max(a.motion, leastMotion)))
}

// Next returns another id that the box may touch at or before the fraction limit of its motion.
// The limit may fall from call to call, as hits are found, and must not rise.
func (c *TreeCast) Next(limit fixed.Unit) (id uint32, ok bool) {
	if limit = min(limit, fixed.UnitOne); limit < 0 {
		return 0, false
	}
	for top := c.top; top > 0; {
		top--
		entry := c.stack[top]
		if entry>>32 > uint64(limit) {
			continue
		}
		if treeRef(entry) >= leafRef {
			c.top = top
			return uint32(treeRef(entry) - leafRef), true
		}
		if limit != c.limit {
			c.clip(limit)
		}
		top = c.open(&c.nodes[treeRef(entry)], top)
	}
	c.top = 0
	return 0, false
}

func (c *TreeCast) clip(limit fixed.Unit) {
	c.limit = limit
	for i := range c.axes {
		a := &c.axes[i]
		c.query[a.nearRow] = queryWord(uint32(min(a.front+a.motion*int64(limit)>>30+1, lastCell)))
	}
}

// open stacks the children of n that the box meets, and returns the new top.
func (c *TreeCast) open(n *treeNode, top int) int {
	floor := 0
	if top > sortedDepth {
		floor = top
	}
	x, y, z := &c.axes[0], &c.axes[1], &c.axes[2]
	for slots := n.meeting(&c.query); slots != 0; slots &= slots - 1 {
		slot := slots.first()
		enter := max(x.enter(n, slot), y.enter(n, slot), z.enter(n, slot), 0)
		leave := min(x.leave(n, slot), y.leave(n, slot), z.leave(n, slot))
		// A pace is at least 2¹⁰, so rounding it down shortened these times by at most one part in 2¹⁰.
		if enter > leave+leave>>9 {
			continue
		}
		entry := uint64(enter>>(castTimeBits-30))<<32 | uint64(n.children[slot])
		i := top
		for ; i > floor && c.stack[i-1] < entry; i-- {
			c.stack[i] = c.stack[i-1]
		}
		c.stack[i] = entry
		top++
	}
	return top
}

func (a *castAxis) enter(n *treeNode, slot int) int64 {
	return (int64(n.gaps[a.nearRow][slot]) - a.front) * a.pace
}

func (a *castAxis) leave(n *treeNode, slot int) int64 {
	return (a.farOrigin - int64(n.gaps[a.farRow][slot])) * a.pace
}
