package geom

// Polyhedron is the surface of a convex solid, in the form that collision tests and renderers read.
type Polyhedron struct {
	Vertices []Vec3
	Faces    []Face
	Edges    []Edge
	Corners  []uint8 // the vertices of each face in turn, anticlockwise from outside
	Centre   Vec3    // of its volume
}

// Face is a convex polygon of a Polyhedron.
type Face struct {
	Normal       Dir
	First, Count uint16 // its part of Corners
	Offset       int64  // how far the solid reaches along Normal, with 46 fraction bits
}

// Edge joins two vertices of a Polyhedron. Seen from outside, face Left is on its left.
type Edge struct {
	From, To, Left, Right uint8
	Direction             Dir
}

// CornersOf returns the vertices of one face.
func (p *Polyhedron) CornersOf(f *Face) []uint8 { return p.Corners[f.First : f.First+f.Count] }

// fit sets the offsets of the faces, and returns the least distance from Centre to any.
func (p *Polyhedron) fit() (inner int64) {
	inner = 1 << 62
	for i := range p.Faces {
		f := &p.Faces[i]
		f.Offset = -1 << 62
		for _, v := range p.Vertices {
			f.Offset = max(f.Offset, v.along(f.Normal))
		}
		for _, corner := range p.CornersOf(f) {
			inner = min(inner, p.Vertices[corner].Sub(p.Centre).along(f.Normal))
		}
	}
	return inner
}
