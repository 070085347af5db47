package rules

import (
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// Tag is a body's UserData: its block's index times 256, plus its arena.Code. The ball's is [BallTag] plus its side.
type Tag uint64

// BallTag marks red's ball, and the next number blue's.
const BallTag Tag = 16

// Code returns the block's code, or zero for the ball.
func (t Tag) Code() arena.Code {
	if t&BallTag != 0 {
		return 0
	}
	return arena.Code(t)
}

// Block returns the block's index.
func (t Tag) Block() int32 { return int32(t >> 8) }

const (
	sceneryLayer = 1 << iota
	targetLayer  // units and cores, which stop the ball
)

// FullHealth returns the health with which a block starts, or zero if it cannot be damaged.
func FullHealth(code arena.Code) int32 {
	switch {
	case code.IsCore():
		return 300
	case code.IsUnit():
		return 100
	case code == arena.Breakable:
		return 20
	}
	return 0
}

func newWorld() *world.World {
	w, _ := world.New(world.Settings{TickRate: TickRate, Gravity: world.EarthGravity()}) // These are in range.
	return w
}

// Build returns a world of a map's blocks, as they stand before play.
func Build(m *arena.Map) (*world.World, error) {
	w := newWorld()
	_, err := populate(w, m)
	return w, err
}

func populate(w *world.World, m *arena.Map) ([]Piece, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	pieces := make([]Piece, len(m.Blocks))
	for i := range m.Blocks {
		b := &m.Blocks[i]
		pose, shape := b.Pose(), body.Shape{Geometry: b.Shape(), Density: 20 * fixed.WideOne}
		def := body.Def{Kind: body.Static, Position: pose.Position, Rotation: pose.Rotation, UserData: uint64(i)<<8 | uint64(b.Code)}
		if b.Code.Moves() {
			def.Kind, def.AngularDamping = body.Dynamic, fixed.Half
		}
		if b.Code.Side() != None {
			shape.Filter = body.Filter{Layers: targetLayer, Group: groupOf(int32(i))}
		}
		def.Shapes = []body.Shape{shape}
		id, err := w.Create(def)
		if err != nil {
			return nil, fmt.Errorf("blocks[%d]: %w", i, err)
		}
		pieces[i] = Piece{Body: id, Health: FullHealth(b.Code)}
	}
	return pieces, nil
}

// groupOf lets a ball start at its shooter's centre, and pass through it ever after.
func groupOf(block int32) uint64 { return uint64(block) + 1 }

// Check returns an error, naming the block and field if there is one, unless a map can be played.
func Check(m *arena.Map) error {
	w := newWorld()
	pieces, err := populate(w, m)
	if err != nil {
		return err
	}
	var counts [arena.BlueCore + 1]int
	for i := range m.Blocks {
		b := &m.Blocks[i]
		counts[b.Code]++
		if n := counts[b.Code]; b.Code.IsCore() && n > 1 || b.Code.IsUnit() && n > MaxUnits {
			return fmt.Errorf("blocks[%d].code: one %v too many; a side has one core and up to %d units", i, b.Code, MaxUnits)
		}
		if b.Code.Moves() {
			if err := checkRoom(w, b, pieces[i].Body); err != nil {
				return fmt.Errorf("blocks[%d].position: %w", i, err)
			}
		}
	}
	for code := arena.RedUnit; code <= arena.BlueCore; code++ {
		if counts[code] == 0 {
			return fmt.Errorf("blocks: there is no %v; each side needs a core and a unit", code)
		}
	}
	return nil
}

func checkRoom(w *world.World, b *arena.Block, id world.BodyID) error {
	const tolerance = fixed.One / 20
	q := world.Query{Shape: b.Shape(), Position: b.Position, Rotation: b.Pose().Rotation, Filter: world.Filter{Ignore: id}}
	nearest, found, err := w.Closest(q, 0)
	if err != nil {
		return err
	}
	if other := Tag(nearest.BodyData); found && nearest.Distance < -tolerance {
		return fmt.Errorf("this %v is sunk %v m into blocks[%d], a %v", b.Code, -nearest.Distance, other.Block(), other.Code())
	}
	if b.Code.IsUnit() && !hasGround(w, id, b.Position, 2*arena.MaxPosition) {
		return fmt.Errorf("this %v has nothing beneath it", b.Code)
	}
	return nil
}

// hasGround reports whether anything but a unit itself lies within a depth below a point.
func hasGround(w *world.World, unit world.BodyID, at geom.Vec3, depth fixed.Q) bool {
	found, err := w.CastAny(world.Query{Position: at, Filter: world.Filter{Ignore: unit}}, geom.Vec3{Y: -depth})
	return found && err == nil
}
