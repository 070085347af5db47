package table

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/bot"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
)

var matches = flag.Int("matches", 12, "how many computer-against-computer matches TestTournament plays; the full check is 200")

// playOut runs an offline table to its end without waiting for the clock.
func playOut(t *testing.T, o Options) (*Table, Result) {
	t.Helper()
	o.Folder, o.Once = Folder(t.TempDir()), true
	table, err := Play(o)
	require.NoError(t, err)
	const longestTurn = rules.TurnTicks + rules.FlightTicks + rules.SettleTicks + rules.EffectTicks + rules.CameraTicks
	for ticks := 0; !table.done; ticks++ {
		if table.tick(); ticks > (rules.MaxTurns+1)*longestTurn {
			require.FailNow(t, "the match does not end")
		}
	}
	require.NoError(t, table.Err())
	require.NoError(t, table.Close())
	require.Len(t, table.Results(), 1)
	return table, table.Results()[0]
}

func shipped(t *testing.T, i int) *arena.Map {
	t.Helper()
	m, err := arena.LoadShipped(arena.Shipped[i%len(arena.Shipped)])
	require.NoError(t, err)
	return &m
}

// Half of the matches are hard against easy, with each map, colour and first turn.
func TestTournament(t *testing.T) {
	const easy, normal, hard = bot.Easy, bot.Normal, bot.Hard
	pairs := [][2]bot.Level{{hard, easy}, {normal, normal}, {easy, hard}, {hard, hard}, {hard, easy}, {easy, easy}, {easy, hard}, {normal, hard}}
	var destroyed, uneven, hardWins int
	var ticks, turns uint32
	endings := map[string]int{}
	for i := range *matches {
		levels, file := pairs[i%len(pairs)], filepath.Join(t.TempDir(), "match.replay")
		table, result := playOut(t, Options{Map: shipped(t, i), Seed: uint64(2*i + i/len(pairs)%2), Bot: levels[0], Opponent: levels[1], Record: file})
		verified, err := Verify(file)
		require.NoError(t, err)
		require.Equal(t, result, verified)
		require.False(t, result.Unfinished)

		s := &table.Match().State
		if s.Ending == rules.CoreDestroyed || s.Ending == rules.UnitsDestroyed {
			destroyed++
		}
		if i%2 == 0 {
			if uneven++; s.Winner != rules.None && levels[s.Winner] == hard {
				hardWins++
			}
		}
		ending, _ := s.Ending.MarshalText()
		endings[fmt.Sprintf("%s by %s", s.Map.Name, ending)]++
		ticks, turns = ticks+s.Tick, turns+s.Turn
		t.Logf("%s %v: %d turns, %d s, side %d by %s: %v %v", s.Map.Name, levels, s.Turn, s.Tick/rules.TickRate, s.Winner, ending, s.Strength(0), s.Strength(1))
	}
	t.Logf("%d of %d by destruction; hard beat easy in %d of %d; mean %d turns, %d s; %v",
		destroyed, *matches, hardWins, uneven, int(turns) / *matches, int(ticks) / *matches / rules.TickRate, endings)
	assert.GreaterOrEqual(t, 10*destroyed, 9**matches)
	assert.GreaterOrEqual(t, 10*hardWins, 8*uneven)
}
