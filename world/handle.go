package world

import (
	"errors"
	"fmt"
)

// BodyID names a body; zero names none. The ID of a removed body is refused, even when another takes its place.
// IDs are plain integers, equal on every peer, and lists are in their order. Restore rewinds them too,
// so save yours with the world.
type BodyID uint64

// ShapeID names one shape of a body, in the manner of a BodyID.
type ShapeID uint64

// ErrNotFound is the error for an ID that names nothing in this world now.
var ErrNotFound = errors.New("not in the world")

// Part is a shape and its body, with the game's own numbers for each.
type Part struct {
	Body                BodyID
	Shape               ShapeID
	BodyData, ShapeData uint64
}

// An ID is a slot above a generation.
func handle(slot, generation uint32) uint64 { return uint64(slot)<<32 | uint64(generation) }

func (s *state) bodyID(slot uint32) BodyID {
	return BodyID(handle(slot, s.bodies.Rows[slot].Generation))
}

func (s *state) shapeID(slot uint32) ShapeID {
	return ShapeID(handle(slot, s.shapes.Rows[slot].Generation))
}

func (s *state) part(shape uint32) Part {
	r := &s.shapes.Rows[shape]
	return Part{s.bodyID(r.Body), s.shapeID(shape), s.bodies.Rows[r.Body].UserData, r.UserData}
}

// Has reports whether id names a body.
func (w *World) Has(id BodyID) bool {
	slot := uint32(id >> 32)
	return id&1 == 1 && slot < w.bodies.Len() && w.bodyID(slot) == id
}

func (w *World) bodySlot(id BodyID) (uint32, error) {
	if !w.Has(id) {
		return 0, fmt.Errorf("body %#x: %w", uint64(id), ErrNotFound)
	}
	return uint32(id >> 32), nil
}

func (w *World) shapeSlot(id ShapeID) (uint32, error) {
	slot := uint32(id >> 32)
	if id&1 == 0 || slot >= w.shapes.Len() || w.shapeID(slot) != id {
		return 0, fmt.Errorf("shape %#x: %w", uint64(id), ErrNotFound)
	}
	return slot, nil
}
