package game

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// turnShift leaves a moving body's quaternion 16 of its 30 fraction bits.
const turnShift = 14

// motion is a body as a track has it. The writer and the reader keep equal ones, and a move is stored as the
// error of a guess from the move before. The arithmetic wraps, so any move is stored exactly.
type motion struct {
	position, velocity geom.Vec3
	rotation           geom.Quat
	asleep             bool

	gain, travel geom.Vec3 // the last move's changes of velocity and position
	turn         geom.Quat // and of the coarse rotation, part by part
}

// pace is the length of a tick, in seconds with 16 fraction bits.
type pace int64

func (p pace) times(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: fixed.Q(pace(v.X) * p >> 16), Y: fixed.Q(pace(v.Y) * p >> 16), Z: fixed.Q(pace(v.Z) * p >> 16)}
}

func coarse(q geom.Quat) geom.Quat {
	const half, kept = 1 << (turnShift - 1), -1 << turnShift
	return geom.Quat{X: (q.X + half) & kept, Y: (q.Y + half) & kept, Z: (q.Z + half) & kept, W: (q.W + half) & kept}
}

func plus(a, b geom.Quat) geom.Quat {
	return geom.Quat{X: a.X + b.X, Y: a.Y + b.Y, Z: a.Z + b.Z, W: a.W + b.W}
}
func minus(a, b geom.Quat) geom.Quat {
	return geom.Quat{X: a.X - b.X, Y: a.Y - b.Y, Z: a.Z - b.Z, W: a.W - b.W}
}

// isAt reports whether a move to this would change nothing.
func (m *motion) isAt(pose *geom.Transform, velocity geom.Vec3, asleep bool) bool {
	return m.position == pose.Position && m.velocity == velocity && m.asleep == asleep && coarse(m.rotation) == coarse(pose.Rotation)
}

// restart forgets the last move.
func (m *motion) restart(p pace) {
	m.gain, m.travel, m.turn = geom.Vec3{}, p.times(m.velocity), geom.Quat{}
}

// appendWhole appends m as a definition holds it.
func (m *motion) appendWhole(dst []byte) []byte {
	dst = appendVec(appendVec(dst, m.position), m.velocity)
	return appendBool(appendQuat(dst, m.rotation), m.asleep)
}

func (m *motion) readWhole(r *reader) {
	m.position, m.velocity, m.rotation, m.asleep = r.vec(), r.vec(), r.quat(), r.byte() != 0
}

func size(v geom.Vec3) uint32 { return zigzag(int32(v.X)) | zigzag(int32(v.Y)) | zigzag(int32(v.Z)) }

// writeMove stores the move to next, and makes it.
func (m *motion) writeMove(w *bitWriter, next *world.Sighting, p pace) {
	gain, travel := next.Velocity.Sub(m.velocity), next.Pose.Position.Sub(m.position)
	steady := size(gain.Sub(m.gain)) < size(gain) // as in free fall
	kept := -fixed.Q(bit(steady))
	w.put(bit(next.Asleep)|bit(steady)<<1, 2)
	w.putVec(gain.Sub(geom.Vec3{X: m.gain.X & kept, Y: m.gain.Y & kept, Z: m.gain.Z & kept}))
	w.putVec(travel.Sub(m.travel).Sub(p.times(gain)))
	m.position, m.velocity, m.asleep, m.gain, m.travel = next.Pose.Position, next.Velocity, next.Asleep, gain, travel

	rotation := coarse(next.Pose.Rotation)
	turn := minus(rotation, coarse(m.rotation))
	miss := minus(turn, m.turn)
	part := func(x fixed.Unit) uint32 { return zigzag(int32(x) >> turnShift) }
	w.putGroup(4, part(miss.X), part(miss.Y), part(miss.Z), part(miss.W))
	m.rotation, m.turn = rotation, turn
}

func (m *motion) readMove(r *bitReader, p pace) {
	flags := r.get(2)
	if m.asleep = flags&1 != 0; flags&2 == 0 {
		m.gain = geom.Vec3{}
	}
	m.gain = m.gain.Add(r.getVec())
	m.travel = m.travel.Add(p.times(m.gain)).Add(r.getVec())
	m.velocity, m.position = m.velocity.Add(m.gain), m.position.Add(m.travel)
	var miss [4]int32
	r.getGroup(miss[:])
	part := func(i int) fixed.Unit { return fixed.Unit(miss[i] << turnShift) }
	m.turn = plus(m.turn, geom.Quat{X: part(0), Y: part(1), Z: part(2), W: part(3)})
	m.rotation = plus(coarse(m.rotation), m.turn)
}

func (w *bitWriter) putVec(v geom.Vec3) {
	w.putGroup(3, zigzag(int32(v.X)), zigzag(int32(v.Y)), zigzag(int32(v.Z)), 0)
}

func (r *bitReader) getVec() geom.Vec3 {
	var v [3]int32
	r.getGroup(v[:])
	return geom.Vec3{X: fixed.Q(v[0]), Y: fixed.Q(v[1]), Z: fixed.Q(v[2])}
}

func appendVec(dst []byte, v geom.Vec3) []byte  { return appendInts(dst, v.X, v.Y, v.Z) }
func appendQuat(dst []byte, q geom.Quat) []byte { return appendInts(dst, q.X, q.Y, q.Z, q.W) }

func (r *reader) vec() (v geom.Vec3) {
	readInts(r, &v.X, &v.Y, &v.Z)
	return v
}

func (r *reader) quat() (q geom.Quat) {
	readInts(r, &q.X, &q.Y, &q.Z, &q.W)
	return q
}
