package solver

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// Surface is what a contact has beyond friction and restitution. The kernels know nothing of it.
type Surface struct {
	Belt       geom.WideVec3 // the velocity, across the normal, that B's surface has over A's when the bodies move alike
	Resistance fixed.Q       // to rolling: the greatest torque is this times Radius times the load
	Radius     fixed.Q
	Roll       geom.Vec3 // the last substep's angular impulse over Radius, in the format of a manifold's impulses
}

// surfaces holds the Surface of each contact that has one.
type surfaces struct {
	all     []Surface
	numbers []uint32 // by manifold, from 1; only as far as the last that has one
}

func (s *surfaces) clear() { s.all, s.numbers = s.all[:0], s.numbers[:0] }

func (s *surfaces) add(manifold uint32, surface *Surface) {
	for len(s.numbers) <= int(manifold) {
		s.numbers = grown(s.numbers)
	}
	s.all = append(s.all, *surface)
	s.numbers[manifold] = uint32(len(s.all))
}

func (s *surfaces) of(manifold uint32) *Surface {
	if int(manifold) >= len(s.numbers) || s.numbers[manifold] == 0 {
		return nil
	}
	return &s.all[s.numbers[manifold]-1]
}

// AddSurface gives a Surface to the contact of a manifold.
func (s *Solver) AddSurface(manifold uint32, surface *Surface) { s.surfaces.add(manifold, surface) }

// Roll returns a solved Surface's.
func (s *Solver) Roll(manifold uint32) geom.Vec3 { return s.surfaces.of(manifold).Roll }

// shift moves a contact's B with its belt, or back. Friction then sees the slip of the surfaces, and the normal rows nothing.
func (s *Solver) shift(b uint32, belt *geom.WideVec3, sign int64, extraBits int32) {
	v, up := &s.velocities[b].Parts, uint(toVelocity+extraBits)
	v[0], v[1], v[2] = v[0]+sign*int64(belt.X)<<up, v[1]+sign*int64(belt.Y)<<up, v[2]+sign*int64(belt.Z)<<up
}

// roller is three rows, about the world's axes, on the speed that the bodies' relative spin gives at a radius.
// They share one mass, so that their impulse can be kept within a ball. Speeds and impulses are in the format in use.
type roller struct {
	s       *Solver
	surface *Surface
	bodies  [2]uint32
	shares  [2]fixed.Unit
}

func (s *Solver) roller(lanes *record.Lanes, lane uint32, surface *Surface, m *record.Manifold) roller {
	return roller{s, surface, [2]uint32{lanes.BodyA[lane], lanes.BodyB[lane]}, [2]fixed.Unit{-m.ShareA, m.ShareB}}
}

// jacobian multiplies each part of v, in a body's principal axes, by the radius over the radius of gyration.
func (r *roller) jacobian(side int, v geom.WideVec3) geom.WideVec3 {
	inverse := &r.s.frames[r.bodies[side]].InverseGyration
	each := func(x fixed.Wide, axis int) fixed.Wide {
		return fixed.Wide(fixed.MulShift(int64(x), int64(inverse[axis])*int64(r.surface.Radius), record.GyrationBits+16))
	}
	return geom.WideVec3{X: each(v.X, 0), Y: each(v.Y, 1), Z: each(v.Z, 2)}
}

func (r *roller) push(impulse geom.WideVec3) {
	for side, i := range r.bodies {
		if r.shares[side] == 0 {
			continue
		}
		change, v := r.jacobian(side, r.s.frames[i].Axes.WideToLocal(impulse)), &r.s.velocities[i].Parts
		for axis, part := range [3]fixed.Wide{change.X, change.Y, change.Z} {
			v[3+axis] += max(min(fixed.MulShift(int64(part), int64(r.shares[side]), 30-toVelocity), partLimit), -partLimit)
		}
		limit(v)
	}
}

func (r *roller) impulse(extraBits int32) geom.WideVec3 {
	return Divided(r.surface.Roll.Wide(), 1<<(record.FineBits-extraBits))
}

// solve takes the sum of the contact's normal impulses, in the format of a manifold's.
func (r *roller) solve(load fixed.Q, extraBits int32) {
	const one = fixed.WideOne
	var speeds [2]geom.WideVec3
	var coupling fixed.Wide
	for side, i := range r.bodies {
		v := &r.s.velocities[i].Parts
		spin := geom.WideVec3{X: fixed.Wide(v[3]-halfRaw) >> toVelocity, Y: fixed.Wide(v[4]-halfRaw) >> toVelocity, Z: fixed.Wide(v[5]-halfRaw) >> toVelocity}
		speeds[side] = r.s.frames[i].Axes.WideToWorld(r.jacobian(side, spin))
		j := r.jacobian(side, geom.WideVec3{X: one, Y: one, Z: one})
		stiffest := max(j.X, j.Y, j.Z)
		coupling += stiffest.Mul(stiffest).Mul(fixed.Wide(max(r.shares[side], -r.shares[side])) << 2)
	}
	old := r.impulse(extraBits)
	wanted := Divided(old.Sub(speeds[1].Sub(speeds[0]).Div(max(coupling, one>>4))), 1<<extraBits)
	most := min(load.Mul(r.surface.Resistance), record.MaxCarried)
	if way := wanted.Dir(); RoughLength(wanted) > fixed.Max.Wide()>>(record.FineBits+1) {
		r.surface.Roll = way.Times(most)
	} else if r.surface.Roll = wanted.Mul(one << record.FineBits).Vec3(); r.surface.Roll.Along(way) > most {
		r.surface.Roll = way.Times(most)
	}
	r.push(r.impulse(extraBits).Sub(old))
}
