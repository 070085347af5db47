package scene_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world/scene"
)

func withJoints(joints string) (*scene.Scene, error) {
	return scene.Read(strings.NewReader(`{"joints": [` + joints + `], "bodies": [
		{"name": "post", "type": "static", "shapes": [{"sphere": 1}]}, {"name": "ball", "position": [3, 0, 0], "shapes": [{"sphere": 1}]}]}`))
}

func TestJointsAreReadAndWrittenWhole(t *testing.T) {
	s, err := withJoints(`{"type": "wheel", "a": "post", "b": "ball", "anchor": [3, 0, 0], "axis": [0, 1, 0], "axle": [0, 0, 1], "limit": [-1, 2],
		"motor": {"speed": 3, "maxForce": 4}, "spring": {"hertz": 5, "dampingRatio": 6, "target": 1}, "steering": {"angle": 2, "maxTorque": 7},
		"breakForce": 8, "breakTorque": 9, "collide": true, "userData": 10},
		{"type": "distance", "a": "ball", "b": "post", "anchor": [3, 0, 0], "anchorB": [0, 0, 0], "length": 2},
		{"type": "ball", "a": "post", "b": "ball", "frames": {"a": {"position": [1, 0, 0]}, "b": {"rotation": [0, 1, 0, 0]}}, "cone": 1}`)
	require.NoError(t, err)
	const one, wide = fixed.One, fixed.WideOne
	assert.Equal(t, []scene.Joint{
		{A: "post", B: "ball", Joint: body.Joint{
			Kind: body.Wheel, Anchor: geom.V(3, 0, 0), Axis: geom.V(0, 1, 0), Axle: geom.V(0, 0, 1), Limit: &body.Limit{Lower: -one, Upper: 2 * one},
			Motor: body.Motor{Speed: 3 * one, MaxForce: 4 * wide}, Spring: body.Spring{Hertz: 5 * one, DampingRatio: 6 * one, Target: one},
			Steering: body.Steering{Angle: 2 * one, MaxTorque: 7 * wide}, BreakForce: 8 * wide, BreakTorque: 9 * wide, Collide: true, UserData: 10,
		}},
		{A: "ball", B: "post", Joint: body.Joint{Kind: body.Distance, Anchor: geom.V(3, 0, 0), Length: 2 * one}},
		{A: "post", B: "ball", Joint: body.Joint{
			Frames: &[2]geom.Transform{{Position: geom.V(1, 0, 0)}, {Rotation: geom.Quat{Y: fixed.UnitOne}}}, Cone: one,
		}},
	}, s.Joints)

	var text bytes.Buffer
	require.NoError(t, s.Write(&text))
	again, err := scene.Read(&text)
	require.NoError(t, err)
	assert.Equal(t, s.Joints, again.Joints)
	stage, err := again.Build()
	require.NoError(t, err)
	assert.Len(t, slices.Collect(stage.World.Joints()), 3)
}

func TestBadJointIsNamed(t *testing.T) {
	for keys, want := range map[string]string{
		`"type": "glue", "b": "ball"`:                 `joints[0].type: "glue" is not ball`,
		`"type": "ball", "b": "bal"`:                  `joints[0].b: no listed body is named "bal"`,
		`"type": "ball", "b": "post"`:                 "two different bodies",
		`"type": "hinge", "b": "ball"`:                "joints[0]: axis: this hinge joint needs one",
		`"type": "distance", "b": "ball"`:             `needs the key "anchorB"`,
		`"type": "ball", "b": "ball", "limit": [1]`:   "joints[0].limit: needs 2 numbers",
		`"type": "ball", "b": "ball", "motor": {}`:    `lacks the key "maxForce"`,
		`"type": "weld", "b": "ball", "length": 0.25`: "length: a weld joint has none",
	} {
		_, err := withJoints(`{"a": "post", "anchor": [0, 0, 0], ` + keys + `}`)
		assert.ErrorContains(t, err, want)
	}
}
