package world

import (
	"errors"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// isPlain reports whether a material has nothing that the solver's kernels do not handle.
func isPlain(m *body.Material) bool {
	return m.RollingResistance == 0 && m.SurfaceVelocity == geom.Vec3{}
}

// belt returns the velocity of a shape's surface across a normal, when its body's principal frame has a rotation.
func (s *shapeRecord) belt(rotation geom.Quat, normal geom.Dir) geom.WideVec3 {
	if s.Material.SurfaceVelocity == (geom.Vec3{}) {
		return geom.WideVec3{}
	}
	axes := rotation.Mul(s.Local.Rotation).Basis()
	return across(axes.WideToWorld(s.Material.SurfaceVelocity.Wide()), normal)
}

func (s *state) beltOf(shape uint32, normal geom.Dir) geom.WideVec3 {
	r := &s.shapes.Rows[shape]
	return r.belt(s.motions.Rows[r.Body].Rotation, normal)
}

// surfaced is a solved contact that has a solver.Surface.
type surfaced struct {
	manifold, body uint32
	driven         bool // by a belt
}

func (w *World) addSurface(p *pair, manifold uint32) {
	a, b, normal := &w.shapes.Rows[p.ShapeA], &w.shapes.Rows[p.ShapeB], w.manifolds.Rows[manifold].Normal
	s := solver.Surface{
		Belt:       w.beltOf(p.ShapeB, normal).Sub(w.beltOf(p.ShapeA, normal)),
		Resistance: max(a.Material.RollingResistance, b.Material.RollingResistance), Radius: b.Size,
	}
	if !p.Flags.has(isAnchored) {
		s.Radius = min(a.Size, b.Size)
	}
	if manifold < w.rollers.Len() && s.Resistance != 0 {
		s.Roll = w.rollers.Rows[manifold]
	}
	w.solver.AddSurface(manifold, &s)
	w.surfaced = append(w.surfaced, surfaced{manifold, p.BodyB, s.Belt.Vec3() != geom.Vec3{}})
}

// reviewSurfaces keeps the impulses against rolling, and keeps awake what lies on a belt, however slow.
func (w *World) reviewSurfaces() {
	for _, s := range w.surfaced {
		w.setRoll(s.manifold, w.solver.Roll(s.manifold))
		if s.driven && w.solver.Outcomes()[s.manifold].Nearest <= w.solver.Gap(endDistance) {
			w.motions.Rows[s.body].Still = 0
		}
	}
	w.surfaced = w.surfaced[:0]
}

func (s *state) setRoll(manifold uint32, roll geom.Vec3) {
	if manifold < s.rollers.Len() || roll != (geom.Vec3{}) {
		s.rollers.Grow(manifold + 1)
		*s.rollers.Edit(manifold) = roll
	}
}

func (s *state) checkRolls() error {
	for slot, roll := range s.rollers.Rows {
		used := slot < len(s.manifolds.Rows) && s.manifolds.Rows[slot].Count != 0
		if roll != (geom.Vec3{}) && (!used || !inRange(roll.Wide(), (record.MaxCarried+4).Wide())) {
			return errors.New("an impulse against rolling belongs to no contact, or is out of range")
		}
	}
	return nil
}

// resistRolling slows the spin of a knock's parties on one another, by a torque of up to its load times a lever.
func (c *cluster) resistRolling(k *knock) {
	a, b := &c.parties[k.a], &c.parties[k.b]
	spin := b.spin.Add(b.change.Angular).Sub(a.spin).Sub(a.change.Angular)
	if spin == (geom.WideVec3{}) {
		return
	}
	radius, axis := b.b.Size, spin.Dir()
	if a.b.Kind == body.Dynamic {
		radius = min(radius, a.b.Size)
	}
	// A couple is an impulse at the end of an arm, without the change of velocity.
	side := cross(times(axis, fixed.WideOne), geom.WideVec3{X: fixed.WideOne})
	if longest(side) < fixed.WideOne/4 {
		side = cross(times(axis, fixed.WideOne), geom.WideVec3{Y: fixed.WideOne})
	}
	arm, way := times(side.Dir(), radius.Wide()), times(axis.Cross(side.Dir()), fixed.WideOne)
	turnA, turnB := a.response(arm, way, false).Angular, b.response(arm, way, false).Angular
	impulse := min(along(spin, axis).Div(max(along(turnA.Add(turnB), axis), 1)), k.impulse.Mul(k.material.RollingResistance.Wide()))
	a.change.Angular, b.change.Angular = a.change.Angular.Add(turnA.Mul(impulse)), b.change.Angular.Sub(turnB.Mul(impulse))
}
