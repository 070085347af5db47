package table

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/replay"
)

// keyframeTicks is long, since a Ricochet match is mostly still and seeks quickly anyway.
const keyframeTicks = 30 * rules.TickRate

// tape records each match of a session in a file of its own. A failure is reported, and play goes on.
type tape struct {
	options  *Options
	matches  int
	running  bool
	path     string
	file     *os.File
	recorder *replay.Recorder
	err      error
}

func (t *tape) idle() bool { return !t.running }

func (t *tape) start(m *rules.Match, seats []lockstep.Seat) {
	t.running = true
	t.matches++
	header := replay.Header{Game: rules.Identity, TickRate: rules.TickRate, StartTick: uint64(m.State.Tick)}
	for _, seat := range seats {
		header.Players = append(header.Players, seat.Name)
	}
	var err error
	if t.file, err = t.create(); err == nil {
		t.path = t.file.Name()
		t.options.say("recording to", t.path)
		t.recorder, err = replay.NewRecorder(t.file, header, m.Game, replay.KeyframeEvery(keyframeTicks))
	}
	t.check(err)
}

func (t *tape) create() (*os.File, error) {
	path := t.options.Record
	if path == "" {
		return t.options.Folder.createReplay()
	}
	if extension := filepath.Ext(path); t.matches > 1 {
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), t.matches, extension)
	}
	return os.Create(path)
}

func (t *tape) add(inputs [][]byte) {
	if t.recorder != nil {
		t.check(t.recorder.Record(inputs))
	}
}

func (t *tape) stop() {
	var err error
	if t.recorder != nil {
		err = t.recorder.Close()
	}
	if t.file != nil {
		err = errors.Join(err, t.file.Close())
	}
	t.running, t.file, t.recorder = false, nil, nil
	t.check(err)
}

func (t *tape) check(err error) {
	if err != nil && t.err == nil {
		t.err = fmt.Errorf("cannot record: %w", err)
		t.options.say(t.err)
	}
}
