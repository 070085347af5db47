package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/carom/carom/body"
	"github.com/carom/carom/game"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/view"
	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene"
)

// trackReel shows any game's replay, without simulating it.
type trackReel struct {
	*game.Watcher
	file  *replay.File
	named world.BodyID // the body whose name was last looked for
	name  string
}

func openTrack(from *os.File) (*trackReel, error) {
	info, err := from.Stat()
	if err != nil {
		return nil, err
	}
	file, err := replay.Open(from, info.Size())
	if err != nil {
		return nil, err
	}
	watcher, err := game.Watch(file)
	return &trackReel{Watcher: watcher, file: file}, err
}

func (r *trackReel) seek(tick uint64, _ time.Time) error { return r.SeekTick(tick) }

func (r *trackReel) show(s *view.Stream, length time.Duration) { s.ShowTrack(r.Watcher, length) }

func (r *trackReel) inspect(id world.BodyID) *inspection {
	b, ok := r.Body(id)
	if !ok {
		return nil
	}
	if id != r.named {
		r.named, r.name = id, r.findName(id)
	}
	def := defOf(&b)
	return describeBody(r.name, &def, b.Asleep)
}

// findName looks for a scene's body in the keyframes on either side, since a track has no names.
func (r *trackReel) findName(id world.BodyID) string {
	if r.file.Header().Game.Name != sceneGame.Name {
		return ""
	}
	keys := r.file.Keyframes()
	next, _ := slices.BinarySearch(keys, r.Tick())
	for _, tick := range keys[max(next-1, 0):min(next+1, len(keys))] {
		if state, err := r.file.Keyframe(tick); err == nil {
			if stage, err := scene.DecodeStage(state); err == nil && stage.World.Has(id) {
				return nameIn(stage, id)
			}
		}
	}
	return ""
}

// contacts builds this tick's bodies afresh, at rest, to see which touch: a track has no contacts.
func (r *trackReel) contacts() (*world.World, error) {
	w, err := world.New(world.Settings{TickRate: world.MaxTickRate, Substeps: 1, NoSleep: true})
	if err != nil {
		return nil, err
	}
	made := map[world.BodyID]world.BodyID{}
	for b := range r.Bodies() {
		def := defOf(&b)
		def.Velocity, def.Bullet = geom.Vec3{}, false
		if made[b.ID], err = w.Create(def); err != nil {
			return nil, fmt.Errorf("body %d: %w", b.ID>>32, err)
		}
	}
	for j := range r.Joints() {
		// Any joint keeps its bodies from colliding. One that is refused only adds contacts.
		_, _ = w.CreateJoint(made[j.A], made[j.B], body.Joint{Frames: &j.Frames})
	}
	w.Step()
	return w, nil
}

func defOf(b *game.Body) body.Def {
	return body.Def{
		Kind: b.Kind, Bullet: b.Bullet, UserData: b.UserData, Shapes: b.Shapes,
		Position: b.Position, Rotation: b.Rotation, Velocity: b.Velocity,
	}
}

// bodiesApart lists the bodies whose places or velocities differ between two replays, or that only one has.
func bodiesApart(a, b *game.Watcher) (ids []world.BodyID) {
	const slack = 1 << 14 // of a rotation's raw units: a track rounds them so, once the body has moved
	for mine := range a.Bodies() {
		theirs, ok := b.Body(mine.ID)
		p, q := mine.Rotation, theirs.Rotation
		turned := false
		for _, gap := range []int64{int64(p.X) - int64(q.X), int64(p.Y) - int64(q.Y), int64(p.Z) - int64(q.Z), int64(p.W) - int64(q.W)} {
			turned = turned || max(gap, -gap) >= slack
		}
		if !ok || turned || mine.Position != theirs.Position || mine.Velocity != theirs.Velocity {
			ids = append(ids, mine.ID)
		}
	}
	for theirs := range b.Bodies() {
		if _, ok := a.Body(theirs.ID); !ok {
			ids = append(ids, theirs.ID)
		}
	}
	return ids
}
