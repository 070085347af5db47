package lockstep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Host opens a match for the guests that a listener accepts. The game's state after [Match.Setup] is
// everyone's starting state. The listener is closed with the session, or at once on an error.
func Host(listener Listener, match Match, config Config) (*Session, error) {
	if listener == nil {
		return nil, errors.New("the listener is missing")
	}
	s, err := open(listener, match, config)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return s, nil
}

// Offline plays a match with no network. Seats beyond [Config.Players] stay vacant.
func Offline(match Match, config Config) (*Session, error) {
	match.Seats = cmp.Or(match.Seats, len(config.Players))
	s, err := open(nil, match, config)
	if err == nil && match.StartWith != None {
		s.Start()
	}
	return s, err
}

func open(listener Listener, match Match, config Config) (*Session, error) {
	s, err := newSession(config, listener != nil)
	if err != nil {
		return nil, err
	}
	match.fillDefaults(len(config.Players))
	if err := cmp.Or(match.check(), within("the number of players", len(config.Players), 0, match.Seats)); err != nil {
		return nil, err
	}
	s.hosting, s.listener, s.registry.inSession = true, listener, true
	s.adopt(match)
	for i, name := range config.Players {
		s.seats[i] = seat{name: name, connected: true, local: true}
		s.local = append(s.local, i)
	}
	return s, nil
}

// Start has a host stop waiting for players. The seats still vacant can be taken later.
func (s *Session) Start() { s.startWanted = true }

// Kick has a host drop the guest in a seat, void its token and free its seats. It also frees seats that are
// waiting for a lost guest's token.
func (s *Session) Kick(seat int, reason string) error {
	if seat < 0 || seat >= len(s.seats) || s.seats[seat].token == "" {
		return fmt.Errorf("this session hosts no guest in seat %d", seat)
	}
	kicked := s.seats[seat]
	for i := range s.seats {
		if st := &s.seats[i]; st.token == kicked.token {
			st.token, st.reserved = "", false
		}
	}
	if kicked.owner != nil {
		s.dismiss(kicked.owner, byeDropped, errors.New(reason))
	}
	return nil
}

func (s *Session) acceptGuests() {
	const maxPeers = MaxSeats + MaxSpectators + 16 // the rest wait in the listener
	for s.listener != nil && len(s.peers) < maxPeers {
		conn := s.listener.Accept()
		if conn == nil {
			return
		}
		s.await(s.newPeer(conn, maxGuestMessageBytes), "say hello")
	}
}

func (s *Session) isPlaying(p *peer) bool {
	return !p.closing && len(p.seats) > 0 && s.seats[p.seats[0]].from > 0
}

// superviseMatch starts the match, brings guests into it, checks their hashes and ends it.
func (s *Session) superviseMatch() {
	if !s.started && s.wantsStart() {
		s.setUp()
	}
	s.shareRoster()
	if !s.started {
		return
	}
	var snapshot []byte
	for _, p := range s.peers {
		if p.admitted && !p.closing {
			s.superviseGuest(p, &snapshot)
		}
	}
	if !s.clock.running {
		s.startClock()
	}
	if s.ended() && !slices.ContainsFunc(s.peers, func(p *peer) bool { return p.admitted }) {
		s.end(nil)
	}
}

func (s *Session) setUp() {
	if s.match.Setup != nil {
		if err := s.match.Setup(); err != nil {
			s.err = fmt.Errorf("the game could not set up the match: %w", err)
			return
		}
	}
	s.begin(0, 0)
}

func (s *Session) wantsStart() bool {
	taken := 0
	for i := range s.seats {
		taken += int(bit(s.seats[i].connected))
	}
	return s.startWanted || s.match.StartWith != None && taken >= s.match.StartWith
}

// startClock waits until every player has loaded the starting state.
func (s *Session) startClock() {
	if slices.ContainsFunc(s.seats, func(st seat) bool { return st.owner != nil && st.owner.loaded == 0 }) {
		return
	}
	s.clock.running, s.progressAt = true, s.now
	for _, seat := range s.local {
		s.seats[seat].from = 1
	}
	for _, p := range s.peers {
		if p.untilReport = 0; len(p.seats) > 0 && !p.closing {
			s.seatGuest(p, 1)
		}
	}
}

