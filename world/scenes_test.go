package world_test

import (
	"math"
	"testing"

	"github.com/carom/carom/body"
	"github.com/carom/carom/world"
)

// newStacks makes towers of ten cubes that never sleep.
func newStacks(t testing.TB, towers int) *rig {
	r := newRig(t, sleepless, aFloor().rough(0.6))
	for tower := range towers {
		for _, cube := range aTower(10)[:10] {
			r.add(cube.movedBy(xyz{float64(tower%20) * 3, 0, float64(tower/20) * 3}))
		}
	}
	return r
}

// newTown makes a few bodies that never come to rest, beside many that sleep.
func newTown(t testing.TB, sleepers int) *rig {
	r := newRig(t, withGravity, aFloor())
	for i := range 100 {
		r.add(aBall(0.25).bouncy(1).at(-10-float64(i%10), 1+float64(i)/50, float64(i/10)))
	}
	for i := range sleepers {
		r.add(aCube(0.5).at(1.5*float64(i%320), 0.5, 1.5*float64(i/320)).asleep())
	}
	return r
}

// newBrawlAt makes a room of mixed bodies, a paddle and bullets, around a place.
func newBrawlAt(t testing.TB, origin xyz) *rig {
	things := append(aRoom(4, 0.02), aBox(1.5, 0.3, 0.1).at(2, -3.6, 2).kinematic().spinning(0, 2, 0))
	kinds := []thing{aCube(0.3), aBall(0.3).bouncy(0.5), aCapsule(0.2, 0.2), compound(aBox(0.3, 0.1, 0.1), aBall(0.15).at(0, 0.2, 0))}
	for i := range 24 {
		things = append(things, kinds[i%4].at(float64(i%3)-2, float64(i/9)-3.5, float64(i/3%3)-2).turned(xyz{1, 2, 3}, float64(i)))
	}
	r := newRig(t, withGravity)
	for _, d := range things {
		r.add(d.rough(0.5).movedBy(origin))
	}
	for i := range 3 {
		r.add(aBullet(0.05).weighing(0.01).at(float64(i), 3, 0).moving(200, 30, 90).movedBy(origin))
	}
	return r
}

func newBrawl(t testing.TB) *rig { return newBrawlAt(t, xyz{}) }

// stir makes the calls of a brawl's next tick, which depend only on the state of the world.
func (r *rig) stir() {
	tick := r.Tick()
	n := float64(tick)
	var victim world.BodyID
	for id := range r.Bodies() {
		if b, _ := r.Body(id); b.Kind == body.Dynamic && (victim == 0 || uint64(id>>32)%31 == tick%31) {
			victim = id
		}
	}
	var err error
	switch {
	case tick%50 == 20:
		err = r.Remove(victim)
	case tick%50 == 30:
		_, err = r.Create(body.Def(aCube(0.25).rough(0.5).at(math.Sin(n), 3, math.Cos(n))))
	case tick%10 == 3:
		_, err = r.Create(body.Def(aBullet(0.05).at(3, 3, 3).moving(-200, -250+40*math.Sin(n), -200).until(body.Until{Hits: 4, Remove: true})))
	case tick%40 == 7:
		err = r.ApplyForce(victim, xyz{0, 5000, 0}.wide())
	case tick%90 == 11:
		err = r.Teleport(victim, xyz{math.Cos(n), 2, 1}.fixed(), aBall(1).turned(xyz{1, 1, 0}, n).Rotation)
	}
	r.must(err)
}

// play stirs and steps a brawl, and returns the hash after each tick.
func (r *rig) play(ticks int) (hashes []uint64) {
	for range ticks {
		r.stir()
		hashes = append(hashes, r.run(1).Hash())
	}
	return hashes
}
