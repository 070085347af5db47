package lockstep_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
	"github.com/carom/carom/replay"
)

const (
	ms    = time.Millisecond
	frame = time.Second / 60
)

// table is one match on virtual time.
type table struct {
	t       testing.TB
	network *netsim.Network
	random  *rand.Rand
	ticks   uint64
	physics bool
	nodes   []*node // the host is first
}

// node is one machine, which updates once a frame by its own clock.
type node struct {
	*lockstep.Session
	*arena
	conn   *netsim.Conn
	replay bytes.Buffer
	events []lockstep.Event

	nextFrame time.Time
	offset    time.Duration
	skew      float64 // 0.01 is 1% fast
	frozen    bool    // it has crashed, or is hanging
}

type option func(*node, *lockstep.Config)

func delay(ticks int) option             { return func(_ *node, c *lockstep.Config) { c.Delay = ticks } }
func rollback(ticks int) option          { return func(_ *node, c *lockstep.Config) { c.Rollback = ticks } }
func token(text string) option           { return func(_ *node, c *lockstep.Config) { c.Token = text } }
func names(n ...string) option           { return func(_ *node, c *lockstep.Config) { c.Players = n } }
func record(n *node, c *lockstep.Config) { c.Record = &n.replay }
func idle(_ *node, c *lockstep.Config)   { c.Input = nil }

func newTable(t testing.TB, seed, ticks uint64, physics bool) *table {
	return &table{t: t, network: netsim.New(seed), random: rand.New(rand.NewPCG(seed, 1)), ticks: ticks, physics: physics}
}

// prepare makes a machine whose four bytes of input change at random on every tick.
func (tb *table) prepare(options []option) (*node, lockstep.Config) {
	n := &node{arena: newArena(tb.t, tb.ticks, tb.physics)}
	n.nextFrame = tb.network.Now().Add(time.Duration(tb.random.Int64N(int64(frame))))
	input := make([]byte, 4)
	config := lockstep.Config{Game: testGame, Sim: n.arena, Registry: &n.registry, Over: n.over, Reports: lockstep.NoReports,
		Players: []string{fmt.Sprint("player", len(tb.nodes))},
		Input: func(int) []byte {
			for i := range input {
				input[i] = byte(tb.random.Uint32())
			}
			return input
		}}
	for _, o := range options {
		o(n, &config)
	}
	tb.nodes = append(tb.nodes, n)
	return n, config
}

func (tb *table) host(match lockstep.Match, options ...option) *node {
	n, config := tb.prepare(options)
	var err error
	n.Session, err = lockstep.Host(tb.network, match, config)
	require.NoError(tb.t, err)
	return n
}

func (tb *table) join(link netsim.Link, options ...option) *node {
	n, config := tb.prepare(options)
	var err error
	n.conn = tb.network.Dial(link)
	n.Session, err = lockstep.Join(n.conn, config)
	require.NoError(tb.t, err)
	return n
}

// seat joins, and waits to be admitted, so that seats are given out in a known order.
func (tb *table) seat(link netsim.Link, options ...option) *node {
	n := tb.join(link, options...)
	tb.until(func() bool { return n.Status().Phase != lockstep.Connecting })
	return n
}

// step runs the next frame of whichever machine is due.
func (tb *table) step() {
	var next *node
	for _, n := range tb.nodes {
		if next == nil || n.nextFrame.Before(next.nextFrame) {
			next = n
		}
	}
	tb.network.Advance(next.nextFrame.Sub(tb.network.Now()))
	next.nextFrame = next.nextFrame.Add(time.Duration(float64(frame) / (1 + next.skew)))
	if !next.frozen {
		now := tb.network.Now()
		next.Update(now.Add(next.offset + time.Duration(float64(now.UnixNano())*next.skew)))
		next.events = append(next.events, next.Events()...)
	}
}

func (tb *table) until(done func() bool) {
	tb.t.Helper()
	limit := tb.network.Now().Add(2*time.Minute + 4*frame*time.Duration(tb.ticks))
	for !done() {
		if tb.step(); tb.network.Now().After(limit) {
			require.FailNow(tb.t, "the match is stuck", tb.describe())
		}
	}
}

func (tb *table) describe() (text string) {
	for i, n := range tb.nodes {
		text += fmt.Sprintf("machine %d: frozen %v, %+v, %v, %v\n", i, n.frozen, n.Status(), n.Err(), n.events)
	}
	return text
}

func (tb *table) wait(d time.Duration) {
	end := tb.network.Now().Add(d)
	tb.until(func() bool { return !tb.network.Now().Before(end) })
}

func (tb *table) reach(tick uint64) {
	tb.t.Helper()
	tb.until(func() bool { return tb.nodes[0].Status().Confirmed >= tick })
}

// finish plays to the end, and checks that the host and these guests got there on one hash.
func (tb *table) finish(guests ...*node) {
	tb.t.Helper()
	for _, n := range append(guests, tb.nodes[0]) {
		tb.until(n.ended)
		require.NoError(tb.t, n.Err(), tb.describe())
	}
	for _, n := range append(guests, tb.nodes[0]) {
		require.NoError(tb.t, n.Close())
		require.Equal(tb.t, tb.ticks, n.state.Tick)
		require.Equal(tb.t, tb.nodes[0].Hash(), n.Hash())
		assert.Equal(tb.t, n.Hash(), n.Status().Hash)
	}
}

// verify plays a machine's replay on a new game.
func (tb *table) verify(n *node) (replay.Result, *arena) {
	tb.t.Helper()
	fresh := newArena(tb.t, 0, tb.physics)
	result, err := replay.Verify(bytes.NewReader(n.replay.Bytes()), testGame, fresh)
	require.NoError(tb.t, err)
	return result, fresh
}

func (n *node) ended() bool { return n.Status().Phase == lockstep.Ended }

func (n *node) saw(kind lockstep.EventKind) (events []lockstep.Event) {
	for _, e := range n.events {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

// desync waits for a machine's first report.
func (tb *table) desync(n *node) (d *lockstep.Desync) {
	tb.t.Helper()
	tb.until(func() bool { return len(n.saw(lockstep.Desynced)) > 0 })
	require.ErrorAs(tb.t, n.saw(lockstep.Desynced)[0].Err, &d)
	return d
}
