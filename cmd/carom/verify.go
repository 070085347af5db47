package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/carom/carom/replay"
)

type verifyCommand struct {
	Replays []string `arg:"" name:"replay" help:"Files written by carom run --record."`
}

type verdict struct {
	replay.Result
	err error
}

// Run is called by kong.
func (v *verifyCommand) Run(c console) error {
	bar := startProgress(c.messages, isTerminal(c.messages), "verifying", totalSize(v.Replays))
	defer bar.stop()

	verdicts := make([]chan verdict, len(v.Replays))
	for i := range verdicts {
		verdicts[i] = make(chan verdict, 1)
	}
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(verdicts)) {
		go func() {
			for i := taken.Add(1) - 1; i < int64(len(verdicts)); i = taken.Add(1) - 1 {
				verdicts[i] <- verifyFile(v.Replays[i], bar)
			}
		}()
	}

	worst := success
	for i, path := range v.Replays {
		outcome := <-verdicts[i]
		var err error
		bar.aside(func() { err = outcome.report(c, path) })
		if err != nil {
			return err
		}
		worst = max(worst, statusOf(outcome.err))
	}
	if worst != success {
		return worst
	}
	return nil
}

// totalSize is for the progress bar. Files that cannot be read are reported when their turn comes.
func totalSize(paths []string) (size int64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
}

func verifyFile(path string, bar *progress) verdict {
	file, err := os.Open(path)
	if err != nil {
		return verdict{err: err}
	}
	defer file.Close() //nolint:errcheck // only read
	result, err := replay.Verify(io.TeeReader(file, bar), sceneGame, new(simulation))
	return verdict{result, err}
}

func (v verdict) report(c console, path string) (err error) {
	switch statusOf(v.err) {
	case success:
		note := ""
		if v.Cut {
			note = fmt.Sprintf(" (the file is cut short after tick %d)", v.Tick)
		}
		_, err = fmt.Fprintf(c.out, "%s: ok: %d ticks, hash %016x%s\n", path, v.Tick, v.Hash, note)
	case checkFailed:
		_, err = fmt.Fprintf(c.out, "%s: %v\n", path, v.err)
	case badInput:
		c.say(fmt.Sprintf("%s: %v", path, v.err))
	}
	return err
}
