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
	still bool      // the box does not move, and only query is set
	query treeQuery // the box
	axes  [3]castAxis
	top   int
	// Children still to visit, each node's nearest on top: the time of entry as a Unit, above a treeRef.
	stack [3*maxTreeHeight + 4]uint64
}

// castAxis is a cast along one axis, in cells, mirrored so that the motion is not negative.
type castAxis struct {
	nearRow, farRow uint8 // the node's rows for the faces met first and last
	front           int64 // the box's leading face, from the world's edge behind it
	back            int64 // its trailing face, from the edge ahead, moved so that a motion under leastMotion never leaves too early
	pace            int64 // time to cross a cell, with castTimeBits fraction bits, rounded down
}

const (
	castSlack    = 4 // raw units
	castTimeBits = 40
	// leastMotion keeps pace within 2³⁰, so that its product with any distance fits.
	leastMotion = 1 << (castTimeBits - 30)
	// missed is the stack entry of a child that the box does not meet. It sorts after all others.
	missed = 1 << 63
)

// Start begins a cast of the box with these half extents, centred on from, along motion.
func (c *TreeCast) Start(t *Tree, from, motion, halfExtents geom.Vec3) {
	if c.top = 0; t.Empty() {
		return
	}
	c.nodes, c.stack[0], c.top, c.still = t.nodes, 0, 1, motion == geom.Vec3{}
	if c.still {
		c.query[0], c.query[3] = stillWords(from.X, halfExtents.X)
		c.query[1], c.query[4] = stillWords(from.Y, halfExtents.Y)
		c.query[2], c.query[5] = stillWords(from.Z, halfExtents.Z)
		return
	}
	c.axes[0].start(0, from.X, motion.X, halfExtents.X)
	c.axes[1].start(1, from.Y, motion.Y, halfExtents.Y)
	c.axes[2].start(2, from.Z, motion.Z, halfExtents.Z)
}

// castFaces returns a box's high face from the world's low edge, and its low face from the high edge.
func castFaces(from, half fixed.Q) (front, back int64) {
	// Two more cells cover the rounding of the centre, the reach and the motion.
	centre, reach := int64(cellOf(from)), (int64(max(half, 0))+castSlack)>>1+2
	return centre + reach, lastCell - centre + reach
}

func stillWords(from, half fixed.Q) (low, high uint64) {
	front, back := castFaces(from, half)
	return queryWord(uint32(min(front, lastCell))), queryWord(uint32(min(back, lastCell)))
}

func (a *castAxis) start(axis uint8, from, motion, half fixed.Q) {
	mirror := motion >> 31
	a.nearRow, a.farRow = axis+uint8(mirror&3), axis+uint8(^mirror&3)
	cells := (int64(motion^mirror) - int64(mirror) + 1) >> 1
	a.front, a.back = castFaces(from^mirror, half)
	a.front, a.back = min(a.front, lastCell), a.back+max(leastMotion-cells, 0)
	a.pace = int64(1 << castTimeBits / uint64(max(cells, leastMotion)))
}

// Next returns another id that the box may touch at or before the fraction limit of its motion.
// The limit may fall from call to call, as hits are found, and must not rise.
func (c *TreeCast) Next(limit fixed.Unit) (id uint32, ok bool) {
	if limit = min(limit, fixed.UnitOne); limit < 0 {
		return 0, false
	}
	if c.still {
		return c.nextStill()
	}
	latest := int64(limit+1) << (castTimeBits - 30)
	for top := c.top; top > 0; {
		top--
		for entry := c.stack[top]; entry>>32 <= uint64(limit); {
			ref := treeRef(entry)
			if ref >= leafRef {
				c.top = top
				return uint32(ref - leafRef), true
			}
			if ref == 0 && entry != 0 { // an empty slot, which only a box at the world's edge can seem to meet
				break
			}
			entry, top = c.open(&c.nodes[ref], top, latest)
		}
	}
	c.top = 0
	return 0, false
}

func (c *TreeCast) nextStill() (id uint32, ok bool) {
	for c.top > 0 {
		c.top--
		ref := treeRef(c.stack[c.top])
		if ref >= leafRef {
			return uint32(ref - leafRef), true
		}
		n := &c.nodes[ref]
		for slots := n.meeting(&c.query); slots != 0; slots &= slots - 1 {
			c.stack[c.top] = uint64(n.children[slots.first()])
			c.top++
		}
	}
	return 0, false
}

// open returns the nearest child of n that the box meets by a time, and the top of the stack with the others on it.
// No branch depends on the boxes: a wrong guess at which are met, or in what order, costs more than all four tests.
func (c *TreeCast) open(n *treeNode, top int, latest int64) (uint64, int) {
	// Written out row by row, which compiles to far fewer instructions than a loop or an order by child.
	x, y, z := &c.axes[0], &c.axes[1], &c.axes[2]
	g := &n.gaps[x.nearRow]
	in0, in1, in2, in3 := max(0, x.enter(g[0])), max(0, x.enter(g[1])), max(0, x.enter(g[2])), max(0, x.enter(g[3]))
	g = &n.gaps[y.nearRow]
	in0, in1, in2, in3 = max(in0, y.enter(g[0])), max(in1, y.enter(g[1])), max(in2, y.enter(g[2])), max(in3, y.enter(g[3]))
	g = &n.gaps[z.nearRow]
	in0, in1, in2, in3 = max(in0, z.enter(g[0])), max(in1, z.enter(g[1])), max(in2, z.enter(g[2])), max(in3, z.enter(g[3]))
	g = &n.gaps[x.farRow]
	out0, out1, out2, out3 := min(latest, x.leave(g[0])), min(latest, x.leave(g[1])), min(latest, x.leave(g[2])), min(latest, x.leave(g[3]))
	g = &n.gaps[y.farRow]
	out0, out1, out2, out3 = min(out0, y.leave(g[0])), min(out1, y.leave(g[1])), min(out2, y.leave(g[2])), min(out3, y.leave(g[3]))
	g = &n.gaps[z.farRow]
	out0, out1, out2, out3 = min(out0, z.leave(g[0])), min(out1, z.leave(g[1])), min(out2, z.leave(g[2])), min(out3, z.leave(g[3]))
	e0, e1 := castEntry(in0, out0, n.children[0]), castEntry(in1, out1, n.children[1])
	e2, e3 := castEntry(in2, out2, n.children[2]), castEntry(in3, out3, n.children[3])
	// A sorting network, farthest first.
	e0, e1, e2, e3 = max(e0, e1), min(e0, e1), max(e2, e3), min(e2, e3)
	e0, e2, e1, e3 = max(e0, e2), min(e0, e2), max(e1, e3), min(e1, e3)
	return e3, c.push(c.push(c.push(top, e0), max(e1, e2)), min(e1, e2))
}

func castEntry(enter, leave int64, child treeRef) uint64 {
	return uint64(enter>>(castTimeBits-30))<<32 | uint64(child) | uint64(leave-enter)&missed
}

// push stacks an entry unless it was missed, and returns the new top.
func (c *TreeCast) push(top int, entry uint64) int {
	c.stack[top] = entry
	return top + int(^entry>>63)
}

func (a *castAxis) enter(gap uint32) int64 { return (int64(gap) - a.front) * a.pace }

// leave rounds the pace up, so that it is never early.
func (a *castAxis) leave(gap uint32) int64 { return (a.back - int64(gap)) * (a.pace + 1) }
