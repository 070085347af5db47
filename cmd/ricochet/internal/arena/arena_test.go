package arena

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func ExampleRead() {
	m, _ := Read(strings.NewReader(`{"blocks": [{"code": "loose", "position": [0, 5e-1, 0]}]}`))
	fmt.Print(string(m.Text()))
	// Output:
	// {"version": 1, "exponent": 1.1, "blocks": [
	//   {"code": "loose", "position": [0, 0.5, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1]}]}
}

func TestShippedMapsAreAsTheEditorWritesThem(t *testing.T) {
	for _, name := range Shipped {
		m, err := Load(name)
		require.NoError(t, err)
		text, err := shipped.ReadFile("maps/" + name + ".json")
		require.NoError(t, err)
		assert.Equal(t, strings.ReplaceAll(string(text), "\r", ""), string(m.Text()))
	}
}

func TestNumbersAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vector := func(least, most fixed.Q) geom.Vec3 {
			part := rapid.Int32Range(int32(least), int32(most))
			return geom.Vec3{X: fixed.Q(part.Draw(t, "x")), Y: fixed.Q(part.Draw(t, "y")), Z: fixed.Q(part.Draw(t, "z"))}
		}
		m := Map{Name: `<"Ünï">`, Exponent: vector(MinExponent, MaxExponent).X, Blocks: []Block{
			{Breakable, vector(-MaxPosition, MaxPosition), vector(-fullTurn, fullTurn), vector(MinScale, MaxScale)}, NewBlock(BlueUnit),
		}}
		back, err := Read(bytes.NewReader(m.Text()))
		require.NoError(t, err)
		require.Equal(t, m, back)
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, err := Load("prism")
	require.NoError(t, err)
	text := string(want.Text())
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, variant := range []string{
		"\ufeff" + text, wide, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "1.25,", "125E-2,"),
		strings.ReplaceAll(text, "redUnit", "REDUNIT"), strings.Replace(text, `"version": 1`, `"version": 1.0`, 1),
	} {
		got, err := Read(strings.NewReader(variant))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestBadMapsAreRefusedByName(t *testing.T) {
	const good = `{"code": "solid", "position": [0, 0, 0]}`
	second := func(block string) string { return "{\"blocks\": [" + good + ",\n{" + block + "}]}" }
	for text, want := range map[string]string{
		second(`"code": "solid", "posotion": [0, 0, 0]`):                       `line 2, column 29: blocks[1]: unknown key "posotion"`,
		second(`"code": "glass", "position": [0, 0, 0]`):                       `blocks[1].code: "glass" is not one of solid, floor`,
		second(`"code": "solid"`):                                              `blocks[1]: lacks the key "position"`,
		second(`"code": "solid", "position": [0, 201, 0]`):                     "blocks[1].position[1]: 201 is outside",
		second(`"code": "solid", "position": [0, 0]`):                          "blocks[1].position: needs 3 numbers",
		second(`"code": "solid", "position": [0, 0, 0], "scale": [0, 0, 0]`):   "blocks[1].scale: must be above 0",
		second(`"code": "loose", "position": [0, 0, 0], "scale": [1, 1, 9]`):   "blocks[1].scale[2]: 9 is outside",
		second(`"code": "redUnit", "position": [0, 0, 0], "scale": [2, 2, 2]`): "blocks[1].scale: a unit is always",
		`{"exponent": 1.3, "blocks": []}`:                                      "exponent: 1.3 is outside the range from 1 to 1.2",
		`{"version": 2, "blocks": []}`:                                         "reads format version 1, not 2",
		`{"blocks": [` + strings.Repeat(good+",", MaxBlocks) + good + "]}":     "blocks: has more than 1000 items",
		strings.Repeat(" ", 3<<20):                                             "over the limit of 2 MiB",
		"":                                                                     "the file is empty",
	} {
		_, err := Read(strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestAFailedSaveLeavesTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "maps", "mine.json")
	m, err := Load("foundry")
	require.NoError(t, err)
	require.NoError(t, m.Save(path))
	require.Error(t, (&Map{}).Save(path))
	require.Error(t, m.Save(filepath.Dir(path)), "a folder is in the way")
	back, err := Load(path)
	require.NoError(t, err)
	assert.Equal(t, m, back)
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"name": "a", "exponent": 1.2, "blocks": [{"code": "loose", "position": [1, 2e0, 3], "rotation": [0, 45, 0], "scale": [1, 2, 3]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if m, err := Read(bytes.NewReader(text)); err == nil {
			back, err := Read(bytes.NewReader(m.Text()))
			require.NoError(t, err)
			require.Equal(t, m, back)
		}
	})
}
