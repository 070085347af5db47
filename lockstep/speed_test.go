package lockstep_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
)

// tally is a game that takes almost no time, so that what is left is the session's.
type tally struct {
	sum   uint64
	slots [lockstep.MaxHistory + 1]uint64
}

func (g *tally) Hash() uint64             { return g.sum }
func (g *tally) Encode(dst []byte) []byte { return binary.LittleEndian.AppendUint64(dst, g.sum) }
func (g *tally) Save(slot int)            { g.slots[slot] = g.sum }
func (g *tally) Restore(slot int) error   { g.sum = g.slots[slot]; return nil }

func (g *tally) Decode(data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, &g.sum)
	return err
}

func (g *tally) Step(inputs [][]byte) error {
	for _, input := range inputs {
		if in := lockstep.ReadInput(input); len(in.Data) > 0 {
			g.sum = g.sum*31 + uint64(in.Data[0])
		}
	}
	return nil
}

// pipe is one end of a connection with a lag of three frames, which allocates nothing and takes almost no time.
type pipe struct {
	lockstep.Conn // for reliable packets
	far           *pipe
	frame         *int
	ring          [8][]byte
}

func (p *pipe) SendDatagram(data []byte) {
	slot := &p.far.ring[(*p.frame+3)%len(p.ring)]
	*slot = append((*slot)[:0], data...)
}

func (p *pipe) Receive() (lockstep.Packet, error) {
	if slot := &p.ring[*p.frame%len(p.ring)]; len(*slot) > 0 {
		data := *slot
		*slot = data[:0]
		return lockstep.Packet{Data: data}, nil
	}
	return p.Conn.Receive()
}

// bench is a match at a round trip of 100 ms, with four bytes of input that change on every so many ticks.
type bench struct {
	network  *netsim.Network
	sessions []*lockstep.Session
	waiting  []lockstep.Conn
	frame    int
}

func (m *bench) Close() error { return nil }

func (m *bench) Accept() (conn lockstep.Conn) {
	if len(m.waiting) > 0 {
		conn, m.waiting = m.waiting[0], m.waiting[1:]
	}
	return conn
}

func newBench(t testing.TB, players, changeEvery, rollback int, loss float64) *bench {
	m := &bench{network: netsim.New(1)}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range players {
		input := make([]byte, 4)
		config := lockstep.Config{Game: testGame, Sim: &tally{}, Players: []string{"p"}, Rollback: rollback, Input: func(int) []byte {
			if random.IntN(changeEvery) == 0 {
				binary.LittleEndian.PutUint32(input, random.Uint32())
			}
			return input
		}}
		open := func() (*lockstep.Session, error) { return lockstep.Host(m, lockstep.Match{Seats: players}, config) }
		if i > 0 {
			open = func() (*lockstep.Session, error) { return lockstep.Join(m.dial(loss), config) }
		}
		s, err := open()
		require.NoError(t, err)
		m.sessions = append(m.sessions, s)
	}
	for range 600 {
		m.step()
	}
	return m
}

func (m *bench) dial(loss float64) lockstep.Conn {
	guest := m.network.Dial(netsim.Link{Lag: 50 * ms, Loss: loss})
	if loss > 0 {
		m.waiting = append(m.waiting, m.network.Accept())
		return guest
	}
	near, far := &pipe{Conn: guest, frame: &m.frame}, &pipe{Conn: m.network.Accept(), frame: &m.frame}
	near.far, far.far, m.waiting = far, near, append(m.waiting, far)
	return near
}

func (m *bench) step() {
	m.frame++
	m.network.Advance(frame)
	for _, s := range m.sessions {
		s.Update(m.network.Now())
	}
}

// payload returns the bytes a tick that a guest sends, and that it receives for each other player.
func (m *bench) payload(play func()) (up, down float64) {
	host, guest := m.sessions[0].Status(), m.sessions[1].Status()
	play()
	ticks, guests := float64(m.sessions[0].Status().Confirmed-host.Confirmed), float64(len(m.sessions)-1)
	return float64(m.sessions[1].Status().BytesSent-guest.BytesSent) / ticks,
		float64(m.sessions[0].Status().BytesSent-host.BytesSent) / ticks / guests / guests
}

func TestPayloadIsAtMost24BytesEvenForRandomInputs(t *testing.T) {
	for _, c := range []struct{ players, changeEvery int }{{2, 1}, {4, 1}, {8, 1}, {2, 10}, {8, 10}} {
		m := newBench(t, c.players, c.changeEvery, 0, 0)
		up, down := m.payload(func() {
			for range 20_000 {
				m.step()
			}
		})
		assert.LessOrEqual(t, max(up, down), 24.0, "%+v", c)
	}
}

func TestRepeatsOnALossyLinkAreFewYetHideTheLoss(t *testing.T) {
	m := newBench(t, 2, 1, 0, 0.1)
	before := m.sessions[1].Status().Stalls
	up, down := m.payload(func() {
		for range 3 * 3600 {
			m.step()
		}
	})
	assert.LessOrEqual(t, max(up, down), 48.0)
	assert.LessOrEqual(t, m.sessions[1].Status().Stalls-before, uint64(3))
}

func TestASteadySessionAllocatesNothing(t *testing.T) {
	for _, rollback := range []int{0, 8} {
		m := newBench(t, 4, 1, rollback, 0)
		before := m.sessions[1].Status().Confirmed
		assert.Zero(t, testing.AllocsPerRun(1, func() {
			for range 500 {
				m.step()
			}
		}))
		assert.InDelta(t, 1000, m.sessions[1].Status().Confirmed-before, 2)
	}
}

func BenchmarkPayload(b *testing.B) {
	for _, players := range []int{2, 8} {
		for _, changeEvery := range []int{10, 1} {
			for _, loss := range []float64{0, 0.1, 0.3} {
				b.Run(fmt.Sprintf("players=%d/changeEvery=%d/loss=%v", players, changeEvery, loss), func(b *testing.B) {
					m := newBench(b, players, changeEvery, 0, loss)
					before := m.sessions[1].Status()
					up, down := m.payload(func() {
						for b.Loop() {
							m.step()
						}
					})
					after := m.sessions[1].Status()
					b.ReportMetric(float64(after.Stalls-before.Stalls)*3600/float64(b.N), "stalls/minute")
					b.ReportMetric(100*float64(after.Confirmed-before.Confirmed)/float64(b.N), "%-of-full-speed")
					b.ReportMetric(up, "B/tick-up")
					b.ReportMetric(down, "B/player/tick-down")
				})
			}
		}
	}
}

func BenchmarkSessionWork(b *testing.B) {
	for _, players := range []int{2, 4, 8} {
		for _, changeEvery := range []int{10, 1} {
			for _, rollback := range []int{0, 8} {
				b.Run(fmt.Sprintf("players=%d/changeEvery=%d/rollback=%d", players, changeEvery, rollback), func(b *testing.B) {
					m := newBench(b, players, changeEvery, rollback, 0)
					var host, guests time.Duration
					for b.Loop() {
						m.frame++
						m.network.Advance(frame)
						began := time.Now()
						m.sessions[0].Update(m.network.Now())
						between := time.Now()
						for _, s := range m.sessions[1:] {
							s.Update(m.network.Now())
						}
						host, guests = host+between.Sub(began), guests+time.Since(between)
					}
					b.ReportMetric(float64(host)/float64(b.N), "ns/tick-host")
					b.ReportMetric(float64(guests)/float64(b.N*(players-1)), "ns/tick-guest")
				})
			}
		}
	}
}
