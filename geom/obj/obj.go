// Package obj reads the triangles of Wavefront OBJ files, as modelling tools export them. It reads numbers as exact
// decimals and cuts polygons with integers, so every machine gets the same mesh. Units are taken to be metres.
package obj

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Limits of a file, besides those of a mesh.
const (
	MaxFileBytes = 1 << 30
	MaxLineBytes = 1 << 16
	MaxCorners   = 1024 // of one face
)

// Model is the geometry of a file. Textures, normals, materials, lines and points are passed over.
type Model struct {
	Vertices  []geom.Vec3
	Triangles [][3]uint32
	Groups    []Group // those that have faces, in order
}

// Group is the part of a model's Triangles that follows an o or g line.
type Group struct {
	Name      string
	Triangles [][3]uint32
}

// Mesh returns the whole model as a mesh.
func (m *Model) Mesh() (geom.Shape, error) { return geom.NewMesh(m.Vertices, m.Triangles) }

// Load reads a file. Errors begin with the path.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	m, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Read reads a model. It does not trust the text, and an error names the line.
func Read(r io.Reader) (*Model, error) {
	limited := &io.LimitedReader{R: r, N: MaxFileBytes + 1}
	lines, p, statement := bufio.NewScanner(limited), parser{}, ""
	lines.Buffer(nil, MaxLineBytes)
	for p.line = 1; lines.Scan(); p.line++ {
		text, _, _ := strings.Cut(strings.TrimPrefix(lines.Text(), "\ufeff"), "#")
		text, continued := strings.CutSuffix(strings.TrimSpace(text), `\`)
		if statement += text; len(statement) > MaxLineBytes {
			return nil, fmt.Errorf("line %d: %w", p.line, bufio.ErrTooLong)
		} else if continued {
			statement += " "
			continue
		}
		if err := p.read(strings.Fields(statement)); err != nil {
			return nil, fmt.Errorf("line %d: %w", p.line, err)
		}
		statement = ""
	}
	switch {
	case limited.N == 0:
		return nil, fmt.Errorf("the file is over the limit of %d MiB", MaxFileBytes>>20)
	case lines.Err() != nil:
		return nil, fmt.Errorf("line %d: %w", p.line, lines.Err())
	case statement != "":
		return nil, fmt.Errorf("line %d: it is continued past the end of the file", p.line-1)
	}
	return p.finish()
}

type parser struct {
	line      int
	vertices  []geom.Vec3
	corners   []uint32 // of all faces
	faces     []face
	triangles int
	names     []string // of groups
	name      string   // for the next face, if renamed
	renamed   bool
}

type face struct{ line, corners, group int32 }

func (p *parser) read(words []string) error {
	if len(words) == 0 {
		return nil
	}
	switch words[0] {
	case "v":
		return p.vertex(words[1:])
	case "f":
		return p.face(words[1:])
	case "o", "g":
		p.name, p.renamed = strings.Join(words[1:], " "), true
	case "surf":
		return errors.New("curved surfaces are not supported; export the model as polygons")
	}
	return nil
}

// vertex passes over a weight or a colour.
func (p *parser) vertex(words []string) (err error) {
	if len(words) < 3 {
		return fmt.Errorf("a vertex needs 3 numbers, not %d", len(words))
	}
	if len(p.vertices) == geom.MaxMeshVertices {
		return fmt.Errorf("there are more than %d vertices", geom.MaxMeshVertices)
	}
	var v geom.Vec3
	for i, part := range [...]*fixed.Q{&v.X, &v.Y, &v.Z} {
		if *part, err = fixed.Parse(words[i]); err != nil {
			return err
		}
		if part.Abs() > geom.MaxCoordinate {
			return fmt.Errorf("%v is more than %v m from the origin", *part, geom.MaxCoordinate)
		}
	}
	p.vertices = append(p.vertices, v)
	return nil
}

func (p *parser) face(words []string) error {
	if len(words) < 3 || len(words) > MaxCorners {
		return fmt.Errorf("a face needs from 3 to %d corners, not %d", MaxCorners, len(words))
	}
	if p.triangles += len(words) - 2; p.triangles > geom.MaxMeshTriangles {
		return fmt.Errorf("there are more than %d triangles", geom.MaxMeshTriangles)
	}
	for _, word := range words {
		number, _, _ := strings.Cut(word, "/")
		index, err := strconv.ParseInt(number, 10, 32)
		if index < 0 {
			index += int64(len(p.vertices)) + 1
		}
		if err != nil || index < 1 {
			return fmt.Errorf("the index %.40q names no vertex", word)
		}
		p.corners = append(p.corners, uint32(index-1))
	}
	if p.renamed || len(p.names) == 0 {
		p.names, p.renamed = append(p.names, p.name), false
	}
	p.faces = append(p.faces, face{int32(p.line), int32(len(words)), int32(len(p.names) - 1)})
	return nil
}

// finish cuts the faces into triangles, which waits because a face may come before its vertices.
func (p *parser) finish() (*Model, error) {
	if len(p.faces) == 0 {
		return nil, errors.New("the file has no faces")
	}
	m := &Model{Vertices: p.vertices, Triangles: make([][3]uint32, 0, p.triangles), Groups: make([]Group, len(p.names))}
	for _, f := range p.faces {
		corners, group := p.corners[:f.corners], &m.Groups[f.group]
		for _, corner := range corners {
			if corner >= uint32(len(p.vertices)) {
				return nil, fmt.Errorf("line %d: the index %d names no vertex; there are %d", f.line, corner+1, len(p.vertices))
			}
		}
		first := len(m.Triangles) - len(group.Triangles)
		m.Triangles, p.corners = appendTriangles(m.Triangles, p.vertices, corners), p.corners[f.corners:]
		*group = Group{p.names[f.group], m.Triangles[first:len(m.Triangles):len(m.Triangles)]}
	}
	return m, nil
}
