package table

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/bot"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/game"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

// oldRules is another version of the game, in which damage to a core counts twice.
type oldRules struct {
	*game.Game
	match *rules.Match
	bots  [2]bot.Player
	give  func(seat int, command any) error
}

func (o *oldRules) Step(inputs [][]byte) error {
	err := o.Game.Step(inputs)
	s := &o.match.State
	for _, e := range rules.AppendEvents(nil, o.Events()) {
		if e.Kind == rules.Damaged && s.Map.Blocks[e.Block].Code.IsCore() {
			s.Pieces[e.Block].Health = max(s.Pieces[e.Block].Health-e.Amount, 0)
		}
	}
	for seat := range o.bots {
		if command := o.bots[seat].Tick(o.match); command != nil {
			err = errors.Join(err, o.give(seat, command))
		}
	}
	return err
}

func recordByOldRules(t *testing.T, version string) (path string, end *rules.Match) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "old.replay")
	file, err := os.Create(path)
	require.NoError(t, err)
	m, err := rules.New(shipped(t, 0), 0)
	require.NoError(t, err)
	old := &oldRules{Game: m.Game, match: m, bots: [2]bot.Player{{Level: bot.Hard}, {Level: bot.Hard, Side: 1}}}
	session, err := lockstep.Offline(lockstep.Match{TickRate: rules.TickRate}, lockstep.Config{
		Game: replay.Game{Name: rules.Identity.Name, Version: version, Revision: world.Revision}, Sim: old, Registry: &m.Registry,
		Players: []string{"a", "b"}, Record: file, Over: func() bool { return m.State.Phase == rules.Over },
	})
	require.NoError(t, err)
	old.give = session.Command
	for now := time.Unix(0, 0); session.Update(now); {
		now = now.Add(tickLength)
	}
	require.NoError(t, errors.Join(session.Err(), session.Close(), file.Close()))
	return path, m
}

func TestRecordingsOutliveTheRules(t *testing.T) {
	path, end := recordByOldRules(t, "0")
	_, err := Verify(path)
	require.ErrorIs(t, err, replay.ErrIncompatible)

	r, err := Watch(path)
	require.NoError(t, err)
	defer r.Close() //nolint:errcheck // only read
	require.NoError(t, r.SeekTick(r.LastTick()))
	shown, err := r.Match()
	require.NoError(t, err)
	assert.Equal(t, &end.State, shown)
	assert.NotEqual(t, int32(rules.None), shown.Winner)
	broken := 0
	for i, piece := range shown.Pieces {
		if piece.Gone && shown.Map.Blocks[i].Code == arena.Breakable {
			broken++
		}
		_, drawn := r.Body(piece.Body)
		assert.Equal(t, !piece.Gone, drawn)
	}
	assert.Positive(t, broken)

	path, _ = recordByOldRules(t, rules.Identity.Version)
	_, err = Verify(path)
	assert.ErrorAs(t, err, new(*replay.MismatchError), "the two sets of rules do differ")
}
