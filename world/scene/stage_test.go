package scene

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func ballAt(name string, x int) *Body {
	return &Body{name, body.Def{Position: geom.V(3*x, 0, 0), Shapes: []body.Shape{{Geometry: geom.Sphere(fixed.One)}}}}
}

func TestTimelineOrdersInputsAndStartsAtTick1(t *testing.T) {
	in := []Input{{Tick: 5, Remove: "a"}, {Tick: 1, Remove: "b"}, {Tick: 5, Remove: "c"}, {Tick: 0, Remove: "d"}}
	timeline := (&Scene{Inputs: in}).Timeline()
	assert.Empty(t, timeline.At(0))
	assert.Equal(t, []Input{in[3], in[1]}, timeline.At(1))
	assert.Empty(t, timeline.At(2))
	assert.Equal(t, []Input{in[0], in[2]}, timeline.At(5))
	assert.Empty(t, timeline.At(6))
}

func TestMembersAreInSceneOrderThoughSlotsAreReused(t *testing.T) {
	stage := build(t, &Scene{Bodies: []Body{*ballAt("a", 0), *ballAt("", 1), *ballAt("c", 2)}})
	require.NoError(t, stage.Step([]Input{{Remove: "a"}, {Spawn: ballAt("d", 3)}}))
	var names []string
	for i, m := range stage.Members() {
		names = append(names, m.Name)
		pose, err := stage.World.Pose(m.ID)
		require.NoError(t, err)
		assert.Equal(t, geom.V(3*(i+1), 0, 0), pose.Position)
	}
	assert.Equal(t, []string{"", "c", "d"}, names)
	for _, name := range []string{"a", "", "x"} {
		_, found := stage.Find(name)
		assert.False(t, found, name)
	}
	require.ErrorContains(t, stage.Step([]Input{{Remove: "a"}}), `tick 2: no body named "a"`)
	require.ErrorContains(t, stage.Step([]Input{{Spawn: ballAt("c", 9)}}), `duplicate name "c"`)
	require.ErrorContains(t, stage.Step([]Input{{}}), "needs exactly one")
}

func TestRestoreAndDecodeBringNamesBack(t *testing.T) {
	type saved struct {
		snapshot *Snapshot
		members  []Member
		hash     uint64
	}
	const names = 6
	rapid.Check(t, func(t *rapid.T) {
		stage, saves := build(t, &Scene{Bodies: []Body{*ballAt("0", 0)}}), []saved{}
		t.Repeat(map[string]func(*rapid.T){
			"spawn or remove": func(t *rapid.T) {
				n := rapid.IntRange(0, names-1).Draw(t, "body")
				in := Input{Spawn: ballAt(fmt.Sprint(n), n)}
				if _, found := stage.Find(fmt.Sprint(n)); found {
					in = Input{Remove: fmt.Sprint(n)}
				}
				if err := stage.Step([]Input{in}); err != nil {
					require.ErrorContains(t, err, "duplicate name")
					require.Len(t, namesakes(stage.everyMember(), fmt.Sprint(n)), 1)
				}
			},
			"save": func(*rapid.T) {
				saves = append(saves, saved{new(Snapshot), stage.Members(), stage.World.Hash()})
				stage.Save(saves[len(saves)-1].snapshot)
			},
			"restore": func(t *rapid.T) {
				if len(saves) == 0 {
					t.Skip()
				}
				s := saves[rapid.IntRange(0, len(saves)-1).Draw(t, "save")]
				require.NoError(t, stage.Restore(s.snapshot))
				require.Equal(t, s.members, stage.Members())
				require.Equal(t, s.hash, stage.World.Hash())
			},
			"decode": func(t *rapid.T) {
				decoded, err := DecodeStage(stage.Encode([]byte{1})[1:])
				require.NoError(t, err)
				require.Equal(t, stage.everyMember(), decoded.everyMember())
				require.Equal(t, stage.World.Hash(), decoded.World.Hash())
				stage = decoded
			},
			"": func(t *rapid.T) {
				for n := range names {
					var want []Member
					if id, found := stage.Find(fmt.Sprint(n)); found {
						want = []Member{{fmt.Sprint(n), id}}
					}
					require.Equal(t, want, namesakes(stage.Members(), fmt.Sprint(n)))
				}
			},
		})
	})
}

func namesakes(members []Member, name string) (found []Member) {
	for _, m := range members {
		if m.Name == name {
			found = append(found, m)
		}
	}
	return found
}

func TestDecodeStageRefusesBadData(t *testing.T) {
	data := build(t, &Scene{Bodies: []Body{*ballAt("a", 0), *ballAt("b", 1)}}).Encode(nil)
	for size := range data {
		_, err := DecodeStage(data[:size])
		require.Error(t, err, size)
	}
	data[4+memberBytes] = 'b'
	_, err := DecodeStage(data)
	require.ErrorContains(t, err, `duplicate name "b"`)
	data[3] = 0x80
	_, err = DecodeStage(data)
	require.ErrorIs(t, err, errTooManyShapes)
}
