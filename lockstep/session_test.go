package lockstep_test

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
	"github.com/carom/carom/replay"
)

var near = netsim.Link{Lag: 10 * ms}

func (tb *table) offline(match lockstep.Match, options ...option) *node {
	n, config := tb.prepare(options)
	var err error
	n.Session, err = lockstep.Offline(match, config)
	require.NoError(tb.t, err)
	return n
}

func TestOfflineReadsEachLocalSeatOnceATick(t *testing.T) {
	tb := newTable(t, 1, 600, true)
	reads := map[int]int{}
	n := tb.offline(lockstep.Match{TickRate: 40, Speed: 5}, names("ann", "bob", "bot"), record, func(_ *node, c *lockstep.Config) {
		c.Input = func(seat int) []byte { reads[seat]++; return []byte{byte(seat), 9} }
	})
	tb.reach(400)
	assert.Equal(t, int(n.Status().Tick), reads[2])
	assert.InDelta(t, 2, tb.network.Now().Sub(time.Unix(0, 0)).Seconds(), 0.04)
	tb.finish()
	assert.Zero(t, n.Status().Stalls)
	result, _ := tb.verify(n)
	assert.Equal(t, n.Hash(), result.Hash)
}

func TestRunFollowsTheClockAndItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newTable(t, 1, 120, false).offline(lockstep.Match{})
		began := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.ErrorIs(t, n.Run(ctx, nil), context.DeadlineExceeded)
		assert.InDelta(t, 60, n.state.Tick, 1)
		assert.NoError(t, n.Run(t.Context(), nil))
		assert.InDelta(t, 2, time.Since(began).Seconds(), 0.02)
	})
}

func TestSyncTestFindsStateThatIsNotSaved(t *testing.T) {
	syncTest := func(_ *node, c *lockstep.Config) { c.SyncTest = 4 }
	tb := newTable(t, 1, 400, true)
	sound := tb.offline(lockstep.Match{}, names("a", "b"), syncTest, shooting(tb), record)
	tb.finish()
	_, played := tb.verify(sound)
	require.NotEmpty(t, played.effects[lockstep.Confirmed])
	assert.Equal(t, played.effects, sound.effects)

	tb = newTable(t, 1, 400, true)
	forgetful, unsaved := tb.offline(lockstep.Match{}, syncTest), int32(0)
	forgetful.at(50, func() { unsaved++; forgetful.state.Players[0].Health -= unsaved })
	tb.until(forgetful.ended)
	assert.EqualError(t, forgetful.Err(),
		"desync at tick 50 between the first run and a rerun from tick 46: Players[0].Health: 99 against 98")
}

func TestTheLobbyHandsOutTheMatch(t *testing.T) {
	tb := newTable(t, 1, 100, true)
	settings := []byte(strings.Repeat("a long level ", 5000))
	var host *node
	setUp := func() error {
		host.state.Players[7].Sum += 12345 // as a seed or a level chosen in the lobby
		return nil
	}
	host = tb.host(lockstep.Match{Seats: 4, TickRate: 40, Settings: settings, StartWith: lockstep.None, Setup: setUp})
	fickle := tb.seat(near)
	couch := tb.seat(near, names("ann", "bob"))
	require.NoError(t, fickle.Close())
	tb.wait(time.Minute)
	assert.Equal(t, lockstep.Lobby, couch.Status().Phase)
	assert.Equal(t, lockstep.Match{Seats: 4, TickRate: 40, Speed: 1, Settings: settings}, couch.Match())
	assert.Equal(t, []lockstep.Seat{{Name: "player0", Connected: true}, {Name: "player1"},
		{Name: "ann", Connected: true, Local: true}, {Name: "bob", Connected: true, Local: true}}, couch.Seats())
	assert.ErrorIs(t, host.saw(lockstep.Disconnected)[0].Err, lockstep.ErrLeft)

	assert.Zero(t, host.state.Players[7].Sum)
	host.Start()
	tb.finish(couch)
	assert.Equal(t, uint32(12345), couch.state.Players[7].Sum)
	assert.Len(t, couch.saw(lockstep.Joined), 3)
}

