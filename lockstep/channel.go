package lockstep

import (
	"fmt"
	"time"
)

// channel carries messages of any size over a Conn's reliable packets.
type channel struct {
	conn Conn

	queue       [][]byte // may be shared with other channels
	queuedBytes int
	pacedUntil  time.Duration

	partial []byte
	limit   int // on a message that arrives
}

// The first byte of a packet.
const (
	partLast = iota
	partMore
	partAbandoned // the parts before it are to be discarded
)

// A long message leaves at about 1 MiB a second, so that inputs keep their share of the link.
const packetInterval = 16 * time.Millisecond

func (c *channel) post(message []byte) {
	c.queue = append(c.queue, message)
	c.queuedBytes += len(message)
}

// flush hands the transport as much as it and the pace allow. It returns scratch for reuse.
func (c *channel) flush(now time.Duration, scratch []byte) []byte {
	for len(c.queue) > 0 && now >= c.pacedUntil {
		message := c.queue[0]
		n := min(len(message), MaxPacketBytes-1)
		scratch = append(append(scratch[:0], partMore*byte(bit(n < len(message)))), message[:n]...)
		if !c.conn.Send(scratch) {
			break
		}
		c.queuedBytes -= n
		if n < len(message) {
			c.queue[0], c.pacedUntil = message[n:], max(c.pacedUntil, now-4*packetInterval)+packetInterval
		} else {
			c.queue[0], c.queue = nil, c.queue[1:]
		}
	}
	return scratch
}

// interrupt discards everything unsent.
func (c *channel) interrupt() {
	if len(c.queue) > 0 {
		c.conn.Send([]byte{partAbandoned})
	}
	c.queue, c.queuedBytes, c.pacedUntil = nil, 0, 0
}

// assemble returns the message that a packet completes, if any.
func (c *channel) assemble(packet []byte) ([]byte, error) {
	if len(c.partial)+len(packet)-1 > c.limit {
		return nil, fmt.Errorf("it sent an oversized message, over %d bytes", c.limit)
	}
	c.partial = append(c.partial, packet[1:]...)
	if packet[0] == partMore {
		return nil, nil
	}
	message := c.partial
	if c.partial = nil; packet[0] != partLast {
		return nil, nil
	}
	return message, nil
}
