package scene_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/carom/carom/world/scene"
)

func Example() {
	s, err := scene.Read(strings.NewReader(`{
		"gravity": [0, 0, 0], "ticks": 60,
		"bodies": [{"name": "crate", "shapes": [{"box": [0.5, 0.5, 0.5]}]}],
		"inputs": [{"tick": 31, "push": {"body": "crate", "impulse": [4000, 0, 0]}}]
	}`))
	if err != nil {
		log.Fatal(err)
	}
	stage, err := s.Build()
	if err != nil {
		log.Fatal(err)
	}
	timeline := s.Timeline()
	for tick := uint64(1); tick <= s.Ticks; tick++ {
		if err := stage.Step(timeline.At(tick)); err != nil {
			log.Fatal(err)
		}
	}
	id, _ := stage.Find("crate")
	crate, err := stage.World.Body(id)
	fmt.Println(crate.Position.X, "m at", crate.Velocity.X, "m/s", err)
	// Output: 2 m at 4 m/s <nil>
}
