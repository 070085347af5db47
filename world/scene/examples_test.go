package scene

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// watchExample runs a scene of examples/scenes, and calls look after each tick.
func watchExample(t *testing.T, name string, look func(*Stage)) *Stage {
	s, err := Load("../../examples/scenes/" + name + ".json")
	require.NoError(t, err)
	stage, timeline := build(t, s), s.Timeline()
	for tick := uint64(1); tick <= s.Ticks; tick++ {
		require.NoError(t, stage.Step(timeline.At(tick)))
		look(stage)
	}
	return stage
}

func stateOf(t *testing.T, stage *Stage, name string) world.Body {
	id, _ := stage.Find(name)
	b, err := stage.World.Body(id)
	require.NoError(t, err)
	return b
}

func TestWalkerExampleTakesItsCourse(t *testing.T) {
	var course []string
	stage := watchExample(t, "walker", func(stage *Stage) {
		id, _ := stage.Find("walker")
		c, err := stage.World.Character(id)
		require.NoError(t, err)
		ground := "air"
		for _, m := range stage.Members() {
			if m.ID == c.Ground.Body {
				ground = m.Name
			}
		}
		if len(course) == 0 || course[len(course)-1] != ground {
			course = append(course, ground)
		}
	})
	assert.Equal(t, "ground, stair 1, stair 2, stair 3, stair 4, stair 5, air, landing, ramp, ground, belt, turntable", strings.Join(course, ", "))
	assert.Greater(t, stateOf(t, stage, "crate").Position.X.Float64(), 3.5, "it was pushed")
	assert.InDelta(t, 1, stateOf(t, stage, "walker").Spin.Y.Float64(), 1e-3)
}

func TestCarExampleDrivesOverItsHills(t *testing.T) {
	lowest, highest := math.Inf(1), math.Inf(-1)
	stage := watchExample(t, "car", func(stage *Stage) {
		car := stateOf(t, stage, "car")
		require.Greater(t, car.Rotation.Basis().Y.Y.Float64(), 0.85, "it stays upright")
		ray := world.Query{Position: car.Position, Filter: world.Filter{Skip: world.SkipDynamic}}
		ground, found, err := stage.World.Cast(ray, geom.V(0, -2, 0))
		require.True(t, found, err)
		require.InDelta(t, 0.7, ground.Distance.Float64(), 0.25, "its springs carry it")
		lowest, highest = min(lowest, car.Position.Y.Float64()), max(highest, car.Position.Y.Float64())
	})
	assert.Greater(t, highest-lowest, 1.5)
	assert.InDelta(t, 12*0.42*13, stateOf(t, stage, "car").Position.X.Float64()+35, 6, "it keeps the pace of its wheels")
}

const everyBodyFeature = `{"gravity": [0, 0, 0], "bodies": [
  {"name": "man", "type": "kinematic", "character": {"stepHeight": 0, "mass": 60}, "shapes": [{"capsule": {"radius": 0.3, "halfHeight": 0.5}}]},
  {"name": "lift", "type": "kinematic", "position": [9, 0, 0], "shapes": [{"sphere": 1, "surfaceVelocity": [1, 0, 0], "rollingResistance": 0.5}]},
  {"name": "ball", "position": [22, 2, 2], "mass": 5, "centreOfMass": [0, 0, 0], "locks": ["y", "z", "spinY"], "disabled": true, "shapes": [{"sphere": 1}]}],
"inputs": [{"tick": 1, "walk": {"body": "man", "velocity": [6, 0, 0]}}, {"tick": 1, "jump": {"body": "man", "speed": 3}},
  {"tick": 1, "moveTo": {"body": "lift", "position": [9, 1, 0]}}, {"tick": 1, "disable": "man"}, {"tick": 1, "enable": "man"}, {"tick": 1, "enable": "ball"},
  {"tick": 1, "explode": {"centre": [20, 2, 2], "radius": 2, "impulse": 100, "maxSpeed": 6, "shielded": true, "layers": [0]}}]}`

func TestBodyFeaturesAreReadWrittenAndApplied(t *testing.T) {
	s := read(t, everyBodyFeature)
	want := body.DefaultCharacter()
	want.StepHeight, want.Mass = 0, 60<<32
	assert.Equal(t, &want, s.Bodies[0].Character)
	assert.Equal(t, body.LockY|body.LockZ|body.LockSpinY, s.Bodies[2].Locks)
	var text strings.Builder
	require.NoError(t, s.Write(&text))
	assert.Equal(t, s, read(t, text.String()))

	stage := build(t, s)
	require.NoError(t, stage.Step(s.Inputs))
	assert.InDelta(t, 0.1, stateOf(t, stage, "man").Position.X.Float64(), 1e-4)
	assert.InDelta(t, 0.05, stateOf(t, stage, "man").Position.Y.Float64(), 1e-4)
	assert.Equal(t, geom.V(9, 1, 0), stateOf(t, stage, "lift").Position)
	assert.Equal(t, geom.V(6, 0, 0), stateOf(t, stage, "ball").Velocity)

	for change, want := range map[[2]string]string{
		{`"walk": {"body": "man"`, `"walk": {"body": "lift"`}: `inputs[0].walk.body: body "lift" is not a character`,
		{`"speed": 3`, `"speed": -3`}:                         "inputs[1].jump: speed",
		{`{"body": "lift"`, `{"body": "ball"`}:                `inputs[2].moveTo.body: body "ball" is not kinematic`,
		{`"radius": 2`, `"radius": 0`}:                        "inputs[6].explode: radius",
		{`"spinY"`, `"w"`}:                                    `"w" is not one of`,
	} {
		_, err := Read(strings.NewReader(strings.Replace(everyBodyFeature, change[0], change[1], 1)))
		assert.ErrorContains(t, err, want)
	}
}
