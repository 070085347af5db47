package page

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/editor"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/loop/render"
	"github.com/carom/carom/world"
)

// The tools, besides the name of each block code, which places such blocks.
const (
	selecting = "select"
	erasing   = "erase"
	centring  = "origin"
)

const (
	maxGrid  = 10 * fixed.One
	maxReach = 5000 * fixed.One // of a ray's origin, on each axis
)

// bench is the editor, with what the player has in hand.
type bench struct {
	editor   *editor.Editor
	home     home
	tool     string
	brush    arena.Block // what a placing tool places
	selected int
	pointer  *ray
	shown    *world.World
}

type ray struct {
	From      geom.Vec3 `json:"from"`
	Direction geom.Vec3 `json:"direction"`
}

// ghost is the block that a tap would place.
type ghost struct {
	Position [3]float32 `json:"position"`
	Rotation [4]float32 `json:"rotation"`
	Scale    geom.Vec3  `json:"scale"`
}

// benchView is what the page is told of the editor.
type benchView struct {
	Tool     string      `json:"tool"`
	Brush    arena.Block `json:"brush"`
	Grid     fixed.Q     `json:"grid"`
	Selected int         `json:"selected"`
	Hovered  int         `json:"hovered"`
	Ghost    *ghost      `json:"ghost"`
	Origin   *geom.Vec3  `json:"origin"` // that a tap would set
	Undos    int         `json:"undos"`
	Redos    int         `json:"redos"`
	Unsaved  bool        `json:"unsaved"`
	Problem  string      `json:"problem"` // why the map cannot be played yet
}

func (b *bench) update(a *app, show bool) time.Duration {
	if !show {
		return tickLength
	}
	e := b.editor
	if b.shown != e.World() {
		b.shown = e.World()
		a.publishMap(e.Map())
		a.stream.ShowWorld(b.shown, 0)
	}
	v := benchView{Tool: b.tool, Brush: b.brush, Grid: e.Grid, Selected: b.selected, Hovered: rules.None, Unsaved: e.Unsaved()}
	if v.Undos, v.Redos = e.History(); e.Problem() != nil {
		v.Problem = e.Problem().Error()
	}
	switch face, found := b.face(); {
	case !found:
	case places(b.tool):
		block := e.Snap(b.brush, face)
		pose := render.PoseOf(block.Pose())
		v.Ghost = &ghost{pose.Position, pose.Rotation, block.Scale}
	case b.tool == centring:
		v.Origin = new(b.onGrid(face.Point))
	default:
		v.Hovered = face.Block
	}
	a.publish("bench", v)
	return tickLength
}

func (b *bench) leave() error {
	b.shown, b.pointer = nil, nil
	return nil
}

func places(tool string) bool { return tool != selecting && tool != erasing && tool != centring }

func (b *bench) face() (editor.Face, bool) {
	if b.pointer == nil {
		return editor.Face{}, false
	}
	return b.editor.Pick(b.pointer.From, b.pointer.Direction)
}

func (b *bench) onGrid(p geom.Vec3) geom.Vec3 {
	grid := b.editor.Grid
	if grid == 0 {
		return p
	}
	snap := func(x fixed.Q) fixed.Q { return fixed.Q(x.Div(grid).Round()) * grid }
	return geom.Vec3{X: snap(p.X), Y: snap(p.Y), Z: snap(p.Z)}
}

func (b *bench) take(tool string) error {
	if places(tool) {
		var code arena.Code
		if err := code.UnmarshalText([]byte(tool)); err != nil {
			return err
		}
		b.brush, tool = arena.NewBlock(code), code.String()
	}
	b.tool, b.selected = tool, rules.None
	return nil
}

func (b *bench) setGrid(step fixed.Q) error {
	if step != 0 && (step < arena.MinScale || step > maxGrid) {
		return fmt.Errorf("grid: %v is neither 0 nor from %v to %v", step, arena.MinScale, maxGrid)
	}
	b.editor.Grid = step
	return nil
}

func inRange(v geom.Vec3, least, most fixed.Q) bool {
	return least <= min(v.X, v.Y, v.Z) && max(v.X, v.Y, v.Z) <= most
}

// point follows the pointer, which is nil when it is off the canvas.
func (b *bench) point(along *ray) error {
	if along != nil && (!inRange(along.From, -maxReach, maxReach) || !inRange(along.Direction, -maxReach, maxReach)) {
		return errors.New("the camera is too far from the map")
	}
	b.pointer = along
	return nil
}

// tap uses the tool on the face that a ray meets.
func (b *bench) tap(along ray) error {
	if err := b.point(&along); err != nil {
		return err
	}
	face, found := b.face()
	b.selected, b.pointer = rules.None, nil
	switch {
	case !found:
		return nil
	case b.tool == selecting:
		b.selected = face.Block
		return nil
	case b.tool == erasing:
		return b.editor.Delete(face.Block)
	case b.tool == centring:
		b.tool = selecting
		return b.editor.Recentre(b.onGrid(face.Point))
	}
	block := b.editor.Snap(b.brush, face)
	if err := b.editor.Add(block); err != nil {
		return err
	}
	b.selected = slices.Index(b.editor.Map().Blocks, block)
	return nil
}

// resize scales the selected block, and the next ones to be placed.
func (b *bench) resize(to geom.Vec3) error {
	if !inRange(to, arena.MinScale, arena.MaxScale) {
		return fmt.Errorf("scale: each edge is from %v to %v", arena.MinScale, arena.MaxScale)
	}
	if b.selected != rules.None || !places(b.tool) {
		if err := b.withSelected(func(block int) error { return b.editor.Scale(block, to) }); err != nil {
			return err
		}
	}
	if !b.brush.Code.IsUnit() {
		b.brush.Scale = to
	}
	return nil
}

func (b *bench) withSelected(edit func(block int) error) error {
	if b.selected == rules.None {
		return errors.New("select a block first")
	}
	return edit(b.selected)
}

func (b *bench) turn(degrees geom.Vec3) error {
	return b.withSelected(func(block int) error { return b.editor.Turn(block, degrees) })
}

func (b *bench) shift(by geom.Vec3) error {
	return b.withSelected(func(block int) error { return b.editor.Shift(block, by) })
}

func (b *bench) set(to arena.Block) error {
	return b.withSelected(func(block int) error { return b.editor.Set(block, to) })
}

func (b *bench) setCode(code arena.Code) error {
	return b.withSelected(func(block int) error { return b.editor.SetCode(block, code) })
}

func (b *bench) delete(none) error {
	defer func() { b.selected = rules.None }()
	return b.withSelected(b.editor.Delete)
}

func (b *bench) undo(none) error { return b.travel(b.editor.Undo) }

func (b *bench) redo(none) error { return b.travel(b.editor.Redo) }

// travel keeps the selection only while the blocks keep their numbers.
func (b *bench) travel(step func() error) error {
	count := len(b.editor.Map().Blocks)
	err := step()
	if len(b.editor.Map().Blocks) != count {
		b.selected = rules.None
	}
	return err
}

type description struct {
	Name     string  `json:"name"`
	Exponent fixed.Q `json:"exponent"`
}

func (b *bench) describe(d description) error { return b.editor.Describe(d.Name, d.Exponent) }
