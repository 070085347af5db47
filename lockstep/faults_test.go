package lockstep_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/geom"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
	"github.com/carom/carom/replay"
)

// Each test here is modelled on a fault that users have reported in another netcode library.

func inBothModes(t *testing.T, test func(t *testing.T, mode option)) {
	t.Run("strict", func(t *testing.T) { test(t, rollback(0)) })
	t.Run("rollback", func(t *testing.T) { test(t, rollback(12)) })
}

func TestPredictionRaisesNoFalseAlarm(t *testing.T) {
	tb := newTable(t, 25, 10_000, !testing.Short())
	host := tb.host(lockstep.Match{}, delay(lockstep.None), rollback(12))
	guest := tb.join(netsim.Link{Lag: 150 * ms}, delay(lockstep.None), rollback(12))
	tb.finish(guest)
	assert.Empty(t, append(host.saw(lockstep.Desynced), guest.saw(lockstep.Desynced)...))
	assert.Greater(t, guest.Status().Rollbacks, uint64(9000))
}

func TestOneRawUnitIsReportedWithItsTickBodyAndField(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode option) {
		tb := newTable(t, 26, 1000, true)
		reports := func(_ *node, c *lockstep.Config) { c.Reports = t.TempDir() }
		host := tb.host(lockstep.Match{}, delay(lockstep.None), mode, reports)
		guest := tb.join(netsim.Link{Lag: 150 * ms}, delay(lockstep.None), mode, reports)
		guest.at(500, func() { guest.nudge(t, guest.state.Drone) })
		for _, n := range []*node{host, guest} {
			d := tb.desync(n)
			assert.Equal(t, uint64(500), d.Tick)
			const field = "body 10 velocity.y" // The drone is the tenth body made.
			require.Equal(t, []replay.Difference{{Name: field, A: "1", B: "1.0000152588"}}, d.Differences)

			text, err := os.ReadFile(filepath.Join(d.Folder, "report.txt"))
			require.NoError(t, err)
			assert.Contains(t, string(text), "tick 500 between the host and player1: "+d.Differences[0].String())
			for name, side := range map[string]lockstep.Side{"a.state": d.A, "b.state": d.B} {
				state, err := os.ReadFile(filepath.Join(d.Folder, name))
				require.NoError(t, err)
				kept := newArena(t, 0, true)
				require.NoError(t, kept.Decode(state))
				assert.Equal(t, uint64(500), kept.state.Tick)
				assert.Equal(t, side.Hash, kept.Hash())
			}
		}
		tb.until(guest.ended)
		assert.Equal(t, tb.desync(guest), guest.Err())
		tb.finish()
	})
}

func TestADesyncThatHealsItselfIsStillReported(t *testing.T) {
	for tick := uint64(100); tick < 108; tick++ {
		tb := newTable(t, tick, 200, false)
		host := tb.host(lockstep.Match{Seats: 3})
		tb.seat(netsim.Link{Lag: 30 * ms})
		guest := tb.seat(netsim.Link{Lag: 30 * ms})
		guest.afterStep = func() {
			guest.state.Players[2].Health += map[uint64]int32{tick: -1, tick + 1: 1}[guest.state.Tick]
		}
		want := fmt.Sprintf("desync at tick %d between the host and player2: Players[2].Health: 100 against 99", tick)
		assert.EqualError(t, tb.desync(host), want)
		assert.EqualError(t, tb.desync(guest), want)
		tb.finish(tb.nodes[1])
	}
}

func TestDelayNeedCoverOnlyOneWay(t *testing.T) {
	for seed := range uint64(10) { // Each seed has the machines' frames at other moments.
		tb := newTable(t, seed, 3660, false)
		host := tb.host(lockstep.Match{}, delay(4))
		guest := tb.join(netsim.Link{Lag: 50 * ms}, delay(4))
		tb.reach(60)
		stalls := func() uint64 { return host.Status().Stalls + guest.Status().Stalls }
		atStart, began := stalls(), tb.network.Now()
		tb.reach(3660)
		assert.InDelta(t, 60, tb.network.Now().Sub(began).Seconds(), 0.05)
		tb.finish(guest)
		assert.Equal(t, atStart, stalls(), "seed %d", seed)
	}
}

