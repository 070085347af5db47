package view

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/game"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/loop/render"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

// follower keeps a copy of a stream from its frames, as a page does.
type follower struct {
	version uint64
	bodies  map[uint32]*followed
	meshes  map[uint32]bool
	joints  int

	// Of the last frame.
	size, newMeshes, defined, hits int
	rest                           []byte
}

type followed struct {
	id       world.BodyID
	userData uint64
	meshes   []uint32
	flags    uint32
	position [3]float32
	path     [][3]float32
}

func (f *follower) take(n int) (taken []byte) {
	taken, f.rest = f.rest[:n], f.rest[n:]
	return taken
}

func (f *follower) u32() uint32 { return le.Uint32(f.take(4)) }

func (f *follower) list(item func()) int {
	n := int(f.u32())
	for range n {
		item()
	}
	return n
}

func (f *follower) position(flags uint32) (p [3]float32) {
	for i := range p {
		p[i] = math.Float32frombits(f.u32())
	}
	f.take(8 + int(bit[byte](flags&isFine != 0, 8)))
	return p
}

func (f *follower) follow(t require.TestingT, s *Stream) {
	if f.bodies == nil {
		f.bodies, f.meshes = map[uint32]*followed{}, map[uint32]bool{}
	}
	f.rest = s.appendSince(nil, &f.version)
	if f.size = len(f.rest); f.size == 0 {
		return
	}
	f.take(int(f.u32()) + 13)
	f.newMeshes = f.list(func() {
		f.meshes[f.u32()] = true
		f.take(12 * int(f.u32()))
		f.take(12 * int(f.u32()))
	})
	f.defined = f.list(func() {
		number, generation := f.u32(), f.u32()
		if delete(f.bodies, number); generation != 0 {
			b := &followed{id: world.BodyID(number)<<32 | world.BodyID(generation), userData: le.Uint64(f.take(10)[2:])}
			f.list(func() { b.meshes = append(b.meshes, le.Uint32(f.take(58)[54:])) })
			f.bodies[number] = b
		}
	})
	f.list(func() {
		head := f.u32()
		b := f.bodies[head&(1<<24-1)]
		if b.flags, b.position, b.path = head, f.position(head), nil; head&hasPath != 0 {
			f.list(func() { f.take(4); b.path = append(b.path, f.position(head)) })
		}
	})
	if f.take(1)[0] != 0 {
		f.joints = f.list(func() { f.take(81) })
	}
	f.hits = f.list(func() { f.take(48) })
	require.Empty(t, f.rest)

	used := map[uint32]bool{}
	for _, b := range f.bodies {
		for _, number := range b.meshes {
			require.True(t, number == 0 || f.meshes[number], "mesh %d was not sent", number)
			used[number] = true
		}
	}
	maps.DeleteFunc(f.meshes, func(number uint32, _ bool) bool { return !used[number] })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func solid(geometry geom.Shape) []body.Shape {
	return []body.Shape{{Geometry: geometry, Material: &body.Material{Restitution: fixed.One}}}
}

var cone = must(geom.NewCone(fixed.One, fixed.One, 8))

func TestAPageHasTheWorldHoweverManyFramesItMisses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, s := must(world.New(world.Settings{Gravity: world.EarthGravity()})), new(Server).Stream("world")
		must(w.Create(body.Def{Kind: body.Static, Position: geom.V(0, -2, 0), Shapes: solid(geom.Box(20*fixed.One, fixed.One, 20*fixed.One))}))
		var saved world.Snapshot
		var page follower
		w.Save(&saved)
		place := rapid.Custom(func(t *rapid.T) geom.Vec3 {
			return geom.V(rapid.IntRange(-9, 9).Draw(t, "x"), rapid.IntRange(0, 4).Draw(t, "y"), 0)
		})
		some := func(t *rapid.T) world.BodyID {
			return rapid.SampledFrom(append(slices.Collect(w.Bodies()), 0)).Draw(t, "body")
		}
		// Calls that the world refuses change nothing, which is a case too.
		t.Repeat(map[string]func(*rapid.T){
			"hull": func(t *rapid.T) { must(w.Create(body.Def{Position: place.Draw(t, "at"), Shapes: solid(cone)})) },
			"shot": func(t *rapid.T) {
				must(w.Create(body.Def{
					Bullet: true, Until: body.Until{Hits: 1, Remove: true}, Position: place.Draw(t, "at"), Velocity: geom.V(0, -90, 0),
					Shapes: solid(geom.Sphere(fixed.One / 8)),
				}))
			},
			"remove":   func(t *rapid.T) { _ = w.Remove(some(t)) },
			"mark":     func(t *rapid.T) { _ = w.SetUserData(some(t), rapid.Uint64().Draw(t, "data")) },
			"teleport": func(t *rapid.T) { _ = w.Teleport(some(t), place.Draw(t, "to"), geom.Quat{}) },
			"join":     func(t *rapid.T) { _, _ = w.CreateJoint(some(t), some(t), body.Joint{}) },
			"step":     func(*rapid.T) { w.Step() },
			"save":     func(*rapid.T) { w.Save(&saved) },
			"restore":  func(t *rapid.T) { require.NoError(t, w.Restore(&saved)) },
			"clear":    func(*rapid.T) { s.Clear() },
			"show":     func(*rapid.T) { w.Step(); s.ShowWorld(w, time.Second) },
			"look": func(t *rapid.T) {
				length := rapid.SampledFrom([]time.Duration{0, time.Second}).Draw(t, "length")
				s.ShowWorld(w, length)
				for _, f := range []*follower{&page, {}} {
					f.follow(t, s)
					var ids []world.BodyID
					for _, b := range f.bodies {
						if b.flags&isRemoved != 0 {
							continue
						}
						now := must(w.Body(b.id))
						if ids = append(ids, b.id); length == 0 || w.Restores() == 0 { // no correction is being eased
							require.Equal(t, render.PoseOf(must(w.Pose(b.id))).Position, b.position)
						}
						require.Equal(t, now.UserData, b.userData)
						require.Equal(t, now.Asleep, b.flags&isAsleep != 0)
					}
					require.ElementsMatch(t, slices.Collect(w.Bodies()), ids)
					require.Len(t, slices.Collect(w.Joints()), f.joints)
				}
			},
		})
	})
}

