package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/replay"
	"github.com/carom/carom/world/scene"
)

const gallery = "../../examples/scenes/gallery.json"

// carom runs the command, and requires its exit status.
func carom(t *testing.T, want status, args ...string) (out, messages string) {
	t.Helper()
	var stdout, stderr strings.Builder
	got := execute(args, console{&stdout, &stderr})
	require.Equal(t, want, got, "carom %v\n%s%s", args, &stdout, &stderr)
	return stdout.String(), stderr.String()
}

func runJSON(t *testing.T, args ...string) (result runResult) {
	t.Helper()
	out, messages := carom(t, success, append([]string{"run", "--json"}, args...)...)
	assert.Empty(t, messages)
	require.NoError(t, json.Unmarshal([]byte(out), &result))
	return result
}

func tempFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

const drifting = `{"gravity": [0, 0, 0], "ticks": 60,
	"bodies": [{"name": "gone", "position": [0, 9, 0], "shapes": [{"sphere": 1}]}, {"type": "static", "position": [0, -9, 0], "shapes": [{"sphere": 1}]}],
	"inputs": [{"tick": 31, "push": {"body": "crate", "impulse": [4000, 0, 0]}}, {"tick": 5, "remove": "gone"},
		{"tick": 6, "spawn": {"name": "crate", "velocity": [0, 0, 0], "shapes": [{"box": [0.5, 0.5, 0.5]}]}}]}`

func TestRunPrintsTheResultAsJSON(t *testing.T) {
	path := tempFile(t, drifting)
	out, _ := carom(t, success, "run", path, "--json", "--kernel", "portable", "--workers", "2")
	assert.Regexp(t, `^\{"ticks":60,"seconds":[0-9.e-]+,"hash":"[0-9a-f]{16}","kernel":"portable","bodies":`, out)
	_, bodies, _ := strings.Cut(out, `"bodies":`)
	//nolint:testifylint // the exact text of the end of the line, which is not JSON alone
	assert.Equal(t, `[{"name":"","position":[0,-9,0],"rotation":[0,0,0,1],"velocity":[0,0,0],"spin":[0,0,0],"asleep":true},`+
		`{"name":"crate","position":[2,0,0],"rotation":[0,0,0,1],"velocity":[4,0,0],"spin":[0,0,0],"asleep":false}]}`+"\n", bodies)

	for ticks, name := range map[string]string{"0": "gone", "4": "gone", "5": ""} {
		assert.Equal(t, name, runJSON(t, path, "--ticks", ticks).Bodies[0].Name, ticks)
	}
}

func TestHashesAreThoseOfTheLibrary(t *testing.T) {
	s, err := scene.Load(gallery)
	require.NoError(t, err)
	stage, err := s.Build()
	require.NoError(t, err)
	var want strings.Builder
	for tick := uint64(1); tick <= 40; tick++ {
		require.NoError(t, stage.Step(s.Timeline().At(tick)))
		fmt.Fprintf(&want, "%d %016x\n", tick, stage.World.Hash())
	}
	out, messages := carom(t, success, "run", gallery, "--hashes", "--ticks", "40")
	assert.Equal(t, want.String(), out)
	assert.Contains(t, messages, "40 ticks in")
}

