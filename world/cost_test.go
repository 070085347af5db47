package world_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carom/carom/body"
	"github.com/carom/carom/world"
)

// allocationsIn counts them over whole runs of a function: an average over ticks would round the rare ones away.
// The average over runs drops only the stray allocation of the runtime's own.
func allocationsIn(work func()) float64 { return testing.AllocsPerRun(2, work) }

func TestSteadyTicksAllocateNothing(t *testing.T) {
	for name, r := range map[string]*rig{"stacks": newStacks(t, 4), "town": newTown(t, 200), "brawl": newBrawl(t)} {
		var start world.Snapshot
		var ring [9]world.Snapshot
		r.Save(&start)
		pushed := r.ids[len(r.ids)-5]
		frames := func() {
			r.must(r.Restore(&start))
			r.Save(&ring[0])
			for now := 1; now <= 100; now++ {
				r.must(r.Restore(&ring[max(now-8, 0)%len(ring)]))
				for int(r.Tick()) < now {
					if r.Tick()%20 == 0 {
						r.must(r.ApplyImpulse(pushed, xyz{900, 900, 0}.wide()))
					}
					r.run(1).Hash()
					r.Save(&ring[int(r.Tick())%len(ring)])
				}
			}
		}
		frames()
		assert.Zero(t, allocationsIn(frames), name)
	}
}

func TestWarmedUpSceneRunsOnWithoutAllocating(t *testing.T) {
	r := newStacks(t, 4).run(60)
	var s world.Snapshot
	assert.Zero(t, allocationsIn(func() {
		for range 200 {
			r.run(1).Hash()
			r.Save(&s)
		}
	}))
}

func TestShootingAllocatesNothing(t *testing.T) {
	r, shot := newRig(t, withGravity, aRoom(4, 0.1)...), body.Def(aBullet(0.05).moving(200, 30, 90).until(body.Until{Hits: 5, Remove: true}))
	assert.Zero(t, allocationsIn(func() {
		for range 100 {
			_, err := r.Create(shot)
			r.must(err)
			r.run(10)
		}
	}))
}

func TestABodyTakesUnderThreeKilobytes(t *testing.T) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := heap()
	r := newStacks(t, 200).run(10)
	r.Hash()
	each := (heap() - before) / float64(len(r.ids))
	t.Logf("%.0f bytes a body", each)
	assert.Less(t, each, 3000.0)
	runtime.KeepAlive(r)
}

func BenchmarkStep(b *testing.B) {
	for _, scene := range []struct {
		name  string
		build func(testing.TB) *rig
	}{
		{"stacks", func(t testing.TB) *rig { return newStacks(t, 100) }},
		{"town", func(t testing.TB) *rig { return newTown(t, 10000) }},
		{"brawl", newBrawl},
	} {
		b.Run(scene.name, func(b *testing.B) {
			r := scene.build(b).run(30)
			for b.ReportAllocs(); b.Loop(); {
				r.Step()
			}
		})
	}
}

// BenchmarkRollback flips a town between two ticks, so that each call has a tick's changes to deal with.
// Hash and Save are timed together with the Restore that makes those changes.
func BenchmarkRollback(b *testing.B) {
	for _, sleepers := range []int{10000, 100000} {
		r := newTown(b, sleepers).run(30)
		ticks, spare := [2]*world.Snapshot{r.saved(), r.run(1).saved()}, r.saved()
		r.Hash()
		for _, call := range []struct {
			name string
			then func()
		}{{"Restore", func() {}}, {"Restore+Hash", func() { r.Hash() }}, {"Restore+Save", func() { r.Save(spare) }}} {
			b.Run(fmt.Sprintf("%s/%d", call.name, sleepers), func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					r.must(r.Restore(ticks[i%2]))
					call.then()
				}
			})
		}
	}
}

func BenchmarkCreateAndRemove(b *testing.B) {
	r := newTown(b, 10000)
	for name, d := range map[string]thing{"bullet": aBullet(0.05).moving(300, 0, 0), "crate": aCube(0.5)} {
		b.Run(name, func(b *testing.B) {
			def := body.Def(d.at(-30, 0.5, 0))
			for b.ReportAllocs(); b.Loop(); {
				id, err := r.Create(def)
				r.must(err)
				r.must(r.Remove(id))
			}
		})
	}
}

func BenchmarkEncode(b *testing.B) {
	r := newStacks(b, 100).run(30)
	data := r.Encode(nil)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		data = r.Encode(data[:0])
	}
}

func BenchmarkDecode(b *testing.B) {
	r := newStacks(b, 100).run(30)
	data := r.Encode(nil)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		r.decoded(data)
	}
}
