package x86

import (
	"slices"

	isa "github.com/mmcloughlin/avo/x86"

	"github.com/carom/carom/internal/kernelgen/lanes/ir"
)

// prefetches returns the prefetches for the next batch, to be spread through a trip: the records that
// were asked for, of so many lanes, and the scratch that is read.
func (f *function) prefetches(lanes int) []func() {
	var all []func()
	for _, source := range f.kernel.Prefetches {
		offsets := f.touched(source)
		for lane := range lanes {
			for i, offset := range offsets {
				all = append(all, func() {
					if i == 0 {
						f.emit(isa.MOVQ(f.nextIndices, scratchRegister))
						f.locate(source, scratchRegister, lane, scratchRegister)
					}
					f.emit(isa.PREFETCHT0(at(scratchRegister, offset)))
				})
			}
		}
	}
	var lines []pair
	for _, n := range f.kernel.Nodes {
		if n.Op != ir.Load || n.Place.Param.Role != ir.Batches {
			continue
		}
		if p, _ := pairOf(n.Place); !slices.Contains(lines, p) {
			lines = append(lines, p)
			all = append(all, func() { f.emit(isa.PREFETCHT0(f.pairAddress(p, 0).Offset(stride(p.param)))) })
		}
	}
	return all
}

// touched returns offsets that fall in every cache line that the kernel uses of a record, wherever it lies.
func (f *function) touched(source ir.Source) []int {
	var offsets []int
	for _, n := range slices.Concat(f.fields(ir.Load, source), f.fields(ir.Store, source)) {
		offsets = append(offsets, n.Place.Field.Offset)
	}
	slices.Sort(offsets)
	var kept []int
	for i, offset := range offsets {
		if i == 0 || i == len(offsets)-1 || offsets[i+1]-kept[len(kept)-1] > lineBytes {
			kept = append(kept, offset)
		}
	}
	return slices.Compact(kept)
}
