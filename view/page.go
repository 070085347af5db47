package view

import (
	"context"
	"net/http"
	"slices"

	"github.com/coder/websocket"
)

// MaxPages is how many tabs may be connected at once.
const MaxPages = 16

// A browser buffers whatever it is sent, so a page returns an empty binary message for each that it has taken.
// Past this much in flight nothing more is sent, and the page later skips to the present.
const (
	windowMessages = 64
	windowBytes    = 1 << 20
)

// page is one connected tab.
type page struct {
	conn *websocket.Conn
	wake chan struct{}

	// Under Server.mu.
	events   [][]byte
	inFlight []int    // the size of each message not yet taken
	states   []uint64 // the version that it has of each

	streams []uint64 // likewise; only its sender uses this
}

// Pages returns how many tabs are connected.
func (s *Server) Pages() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.pages)
}

func (s *Server) wakePages() {
	for _, p := range s.pages {
		p.nudge()
	}
}

func (p *page) nudge() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (s *Server) admit(p *page) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || len(s.pages) == MaxPages {
		return false
	}
	s.pages = append(s.pages, p)
	s.running.Add(1)
	return true
}

func (s *Server) dismiss(p *page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages = slices.DeleteFunc(s.pages, func(other *page) bool { return other == p })
	s.running.Done()
}

func (s *Server) connect(w http.ResponseWriter, r *http.Request) {
	p := &page{wake: make(chan struct{}, 1)}
	if !s.admit(p) {
		http.Error(w, "Too many pages are open.", http.StatusServiceUnavailable)
		return
	}
	defer s.dismiss(p)
	var err error
	if p.conn, err = websocket.Accept(w, r, nil); err != nil {
		return // Accept has answered.
	}
	defer p.conn.CloseNow() //nolint:errcheck // the page is gone either way
	p.conn.SetReadLimit(MaxMessageBytes)

	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	s.running.Go(func() {
		defer stop()
		s.send(ctx, p)
	})
	s.receive(ctx, p)
}

func (s *Server) receive(ctx context.Context, p *page) {
	for {
		kind, data, err := p.conn.Read(ctx)
		if err != nil {
			return
		}
		if kind == websocket.MessageBinary && len(data) == 0 && s.acknowledge(p) {
			continue
		}
		m, err := parseMessage(data)
		if err != nil || kind != websocket.MessageText {
			_ = p.conn.Close(websocket.StatusPolicyViolation, "a message is a name, a space and one JSON value")
			return
		}
		select {
		case s.messages <- m:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) acknowledge(p *page) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(p.inFlight) == 0 {
		return false
	}
	p.inFlight = slices.Delete(p.inFlight, 0, 1)
	p.nudge()
	return true
}

// send keeps a page up to date until it is gone.
func (s *Server) send(ctx context.Context, p *page) {
	write := func(kind websocket.MessageType, data []byte) bool {
		s.mu.Lock()
		p.inFlight = append(p.inFlight, len(data))
		s.mu.Unlock()
		return p.conn.Write(ctx, kind, data) == nil
	}
	var frame []byte
	for {
		texts, streams := s.due(p)
		for _, text := range texts {
			if !write(websocket.MessageText, text) {
				return
			}
		}
		for i, stream := range streams {
			if i == len(p.streams) {
				p.streams = append(p.streams, 0)
			}
			if frame = stream.appendSince(frame[:0], &p.streams[i]); len(frame) > 0 && !write(websocket.MessageBinary, frame) {
				return
			}
		}
		select {
		case <-p.wake:
		case <-ctx.Done():
			return
		}
	}
}

// due returns the texts that a page lacks and the streams to look at, or nothing while its window is full.
func (s *Server) due(p *page) (texts [][]byte, streams []*Stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	size := 0
	for _, n := range p.inFlight {
		size += n
	}
	if len(p.inFlight) >= windowMessages || size >= windowBytes {
		return nil, nil
	}
	for i, state := range s.states {
		if i == len(p.states) {
			p.states = append(p.states, 0)
		}
		if p.states[i] != state.version {
			p.states[i], texts = state.version, append(texts, state.text)
		}
	}
	texts, p.events = append(texts, p.events...), nil
	return texts, s.streams
}
