package lockstep_test

import (
	"fmt"
	"log"
	"time"

	"github.com/carom/carom/game"
	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
	"github.com/carom/carom/replay"
)

// Tug is a tug of war: each tick's input is how hard a player pulls.
type Tug struct {
	Tick, Rope int32
}

// Heave is a command that adds one great pull.
type Heave struct{ Strength int32 }

func newTug(name string, pull byte) (*Tug, lockstep.Config) {
	tug, registry := &Tug{}, &lockstep.Registry{}
	direction := func(seat int) int32 { return int32(1 - 2*seat) }
	lockstep.OnCommand(registry, func(seat int, h Heave) { tug.Rope += direction(seat) * min(h.Strength, 100) })
	sim, err := game.New(tug, nil, func(inputs [][]byte) error {
		for seat, input := range inputs {
			if in := lockstep.ReadInput(input); len(in.Data) == 1 {
				tug.Rope += direction(seat) * int32(in.Data[0])
			}
		}
		tug.Tick++
		return registry.Run(inputs)
	})
	if err != nil {
		log.Fatal(err)
	}
	return tug, lockstep.Config{
		Game: replay.Game{Name: "tug", Version: "1"}, Sim: sim, Registry: registry, Players: []string{name},
		Input: func(int) []byte { return []byte{pull} },
		Over:  func() bool { return tug.Tick == 100 },
	}
}

// Two machines play over a bad link, here a virtual one. Package quicnet gives a real one.
func Example() {
	network := netsim.New(1)
	annsTug, config := newTug("ann", 3)
	ann, err := lockstep.Host(network, lockstep.Match{}, config)
	if err != nil {
		log.Fatal(err)
	}
	bobsTug, config := newTug("bob", 2)
	bob, err := lockstep.Join(network.Dial(netsim.Link{Lag: 80 * time.Millisecond, Loss: 0.2}), config)
	if err != nil {
		log.Fatal(err)
	}
	if err := ann.Command(0, Heave{50}); err != nil {
		log.Fatal(err)
	}

	for going := true; going; network.Advance(time.Second / 60) {
		going = ann.Update(network.Now())
		going = bob.Update(network.Now()) || going
	}
	fmt.Println(*annsTug, ann.Err(), ann.Close())
	fmt.Println(*bobsTug, bob.Err(), bob.Close())
	// Output:
	// {100 150} <nil> <nil>
	// {100 150} <nil> <nil>
}
