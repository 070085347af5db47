package lockstep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/carom/carom/replay"
)

// Desync reports the first tick at which two runs of a game differed. The host and the guest get the same one.
type Desync struct {
	Tick uint64
	A, B Side // the host and the guest; in a sync test, the first run and the rerun
	// Differences is empty unless the game is a [replay.Describer] and both states were kept.
	Differences []replay.Difference

	Folder   string // within [Config.Reports], holding report.txt, a.state and b.state
	WriteErr error  // why the folder is missing or incomplete
}

// Side is one of the two runs in a [Desync].
type Side struct {
	Name  string
	Hash  uint64
	State []byte // as Encode gave it; empty if it was no longer kept
}

// Error names the tick, the first field that differs, both values and the report's folder.
func (d *Desync) Error() string {
	if d.Folder != "" {
		return d.summary() + "; see " + d.Folder
	}
	return d.summary()
}

func (d *Desync) summary() string {
	text := fmt.Sprintf("desync at tick %d between %s and %s: ", d.Tick, d.A.Name, d.B.Name)
	switch len(d.Differences) {
	case 0:
		return text + fmt.Sprintf("hash %016x against %016x", d.A.Hash, d.B.Hash)
	case 1:
		return text + d.Differences[0].String()
	}
	return text + fmt.Sprintf("%v, and %d more", d.Differences[0], len(d.Differences)-1)
}

// A session writes no more reports than this, since a guest can come back and desync as often as it likes.
const maxReports = 16

func (s *Session) writeReport(d *Desync) {
	switch {
	case s.config.Reports == NoReports:
	case s.reports == maxReports:
		d.WriteErr = fmt.Errorf("this session has already written %d reports", maxReports)
	default:
		s.reports++
		d.Folder, d.WriteErr = d.write(s.config.Reports, s.config.Game)
	}
}

func (d *Desync) write(parent string, game replay.Game) (folder string, err error) {
	if parent == "" {
		if parent, err = os.UserCacheDir(); err != nil {
			return "", err
		}
		parent = filepath.Join(parent, "carom", "desyncs")
	}
	if err := os.MkdirAll(parent, 0o750); err != nil {
		return "", err
	}
	if folder, err = os.MkdirTemp(parent, fmt.Sprintf("desync-%d-", d.Tick)); err != nil {
		return "", err
	}
	text := fmt.Appendf(nil, "%v\ngame: %+v\na.state: %s, hash %016x\nb.state: %s, hash %016x\n\n",
		d.summary(), game, d.A.Name, d.A.Hash, d.B.Name, d.B.Hash)
	for _, difference := range d.Differences {
		text = fmt.Appendln(text, difference)
	}
	file := func(name string, data []byte) error { return os.WriteFile(filepath.Join(folder, name), data, 0o600) }
	return folder, errors.Join(file("report.txt", text), file("a.state", d.A.State), file("b.state", d.B.State))
}
