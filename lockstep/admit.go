package lockstep

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carom/carom/replay"
)

// hello is a guest's first message.
type hello struct {
	game     replay.Game
	registry uint64
	token    string
	rollback int
	players  []string
}

func (h *hello) message() []byte {
	b := appendCount([]byte{kindHello}, protocol)
	b = appendField(appendField(appendField(b, h.game.Name), h.game.Version), h.game.Content)
	b = order.AppendUint64(order.AppendUint32(b, h.game.Revision), h.registry)
	b = appendCount(appendCount(appendField(b, h.token), h.rollback), len(h.players))
	for _, name := range h.players {
		b = appendField(b, name)
	}
	return b
}

func (h *hello) read(r *reader) {
	text := func() string { return string(r.field(replay.MaxTextBytes)) }
	h.game = replay.Game{Name: text(), Version: text(), Content: text(), Revision: uint32(r.word(4))}
	h.registry, h.token, h.rollback = r.word(8), text(), r.count(MaxRollback)
	for range r.count(MaxSeats) {
		h.players = append(h.players, text())
	}
}

func differ[T comparable](what string, host, guest T) error {
	if host == guest {
		return nil
	}
	return fmt.Errorf("the host has %s %#v, and the guest has %#v", what, host, guest)
}

func (s *Session) readHello(p *peer, r *reader) {
	if err := differ("protocol version", protocol, r.upTo(math.MaxInt32)); err != nil && r.err == nil {
		r.rest()
		s.dismiss(p, byeRefused, err)
		return
	}
	var h hello
	if h.read(r); r.finish() != nil {
		return
	}
	ours := s.config.Game
	err := cmp.Or(
		differ("the game", ours.Name, h.game.Name),
		differ("game version", ours.Version, h.game.Version),
		differ("simulation revision", int64(ours.Revision), int64(h.game.Revision)),
		differ("game content", ours.Content, h.game.Content),
		checkNames(h.players),
	)
	switch {
	case err != nil:
	case h.registry != s.registry.digest():
		err = errors.New("the host and the guest have registered different commands or messages")
	case s.started && s.ended():
		err = errors.New("the match is over")
	default:
		p.seats, err = s.findSeats(&h)
	}
	if err != nil {
		s.dismiss(p, byeRefused, err)
		return
	}
	s.admit(p, &h)
}

// findSeats returns the seats that a token holds, or else free ones. It leaves in h the token that they will have.
func (s *Session) findSeats(h *hello) ([]int, error) {
	if len(h.players) == 0 {
		h.token = ""
		return nil, s.checkRoomToWatch()
	}
	var held, unused, released []int
	for i, st := range s.seats {
		switch {
		case st.token != "" && subtle.ConstantTimeCompare([]byte(st.token), []byte(h.token)) == 1:
			held = append(held, i)
		case st.connected || st.reserved:
		case st.token == "":
			unused = append(unused, i)
		default:
			released = append(released, i)
		}
	}
	free := slices.Concat(unused, released)
	switch {
	case len(held) == len(h.players):
		return held, nil
	case len(held) > 0:
		return nil, fmt.Errorf("the token is for %d players, not %d", len(held), len(h.players))
	case len(free) < len(h.players) && h.token != "":
		return nil, errors.New("the match is full, and the token is not for any of its seats")
	case len(free) < len(h.players):
		return nil, errors.New("the match is full")
	}
	h.token = rand.Text()
	return free[:len(h.players)], nil
}

func (s *Session) checkRoomToWatch() error {
	watching := 0
	for _, p := range s.peers {
		watching += int(bit(p.admitted && !p.closing && len(p.seats) == 0))
	}
	if watching >= s.match.Spectators {
		return errors.New("the match has no room for another spectator")
	}
	return nil
}

func (s *Session) admit(p *peer, h *hello) {
	m := s.match
	b := appendCount(appendCount(appendCount([]byte{kindWelcome}, m.Seats), m.TickRate), m.Speed)
	b = appendField(appendField(b, m.Settings), h.token)
	for i, index := range p.seats {
		if old := s.seats[index].owner; old != nil {
			s.dismiss(old, byeDropped, errors.New("its token was used by a new connection"))
		}
		s.seats[index] = seat{name: h.players[i], connected: true, owner: p, token: h.token}
		b = appendCount(b, index)
	}
	p.admitted, p.awaited, p.name, p.rollback = true, "", "a spectator", h.rollback
	if len(h.players) > 0 {
		p.name = h.players[0]
	}
	p.post(b)
	p.post(s.rosterMessage())
	s.roster += bit(len(p.seats) > 0)
	p.roster = s.roster
	s.announce(Connected, s.confirmed, p.seats, nil)
}

// release vacates the seats of a guest that has been dismissed. Unless it chose to go, they wait for its token.
func (s *Session) release(p *peer, code byte, reason error) {
	if code == byeOver {
		return
	}
	s.announce(Disconnected, s.confirmed, p.seats, reason)
	if len(p.seats) > 0 && s.seats[p.seats[0]].from > 0 {
		s.progressAt = s.now
	}
	for _, i := range p.seats {
		st := &s.seats[i]
		st.connected, st.owner, st.from = false, nil, 0
		st.reserved = s.clock.running && code != byeLeft && st.token != ""
		if s.started && len(s.streams[i].held) > 0 {
			s.fill(i, s.streams[i].next)
		}
		s.roster++
	}
	p.seats = nil
}

func (s *Session) rosterMessage() []byte {
	b := []byte{kindRoster}
	for _, st := range s.seats {
		b = appendField(appendCount(b, bit(st.connected)), st.name)
	}
	return b
}

// shareRoster holds the roster back from a guest that is not reading, so that comings and goings cannot pile up.
func (s *Session) shareRoster() {
	for _, p := range s.peers {
		if p.admitted && !p.closing && p.roster != s.roster && p.queuedBytes < maxQueuedBytes {
			p.roster = s.roster
			p.post(s.rosterMessage())
		}
	}
}
