package scene

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/carom/carom/world"
)

// Snapshot is a saved Stage, used as a [world.Snapshot] is.
type Snapshot struct {
	world world.Snapshot
	last  *entry
}

// Save makes into a copy of the stage.
func (s *Stage) Save(into *Snapshot) {
	s.World.Save(&into.world)
	into.last = s.last
}

// Restore returns the world and the names to a snapshot, in time that follows what differs.
func (s *Stage) Restore(from *Snapshot) error {
	if err := s.World.Restore(&from.world); err != nil {
		return err
	}
	var missing []*entry
	for target := from.last; target != s.last && target.count+s.last.count > 0; {
		if s.last.count >= target.count {
			delete(s.named, s.last.Name)
			s.last = s.last.previous
		} else {
			missing, target = append(missing, target), target.previous
		}
	}
	for _, e := range slices.Backward(missing) {
		s.link(e)
	}
	return nil
}

// memberBytes is the size of an encoded member without its name: an ID and the name's length.
const memberBytes = 8 + 2

var errShortStage = errors.New("the encoded stage ends within its list of names")

// Encode appends the stage to dst, little-endian: the number of members (4 bytes); for each its ID (8),
// the length of its name (2) and the name; then the world's own encoding.
func (s *Stage) Encode(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(s.last.count))
	size := 0
	for e := s.last; e.count > 0; e = e.previous {
		size += memberBytes + len(e.Name)
	}
	dst = append(dst, make([]byte, size)...)
	// Filling from the end puts the oldest first without a copy of the list.
	for e, at := s.last, len(dst); e.count > 0; e = e.previous {
		at -= memberBytes + len(e.Name)
		binary.LittleEndian.PutUint64(dst[at:], uint64(e.ID))
		binary.LittleEndian.PutUint16(dst[at+8:], uint16(len(e.Name)))
		copy(dst[at+memberBytes:], e.Name)
	}
	return s.World.Encode(dst)
}

// DecodeStage undoes [Stage.Encode]. It does not trust data.
func DecodeStage(data []byte) (*Stage, error) {
	if len(data) < 4 {
		return nil, errShortStage
	}
	count, data := binary.LittleEndian.Uint32(data), data[4:]
	if count > MaxShapes {
		return nil, errTooManyShapes
	}
	s := newStage(nil)
	for range count {
		if len(data) < memberBytes {
			return nil, errShortStage
		}
		end := memberBytes + int(binary.LittleEndian.Uint16(data[8:]))
		if len(data) < end {
			return nil, errShortStage
		}
		m := Member{Name: string(data[memberBytes:end]), ID: world.BodyID(binary.LittleEndian.Uint64(data))}
		if err := s.checkName(m.Name); err != nil {
			return nil, err
		}
		s.add(m)
		data = data[end:]
	}
	var err error
	if s.World, err = world.Decode(data); err != nil {
		return nil, err
	}
	return s, nil
}
