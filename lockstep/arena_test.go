package lockstep_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/game"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

var testGame = replay.Game{Name: "arena", Version: "1", Revision: world.Revision}

// arena is the game that the tests play: balls push crates about a walled floor, and shoot at one another.
type arena struct {
	*game.Game
	world    *world.World // nil in a game of scores alone, for long matches
	state    arenaState
	registry lockstep.Registry
	emit     func(hit)

	afterStep func() // plants faults
	failure   error
	effects   [3][]hit
	chat      []said
}

type arenaState struct {
	Tick, LastTick uint64
	Drone          world.BodyID // rises at exactly 1 m/s
	Ballast        []uint64
	Crates         []world.BodyID
	Players        [lockstep.MaxSeats]struct {
		Ball   world.BodyID
		Health int32
		Sum    uint32 // of everything that the player has sent
	}
}

type (
	fire struct{ Velocity geom.Vec3 }
	memo struct{ Text string }
	chat struct {
		Text string
		Aim  float32
	}
	hit struct {
		Tick   uint64
		Victim int
	}
	said struct {
		seat int
		chat chat
	}
)

func newArena(t testing.TB, ticks uint64, physics bool) *arena {
	a := &arena{state: arenaState{LastTick: ticks}}
	var err error
	if physics {
		a.world, err = world.New(world.Settings{Gravity: world.EarthGravity()})
		require.NoError(t, err)
		require.NoError(t, a.build())
	}
	a.Game, err = game.New(&a.state, a.world, a.step)
	require.NoError(t, err)
	lockstep.OnCommand(&a.registry, a.fire)
	lockstep.OnCommand(&a.registry, func(seat int, m memo) { a.absorb(seat, []byte(m.Text)) })
	lockstep.OnMessage(&a.registry, func(seat int, c chat) { a.chat = append(a.chat, said{seat, c}) })
	a.emit = lockstep.OnEffect(&a.registry, func(h hit, o lockstep.Outcome) { a.effects[o] = append(a.effects[o], h) })
	return a
}

func solid(kind body.Kind, at geom.Vec3, shape geom.Shape) body.Def {
	return body.Def{Kind: kind, Position: at, Shapes: []body.Shape{{Geometry: shape}}}
}

func (a *arena) build() (err error) {
	const m = fixed.One
	for _, at := range []geom.Vec3{geom.V(0, -10, 0), geom.V(20, 0, 0), geom.V(-20, 0, 0), geom.V(0, 0, 20), geom.V(0, 0, -20)} {
		_, wallErr := a.world.Create(solid(body.Static, at, geom.Box(10*m, 10*m, 10*m)))
		err = errors.Join(err, wallErr)
	}
	for i := range 4 {
		crate, crateErr := a.world.Create(solid(body.Dynamic, geom.V(i%2*3, 1+i/2*2, 3), geom.Box(m/2, m/2, m/2)))
		a.state.Crates, err = append(a.state.Crates, crate), errors.Join(err, crateErr)
	}
	drone := solid(body.Kinematic, geom.V(0, 20, 0), geom.Sphere(m))
	drone.Velocity.Y = m
	id, droneErr := a.world.Create(drone)
	a.state.Drone = id
	return errors.Join(err, droneErr)
}

func (a *arena) absorb(seat int, data []byte) {
	for _, b := range data {
		a.state.Players[seat].Sum = a.state.Players[seat].Sum*31 + uint32(b)
	}
}

func (a *arena) fire(seat int, f fire) {
	if a.world == nil {
		return
	}
	if pose, err := a.world.Pose(a.state.Players[seat].Ball); err == nil {
		shot := solid(body.Dynamic, pose.Position.Add(f.Velocity.Div(30*fixed.One)), geom.Sphere(fixed.One/20))
		shot.Bullet, shot.Velocity, shot.Until = true, f.Velocity, body.Until{Hits: 1, Remove: true}
		_, _ = a.world.Create(shot) // A shot that is out of range is a dud.
	}
}

func (a *arena) step(inputs [][]byte) error {
	a.state.Tick++
	for seat, input := range inputs {
		in := lockstep.ReadInput(input)
		if a.absorb(seat, in.Data); in.Joined {
			a.state.Players[seat].Health = 100
		}
		if a.world != nil {
			if err := a.move(seat, in); err != nil {
				return err
			}
		}
	}
	err := errors.Join(a.failure, a.registry.Run(inputs))
	if a.world != nil {
		a.world.Step()
		a.score()
	}
	if a.afterStep != nil {
		a.afterStep()
	}
	return err
}

// move fails if a player joins twice or leaves twice, since the ball is then missing or left behind.
func (a *arena) move(seat int, in lockstep.Input) (err error) {
	switch ball := &a.state.Players[seat].Ball; {
	case in.Joined && *ball != 0:
		return errors.New("a player joined without having left")
	case in.Joined:
		*ball, err = a.world.Create(solid(body.Dynamic, geom.V(2*seat-7, 1, -3), geom.Sphere(fixed.One/2)))
	case in.Left:
		*ball, err = 0, a.world.Remove(*ball)
	case len(in.Data) >= 2:
		err = a.world.ApplyForce(*ball, geom.V(int(int8(in.Data[0]))*30, 0, int(int8(in.Data[1]))*30).Wide())
	}
	return err
}

func (a *arena) score() {
	for _, h := range a.world.Hits() {
		for seat := range a.state.Players {
			if p := &a.state.Players[seat]; p.Ball == h.A.Body && h.Speed > 20*fixed.One {
				p.Health--
				a.emit(hit{a.state.Tick, seat})
			}
		}
	}
}

func (a *arena) over() bool { return a.state.Tick == a.state.LastTick }

// at plants a fault that is part of every run of a tick, as a real one is.
func (a *arena) at(tick uint64, fault func()) {
	a.afterStep = func() {
		if a.state.Tick == tick {
			fault()
		}
	}
}

// nudge adds one raw unit to a body's upward velocity.
func (a *arena) nudge(t testing.TB, id world.BodyID) {
	b, err := a.world.Body(id)
	require.NoError(t, err)
	b.Velocity.Y++
	require.NoError(t, a.world.SetVelocity(id, b.Velocity))
}
