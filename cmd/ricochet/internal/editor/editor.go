// Package editor is the map editor without an interface. A page turns a pointer into a ray, asks [Editor.Pick] for
// the face under it, and calls an edit. Each edit either fails with a message for the user and changes nothing, or is
// one step of undo. After either, show [Editor.World] as a cut, and [Editor.Problem] beside the button that test-plays.
// To test-play, give [Editor.Map] to table.Play.
package editor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

const maxUndo = 500

// Editor holds a map that is well formed, though perhaps not yet playable. It serves one goroutine.
type Editor struct {
	// Grid is the step, along a face, to which new blocks snap. Zero turns that off.
	Grid fixed.Q

	now          arena.Map
	saved        arena.Map
	undos, redos []arena.Map
	world        *world.World
	problem      error
}

// New starts editing a copy of a map.
func New(m *arena.Map) (*Editor, error) {
	e := &Editor{Grid: fixed.Half, saved: m.Clone()}
	return e, e.show(m.Clone())
}

// Starter returns the least map that can be played: a walled floor with a core and a unit for each side.
func Starter() *arena.Map {
	m := &arena.Map{Name: "New map", Exponent: arena.DefaultExponent, Blocks: []arena.Block{
		{Code: arena.Floor, Position: geom.Vec3{Y: -fixed.Half}, Scale: geom.V(24, 1, 16)},
	}}
	add := func(code arena.Code, x, z fixed.Q, scale geom.Vec3) {
		m.Blocks = append(m.Blocks, arena.Block{Code: code, Position: geom.Vec3{X: x, Y: scale.Y / 2, Z: z}, Scale: scale})
	}
	for side, sign := range []fixed.Q{-fixed.Half, fixed.Half} {
		core, unit := arena.RedCore+arena.Code(side), arena.RedUnit+arena.Code(side)
		add(arena.Solid, 0, 15*sign, geom.V(24, 1, 1))
		add(arena.Solid, 23*sign, 0, geom.V(1, 1, 14))
		add(core, 18*sign, 0, arena.NewBlock(core).Scale)
		add(unit, 13*sign, 7*sign, arena.NewBlock(unit).Scale)
	}
	return m
}

// Map returns the map as it is now, to be read only.
func (e *Editor) Map() *arena.Map { return &e.now }

// World returns the map's bodies, tagged as in a match. Each change makes a new one.
func (e *Editor) World() *world.World { return e.world }

// Problem returns why the map cannot be played yet, or nil.
func (e *Editor) Problem() error { return e.problem }

// Unsaved reports whether the map differs from the one last opened or saved.
func (e *Editor) Unsaved() bool { return !equal(&e.now, &e.saved) }

// History returns how many steps can be undone and redone.
func (e *Editor) History() (undos, redos int) { return len(e.undos), len(e.redos) }

func equal(a, b *arena.Map) bool {
	return a.Name == b.Name && a.Exponent == b.Exponent && slices.Equal(a.Blocks, b.Blocks)
}

func (e *Editor) show(m arena.Map) error {
	w, err := rules.Build(&m)
	if err == nil {
		e.now, e.world, e.problem = m, w, rules.Check(&m)
	}
	return err
}

func (e *Editor) edit(change func(m *arena.Map)) error {
	before, after := e.now, e.now.Clone()
	if change(&after); equal(&before, &after) {
		return nil
	}
	if err := e.show(after); err != nil {
		return err
	}
	e.undos, e.redos = append(e.undos[max(len(e.undos)+1-maxUndo, 0):], before), nil
	return nil
}

func (e *Editor) editBlock(block int, change func(m *arena.Map, b *arena.Block)) error {
	if block < 0 || block >= len(e.now.Blocks) {
		return fmt.Errorf("there is no block %d", block)
	}
	return e.edit(func(m *arena.Map) { change(m, &m.Blocks[block]) })
}

// Undo takes back the last edit.
func (e *Editor) Undo() error { return e.travel(&e.undos, &e.redos, "undo") }

// Redo makes the last edit that was undone.
func (e *Editor) Redo() error { return e.travel(&e.redos, &e.undos, "redo") }

func (e *Editor) travel(from, to *[]arena.Map, verb string) error {
	last := len(*from) - 1
	if last < 0 {
		return errors.New("there is nothing to " + verb)
	}
	m := (*from)[last]
	*from, *to = (*from)[:last], append(*to, e.now)
	return e.show(m)
}

// Open replaces the map, as an edit that can be undone.
func (e *Editor) Open(m *arena.Map) error {
	err := e.edit(func(now *arena.Map) { *now = m.Clone() })
	if err == nil {
		e.saved = e.now
	}
	return err
}

// Save writes the map atomically, whether or not it can be played yet.
func (e *Editor) Save(path string) error {
	err := e.now.Save(path)
	if err == nil {
		e.saved = e.now
	}
	return err
}
