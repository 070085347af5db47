package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/replay"
)

func recorded(t *testing.T, scene string, args ...string) string {
	path := filepath.Join(t.TempDir(), "replay")
	carom(t, success, append([]string{"run", tempFile(t, scene), "--record", path}, args...)...)
	return path
}

func TestDiffNamesTheTickBodyAndField(t *testing.T) {
	a, b := recorded(t, drifting), recorded(t, strings.Replace(drifting, "[4000, 0, 0]", "[4000, 0.000001, 0]", 1))
	out, _ := carom(t, checkFailed, "diff", a, b)
	assert.Contains(t, out, "tick 31 differs")
	assert.Contains(t, out, `body 1 velocity.y of "crate": 0 against 0.000000001`)
	assert.Contains(t, out, "the inputs first differ at tick 31")
	assert.Contains(t, out, "[4000, 0.000001, 0]")
}

func TestDiffOfReplaysThatAgree(t *testing.T) {
	whole, shorter := recorded(t, drifting), recorded(t, drifting, "--ticks", "40", "--rollback", "8")
	out, _ := carom(t, success, "diff", whole, shorter)
	assert.Equal(t, "the states agree from tick 0 to tick 40\nnote: "+whole+" runs from tick 0 to tick 60\n", out)
}

func TestDiffReadsTheTracksOfAnotherGame(t *testing.T) {
	record := func(scene string) string {
		sim := new(simulation)
		source, err := os.Open(recorded(t, scene))
		require.NoError(t, err)
		defer source.Close() //nolint:errcheck // only read
		player, err := replay.Play(source, sceneGame, sim)
		require.NoError(t, err)
		var file strings.Builder
		recorder, err := replay.NewRecorder(&file, replay.Header{Game: replay.Game{Name: "golf"}, TickRate: 60}, sim)
		require.NoError(t, err)
		for player.Next() {
			require.NoError(t, recorder.Record(nil))
		}
		return tempFile(t, file.String())
	}
	out, _ := carom(t, checkFailed, "diff", record(drifting), record(strings.Replace(drifting, "4000", "3000", 1)))
	assert.Contains(t, out, "tick 31 differs")
	assert.Contains(t, out, "body 1 velocity.x: 4 against 3\n")

	out, _ = carom(t, success, "diff", record(strings.Replace(drifting, `"tick": 31`, `"tick": 99`, 1)), recorded(t, drifting, "--ticks", "0"))
	assert.Contains(t, out, `note: game: "golf" against "carom scene"`)
}

func TestDiffRefusesWhatIsNoReplay(t *testing.T) {
	_, messages := carom(t, badInput, "diff", recorded(t, drifting), gallery)
	assert.Contains(t, messages, gallery+": not a replay file")
}
