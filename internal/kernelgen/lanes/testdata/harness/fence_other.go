//go:build !linux && !darwin

package main

func fenced[T any](n int) []T { return make([]T, n) }
