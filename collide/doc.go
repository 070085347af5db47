// Package collide finds where shapes meet. It has stateless tests for pairs of shapes (contact
// manifolds, distances and sweeps) and a bounding-volume tree to find the pairs.
//
// A pair test works in the frame of one of its shapes, so moving both by the same amount changes no
// bit of the answer. Origins must lie within ±16,000 m and shapes be at most 10 km across. Results are
// right to about one raw unit, plus one for each kilometre that a turned pair spans. Nothing allocates.
package collide
