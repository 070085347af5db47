package lockstep

// The largest packets that a session hands to a [Conn].
const (
	MaxDatagramBytes = 1100
	MaxPacketBytes   = 16 << 10 // a reliable packet
)

// Conn is a connection between a host and one guest. Encryption and authentication are its job.
// A session calls it from one goroutine. It must not keep the bytes that it is given, nor block except in Close.
type Conn interface {
	// SendDatagram sends bytes that may be lost, repeated or reordered. Each supersedes those before it,
	// so a transport that cannot keep up should keep only the newest.
	SendDatagram(data []byte)
	// Send queues bytes to arrive once, whole and in order. It returns false if there is no room yet.
	Send(data []byte) bool
	// Receive returns the next packet, valid until the next call, or one without Data if none is waiting.
	// After the last packet of a connection that has ended, it returns an error.
	Receive() (Packet, error)
	// Close ends the connection, after a fair try at delivering what Send accepted. On a connection from
	// a [Listener] it returns at once, and the listener's Close does the waiting.
	Close() error
}

// Packet is what one call of [Conn.SendDatagram] or [Conn.Send] sent. It is never empty.
type Packet struct {
	Data     []byte
	Reliable bool // it came from Send
}

// Listener hands a host the connections of those who may join its match.
type Listener interface {
	// Accept returns a new connection, or nil if none is waiting. It must not block.
	Accept() Conn
	// Close stops listening, and returns when every connection has ended.
	Close() error
}
