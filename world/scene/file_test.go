package scene

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

const everyKey = `{"version": 1, "tickRate": 40, "substeps": 2, "gravity": [1, -2, 3], "sleep": false, "ticks": 60, "joints": [],
"bodies": [
  {"name": "café", "type": "dynamic", "position": [0.3, 2, 3], "rotation": [0, 0, 2, 0], "velocity": [4, 5, 6], "spin": [7, 8, 9],
   "gravityScale": 0, "linearDamping": 0.5, "angularDamping": 0.25, "bullet": true, "userData": 18446744073709551615,
   "until": {"layers": [2], "hits": 3, "remove": true}, "shapes": [{"sphere": 0.5, "friction": 0}]},
  {"asleep": true, "shapes": [
    {"box": [1, 2, 3], "position": [1, 0, 0], "rotation": [1, 0, 0, 0], "density": 2.5, "restitution": 1},
    {"capsule": {"radius": 1, "halfHeight": 2}, "layers": [0, 63], "ignores": [1], "group": 5, "sensor": true, "userData": 6}]}],
"inputs": [{"tick": 3, "remove": "wall"}, {"tick": 1, "push": {"body": "café", "impulse": [100000, 0, 0.5]}},
  {"tick": 2, "spawn": {"name": "wall", "type": "static", "shapes": [{"sphere": 1}]}}]}`

func read(t require.TestingT, text string) *Scene {
	s, err := Read(strings.NewReader(text))
	require.NoError(t, err)
	return s
}

func build(t require.TestingT, s *Scene) *Stage {
	stage, err := s.Build()
	require.NoError(t, err)
	return stage
}

func rewrite(t require.TestingT, s *Scene) *Scene {
	var text strings.Builder
	require.NoError(t, s.Write(&text))
	return read(t, text.String())
}

func TestEveryKeyIsReadAndWritten(t *testing.T) {
	const one = fixed.One
	want := &Scene{
		Settings: world.Settings{TickRate: 40, Substeps: 2, Gravity: geom.V(1, -2, 3), NoSleep: true},
		Ticks:    60,
		Bodies: []Body{
			{"café", body.Def{
				Position: geom.Vec3{X: 19661, Y: 2 * one, Z: 3 * one}, Rotation: geom.Quat{Z: fixed.UnitOne},
				Velocity: geom.V(4, 5, 6), Spin: geom.V(7, 8, 9), GravityScale: new(fixed.Q), LinearDamping: one / 2, AngularDamping: one / 4,
				Bullet: true, UserData: 1<<64 - 1, Until: body.Until{Layers: 4, Hits: 3, Remove: true},
				Shapes: []body.Shape{{Geometry: geom.Sphere(one / 2), Material: &body.Material{}}},
			}},
			{"", body.Def{Asleep: true, Shapes: []body.Shape{
				{
					Geometry: geom.Box(one, 2*one, 3*one), Position: geom.V(1, 0, 0), Rotation: geom.Quat{X: fixed.UnitOne},
					Density: 5 * fixed.WideOne / 2, Material: &body.Material{Friction: 39322, Restitution: one},
				},
				{Geometry: geom.Capsule(one, 2*one), Filter: body.Filter{Layers: 1<<63 | 1, Ignores: 2, Group: 5}, Sensor: true, UserData: 6},
			}}},
		},
		Inputs: []Input{
			{Tick: 3, Remove: "wall"},
			{Tick: 1, Push: &Push{"café", geom.WideVec3{X: 100000 * fixed.WideOne, Z: fixed.WideOne / 2}}},
			{Tick: 2, Spawn: &Body{"wall", body.Def{Kind: body.Static, Shapes: []body.Shape{{Geometry: geom.Sphere(one)}}}}},
		},
	}
	assert.Equal(t, want, read(t, everyKey))
	assert.Equal(t, want, rewrite(t, want))
	inputs, err := ParseInputs(AppendInputs(nil, want.Inputs))
	require.NoError(t, err)
	assert.Equal(t, want.Inputs, inputs)
}

