package view

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxMessageBytes is the most that a page may send at once. A page that sends more is disconnected.
const MaxMessageBytes = 4 << 20

const (
	waitingMessages = 32  // from all pages; past that they wait their turn
	waitingEvents   = 256 // for one page
)

// A text message, in either direction, is a name, a space and one JSON value.
var validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._-]{0,63}$`)

// Message is what a page gave to link.send. Data is well-formed JSON, and otherwise not to be trusted.
type Message struct {
	Name string
	Data []byte
}

// Decode sets what into points to from the data. An unknown field, or a number that does not fit, is an error.
func (m Message) Decode(into any) error {
	if err := json.Unmarshal(m.Data, into, json.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf("the page's message %q: %w", m.Name, err)
	}
	return nil
}

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%.70q is no name: use a letter, then up to 63 letters, digits and ._-", name)
	}
	return nil
}

func parseMessage(text []byte) (Message, error) {
	name, data, _ := bytes.Cut(text, []byte(" "))
	m := Message{string(name), data}
	if err := checkName(m.Name); err != nil {
		return Message{}, err
	}
	if !jsontext.Value(data).IsValid() {
		return Message{}, fmt.Errorf("message %q does not hold one JSON value", m.Name)
	}
	return m, nil
}

func encodeMessage(name string, value any) ([]byte, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	// Names from files and peers may be any bytes. Bad ones become U+FFFD.
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fmt.Errorf("message %q: %w", name, err)
	}
	return append([]byte(name+" "), data...), nil
}

// Messages delivers what pages send, in each page's order. It is never closed.
// While it goes unread, pages that have more to send wait, and are shown nothing new.
func (s *Server) Messages() <-chan Message { return s.messages }

// state is a published value.
type state struct {
	name    string
	text    []byte // never changed, only replaced
	version uint64
}

// Publish sets a named piece of state, as JSON, for the page's link.on. Every page gets the latest value, now or
// when it connects, and may miss those between. An unchanged value is not sent again, so publish every tick.
func (s *Server) Publish(name string, value any) error {
	text, err := encodeMessage(name, value)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.states, func(old state) bool { return old.name == name })
	if i < 0 {
		i, s.states = len(s.states), append(s.states, state{name: name})
	}
	if old := &s.states[i]; !bytes.Equal(old.text, text) {
		old.text, old.version = text, old.version+1
		s.wakePages()
	}
	return nil
}

// Emit sends an event, as JSON, to link.on of the pages that are connected now, in order.
// A page that is 256 events behind misses further ones.
func (s *Server) Emit(name string, value any) error {
	text, err := encodeMessage(name, value)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.pages {
		if len(p.events) < waitingEvents {
			p.events = append(p.events, text)
		}
	}
	s.wakePages()
	return nil
}
