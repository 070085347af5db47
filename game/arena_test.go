package game

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

var arenaHeader = replay.Header{
	Game: replay.Game{Name: "arena", Version: "1", Revision: world.Revision}, TickRate: 60, Players: []string{"Ann", "Bo"},
}

type fighter struct {
	Health int32
	Shots  []world.BodyID
}

type arenaState struct {
	Players []fighter
	Crates  []world.BodyID
	Wall    world.BodyID
}

// arena is a game of crates in a pen, whose inputs do everything that a track must follow.
type arena struct {
	*Game
	arenaState
	World *world.World
}

// Inputs of an arena.
const (
	idle byte = iota
	shoot
	dropCrate
	removeCrate
	kick
	moveWall
	relabel
	hurt
	actions
)

func box(x, y, z fixed.Q) []body.Shape { return []body.Shape{{Geometry: geom.Box(x, y, z)}} }

func newArena(t require.TestingT, crates int) *arena {
	w, err := world.New(world.Settings{Gravity: world.EarthGravity()})
	require.NoError(t, err)
	a := &arena{World: w, arenaState: arenaState{Players: []fighter{{Health: 100}, {Health: 100}, {Health: 100}}}}
	for _, at := range []geom.Vec3{geom.V(0, -10, 0), geom.V(20, 5, 0), geom.V(-20, 5, 0), geom.V(0, 5, 20), geom.V(0, 5, -20)} {
		a.Wall, err = w.Create(body.Def{Kind: body.Static, Position: at, Shapes: box(10*fixed.One, 10*fixed.One, 10*fixed.One)})
		require.NoError(t, err)
	}
	for i := range crates {
		require.NoError(t, a.addCrate(geom.V(i%7*2-6, 1+i/49*2, i/7%7*2-6), box(fixed.One/2, fixed.One/2, fixed.One/2)))
	}
	a.Game, err = New(&a.arenaState, w, a.advance)
	require.NoError(t, err)
	return a
}

func (a *arena) addCrate(at geom.Vec3, shapes []body.Shape) error {
	id, err := a.World.Create(body.Def{Position: at, Shapes: shapes})
	a.Crates = append(a.Crates, id)
	return err
}

func (a *arena) advance(inputs [][]byte) (err error) {
	for player, input := range inputs {
		if len(input) > 0 && input[0] != idle {
			a.Emit([]byte{byte(player), input[0]})
			err = errors.Join(err, a.act(&a.Players[player], input[0]))
		}
	}
	a.World.Step()
	return err
}

func (a *arena) act(f *fighter, action byte) error {
	w, tick := a.World, int(a.World.Tick())
	switch action {
	case shoot:
		id, err := w.Create(body.Def{
			Position: geom.V(0, 8, 0), Velocity: geom.V(200, -40, tick%50), Bullet: true, Until: body.Until{Hits: 3, Remove: true},
			Shapes: []body.Shape{{Geometry: geom.Sphere(fixed.One / 10), Material: &body.Material{Restitution: fixed.One}}},
		})
		f.Shots = append(f.Shots, id)
		return err
	case dropCrate: // off centre, and different for each player
		return a.addCrate(geom.V(tick%9-4, 6, 8), append(box(fixed.One/4, fixed.One/4, fixed.Q(f.Health)*100+fixed.One/4),
			body.Shape{Geometry: geom.Capsule(fixed.One/8, fixed.One/2), Position: geom.V(1, 0, 0), UserData: uint64(len(f.Shots))}))
	case moveWall:
		return w.Teleport(a.Wall, geom.V(0, 5, -21-tick%3), geom.NewQuat(0, fixed.Wide(tick%5), 0, 1000))
	case hurt:
		f.Health--
	}
	if len(a.Crates) == 0 {
		return nil
	}
	last, some := a.Crates[len(a.Crates)-1], a.Crates[tick%len(a.Crates)]
	switch action {
	case removeCrate:
		a.Crates = a.Crates[:len(a.Crates)-1]
		return w.Remove(last)
	case kick:
		return errors.Join(w.SetVelocity(some, geom.V(tick%5-2, 6, tick%3-1)), w.SetSpin(some, geom.V(1, tick%7, 2)))
	case relabel:
		return w.SetUserData(some, uint64(tick))
	}
	return nil
}

// script gives inputs that do a bit of everything.
func script(tick uint64) [][]byte {
	if tick%5 != 0 {
		return [][]byte{{idle}, nil}
	}
	return [][]byte{{byte(tick / 5 % uint64(actions))}, nil}
}

// record plays a up to a tick. tamper, if any, runs between each step and its recording.
func record(t testing.TB, a *arena, last uint64, tamper func(tick uint64), options ...replay.Option) []byte {
	var file bytes.Buffer
	header := arenaHeader
	header.StartTick = a.World.Tick()
	r, err := replay.NewRecorder(&file, header, a, options...)
	require.NoError(t, err)
	for tick := header.StartTick + 1; tick <= last; tick++ {
		require.NoError(t, a.Step(script(tick)))
		if tamper != nil {
			tamper(tick)
		}
		require.NoError(t, r.Record(script(tick)))
	}
	require.NoError(t, r.Close())
	return file.Bytes()
}

func open(t require.TestingT, file []byte) *replay.File {
	f, err := replay.Open(bytes.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	return f
}

func watch(t require.TestingT, file []byte) *Watcher {
	w, err := Watch(open(t, file))
	require.NoError(t, err)
	return w
}