func TestExamplesAgreeUnderEveryFlagAndVerify(t *testing.T) {
	scenes, err := filepath.Glob("../../examples/scenes/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, scenes)
	for _, path := range scenes {
		plain, rolled := tempFile(t, ""), tempFile(t, "")
		want, _ := carom(t, success, "run", path, "--ticks=310", "--hashes", "--record", plain)
		got, _ := carom(t, success, "run", path, "--ticks=310", "--hashes", "--record", rolled, "--rollback=8", "--kernel=portable")
		assert.Equal(t, want, got, path)

		hash := runJSON(t, path, "--ticks=310").Hash
		assert.True(t, strings.HasSuffix(want, "\n310 "+hash+"\n"), path)
		out, _ := carom(t, success, "verify", plain, rolled)
		assert.Equal(t, fmt.Sprintf("%s: ok: 310 ticks, hash %s\n%s: ok: 310 ticks, hash %[2]s\n", plain, hash, rolled), out)
	}
}

// recordDesync records a run of the gallery in which the input of one tick is applied but not recorded.
func recordDesync(t *testing.T, game replay.Game, dropped uint64) string {
	s, err := scene.Load(gallery)
	require.NoError(t, err)
	stage, err := s.Build()
	require.NoError(t, err)
	var file strings.Builder
	sim, timeline := &simulation{stage: stage}, s.Timeline()
	recorder, err := replay.NewRecorder(&file, replay.Header{Game: game, TickRate: 60, Players: []string{""}}, sim, replay.WithoutTrack())
	require.NoError(t, err)
	for tick := uint64(1); tick <= 100; tick++ {
		inputs := timeline.At(tick)
		require.NoError(t, sim.step(inputs))
		if tick == dropped {
			inputs = nil
		}
		require.NoError(t, recorder.Record([][]byte{scene.AppendInputs(nil, inputs)}))
	}
	require.NoError(t, recorder.Close())
	return file.String()
}

func TestVerifyReportsEachFileInOrder(t *testing.T) {
	whole := recordDesync(t, sceneGame, 0)
	good, differs := tempFile(t, whole), tempFile(t, recordDesync(t, sceneGame, 90))
	cut := tempFile(t, whole[:len(whole)-100])

	out, _ := carom(t, success, "verify", cut)
	assert.Contains(t, out, "ok: 60 ticks")
	assert.Contains(t, out, "cut short after tick 60")

	out, messages := carom(t, checkFailed, "verify", good, differs, cut, good)
	assert.Empty(t, messages)
	lines := strings.Split(strings.TrimSpace(out), "\n")
	require.Len(t, lines, 4)
	for i, want := range []string{good + ": ok: 100", differs + ": tick 90 differs", cut + ": ok: 60", good + ": ok: 100"} {
		assert.Contains(t, lines[i], want)
	}

	newer := sceneGame
	newer.Revision++
	for cause, path := range map[string]string{
		"fails its checksum":    tempFile(t, whole[:300]+"damage"+whole[306:]),
		`the game "ricochet"`:   tempFile(t, recordDesync(t, replay.Game{Name: "ricochet"}, 0)),
		"simulation revision":   tempFile(t, recordDesync(t, newer, 0)),
		"not a replay file":     gallery,
		"open no-such-file.rec": "no-such-file.rec",
	} {
		out, messages := carom(t, badInput, "verify", path, differs)
		assert.Contains(t, messages, path)
		assert.Contains(t, messages, cause)
		assert.Contains(t, out, "tick 90 differs")
	}
}

func TestBadUsageAndInputExit2(t *testing.T) {
	own := tempFile(t, drifting)
	for cause, args := range map[string][]string{
		"expected one of":            {},
		"<replay>":                   {"verify"},
		"unknown flag --fast":        {"run", gallery, "--fast"},
		"--ticks must be from 0":     {"run", gallery, "--ticks=-1"},
		"--workers must be from 1":   {"run", gallery, "--workers=0"},
		"--rollback must be from 0":  {"run", gallery, "--rollback=1001"},
		"--kernel must be one of":    {"run", gallery, "--kernel=sse"},
		"no-such-scene.json":         {"run", "no-such-scene.json"},
		`unknown key "bodys"`:        {"run", tempFile(t, `{"bodys": []}`)},
		"is the scene file":          {"run", own, "--record", own},
		filepath.Join("none", "out"): {"run", own, "--record", filepath.Join(t.TempDir(), "none", "out")},
	} {
		out, messages := carom(t, badInput, args...)
		assert.Empty(t, out)
		assert.Contains(t, messages, cause)
	}
}

func TestKernelThatTheCPULacksExits2(t *testing.T) {
	lacking := "neon"
	if runJSON(t, gallery, "--ticks=0").Kernel != "avx512" {
		lacking = "avx512"
	}
	_, messages := carom(t, badInput, "run", gallery, "--kernel", lacking)
	assert.Contains(t, messages, lacking)
}

func TestHelpHidesTheProfileFlagWhichWorks(t *testing.T) {
	out, _ := carom(t, success, "run", "--help")
	assert.Contains(t, out, "--rollback")
	assert.NotContains(t, out, "cpuprofile")

	profile := tempFile(t, "")
	carom(t, success, "run", gallery, "--ticks=5", "--cpuprofile", profile)
	info, err := os.Stat(profile)
	require.NoError(t, err)
	assert.Positive(t, info.Size())
}
