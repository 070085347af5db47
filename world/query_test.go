package world_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// queryDice draws the scenes and queries of these tests.
type queryDice struct{ *rand.Rand }

func newQueryDice(seed uint64) queryDice { return queryDice{rand.New(rand.NewPCG(seed, 1))} }

func drawQueryDice(t *rapid.T) queryDice { return newQueryDice(rapid.Uint64().Draw(t, "seed")) }

func (d queryDice) between(least, most float64) float64 { return least + (most-least)*d.Float64() }

func (d queryDice) vector(most float64) xyz {
	return xyz{d.between(-most, most), d.between(-most, most), d.between(-most, most)}
}

func (d queryDice) solid(least, most float64) thing {
	a, b, c := d.between(least, most), d.between(least, most), d.between(least, most)
	return []thing{aBall(a), aCapsule(a, b), aBox(a, b, c)}[d.IntN(3)].turned(d.vector(1), d.between(0, 6))
}

func (d queryDice) query() world.Query {
	s := d.solid(0.05, 1)
	q := world.Query{Shape: s.Shapes[0].Geometry, Position: d.vector(14).fixed(), Rotation: s.Rotation}
	if d.IntN(4) == 0 {
		q.Shape = geom.Shape{}
	}
	return q
}

// asQuery returns the shape and pose of a thing.
func (d thing) asQuery() world.Query {
	return world.Query{Shape: d.Shapes[0].Geometry, Position: d.Position, Rotation: d.Rotation}
}

// newQueryYard has every kind of body and shape, some moving, on a grid that leaves no seams.
func newQueryYard(t testing.TB, d queryDice) *rig {
	r := newRig(t, weightless)
	for i := range 64 {
		next := d.solid(0.2, 1.2).at(float64(i%4*6-9), float64(i/4%4*6-9), float64(i/16*6-9))
		next = []thing{
			next.static(), next.static(), next.kinematic().going(d.vector(3)), next.going(d.vector(3)).spinning(1, 2, 3), next.asleep(),
			next.static().sensing(), next.kinematic().going(d.vector(3)).sensing(), aBullet(0.3).movedBy(xyzOf(next.Position)).going(d.vector(50)),
		}[d.IntN(8)]
		r.add(next.filtered(body.Filter{Layers: 1 << d.IntN(3), Group: d.Uint64N(3)}))
	}
	return r.run(d.IntN(5))
}

// askEveryShape answers a query by brute force: it calls ask with each shape that the filter sees, in order of ID.
func (r *rig) askEveryShape(f world.Filter, ask func(world.Part, *geom.Shape, *geom.Frame)) {
	for i, id := range r.ids {
		def, err := r.Def(id)
		r.must(err)
		s := def.Shapes[0]
		skip := map[body.Kind]world.Skip{body.Static: world.SkipStatic, body.Kinematic: world.SkipKinematic, body.Dynamic: world.SkipDynamic}[def.Kind]
		if id == f.Ignore || f.Skip&skip != 0 || s.Sensor && !f.Sensors || !s.Sensor && f.Skip&world.SkipSolids != 0 ||
			f.Layers != 0 && f.Layers&s.Filter.Layers == 0 || f.As != nil && !f.As.Meets(s.Filter) {
			continue
		}
		frame := geom.Transform{Position: def.Position, Rotation: def.Rotation}.Frame()
		ask(world.Part{Body: id, Shape: r.shape(i)}, &s.Geometry, &frame)
	}
}