func TestAFailedSetupEndsTheMatchWithItsReason(t *testing.T) {
	tb := newTable(t, 1, 100, false)
	host := tb.host(lockstep.Match{Setup: func() error { return io.ErrUnexpectedEOF }})
	guest := tb.join(near)
	tb.until(guest.ended)
	assert.ErrorIs(t, host.Err(), io.ErrUnexpectedEOF)
	assert.EqualError(t, guest.Err(), "lost the host: the game could not set up the match: unexpected EOF")
}

func TestTheHandshakeRefusesByName(t *testing.T) {
	for reason, change := range map[string]option{
		`the host has the game "arena", and the guest has "chess"`: func(_ *node, c *lockstep.Config) { c.Game.Name = "chess" },
		`the host has game version "1", and the guest has "2"`:     func(_ *node, c *lockstep.Config) { c.Game.Version = "2" },
		`the host has game content "", and the guest has "mod"`:    func(_ *node, c *lockstep.Config) { c.Game.Content = "mod" },
		`simulation revision`:             func(_ *node, c *lockstep.Config) { c.Game.Revision++ },
		`different commands or messages`:  func(n *node, _ *lockstep.Config) { lockstep.OnCommand(&n.registry, func(int, bool) {}) },
		`the match is full`:               names("one", "too many"),
		`no room for another spectator`:   names(),
		`the token is not for any of its`: func(_ *node, c *lockstep.Config) { c.Players, c.Token = []string{"a", "b"}, "guess" },
	} {
		tb := newTable(t, 1, 100, false)
		host := tb.host(lockstep.Match{Spectators: lockstep.None})
		refused := tb.seat(netsim.Link{Lag: 100 * ms, Loss: 0.3}, change)
		assert.ErrorIs(t, refused.Err(), lockstep.ErrRefused)
		assert.ErrorContains(t, refused.Err(), reason)
		assert.ErrorContains(t, host.saw(lockstep.Disconnected)[0].Err, reason)
		tb.finish(tb.join(near))
	}
}

func TestASeatWaitsForItsToken(t *testing.T) {
	tb := newTable(t, 1, 600, true)
	host := tb.host(lockstep.Match{Seats: 3})
	crashed, other := tb.seat(near), tb.seat(near)
	require.NotEqual(t, crashed.Token(), other.Token())
	tb.reach(50)
	crashed.frozen = true
	tb.reach(100)
	assert.ErrorContains(t, tb.seat(near).Err(), "full")

	back := tb.seat(near, token(crashed.Token()))
	assert.Equal(t, []int{1}, back.LocalSeats())
	tb.reach(200)
	require.NoError(t, host.Kick(2, "be nice"))
	require.Error(t, host.Kick(0, "it is the host's own"))
	newcomer := tb.seat(near)
	assert.Equal(t, []int{2}, newcomer.LocalSeats())
	assert.ErrorContains(t, tb.seat(near, token(other.Token())).Err(), "full")
	tb.finish(back, newcomer)
	assert.ErrorIs(t, other.Err(), lockstep.ErrDropped)
	assert.ErrorContains(t, other.Err(), "be nice")
}

func TestKickFreesASeatThatWaitsForItsToken(t *testing.T) {
	tb := newTable(t, 1, 300, true)
	host := tb.host(lockstep.Match{})
	failing := tb.seat(near)
	tb.reach(50)
	failing.failure = errors.New("out of cheese")
	tb.reach(100)
	assert.ErrorContains(t, host.saw(lockstep.Disconnected)[0].Err, "out of cheese")
	assert.ErrorContains(t, tb.seat(near).Err(), "full")
	require.NoError(t, host.Kick(1, ""))
	tb.finish(tb.seat(near))
	assert.Len(t, host.saw(lockstep.Joined), 3)
}

