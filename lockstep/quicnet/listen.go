package quicnet

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/carom/carom/lockstep"
)

const (
	maxConnections = 256
	// Past this many, a newcomer must prove its address first, so that forged ones cannot use up the rest.
	trustingConnections = 32
)

// Listener is a [lockstep.Listener] that admits only those who have its join code.
type Listener struct {
	endpoint *endpoint
	code     code
	admitted chan *conn
	count    atomic.Int32

	stop      context.CancelFunc
	workers   sync.WaitGroup
	closeOnce sync.Once
	closeErr  error
}

// Listen hosts on a UDP address, such as ":7777", or "127.0.0.1:0" for this machine alone, with a new key and secret.
// The join code names the address that is bound, or for a wildcard this machine's own.
func Listen(address string, options Options) (*Listener, error) {
	local, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, err
	}
	l := &Listener{admitted: make(chan *conn, 32)}
	if l.endpoint, err = openEndpoint(local, options.Link); err != nil {
		return nil, err
	}
	if err := l.start(options.Advertise); err != nil {
		return nil, errors.Join(err, l.endpoint.close())
	}
	return l, nil
}

func (l *Listener) start(advertise []netip.AddrPort) (err error) {
	if l.code.addresses, err = chooseAddresses(l.Addr(), advertise, net.InterfaceAddrs); err != nil {
		return err
	}
	certificate, err := newCertificate()
	if err != nil {
		return err
	}
	l.code.pin = pinOf(certificate.Leaf.RawSubjectPublicKeyInfo)
	rand.Read(l.code.secret[:])

	l.endpoint.VerifySourceAddress = func(net.Addr) bool { return l.count.Load() >= trustingConnections }
	l.endpoint.ConnContext = func(ctx context.Context, _ *quic.ClientInfo) (context.Context, error) {
		if l.count.Add(1) > maxConnections {
			l.count.Add(-1)
			return nil, errors.New("too many connections")
		}
		context.AfterFunc(ctx, func() { l.count.Add(-1) })
		return ctx, nil
	}
	listener, err := l.endpoint.Listen(&tls.Config{Certificates: []tls.Certificate{certificate},
		NextProtos: []string{application}, MinVersion: tls.VersionTLS13, SessionTicketsDisabled: true}, quicConfig(1))
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	l.stop = stop
	l.workers.Go(func() {
		for {
			q, err := listener.Accept(ctx)
			if err != nil {
				return
			}
			l.workers.Go(func() { l.serve(ctx, q) })
		}
	})
	return nil
}

func newCertificate() (tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return tls.Certificate{}, err
	}
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private, Leaf: leaf}, err
}

// chooseAddresses puts IPv4 first, since it keeps the code short and is reachable from more places.
func chooseAddresses(bound netip.AddrPort, advertise []netip.AddrPort, own func() ([]net.Addr, error)) ([]netip.AddrPort, error) {
	if len(advertise) > maxAddresses {
		return nil, fmt.Errorf("a join code holds %d addresses, not %d", maxAddresses, len(advertise))
	}
	chosen := slices.Clone(advertise)
	if len(chosen) == 0 && !bound.Addr().IsUnspecified() {
		chosen = append(chosen, bound)
	}
	if len(chosen) > 0 {
		var err error
		for _, address := range chosen {
			err = errors.Join(err, checkAddress(address))
		}
		return chosen, err
	}
	interfaces, err := own()
	for _, address := range interfaces {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
			chosen = append(chosen, netip.AddrPortFrom(prefix.Addr(), bound.Port()))
		}
	}
	if len(chosen) == 0 {
		chosen = append(chosen, netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), bound.Port()))
	}
	slices.SortStableFunc(chosen, func(a, b netip.AddrPort) int { return a.Addr().BitLen() - b.Addr().BitLen() })
	return chosen[:min(len(chosen), maxAddresses)], err
}

// serve hands a connection to the session once it has shown the secret, and closes it with the listener.
func (l *Listener) serve(ctx context.Context, q *quic.Conn) {
	refuse := func() { _ = q.CloseWithError(closedRefused, "the host is busy or has stopped") }
	timeout := time.AfterFunc(handshakeTimeout, refuse)
	keep := context.AfterFunc(ctx, refuse)
	var secret [len(l.code.secret)]byte
	stream, err := q.AcceptStream(ctx)
	if err == nil {
		_, err = io.ReadFull(stream, secret[:])
	}
	timeout.Stop()
	if !keep() || err != nil {
		refuse()
		return
	}
	if subtle.ConstantTimeCompare(secret[:], l.code.secret[:]) != 1 {
		_ = q.CloseWithError(closedBadCode, "")
		return
	}
	_, _ = stream.Write([]byte{1}) // The connection's reader meets any failure.
	c := newConn(q, stream, &l.workers)
	select {
	case l.admitted <- c:
	default:
		refuse()
		_ = c.Close()
		return
	}
	select {
	case <-ctx.Done():
		_ = c.Close()
	case <-c.closing:
	}
}

// Code returns the join code. Whoever has it can join, so share it like a password.
func (l *Listener) Code() string { return l.code.String() }

// Addr returns the address that is bound.
func (l *Listener) Addr() netip.AddrPort {
	address := l.endpoint.Conn.LocalAddr().(*net.UDPAddr).AddrPort()
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}

// Accept implements [lockstep.Listener].
func (l *Listener) Accept() lockstep.Conn {
	select {
	case c := <-l.admitted:
		return c
	default:
		return nil
	}
}

// Close ends every connection, waiting up to six seconds for a peer that does not answer.
func (l *Listener) Close() error {
	l.closeOnce.Do(func() {
		l.stop()
		l.workers.Wait()
		l.closeErr = l.endpoint.close()
	})
	return l.closeErr
}