func TestLossDuplicatesAndReorderingEndOnEqualHashes(t *testing.T) {
	tb := newTable(t, 27, 3600, true)
	tb.host(lockstep.Match{}, delay(4))
	tb.finish(tb.join(netsim.Link{Lag: 50 * ms, Loss: 0.1, Duplicate: 0.1, Reorder: 0.1}, delay(4)))
}

func TestClocksAreKeptInStep(t *testing.T) {
	for fast := range 2 {
		tb := newTable(t, 28, 37_000, false)
		host := tb.host(lockstep.Match{}, delay(lockstep.None), rollback(16))
		guest := tb.join(netsim.Link{Lag: 50 * ms}, delay(lockstep.None), rollback(16))
		tb.nodes[fast].skew = 0.01
		// offset is how far the guest is ahead at this moment, in ticks.
		offset := func() float64 {
			position := func(n *node) float64 {
				return float64(n.Status().Tick) + n.Status().Fraction - float64(n.nextFrame.Sub(tb.network.Now()))/float64(frame)
			}
			return position(guest) - position(host)
		}
		tb.reach(10)
		tb.nodes[fast].offset = 6 * frame
		tb.wait(2 * frame)
		require.Greater(t, math.Abs(offset()), 5.0)
		tb.wait(10 * time.Second)
		worst := 0.0
		for end := tb.network.Now().Add(10 * time.Minute); tb.network.Now().Before(end) && !host.over() && !guest.over(); tb.step() {
			worst = max(worst, math.Abs(offset()))
		}
		assert.LessOrEqual(t, worst, 1.0)
		tb.finish(guest)
	}
}

// In a star only the host hears a guest directly, so the guest B that has heard less of C is cut off for a while.
func TestEveryoneAgreesWhenAPlayerLeft(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode option) {
		tb := newTable(t, 29, 300, true)
		link := netsim.Link{Lag: 20 * ms}
		host := tb.host(lockstep.Match{Seats: 3}, mode, delay(6))
		b, watcher := tb.seat(link, mode, delay(6)), tb.seat(link, names())
		sent := uint64(0)
		c := tb.seat(link, mode, delay(6), func(_ *node, c *lockstep.Config) {
			c.Input = func(int) []byte { sent++; return []byte{byte(sent), 0} }
		})
		tb.until(func() bool { return sent >= 101 })
		tb.wait(link.Lag + frame)
		b.conn.SetLink(netsim.Link{Loss: 1})
		tb.until(func() bool { return sent >= 106 })
		c.frozen = true
		tb.wait(time.Second)
		b.conn.SetLink(link)
		tb.finish(b, watcher)
		for _, n := range []*node{host, b, watcher} {
			assert.Equal(t, []lockstep.Event{{Kind: lockstep.Left, Tick: sent + 1, Seat: 2, Name: "player3"}}, n.saw(lockstep.Left))
		}
		assert.ErrorContains(t, host.saw(lockstep.Disconnected)[0].Err, "silent for 10s")
	})
}

func TestAPlayerWhoLeavesAtTickZeroNeverJoins(t *testing.T) {
	for _, loaded := range []bool{false, true} {
		tb := newTable(t, 29, 100, true)
		link := netsim.Link{Lag: 50 * ms}
		host := tb.host(lockstep.Match{Seats: 3})
		b, watcher, c := tb.seat(link), tb.seat(link, names()), tb.join(link)
		tb.until(func() bool { return host.Status().Phase == lockstep.Playing || !loaded && host.Seats()[2].Connected })
		c.frozen = true
		tb.finish(b, watcher)
		for _, n := range []*node{host, b, watcher} {
			assert.Len(t, n.saw(lockstep.Joined), 2)
			assert.Empty(t, n.saw(lockstep.Left))
		}
	}
}

func TestCutRestartAndLateSpectator(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode option) {
		tb := newTable(t, 30, 3300, true)
		link := netsim.Link{Lag: 40 * ms, Loss: 0.05}
		host := tb.host(lockstep.Match{}, mode)
		first := tb.join(link, mode)
		tb.reach(600)
		first.conn.SetLink(netsim.Link{Loss: 1})
		tb.wait(2 * time.Second)
		first.conn.SetLink(link)
		tb.reach(1200)
		require.Empty(t, host.saw(lockstep.Left))

		first.frozen = true
		second := tb.join(link, mode, token(first.Token()), record)
		tb.reach(3000)
		watcher := tb.join(link, names(), record)
		tb.finish(second, watcher)
		require.Len(t, host.saw(lockstep.Joined), 3)
		assert.Equal(t, 1, host.saw(lockstep.Joined)[2].Seat)
		assert.Less(t, host.saw(lockstep.Joined)[2].Tick, uint64(1300))
		for from, n := range map[uint64]*node{1200: second, 3000: watcher} {
			header, err := replay.ReadHeader(bytes.NewReader(n.replay.Bytes()))
			require.NoError(t, err)
			assert.InDelta(t, from, header.StartTick, 30)
			result, _ := tb.verify(n)
			assert.Equal(t, replay.Result{Tick: 3300, Hash: host.Hash()}, result)
		}
	})
}

