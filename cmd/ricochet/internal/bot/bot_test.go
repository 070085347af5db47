package bot

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func block(code arena.Code, x, z, width, depth int) arena.Block {
	return arena.Block{Code: code, Position: geom.Vec3{X: fixed.Int(x), Y: fixed.Half, Z: fixed.Int(z)}, Scale: geom.V(width, 1, depth)}
}

const blueCore, blueUnit = 2, 3

// field has red's unit at the origin, blue's core 10 m along X, blue's unit 5 m along -Z, and more blocks from index 5.
func field(more ...arena.Block) *arena.Map {
	return &arena.Map{Exponent: arena.DefaultExponent, Blocks: append([]arena.Block{
		{Code: arena.Floor, Position: geom.Vec3{Y: -fixed.Half}, Scale: geom.V(40, 1, 40)},
		block(arena.RedCore, -10, 0, 1, 1), block(arena.BlueCore, 10, 0, 1, 1), block(arena.BlueUnit, 0, -5, 1, 1), block(arena.RedUnit, 0, 0, 1, 1),
	}, more...)}
}

// aimingOn returns a match at its first turn.
func aimingOn(on *arena.Map, seed uint64) *rules.Match {
	m, err := rules.New(on, seed)
	for err == nil && m.State.Phase != rules.Aiming {
		err = m.Step(nil)
	}
	if err != nil {
		panic(err)
	}
	return m
}

func Example() {
	var p Planner
	plan := p.Decide(aimingOn(field(), 0), Hard)
	fmt.Println(plan.Intent == Strike, plan.Target == blueCore, plan.Aim.Power)
	// Output: true true 30
}

func TestPreferences(t *testing.T) {
	screen, mirror := block(arena.Solid, 5, 0, 1, 3), block(arena.Solid, 5, 5, 20, 1)
	hideUnit := block(arena.Solid, 0, -3, 2, 1)
	for name, c := range map[string]struct {
		on            *arena.Map
		intent        Intent
		target, banks int32
	}{
		"the core before a nearer unit":   {field(mirror), Strike, blueCore, 0},
		"a banked core before a unit":     {field(screen, mirror), Strike, blueCore, 1},
		"a unit if the core is hidden":    {field(screen), Strike, blueUnit, 0},
		"the nearer unit":                 {field(screen, block(arena.BlueUnit, 0, 3, 1, 1)), Strike, 6, 0},
		"an obstacle if there is no path": {field(hideUnit, block(arena.Breakable, 7, 0, 1, 3)), Breach, 6, 0},
		"blind with no obstacle":          {field(hideUnit, screen), Blind, rules.None, 0},
	} {
		for seed := uint64(0); seed < 20; seed += 2 {
			var p Planner
			plan := p.Decide(aimingOn(c.on, seed), Hard)
			assert.Equal(t, []any{c.intent, c.target, c.banks}, []any{plan.Intent, plan.Target, p.strike.banks}, name)
		}
	}
}

// Its own core fills the far side, so nothing but a probe is safe.
func TestProbesAwayFromItsOwnSide(t *testing.T) {
	on := field(block(arena.Solid, 0, -3, 3, 1))
	on.Blocks[1] = block(arena.RedCore, 3, 0, 1, 30)
	for seed := uint64(0); seed < 20; seed += 2 {
		var p Planner
		plan := p.Decide(aimingOn(on, seed), Hard)
		assert.Equal(t, []any{Probe, rules.MinPower}, []any{plan.Intent, plan.Aim.Power})
		assert.True(t, p.safe(plan.Unit, plan.Aim))
	}
}

func TestUsesNoMorePowerThanItNeeds(t *testing.T) {
	m := aimingOn(field(), 0)
	m.State.Pieces[blueCore].Health = 18
	assert.Equal(t, 15*fixed.One, new(Planner).Decide(m, Hard).Aim.Power)
}

func TestDecisionsOnShippedMaps(t *testing.T) {
	var used Planner
	var sight rules.Sight
	for _, name := range arena.Shipped {
		on, err := arena.LoadShipped(name)
		require.NoError(t, err)
		m, hits := aimingOn(&on, 0), 0
		for m.State.Seed = range 30 {
			for level := Easy; level <= Hard; level++ {
				plan := used.Decide(m, level)
				require.Equal(t, new(Planner).Decide(m, level), plan, "a decision depends on the state alone")
				require.NoError(t, m.Sight(plan.Unit, plan.Aim, maxBounces, &sight))
				require.False(t, m.State.Standing(0, sight.Target))
				if level == Hard && m.State.Standing(1, sight.Target) {
					hits++
				}
			}
		}
		assert.Greater(t, hits, 15, name)
		assert.Zero(t, testing.AllocsPerRun(10, func() { m.State.Seed++; used.Decide(m, Hard) }))
	}
}

func BenchmarkDecide(b *testing.B) {
	for _, name := range arena.Shipped {
		on, err := arena.LoadShipped(name)
		require.NoError(b, err)
		m := aimingOn(&on, 0)
		for level := Easy; level <= Hard; level++ {
			b.Run(name+"/"+level.String(), func(b *testing.B) {
				var p Planner
				p.Decide(m, level)
				b.ReportAllocs()
				for b.Loop() {
					m.State.Seed++
					p.Decide(m, level)
				}
			})
		}
	}
}
