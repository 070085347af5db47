package script_test

import (
	"fmt"

	"github.com/carom/carom/fuzz/internal/script"
	"github.com/carom/carom/world"
)

func ExamplePlay() {
	w, _ := world.New(world.Settings{})
	outcomes := script.Play(w, []script.Call{{Method: "Step"}, {Method: "Remove", Target: script.Target{ID: 7}}})
	fmt.Println(outcomes[1].Error, outcomes[1].Hash == outcomes[0].Hash)
	// Output: body 0x7: not in the world true
}
