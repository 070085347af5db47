package game

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/replay"
)

// nudge changes body 7's y velocity by an impulse that is this share of its mass.
func nudge(t *testing.T, a *arena, share fixed.Wide) {
	mass, err := a.World.Mass(a.Crates[1])
	require.NoError(t, err)
	require.NoError(t, a.World.ApplyImpulse(a.Crates[1], geom.WideVec3{Y: mass.Mass.Mul(share)}))
}

func TestDiffNamesADesyncWithoutTheGame(t *testing.T) {
	for name, c := range map[string]struct {
		tamper    func(*arena)
		options   []replay.Option
		fieldTick uint64
		source    Source
		field     string
	}{
		"the game's field": {func(a *arena) { a.Players[2].Health-- }, nil, 3, FromTracks, "Players[2].Health"},
		"one raw unit":     {func(a *arena) { nudge(t, a, fixed.Q(1).Wide()) }, nil, 3, FromTracks, "body 7 velocity.y"},
		"a remainder":      {func(a *arena) { nudge(t, a, 1) }, nil, 4, FromKeyframes, "body 7 velocity.y"},
		"no track":         {func(a *arena) { a.Players[2].Health-- }, []replay.Option{replay.WithoutTrack()}, 4, FromKeyframes, "Players[2].Health"},
	} {
		t.Run(name, func(t *testing.T) {
			options, b := append([]replay.Option{replay.KeyframeEvery(4)}, c.options...), newArena(t, 3)
			good := open(t, record(t, newArena(t, 3), 20, nil, options...))
			bad := open(t, record(t, b, 15, func(tick uint64) {
				if tick == 3 {
					c.tamper(b)
				}
			}, options...))
			for _, sim := range []replay.Simulation{nil, newArena(t, 0)} { // which cannot reproduce a desync
				r, err := Diff(good, bad, arenaHeader.Game, sim)
				require.NoError(t, err)
				require.NotEmpty(t, r.Fields)
				assert.Equal(t, []any{uint64(3), c.fieldTick, c.source, c.field}, []any{r.Tick, r.FieldTick, r.Source, r.Fields[0].Name})
				assert.Empty(t, r.Inputs)
			}
		})
	}
}

func TestDiffSimulatesWhatItCan(t *testing.T) {
	b := newArena(t, 3)
	nudge(t, b, 1)
	r, err := Diff(open(t, record(t, newArena(t, 3), 5, nil)), open(t, record(t, b, 5, nil)), arenaHeader.Game, newArena(t, 0))
	require.NoError(t, err)
	assert.Equal(t, FromSimulation, r.Source)
	assert.Equal(t, []replay.Difference{{Name: "body 7 velocity.y", A: "0", B: "0.0000000002"}}, r.Fields)
}

func TestDiffOfALateJoiner(t *testing.T) {
	late := newArena(t, 3)
	record(t, late, 23, nil)
	whole := open(t, record(t, newArena(t, 3), 60, nil))
	r, err := Diff(whole, open(t, record(t, late, 50, func(tick uint64) {
		if tick == 24 {
			late.Players[2].Health = 7
		}
	})), replay.Game{}, nil)
	require.NoError(t, err)
	assert.Equal(t, []uint64{23, 50, 24}, []uint64{r.First, r.Last, r.Tick})
	assert.Equal(t, []replay.Difference{{Name: "Players[2].Health", A: "100", B: "7"}}, r.Fields)
}
