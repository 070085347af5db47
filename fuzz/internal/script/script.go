// Package script plays lists of calls on a world and digests all that a game could see of the result.
// Scripts are plain data, so that a program built for another CPU can play the same ones.
package script

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// Script is the whole life of a world.
type Script struct {
	Settings world.Settings
	Calls    []Call
}

// Call names one of Methods, and holds the arguments that it takes.
type Call struct {
	Method   string
	Target   Target          `json:",omitzero"`
	Def      *body.Def       `json:",omitzero"`
	Joint    *body.Joint     `json:",omitzero"`
	Shape    *body.Shape     `json:",omitzero"`
	Walker   *body.Character `json:",omitzero"`
	Point    geom.Vec3       `json:",omitzero"`
	Vector   geom.Vec3       `json:",omitzero"`
	Rotation geom.Quat       `json:",omitzero"`
	Push     geom.WideVec3   `json:",omitzero"`
	Scalars  [2]fixed.Q      `json:",omitzero"`
	Data     uint64          `json:",omitzero"`
	Filter   body.Filter     `json:",omitzero"`
	Until    body.Until      `json:",omitzero"`
	Geometry geom.Shape      `json:",omitzero"`
}

// Target picks a body and a shape from the world alone, so that a script can be resumed anywhere.
type Target struct {
	Body, Shape uint32 // places among those that exist, counted round
	ID          uint64 // if not zero it is used as it is, though it may be stale or made up
}

// BodyID returns the body that t picks.
func (t Target) BodyID(w *world.World) world.BodyID {
	return pick(t.ID, slices.Collect(w.Bodies()), t.Body)
}

func (t Target) shapeID(w *world.World) world.ShapeID {
	shapes, _ := w.Shapes(t.BodyID(w), nil) // no body, no shapes
	return pick(t.ID, shapes, t.Shape)
}

func pick[ID ~uint64](given uint64, ids []ID, place uint32) ID {
	if given != 0 || len(ids) == 0 {
		return ID(given)
	}
	return ids[place%uint32(len(ids))]
}

// Outcome is what a call left behind.
type Outcome struct {
	Hash   uint64 // of the world
	Result uint64 // a digest of what the call returned; for a step, of its events
	Error  string `json:",omitzero"`
}

// Apply makes the call, and returns an outcome that has no Hash.
func (c *Call) Apply(w *world.World) Outcome {
	result, err := methods[c.Method](w, c)
	outcome := Outcome{Result: Digest(result)}
	if err != nil {
		outcome.Error = err.Error()
	}
	return outcome
}

// Play makes the calls, and hashes the world after each.
func Play(w *world.World, calls []Call) []Outcome {
	outcomes := make([]Outcome, len(calls))
	for i := range calls {
		outcomes[i] = calls[i].Apply(w)
		outcomes[i].Hash = w.Hash()
	}
	return outcomes
}
