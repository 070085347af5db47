package arena

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world/scene/form"
)

const (
	formatVersion = 1
	maxFileMiB    = 2
)

var mapCodec = form.Object(
	form.KeyIf("version", form.Convert(form.Whole(0, 1<<30), checkVersion, func(int) int { return formatVersion }),
		func(*Map) *int { return new(int) }, nil),
	form.Key("name", form.Text, func(m *Map) *string { return &m.Name }),
	form.KeyIf("exponent", form.Number, func(m *Map) *fixed.Q { return &m.Exponent }, nil),
	form.KeyIf("blocks", form.List(blockCodec, MaxBlocks, "\n  "), func(m *Map) *[]Block { return &m.Blocks }, nil).Required(),
)

var blockCodec = form.Convert(form.Object(
	form.Key("code", form.Convert(form.Text, parseCode, Code.String), func(b *Block) *Code { return &b.Code }).Required(),
	form.Key("position", form.Vector, func(b *Block) *geom.Vec3 { return &b.Position }).Required(),
	form.KeyIf("rotation", form.Vector, func(b *Block) *geom.Vec3 { return &b.Rotation }, nil),
	form.Key("scale", form.NonZero(form.Vector, "must be above 0"), func(b *Block) *geom.Vec3 { return &b.Scale }),
), completeBlock, func(b Block) Block { return b })

func checkVersion(version int) (int, error) {
	if version != formatVersion {
		return 0, fmt.Errorf("this program reads format version %d, not %d", formatVersion, version)
	}
	return version, nil
}

// completeBlock checks a block as soon as it is read, so that the error has its line.
func completeBlock(b Block) (Block, error) {
	b.Scale = cmp.Or(b.Scale, NewBlock(b.Code).Scale)
	return b, b.check()
}

// Read reads a map in UTF-8, or in UTF-16 with a byte-order mark. An error names the block and the field.
func Read(r io.Reader) (Map, error) {
	m := Map{Exponent: DefaultExponent}
	if err := mapCodec.Read(r, maxFileMiB, &m); err != nil {
		return Map{}, err
	}
	return m, m.Check()
}

// Text returns the map's file: a block to a line, in order. It reads back exactly.
func (m *Map) Text() []byte { return append(mapCodec.Append(nil, m), '\n') }

//go:embed maps/*.json
var shipped embed.FS

// Shipped names the maps that come with the game. The first is the default.
var Shipped = []string{"courtyard", "prism", "foundry"}

// Load reads a map file or, if there is no such file, the shipped map of that name.
func Load(path string) (Map, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if slices.Contains(Shipped, path) {
			return LoadShipped(path)
		}
		return Map{}, fmt.Errorf("%w; the built-in maps are %s", err, strings.Join(Shipped, ", "))
	}
	if err != nil {
		return Map{}, err
	}
	defer file.Close() //nolint:errcheck // only read
	m, err := Read(file)
	if err != nil {
		return Map{}, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// LoadShipped returns one of [Shipped].
func LoadShipped(name string) (Map, error) {
	text, err := shipped.ReadFile("maps/" + name + ".json")
	if err != nil {
		return Map{}, fmt.Errorf("no built-in map is named %.40q", name)
	}
	return Read(bytes.NewReader(text))
}

// Save writes the map, and makes its folder. After a crash the file is wholly the old one or wholly the new.
func (m *Map) Save(path string) error {
	if err := m.Check(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".map-*")
	if err != nil {
		return err
	}
	_, err = file.Write(m.Text())
	if err = errors.Join(err, file.Chmod(0o644), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