func TestTheTokenFileTakesASeatBack(t *testing.T) {
	tb := newTable(t, 1, 200, false)
	file := func(path string) option { return func(_ *node, c *lockstep.Config) { c.TokenFile = path } }
	path := filepath.Join(t.TempDir(), "token")
	tb.host(lockstep.Match{Seats: 3})
	crashed, homeless := tb.seat(near, file(path)), tb.seat(near, file(filepath.Join(t.TempDir(), "missing", "token")))
	assert.ErrorIs(t, homeless.saw(lockstep.Admitted)[0].Err, fs.ErrNotExist)
	tb.reach(50)
	crashed.frozen = true
	back := tb.seat(near, file(path))
	assert.Equal(t, crashed.LocalSeats(), back.LocalSeats())
	tb.finish(back, homeless)
}

func TestLosingTheHostLeavesAValidReplay(t *testing.T) {
	for reason, lose := range map[string]func(*node){
		"silent for 10s":     func(host *node) { host.frozen = true },
		"closed the session": func(host *node) { require.NoError(t, host.Close()) },
		"out of cheese":      func(host *node) { host.failure = errors.New("out of cheese") },
	} {
		tb := newTable(t, 1, 1000, true)
		host := tb.host(lockstep.Match{}, shooting(tb))
		guest := tb.join(netsim.Link{Lag: 100 * ms}, rollback(10), record, shooting(tb))
		tb.reach(200)
		lose(host)
		tb.until(guest.ended)
		assert.ErrorIs(t, guest.Err(), lockstep.ErrHostLost)
		assert.ErrorContains(t, guest.Err(), reason)
		result, _ := tb.verify(guest)
		assert.Equal(t, replay.Result{Tick: guest.state.Tick, Hash: guest.Hash()}, result)
		assert.InDelta(t, 200, result.Tick, 20)
	}
}

func TestAHostNeedNotPlay(t *testing.T) {
	tb := newTable(t, 1, 300, true)
	tb.host(lockstep.Match{}, names())
	tb.finish(tb.join(near), tb.join(netsim.Link{Lag: 80 * ms, Loss: 0.2}, rollback(6)))
}

func TestAGameThatCannotRewindStillRollsBack(t *testing.T) {
	tb := newTable(t, 1, 200, true)
	plain := func(n *node, c *lockstep.Config) { c.Sim = struct{ replay.Simulation }{n.arena} }
	tb.host(lockstep.Match{})
	guest := tb.join(netsim.Link{Lag: 50 * ms}, rollback(8), plain)
	tb.reach(50)
	tb.nodes[0].frozen = true
	tb.wait(time.Second)
	tb.nodes[0].frozen = false
	tb.finish(guest)
	assert.Positive(t, guest.Status().Rollbacks)
}

func TestTheDelayFollowsTheLink(t *testing.T) {
	tb := newTable(t, 1, 3000, false)
	host := tb.host(lockstep.Match{Seats: 3})
	far, predicting := tb.seat(near), tb.seat(near, rollback(8))
	tb.reach(300)
	assert.LessOrEqual(t, far.Status().Delay, 4)

	far.conn.SetLink(netsim.Link{Lag: 200 * ms}) // 12 ticks
	tb.reach(900)
	stalls := host.Status().Stalls + far.Status().Stalls
	tb.reach(1500)
	assert.Equal(t, stalls, host.Status().Stalls+far.Status().Stalls)
	assert.InDelta(t, 14, host.Status().Delay, 1)
	assert.InDelta(t, 15, far.Status().Delay, 1)
	assert.InDelta(t, 15, predicting.Status().Delay, 1, "its inputs must reach one who does not predict")
	assert.InDelta(t, 0.42, far.Status().Ping.Seconds(), 0.02)

	far.conn.SetLink(near)
	tb.reach(2900)
	assert.LessOrEqual(t, far.Status().Delay, 4)
}

