package world

import (
	"cmp"
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Hit is an impact that bounced, or was faster than two ticks of gravity.
type Hit struct {
	A, B   Part // if only one is a flying bullet, it is B
	Point  geom.Vec3
	Normal geom.Dir   // from A to B
	Speed  fixed.Q    // of approach along the normal
	Time   fixed.Unit // the fraction of the tick
}

// Touch says that two shapes met or parted. For a sensor, A is the sensor.
type Touch struct {
	A, B  Part
	Began bool
	Time  fixed.Unit // the fraction of the tick
}

// Notice says that something happened to a body.
type Notice struct {
	Body     BodyID
	UserData uint64
	Kind     NoticeKind
}

// NoticeKind is what happened.
type NoticeKind uint8

// The kinds of Notice.
const (
	Woke         NoticeKind = iota + 1
	SpeedLimited            // its speed or spin was clamped
	OutOfBounds             // it reached the edge of the world, and was stopped
	OutOfImpacts            // it used up the tick's impacts, and waited where it was for the next tick
	Crushed                 // it had nowhere to go, and a kinematic body passed into it
	Stopped                 // a bullet's flight ended
	Removed                 // a bullet's flight ended, and it is no longer in the world
	FellAsleep
)

type events struct {
	hits             []Hit
	touches, sensing []Touch
	notices          []Notice
	moved            []BodyID
	breaks           []Break
	travels
}

// Hits returns the last step's impacts, in order of time and then of shapes. Like the other lists
// of events, it is the same on every peer, and is valid until the next Step or Restore.
func (w *World) Hits() []Hit { return w.hits }

// ContactEvents returns the contacts that began or ended, in order of time and then of shapes.
// Those that a removal ended come with the next step, at time zero. A flying bullet has hits and no contacts.
func (w *World) ContactEvents() []Touch { return w.touches }

// SensorEvents returns the shapes that entered or left sensors, like ContactEvents.
func (w *World) SensorEvents() []Touch { return w.sensing }

// Notices returns what else happened in the last step, in order of body and then of kind.
func (w *World) Notices() []Notice { return w.notices }

// Moved returns the bodies that were awake in the last step and are still in the world, in order.
func (w *World) Moved() []BodyID { return w.moved }

func (e *events) clearEvents() {
	e.forgetStep()
	e.breaks = e.breaks[:0]
	e.hits, e.touches, e.sensing, e.notices, e.moved = e.hits[:0], e.touches[:0], e.sensing[:0], e.notices[:0], e.moved[:0]
}

func (w *World) beginEvents() {
	w.clearEvents()
	h := w.editHeader()
	for row := uint32(1); row <= h.Deferred; row++ {
		p := w.deferred.Edit(row)
		w.addTouch(Touch{A: p.A, B: p.B, Began: p.Flags.has(isTouching)}, p.Flags)
		*p = deferredTouch{}
	}
	h.Deferred = 0
}

func (e *events) addTouch(t Touch, pairFlags flags) {
	if pairFlags.has(isVisit) {
		e.sensing = append(e.sensing, t)
	} else {
		e.touches = append(e.touches, t)
	}
}

func (w *World) reportMeeting(p *pair, time fixed.Unit) { w.reportTouch(p, true, time) }

func (w *World) reportParting(p *pair, time fixed.Unit) { w.reportTouch(p, false, time) }

func (w *World) reportTouch(p *pair, began bool, time fixed.Unit) {
	a, b := w.part(p.ShapeA), w.part(p.ShapeB)
	if w.stepping {
		w.addTouch(Touch{a, b, began, time}, p.Flags)
		return
	}
	h := w.editHeader()
	h.Deferred++
	w.deferred.Grow(h.Deferred + 1)
	*w.deferred.Edit(h.Deferred) = deferredTouch{A: a, B: b, Flags: p.Flags&isVisit | flag(began, isTouching)}
}

// removeSpent removes the bullets whose flights ended that way.
func (w *World) removeSpent() {
	for i := 1; i < len(w.movers); i++ {
		if v := &w.movers[i]; v.flags.has(spent) && w.actor(v.body).gone() {
			w.remove(v.body)
		}
	}
}

func (w *World) endEvents() {
	for i := 1; i < len(w.movers); i++ {
		v := &w.movers[i]
		b, m, id := &w.bodies.Rows[v.body], &w.motions.Rows[v.body], w.bodyID(v.body)
		removed := actor{v, b, m}.gone()
		if m.Flags&(isAwake|wasAsleep|isLimited) != isAwake || v.flags.has(atEdge|outOfImpacts|crushed|spent) {
			for kind, happened := range [...]bool{
				Woke: m.Flags.has(wasAsleep), SpeedLimited: m.Flags.has(isLimited), OutOfBounds: v.flags.has(atEdge),
				OutOfImpacts: v.flags.has(outOfImpacts), Crushed: v.flags.has(crushed), Stopped: v.flags.has(spent) && !removed,
				Removed: removed, FellAsleep: !m.Flags.has(isAwake),
			} {
				if happened {
					w.notices = append(w.notices, Notice{id, b.UserData, NoticeKind(kind)})
				}
			}
			m.Flags = m.Flags&^(isLimited|wasAsleep) | flag(!m.Flags.has(isAwake), wasAsleep)
		}
		if !removed {
			w.moved = append(w.moved, id)
		}
	}
	w.removeSpent()
	slices.Sort(w.moved)
	slices.SortStableFunc(w.notices, func(a, b Notice) int { return cmp.Compare(a.Body, b.Body) })
	sortByMoment(w, w.hits, func(h *Hit) moment { return moment{h.Time, h.A.Shape, h.B.Shape} })
	for _, list := range [...][]Touch{w.touches, w.sensing} {
		sortByMoment(w, list, func(t *Touch) moment { return moment{t.Time, t.A.Shape, t.B.Shape} })
	}
}

// moment orders events.
type moment struct {
	time fixed.Unit
	a, b ShapeID
}

// sortKey is an event's time, the slots of its shapes, and its place in the list.
type sortKey struct{ high, low uint64 }

// sortByMoment is a stable sort that moves each of these large events once.
func sortByMoment[T any](w *World, list []T, momentOf func(*T) moment) {
	keys := w.sortKeys[:0]
	for i := range list {
		m := momentOf(&list[i])
		keys = append(keys, sortKey{uint64(m.time)<<32 | uint64(m.a>>32), uint64(m.b)&^(1<<32-1) | uint64(i)})
	}
	slices.SortFunc(keys, func(a, b sortKey) int { return cmp.Or(cmp.Compare(a.high, b.high), cmp.Compare(a.low, b.low)) })
	for start := range keys {
		first := list[start]
		for at := start; keys[at].high != 1<<63; {
			from := int(uint32(keys[at].low))
			keys[at].high = 1 << 63
			if list[at] = list[from]; from == start {
				list[at] = first
			}
			at = from
		}
	}
	w.sortKeys = keys
}
