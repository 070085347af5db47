package replay

import (
	"fmt"
	"iter"
)

// Describer is a state that can list itself, so that a desync or a diff is reported by name. It is optional.
type Describer interface {
	// Fields yields a unique name and an exact value for everything that the hash covers, the most
	// telling first. It is for reports, and need not be quick.
	Fields() iter.Seq2[string, string]
}

// Field is one named value of a state, such as Players[2].Health. The value is exact, and never empty.
type Field struct{ Name, Value string }

// List returns the fields of state, or nil if it is not a [Describer].
func List(state any) (fields []Field) {
	if d, ok := state.(Describer); ok {
		for name, value := range d.Fields() {
			fields = append(fields, Field{name, value})
		}
	}
	return fields
}

// Difference is a field whose values differ. A side that lacks the field has an empty value.
type Difference struct{ Name, A, B string }

// String gives the name and both values.
func (d Difference) String() string {
	show := func(value string) string {
		if value == "" {
			return "absent"
		}
		return value
	}
	return fmt.Sprintf("%s: %s against %s", d.Name, show(d.A), show(d.B))
}

// Compare returns the fields that differ between two listings, in the listings' order.
func Compare(a, b []Field) (differences []Difference) {
	inA, inB := positions(a), positions(b)
	next := 0 // of b: those before it that only b has are reported
	reportOnlyInB := func(end int) {
		for ; next < end; next++ {
			if _, shared := inA[b[next].Name]; !shared {
				differences = append(differences, Difference{Name: b[next].Name, B: b[next].Value})
			}
		}
	}
	for _, field := range a {
		other := ""
		if at, shared := inB[field.Name]; shared {
			reportOnlyInB(at)
			other = b[at].Value
		}
		if other != field.Value {
			differences = append(differences, Difference{field.Name, field.Value, other})
		}
	}
	reportOnlyInB(len(b))
	return differences
}

func positions(fields []Field) map[string]int {
	at := make(map[string]int, len(fields))
	for i, field := range fields {
		at[field.Name] = i
	}
	return at
}
