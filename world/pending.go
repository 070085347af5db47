package world

func (w *World) senseVisits()       {}
func (w *World) noteArrival(uint32) {}
