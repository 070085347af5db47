package world_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
)

// The lengths lie on both sides of the one below which an island takes shorter substeps.
func TestHangingChainComesToRestAndBearsItsWeight(t *testing.T) {
	for _, link := range []float64{0.1, 0.3, 0.45, 0.5, 0.55} {
		for _, kind := range []body.JointKind{body.Ball, body.Hinge} {
			sleepy, r := newRig(t, withGravity), newRig(t, sleepless)
			aChain(sleepy, kind, link, 1, xyz{0, -1, 0})
			sleepy.runToRest(300)
			joints := aChain(r, kind, link, 1, xyz{0, -1, 0})
			r.run(120)
			assert.InEpsilon(t, 44*fallRate, r.joint(joints[0]).Force.Y.Float64(), 0.02, "%v links of %v", kind, link)
		}
	}
}

func TestShorterSubstepsLeaveMotionAndContactForcesAlone(t *testing.T) {
	const friction, speed = 0.25, 4
	r := newRig(t, sleepless, aFloor().rough(friction), aCube(0.5).weighing(100).rough(friction).at(0, 0.5, 0).moving(speed, 0, 0))
	for i, y := range []float64{1.05, 1.15} {
		link := r.add(aCube(0.04).weighing(0.5).at(0, y, 0).moving(speed, 0, 0))
		r.join(1+i, link, body.Joint{Kind: body.Weld, Anchor: xyz{0, y - 0.05, 0}.fixed()})
	}
	r.run(60)
	assert.InEpsilon(t, speed-friction*fallRate, r.velocity(1)[0], 0.01)
	assert.InEpsilon(t, speed-friction*fallRate/2, r.position(1)[0], 0.01)
	contacts, err := r.Contacts(r.ids[1], nil)
	r.must(err)
	require.Len(t, contacts, 1)
	assert.InEpsilon(t, 101*fallRate, contacts[0].Force.Float64(), 0.01)
}
