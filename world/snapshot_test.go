package world_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func (r *rig) saved() *world.Snapshot {
	var s world.Snapshot
	r.Save(&s)
	return &s
}

// restored returns a fresh world in a saved state, with the same numbers for its bodies.
func (r *rig) restored(s *world.Snapshot) *rig {
	fresh := newRig(r.t, world.Settings{TickRate: 33})
	fresh.must(fresh.Restore(s))
	fresh.ids = slices.Clone(r.ids)
	return fresh
}

// report returns the hash and the last step's events as text.
func (r *rig) report() string {
	return fmt.Sprint(r.Hash(), r.Hits(), r.ContactEvents(), r.Notices(), r.Moved())
}

func TestEverySnapshotOfATopplingWallRunsOnAlike(t *testing.T) {
	const ticks = 360
	r := newRig(t, withGravity, aFloor().rough(0.6), aBox(0.5, 0.4, 2).at(-2, 0.45, 2).kinematic().moving(2, 0, 0))
	for i := range 30 {
		r.add(aCube(0.5).rough(0.6).at(0, 0.5+float64(i/5), float64(i%5)))
	}
	var snapshots []*world.Snapshot
	var hashes []uint64
	for range ticks {
		snapshots, hashes = append(snapshots, r.saved()), append(hashes, r.run(1).Hash())
	}
	require.Less(t, r.position(31)[1], 3.0, "the wall fell")
	for name, restore := range map[string]func(*world.Snapshot) *rig{
		"fresh": r.restored,
		"used":  func(s *world.Snapshot) *rig { r.must(r.Restore(s)); return r },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for start, s := range snapshots {
				if testing.Short() && start%60 != 0 {
					continue
				}
				for w, tick := restore(s), start; tick < ticks; tick++ {
					if w.run(1).Hash() != hashes[tick] {
						t.Fatalf("from tick %d, tick %d differs", start, tick)
					}
				}
			}
		})
	}
}

func TestSleepAndWakingSurviveARestore(t *testing.T) {
	sleepTick := int(newRig(t, withGravity, aTower(5)...).runToRest(300).Tick())
	story := func(r *rig) (reports []string) {
		for r.Tick() < uint64(sleepTick+720) {
			if r.Tick() == uint64(sleepTick+120) {
				r.add(aBullet(0.1).at(-9, 2.7, 0).moving(300, 0, 0))
			}
			reports = append(reports, r.run(1).report())
			if r.Tick() == uint64(sleepTick+122) {
				require.Contains(t, r.noticed(2), world.Woke)
			}
		}
		return reports
	}
	for _, tick := range []int{sleepTick - 1, sleepTick + 100} {
		r := newRig(t, withGravity, aTower(5)...).run(tick)
		s := r.saved()
		want := story(r)
		require.Equal(t, want, story(r.restored(s)))
		r.must(r.Restore(s))
		require.Equal(t, want, story(r))
	}
}

func TestRolledBackPredictionsLeaveNoTrace(t *testing.T) {
	a, b := newBrawl(t).run(30), newBrawl(t).run(30)
	s := a.saved()
	for i := range 3 {
		a.add(aBullet(0.05).at(3, 3, float64(i)).moving(-200, -200, -200))
		a.run(2)
	}
	for _, i := range []int{8, 12} {
		a.must(a.Remove(a.ids[i]))
		a.run(2)
	}
	a.must(a.SetMaterial(a.shape(9), body.Material{}))
	a.must(a.SetGravity(geom.V(1, 2, 3)))
	predicted := a.ids[len(a.ids)-1]
	a.must(a.Restore(s))
	assert.Empty(t, a.Moved())
	assert.False(t, a.Has(predicted))
	assert.Equal(t, b.Encode(nil), a.Encode(nil))
	next := aCube(0.2).at(0, 3, 3)
	mine, theirs := a.add(next), b.add(next)
	assert.Equal(t, b.ids[theirs], a.ids[mine])
	for range 120 {
		require.Equal(t, b.run(1).report(), a.run(1).report())
	}
}

func TestSnapshotIsNotChangedByLaterTicks(t *testing.T) {
	r := newBrawl(t)
	r.play(40)
	s, want := r.saved(), r.Encode(nil)
	r.play(100)
	assert.NotEqual(t, want, r.Encode(nil))
	assert.Equal(t, want, r.restored(s).Encode(nil))
	r.must(r.Restore(s))
	assert.Equal(t, want, r.Encode(nil))
}

