//go:build !amd64 || purego

package backend

func hasAssembly(Kind) bool { return false }
