package lanes

import (
	"runtime"
	"strings"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
)

type value struct {
	kernel *Kernel
	node   *ir.Node
}

// Narrow is an int32 in each lane. Arithmetic wraps; under the caromcheck tag, portable Go panics
// where a method marked "checked" overflows or gets an argument outside its range.
type Narrow struct{ value }

// Wide is an int64 in each lane. Arithmetic wraps.
type Wide struct{ value }

// Mask is a condition in each lane.
type Mask struct{ value }

// Add returns x+y, checked.
func (x Narrow) Add(y Narrow) Narrow { return x.narrow(ir.Node{Op: ir.Add, Checked: true}, y.value) }

// Sub returns x-y, checked.
func (x Narrow) Sub(y Narrow) Narrow { return x.narrow(ir.Node{Op: ir.Sub, Checked: true}, y.value) }

// Min returns the lesser of x and y.
func (x Narrow) Min(y Narrow) Narrow { return x.narrow(ir.Node{Op: ir.Min}, y.value) }

// Max returns the greater of x and y.
func (x Narrow) Max(y Narrow) Narrow { return x.narrow(ir.Node{Op: ir.Max}, y.value) }

// And returns x&y.
func (x Narrow) And(y Narrow) Narrow { return x.narrow(ir.Node{Op: ir.And}, y.value) }

// Neg returns -x, checked.
func (x Narrow) Neg() Narrow { return x.owner().Const(0).Sub(x) }

// Abs returns |x|, checked.
func (x Narrow) Abs() Narrow { return x.narrow(ir.Node{Op: ir.Abs, Checked: true}) }

// Mul returns the exact product.
func (x Narrow) Mul(y Narrow) Wide { return x.wide(ir.Node{Op: ir.Mul}, y.value) }

// Shl returns x<<n for 0 ≤ n ≤ 31, checked.
func (x Narrow) Shl(n int) Narrow {
	return x.narrow(ir.Node{Op: ir.Shl, Imm: count(n, 0, 31), Checked: true})
}

// Sar returns x>>n for 0 ≤ n ≤ 31, keeping the sign.
func (x Narrow) Sar(n int) Narrow { return x.narrow(ir.Node{Op: ir.Sar, Imm: count(n, 0, 31)}) }

// ShlBy returns x<<n, which may wrap. That 0 ≤ n ≤ 31 is checked; other counts give 0.
func (x Narrow) ShlBy(n Narrow) Narrow { return x.narrow(ir.Node{Op: ir.ShlBy}, n.value) }

// ShrBy returns x>>n, filling with zeros. That 0 ≤ n ≤ 31 is checked; other counts give 0.
func (x Narrow) ShrBy(n Narrow) Narrow { return x.narrow(ir.Node{Op: ir.ShrBy}, n.value) }

// BitLen returns the number of bits that x needs, 0 for 0. That x ≥ 0 is checked; other values give 32.
func (x Narrow) BitLen() Narrow { return x.narrow(ir.Node{Op: ir.BitLen}) }

// Greater returns x > y.
func (x Narrow) Greater(y Narrow) Mask { return x.mask(ir.Greater, y.value) }

// Widen returns x, sign-extended.
func (x Narrow) Widen() Wide { return x.wide(ir.Node{Op: ir.Widen}) }

// Add returns x+y.
func (x Wide) Add(y Wide) Wide { return x.wide(ir.Node{Op: ir.Add}, y.value) }

// Sub returns x-y.
func (x Wide) Sub(y Wide) Wide { return x.wide(ir.Node{Op: ir.Sub}, y.value) }

// Shl returns x<<n for 0 ≤ n ≤ 63.
func (x Wide) Shl(n int) Wide { return x.wide(ir.Node{Op: ir.Shl, Imm: count(n, 0, 63)}) }

// Round returns x/2ⁿ rounded half up, for 0 < n ≤ 32, checked.
func (x Wide) Round(n int) Narrow {
	return x.narrow(ir.Node{Op: ir.Round, Imm: count(n, 1, 32), Checked: true})
}

// Floor returns x/2ⁿ rounded down, for 0 ≤ n ≤ 32, checked.
func (x Wide) Floor(n int) Narrow {
	return x.narrow(ir.Node{Op: ir.Floor, Imm: count(n, 0, 32), Checked: true})
}

// RoundWrapping returns the low 32 bits of what Round computes, unchecked.
func (x Wide) RoundWrapping(n int) Narrow {
	return x.narrow(ir.Node{Op: ir.Round, Imm: count(n, 1, 32)})
}

// FloorWrapping returns the low 32 bits of what Floor computes, unchecked.
func (x Wide) FloorWrapping(n int) Narrow {
	return x.narrow(ir.Node{Op: ir.Floor, Imm: count(n, 0, 32)})
}

// And holds where both m and n do.
func (m Mask) And(n Mask) Mask { return m.mask(ir.And, n.value) }

// Or holds where either m or n does.
func (m Mask) Or(n Mask) Mask { return m.mask(ir.Or, n.value) }

// Select returns ifTrue where m holds and ifFalse elsewhere. Both are computed, and checked, in every lane.
func (m Mask) Select(ifTrue, ifFalse Narrow) Narrow {
	return m.narrow(ir.Node{Op: ir.Select}, ifTrue.value, ifFalse.value)
}

func (v value) narrow(n ir.Node, rest ...value) Narrow { return Narrow{v.apply(ir.Narrow, n, rest...)} }
func (v value) wide(n ir.Node, rest ...value) Wide     { return Wide{v.apply(ir.Wide, n, rest...)} }
func (v value) mask(op ir.Op, other value) Mask {
	return Mask{v.apply(ir.Mask, ir.Node{Op: op}, other)}
}

func (v value) apply(t ir.Type, n ir.Node, rest ...value) value {
	k := v.owner()
	n.Type, n.Args, n.Origin = t, []*ir.Node{v.node}, origin()
	for _, arg := range rest {
		n.Args = append(n.Args, k.own(arg))
	}
	return value{k, k.builder.Value(n)}
}

func (v value) owner() *Kernel {
	if v.kernel == nil {
		ir.Fail("a value is used before it is set, in %s", origin())
	}
	return v.kernel
}

func count(n, least, most int) int64 {
	if n < least || n > most {
		ir.Fail("the shift count %d is outside %d to %d, in %s", n, least, most, origin())
	}
	return int64(n)
}

// origin names the describing functions on the stack, innermost first. It leaves out line numbers,
// which would change the generated code with every edit.
func origin() string {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	var names []string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		pkg, name, _ := strings.Cut(frame.Function[strings.LastIndex(frame.Function, "/")+1:], ".")
		// The names of closures depend on what the compiler inlined.
		if pkg != "lanes" && !strings.Contains(name, ".func") && !strings.Contains(name, "-range") && pkg != "ir" {
			names = append(names, name)
		}
		more = more && pkg != "ir"
	}
	if len(names) == 0 {
		return "the kernel's body"
	}
	return strings.Join(names, " < ")
}
