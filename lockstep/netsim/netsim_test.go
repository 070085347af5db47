package netsim_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
)

const ms = time.Millisecond

func Example() {
	network := netsim.New(1)
	guest := network.Dial(netsim.Link{Lag: 50 * time.Millisecond})
	host := network.Accept()
	guest.SendDatagram([]byte("ping"))
	for range 2 {
		network.Advance(30 * time.Millisecond)
		packet, _ := host.Receive()
		fmt.Printf("%q\n", packet.Data)
	}
	// Output:
	// ""
	// "ping"
}

type arrival struct {
	number int
	took   time.Duration
}

// carry sends numbered packets, one a millisecond, and returns what arrives.
func carry(seed uint64, link netsim.Link, count int, send func(lockstep.Conn, []byte)) (arrivals []arrival) {
	network := netsim.New(seed)
	from, to := network.Dial(link), network.Accept()
	for now := range count + 5000 {
		if now < count {
			send(from, binary.LittleEndian.AppendUint32(nil, uint32(now)))
		}
		for packet, _ := to.Receive(); packet.Data != nil; packet, _ = to.Receive() {
			number := int(binary.LittleEndian.Uint32(packet.Data))
			arrivals = append(arrivals, arrival{number, time.Duration(now-number) * ms})
		}
		network.Advance(ms)
	}
	return arrivals
}

func TestDatagramsSufferWhatTheLinkSays(t *testing.T) {
	const count = 20_000
	link := netsim.Link{Lag: 100 * ms, Jitter: 10 * ms, Loss: 0.3, Duplicate: 0.1, Reorder: 0.2}
	arrivals := carry(1, link, count, lockstep.Conn.SendDatagram)
	seen, held := map[int]bool{}, 0
	for _, a := range arrivals {
		require.InDelta(t, 125*ms, a.took, float64(35*ms))
		if seen[a.number] = true; a.took > 110*ms {
			held++
		}
	}
	assert.InDelta(t, 0.7*count, len(seen), 250)
	assert.InDelta(t, 0.07*count, len(arrivals)-len(seen), 150)
	assert.InDelta(t, 0.2*0.8*0.77*count, held, 200, "four in five of those held back pass the jitter's range")
	assert.Equal(t, arrivals, carry(1, link, count, lockstep.Conn.SendDatagram))
	assert.NotEqual(t, arrivals, carry(2, link, count, lockstep.Conn.SendDatagram))
}

func TestReliablePacketsArriveOnceAndInOrder(t *testing.T) {
	link := netsim.Link{Lag: 50 * ms, Jitter: 20 * ms, Loss: 0.3, Duplicate: 0.5, Reorder: 0.5}
	arrivals := carry(1, link, 500, func(c lockstep.Conn, data []byte) { require.True(t, c.Send(data)) })
	require.Len(t, arrivals, 500)
	for i, a := range arrivals {
		require.Equal(t, i, a.number)
	}
	assert.Greater(t, arrivals[499].took, 150*ms, "losses hold up what follows")
}

func TestClosingIsSeenAfterTheLastPacket(t *testing.T) {
	network := netsim.New(1)
	guest, host := network.Dial(netsim.Link{Lag: ms}), network.Accept()
	guest.Send([]byte("bye"))
	require.NoError(t, guest.Close())
	_, err := host.Receive()
	require.NoError(t, err)
	network.Advance(ms)
	packet, _ := host.Receive()
	assert.Equal(t, lockstep.Packet{Data: []byte("bye"), Reliable: true}, packet)
	_, err = host.Receive()
	assert.ErrorIs(t, err, io.EOF)
}

func TestABadLinkIsNamed(t *testing.T) {
	assert.ErrorContains(t, netsim.Link{Loss: 30}.Check(), "loss is 30")
	assert.ErrorContains(t, netsim.Link{Reorder: math.NaN()}.Check(), "reordering is NaN")
	assert.ErrorContains(t, netsim.Link{Lag: -ms}.Check(), "lag is -1ms")
	assert.Panics(t, func() { netsim.New(1).Dial(netsim.Link{Duplicate: 2}) })
}

func TestAConditionedSocketSpoilsBothDirections(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("wasm has no UDP")
	}
	listen := func() net.PacketConn {
		socket, err := net.ListenPacket("udp", "127.0.0.1:0")
		require.NoError(t, err)
		require.NoError(t, socket.SetDeadline(time.Now().Add(time.Minute)))
		return socket
	}
	plain, buffer := listen(), make([]byte, 10)
	spoilt, err := netsim.Condition(listen(), netsim.Link{Lag: 30 * ms, Duplicate: 1})
	require.NoError(t, err)
	for _, pair := range [][2]net.PacketConn{{plain, spoilt}, {spoilt, plain}} {
		began := time.Now()
		_, err := pair[0].WriteTo([]byte("hi"), pair[1].LocalAddr())
		require.NoError(t, err)
		for range 2 {
			n, from, err := pair[1].ReadFrom(buffer)
			require.NoError(t, err)
			assert.Equal(t, "hi from "+pair[0].LocalAddr().String(), string(buffer[:n])+" from "+from.String())
		}
		assert.GreaterOrEqual(t, time.Since(began), 30*ms)
	}

	time.AfterFunc(10*ms, func() { assert.NoError(t, spoilt.SetDeadline(time.Now())) })
	_, _, err = spoilt.ReadFrom(buffer)
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded)

	_, err = spoilt.WriteTo([]byte("last"), plain.LocalAddr())
	require.NoError(t, err)
	require.NoError(t, spoilt.Close())
	n, _, err := plain.ReadFrom(buffer)
	require.NoError(t, err)
	assert.Equal(t, "last", string(buffer[:n]))
	assert.NoError(t, plain.Close())
}
