package main

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	progressDelay  = 500 * time.Millisecond // shorter work shows no bar
	progressPeriod = 100 * time.Millisecond
)

// progress counts work and draws a bar from a timer, so that the work never waits for the terminal.
// A bar that cannot be drawn is no reason to stop, so its errors are dropped.
type progress struct {
	done atomic.Int64

	mutex   sync.Mutex // guards the rest, and the terminal
	bar     *progressbar.ProgressBar
	drawn   bool
	stopped bool
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func startProgress(w io.Writer, visible bool, label string, total int64) *progress {
	p := new(progress)
	if visible && total > 0 {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(label))
		time.AfterFunc(progressDelay, p.draw)
	}
	return p
}

func (p *progress) add(n int64) { p.done.Add(n) }

// Write counts bytes as work done.
func (p *progress) Write(data []byte) (int, error) {
	p.add(int64(len(data)))
	return len(data), nil
}

func (p *progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.stopped {
		_ = p.bar.Set64(min(p.done.Load(), p.bar.GetMax64()-1)) // a full bar would refuse to clear
		p.drawn = true
		time.AfterFunc(progressPeriod, p.draw)
	}
}

// aside takes the bar off the terminal while it calls do.
func (p *progress) aside(do func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.drawn {
		_ = p.bar.Clear()
		p.drawn = false
	}
	do()
}

func (p *progress) stop() { p.aside(func() { p.stopped = true }) }
