package obj_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/geom/obj"
)

func ExampleRead() {
	model, _ := obj.Read(strings.NewReader("o floor\nv 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf 1 2 3 4\n"))
	level, _ := model.Mesh()
	fmt.Println(model.Groups[0].Name, len(level.Mesh.Triangles()), level.Mesh.Bounds().Max)
	// Output: floor 2 {4 0 4}
}

const exported = "\ufeff# exported\r\nmtllib a.mtl\r\no Empty\r\no First Part\r\nv 0 0 0 1\r\nv\t1.5e0 0 -0.000000 0.2 0.3 0.4\r\n" +
	"v +1.5 0.1 .5 # note\r\nv 0 0.1 0.5\r\nvt 0 0\r\nvn 0 1 0\r\nusemtl stone\r\ns off\r\nf 1/1/1 2/1/1 \\\r\n 3/1/1 4/1/1\r\n" +
	"g second\r\nl 1 2\r\nf -1//1 -2//1 5/1\r\nv 9 9 9"

func TestReadsWhatToolsExport(t *testing.T) {
	m, err := obj.Read(strings.NewReader(exported))
	require.NoError(t, err)
	assert.Equal(t, geom.Vec3{X: 98304, Y: 6554, Z: 32768}, m.Vertices[2])
	assert.Equal(t, []obj.Group{{"First Part", [][3]uint32{{0, 1, 2}, {0, 2, 3}}}, {"second", [][3]uint32{{3, 2, 4}}}}, m.Groups)
	assert.Len(t, m.Triangles, 3)
}

func TestConcaveFacesCoverJustTheirArea(t *testing.T) {
	outline := [][2]int{{0, 0}, {0, 3}, {1, 3}, {1, 1}, {2, 1}, {2, 3}, {3, 3}, {3, 0}, {2, 0}} // a U of area 7, facing up
	for start := range outline {
		text, face := "", "f"
		for i, p := range outline {
			text, face = text+fmt.Sprintf("v %d 0 %d\n", p[0], p[1]), face+fmt.Sprintf(" %d", (start+i)%len(outline)+1)
		}
		m, err := obj.Read(strings.NewReader(text + face))
		require.NoError(t, err)
		var twice fixed.Wide
		for _, c := range m.Triangles {
			a := m.Vertices[c[0]]
			area := m.Vertices[c[1]].Sub(a).Cross(m.Vertices[c[2]].Sub(a)).Y
			require.GreaterOrEqual(t, area, fixed.Wide(0))
			twice += area
		}
		assert.Equal(t, 14*fixed.WideOne, twice)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	const three = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
	for text, want := range map[string]string{
		three:                               "no faces",
		three + "f 1 2 4":                   "line 4: the index 4 names no vertex; there are 3",
		three + "f 1 2 -4":                  `line 4: the index "-4"`,
		three + "f 0 1 2":                   `line 4: the index "0"`,
		three + "f 1 2":                     "line 4: a face needs",
		three + "f 1 2 \\":                  "line 4: it is continued",
		"v 1 2":                             "line 1: a vertex needs 3",
		"\nv 1,5 2 3":                       `line 2: "1,5" is not a decimal`,
		"v 6000 0 0":                        "line 1: 6000 is more than 5000 m",
		"surf 0 1":                          "curved surfaces",
		strings.Repeat("x", 1<<17):          "line 1: bufio.Scanner: token too long",
		strings.Repeat("f 1 2 3 \\\n", 1e4): "token too long",
	} {
		_, err := obj.Read(strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(exported)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := obj.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		if _, err = m.Mesh(); err != nil {
			require.ErrorContains(t, err, "no triangle with an area")
		}
	})
}
