package world

import (
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
)

type sweeper struct{}

func (w *World) sweep()                                        {}
func (w *World) senseVisits()                                  {}
func (w *World) removeSpent()                                  {}
func (w *World) noteArrival(uint32)                            {}
func (w *World) chooseFlight(uint32) bool                      { return false }
func (w *World) smoothSeams(*collide.Manifold, uint32, uint32) {}
func needsWatching(a, b *shapeRecord, s, slack fixed.Q) bool   { return false }