func TestRollbackRingRepeatsEveryHash(t *testing.T) {
	want, r := newBrawl(t).play(200), newBrawl(t)
	var ring [9]world.Snapshot
	r.Save(&ring[0])
	for now := 1; now <= len(want); now++ {
		r.must(r.Restore(&ring[max(now-8, 0)%len(ring)]))
		for tick := int(r.Tick()); tick < now; tick++ {
			require.Equal(t, want[tick], r.play(1)[0], "tick %d", tick)
			r.Save(&ring[(tick+1)%len(ring)])
		}
	}
}

func TestLookingChangesNothing(t *testing.T) {
	single, bursts, watched := newBrawl(t), newBrawl(t), newBrawl(t)
	var s world.Snapshot
	for range 600 / 8 {
		for range 8 {
			for _, r := range []*rig{single, bursts, watched} {
				r.stir()
				r.Step()
			}
			for id := range watched.Bodies() {
				_, err := watched.Contacts(id, nil)
				watched.must(err)
				_, err = watched.Def(id)
				watched.must(err)
			}
			watched.Save(&s)
			watched.Encode(nil)
			require.Equal(t, single.report(), watched.report())
		}
		require.Equal(t, single.report(), bursts.report())
	}
}

func TestPoseIsCurrentAfterATeleportAndARestore(t *testing.T) {
	r := newRig(t, weightless, compound(aCube(0.5).at(1, 0, 0), aBall(0.5).at(2, 1, 0)).moving(1, 0, 0).spinning(0, 2, 0))
	s, turn := r.saved(), aBall(1).turned(xyz{1, 2, 3}, 1).Rotation
	r.must(r.Teleport(r.ids[0], geom.V(4, 5, 6), turn))
	pose, err := r.Pose(r.ids[0])
	require.NoError(t, err)
	assertNear(t, xyz{4, 5, 6}, xyzOf(pose.Position), 2*rawUnit, "position")
	assertNear(t, xyzOfDir(turn.Basis().X), xyzOfDir(pose.Rotation.Basis().X), rawUnit, "rotation")
	assert.Equal(t, [2]xyz{{1, 0, 0}, {0, 2, 0}}, [2]xyz{r.velocity(0), r.spin(0)})
	r.must(r.Restore(s))
	assert.Zero(t, r.position(0))
}

func TestMovedSceneRunsBitForBitTheSame(t *testing.T) {
	for _, by := range []xyz{{10000, 0, 10000}, {-15000, 15000, -15000}} {
		near, far := newBrawl(t), newBrawlAt(t, by)
		for range 600 {
			near.Step()
			far.Step()
			for i := range near.ids {
				want := near.body(i)
				want.Position, want.Centre = want.Position.Add(by.fixed()), want.Centre.Add(by.fixed())
				if got := far.body(i); got != want {
					require.Equal(t, want, got, "body %d in tick %d", i, near.Tick())
				}
			}
		}
	}
}

func TestKernelsGiveTheSameHashes(t *testing.T) {
	want := newBrawl(t).play(200)
	for _, kernel := range world.Kernels() {
		r := newBrawl(t)
		r.must(r.SetKernel(kernel))
		assert.Equal(t, kernel, r.Kernel())
		assert.Equal(t, want, r.play(200), kernel)
	}
}

func TestHashSeesEveryChange(t *testing.T) {
	seen := map[uint64]string{}
	for name, change := range map[string]func(*rig) error{
		"nothing":    func(*rig) error { return nil },
		"velocity":   func(r *rig) error { return r.SetVelocity(r.ids[0], geom.Vec3{Y: 1}) },
		"spin":       func(r *rig) error { return r.SetSpin(r.ids[0], geom.Vec3{Y: 1}) },
		"position":   func(r *rig) error { return r.Teleport(r.ids[0], geom.Vec3{Y: 1}, geom.Quat{}) },
		"force":      func(r *rig) error { return r.ApplyForce(r.ids[0], xyz{0, 0.001, 0}.wide()) },
		"body data":  func(r *rig) error { return r.SetUserData(r.ids[0], 1) },
		"shape data": func(r *rig) error { return r.SetShapeUserData(r.shape(0), 1) },
		"material":   func(r *rig) error { return r.SetMaterial(r.shape(0), body.Material{}) },
		"filter":     func(r *rig) error { return r.SetFilter(r.shape(0), body.Filter{Group: 1}) },
		"damping":    func(r *rig) error { return r.SetDamping(r.ids[0], 0, 1) },
		"until":      func(r *rig) error { return r.SetUntil(r.ids[0], body.Until{Hits: 1}) },
		"gravity":    func(r *rig) error { return r.SetGravity(geom.Vec3{Y: 1}) },
		"tick":       func(r *rig) error { r.Step(); return nil },
		"removal":    func(r *rig) error { return r.Remove(r.ids[0]) },
	} {
		r := newRig(t, weightless, aBullet(0.1))
		before, s := r.Hash(), r.saved()
		r.must(change(r))
		assert.Empty(t, seen[r.Hash()], name)
		seen[r.Hash()] = name
		r.must(r.Restore(s))
		assert.Equal(t, before, r.Hash(), name)
	}
}