func crowd(count int) *world.World {
	w := must(world.New(world.Settings{NoSleep: true}))
	for i := range count {
		must(w.Create(body.Def{Position: geom.V(i%250*4, 0, i/250*4), Velocity: geom.V(0, 1, 0), Shapes: solid(cone)}))
	}
	return w
}

func TestShapesAreSentOnceAndAMovingBodyTakes24Bytes(t *testing.T) {
	w, s, page := crowd(100), new(Server).Stream("world"), new(follower)
	s.ShowWorld(w, 0)
	page.follow(t, s)
	assert.Equal(t, [2]int{1, 100}, [2]int{page.newMeshes, page.defined})
	s.ShowWorld(w, time.Second)
	page.follow(t, s)
	assert.Zero(t, page.size, "nothing changed")
	for range 3 {
		w.Step()
		s.ShowWorld(w, time.Second)
	}
	page.follow(t, s)
	const overhead = 39
	assert.Equal(t, overhead+100*24, page.size)
}

func TestABulletsWayAndHitsAreTheSameLiveAndFromATrack(t *testing.T) {
	w, wall := must(world.New(world.Settings{})), solid(geom.Box(fixed.One, 9*fixed.One, 9*fixed.One))
	must(w.Create(body.Def{Kind: body.Static, Position: geom.V(5, 0, 0), Shapes: wall}))
	bullet := must(w.Create(body.Def{Bullet: true, Velocity: geom.V(600, 0, 0), Shapes: solid(geom.Sphere(fixed.One))}))
	must(w.Create(body.Def{Kind: body.Static, Position: geom.V(-3, 0, 0), Shapes: wall}))
	check := func(show func(*Stream, time.Duration), step func()) {
		s, page := new(Server).Stream("world"), new(follower)
		show(s, 0)
		page.follow(t, s)
		step()
		show(s, time.Second)
		page.follow(t, s)
		var xs []float32
		for _, p := range page.bodies[uint32(bullet>>32)].path {
			xs = append(xs, p[0])
		}
		require.Len(t, xs, 4)
		assert.InDeltaSlice(t, []float32{0, 3, -1, 2}, xs, 1e-3)
		assert.Equal(t, [2]int{2, 0}, [2]int{page.hits, page.defined})
	}

	var file bytes.Buffer
	g := must(game.New(new(struct{}), w, func([][]byte) error { w.Step(); return nil }))
	recorder := must(replay.NewRecorder(&file, replay.Header{Game: replay.Game{Name: "corridor"}, TickRate: 60, Players: []string{"a"}}, g))
	check(func(s *Stream, length time.Duration) { s.ShowWorld(w, length) }, w.Step)
	require.NoError(t, recorder.Record([][]byte{nil}))
	require.NoError(t, recorder.Close())
	watcher := must(game.Watch(must(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))))
	check(func(s *Stream, length time.Duration) { s.ShowTrack(watcher, length) }, func() { require.True(t, watcher.Next()) })
}

// One tick of 50,000 moving bodies, shown and encoded for one page.
func BenchmarkShow(b *testing.B) {
	w, s := crowd(50000), new(Server).Stream("world")
	var frame []byte
	var version uint64
	s.ShowWorld(w, 0)
	frame = s.appendSince(frame, &version)
	for b.Loop() {
		b.StopTimer()
		w.Step()
		b.StartTimer()
		s.ShowWorld(w, time.Second)
		frame = s.appendSince(frame[:0], &version)
	}
	b.ReportMetric(float64(len(frame)), "B/frame")
}
