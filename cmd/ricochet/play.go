package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/carom/carom/cmd/ricochet/internal/bot"
	"github.com/carom/carom/cmd/ricochet/internal/table"
)

type playCommand struct {
	matchFlags
	Level bot.Level `default:"normal" placeholder:"LEVEL" help:"The opponent's level: easy, normal (the default) or hard."`
}

type hostCommand struct{ matchFlags }

type joinCommand struct {
	Code string `arg:"" help:"The host's join code."`
	seatFlags
	Spectate bool `help:"Watch, and take no seat."`
}

// Run is called by kong.
func (p *playCommand) Run(c console) error {
	o, err := p.options(c)
	if err != nil {
		return err
	}
	o.Opponent = p.Level
	t, err := table.Play(o)
	if err != nil {
		return err
	}
	return p.sit(c, o, t)
}

// Run is called by kong.
func (h *hostCommand) Run(c console) error {
	o, err := h.options(c)
	if err != nil {
		return err
	}
	t, err := table.Host(o)
	if err != nil {
		return err
	}
	fmt.Fprintln(c.out, "join code:", t.Status().Code)
	return h.sit(c, o, t)
}

// Run is called by kong.
func (j *joinCommand) Run(c console) error {
	if j.Spectate && j.Bot {
		return errors.New("--bot needs a seat, and --spectate takes none")
	}
	o, err := j.options(c)
	if err != nil {
		return err
	}
	o.Spectate = j.Spectate
	t, err := table.Join(c.ctx, j.Code, o)
	if err != nil {
		return err
	}
	return j.sit(c, o, t)
}

// sit drives a table until it ends, and closes it.
func (f *pageFlags) sit(c console, o table.Options, t *table.Table) error {
	if !f.Headless {
		return f.show(c, o, t, nil)
	}
	if o.Bot == 0 && !o.Spectate {
		c.say("with no page and no --bot, each of your turns will run out of time")
	}
	err := playHeadless(c, t)
	return errors.Join(err, t.Close())
}

func playHeadless(c console, t *table.Table) error {
	unfinished := errors.New("the match was over before this player saw it end")
	for going := true; going; time.Sleep(max(t.TickLength()/4, time.Millisecond)) {
		if c.ctx.Err() != nil {
			return errors.New("interrupted")
		}
		going = t.Update()
		for _, result := range t.Results() {
			if unfinished = c.print(result); unfinished != nil {
				return unfinished
			}
		}
	}
	return cmp.Or(t.Err(), unfinished)
}
