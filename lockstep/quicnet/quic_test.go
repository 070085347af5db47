//go:build !wasm

package quicnet

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"log"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
)

const patience = time.Minute

func Example() {
	listener, err := Listen("127.0.0.1:0", Options{}) // for lockstep.Host
	if err != nil {
		log.Fatal(err)
	}
	conn, err := Dial(context.Background(), listener.Code(), Options{}) // for lockstep.Join
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(listener.Code()), conn.Close(), listener.Close())
	// Output: 48 <nil> <nil>
}

// listen also checks that no goroutine outlives the test's listener and connections.
func listen(t testing.TB) *Listener {
	l, err := Listen("127.0.0.1:0", Options{})
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, l.Close())
		assert.EventuallyWithT(t, func(c *assert.CollectT) {
			stacks := make([]byte, 1<<20)
			for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
				if !strings.Contains(stack, "_test.go") {
					assert.NotRegexp(c, "quic-go|quicnet|netsim|crypto/tls", stack)
				}
			}
		}, 5*time.Second, 5*time.Millisecond)
	})
	return l
}

func connect(t testing.TB, l *Listener, joinCode string, link netsim.Link) (guest, host lockstep.Conn) {
	guest, err := Dial(t.Context(), joinCode, Options{Link: link})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, guest.Close()) })
	require.Eventually(t, func() bool { host = l.Accept(); return host != nil }, patience, time.Millisecond)
	return guest, host
}

func next(t testing.TB, c lockstep.Conn) (packet lockstep.Packet, err error) {
	require.Eventually(t, func() bool {
		packet, err = c.Receive()
		return packet.Data != nil || err != nil
	}, patience, time.Millisecond)
	return packet, err
}

func TestEverythingSentBeforeCloseArrives(t *testing.T) {
	l := listen(t)
	guest, host := connect(t, l, l.Code(), netsim.Link{Lag: 2 * time.Millisecond, Loss: 0.05, Duplicate: 0.1})
	var sent [][]byte
	for i, size := range []int{1, lockstep.MaxPacketBytes, 300, 2} {
		sent = append(sent, bytes.Repeat([]byte{byte(i)}, size))
		require.True(t, host.Send(sent[i]))
	}
	require.NoError(t, host.Close())
	for _, data := range sent {
		packet, err := next(t, guest)
		require.NoError(t, err)
		assert.Equal(t, lockstep.Packet{Data: data, Reliable: true}, packet)
	}
	_, err := next(t, guest)
	assert.EqualError(t, err, "the peer closed it")
}

func TestTheNewestDatagramAlwaysLeaves(t *testing.T) {
	l := listen(t)
	guest, host := connect(t, l, l.Code(), netsim.Link{})
	data := make([]byte, lockstep.MaxDatagramBytes)
	for _, pair := range [][2]lockstep.Conn{{guest, host}, {host, guest}} {
		for round := range byte(5) {
			for i := range byte(200) {
				data[0], data[1] = round, i
				pair[0].SendDatagram(data)
			}
			for packet := (lockstep.Packet{}); !bytes.Equal(packet.Data, data); {
				var err error
				packet, err = next(t, pair[1])
				require.NoError(t, err)
			}
		}
	}
}

func TestAPeerThatDoesNotReadHoldsUpOnlyABoundedQueue(t *testing.T) {
	l := listen(t)
	guest, host := connect(t, l, l.Code(), netsim.Link{})
	accepted := 0
	for refusals := 0; refusals < 100 && accepted < 1000; {
		if host.Send(make([]byte, lockstep.MaxPacketBytes)) {
			accepted++
		} else {
			refusals++
			time.Sleep(time.Millisecond)
		}
	}
	assert.Less(t, accepted, 200) // two queues of 64, and a window of 1 MiB
	assert.NoError(t, guest.Close())
}

func TestOnlyTheWholeCodeGetsIn(t *testing.T) {
	l := listen(t)
	assert.Equal(t, []netip.AddrPort{l.Addr()}, l.code.addresses)
	assert.Equal(t, "127.0.0.1", l.Addr().Addr().String())
	wrongSecret, wrongKey := l.code, l.code
	wrongSecret.secret[7]++
	wrongKey.pin[11]++
	for reason, c := range map[string]code{"does not know its secret": wrongSecret, "has another key": wrongKey} {
		_, err := Dial(t.Context(), c.String(), Options{})
		assert.ErrorIs(t, err, ErrBadCode)
		assert.ErrorContains(t, err, reason)
	}
	assert.Nil(t, l.Accept())
}

func TestAnAddressThatDoesNotAnswer(t *testing.T) {
	l := listen(t)
	mute, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer func() { assert.NoError(t, mute.Close()) }()
	c := l.code
	c.addresses = []netip.AddrPort{mute.LocalAddr().(*net.UDPAddr).AddrPort()}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = Dial(ctx, c.String(), Options{})
	assert.ErrorIs(t, err, context.DeadlineExceeded)

	c.addresses = append(c.addresses, l.Addr())
	connect(t, l, c.String(), netsim.Link{})
}

func TestAnOversizedPacketEndsTheConnection(t *testing.T) {
	l := listen(t)
	guest, host := connect(t, l, l.Code(), netsim.Link{})
	guest.Send(make([]byte, lockstep.MaxPacketBytes+1))
	for _, c := range []lockstep.Conn{host, guest} {
		_, err := next(t, c)
		assert.ErrorContains(t, err, "a packet has 16385 bytes")
	}
}

func TestClosingTheListenerEndsConnectionsNeverAccepted(t *testing.T) {
	l := listen(t)
	guest, err := Dial(t.Context(), l.Code(), Options{})
	require.NoError(t, err)
	require.NoError(t, l.Close())
	_, err = next(t, guest)
	assert.Error(t, err)
	assert.NoError(t, guest.Close())
}

// BenchmarkDatagramAge sends 60 datagrams a second at 30% loss and a 400 ms round trip. An age of 200 ms is the link's own.
func BenchmarkDatagramAge(b *testing.B) {
	for _, size := range []int{24, 200} {
		b.Run(fmt.Sprint(size, "B"), func(b *testing.B) {
			l := listen(b)
			guest, host := connect(b, l, l.Code(), netsim.Link{Lag: 200 * time.Millisecond, Loss: 0.3})
			began, data := time.Now(), make([]byte, size)
			var ages []time.Duration
			for range time.Tick(time.Second / 60) {
				binary.LittleEndian.PutUint64(data, uint64(time.Since(began)))
				host.SendDatagram(data)
				for packet, _ := guest.Receive(); packet.Data != nil; packet, _ = guest.Receive() {
					ages = append(ages, time.Since(began)-time.Duration(binary.LittleEndian.Uint64(packet.Data)))
				}
				if len(ages) >= 200 {
					break
				}
			}
			slices.Sort(ages)
			b.ReportMetric(float64(ages[len(ages)/2].Milliseconds()), "ms-median")
			b.ReportMetric(float64(ages[len(ages)*95/100].Milliseconds()), "ms-p95")
			b.ReportMetric(float64(len(ages))/time.Since(began).Seconds(), "arrivals/s")
		})
	}
}
