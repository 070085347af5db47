package solver

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// A jointed body's pose is followed through the substeps, since a joint's rows turn with it.

// followers lists a group's followed bodies. Kernels move those that turn gently, and Go the rest, at any speed.
type followers struct {
	all, fast        []uint32
	steady, tumbling []record.Lanes
}

// Follow makes the solver turn an added body in every substep, as joints need, starting from a rotation.
func (s *Solver) Follow(i uint32, rotation geom.Quat, tumbler Tumbler, dynamic bool) {
	for len(s.rotors) <= int(i) {
		s.rotors, s.poses = grown(s.rotors), grown(s.poses)
	}
	r, pose, frame := &s.rotors[i], &s.poses[i], &s.frames[i]
	r.Rotation, r.InverseGyration, r.Followed, r.Couplings = rotation, frame.InverseGyration, 1, tumbler
	pose.Centre, pose.Axes = frame.Centre, frame.Axes
	s.bodies[i].pushed = dynamic // so that it moves as its joints saw it move, even if they gave nothing
}

// Follows reports whether Follow was called for a body.
func (s *Solver) Follows(i uint32) bool { return int(i) < len(s.rotors) && s.rotors[i].Followed != 0 }

// Rotation returns where a followed body has turned to. Its Result already includes its tumbling.
func (s *Solver) Rotation(i uint32) geom.Quat { return s.rotors[i].Rotation }

// startFollowed sorts out which of a group's members are followed, before any is warm started.
func (s *Solver) startFollowed(members []uint32, extraBits uint) {
	const gentle = fixed.WideOne / 8
	f := &s.followers
	f.all, f.fast, f.steady, f.tumbling = f.all[:0], f.fast[:0], f.steady[:0], f.tumbling[:0]
	for _, i := range members {
		if !s.Follows(i) {
			continue
		}
		r, turn := &s.rotors[i], s.turn(i, extraBits)
		f.all, s.poses[i].Curl = append(f.all, i), curl(turn)
		switch tumbles := (*Tumbler)(&r.Couplings).Tumbles(); {
		case RoughLength(turn) > gentle || tumbles && !s.setSpinPerTurn(r, extraBits):
			f.fast = append(f.fast, i)
		case tumbles:
			f.tumbling = withLane(f.tumbling, i)
		default:
			f.steady = withLane(f.steady, i)
		}
	}
}

// setSpinPerTurn reports whether the values fit. Those of a large body do not.
func (s *Solver) setSpinPerTurn(r *record.Rotor, extraBits uint) bool {
	for axis, inverse := range r.InverseGyration {
		spin := s.substepRate << (record.GyrationBits + 16 + extraBits) / int64(inverse)
		if spin > 1<<30 {
			return false
		}
		r.SpinPerTurn[axis] = fixed.Q(spin)
	}
	return true
}

func withLane(batches []record.Lanes, body uint32) []record.Lanes {
	if len(batches) == 0 || batches[len(batches)-1].Count == record.Width {
		batches = grown(batches)
	}
	last := &batches[len(batches)-1]
	last.BodyA[last.Count] = body
	last.Count++
	return batches
}

// turn returns a body's rotation vector for one substep.
func (s *Solver) turn(i uint32, extraBits uint) geom.WideVec3 {
	const maxSpin = 1 << 31 // 512 rad/s, with 22 fraction bits
	v, inverse, down := &s.velocities[i].Parts, &s.rotors[i].InverseGyration, (record.GyrationBits-6+extraBits)&63
	about := func(part int64, inverse int32) fixed.Wide {
		return fixed.Wide(max(min(part>>toVisible*int64(inverse)>>down, maxSpin), -maxSpin) * s.duration >> (durationBits - 10))
	}
	return geom.WideVec3{X: about(v[3], inverse[0]), Y: about(v[4], inverse[1]), Z: about(v[5], inverse[2])}
}

// curl returns a Pose's Curl for a turn.
func curl(turn geom.WideVec3) geom.Dir {
	const longest = fixed.WideOne * 3 / 8
	scale := fixed.Wide(record.CurlScale)
	if length := RoughLength(turn); length > longest {
		scale = scale * longest / length
	}
	return geom.Dir{X: fixed.Unit(turn.X * scale >> 16), Y: fixed.Unit(turn.Y * scale >> 16), Z: fixed.Unit(turn.Z * scale >> 16)}
}

// move takes the followed bodies through one substep.
func (s *Solver) move(step *record.Step) {
	moveBodies(s.Kernel, s.followers.steady, s.velocities, s.rotors, s.poses, step)
	tumbleBodies(s.Kernel, s.followers.tumbling, s.velocities, s.rotors, s.poses, step)
	const down = durationBits - 16
	duration, extraBits := int64(step.Duration), uint(step.ExtraBits)
	for _, i := range s.followers.fast {
		r, pose, v, turn := &s.rotors[i], &s.poses[i], &s.velocities[i].Parts, s.turn(i, extraBits)
		pose.Centre.X += fixed.Wide(v[0] >> toVisible * duration >> down)
		pose.Centre.Y += fixed.Wide(v[1] >> toVisible * duration >> down)
		pose.Centre.Z += fixed.Wide(v[2] >> toVisible * duration >> down)
		pose.Curl = curl(turn)
		if r.Rotation, turn = (*Tumbler)(&r.Couplings).Turned(r.Rotation, turn, TumbleSteps(turn)); turn != (geom.WideVec3{}) {
			s.precess(i, turn, extraBits)
		}
		pose.Axes = r.Rotation.Basis()
	}
}

// precess changes a body's spin as its tumbling changed a substep's turn. That is no impulse, and is not repeated.
func (s *Solver) precess(i uint32, change geom.WideVec3, extraBits uint) {
	for axis, part := range [3]fixed.Wide{change.X, change.Y, change.Z} {
		gain := fixed.MulDiv(int64(part)*s.substepRate, 1<<(record.GyrationBits+toVelocity+extraBits), int64(s.frames[i].InverseGyration[axis]))
		gain = max(min(gain, partLimit), -partLimit)
		s.velocities[i].Parts[3+axis] += gain
		s.bodies[i].unpushed[3+axis] += gain
	}
}

// swing takes the turning of pivots' rows into the impulses that the next substep repeats.
func (s *Solver) swing() {
	for _, i := range s.followers.all {
		swing, unpushed := &s.velocities[i].Swing, &s.bodies[i].unpushed
		unpushed[3] -= int64(swing[0]) << toVisible
		unpushed[4] -= int64(swing[1]) << toVisible
		unpushed[5] -= int64(swing[2]) << toVisible
		*swing = [3]fixed.Q{}
	}
}
