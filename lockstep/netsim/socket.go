package netsim

import (
	"errors"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"sync"
	"time"
)

// Condition applies a link to what a real socket sends and receives, so one side can spoil a connection for both.
// Closing the result waits for what is still being sent, and closes the socket.
func Condition(socket net.PacketConn, link Link) (net.PacketConn, error) {
	if err := link.Check(); err != nil {
		return nil, err
	}
	c := &conditioned{PacketConn: socket, link: link, random: rand.New(rand.NewPCG(rand.Uint64(), 0)),
		buffer: make([]byte, 1<<16), wake: make(chan struct{}, 1)}
	c.writer.Go(c.write)
	return c, nil
}

type conditioned struct {
	net.PacketConn
	link   Link
	wake   chan struct{}
	writer sync.WaitGroup

	reading sync.Mutex
	buffer  []byte

	mutex    sync.Mutex
	random   *rand.Rand
	in, out  flight[addressed]
	deadline time.Time
	closed   bool
}

type addressed struct {
	data    []byte
	address net.Addr
}

func (c *conditioned) WriteTo(data []byte, to net.Addr) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.closed {
		return 0, net.ErrClosed
	}
	c.out.launch(addressed{slices.Clone(data), to}, time.Now(), c.link, c.random)
	c.wakeWriter()
	return len(data), nil
}

func (c *conditioned) wakeWriter() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *conditioned) write() {
	for {
		var due <-chan time.Time
		c.mutex.Lock()
		packet, ready := c.out.land(time.Now())
		if !ready && len(c.out) > 0 {
			due = time.After(time.Until(c.out[0].due))
		}
		closed := c.closed
		c.mutex.Unlock()
		switch {
		case ready:
			_, _ = c.PacketConn.WriteTo(packet.data, packet.address) // A failure is one more loss.
		case due == nil && closed:
			return
		default:
			select {
			case <-due:
			case <-c.wake:
			}
		}
	}
}

// ReadFrom has the socket's own deadline wake it when a held packet is due.
func (c *conditioned) ReadFrom(into []byte) (int, net.Addr, error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	for {
		if packet, ready, err := c.landOrArm(); ready || err != nil {
			return copy(into, packet.data), packet.address, err
		}
		n, from, err := c.PacketConn.ReadFrom(c.buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			continue
		}
		if err != nil {
			return 0, nil, err
		}
		c.mutex.Lock()
		c.in.launch(addressed{slices.Clone(c.buffer[:n]), from}, time.Now(), c.link, c.random)
		c.mutex.Unlock()
	}
}

func (c *conditioned) landOrArm() (packet addressed, ready bool, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	now, until := time.Now(), c.deadline
	if !until.IsZero() && !until.After(now) {
		return packet, false, os.ErrDeadlineExceeded
	}
	if packet, ready = c.in.land(now); ready {
		return packet, true, nil
	}
	if len(c.in) > 0 && (until.IsZero() || c.in[0].due.Before(until)) {
		until = c.in[0].due
	}
	return packet, false, c.PacketConn.SetReadDeadline(until)
}

func (c *conditioned) SetReadDeadline(t time.Time) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.deadline = t
	return c.PacketConn.SetReadDeadline(time.Now()) // wakes the reader, which sets its own
}

// SetDeadline has no bearing on writes, which never wait.
func (c *conditioned) SetDeadline(t time.Time) error { return c.SetReadDeadline(t) }

func (c *conditioned) Close() error {
	c.mutex.Lock()
	c.closed = true
	c.mutex.Unlock()
	c.wakeWriter()
	c.writer.Wait()
	return c.PacketConn.Close()
}
