package lanes

import (
	"reflect"
	"slices"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
)

// Kernel is a kernel being described. Its parameters appear in the order they are declared, and
// must not overlap in memory.
//
// Batches run in order. Within one, every load sees memory as it was before the batch's stores, and
// a record may be reached twice, by two lanes or two index arrays, only if it is left unchanged.
type Kernel struct {
	described ir.Kernel
	builder   *ir.Builder
}

// Const returns c in every lane.
func (k *Kernel) Const(c int32) Narrow { return Narrow{value{k, k.builder.Const(ir.Narrow, int64(c))}} }

// ConstWide returns c in every lane.
func (k *Kernel) ConstWide(c int64) Wide { return Wide{value{k, k.builder.Const(ir.Wide, c)}} }

// Batch declares a slice of scratch with an element for each batch.
func (k *Kernel) Batch(name string, batch *Batch) *BatchRef {
	return &BatchRef{k.declare(ir.Param{Name: name, Role: ir.Batches, Batch: &batch.layout})}
}

// Lanes declares the slice whose length is the number of batches. Its element has a field
// Count uint32, the number of live lanes, and [8]uint32 arrays of indices. Lanes past Count may or
// may not run, so their indices must name spare records. Assembly does not check indices.
func (k *Kernel) Lanes(name string, element reflect.Type) *Index {
	if k.described.Lanes != nil {
		ir.Fail("Lanes is declared twice")
	}
	k.described.Lanes = k.declare(ir.Param{Name: name, Role: ir.Lanes, Type: element}).source.Param
	k.described.Count = ir.FindField(element, "Count")
	if k.described.Count.Type != reflect.TypeFor[uint32]() {
		ir.Fail("%v.Count is not a uint32", element)
	}
	return &Index{element}
}

// Records declares a slice of structs that lanes reach by index.
func (k *Kernel) Records(name string, element reflect.Type) *Records {
	return &Records{k.declare(ir.Param{Name: name, Role: ir.Records, Type: element})}
}

// Uniforms declares a pointer to a struct that every lane reads.
func (k *Kernel) Uniforms(name string, element reflect.Type) *Uniforms {
	return &Uniforms{k.declare(ir.Param{Name: name, Role: ir.Uniforms, Type: element})}
}

// reserved are the names that generated code uses beside a kernel's parameters.
var reserved = []string{"kind", "at", "lane", "index", "from", "to", "backend", "fixed"}

func (k *Kernel) declare(p ir.Param) memory {
	if slices.Contains(reserved, p.Name) {
		ir.Fail("the parameter name %s is reserved", p.Name)
	}
	if slices.ContainsFunc(k.described.Params, func(q *ir.Param) bool { return q.Name == p.Name }) {
		ir.Fail("the parameter %s is declared twice", p.Name)
	}
	k.described.Params = append(k.described.Params, &p)
	return memory{k, ir.Source{Param: &p}}
}

func (k *Kernel) own(v value) *ir.Node {
	if v.owner() != k {
		ir.Fail("a value of another kernel is used in %s", origin())
	}
	return v.node
}

// BatchRef is the current batch's element of a Batch parameter. A field exists once a kernel stores it.
type BatchRef struct{ memory }

// Load returns a field.
func (b *BatchRef) Load(name string) Narrow { return Narrow{b.load(name, ir.Narrow)} }

// Store sets a field.
func (b *BatchRef) Store(name string, v Narrow) { b.store(name, ir.Narrow, v.value) }

// Index is the current batch's element of the Lanes parameter.
type Index struct{ element reflect.Type }

// Records is a slice of structs.
type Records struct{ memory }

// At returns the record that the named index array picks in each lane.
func (r *Records) At(index *Index, array string) *Record {
	picked := r.memory
	picked.source.Index = ir.FindField(index.element, array)
	if picked.source.Index.Type != reflect.TypeFor[[ir.Width]uint32]() {
		ir.Fail("%v.%s is not a [%d]uint32", index.element, array, ir.Width)
	}
	return &Record{picked}
}

// Record is one struct for each lane. A path is a Go selector, such as "Points[2].Anchor.X".
type Record struct{ memory }

// Load returns a 32-bit field.
func (r *Record) Load(path string) Narrow { return Narrow{r.load(path, ir.Narrow)} }

// LoadWide returns a 64-bit field.
func (r *Record) LoadWide(path string) Wide { return Wide{r.load(path, ir.Wide)} }

// Store sets a 32-bit field.
func (r *Record) Store(path string, v Narrow) { r.store(path, ir.Narrow, v.value) }

// StoreWide sets a 64-bit field.
func (r *Record) StoreWide(path string, v Wide) { r.store(path, ir.Wide, v.value) }

// Prefetch asks for the parts of the next batch's records that this kernel touches to be cached early.
func (r *Record) Prefetch() {
	if k := &r.kernel.described; !slices.Contains(k.Prefetches, r.source) {
		k.Prefetches = append(k.Prefetches, r.source)
	}
}

// Uniforms is one struct for all lanes.
type Uniforms struct{ memory }

// Load returns a 32-bit field.
func (u *Uniforms) Load(path string) Narrow { return Narrow{u.load(path, ir.Narrow)} }

// LoadWide returns a 64-bit field.
func (u *Uniforms) LoadWide(path string) Wide { return Wide{u.load(path, ir.Wide)} }

type memory struct {
	kernel *Kernel
	source ir.Source
}

func (m memory) load(path string, t ir.Type) value {
	return value{m.kernel, m.kernel.builder.Value(ir.Node{Op: ir.Load, Type: t, Place: m.place(path, t)})}
}

func (m memory) store(path string, t ir.Type, v value) {
	m.kernel.builder.Store(m.place(path, t), m.kernel.own(v))
}

var fieldKinds = map[ir.Type][]reflect.Kind{
	ir.Narrow: {reflect.Int32, reflect.Uint32},
	ir.Wide:   {reflect.Int64, reflect.Uint64},
}

func (m memory) place(path string, t ir.Type) ir.Place {
	param := m.source.Param
	if param.Role == ir.Batches {
		return ir.Place{Source: m.source, Field: ir.Field{Path: path}}
	}
	field := ir.FindField(param.Type, path)
	if !slices.Contains(fieldKinds[t], field.Type.Kind()) {
		ir.Fail("%v.%s has type %v, want one of %v", param.Type, path, field.Type, fieldKinds[t])
	}
	return ir.Place{Source: m.source, Field: field}
}
