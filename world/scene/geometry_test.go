package scene_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/world/scene"
)

func TestGeometryIsSharedAndWrittenBack(t *testing.T) {
	const text = `{"bodies": [{"type": "static", "shapes": [
		{"obj": "floor.obj"},
		{"mesh": {"vertices": [[-1,0,-1], [-1,0,1], [1,0,-1], [1,0,1]], "triangles": [[0,1,2], [2,1,3]]}},
		{"heightField": {"heights": [[0,0], [0,0]], "spacing": [2,2]}},
		{"cone": {"radius": 1, "halfHeight": 1, "sides": 4}},
		{"hull": [[1,-1,0], [0,-1,1], [-1,-1,0], [0,-1,-1], [0,1,0], [0,0,0]]},
		{"cylinder": {"radius": 1, "halfHeight": 1}}]}]}`
	folder := t.TempDir()
	load := func(text string) (*scene.Scene, error) {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "scene.json"), []byte(text), 0o600))
		return scene.Load(filepath.Join(folder, "scene.json"))
	}
	require.NoError(t, os.WriteFile(filepath.Join(folder, "floor.obj"), []byte("v -1 0 -1\nv -1 0 1\nv 1 0 -1\nv 1 0 1\nf 1 2 3\nf 3 2 4\n"), 0o600))
	s, err := load(text)
	require.NoError(t, err)
	shapes := s.Bodies[0].Shapes
	assert.Same(t, shapes[0].Geometry.Mesh, shapes[1].Geometry.Mesh)
	assert.Same(t, shapes[0].Geometry.Mesh, shapes[2].Geometry.Mesh)
	assert.Same(t, shapes[3].Geometry.Hull, shapes[4].Geometry.Hull)
	assert.Len(t, shapes[5].Geometry.Hull.Surface().Faces, 18)

	var written bytes.Buffer
	require.NoError(t, s.Write(&written))
	again, err := scene.Read(&written)
	require.NoError(t, err)
	assert.Equal(t, s, again)

	_, err = scene.Read(strings.NewReader(text))
	require.ErrorContains(t, err, "only a scene that is loaded from a file")
	for change, want := range map[[2]string]string{
		{"floor.obj", "../floor.obj"}: "within the scene's folder",
		{"floor.obj", "."}:            "not a plain file",
		{"floor.obj", "lost.obj"}:     "lost.obj",
		{"[2,1,3]", "[2,1,4]"}:        "shapes[1].mesh: mesh: triangle 1 has the index 4",
		{"[0,0]], ", "[0]], "}:        "row 1 has 1 heights",
		{"static", "dynamic"}:         "static or kinematic",
	} {
		_, err = load(strings.Replace(text, change[0], change[1], 1))
		assert.ErrorContains(t, err, want)
	}
}
