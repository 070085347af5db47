package ir

import "fmt"

// fault is a mistake in a description.
type fault struct{ error }

// Fail abandons the work inside the nearest Try. It lets descriptions be plain expressions.
func Fail(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

// Try runs work and returns the error that it gave to Fail, if any.
func Try(work func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case fault:
			err = r.error
		default:
			panic(r)
		}
	}()
	work()
	return nil
}
