package solver

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// A light link under a heavy load shivers like a plucked string, and when that is nearly as quick as a substep, no number
// of passes holds the chain together. Its island then takes shorter substeps. Outside this file nothing shows it:
// impulses are kept for a substep of the world's length, and gaps have the same unit when substeps are split by a power of two.

const (
	maxSplits   = 2 // each halves the substep
	maxSubsteps = 64
	// maxShiver bounds (ω·h)² for a link's turning about its centre, under a still load. A swing pulls many times harder.
	maxShiver    = fixed.WideOne / 15
	usualGravity = 10
)

// Shivers reports whether one body of a joint would turn too quickly for a substep if the other hung from it:
// ω² = weight·lever/inertia. The real pull must not decide, because shorter substeps make a joint stiffer,
// and a chain that changed between the two would never come to rest.
func (s *Solver) Shivers(link *record.Link, side int, body uint32) bool {
	inverses := &s.frames[body].InverseGyration
	inverse := fixed.Wide(min(inverses[0], inverses[1], inverses[2])) << (32 - record.GyrationBits)
	lever := RoughLength(link.Anchors[side].Wide()).Mul(inverse)
	shiver := lever.Mul(inverse).Mul(usualGravity*fixed.WideOne) / fixed.Wide(s.substepRate*s.substepRate)
	return shiver.Mul(fixed.Wide(link.Shares[side])<<2) > maxShiver.Mul(fixed.Wide(link.Shares[1-side])<<2)
}

// solveSplit is solveGroup with shorter substeps.
func (s *Solver) solveSplit(g *group, manifolds []record.Manifold) {
	tickRate, substeps, splits := int32(s.substepRate/s.substeps), int32(s.substeps), uint(maxSplits)
	for substeps<<splits > maxSubsteps {
		splits--
	}
	s.scaleImpulses(g, manifolds, fixed.WideOne>>splits)
	s.Configure(tickRate, substeps<<splits)
	s.solveGroup(g, manifolds)
	s.Configure(tickRate, substeps)
	s.scaleImpulses(g, manifolds, fixed.WideOne<<splits)
	for _, i := range s.islands.members[g.members.from:g.members.to] {
		b := &s.bodies[i]
		for part := range b.gain {
			b.gain[part], b.travel[part] = b.gain[part]<<splits, fixed.Quo(b.travel[part], 1<<splits)
		}
	}
}

// scaleImpulses multiplies all that a group's contacts and joints hold for each substep.
func (s *Solver) scaleImpulses(g *group, manifolds []record.Manifold, by fixed.Wide) {
	carried := func(parts ...*fixed.Q) {
		for _, part := range parts {
			*part = fixed.Q(within(part.Wide().Mul(by), record.MaxCarried.Wide()) >> 16)
		}
	}
	load := func(x *fixed.Q) { *x = fixed.Saturate(int64(x.Wide().Mul(by) >> 16)) }
	for _, c := range s.islands.listOf(g, contactList) {
		m := &manifolds[c.Manifold]
		carried(&m.Twist, &m.Drag.X, &m.Drag.Y, &m.Drag.Z)
		for p := range m.Points {
			carried(&m.Points[p].Impulse)
		}
		if surface := s.surfaces.of(c.Manifold); surface != nil {
			carried(&surface.Roll.X, &surface.Roll.Y, &surface.Roll.Z)
		}
		load(&s.outcomes[c.Manifold].Load)
	}
	for _, c := range s.islands.listOf(g, jointList) {
		strain, most := &s.joints.strains[c.Manifold], MaxStrain
		if !c.Patch { // a pivot carries no more than a contact
			most = record.MaxCarried.Wide() >> record.FineBits
		}
		scaled := func(x fixed.Wide) fixed.Wide { return within(x.Mul(by), most) }
		for _, v := range [2]*geom.WideVec3{&strain.Linear, &strain.Angular} {
			v.X, v.Y, v.Z = scaled(v.X), scaled(v.Y), scaled(v.Z)
		}
		for i, drive := range strain.Drives {
			strain.Drives[i] = scaled(drive)
		}
		load(&strain.Load)
	}
}
