// Package bitset is a set of small integers that lists its members in order, in time that follows their number.
package bitset

import "math/bits"

// Set is empty when zero.
type Set struct {
	words   []uint64
	summary []uint64 // a bit for each word that is not zero
}

// Put adds or removes i. Either makes room for i, so that it allocates nothing later.
func (s *Set) Put(i uint32, member bool) {
	for int(i>>6) >= len(s.words) {
		if len(s.words)%64 == 0 {
			s.summary = append(s.summary, 0)
		}
		s.words = append(s.words, 0)
	}
	word := &s.words[i>>6]
	if member {
		*word |= 1 << (i & 63)
		s.summary[i>>12] |= 1 << (i >> 6 & 63)
	} else if *word &^= 1 << (i & 63); *word == 0 {
		s.summary[i>>12] &^= 1 << (i >> 6 & 63)
	}
}

// Has reports whether i is a member.
func (s *Set) Has(i uint32) bool { return int(i>>6) < len(s.words) && s.words[i>>6]>>(i&63)&1 == 1 }

// First returns the least member, if there is one.
func (s *Set) First() (uint32, bool) {
	for i := range s.Members {
		return i, true
	}
	return 0, false
}

// Members yields the members in increasing order.
func (s *Set) Members(yield func(uint32) bool) {
	for i, used := range s.summary {
		for ; used != 0; used &= used - 1 {
			word := i<<6 + bits.TrailingZeros64(used)
			for rest := s.words[word]; rest != 0; rest &= rest - 1 {
				if !yield(uint32(word<<6 + bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}

// AppendTo appends the members in increasing order.
func (s *Set) AppendTo(list []uint32) []uint32 {
	for i := range s.Members {
		list = append(list, i)
	}
	return list
}
