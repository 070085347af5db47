package world_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPileOfBulletsSettles(t *testing.T) {
	const side, count, pitch = 5, 100, 0.12
	var things []thing
	for _, wall := range aRoom(0.36, 0.02) {
		things = append(things, wall.rough(0.6))
	}
	for i := range count {
		askew := float64(i*i%7) / 7000
		x, y, z := float64(i%side-2)*pitch+askew, float64(i/side/side-2)*pitch, float64(i/side%side-2)*pitch-askew/2
		things = append(things, aBall(0.05).rough(0.6).flagged(true).at(x, y, z))
	}
	r, hits := newRig(t, withGravity, things...), 0
	for range 60 {
		hits += len(r.run(1).Hits())
	}
	require.Less(t, hits, 60*count, "the pile is in flight")
	r.runToRest(1200)
}
