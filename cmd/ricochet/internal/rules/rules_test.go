package rules

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func TestSpeedIsPowerToTheExponent(t *testing.T) {
	for _, exponent := range []fixed.Q{arena.MinExponent, arena.DefaultExponent, arena.MaxExponent} {
		for power := MinPower; power <= MaxPower; power += fixed.Half {
			assert.InDelta(t, math.Pow(power.Float64(), exponent.Float64()), Aim{Power: power}.Speed(exponent).Float64(), 1.0/65536)
		}
	}
	assert.Equal(t, MaxPower, Aim{Power: fixed.Max}.Speed(fixed.One))
	assert.Equal(t, MinPower, Aim{Power: fixed.Min}.Speed(fixed.One))
}

func TestBankingPays(t *testing.T) {
	direct, banked := opened(t, yard()), opened(t, yard())
	direct.shoot(red1, direct.Position(blue1), 20)
	banked.shoot(red1, geom.Vec3{Z: 5*fixed.One - BallRadius}, 20)
	assert.EqualValues(t, 80, direct.State.Pieces[blue1].Health)
	assert.EqualValues(t, 70, banked.State.Pieces[blue1].Health)
	assert.EqualValues(t, 75, Aim{Power: MaxPower}.Damage(9))
	assert.Equal(t, []int{4, 3, 2, 1, 1}, []int{
		Aim{}.BanksShown(), Aim{Power: 15 * fixed.One}.BanksShown(), Aim{Power: 24 * fixed.One}.BanksShown(),
		Aim{Power: 25 * fixed.One}.BanksShown(), Aim{Power: fixed.Max}.BanksShown(),
	})
}

func TestStruckUnitsTumbleAndStandUp(t *testing.T) {
	r := opened(t, yard())
	r.give(0, Select{1, red1})
	r.give(0, Fire{1, Aim{Power: MaxPower}})
	leastUp := fixed.UnitOne
	for r.tick(); r.State.Phase != Camera; r.tick() {
		pose, err := r.World.Pose(r.State.Pieces[blue1].Body)
		require.NoError(t, err)
		leastUp = min(leastUp, pose.Rotation.Basis().Y.Y)
	}
	pose, _ := r.World.Pose(r.State.Pieces[blue1].Body)
	assert.Less(t, leastUp.Float64(), 0.1)
	assert.InDelta(t, 1, pose.Rotation.Basis().Y.Y.Float64(), 0.001)
	assert.Greater(t, pose.Position.X, 6*fixed.One)
}

func TestBreakableAndLooseBlocks(t *testing.T) {
	soft, hard, loose := opened(t, yard()), opened(t, yard()), opened(t, yard())
	soft.shoot(red1, soft.Position(pane).Add(geom.Vec3{X: fixed.Half}), 12) // at a slant, so that it does not come back
	assert.Equal(t, Piece{Body: soft.State.Pieces[pane].Body, Health: 8}, soft.State.Pieces[pane])
	body := hard.State.Pieces[pane].Body
	hard.shoot(red1, hard.Position(pane), 20)
	assert.True(t, hard.State.Pieces[pane].Gone)
	assert.False(t, hard.World.Has(body))
	loose.shoot(red1, loose.Position(crate), 15)
	assert.Greater(t, loose.Position(crate).Sub(yard().Blocks[crate].Position).Length(), fixed.Half)
}

func TestFlungBlocksHurt(t *testing.T) {
	m := yard()
	m.Blocks[crate].Position = geom.Vec3{X: 2 * fixed.One, Y: fixed.Half}
	r := opened(t, m)
	r.shoot(red1, r.Position(crate), 30)
	assert.Less(t, r.State.Pieces[blue1].Health, FullHealth(arena.BlueUnit))
}

func TestWalking(t *testing.T) {
	r := opened(t, yard())
	r.give(0, Select{1, red2})
	r.give(0, Move{1, fixed.Max, -6 * fixed.One})
	r.wait(3 * TickRate)
	assert.InDelta(t, -4.5, r.Position(red2).X.Float64(), 0.1, "it stops at the end of its range")
	r.give(0, Select{1, red1})
	r.walks[0] = Walk{X: -40, Z: -100}
	r.wait(3 * TickRate)
	assert.EqualValues(t, red2, r.State.Unit, "only one unit may walk")
	assert.InDelta(t, -6.7, r.Position(red2).Z.Float64(), 0.15, "it stops at the edge")
	assert.InDelta(t, 0.5, r.Position(red2).Y.Float64(), 0.02)
}

func TestCommandsOutOfTurnDoNothing(t *testing.T) {
	r, idle := opened(t, yard()), opened(t, yard())
	r.give(1, Fire{1, Aim{}})
	r.give(1, Move{1, 0, 0})
	r.give(0, Fire{2, Aim{}})
	r.give(0, Rematch{})
	for _, block := range []int32{-5, ground, redCore, blue1, 1000} {
		r.give(0, Select{1, block})
	}
	r.walks[1] = Walk{X: 1}
	r.wait(5)
	idle.wait(5)
	assert.Equal(t, idle.Hash(), r.Hash())
}

func TestTheShooterRests(t *testing.T) {
	r := opened(t, yard())
	away := geom.V(0, 0, -100)
	r.shoot(red2, away, 10)
	r.shoot(blue2, away, 10)
	assert.False(t, r.State.Ready(red2))
	assert.EqualValues(t, red1, r.State.Unit)
	r.State.Pieces[red1].Health = 0
	assert.True(t, r.State.Ready(red2), "unless it is alone")
}

