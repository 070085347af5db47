// Package netsim makes networks worse on purpose. A [Link] describes lag, jitter, loss, duplicates and reordering.
// [Condition] applies one to a real socket, and a [Network] connects sessions through them on virtual time,
// so that a test can play an hour's match in a moment, the same way every time.
package netsim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// Link describes what happens to packets in each direction. The zero Link is perfect.
type Link struct {
	Lag       time.Duration // one way: the round trip is twice this
	Jitter    time.Duration // a packet takes up to this much more or less
	Loss      float64       // the share of packets that never arrive
	Duplicate float64       // the share that arrive twice
	Reorder   float64       // the share that are held back for up to 50 ms, so that others overtake them
}

// Check returns an error that names a field outside its range.
func (l Link) Check() error {
	const longest = 10 * time.Second
	if min(l.Lag, l.Jitter) < 0 || max(l.Lag, l.Jitter) > longest {
		return fmt.Errorf("the link's lag is %v and its jitter %v: each must be from 0 to %v", l.Lag, l.Jitter, longest)
	}
	for i, share := range []float64{l.Loss, l.Duplicate, l.Reorder} {
		if !(share >= 0 && share <= 1) {
			return fmt.Errorf("the link's %s is %v, outside 0 to 1", []string{"loss", "duplication", "reordering"}[i], share)
		}
	}
	return nil
}

// transit draws the time that one packet takes.
func (l Link) transit(random *rand.Rand) time.Duration {
	d := l.Lag - l.Jitter + time.Duration(random.Int64N(int64(2*l.Jitter)+1))
	if random.Float64() < l.Reorder {
		d += time.Duration(random.Int64N(int64(50 * time.Millisecond)))
	}
	return max(d, 0)
}

// flight holds packets in order of arrival.
type flight[T any] []flying[T]

type flying[T any] struct {
	due    time.Time
	packet T
}

// A flight drops what it has no room for, as a router does.
const flightRoom = 8192

// launch sends a packet over a link.
func (f *flight[T]) launch(packet T, now time.Time, l Link, random *rand.Rand) {
	if random.Float64() < l.Loss || len(*f) >= flightRoom {
		return
	}
	f.insert(packet, now.Add(l.transit(random)))
	if random.Float64() < l.Duplicate {
		f.insert(packet, now.Add(l.transit(random)))
	}
}

func (f *flight[T]) insert(packet T, due time.Time) {
	at := sort.Search(len(*f), func(i int) bool { return (*f)[i].due.After(due) })
	*f = slices.Insert(*f, at, flying[T]{due, packet})
}

// land removes a packet that has arrived.
func (f *flight[T]) land(now time.Time) (packet T, ok bool) {
	if len(*f) == 0 || (*f)[0].due.After(now) {
		return packet, false
	}
	packet = (*f)[0].packet
	*f = slices.Delete(*f, 0, 1)
	return packet, true
}
