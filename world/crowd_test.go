package world_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/world"
)

func TestBodiesCreatedAtOnePointTakeLittleMemoryAndPart(t *testing.T) {
	const count = 600
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r := newRig(t, weightless)
	for range count {
		r.add(aBall(0.5))
	}
	r.run(5)
	runtime.ReadMemStats(&after)
	// A contact for every pair would be 180,000 contacts of over 300 bytes.
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(50<<20))
	assert.Greater(t, r.position(0).minus(r.position(20)).length(), 0.1)
}

func TestHeapOfSmallFallingBulletsStopsRicocheting(t *testing.T) {
	const side, count, pitch = 4, 160, 0.012
	things := aRoom(0.25, 0.02)
	for i := range count {
		askew := float64(i*i%7) / 10000
		things = append(things, aBall(0.005).rough(0.6).flagged(true).
			at(float64(i%side)*pitch+askew, float64(i/side/side)*pitch, float64(i/side%side)*pitch-askew))
	}
	r := newRig(t, withGravity, things...)
	for range 60 {
		r.run(1)
		assert.Less(t, len(r.Hits()), 24*count)
		for _, notice := range r.Notices() {
			assert.NotEqual(t, world.OutOfImpacts, notice.Kind)
		}
	}
}

func TestHeavyCrateComesToRestOnAThinSheet(t *testing.T) {
	r := newRig(t, withGravity, aCube(0.5).weighing(1000).rough(0.6).at(0, 0.51, 0),
		aBox(0.5, 0.005, 0.5).weighing(0.1).rough(0.6).at(0, 0.005, 0), aFloor().rough(0.6)).runToRest(300)
	assertNear(t, xyz{0, 0.51, 0}, r.position(0), 20*millimetre, "crate")
	assert.Positive(t, r.position(1)[1])

	// Freed of the load, the sheet has its own mass and weight again.
	r.must(r.Remove(r.ids[0]))
	r.run(30).must(r.SetVelocity(r.ids[1], xyz{0, 2, 0}.fixed()))
	assertRate(t, xyz{0, 1, 0}, r.run(6).velocity(1), "sheet")
}

func TestShortTowerOfSmallCubesStands(t *testing.T) {
	const half, count = 0.025, 8
	r := newRig(t, withGravity, aFloor().rough(0.6))
	for i := range count {
		r.add(aCube(half).rough(0.6).at(0, float64(2*i+1)*half, 0))
	}
	assert.InDelta(t, (2*count-1)*half, r.runToRest(900).position(count)[1], half)
}

func TestLeastBounceFollowsThePullAlongTheNormal(t *testing.T) {
	billiards := newRig(t, withGravity, aBall(0.03).bouncy(1).at(0, 0.03, 0).moving(0.3, 0, 0), aBall(0.03).bouncy(1).at(0.1, 0.03, 0), aFloor()).run(30)
	assert.InDelta(t, 0, billiards.velocity(0)[0], millimetre)
	assert.InDelta(t, 0.3, billiards.velocity(1)[0], millimetre)

	floating := aBall(0.1).bouncy(1).at(0, 0.2, 0).moving(0, -0.2, 0)
	floating.GravityScale = new(fixed.Q(0))
	assertRate(t, xyz{0, 0.2, 0}, newRig(t, withGravity, floating, aFloor()).run(60).velocity(0), "weightless ball")

	leaden := aCube(0.1).bouncy(0.5).at(0, 2, 0)
	leaden.GravityScale = new(body.MaxGravityScale)
	newRig(t, withGravity, leaden, aFloor()).runToRest(300)
}

func TestFastElasticBallsKeepTheirEnergyWithoutTheFlag(t *testing.T) {
	things := aRoom(5, 0.5)
	for i := range 20 {
		f := float64(i)
		things = append(things, aBall(0.4).bouncy(1).at(float64(i%5)*1.5-3, float64(i/5)*1.5-3, f/10).moving(30-3*f, 2*f-15, 20-float64(i*i%31)))
	}
	r := newRig(t, weightless, things...)
	before := r.energy()
	assert.InEpsilon(t, before, r.run(12000).energy(), 0.02)
}
