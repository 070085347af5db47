package body_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

const rawUnit = 1.0 / 65536

type (
	vector [3]float64
	matrix [3]vector
)

func vectorOf(v geom.Vec3) vector { return vector{v.X.Float64(), v.Y.Float64(), v.Z.Float64()} }

// textbook returns a shape's volume, and its principal moments for each kilogram.
func textbook(g geom.Shape) (float64, vector) {
	size, r := vectorOf(g.Half), g.Radius.Float64()
	if g.Kind == geom.BoxKind {
		x, y, z := 2*size[0], 2*size[1], 2*size[2]
		return x * y * z, vector{(y*y + z*z) / 12, (x*x + z*z) / 12, (x*x + y*y) / 12}
	}
	// Each hemisphere has its centre of mass 3r/8 from its flat side, and 83r²/320 about that.
	length, arm := 2*size[1], size[1]+3*r/8
	cylinder, ball := math.Pi*r*r*length, 4*math.Pi*r*r*r/3
	across := cylinder*(3*r*r+length*length)/12 + ball*(83*r*r/320+arm*arm)
	volume := cylinder + ball
	return volume, vector{across / volume, (cylinder*r*r/2 + ball*2*r*r/5) / volume, across / volume}
}

// turnedMoments returns R·diag(moments)·Rᵀ.
func turnedMoments(rotation geom.Quat, moments vector) (m matrix) {
	axes := rotation.Normalised().Basis()
	for n, axis := range [3]geom.Dir{axes.X, axes.Y, axes.Z} {
		a := vector{axis.X.Float64(), axis.Y.Float64(), axis.Z.Float64()}
		for i := range a {
			for j := range a {
				m[i][j] += moments[n] * a[i] * a[j]
			}
		}
	}
	return m
}

func momentsOf(m body.Mass) vector {
	return vector{m.Inertia.X.Float64(), m.Inertia.Y.Float64(), m.Inertia.Z.Float64()}
}

func TestMassOfEachShapeAtTheEndsOfTheRange(t *testing.T) {
	const least, one, most = 328, fixed.One, 50 * fixed.One
	for _, g := range []geom.Shape{
		geom.Sphere(least), geom.Sphere(one), geom.Sphere(most),
		geom.Box(least, least, least), geom.Box(one, 2*one, 3*one), geom.Box(most, most, most), geom.Box(least, most, least), geom.Box(most, least, most),
		geom.Capsule(least, least), geom.Capsule(one, 0), geom.Capsule(one, 2*one), geom.Capsule(least, most-least), geom.Capsule(most/2, most/2),
	} {
		for _, density := range []fixed.Wide{0, 200 * fixed.WideOne, 2000 * fixed.WideOne} {
			m, err := (&body.Def{Shapes: []body.Shape{{Geometry: g, Density: density}}}).Check()
			require.NoError(t, err, "%+v", g)
			volume, moments := textbook(g)
			if density == 0 {
				density = 1000 * fixed.WideOne
			}
			// The least mass has 19 bits, and the least moment 16.
			assert.InEpsilon(t, volume*density.Float64(), m.Mass.Float64(), 1.0/(1<<18), "%+v", g)
			assert.InEpsilonSlice(t, moments[:], new(momentsOf(m))[:], 1.0/(1<<15), "%+v", g)
			assert.Equal(t, geom.Transform{Rotation: geom.Unrotated()}, m.Frame)
			assert.InDelta(t, g.Half.Length().Float64()+g.Radius.Float64(), m.Reach.Float64(), 2*rawUnit)
		}
	}
}

