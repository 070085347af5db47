// Package page is Ricochet in the browser: the menu, a match, the editor and a recording. The page in web only draws
// and sends what the player does. All that matters is kept here, so a reload or a second tab loses nothing.
//
// web/types.js gives the values that are published, and messages.go those that are obeyed.
package page

import (
	"context"
	"embed"
	"errors"
	"io"
	"io/fs"
	"time"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/cmd/ricochet/internal/table"
	"github.com/carom/carom/view"
)

//go:embed web
var web embed.FS

const tickLength = time.Second / rules.TickRate

// Config is what the command line decides.
type Config struct {
	Options   table.Options    // the menu opens tables with copies of these
	Table     *table.Table     // if set, it is shown first
	Recording *table.Recording // likewise
	MapFile   string           // the one map outside Options.Folder that the page may load and save

	NoBrowser bool
	Address   io.Writer                // gets the line "page: URL"
	OnResult  func(table.Result) error // called as each match ends
}

// activity is what fills the window: a match, a recording, the editor, or a map behind the menu.
type activity interface {
	// update does what is due, shows it if it has changed or if asked to, and says how long it may be left.
	update(a *app, show bool) time.Duration
	// leave ends it for another.
	leave() error
}

// app belongs to the goroutine of Run.
type app struct {
	Config
	ctx    context.Context
	server *view.Server
	stream *view.Stream
	join   func(context.Context, string, table.Options) (*table.Table, error)

	screen  screen
	now     activity
	bench   *bench   // outlasts its time on the screen
	attempt *attempt // to join a match
	seen    bool     // a page has drawn, so the computer may start
	failure error    // ends Run
}

type screen struct {
	Name    string `json:"name"`   // title, match, recording or editor
	Serial  int    `json:"serial"` // rises with each activity
	Menu    bool   `json:"menu"`   // it is open
	Joining bool   `json:"joining"`
	Drafted bool   `json:"drafted"` // the editor holds a map
	Choice  choice `json:"choice"`
}

// Run serves the page until ctx ends. It closes the Table or Recording.
func Run(ctx context.Context, c Config) error {
	a, err := start(ctx, c)
	if err != nil {
		return err
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for show := true; a.failure == nil && ctx.Err() == nil; {
		timer.Reset(a.update(show))
		select {
		case <-ctx.Done():
		case <-timer.C:
			show = false
		case m := <-a.server.Messages():
			a.report(a.obey(m))
			show = true
		}
	}
	return errors.Join(a.failure, a.close())
}

func start(ctx context.Context, c Config) (*app, error) {
	a := &app{Config: c, ctx: ctx, join: table.Join, now: new(title), screen: screen{Name: "title", Menu: true, Choice: firstChoice(&c)}}
	if c.Table != nil {
		a.enter("match", &match{table: c.Table})
		a.Options.Record = "" // A later table would write over it.
	} else if c.Recording != nil {
		a.enter("recording", newCinema(c.Recording))
	}
	files, _ := fs.Sub(web, "web") // The name is valid.
	var err error
	if a.server, err = view.Serve(view.Config{Files: files, Log: c.Address, NoBrowser: c.NoBrowser}); err != nil {
		return nil, errors.Join(err, a.now.leave())
	}
	a.stream = a.server.Stream("arena")
	a.publish("rules", constants())
	a.publishLibrary()
	return a, nil
}

func constants() any {
	health := map[arena.Code]int32{}
	for code := arena.Solid; code <= arena.BlueCore; code++ {
		health[code] = rules.FullHealth(code)
	}
	return map[string]any{
		"tickRate": rules.TickRate, "turnTicks": rules.TurnTicks, "maxTurns": rules.MaxTurns, "walkRange": rules.WalkRange,
		"minPower": rules.MinPower, "maxPower": rules.MaxPower, "ballRadius": rules.BallRadius, "health": health,
	}
}

func (a *app) update(show bool) time.Duration {
	if show = a.finishJoining() || show; show {
		a.screen.Joining, a.screen.Drafted = a.attempt != nil, a.bench != nil
		a.publish("screen", a.screen)
	}
	return a.now.update(a, show)
}

// enter leaves the present activity for another.
func (a *app) enter(name string, next activity) {
	a.stopJoining()
	a.report(a.now.leave())
	a.now, a.screen.Name, a.screen.Menu = next, name, name == "title"
	a.screen.Serial++
}

// close keeps a seat for rejoining, where leaving would resign it, and keeps unsaved work.
func (a *app) close() error {
	a.stopJoining()
	end := a.now.leave
	if m, ok := a.now.(*match); ok {
		end = m.table.Close
	}
	return errors.Join(end(), a.rescueDraft(), a.server.Close())
}

func (a *app) publish(name string, value any) {
	a.failure = errors.Join(a.failure, a.server.Publish(name, value))
}

func (a *app) emit(name string, value any) {
	a.failure = errors.Join(a.failure, a.server.Emit(name, value))
}

// report shows the player any error.
func (a *app) report(err error) {
	if err != nil {
		a.emit("problem", err.Error())
	}
}

// publishMap gives the map with its activity's serial, since the page may hear of the two in either order.
func (a *app) publishMap(m *arena.Map) {
	a.publish("map", struct {
		Serial int `json:"serial"`
		*arena.Map
	}{a.screen.Serial, m})
}

// showStill shows a map as it stands before play.
func (a *app) showStill(m *arena.Map) error {
	w, err := rules.Build(m)
	if err == nil {
		a.publishMap(m)
		a.stream.ShowWorld(w, 0)
	}
	return err
}
