package rules

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

var (
	successors = [...][]Phase{Aiming: {Flying, Settling}, Flying: {Settling}, Settling: {Effects}, Effects: {Camera}, Camera: {Aiming, Over}}
	deadlines  = [...]int{Aiming: TurnTicks, Flying: FlightTicks, Settling: SettleTicks, Effects: EffectTicks, Camera: CameraTicks}
)

// referee steps a rig, and fails if a turn is skipped, doubled or overlong.
type referee struct {
	*rig
	inPhase int
	turns   uint32
}

func (r *referee) step() {
	s := &r.State
	before, seen := *s, len(r.events)
	if before.Phase == Over {
		return
	}
	r.tick()
	r.inPhase++
	if r.inPhase > deadlines[before.Phase] {
		require.Fail(r.t, "overlong", "phase %d", before.Phase)
	}
	if s.Phase == before.Phase {
		if s.Turn != before.Turn || s.Side != before.Side {
			require.Fail(r.t, "the turn changed within a phase")
		}
		return
	}
	r.inPhase = 0
	require.Contains(r.t, successors[before.Phase], s.Phase)
	if s.Phase == Aiming {
		r.turns++
		require.Equal(r.t, []any{before.Turn + 1, 1 - before.Side}, []any{s.Turn, s.Side})
		require.True(r.t, s.Ready(s.Unit))
		require.Zero(r.t, s.Shot.Ball)
		require.True(r.t, slices.ContainsFunc(r.events[seen:], func(e Event) bool { return e.Kind == TurnBegan }))
		return
	}
	require.Equal(r.t, []any{before.Turn, before.Side}, []any{s.Turn, s.Side})
	require.Equal(r.t, r.turns, r.count(Fired, Passed), "each turn has one shot or one pass")
}

func TestTurnsAreNeverSkippedOrDoubled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := &referee{rig: newRig(t, yard(), 0, "red", "blue")}
		s := &r.State
		s.Turn = MaxTurns - 6
		if rapid.IntRange(0, 3).Draw(t, "restless") == 0 {
			_, err := r.World.Create(body.Def{Kind: body.Kinematic, Position: geom.V(0, 9, 0), Spin: geom.V(0, 1, 0), Shapes: []body.Shape{{Geometry: geom.Sphere(fixed.One)}}})
			require.NoError(t, err)
		}
		piece, number := rapid.Int32Range(pane, blue2), rapid.Map(rapid.Int32(), func(n int32) fixed.Q { return fixed.Q(n) })
		for range rapid.IntRange(5, 40).Draw(t, "actions") {
			seat, turn := rapid.Int32Range(0, 1).Draw(t, "seat"), s.Turn+rapid.SampledFrom([]uint32{0, 0, 0, 1, ^uint32(0)}).Draw(t, "turn")
			switch rapid.IntRange(0, 9).Draw(t, "action") {
			case 0:
				r.give(seat, Select{turn, piece.Draw(t, "unit")})
			case 1:
				r.give(seat, Move{turn, number.Draw(t, "x"), number.Draw(t, "z")})
			case 2:
				r.walks[seat] = Walk{rapid.Int8().Draw(t, "x"), rapid.Int8().Draw(t, "z")}
			case 3:
				s.Pieces[piece.Draw(t, "dies")].Health = 0
			case 4:
				_ = r.World.Teleport(s.Pieces[rapid.Int32Range(red1, blue2).Draw(t, "falls")].Body, geom.V(0, -9, 0), geom.Quat{})
			case 5: // a shot as time runs out
				s.TicksLeft = min(s.TicksLeft, rapid.Uint32Range(1, 2).Draw(t, "ticks left"))
				fallthrough
			default:
				way := r.Position(piece.Draw(t, "target")).Sub(r.Position(s.Unit))
				r.give(s.Side, Fire{turn, Aim{fixed.Atan2(way.Z, way.X), number.Draw(t, "power")}})
			}
			for range rapid.IntRange(0, 120).Draw(t, "wait") {
				r.step()
			}
		}
		for s.Phase != Over {
			if s.Phase == Aiming {
				s.TicksLeft = 1
			}
			r.step()
		}
		require.LessOrEqual(t, s.Turn, uint32(MaxTurns))
		require.EqualValues(t, 1, r.count(Ended))
		require.Equal(t, r.turns, r.count(TurnBegan))
	})
}
