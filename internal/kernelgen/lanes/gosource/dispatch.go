package gosource

import (
	"go/token"
	"reflect"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
)

// nodesPerCall bounds one call into assembly, which cannot be preempted, to some tens of microseconds.
const nodesPerCall = 1 << 16

// Entry returns the batch types of p and the function that hand-written code calls for each kernel.
func Entry(p *ir.Package) []byte {
	f := newFile()
	f.imports[backendPackage] = true
	for _, b := range p.Batches {
		f.comment(b.Doc)
		f.line("type %s struct {\nwords [%d][%d]int32 // each back end has its own order\n}\n", b.Name, ir.Width, b.Words)
	}
	for _, k := range p.Kernels {
		f.entry(p, k)
	}
	return f.finish(p.Name, "")
}

func (f *file) entry(p *ir.Package, k *ir.Kernel) {
	lanes := k.Lanes.Name
	f.comment(k.Doc)
	f.line("func %s(kind backend.Kind, %s) {", k.Name, f.parameters(k))
	for _, param := range k.Params {
		if param.Role == ir.Batches {
			f.line("if len(%s) < len(%s) {", param.Name, lanes)
			f.line("panic(%q)\n}", p.Name+": "+k.Name+": "+param.Name+" is shorter than "+lanes)
		}
	}
	f.indexChecks(k)
	f.line("for from := 0; from < len(%s); from += %d {", lanes, batchesPerCall(k))
	f.line("to := min(from+%d, len(%s))", batchesPerCall(k), lanes)
	f.line("%sChunk(kind, %s)\n}\n}\n", k.Name, eachParam(k, func(p *ir.Param) string {
		if p.Role == ir.Batches || p.Role == ir.Lanes {
			return p.Name + "[from:to]"
		}
		return p.Name
	}))
}

// indexChecks tests, under the caromcheck tag, the indices that assembly trusts.
func (f *file) indexChecks(k *ir.Kernel) {
	for _, s := range k.Sources() {
		if s.Param.Role == ir.Records {
			f.imports[fixedPackage] = true
			f.line("for at := 0; fixed.Checked && at < len(%s); at++ {", k.Lanes.Name)
			f.line("for _, index := range %s[at].%s {\n_ = &%s[index]\n}\n}", k.Lanes.Name, s.Index.Path, s.Param.Name)
		}
	}
}

func batchesPerCall(k *ir.Kernel) int { return max(1, nodesPerCall/len(k.Nodes)) }

// Dispatch returns, for the builds that meet constraint, the functions that run a chunk of batches on
// the chosen back end. Kernel k has an assembly function named k+b for each constant b of package
// backend in assembly.
func Dispatch(p *ir.Package, constraint string, assembly ...string) []byte {
	f := newFile()
	f.imports[backendPackage] = true
	for _, k := range p.Kernels {
		args := eachParam(k, func(p *ir.Param) string { return p.Name })
		f.line("// %sChunk is never inlined: its stack check is where the collector can stop the goroutine.", k.Name)
		f.line("//\n//go:noinline\nfunc %sChunk(kind backend.Kind, %s) {\nswitch kind {", k.Name, f.parameters(k))
		for _, kind := range append([]string{"Portable"}, assembly...) {
			f.line("case backend.%s:\n%s%[1]s(%[3]s)", kind, k.Name, args)
		}
		f.line("default:\npanic(%q + kind.String())\n}\n}\n", p.Name+": this build has no kernels for ")
		for _, kind := range assembly {
			f.line("//go:noescape\nfunc %s%s(%s)\n", k.Name, kind, f.parameters(k))
		}
	}
	if len(assembly) > 0 {
		f.layoutChecks(p)
	}
	return f.finish(p.Name, constraint)
}

// layoutChecks makes the build fail if a struct has changed since its offsets went into assembly.
func (f *file) layoutChecks(p *ir.Package) {
	f.imports["unsafe"] = true
	f.line("// An error here means that a record has changed: run go generate.\nvar (")
	seen := map[reflect.Type]bool{}
	var pin func(t reflect.Type)
	pin = func(t reflect.Type) {
		for t.Kind() == reflect.Array {
			t = t.Elem()
		}
		if t.Kind() != reflect.Struct || seen[t] || !token.IsExported(t.Name()) {
			return
		}
		seen[t] = true
		f.line("_ [%d]byte = [unsafe.Sizeof(%s{})]byte{}", t.Size(), f.typeName(t))
		for member := range t.Fields() {
			if member.IsExported() {
				f.line("_ [%d]byte = [unsafe.Offsetof(%v{}.%s)]byte{}", member.Offset, t, member.Name)
				pin(member.Type)
			}
		}
	}
	for _, k := range p.Kernels {
		for _, param := range k.Params {
			if param.Type != nil {
				pin(param.Type)
			}
		}
	}
	f.line(")")
}
