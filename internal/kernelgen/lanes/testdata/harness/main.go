// Command harness runs the random kernels, which a test generates into this package, on every back
// end that the CPU supports. It prints each back end that agrees with their meaning.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"reflect"

	"github.com/carom/carom/internal/backend"
	"github.com/carom/carom/internal/kernelgen/lanes/testdata/random"
)

// Record 0 takes the writes of spare lanes, and is not compared.
const records = 24

const longestCase = 11

type kernel[B any] func(backend.Kind, []B, []random.Lanes, []random.Mixed, []random.Odd, []random.Pair,
	[]random.Long, []random.Word, []random.Copy, *random.Uniforms)

type runner func(backend.Kind, *random.Memory)

func inTurn[B any](kernels ...kernel[B]) runner {
	return func(kind backend.Kind, m *random.Memory) {
		batches := fenced[B](len(m.Lanes))
		for _, run := range kernels {
			run(kind, batches, m.Lanes, m.Mixed, m.Odd, m.Pairs, m.Longs, m.Words, m.Copies, m.Uniforms)
		}
	}
}

func main() {
	kinds := backend.Available()
	var input uint64
	for seed, run := range cases {
		programs := random.Case(seed)
		// Runs are short, since a later batch can overwrite a difference.
		lengths := []int{0, 1, 1, 1, 2, 2, 3}
		if seed == longestCase {
			lengths = append(lengths, 70) // several chunks
		}
		for _, batches := range lengths {
			input++
			want := newMemory(input, batches)
			scratch := make([][random.BatchFields]int32, 8*batches)
			for _, program := range programs {
				program.Interpret(want, scratch)
			}
			for _, kind := range kinds {
				got := newMemory(input, batches)
				run(kind, got)
				if !reflect.DeepEqual(live(got), live(want)) {
					log.Fatalf("seed %d, input %d, %v:\n got %v\nwant %v", seed, input, kind, live(got), live(want))
				}
			}
		}
	}
	fmt.Println(len(cases), "cases agree on", kinds)
}

func live(m *random.Memory) []any {
	return []any{m.Lanes, m.Mixed[1:], m.Odd[1:], m.Pairs[1:], m.Longs[1:], m.Words[1:], m.Copies[1:], *m.Uniforms}
}

func newMemory(seed uint64, batches int) *random.Memory {
	r := rand.New(rand.NewPCG(seed, 1))
	m := &random.Memory{
		Lanes: fenced[random.Lanes](batches), Mixed: filled[random.Mixed](r, records), Odd: filled[random.Odd](r, records),
		Pairs: filled[random.Pair](r, records), Longs: filled[random.Long](r, records), Words: filled[random.Word](r, records),
		Copies: filled[random.Copy](r, records), Uniforms: &filled[random.Uniforms](r, 1)[0],
	}
	for i := range m.Lanes {
		lanes, order := &m.Lanes[i], r.Perm(records-1)
		lanes.Count = min(8, 1+r.Uint32N(12))
		for lane := range lanes.Count {
			lanes.First[lane], lanes.Second[lane] = uint32(1+order[lane]), uint32(1+order[8+lane])
		}
	}
	return m
}

func filled[T any](r *rand.Rand, n int) []T {
	var fill func(v reflect.Value)
	fill = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Struct:
			for i := range v.NumField() {
				fill(v.Field(i))
			}
		case reflect.Slice, reflect.Array:
			for i := range v.Len() {
				fill(v.Index(i))
			}
		case reflect.Int32, reflect.Int64:
			v.SetInt(random.Number(r))
		default:
			v.SetUint(uint64(random.Number(r)))
		}
	}
	items := fenced[T](n)
	fill(reflect.ValueOf(items))
	return items
}
