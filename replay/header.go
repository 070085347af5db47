package replay

import (
	"encoding/binary"
	"fmt"
	"io"
)

// Limits on a replay. A [Recorder] refuses to pass them, and playback refuses a file that does.
const (
	MaxPlayers    = 64
	MaxTickRate   = 1000
	MaxTextBytes  = 256       // each string of a Header
	MaxInputBytes = 16 << 20  // all players' inputs for one tick
	MaxStateBytes = 256 << 20 // one encoded state
	MaxHeldTicks  = 4096      // stepped and not yet confirmed
	MaxTick       = 1<<32 - 1 // over two years at 60 ticks a second
)

// Game names the behaviour of a [Simulation]. A replay is re-simulated only by an equal Game.
type Game struct {
	Name     string
	Version  string // change it whenever the rules change
	Content  string // a digest of the data that the rules read but the state does not hold, if any
	Revision uint32 // of the engine's behaviour: world.Revision
}

// Header describes a replay.
type Header struct {
	Game      Game
	TickRate  int      // ticks a second
	Players   []string // one name for each input of a tick
	StartTick uint64   // the tick of the starting state; the first step makes the next one
}

// ReadHeader returns the header of a replay of any game, version or revision.
func ReadHeader(r io.Reader) (Header, error) {
	chunks, err := newChunkReader(r)
	if err != nil {
		return Header{}, err
	}
	return readHeader(chunks)
}

func readHeader(chunks *chunkReader) (Header, error) {
	payload, err := chunks.expect(headerChunk, "header")
	if err != nil {
		return Header{}, err
	}
	if len(payload) < 8 {
		return Header{}, chunks.damaged("is too short for a header")
	}
	h := Header{StartTick: chunks.frame.tick, TickRate: int(order.Uint16(payload[4:]))}
	h.Game.Revision = order.Uint32(payload)
	h.Players = make([]string, order.Uint16(payload[6:]))
	payload = payload[8:]
	for _, text := range h.texts() {
		field, rest, ok := cutField(payload)
		if !ok {
			return Header{}, chunks.damaged("is too short for a header")
		}
		*text, payload = string(field), rest
	}
	if len(payload) > 0 {
		return Header{}, chunks.damaged("is too long for a header")
	}
	return h, h.validate()
}

func (h *Header) append(dst []byte) []byte {
	dst = order.AppendUint32(dst, h.Game.Revision)
	dst = order.AppendUint16(dst, uint16(h.TickRate))
	dst = order.AppendUint16(dst, uint16(len(h.Players)))
	for _, text := range h.texts() {
		dst = appendField(dst, []byte(*text))
	}
	return dst
}

// texts lists the strings in their stored order.
func (h *Header) texts() []*string {
	texts := []*string{&h.Game.Name, &h.Game.Version, &h.Game.Content}
	for i := range h.Players {
		texts = append(texts, &h.Players[i])
	}
	return texts
}

func (h *Header) validate() error {
	if h.TickRate < 1 || h.TickRate > MaxTickRate {
		return fmt.Errorf("%w: the tick rate is %d, outside 1 to %d", ErrLimit, h.TickRate, MaxTickRate)
	}
	if len(h.Players) > MaxPlayers {
		return fmt.Errorf("%w: %d players, over %d", ErrLimit, len(h.Players), MaxPlayers)
	}
	for _, text := range h.texts() {
		if len(*text) > MaxTextBytes {
			return fmt.Errorf("%w: the header text %.20q… is over %d bytes", ErrLimit, *text, MaxTextBytes)
		}
	}
	return nil
}

// accept returns why g cannot re-simulate what another Game recorded, or nil.
func (g Game) accept(recorded Game) error {
	differs := func(what string, theirs, ours any) error {
		return fmt.Errorf("%w: it was recorded with %s %#v, and this program has %#v", ErrIncompatible, what, theirs, ours)
	}
	switch {
	case recorded.Name != g.Name:
		return differs("the game", recorded.Name, g.Name)
	case recorded.Version != g.Version:
		return differs("game version", recorded.Version, g.Version)
	case recorded.Revision != g.Revision:
		return differs("simulation revision", int64(recorded.Revision), int64(g.Revision))
	case recorded.Content != g.Content:
		return differs("game content", recorded.Content, g.Content)
	}
	return nil
}

// appendField appends bytes after their length.
func appendField(dst, field []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(field))), field...)
}

// cutField undoes appendField.
func cutField(data []byte) (field, rest []byte, ok bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return nil, nil, false
	}
	end := n + int(size)
	return data[n:end:end], data[end:], true
}
