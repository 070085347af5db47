package world

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// impact is a coming meeting of a bullet or core with a target. It lapses if either starts a new leg first.
type impact struct {
	time                 fixed.Unit
	sphere, target       uint32 // shapes
	sphereLeg, targetLeg uint32
	normal               geom.Dir // out of the target
	depth                fixed.Q  // of any overlap
	alone                bool     // the target is known to be the only static surface that is touched
}

func (a *impact) before(b *impact) bool {
	if a.time != b.time {
		return a.time < b.time
	}
	return a.sphere < b.sphere || a.sphere == b.sphere && a.target < b.target
}

// impactQueue is a binary heap. container/heap would allocate for each element.
type impactQueue []impact

func (q *impactQueue) push(next impact) {
	*q = append(*q, next)
	heap, at := *q, len(*q)-1
	for ; at > 0 && next.before(&heap[(at-1)/2]); at = (at - 1) / 2 {
		heap[at] = heap[(at-1)/2]
	}
	heap[at] = next
}

func (q *impactQueue) pop() impact {
	heap := *q
	first, last := heap[0], len(heap)-1
	at := 0
	for child := 1; child < last; child = 2*at + 1 {
		if child+1 < last && heap[child+1].before(&heap[child]) {
			child++
		}
		if !heap[child].before(&heap[last]) {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at], *q = heap[last], heap[:last]
	return first
}
