package lockstep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/carom/carom/replay"
)

// Session is one machine's part in a match. It is not safe for concurrent use, and calls the game's functions
// only from Update. Those may call the methods that only read. Those that rollback does not repeat, so not Step,
// Over or a command's handler, may also call Command and Send.
type Session struct {
	config Config
	match  Match
	timeline
	clock clock

	hosting  bool
	listener Listener
	peers    []*peer
	seats    []seat
	local    []int
	token    string

	origin   time.Time
	now      time.Duration
	started  bool // the timeline has a state
	done     bool
	closed   bool
	failure  error
	desync   *Desync
	reports  int // written so far
	closeErr error

	delay, advisedDelay int64
	delayChangedAt      time.Duration
	progressAt          time.Duration // when the match last stopped waiting for someone
	stalledTick         int64
	stalls              uint64
	payloadBytes        uint64

	startWanted bool
	roster      int64 // counts changes to the seats
	events      []Event
	eventsShown int
	unpacker    unpacker
	packed      []byte
	scratch     []byte
}

type seat struct {
	name      string
	connected bool
	local     bool
	from      int64    // the tick of its present player's first input, or 0 until that is settled
	commands  [][]byte // waiting for a local seat's next entry

	// Only the host knows these.
	owner    *peer
	token    string
	reserved bool // for the token's holder
}

func newSession(config Config, online bool) (*Session, error) {
	config.Registry = cmp.Or(config.Registry, &Registry{})
	if err := config.check(online); err != nil {
		return nil, err
	}
	config.Timeout = cmp.Or(config.Timeout, 10*time.Second)
	s := &Session{config: config, clock: newClock(Match{TickRate: 60, Speed: 1})}
	s.timeline = timeline{isOver: config.Over, registry: config.Registry, marks: make([]mark, backlog), wrong: never}
	return s, nil
}

// adopt sizes the session for a match.
func (s *Session) adopt(m Match) {
	s.match, s.clock = m, newClock(m)
	s.seats, s.inputs = make([]seat, m.Seats), make([][]byte, m.Seats)
	for range m.Seats {
		s.streams = append(s.streams, newStream())
	}
	s.history = int64(cmp.Or(s.config.History, max(2*m.TickRate, 4*s.config.Rollback, 32)))
	if s.hosting && s.listener == nil {
		s.history = int64(s.config.SyncTest)
	}
	var rewinds bool
	if s.sim, rewinds = s.config.Sim.(replay.Rewindable); !rewinds {
		s.sim = &encodedSlots{s.config.Sim, make([][]byte, s.history+1)}
	}
}

// begin starts play, and the replay, from the game's present state.
func (s *Session) begin(tick int64, chain uint64) {
	s.timeline.begin(tick, chain)
	if !s.started && s.config.Record != nil {
		header := replay.Header{Game: s.config.Game, TickRate: s.match.TickRate, StartTick: uint64(tick)}
		for _, st := range s.seats {
			header.Players = append(header.Players, st.name)
		}
		s.recorder, s.closeErr = replay.NewRecorder(s.config.Record, header, s.config.Sim)
	}
	s.started = true
}

// Update does everything that is due at this time: it reads the network, steps the game and writes the network.
// Call it at least once a tick, and better every frame. It never blocks, and returns false once the session has ended.
func (s *Session) Update(now time.Time) bool {
	s.events, s.eventsShown = slices.Delete(s.events, 0, s.eventsShown), 0
	if !s.done {
		s.update(now)
	}
	s.eventsShown = len(s.events)
	return !s.done
}

func (s *Session) update(now time.Time) {
	if s.origin.IsZero() {
		s.origin = now.Add(-s.now)
	}
	elapsed := max(now.Sub(s.origin)-s.now, 0)
	s.now += elapsed
	horizon := s.tick
	if s.hosting && len(s.local) == 0 {
		horizon += int64(s.config.Rollback) // It has no use for predictions, but keeps time for those who do.
	}
	s.clock.run(elapsed, horizon)
	if s.hosting {
		s.acceptGuests()
	}
	for _, p := range s.peers {
		if s.receive(p); !p.closing {
			s.checkDeadlines(p)
		}
	}
	if s.started && !s.done {
		s.play()
	}
	if s.hosting && !s.done {
		s.superviseMatch()
	}
	if s.err != nil {
		s.end(s.err)
	}
	s.transmit()
}

func (s *Session) playing() bool { return len(s.local) > 0 && s.seats[s.local[0]].from > 0 }

// verified returns the last tick whose state no rollback or desync report can need to precede.
func (s *Session) verified() int64 {
	tick := s.confirmed
	for _, p := range s.peers {
		if !s.hosting || s.isPlaying(p) {
			tick = min(tick, p.verified)
		}
	}
	return tick
}

