//go:build linux || darwin

package main

import (
	"log"
	"os"
	"syscall"
	"unsafe"
)

// fenced returns a slice that ends at a page which faults when touched.
func fenced[T any](n int) []T {
	page, size := os.Getpagesize(), n*int(unsafe.Sizeof(*new(T)))
	end := (size + page - 1) / page * page
	memory, err := syscall.Mmap(-1, 0, end+page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(memory[end:], syscall.PROT_NONE)
	}
	if err != nil {
		log.Fatal(err)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[end-size])), n)
}
