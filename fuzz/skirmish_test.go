package fuzz

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

const skirmishTicks = 180

// skirmish returns the scene file of a match that never settles: a paddle stirs 120 loose bodies, and bullets fly among them.
func skirmish(t *testing.T) []byte {
	t.Helper()
	type object = map[string]any
	type list = []any
	d := newDice(1)
	bodies := list{
		object{"type": "static", "shapes": list{
			object{"box": list{11, 0.5, 11}, "position": list{0, -0.5, 0}},
			object{"box": list{0.5, 5, 10}, "position": list{9.2, 5, 0}}, object{"box": list{0.5, 5, 10}, "position": list{-9.2, 5, 0}},
			object{"box": list{10, 5, 0.5}, "position": list{0, 5, 9.2}}, object{"box": list{10, 5, 0.5}, "position": list{0, 5, -9.2}},
		}},
		object{"type": "kinematic", "position": list{0, 0.5, 0}, "spin": list{0, 0.8, 0}, "shapes": list{object{"box": list{6.2, 0.45, 0.25}}}},
	}
	for i := range 120 {
		size := func() float64 { return d.between(0.2, 0.4) }
		bodies = append(bodies, object{
			"name": fmt.Sprint(i), "position": list{float64(i%11-5) * 1.4, d.between(1.5, 3), float64(i/11-5) * 1.4},
			"rotation": list{d.NormFloat64(), d.NormFloat64(), d.NormFloat64(), d.NormFloat64()},
			"shapes": list{choose(d, object{"sphere": size()}, object{"box": list{size(), size(), size()}},
				object{"capsule": object{"radius": size(), "halfHeight": size()}})},
		})
	}
	var inputs list
	for tick := 30; tick < skirmishTicks; tick += 30 {
		inputs = append(inputs,
			object{"tick": tick, "remove": fmt.Sprint(tick / 30)},
			object{"tick": tick, "push": object{"body": fmt.Sprint(60 + tick/30), "impulse": list{200, 500, 0}}},
			object{"tick": tick, "spawn": object{
				"bullet": true, "position": list{-8, 2, 0}, "velocity": list{300, -40, d.between(-200, 200)},
				"shapes": list{object{"sphere": 0.05, "restitution": 0.9}},
			}})
	}
	file, err := json.Marshal(object{"ticks": skirmishTicks, "bodies": bodies, "inputs": inputs})
	require.NoError(t, err)
	return file
}
