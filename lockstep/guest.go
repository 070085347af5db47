package lockstep

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/carom/carom/replay"
)

// Join enters the match at the other end of a connection, before or after it has started. The game's state is
// replaced by the host's. The connection is closed with the session, or at once on an error.
func Join(conn Conn, config Config) (*Session, error) {
	if conn == nil {
		return nil, errors.New("the connection is missing")
	}
	tokenErr := config.loadToken()
	s, err := newSession(config, true)
	if err = cmp.Or(tokenErr, err); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	s.registry.inSession = true
	host := s.newPeer(conn, maxHostMessageBytes)
	host.name = "the host"
	host.post((&hello{config.Game, s.registry.digest(), config.Token, config.Rollback, config.Players}).message())
	s.await(host, "answer")
	return s, nil
}

func (s *Session) readWelcome(host *peer, r *reader) {
	m := Match{Seats: r.count(MaxSeats), TickRate: r.count(MaxTickRate), Speed: r.count(MaxSpeed)}
	m.Settings = r.field(MaxSettingsBytes)
	token := string(r.field(replay.MaxTextBytes))
	if err := m.check(); err != nil {
		r.fail(err)
		return
	}
	var local []int
	for range s.config.Players {
		seat := r.count(m.Seats - 1)
		if slices.Contains(local, seat) {
			r.fail(errors.New("it gives one seat twice"))
		}
		local = append(local, seat)
	}
	if r.finish() != nil {
		return
	}
	s.adopt(m)
	s.local, s.token, host.admitted, host.awaited = local, token, true, ""
	for i, seat := range local {
		s.seats[seat].local, s.seats[seat].name = true, s.config.Players[i]
	}
	s.announce(Admitted, 0, local, s.config.storeToken(token))
}

func (c *Config) loadToken() error {
	if c.Token != "" || c.TokenFile == "" {
		return nil
	}
	token, err := os.ReadFile(c.TokenFile)
	if c.Token = string(token); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (c *Config) storeToken(token string) error {
	if token == "" || c.TokenFile == "" {
		return nil
	}
	return os.WriteFile(c.TokenFile, []byte(token), 0o600)
}

func (s *Session) readRoster(r *reader) {
	for i := range s.seats {
		s.seats[i].connected = r.count(1) == 1
		s.seats[i].name = printable(string(r.field(MaxNameBytes)))
	}
}

func (s *Session) readSeated(r *reader) {
	from := r.upTo(replay.MaxTick)
	for _, seat := range s.local {
		s.seats[seat].from = from
	}
}
