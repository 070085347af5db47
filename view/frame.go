package view

import (
	"encoding/binary"
	"math"

	"github.com/carom/carom/geom"
	"github.com/carom/carom/loop/render"
)

// A frame is a binary message that takes a page from the picture it has to the latest. web/carom/frame.js reads it,
// and ships with this file, so the format has no version. It is little-endian, and each list begins with a u32 count.
//
//	name     a list of bytes
//	header   f64 tick, f32 seconds to play it over, u8 whether it is a cut
//	meshes   see encodeMesh
//	bodies   u32 number, u32 generation (zero if it is gone, and then nothing more), and see appendOutline
//	motions  u32 number + flags<<24, a pose, and if it has a path: a list of f32 time and pose
//	joints   u8 whether they changed, and if so a list: see appendJoint
//	hits     f64 each body's ID, f32 time, 3 f32 point, 3 f32 normal, f32 speed
//
// A pose is 3 f32 and a quaternion of 4 i16, or of 4 f32 if it is fine: a wide floor needs those.
const (
	isAsleep = 1 << (24 + iota)
	isCut
	hasPath
	isRemoved
	isFine
)

var le = binary.LittleEndian

// appendSince appends the frame for a page that has some version, and updates that. It appends nothing if that is the latest.
func (s *Stream) appendSince(dst []byte, version *uint64) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	has := *version
	if has == s.version {
		return dst
	}
	*version = s.version
	cut := s.cutAt > has || has == 0

	dst = append(le.AppendUint32(dst, uint32(len(s.name))), s.name...)
	dst = appendFloats(appendWhole(dst, s.tick), float32(s.length.Seconds()))
	dst = append(dst, bit[byte](cut, 1))

	dst = appendList(dst, s.meshes.inUse, func(dst []byte, _ int, m **mesh) []byte {
		if (*m).addedAt <= has {
			return dst
		}
		return append(dst, (*m).encoded...)
	})
	dst = appendList(dst, s.slots, func(dst []byte, number int, b *slot) []byte {
		if b.definedAt <= has || b.id == 0 && has == 0 {
			return dst
		}
		return append(le.AppendUint32(le.AppendUint32(dst, uint32(number)), uint32(b.id)), b.outline...)
	})
	dst = appendList(dst, s.slots, func(dst []byte, number int, b *slot) []byte {
		if b.id == 0 || b.movedAt <= has {
			return dst
		}
		return b.appendMotion(dst, uint32(number)|bit[uint32](b.cutAt > has, isCut)|
			bit[uint32](!cut && b.movedAt == s.version && len(b.path) > 0, hasPath))
	})
	if dst = append(dst, bit[byte](s.joinedAt > has, 1)); s.joinedAt > has {
		dst = appendList(dst, s.joints, appendJoint)
	}
	return appendList(dst, s.hits, func(dst []byte, _ int, h *hit) []byte {
		if h.at <= has || cut {
			return dst
		}
		dst = appendFloats(appendWhole(appendWhole(dst, uint64(h.A)), uint64(h.B)), float32(h.Time.Float64()))
		dst = appendFloats(appendVector(dst, h.Point), float32(h.Normal.X.Float64()), float32(h.Normal.Y.Float64()), float32(h.Normal.Z.Float64()))
		return appendFloats(dst, float32(h.Speed.Float64()))
	})
}

func (b *slot) appendMotion(dst []byte, head uint32) []byte {
	head |= bit[uint32](b.asleep, isAsleep) | bit[uint32](b.removed, isRemoved) | bit[uint32](b.static, isFine)
	dst = appendPose(le.AppendUint32(dst, head), &b.pose, b.static)
	if head&hasPath == 0 {
		return dst
	}
	return appendList(dst, b.path, func(dst []byte, _ int, w *render.Waypoint) []byte {
		return appendPose(appendFloats(dst, w.Time), &w.Pose, b.static)
	})
}

// appendList appends a count and the items for which add appends anything.
func appendList[T any](dst []byte, items []T, add func(dst []byte, i int, item *T) []byte) []byte {
	at, count := len(dst), uint32(0)
	dst = le.AppendUint32(dst, 0)
	for i := range items {
		before := len(dst)
		if dst = add(dst, i, &items[i]); len(dst) > before {
			count++
		}
	}
	le.PutUint32(dst[at:], count)
	return dst
}

func appendPose(dst []byte, p *render.Pose, fine bool) []byte {
	dst = appendFloats(dst, p.Position[:]...)
	if fine {
		return appendFloats(dst, p.Rotation[:]...)
	}
	for _, part := range p.Rotation {
		dst = le.AppendUint16(dst, uint16(int16(math.Round(float64(max(-1, min(part, 1)))*math.MaxInt16))))
	}
	return dst
}

func appendVector(dst []byte, v geom.Vec3) []byte {
	return appendFloats(dst, float32(v.X.Float64()), float32(v.Y.Float64()), float32(v.Z.Float64()))
}

func appendFloats(dst []byte, values ...float32) []byte {
	for _, v := range values {
		dst = le.AppendUint32(dst, math.Float32bits(v))
	}
	return dst
}

// appendWhole appends a tick or an ID as a JavaScript number, which holds them exactly.
func appendWhole(dst []byte, n uint64) []byte {
	return le.AppendUint64(dst, math.Float64bits(float64(n)))
}

func bit[T byte | uint32](set bool, flag T) T {
	if set {
		return flag
	}
	return 0
}
