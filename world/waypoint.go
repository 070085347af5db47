package world

import (
	"cmp"
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/journal"
)

// Waypoint is where a body was at a moment of the last step.
type Waypoint struct {
	Body     BodyID
	UserData uint64
	Time     fixed.Unit // the fraction of the tick
	Pose     geom.Transform
}

// travels is what a renderer needs beyond the state. Nothing in a step reads it.
type travels struct {
	bends      []Waypoint // of the bodies that impacts diverted, their starts included
	placedAt   []uint64   // by body slot: the count of placements at its latest
	placements uint64
	beforeStep uint64 // that count when the last step began
	restores   uint64
}

func (t *travels) forgetStep() { t.bends, t.beforeStep = t.bends[:0], t.placements }

func (t *travels) notePlacement(slot uint32) {
	t.placements++
	t.placedAt = journal.Extend(t.placedAt, slot+1)
	t.placedAt[slot] = t.placements
}

// legStart returns the waypoint at which a mover's present leg began.
func (w *World) legStart(v *mover) Waypoint {
	b, m := &w.bodies.Rows[v.body], motion{Centre: v.from, Rotation: v.facing}
	return Waypoint{w.bodyID(v.body), b.UserData, v.since, m.pose(b)}
}

// Waypoints appends where each body that moved in the last step began it, and where each impact diverted it,
// in order of body and then of time. It went straight from each to the next, and from the last to where it is now.
// A body that has since been teleported has none, and nor has one that was removed without an impact.
// Restore clears them, as it does the events.
func (w *World) Waypoints(into []Waypoint) []Waypoint {
	first := len(into)
	for i := 1; len(w.moved) > 0 && i < len(w.movers); i++ {
		v := &w.movers[i]
		if id := w.bodyID(v.body); v.impacts == 0 && w.Has(id) && w.Placement(id) <= w.beforeStep {
			into = append(into, w.legStart(v))
		}
	}
	for _, bend := range w.bends {
		if w.Placement(bend.Body) <= w.beforeStep {
			into = append(into, bend)
		}
	}
	slices.SortStableFunc(into[first:], func(a, b Waypoint) int { return cmp.Compare(a.Body, b.Body) })
	return into
}

// Placement returns a number that changes whenever this body is created or teleported, or zero if it is not
// in the world. It is for display only: it is not saved, and differs between peers.
func (w *World) Placement(id BodyID) uint64 {
	if !w.Has(id) || int(id>>32) >= len(w.placedAt) {
		return 0
	}
	return w.placedAt[id>>32]
}

// Restores counts the calls of Restore. Like Placement, it is for display only.
func (w *World) Restores() uint64 { return w.restores }