func TestDefaults(t *testing.T) {
	s := read(t, `{}`)
	assert.EqualValues(t, 600, s.Ticks)
	assert.Equal(t, world.Settings{TickRate: 60, Substeps: 4, Gravity: geom.Vec3{Y: fixed.MustParse("-9.81")}}, build(t, s).World.Settings())
}

func TestUntidyFilesReadAsCleanOnes(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(everyKey)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + everyKey,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(everyKey, "\n", "\r\n") + "\r\n",
		"escapes":         strings.NewReplacer("é", `\u00e9`, "bodies", `\u0062odies`).Replace(everyKey),
		"exponents":       strings.NewReplacer(": 60", ": 6e1", ": 40", ": 0.4E+2", "0.3", "3e-1", "18446744073709551615", "1.8446744073709551615e19").Replace(everyKey),
		"points":          strings.NewReplacer(": 60", ": 60.0", ": 1,", ": 1.000,", "[0, 0,", "[-0.0, -0,").Replace(everyKey),
		"float noise":     strings.NewReplacer(": 60", ": 59.99999999999999", "0.3", "0.30000000000000004", "[0, 0,", "[6.1e-17, -1e-320,").Replace(everyKey),
	} {
		require.NotEqual(t, everyKey, text, name)
		assert.Equal(t, read(t, everyKey), read(t, text), name)
	}
}

