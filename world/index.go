package world

import (
	"iter"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/bitset"
	"github.com/carom/carom/internal/journal"
)

// index is worked out from the state, and brought up to date row by row after a restore.
// The order within its trees and lists depends on history, so nothing may depend on that order.
type index struct {
	whereabouts []whereabouts // by body slot
	placed      []placed      // by shape slot
	links       []link        // two for each pair slot: A's, then B's
	trees       [treeCount]collide.Tree

	freeBodies, freeShapes, freePairs, freeManifolds bitset.Set

	awake       bitset.Set
	walkers     bitset.Set // the bodies that are characters
	activePairs bitset.Set // includes every solid pair that has an awake body
	liveShapes  int
	sensors     int

	jointIndex
}

// Each shape is in one tree.
const (
	noTree    = iota
	shelfTree // those of disabled bodies; it is never searched
	staticTree
	movingTree
	flightTree // flying bullets, by their paths and not their regions
	sensorTree
	treeCount
)

// whereabouts is all that the scan of pairs reads about a body.
type whereabouts struct {
	centre geom.Vec3
	turned uint32 // the motion's Turned, plus lean
	lean   fixed.Q

	// These are zero between steps.
	ahead     geom.Vec3 // the expected displacement in this tick
	turnAhead fixed.Q   // the expected growth of turned
	mover     uint32
	solver    uint32
}

type placed struct {
	geometry  geom.Shape
	frame     geom.Frame
	bounds    geom.Bounds
	firstLink uint32
	pairs     int32
	tree      uint8
	unpaired  bool // with the shape whose pairs are being found
}

// link threads a pair onto the list of one of its shapes.
type link struct{ shape, other, next, previous uint32 }

func (w *World) growIndex() {
	w.motions.Grow(w.bodies.Len())
	w.loads.Grow(w.bodies.Len())
	w.regions.Grow(w.shapes.Len())
	w.geometries.Grow(w.shapes.Len())
	w.chains.Grow(w.manifolds.Len())
	w.whereabouts = journal.Extend(w.whereabouts, w.bodies.Len())
	w.placed = journal.Extend(w.placed, w.shapes.Len())
	w.links = journal.Extend(w.links, 2*w.pairs.Len())
	w.growJointIndex()
}

// takeSlot returns the lowest free slot of a table. It may move the table's rows.
func takeSlot[T comparable](table *journal.Table[T], free *bitset.Set) uint32 {
	slot, found := free.First()
	if !found {
		slot = table.Len()
		table.Grow(slot + 1)
	}
	free.Put(slot, false)
	return slot
}

// shapesOf yields a body's shapes in the order of its definition.
func (s *state) shapesOf(slot uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for shape := s.bodies.Rows[slot].FirstShape; shape != 0; shape = s.shapes.Rows[shape].Next {
			if !yield(shape) {
				return
			}
		}
	}
}

// pairsOf yields each pair of a shape, and the other shape, in no defined order. The pair may be removed meanwhile.
func (x *index) pairsOf(shape uint32) iter.Seq2[uint32, uint32] {
	return func(yield func(pair, other uint32) bool) {
		for at := x.placed[shape].firstLink; at != 0; {
			l := x.links[at]
			if !yield(at/2, l.other) {
				return
			}
			at = l.next
		}
	}
}

// indexPair makes the links of a pair slot agree with its record.
func (w *World) indexPair(slot uint32) {
	p := &w.pairs.Rows[slot]
	if l := &w.links[2*slot]; l.shape != p.ShapeA || l.other != p.ShapeB {
		w.placed[l.shape].pairs--
		w.placed[l.other].pairs--
		w.placed[p.ShapeA].pairs++
		w.placed[p.ShapeB].pairs++
		first := func(shape uint32) *uint32 { return &w.placed[shape].firstLink }
		relink(w.links, first, 2*slot, p.ShapeA, p.ShapeB)
		relink(w.links, first, 2*slot+1, p.ShapeB, p.ShapeA)
		w.freePairs.Put(slot, !p.live())
	}
	w.activePairs.Put(slot, p.live() && !p.Flags.has(isVisit))
}

