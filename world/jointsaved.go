package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// savedJoint is like savedBody. Its frames are within its bodies' own.
type savedJoint struct {
	UserData   uint64
	Angle      fixed.Wide // of a hinge or wheel, for its whole turns
	Settings   record.Settings
	Frames     [2]geom.Transform
	Bodies     [2]uint32
	Generation uint32
	Collide    uint32
}

func (w *World) savedJoint(slot uint32) savedJoint {
	j := &w.joints.Rows[slot]
	return savedJoint{
		UserData: j.UserData, Angle: w.strains.Rows[slot].Angle, Settings: w.jointLinks.Rows[slot].Settings,
		Frames: j.Frames, Bodies: j.Bodies, Generation: j.Generation, Collide: uint32(j.Flags & letsCollide),
	}
}

// readJoints defines the saved joints, once the bodies are defined.
func (w *World) readJoints(d *decoder, saved *savedWorld) error {
	count := readRows[uint32](d, 1)
	if d.err != nil {
		return d.err
	}
	if count[1] > MaxJoints {
		return fmt.Errorf("it claims more than %d joints", MaxJoints)
	}
	joints := readRows[savedJoint](d, count[1])
	w.joints.Grow(uint32(len(joints)))
	for slot := uint32(1); slot < w.joints.Len(); slot++ {
		if err := w.defineSavedJoint(slot, &joints[slot]); err != nil {
			return fmt.Errorf("joint %d: %w", slot, err)
		}
	}
	if d.err != nil || saved.Revision != Revision {
		return d.err
	}
	return w.readStrains(d)
}

func (w *World) defineSavedJoint(slot uint32, saved *savedJoint) error {
	j := jointRecord{Generation: saved.Generation}
	if !j.live() {
		w.growJointIndex()
		*w.joints.Edit(slot) = j
		w.indexJoint(slot)
		return nil
	}
	j.UserData, j.Frames, j.Bodies, j.Flags = saved.UserData, saved.Frames, saved.Bodies, flag(saved.Collide != 0, letsCollide)
	a, b := j.Bodies[0], j.Bodies[1]
	if a == b || max(a, b) >= w.bodies.Len() || !w.bodies.Rows[a].live() || !w.bodies.Rows[b].live() {
		return errors.New("it does not join two bodies")
	}
	if most := solver.MaxTurns*2*fixed.WidePi + fixed.WidePi; saved.Angle < -most || saved.Angle > most {
		return errors.New("its angle is out of range")
	}
	def := j.definition(&saved.Settings, new([2]geom.Transform), new(body.Limit))
	settings := settingsOf(&def)
	if def.Kind == body.Distance { // the saved length stands, however far apart the anchors are
		def.Length = cmp.Or(def.Length, 1)
	}
	var err error
	if j.Frames, _, err = def.Place(w.jointEnds(j.Bodies)); err != nil {
		return err
	}
	w.defineJoint(slot, &j, settings)
	w.strains.Edit(slot).Angle = saved.Angle
	return nil
}

// readStrains reads the cache of the joints' impulses.
func (w *World) readStrains(d *decoder) error {
	defined := slices.Clone(w.strains.Rows)
	if readTable(d, &w.strains); w.strains.Len() != w.joints.Len() {
		return errors.New("its caches have more joints than it has")
	}
	for slot, s := range w.strains.Rows {
		j, most := &w.joints.Rows[slot], solver.MaxStrain
		if j.Flags.has(isPivot) {
			most = record.MaxCarried.Wide() >> record.FineBits
		}
		if !j.live() && s != (record.Strain{}) || s.Angle != defined[slot].Angle || s.Flags != 0 || s.Load < 0 || !inRange(s.Linear, most) ||
			!inRange(s.Angular, most) || slices.Min(s.Drives[:]) < -most || slices.Max(s.Drives[:]) > most {
			return fmt.Errorf("joint %d: its impulses are out of range", slot)
		}
	}
	return nil
}
