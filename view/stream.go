package view

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"github.com/carom/carom/body"
	"github.com/carom/carom/game"
	"github.com/carom/carom/loop/render"
	"github.com/carom/carom/world"
)

const (
	hitsInTick = 64
	keptHits   = 256
)

// Stream shows one world at a time to every page, as link.scene of its name. A page is sent each shape once,
// and then the poses that change. Its Show methods belong to one goroutine.
type Stream struct {
	server *Server
	name   string

	// The latest picture. Each part carries the version that last changed it, so that any page can be caught up.
	mu       sync.Mutex
	version  uint64
	changed  bool // since begin
	cut      bool
	tick     uint64
	length   time.Duration
	cutAt    uint64
	slots    []slot // by the high half of a body's ID
	hits     []hit
	meshes   meshTable
	joints   []world.JointOutline
	joinedAt uint64

	source  any // the world or watcher shown last
	live    liveSource
	path    []render.Waypoint
	outline []byte
}

// slot is a body as it was last shown.
type slot struct {
	id      world.BodyID // zero if there is none
	outline []byte
	shapes  []body.Shape // a track's, which are replaced when they change
	meshes  []*mesh
	static  bool

	pose    render.Pose
	path    []render.Waypoint // empty if it came straight from the pose before
	asleep  bool
	removed bool // it is shown until its path ends

	present                   bool // since begin
	definedAt, movedAt, cutAt uint64
}

type hit struct {
	game.Impact
	at uint64
}

// Stream returns the stream with this name, which is made when first asked for.
func (s *Server) Stream(name string) *Stream {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.streams, func(old *Stream) bool { return old.name == name }); i >= 0 {
		return s.streams[i]
	}
	s.streams = append(s.streams, &Stream{server: s, name: name})
	return s.streams[len(s.streams)-1]
}

// Clear shows nothing.
func (s *Stream) Clear() {
	s.begin(nil, 0, 0)
	s.live = liveSource{}
	s.setJoints(nil)
	s.end()
}

// begin starts the next picture, and reports whether it follows from the last, as opposed to a cut.
func (s *Stream) begin(source any, tick uint64, length time.Duration) (continues bool) {
	s.mu.Lock()
	s.version++
	continues = source == s.source && tick >= s.tick && length > 0
	s.changed, s.cut = tick != s.tick || s.version == 1, !continues
	s.source, s.tick, s.length = source, tick, length
	return continues
}

// end drops the bodies that were not placed, and lets the pages have the picture.
func (s *Stream) end() {
	for i := range s.slots {
		b := &s.slots[i]
		if b.id != 0 && !b.present {
			release(b.meshes)
			*b, s.changed = slot{definedAt: s.version}, true
		}
		b.present = false
	}
	s.meshes.sweep()
	if !s.changed {
		s.version--
	} else if s.cut {
		s.cutAt = s.version
	}
	s.mu.Unlock()
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.wakePages()
}

func (s *Stream) slot(id world.BodyID) *slot {
	for int(id>>32) >= len(s.slots) {
		s.slots = append(s.slots, slot{})
	}
	return &s.slots[id>>32]
}

// define sets what a body looks like. A definition equal to the last costs pages nothing.
func (s *Stream) define(id world.BodyID, def *body.Def) {
	b := s.slot(id)
	held := b.meshes
	s.outline, b.meshes = s.meshes.appendOutline(s.outline[:0], def, s.version)
	release(held)
	if b.id == id && bytes.Equal(b.outline, s.outline) {
		return
	}
	if b.id != id {
		b.id, b.cutAt = id, s.version
	}
	b.outline, b.static = append(b.outline[:0], s.outline...), def.Kind == body.Static
	b.definedAt, b.movedAt, b.path, s.changed = s.version, s.version, b.path[:0], true
}

// place sets a defined body's way through the tick. A path of one waypoint is a jump, if it moves the body at all.
func (s *Stream) place(b *slot, path []render.Waypoint, asleep, removed bool) {
	b.present = true
	end := path[len(path)-1].Pose
	if len(path) <= 2 && path[0].Pose == b.pose && end == b.pose && asleep == b.asleep && removed == b.removed {
		return
	}
	b.path = b.path[:0]
	switch {
	case len(path) == 1 && !removed:
		b.cutAt = s.version
	case len(path) > 2 || removed || path[0].Pose != b.pose || b.cutAt == s.version:
		b.path = append(b.path, path...)
	}
	b.pose, b.asleep, b.removed, b.movedAt, s.changed = end, asleep, removed, s.version, true
}

func (s *Stream) addHit(impact game.Impact) {
	if len(s.hits) == keptHits {
		s.hits = slices.Delete(s.hits, 0, hitsInTick)
	}
	s.hits, s.changed = append(s.hits, hit{impact, s.version}), true
}