func (r *rig) decoded(data []byte) *rig {
	w, err := world.Decode(data)
	require.NoError(r.t, err)
	return &rig{w, r.t, slices.Clone(r.ids)}
}

func TestDecodedWorldContinuesBitForBit(t *testing.T) {
	want, r := newBrawl(t).play(300), newBrawl(t)
	for tick := range want {
		r.stir()
		data := r.Encode(nil)
		r = r.decoded(data)
		require.Equal(t, data, r.Encode(nil))
		require.Equal(t, want[tick], r.run(1).Hash(), "tick %d", tick)
	}
}

// withHeaderWord returns an encoding with its format version (0) or revision (1) replaced, and a fitting checksum.
func withHeaderWord(data []byte, index int, value uint32) []byte {
	data = slices.Clone(data[:len(data)-8])
	binary.LittleEndian.PutUint32(data[len("carom world\n")+4*index:], value)
	return binary.LittleEndian.AppendUint64(data, xxh3.Hash(data))
}

func TestWorldOfAnotherRevisionLoadsWholeAndRunsOn(t *testing.T) {
	r := newBrawl(t)
	r.play(135)
	r.add(aFloor().at(0, -101, 0))
	sleeper, pushed := r.add(aCube(0.5).at(0, -99.5, 0).asleep()), r.add(aBox(1, 2, 3).weighing(1).at(0, 100, 0).turned(xyz{1, 1, 1}, 1))
	r.must(r.ApplyForceAt(r.ids[pushed], xyz{60, 0, 0}.wide(), geom.V(0, 101, 0)))
	other := r.decoded(withHeaderWord(r.Encode(nil), 1, world.Revision+1))
	assert.Equal(t, r.Settings(), other.Settings())
	assert.Equal(t, r.Tick(), other.Tick())
	require.Equal(t, slices.Collect(r.Bodies()), slices.Collect(other.Bodies()))
	for id := range r.Bodies() {
		want, _ := r.Def(id)
		got, _ := other.Def(id)
		assertNear(t, xyzOf(want.Position), xyzOf(got.Position), 2*rawUnit, "position")
		assertNear(t, xyzOf(want.Spin), xyzOf(got.Spin), 2*rawUnit, "spin")
		assertNear(t, xyzOfDir(want.Rotation.Basis().X), xyzOfDir(got.Rotation.Basis().X), rawUnit, "rotation")
		got.Position, got.Spin, got.Rotation = want.Position, want.Spin, want.Rotation
		assert.Equal(t, want, got)
	}
	mine, theirs := r.add(aBall(0.1)), other.add(aBall(0.1))
	assert.Equal(t, r.ids[mine], other.ids[theirs])
	assertRate(t, r.run(1).velocity(pushed), other.run(1).velocity(pushed), "pending force")
	assertRate(t, r.spin(pushed), other.spin(pushed), "pending torque")
	other.play(300)
	assert.True(t, other.body(sleeper).Asleep)
	for id := range other.Bodies() {
		if p, _ := other.Pose(id); !slices.Contains(r.ids[sleeper-1:pushed+1], id) {
			assert.True(t, geom.Bounds{}.Grow(toQ(4.02)).Contains(geom.Bounds{Min: p.Position, Max: p.Position}), "%v left the room", id)
		}
	}
}

func TestDamagedEncodingIsRefused(t *testing.T) {
	data := newRig(t, withGravity, aTower(2)...).run(5).Encode(nil)
	for i := range data {
		_, err := world.Decode(data[:i])
		require.Error(t, err, "cut to %d bytes", i)
		damaged := slices.Clone(data)
		damaged[i] ^= 4
		_, err = world.Decode(damaged)
		require.Error(t, err, "byte %d", i)
	}
	_, err := world.Decode(withHeaderWord(data, 0, 99))
	assert.ErrorContains(t, err, "format version is 99")
}
