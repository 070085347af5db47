package world_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// newTraceArena is an 84 m hall with 400 turned blocks on its floor.
func newTraceArena(t testing.TB) *rig {
	d := newQueryDice(6)
	r := newRig(t, weightless, aBox(42.1, 0.05, 42.1).at(0, -0.05, 0).static(), aBox(42.1, 0.05, 42.1).at(0, 6.05, 0).static())
	for _, side := range []float64{-42.05, 42.05} {
		r.add(aBox(0.05, 3, 42.1).at(side, 3, 0).static(), aBox(42.1, 3, 0.05).at(0, 3, side).static())
	}
	for i := range 400 {
		height := d.between(1, 1.5)
		block := aBox(d.between(0.3, 1.2), height, d.between(0.1, 0.7)).turned(xyz{0, 1, 0}, d.between(0, math.Pi))
		r.add(block.at(float64(i%20*4-38), height, float64(i/20*4-38)).static())
	}
	return r
}

func traceBeam(from, direction xyz, radius float64, bounces int) world.Beam {
	return world.Beam{From: from.fixed(), Direction: direction.wide().Dir(), Radius: toQ(radius), Bounces: bounces, Leg: 1000 * fixed.One}
}

func (r *rig) mustTrace(b world.Beam) []world.Reflection {
	path, err := r.Trace(b, nil)
	r.must(err)
	return path
}

func TestTraceInARoomIsAFoldedStraightLine(t *testing.T) {
	for _, radius := range []float64{0, 0.5} {
		beam := traceBeam(xyz{0.1, 0.2, 0.3}, xyz{1, math.Sqrt2, math.Pi}, radius, 1000)
		path := newRig(t, weightless, aRoom(5+radius, 0.002)...).mustTrace(beam)
		require.Len(t, path, 1000)
		travelled := 0.0
		for bounce, hit := range path {
			travelled += hit.Distance.Float64()
			want := xyzOf(beam.From).plus(xyzOfDir(beam.Direction).times(travelled))
			for i, x := range want {
				want[i] = math.Abs(math.Mod(x+15, 20)-10) - 5
			}
			// Each bounce rounds the centre and the distance, by up to half a raw unit each.
			require.True(t, assertNear(t, want, xyzOf(hit.Centre), float64(2+bounce)*rawUnit, "centre"))
			d := hit.Direction
			unsigned := geom.Dir{X: max(d.X, -d.X), Y: max(d.Y, -d.Y), Z: max(d.Z, -d.Z)}
			require.Equal(t, beam.Direction, unsigned)
		}
	}
}

func TestTraceAmongTurnedBlocksIsAChainOfCastsAndDoesNotDrift(t *testing.T) {
	r := newTraceArena(t)
	for _, radius := range []float64{0, 0.05} {
		beam := traceBeam(xyz{0, 1, 0}, xyz{3, 0, 1}, radius, 20000)
		path := r.mustTrace(beam)
		require.Len(t, path, beam.Bounces)
		from, direction := beam.From, beam.Direction
		for _, hit := range path {
			found, _, _ := r.Cast(world.Query{Shape: geom.Sphere(beam.Radius), Position: from}, direction.Times(beam.Leg))
			require.True(t, found.Part == hit.Part && from.Add(direction.Times(beam.Leg).Scale(found.Fraction)) == hit.Centre, "%v is not %v", hit, found)
			in, out, normal := xyzOfDir(direction), xyzOfDir(hit.Direction), xyzOfDir(hit.Normal)
			require.Less(t, in.minus(normal.times(2*in.dot(normal))).minus(out).length(), 3e-8)
			require.InDelta(t, 1, out.length(), 5e-9)
			require.Equal(t, fixed.One, hit.Centre.Y)
			from, direction = hit.Centre, hit.Direction
		}
	}
}

