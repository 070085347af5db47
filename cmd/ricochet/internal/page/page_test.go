package page

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/bot"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/cmd/ricochet/internal/table"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/view"
)

func testConfig(t testing.TB) Config {
	return Config{
		Options:   table.Options{Folder: table.Folder(filepath.Join(t.TempDir(), "data")), Listen: "127.0.0.1:0"},
		NoBrowser: true, OnResult: func(table.Result) error { return nil },
	}
}

// driver takes the place of Run and of a page.
type driver struct {
	*app
	t testing.TB
}

func drive(t testing.TB, c Config) driver {
	t.Helper()
	if runtime.GOARCH == "wasm" {
		t.Skip("it listens on loopback")
	}
	a, err := start(t.Context(), c)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(a.failure, a.close())) })
	return driver{a, t}
}

// try obeys a name and, after a space, any JSON.
func (d driver) try(text string) error {
	name, data, found := strings.Cut(text, " ")
	if !found {
		data = "null"
	}
	defer d.update(true)
	return d.obey(view.Message{Name: name, Data: []byte(data)})
}

func (d driver) send(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		require.NoError(d.t, d.try(text), text)
	}
}

func (d driver) status() table.Status {
	if m, ok := d.now.(*match); ok {
		return m.status
	}
	return table.Status{}
}

func until(t *testing.T, done func() bool, drivers ...driver) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting")
		for _, d := range drivers {
			d.update(false)
		}
	}
}

const (
	newMap    = `edit {"from":"new"}`
	tapMiddle = `edit.tap {"from":{"X":2,"Y":9,"Z":1},"direction":{"Y":-1}}`
)

func rename(name string) string { return fmt.Sprintf(`edit.describe {"name":%q,"exponent":1.1}`, name) }

func TestBadMessagesAreRefused(t *testing.T) {
	d := drive(t, testConfig(t))
	d.send(newMap)
	for text, want := range map[string]string{
		`dance`:                               "unknown",
		`edit {"path":"a.json"}`:              "path",
		`edit {"from":"given"}`:               "no map file was given",
		`edit {"from":"saved","name":"../a"}`: "cannot name a file",
		`edit {"from":"shipped","name":".."}`: "no built-in map",
		`watch "../a"`:                        "cannot name a file",
		`review`:                              "no recording",
		`choose {"level":"brutal"}`:           "not easy, normal or hard",
		`choose {"level":"easy","name":"\n"}`: "printable",
		`edit.tool "lava"`:                    "not one of",
		`edit.grid -1`:                        "grid",
		`edit.size {"X":1,"Y":0,"Z":1}`:       "scale",
		`edit.delete`:                         "select a block",
		`edit.tap {"from":{"X":30000}}`:       "too far",
	} {
		assert.ErrorContains(t, d.try(text), want, text)
	}
	d.send(rename("../escape"))
	assert.ErrorContains(t, d.try("edit.save true"), "cannot name a file")
	d.send("edit.undo")
	assert.False(t, d.bench.editor.Unsaved())
	assert.NoDirExists(t, string(d.Options.Folder))
}

func TestSavingGoesHomeAndAsksBeforeReplacing(t *testing.T) {
	c := testConfig(t)
	c.MapFile = filepath.Join(t.TempDir(), "ledge.json")
	require.NoError(t, os.WriteFile(c.MapFile, []byte(ledge), 0o600))
	count := func(path string) int {
		m, err := arena.Load(path)
		require.NoError(t, err)
		return len(m.Blocks)
	}
	d := drive(t, c)
	d.send(`edit {"from":"given"}`, tapMiddle, "edit.save false", tapMiddle, rename("Copy"), "edit.save false")
	copied := filepath.Join(string(c.Options.Folder), "maps", "Copy.json")
	assert.Equal(t, 6, count(c.MapFile))
	assert.Equal(t, 7, count(copied))

	d.send(newMap, rename("Copy"), "edit.save false")
	assert.Equal(t, 7, count(copied))
	d.send("edit.save true")
	assert.Equal(t, 9, count(copied))
}

