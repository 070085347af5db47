package lanes

import (
	"github.com/carom/carom/internal/kernelgen/lanes/gosource"
	"github.com/carom/carom/internal/kernelgen/lanes/ir"
	"github.com/carom/carom/internal/kernelgen/lanes/x86"
)

// generate returns the text of each generated file, by name.
func generate(p *ir.Package) map[string][]byte {
	for _, b := range p.Batches {
		b.Arrange(p.Kernels)
	}
	return map[string][]byte{
		"kernels_gen.go":          gosource.Entry(p),
		"kernels_gen_portable.go": gosource.Portable(p, false),
		"kernels_gen_checked.go":  gosource.Portable(p, true),
		"kernels_gen_other.go":    gosource.Dispatch(p, "!amd64 || purego"),
		"kernels_gen_amd64.go":    gosource.Dispatch(p, "!purego", x86.Kinds()...),
		"kernels_gen_amd64.s":     x86.Assembly(p),
	}
}
