package table

import (
	"errors"
	"fmt"
	"os"

	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/game"
	"github.com/carom/carom/replay"
)

// Recording shows a recorded match from its track, so the rules may have changed since. Move it with Next and
// SeekTick, and give its Watcher to view.Stream.ShowTrack. Its events are rules.AppendEvents(nil, r.Events()).
type Recording struct {
	*game.Watcher
	Header replay.Header // the players' names, and the first tick

	file *os.File
}

// Watch opens a recording at its first tick.
func Watch(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Recording{file: file}
	if err := r.open(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return r, nil
}

func (r *Recording) open() error {
	info, err := r.file.Stat()
	if err != nil {
		return err
	}
	f, err := replay.Open(r.file, info.Size())
	if err != nil {
		return err
	}
	if r.Header = f.Header(); r.Header.Game.Name != rules.Identity.Name {
		return fmt.Errorf("it is a replay of %q, not of Ricochet; carom view shows any game's", r.Header.Game.Name)
	}
	r.Watcher, err = game.Watch(f)
	return err
}

// Match returns the state at the tick that is shown.
func (r *Recording) Match() (*rules.State, error) {
	s := &rules.State{}
	if err := r.State(s); err != nil {
		return nil, err
	}
	if len(s.Pieces) != len(s.Map.Blocks) {
		return nil, fmt.Errorf("%w: its pieces do not match its map", replay.ErrDamaged)
	}
	return s, nil
}

// Close closes the file.
func (r *Recording) Close() error { return r.file.Close() }

// Verify plays a recording again by today's rules, and compares every tick's hash.
func Verify(path string) (Result, error) {
	file, err := os.Open(path)
	if err != nil {
		return Result{}, err
	}
	defer file.Close() //nolint:errcheck // only read
	m := rules.Blank()
	if _, err := replay.Verify(file, rules.Identity, m.Game); err != nil {
		return Result{}, fmt.Errorf("%s: %w", path, err)
	}
	return resultOf(m), nil
}
