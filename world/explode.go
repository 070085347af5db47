package world

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Explosion is a blast from a point.
type Explosion struct {
	Centre   geom.Vec3
	Radius   fixed.Q    // at which it has faded, in a straight line, to nothing
	Impulse  fixed.Wide // on a body at the centre, in N·s; a negative one pulls
	MaxSpeed fixed.Q    // if not zero, the impulse is cut to this times the body's mass
	Shielded bool       // it spares a body if something static lies between the centre and that body's nearest point
	Filter   Filter     // the shapes that it reaches, and that shield
}

// Check returns an error if e is outside the supported range.
func (e *Explosion) Check() error {
	switch {
	case e.Radius <= 0 || e.Radius > MaxQueryDistance:
		return fmt.Errorf("radius: %v m is not above 0 and at most %v", e.Radius, MaxQueryDistance)
	case e.MaxSpeed < 0:
		return fmt.Errorf("maxSpeed: %v is negative", e.MaxSpeed)
	}
	return body.CheckPosition(e.Centre)
}

// Explode gives each dynamic body and character within the radius one impulse, at its nearest point and away from
// the centre. It appends those points in order of body, so that a game can deal out damage by their Distance.
func (w *World) Explode(e Explosion, into []Found) ([]Found, error) {
	if err := e.Check(); err != nil {
		return into, err
	}
	first := len(into)
	e.Filter.Sensors = false
	p := sphereProbe(e.Centre, 0, e.Filter)
	p.filter.Skip |= SkipStatic
	w.around(&p, e.Radius, func(shape uint32) {
		if slot := w.shapes.Rows[shape].Body; w.bodies.Rows[slot].Kind == body.Dynamic || w.walkers.Has(slot) {
			if gap := w.gap(&p, shape); gap.Distance < e.Radius {
				into = append(into, w.foundAcross(shape, gap))
			}
		}
	})
	reached := into[first:]
	slices.SortFunc(reached, func(a, b Found) int {
		return cmp.Or(cmp.Compare(a.Body, b.Body), cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Shape, b.Shape))
	})
	reached = slices.CompactFunc(reached, func(a, b Found) bool { return a.Body == b.Body })
	if e.Shielded {
		reached = slices.DeleteFunc(reached, func(f Found) bool { return w.shields(&e, &f) })
	}
	for i := range reached {
		w.blast(&e, &reached[i])
	}
	return into[:first+len(reached)], nil
}

func (w *World) shields(e *Explosion, f *Found) bool {
	// The ray stops just short, or the floor would shield what stands on it.
	c := caster{probe: sphereProbe(e.Centre, 0, e.Filter), motion: f.Normal.Times(-max(f.Distance-4*collide.Touching, 0))}
	c.filter.Skip |= SkipDynamic | SkipKinematic
	_, blocked := w.firstHit(&c, fixed.UnitOne)
	return blocked
}

func (w *World) blast(e *Explosion, f *Found) {
	slot := uint32(f.Body >> 32)
	mass, way, at := w.bodies.Rows[slot].Mass, f.Normal.Neg(), &f.Point
	if f.Distance <= 0 { // from within, it pushes through the middle
		middle := w.motions.Rows[slot].Centre
		if w.walkers.Has(slot) {
			middle = w.placed[uint32(f.Shape>>32)].frame.Origin.Wide()
		}
		way, at = middle.Sub(e.Centre.Wide()).Dir(), nil
	}
	if w.walkers.Has(slot) {
		mass = w.characters.Rows[slot].Mass
	}
	impulse := part(e.Impulse, fractionOf(e.Radius-max(f.Distance, 0), e.Radius))
	if most := mass.Mul(e.MaxSpeed.Wide()); e.MaxSpeed != 0 {
		impulse = max(min(impulse, most), -most)
	}
	if !w.walkers.Has(slot) {
		w.push(slot, times(way, impulse), geom.WideVec3{}, at, false)
		return
	}
	c := w.characters.Edit(slot)
	c.launch(c.Drift.Add(overMass(times(way, impulse), mass, maxChange)))
}
