package collide

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Tree finds boxes by overlap and by sweep. The zero value is empty.
type Tree struct {
	bounds  []geom.Bounds
	present []bool
}

// Set inserts id with bounds b, or moves it there.
func (t *Tree) Set(id uint32, b geom.Bounds) {
	for uint32(len(t.bounds)) <= id {
		t.bounds, t.present = append(t.bounds, geom.Bounds{}), append(t.present, false)
	}
	t.bounds[id], t.present[id] = b, true
}

// Remove takes id out, if it is there.
func (t *Tree) Remove(id uint32) {
	if t.Has(id) {
		t.present[id] = false
	}
}

// Has reports whether id is in the tree.
func (t *Tree) Has(id uint32) bool { return id < uint32(len(t.present)) && t.present[id] }

// Bounds returns the bounds of id.
func (t *Tree) Bounds(id uint32) geom.Bounds { return t.bounds[id] }

// Overlaps appends the ids whose bounds overlap b.
func (t *Tree) Overlaps(b geom.Bounds, into []uint32) []uint32 {
	for id := range t.bounds {
		if t.bounds[id].Overlaps(b) && t.present[id] {
			into = append(into, uint32(id))
		}
	}
	return into
}

// TreeCast lists the ids that a moving box may touch.
type TreeCast struct {
	tree   *Tree
	lo, hi [3]int64
	next   uint32
}

// Start begins a cast of the box with these half extents, centred on from, along motion.
func (c *TreeCast) Start(t *Tree, from, motion, halfExtents geom.Vec3) {
	c.tree, c.next = t, 0
	for i, a := range [3][3]fixed.Q{{from.X, motion.X, halfExtents.X}, {from.Y, motion.Y, halfExtents.Y}, {from.Z, motion.Z, halfExtents.Z}} {
		c.lo[i] = int64(a[0]) + int64(min(a[1], 0)) - int64(a[2]) - 4
		c.hi[i] = int64(a[0]) + int64(max(a[1], 0)) + int64(a[2]) + 4
	}
}

// Next returns another id that the box may touch at or before limit.
func (c *TreeCast) Next(limit fixed.Unit) (id uint32, ok bool) {
	at := func(p [3]int64) geom.Vec3 {
		return geom.Vec3{X: fixed.Saturate(p[0]), Y: fixed.Saturate(p[1]), Z: fixed.Saturate(p[2])}
	}
	swept := geom.Bounds{Min: at(c.lo), Max: at(c.hi)}
	for limit >= 0 && c.next < uint32(len(c.tree.bounds)) {
		id, c.next = c.next, c.next+1
		if c.tree.present[id] && c.tree.bounds[id].Overlaps(swept) {
			return id, true
		}
	}
	return 0, false
}
