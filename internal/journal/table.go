// Package journal holds tables of plain records that know which rows changed when, so that saving,
// restoring and hashing one cost in proportion to the rows that changed.
package journal

import (
	"slices"

	"github.com/zeebo/xxh3"
)

// Table is an endless array of records, zero until they are edited: its length is not part of its value.
// T holds only 32-bit and 64-bit integers, with no padding. Row 0 is never edited.
type Table[T comparable] struct {
	// Rows may be read freely. A write goes through Edit.
	Rows []T

	// The entries form a ring through entry 0, from the row that changed last to the one that changed first.
	entries  []entry
	hashes   []uint64
	now      uint64 // the stamp of new edits; it only grows
	hashedAt uint64
	sum      uint64
	salt     uint64
	layout   Layout[T]
	identity *byte
}

type entry struct {
	stamp        uint64
	older, newer uint32
}

// Copy is a saved Table.
type Copy[T comparable] struct {
	rows  []T
	of    *byte  // the identity of the table that stamp refers to
	stamp uint64 // rows with a later stamp may differ
}

// New returns an empty table. Tables whose hashes are summed need different salts.
func New[T comparable](salt uint32) Table[T] {
	t := NewUnhashed[T]()
	t.salt, t.layout = uint64(salt)<<32, LayoutOf[T]()
	return t
}

// NewUnhashed returns an empty table whose Hash is never taken, and whose records may therefore hold pointers.
func NewUnhashed[T comparable]() Table[T] {
	t := Table[T]{now: 1, identity: new(byte)}
	t.Grow(1)
	return t
}

// Len returns the number of rows in memory.
func (t *Table[T]) Len() uint32 { return uint32(len(t.Rows)) }

// Used returns the number of rows up to the last that is not zero, and at least 1.
func (t *Table[T]) Used() uint32 {
	var zero T
	n := t.Len()
	for n > 1 && t.Rows[n-1] == zero {
		n--
	}
	return n
}

// Grow brings the first n rows into memory. It may move Rows.
func (t *Table[T]) Grow(n uint32) {
	t.Rows, t.entries, t.hashes = Extend(t.Rows, n), Extend(t.entries, n), Extend(t.hashes, n)
}

// Extend returns s with at least n elements. New ones are zero, provided that its spare room is.
func Extend[T any](s []T, n uint32) []T {
	if int(n) <= len(s) {
		return s
	}
	return slices.Grow(s, int(n)-len(s))[:n]
}

// Edit returns row i for writing, until the next Save, Restore, Changed, Hash or Grow.
func (t *Table[T]) Edit(i uint32) *T {
	if t.entries[i].stamp != t.now {
		moveToFront(t.entries, i, t.now)
	}
	return &t.Rows[i]
}

func moveToFront(entries []entry, i uint32, now uint64) {
	e, head := &entries[i], &entries[0]
	if e.stamp != 0 {
		entries[e.older].newer, entries[e.newer].older = e.newer, e.older
	}
	*e = entry{stamp: now, older: head.older}
	entries[head.older].newer = i
	head.older = i
}

// mark returns a stamp that all earlier edits are at or before, and all later ones after.
func (t *Table[T]) mark() uint64 {
	t.now++
	return t.now - 1
}

// Save makes c equal to t.
func (t *Table[T]) Save(c *Copy[T]) {
	if cap(c.rows) < len(t.Rows) { // with the table's own spare room, so that the two grow together
		c.rows = append(make([]T, 0, cap(t.Rows)), c.rows...)
	}
	c.rows = Extend(c.rows, t.Len())
	if c.of == t.identity {
		for i := t.entries[0].older; t.entries[i].stamp > c.stamp; i = t.entries[i].older {
			c.rows[i] = t.Rows[i]
		}
	} else {
		clear(c.rows[copy(c.rows, t.Rows):])
		c.rows = c.rows[:len(t.Rows)]
	}
	c.of, c.stamp = t.identity, t.mark()
}

// Restore makes t equal to c, and appends the rows that differed to changed. It does not write to c.
func (t *Table[T]) Restore(c *Copy[T], changed []uint32) []uint32 {
	var zero T
	first := len(changed)
	saved := func(i uint32) *T {
		if int(i) < len(c.rows) {
			return &c.rows[i]
		}
		return &zero
	}
	if c.of == t.identity {
		for i := t.entries[0].older; t.entries[i].stamp > c.stamp; i = t.entries[i].older {
			if t.Rows[i] != *saved(i) {
				changed = append(changed, i)
			}
		}
	} else {
		t.Grow(uint32(len(c.rows)))
		for i := range t.Len() {
			if t.Rows[i] != *saved(i) {
				changed = append(changed, i)
			}
		}
	}
	for _, i := range changed[first:] {
		*t.Edit(i) = *saved(i)
	}
	return changed
}

// Cursor is a place in a Table's history. The zero value is before any.
type Cursor struct {
	of    *byte
	stamp uint64
}

// Changed appends, in no order, the rows that may have changed since c, and moves c to the present.
// If c is new or was last used with another table, that is every row but row 0.
func (t *Table[T]) Changed(c *Cursor, rows []uint32) []uint32 {
	if c.of == t.identity {
		for i := t.entries[0].older; t.entries[i].stamp > c.stamp; i = t.entries[i].older {
			rows = append(rows, i)
		}
	} else {
		for i := uint32(1); i < t.Len(); i++ {
			rows = append(rows, i)
		}
	}
	c.of, c.stamp = t.identity, t.mark()
	return rows
}

// Hash returns the sum of the hashes of the rows that are not zero, each seeded by its index.
func (t *Table[T]) Hash() uint64 {
	var zero T
	for i := t.entries[0].older; t.entries[i].stamp > t.hashedAt; i = t.entries[i].older {
		var hash uint64
		if row := &t.Rows[i]; *row != zero {
			hash = xxh3.HashSeed(t.layout.Bytes(row), (t.salt|uint64(i))*0x9e3779b97f4a7c15)
		}
		t.sum += hash - t.hashes[i]
		t.hashes[i] = hash
	}
	t.hashedAt = t.mark()
	return t.sum
}
