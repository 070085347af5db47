package lockstep

import (
	"errors"
	"fmt"
	"time"
)

// peer is the far end of a connection: one of a host's guests, or a guest's host.
type peer struct {
	channel
	gauge
	name     string
	admitted bool
	seats    []int
	roster   int64 // the last that it was sent
	rollback int   // how many ticks it predicts
	heardAt  time.Duration
	credit   time.Duration // flood control: each packet spends some, and time restores it

	awaited  string // what it owes by the deadline, if anything
	deadline time.Duration
	closing  bool // it is out of the match, and has until the deadline to be sent what is queued

	// A datagram carries the epoch, which counts the states loaded, so that no hash from before a recovery is compared.
	epoch     uint8
	loaded    uint8 // the epoch that a guest has reached
	confirmed int64
	verified  int64 // its hashes have matched up to this tick
	claim     claim
	inquiry   *inquiry

	sending
}

// claim is a guest's word for the hash chain at a tick, which the host may not have reached yet.
type claim struct {
	tick  int64
	chain uint32
}

const (
	maxGuestMessageBytes = 4 << 10
	maxHostMessageBytes  = MaxStateBytes + 1<<20 // with a snapshot's header, and what zstd may add
	burstPackets         = 4096
	// A guest sends at most two datagrams a tick, which leaves the rest for messages.
	packetsPerTick = 8
)

func (s *Session) newPeer(conn Conn, limit int) *peer {
	p := &peer{channel: channel{conn: conn, limit: limit}, heardAt: s.now, credit: s.now - burstPackets*s.packetCost()}
	s.peers = append(s.peers, p)
	return p
}

func (s *Session) packetCost() time.Duration {
	return time.Second / time.Duration(max(s.clock.rate, 60)*packetsPerTick)
}

func (s *Session) await(p *peer, what string) { p.awaited, p.deadline = what, s.now+3*s.config.Timeout }

// receive handles what has arrived from a peer.
func (s *Session) receive(p *peer) {
	cost := s.packetCost()
	p.credit = max(p.credit, s.now-burstPackets*cost)
	for count := 0; !p.closing && count <= burstPackets; count++ {
		packet, err := p.conn.Receive()
		if err != nil {
			s.dismiss(p, byeLost, fmt.Errorf("the connection ended: %w", err))
			return
		}
		if len(packet.Data) == 0 {
			return
		}
		p.heardAt = s.now
		// A host relays everyone's messages, so only guests are held to a rate.
		if p.credit += cost; s.hosting && p.credit > s.now {
			err = errors.New("it flooded the host with packets")
		} else {
			err = s.handle(p, packet)
		}
		if err != nil {
			s.dismiss(p, byeDropped, err)
		}
	}
}

func (s *Session) handle(p *peer, packet Packet) error {
	if !packet.Reliable {
		if len(packet.Data) > MaxDatagramBytes {
			return fmt.Errorf("it sent an oversized datagram, over %d bytes", MaxDatagramBytes)
		}
		if err := s.readDatagram(p, packet.Data); err != nil {
			return fmt.Errorf("it sent a malformed datagram: %w", err)
		}
		return nil
	}
	message, err := p.assemble(packet.Data)
	if len(message) == 0 {
		return err
	}
	r := reader{data: message[1:]}
	if s.readMessage(p, message[0], &r); r.finish() != nil {
		return fmt.Errorf("it sent a malformed message of kind %d: %w", message[0], r.err)
	}
	return nil
}

// dismiss takes a peer out of the match, tells it why, and leaves its connection to be closed.
func (s *Session) dismiss(p *peer, code byte, reason error) {
	if p.closing {
		return
	}
	p.closing, p.deadline, p.partial = true, s.now+s.config.Timeout, nil
	if code != byeDesynced {
		p.interrupt()
	}
	if code != byeLost {
		p.post(byeMessage(code, reason))
	}
	if s.hosting {
		s.release(p, code, reason)
	} else {
		s.end(fmt.Errorf("%w: %w", ErrHostLost, reason))
	}
}

// checkDeadlines drops a peer that is silent or late.
func (s *Session) checkDeadlines(p *peer) {
	switch {
	case s.now-p.heardAt > s.config.Timeout:
		s.dismiss(p, byeDropped, fmt.Errorf("it was silent for %v", s.config.Timeout))
	case p.awaited != "" && s.now > p.deadline:
		s.dismiss(p, byeDropped, fmt.Errorf("it took too long to %s", p.awaited))
	}
}
