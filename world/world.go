// Package world is carom's simulation. A [World] holds rigid bodies and steps them one tick at a time,
// to the same bits on every CPU. It can be hashed, saved and restored at a cost that follows what moved,
// and encoded whole.
//
// Methods that only read a World may be called from many goroutines at once between steps.
// The rest, Hash and Save among them, need the World to themselves.
package world

import (
	"cmp"
	"fmt"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/backend"
	"github.com/carom/carom/internal/solver"
)

// Revision names the simulation's behaviour. Programs with the same revision compute the same hashes.
const Revision = 1

// Limits of a world.
const (
	MinTickRate = 20
	MaxTickRate = 240
	MaxSubsteps = 64
	MaxGravity  = 1000 * fixed.One
	MaxShapes   = 1 << 20 // on all bodies together
)

// Settings describes a new world. The zero value has 60 ticks a second, 4 substeps, sleep, and no gravity.
type Settings struct {
	TickRate int       // ticks a second; zero means 60
	Substeps int       // solver substeps a tick; zero means 4
	Gravity  geom.Vec3 // m/s²
	NoSleep  bool      // keeps resting bodies awake
}

// EarthGravity is 9.81 m/s², downwards.
func EarthGravity() geom.Vec3 { return geom.Vec3{Y: -fixed.Ratio(981, 100)} }

// World is a simulation. Make one with New or Decode.
type World struct {
	state
	index
	tick
	events
	solver solver.Solver
}

// New returns an empty world, or an error naming the setting that is out of range.
func New(s Settings) (*World, error) {
	s.TickRate, s.Substeps = cmp.Or(s.TickRate, 60), cmp.Or(s.Substeps, 4)
	if s.TickRate < MinTickRate || s.TickRate > MaxTickRate {
		return nil, fmt.Errorf("tickRate: %d is outside the range from %d to %d", s.TickRate, MinTickRate, MaxTickRate)
	}
	if s.Substeps < 1 || s.Substeps > MaxSubsteps {
		return nil, fmt.Errorf("substeps: %d is outside the range from 1 to %d", s.Substeps, MaxSubsteps)
	}
	if err := checkGravity(s.Gravity); err != nil {
		return nil, err
	}
	w := &World{state: newState()}
	w.solver.Kernel = backend.Best()
	w.headers.Grow(2)
	*w.editHeader() = header{
		Gravity: s.Gravity, TickRate: int32(s.TickRate), Substeps: int32(s.Substeps), NoSleep: flag(s.NoSleep, 1),
	}
	w.configure()
	w.growIndex()
	return w, nil
}

func checkGravity(g geom.Vec3) error {
	if g.Length() > MaxGravity {
		return fmt.Errorf("gravity: %v m/s² is above the limit of %v", g.Length(), MaxGravity)
	}
	return nil
}

// Settings returns the world's settings, with the defaults filled in.
func (w *World) Settings() Settings {
	h := w.header()
	return Settings{TickRate: int(h.TickRate), Substeps: int(h.Substeps), Gravity: h.Gravity, NoSleep: h.NoSleep != 0}
}

// Tick returns the number of steps taken.
func (w *World) Tick() uint64 { return w.header().Tick }

// SetGravity changes gravity and wakes every dynamic body.
func (w *World) SetGravity(g geom.Vec3) error {
	if err := checkGravity(g); err != nil || g == w.header().Gravity {
		return err
	}
	w.editHeader().Gravity = g
	w.configure()
	for slot := range w.bodies.Len() {
		w.disturb(slot)
	}
	return nil
}

// Kernel names the code that runs the hot loops: "portable", "avx2" or "avx512". It changes speed and nothing else.
func (w *World) Kernel() string { return w.solver.Kernel.String() }

// Kernels lists the kernels that this CPU can run, slowest first.
func Kernels() (names []string) {
	for _, kind := range backend.Available() {
		names = append(names, kind.String())
	}
	return names
}

// SetKernel chooses a kernel by name. "auto", the default, is the fastest that this CPU can run.
func (w *World) SetKernel(name string) error {
	kind, err := backend.Parse(name)
	if err != nil {
		return err
	}
	if !backend.Supported(kind) {
		return fmt.Errorf("kernel: this CPU or build cannot run %v, only %v", kind, backend.Available())
	}
	w.solver.Kernel = kind
	return nil
}
