package world

import (
	"errors"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
)

// SetUserData sets the game's own number on a body.
func (w *World) SetUserData(id BodyID, data uint64) error {
	slot, err := w.bodySlot(id)
	if err == nil {
		w.bodies.Edit(slot).UserData = data
	}
	return err
}

// SetShapeUserData sets the game's own number on a shape.
func (w *World) SetShapeUserData(id ShapeID, data uint64) error {
	slot, err := w.shapeSlot(id)
	if err == nil {
		w.shapes.Edit(slot).UserData = data
	}
	return err
}

// SetGravityScale changes how strongly gravity pulls a body, and wakes it.
func (w *World) SetGravityScale(id BodyID, scale fixed.Q) error {
	slot, err := w.bodySlot(id)
	if err = errors.Join(err, body.CheckGravityScale(scale)); err == nil {
		w.bodies.Edit(slot).GravityScale = scale
		w.disturb(slot)
	}
	return err
}

// SetDamping changes how quickly a body's velocity and spin decay.
func (w *World) SetDamping(id BodyID, linear, angular fixed.Q) error {
	slot, err := w.bodySlot(id)
	if err = errors.Join(err, body.CheckDamping(linear, angular)); err == nil {
		w.bodies.Edit(slot).setDamping(linear, angular, w.rate)
	}
	return err
}

// SetUntil changes when a bullet's flight ends. Hits are counted from now.
func (w *World) SetUntil(id BodyID, until body.Until) error {
	slot, err := w.bodySlot(id)
	if err == nil {
		err = until.Check(w.bodies.Rows[slot].Flags.has(isBullet))
	}
	if err == nil {
		b := w.bodies.Edit(slot)
		b.UntilLayers, w.motions.Edit(slot).HitsLeft = until.Layers, until.Hits
		b.Flags.put(removeAtEnd, until.Remove)
	}
	return err
}

// SetMaterial changes a shape's surface, and wakes its body and what that touches.
func (w *World) SetMaterial(id ShapeID, material body.Material) error {
	slot, err := w.shapeSlot(id)
	if err = errors.Join(err, material.Check()); err != nil {
		return err
	}
	s := w.shapes.Edit(slot)
	s.Material = material
	w.disturb(s.Body)
	w.disturbNeighbours(s.Body)
	for pairSlot := range w.pairsOf(slot) {
		if w.pairs.Rows[pairSlot].Manifold != 0 {
			w.describeManifold(w.pairs.Edit(pairSlot))
		}
	}
	return nil
}

// SetFilter changes what a shape meets, and wakes its body and what that touched or now touches.
func (w *World) SetFilter(id ShapeID, filter body.Filter) error {
	slot, err := w.shapeSlot(id)
	if err != nil {
		return err
	}
	s := w.shapes.Edit(slot)
	s.Filter = filter
	w.disturb(s.Body)
	w.disturbNeighbours(s.Body)
	w.removePairs(slot, func(p *pair) bool { return !w.shapes.Rows[p.ShapeA].Filter.Meets(w.shapes.Rows[p.ShapeB].Filter) })
	w.strayed = append(w.strayed, slot)
	w.findPairs()
	w.noteArrival(slot)
	w.disturbNeighbours(s.Body)
	return nil
}
