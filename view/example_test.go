package view_test

import (
	"fmt"
	"os"
	"time"

	"github.com/carom/carom/view"
	"github.com/carom/carom/world"
)

// A game's ticks: obey the page, step, show. None of it waits for a page, or needs one.
func Example() {
	server, err := view.Serve(view.Config{Files: os.DirFS("testdata/page"), NoBrowser: true})
	if err != nil {
		panic(err)
	}
	defer server.Close() //nolint:errcheck // the program is ending
	w, _ := world.New(world.Settings{Gravity: world.EarthGravity()})
	stream := server.Stream("world")

	for range 60 {
		for len(server.Messages()) > 0 {
			var id world.BodyID
			if m := <-server.Messages(); m.Name == "remove" && m.Decode(&id) == nil {
				_ = w.Remove(id) // It may be gone already.
			}
		}
		w.Step()
		stream.ShowWorld(w, time.Second/60)
		if err := server.Publish("tick", w.Tick()); err != nil {
			panic(err)
		}
	}
	fmt.Println(w.Tick(), "ticks shown to", server.Pages(), "pages")
	// Output: 60 ticks shown to 0 pages
}
