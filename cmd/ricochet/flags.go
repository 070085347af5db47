package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/bot"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/cmd/ricochet/internal/table"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
)

// pageFlags are those of every command that can show the page, whose menu leads to the others.
type pageFlags struct {
	Headless  bool   `help:"Show no page."`
	NoBrowser bool   `help:"Print the page's address, and leave opening it to you."`
	Name      string `help:"Your name, as the other player sees it."`
	Listen    string `default:":0" placeholder:"ADDR" help:"Where to host, from the menu too. The default is a free UDP port on every interface; 127.0.0.1:0 is this machine alone."`
	Data      string `env:"RICOCHET_DATA" placeholder:"FOLDER" help:"Where maps, recordings and seat tokens are kept. The default is ricochet in your configuration folder."`
	Speed     int    `default:"1" placeholder:"N" help:"Run at N times real time, up to 100. A host decides for its guests."`

	mapFile string // from --map, for the editor
}

type seatFlags struct {
	pageFlags
	Record   string        `placeholder:"FILE" help:"Record here, and not in the data folder."`
	Bot      bool          `help:"The computer plays your side."`
	BotLevel bot.Level     `default:"hard" placeholder:"LEVEL" help:"How well it does so: easy, normal or hard (the default)."`
	Lag      time.Duration `placeholder:"80ms" help:"Add this much lag each way."`
	Loss     float64       `placeholder:"0.1" help:"Lose this share of packets each way."`
}

type matchFlags struct {
	seatFlags
	Map  string  `placeholder:"FILE" help:"A map file, or courtyard (the default), prism or foundry."`
	Seed *uint64 `placeholder:"N" help:"Decides who goes first (red if it is even), and the computer's choices."`
}

func (f *pageFlags) options(c console) (table.Options, error) {
	o := table.Options{Folder: table.Folder(f.Data), Name: f.Name, Listen: f.Listen, Speed: f.Speed, Once: f.Headless, Log: c.messages}
	if f.Speed < 1 || f.Speed > lockstep.MaxSpeed {
		return o, fmt.Errorf("--speed: %d is outside the range from 1 to %d", f.Speed, lockstep.MaxSpeed)
	}
	if f.Data == "" {
		home, err := os.UserConfigDir()
		if err != nil {
			return o, fmt.Errorf("%w: name a data folder with --data", err)
		}
		o.Folder = table.Folder(filepath.Join(home, "ricochet"))
	}
	return o, nil
}

func (f *seatFlags) options(c console) (table.Options, error) {
	o, err := f.pageFlags.options(c)
	if o.Record, o.Link = f.Record, (netsim.Link{Lag: f.Lag, Loss: f.Loss}); f.Bot {
		o.Bot = f.BotLevel
	}
	return o, err
}

func (f *matchFlags) options(c console) (table.Options, error) {
	o, err := f.seatFlags.options(c)
	if o.Seed = uint64(rand.Uint32()) * 2; f.Seed != nil { // Unless told otherwise, the player goes first.
		o.Seed = *f.Seed
	}
	if err != nil || f.Map == "" {
		return o, err
	}
	m, err := arena.Load(f.Map)
	if err != nil {
		return o, err
	}
	if err := rules.Check(&m); err != nil {
		return o, fmt.Errorf("%s: %w", f.Map, err)
	}
	o.Map, f.mapFile = &m, f.Map
	return o, nil
}
