package world_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func (r *rig) mustPredict(bullet thing, h world.Horizon) *world.Prediction {
	var p world.Prediction
	r.must(r.Predict(body.Def(bullet), h, &p))
	return &p
}

// predictedHit is what a Bounce and a Hit have in common.
type predictedHit struct {
	tick   int
	time   fixed.Unit
	part   world.Part
	point  geom.Vec3
	normal geom.Dir
}

// requirePredictedFlight fires the bullet, and holds its flight to the prediction.
func (r *rig) requirePredictedFlight(t require.TestingT, bullet thing, h world.Horizon) *world.Prediction {
	p := r.mustPredict(bullet, h)
	var want, got []predictedHit
	for _, b := range p.Bounces {
		want = append(want, predictedHit{b.Tick, b.Time, b.Part, b.Centre.Sub(b.Normal.Times(bullet.Shapes[0].Geometry.Radius)), b.Normal})
	}
	shot := r.add(bullet)
	step := func(tick int) {
		r.Step()
		for _, hit := range r.Hits() {
			got = append(got, predictedHit{tick, hit.Time, hit.A, hit.Point, hit.Normal})
		}
	}
	for tick := range p.End.Tick {
		step(tick)
	}
	switch p.Why {
	case world.TicksUsed, world.Rolling, world.Resting, world.WorldEdge:
		now := r.body(shot)
		require.Equal(t, world.Moment{Tick: p.End.Tick, Centre: now.Centre, Velocity: now.Velocity}, p.End, p.Why)
		require.Equal(t, p.Why == world.Resting, now.Asleep)
	case world.FlightEnded:
		step(p.End.Tick)
		require.Equal(t, []geom.Vec3{p.End.Centre, p.End.Velocity}, []geom.Vec3{r.body(shot).Centre, {}})
		require.Contains(t, r.noticed(shot), world.Stopped)
	case world.BouncesUsed, world.HitMovable:
		step(p.End.Tick)
	}
	if p.Why == world.HitMovable || len(want) == h.Bounces {
		// The real tick goes on past the last bounce, and a movable body may be met too gently for a Hit.
		last := want[len(want)-1]
		if p.Why == world.HitMovable && !slices.Contains(got, last) {
			require.Less(t, -xyzOf(p.End.Velocity).dot(xyzOfDir(last.normal)), 1.0, "no real hit on %v in %v", last, got)
			want = want[:len(want)-1]
		}
		unmatched := slices.Clone(want)
		got = slices.DeleteFunc(got, func(h predictedHit) bool {
			i := slices.Index(unmatched, h)
			if i >= 0 {
				unmatched[i] = predictedHit{}
			}
			return i < 0 && h.tick == last.tick && h.time >= last.time
		})
	}
	order := func(a, b predictedHit) int {
		return cmp.Or(cmp.Compare(a.tick, b.tick), cmp.Compare(a.time, b.time), cmp.Compare(a.part.Shape, b.part.Shape))
	}
	slices.SortStableFunc(want, order)
	require.True(t, slices.Equal(want, got), "%v:\npredicted %v\nreal      %v", p.Why, want, got)
	return p
}

func TestPredictionIsTheRealFlight(t *testing.T) {
	endings := map[world.Ending]int{}
	rapid.Check(t, func(rt *rapid.T) {
		d := drawQueryDice(rt)
		sometimes := func(x float64) float64 { return x * float64(d.IntN(2)) }
		for range 8 {
			r := newRig(t, world.Settings{Gravity: xyz{sometimes(1), -10, 0}.times(sometimes(1)).fixed(), TickRate: 20 + d.IntN(100), NoSleep: d.IntN(4) == 0})
			surface := func(s thing) thing { return s.rough(sometimes(d.between(0, 1))).bouncy(sometimes(d.between(0, 1))) }
			for _, wall := range aRoom(6, 0.01) {
				r.add(surface(wall))
			}
			for i := range 9 {
				r.add(surface(aBox(2, 0.5, 2).at(float64(i%3*4-4), -3.5, float64(i/3*4-4)).static()))
			}
			for range d.IntN(8) {
				r.add(surface(d.solid(0.1, 1.5).movedBy(d.vector(5)).static()).filtered(body.Filter{Layers: 1 << d.IntN(3)}))
			}
			if d.IntN(3) == 0 && !r.Settings().NoSleep { // they must stay where they are
				r.add(aCube(1).at(3, 3, 3).asleep(), aBall(1).at(-3, 2, 0).kinematic(), aCube(2).static().sensing())
			}
			radius := d.between(0.01, 0.4)
			bullet := aBullet(radius).rough(sometimes(1)).bouncy([]float64{0, 0.5, 0.9, 1}[d.IntN(4)]).filtered(body.Filter{Ignores: 4})
			bullet = bullet.damped(sometimes(sometimes(d.between(0, 9))), sometimes(2)).turned(d.vector(1), sometimes(1))
			bullet.Spin = d.vector(sometimes(100)).fixed()
			speed := math.Pow(10, d.between(-0.5, 3))
			bullet = []thing{
				bullet.movedBy(d.vector(2.5)).going(d.vector(speed)), bullet.movedBy(d.vector(2.5)).going(d.vector(speed)),
				bullet.moving(speed, speed, speed), bullet.at(-1, radius, -1).moving(speed, -speed, speed), // into a corner, and onto four tiles
				bullet.at(0, radius-3, 0).moving(speed, 0, speed/3),
			}[d.IntN(5)]
			if d.IntN(6) == 0 {
				bullet.Until, bullet.GravityScale = body.Until{Layers: 2, Hits: d.Uint32N(9)}, new(toQ(d.between(-2, 2)))
			}
			endings[r.requirePredictedFlight(rt, bullet, world.Horizon{Bounces: 1 + d.IntN(80), Ticks: 1 + d.IntN(300)}).Why]++
		}
	})
	t.Log(endings)
}

