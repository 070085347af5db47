// Traffic simulates 10,000 vehicles at 60 ticks a second, and draws them in the terminal at another rate.
// It ends with a report of tick jitter and allocations.
//
//	go run ./examples/traffic
//	go run ./examples/traffic -headless -seconds 5
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/loop"
)

var errQuit = errors.New("quit")

const hangUp = syscall.Signal(1) // SIGHUP, which has no name on wasm

type app struct {
	ticks, frames *loop.Loop
	keys          loop.Queue[byte]    // from the keyboard to the frames
	signals       loop.Queue[fixed.Q] // from the frames to the ticks
	states        loop.Handover[road] // from the ticks to the frames

	road *road // belongs to the ticks

	view     view // belongs to the frames
	headless bool
}

func main() {
	seconds := flag.Uint("seconds", 0, "quit after this long (default: never, or 5 with no terminal)")
	fps := flag.Int("fps", 45, "frames a second")
	headless := flag.Bool("headless", false, "use no terminal: frames are made and thrown away")
	flag.Parse()
	if *fps < 1 || *fps > loop.MaxTickRate || *seconds > 1e9 || flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "traffic: -fps must be from 1 to %d and -seconds at most 1e9, with no other arguments\n", loop.MaxTickRate)
		os.Exit(2)
	}
	if err := run(time.Duration(*seconds)*time.Second, *fps, *headless || !onTerminal()); err != nil {
		fmt.Fprintln(os.Stderr, "traffic:", err)
		os.Exit(1)
	}
}

func newApp(fps int, headless bool) (*app, error) {
	ticks, err := loop.New(loop.Config{TickRate: tickRate})
	if err != nil {
		return nil, err
	}
	// A frame that was missed is not worth making up.
	frames, err := loop.New(loop.Config{TickRate: fps, CatchUp: time.Nanosecond})
	return &app{ticks: ticks, frames: frames, road: newRoad(), view: view{width: 120, height: 40}, headless: headless}, err
}

func run(limit time.Duration, fps int, headless bool) error {
	a, err := newApp(fps, headless)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, hangUp)
	defer stop()
	restore := func() {}
	if !headless {
		if restore, err = takeTerminal(); err != nil {
			return err
		}
		go readKeys(os.Stdin, &a.keys)
	} else if limit == 0 {
		limit = 5 * time.Second
	}
	return a.play(ctx, limit, restore, os.Stdout)
}

// play runs both loops until either ends, and then reports. Both goroutines defer restore, in case of a panic.
func (a *app) play(ctx context.Context, limit time.Duration, restore func(), report io.Writer) error {
	defer restore()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if limit > 0 {
		defer time.AfterFunc(limit, cancel).Stop()
	}
	start, ended := time.Now(), make(chan struct{})
	var warm, end runtime.MemStats
	go func() {
		defer close(ended)
		defer restore()
		// No tick fails, so this ends only with ctx.
		_ = a.ticks.Run(ctx, func(t loop.Tick) error {
			if t.Number == warmUp {
				runtime.ReadMemStats(&warm)
			}
			a.tick(t)
			return nil
		})
	}()
	err := a.frames.Run(ctx, a.frame)
	runtime.ReadMemStats(&end)
	cancel()
	<-ended
	restore()
	if !errors.Is(err, errQuit) && !errors.Is(err, context.Canceled) {
		return err
	}
	a.report(report, time.Since(start), &warm, &end)
	return nil
}

// warmUp is the tick by which the buffers have grown.
const warmUp = tickRate / 2

func (a *app) report(to io.Writer, elapsed time.Duration, warm, end *runtime.MemStats) {
	s := a.ticks.Stats()
	fmt.Fprintf(to, "%d vehicles, %.2f s: %d ticks (%d dropped), %d frames\n",
		lanes*laneLoad, elapsed.Seconds(), s.Ticks, s.Dropped, a.frames.Stats().Ticks)
	fmt.Fprintf(to, "tick jitter %v; late by %v on average and %v at most\n",
		s.Jitter.Round(time.Microsecond), s.MeanLate.Round(time.Microsecond), s.MaxLate.Round(time.Microsecond))
	if s.Ticks > warmUp {
		fmt.Fprintf(to, "allocations after tick %d, in the whole process: %d (%d bytes)\n",
			warmUp, end.Mallocs-warm.Mallocs, end.TotalAlloc-warm.TotalAlloc)
	}
}

func (a *app) tick(t loop.Tick) {
	for _, at := range a.signals.Take() {
		a.road.toggleSignal(at)
	}
	a.road.step()
	*a.states.Next() = *a.road
	a.states.Publish(t)
}

func (a *app) frame(loop.Tick) error {
	for _, key := range a.keys.Take() {
		if err := a.press(key); err != nil {
			return err
		}
	}
	f, ok := a.states.Frame(time.Now())
	if !ok {
		return nil
	}
	if a.headless {
		a.view.draw(f, a.ticks)
		return nil
	}
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		return err
	}
	if width > 0 { // a serial line has no size
		a.view.width, a.view.height = width, height
	}
	_, err = os.Stdout.Write(a.view.draw(f, a.ticks))
	return err
}

func (a *app) press(key byte) error {
	switch key {
	case 'q', interrupt, endOfFile:
		return errQuit
	case ' ':
		a.ticks.SetPaused(!a.ticks.Paused())
	case '.':
		a.ticks.StepOnce()
	case '+', '=':
		return a.ticks.SetSpeed(min(a.ticks.Speed()*2, 16))
	case '-':
		return a.ticks.SetSpeed(max(a.ticks.Speed()/2, 1.0/64))
	case 'r':
		a.signals.Push(a.view.centre)
	case keyLeft:
		a.view.scroll(-10*cellLength, 0)
	case keyRight:
		a.view.scroll(10*cellLength, 0)
	case keyUp:
		a.view.scroll(0, -1)
	case keyDown:
		a.view.scroll(0, 1)
	}
	return nil
}
