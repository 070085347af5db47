package quicnet

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"

	"github.com/quic-go/quic-go"

	"github.com/carom/carom/lockstep"
)

// Dial connects to the host that gave out a join code, trying all of the code's addresses at once. It gives up
// after 20 seconds without an answer, or when ctx ends; ctx has no bearing on the connection afterwards.
func Dial(ctx context.Context, joinCode string, options Options) (lockstep.Conn, error) {
	c, err := parseCode(joinCode)
	if err != nil {
		return nil, err
	}
	local := &net.UDPAddr{}
	first := c.addresses[0].Addr()
	if first.IsLoopback() && !slices.ContainsFunc(c.addresses, func(a netip.AddrPort) bool { return a.Addr() != first }) {
		local.IP = first.AsSlice()
	}
	d := &dialled{}
	if d.endpoint, err = openEndpoint(local, options.Link); err != nil {
		return nil, err
	}
	if err := d.connect(ctx, c); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot join the host at %v: %w", c.addresses, err), d.endpoint.close())
	}
	return d, nil
}

// dialled is a connection with a socket of its own.
type dialled struct {
	*conn
	endpoint *endpoint
	workers  sync.WaitGroup
	release  sync.Once
	closeErr error
}

func (d *dialled) connect(ctx context.Context, c code) error {
	q, err := d.race(ctx, c)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { _ = q.CloseWithError(closedNormally, "") })
	stream, err := showSecret(q, c)
	if !keep() {
		return ctx.Err()
	}
	if refusal, ok := errors.AsType[*quic.ApplicationError](err); ok && refusal.ErrorCode == closedBadCode {
		return fmt.Errorf("%w: the host does not know its secret", ErrBadCode)
	}
	if err == nil {
		d.conn = newConn(q, stream, &d.workers)
	}
	return err
}

func showSecret(q *quic.Conn, c code) (*quic.Stream, error) {
	stream, err := q.OpenStream()
	if err != nil {
		return nil, err
	}
	if _, err := stream.Write(c.secret[:]); err != nil {
		return nil, err
	}
	_, err = io.ReadFull(stream, make([]byte, 1))
	return stream, err
}

// race returns the first connection to reach the pinned key.
func (d *dialled) race(ctx context.Context, c code) (winner *quic.Conn, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conns, errs := make([]*quic.Conn, len(c.addresses)), make([]error, len(c.addresses))
	var attempts sync.WaitGroup
	for i, address := range c.addresses {
		attempts.Go(func() {
			if conns[i], errs[i] = d.dial(ctx, address, c.pin); errs[i] == nil {
				cancel()
			}
		})
	}
	attempts.Wait()
	first := slices.Index(errs, nil)
	if first < 0 {
		return nil, errors.Join(errs...)
	}
	for i, q := range conns {
		if i > first && errs[i] == nil {
			_ = q.CloseWithError(closedNormally, "")
		}
	}
	return conns[first], nil
}

func (d *dialled) dial(ctx context.Context, address netip.AddrPort, want pin) (*quic.Conn, error) {
	config := &tls.Config{
		NextProtos:         []string{application},
		MinVersion:         tls.VersionTLS13,
		InsecureSkipVerify: true, // The pin stands in for a certificate authority.
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || pinOf(state.PeerCertificates[0].RawSubjectPublicKeyInfo) != want {
				return fmt.Errorf("%w: the host there has another key, so the code may be an old one", ErrBadCode)
			}
			return nil
		},
	}
	return d.endpoint.Dial(ctx, net.UDPAddrFromAddrPort(address), config, quicConfig(-1))
}

// Close waits up to six seconds for a host that does not answer.
func (d *dialled) Close() error {
	d.release.Do(func() {
		_ = d.conn.Close()
		d.workers.Wait()
		d.closeErr = d.endpoint.close()
	})
	return d.closeErr
}
