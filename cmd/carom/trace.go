package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/kong"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene"
)

const (
	traceLeg   = 1000 * fixed.One
	maxCasts   = 10_000_000 // in one repeat, since every hit is kept
	maxRepeats = 1_000_000
)

type traceCommand struct {
	Scene      string   `arg:"" help:"The scene file."`
	From       position `required:"" placeholder:"X,Y,Z" help:"Where the sphere starts."`
	Radius     fixed.Q  `required:"" placeholder:"R" help:"The sphere's radius; 0 sends rays."`
	Directions int64    `placeholder:"N" default:"360" help:"Evenly spaced horizontal directions (${default})."`
	Bounces    int64    `placeholder:"N" default:"50" help:"The most bounces in each direction (${default})."`
	Repeat     int64    `placeholder:"N" default:"1" help:"Do it all N times, and report the mean time."`
	Workers    int64    `placeholder:"N" default:"1" help:"Goroutines that share the directions."`
	JSON       bool     `name:"json" help:"Print the result, with every path, as one JSON object."`
}

// position is a point written X,Y,Z.
type position geom.Vec3

// Decode is called by kong. It takes the next word as it is, since one that starts with a minus is no flag here.
func (p *position) Decode(ctx *kong.DecodeContext) error {
	text := ctx.Scan.Pop().String()
	fields := strings.Split(text, ",")
	if len(fields) != 3 {
		return fmt.Errorf("expected X,Y,Z but got %q", text)
	}
	for i, part := range [...]*fixed.Q{&p.X, &p.Y, &p.Z} {
		if err := part.UnmarshalText([]byte(strings.TrimSpace(fields[i]))); err != nil {
			return err
		}
	}
	return body.CheckPosition(geom.Vec3(*p))
}

// Validate is called by kong.
func (t *traceCommand) Validate() error {
	if t.Radius < 0 || t.Radius > world.MaxQuerySize {
		return fmt.Errorf("--radius must be from 0 to %v, not %v", world.MaxQuerySize, t.Radius)
	}
	err := errors.Join(checkFlag("--directions", t.Directions, 1, maxCasts), checkFlag("--bounces", t.Bounces, 1, world.MaxBounces),
		checkFlag("--repeat", t.Repeat, 1, maxRepeats), checkFlag("--workers", t.Workers, 1, maxWorkers))
	if err != nil {
		return err
	}
	return checkFlag("--directions times --bounces", t.Directions*t.Bounces, 1, maxCasts)
}

// traceResult is what carom trace --json prints.
type traceResult struct {
	Casts   int64          `json:"casts"`
	Seconds float64        `json:"seconds"`
	Paths   [][][3]fixed.Q `json:"paths"`
}

// Run is called by kong.
func (t *traceCommand) Run(c console) error {
	s, err := scene.Load(t.Scene)
	if err != nil {
		return err
	}
	stage, err := s.Build()
	if err != nil {
		return fmt.Errorf("%s: %w", t.Scene, err)
	}
	result, err := t.traceAll(stage.World, c)
	if err != nil {
		return err
	}
	if t.JSON {
		return json.NewEncoder(c.out).Encode(result)
	}
	_, err = fmt.Fprintf(c.out, "%d casts in %.6f s\n", result.Casts, result.Seconds)
	return err
}

func (t *traceCommand) traceAll(w *world.World, c console) (traceResult, error) {
	bar := startProgress(c.messages, isTerminal(c.messages), "tracing", t.Repeat*t.Directions)
	defer bar.stop()
	result, failures := traceResult{Paths: make([][][3]fixed.Q, t.Directions)}, make([]error, t.Workers)
	var workers sync.WaitGroup
	start := time.Now()
	for i := range t.Workers {
		workers.Go(func() {
			failures[i] = t.traceShare(w, result.Paths, t.Directions*i/t.Workers, t.Directions*(i+1)/t.Workers, bar)
		})
	}
	workers.Wait()
	result.Seconds = time.Since(start).Seconds() / float64(t.Repeat)
	for _, path := range result.Paths {
		result.Casts += min(int64(len(path))+1, t.Bounces)
	}
	return result, errors.Join(failures...)
}

// traceShare fills in the paths from first up to end.
func (t *traceCommand) traceShare(w *world.World, paths [][][3]fixed.Q, first, end int64, bar *progress) (err error) {
	beam := world.Beam{From: geom.Vec3(t.From), Radius: t.Radius, Bounces: int(t.Bounces), Leg: traceLeg}
	var hits []world.Reflection
	for range t.Repeat {
		for i := first; i < end; i++ {
			beam.Direction = heading(i, t.Directions)
			if hits, err = w.Trace(beam, hits[:0]); err != nil {
				return err
			}
			if paths[i] == nil {
				paths[i] = make([][3]fixed.Q, len(hits))
			}
			for j := range hits {
				paths[i][j] = parts(hits[j].Centre)
			}
			bar.add(1)
		}
	}
	return nil
}

// heading returns [cos a, 0, sin a] for a = 2πi/n. Whole quarter turns are made exactly, so the axes are exact.
func heading(i, n int64) geom.Dir {
	sin, cos := fixed.SinCosWide(fixed.Wide(fixed.MulDiv(int64(fixed.WidePi), 4*i%n, 2*n)))
	for range 4 * i / n {
		sin, cos = cos, -sin
	}
	return geom.Dir{X: cos, Z: sin}
}
