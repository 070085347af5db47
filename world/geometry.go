package world

import (
	"fmt"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// extent is a geom.Shape without its pointers, which a hashed record cannot hold.
type extent struct {
	Kind   geom.ShapeKind
	Half   geom.Vec3
	Radius fixed.Q
}

// setGeometry gives a shape slot its geometry. The shape's record must have the same extent and digest.
func (w *World) setGeometry(shape uint32, g geom.Shape) {
	*w.geometries.Edit(shape) = g
	w.indexGeometry(shape)
}

// indexGeometry centres a shape's geometry, so that its core lies at the origin of its frame.
func (w *World) indexGeometry(shape uint32) {
	w.placed[shape].geometry, _ = w.geometries.Rows[shape].Centred()
}

// numberGeometries numbers the different hulls and meshes from 1, in order of first use, and lists a shape that has each.
func (s *state) numberGeometries() (numbers map[geom.Digest]uint32, users []uint32) {
	for slot := range s.shapes.Len() {
		if digest := s.shapes.Rows[slot].Digest; digest != (geom.Digest{}) && numbers[digest] == 0 {
			if numbers == nil {
				numbers = map[geom.Digest]uint32{}
			}
			users = append(users, slot)
			numbers[digest] = uint32(len(users))
		}
	}
	return numbers, users
}

// readGeometries returns the geometry of each saved shape.
func readGeometries(d *decoder, shapes []savedShape) []geom.Shape {
	var read []geom.Shape
	geometries := make([]geom.Shape, len(shapes))
	for slot := 0; slot < len(shapes) && d.err == nil; slot++ {
		switch s, next := &shapes[slot], uint32(len(read))+1; {
		case s.Geometry == 0:
			geometries[slot] = geom.Shape{Kind: geom.ShapeKind(s.Kind), Half: s.Half, Radius: s.Radius}
		case s.Geometry < next:
			geometries[slot] = read[s.Geometry-1]
		case s.Geometry > next:
			d.err = fmt.Errorf("shape %d: its geometry is missing", slot)
		default:
			if geometries[slot], d.rest, d.err = geom.DecodeGeometry(d.rest); d.err != nil {
				d.err = fmt.Errorf("shape %d: %w", slot, d.err)
			}
			read = append(read, geometries[slot])
		}
	}
	return geometries
}