func TestTraceComesStraightBackOutOfACorner(t *testing.T) {
	for _, degrees := range []float64{20, 60, 90, 120, 170} {
		half := degrees * math.Pi / 360
		var walls []thing
		for _, side := range []float64{1, -1} {
			walls = append(walls, aBox(50, 1, 5).turned(xyz{0, 0, 1}, side*half).at(-math.Sin(half), side*math.Cos(half), 0).static())
		}
		beam := traceBeam(xyz{10, 0, 0}, xyz{-1, 0, 0}, 0.1, 5)
		path := newRig(t, weightless, walls...).mustTrace(beam)
		require.Len(t, path, 1, degrees)
		assertNear(t, xyz{0.1 / math.Sin(half), 0, 0}, xyzOf(path[0].Centre), millimetre, "centre")
		assertNear(t, xyz{1, 0, 0}, xyzOfDir(path[0].Direction), 1e-6, "direction")
		slices.Reverse(walls)
		assert.Equal(t, path[0].Direction, newRig(t, weightless, walls...).mustTrace(beam)[0].Direction)
	}
	for _, radius := range []float64{0, 0.5} {
		for i, hit := range newRig(t, weightless, aRoom(5+radius, 1)...).mustTrace(traceBeam(xyz{}, xyz{1, 1, 1}, radius, 20)) {
			assertNear(t, xyz{5, 5, 5}.times(float64(1-i%2*2)), xyzOf(hit.Centre), millimetre, "corner of a room")
		}
	}
}

func TestTraceAlongAFloorIntoAnOverhangLeavesAsABulletDoes(t *testing.T) {
	r := newRig(t, weightless, aFloor(), aBox(1, 9, 9).turned(xyz{0, 0, 1}, 0.5).at(5, 0, 0).static())
	path := r.mustTrace(traceBeam(xyz{0, 0.25, 0}, xyz{4, 0, 3}, 0.25, 5))
	require.Len(t, path, 1)
	bullet := r.add(aBullet(0.25).at(0, 0.25, 0).moving(400, 0, 300))
	assertNear(t, r.run(1).velocity(bullet).times(1.0/500), xyzOfDir(path[0].Direction), 1e-5, "direction")
}

func TestTraceBouncesOnceOnASeam(t *testing.T) {
	for seam, floor := range eachSeam() {
		r := newRig(t, weightless, floor...)
		for _, radius := range []float64{0, 0.1} {
			for offset := -6.0; offset <= 6; offset++ {
				beam := traceBeam(xyz{offset*rawUnit - 3, 3 + radius, 0}, xyz{1, -1, 0}, radius, 5)
				path := r.mustTrace(beam)
				require.Len(t, path, 1, "%s, radius %v, %v off", seam, radius, offset)
				require.Equal(t, geom.Dir{X: beam.Direction.X, Y: -beam.Direction.Y}, path[0].Direction, "%s, radius %v, %v off", seam, radius, offset)
			}
		}
	}
}

func TestTraceEndsWhenALegMeetsNothing(t *testing.T) {
	r := newRig(t, weightless, aWall(2, 3), aWall(-9, -8))
	beam := world.Beam{Direction: geom.Dir{X: 7}, Bounces: 5, Leg: 9 * fixed.One}
	assert.Len(t, r.mustTrace(beam), 1)
	beam.Leg = 11 * fixed.One
	assert.Len(t, r.mustTrace(beam), 5)
}

func TestBadBeamsAreRefused(t *testing.T) {
	r := newRig(t, weightless)
	for cause, spoil := range map[string]func(*world.Beam){
		"position": func(b *world.Beam) { b.From.X = fixed.Max }, "direction": func(b *world.Beam) { b.Direction = geom.Dir{} },
		"radius": func(b *world.Beam) { b.Radius = -1 }, "bounces": func(b *world.Beam) { b.Bounces = 0 },
		"leg: 0": func(b *world.Beam) { b.Leg = 0 }, "leg: 10001": func(b *world.Beam) { b.Leg = 10001 * fixed.One },
	} {
		beam := traceBeam(xyz{}, xyz{1, 0, 0}, 1, 1)
		spoil(&beam)
		_, err := r.Trace(beam, nil)
		assert.ErrorContains(t, err, cause)
	}
}

func BenchmarkTrace(b *testing.B) {
	r := newTraceArena(b)
	var path []world.Reflection
	for i := 0; b.Loop(); i++ {
		sin, cos := math.Sincos(float64(i%360) * math.Pi / 180)
		path, _ = r.Trace(traceBeam(xyz{0, 1, 0}, xyz{cos, 0, sin}, 0.05, 50), path[:0])
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(50*b.N), "ns/cast")
}
