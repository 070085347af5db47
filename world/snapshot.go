package world

import (
	"errors"

	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/bitset"
	"github.com/carom/carom/internal/journal"
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// Snapshot is a saved world, in memory. The zero value is ready for Save. Reuse one: only the first
// Save from a world copies everything. A Snapshot must not be copied by assignment once it is in use.
type Snapshot struct {
	saved      bool
	headers    journal.Copy[header]
	bodies     journal.Copy[bodyRecord]
	motions    journal.Copy[motion]
	loads      journal.Copy[solver.Rates]
	shapes     journal.Copy[shapeRecord]
	regions    journal.Copy[geom.Bounds]
	joints     journal.Copy[jointRecord]
	links      journal.Copy[record.Link]
	strains    journal.Copy[record.Strain]
	geometries journal.Copy[geom.Shape]
	pairs      journal.Copy[pair]
	chains     journal.Copy[uint32]
	manifolds  journal.Copy[record.Manifold]
	deferred   journal.Copy[deferredTouch]
	characters journal.Copy[characterRecord]
	rollers    journal.Copy[geom.Vec3]
}

// Hash returns a digest of the whole state, in time that follows what changed since the last call.
func (w *World) Hash() uint64 {
	return w.headers.Hash() + w.bodies.Hash() + w.motions.Hash() + w.loads.Hash() + w.shapes.Hash() +
		w.joints.Hash() + w.jointLinks.Hash() + w.strains.Hash() +
		w.regions.Hash() + w.pairs.Hash() + w.manifolds.Hash() + w.chains.Hash() + w.deferred.Hash() +
		w.characters.Hash() + w.rollers.Hash()
}

// Save makes s a copy of the world, in time that follows what changed since s was last saved from it.
func (w *World) Save(s *Snapshot) {
	s.saved = true
	w.headers.Save(&s.headers)
	w.bodies.Save(&s.bodies)
	w.motions.Save(&s.motions)
	w.loads.Save(&s.loads)
	w.shapes.Save(&s.shapes)
	w.regions.Save(&s.regions)
	w.joints.Save(&s.joints)
	w.jointLinks.Save(&s.links)
	w.strains.Save(&s.strains)
	w.geometries.Save(&s.geometries)
	w.pairs.Save(&s.pairs)
	w.chains.Save(&s.chains)
	w.manifolds.Save(&s.manifolds)
	w.deferred.Save(&s.deferred)
	w.characters.Save(&s.characters)
	w.rollers.Save(&s.rollers)
}

// Restore makes the world what it was when s was saved, settings and IDs included, and clears the events.
// s may come from another world. It is only read, and its one error is to have never been saved.
func (w *World) Restore(s *Snapshot) error {
	if !s.saved {
		return errors.New("restore: nothing was saved in this snapshot")
	}
	w.restores++
	c, before := &w.changes, w.lengths()
	c.bodies = w.bodies.Restore(&s.bodies, c.bodies[:0])
	c.shapes = w.shapes.Restore(&s.shapes, c.shapes[:0])
	for _, shape := range c.shapes {
		if r := &w.shapes.Rows[shape]; r.live() {
			c.bodies = append(c.bodies, r.Body)
		}
	}
	c.geometries = w.geometries.Restore(&s.geometries, c.geometries[:0])
	w.found = w.chains.Restore(&s.chains, w.found[:0])
	c.pairs = w.pairs.Restore(&s.pairs, c.pairs[:0])
	c.manifolds = w.manifolds.Restore(&s.manifolds, c.manifolds[:0])
	c.bodies = w.motions.Restore(&s.motions, c.bodies)
	c.shapes = w.regions.Restore(&s.regions, c.shapes)
	w.found = w.deferred.Restore(&s.deferred, w.loads.Restore(&s.loads, w.headers.Restore(&s.headers, w.found[:0])))
	w.restoreJoints(s)
	w.restoreCharacters(s)
	w.found = w.rollers.Restore(&s.rollers, w.found[:0])
	w.reindex(before)
	return nil
}

func (w *World) restoreJoints(s *Snapshot) {
	before := w.joints.Len()
	w.found = w.strains.Restore(&s.strains, w.jointLinks.Restore(&s.links, w.found[:0]))
	w.found = w.joints.Restore(&s.joints, w.found[:0])
	w.growJointIndex()
	for slot := before; slot < w.joints.Len(); slot++ {
		w.freeJoints.Put(slot, true)
	}
	for _, slot := range w.found {
		w.indexJoint(slot)
	}
}

// changes lists the slots whose records were replaced.
type changes struct{ bodies, shapes, geometries, pairs, manifolds []uint32 }

func (s *state) lengths() [4]uint32 {
	return [4]uint32{s.bodies.Len(), s.shapes.Len(), s.pairs.Len(), s.manifolds.Len()}
}

// reindex brings the index up to date with the changes, given the lengths that the tables had before them.
func (w *World) reindex(before [4]uint32) {
	c := &w.changes
	w.clearEvents()
	w.configure()
	w.growIndex()
	for i, free := range [...]*bitset.Set{&w.freeBodies, &w.freeShapes, &w.freePairs, &w.freeManifolds} {
		for slot := before[i]; slot < w.lengths()[i]; slot++ {
			free.Put(slot, true)
		}
	}
	for _, shape := range c.geometries {
		w.indexGeometry(shape)
	}
	for _, slot := range c.manifolds {
		w.freeManifolds.Put(slot, w.manifolds.Rows[slot].Count == 0)
	}
	for _, slot := range c.pairs {
		w.indexPair(slot)
	}
	for _, slot := range c.bodies {
		w.freeBodies.Put(slot, !w.bodies.Rows[slot].live())
		w.place(slot)
		if !w.isAwake(slot) {
			w.awake.Put(slot, false)
		} else if !w.awake.Has(slot) {
			w.indexAwake(slot)
		}
		if b := &w.bodies.Rows[slot]; b.Flags.has(isBullet) {
			w.indexShape(b.FirstShape)
		}
	}
	for _, shape := range c.shapes {
		w.indexShape(shape)
	}
}