// play reads the local inputs that are due, and steps as far as the clock and the others' inputs allow.
func (s *Session) play() {
	due := s.tick
	if s.clock.running {
		due = s.clock.due()
		s.adjustDelay()
		for _, seat := range s.local {
			s.readInputs(seat, max(due, s.tick)+s.delay)
		}
		if s.hosting {
			s.fillVacancies(due + s.advisedDelay)
		}
	}
	target := min(due, s.complete()+int64(s.config.Rollback)*bit(s.playing()))
	if !s.hosting || s.listener != nil {
		target = min(target, s.verified()+s.history)
	}
	before := s.settled
	if s.config.SyncTest > 0 {
		s.advanceTesting(target)
	} else {
		s.advance(target)
	}
	if s.tick < due && s.stalledTick != s.tick+1 && !s.mark(s.tick).over {
		s.stalledTick = s.tick + 1
		s.stalls++
	}
	for tick := before + 1; tick <= s.confirmed; tick++ {
		s.progressAt = s.now
		for seat := range s.streams {
			if status, _, _ := splitEntry(s.streams[seat].at(tick)); status == statusJoined {
				s.announce(Joined, tick, []int{seat}, nil)
			} else if status == statusLeft {
				s.announce(Left, tick, []int{seat}, nil)
			}
		}
	}
	s.settleEffects()
}

// adjustDelay rises at once and falls by a tick a second, so that jitter does not make it flutter.
func (s *Session) adjustDelay() {
	if s.hosting {
		s.advisedDelay = s.neededDelay(nil)
	}
	switch {
	case s.config.Delay != 0:
		s.delay = int64(max(s.config.Delay, 0))
	case s.advisedDelay >= s.delay:
		s.delay, s.delayChangedAt = s.advisedDelay, s.now
	case s.now-s.delayChangedAt >= time.Second:
		s.delay, s.delayChangedAt = s.delay-1, s.now
	}
}

func (s *Session) statusDue(seat int) byte {
	if s.streams[seat].next == s.seats[seat].from {
		return statusJoined
	}
	return statusPresent
}

// readInputs makes a local seat's entries up to a tick.
func (s *Session) readInputs(seat int, last int64) {
	st, entries := &s.seats[seat], &s.streams[seat]
	for st.from > 0 && st.from <= entries.next && entries.next <= last && !s.ended() {
		var data []byte
		if s.config.Input != nil {
			data = s.config.Input(seat)
		}
		if len(data) > MaxInputBytes {
			s.err = fmt.Errorf("Config.Input gave %d bytes, over %d", len(data), MaxInputBytes)
			return
		}
		s.scratch = appendEntry(s.scratch[:0], s.statusDue(seat), data)
		for len(st.commands) > 0 && len(s.scratch)+len(st.commands[0]) <= maxEntryBytes {
			s.scratch, st.commands = append(s.scratch, st.commands[0]...), st.commands[1:]
		}
		s.add(seat, s.scratch)
	}
}

func (s *Session) transmit() {
	for _, p := range s.peers {
		s.scratch = p.flush(s.now, s.scratch)
		if p.admitted && !p.closing {
			s.sendDatagram(p)
		}
	}
	if s.hosting {
		s.peers = slices.DeleteFunc(s.peers, func(p *peer) bool {
			gone := p.closing && (len(p.queue) == 0 || s.now > p.deadline)
			if gone {
				_ = p.conn.Close() // It is out of the match, so nothing follows from a failure.
			}
			return gone
		})
	}
}

// end leaves the game at its confirmed tick with a whole replay, and tells the peers.
func (s *Session) end(failure error) {
	if s.done {
		return
	}
	s.done, s.failure = true, failure
	s.abandonPredictions()
	s.registry.inSession = false
	code, reason := byte(byeLeft), cmp.Or(s.err, ErrLeft)
	if s.err != nil && !s.hosting {
		code = byeDropped // As after a crash, its seats wait for its token.
	}
	for _, p := range s.peers {
		if !p.closing {
			p.closing = true
			p.interrupt()
			p.post(byeMessage(code, reason))
		}
	}
}

// abandonPredictions also ends the replay, since the state is about to be replaced or left.
func (s *Session) abandonPredictions() {
	if s.started {
		s.rewind(s.confirmed)
		s.settleEffects()
	}
	if s.recorder != nil {
		s.closeErr, s.recorder = s.recorder.Close(), nil
	}
}

// Err returns why the session ended: nil if the game was over or it was closed. The game is then at its
// last confirmed tick, and its replay is whole.
func (s *Session) Err() error { return s.failure }

// Run calls Update on the real clock, four times a tick, until the session ends, and returns Err. After each
// update it calls frame, unless that is nil. If ctx ends first, it returns ctx's error.
func (s *Session) Run(ctx context.Context, frame func()) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for going := true; going; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-timer.C:
		}
		timer.Reset(max(s.clock.tickLength()/4, time.Millisecond))
		if going = s.Update(time.Now()); frame != nil {
			frame()
		}
	}
	return s.Err()
}

// Close leaves the match if it is still going, and closes the transport, which may wait a few seconds for peers
// to be told. It returns any error from writing the replay.
func (s *Session) Close() error {
	if s.closed {
		return s.closeErr
	}
	s.closed = true
	s.end(nil)
	for _, p := range s.peers {
		p.flush(s.now, nil)
		s.closeErr = errors.Join(s.closeErr, p.conn.Close())
	}
	if s.listener != nil {
		s.closeErr = errors.Join(s.closeErr, s.listener.Close())
	}
	return s.closeErr
}
