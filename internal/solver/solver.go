// Package solver finds the impulses of a tick's contacts and joints, in substeps, on generated kernels.
// It keeps nothing from one tick to the next but its buffers.
package solver

//go:generate go -C ../kernelgen run .

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/internal/backend"
	"github.com/carom/carom/internal/solver/record"
)

// Solver is ready after Configure. A tick calls Begin, adds bodies, contacts and joints, calls Solve,
// may add rebounds and call Bounce, and reads each body's Result.
type Solver struct {
	Kernel backend.Kind

	coarse, fine record.Step
	last         record.Step // see closing
	current      record.Step // of the group being solved
	substeps     int64
	substepRate  int64
	travelShift  uint
	duration     int64      // of a substep, with durationBits
	jointRate    fixed.Wide // the share of a joint's gap that is closed in a second

	// One of each for each body. Body 0 is the static world.
	bodies     []bodyState
	frames     []record.Frame
	velocities []record.Velocity
	travels    []record.Travel

	// Only as far as the last body that is followed.
	rotors []record.Rotor
	poses  []record.Pose

	followers followers

	locks    []lock // by body, only as far as the last that has one
	surfaces surfaces
	tending  tending

	joints   joints
	contacts []Contact
	outcomes []record.Outcome
	islands  islands
	plan     plan
	bounce   bounce
}

// Contact names a manifold and its two bodies.
type Contact struct {
	Manifold, A, B uint32
	Patch          bool // it has several points
	Landing        bool // it is a Patch whose surfaces are about to meet at speed
	Anchored       bool // impulses cannot move A; they can always move B
	Fixed          bool // A does not move at all
	Heavy          bool // see MaxFineImpulse
	reversed       bool // it stands for a joint whose A is this B
}

// Begin forgets the last tick.
func (s *Solver) Begin() {
	s.bodies, s.frames, s.velocities, s.travels = s.bodies[:0], s.frames[:0], s.velocities[:0], s.travels[:0]
	s.contacts, s.islands.nodes = s.contacts[:0], s.islands.nodes[:0]
	s.rotors, s.poses, s.joints.added = s.rotors[:0], s.poses[:0], s.joints.added[:0]
	s.locks = s.locks[:0]
	s.surfaces.clear()
	s.addWorld()
}

// AddContact adds a contact between two added bodies. The order of contacts decides the order of solving.
func (s *Solver) AddContact(c Contact) {
	s.contacts = append(s.contacts, c)
	s.islands.join(&c, contactList)
}

// Contacts returns the contacts in the order that they were added.
func (s *Solver) Contacts() []Contact { return s.contacts }

// Outcomes returns what became of each solved manifold, by its index.
func (s *Solver) Outcomes() []record.Outcome { return s.outcomes }

// Solve runs the substeps and leaves the last impulses in manifolds and strains. Element 0 of each slice is empty.
func (s *Solver) Solve(manifolds []record.Manifold, links []record.Link, strains []record.Strain) {
	s.joints.links, s.joints.strains, s.joints.eventful = links, strains, s.joints.eventful[:0]
	s.outcomes = resize(s.outcomes, len(manifolds))
	s.islands.arrange([lists][]Contact{s.contacts, s.joints.added})
	for i := 1; i < len(s.islands.groups); i++ {
		if g := &s.islands.groups[i]; g.needs&needsSplit != 0 {
			s.solveSplit(g, manifolds)
		} else {
			s.solveGroup(g, manifolds)
		}
	}
}

func (s *Solver) solveGroup(g *group, manifolds []record.Manifold) {
	p, members := &s.plan, s.islands.members[g.members.from:g.members.to]
	step, jointPasses := s.stepFor(g)
	p.arrange(s.islands.listOf(g, contactList), len(s.bodies))
	joints := s.islands.listOf(g, jointList)
	jointed := len(joints) > 0
	s.start(members, uint(step.ExtraBits))
	if jointed {
		s.startFollowed(members, uint(step.ExtraBits))
		s.prepareJoints(joints, step)
	}
	if s.prepareTended(s.islands.listOf(g, contactList), &s.surfaces, manifolds, step); s.tending.needed {
		s.tendPass(preparing, step)
	}
	for substep := range s.substeps {
		if substep > 0 {
			s.accelerate(members)
		}
		for pass := 0; jointed && pass < jointPasses; pass++ {
			s.holdAll(members)
			s.solveJoints(step)
			s.holdAll(members)
		}
		if jointed {
			s.limitJointed()
		}
		s.solveContacts(step)
		if s.advance(members); substep == s.substeps-1 {
			step = s.closing(step)
		}
		if jointed {
			s.move(step)
			s.relaxJoints(step)
			s.swing()
			s.limitJointed()
			s.holdAll(members)
		}
		s.relaxContacts(step)
	}
	if jointed {
		s.keepJoints(step)
	}
	keep1(s.Kernel, p.single, p.singleLanes, manifolds, s.outcomes, step)
	keep4(s.Kernel, p.patch, p.patchLanes, manifolds, s.outcomes, step)
}

func (s *Solver) solveContacts(step *record.Step) {
	if s.tending.needed {
		s.tendPass(pushing, step)
		return
	}
	p := &s.plan
	for _, r := range p.runs {
		s.land(r, step)
		solve1(s.Kernel, p.single[r.single:], p.singleLanes[r.single:r.singleEnd], s.velocities, step)
		solve4(s.Kernel, p.patch[r.patch:], p.patchLanes[r.patch:r.patchEnd], s.velocities, step)
	}
}

func (s *Solver) relaxContacts(step *record.Step) {
	if s.tending.needed {
		s.tendPass(relaxing, step)
		return
	}
	p := &s.plan
	for _, r := range p.runs {
		s.land(r, step)
		relax1(s.Kernel, p.single[r.single:], p.singleLanes[r.single:r.singleEnd], s.velocities, s.travels, step)
		relax4(s.Kernel, p.patch[r.patch:], p.patchLanes[r.patch:r.patchEnd], s.velocities, s.travels, step)
	}
}

const landingPasses = 2

// land gives landing patches rigid passes of their own. They have no warm start, and then one that is far too large:
// in a single pass their points would share the blow unevenly, and a crate that fell flat would hop and spin.
func (s *Solver) land(r run, step *record.Step) {
	for pass := 0; r.landing < r.patchEnd && pass < landingPasses; pass++ {
		relax4(s.Kernel, s.plan.patch[r.landing:], s.plan.patchLanes[r.landing:r.patchEnd], s.velocities, s.travels, step)
	}
}

// prepare takes the batches in any order, because warm starting only adds to the velocities.
func (s *Solver) prepare(manifolds []record.Manifold, step *record.Step) {
	p := &s.plan
	p.single, p.patch = resize(p.single, len(p.singleLanes)), resize(p.patch, len(p.patchLanes))
	prepare1(s.Kernel, p.single, p.singleLanes, manifolds, s.frames, s.velocities, step)
	prepare4(s.Kernel, p.patch, p.patchLanes, manifolds, s.frames, s.velocities, step)
}

// resize returns n elements of any value, with room to spare so that a busy scene stops allocating.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/8+8)
	}
	return s[:n]
}
