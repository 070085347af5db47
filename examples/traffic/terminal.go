package main

import (
	"bufio"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/carom/carom/loop"
)

// Keys that are not letters.
const (
	interrupt, endOfFile, escape = 3, 4, 0x1b

	keyUp, keyDown, keyRight, keyLeft = 'A' | 0x80, 'B' | 0x80, 'C' | 0x80, 'D' | 0x80
)

func onTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}

// takeTerminal switches to raw keys, a blank screen and no cursor. restore may be called more than once.
func takeTerminal() (restore func(), err error) {
	before, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return nil, err
	}
	// If the terminal fails, the first frame reports it; and one that has gone needs no restoring.
	_, _ = os.Stdout.WriteString("\x1b[?1049h\x1b[?25l")
	return sync.OnceFunc(func() {
		_, _ = os.Stdout.WriteString(plain + "\x1b[?25h\x1b[?1049l")
		_ = term.Restore(int(os.Stdin.Fd()), before)
	}), nil
}

// readKeys queues keys until the input ends. An arrow comes as escape, '[' or 'O', and a letter.
func readKeys(input io.Reader, keys *loop.Queue[byte]) {
	var before [2]byte
	for in := bufio.NewReader(input); ; {
		key, err := in.ReadByte()
		switch {
		case err != nil:
			keys.Push(endOfFile)
			return
		case before[0] == escape && (before[1] == '[' || before[1] == 'O'):
			keys.Push(key | 0x80)
		case key < 0x80:
			keys.Push(key)
		}
		before = [2]byte{before[1], key}
	}
}
