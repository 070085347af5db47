package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/carom/carom/game"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/view"
)

//go:embed viewpage
var viewPage embed.FS

type viewCommand struct {
	File      string `arg:"" help:"A scene, or a replay of any game."`
	Other     string `arg:"" optional:"" help:"A second replay, to show against the first from where they differ."`
	Paused    bool   `help:"Do not start playing."`
	Port      uint16 `placeholder:"N" help:"The port on 127.0.0.1; by default any free one."`
	NoBrowser bool   `help:"Print the page's address without opening it."`
}

// programme is what the page is told once.
type programme struct {
	Files    []string `json:"files"`
	About    string   `json:"about"`
	First    uint64   `json:"first"`
	Last     uint64   `json:"last"`
	TickRate int      `json:"tickRate"`
	Report   string   `json:"report"`  // what carom diff says of two replays
	Parting  *uint64  `json:"parting"` // the first tick at which they differ
}

// Run is called by kong.
func (v *viewCommand) Run(c console) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return v.serve(ctx, c)
}

func (v *viewCommand) serve(ctx context.Context, c console) error {
	p := &projector{programme: programme{Files: []string{filepath.Base(v.File)}}, autoplay: !v.Paused && v.Other == ""}
	var tracks []*trackReel
	for _, path := range []string{v.File, v.Other} {
		if path == "" && tracks != nil {
			break
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // only read
		track, err := openTrack(file)
		switch {
		case errors.Is(err, replay.ErrNotReplay) && v.Other == "":
			if err := p.loadScene(path); err != nil {
				return err
			}
			return v.project(ctx, p, c)
		case errors.Is(err, replay.ErrNotReplay):
			return fmt.Errorf("%s: %w: to compare scenes, record each with carom run --record", path, err)
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		}
		tracks = append(tracks, track)
	}
	if err := v.loadTracks(p, tracks); err != nil {
		return err
	}
	return v.project(ctx, p, c)
}

func (v *viewCommand) loadTracks(p *projector, tracks []*trackReel) error {
	header := tracks[0].file.Header()
	p.About, p.TickRate = "replay of "+header.Game.Name, header.TickRate
	p.Last = replay.MaxTick
	for _, track := range tracks {
		p.reels = append(p.reels, track)
		p.First, p.Last = max(p.First, track.Tick()), min(p.Last, track.LastTick())
		if track.file.Cut() {
			p.About += ", cut short"
		}
	}
	if p.target = p.First; len(tracks) == 1 {
		return nil
	}
	sim, files := new(simulation), [2]*replay.File{tracks[0].file, tracks[1].file}
	report, err := game.Diff(files[0], files[1], sceneGame, sim)
	if err != nil {
		return err
	}
	if p.First > p.Last {
		return errors.New("the replays' tracks have no tick in common")
	}
	if report.Source == game.FromSimulation {
		nameBodies(report.Fields, sim.stage)
	}
	var text strings.Builder
	(&diffCommand{A: v.File, B: v.Other}).describe(&text, &report, files)
	p.Report, p.Files = strings.ReplaceAll(text.String(), "(see --all)", "(see carom diff --all)"), []string{v.File, v.Other}
	if a, b := filepath.Base(v.File), filepath.Base(v.Other); a != b {
		p.Files = []string{a, b}
	}
	if report.HashA != report.HashB {
		p.Parting, p.target = &report.Tick, min(max(report.Tick, p.First), p.Last)
	}
	p.pair = tracks
	return nil
}

func (v *viewCommand) project(ctx context.Context, p *projector, c console) error {
	files, err := fs.Sub(viewPage, "viewpage")
	if err != nil {
		return err
	}
	server, err := view.Serve(view.Config{Files: files, Port: v.Port, Log: c.out, NoBrowser: v.NoBrowser})
	if err != nil {
		return err
	}
	c.say("press Ctrl+C to stop")
	return errors.Join(p.run(ctx, server, c), server.Close())
}
