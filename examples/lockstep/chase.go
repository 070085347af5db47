package main

import (
	"errors"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/game"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

const seats = 4

var identity = replay.Game{Name: "chase", Version: "1", Revision: world.Revision}

type chase struct {
	sim   *game.Game
	world *world.World
	state struct { // With the world, this is everything that is hashed, saved and sent.
		TicksLeft uint32
		Crate     world.BodyID
		Balls     [seats]world.BodyID
	}
}

func newChase(ticks uint32) (c *chase, err error) {
	c = &chase{}
	if c.world, err = world.New(world.Settings{Gravity: world.EarthGravity()}); err != nil {
		return nil, err
	}
	_, floorErr := c.add(body.Static, geom.V(0, -1, 0), geom.Box(500*fixed.One, fixed.One, 500*fixed.One))
	crate, crateErr := c.add(body.Dynamic, geom.V(3, 1, 4), geom.Box(fixed.One/2, fixed.One/2, fixed.One/2))
	c.state.TicksLeft, c.state.Crate = ticks, crate
	c.sim, err = game.New(&c.state, c.world, c.step)
	return c, errors.Join(floorErr, crateErr, err)
}

func (c *chase) add(kind body.Kind, at geom.Vec3, shape geom.Shape) (world.BodyID, error) {
	return c.world.Create(body.Def{Kind: kind, Position: at, Shapes: []body.Shape{{Geometry: shape}}})
}

// step is the rules. Everything that it needs to know, joins and leaves included, is in the inputs.
func (c *chase) step(inputs [][]byte) (err error) {
	for seat, input := range inputs[:min(len(inputs), seats)] {
		switch in, ball := lockstep.ReadInput(input), &c.state.Balls[seat]; {
		case in.Joined:
			*ball, err = c.add(body.Dynamic, geom.V(2*seat, 3, 0), geom.Sphere(fixed.One/2))
		case in.Left:
			err = c.world.Remove(*ball)
		case len(in.Data) == 2:
			push := geom.V(int(int8(in.Data[0])), 0, int(int8(in.Data[1]))).Mul(30 * fixed.One)
			err = c.world.ApplyForce(*ball, push.Wide())
		}
		if err != nil {
			return err
		}
	}
	c.world.Step()
	c.state.TicksLeft--
	return nil
}

func (c *chase) over() bool { return c.state.TicksLeft == 0 }

// steer stands in for a keyboard: it pushes towards the crate. Inputs need not be deterministic.
func (c *chase) steer(seat int) []byte {
	ball, _ := c.world.Pose(c.state.Balls[seat]) // zero until the ball is made
	crate, _ := c.world.Pose(c.state.Crate)
	toward := func(from, to fixed.Q) byte { return byte(min(max((to-from)/fixed.One, -2), 2) * 60) }
	return []byte{toward(ball.Position.X, crate.Position.X), toward(ball.Position.Z, crate.Position.Z)}
}