func TestPredictionTakesThePlaceOfDelay(t *testing.T) {
	for _, hostPlayers := range []option{names("host"), names()} {
		tb := newTable(t, 1, 1000, false)
		tb.host(lockstep.Match{}, rollback(16), hostPlayers)
		for !tb.nodes[0].Seats()[1].Connected {
			tb.seat(netsim.Link{Lag: 100 * ms}, rollback(16))
		}
		tb.reach(200)
		guest := tb.nodes[1]
		stalls := guest.Status().Stalls
		tb.finish(tb.nodes[1:]...)
		assert.Zero(t, guest.Status().Delay)
		assert.Equal(t, stalls, guest.Status().Stalls)
	}
}

func TestASilentSpectatorHoldsNobodyUp(t *testing.T) {
	tb := newTable(t, 1, 900, false)
	host := tb.host(lockstep.Match{})
	watcher, guest := tb.seat(near, names()), tb.seat(near)
	tb.reach(100)
	stalls := host.Status().Stalls
	watcher.frozen = true
	tb.reach(500)
	watcher.frozen = false
	tb.finish(guest, watcher)
	assert.Equal(t, stalls, host.Status().Stalls)
}

// A spectator does not stall the match, so the other seats' repeats never drain to make room.
func TestALongCommandIsNotCrowdedOutOfDatagrams(t *testing.T) {
	tb := newTable(t, 1, 1500, false)
	host := tb.host(lockstep.Match{}, names(strings.Split("abcdefgh", "")...), func(_ *node, c *lockstep.Config) {
		c.Input = func(int) []byte { return binary.LittleEndian.AppendUint64(nil, tb.random.Uint64()) }
	})
	watcher := tb.join(netsim.Link{Lag: 200 * ms, Loss: 0.3}, names())
	tb.until(func() bool { return watcher.Status().Tick > 0 })
	for tick := uint64(300); tick < 1400; tick += 100 {
		tb.reach(tick)
		require.NoError(t, host.Command(6+int(tick/100%2), memo{strings.Repeat("x", 890)}))
		assert.InDelta(t, tick, watcher.Status().Tick, 90)
	}
	tb.finish(watcher)
}

func TestAGuestThatKeepsDesyncingIsDropped(t *testing.T) {
	tb := newTable(t, 1, 1000, false)
	host := tb.host(lockstep.Match{Recover: true})
	guest := tb.join(near)
	guest.afterStep = func() { guest.state.Players[1].Health++ }
	tb.finish()
	assert.Len(t, guest.saw(lockstep.Recovered), 8)
	assert.Len(t, host.saw(lockstep.Desynced), 9)
	assert.ErrorContains(t, guest.Err(), "Players[1].Health")
}

func TestADesyncOnTheLastTickIsCaught(t *testing.T) {
	for _, fault := range []func(*arenaState){
		func(s *arenaState) { s.Players[0].Health++ },
		func(s *arenaState) { s.LastTick++ }, // so that the guest plays on
	} {
		tb := newTable(t, 1, 100, false)
		tb.host(lockstep.Match{})
		guest := tb.join(netsim.Link{Lag: 50 * ms})
		guest.at(100, func() { fault(&guest.state) })
		assert.Equal(t, uint64(100), tb.desync(guest).Tick)
		tb.finish()
	}
}

func TestALargeStateIsPacedBesideTheInputs(t *testing.T) {
	tb := newTable(t, 1, 500, false)
	host := tb.host(lockstep.Match{Seats: 3, StartWith: 2}, func(_ *node, c *lockstep.Config) { c.History = 32 })
	for range 1 << 15 {
		host.state.Ballast = append(host.state.Ballast, tb.random.Uint64())
	}
	early := tb.join(near)
	tb.reach(100)
	stalls, began := host.Status().Stalls, tb.network.Now()
	late := tb.join(near)
	tb.until(func() bool { return late.Status().Tick > 0 })
	assert.Greater(t, tb.network.Now().Sub(began), 10*frame)
	tb.finish(early, late)
	assert.Equal(t, stalls, host.Status().Stalls)
}

