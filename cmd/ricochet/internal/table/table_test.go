package table

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/cmd/ricochet/internal/bot"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/fixed"
)

func Example() {
	folder, _ := os.MkdirTemp("", "ricochet")
	defer os.RemoveAll(folder) //nolint:errcheck // scratch
	t, _ := Play(Options{Folder: Folder(folder), Speed: 100, Once: true})
	_ = t.Command(rules.Resign{})
	for going := true; going; time.Sleep(t.TickLength()) {
		going = t.Update()
		for _, result := range t.Results() {
			fmt.Println(t.Status().Players[result.Winner].Name, "wins")
		}
	}
	fmt.Println(t.Close(), len(Folder(folder).Replays()))
	// Output:
	// Computer (normal) wins
	// <nil> 1
}

// room runs several tables over loopback.
type room struct {
	t       *testing.T
	tables  []*Table
	results map[*Table][]Result
}

func (r *room) add(table *Table, err error) *Table {
	r.t.Helper()
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = table.Close() })
	r.tables = append(r.tables, table)
	return table
}

func (r *room) until(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		require.True(r.t, time.Now().Before(deadline), "waiting for %s", what)
		for _, table := range r.tables {
			table.Update()
			r.results[table] = append(r.results[table], table.Results()...)
		}
	}
}

func TestNetworkedTable(t *testing.T) {
	if runtime.GOOS == "js" || runtime.GOOS == "wasip1" {
		t.Skip("there are no sockets")
	}
	r := &room{t: t, results: map[*Table][]Result{}}
	hostOptions := Options{Folder: Folder(t.TempDir()), Listen: "127.0.0.1:0", Map: shipped(t, 1), Speed: 4, Record: filepath.Join(t.TempDir(), "host.replay")}
	guestOptions := Options{Folder: Folder(t.TempDir()), Name: "<b>Bo</b>"}
	host := r.add(Host(hostOptions))
	code, s := host.Status().Code, &host.Match().State
	assert.Equal(t, "lobby", host.Status().Stage)
	assert.Nil(t, host.Line())
	guest := r.add(Join(t.Context(), code, guestOptions))
	r.until("the first turn", func() bool { return s.Turn == 1 && guest.Match().State.Turn == 1 })
	assert.Equal(t, *hostOptions.Map, guest.Match().State.Map)
	assert.Equal(t, [2]Player{{"Host", true}, {"<b>Bo</b>", true}}, host.Status().Players)
	assert.Equal(t, "synced", guest.Status().Sync)

	aim := rules.Aim{Yaw: fixed.One, Power: 17 * fixed.One}
	host.SetAim(aim)
	r.until("the host's aim", func() bool { return guest.Line() != nil && guest.Line().Aim == aim })
	assert.Equal(t, host.Line(), guest.Line())
	spectator := r.add(Join(t.Context(), code, Options{Folder: Folder(t.TempDir()), Spectate: true}))
	r.until("a late spectator to see it", func() bool { return spectator.Line() != nil && spectator.Line().Aim == aim })
	assert.Error(t, spectator.Command(rules.Resign{}))

	// The guest hangs. Its seat is kept from strangers, and given to whoever has its folder.
	r.tables = []*Table{host, spectator}
	stranger := r.add(Join(t.Context(), code, Options{Folder: Folder(t.TempDir())}))
	r.until("a refusal", func() bool { return stranger.done })
	assert.ErrorContains(t, stranger.Err(), "the match is full")
	guest = r.add(Join(t.Context(), code, guestOptions))
	r.until("the seat", func() bool { return guest.Status().Seat == 1 })
	require.NoError(t, host.Command(rules.Fire{Turn: s.Turn, Aim: aim}))
	r.until("blue's turn", func() bool { return guest.Match().State.Turn == 2 })
	guest.SetWalk(rules.Walk{Z: 1})
	r.until("blue to walk", func() bool { return s.Moved })

	all := []*Table{host, guest, spectator}
	ended := func(matches int) func() bool {
		return func() bool {
			return min(len(r.results[host]), len(r.results[guest]), len(r.results[spectator])) == matches
		}
	}
	require.NoError(t, guest.Command(rules.Resign{}))
	r.until("the end", ended(1))
	require.NoError(t, guest.Command(rules.Rematch{}))
	require.NoError(t, host.Command(rules.Rematch{}))
	r.until("the rematch", func() bool { return s.Round == 1 && s.Turn == 1 })
	require.NoError(t, host.Command(rules.Quit{}))
	r.until("the second end", ended(2))
	r.until("the sessions to end", func() bool { return host.done && guest.done && spectator.done })

	want := r.results[host]
	assert.Equal(t, []int32{0, 1}, []int32{want[0].Winner, want[1].Winner})
	for _, table := range all {
		require.NoError(t, table.Err())
		assert.Equal(t, want, r.results[table])
		got, err := Verify(table.Status().Recording)
		require.NoError(t, err)
		assert.Equal(t, want[1], got)
	}
	first, err := Verify(hostOptions.Record)
	require.NoError(t, err)
	assert.Equal(t, want[0], first)
	assert.Len(t, spectator.options.Folder.Replays(), 2)
}

func TestTheComputerAimsVisiblyAndAgreesToARematch(t *testing.T) {
	table, err := Play(Options{Folder: Folder(t.TempDir()), Seed: 1, Opponent: bot.Easy})
	require.NoError(t, err)
	s, aims := &table.Match().State, map[rules.Aim]bool{}
	for ; s.Phase != rules.Flying; table.tick() {
		require.Less(t, s.Turn, uint32(2))
		if line := table.Line(); line != nil {
			aims[line.Aim] = true
		}
	}
	assert.Greater(t, len(aims), rules.TickRate)
	assert.True(t, aims[s.Shot.Aim])

	require.NoError(t, table.Command(rules.Resign{}))
	require.NoError(t, table.Command(rules.Rematch{}))
	for range 5 {
		table.tick()
	}
	assert.EqualValues(t, 1, s.Round)
	require.NoError(t, table.Leave())
	assert.Equal(t, rules.Resigned, s.Ending)
	assert.Len(t, table.options.Folder.Replays(), 2)
}

func TestNamesStayInTheFolder(t *testing.T) {
	for _, name := range []string{"", "..", "../up", "a/b", `a\b`, ".hidden", "a\n"} {
		_, err := Folder("data").MapPath(name)
		assert.Error(t, err, name)
	}
	path, err := Folder("data").MapPath("Café 2")
	require.NoError(t, err)
	assert.Equal(t, filepath.Join("data", "maps", "Café 2.json"), path)
}