func TestQueriesMatchBruteForce(t *testing.T) {
	hits, overlaps := 0, 0
	rapid.Check(t, func(rt *rapid.T) {
		d := drawQueryDice(rt)
		r := newQueryYard(t, d)
		for range 10 {
			q, motion, within := d.query(), d.vector(30).fixed(), toQ(d.between(0, 6))
			q.Filter.Sensors = d.IntN(2) == 0
			if d.IntN(2) == 0 {
				q.Filter.Layers, q.Filter.Ignore = d.Uint64N(8), r.ids[d.IntN(len(r.ids))]
				q.Filter.Skip = []world.Skip{0, world.SkipStatic, world.SkipDynamic, world.SkipKinematic, world.SkipSolids, world.SkipDynamic | world.SkipKinematic}[d.IntN(6)]
				q.Filter.As = []*body.Filter{nil, {Group: 1}, {Ignores: 2}}[d.IntN(3)]
			}
			shape, frame := cmp.Or(q.Shape, geom.Sphere(0)), geom.Transform{Position: q.Position, Rotation: q.Rotation}.Frame()
			all, err := r.CastAll(q, motion, nil)
			require.NoError(rt, err)

			var wantAll, wantOverlaps []world.Found
			var nearest world.Found
			r.askEveryShape(q.Filter, func(part world.Part, target *geom.Shape, at *geom.Frame) {
				if hit, ok := collide.Sweep(&shape, &frame, motion, target, at, fixed.UnitOne); ok {
					found := world.Found{Part: part, Normal: hit.Normal, Fraction: hit.Time, Distance: motion.Length().Scale(hit.Time)}
					if i := slices.IndexFunc(all, func(f world.Found) bool { return f.Part == part }); i >= 0 {
						found.Point = all[i].Point
					}
					if wantAll = append(wantAll, found); hit.Time > 0 { // the point is on both surfaces
						dot, moved := geom.Sphere(0), geom.Frame{Origin: frame.Origin.Add(motion.Scale(hit.Time)), Axes: frame.Axes}
						place := geom.Transform{Position: found.Point, Rotation: geom.Unrotated()}.Frame()
						require.InDelta(rt, 0, collide.Closest(target, at, &dot, &place).Distance.Float64(), millimetre)
						require.InDelta(rt, 0, collide.Closest(&shape, &moved, &dot, &place).Distance.Float64(), millimetre)
					}
				}
				gap := collide.Closest(target, at, &shape, &frame)
				found := world.Found{Part: part, Point: gap.A, Normal: gap.Normal, Distance: gap.Distance}
				if gap.Distance < -collide.Touching {
					wantOverlaps = append(wantOverlaps, found)
				}
				if gap.Distance <= within && (nearest.Body == 0 || gap.Distance < nearest.Distance) {
					nearest = found
				}
			})
			slices.SortStableFunc(wantAll, func(a, b world.Found) int { return cmp.Compare(a.Fraction, b.Fraction) })
			require.Equal(rt, wantAll, all)
			first, hit, _ := r.Cast(q, motion)
			blocked, _ := r.CastAny(q, motion)
			require.Equal(rt, []any{append(all, world.Found{})[0], len(all) > 0, len(all) > 0}, []any{first, hit, blocked})
			inside, _ := r.Overlaps(q, nil)
			require.Equal(rt, wantOverlaps, inside)
			closest, near, _ := r.Closest(q, within)
			require.Equal(rt, []any{nearest, nearest.Body != 0}, []any{closest, near})
			hits, overlaps = hits+len(all), overlaps+len(inside)
		}
	})
	assert.Positive(t, min(hits, overlaps))
}

// queryKit holds the buffers and answers of every kind of query.
type queryKit struct {
	found      []world.Found
	trace      []world.Reflection
	prediction world.Prediction
	blocked    bool
}

var queryKitBullet = body.Def(aBullet(0.1).rough(0.3))

func (k *queryKit) ask(r *rig, q world.Query, motion geom.Vec3) {
	k.found, _ = r.CastAll(q, motion, k.found[:0])
	k.found, _ = r.Overlaps(q, k.found)
	first, _, _ := r.Cast(q, motion)
	nearest, _, _ := r.Closest(q, 20*fixed.One)
	k.found = append(k.found, first, nearest)
	k.blocked, _ = r.CastAny(q, motion)
	own := body.Filter{Group: 1}
	beam := world.Beam{From: q.Position, Direction: motion.Dir(), Radius: q.Shape.Radius, Bounces: 9, Leg: 99 * fixed.One, Filter: world.Filter{As: &own}}
	k.trace, _ = r.Trace(beam, k.trace[:0])
	bullet := queryKitBullet
	bullet.Position, bullet.Velocity = q.Position, motion
	if r.Predict(bullet, world.Horizon{Bounces: 9, Ticks: 60, Trail: true}, &k.prediction) != nil {
		panic("the bullet was refused")
	}
}

