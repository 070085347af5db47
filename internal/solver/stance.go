package solver

import (
	"math/bits"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// Stance is where a link's two frames are in the world.
type Stance struct {
	Arms      [2]geom.WideVec3 // from each body's centre to its anchor
	Apart     geom.WideVec3    // from A's anchor to B's
	Rotations [2]geom.Quat
	Axes      [2]geom.Basis
}

// Place sets the stance for the poses and rotations of the link's bodies.
func (t *Stance) Place(link *record.Link, poses [2]*record.Pose, rotations [2]geom.Quat) {
	for side, pose := range poses {
		t.Arms[side] = pose.Axes.WideToWorld(link.Anchors[side].Wide())
		t.Rotations[side] = rotations[side].Mul(link.Rotations[side])
		t.Axes[side] = t.Rotations[side].Basis()
	}
	t.Apart = poses[1].Centre.Add(t.Arms[1]).Sub(poses[0].Centre).Sub(t.Arms[0])
}

// Angle returns how far B has turned about its X. For a hinge or wheel it is the value nearest to an earlier one.
func (t *Stance) Angle(kind body.JointKind, earlier fixed.Wide) fixed.Wide {
	a, b := &t.Axes[0], &t.Axes[1]
	if kind != body.Hinge && kind != body.Wheel { // the twist that is left when the shortest swing is undone
		return angleOf(int64(a.Z.Dot(b.Y))-int64(a.Y.Dot(b.Z)), int64(a.Y.Dot(b.Y))+int64(a.Z.Dot(b.Z)))
	}
	const turn = 2 * fixed.WidePi
	angle := angleOf(-int64(a.Y.Dot(b.Z)), int64(a.Y.Dot(b.Y)))
	turns := fixed.Quo(int64(earlier-angle), int64(turn))
	return angle + fixed.Wide(turns%MaxTurns)*turn
}

// MaxTurns is the number of whole turns at which a joint's angle starts again from zero.
const MaxTurns = 1 << 27

// Swing returns the angle between the two frames' X.
func (t *Stance) Swing() fixed.Wide {
	a, b := t.Axes[0].X, t.Axes[1].X
	across := wide(a.Cross(b))
	return angleOf(int64(along(across, across.Dir())>>2), int64(a.Dot(b)))
}

// Steering returns how far a wheel's axle has turned about its axis.
func (t *Stance) Steering() fixed.Wide {
	return angleOf(-int64(t.Axes[1].X.Dot(t.Axes[0].Z)), int64(t.Axes[1].X.Dot(t.Axes[0].X)))
}

// Travel returns the line along which a slider, wheel or distance joint moves, and how far along it B's anchor is.
func (t *Stance) Travel(kind body.JointKind) (geom.Dir, fixed.Wide) {
	line := t.Axes[0].X
	if kind == body.Wheel {
		line = t.Axes[0].Y
	} else if kind != body.Slider && t.Apart != (geom.WideVec3{}) {
		line = t.Apart.Dir()
	}
	return line, along(t.Apart, line)
}

// bend returns the rotation vector, in B's axes, that leads to B from A turned about X by an angle.
func (t *Stance) bend(angle fixed.Q) geom.WideVec3 {
	from := t.Rotations[0]
	if angle != 0 {
		from = from.Mul(geom.AxisAngle(geom.Dir{X: fixed.UnitOne}, angle))
	}
	q := from.Inverse().Mul(t.Rotations[1])
	if q.W < 0 {
		q = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
	}
	half := wide(geom.Dir{X: q.X, Y: q.Y, Z: q.Z})
	if q.W > fixed.UnitOne-fixed.UnitOne>>11 { // below 1/16 rad the sine has more digits than an arctangent
		return half.Add(half)
	}
	axis := half.Dir()
	return wide(axis).Mul(2 * angleOf(int64(along(half, axis)>>2), int64(q.W)))
}

// angleOf takes a sine and cosine with 30 fraction bits, or twice them.
func angleOf(sin, cos int64) fixed.Wide { return fixed.Atan2(fixed.Q(sin/4), fixed.Q(cos/4)).Wide() }

// product returns a·b, rounded down. Unlike Wide.Mul it wraps, and is quick.
func product(a, b fixed.Wide) fixed.Wide {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	hi -= uint64(a>>63&b + b>>63&a)
	return fixed.Wide(hi<<32 | lo>>32)
}

func wide(d geom.Dir) geom.WideVec3 {
	return geom.WideVec3{X: fixed.Wide(d.X) << 2, Y: fixed.Wide(d.Y) << 2, Z: fixed.Wide(d.Z) << 2}
}

func dot(a, b geom.WideVec3) fixed.Wide {
	return product(a.X, b.X) + product(a.Y, b.Y) + product(a.Z, b.Z)
}

func cross(a, b geom.WideVec3) geom.WideVec3 {
	return geom.WideVec3{
		X: product(a.Y, b.Z) - product(a.Z, b.Y), Y: product(a.Z, b.X) - product(a.X, b.Z), Z: product(a.X, b.Y) - product(a.Y, b.X),
	}
}

func along(v geom.WideVec3, d geom.Dir) fixed.Wide { return dot(v, wide(d)) }

func within(x, most fixed.Wide) fixed.Wide { return max(min(x, most), -most) }
