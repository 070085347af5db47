package lockstep

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/carom/carom/replay"
)

// A guest that keeps desyncing is dropped after this many recoveries.
const maxRecoveries = 8

// inquiry finds out how a guest differs from the host. The host sends its hashes since the last match, the
// guest names the first that differs, and each sends the other its state at that tick.
type inquiry struct {
	last   int64 // the host sent hashes up to this tick
	tick   int64 // the first that differs, or 0 until that is known
	hash   uint64
	state  []byte // ours at that tick, or nil if it has gone
	closed bool   // the guest is due a snapshot
}

// noteClaim keeps the claim that can be checked soonest.
func (s *Session) noteClaim(p *peer, c claim) {
	if c.tick > p.verified && (p.claim.tick == 0 || c.tick <= s.confirmed || c.tick < p.claim.tick) {
		p.claim = c
	}
}

func (s *Session) checkClaim(p *peer) {
	c := p.claim
	if c.tick == 0 || p.inquiry != nil || c.tick > s.confirmed && !s.ended() {
		return
	}
	p.claim = claim{}
	if c.tick <= s.confirmed && c.chain == uint32(s.mark(c.tick).chain) {
		p.verified = max(p.verified, c.tick)
		return
	}
	p.inquiry = &inquiry{last: min(c.tick, s.confirmed)}
	b := appendCount([]byte{kindSuspect}, p.verified+1)
	for tick := p.verified + 1; tick <= p.inquiry.last; tick++ {
		b = order.AppendUint64(b, s.mark(tick).hash)
	}
	p.post(b)
	s.await(p, "account for a wrong hash")
}

func (s *Session) readSuspect(host *peer, r *reader) {
	tick := r.upTo(s.confirmed)
	if tick <= s.first || tick < s.confirmed-reach || host.inquiry != nil {
		r.fail(errUnexpected)
	}
	for ; len(r.data) > 0 && tick <= s.confirmed; tick++ {
		if r.word(8) != s.mark(tick).hash && r.err == nil {
			r.rest()
			host.inquiry = &inquiry{}
			host.post(appendCount([]byte{kindDiffers}, tick))
			s.giveEvidence(host, tick)
			return
		}
	}
	r.fail(errors.New("no hash in it differs: Config.Over may read more than the state"))
}

func (s *Session) readDiffers(p *peer, r *reader) {
	tick := r.upTo(p.inquiry.last)
	if tick <= p.verified {
		r.fail(errUnexpected)
	}
	if r.finish() == nil {
		s.giveEvidence(p, tick)
		// The size of the host's own state bounds what a guest may send.
		p.limit = min(2*len(s.sim.Encode(nil))+2<<20, maxHostMessageBytes)
	}
}

func (s *Session) giveEvidence(p *peer, tick int64) {
	q := p.inquiry
	q.tick, q.hash = tick, s.mark(tick).hash
	if s.holds(tick) { // A spectator can be further behind than the host's history goes.
		q.state = s.encode(tick)
	}
	b, err := appendCompressed(order.AppendUint64([]byte{kindEvidence}, q.hash), q.state)
	s.err = cmp.Or(s.err, err)
	p.post(b)
}

func (s *Session) readEvidence(p *peer, r *reader) {
	q := p.inquiry
	hash := r.word(8)
	state := readCompressed(r, p.limit)
	if q.closed {
		r.fail(errUnexpected)
	}
	if r.err != nil {
		return
	}
	q.closed = true
	d := &Desync{Tick: uint64(q.tick), A: Side{"the host", q.hash, q.state}, B: Side{p.name, hash, state}}
	seats := p.seats
	if !s.hosting {
		seats = s.local
		d.A, d.B = Side{p.name, hash, state}, Side{"a spectator", q.hash, q.state}
		if len(seats) > 0 {
			d.B.Name = s.config.Players[0]
		}
	}
	s.report(d, seats)
	if !s.hosting {
		s.desync = d
	} else if p.limit = maxGuestMessageBytes; !s.match.Recover || p.epoch > maxRecoveries {
		s.dismiss(p, byeDesynced, d)
	}
}

// report names the fields that differ, by loading each side's state into the game in turn.
func (s *Session) report(d *Desync, seats []int) {
	list := func(state []byte) []replay.Field {
		if len(state) == 0 || s.sim.Decode(state) != nil {
			return nil
		}
		return replay.List(s.config.Sim)
	}
	if a, b := list(d.A.State), list(d.B.State); a != nil && b != nil {
		d.Differences = replay.Compare(a, b)
	}
	s.restore(s.tick)
	s.writeReport(d)
	s.announce(Desynced, int64(d.Tick), seats, d)
}

// advanceTesting steps each tick, then goes back and steps the last few again.
func (s *Session) advanceTesting(target int64) {
	for s.tick < target && !s.ended() && s.err == nil {
		s.advance(s.tick + 1)
		back := max(s.tick-s.history, s.first)
		s.restore(back)
		for tick := back + 1; tick <= s.tick && s.err == nil; tick++ {
			if s.step(tick); s.sim.Hash() == s.mark(tick).hash {
				continue
			}
			again := Side{fmt.Sprintf("a rerun from tick %d", back), s.sim.Hash(), s.sim.Encode(nil)}
			s.restore(s.tick)
			d := &Desync{Tick: uint64(tick), A: Side{"the first run", s.mark(tick).hash, s.encode(tick)}, B: again}
			s.report(d, nil)
			s.err = d
		}
	}
}
