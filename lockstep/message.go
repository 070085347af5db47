package lockstep

import (
	"errors"
	"fmt"
	"slices"
)

// protocol names the format of datagrams and messages. It comes first in a hello, whatever else changes.
const protocol = 1

// The first byte of a reliable message.
const (
	kindHello    = iota + 1 // guest: who it is
	kindBye                 // either: why the connection ends
	kindWelcome             // host: the match, the guest's seats and their token
	kindRoster              // host: who has each seat
	kindSnapshot            // host: a state to start from
	kindSeated              // host: the tick of the guest's first input
	kindNote                // either: one of the game's messages
	kindSuspect             // host: its hashes for some ticks, of which one differs
	kindDiffers             // guest: the first that does
	kindEvidence            // either: its state at that tick
)

// Why a connection ends.
const (
	byeOver = iota
	byeLeft
	byeRefused
	byeDropped
	byeDesynced
	byeLost // never sent: there is nobody to tell
)

const (
	maxReasonBytes = 1024
	// The game's messages are not sent to a peer that has this much waiting.
	maxQueuedBytes = 256 << 10
)

var errUnexpected = errors.New("it was not expected")

func (s *Session) readMessage(p *peer, kind byte, r *reader) {
	inMatch := p.admitted && p.epoch > 0
	switch {
	case kind == kindBye:
		s.readBye(p, r)
	case kind == kindNote && p.admitted:
		s.readNote(p, r)
	case kind == kindEvidence && p.inquiry != nil && p.inquiry.tick > 0:
		s.readEvidence(p, r)

	case s.hosting && kind == kindHello && !p.admitted:
		s.readHello(p, r)
	case s.hosting && kind == kindDiffers && p.inquiry != nil && p.inquiry.tick == 0:
		s.readDiffers(p, r)
	case s.hosting:
		r.fail(errUnexpected)

	case kind == kindWelcome && !p.admitted:
		s.readWelcome(p, r)
	case kind == kindRoster && p.admitted:
		s.readRoster(r)
	case kind == kindSnapshot && p.admitted && p.epoch < epochMask:
		s.readSnapshot(p, r)
	case kind == kindSeated && inMatch && !s.playing():
		s.readSeated(r)
	case kind == kindSuspect && inMatch:
		s.readSuspect(p, r)
	default:
		r.fail(errUnexpected)
	}
}

func byeMessage(code byte, reason error) []byte {
	text := reason.Error()
	if d, ok := errors.AsType[*Desync](reason); ok {
		text = d.summary() // Its folder is this machine's own business.
	}
	return append([]byte{kindBye, code}, text[:min(len(text), maxReasonBytes)]...)
}

func (s *Session) readBye(p *peer, r *reader) {
	code, text := r.word(1), r.rest()
	reason := printable(string(text[:min(len(text), maxReasonBytes)]))
	switch {
	case s.hosting && code == byeLeft:
		s.dismiss(p, byeLeft, ErrLeft)
	case s.hosting:
		s.dismiss(p, byeLost, fmt.Errorf("it gave up: %s", reason))
	case code == byeOver && p.epoch > 0 && s.ended():
		p.verified = s.confirmed
		s.end(nil)
	case code == byeRefused:
		s.end(fmt.Errorf("%w: %s", ErrRefused, reason))
	case code == byeDesynced && s.desync != nil:
		s.end(s.desync)
	case code == byeLeft:
		s.end(fmt.Errorf("%w: %s", ErrHostLost, reason))
	default:
		s.end(fmt.Errorf("%w: %s", ErrDropped, reason))
	}
}

// Send gives a message registered with [OnMessage] to every other machine, from the first local seat.
// Messages keep their order, and are lost only to a peer that has 256 KiB waiting. A guest is dropped for
// flooding if it keeps up more than six a tick.
func (s *Session) Send(message any) error {
	encoded, err := s.registry.encode(message, false)
	if err == nil {
		s.spread(nil, s.local, encoded)
	}
	return err
}

func (s *Session) spread(from *peer, seats []int, encoded []byte) {
	note := append([]byte{kindNote, byte(speaker(seats) - Spectator)}, encoded...)
	for _, p := range s.peers {
		if p != from && (p.admitted || !s.hosting) && !p.closing && p.queuedBytes < maxQueuedBytes {
			p.post(note)
		}
	}
}

func speaker(seats []int) int {
	if len(seats) == 0 {
		return Spectator
	}
	return seats[0]
}

func (s *Session) readNote(p *peer, r *reader) {
	seat := r.count(len(s.seats)) + Spectator
	if s.hosting {
		seat = speaker(p.seats) // whatever it says
	}
	encoded := r.data
	if len(encoded) > MaxValueBytes {
		r.fail(fmt.Errorf("it is over %d bytes", MaxValueBytes))
	}
	if s.registry.read(r, false, seat, false); r.finish() != nil {
		return
	}
	if s.hosting {
		s.spread(p, p.seats, encoded)
	}
	s.registry.read(&reader{data: encoded}, false, seat, true)
}

// Command sends a command registered with [OnCommand] along with a local seat's next input. Commands keep their
// order; those that do not fit one tick's 1,000 bytes go in the next.
func (s *Session) Command(seat int, command any) error {
	const maxWaiting = 1024
	if !slices.Contains(s.local, seat) {
		return fmt.Errorf("seat %d is not played on this machine", seat)
	}
	st := &s.seats[seat]
	if len(st.commands) == maxWaiting {
		return fmt.Errorf("seat %d already has %d commands waiting", seat, maxWaiting)
	}
	encoded, err := s.registry.encode(command, true)
	if err == nil {
		st.commands = append(st.commands, encoded)
	}
	return err
}