// superviseGuest shares one snapshot among the guests that need one in the same update.
func (s *Session) superviseGuest(p *peer, snapshot *[]byte) {
	if p.epoch == 0 || p.inquiry != nil && p.inquiry.closed {
		if *snapshot == nil {
			*snapshot = s.snapshotMessage()
		}
		s.sendSnapshot(p, *snapshot)
	}
	if p.verified < s.confirmed-reach || p.loaded > 0 && s.oldestOwed(p) <= s.confirmed-reach {
		s.dismiss(p, byeDropped, fmt.Errorf("it fell over %d ticks behind", reach))
		return
	}
	s.checkClaim(p)
	roundTrip := s.clock.ticksIn(2 * p.oneWay())
	switch {
	case p.awaited != "":
	case s.ended() && p.verified == s.confirmed:
		s.dismiss(p, byeOver, errors.New("the match is over"))
	case s.now-s.progressAt > s.config.Timeout && s.holdsUp(p):
		s.dismiss(p, byeDropped, fmt.Errorf("it held up the match for %v", s.config.Timeout))
	case s.clock.running && len(p.seats) > 0 && !s.isPlaying(p) && p.confirmed >= s.confirmed-2*roundTrip-s.clock.slack:
		// It has caught up. Its first tick leaves time for the news to be lost once and for its input to return.
		s.seatGuest(p, s.clock.due()+2*roundTrip+s.neededDelay(p)+s.clock.slack)
	}
}

func (s *Session) oldestOwed(p *peer) int64 {
	oldest := s.confirmed
	for seat := range s.seats {
		if first, limit := s.owed(p, seat); first < limit {
			oldest = min(oldest, first)
		}
	}
	return oldest
}

func (s *Session) holdsUp(p *peer) bool {
	if !s.isPlaying(p) {
		return s.ended()
	}
	starved := slices.ContainsFunc(p.seats, func(seat int) bool { return s.streams[seat].next == s.confirmed+1 })
	return s.ended() || starved || p.verified+s.history <= s.tick
}

// noteProgress takes the confirmed tick from a guest that has loaded the latest state sent to it.
func (s *Session) noteProgress(p *peer, confirmed int64) {
	if p.loaded < p.epoch {
		p.loaded, p.awaited, p.confirmed = p.epoch, "", 0
		if s.isPlaying(p) {
			s.progressAt = s.now
		}
	}
	p.confirmed = max(p.confirmed, confirmed)
}

// seatGuest hands a guest its seats' streams from a tick on. Until then they are vacant.
func (s *Session) seatGuest(p *peer, from int64) {
	for _, seat := range p.seats {
		from = max(from, s.streams[seat].next)
	}
	if from > s.confirmed+reach {
		return // The last player had sent inputs this far ahead.
	}
	for _, seat := range p.seats {
		s.fill(seat, from-1)
		s.seats[seat].from = from
	}
	p.post(appendCount([]byte{kindSeated}, from))
}

func (s *Session) fillVacancies(last int64) {
	for seat := range s.seats {
		if s.seats[seat].from == 0 {
			s.fill(seat, last)
		}
	}
}

// fill makes the entries of a seat that has no player. The first says that its player left, so the tick of
// leaving is the first for which the host has no input, and everyone learns it like any other entry.
func (s *Session) fill(seat int, last int64) {
	for st := &s.streams[seat]; st.next <= last; {
		if len(st.held) > 0 {
			s.add(seat, []byte{statusLeft})
		} else {
			s.add(seat, nil)
		}
	}
}

// neededDelay returns the input delay with which a guest's inputs, or the host's for nil, reach everyone else
// before their predictions run out: one way to the host, and one way on.
func (s *Session) neededDelay(from *peer) int64 {
	tick := s.clock.tickLength()
	var own, onward time.Duration = 0, -time.Hour
	if from != nil {
		own, onward = from.oneWay(), -time.Duration(s.config.Rollback)*tick
	}
	margin := tick // for the wait until an update
	for _, p := range s.peers {
		if len(p.seats) == 0 {
			continue
		}
		if p.losing || s.now < p.lossyUntil {
			margin = 3 * tick // and a couple of lost datagrams
		}
		if p != from {
			onward = max(onward, p.oneWay()-time.Duration(p.rollback)*tick)
		}
	}
	return s.clock.ticksIn(max(own+onward+margin, 0))
}
