// Package lanes describes a kernel once, as integer operations on eight lanes, and generates it as
// portable Go and as assembly. Every back end gives the same bits. See docs/kernels.md.
package lanes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
)

// Package collects the kernels of one Go package.
type Package struct {
	described ir.Package
	faults    error
}

// Batch is a type of scratch that kernels keep between calls: eight lanes of named int32 fields.
// Each back end has its own layout, so one back end must run all the kernels that share a value.
type Batch struct{ layout ir.Batch }

// NewPackage starts the generated part of the Go package of that name.
func NewPackage(name string) *Package { return &Package{described: ir.Package{Name: name}} }

// Batch declares a type of scratch.
func (p *Package) Batch(name, doc string) *Batch {
	b := &Batch{ir.Batch{Name: name, Doc: doc}}
	p.described.Batches = append(p.described.Batches, &b.layout)
	return b
}

// Kernel declares the function name(kind backend.Kind, parameters...). Write reports any mistake in it.
func (p *Package) Kernel(name, doc string, describe func(*Kernel)) {
	k := &Kernel{described: ir.Kernel{Name: name, Doc: doc}, builder: ir.NewBuilder()}
	err := ir.Try(func() {
		describe(k)
		k.described.Nodes = k.builder.Live()
		if k.described.Lanes == nil {
			ir.Fail("it declares no Lanes")
		}
		if len(k.described.Nodes) == 0 {
			ir.Fail("it stores nothing")
		}
	})
	if err != nil {
		p.faults = errors.Join(p.faults, fmt.Errorf("kernel %s: %w", name, err))
	}
	p.described.Kernels = append(p.described.Kernels, &k.described)
}

// Write generates the files kernels_gen* in dir. After a mistake in a description it writes nothing.
func (p *Package) Write(dir string) error {
	if p.faults != nil {
		return p.faults
	}
	var files map[string][]byte
	if err := ir.Try(func() { files = generate(&p.described) }); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
