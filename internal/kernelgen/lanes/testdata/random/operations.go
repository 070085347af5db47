package random

import (
	"math/big"

	"github.com/carom/carom/internal/kernelgen/lanes"
)

type kind int

const (
	narrow kind = iota
	wide
	mask
)

// operation pairs a method with its meaning on unbounded integers, before wrapping.
type operation struct {
	method      any // a method expression; an int parameter is a constant count
	least, most int // of that count
	meaning     func(x, y, z *big.Int) *big.Int
}

func fresh() *big.Int { return new(big.Int) }

func pick(condition bool, x, y *big.Int) *big.Int {
	if condition {
		return x
	}
	return y
}

func sum(x, y, _ *big.Int) *big.Int        { return fresh().Add(x, y) }
func difference(x, y, _ *big.Int) *big.Int { return fresh().Sub(x, y) }
func both(x, y, _ *big.Int) *big.Int       { return fresh().And(x, y) }
func doubled(x, n, _ *big.Int) *big.Int    { return fresh().Lsh(x, uint(n.Int64())) }
func halved(x, n, _ *big.Int) *big.Int     { return fresh().Rsh(x, uint(n.Int64())) }
func rounded(x, n, _ *big.Int) *big.Int {
	return halved(sum(x, fresh().Lsh(big.NewInt(1), uint(n.Int64()-1)), nil), n, nil)
}

func masked(x *big.Int, bits int64) *big.Int { return both(x, big.NewInt(bits), nil) }

// limited takes a count outside 0 to 31 as 32.
func limited(n *big.Int) *big.Int { return big.NewInt(min(masked(n, 1<<32-1).Int64(), 32)) }

var operations = []operation{
	{method: lanes.Narrow.Add, meaning: sum},
	{method: lanes.Narrow.Sub, meaning: difference},
	{method: lanes.Narrow.Min, meaning: func(x, y, _ *big.Int) *big.Int { return pick(x.Cmp(y) < 0, x, y) }},
	{method: lanes.Narrow.Max, meaning: func(x, y, _ *big.Int) *big.Int { return pick(x.Cmp(y) > 0, x, y) }},
	{method: lanes.Narrow.And, meaning: both},
	{method: lanes.Narrow.Neg, meaning: func(x, _, _ *big.Int) *big.Int { return fresh().Neg(x) }},
	{method: lanes.Narrow.Abs, meaning: func(x, _, _ *big.Int) *big.Int { return fresh().Abs(x) }},
	{method: lanes.Narrow.Mul, meaning: func(x, y, _ *big.Int) *big.Int { return fresh().Mul(x, y) }},
	{method: lanes.Narrow.Shl, most: 31, meaning: doubled},
	{method: lanes.Narrow.Sar, most: 31, meaning: halved},
	{method: lanes.Narrow.Greater, meaning: func(x, y, _ *big.Int) *big.Int { return pick(x.Cmp(y) > 0, big.NewInt(1), fresh()) }},
	{method: lanes.Narrow.Widen, meaning: func(x, _, _ *big.Int) *big.Int { return x }},
	{method: lanes.Wide.Add, meaning: sum},
	{method: lanes.Wide.Sub, meaning: difference},
	{method: lanes.Wide.Shl, most: 63, meaning: doubled},
	{method: lanes.Wide.Round, least: 1, most: 32, meaning: rounded},
	{method: lanes.Wide.Floor, most: 32, meaning: halved},
	{method: lanes.Wide.RoundWrapping, least: 1, most: 32, meaning: rounded},
	{method: lanes.Wide.FloorWrapping, most: 32, meaning: halved},
	{method: lanes.Mask.And, meaning: both},
	{method: lanes.Mask.Or, meaning: func(x, y, _ *big.Int) *big.Int { return fresh().Or(x, y) }},
	{method: lanes.Mask.Select, meaning: func(m, x, y *big.Int) *big.Int { return pick(m.Sign() != 0, x, y) }},
	{method: lanes.Narrow.ShlBy, meaning: func(x, n, _ *big.Int) *big.Int { return doubled(x, limited(n), nil) }},
	{method: lanes.Narrow.ShrBy, meaning: func(x, n, _ *big.Int) *big.Int { return halved(masked(x, 1<<32-1), limited(n), nil) }},
	{method: lanes.Narrow.BitLen, meaning: func(x, _, _ *big.Int) *big.Int { return big.NewInt(int64(masked(x, 1<<32-1).BitLen())) }},
	// Random counts are seldom in range, so these two bring them into it.
	{
		method:  func(x, n lanes.Narrow, k *lanes.Kernel) lanes.Narrow { return x.ShlBy(n.And(k.Const(31))) },
		meaning: func(x, n, _ *big.Int) *big.Int { return doubled(x, masked(n, 31), nil) },
	},
	{
		method:  func(x, n lanes.Narrow, k *lanes.Kernel) lanes.Narrow { return x.ShrBy(n.And(k.Const(31))) },
		meaning: func(x, n, _ *big.Int) *big.Int { return halved(masked(x, 1<<32-1), masked(n, 31), nil) },
	},
}

// wrap keeps the bits that a lane of that kind holds.
func wrap(x *big.Int, k kind) int64 {
	low := int64(fresh().And(x, fresh().SetUint64(1<<64-1)).Uint64())
	if k == narrow {
		return int64(int32(low))
	}
	return low
}