func drawShape(t *rapid.T, scale fixed.Q) body.Shape {
	between := func(least, most fixed.Q) fixed.Q {
		return fixed.Q(rapid.Int32Range(int32(least), int32(most)).Draw(t, "length"))
	}
	size, place := func() fixed.Q { return between(scale, 3*scale) }, func() fixed.Q { return between(-5*scale, 5*scale) }
	return body.Shape{
		Geometry: rapid.SampledFrom([]geom.Shape{geom.Sphere(size()), geom.Capsule(size(), size()), geom.Box(size(), size(), size())}).Draw(t, "geometry"),
		Position: geom.Vec3{X: place(), Y: place(), Z: place()},
		Rotation: geom.NewQuat(place().Wide(), place().Wide(), place().Wide(), place().Wide()),
		Density:  fixed.WideOne * fixed.Wide(rapid.IntRange(300, 3000).Draw(t, "density")),
	}
}

func TestCompoundsFollowTheParallelAxisTheorem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scale := rapid.SampledFrom([]fixed.Q{fixed.One / 200, fixed.One / 4, 4 * fixed.One}).Draw(t, "scale")
		def := body.Def{Shapes: rapid.SliceOfN(rapid.Custom(func(t *rapid.T) body.Shape { return drawShape(t, scale) }), 1, 6).Draw(t, "shapes")}
		m, err := def.Check()
		require.NoError(t, err)

		var mass float64
		var offCentre vector
		var inertia matrix
		for _, s := range def.Shapes {
			volume, moments := textbook(s.Geometry)
			weight, own, d := volume*s.Density.Float64(), turnedMoments(s.Rotation, moments), vectorOf(s.Position.Sub(m.Frame.Position))
			mass += weight
			for i := range d {
				offCentre[i] += weight * d[i]
				inertia[i][i] += weight * (d[0]*d[0] + d[1]*d[1] + d[2]*d[2])
				for j := range d {
					inertia[i][j] += weight * (own[i][j] - d[i]*d[j])
				}
			}
			require.GreaterOrEqual(t, m.Reach+2, s.Position.Sub(m.Frame.Position).Length()+s.Geometry.OuterRadius())
		}
		require.InEpsilon(t, mass, m.Mass.Float64(), 1.0/(1<<18))
		got, size := turnedMoments(m.Frame.Rotation, momentsOf(m)), (inertia[0][0]+inertia[1][1]+inertia[2][2])/mass
		for i := range got {
			require.InDelta(t, 0, offCentre[i]/mass, rawUnit)
			for j := range got {
				require.InDelta(t, inertia[i][j]/mass, got[i][j], size/(1<<15), "row %d, column %d", i, j)
			}
		}
	})
}

func TestSensorsWeighNothing(t *testing.T) {
	solid := body.Shape{Geometry: geom.Box(fixed.One, fixed.One, fixed.One)}
	alone, err := (&body.Def{Shapes: []body.Shape{solid, solid}}).Check()
	require.NoError(t, err)
	sensing, err := (&body.Def{Shapes: []body.Shape{solid, {Geometry: geom.Sphere(fixed.One), Position: geom.V(3, 0, 0), Sensor: true}, solid}}).Check()
	require.NoError(t, err)
	alone.Reach = 4 * fixed.One
	assert.Equal(t, alone, sensing)
}

func TestLargeSensorLeavesInertiaAlone(t *testing.T) {
	ball := body.Shape{Geometry: geom.Sphere(fixed.One / 4)}
	m, err := (&body.Def{Shapes: []body.Shape{ball, {Geometry: geom.Sphere(20 * fixed.One), Sensor: true}}}).Check()
	require.NoError(t, err)
	assert.InEpsilon(t, 0.4/16, m.Inertia.X.Float64(), 1.0/(1<<15))
}

func TestOnlyDynamicBodiesHaveMass(t *testing.T) {
	shapes := []body.Shape{{Geometry: geom.Sphere(fixed.One), Position: geom.V(2, 0, 0)}}
	for kind, reach := range map[body.Kind]fixed.Q{body.Static: 0, body.Kinematic: 3 * fixed.One} {
		m, err := (&body.Def{Kind: kind, Shapes: shapes}).Check()
		require.NoError(t, err)
		assert.Equal(t, body.Mass{Frame: geom.Transform{Rotation: geom.Unrotated()}, Reach: reach}, m)
	}
}
