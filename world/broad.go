package world

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/journal"
)

// treeSlack is added to bounds that have no margin, so that rounding cannot hide a touch from one tree and not another.
const treeSlack = 4 * collide.Touching

// margin returns the distance at which shapes of this size get a contact.
func margin(size fixed.Q) fixed.Q { return min(size/4, fixed.One/50) }

// padding returns how far a shape of this size can wander before it looks for new pairs.
func padding(size fixed.Q) fixed.Q { return min(size/4, fixed.One/10) }

// neededRegion returns the bounds within which a shape can make contacts as it moves and turns.
func (w *World) neededRegion(shape uint32, move geom.Vec3, arc fixed.Q) geom.Bounds {
	s, bounds := &w.shapes.Rows[shape], w.placed[shape].bounds
	if s.Size == fixed.Max {
		return bounds.Grow(treeSlack)
	}
	if arc > s.Size { // however far it turns, it stays within reach of its centre
		centre := w.whereabouts[s.Body].centre
		reach := geom.Bounds{Min: centre, Max: centre}.Grow(w.bodies.Rows[s.Body].Reach + 2)
		return intersection(bounds.Grow(arc), reach).Sweep(move).Grow(margin(s.Size))
	}
	return bounds.Sweep(move).Grow(arc + margin(s.Size))
}

func intersection(a, b geom.Bounds) geom.Bounds {
	return geom.Bounds{
		Min: geom.Vec3{X: max(a.Min.X, b.Min.X), Y: max(a.Min.Y, b.Min.Y), Z: max(a.Min.Z, b.Min.Z)},
		Max: geom.Vec3{X: min(a.Max.X, b.Max.X), Y: min(a.Max.Y, b.Max.Y), Z: min(a.Max.Z, b.Max.Z)},
	}
}

// A new region reaches this many ticks of motion past the one that it is needed for.
const regionLead = 2

// cover renews a shape's region if it does not contain needed, or is left over from a much faster motion.
func (w *World) cover(shape uint32, needed geom.Bounds, move geom.Vec3) {
	region := &w.regions.Rows[shape]
	spare := 4*padding(w.shapes.Rows[shape].Size) + 4*regionLead*max(move.X, -move.X, move.Y, -move.Y, move.Z, -move.Z)
	if !region.Contains(needed) || !needed.Grow(spare).Contains(*region) {
		w.setRegion(shape, needed, move)
	}
}

// setRegion gives a shape a region around needed. Its pairs are out of date until findPairs.
func (w *World) setRegion(shape uint32, needed geom.Bounds, move geom.Vec3) {
	if size := w.shapes.Rows[shape].Size; size != fixed.Max {
		needed = needed.Grow(padding(size))
		if roughSize(move) < 2*size { // a faster shape would gather far more pairs than it saves searches
			needed = needed.Sweep(geom.Vec3{X: regionLead * move.X, Y: regionLead * move.Y, Z: regionLead * move.Z})
		}
	}
	*w.regions.Edit(shape) = needed
	w.indexShape(shape)
	w.strayed = append(w.strayed, shape)
}

// findPairs brings the solid pairs of the strayed shapes up to date.
func (w *World) findPairs() {
	for _, shape := range w.strayed {
		if tree := w.placed[shape].tree; tree == staticTree || tree == movingTree {
			w.findPairsOf(shape)
		}
	}
	w.strayed = w.strayed[:0]
}

func (w *World) findPairsOf(shape uint32) {
	region := w.regions.Rows[shape]
	w.found = w.trees[movingTree].Overlaps(region, w.found[:0])
	if w.kindOf(shape) == body.Dynamic {
		w.found = w.trees[staticTree].Overlaps(region, w.found)
	}
	// Mark the shapes that were found; those that keep the mark need a new pair.
	for _, other := range w.found {
		w.placed[other].unpaired = true
	}
	w.removePairs(shape, func(p *pair) bool {
		other := &w.placed[p.ShapeA^p.ShapeB^shape]
		overlaps := other.unpaired
		other.unpaired = false
		return !overlaps && !p.Flags.has(isVisit)
	})
	fresh, smothered := w.found[:0], w.smothered(shape, w.found)
	for _, other := range w.found {
		if p := &w.placed[other]; p.unpaired {
			p.unpaired = false
			if (!smothered || !w.crowded(shape, other)) && w.collides(shape, other) {
				fresh = append(fresh, other)
			}
		}
	}
	slices.Sort(fresh)
	for _, other := range fresh {
		if smothered && w.crowded(shape, other) {
			continue
		}
		a, b := min(shape, other), max(shape, other)
		if w.kindOf(b) != body.Dynamic {
			a, b = b, a
		}
		w.addPair(a, b, flag(w.kindOf(a) != body.Dynamic, isAnchored)|flag(w.shapes.Rows[a].Geometry.Kind == geom.MeshKind, isMeshed))
	}
}

func (s *state) kindOf(shape uint32) body.Kind { return s.bodies.Rows[s.shapes.Rows[shape].Body].Kind }

// collides reports whether two solid shapes can push each other.
func (w *World) collides(a, b uint32) bool {
	sa, sb := &w.shapes.Rows[a], &w.shapes.Rows[b]
	return sa.Body != sb.Body && sa.Filter.Meets(sb.Filter) && (w.kindOf(a) == body.Dynamic || w.kindOf(b) == body.Dynamic) &&
		!w.keptApart(sa.Body, sb.Body)
}

func (w *World) addPair(a, b uint32, f flags) {
	slot := takeSlot(&w.pairs, &w.freePairs)
	w.links = journal.Extend(w.links, 2*w.pairs.Len())
	*w.pairs.Edit(slot) = pair{ShapeA: a, ShapeB: b, BodyA: w.shapes.Rows[a].Body, BodyB: w.shapes.Rows[b].Body, Flags: f}
	w.indexPair(slot)
}

// removePairs removes the pairs of a shape that unwanted picks.
func (w *World) removePairs(shape uint32, unwanted func(*pair) bool) {
	w.doomed = w.doomed[:0]
	for slot := range w.pairsOf(shape) {
		if unwanted(&w.pairs.Rows[slot]) {
			w.doomed = append(w.doomed, slot)
		}
	}
	slices.Sort(w.doomed)
	for _, slot := range w.doomed {
		w.removePair(slot, w.now)
	}
}

func (w *World) removePair(slot uint32, time fixed.Unit) {
	p := w.pairs.Edit(slot)
	w.dropManifold(p, time)
	*p = pair{}
	w.indexPair(slot)
}
