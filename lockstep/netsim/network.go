package netsim

import (
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/carom/carom/lockstep"
)

// Network is a host's [lockstep.Listener] on virtual time. It and its connections belong to one goroutine.
type Network struct {
	now     time.Time
	random  *rand.Rand
	waiting []*Conn
}

// New returns a network whose losses and delays follow from a seed.
func New(seed uint64) *Network {
	return &Network{now: time.Unix(0, 0), random: rand.New(rand.NewPCG(seed, 0))}
}

// Now returns the virtual time, to hand to [lockstep.Session.Update].
func (n *Network) Now() time.Time { return n.now }

// Advance lets virtual time pass.
func (n *Network) Advance(d time.Duration) { n.now = n.now.Add(d) }

// Dial returns a guest's connection to the host. It panics if the link fails [Link.Check].
func (n *Network) Dial(link Link) *Conn {
	guest := &Conn{network: n, wire: &wire{}}
	guest.SetLink(link)
	guest.far = &Conn{network: n, wire: guest.wire, far: guest}
	n.waiting = append(n.waiting, guest.far)
	return guest
}

// Accept returns the host's end of the next connection dialled, or nil.
func (n *Network) Accept() lockstep.Conn {
	if len(n.waiting) == 0 {
		return nil
	}
	conn := n.waiting[0]
	n.waiting = n.waiting[1:]
	return conn
}

// Close closes the connections that were never accepted.
func (n *Network) Close() error {
	for _, conn := range n.waiting {
		conn.closed = true
	}
	n.waiting = nil
	return nil
}

// Conn is one end of a virtual connection. A reliable packet that is lost is sent again after a round trip,
// and holds up those behind it.
type Conn struct {
	network *Network
	wire    *wire
	far     *Conn
	closed  bool

	datagrams flight[[]byte] // on their way here
	stream    []segment
}

type wire struct{ link Link }

type segment struct {
	data []byte
	due  time.Time
	lost bool // at due it is sent again
}

// SetLink changes the conditions in both directions, for packets sent from now on. A Loss of 1 cuts the connection.
// It panics if the link fails [Link.Check].
func (c *Conn) SetLink(link Link) {
	if err := link.Check(); err != nil {
		panic("netsim: " + err.Error())
	}
	c.wire.link = link
}

// SendDatagram implements [lockstep.Conn].
func (c *Conn) SendDatagram(data []byte) {
	if !c.closed && !c.far.closed {
		c.far.datagrams.launch(slices.Clone(data), c.network.now, c.wire.link, c.network.random)
	}
}

// Send implements [lockstep.Conn].
func (c *Conn) Send(data []byte) bool {
	if len(c.far.stream) >= flightRoom {
		return false
	}
	if !c.closed && !c.far.closed {
		c.far.stream = append(c.far.stream, c.attempt(slices.Clone(data)))
	}
	return true
}

func (c *Conn) attempt(data []byte) segment {
	link, n := c.wire.link, c.network
	if n.random.Float64() < link.Loss {
		return segment{data, n.now.Add(2*link.Lag + 25*time.Millisecond), true}
	}
	return segment{data, n.now.Add(link.transit(n.random)), false}
}

// Receive implements [lockstep.Conn].
func (c *Conn) Receive() (lockstep.Packet, error) {
	now := c.network.now
	for i, s := range c.stream {
		if s.lost && !s.due.After(now) {
			c.stream[i] = c.attempt(s.data)
		}
	}
	if len(c.stream) > 0 && !c.stream[0].lost && !c.stream[0].due.After(now) {
		data := c.stream[0].data
		c.stream = c.stream[1:]
		return lockstep.Packet{Data: data, Reliable: true}, nil
	}
	if data, ok := c.datagrams.land(now); ok {
		return lockstep.Packet{Data: data}, nil
	}
	if c.closed || c.far.closed && len(c.stream) == 0 && c.wire.link.Loss < 1 {
		return lockstep.Packet{}, io.EOF
	}
	return lockstep.Packet{}, nil
}

// Close implements [lockstep.Conn].
func (c *Conn) Close() error {
	c.closed = true
	return nil
}
