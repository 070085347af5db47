// Command limits runs kernels, which a test generates into this package, at their limits and just
// past them. It names each call past a limit that panics, and dies if one within does.
package main

import (
	"fmt"
	"math"

	"github.com/carom/carom/internal/backend"
	"github.com/carom/carom/internal/kernelgen/lanes/testdata/random"
)

func report(name string, call func()) {
	defer func() {
		if recover() != nil {
			fmt.Println(name)
		}
	}()
	call()
}

func main() {
	const most, least = math.MaxInt32, math.MinInt32
	batches, one := make([]batch, 1), []random.Lanes{{Count: 1}}
	for _, c := range []struct {
		name         string
		kernel       func(backend.Kind, []batch, []random.Lanes, []random.Mixed)
		within, past [4]int32
	}{
		{"add", add, [4]int32{most - 1, 1}, [4]int32{most, 1}},
		{"sub", sub, [4]int32{least + 1, 1}, [4]int32{least, 1}},
		{"shlBy", shlBy, [4]int32{most, 31}, [4]int32{1, 32}},
		{"shrBy", shrBy, [4]int32{1, 0}, [4]int32{1, -1}},
		{"neg", neg, [4]int32{least + 1}, [4]int32{least}},
		{"abs", abs, [4]int32{least + 1}, [4]int32{least}},
		{"shl", shl, [4]int32{1<<30 - 1}, [4]int32{1 << 30}},
		{"bitLen", bitLen, [4]int32{0}, [4]int32{-1}},
		{"round", round, [4]int32{most, 2}, [4]int32{65535, 65537}},
		{"floor", floor, [4]int32{65535, 65537}, [4]int32{65536, 65536}},
		{"wrap", wrap, [4]int32{most, most}, [4]int32{least, most}},
	} {
		c.kernel(backend.Portable, batches, one, []random.Mixed{{Tail: c.within}})
		report(c.name, func() { c.kernel(backend.Portable, batches, one, []random.Mixed{{Tail: c.past}}) })
	}
	records := make([]random.Mixed, 2)
	report("few batches", func() { add(backend.Best(), batches[:0], one, records) })
	report("bad index", func() { add(backend.Portable, batches, []random.Lanes{{Count: 1, First: [8]uint32{1}}}, records[:1]) })
	report("bad spare index", func() { add(backend.Best(), batches, []random.Lanes{{Count: 1, First: [8]uint32{1: 1}}}, records[:1]) })
}