func TestCommandsAndMessages(t *testing.T) {
	tb := newTable(t, 1, 200, false)
	link := netsim.Link{Lag: 60 * ms, Loss: 0.3, Duplicate: 0.3}
	host := tb.host(lockstep.Match{}, idle, record)
	watcher, guest := tb.seat(link, names()), tb.seat(link, idle, rollback(8))
	want := newArena(t, 0, false)
	for i := range 20 {
		text := strings.Repeat(string(rune('a'+i)), 40*i)
		require.NoError(t, guest.Command(1, memo{text}))
		want.absorb(1, []byte(text))
	}
	require.NoError(t, guest.Send(chat{"hello", 0.5}))
	tb.reach(100)
	require.NoError(t, watcher.Send(chat{Text: "boo"}))
	tb.finish(guest, watcher)
	_, played := tb.verify(host)
	assert.Equal(t, want.state.Players[1].Sum, played.state.Players[1].Sum)
	hello, boo := said{1, chat{"hello", 0.5}}, said{lockstep.Spectator, chat{Text: "boo"}}
	assert.Equal(t, [][]said{{hello, boo}, {hello}, {boo}}, [][]said{host.chat, watcher.chat, guest.chat})

	assert.ErrorContains(t, guest.Command(0, memo{}), "seat 0 is not played on this machine")
	assert.ErrorContains(t, guest.Command(1, chat{}), "chat was not registered with OnCommand")
	assert.ErrorContains(t, guest.Send(nil), "not registered with OnMessage")
	assert.ErrorContains(t, guest.Command(1, memo{strings.Repeat("x", 900)}), "takes 903 bytes, over 900")
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(b []byte) (int, error) {
	if d.room -= len(b); d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(b), nil
}

func TestAFullDiskDoesNotEndTheMatch(t *testing.T) {
	tb := newTable(t, 1, 600, false)
	n := tb.offline(lockstep.Match{}, func(_ *node, c *lockstep.Config) { c.Record = &fullDisk{2000} })
	tb.until(n.ended)
	assert.NoError(t, n.Err())
	assert.Equal(t, uint64(600), n.state.Tick)
	assert.ErrorIs(t, n.Close(), io.ErrShortWrite)
}

func TestBadConfigurationIsNamed(t *testing.T) {
	type match = lockstep.Match
	type config = lockstep.Config
	for want, spoil := range map[string]func(*match, *config){
		"Config.Sim is missing":            func(_ *match, c *config) { c.Sim = nil },
		"Config.Game has no name":          func(_ *match, c *config) { c.Game.Name = "" },
		"Match.Seats is 9, outside 1 to 8": func(m *match, _ *config) { m.Seats = 9 },
		"Match.TickRate is -1":             func(m *match, _ *config) { m.TickRate = -1 },
		"Match.StartWith is 3":             func(m *match, _ *config) { m.StartWith = 3 },
		"number of players is 2":           func(m *match, c *config) { m.Seats, c.Players = 1, []string{"a", "b"} },
		"not printable":                    func(_ *match, c *config) { c.Players = []string{"\x1b[2J"} },
		"Config.History is 10":             func(_ *match, c *config) { c.Rollback, c.History = 8, 10 },
		"SyncTest is for offline":          func(_ *match, c *config) { c.SyncTest = 2 },
	} {
		m, c := match{}, config{Game: testGame, Sim: newArena(t, 1, false)}
		spoil(&m, &c)
		_, err := lockstep.Host(netsim.New(1), m, c)
		assert.ErrorContains(t, err, want)
	}

	tb := newTable(t, 1, 10, false)
	n := tb.offline(match{}, func(_ *node, c *config) { c.Input = func(int) []byte { return make([]byte, 64) } })
	tb.until(n.ended)
	assert.EqualError(t, n.Err(), "Config.Input gave 64 bytes, over 63")
}
