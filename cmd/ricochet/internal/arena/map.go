// Package arena is Ricochet's maps: a list of blocks, their JSON file, and the maps that ship with the game.
// Units and cores are blocks too, with codes of their own, and everything else names a block by its index.
//
// A map that reads without error is well formed and can be edited. rules.Check says whether it can be played.
package arena

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world/scene/form"
)

// Limits of a map.
const (
	MaxBlocks    = 1000
	MaxNameBytes = 64
	MaxPosition  = 200 * fixed.One // on each axis
	MinScale     = fixed.One / 8
	MaxScale     = 100 * fixed.One
	MaxLoose     = 8 * fixed.One // the largest scale of a loose block
	MinExponent  = fixed.One
	MaxExponent  = 12 * fixed.One / 10
)

const (
	// DefaultExponent is 1.1.
	DefaultExponent = (11*fixed.One + 5) / 10
	// UnitScale is the edge of every unit's cube.
	UnitScale = fixed.One

	fullTurn = 360 * fixed.One
)

// Map is an arena before play.
type Map struct {
	Name     string  `json:"name"`
	Exponent fixed.Q `json:"exponent"` // launch speed is power raised to this
	Blocks   []Block `json:"blocks"`
}

// Block is one box of a map.
type Block struct {
	Code     Code      `json:"code"`
	Position geom.Vec3 `json:"position"` // of its centre, in metres
	Rotation geom.Vec3 `json:"rotation"` // degrees about Z, then X, then Y
	Scale    geom.Vec3 `json:"scale"`    // the lengths of its edges
}

// Code says what a block is. As text it is its name in a map file.
type Code uint8

// The codes. Red is side 0, and blue side 1.
const (
	Solid Code = iota + 1
	Floor      // a solid that is drawn as ground
	Breakable
	Loose
	RedUnit
	BlueUnit
	RedCore
	BlueCore
)

var codeNames = []string{"solid", "floor", "breakable", "loose", "redUnit", "blueUnit", "redCore", "blueCore"}

func (c Code) valid() bool { return Solid <= c && c <= BlueCore }

func (c Code) String() string {
	if !c.valid() {
		return fmt.Sprintf("Code(%d)", uint8(c))
	}
	return codeNames[c-1]
}

func parseCode(name string) (Code, error) {
	i := slices.IndexFunc(codeNames, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 {
		return 0, fmt.Errorf("%.40q is not one of %s", name, strings.Join(codeNames, ", "))
	}
	return Code(i + 1), nil
}

// MarshalText writes the code's name.
func (c Code) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a code's name.
func (c *Code) UnmarshalText(text []byte) (err error) {
	*c, err = parseCode(string(text))
	return err
}

// IsUnit reports whether c is either side's unit.
func (c Code) IsUnit() bool { return c == RedUnit || c == BlueUnit }

// IsCore reports whether c is either side's core.
func (c Code) IsCore() bool { return c == RedCore || c == BlueCore }

// Moves reports whether the block is a rigid body that can be pushed.
func (c Code) Moves() bool { return c == Loose || c.IsUnit() }

// Side returns 0 for red, 1 for blue, and -1 for a block of neither.
func (c Code) Side() int {
	if c < RedUnit {
		return -1
	}
	return int(c-RedUnit) % 2
}

// NewBlock returns an unrotated block at the origin, of the usual size for its code.
func NewBlock(code Code) Block {
	edge := UnitScale
	if code.IsCore() {
		edge = 3 * fixed.Half
	}
	return Block{Code: code, Scale: geom.Vec3{X: edge, Y: edge, Z: edge}}
}

// Shape returns the block's box.
func (b *Block) Shape() geom.Shape { return geom.Box(b.Scale.X/2, b.Scale.Y/2, b.Scale.Z/2) }

// Pose returns where the block's box lies.
func (b *Block) Pose() geom.Transform {
	radians := func(degrees fixed.Q) fixed.Wide {
		return fixed.Wide(fixed.MulDiv(int64(degrees), int64(fixed.WidePi), int64(fullTurn/2)))
	}
	x, y, z := geom.WideVec3{X: radians(b.Rotation.X)}, geom.WideVec3{Y: radians(b.Rotation.Y)}, geom.WideVec3{Z: radians(b.Rotation.Z)}
	return geom.Transform{Position: b.Position, Rotation: geom.Turn(y).Mul(geom.Turn(x)).Mul(geom.Turn(z))}
}

// Clone returns a map that shares no memory with m.
func (m *Map) Clone() Map { return Map{m.Name, m.Exponent, slices.Clone(m.Blocks)} }

// Bounds returns the box that holds every block.
func (m *Map) Bounds() (all geom.Bounds) {
	for i := range m.Blocks {
		shape, frame := m.Blocks[i].Shape(), m.Blocks[i].Pose().Frame()
		if bounds := shape.Bounds(&frame); i == 0 {
			all = bounds
		} else {
			all = all.Union(bounds)
		}
	}
	return all
}

// Check returns an error naming the first block and field that are out of range.
func (m *Map) Check() error {
	switch {
	case len(m.Name) > MaxNameBytes || !utf8.ValidString(m.Name) || strings.ContainsFunc(m.Name, unicode.IsControl):
		return fmt.Errorf("name: %.80q is not printable text of at most %d bytes", m.Name, MaxNameBytes)
	case m.Exponent < MinExponent || m.Exponent > MaxExponent:
		return fmt.Errorf("exponent: %v is outside the range from %v to %v", m.Exponent, MinExponent, MaxExponent)
	case len(m.Blocks) > MaxBlocks:
		return fmt.Errorf("blocks: has more than %d items", MaxBlocks)
	}
	for i := range m.Blocks {
		if err := m.Blocks[i].check(); err != nil {
			return form.Inside(fmt.Sprintf(".blocks[%d]", i), err)
		}
	}
	return nil
}

func (b *Block) check() error {
	largest := MaxScale
	switch {
	case !b.Code.valid():
		return form.Inside(".code", fmt.Errorf("%d is no block code", uint8(b.Code)))
	case b.Code.IsUnit() && b.Scale != NewBlock(b.Code).Scale:
		return form.Inside(".scale", errors.New("a unit is always [1, 1, 1]"))
	case b.Code == Loose:
		largest = MaxLoose
	}
	if err := within(b.Position, -MaxPosition, MaxPosition); err != nil {
		return form.Inside(".position", err)
	}
	if err := within(b.Rotation, -fullTurn, fullTurn); err != nil {
		return form.Inside(".rotation", err)
	}
	return form.Inside(".scale", within(b.Scale, MinScale, largest))
}

func within(v geom.Vec3, least, most fixed.Q) error {
	for i, part := range [...]fixed.Q{v.X, v.Y, v.Z} {
		if part < least || part > most {
			return form.Inside(fmt.Sprintf("[%d]", i), fmt.Errorf("%v is outside the range from %v to %v", part, least, most))
		}
	}
	return nil
}
