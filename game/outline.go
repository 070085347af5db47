package game

import (
	"encoding/binary"
	"math"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// appendOutline appends what is needed to draw a body. docs/replays.md gives this and the other track formats.
func appendOutline(dst []byte, def *body.Def) []byte {
	dst = binary.AppendUvarint(appendBool(append(dst, byte(def.Kind)), def.Bullet), def.UserData)
	for i := range def.Shapes {
		s := &def.Shapes[i]
		dst = binary.AppendUvarint(appendBool(dst, s.Sensor), s.UserData)
		dst = appendGeometry(appendQuat(appendVec(dst, s.Position), s.Rotation), &s.Geometry)
	}
	return dst
}

// readOutline sets those fields of b, with shapes in new memory, and reports whether the outline is sound.
func readOutline(outline []byte, geometries map[geom.Digest]geom.Shape, b *Body) bool {
	r := reader{rest: outline}
	b.Kind, b.Bullet, b.UserData, b.Shapes = body.Kind(r.byte()), r.byte() != 0, r.number(math.MaxUint64), nil
	for len(r.rest) > 0 {
		b.Shapes = append(b.Shapes, body.Shape{
			Sensor: r.byte() != 0, UserData: r.number(math.MaxUint64), Position: r.vec(), Rotation: r.quat(), Geometry: r.geometry(geometries),
		})
	}
	return !r.failed && b.Kind <= body.Kinematic
}

// Impact is a bullet's hit within a tick, as in [world.Hit].
type Impact struct {
	A, B   world.BodyID // at least one is a bullet
	Point  geom.Vec3
	Normal geom.Dir   // from A to B
	Speed  fixed.Q    // of approach along the normal
	Time   fixed.Unit // the fraction of the tick
}

func appendImpact(dst []byte, hit *world.Hit) []byte {
	dst = order.AppendUint64(order.AppendUint64(dst, uint64(hit.A.Body)), uint64(hit.B.Body))
	return appendInts(appendInts(appendVec(dst, hit.Point), hit.Speed), hit.Normal.X, hit.Normal.Y, hit.Normal.Z, hit.Time)
}

func (r *reader) impact() Impact {
	i := Impact{A: world.BodyID(r.uint64()), B: world.BodyID(r.uint64()), Point: r.vec()}
	readInts(r, &i.Speed)
	readInts(r, &i.Normal.X, &i.Normal.Y, &i.Normal.Z, &i.Time)
	return i
}
