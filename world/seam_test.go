package world_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

// Where four tiles meet, a turned box has a normal with parts along two buried sides, and is near only one of them.
func TestTurnedBoxSlidesOverTileCorners(t *testing.T) {
	up := xyz{0, 1, 0}
	for _, turn := range []float64{0, 0.3, math.Pi / 4} {
		var floor []thing
		sin, cos := math.Sincos(turn)
		for i := -1.0; i < 8; i++ {
			for j := -3.0; j < 8; j++ {
				floor = append(floor, aCube(0.5).at(i*cos+j*sin, -0.5, j*cos-i*sin).turned(up, turn).static())
			}
		}
		for i := range 16 {
			velocity := xyz{4, 0, float64(i-8) / 8}
			r := newRig(t, withGravity, append([]thing{aCube(0.25).at(0, 0.25, 0).turned(up, float64(i)/10).going(velocity)}, floor...)...)
			require.Less(t, r.run(90).velocity(0).minus(velocity).length(), 4*perMille, "floor turned by %v, box %d", turn, i)
		}
	}
}
