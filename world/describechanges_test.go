package world_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/world"
)

func TestSightingsKeepACopyThroughStepsAndRestores(t *testing.T) {
	r := newBrawl(t)
	var observer world.Observer
	var saved world.Snapshot
	look := func(o *world.Observer, into map[uint32]world.Sighting) map[uint32]world.Sighting {
		for _, s := range r.Observe(o, nil) {
			if s.Redefined = false; s.ID == 0 {
				delete(into, s.Number)
			} else {
				into[s.Number] = s
			}
		}
		return into
	}
	kept := map[uint32]world.Sighting{}
	for round := range 300 {
		switch round % 50 {
		case 10:
			r.Save(&saved)
		case 40:
			r.must(r.Restore(&saved))
		default:
			r.play(1 + round%3)
		}
		require.Equal(t, look(new(world.Observer), map[uint32]world.Sighting{}), look(&observer, kept), "round %d", round)
	}
}

func BenchmarkObserve(b *testing.B) {
	for _, sleepers := range []int{200, 20_000} {
		b.Run(fmt.Sprint(sleepers), func(b *testing.B) {
			r, observer := newTown(b, sleepers).run(1), new(world.Observer)
			sightings := r.Observe(observer, nil)
			for b.Loop() {
				sightings = r.Observe(observer, sightings[:0])
			}
		})
	}
}