// duel has seat 1 shoot at seat 0 on tick 100. If seat 0 dodges, it does so by a push from tick 96 on.
func duel(t *testing.T, lag time.Duration, mode option, dodge bool) (host, guest *node) {
	tb := newTable(t, 31, 130, true)
	script := func(n *node, c *lockstep.Config) {
		tick := 0
		c.Input = func(seat int) []byte {
			if tick++; seat == 1 && tick == 100 {
				require.NoError(t, n.Command(seat, fire{geom.V(-24, 0, 0)}))
			}
			if seat == 0 && dodge && tick >= 96 {
				return []byte("jump")
			}
			return nil
		}
		n.afterStep = func() {
			if p := n.state.Players[0]; p.Sum != 0 && n.state.Tick == 97 {
				require.NoError(t, n.world.SetVelocity(p.Ball, geom.V(0, 0, 30)))
			}
		}
	}
	host = tb.host(lockstep.Match{}, delay(lockstep.None), mode, script)
	guest = tb.join(netsim.Link{Lag: lag}, delay(lockstep.None), mode, script)
	tb.finish(guest)
	return host, guest
}

func TestALateShotEndsWhereAPromptOneDoes(t *testing.T) {
	prompt, _ := duel(t, 0, rollback(0), false)
	require.Len(t, prompt.effects[lockstep.Confirmed], 1)
	hits := prompt.effects[lockstep.Confirmed]

	host, guest := duel(t, 6*frame, rollback(12), false)
	assert.Equal(t, prompt.Hash(), host.Hash())
	assert.Positive(t, host.Status().Rollbacks)
	assert.Equal(t, [3][]hit{hits, hits, nil}, host.effects)
	assert.Equal(t, [3][]hit{hits, hits, nil}, guest.effects)

	host, guest = duel(t, 8*frame, rollback(12), true)
	assert.Equal(t, [3][]hit{}, host.effects)
	assert.Equal(t, [3][]hit{hits, nil, hits}, guest.effects, "the shooter saw a hit that the dodge undid")
}

func TestANetworkMatchReplays(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode option) {
		tb := newTable(t, 32, 3600, true)
		host := tb.host(lockstep.Match{}, delay(3), mode, record, shooting(tb))
		guest := tb.join(netsim.Link{Lag: 70 * ms, Jitter: 40 * ms}, delay(3), mode, record, shooting(tb))
		tb.finish(guest)
		require.NotEmpty(t, host.effects[lockstep.Confirmed])
		for _, n := range []*node{host, guest, guest} {
			result, played := tb.verify(n)
			assert.Equal(t, replay.Result{Tick: 3600, Hash: host.Hash()}, result)
			assert.Equal(t, host.effects[lockstep.Confirmed], played.effects[lockstep.Confirmed])
		}
		assert.True(t, bytes.Equal(host.replay.Bytes(), guest.replay.Bytes()), "predictions leave no trace in a replay")

		later := testGame
		later.Revision++
		_, err := replay.Verify(bytes.NewReader(host.replay.Bytes()), later, newArena(t, 0, true))
		assert.ErrorContains(t, err, "simulation revision")

		host.replay.Truncate(host.replay.Len() / 2)
		result, _ := tb.verify(host)
		assert.True(t, result.Cut)
		assert.InDelta(t, 1800, result.Tick, 600)
	})
}

func TestRecordingStepsNothingAgain(t *testing.T) {
	steps := func(options ...option) (count int) {
		tb := newTable(t, 1, 200, false)
		tb.host(lockstep.Match{}, delay(lockstep.None), rollback(8))
		guest := tb.join(near, append(options, delay(lockstep.None), rollback(8))...)
		guest.afterStep = func() { count++ }
		tb.finish(guest)
		require.Positive(t, guest.Status().Rollbacks)
		return count
	}
	assert.Equal(t, steps(), steps(record))
}
