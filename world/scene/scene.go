// Package scene reads and writes scene files: a world's settings, its bodies, joints and timed inputs, as JSON.
// [Scene.Build] makes the world, and finds its bodies by name. docs/scenes.md gives the format.
package scene

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/world"
)

// Limits on a scene.
const (
	MaxFileBytes = 64 << 20
	MaxShapes    = 500_000 // in the whole file, spawned bodies included
	MaxJoints    = 500_000
	MaxInputs    = 500_000
	MaxNameBytes = 256
	MaxTick      = 1<<32 - 1
)

// Scene is the content of a scene file.
type Scene struct {
	Settings world.Settings
	Ticks    uint64 // how long to run, unless told otherwise
	Bodies   []Body
	Joints   []Joint
	Inputs   []Input
}

// Body is a body's definition and its name, which is unique in its scene or empty.
type Body struct {
	Name string
	body.Def
}

// Input is something done to the world before the step of a tick. The first step makes tick 1;
// inputs for tick 0 come before it too, and before those for tick 1.
// Exactly one of the fields after Tick is set.
type Input struct {
	Tick            uint64
	Spawn           *Body
	Remove          string // a body's name
	Push            *Push
	Walk            *Walk
	Jump            *Jump
	MoveTo          *MoveTo
	Enable, Disable string // a body's name
	Explode         *Explode
}
