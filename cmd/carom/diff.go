package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/carom/carom/game"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world/scene"
)

// shownFields keeps a report short: one difference soon spreads to thousands of fields.
const shownFields = 10

type diffCommand struct {
	A   string `arg:"" help:"A replay of any game."`
	B   string `arg:"" help:"The replay to compare it with."`
	All bool   `help:"List every field that differs, not just the first ten."`
}

// Run is called by kong.
func (d *diffCommand) Run(c console) error {
	var files [2]*replay.File
	for i, path := range [...]string{d.A, d.B} {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // only read
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if files[i], err = replay.Open(file, info.Size()); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	sim := new(simulation)
	report, err := game.Diff(files[0], files[1], sceneGame, sim)
	if err != nil {
		return err
	}
	if report.Source == game.FromSimulation {
		nameBodies(report.Fields, sim.stage)
	}
	var text strings.Builder
	for _, difference := range replay.Compare(gameFields(files[0]), gameFields(files[1])) {
		fmt.Fprintf(&text, "note: %v\n", difference)
	}
	d.describe(&text, &report, files)
	if _, err := io.WriteString(c.out, text.String()); err != nil {
		return err
	}
	if report.HashA != report.HashB || report.Inputs != nil {
		return checkFailed
	}
	return nil
}

// nameBodies adds the names that a scene gives its bodies.
func nameBodies(fields []replay.Difference, stage *scene.Stage) {
	names := map[uint64]string{}
	for _, member := range stage.Members() {
		names[uint64(member.ID>>32)] = member.Name
	}
	for i := range fields {
		var number uint64
		if _, err := fmt.Sscanf(fields[i].Name, "body %d", &number); err == nil && names[number] != "" {
			fields[i].Name += fmt.Sprintf(" of %q", names[number])
		}
	}
}

func gameFields(f *replay.File) []replay.Field {
	g := f.Header().Game
	return []replay.Field{
		{Name: "game", Value: fmt.Sprintf("%q", g.Name)}, {Name: "game version", Value: fmt.Sprintf("%q", g.Version)},
		{Name: "game content", Value: fmt.Sprintf("%q", g.Content)}, {Name: "simulation revision", Value: fmt.Sprint(g.Revision)},
	}
}

func (d *diffCommand) describe(text *strings.Builder, r *game.Report, files [2]*replay.File) {
	if r.HashA == r.HashB {
		fmt.Fprintf(text, "the states agree from tick %d to tick %d\n", r.First, r.Last)
		for i, path := range [...]string{d.A, d.B} {
			if first, last := files[i].Header().StartTick, files[i].LastTick(); first != r.First || last != r.Last {
				fmt.Fprintf(text, "note: %s runs from tick %d to tick %d\n", path, first, last)
			}
		}
	} else {
		fmt.Fprintf(text, "tick %d differs: hash %016x against %016x\n", r.Tick, r.HashA, r.HashB)
		switch {
		case r.Fields == nil:
			text.WriteString("nothing that the files store shows which field differs\n")
		case r.FieldTick != r.Tick:
			fmt.Fprintf(text, "the difference first shows at tick %d, in the %s:\n", r.FieldTick, r.Source)
		}
		d.list(text, r.Fields)
	}
	if r.Inputs != nil {
		fmt.Fprintf(text, "the inputs first differ at tick %d:\n", r.InputTick)
		d.list(text, r.Inputs)
	}
}

func (d *diffCommand) list(text *strings.Builder, differences []replay.Difference) {
	for i, difference := range differences {
		if i == shownFields && !d.All {
			fmt.Fprintf(text, "  and %d more (see --all)\n", len(differences)-i)
			return
		}
		fmt.Fprintf(text, "  %v\n", difference)
	}
}