// queryAnswers asks many questions, the same ones for the same seed.
func (r *rig) queryAnswers(seed uint64) (answers []any) {
	for d := newQueryDice(seed); len(answers) < 200; {
		var k queryKit
		k.ask(r, d.query(), d.vector(30).fixed())
		answers = append(answers, k.found, k.blocked, k.trace, k.prediction.Bounces, k.prediction.Trail)
	}
	return answers
}

func TestQueriesChangeNothingAndDependOnStateAlone(t *testing.T) {
	asked, quiet := newQueryYard(t, newQueryDice(1)), newQueryYard(t, newQueryDice(1))
	for round := range uint64(10) {
		saved, answers := asked.saved(), asked.queryAnswers(round)
		require.Equal(t, answers, asked.restored(saved).queryAnswers(round), "in a fresh world")
		require.Equal(t, answers, asked.decoded(asked.Encode(nil)).queryAnswers(round), "in a decoded world")
		asked.must(asked.run(30).Restore(saved))
		require.Equal(t, answers, asked.queryAnswers(round), "after a rollback")
		require.Equal(t, quiet.run(8).report(), asked.run(8).report())
	}
}

func TestQueriesSeeATeleportAndARestoreAtOnce(t *testing.T) {
	for _, target := range []thing{aCube(1).static(), aCube(1).kinematic(), aCube(1), aCube(1).asleep(), aBullet(1).moving(0, 1, 0)} {
		r := newRig(t, weightless, target.at(5, 0, 0))
		distance := func() fixed.Q { return r.mustCast(world.Query{}, xyz{100, 0, 0}).Distance }
		saved := r.saved()
		r.must(r.Teleport(r.ids[0], geom.V(50, 0, 0), geom.Quat{}))
		assert.Equal(t, 49*fixed.One, distance())
		r.must(r.Restore(saved))
		assert.Equal(t, 4*fixed.One, distance())
		r.must(r.Remove(r.ids[0]))
		assert.Zero(t, distance())
	}
}

func TestQueriesFromManyGoroutinesAgree(t *testing.T) {
	r := newQueryYard(t, newQueryDice(2))
	for range 3 {
		var answers [4][]any
		var group sync.WaitGroup
		for i := range answers {
			group.Go(func() { answers[i] = r.queryAnswers(3) })
		}
		group.Wait()
		for _, got := range answers {
			require.Equal(t, r.queryAnswers(3), got)
		}
		r.Step()
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	d := newQueryDice(4)
	r := newQueryYard(t, d)
	r.add(aRoom(15, 1)...)
	var queries [100]world.Query
	for i := range queries {
		queries[i] = d.query()
	}
	var k queryKit
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for i, q := range queries {
			k.ask(r, q, queries[99-i].Position.Mul(3*fixed.One))
		}
	}))
}

func TestOverlapGivesDepthAndNormal(t *testing.T) {
	r := newRig(t, weightless, aFloor())
	kept := []world.Found{{Distance: 7}}
	found, err := r.Overlaps(aBall(0.5).at(3, 0.4, 0).asQuery(), kept)
	require.NoError(t, err)
	floor := world.Part{Body: r.ids[0], Shape: r.shape(0)}
	assert.Equal(t, append(kept, world.Found{Part: floor, Point: geom.V(3, 0, 0), Normal: geom.Dir{Y: fixed.UnitOne}, Distance: -toQ(0.1)}), found)
	found, _ = r.Overlaps(aBall(0.5).at(3, 0.5, 0).asQuery(), nil)
	assert.Empty(t, found, "it only touches")
}

func TestClosestReachesAsFarAsItIsAsked(t *testing.T) {
	r := newRig(t, weightless, aBall(1).at(3000, 4000, 0), aBall(1).at(-3000, 4000, 0).static())
	found, ok, err := r.Closest(world.Query{}, 4999*fixed.One)
	require.NoError(t, err)
	require.True(t, ok)
	assert.Equal(t, []any{r.ids[0], 4999 * fixed.One}, []any{found.Body, found.Distance})
	assertNear(t, xyz{2999.4, 3999.2, 0}, xyzOf(found.Point), millimetre, "point")
	_, ok, _ = r.Closest(world.Query{}, 4999*fixed.One-1)
	assert.False(t, ok)
}

