package lockstep

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/carom/carom/replay"
)

// A datagram is a serial number, flags, the sender's confirmed tick, sometimes a report, a byte with a bit for
// each seat that it lists, and then for each of those:
//
//	uvarint  zigzag(next − confirmed)<<1 | has entries   next acknowledges all before it
//	uvarint  (next − first)<<1 | is cut                  if it has entries
//	uvarint  their count                                 if they stop before next
//	         the packed entries
//
// The confirmed tick acknowledges the entries up to it, so a seat with nothing to send is listed only with a report.
// A report is a time stamp and its echo; then a guest's hash chain, or the host's verified tick, advice on
// delay and clock.
const (
	epochMask  = 1<<5 - 1
	flagReport = 1 << 5
	flagEcho   = 1 << 6
	flagLossy  = 1 << 7 // some of the receiver's datagrams have gone missing lately

	reportEvery   = 4
	clockSteps    = 32 // to a tick, in a report
	seatOverhead  = 7  // the most bytes before a seat's entries
	lobbyInterval = 50 * time.Millisecond

	// Every unacknowledged entry is repeated, unless that takes more bytes than this. Then each goes in only so many
	// datagrams in a row, with a full repeat now and then for those that were all lost.
	thriftyBytes                   = 12
	cleanCopies, cleanFullInterval = 2, 64
	lossyCopies, lossyFullInterval = 6, 4
	// Entries that overflow a datagram go on in the next, up to this many, before they start again.
	sweepDatagrams = 4
)

// sending is what has been sent to a peer.
type sending struct {
	sentAt      time.Duration
	sentSerial  uint8
	untilReport int
	losing      bool // it says that our datagrams go missing
	cursors     [MaxSeats]cursor
	crowdedOut  reservation // in the last datagram
}

// reservation keeps room for a long entry, which the seats before it could otherwise crowd out for ever.
type reservation struct {
	seat, bytes int
	tick        int64
}

// cursor follows one seat's entries to a peer. Each tick in it is the first that has not been covered.
type cursor struct {
	acked, sent int64
	sentEarlier [8]int64 // a ring, by turn
	turn        uint8
	sweep       int
	trimmed     int // datagrams since the last full repeat
}

// repeatFrom returns the first entry that has not been sent often enough, or 0 if a full repeat is due.
func (c *cursor) repeatFrom(limit int64, losing bool) int64 {
	copies, fullInterval := cleanCopies, cleanFullInterval
	if losing {
		copies, fullInterval = lossyCopies, lossyFullInterval
	}
	// With nothing new to send, the match may be waiting for an old entry.
	if c.trimmed++; c.trimmed >= fullInterval || losing && limit <= c.sent {
		c.trimmed = 0
		return 0
	}
	return c.sentEarlier[(c.turn+1-uint8(copies))%8]
}

// owed returns the ticks of a seat's entries that a peer needs from us.
func (s *Session) owed(p *peer, seat int) (first, limit int64) {
	st, first, limit := &s.seats[seat], p.cursors[seat].acked, s.streams[seat].next
	switch {
	case !s.hosting && (!st.local || st.from == 0):
		return limit, limit
	case !s.hosting:
		return max(first, st.from), limit
	case st.owner == p && st.from > 0:
		return first, st.from
	}
	return first, limit
}

// sendDatagram sends one soon after there is a new entry, and otherwise often enough to repair losses.
func (s *Session) sendDatagram(p *peer) {
	interval := lobbyInterval
	if s.clock.running {
		interval = min(s.clock.tickLength()*3/2, lobbyInterval)
		for seat := range s.seats {
			if first, limit := s.owed(p, seat); p.loaded > 0 && limit > max(first, p.cursors[seat].sent) {
				interval = s.clock.tickLength() / 2
				break
			}
		}
	}
	if s.now-p.sentAt < interval {
		return
	}
	p.sentAt = s.now
	p.sentSerial++
	flags := p.epoch | flagLossy*byte(bit(s.now < p.lossyUntil))
	b := appendCount(append(s.scratch[:0], p.sentSerial, flags), s.confirmed)
	if p.untilReport--; p.untilReport <= 0 || !s.clock.running {
		p.untilReport = reportEvery
		b = s.appendReport(b, p)
	}
	if p.loaded > 0 {
		listed, reserved := len(b), p.crowdedOut
		b, p.crowdedOut = append(b, 0), reservation{tick: never}
		for seat := range s.seats {
			before := len(b)
			b = s.appendSeat(b, p, seat, reserved)
			b[listed] |= byte(bit(len(b) > before)) << seat
		}
	}
	s.scratch = b
	s.payloadBytes += uint64(len(b))
	p.conn.SendDatagram(b)
}

func (s *Session) appendReport(b []byte, p *peer) []byte {
	b[1] |= flagReport
	b = order.AppendUint16(b, milliseconds(s.now))
	if p.stamped {
		b[1] |= flagEcho
		b = order.AppendUint16(b, p.echo(s.now))
	}
	switch {
	case p.epoch == 0:
		return b
	case !s.hosting:
		return order.AppendUint32(b, uint32(s.mark(s.confirmed).chain))
	}
	b = appendCount(appendCount(b, s.confirmed-p.verified), s.neededDelay(p))
	lead := (s.clock.position - s.confirmed*tickUnits) * clockSteps / tickUnits
	return appendCount(b, (lead+1)*bit(s.clock.running))
}

