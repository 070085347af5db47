package gosource

import (
	"fmt"
	"strings"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
)

// Portable returns the portable back end of p. The checked form is a file of its own, because Go
// inlines too little into functions this long for checks in helpers to cost nothing.
func Portable(p *ir.Package, checked bool) []byte {
	f := newFile()
	for _, k := range p.Kernels {
		(&portable{file: f, kernel: k, checked: checked, names: map[*ir.Node]string{}, bases: map[ir.Source]string{}}).write()
	}
	if !checked {
		return f.finish(p.Name, "!caromcheck")
	}
	f.line("// laneWithin returns x, which the kernel's description promises is in [0, most].")
	f.line("func laneWithin(x, most int32) int32 {\nif x < 0 || x > most {")
	f.line("panic(%q)\n}\nreturn x\n}", p.Name+": a kernel operand is out of range")
	return f.finish(p.Name, "caromcheck")
}

// portable writes one kernel as a loop around a function for one lane. In a function of its own,
// fields are at fixed offsets from plain pointers, which Go compiles far better.
type portable struct {
	*file
	kernel  *ir.Kernel
	checked bool
	names   map[*ir.Node]string
	bases   map[ir.Source]string
}

func (p *portable) write() {
	k := p.kernel
	var params, args []string
	for i, source := range k.Sources() {
		p.bases[source] = fmt.Sprint("p", i)
		element, address := p.pointer(source)
		params, args = append(params, p.bases[source]+" *"+element), append(args, address)
	}
	p.line("func %sPortable(%s) {", k.Name, p.parameters(k))
	p.line("for at := range %s {\nfor lane := range min(%[1]s[at].Count, %d) {", k.Lanes.Name, ir.Width)
	p.line("%sLane(%s)\n}\n}\n}\n", k.Name, strings.Join(args, ", "))
	p.line("func %sLane(%s) {", k.Name, strings.Join(params, ", "))
	for _, n := range k.Nodes {
		switch n.Op {
		case ir.Const, ir.Load: // wait for the first use
		case ir.Store:
			p.store(n)
		default:
			p.name(n)
		}
	}
	p.line("}\n")
}

// pointer returns the type and the address of what one lane sees of a source.
func (p *portable) pointer(source ir.Source) (element, address string) {
	switch param := source.Param; param.Role {
	case ir.Batches:
		return fmt.Sprintf("[%d]int32", param.Batch.Words), "&" + param.Name + "[at].words[lane]"
	case ir.Records:
		return p.typeName(param.Type), fmt.Sprintf("&%s[%s[at].%s[lane]]", param.Name, p.kernel.Lanes.Name, source.Index.Path)
	default:
		return p.typeName(param.Type), param.Name
	}
}

func (p *portable) store(n *ir.Node) {
	for _, load := range p.kernel.Nodes {
		if load.Op == ir.Load && load.Place.Overlaps(n.Place) {
			p.name(load)
		}
	}
	value := p.name(n.Args[0])
	if t := n.Place.Field.Type; t != nil && t.String() != goTypes[n.Type] {
		value = p.typeName(t) + "(" + value + ")"
	}
	p.line("%s = %s", p.place(n.Place), value)
}

var goTypes = map[ir.Type]string{ir.Narrow: "int32", ir.Wide: "int64"}

// name returns the variable that holds n, declaring it on first use.
func (p *portable) name(n *ir.Node) string {
	if name, declared := p.names[n]; declared {
		return name
	}
	args := make([]string, len(n.Args))
	for i, a := range n.Args {
		args[i] = p.name(a)
	}
	name := fmt.Sprint("v", len(p.names))
	p.names[n] = name
	if n.Op == ir.Select {
		p.line("%s := %s\nif %s {\n%[1]s = %[4]s\n}", name, args[2], args[0], args[1])
		return name
	}
	if check := p.check(n, args); check != "" {
		p.line("%s // %s", check, n.Origin)
	}
	p.line("%s := %s", name, p.expression(n, args))
	return name
}

// check returns the statement, if any, that tests what the description promises about n.
func (p *portable) check(n *ir.Node, args []string) string {
	switch {
	case !p.checked:
		return ""
	case n.Op == ir.ShlBy || n.Op == ir.ShrBy:
		return "laneWithin(" + args[1] + ", 31)"
	case n.Op == ir.BitLen:
		return "laneWithin(" + args[0] + ", 1<<31-1)"
	case !n.Checked:
		return ""
	}
	p.imports[fixedPackage] = true
	exact := make([]string, len(args))
	for i, a := range args {
		exact[i] = "int64(" + a + ")"
	}
	if n.Op == ir.Round || n.Op == ir.Floor {
		return "fixed.Narrow[int32](" + quotient(n, args[0]) + ")"
	}
	return "fixed.Narrow[int32](" + p.expression(n, exact) + ")"
}

func quotient(n *ir.Node, x string) string {
	if n.Op == ir.Round {
		return fmt.Sprintf("(%s + 1<<%d) >> %d", x, n.Imm-1, n.Imm)
	}
	return fmt.Sprintf("%s >> %d", x, n.Imm)
}

var (
	binaryForms = map[ir.Op]string{
		ir.Add: "%s + %s", ir.Sub: "%s - %s", ir.Min: "min(%s, %s)", ir.Max: "max(%s, %s)",
		ir.And: "%s & %s", ir.Or: "%s || %s", ir.Mul: "int64(%s) * int64(%s)", ir.Greater: "%s > %s",
		ir.ShlBy: "%s << uint32(%s)", ir.ShrBy: "int32(uint32(%s) >> uint32(%s))",
	}
	unaryForms = map[ir.Op]string{ir.Abs: "max(%s, -%[1]s)", ir.Widen: "int64(%s)", ir.BitLen: "int32(bits.Len32(uint32(%s)))"}
)

func (p *portable) expression(n *ir.Node, args []string) string {
	switch {
	case n.Op == ir.Const:
		return fmt.Sprintf("%s(%d)", goTypes[n.Type], n.Imm)
	case n.Op == ir.Load:
		if t := n.Place.Field.Type; t != nil && t.String() != goTypes[n.Type] {
			return goTypes[n.Type] + "(" + p.place(n.Place) + ")"
		}
		return p.place(n.Place)
	case n.Op == ir.Shl:
		return fmt.Sprintf("%s << %d", args[0], n.Imm)
	case n.Op == ir.Sar:
		return quotient(n, args[0])
	case n.Op == ir.Round || n.Op == ir.Floor:
		return "int32(" + quotient(n, args[0]) + ")"
	case n.Op == ir.And && n.Type == ir.Mask:
		return args[0] + " && " + args[1]
	case len(args) == 2:
		return fmt.Sprintf(binaryForms[n.Op], args[0], args[1])
	}
	if n.Op == ir.BitLen {
		p.imports["math/bits"] = true
	}
	return fmt.Sprintf(unaryForms[n.Op], args[0])
}

func (p *portable) place(place ir.Place) string {
	if batch := place.Param.Batch; batch != nil {
		return fmt.Sprintf("%s[%d]", p.bases[place.Source], batch.Word[place.Field.Path])
	}
	return p.bases[place.Source] + "." + place.Field.Path
}