func TestQueriesAtTheirLimitsDoNotWrap(t *testing.T) {
	r := newRig(t, weightless, aBox(5000, 5000, 5000).at(16000, 0, 0).static(), aBox(5000, 5000, 5000).at(-16000, 0, 0).static())
	for name, s := range map[string]thing{"ball": aBall(500), "cube": aCube(500), "capsule": aCapsule(500, 0)} {
		found := r.mustCast(s.at(16000, 15000, 0).asQuery(), xyz{0, -10000, 0})
		assert.InDelta(t, 9500, found.Distance.Float64(), millimetre, name)
		assertNear(t, xyz{16000, 5000, 0}, xyzOf(found.Point), millimetre, name)
		corner := s.at(16000, 16000, 16000).turned(xyz{1, 1, 0}, math.Pi/4).asQuery()
		assert.Zero(t, r.mustCast(corner, xyz{10000, 0, 0}), name)
		_, near, err := r.Closest(corner, world.MaxQueryDistance)
		require.NoError(t, err)
		assert.False(t, near, name)
	}
}

func TestBadQueriesAreRefused(t *testing.T) {
	r := newRig(t, weightless, aFloor())
	for cause, q := range map[string]world.Query{
		"position": {Position: geom.Vec3{Y: math.MinInt32}}, "sphere radius": {Shape: geom.Sphere(-1)},
		"capsule halfHeight": {Shape: geom.Capsule(fixed.One, fixed.Max)}, "box half extent": aBox(1, 501, 1).asQuery(),
		"geometry": {Shape: geom.Shape{Radius: 1}},
	} {
		_, _, castErr := r.Cast(q, geom.Vec3{})
		_, anyErr := r.CastAny(q, geom.Vec3{})
		_, allErr := r.CastAll(q, geom.Vec3{}, nil)
		_, overlapErr := r.Overlaps(q, nil)
		_, _, closestErr := r.Closest(q, 0)
		for _, err := range []error{castErr, anyErr, allErr, overlapErr, closestErr} {
			assert.ErrorContains(t, err, cause)
		}
	}
	for _, motion := range []geom.Vec3{geom.V(8000, 8000, 0), {X: math.MinInt32, Y: math.MinInt32, Z: math.MinInt32}} {
		_, _, err := r.Cast(world.Query{}, motion)
		assert.ErrorContains(t, err, "motion")
	}
	for _, within := range []fixed.Q{-1, fixed.Max} {
		_, _, err := r.Closest(world.Query{}, within)
		assert.ErrorContains(t, err, "within")
	}
}

func BenchmarkQuery(b *testing.B) {
	r, d := newTraceArena(b), newQueryDice(5)
	var places, motions [1024]geom.Vec3
	for i := range places {
		places[i], motions[i] = xyz{d.between(-40, 40), 1, d.between(-40, 40)}.fixed(), xyz{d.between(-20, 20), 0, d.between(-20, 20)}.fixed()
	}
	var found []world.Found
	bench := func(name string, s thing, ask func(world.Query, geom.Vec3)) {
		b.Run(name, func(b *testing.B) {
			q := s.asQuery()
			for i := 0; b.Loop(); i++ {
				q.Position = places[i%len(places)]
				ask(q, motions[i%len(places)])
			}
		})
	}
	cast := func(q world.Query, motion geom.Vec3) { _, _, _ = r.Cast(q, motion) }
	bench("ray", aBall(0), cast)
	bench("sphere", aBall(0.3), cast)
	bench("capsule", aCapsule(0.3, 0.5), cast)
	bench("box", aCube(0.3), cast)
	bench("any", aBall(0), func(q world.Query, motion geom.Vec3) { _, _ = r.CastAny(q, motion) })
	bench("overlaps", aBall(0.9), func(q world.Query, _ geom.Vec3) { found, _ = r.Overlaps(q, found[:0]) })
	bench("closest", aBall(0), func(q world.Query, _ geom.Vec3) { _, _, _ = r.Closest(q, 100*fixed.One) })
}
