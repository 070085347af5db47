package lockstep

import (
	"cmp"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/carom/carom/replay"
)

func appendCompressed(dst, state []byte) ([]byte, error) {
	if len(state) > MaxStateBytes {
		return dst, fmt.Errorf("the game's state takes %d bytes, over %d", len(state), MaxStateBytes)
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithLowerEncoderMem(true), zstd.WithWindowSize(1<<20))
	if err != nil {
		return dst, err
	}
	return encoder.EncodeAll(state, dst), nil
}

func readCompressed(r *reader, limit int) []byte {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(uint64(limit)))
	if err != nil {
		r.fail(err)
		return nil
	}
	defer decoder.Close()
	state, err := decoder.DecodeAll(r.rest(), nil)
	if err != nil {
		r.fail(err)
	}
	return state
}

// snapshotMessage holds the confirmed tick, its hashes, its entries (which later ones are packed against)
// and its state.
func (s *Session) snapshotMessage() []byte {
	m := s.mark(s.confirmed)
	b := order.AppendUint64(order.AppendUint64(appendCount([]byte{kindSnapshot}, s.confirmed), m.hash), m.chain)
	for _, entry := range s.gather(s.confirmed) {
		b = appendField(b, entry)
	}
	b, err := appendCompressed(b, s.encode(s.confirmed))
	s.err = cmp.Or(s.err, err)
	return b
}

func (s *Session) sendSnapshot(p *peer, snapshot []byte) {
	if p.epoch == 0 {
		for seat := range s.seats {
			p.cursors[seat].acked = s.confirmed + 1
		}
	}
	p.epoch++
	p.verified, p.claim, p.inquiry = s.confirmed, claim{}, nil
	p.post(snapshot)
	s.await(p, "load the game's state")
}

func (s *Session) readSnapshot(host *peer, r *reader) {
	tick, hash, chain := r.upTo(replay.MaxTick), r.word(8), r.word(8)
	entries := make([][]byte, len(s.seats))
	for i := range entries {
		entries[i] = r.field(maxEntryBytes)
	}
	state := readCompressed(r, MaxStateBytes)
	if tick < host.verified {
		r.fail(errUnexpected)
	}
	if r.err != nil {
		return
	}
	recovering := s.started
	s.abandonPredictions()
	if err := s.sim.Decode(state); err != nil {
		s.err = fmt.Errorf("the game could not load the host's state: %w", err)
	} else if loaded := s.sim.Hash(); loaded != hash {
		s.err = fmt.Errorf("the host's state hashes to %016x there and %016x here: Encode or Decode leaves something out", hash, loaded)
	}
	if s.err != nil {
		s.end(s.err)
		return
	}
	for i := range s.streams {
		if st := &s.streams[i]; st.next <= tick || !recovering {
			st.next = tick
			st.add(entries[i])
		}
	}
	s.begin(tick, chain)
	host.epoch++
	host.loaded, host.verified, host.inquiry, s.desync = host.epoch, tick, nil, nil
	if recovering {
		s.announce(Recovered, tick, s.local, nil)
	}
}
