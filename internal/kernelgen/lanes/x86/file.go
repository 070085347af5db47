package x86

import (
	"github.com/mmcloughlin/avo/buildtags"
	asm "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
)

// Assembly returns an amd64 assembly file with a function for each kernel and each of Kinds.
func Assembly(p *ir.Package) []byte {
	file := asm.NewFile()
	file.Constraints = buildtags.Not("purego").ToConstraints()
	for _, k := range p.Kernels {
		for _, t := range targets {
			file.AddSection(newFunction(t, k).build())
		}
	}
	// Each function's comment then lists the CPU features that it needs.
	if err := pass.FunctionPass(pass.RequiredISAExtensions).Execute(file); err != nil {
		ir.Fail("x86: %w", err)
	}
	return must(printer.NewGoAsm(printer.Config{Name: "kernelgen"}).Print(file))
}
