package solver

import (
	"math/bits"

	"github.com/carom/carom/internal/solver/record"
)

// Contacts of one colour share no movable body, so they can be solved side by side. One between movable
// bodies takes one of the two lowest free colours, by a hash: in a regular order a regular pile would lean.
// One with an immovable body takes the highest, and so has the last word. One that finds no colour
// is solved first, in a batch of its own.
const colours = 64

// plan is the order of work: batches of one-point and of larger contacts, each sorted by colour.
type plan struct {
	layout
	single []contactBatch1
	patch  []contactBatch4
}

// layout puts contacts, or joints, in the lanes of batches.
type layout struct {
	runs                    []run
	singleLanes, patchLanes []record.Lanes

	regular bool     // takes the lowest free colour, so that the strands of a net behave alike
	taken   []uint64 // the colours of each body's contacts; all zero between uses
	buckets []uint8  // for each contact, kinds times its colour counted from 1, plus its kind
}

// A contact's kind is 0 with one point, 1 with several, and 2 if it is also landing.
const kinds = 3

// run is the batches of one colour. The patches from landing on are landing.
type run struct{ single, singleEnd, patch, landing, patchEnd uint32 }

func (p *layout) arrange(contacts []Contact, bodies int) {
	var next [kinds * (colours + 1)]uint32
	p.colour(contacts, bodies, &next)

	// Turn each bucket's count into the position of its first lane.
	var batches [2]uint32
	p.runs = p.runs[:0]
	for kind := range kinds {
		next[kind] *= record.Width
	}
	for colour := range colours + 1 {
		from := batches
		for kind := range kinds {
			count, list := next[kinds*colour+kind], &batches[min(kind, 1)]
			next[kinds*colour+kind] = *list * record.Width
			*list += (count + record.Width - 1) / record.Width
		}
		if batches != from {
			p.runs = append(p.runs, run{from[0], batches[0], from[1], next[kinds*colour+2] / record.Width, batches[1]})
		}
	}
	p.singleLanes, p.patchLanes = resize(p.singleLanes, int(batches[0])), resize(p.patchLanes, int(batches[1]))
	clear(p.singleLanes)
	clear(p.patchLanes)

	lists := [kinds][]record.Lanes{p.singleLanes, p.patchLanes, p.patchLanes}
	for i, bucket := range p.buckets {
		at, c := next[bucket], &contacts[i]
		next[bucket]++
		if bucket < kinds {
			next[bucket] = at + record.Width
		}
		p.taken[c.A], p.taken[c.B] = 0, 0
		lanes, lane := &lists[bucket%kinds][at/record.Width], at%record.Width
		lanes.Manifold[lane], lanes.BodyA[lane], lanes.BodyB[lane], lanes.Count = c.Manifold, c.A, c.B, lane+1
		if c.reversed {
			lanes.BodyA[lane], lanes.BodyB[lane] = c.B, c.A
		}
	}
}

func (p *layout) colour(contacts []Contact, bodies int, counts *[kinds * (colours + 1)]uint32) {
	p.taken, p.buckets = resize(p.taken, bodies), resize(p.buckets, len(contacts))
	taken, scatter := p.taken, uint32(0x9e3779b1)
	if p.regular {
		scatter = 0
	}
	for i := range contacts {
		c := &contacts[i]
		free := ^(taken[c.A] | taken[c.B])
		var bit uint64
		if c.Anchored {
			bit = 1 << bits.Len64(free>>1) & free
		} else {
			free &= free - uint64(c.Manifold*scatter>>31)
			bit = free & -free
			taken[c.A] |= bit
		}
		taken[c.B] |= bit
		bucket := kinds * uint8(bits.Len64(bit))
		if c.Patch {
			bucket++
		}
		if c.Landing {
			bucket++
		}
		p.buckets[i] = bucket
		counts[bucket]++
	}
}
