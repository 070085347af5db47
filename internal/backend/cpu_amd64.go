//go:build !purego

package backend

import "golang.org/x/sys/cpu"

func hasAssembly(k Kind) bool {
	switch k {
	case AVX2:
		return cpu.X86.HasAVX2
	case AVX512:
		return cpu.X86.HasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512CD
	default:
		return false
	}
}
