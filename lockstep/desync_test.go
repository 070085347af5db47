package lockstep_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/lockstep"
)

func TestReportsGoToTheCacheFolderUpToALimit(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	folder := filepath.Join(cache, "carom", "desyncs")

	tb := newTable(t, 1, 5000, false)
	host := tb.host(lockstep.Match{}, func(_ *node, c *lockstep.Config) { c.Reports = "" })
	held := ""
	for range 17 {
		guest := tb.seat(near, token(held))
		guest.afterStep = func() { guest.state.Players[1].Health++ }
		tb.until(guest.ended)
		assert.Empty(t, tb.desync(guest).Folder)
		held = guest.Token()
	}
	first := tb.desync(host)
	assert.Equal(t, folder, filepath.Dir(first.Folder))
	assert.FileExists(t, filepath.Join(first.Folder, "report.txt"))
	assert.ErrorContains(t, first, "; see "+first.Folder)

	var last *lockstep.Desync
	require.ErrorAs(t, host.saw(lockstep.Desynced)[16].Err, &last)
	assert.ErrorContains(t, last.WriteErr, "already written 16 reports")
	written, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, written, 16)
}
