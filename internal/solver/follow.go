package solver

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// A jointed body's pose is followed through the substeps, since a joint's rows turn with it.

type follower struct {
	rotation geom.Quat
	tumbler  Tumbler
	followed bool
}

// Follow makes the solver turn an added body in every substep, as joints need, starting from a rotation.
func (s *Solver) Follow(i uint32, rotation geom.Quat, tumbler Tumbler, dynamic bool) {
	for len(s.followers) < len(s.bodies) {
		s.followers, s.poses = grown(s.followers), grown(s.poses)
	}
	s.followers[i], s.poses[i] = follower{rotation, tumbler, true}, record.Pose{Centre: s.frames[i].Centre, Axes: s.frames[i].Axes}
	s.bodies[i].pushed = dynamic // so that it moves as its joints saw it move, even if they gave nothing
}

// Follows reports whether Follow was called for a body.
func (s *Solver) Follows(i uint32) bool { return int(i) < len(s.followers) && s.followers[i].followed }

// Rotation returns where a followed body has turned to. Its Result already includes its tumbling.
func (s *Solver) Rotation(i uint32) geom.Quat { return s.followers[i].rotation }

// startFollowed notes which of a group's members are followed, before any is warm started.
func (s *Solver) startFollowed(members []uint32, extraBits uint) {
	s.followed = s.followed[:0]
	for _, i := range members {
		if s.Follows(i) {
			s.followed, s.poses[i].Curl = append(s.followed, i), curl(s.turn(i, extraBits))
		}
	}
}

// turn returns a body's rotation vector for one substep.
func (s *Solver) turn(i uint32, extraBits uint) geom.WideVec3 {
	const maxSpin = 1 << 31 // 512 rad/s, with 22 fraction bits
	v, inverse, down := &s.velocities[i].Parts, &s.frames[i].InverseGyration, (record.GyrationBits-6+extraBits)&63
	about := func(part int64, inverse int32) fixed.Wide {
		return fixed.Wide(max(min(part>>toVisible*int64(inverse)>>down, maxSpin), -maxSpin) * s.duration >> (durationBits - 10))
	}
	return geom.WideVec3{X: about(v[3], inverse[0]), Y: about(v[4], inverse[1]), Z: about(v[5], inverse[2])}
}

// curl returns a Pose's Curl for a turn: the turn over √(2·jointClosing).
func curl(turn geom.WideVec3) geom.Dir {
	const longest = fixed.WideOne * 3 / 8
	scale := fixed.Wide(21894) // with 14 fraction bits
	if length := RoughLength(turn); length > longest {
		scale = scale * longest / length
	}
	return geom.Dir{X: fixed.Unit(turn.X * scale >> 16), Y: fixed.Unit(turn.Y * scale >> 16), Z: fixed.Unit(turn.Z * scale >> 16)}
}

// move takes the followed bodies through one substep.
func (s *Solver) move(extraBits uint) {
	duration, down := s.duration, (durationBits-16+extraBits)&63
	for _, i := range s.followed {
		f, pose, v, turn := &s.followers[i], &s.poses[i], &s.velocities[i].Parts, s.turn(i, extraBits)
		pose.Centre.X += fixed.Wide(v[0] >> toVisible * duration >> down)
		pose.Centre.Y += fixed.Wide(v[1] >> toVisible * duration >> down)
		pose.Centre.Z += fixed.Wide(v[2] >> toVisible * duration >> down)
		if pose.Curl = curl(turn); !f.tumbler.Tumbles() {
			f.rotation = f.rotation.Mul(geom.Turn(turn))
		} else {
			f.rotation, turn = f.tumbler.Turned(f.rotation, turn, TumbleSteps(turn))
			s.precess(i, turn, extraBits)
		}
		pose.Axes = f.rotation.Basis()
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
	for _, i := range s.followed {
		swing, unpushed := &s.velocities[i].Swing, &s.bodies[i].unpushed
		unpushed[3] -= int64(swing[0]) << toVisible
		unpushed[4] -= int64(swing[1]) << toVisible
		unpushed[5] -= int64(swing[2]) << toVisible
		*swing = [3]fixed.Q{}
	}
}
