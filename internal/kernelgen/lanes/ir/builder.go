package ir

import (
	"math/bits"
	"slices"
)

// Builder makes the nodes of one kernel. It folds constants, drops identities and shares equal nodes.
type Builder struct {
	nodes  []*Node
	known  map[identity]*Node
	stores map[Place]*Node
}

// identity is what makes two nodes the same.
type identity struct {
	op      Op
	typ     Type
	args    [3]*Node
	imm     int64
	place   Place
	checked bool
}

// NewBuilder returns a Builder without nodes.
func NewBuilder() *Builder {
	return &Builder{known: map[identity]*Node{}, stores: map[Place]*Node{}}
}

// Const returns a constant. A true Mask is -1.
func (b *Builder) Const(t Type, value int64) *Node {
	return b.intern(Node{Op: Const, Type: t, Imm: value})
}

// Store records a store, which replaces any earlier one to the same place.
func (b *Builder) Store(place Place, value *Node) {
	b.stores[place] = b.intern(Node{Op: Store, Type: value.Type, Args: []*Node{value}, Place: place})
}

// Value returns a node with the value of n.
func (b *Builder) Value(n Node) *Node {
	if n.Op == Load {
		return b.intern(n)
	}
	if !slices.ContainsFunc(n.Args, func(a *Node) bool { return a.Op != Const }) {
		switch value := evaluate(n); {
		case n.Type != Narrow || value == int64(int32(value)):
			return b.Const(n.Type, value)
		case !n.Checked: // a checked overflow stays, to be caught like any other
			return b.Const(n.Type, int64(int32(value)))
		}
	}
	if n.Op.Commutes() {
		// A constant goes second; otherwise the older argument goes first.
		if x, y := n.Args[0], n.Args[1]; x.Op == Const || y.Op != Const && x.ID > y.ID {
			n.Args = []*Node{y, x}
		}
	}
	if simpler := b.simplify(n); simpler != nil {
		return simpler
	}
	return b.intern(n)
}

// Live returns the stores and every node they need, in the order made.
func (b *Builder) Live() []*Node {
	live := make([]bool, len(b.nodes))
	for _, n := range slices.Backward(b.nodes) {
		if live[n.ID] = live[n.ID] || b.stores[n.Place] == n; live[n.ID] {
			for _, a := range n.Args {
				live[a.ID] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(b.nodes), func(n *Node) bool { return !live[n.ID] })
}

// Commutes reports whether the two arguments of op may change places.
func (op Op) Commutes() bool {
	return op == Add || op == Min || op == Max || op == And || op == Or || op == Mul
}

// Is reports whether n is that constant.
func (n *Node) Is(value int64) bool { return n.Op == Const && n.Imm == value }

func (b *Builder) intern(n Node) *Node {
	key := identity{op: n.Op, typ: n.Type, imm: n.Imm, place: n.Place, checked: n.Checked}
	copy(key.args[:], n.Args)
	if b.known[key] == nil {
		n.ID = len(b.nodes)
		b.known[key] = &n
		b.nodes = append(b.nodes, &n)
	}
	return b.known[key]
}

// simplify returns a cheaper equal of n, or nil.
func (b *Builder) simplify(n Node) *Node {
	x, y := n.Args[0], n.Args[len(n.Args)-1]
	switch op := n.Op; {
	case (op == Add || op == Sub || op == Or || op == ShlBy || op == ShrBy) && y.Is(0),
		(op == Min || op == Max || op == And || op == Or) && x == y,
		(op == Shl || op == Sar) && n.Imm == 0,
		op == And && y.Is(-1):
		return x
	case (op == Mul || op == And) && y.Is(0), (op == Sub || op == Greater) && x == y:
		return b.Const(n.Type, 0)
	case op == Select && (x.Is(-1) || n.Args[1] == y):
		return n.Args[1]
	case op == Select && x.Is(0), op == Or && y.Is(-1):
		return y
	case op == Add && n.Type == Wide && y.Op == Sub && y.Args[0].Is(0):
		return b.Value(Node{Op: Sub, Type: Wide, Args: []*Node{x, y.Args[1]}})
	case op == Add && n.Type == Wide && x.Op == Sub && x.Args[0].Is(0):
		return b.Value(Node{Op: Sub, Type: Wide, Args: []*Node{y, x.Args[1]}})
	}
	return nil
}

// evaluate returns the unwrapped value of a node whose arguments are all constant.
func evaluate(n Node) int64 {
	x, y := n.Args[0].Imm, n.Args[len(n.Args)-1].Imm
	switch n.Op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Min:
		return min(x, y)
	case Max:
		return max(x, y)
	case And:
		return x & y
	case Or:
		return x | y
	case Abs:
		return max(x, -x)
	case Mul:
		return x * y
	case Shl:
		return x << n.Imm
	case Sar, Floor:
		return x >> n.Imm
	case ShlBy:
		return x << uint32(y)
	case ShrBy:
		return int64(uint32(x) >> uint32(y))
	case BitLen:
		return int64(bits.Len32(uint32(x)))
	case Greater:
		return (y - x) >> 63
	case Select:
		return x&n.Args[1].Imm | ^x&y
	case Round:
		return (x + 1<<(n.Imm-1)) >> n.Imm
	default: // Widen
		return x
	}
}
