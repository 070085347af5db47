package body

import "fmt"

// Locks is a set of world axes along which a dynamic body's centre of mass cannot move, or about which it cannot turn.
type Locks uint32

// The members of a Locks.
const (
	LockX Locks = 1 << iota
	LockY
	LockZ
	LockSpinX
	LockSpinY
	LockSpinZ
)

// Common sets of locks.
const (
	LockPosition = LockX | LockY | LockZ
	LockRotation = LockSpinX | LockSpinY | LockSpinZ
	PlaneXY      = LockZ | LockSpinX | LockSpinY // a 2D game seen from the side
	PlaneXZ      = LockY | LockSpinX | LockSpinZ // a 2D game seen from above
)

func (l Locks) check(kind Kind) error {
	if l&^(LockPosition|LockRotation) != 0 {
		return fmt.Errorf("locks: %#b has bits that name no axis", uint32(l))
	}
	if l != 0 && kind != Dynamic {
		return fmt.Errorf("locks: only a dynamic body has them, not a %v one", kind)
	}
	return nil
}
