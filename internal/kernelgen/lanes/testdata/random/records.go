// Package random makes seeded random kernels, and works out what they should do without the generator.
package random

import "github.com/carom/carom/fixed"

// Lanes has two index arrays for each kind of record.
type Lanes struct {
	First  [8]uint32
	Count  uint32
	Second [8]uint32
}

// Mixed has wide fields on and off multiples of 16, runs of narrow ones, and padding.
type Mixed struct {
	Head   int32
	Wide   [3]int64
	Points [3]struct {
		X, Y fixed.Q
		Tag  uint32
	}
	Gap  int32
	Last [2]uint64
	Tail [4]int32
}

// Odd is not a multiple of 8 bytes.
type Odd struct{ Words [7]int32 }

// Pair, Long and Word are too short for a 16-byte read.
type (
	Pair struct{ A, B int32 }
	Long struct{ A int64 }
	Word struct{ A fixed.Q }
)

// Copy receives every field of a batch, which is otherwise opaque.
type Copy struct{ Words [BatchFields]int32 }

// Uniforms is the same in every lane.
type Uniforms struct {
	Words [3]int32
	Wide  int64
}

// BatchFields is odd, so that some pair is half empty.
const BatchFields = 13

// Memory is what kernels work on, besides their batches.
type Memory struct {
	Lanes    []Lanes
	Mixed    []Mixed
	Odd      []Odd
	Pairs    []Pair
	Longs    []Long
	Words    []Word
	Copies   []Copy
	Uniforms *Uniforms
}
