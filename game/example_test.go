package game_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/game"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Juggling is a game in which any input kicks a ball upwards.
type Juggling struct {
	Ball  world.BodyID
	Kicks []int32 // by player
}

func newJuggling() *game.Game {
	w := must(world.New(world.Settings{Gravity: world.EarthGravity()}))
	state := &Juggling{Kicks: make([]int32, 2)}
	state.Ball = must(w.Create(body.Def{Shapes: []body.Shape{{Geometry: geom.Sphere(fixed.One / 4)}}}))
	return must(game.New(state, w, func(inputs [][]byte) (err error) {
		for player := range min(len(inputs), len(state.Kicks)) {
			if len(inputs[player]) > 0 {
				state.Kicks[player]++
				err = errors.Join(err, w.SetVelocity(state.Ball, geom.V(0, 5, 0)))
			}
		}
		w.Step()
		return err
	}))
}

// play records a second in which Bo kicks once.
func play(kickAt int) *replay.File {
	var file bytes.Buffer
	g := newJuggling()
	header := replay.Header{Game: replay.Game{Name: "juggling", Revision: world.Revision}, TickRate: 60, Players: []string{"Ann", "Bo"}}
	recorder := must(replay.NewRecorder(&file, header, g))
	for tick := 1; tick <= 60; tick++ {
		inputs := make([][]byte, 2)
		if tick == kickAt {
			inputs[1] = []byte{1}
		}
		if err := errors.Join(g.Step(inputs), recorder.Record(inputs)); err != nil {
			log.Fatal(err)
		}
	}
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}
	return must(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))
}

func Example() {
	watcher := must(game.Watch(play(30)))
	var state Juggling
	if err := errors.Join(watcher.SeekTick(45), watcher.State(&state)); err != nil {
		log.Fatal(err)
	}
	ball, _ := watcher.Body(state.Ball)
	fmt.Printf("kicks %v, rising at %.1f m/s\n", state.Kicks, ball.Velocity.Y.Float64())

	report := must(game.Diff(play(30), play(40), replay.Game{}, nil))
	fmt.Println("tick", report.Tick, report.Fields[0])
	// Output:
	// kicks [0 1], rising at 2.4 m/s
	// tick 30 Kicks[1]: 1 against 0
}

func ExampleNew_unsafeField() {
	type Player struct{ Health float32 }
	type Match struct{ Players []Player }
	_, err := game.New(new(Match), nil, func([][]byte) error { return nil })
	fmt.Println(err)
	// Output: Match.Players[].Health: float32 rounds differently on different CPUs; use fixed.Q
}
