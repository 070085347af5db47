package world

import (
	"cmp"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// SetLocks changes the world axes along and about which a dynamic body cannot move.
func (w *World) SetLocks(id BodyID, locks body.Locks) error {
	return w.amend(id, func(def *body.Def) { def.Locks = locks })
}

// without returns v with zero for the parts whose bits are set, among the lowest three.
func without(v geom.WideVec3, locks body.Locks) geom.WideVec3 {
	keep := func(x fixed.Wide, lock body.Locks) fixed.Wide { return x * fixed.Wide(count(locks&lock == 0)) }
	return geom.WideVec3{X: keep(v.X, body.LockX), Y: keep(v.Y, body.LockY), Z: keep(v.Z, body.LockZ)}
}

// freeSpin returns a spin in world axes without its locked parts.
func (b *bodyRecord) freeSpin(spin geom.WideVec3) geom.WideVec3 {
	return without(spin, b.Locks/body.LockSpinX)
}

// obey changes the rates of a body at a rotation as the impulse of its locks would.
func (b *bodyRecord) obey(rates *solver.Rates, rotation geom.Quat) {
	rates.Linear = without(rates.Linear, b.Locks)
	switch locks := b.Locks & body.LockRotation; {
	case locks == body.LockRotation:
		rates.Angular = geom.WideVec3{}
	case locks != 0 && rates.Angular != geom.WideVec3{}:
		rates.Angular = b.allowedSpin(rates.Angular, rotation)
	}
}

// allowedSpin is for one or two locks. With one free axis a it keeps the angular momentum about that, which leaves
// a·(Ia·ω)/(Ia·a). With one locked axis a it takes away I⁻¹a·(a·ω)/(a·I⁻¹a).
func (b *bodyRecord) allowedSpin(spin geom.WideVec3, rotation geom.Quat) geom.WideVec3 {
	axes := rotation.Basis()
	axis, free := solver.SpinAxis(b.Locks, &axes)
	weigh := func(part fixed.Unit, moment fixed.Wide) fixed.Wide {
		if free {
			return fixed.Wide(fixed.MulShift(int64(part), int64(moment), 16))
		}
		return fixed.Wide(fixed.MulDiv(int64(part), 1<<44, int64(moment)))
	}
	weighted := geom.WideVec3{X: weigh(axis.X, b.Inertia.X), Y: weigh(axis.Y, b.Inertia.Y), Z: weigh(axis.Z, b.Inertia.Z)}.Dir()
	cosine := fixed.Wide(weighted.Dot(axis)) << 2
	if free {
		return times(axis, along(spin, weighted).Div(cosine))
	}
	return spin.Sub(times(weighted, along(spin, axis).Div(cosine)))
}

// freedom returns the share of a push along a direction that moves the body that way.
func (b *bodyRecord) freedom(d geom.Dir) fixed.Wide {
	if b.Locks&body.LockPosition == 0 {
		return fixed.WideOne
	}
	return along(without(times(d, fixed.WideOne), b.Locks), d)
}

// leastFreedom is that of a direction within two degrees of a locked one, which counts as locked.
const leastFreedom = fixed.WideOne >> 10

// yieldAlong returns a body's mass to a push along a direction, and the velocity that gives it unit speed that way.
func (b *bodyRecord) yieldAlong(d geom.Dir) (mass fixed.Wide, velocity geom.WideVec3) {
	freedom := b.freedom(d)
	if freedom < leastFreedom {
		return fixed.WideMax, geom.WideVec3{}
	}
	return b.Mass.Div(freedom), without(times(d, fixed.WideOne), b.Locks).Div(freedom)
}

// askew reports whether locks take up part of a push along a normal. The solver then needs more passes, as for a landing.
func (w *World) askew(p *pair, normal geom.Dir) bool {
	return min(w.bodies.Rows[p.BodyA].freedom(normal), w.bodies.Rows[p.BodyB].freedom(normal)) < fixed.WideOne-fixed.WideOne/16
}

// restrain leaves a manifold only the points that locks leave any use for: the deepest if nothing turns, and the two
// outermost if all turning is about one axis. More would only make its spring stiffer, and a tall pile would ring.
func (w *World) restrain(p *pair, m *collide.Manifold, frameB *geom.Frame) {
	a, b := &w.bodies.Rows[p.BodyA], &w.bodies.Rows[p.BodyB]
	locks := b.Locks
	if a.Kind == body.Dynamic {
		locks &= a.Locks
	}
	turning := ^locks & body.LockRotation
	switch points := m.Points[:m.Count]; {
	case m.Count == 0 || w.lockedOut(p, m.Normal):
		m.Count = 0
	case a.Kind == body.Kinematic && w.motions.Rows[p.BodyA].Rates.Angular != geom.WideVec3{}:
	case turning == 0:
		points[0], m.Count = slices.MinFunc(points, func(x, y collide.Point) int { return cmp.Compare(x.Separation, y.Separation) }), 1
	case m.Count > 2 && turning&(turning-1) == 0:
		axis, _ := solver.SpinAxis(locks, &worldAxes)
		if sideways := frameB.Axes.DirToLocal(m.Normal.Cross(axis)); max(m.Normal.Dot(axis), -m.Normal.Dot(axis)) < fixed.UnitOne/32 {
			order := func(x, y collide.Point) int { return cmp.Compare(x.B.Along(sideways), y.B.Along(sideways)) }
			points[0], points[1], m.Count = slices.MinFunc(points, order), slices.MaxFunc(points, order), 2
		}
	}
}

// lockedOut reports whether locks leave neither body of a pair any way to give along a normal.
// Such a contact is left out: its impulse, and so its friction, would grow without end.
func (w *World) lockedOut(p *pair, normal geom.Dir) bool {
	rigid := func(b *bodyRecord) bool {
		if b.Kind != body.Dynamic {
			return true
		}
		if b.freedom(normal) >= leastFreedom {
			return false
		}
		// Turning about an axis moves no point along that axis.
		for i, part := range parts(normal.X, normal.Y, normal.Z) {
			if b.SpineReach != 0 && b.Locks&(body.LockSpinX<<i) == 0 && fixed.WideOne-fixed.Wide(part)*fixed.Wide(part)>>28 >= leastFreedom {
				return false
			}
		}
		return true
	}
	return rigid(&w.bodies.Rows[p.BodyA]) && rigid(&w.bodies.Rows[p.BodyB])
}
