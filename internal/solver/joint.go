package solver

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/internal/solver/record"
)

// Joint names a link and its two bodies, at least one of which is dynamic.
type Joint struct {
	Link     uint32
	Bodies   [2]uint32
	Anchored [2]bool // impulses cannot move the body
	Fixed    [2]bool // it does not move at all
	Pivot    bool    // see IsPivot
	Heavy    bool    // its Load was above MaxFineImpulse
	Strained bool    // it hangs a body from a far lighter one that has other joints, and its load is slow to pass through that
	Taut     bool    // it is Strained, and that body Shivers
}

// joints holds a tick's joints. They are coloured among themselves, and solved before the contacts of each pass.
type joints struct {
	links   []record.Link
	strains []record.Strain
	added   []Contact // a joint that is not a pivot counts as a Patch
	layout

	pivots     []pivotBatch
	assemblies []assembly
	blocks     []record.Block // maxBlocks for each assembly, after as many empty ones
	depths     []uint8        // the blocks that each batch of assemblies uses
	builder    builder
	eventful   []uint32
}

// IsPivot reports whether a link can take the quick kernels: it only holds two points together, and they lie
// within some 15 radii of gyration of their bodies' centres, so that 32 bits can invert its coupling.
func IsPivot(link *record.Link, inverseGyration [2]*[3]int32) bool {
	if link.Settings != (record.Settings{Kind: body.Ball}) {
		return false
	}
	for side, anchor := range link.Anchors {
		var sum fixed.Wide
		parts := [3]fixed.Q{anchor.X, anchor.Y, anchor.Z}
		for axis, inverse := range inverseGyration[side] {
			for _, part := range [2]fixed.Q{parts[(axis+1)%3], parts[(axis+2)%3]} {
				lever := fixed.Wide(min(int64(part.Abs())*int64(inverse)>>(record.GyrationBits-16), 1<<40))
				sum += lever.Mul(lever)
			}
		}
		if sum > 500*fixed.WideOne {
			return false
		}
	}
	return true
}

// AddJoint adds a joint between two bodies that have been through Follow.
func (s *Solver) AddJoint(j *Joint) {
	c := Contact{Manifold: j.Link, A: j.Bodies[0], B: j.Bodies[1], Patch: !j.Pivot, Anchored: j.Anchored[0], Fixed: j.Fixed[0], Heavy: j.Heavy}
	if j.Anchored[1] {
		c.A, c.B, c.Anchored, c.Fixed, c.reversed = c.B, c.A, true, j.Fixed[1], true
	}
	s.joints.added = append(s.joints.added, c)
	s.islands.join(&c, jointList)
	if j.Strained {
		s.islands.nodes[c.B].needs |= needsPasses
	}
	if j.Taut {
		s.islands.nodes[c.B].needs |= needsSplit
	}
}

// prepareJoints builds the rows of a group's joints, and warm starts them.
func (s *Solver) prepareJoints(list []Contact, step *record.Step) {
	j := &s.joints
	j.regular = true
	j.arrange(list, len(s.bodies))
	j.pivots = resize(j.pivots, len(j.singleLanes))
	preparePivots(s.Kernel, j.pivots, j.singleLanes, j.links, j.strains, s.frames, s.velocities, s.poses, step)

	count := 0
	for i := range j.patchLanes {
		count += int(j.patchLanes[i].Count)
	}
	j.assemblies, j.blocks = resize(j.assemblies, count)[:0], resize(j.blocks, (count+1)*maxBlocks)
	j.depths = resize(j.depths, len(j.patchLanes))
	clear(j.blocks)
	for i := range j.patchLanes {
		lanes, rows := &j.patchLanes[i], 0
		for lane := range lanes.Count {
			n := len(j.assemblies)
			j.assemblies = j.assemblies[:n+1]
			a, link := &j.assemblies[n], lanes.Manifold[lane]
			a.index, a.link, a.strain, a.bodies = link, &j.links[link], &j.strains[link], [2]uint32{lanes.BodyA[lane], lanes.BodyB[lane]}
			a.blocks, lanes.Manifold[lane] = (*[maxBlocks]record.Block)(j.blocks[(n+1)*maxBlocks:]), uint32(n+1)*maxBlocks
			s.begin(a, step)
			rows = max(rows, a.count)
		}
		j.depths[i] = uint8((rows + record.BlockRows - 1) / record.BlockRows)
	}
}

// limitJointed brings the velocities that joints have changed back within what a contact can read.
func (s *Solver) limitJointed() {
	if len(s.plan.runs) > 0 {
		for _, i := range s.followers.all {
			limit(&s.velocities[i].Parts)
		}
	}
}

func (s *Solver) solveJoints(step *record.Step) {
	j := &s.joints
	for _, r := range j.runs {
		solvePivots(s.Kernel, j.pivots[r.single:], j.singleLanes[r.single:r.singleEnd], s.velocities, step)
		for batch := r.patch; batch < r.patchEnd; batch++ {
			for depth := range j.depths[batch] {
				solveBlocks(s.Kernel, j.patchLanes[batch:batch+1], j.blocks[depth:], s.velocities)
			}
		}
	}
}

// relaxJoints turns the rows to the poses that the substep has reached, and solves them rigidly.
func (s *Solver) relaxJoints(step *record.Step) {
	j := &s.joints
	for i := range j.assemblies {
		s.rebuild(&j.assemblies[i], step)
	}
	for _, r := range j.runs {
		relaxPivots(s.Kernel, j.pivots[r.single:], j.singleLanes[r.single:r.singleEnd], s.velocities, s.poses, step)
		for batch := r.patch; batch < r.patchEnd; batch++ {
			for depth := range j.depths[batch] {
				relaxBlocks(s.Kernel, j.patchLanes[batch:batch+1], j.blocks[depth:], s.velocities)
			}
		}
	}
	for i := range j.assemblies {
		if a := &j.assemblies[i]; a.link.BreakForce|a.link.BreakTorque != 0 {
			s.breakIfOverloaded(a, step)
		}
	}
}

func (s *Solver) keepJoints(step *record.Step) {
	j := &s.joints
	keepPivots(s.Kernel, j.pivots, j.singleLanes, j.strains, step)
	for i := range j.assemblies {
		a := &j.assemblies[i]
		if a.keep(step); a.strain.Flags != 0 {
			j.eventful = append(j.eventful, a.index)
		}
	}
}

// Eventful returns, in order, the links whose strains Solve has given Flags.
func (s *Solver) Eventful() []uint32 {
	slices.Sort(s.joints.eventful)
	return s.joints.eventful
}

// Force returns the force or torque that gives a link's impulse in each substep.
func (s *Solver) Force(link *record.Link, impulse fixed.Wide) fixed.Wide {
	return impulse.Mul(fixed.Wide(s.substepRate) << 32).Mul(link.Mass)
}

// impulseOf is the inverse of Force, cut to far more than any row can give. The largest force is no limit.
func (s *Solver) impulseOf(link *record.Link, force fixed.Wide) fixed.Wide {
	if force == fixed.WideMax {
		return MaxStrain
	}
	return min(force.Div(link.Mass)/fixed.Wide(s.substepRate), MaxStrain)
}
