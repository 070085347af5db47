package scene

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene/form"
)

var errFileTooLarge = fmt.Errorf("the file is over the limit of %d MiB", MaxFileBytes>>20)

// Load reads a scene file, and the OBJ files that it names. Errors begin with the path.
func Load(path string) (*Scene, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	s, err := readIn(file, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// Read reads a scene in UTF-8, or in UTF-16 with a byte-order mark, and checks all of it: bodies, names,
// and that each input will find its body. An error names the body and the field.
func Read(r io.Reader) (*Scene, error) { return readIn(r, "") }

func readIn(r io.Reader, folder string) (*Scene, error) {
	s := &Scene{Settings: world.Settings{Gravity: world.EarthGravity()}, Ticks: defaultTicks}
	if err := sceneCodec.In(&workshop{folder: folder}).Read(r, MaxFileBytes>>20, s); err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	return s, nil
}

// Write writes the scene, a body or an input to a line. Reading it back builds a world with the same hash.
// A scene that [Read] would refuse is an error, and nothing is written.
func (s *Scene) Write(w io.Writer) error {
	if err := s.check(); err != nil {
		return err
	}
	text := append(sceneCodec.Append(nil, s), '\n')
	if len(text) > MaxFileBytes {
		return errFileTooLarge
	}
	_, err := w.Write(text)
	return err
}

var tickInputsCodec = form.List(inputCodec, MaxInputs, "")

// AppendInputs appends inputs to dst as a scene file lists them, for a replay or the network.
// No inputs take no bytes. They must come from a scene that was read or built without error.
func AppendInputs(dst []byte, inputs []Input) []byte {
	if len(inputs) == 0 {
		return dst
	}
	return tickInputsCodec.Append(dst, &inputs)
}

// ParseInputs undoes [AppendInputs].
func ParseInputs(data []byte) ([]Input, error) {
	if len(data) == 0 {
		return nil, nil
	}
	var inputs []Input
	if err := tickInputsCodec.In(new(workshop)).Parse(data, &inputs); err != nil {
		return nil, err
	}
	return inputs, nil
}