func TestBadFilesAreRefusedWithTheirCause(t *testing.T) {
	const ball = `"shapes": [{"sphere": 1}]`
	inBody := func(keys string) string { return `{"bodies": [{` + ball + `}, {` + keys + `, "name": "b"}]}` }
	inShape := func(keys string) string { return inBody(`"shapes": [{` + keys + `}]`) }
	inInputs := func(inputs string) string {
		return `{"bodies": [{"name": "a", ` + ball + `}, {"name": "s", "type": "static", ` + ball + `}], "inputs": [` + inputs + `]}`
	}
	for _, c := range [][2]string{
		{" ", "the file is empty"},
		{"[]", "must be an object, not a list"},
		{"{} {}", "more text follows"},
		{"{} x", "line 1, column 4: not valid JSON"},
		{"{\n\"ticks\": 5\n\"sleep\": true}", "line 3, column 1: not valid JSON"},
		{"{\r\n\"gravity\": [0,\r\n0,0,]}", "line 3, column 4: gravity: not valid JSON"},
		{`{"bodies": [`, "not valid JSON: unexpected EOF"},
		{`{"ticks": NaN}`, "ticks: not valid JSON"},
		{"{\"bodies\": [{\"name\": \"\xe9\"}]}", "invalid UTF-8"},
		{`{"version": 2}`, "version: this program reads format version 1, not 2"},
		{`{"Ticks": 2}`, `unknown key "Ticks"; the keys here are version, tickRate`},
		{`{"ticks": 2, "ticks": 2}`, `the key "ticks" is given twice`},
		{`{"ticks": 2.5}`, "ticks: 2.5 is not a whole number"},
		{`{"ticks": -1}`, "ticks: -1 is not a whole number"},
		{`{"ticks": 1e999999999}`, "ticks: 1e999999999 is not a whole number"},
		{`{"ticks": ` + strings.Repeat("9", 1e6) + `}`, "is not a whole number"},
		{`{"tickRate": 0}`, "tickRate: 0 is not a whole number from 20 to 240"},
		{`{"substeps": 0}`, "substeps: 0 is not"},
		{`{"sleep": 1}`, "sleep: must be true or false, not a number"},
		{`{"gravity": [0, 2000, 0]}`, "gravity: 2000"},
		{`{"joints": [{}]}`, `joints[0]: lacks the key "type"`},
		{`{"bodies": ` + strings.Repeat("[", 1e6), "bodies[0]: must be an object, not a list"},
		{inBody(`"postion": [0, 0, 0]`), `bodies[1] (body "b"): unknown key "postion"`}, //nolint:misspell // the slip under test
		{inBody(`"position": [0, 0]`), `bodies[1].position (body "b"): needs 3 numbers, not 2`},
		{inBody(`"position": [0, 0, 0, 0]`), `bodies[1].position (body "b"): has more than 3`},
		{inBody(`"position": [0, "1", 0]`), `bodies[1].position[1] (body "b"): must be a number, not a string`},
		{inBody(`"position": [0, 1e999999999, 0]`), `position[1] (body "b"): 1e999999999 is outside the range`},
		{inBody(`"position": [0, 17000, 0], ` + ball), `bodies[1] (body "b"): position: 17000 is outside`},
		{inBody(`"spin": null`), `spin (body "b"): must be a list, not null`},
		{inBody(`"name": "a", "bullet": true, "bullet": true`), `bodies[1] (body "a"): the key "bullet" is given twice`},
		{inBody(`"rotation": [0, 0, 0, 0]`), `rotation (body "b"): is too near zero`},
		{inBody(`"type": "Static"`), `type (body "b"): "Static" is not dynamic, static or kinematic`},
		{inBody(`"userData": 18446744073709551616`), "userData"},
		{inBody(`"bullet": false`), `lacks the key "shapes"`},
		{inBody(`"asleep": true, "spin": [1, 0, 0], ` + ball), `asleep (body "b"): a body with velocity or spin`},
		{inBody(`"name": "b", ` + ball + `}, {` + ball), `bodies[2].name: duplicate name "b"`},
		{inBody(`"name": "` + strings.Repeat("n", 257) + `", ` + ball + `}, {` + ball), "at most 256 bytes"},
		{inShape(``), `shapes[0] (body "b"): needs one of the keys sphere, box, capsule`},
		{inShape(`"sphere": 1, "box": [1, 1, 1]`), `has both "sphere" and "box"`},
		{inShape(`"capsule": {"radius": 1}`), `shapes[0].capsule (body "b"): lacks the key "halfHeight"`},
		{inShape(`"hull": [[0, 0, 0]]`), "hull: it needs from 4"},
		{inShape(`"mesh": {}`), `lacks the key "vertices"`},
		{inShape(`"sphere": -1`), "sphere radius: -1 is outside"},
		{inShape(`"sphere": 1, "density": 1e-20`), `density (body "b"): must be above 0`},
		{inShape(`"sphere": 1, "restitution": 1.5`), "restitution: 1.5 is outside"},
		{inShape(`"sphere": 1, "layers": []`), "needs at least one layer"},
		{inShape(`"sphere": 1, "layers": [64]`), `layers[0] (body "b"): 64 is not`},
		{inInputs(`{"remove": "a"}`), `inputs[0]: lacks the key "tick"`},
		{inInputs(`{"tick": 1}`), "needs one of the keys spawn, remove, push"},
		{inInputs(`{"tick": 1, "remove": ""}`), "needs a body's name"},
		{inInputs(`{"tick": 1, "remove": "x"}`), `inputs[0].remove: no body is named "x" at tick 1`},
		{inInputs(`{"tick": 9, "remove": "a"}, {"tick": 4, "remove": "a"}`), `inputs[0].remove: body "a" was already removed at tick 4`},
		{inInputs(`{"tick": 2, "remove": "x"}, {"tick": 2, "spawn": {"name": "x", ` + ball + `}}`), `no body is named "x" at tick 2`},
		{inInputs(`{"tick": 1, "push": {"body": "s", "impulse": [1, 0, 0]}}`), `inputs[0].push.body: body "s" is static`},
		{inInputs(`{"tick": 1, "spawn": {"name": "a", ` + ball + `}}`), `inputs[0].spawn.name: duplicate name "a"`},
		{inInputs(`{"tick": 1, "spawn": {"shapes": 1, "name": "x"}}`), `inputs[0].spawn.shapes (body "x"): must be a list`},
	} {
		_, err := Read(strings.NewReader(c[0]))
		if assert.ErrorContains(t, err, c[1], "%.200s", c[0]) {
			assert.Less(t, len(err.Error()), 400)
		}
	}
}

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestLimitsStopEndlessFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 70 MB")
	}
	_, err := Read(endlessSpaces{})
	require.ErrorContains(t, err, "over the limit of 64 MiB")
	crowded := `{"shapes": [` + strings.Repeat(`{"sphere":1},`, 999) + `{"sphere":1}]},`
	_, err = Read(strings.NewReader(`{"bodies": [` + strings.Repeat(crowded, 501)))
	require.ErrorContains(t, err, "bodies[500].shapes[0]: the scene has more than 500000 shapes")
}

func TestLoadNamesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "level.json")
	require.NoError(t, os.WriteFile(path, []byte(`{"tick": 1}`), 0o600))
	_, err := Load(path)
	require.ErrorContains(t, err, path+": line 1")
}

func TestWriteRefusesWhatReadWould(t *testing.T) {
	for cause, s := range map[string]*Scene{
		"tickRate":          {Settings: world.Settings{TickRate: 1}},
		"ticks":             {Ticks: MaxTick + 1},
		"inputs[0].tick":    {Inputs: []Input{{Tick: MaxTick + 1}}},
		"needs exactly one": {Inputs: []Input{{Remove: "a", Push: &Push{}}}},
		"is not UTF-8":      {Bodies: []Body{{Name: "\xff"}}},
		"shapes":            {Bodies: []Body{{}}},
	} {
		var text bytes.Buffer
		require.ErrorContains(t, s.Write(&text), cause)
		assert.Zero(t, text.Len())
	}
}

func TestWriteThenReadGivesTheSameHash(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q := func(least, most fixed.Q) fixed.Q {
			return fixed.Q(rapid.Int32Range(int32(least), int32(most)).Draw(t, "q"))
		}
		vec := func(least, most fixed.Q) geom.Vec3 {
			return geom.Vec3{X: q(least, most), Y: q(least, most), Z: q(least, most)}
		}
		turn := func() geom.Quat { // of any length, as a definition's may be
			part := func() fixed.Unit { return fixed.Unit(q(fixed.Min, fixed.Max)) }
			return geom.Quat{X: part(), Y: part(), Z: part(), W: part()}
		}
		s := &Scene{Settings: world.Settings{Gravity: vec(-1<<20, 1<<20)}}
		for i := range rapid.IntRange(1, 4).Draw(t, "bodies") {
			half := vec(1<<12, 1<<17)
			s.Bodies = append(s.Bodies, Body{fmt.Sprint(i, " ", rapid.StringN(0, 5, -1).Draw(t, "name")), body.Def{
				Position: vec(-1<<29, 1<<29), Rotation: turn(), Velocity: vec(-1<<22, 1<<22), Spin: vec(-1<<20, 1<<20),
				Shapes: []body.Shape{{
					Geometry: geom.Box(half.X, half.Y, half.Z), Position: vec(-1<<16, 1<<16), Rotation: turn(),
					Density: fixed.Wide(rapid.Int64Range(1<<32, 1<<44).Draw(t, "density")),
					Filter:  body.Filter{Layers: rapid.Uint64().Draw(t, "layers"), Group: rapid.Uint64().Draw(t, "group")},
				}},
			}})
		}
		want, got := build(t, s), build(t, rewrite(t, s))
		require.Equal(t, want.World.Hash(), got.World.Hash())
		require.Equal(t, want.Members(), got.Members())
	})
}

func FuzzRead(f *testing.F) {
	f.Add(everyKey)
	f.Add(`{"bodies": [{"rotation": [0.1, 0.2, 0.3, 4e0], "shapes": [{"box": [1, 1, 1]}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		require.Equal(t, s, rewrite(t, s))
		require.NoError(t, build(t, s).Step(s.Timeline().At(1)))
	})
}

func BenchmarkRead20000Bodies(b *testing.B) {
	const crate = `{"position":[12.5,0.5,-7.25],"rotation":[0,0.382683,0,0.92388],"asleep":true,"shapes":[{"box":[0.5,0.5,0.5]}]}`
	text := strings.NewReader(`{"bodies":[` + strings.Repeat(crate+",", 19999) + crate + `]}`)
	b.SetBytes(text.Size())
	for b.Loop() {
		_, err := Read(io.NewSectionReader(text, 0, text.Size()))
		require.NoError(b, err)
	}
}
