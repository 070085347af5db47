package game

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/carom/carom/body"
	"github.com/carom/carom/game/internal/codec"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

// MaxEvents is how many of one tick's events a [Watcher] gives.
const MaxEvents = 1 << 16

// Body is a body as a track shows it.
type Body struct {
	ID       world.BodyID
	Kind     body.Kind
	Bullet   bool
	Asleep   bool
	UserData uint64
	Position geom.Vec3 // of its origin
	Rotation geom.Quat // once it has moved, each part is rounded to 2⁻¹⁶, unless the body is static
	Velocity geom.Vec3 // of its centre of mass

	// Shapes have their geometry, place, Sensor and UserData. The slice is never changed, only replaced.
	Shapes []body.Shape
}

// Watcher plays a replay of any game, version or simulation revision from its track. It simulates nothing.
type Watcher struct {
	track   *replay.TrackReader
	first   uint64
	tick    uint64
	picture picture
	state   codec.Value
	err     error // io.EOF at the end
}

// Watch returns a watcher at the replay's starting tick, or [replay.ErrNoTrack].
func Watch(f *replay.File) (*Watcher, error) {
	track, err := f.Track()
	if err != nil {
		return nil, err
	}
	w := &Watcher{track: track, first: track.Tick(), err: io.EOF}
	if err := w.SeekTick(w.first); err != nil {
		return nil, err
	}
	return w, nil
}

// Tick returns the tick that is shown.
func (w *Watcher) Tick() uint64 { return w.tick }

// LastTick returns the last tick that can be shown.
func (w *Watcher) LastTick() uint64 { return w.track.LastTick() }

// Next shows the next tick. It returns false at the end of the track or on an error: see Err.
func (w *Watcher) Next() bool {
	return w.err == nil && w.tick < w.LastTick() && w.SeekTick(w.tick+1) == nil
}

// Err returns what stopped Next, or nil if the track ended.
func (w *Watcher) Err() error { return w.err }

// SeekTick shows any tick. After an error, it may still show a tick in a sound part of the file.
func (w *Watcher) SeekTick(tick uint64) error {
	if tick < w.first || tick > w.LastTick() {
		return fmt.Errorf("tick %d is outside the track, which runs from %d to %d", tick, w.first, w.LastTick())
	}
	if w.err != nil || tick < w.tick || w.tick+1 < w.track.KeyTick(tick) {
		w.track.Rewind(tick)
		w.err = w.read()
	}
	for w.err == nil && w.tick < tick {
		w.err = w.read()
	}
	w.state = codec.Value{}
	if p := &w.picture; w.err == nil && p.schema != nil {
		var err error
		w.state, err = p.schema.Check(p.state)
		w.err = w.damaged(err)
	}
	return w.err
}

func (w *Watcher) read() error {
	data, isKey, err := w.track.Next()
	if errors.Is(err, io.EOF) {
		return w.damaged(errors.New("it ends early"))
	}
	if err != nil {
		return err
	}
	if w.tick = w.track.Tick(); isKey {
		return w.damaged(w.picture.applyKey(data))
	}
	return w.damaged(w.picture.applyFrame(data))
}

func (w *Watcher) damaged(cause error) error {
	if cause == nil || errors.Is(cause, replay.ErrIncompatible) {
		return cause
	}
	return fmt.Errorf("%w: the track at tick %d: %w", replay.ErrDamaged, w.tick, cause)
}

// Bodies yields the bodies in order of ID.
func (w *Watcher) Bodies() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for number := range uint32(len(w.picture.bodies)) {
			if b := w.picture.body(number); b != nil && !yield(b.shown()) {
				return
			}
		}
	}
}

// Body returns one body, if it is there at this tick.
func (w *Watcher) Body(id world.BodyID) (Body, bool) {
	if b := w.picture.body(uint32(id >> 32)); b != nil && b.ID == id {
		return b.shown(), true
	}
	return Body{}, false
}

func (b *picturedBody) shown() Body {
	shown := b.Body
	shown.Position, shown.Rotation, shown.Velocity, shown.Asleep = b.position, b.rotation, b.velocity, b.asleep
	return shown
}

// Impacts returns the hits of bullets in this tick, in order of time. They are valid until the tick changes.
func (w *Watcher) Impacts() []Impact { return w.picture.impacts }

// Events returns what the game emitted in this tick. They are valid until the tick changes.
func (w *Watcher) Events() [][]byte { return w.picture.events }

// State sets the struct that into points to from the game's at this tick, matching fields by name as
// [Game.Decode] does. It may have just the fields that are wanted.
func (w *Watcher) State(into any) error { return loadState(w.state, into) }

// Fields yields the game's own fields, as [Game.Fields] does, and then what the track holds of each body and joint.
func (w *Watcher) Fields() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name, value := range w.state.Fields() {
			if !yield(name, value) {
				return
			}
		}
		for b := range w.Bodies() {
			for _, f := range b.fields() {
				if !yield(fmt.Sprintf("body %d %s", b.ID>>32, f.name), fmt.Sprint(f.value)) {
					return
				}
			}
		}
		for j := range w.Joints() {
			for _, f := range jointFields(&j) {
				if !yield(fmt.Sprintf("joint %d %s", j.ID>>32, f.name), fmt.Sprint(f.value)) {
					return
				}
			}
		}
	}
}

type bodyField struct {
	name  string
	value any
}

func (b *Body) fields() []bodyField {
	q := coarse(b.Rotation) // the same whenever the track began
	fields := []bodyField{
		{"generation", uint32(b.ID)}, {"kind", b.Kind}, {"bullet", b.Bullet}, {"userData", b.UserData},
		{"velocity.x", b.Velocity.X}, {"velocity.y", b.Velocity.Y}, {"velocity.z", b.Velocity.Z},
		{"position.x", b.Position.X}, {"position.y", b.Position.Y}, {"position.z", b.Position.Z},
		{"rotation.x", q.X.Q()}, {"rotation.y", q.Y.Q()}, {"rotation.z", q.Z.Q()}, {"rotation.w", q.W.Q()},
		{"asleep", b.Asleep},
	}
	for i, s := range b.Shapes {
		for _, f := range []bodyField{
			{"geometry", s.Geometry}, {"position", s.Position}, {"rotation", s.Rotation}, {"sensor", s.Sensor}, {"userData", s.UserData},
		} {
			fields = append(fields, bodyField{fmt.Sprintf("shapes[%d].%s", i, f.name), f.value})
		}
	}
	return fields
}
