package lockstep_test

import (
	"bytes"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/geom"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
	"github.com/carom/carom/replay"
)

var matches = flag.Uint64("matches", 28, "how many seeded matches TestSeededMatches plays")

// shooting holds each input for a while, as a person does, and now and then fires or sends a long command.
func shooting(tb *table) option {
	return func(n *node, c *lockstep.Config) {
		change, held, restless := c.Input, []byte(nil), 1+tb.random.IntN(12)
		c.Input = func(seat int) []byte {
			if tb.random.IntN(restless) == 0 {
				held = change(seat)
			}
			if tb.random.IntN(15) == 0 {
				aim := geom.V(tb.random.IntN(2)*60-30, 0, tb.random.IntN(21)-10)
				require.NoError(tb.t, n.Command(seat, fire{aim}))
			}
			if tb.random.IntN(200) == 0 {
				require.NoError(tb.t, n.Command(seat, memo{string(make([]byte, tb.random.IntN(890)))}))
			}
			return held
		}
	}
}

func TestSeededMatches(t *testing.T) {
	count := *matches
	if testing.Short() {
		count = min(count, 4)
	}
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			playSeeded(t, seed)
		})
	}
}

// playSeeded plays a match with a cut, a crash and rejoin, a late spectator and, for half the seeds, a desync.
func playSeeded(t *testing.T, seed uint64) {
	const ticks = 900
	tb := newTable(t, seed, ticks, true)
	random, players := tb.random, 2+int(seed%7)
	links := map[*node]netsim.Link{}
	machine := func(n *node, c *lockstep.Config) {
		shooting(tb)(n, c)
		record(n, c)
		n.skew, c.Rollback = random.Float64()*0.02-0.01, int(seed/7%2)*(2+random.IntN(11))
	}
	join := func(options ...option) *node {
		link := netsim.Link{Lag: 200 * ms, Loss: 0.3}
		if random.IntN(4) > 0 {
			link = netsim.Link{Lag: time.Duration(random.IntN(201)) * ms, Loss: float64(random.IntN(7)) * 0.05}
		}
		link.Jitter, link.Duplicate, link.Reorder = link.Lag/10, random.Float64()/10, random.Float64()/5
		n := tb.join(link, append([]option{machine}, options...)...)
		links[n] = link
		return n
	}

	host := tb.host(lockstep.Match{Seats: players, Recover: true}, machine)
	var guests []*node
	for range players - 1 {
		guests = append(guests, join())
	}

	tb.reach(30 + random.Uint64N(60))
	cut := guests[random.IntN(len(guests))]
	cut.conn.SetLink(netsim.Link{Loss: 1})
	tb.wait(time.Duration(random.IntN(3000)) * ms)
	cut.conn.SetLink(links[cut])

	var faulty *node
	faultTick := 150 + random.Uint64N(60)
	if seed/14%2 == 1 {
		faulty = guests[random.IntN(len(guests))]
		faulty.at(faultTick, func() {
			if seed%2 == 0 {
				faulty.nudge(t, faulty.state.Crates[0])
			} else {
				faulty.state.Players[1].Health++
			}
		})
		for _, n := range []*node{host, faulty} {
			d := tb.desync(n)
			require.Equal(t, faultTick, d.Tick)
			require.NotEmpty(t, d.Differences)
			assert.True(t, slices.ContainsFunc(d.Differences, func(d replay.Difference) bool {
				return d.Name == "Players[1].Health" || seed%2 == 0 && strings.HasSuffix(strings.ToLower(d.Name), "velocity.y")
			}), "%v", d.Differences)
		}
		tb.until(func() bool { return len(faulty.saw(lockstep.Recovered)) > 0 })
	}

	tb.reach(250 + random.Uint64N(60))
	steady := slices.Clone(guests)
	crashed := random.IntN(len(guests))
	old := guests[crashed]
	old.frozen = true
	tb.wait(time.Duration(random.IntN(12)) * time.Second / 4)
	guests[crashed] = join(token(old.Token()))
	guests = append(guests, join(names()))
	tb.finish(guests...)

	assert.Equal(t, old.LocalSeats(), guests[crashed].LocalSeats())
	assert.Len(t, host.saw(lockstep.Disconnected), 1, tb.describe())
	assert.Len(t, host.saw(lockstep.Joined), players+1, tb.describe())
	for _, n := range tb.nodes {
		alarms := 0
		if faulty != nil && (n == host || n == faulty) {
			alarms = 1
		}
		assert.Len(t, n.saw(lockstep.Desynced), alarms)
		if !n.frozen {
			assert.ElementsMatch(t, n.effects[lockstep.Predicted], slices.Concat(n.effects[lockstep.Confirmed], n.effects[lockstep.Cancelled]))
		}
		if slices.Contains(steady, n) && n != old && n != faulty {
			assert.Equal(t, host.effects[lockstep.Confirmed], n.effects[lockstep.Confirmed])
			assert.Equal(t, host.saw(lockstep.Left)[0].Tick, n.saw(lockstep.Left)[0].Tick)
		}
	}
	result, _ := tb.verify(host)
	assert.Equal(t, replay.Result{Tick: ticks, Hash: host.Hash()}, result)
	for _, n := range guests {
		if n == faulty {
			_, err := replay.Verify(bytes.NewReader(n.replay.Bytes()), testGame, newArena(t, 0, true))
			var mismatch *replay.MismatchError
			require.ErrorAs(t, err, &mismatch)
			assert.Equal(t, faultTick, mismatch.Tick)
		} else if !bytes.Equal(host.replay.Bytes(), n.replay.Bytes()) {
			played, _ := tb.verify(n)
			assert.Equal(t, result, played)
		}
	}
}