func TestEndings(t *testing.T) {
	for name, c := range map[string]struct {
		play   func(r *rig)
		winner int32
		ending Ending
	}{
		"own core": {func(r *rig) { r.State.Pieces[redCore].Health = 1; r.shoot(red1, r.Position(redCore), 10) }, 1, CoreDestroyed},
		"last unit falls": {func(r *rig) {
			r.State.Pieces[blue1].Health = 0
			require.NoError(t, r.World.Teleport(r.State.Pieces[blue2].Body, geom.V(7, 0, -9), geom.Quat{}))
		}, 0, UnitsDestroyed},
		"both cores": {func(r *rig) { r.State.Pieces[redCore].Health, r.State.Pieces[blueCore].Health = 0, 0 }, None, CoreDestroyed},
		"turns":      {func(r *rig) { r.State.Turn, r.State.Pieces[red2].Health = MaxTurns, 99 }, 1, OutOfTurns},
		"level":      {func(r *rig) { r.State.Turn = MaxTurns }, None, OutOfTurns},
		"resigned":   {func(r *rig) { r.give(1, Resign{}) }, 0, Resigned},
	} {
		r := opened(t, yard())
		c.play(r)
		r.until(Over)
		assert.Equal(t, c.winner, r.State.Winner, name)
		assert.Equal(t, c.ending, r.State.Ending, name)
	}

	alone := newRig(t, yard(), 0, "red")
	alone.until(Over)
	assert.Equal(t, Abandoned, alone.State.Ending)
	assert.EqualValues(t, 0, alone.State.Winner)
}

// The sync test steps every tick twice, so state kept outside State would show.
func TestRematchRestoresTheMap(t *testing.T) {
	r := newRig(t, yard(), 2, "red", "blue")
	r.until(Aiming)
	r.shoot(red1, r.Position(pane), 30)
	r.give(1, Resign{})
	r.give(1, Rematch{})
	r.wait(10)
	require.Equal(t, Over, r.State.Phase)
	r.give(0, Rematch{})
	r.until(Aiming)
	s := &r.State
	assert.Equal(t, []uint32{1, 1, 1, 1, 0}, []uint32{s.Round, s.Turn, uint32(s.Side), s.Sides[0].Wins, s.Sides[1].Wins})
	assert.True(t, r.World.Has(s.Pieces[pane].Body))
}

func TestTheShotFollowsTheAimLine(t *testing.T) {
	compared := 0
	for _, name := range arena.Shipped {
		m, err := arena.LoadShipped(name)
		require.NoError(t, err)
		wall := slices.IndexFunc(m.Blocks, func(b arena.Block) bool { return b.Code == arena.Solid })
		m.Blocks[wall].Rotation = geom.V(1, 0, 1) // so that some paths leave the level
		start := opened(t, &m)
		start.Save(0)
		rapid.Check(t, func(t *rapid.T) {
			require.NoError(t, start.Restore(0))
			start.choose(0, Select{1, start.State.Unit + 2*rapid.Int32Range(0, 2).Draw(t, "unit")})
			aim := Aim{fixed.Q(rapid.Int32().Draw(t, "yaw")), MinPower + fixed.Q(rapid.Int32Range(0, 20<<16).Draw(t, "power"))}
			var sight Sight
			require.NoError(t, start.Sight(start.State.Unit, aim, 50, &sight))
			start.fire(0, Fire{1, aim})
			ball, line := start.State.Shot.Ball, sight.Bounces
			for tick := 0; len(line) > 0; tick++ {
				require.Equal(t, Flying, start.State.Phase)
				require.NoError(t, start.Step(nil))
				for _, hit := range start.World.Hits() {
					if hit.B.Body != ball || len(line) == 0 {
						continue
					}
					want := line[0]
					require.Equal(t, []any{want.Part, want.Tick, want.Time, want.Normal}, []any{hit.A, tick, hit.Time, hit.Normal})
					for _, w := range start.World.Waypoints(nil) {
						if w.Body == ball && w.Time == hit.Time {
							require.Equal(t, want.Centre, w.Pose.Position)
							compared++
						}
					}
					line = line[1:]
				}
			}
			if target := sight.Target; sight.Damage > 0 {
				require.Equal(t, FullHealth(m.Blocks[target].Code)-sight.Damage, start.State.Pieces[target].Health)
			}
		})
	}
	assert.Greater(t, compared, 300)
}

func TestCheckNamesTheBlock(t *testing.T) {
	for want, spoil := range map[string]func(m *arena.Map){
		"blocks[5].code: one redCore too many":                          func(m *arena.Map) { m.Blocks[blueCore].Code = arena.RedCore },
		"there is no blueUnit":                                          func(m *arena.Map) { m.Blocks = m.Blocks[:blue1] },
		"blocks[6].position: this redUnit is sunk 0.5 m into blocks[0]": func(m *arena.Map) { m.Blocks[red1].Position.Y = 0 },
		"blocks[9].position: this blueUnit has nothing beneath":         func(m *arena.Map) { m.Blocks[blue2].Position.X = 50 * fixed.One },
	} {
		m := yard()
		spoil(m)
		assert.ErrorContains(t, Check(m), want)
	}
}

func TestDecodeRefusesUnsafeStates(t *testing.T) {
	for _, spoil := range []func(s *State){
		func(s *State) { s.Side = 2 },
		func(s *State) { s.Unit = 10 },
		func(s *State) { s.Pieces = s.Pieces[1:] },
		func(s *State) { s.Sides[1].Resting = -7 },
		func(s *State) { s.Map.Blocks[0].Code = 99 },
	} {
		r := opened(t, yard())
		require.NoError(t, Blank().Decode(r.Encode(nil)))
		spoil(&r.State)
		assert.Error(t, Blank().Decode(r.Encode(nil)))
	}
}
