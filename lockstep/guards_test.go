package lockstep_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
)

// Bytes of the protocol, for packets that no session would send.
const (
	hello, snapshot, note, evidence = 1, 5, 7, 10
	lastPart, morePart              = 0, 1
)

// datagram lists three seats, from a guest that has confirmed nothing.
func datagram(seats ...[]byte) []byte {
	return slices.Concat(append([][]byte{{200, 1, 0, 7}}, seats...)...)
}

func TestAFaultyGuestIsDroppedWithAReasonAndTheRestPlayOn(t *testing.T) {
	nothing := []byte{0}
	// entries covers ticks 1 to 200, each of them this entry.
	entries := func(entry ...byte) []byte {
		one := append([]byte{byte(len(entry)<<2 | 2)}, entry...)
		return append([]byte{0xa5, 0x06, 0x90, 0x03}, bytes.Repeat(one, 200)...)
	}
	for reason, misbehave := range map[string]func(c *netsim.Conn){
		"malformed datagram: it ends too soon": func(c *netsim.Conn) { c.SendDatagram([]byte{1}) },
		"oversized datagram":                   func(c *netsim.Conn) { c.SendDatagram(make([]byte, 1101)) },
		"speaks for seat 1":                    func(c *netsim.Conn) { c.SendDatagram(datagram(nothing, entries(1), nothing)) },
		"wrongly marked":                       func(c *netsim.Conn) { c.SendDatagram(datagram(nothing, nothing, entries(3))) },
		"type that is not registered":          func(c *netsim.Conn) { c.SendDatagram(datagram(nothing, nothing, entries(1, 99))) },
		"state that it was never sent":         func(c *netsim.Conn) { c.SendDatagram([]byte{200, 9, 0}) },
		"kind 1: it was not expected":          func(c *netsim.Conn) { c.Send([]byte{lastPart, hello, 1}) },
		"kind 5: it was not expected":          func(c *netsim.Conn) { c.Send([]byte{lastPart, snapshot}) },
		"kind 10: it was not expected":         func(c *netsim.Conn) { c.Send([]byte{lastPart, evidence}) },
		"kind 7: it ends too soon":             func(c *netsim.Conn) { c.Send([]byte{lastPart, note, 0, 2, 50}) },
		"oversized message": func(c *netsim.Conn) {
			for range 5 {
				c.Send(bytes.Repeat([]byte{morePart}, 1000))
			}
		},
		"flooded": func(c *netsim.Conn) {
			for range 5000 {
				c.Send([]byte{lastPart, note, 0, 2, 0, 0, 0, 0, 0})
			}
		},
	} {
		t.Run(reason, func(t *testing.T) {
			tb := newTable(t, 1, 200, false)
			host := tb.host(lockstep.Match{Seats: 3})
			good, faulty := tb.seat(near), tb.seat(near)
			tb.reach(100)
			misbehave(faulty.conn)
			tb.finish(good)
			require.Len(t, host.saw(lockstep.Disconnected), 1)
			assert.ErrorContains(t, host.saw(lockstep.Disconnected)[0].Err, reason)
			assert.ErrorIs(t, faulty.Err(), lockstep.ErrDropped)
			assert.ErrorContains(t, faulty.Err(), reason)
			assert.Equal(t, 2, good.saw(lockstep.Left)[0].Seat)
		})
	}
}

func TestAMessageIsFromItsSendersSeatWhateverItSays(t *testing.T) {
	tb := newTable(t, 1, 50, false)
	host := tb.host(lockstep.Match{Seats: 3})
	other, guest := tb.seat(near), tb.seat(near)
	guest.conn.Send([]byte{lastPart, note, 1, 2, 0, 0, 0, 0, 0}) // from seat 0
	tb.finish(other, guest)
	assert.Equal(t, []said{{seat: 2}}, host.chat)
	assert.Equal(t, host.chat, other.chat)
}

func TestAGuestThatTalksButDoesNotPlayIsDropped(t *testing.T) {
	tb := newTable(t, 1, 200, false)
	host := tb.host(lockstep.Match{Seats: 3})
	good, idler := tb.seat(near), tb.seat(near)
	tb.reach(100)
	idler.frozen = true
	for range 11 {
		idler.conn.SendDatagram([]byte{0, 1, 0})
		tb.wait(time.Second)
	}
	tb.finish(good)
	assert.EqualError(t, host.saw(lockstep.Disconnected)[0].Err, "it held up the match for 10s")
}

func TestTheHandshakeHasADeadlineAndAVersion(t *testing.T) {
	tb := newTable(t, 1, 200, false)
	host := tb.host(lockstep.Match{})
	mute := tb.network.Dial(near)
	tb.network.Dial(near).Send([]byte{lastPart, hello, 2, 'a', 'n', 'y'})
	for range 31 {
		mute.SendDatagram([]byte{0})
		tb.wait(time.Second)
	}
	gone := host.saw(lockstep.Disconnected)
	require.Len(t, gone, 2)
	assert.EqualError(t, gone[0].Err, "the host has protocol version 1, and the guest has 2")
	assert.EqualError(t, gone[1].Err, "it took too long to say hello")
}

// garbler changes one packet that a guest sends or receives.
type garbler struct {
	lockstep.Conn
	sending, reliable bool
	countdown         int
	noise             []byte
	at                int
}

func (g *garbler) garble(data []byte, sending, reliable bool) []byte {
	if len(data) == 0 || sending != g.sending || reliable != g.reliable {
		return data
	}
	if g.countdown--; g.countdown != -1 {
		return data
	}
	data = slices.Clone(data)
	at := g.at % len(data)
	return append(data, g.noise[copy(data[at:], g.noise):]...)
}

func (g *garbler) SendDatagram(data []byte) { g.Conn.SendDatagram(g.garble(data, true, false)) }
func (g *garbler) Send(data []byte) bool    { return g.Conn.Send(g.garble(data, true, true)) }

func (g *garbler) Receive() (lockstep.Packet, error) {
	packet, err := g.Conn.Receive()
	packet.Data = g.garble(packet.Data, false, packet.Reliable)
	return packet, err
}

// Whatever passes between the host and one guest, nobody panics and the others finish on one hash.
// The guest also desyncs, so that every kind of message is sent.
func FuzzGarbledPacket(f *testing.F) {
	for i := range uint8(60) {
		f.Add(i%2 == 0, i%3 > 0, i/6+30*(1-min(i%3, 1)), i/2, []byte{i * 37, i})
	}
	f.Fuzz(func(t *testing.T, sending, reliable bool, countdown, at uint8, noise []byte) {
		tb := newTable(t, 1, 120, false)
		brief := func(_ *node, c *lockstep.Config) { c.Timeout = time.Second / 2 }
		tb.host(lockstep.Match{Seats: 3, StartWith: 2, Recover: true}, brief)
		good := tb.seat(near, rollback(4))
		odd, config := tb.prepare([]option{brief, rollback(4), shooting(tb), record})
		var err error
		odd.Session, err = lockstep.Join(&garbler{tb.network.Dial(near), sending, reliable, int(countdown), noise, int(at)}, config)
		require.NoError(t, err)
		require.NoError(t, odd.Send(chat{Text: "hi"}))
		odd.at(60, func() { odd.state.Players[0].Health++ })
		tb.finish(good)
		tb.until(odd.ended)
	})
}
