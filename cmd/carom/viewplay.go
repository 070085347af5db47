package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/carom/carom/loop"
	"github.com/carom/carom/view"
	"github.com/carom/carom/world"
)

// seekSlice is how long a seek simulates before the page is shown its progress and heard again.
const seekSlice = 100 * time.Millisecond

// reel is a scene or a replay, at some tick.
type reel interface {
	Tick() uint64
	// seek goes towards a tick, and may stop short once a deadline has passed.
	seek(tick uint64, deadline time.Time) error
	show(s *view.Stream, length time.Duration)
	// inspect returns nil if the body is not there now.
	inspect(id world.BodyID) *inspection
	// contacts returns a world that has this tick's contacts.
	contacts() (*world.World, error)
}

// playback is what the controls show. Tabs share it, and a reload keeps it.
type playback struct {
	Tick     uint64       `json:"tick"`
	Playing  bool         `json:"playing"`
	Speed    float64      `json:"speed"`
	Contacts bool         `json:"contacts"`
	Selected world.BodyID `json:"selected"`
	Problem  string       `json:"problem"`
}

// projector plays one reel, or two in step, as the page asks.
type projector struct {
	programme
	playback
	reels    []reel
	pair     []*trackReel // the reels, if there are two
	target   uint64       // Tick differs only during a long seek
	autoplay bool
	clock    *loop.Loop
	server   *view.Server
}

func (p *projector) run(ctx context.Context, server *view.Server, c console) (err error) {
	if p.clock, err = loop.New(loop.Config{TickRate: p.TickRate}); err != nil {
		return err
	}
	p.server, p.Speed = server, 1
	p.clock.SetPaused(true)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ticks, now := make(chan loop.Tick), make(chan struct{})
	close(now)
	go p.clock.Run(ctx, func(t loop.Tick) error { //nolint:errcheck // it ends with ctx
		select {
		case ticks <- t:
		case <-ctx.Done():
		}
		return nil
	})

	p.advance(0)
	for err = server.Publish("programme", p.programme); err == nil; {
		if err = p.publish(); err != nil {
			break
		}
		var seeking <-chan struct{}
		if p.Tick != p.target && len(server.Messages()) == 0 { // Of a scrub's many seeks, only the last is worth doing.
			seeking = now
		}
		select {
		case <-ctx.Done():
			return nil
		case m := <-server.Messages():
			if err := p.obey(m); err != nil {
				c.say(err)
			}
		case <-seeking:
			p.advance(0)
		case t := <-ticks:
			if p.Playing && p.Tick == p.target && p.Tick < p.Last {
				p.target++
				p.advance(t.Length)
			}
		}
		p.Playing = p.Playing && min(p.Tick, p.target) < p.Last
		p.clock.SetPaused(!p.Playing)
	}
	return err
}

// advance moves the reels towards the target, and shows them.
func (p *projector) advance(length time.Duration) {
	deadline := time.Now().Add(seekSlice)
	p.Problem = ""
	for i, r := range p.reels {
		if err := r.seek(p.target, deadline); err != nil {
			p.Problem, p.Playing, p.Tick = fmt.Sprintf("%s: %v", p.Files[i], err), false, p.target
			return
		}
		r.show(p.server.Stream("ab"[i:i+1]), length)
	}
	p.Tick = p.reels[0].Tick()
}

func (p *projector) obey(m view.Message) error {
	switch m.Name {
	case "ready":
		p.Playing, p.autoplay = p.Playing || p.autoplay, false
	case "play":
		if err := m.Decode(&p.Playing); err != nil {
			return err
		}
		if p.autoplay = false; p.Playing && p.target == p.Last {
			p.target = p.First
		}
	case "seek":
		var tick uint64
		if err := m.Decode(&tick); err != nil {
			return err
		}
		p.target = min(max(tick, p.First), p.Last)
	case "step":
		var by int32
		if err := m.Decode(&by); err != nil {
			return err
		}
		p.Playing, p.target = false, uint64(min(max(int64(p.target)+int64(by), int64(p.First)), int64(p.Last)))
		if p.target == p.Tick+1 {
			p.advance(150 * time.Millisecond) // slowly, to show a bullet's way
		}
	case "speed":
		var speed float64
		if err := m.Decode(&speed); err != nil {
			return err
		}
		if err := p.clock.SetSpeed(speed); err != nil {
			return err
		}
		p.Speed = speed
	case "select":
		return m.Decode(&p.Selected)
	case "contacts":
		return m.Decode(&p.Contacts)
	default:
		return fmt.Errorf("the page sent the unknown message %q", m.Name)
	}
	return nil
}

func (p *projector) publish() error {
	if len(p.server.Messages()) > 0 {
		return nil // It would be out of date at once.
	}
	inspections := make([]*inspection, len(p.reels))
	var contacts contactList
	var apart []world.BodyID
	if p.Problem == "" {
		for i, r := range p.reels {
			inspections[i] = r.inspect(p.Selected)
		}
		if p.Contacts {
			contacts = listContacts(p.reels[0])
		}
		if p.pair != nil {
			apart = bodiesApart(p.pair[0].Watcher, p.pair[1].Watcher)
		}
	}
	return errors.Join(p.server.Publish("inspections", inspections), p.server.Publish("contacts", contacts),
		p.server.Publish("apart", apart), p.server.Publish("playback", p.playback))
}