func (s *Session) appendSeat(b []byte, p *peer, seat int, reserved reservation) []byte {
	st, c := &s.streams[seat], &p.cursors[seat]
	first, limit := s.owed(p, seat)
	if c.sweep > 0 {
		first = max(first, c.sent)
	}
	if first >= limit && b[1]&flagReport == 0 {
		c.sweep = 0
		return b
	}
	room := MaxDatagramBytes - len(b) - seatOverhead*(len(s.seats)-seat)
	if seat < reserved.seat {
		room -= reserved.bytes
	}
	share := room / (len(s.seats) - seat) // The host leaves as much for each seat after this one.
	if !s.hosting {
		share = room / max(len(s.local), 1)
	}
	packed, end, recent := s.packed, first, first
	if c.sweep == 0 {
		recent = c.repeatFrom(limit, p.losing)
	}
	thrifty := recent > first
	if thrifty {
		if packed, end = st.pack(packed[:0], first, limit, thriftyBytes, thriftyBytes); end < limit {
			first = recent
		}
	}
	if !thrifty || end < limit {
		packed, end = st.pack(packed[:0], first, limit, share, room)
	}
	c.turn++
	s.packed, c.sent, c.sentEarlier[c.turn%8] = packed, end, end
	switch {
	case end >= limit:
		c.sweep = 0
	case end > first:
		c.sweep = (c.sweep + 1) % sweepDatagrams
	case first < p.crowdedOut.tick:
		p.crowdedOut = reservation{seat, max(len(st.cell(first).packed()), maxRunBytes), first}
	}

	b = binary.AppendUvarint(b, zigzag(st.next-s.confirmed)<<1|uint64(bit(end > first)))
	if end <= first {
		return b
	}
	b = appendCount(b, (st.next-first)<<1|bit(end < st.next))
	if end < st.next {
		b = appendCount(b, end-first)
	}
	return append(b, packed...)
}

func (s *Session) readDatagram(p *peer, data []byte) error {
	if !p.admitted {
		return nil // It overtook the handshake.
	}
	r := reader{data: data}
	serial, flags := uint8(r.word(1)), uint8(r.word(1))
	confirmed, epoch := r.upTo(replay.MaxTick), flags&epochMask
	newest := p.arrive(serial, s.now)
	if newest {
		p.losing = flags&flagLossy != 0
	}
	if s.hosting && epoch > p.epoch {
		return errors.New("it claims a state that it was never sent")
	}
	if s.hosting && epoch > 0 && epoch == p.epoch {
		s.noteProgress(p, confirmed)
	}
	if flags&flagReport != 0 {
		s.readReport(&r, p, flags, confirmed, newest)
	}
	if p.loaded == 0 || len(r.data) == 0 {
		return r.err
	}
	listed := r.word(1)
	for seat := range s.seats {
		acked := confirmed + 1
		if listed>>seat&1 != 0 {
			acked = s.readSeat(&r, p, seat, confirmed)
		}
		if c := &p.cursors[seat]; r.err == nil {
			c.acked = max(c.acked, min(acked, s.streams[seat].next))
		}
	}
	return r.finish()
}

func (s *Session) readReport(r *reader, p *peer, flags uint8, confirmed int64, newest bool) {
	if stamp := uint16(r.word(2)); newest {
		p.stamp, p.stampAt, p.stamped = stamp, s.now, true
	}
	if flags&flagEcho != 0 {
		if echo := uint16(r.word(2)); newest {
			p.measure(echo, s.now)
		}
	}
	epoch := flags & epochMask
	if epoch == 0 {
		return
	}
	if s.hosting {
		if chain := uint32(r.word(4)); r.err == nil && epoch == p.epoch {
			s.noteClaim(p, claim{confirmed, chain})
		}
		return
	}
	verified, delay, lead := confirmed-r.upTo(confirmed), r.upTo(MaxDelay), r.upTo(backlog*clockSteps)
	if r.err != nil || epoch != p.epoch {
		return
	}
	p.verified = max(p.verified, min(verified, s.confirmed))
	if newest {
		s.advisedDelay = delay
		if lead > 0 {
			s.clock.follow(confirmed*tickUnits+(lead-1)*tickUnits/clockSteps, p.roundTrip/2, s.tick)
		}
	}
}

func (s *Session) readSeat(r *reader, p *peer, seat int, confirmed int64) (next int64) {
	st := &s.streams[seat]
	head := r.upTo(4 * backlog)
	next = confirmed + unzigzag(uint64(head>>1))
	if head&1 != 0 {
		span := r.upTo(2*backlog + 1)
		first, end := next-span>>1, next
		if span&1 != 0 {
			end = first + r.upTo(span>>1)
		}
		if s.hosting && (s.seats[seat].owner != p || s.seats[seat].from == 0) {
			r.fail(fmt.Errorf("it speaks for seat %d, which is not its own", seat))
		}
		s.unpacker.unpack(r, st, first, end, s.confirmed+reach, func(entry []byte) error { return s.acceptEntry(seat, entry) })
		if st.next < end {
			p.noteLoss(s.now)
		}
	}
	return next
}

// acceptEntry lets in only what is sound, since the host passes it on and every game will step with it.
func (s *Session) acceptEntry(seat int, entry []byte) error {
	if s.hosting {
		if status, _, _ := splitEntry(entry); status != s.statusDue(seat) {
			return errors.New("its input is wrongly marked")
		}
		if err := s.registry.readCommands(entry, seat, false); err != nil {
			return err
		}
	}
	s.add(seat, entry)
	return nil
}
