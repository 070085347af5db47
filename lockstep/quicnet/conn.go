package quicnet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/carom/carom/lockstep"
)

// conn is a [lockstep.Conn]. Its one stream carries the reliable packets, each after two bytes of length.
type conn struct {
	quic   *quic.Conn
	stream *quic.Stream

	packetsOut, datagramOut chan []byte
	packetsIn, datagramsIn  chan []byte
	readErr                 error // set before packetsIn is closed

	closing   chan struct{}
	closeOnce sync.Once
}

// newConn starts the connection's goroutines in a group. They end when either side closes it.
func newConn(q *quic.Conn, stream *quic.Stream, group *sync.WaitGroup) *conn {
	c := &conn{quic: q, stream: stream, closing: make(chan struct{}),
		packetsOut: make(chan []byte, 64), datagramOut: make(chan []byte, 1),
		packetsIn: make(chan []byte, 64), datagramsIn: make(chan []byte, 256)}
	for _, work := range []func(){c.writePackets, c.writeDatagrams, c.readPackets, c.readDatagrams, c.linger} {
		group.Go(work)
	}
	return c
}

// displace adds to a queue that has one writer, dropping the oldest if it is full.
func displace(queue chan []byte, data []byte) {
	if len(queue) == cap(queue) {
		select {
		case <-queue:
		default:
		}
	}
	queue <- data
}

func (c *conn) SendDatagram(data []byte) { displace(c.datagramOut, slices.Clone(data)) }

func (c *conn) Send(data []byte) bool {
	if len(c.packetsOut) == cap(c.packetsOut) {
		return false
	}
	c.packetsOut <- append(binary.LittleEndian.AppendUint16(make([]byte, 0, 2+len(data)), uint16(len(data))), data...)
	return true
}

func (c *conn) Receive() (lockstep.Packet, error) {
	select {
	case data, open := <-c.packetsIn:
		if !open {
			return lockstep.Packet{}, c.readErr
		}
		return lockstep.Packet{Data: data, Reliable: true}, nil
	default:
	}
	select {
	case data := <-c.datagramsIn:
		return lockstep.Packet{Data: data}, nil
	default:
		return lockstep.Packet{}, nil
	}
}

func (c *conn) Close() error {
	c.closeOnce.Do(func() { close(c.closing) })
	return nil
}

// writeDatagrams hands quic-go one datagram at a time, so that what leaves next is always the newest.
func (c *conn) writeDatagrams() {
	departed, ended := c.quic.QlogTrace().(departures), c.quic.Context().Done()
	for {
		select {
		case data := <-c.datagramOut:
			if err := c.quic.SendDatagram(data); err != nil {
				_ = c.quic.CloseWithError(closedRefused, err.Error())
			}
		case <-ended:
			return
		}
		select {
		case <-departed:
		case <-ended:
			return
		}
	}
}

func (c *conn) readDatagrams() {
	for {
		data, err := c.quic.ReceiveDatagram(c.quic.Context())
		if err != nil {
			return
		}
		if len(data) > 0 {
			displace(c.datagramsIn, data)
		}
	}
}

// writePackets leaves failures to readPackets, which meets them too.
func (c *conn) writePackets() {
	for {
		select {
		case data := <-c.packetsOut:
			_, _ = c.stream.Write(data)
		case <-c.closing:
			if len(c.packetsOut) == 0 {
				_ = c.stream.Close()
				return
			}
		case <-c.quic.Context().Done():
			return
		}
	}
}

// readPackets closes the connection at the end of the peer's stream, which tells the peer that all of it arrived.
func (c *conn) readPackets() {
	for c.readErr == nil {
		var data []byte
		if data, c.readErr = readPacket(c.stream); c.readErr == nil {
			select {
			case c.packetsIn <- data:
			case <-c.closing:
			}
		}
	}
	close(c.packetsIn)
	_ = c.quic.CloseWithError(closedNormally, c.readErr.Error())
}

func readPacket(r io.Reader) ([]byte, error) {
	var header [2]byte
	if _, err := io.ReadFull(r, header[:]); errors.Is(err, io.EOF) {
		return nil, errors.New("the peer closed it")
	} else if err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint16(header[:])
	if size == 0 || size > lockstep.MaxPacketBytes {
		return nil, fmt.Errorf("a packet has %d bytes, outside 1 to %d", size, lockstep.MaxPacketBytes)
	}
	data := make([]byte, size)
	_, err := io.ReadFull(r, data)
	return data, err
}

// linger gives the last packets time to be lost and sent again, unless the peer says that it has them.
func (c *conn) linger() {
	ended := c.quic.Context().Done()
	select {
	case <-c.closing:
	case <-ended:
		return
	}
	select {
	case <-time.After(min(time.Second+12*c.quic.ConnectionStats().SmoothedRTT, 6*time.Second)):
		_ = c.quic.CloseWithError(closedNormally, "")
	case <-ended:
	}
}
