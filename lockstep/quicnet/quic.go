// Package quicnet carries [lockstep] sessions over QUIC. [Listen] gives a host a listener and a join code, and
// [Dial] turns that code into a guest's connection.
//
// The code holds the host's addresses, a pin of its key and a secret. So traffic is encrypted with TLS 1.3,
// the guest knows that it has reached that host, and nobody without the code gets as far as the session.
// All socket work is on the package's own goroutines, and none is left after Close.
package quicnet

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/qlog"
	"github.com/quic-go/quic-go/qlogwriter"

	"github.com/carom/carom/lockstep/netsim"
)

// Options adjusts [Listen] and [Dial]. The zero value suits most games.
type Options struct {
	// Link worsens what this side sends and receives, beneath QUIC, for trying a game on a bad network.
	Link netsim.Link
	// Advertise replaces the addresses in a host's join code, up to four, as for a port forwarded by a router.
	Advertise []netip.AddrPort
}

const (
	application      = "carom-lockstep"
	handshakeTimeout = 20 * time.Second

	closedNormally quic.ApplicationErrorCode = 0
	closedBadCode  quic.ApplicationErrorCode = 1
	closedRefused  quic.ApplicationErrorCode = 2
)

func quicConfig(incomingStreams int64) *quic.Config {
	const window = 1 << 20
	return &quic.Config{
		EnableDatagrams:      true,
		HandshakeIdleTimeout: handshakeTimeout,
		// The session has its own, shorter timeout.
		MaxIdleTimeout:  2 * time.Minute,
		KeepAlivePeriod: 10 * time.Second,

		MaxIncomingStreams:             incomingStreams,
		MaxIncomingUniStreams:          -1,
		InitialStreamReceiveWindow:     window / 16,
		InitialConnectionReceiveWindow: window / 16,
		MaxStreamReceiveWindow:         window,
		MaxConnectionReceiveWindow:     window,
		Tracer: func(context.Context, bool, quic.ConnectionID) qlogwriter.Trace {
			return make(departures, 1)
		},
	}
}

// departures signals each datagram that leaves quic-go's queue. That queue holds 32, which are seconds old by the
// time that a lossy link's congestion window lets them out, and its trace is the only view of it.
type departures chan struct{}

func (d departures) AddProducer() qlogwriter.Recorder { return d }
func (departures) SupportsSchemas(string) bool        { return true }
func (departures) Close() error                       { return nil }

func (d departures) RecordEvent(event qlogwriter.Event) {
	left := false
	switch e := event.(type) {
	case qlog.PacketSent:
		for _, f := range e.Frames {
			_, isDatagram := f.Frame.(*qlog.DatagramFrame)
			left = left || isDatagram
		}
	case qlog.DatagramDropped:
		left = e.Direction == qlog.DirectionSending
	}
	if left {
		select {
		case d <- struct{}{}:
		default:
		}
	}
}

// endpoint is a socket and the QUIC transport on it.
type endpoint struct{ quic.Transport }

// socket shows quic-go the buffer controls of a UDP socket, but not the means to read their sizes back.
// Otherwise it logs a warning wherever the system allows less than 7 MiB, which a game has no use for.
type socket struct {
	net.PacketConn
	udp *net.UDPConn
}

func (s socket) SetReadBuffer(bytes int) error  { return s.udp.SetReadBuffer(min(bytes, 1<<20)) }
func (s socket) SetWriteBuffer(bytes int) error { return s.udp.SetWriteBuffer(min(bytes, 1<<20)) }

func openEndpoint(address *net.UDPAddr, link netsim.Link) (*endpoint, error) {
	udp, err := net.ListenUDP("udp", address)
	if err != nil {
		return nil, err
	}
	s := socket{udp, udp}
	if link != (netsim.Link{}) {
		if s.PacketConn, err = netsim.Condition(udp, link); err != nil {
			return nil, errors.Join(err, udp.Close())
		}
	}
	return &endpoint{quic.Transport{Conn: s}}, nil
}

func (e *endpoint) close() error { return errors.Join(e.Close(), e.Conn.Close()) }
