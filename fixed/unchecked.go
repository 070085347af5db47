//go:build !caromcheck

package fixed

// Checked reports whether the caromcheck build tag is set, under which every narrowing in the engine panics on overflow.
const Checked = false
