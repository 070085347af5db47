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

// listFollowed notes which of a group's members are followed.
func (s *Solver) listFollowed(members []uint32) {
	s.followed = s.followed[:0]
	for _, i := range members {
		if s.Follows(i) {
			s.followed = append(s.followed, i)
			limit(&s.velocities[i].Parts) // many joints' warm starts may have added up
		}
	}
}

// move takes the followed bodies through one substep.
func (s *Solver) move(extraBits uint) {
	const maxSpin = 1 << 31 // 512 rad/s
	duration := s.duration
	for _, i := range s.followed {
		f, pose, v, inverse := &s.followers[i], &s.poses[i], &s.velocities[i].Parts, &s.frames[i].InverseGyration
		shift := func(part int) fixed.Wide {
			return fixed.Wide(v[part] >> toVisible * duration >> ((durationBits - 16 + extraBits) & 63))
		}
		turn := func(axis int) fixed.Wide {
			spin := fixed.Shift(v[3+axis]>>toVisible*int64(inverse[axis]), record.GyrationBits-6+extraBits) // with 22 fraction bits
			return fixed.Wide(fixed.Shift(max(min(spin, maxSpin), -maxSpin)*duration, durationBits-10))
		}
		pose.Centre = pose.Centre.Add(geom.WideVec3{X: shift(0), Y: shift(1), Z: shift(2)})
		step := geom.WideVec3{X: turn(0), Y: turn(1), Z: turn(2)}
		if !f.tumbler.Tumbles() {
			f.rotation = f.rotation.Mul(geom.Turn(step))
		} else {
			f.rotation, step = f.tumbler.Turned(f.rotation, step, TumbleSteps(step))
			for axis, change := range [3]fixed.Wide{step.X, step.Y, step.Z} {
				gain := fixed.MulDiv(int64(change)*s.substepRate, 1<<(record.GyrationBits+toVelocity+extraBits), int64(inverse[axis]))
				gain = max(min(gain, partLimit), -partLimit)
				v[3+axis] += gain
				s.bodies[i].unpushed[3+axis] += gain
			}
		}
		pose.Axes = f.rotation.Basis()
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
