package main

import (
	"errors"
	"fmt"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/cmd/ricochet/internal/table"
)

type verifyCommand struct {
	File string `arg:"" help:"A recorded match."`
}

type watchCommand struct {
	File string `arg:"" help:"A recorded match, from any version of the game."`
	pageFlags
}

// Run is called by kong.
func (v *verifyCommand) Run(c console) error {
	result, err := table.Verify(v.File)
	if err != nil {
		return err
	}
	if result.Unfinished {
		c.say(fmt.Sprintf("%s stops at tick %d, before the match's end", v.File, result.Ticks))
	}
	return c.print(result)
}

// Run is called by kong.
func (w *watchCommand) Run(c console) error {
	o, err := w.options(c)
	if err != nil {
		return err
	}
	r, err := table.Watch(w.File)
	if err != nil {
		return err
	}
	if !w.Headless {
		return w.show(c, o, nil, r)
	}
	if err = printEnd(c, r); err != nil {
		err = fmt.Errorf("%s: %w", w.File, err)
	}
	return errors.Join(err, r.Close())
}

// printEnd is watching without a page: how things stand at a recording's last tick.
func printEnd(c console, r *table.Recording) error {
	if err := r.SeekTick(r.LastTick()); err != nil {
		return err
	}
	s, err := r.Match()
	if err != nil {
		return err
	}
	broken := []int{}
	for i, piece := range s.Pieces {
		if piece.Gone && s.Map.Blocks[i].Code == arena.Breakable {
			broken = append(broken, i)
		}
	}
	return c.print(struct {
		Map        string            `json:"map"`
		Players    []string          `json:"players"`
		Ticks      uint32            `json:"ticks"`
		Turns      uint32            `json:"turns"`
		Broken     []int             `json:"broken"`
		Sides      [2]rules.Strength `json:"sides"`
		Winner     int32             `json:"winner"`
		Ending     rules.Ending      `json:"ending,omitempty"`
		Unfinished bool              `json:"unfinished,omitempty"`
	}{s.Map.Name, r.Header.Players, s.Tick, s.Turn, broken, [2]rules.Strength{s.Strength(0), s.Strength(1)}, s.Winner, s.Ending, s.Phase != rules.Over})
}
