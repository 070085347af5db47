package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/pprof"
	"time"

	"github.com/carom/carom/replay"
	"github.com/carom/carom/world/scene"
)

const (
	maxWorkers  = 1024
	maxRollback = 1000
)

type runCommand struct {
	Scene      string `arg:"" help:"The scene file."`
	Ticks      *int64 `placeholder:"N" help:"Ticks to run, in place of the scene's own number."`
	Workers    int64  `placeholder:"N" default:"1" help:"Accepted from 1 to 1024; the engine uses one."`
	Kernel     string `placeholder:"KIND" default:"auto" enum:"auto,portable,avx2,avx512,neon" help:"One of ${enum}. All give the same bits."`
	Rollback   int64  `placeholder:"N" help:"On every tick, go back N ticks and check that they repeat."`
	Record     string `placeholder:"FILE" help:"Write a replay."`
	Hashes     bool   `help:"Print TICK HASH after each tick."`
	JSON       bool   `name:"json" help:"Print the result, with every body, as one JSON object."`
	CPUProfile string `name:"cpuprofile" hidden:"" placeholder:"FILE" help:"Write a CPU profile of the tick loop."`
}

// Validate is called by kong.
func (r *runCommand) Validate() error {
	if r.Ticks != nil {
		if err := checkFlag("--ticks", *r.Ticks, 0, scene.MaxTick); err != nil {
			return err
		}
	}
	return errors.Join(checkFlag("--workers", r.Workers, 1, maxWorkers), checkFlag("--rollback", r.Rollback, 0, maxRollback))
}

func checkFlag(name string, value, least, most int64) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %d to %d, not %d", name, least, most, value)
	}
	return nil
}

// Run is called by kong.
func (r *runCommand) Run(c console) error {
	s, err := scene.Load(r.Scene)
	if err != nil {
		return err
	}
	if r.Ticks != nil {
		s.Ticks = uint64(*r.Ticks)
	}
	stage, err := s.Build()
	if err != nil {
		return fmt.Errorf("%s: %w", r.Scene, err)
	}
	if err := stage.World.SetKernel(r.Kernel); err != nil {
		return fmt.Errorf("--kernel %s: %w", r.Kernel, err)
	}
	elapsed, err := r.simulate(&simulation{stage: stage}, s, c)
	if err != nil {
		return err
	}
	if r.JSON {
		return printJSON(c.out, stage, elapsed)
	}
	if r.Hashes { // leaves nothing but hashes on standard output
		return printSummary(c.messages, stage, elapsed)
	}
	return printSummary(c.out, stage, elapsed)
}

// simulate runs the scene as the flags ask, and returns the time that its ticks took.
func (r *runCommand) simulate(sim *simulation, s *scene.Scene, c console) (elapsed time.Duration, err error) {
	finish := func(closer func() error) {
		if closing := closer(); err == nil {
			err = closing
		}
	}
	timeline := s.Timeline()
	step := stepper(func(tick uint64) error {
		if err := sim.step(timeline.At(tick)); err != nil {
			return fmt.Errorf("%s: %w", r.Scene, err)
		}
		return nil
	})
	if r.Rollback > 0 {
		step = withRollback(sim, step, uint64(r.Rollback))
	}
	if r.Record != "" {
		file, err := r.create(r.Record)
		if err != nil {
			return 0, err
		}
		defer finish(file.Close)
		header := replay.Header{Game: sceneGame, TickRate: sim.stage.World.Settings().TickRate, Players: []string{"scene"}}
		recorder, err := replay.NewRecorder(file, header, sim)
		if err != nil {
			return 0, err
		}
		defer finish(recorder.Close)
		step = withRecording(recorder, step, timeline)
	}
	if r.CPUProfile != "" {
		file, err := r.create(r.CPUProfile)
		if err != nil {
			return 0, err
		}
		defer finish(file.Close)
		if err := pprof.StartCPUProfile(file); err != nil {
			return 0, err
		}
		defer pprof.StopCPUProfile()
	}

	var hashes io.Writer
	if r.Hashes {
		buffered := bufio.NewWriter(c.out)
		defer finish(buffered.Flush)
		hashes = buffered
	}
	// Hashes scrolling past are progress enough, and would break up the bar.
	bar := startProgress(c.messages, isTerminal(c.messages) && (!r.Hashes || !isTerminal(c.out)), "running", int64(s.Ticks))
	defer bar.stop()
	return tickLoop(sim, step, s.Ticks, hashes, bar)
}

// tickLoop returns the time that it took, less that of printing the hashes, which it does unless hashes is nil.
func tickLoop(sim replay.State, step stepper, ticks uint64, hashes io.Writer, bar *progress) (time.Duration, error) {
	var printing time.Duration
	start := time.Now()
	for tick := uint64(1); tick <= ticks; tick++ {
		if err := step(tick); err != nil {
			return 0, err
		}
		bar.add(1)
		if hashes != nil {
			hash, paused := sim.Hash(), time.Now()
			if _, err := fmt.Fprintf(hashes, "%d %016x\n", tick, hash); err != nil {
				return 0, err
			}
			printing += time.Since(paused)
		}
	}
	return time.Since(start) - printing, nil
}

func withRecording(recorder *replay.Recorder, step stepper, timeline scene.Timeline) stepper {
	players := make([][]byte, 1)
	return func(tick uint64) error {
		if err := step(tick); err != nil {
			return err
		}
		players[0] = scene.AppendInputs(players[0][:0], timeline.At(tick))
		return recorder.Record(players)
	}
}

// create opens an output file, unless that would destroy the scene.
func (r *runCommand) create(path string) (*os.File, error) {
	source, sourceErr := os.Stat(r.Scene)
	target, targetErr := os.Stat(path)
	if sourceErr == nil && targetErr == nil && os.SameFile(source, target) {
		return nil, fmt.Errorf("%s is the scene file; write to another", path)
	}
	return os.Create(path)
}
