package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
)

// Crowds would cost without bound if they were treated exactly: bodies that are created inside one another,
// and bullets that jostle in a heap.
const (
	// A shape that is this many times over inside others is smothered. Until they have parted it takes on
	// no more pairs with dynamic shapes of its own size than this, nor with those that have as many.
	crowdSize = 24
	// A bullet whose impacts in a tick reach this, the last a slow one with a movable body, is jostled. It is an ordinary
	// ball for as long as it is pushed and has a contact with a dynamic body.
	jostleImpacts = 12
)

// smothered reports whether the inner spheres of a crowd of the candidates overlap that of a shape.
func (w *World) smothered(shape uint32, candidates []uint32) bool {
	if len(candidates) <= crowdSize {
		return false
	}
	overlaps, size := 0, w.shapes.Rows[shape].Size
	for _, other := range candidates {
		if !w.alike(shape, other) {
			continue
		}
		apart, reach := w.placed[other].frame.Origin.Sub(w.placed[shape].frame.Origin), fixed.Wide(size+w.shapes.Rows[other].Size)
		if overlaps += count(apart.Dot(apart) < reach*reach/8*7); overlaps > crowdSize {
			return true
		}
	}
	return false
}

// alike reports whether two shapes are on different dynamic bodies, and within a factor of four in size.
func (w *World) alike(shape, other uint32) bool {
	a, b := &w.shapes.Rows[shape], &w.shapes.Rows[other]
	return a.Size/4 <= b.Size && b.Size/4 <= a.Size && a.Body != b.Body && w.kindOf(shape) == body.Dynamic && w.kindOf(other) == body.Dynamic
}

func (w *World) crowded(shape, other uint32) bool {
	return max(w.placed[shape].pairs, w.placed[other].pairs) >= crowdSize && w.alike(shape, other)
}

// jostles reports whether a cluster leaves one of its bullets jostled.
func (w *World) jostles(c *cluster, index int) bool {
	p := &c.parties[index]
	if p.impacts < jostleImpacts && !p.m.Flags.has(isJostled) || p.ends || p.m.HitsLeft != 0 {
		return false
	}
	slow, found := 4*p.b.Size.Wide()*fixed.Wide(w.rate), false
	for i := range c.knocks {
		if k := &c.knocks[i]; k.b == index || k.a == index {
			if k.speed > slow {
				return false
			}
			found = found || k.a != 0 && c.parties[k.a].b.Kind == body.Dynamic
		}
	}
	return found
}

// staysJostled reports whether a bullet is still in its heap, and forgets the heap if not.
func (w *World) staysJostled(slot uint32) bool {
	if !w.motions.Rows[slot].Flags.has(isJostled) {
		return false
	}
	m := w.motions.Edit(slot)
	for pairSlot := range w.pairsOf(w.bodies.Rows[slot].FirstShape) {
		if p := &w.pairs.Rows[pairSlot]; !p.Flags.has(isAnchored|isVisit) && (p.Manifold != 0 || p.Slack == 0) && m.Flags.has(wasPushed) {
			return true
		}
	}
	m.Flags.put(isJostled, false)
	return false
}