func TestPredictionSaysWhyItEnded(t *testing.T) {
	shot := aBullet(0.5).at(0, 1.5, 0).moving(60, 0, 0)
	for why, c := range map[world.Ending]struct {
		settings world.Settings
		bullet   thing
		others   []thing
		bounces  int
	}{
		world.BouncesUsed: {weightless, shot, aRoom(5, 1), 9},
		world.TicksUsed:   {weightless, shot, []thing{aWall(5, 6)}, 1},
		world.HitMovable:  {weightless, shot, []thing{aWall(5, 6), aCube(2).at(-9, 0, 0).asleep()}, 2},
		world.Rolling:     {withGravity, shot.moving(1, 0, 0).bouncy(0), []thing{aFloor()}, 1},
		world.Resting:     {weightless, shot.damped(10, 0), nil, 0},
		world.FlightEnded: {weightless, shot.until(body.Until{Hits: 3}), aRoom(5, 1), 3},
		world.WorldEdge:   {weightless, shot.at(15900, 0, 0), nil, 0},
	} {
		p := newRig(t, c.settings, c.others...).requirePredictedFlight(t, c.bullet, world.Horizon{Bounces: 9, Ticks: 600})
		assert.Equal(t, why.String(), p.Why.String())
		assert.Len(t, p.Bounces, c.bounces, why)
	}
}

func TestPredictedBulletLeavesTheBodyThatItStartsIn(t *testing.T) {
	r := newRig(t, weightless, aCube(1).kinematic(), aWall(5, 6))
	p := r.requirePredictedFlight(t, aBullet(0.1).at(-0.5, 0, 0).moving(200, 0, 0), world.Horizon{Bounces: 9, Ticks: 60})
	require.Len(t, p.Bounces, 2)
	assert.Equal(t, []world.BodyID{r.ids[1], r.ids[0]}, []world.BodyID{p.Bounces[0].Body, p.Bounces[1].Body})
}

func TestPredictionOutOfImpactsGoesOnLikeTheBullet(t *testing.T) {
	r := newRig(t, weightless, aWall(-1, -0.11), aWall(0.11, 1))
	p := r.requirePredictedFlight(t, aBullet(0.1).moving(1000, 1, 0), world.Horizon{Bounces: 9999, Ticks: 3})
	assert.Len(t, p.Bounces, 3*world.MaxImpacts)
}

func TestPredictedTrailFollowsTheParabola(t *testing.T) {
	p := newRig(t, withGravity, aFloor()).mustPredict(aBullet(0.5).at(0, 0.5, 0).moving(6, 9.9, 0), world.Horizon{Bounces: 1, Ticks: 600, Trail: true})
	require.Len(t, p.Trail, 120)
	for _, centre := range p.Trail {
		time := centre.X.Float64() / 6
		assert.InDelta(t, 0.5+9.9*time-5*time*time, centre.Y.Float64(), millimetre)
	}
	assert.Equal(t, p.Bounces[0].Moment, p.End)
	assert.Equal(t, p.End.Centre, p.Trail[119])
	assert.InDelta(t, 1.98*60, float64(p.End.Tick)+p.End.Time.Float64(), 0.01)
	assertRate(t, xyz{6, 9.9, 0}, xyzOf(p.End.Velocity), "velocity after the bounce")
}

func TestLongStraightPredictionsAreExact(t *testing.T) {
	d := newQueryDice(7)
	for i := range 20 {
		bullet := aBullet(0.05).at(0, 1, 0).moving(d.between(-40, 40), 0, d.between(-40, 40)).spinning(0, float64(i%2), 0)
		p := newTraceArena(t).requirePredictedFlight(t, bullet, world.Horizon{Bounces: 9999, Ticks: 1000})
		require.Equal(t, world.TicksUsed, p.Why)
	}
}

func TestBadPredictionsAreRefused(t *testing.T) {
	r, p, h := newRig(t, weightless), new(world.Prediction), world.Horizon{Bounces: 1, Ticks: 1}
	assert.ErrorContains(t, r.Predict(body.Def(aBall(1)), h, p), "only a bullet")
	assert.ErrorContains(t, r.Predict(body.Def(aBullet(1).moving(3000, 0, 0)), h, p), "velocity")
	assert.ErrorContains(t, r.Predict(body.Def(aBullet(1)), world.Horizon{Ticks: 1}, p), "bounces")
	assert.ErrorContains(t, r.Predict(body.Def(aBullet(1)), world.Horizon{Bounces: 1, Ticks: world.MaxPredictedTicks + 1}, p), "ticks")
}

func BenchmarkPredict(b *testing.B) {
	for name, gravity := range map[string]geom.Vec3{"straight": {}, "falling": withGravity.Gravity} {
		b.Run(name, func(b *testing.B) {
			r, bullet := newTraceArena(b), body.Def(aBullet(0.05).at(0, 1, 0))
			r.must(r.SetGravity(gravity))
			var p world.Prediction
			for i := 0; b.Loop(); i++ {
				sin, cos := math.Sincos(float64(i%360) * math.Pi / 180)
				bullet.Velocity = xyz{30 * cos, 0, 30 * sin}.fixed()
				r.must(r.Predict(bullet, world.Horizon{Bounces: 50, Ticks: 6000}, &p))
			}
		})
	}
}