// relink moves a link to the list of a shape, whose start firstOf finds.
func relink(links []link, firstOf func(shape uint32) *uint32, at, shape, other uint32) {
	// Link 0 belongs to no pair, and takes the writes that are meant for a missing neighbour.
	if old := links[at]; old.shape != 0 {
		links[old.next].previous, links[old.previous].next = old.previous, old.next
		if old.previous == 0 {
			*firstOf(old.shape) = old.next
		}
	}
	links[at] = link{shape: shape, other: other}
	if shape != 0 {
		first := firstOf(shape)
		links[at].next, links[*first].previous = *first, at
		*first = at
	}
}

// indexShape puts a shape in the tree that its state calls for. Its body must have been placed.
func (w *World) indexShape(slot uint32) {
	s, p := &w.shapes.Rows[slot], &w.placed[slot]
	tree, bounds := uint8(movingTree), w.regions.Rows[slot]
	switch {
	case !s.live():
		tree = noTree
	case s.Flags.has(isShelved):
		tree = shelfTree
	case s.Flags.has(isSensor):
		tree = sensorTree
	case w.bodies.Rows[s.Body].Kind == body.Static:
		tree = staticTree
	case w.motions.Rows[s.Body].Flags.has(isFlying):
		tree, bounds = flightTree, p.bounds.Grow(treeSlack)
	}
	if tree != p.tree {
		w.trees[p.tree].Remove(slot)
		w.liveShapes += count(p.tree == noTree) - count(tree == noTree)
		w.sensors += count(tree == sensorTree) - count(p.tree == sensorTree)
		w.freeShapes.Put(slot, tree == noTree)
		p.tree = tree
	}
	if tree != noTree {
		w.trees[tree].Set(slot, bounds)
	}
}

func count(condition bool) int { return int(flag(condition, 1)) }

// place works out where a body's shapes are from its motion.
func (w *World) place(slot uint32) {
	m := &w.motions.Rows[slot]
	at := &w.whereabouts[slot]
	if at.lean = 0; m.Held != m.Rotation {
		at.lean = m.lean(w.bodies.Rows[slot].SpineReach)
	}
	at.turned = m.Turned + uint32(at.lean)
	w.placeAt(slot, point(m.Centre), m.Rotation)
}

func (w *World) placeAt(slot uint32, centre geom.Vec3, rotation geom.Quat) {
	w.whereabouts[slot].centre = centre
	for shape := range w.shapesOf(slot) {
		s, p := &w.shapes.Rows[shape], &w.placed[shape]
		s.frameAt(&p.frame, centre, rotation)
		p.bounds = p.geometry.Bounds(&p.frame)
	}
}

// frameAt sets f to the shape's frame when its body's principal frame has this pose.
func (s *shapeRecord) frameAt(f *geom.Frame, centre geom.Vec3, rotation geom.Quat) {
	f.Origin = centre
	if !s.Flags.has(isCentred) {
		f.Origin, rotation = centre.Add(rotation.Rotate(s.Local.Position)), rotation.Mul(s.Local.Rotation)
	}
	if s.Geometry.Kind == geom.SphereKind {
		f.Axes = worldAxes
	} else {
		f.Axes = rotation.Basis()
	}
}

var worldAxes = geom.Unrotated().Basis()

// point rounds a position with ties to even, which treats mirrored scenes alike, and those moved by an even amount.
func point(p geom.WideVec3) geom.Vec3 {
	round := func(x fixed.Wide) fixed.Q { return fixed.Narrow[fixed.Q](int64(x+1<<15-1+x>>16&1) >> 16) }
	return geom.Vec3{X: round(p.X), Y: round(p.Y), Z: round(p.Z)}
}
