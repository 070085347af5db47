package world

import (
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// stretch is one leg of a body's path through the tick that has just been swept. The zero value follows the last.
type stretch struct {
	actor
	until fixed.Unit
	next  uint32 // like a sentry's firstLegs
	last  bool
}

func (w *World) firstStretch(slot uint32) stretch {
	return w.stretchAt(slot, w.firstLegs[w.whereabouts[slot].mover])
}

func (w *World) nextStretch(s *stretch) stretch {
	if s.last {
		return stretch{}
	}
	return w.stretchAt(s.body, s.next)
}

func (w *World) stretchAt(slot, at uint32) stretch {
	if at == 0 {
		return stretch{actor: w.actor(slot), until: fixed.UnitOne, last: true}
	}
	l := &w.legs[at-1]
	return stretch{actor: actor{&l.mover, &w.bodies.Rows[slot], &l.motion}, until: l.until, next: l.next}
}

// over returns the share of an amount for the whole leg that falls in a span of time, rounded up.
func (s *stretch) over(amount int64, span fixed.Unit) int64 {
	if amount == 0 {
		return 0
	}
	return fixed.MulDiv(amount, int64(span), int64(max(fixed.UnitOne-s.since, 1))) + 1
}

// visit follows a solid shape past a sensor.
type visit struct {
	shapes [2]uint32 // the sensor, then the visitor
	legs   [2]stretch
	pair   uint32 // while it is inside
}

// followVisit reports each time in the tick that a shape enters or leaves a sensor.
func (w *World) followVisit(sensor, visitor uint32) {
	v := visit{shapes: [2]uint32{sensor, visitor}, pair: w.visitOf(sensor, visitor)}
	for i, shape := range v.shapes {
		v.legs[i] = w.firstStretch(w.shapes.Rows[shape].Body)
	}
	for since := fixed.Unit(0); since < fixed.UnitOne; {
		until := min(v.legs[0].until, v.legs[1].until)
		if span := until - since; span > 0 {
			// Along straight lines the gap is convex, so it closes and opens at most once. Short turns are nearly straight.
			const longestTurn = fixed.WideOne / 8
			pieces := 1 + (v.legs[0].swing(span)+v.legs[1].swing(span))/int64(longestTurn)
			for i := range pieces {
				w.followPiece(&v, since+fixed.Unit(int64(span)*i/pieces), since+fixed.Unit(int64(span)*(i+1)/pieces))
			}
		}
		since = until
		for i := range v.legs {
			if s := &v.legs[i]; s.until == until && !s.last {
				*s = w.nextStretch(s)
			}
		}
	}
}

// swing bounds the angle through which a leg turns its shapes in a span of time.
func (s *stretch) swing(span fixed.Unit) int64 {
	if s.b.SpineReach == 0 {
		return 0
	}
	return s.over(int64(roughLength(s.turn)), span)
}

func (w *World) followPiece(v *visit, since, until fixed.Unit) {
	if v.pair == 0 {
		entry, ok := w.firstWithin(v, w.sight(v, since), until, collide.Touching)
		if !ok {
			return
		}
		v.pair, since = w.enter(v.shapes[0], v.shapes[1], entry), entry
	}
	if w.holdsCentre(v, until) {
		return
	}
	if end := w.sight(v, until); end.Distance > leaveDistance {
		exit, _ := w.firstWithin(v, end, since, leaveDistance)
		w.removePair(v.pair, exit)
		v.pair = 0
	}
}

// holdsCentre is a quick proof that the visitor is inside.
func (w *World) holdsCentre(v *visit, time fixed.Unit) bool {
	centre, frames := geom.Sphere(0), w.visitFrames(v, time)
	return w.placed[v.shapes[1]].geometry.Mesh == nil && collide.Closest(&w.placed[v.shapes[0]].geometry, &frames[0], &centre, &frames[1]).Distance <= 0
}

func (w *World) visitFrames(v *visit, time fixed.Unit) (frames [2]geom.Frame) {
	for i, shape := range v.shapes {
		s, record := &v.legs[i], &w.shapes.Rows[shape]
		switch {
		case s.body == 0 || time == fixed.UnitOne:
			frames[i] = w.placed[shape].frame
		case s.b.SpineReach == 0:
			record.frameAt(&frames[i], point(s.centreAt(time)), s.facing)
		default:
			record.frameAt(&frames[i], point(s.centreAt(time)), s.rotationAt(time))
		}
	}
	return frames
}

// sight measures from the sensor to the visitor.
func (w *World) sight(v *visit, time fixed.Unit) sample {
	frames := w.visitFrames(v, time)
	return sample{time, collide.Closest(&w.placed[v.shapes[0]].geometry, &frames[0], &w.placed[v.shapes[1]].geometry, &frames[1])}
}

// mostClosing bounds how far a gap with this normal can close in a span of time, in which the sensor
// moves by an offset relative to the visitor. A mesh is not convex, and may come nearer from any side.
func (w *World) mostClosing(v *visit, offset geom.WideVec3, normal geom.Dir, span fixed.Unit) int64 {
	if w.placed[v.shapes[1]].geometry.Mesh != nil {
		return int64(roughLength(offset).Q()) + v.legs[0].over(int64(v.legs[0].arc()), span) + v.legs[1].over(int64(v.legs[1].arc()), span)
	}
	closing := int64(along(offset, normal).Q())
	for i := range v.legs {
		closing += v.legs[i].over(int64(v.legs[i].arcAcross(normal)), span)
	}
	return closing
}

// firstWithin goes from a sample towards a later or earlier moment, and returns the first time at which the gap is
// at most a distance, or else that moment. Each stride is the least time in which the gap could close.
func (w *World) firstWithin(v *visit, now sample, end fixed.Unit, distance fixed.Q) (fixed.Unit, bool) {
	const maxStrides = 48
	offset := func(time fixed.Unit) geom.WideVec3 { return v.legs[1].centreAt(time).Sub(v.legs[0].centreAt(time)) }
	last := offset(end)
	for range maxStrides {
		if now.Distance <= distance {
			return now.time, true
		}
		span := max(end-now.time, now.time-end)
		closing := w.mostClosing(v, offset(now.time).Sub(last), now.Normal, span)
		if span == 0 || closing < int64(now.Distance-distance-collide.Touching) {
			return end, false
		}
		// Aiming a little inside the distance ends the search, where rounding would leave it just short.
		stride := fixed.Unit(min(int64(span)*int64(now.Distance-distance+collide.Touching)/max(closing, 1), int64(span)))
		if stride = max(stride, 1); end < now.time {
			stride = -stride
		}
		now = w.sight(v, now.time+stride)
	}
	// A fast turn that skims the sensor makes the strides too short. What matters then is how it ends.
	if w.sight(v, end).Distance > distance {
		return end, false
	}
	for outside := now.time; max(end-outside, outside-end) > 1; {
		if middle := outside + (end-outside)/2; w.sight(v, middle).Distance > distance {
			outside = middle
		} else {
			end = middle
		}
	}
	return end, true
}
