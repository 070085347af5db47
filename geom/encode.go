package geom

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/carom/carom/fixed"
)

// An encoded hull or mesh is little-endian 32-bit words: its kind, its numbers of vertices and of triangles
// (none for a hull), each vertex, and each triangle.
const (
	headingBytes = 12
	tripleBytes  = 12
)

// Digest names a hull or a mesh by its content. It is the same on every machine.
type Digest [2]uint64

func digestOf(encoded []byte) Digest {
	sum := xxh3.Hash128(encoded)
	return Digest{sum.Hi, sum.Lo}
}

// Digest returns the digest of s's hull or mesh, or zero if it has neither.
func (s *Shape) Digest() Digest {
	switch {
	case s.Hull != nil:
		return s.Hull.digest
	case s.Mesh != nil:
		return s.Mesh.digest
	}
	return Digest{}
}

// AppendGeometry appends s's hull or mesh in a portable form, or nothing if it has neither.
func (s *Shape) AppendGeometry(dst []byte) []byte {
	switch {
	case s.Hull != nil:
		return s.Hull.encode(dst)
	case s.Mesh != nil:
		return s.Mesh.encode(dst)
	}
	return dst
}

func (h *Hull) encode(dst []byte) []byte { return encode(dst, HullKind, h.surface.Vertices, nil) }

func (m *Mesh) encode(dst []byte) []byte { return encode(dst, MeshKind, m.vertices, m.triangles) }

func encode(dst []byte, kind ShapeKind, vertices []Vec3, triangles [][3]uint32) []byte {
	dst = slices.Grow(dst, headingBytes+tripleBytes*(len(vertices)+len(triangles)))
	dst = appendTriple(dst, uint32(kind), uint32(len(vertices)), uint32(len(triangles)))
	for _, v := range vertices {
		dst = appendTriple(dst, uint32(v.X), uint32(v.Y), uint32(v.Z))
	}
	for _, t := range triangles {
		dst = appendTriple(dst, t[0], t[1], t[2])
	}
	return dst
}

func appendTriple(dst []byte, a, b, c uint32) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(dst, uint64(b)<<32|uint64(a)), c)
}

var errGeometry = errors.New("geometry: these bytes are not a whole hull or mesh")

// DecodeGeometry reads what [Shape.AppendGeometry] wrote, and returns the bytes that follow it. It does not trust data.
func DecodeGeometry(data []byte) (s Shape, rest []byte, err error) {
	next := func() [3]uint32 {
		triple := data[:tripleBytes]
		data = data[tripleBytes:]
		return [3]uint32{binary.LittleEndian.Uint32(triple), binary.LittleEndian.Uint32(triple[4:]), binary.LittleEndian.Uint32(triple[8:])}
	}
	if len(data) < headingBytes {
		return Shape{}, nil, errGeometry
	}
	heading := next()
	isHull := ShapeKind(heading[0]) == HullKind && heading[1] <= MaxHullVertices && heading[2] == 0
	if !isHull && ShapeKind(heading[0]) != MeshKind || (uint64(heading[1])+uint64(heading[2]))*tripleBytes > uint64(len(data)) {
		return Shape{}, nil, errGeometry
	}
	vertices, triangles := make([]Vec3, heading[1]), make([][3]uint32, heading[2])
	for i := range vertices {
		v := next()
		vertices[i] = Vec3{fixed.Q(v[0]), fixed.Q(v[1]), fixed.Q(v[2])}
	}
	for i := range triangles {
		triangles[i] = next()
	}
	if isHull {
		s, err = NewHull(vertices)
	} else {
		s, err = NewMesh(vertices, triangles)
	}
	return s, data, err
}

// MarshalText gives the hull in base64, so that definitions pass through encoding/json and the like.
func (h *Hull) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, h.encode(nil)), nil
}

// MarshalText is like a hull's.
func (m *Mesh) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, m.encode(nil)), nil
}

// UnmarshalText fills in a Hull that is not yet in use.
func (h *Hull) UnmarshalText(text []byte) error {
	s, err := decodeText(text, HullKind)
	if err == nil {
		*h = *s.Hull
	}
	return err
}

// UnmarshalText fills in a Mesh that is not yet in use.
func (m *Mesh) UnmarshalText(text []byte) error {
	s, err := decodeText(text, MeshKind)
	if err == nil {
		*m = *s.Mesh
	}
	return err
}

func decodeText(text []byte, kind ShapeKind) (Shape, error) {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return Shape{}, err
	}
	s, rest, err := DecodeGeometry(data)
	if err == nil && (s.Kind != kind || len(rest) > 0) {
		err = errGeometry
	}
	return s, err
}
