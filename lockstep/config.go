package lockstep

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/carom/carom/replay"
)

// Limits of a match.
const (
	MaxSeats         = 8
	MaxSpectators    = 64
	MaxTickRate      = 240
	MaxSpeed         = 100
	MaxNameBytes     = 64
	MaxInputBytes    = 63       // one seat's input for one tick
	MaxValueBytes    = 900      // one encoded command or message
	MaxSettingsBytes = 1 << 20  // Match.Settings
	MaxStateBytes    = 64 << 20 // one encoded state
	MaxDelay         = 240      // ticks
	MaxRollback      = 256      // ticks
	MaxHistory       = 1024     // ticks
)

// None means none at all, in a field whose zero asks for the default.
const None = -1

// NoReports as [Config.Reports] keeps desync reports off the disk.
const NoReports = "-"

// Match is what a host decides for everyone.
type Match struct {
	Seats    int    // zero means 2, or the number of local players if there are more or the match is offline
	TickRate int    // ticks a second; zero means 60
	Speed    int    // times real time; zero means 1
	Settings []byte // the game's own, which guests get on admission, for the lobby to show

	// Setup puts the seed and the level into the game's state. The host calls it once, as the match starts,
	// and every guest loads the result. Without it the match starts from the state as it is then.
	Setup func() error

	StartWith  int  // the match starts when this many seats are taken; zero means all, None waits for Session.Start
	Spectators int  // how many may watch; zero means 8, and None none
	Recover    bool // a guest that desyncs loads the host's state, where it would otherwise be dropped
}

// Config describes one machine's part in a match. Only Game and Sim are required.
type Config struct {
	Game     replay.Game       // peers must agree on all of it
	Sim      replay.Simulation // a [replay.Rewindable] is faster, and a [replay.Describer] has its desyncs named
	Registry *Registry         // the game's commands, messages and effects

	// Players names those who play on this machine, bots included. With none, it watches or only hosts.
	Players []string
	// Input gives a local seat's next input. It is called once for each of that seat's ticks, and the bytes are copied.
	Input func(seat int) []byte
	// Over reports whether the game has ended. It is called after each step, and must read only the game's state.
	Over func() bool

	// Delay is how many ticks pass between reading an input and using it. Zero is the least that covers
	// the measured links, less what the other players can predict. None is no delay.
	Delay int
	// Rollback is how many ticks may run on predicted inputs. Zero is strict lockstep. Peers need not agree.
	// A host that does not play never predicts, but should match its guests so that their delay stays low.
	Rollback int
	// History is how many ticks' states are kept for rollback and desync reports. Play waits rather than
	// get further ahead of the hash check. Zero means two seconds' worth, or four times Rollback if that is more.
	History int
	// Timeout is how long a peer may be silent, or hold up the match, before it is dropped. Zero means 10 seconds.
	Timeout time.Duration

	Token     string    // from [Session.Token], to take back seats after a crash
	TokenFile string    // where a guest keeps its token, and finds it if Token is empty; each process needs its own
	Record    io.Writer // receives a replay of the confirmed ticks

	// Reports is the folder for desync reports, or NoReports. Empty means carom/desyncs in [os.UserCacheDir].
	Reports string

	// SyncTest makes an offline session go back this many ticks after each one and step them again. It ends
	// with a [Desync] if a hash changes, as it does when the game keeps state that it does not save.
	SyncTest int
}

func within[T cmp.Ordered](name string, value, low, high T) error {
	if value < low || value > high {
		return fmt.Errorf("%s is %v, outside %v to %v", name, value, low, high)
	}
	return nil
}

func (m *Match) fillDefaults(players int) {
	m.Seats = cmp.Or(m.Seats, max(2, players))
	m.TickRate = cmp.Or(m.TickRate, 60)
	m.Speed = cmp.Or(m.Speed, 1)
	m.StartWith = cmp.Or(m.StartWith, m.Seats)
	m.Spectators = cmp.Or(m.Spectators, 8)
}

func (m *Match) check() error {
	return cmp.Or(
		within("Match.Seats", m.Seats, 1, MaxSeats),
		within("Match.TickRate", m.TickRate, 1, MaxTickRate),
		within("Match.Speed", m.Speed, 1, MaxSpeed),
		within("the length of Match.Settings", len(m.Settings), 0, MaxSettingsBytes),
		within("Match.StartWith", m.StartWith, None, m.Seats),
		within("Match.Spectators", m.Spectators, None, MaxSpectators),
	)
}

func (c *Config) check(online bool) error {
	switch {
	case c.Sim == nil:
		return errors.New("Config.Sim is missing")
	case c.Game.Name == "":
		return errors.New("Config.Game has no name")
	case c.SyncTest != 0 && online:
		return errors.New("Config.SyncTest is for offline sessions")
	case c.Timeout < 0:
		return errors.New("Config.Timeout is negative")
	case c.Registry.inSession:
		return errors.New("Config.Registry is in use by another session")
	}
	return cmp.Or(
		checkNames(c.Players),
		within("the longest text of Config.Game", max(len(c.Game.Name), len(c.Game.Version), len(c.Game.Content)), 0, replay.MaxTextBytes),
		within("the length of Config.Token", len(c.Token), 0, replay.MaxTextBytes),
		within("Config.Delay", c.Delay, None, MaxDelay),
		within("Config.Rollback", c.Rollback, 0, MaxRollback),
		within("Config.SyncTest", c.SyncTest, 0, MaxRollback),
		within("Config.History", cmp.Or(c.History, MaxHistory), max(8, 2*c.Rollback, c.SyncTest), MaxHistory),
	)
}

func checkNames(names []string) error {
	for _, name := range names {
		if len(name) > MaxNameBytes || printable(name) != name {
			return fmt.Errorf("the player name %.64q is not printable text of at most %d bytes", name, MaxNameBytes)
		}
	}
	return within("the number of players", len(names), 0, MaxSeats)
}

// printable makes a peer's text safe for a terminal or a log.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, text)
}
