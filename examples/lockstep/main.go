// Lockstep is a networked game in which the players' balls jostle for the middle of a floor. One process hosts and
// prints a join code, others join with it, and all end on the same hash. docs/networking.md walks through it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/game"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
	"github.com/carom/carom/lockstep/quicnet"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

var (
	listen   = flag.String("listen", "127.0.0.1:0", "where to host; try :7777 for other machines")
	join     = flag.String("join", "", "join with this code, and do not host")
	ticks    = flag.Uint64("ticks", 600, "the length of the match, when hosting")
	rollback = flag.Int("rollback", 0, "how many ticks to predict")
	record   = flag.String("record", os.DevNull, "write a replay to this file")
	token    = flag.String("token", "", "keep the rejoin token in this file")
	lag      = flag.Duration("lag", 0, "add this much lag each way")
	loss     = flag.Float64("loss", 0, "lose this share of packets each way")
	identity = replay.Game{Name: "jostle", Version: "1", Revision: world.Revision}
)

type jostle struct {
	world *world.World
	state struct { // With the world, this is everything that is hashed, saved and sent.
		LastTick uint64
		Balls    [lockstep.MaxSeats]world.BodyID
	}
}

// setUp runs on the host alone. Guests load what it made.
func (j *jostle) setUp() error {
	j.state.LastTick = *ticks
	_, err := j.world.Create(body.Def{Kind: body.Static, Shapes: []body.Shape{{Geometry: geom.Box(500*fixed.One, fixed.One, 500*fixed.One)}}})
	return err
}

// step is the rules. Everything that it needs to know, joins and leaves included, is in the inputs.
func (j *jostle) step(inputs [][]byte) (err error) {
	for seat := 0; seat < min(len(inputs), lockstep.MaxSeats) && err == nil; seat++ {
		switch in, ball := lockstep.ReadInput(inputs[seat]), &j.state.Balls[seat]; {
		case in.Joined:
			*ball, err = j.world.Create(body.Def{Position: geom.V(2*seat-3, 3, seat), Shapes: []body.Shape{{Geometry: geom.Sphere(fixed.Half)}}})
		case in.Left:
			err = j.world.Remove(*ball)
		case len(in.Data) == 2:
			err = j.world.ApplyForce(*ball, geom.V(int(int8(in.Data[0])), 0, int(int8(in.Data[1]))).Mul(30*fixed.One).Wide())
		}
	}
	j.world.Step()
	return err
}

// steer stands in for a keyboard: it pushes towards the middle. Inputs need not be deterministic.
func (j *jostle) steer(seat int) []byte {
	ball, _ := j.world.Pose(j.state.Balls[seat]) // zero until the ball is made
	inward := func(at fixed.Q) byte { return byte(min(max(-at/(fixed.One/64), -120), 120)) }
	return []byte{inward(ball.Position.X), inward(ball.Position.Z)}
}

func main() {
	flag.Parse()
	ctx, j := context.Background(), &jostle{world: must(world.New(world.Settings{Gravity: world.EarthGravity()}))}
	file, options := must(os.Create(*record)), quicnet.Options{Link: netsim.Link{Lag: *lag, Loss: *loss}}
	config := lockstep.Config{
		Game: identity, Sim: must(game.New(&j.state, j.world, j.step)), Players: []string{"bot"}, Input: j.steer,
		Over: func() bool { return j.world.Tick() == j.state.LastTick }, Rollback: *rollback, Record: file, TokenFile: *token,
	}
	var session *lockstep.Session
	if *join != "" {
		session = must(lockstep.Join(must(quicnet.Dial(ctx, *join, options)), config))
	} else {
		listener := must(quicnet.Listen(*listen, options))
		fmt.Println("join code:", listener.Code())
		session = must(lockstep.Host(listener, lockstep.Match{Seats: 4, StartWith: 2, Setup: j.setUp}, config))
	}
	err := session.Run(ctx, func() { // A real game draws here.
		for _, event := range session.Events() {
			fmt.Println(event)
		}
	})
	status := must(session.Status(), errors.Join(err, session.Close(), file.Close()))
	fmt.Printf("ended at tick %d on hash %016x, with delay %d\n", status.Tick, status.Hash, status.Delay)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
