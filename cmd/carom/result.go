package main

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world/scene"
)

// runResult is what carom run --json prints.
type runResult struct {
	Ticks   uint64       `json:"ticks"`
	Seconds float64      `json:"seconds"`
	Hash    string       `json:"hash"`
	Kernel  string       `json:"kernel"`
	Bodies  []bodyResult `json:"bodies"`
}

type bodyResult struct {
	Name     string        `json:"name"`
	Position [3]fixed.Q    `json:"position"`
	Rotation [4]fixed.Unit `json:"rotation"`
	Velocity [3]fixed.Q    `json:"velocity"`
	Spin     [3]fixed.Q    `json:"spin"`
	Asleep   bool          `json:"asleep"`
}

func printJSON(out io.Writer, stage *scene.Stage, elapsed time.Duration) error {
	w, members := stage.World, stage.Members()
	result := runResult{w.Tick(), elapsed.Seconds(), fmt.Sprintf("%016x", w.Hash()), w.Kernel(), make([]bodyResult, len(members))}
	for i, m := range members {
		b, err := w.Body(m.ID)
		if err != nil {
			return err
		}
		q := b.Rotation
		result.Bodies[i] = bodyResult{m.Name, parts(b.Position), [4]fixed.Unit{q.X, q.Y, q.Z, q.W}, parts(b.Velocity), parts(b.Spin), b.Asleep}
	}
	return json.NewEncoder(out).Encode(result)
}

func parts(v geom.Vec3) [3]fixed.Q { return [3]fixed.Q{v.X, v.Y, v.Z} }

func printSummary(out io.Writer, stage *scene.Stage, elapsed time.Duration) error {
	w := stage.World
	_, err := fmt.Fprintf(out, "%d ticks in %.4f s, hash %016x, kernel %s\n", w.Tick(), elapsed.Seconds(), w.Hash(), w.Kernel())
	return err
}
