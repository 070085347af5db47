package random

import (
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/carom/carom/internal/kernelgen/lanes"
)

// step makes a value: by an operation, a load, or from a constant. Or it stores one.
type step struct {
	kind      kind
	operation *operation
	args      []int // earlier steps
	number    int64 // a constant or a count
	place     *place
	stores    bool
}

// Program is one kernel.
type Program struct {
	steps    []step
	prefetch bool
}

// Case returns the kernels of a seed: one fills the batch, one is random, and one copies the batch out.
func Case(seed int) [3]Program {
	return [3]Program{transfer(placesOf("Copies"), batchPlaces()), invent(seed), transfer(batchPlaces(), placesOf("Copies"))}
}

func transfer(from, to []place) (p Program) {
	for i := range from {
		p.steps = append(p.steps, step{place: &from[i]}, step{place: &to[i], args: []int{2 * i}, stores: true})
	}
	return p
}

// Number returns an integer of any size, often next to a power of two.
func Number(r *rand.Rand) int64 {
	switch r.IntN(4) {
	case 0:
		return (int64(1)<<r.IntN(64) + r.Int64N(3) - 1) * (2*r.Int64N(2) - 1)
	case 1:
		return int64(r.Uint64()) >> r.IntN(64)
	default:
		return int64(r.Uint64())
	}
}

var kinds = map[reflect.Type]kind{
	reflect.TypeFor[lanes.Narrow](): narrow, reflect.TypeFor[lanes.Wide](): wide, reflect.TypeFor[lanes.Mask](): mask,
}

type inventor struct {
	Program
	*rand.Rand
	readable []place
	unused   []int // values that nothing has read yet, and that would be dead code
}

func invent(seed int) Program {
	v := inventor{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), Program: Program{prefetch: seed%2 == 1}}
	writable := batchPlaces()
	for _, param := range recordParams[:5] {
		for _, second := range []bool{false, true} {
			for _, p := range placesOf(param) {
				p.second = second
				writable = append(writable, p)
			}
		}
	}
	v.readable = slices.Concat(writable, batchPlaces(), placesOf("Uniforms"))
	share := []int{15, 50, 100}[seed%3]
	writable = slices.DeleteFunc(writable, func(place) bool { return v.IntN(100) >= share })
	v.Shuffle(len(writable), func(i, j int) { writable[i], writable[j] = writable[j], writable[i] })
	for i := range writable {
		for range []int{0, 2, 6, 14}[seed%4] {
			v.operate(&operations[v.IntN(len(operations))])
		}
		p := &writable[i]
		v.steps = append(v.steps, step{kind: p.kind, place: p, args: []int{v.value(p.kind)}, stores: true})
	}
	return v.Program
}

func (v *inventor) add(s step) int {
	v.steps = append(v.steps, s)
	return len(v.steps) - 1
}

// value returns a step of that kind. Old ones are picked from far back, which forces spills.
func (v *inventor) value(k kind) int {
	fits := func(i int) bool { return v.steps[i].kind == k && !v.steps[i].stores }
	if i := slices.IndexFunc(v.unused, fits); i >= 0 && v.IntN(4) > 0 {
		found := v.unused[i]
		v.unused = slices.Delete(v.unused, i, i+1)
		return found
	}
	for range min(len(v.steps), 2+10*int(k)) {
		if i := v.IntN(len(v.steps)); fits(i) {
			return i
		}
	}
	if k == mask {
		v.operate(&operations[slices.IndexFunc(operations, func(o operation) bool { return kinds[reflect.TypeOf(o.method).Out(0)] == mask })])
		return len(v.steps) - 1
	}
	if v.IntN(4) == 0 {
		constant := []int64{0, -1, Number(v.Rand), Number(v.Rand)}[v.IntN(4)]
		return v.add(step{kind: k, number: wrap(big.NewInt(constant), k)})
	}
	for {
		if p := &v.readable[v.IntN(len(v.readable))]; p.kind == k {
			return v.add(step{kind: k, place: p})
		}
	}
}

func (v *inventor) operate(o *operation) {
	method := reflect.TypeOf(o.method)
	s := step{kind: kinds[method.Out(0)], operation: o, number: int64(o.least + v.IntN(o.most-o.least+1))}
	for in := range method.Ins() {
		if k, isValue := kinds[in]; isValue {
			s.args = append(s.args, v.value(k))
		}
	}
	v.unused = append(v.unused, v.add(s))
}
