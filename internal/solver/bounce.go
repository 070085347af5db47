package solver

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// A bounce has no warm start, so it needs more passes than a substep.
const bouncePasses = 8

// bounce holds the contacts that take part in this tick's bounces, on copies of their manifolds.
type bounce struct {
	coarse, fine []Contact
	manifolds    []record.Manifold
	rebounds     []record.Rebound
	surfaces     surfaces
}

// Approach is the state of a contact's point at the start of the tick.
type Approach struct {
	Separation fixed.Q
	Speed      fixed.Q // positive when closing
}

// Approach measures each point of a contact.
func (s *Solver) Approach(c *Contact, m *record.Manifold) (points [4]Approach) {
	for side, index := range [2]uint32{c.A, c.B} {
		frame, b := &s.frames[index], &s.bodies[index]
		outward, radius := m.Normal, m.RadiusA
		if side == 1 {
			outward, radius = outward.Neg(), m.RadiusB
		}
		visible := func(part int) fixed.Q {
			return fixed.Q((b.start[part] - halfRaw + halfRaw<<b.extraBits) >> (toVisible + b.extraBits))
		}
		local := frame.Axes.DirToLocal(outward)
		speed := geom.Vec3{X: visible(0), Y: visible(1), Z: visible(2)}.Along(outward)
		for p := range m.Count {
			anchor := m.Points[p].AnchorA
			if side == 1 {
				anchor = m.Points[p].AnchorB
			}
			points[p].Speed += speed
			if index == 0 { // measured from B's centre, so that where the scene lies does not matter
				centre := &s.frames[c.B].Centre
				anchor = anchor.Sub(geom.Vec3{X: fixed.Q(centre.X >> 16), Y: fixed.Q(centre.Y >> 16), Z: fixed.Q(centre.Z >> 16)})
			} else {
				arm := anchor.Cross(geom.Vec3{X: fixed.Q(local.X), Y: fixed.Q(local.Y), Z: fixed.Q(local.Z)})
				for axis, part := range [3]fixed.Wide{arm.X, arm.Y, arm.Z} {
					jacobian := fixed.MulShift(int64(part), int64(frame.InverseGyration[axis]), 46+record.GyrationBits-24)
					points[p].Speed += fixed.Q(fixed.Shift(jacobian*int64(visible(3+axis)), 24))
				}
			}
			points[p].Separation -= anchor.Along(local) + radius
		}
	}
	if c.A != 0 {
		apart := s.frames[c.B].Centre.Sub(s.frames[c.A].Centre).Vec3().Along(m.Normal)
		for p := range m.Count {
			points[p].Separation += apart
		}
	}
	return points
}

// AddRebound includes a solved contact in the next Bounce. Points with a speed of zero only stay apart, and those
// with a negative one may close that fast.
func (s *Solver) AddRebound(c Contact, m *record.Manifold, rebound record.Rebound) {
	b := &s.bounce
	if len(b.manifolds) == 0 {
		b.manifolds, b.rebounds = grown(b.manifolds), grown(b.rebounds)
	}
	if surface := s.surfaces.of(c.Manifold); surface != nil {
		b.surfaces.add(uint32(len(b.manifolds)), surface)
	}
	c.Manifold = uint32(len(b.manifolds))
	list := &b.coarse
	if s.islands.nodes[c.B].needs&needsCoarse == 0 {
		list = &b.fine
		for p := range rebound.Speed {
			rebound.Speed[p] = max(min(rebound.Speed[p], maxGapSpeed>>record.FineBits), -maxGapSpeed>>record.FineBits) << record.FineBits
		}
	}
	*list, b.manifolds, b.rebounds = append(*list, c), append(b.manifolds, *m), append(b.rebounds, rebound)
	b.manifolds[c.Manifold].ForgetImpulses()
}

// IsCluster reports whether a body's island is a few contacts and no joints: few enough for Bounce to solve from nothing.
func (s *Solver) IsCluster(body uint32) bool {
	counts := s.islands.nodes[s.Island(body)].counts
	return counts[jointList] == 0 && counts[contactList] > 1 && counts[contactList] <= bouncePasses
}

// Rewind takes the impulses of Solve out of a body's velocity, and leaves them in its position.
func (s *Solver) Rewind(body uint32) {
	b := &s.bodies[body]
	for part, start := range b.start {
		s.velocities[body].Parts[part] = start + b.gain[part]*s.substeps
	}
	b.pushed = true
}

// Bounce changes the velocities, and not the positions, so that the added contacts part.
func (s *Solver) Bounce() {
	b := &s.bounce
	s.bounceAll(b.coarse, &s.coarse)
	s.bounceAll(b.fine, &s.fine)
	b.surfaces.clear()
	b.coarse, b.fine, b.manifolds, b.rebounds = b.coarse[:0], b.fine[:0], b.manifolds[:0], b.rebounds[:0]
}

func (s *Solver) bounceAll(contacts []Contact, step *record.Step) {
	if len(contacts) == 0 {
		return
	}
	b, p := &s.bounce, &s.plan
	p.arrange(contacts, len(s.bodies))
	s.prepareTended(contacts, &b.surfaces, b.manifolds, step)
	for range bouncePasses {
		if s.tending.needed {
			s.tendPass(bouncing, step)
			continue
		}
		for _, r := range p.runs {
			bounce1(s.Kernel, p.single[r.single:], p.singleLanes[r.single:r.singleEnd], b.rebounds, s.velocities, s.travels, step)
			bounce4(s.Kernel, p.patch[r.patch:], p.patchLanes[r.patch:r.patchEnd], b.rebounds, s.velocities, s.travels, step)
		}
	}
}
