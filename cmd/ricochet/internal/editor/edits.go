package editor

import (
	"slices"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// Face is a point on a block's surface.
type Face struct {
	Block  int
	Point  geom.Vec3
	Normal geom.Dir
}

// Pick returns the first face on a ray, whose direction may have any length.
func (e *Editor) Pick(from, direction geom.Vec3) (Face, bool) {
	hit, ok, err := e.world.Cast(world.Query{Position: from}, direction.Dir().Times(10*arena.MaxPosition))
	return Face{int(rules.Tag(hit.BodyData).Block()), hit.Point, hit.Normal}, ok && err == nil
}

// Snap returns a block, such as one from arena.NewBlock, placed flush against a face that Pick has just given: the
// ghost to draw under the pointer. It takes the rotation of the block that it stands on, and lies on that one's grid.
func (e *Editor) Snap(b arena.Block, face Face) arena.Block {
	base := &e.now.Blocks[face.Block]
	frame := base.Pose().Frame()
	at, normal := frame.ToLocal(face.Point), frame.Axes.DirToLocal(face.Normal).Times(fixed.One)
	steepest := max(normal.X.Abs(), normal.Y.Abs(), normal.Z.Abs())
	placed := false
	along := func(at, normal, baseEdge, edge fixed.Q) fixed.Q {
		switch {
		case normal.Abs() == steepest && !placed:
			placed = true
			return (baseEdge/2 + edge/2) * (normal / steepest)
		case (baseEdge - edge).Abs() < e.Grid:
			return 0 // like on like lines up
		case e.Grid <= 0:
			return at
		}
		corner := (edge - baseEdge) / 2 // where its side is flush with the base's
		return corner + fixed.Q((at-corner).Div(e.Grid).Round())*e.Grid
	}
	b.Rotation = base.Rotation
	b.Position = frame.ToWorld(geom.Vec3{
		X: along(at.X, normal.X, base.Scale.X, b.Scale.X),
		Y: along(at.Y, normal.Y, base.Scale.Y, b.Scale.Y),
		Z: along(at.Z, normal.Z, base.Scale.Z, b.Scale.Z),
	})
	return b
}

// Add appends a block, so its index is the last. A side has one core, so a second takes the first one's place
// in the list.
func (e *Editor) Add(b arena.Block) error {
	return e.edit(func(m *arena.Map) {
		if i := slices.IndexFunc(m.Blocks, func(old arena.Block) bool { return old.Code == b.Code }); i >= 0 && b.Code.IsCore() {
			m.Blocks[i] = b
		} else {
			m.Blocks = append(m.Blocks, b)
		}
	})
}

// Set replaces a block, as when its numbers are typed in.
func (e *Editor) Set(block int, to arena.Block) error {
	return e.editBlock(block, func(_ *arena.Map, b *arena.Block) { *b = to })
}

// Delete removes a block. Those after it move up by one.
func (e *Editor) Delete(block int) error {
	return e.editBlock(block, func(m *arena.Map, _ *arena.Block) { m.Blocks = slices.Delete(m.Blocks, block, block+1) })
}

// Shift moves a block.
func (e *Editor) Shift(block int, by geom.Vec3) error {
	return e.editBlock(block, func(_ *arena.Map, b *arena.Block) { b.Position = b.Position.Add(by) })
}

// Turn adds degrees to a block's rotation.
func (e *Editor) Turn(block int, degrees geom.Vec3) error {
	sum := func(a, b fixed.Q) fixed.Q { return fixed.Q((int64(a) + int64(b)) % int64(360*fixed.One)) }
	return e.editBlock(block, func(_ *arena.Map, b *arena.Block) {
		b.Rotation = geom.Vec3{X: sum(b.Rotation.X, degrees.X), Y: sum(b.Rotation.Y, degrees.Y), Z: sum(b.Rotation.Z, degrees.Z)}
	})
}

// Scale sets the lengths of a block's edges. Its underside stays where it is.
func (e *Editor) Scale(block int, to geom.Vec3) error {
	return e.editBlock(block, func(_ *arena.Map, b *arena.Block) { resize(b, to) })
}

func resize(b *arena.Block, to geom.Vec3) {
	b.Position, b.Scale = b.Pose().Apply(geom.Vec3{Y: to.Y/2 - b.Scale.Y/2}), to
}

// SetCode changes a block's kind. One that becomes a unit takes a unit's size.
func (e *Editor) SetCode(block int, code arena.Code) error {
	return e.editBlock(block, func(_ *arena.Map, b *arena.Block) {
		if b.Code = code; code.IsUnit() {
			resize(b, arena.NewBlock(code).Scale)
		}
	})
}

// Recentre moves every block so that a point becomes the origin.
func (e *Editor) Recentre(origin geom.Vec3) error {
	return e.edit(func(m *arena.Map) {
		for i := range m.Blocks {
			m.Blocks[i].Position = m.Blocks[i].Position.Sub(origin)
		}
	})
}

// Describe sets the map's name and its exponent of power.
func (e *Editor) Describe(name string, exponent fixed.Q) error {
	return e.edit(func(m *arena.Map) { m.Name, m.Exponent = name, exponent })
}
