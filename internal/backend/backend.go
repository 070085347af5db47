// Package backend names the instruction sets that kernels are generated for, and says which of
// them this build can run on this CPU. Every back end gives the same bits.
package backend

import (
	"fmt"
	"slices"
)

// Kind is one back end. The zero value runs everywhere; later ones are faster.
type Kind uint8

// The back ends.
const (
	Portable Kind = iota
	AVX2
	AVX512
)

var names = [...]string{Portable: "portable", AVX2: "avx2", AVX512: "avx512"}

// String returns the name that Parse reads.
func (k Kind) String() string {
	if int(k) >= len(names) {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return names[k]
}

// Parse returns the back end of that name, supported here or not. "auto" names Best.
func Parse(name string) (Kind, error) {
	if name == "auto" {
		return Best(), nil
	}
	if i := slices.Index(names[:], name); i >= 0 {
		return Kind(i), nil
	}
	return Portable, fmt.Errorf("this build has no %q kernel: choose auto, portable, avx2 or avx512", name)
}

// Supported reports whether this build can run k on this CPU.
func Supported(k Kind) bool { return k == Portable || hasAssembly(k) }

// Available lists the supported back ends, slowest first.
func Available() []Kind {
	var kinds []Kind
	for k := range Kind(len(names)) {
		if Supported(k) {
			kinds = append(kinds, k)
		}
	}
	return kinds
}

// Best returns the fastest supported back end.
func Best() Kind { return slices.Max(Available()) }
