package world

import (
	"iter"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/internal/bitset"
	"github.com/carom/carom/internal/journal"
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// jointIndex is the part of the index that covers joints.
type jointIndex struct {
	ties         []link   // two for each joint slot, as links are for pairs, but between bodies
	firstTies    []uint32 // by body slot
	freeJoints   bitset.Set
	activeJoints bitset.Set // includes every joint that has an awake body

	solvedJoints []uint32 // in this tick
	sortedJoints []uint32
}

// Break says that a joint bore more than its BreakForce or BreakTorque, and is no longer in the world.
type Break struct {
	Joint    JointID
	A, B     BodyID
	UserData uint64
}

// Breaks returns the joints that broke in the last step, in order.
func (w *World) Breaks() []Break { return w.breaks }

func (w *World) growJointIndex() {
	w.jointLinks.Grow(w.joints.Len())
	w.strains.Grow(w.joints.Len())
	w.ties, w.firstTies = journal.Extend(w.ties, 2*w.joints.Len()), journal.Extend(w.firstTies, w.bodies.Len())
}

// indexJoint makes the ties of a joint slot agree with its record.
func (w *World) indexJoint(slot uint32) {
	j, first := &w.joints.Rows[slot], func(own uint32) *uint32 { return &w.firstTies[own] }
	relink(w.ties, first, 2*slot, j.Bodies[0], j.Bodies[1])
	relink(w.ties, first, 2*slot+1, j.Bodies[1], j.Bodies[0])
	w.freeJoints.Put(slot, !j.live())
	w.activeJoints.Put(slot, j.live())
}

// jointsOf yields each joint of a body, and the other body, in no defined order.
func (x *jointIndex) jointsOf(slot uint32) iter.Seq2[uint32, uint32] {
	return func(yield func(joint, other uint32) bool) {
		for at := x.firstTies[slot]; at != 0; at = x.ties[at].next {
			if !yield(at/2, x.ties[at].other) {
				return
			}
		}
	}
}

// keptApart reports whether a joint stops two bodies from colliding. It takes as long as the shorter list of joints.
func (w *World) keptApart(a, b uint32) bool {
	for i, k := w.firstTies[a], w.firstTies[b]; i != 0 && k != 0; i, k = w.ties[i].next, w.ties[k].next {
		if w.ties[i].other == b && !w.joints.Rows[i/2].Flags.has(letsCollide) || w.ties[k].other == a && !w.joints.Rows[k/2].Flags.has(letsCollide) {
			return true
		}
	}
	return false
}

// listJoints lists the joints that have a mover, and wakes their other bodies.
func (w *World) listJoints() {
	listed := w.activeJoints.AppendTo(w.solvedJoints[:0])
	w.solvedJoints = listed[:0]
	for _, slot := range listed {
		tie := &w.ties[2*slot]
		a, b := w.whereabouts[tie.shape].mover != 0, w.whereabouts[tie.other].mover != 0
		if !a && !b {
			w.activeJoints.Put(slot, w.isAwake(tie.shape) || w.isAwake(tie.other))
			continue
		}
		if a != b && (w.isDisabled(tie.shape) || w.isDisabled(tie.other)) {
			continue
		}
		w.solvedJoints = append(w.solvedJoints, slot)
		if !a {
			w.wakeJoined(tie.shape)
		} else if !b {
			w.wakeJoined(tie.other)
		}
	}
}

func (w *World) wakeJoined(slot uint32) {
	if w.bodies.Rows[slot].Kind == body.Dynamic && !w.isDisabled(slot) {
		w.wakeInStep(slot)
	}
}

// wakeThroughJoints adds to the bodies that are waking all those that joints tie them to.
func (w *World) wakeThroughJoints() {
	before := len(w.waking)
	for i := 0; i < len(w.waking); i++ { //nolint:intrange // the list grows
		for _, other := range w.jointsOf(w.waking[i]) {
			w.wakeJoined(other)
		}
	}
	slices.Sort(w.waking[before:])
}

func (w *World) addJointsToSolver() {
	for _, slot := range w.solvedJoints {
		j := &w.joints.Rows[slot]
		added := solver.Joint{Link: slot, Pivot: j.Flags.has(isPivot), Heavy: w.strains.Edit(slot).Load > solver.MaxFineImpulse}
		for side, own := range j.Bodies {
			at := &w.whereabouts[own]
			if at.solver == 0 {
				w.addToSolver(own)
			}
			if !w.solver.Follows(at.solver) {
				b := &w.bodies.Rows[own]
				w.solver.Follow(at.solver, w.motions.Rows[own].Rotation, b.Coupling, b.Kind == body.Dynamic)
			}
			added.Bodies[side], added.Fixed[side], added.Anchored[side] = at.solver, at.mover == 0, j.Flags.has(anchoredA<<side)
			if j.Flags.has(lightA<<side) && w.ties[w.firstTies[own]].next != 0 {
				added.Strained, added.Taut = true, w.solver.Shivers(&w.jointLinks.Rows[slot], side, at.solver)
			}
		}
		w.solver.AddJoint(&added)
	}
}

// reviewJoints removes the joints that broke, and keeps awake what a motor is driving, however slowly.
func (w *World) reviewJoints() {
	for _, slot := range w.solver.Eventful() {
		if j := &w.joints.Rows[slot]; w.strains.Rows[slot].Flags&record.Broken != 0 {
			w.breaks = append(w.breaks, Break{w.jointID(slot), w.bodyID(j.Bodies[0]), w.bodyID(j.Bodies[1]), j.UserData})
			w.removeJoint(slot)
		} else {
			w.disturbJoint(slot)
			w.strains.Edit(slot).Flags = 0
		}
	}
}