func TestUnsavedWorkOutlastsATrialAndTheProgram(t *testing.T) {
	c := testConfig(t)
	t.Run("editing", func(t *testing.T) {
		d := drive(t, c)
		d.send(newMap, tapMiddle, `edit.tool "origin"`, tapMiddle, "edit.test")
		assert.Len(t, d.now.(*match).table.Match().State.Pieces, 10)
		d.send("leave", "edit")
	})
	kept := c.Options.Folder.Maps()
	require.Len(t, kept, 1)
	d := drive(t, c)
	d.send(fmt.Sprintf(`edit {"from":"saved","name":%q}`, kept[0]))
	assert.Equal(t, geom.Vec3{X: -2 * fixed.One, Y: -3 * fixed.Half, Z: -fixed.One}, d.bench.editor.Map().Blocks[0].Position)
}

func TestTheComputerWaitsForAPage(t *testing.T) {
	d := drive(t, testConfig(t))
	d.send("play")
	assert.True(t, d.status().Paused)
}

func TestHostingJoiningSpectatingAndWatching(t *testing.T) {
	c := testConfig(t)
	c.Options.Bot, c.Options.Speed = bot.Hard, 20
	host, guest, spectator := drive(t, c), drive(t, testConfig(t)), drive(t, testConfig(t))
	host.send("host")
	code := host.status().Code
	assert.ErrorContains(t, host.try(fmt.Sprintf(`join {"code":%q}`, code)), "own code")
	guest.send(fmt.Sprintf(`join {"code":%q}`, code))
	spectator.send(fmt.Sprintf(`join {"code":%q,"spectate":true}`, code))
	until(t, func() bool { return guest.status().Tick > 50 && spectator.status().Tick > 50 }, host, guest, spectator)
	assert.Equal(t, int32(1), guest.status().Seat)
	assert.ErrorContains(t, spectator.try("resign"), "only a seated player")

	guest.send("resign")
	seen := &spectator.now.(*match).table.Match().State
	until(t, func() bool { return seen.Phase == rules.Over }, host, guest, spectator)
	spectator.send("review", "seek 99999999")
	end, err := spectator.now.(*cinema).recording.Match()
	require.NoError(t, err)
	assert.Equal(t, rules.Resigned, end.Ending)
	assert.ErrorContains(t, spectator.try("pace 0"), "speed")
	guest.send("review")
}

// FuzzMessages sends a message for each line. None may stop the program, or touch a file outside the data folder.
func FuzzMessages(f *testing.F) {
	for _, script := range [][]string{
		slices.Sorted(maps.Keys(handlers)),
		{
			newMap, `edit.tool "loose"`, "edit.grid 0.25", tapMiddle, `edit.turn {"X":30}`, `edit.shift {"Y":1}`, `edit.size {"X":2,"Y":1,"Z":1}`,
			`edit.set {"code":"solid","position":{"X":1},"scale":{"X":1,"Y":1,"Z":1}}`, `edit.code "redUnit"`, "edit.undo", "edit.redo",
			`edit.point {"from":{"Y":5},"direction":{"Y":-1}}`, "edit.delete", rename("a"), "edit.save true", `edit {"from":"saved","name":"a"}`, "edit.test",
		},
		{
			`choose {"map":{"from":"shipped","name":"prism"},"level":"easy","name":"a"}`, "play", `aim {"yaw":1,"power":99}`, `walk {"x":1,"z":-9}`,
			`select {"turn":1,"unit":-5}`, `move {"turn":1,"x":3,"z":3}`, `fire {"turn":1,"aim":{"yaw":1}}`, "resign", "review", "seek 3", "pace 2", "run true",
		},
		{`join {"code":"a","spectate":true}`, "cancel", `watch "a"`, "menu true", "leave"},
	} {
		f.Add(strings.Join(script, "\n"))
	}
	f.Fuzz(func(t *testing.T, script string) {
		c := testConfig(t)
		c.Options.Listen, c.Options.Speed = "", 100 // Hosting is refused, and so is joining: nothing reaches the network.
		d := drive(t, c)
		d.join = func(context.Context, string, table.Options) (*table.Table, error) {
			return nil, errors.New("no network")
		}
		for _, text := range strings.SplitN(script, "\n", 64) {
			_ = d.try(text) // A refusal is fine.
		}
		require.NoError(t, filepath.WalkDir(filepath.Dir(string(c.Options.Folder)), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				assert.Regexp(t, `/data/(maps/[^/]+\.json|replays/[^/]+\.replay)$`, filepath.ToSlash(path))
			}
			return err
		}))
	})
}
