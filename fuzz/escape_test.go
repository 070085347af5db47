package fuzz

import (
	"flag"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
)

var (
	soakShots = flag.Int64("soak", 0, "fire this many shots in TestSoak")
	soakSeed  = flag.Uint64("soak.seed", 0, "the seed of TestSoak's first room")
)

var wallKinds = []body.Kind{body.Static, body.Static, body.Static, body.Static, body.Dynamic, body.Kinematic}

func TestNothingEscapes(t *testing.T) {
	t.Parallel()
	sieges := rapid.Custom(func(t *rapid.T) siege {
		return siege{
			Seed:      rapid.Uint64().Draw(t, "seed"),
			Walls:     rapid.SampledFrom(wallKinds).Draw(t, "walls"),
			Wedges:    rapid.IntRange(0, maxWedges).Draw(t, "wedges"),
			Obstacles: rapid.IntRange(0, maxObstacles).Draw(t, "obstacles"),
			Pushers:   rapid.IntRange(0, maxPushers).Draw(t, "pushers"),
			Shots:     rapid.IntRange(1, maxShots).Draw(t, "shots"),
			Volleys:   rapid.IntRange(1, maxVolleys).Draw(t, "volleys"),
			Jointed:   rapid.Bool().Draw(t, "jointed"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range rapid.SliceOf(sieges).Draw(t, "sieges") {
			require.NoError(t, s.run())
		}
	})
}

func soakSiege(seed uint64) siege {
	d := newDice(^seed)
	return siege{seed, body.Static, d.IntN(maxWedges + 1), d.IntN(maxObstacles + 1), d.IntN(maxPushers + 1), 1 + d.IntN(maxShots), maxVolleys, d.oneIn(4)}
}

// TestSoak is TestNothingEscapes in static rooms, on all cores, with no shrinking. It stops early once it has enough failures to study.
func TestSoak(t *testing.T) {
	const enough, progressEvery = 20, 500_000
	if *soakShots == 0 {
		t.Skip("run by `make soak`")
	}
	var rooms, shots, escapes atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for shots.Load() < *soakShots && escapes.Load() < enough {
				s := soakSiege(*soakSeed + uint64(rooms.Add(1)-1))
				if !assert.NoError(t, s.run()) {
					escapes.Add(1)
				}
				fired := int64(s.Shots * s.Volleys)
				if total := shots.Add(fired); total%progressEvery < fired {
					t.Logf("%d shots so far", total)
				}
			}
		})
	}
	workers.Wait()
	fmt.Fprintf(t.Output(), "%d shots in %d rooms: %d escaped\n", shots.Load(), rooms.Load(), escapes.Load())
}
