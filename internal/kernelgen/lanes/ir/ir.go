// Package ir is the form in which kernels pass from their descriptions to the back ends: a graph of
// integer lane operations between loads and stores. It knows no instruction set.
package ir

import "reflect"

// Width is the number of lanes in a batch, on every back end.
const Width = 8

// Type is what one lane of a value holds.
type Type uint8

// The types of values.
const (
	Narrow Type = iota // int32
	Wide               // int64
	Mask               // a condition
)

// Op is an operation. Package lanes documents what each means.
type Op uint8

// The operations.
const (
	Const Op = iota // Imm is the value
	Load
	Store
	Add
	Sub
	Min
	Max
	And
	Or
	Abs
	Mul
	Shl // Imm is the count, as it is for Sar, Round and Floor
	Sar
	ShlBy
	ShrBy
	BitLen
	Greater
	Select
	Widen
	Round
	Floor
)

// Node is one value, or one store.
type Node struct {
	ID      int // unique in its kernel, and above the IDs of Args
	Op      Op
	Type    Type
	Args    []*Node
	Imm     int64
	Place   Place  // what a Load or a Store touches
	Checked bool   // overflow is a fault of the description
	Origin  string // the describing functions, innermost first
}

// Role is how a kernel reaches into a parameter.
type Role uint8

// The roles of parameters.
const (
	Batches  Role = iota // a slice of scratch, one element a batch
	Lanes                // a slice of lane counts and indices, one element a batch
	Records              // a slice of structs, reached through those indices
	Uniforms             // a pointer to one struct
)

// Param is a parameter of a kernel.
type Param struct {
	Name  string
	Role  Role
	Batch *Batch       // for Batches
	Type  reflect.Type // the struct, for every other role
}

// Field is a part of a struct. In a batch it has only a Path.
type Field struct {
	Path   string // a Go selector without its first dot
	Offset int
	Type   reflect.Type
}

// Source is a parameter together with, for Records, the index array that picks each lane's record.
type Source struct {
	Param *Param
	Index Field
}

// Place is a field of a source.
type Place struct {
	Source
	Field Field
}

// Overlaps reports whether p and q may be the same memory.
func (p Place) Overlaps(q Place) bool { return p.Param == q.Param && p.Field == q.Field }

// Kernel is a finished description.
type Kernel struct {
	Name, Doc  string
	Params     []*Param
	Lanes      *Param
	Count      Field   // of Lanes
	Nodes      []*Node // every store and what it needs, in the order described
	Prefetches []Source
}

// Sources lists the sources that k loads or stores, in order of first use.
func (k *Kernel) Sources() []Source {
	var sources []Source
	seen := map[Source]bool{}
	for _, n := range k.Nodes {
		if s := n.Place.Source; s.Param != nil && !seen[s] {
			seen[s] = true
			sources = append(sources, s)
		}
	}
	return sources
}

// Package is a set of kernels with the scratch they share.
type Package struct {
	Name    string
	Batches []*Batch
	Kernels []*Kernel
}
