package world

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Footing says what holds a character up.
type Footing uint32

// The kinds of Footing.
const (
	InAir    Footing = iota
	OnGround         // that it can stand on
	OnSteep          // ground that it slides down, or is wedged in
)

// Character is the state of a character, beyond that of its body.
type Character struct {
	Footing Footing
	Ground  Part      // unless it is in the air
	Normal  geom.Dir  // of the ground
	Walk    geom.Vec3 // as last set, without the part along its up
	// Drift is its velocity apart from walking: on the ground that of the ground, and otherwise that of its flight.
	Drift geom.Vec3
}

// characterRecord is zero for a body that is not a character. It is saved as it is.
type characterRecord struct {
	Mass, Strength fixed.Wide
	Drift          geom.WideVec3
	Ground         ShapeID // which may have been removed since
	Normal         geom.Dir
	Level          fixed.Q // of the ground that it stands on, above its foot
	Footing        Footing
	Walk           geom.Vec3
	Turn           fixed.Q // its own spin about its up

	MaxSlope, StepHeight, SnapDistance fixed.Q
}

func (c *characterRecord) settings() body.Character {
	return body.Character{MaxSlope: c.MaxSlope, StepHeight: c.StepHeight, SnapDistance: c.SnapDistance, Mass: c.Mass, Strength: c.Strength}
}

func (c *characterRecord) set(s *body.Character) {
	c.MaxSlope, c.StepHeight, c.SnapDistance, c.Mass, c.Strength = s.MaxSlope, s.StepHeight, s.SnapDistance, s.Mass, s.Strength
}

func (c *characterRecord) leaveGround() {
	c.Footing, c.Ground, c.Normal, c.Level = InAir, 0, geom.Dir{}, 0
}

// A character's flight is kept to half the speed limit, which leaves room for walking and shoves.
const maxDrift = fixed.Wide(body.MaxSpeed) << 15

// launch puts it in the air at a velocity.
func (c *characterRecord) launch(velocity geom.WideVec3) {
	c.leaveGround()
	c.Drift = velocity
	shorten(&c.Drift, maxDrift)
}

func (w *World) defineCharacter(slot uint32, def *body.Def) {
	w.characters.Grow(slot + 1)
	c := w.characters.Edit(slot)
	c.set(def.Character)
	c.launch(def.Velocity.Wide())
	c.Turn = w.motions.Rows[slot].Rates.Angular.Y.Q()
	w.walkers.Put(slot, true)
}

func (w *World) removeCharacter(slot uint32) {
	if w.walkers.Has(slot) {
		*w.characters.Edit(slot) = characterRecord{}
		w.walkers.Put(slot, false)
	}
}

func (w *World) restoreCharacters(s *Snapshot) {
	w.found = w.characters.Restore(&s.characters, w.found[:0])
	for _, slot := range w.found {
		w.walkers.Put(slot, w.characters.Rows[slot] != characterRecord{})
	}
}

func (w *World) characterSlot(id BodyID) (uint32, error) {
	slot, err := w.bodySlot(id)
	if err == nil && !w.walkers.Has(slot) {
		return 0, fmt.Errorf("body %#x: it is not a character", uint64(id))
	}
	return slot, err
}

func (s *state) upOf(slot uint32) geom.Dir { return s.motions.Rows[slot].Rotation.Basis().Y }

// across returns v without its part along d.
func across(v geom.WideVec3, d geom.Dir) geom.WideVec3 { return v.Sub(times(d, along(v, d))) }

// Character returns a character's state.
func (w *World) Character(id BodyID) (Character, error) {
	slot, err := w.characterSlot(id)
	if err != nil {
		return Character{}, err
	}
	c := &w.characters.Rows[slot]
	now := Character{Footing: c.Footing, Normal: c.Normal, Walk: across(c.Walk.Wide(), w.upOf(slot)).Vec3(), Drift: c.Drift.Vec3()}
	if ground := w.groundOf(c); ground != 0 {
		now.Ground = w.part(ground)
	}
	return now, nil
}

// groundOf returns the slot of the shape under a character, or zero.
func (w *World) groundOf(c *characterRecord) uint32 {
	if slot := uint32(c.Ground >> 32); c.Ground&1 == 1 && slot < w.shapes.Len() && w.shapeID(slot) == c.Ground {
		return slot
	}
	return 0
}

// Walk sets the velocity at which a character tries to go, over the ground or through the air, until the next call.
// The part along its up is ignored.
func (w *World) Walk(id BodyID, velocity geom.Vec3) error {
	slot, err := w.characterSlot(id)
	if err = cmp.Or(err, body.CheckWalk(velocity)); err == nil {
		w.characters.Edit(slot).Walk = velocity
	}
	return err
}

// Jump sends a character upwards at a speed, on top of that of any ground that it stands on.
// It works in the air too: the game decides when to allow it.
func (w *World) Jump(id BodyID, speed fixed.Q) error {
	slot, err := w.characterSlot(id)
	if err = cmp.Or(err, body.CheckJump(speed)); err != nil {
		return err
	}
	c, up := w.characters.Edit(slot), w.upOf(slot)
	if c.Footing != OnGround {
		c.Drift = across(c.Drift, up)
	}
	c.launch(c.Drift.Add(times(up, speed.Wide())))
	return nil
}

// SetCharacter changes a character's settings.
func (w *World) SetCharacter(id BodyID, settings body.Character) error {
	slot, err := w.characterSlot(id)
	if err = cmp.Or(err, settings.Check()); err == nil {
		w.characters.Edit(slot).set(&settings)
	}
	return err
}

// savedCharacter follows the bodies, in order of their slots.
type savedCharacter struct {
	Record  characterRecord
	Body, _ uint32
}

func (w *World) appendCharacters(to []byte) []byte {
	slots := w.walkers.AppendTo(nil)
	to = appendRows(to, 1, func(uint32) uint32 { return uint32(len(slots)) })
	return appendRows(to, uint32(len(slots)), func(row uint32) savedCharacter {
		return savedCharacter{Record: w.characters.Rows[slots[row-1]], Body: slots[row-1]}
	})
}

func (w *World) readCharacters(d *decoder) error {
	count := readRows[uint32](d, 1)
	if d.err != nil {
		return d.err
	}
	rows := readRows[savedCharacter](d, count[1])
	for i := 1; i < len(rows); i++ {
		slot := rows[i].Body
		if slot <= rows[i-1].Body || slot >= w.bodies.Len() || !w.bodies.Rows[slot].live() {
			return fmt.Errorf("character %d has no body", i)
		}
		if err := w.checkCharacter(slot, &rows[i].Record); err != nil {
			return fmt.Errorf("body %d: %w", slot, err)
		}
		w.characters.Grow(slot + 1)
		*w.characters.Edit(slot) = rows[i].Record
		w.walkers.Put(slot, true)
	}
	return d.err
}

func (w *World) checkCharacter(slot uint32, c *characterRecord) error {
	def := w.blueprint(slot)
	def.Character = new(c.settings())
	if _, err := def.Check(); err != nil {
		return err
	}
	normal := geom.Quat{X: c.Normal.X, Y: c.Normal.Y, Z: c.Normal.Z}
	if c.Footing > OnSteep || c.Footing != InAir && normal != normal.Normalised() || !inRange(c.Drift, 2*maxDrift) ||
		c.Level.Abs() > 2*body.MaxReach || c.Turn.Abs() > body.MaxSpin+4 {
		return errors.New("its footing, drift or spin is out of range")
	}
	return body.CheckWalk(c.Walk)
}
