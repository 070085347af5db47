package ir

import (
	"cmp"
	"slices"
	"strings"
)

// Batch is a type of scratch. Each lane has Words int32 words. Vector back ends keep words 2i and
// 2i+1 of a lane side by side in 64 bits, and store the two together.
type Batch struct {
	Name, Doc string
	Words     int
	Word      map[string]int // by field name
}

// usage says which kernels load and store a field: a letter for each kernel, so that it sorts.
type usage struct {
	name          string
	loads, stores string
}

// Arrange gives each field of b a word. Fields that the same kernels load lie together, so that a
// kernel reads few cache lines; only fields that the same kernels store share a pair.
func (b *Batch) Arrange(kernels []*Kernel) {
	fields := b.usages(kernels)
	slices.SortStableFunc(fields, func(x, y usage) int {
		return cmp.Or(strings.Compare(x.stores, y.stores), strings.Compare(x.loads, y.loads))
	})
	b.Word, b.Words = map[string]int{}, 0
	for i, f := range fields {
		if !strings.Contains(f.stores, "y") {
			Fail("%s: no kernel stores the field %q", b.Name, f.name)
		}
		if i > 0 && f.stores != fields[i-1].stores {
			b.Words += b.Words & 1
		}
		b.Word[f.name] = b.Words
		b.Words++
	}
	b.Words += b.Words & 1
}

func (b *Batch) usages(kernels []*Kernel) []usage {
	type access struct {
		kernel *Kernel
		op     Op
		name   string
	}
	var names []string
	made := map[access]bool{}
	for _, k := range kernels {
		for _, n := range k.Nodes {
			if n.Place.Param == nil || n.Place.Param.Batch != b {
				continue
			}
			name := n.Place.Field.Path
			made[access{k, n.Op, name}] = true
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	letter := map[bool]string{false: "n", true: "y"}
	fields := make([]usage, len(names))
	for i, name := range names {
		fields[i].name = name
		for _, k := range kernels {
			fields[i].loads += letter[made[access{k, Load, name}]]
			fields[i].stores += letter[made[access{k, Store, name}]]
		}
	}
	return fields
}
