package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/editor"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/cmd/ricochet/internal/table"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/replay"
)

func run(t *testing.T, args ...string) (status int, out, messages string) {
	t.Helper()
	t.Setenv("RICOCHET_DATA", t.TempDir())
	var stdout, stderr strings.Builder
	return execute(args, console{t.Context(), &stdout, &stderr}), stdout.String(), stderr.String()
}

// duel is a map on which a match is short: there is little to do but hit the one enemy unit.
func duel(t *testing.T) string {
	t.Helper()
	m := editor.Starter()
	m.Name = "Duel"
	for _, x := range []int{-8, 8} {
		m.Blocks = append(m.Blocks, arena.Block{Code: arena.Breakable, Position: geom.V(x, 1, 0), Scale: geom.V(1, 2, 3)})
	}
	path := filepath.Join(t.TempDir(), "duel.json")
	require.NoError(t, m.Save(path))
	return path
}

func TestPlayVerifyAndWatch(t *testing.T) {
	file, arenaFile := filepath.Join(t.TempDir(), "match.replay"), duel(t)
	status, line, messages := run(t, "--bot", "--headless", "--speed", "100", "--seed", "3", "--map", arenaFile, "--record", file)
	require.Equal(t, success, status, messages)
	assert.Regexp(t, `^\{"ticks":\d+,"hash":"[0-9a-f]{16}","winner":[01]\}\n$`, line)
	_, again, _ := run(t, "play", "--bot", "--headless", "--speed", "77", "--seed", "3", "--map", arenaFile)
	assert.Equal(t, line, again)
	assert.Len(t, table.Folder(os.Getenv("RICOCHET_DATA")).Replays(), 1)

	status, verified, _ := run(t, "verify", file)
	assert.Equal(t, success, status)
	assert.Equal(t, line, verified)

	status, watched, _ := run(t, "watch", file, "--headless")
	require.Equal(t, success, status)
	var played, shown table.Result
	require.NoError(t, json.Unmarshal([]byte(line), &played))
	require.NoError(t, json.Unmarshal([]byte(watched), &shown))
	played.Hash = ""
	assert.Equal(t, played, shown)

	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, whole[:len(whole)/2], 0o600))
	status, verified, _ = run(t, "verify", file)
	assert.Equal(t, success, status)
	assert.Contains(t, verified, `"unfinished":true`)
}

func TestVerifyFailsOnAWrongHash(t *testing.T) {
	m, err := rules.New(editor.Starter(), 0)
	require.NoError(t, err)
	file, err := os.Create(filepath.Join(t.TempDir(), "cheat.replay"))
	require.NoError(t, err)
	recorder, err := replay.NewRecorder(file, replay.Header{Game: rules.Identity, TickRate: rules.TickRate, Players: []string{"a", "b"}}, m.Game)
	require.NoError(t, err)
	inputs := make([][]byte, 2)
	require.NoError(t, m.Step(inputs))
	m.State.Pieces[3].Health++
	require.NoError(t, recorder.Record(inputs))
	require.NoError(t, recorder.Close())
	require.NoError(t, file.Close())
	status, _, messages := run(t, "verify", file.Name())
	assert.Equal(t, checkFailed, status)
	assert.Contains(t, messages, "tick 1")
}

func TestBadInputIsNamed(t *testing.T) {
	empty := filepath.Join(t.TempDir(), "empty.json")
	require.NoError(t, os.WriteFile(empty, []byte(`{"blocks": []}`), 0o600))
	for want, args := range map[string][]string{
		"empty.json: blocks: there is no redUnit": {"play", "--headless", "--map", empty},
		"the built-in maps are courtyard":         {"host", "--headless", "--listen", "127.0.0.1:0", "--map", "nowhere"},
		"--speed: 0 is outside":                   {"--headless", "--speed", "0"},
		"not easy, normal or hard":                {"--headless", "--level", "brutal"},
		"cannot record":                           {"--headless", "--record", filepath.Join(t.TempDir(), "no", "file")},
		"loss":                                    {"--headless", "--loss", "15"},
		"bad join code":                           {"join", "--headless", "abc"},
		"not a replay file":                       {"verify", empty},
		"empty.json: not a replay":                {"watch", "--headless", empty},
	} {
		status, out, messages := run(t, args...)
		assert.Equal(t, badInput, status, args)
		assert.Empty(t, out)
		assert.Contains(t, messages, want)
	}
}

func TestHostAndGuestOnOtherCPUs(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("it plays in real time, against an emulated process, on amd64 Linux")
	}
	qemu, err := exec.LookPath("qemu-aarch64")
	if err != nil {
		require.Empty(t, os.Getenv("CI"), "CI must have qemu-aarch64")
		t.Skip("qemu-aarch64 is not installed")
	}
	folder := t.TempDir()
	program, guestFile := filepath.Join(folder, "ricochet-arm64"), filepath.Join(folder, "guest.replay")
	compile := exec.CommandContext(t.Context(), "go", "build", "-o", program, ".")
	compile.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	output, err := compile.CombinedOutput()
	require.NoError(t, err, "%s", output)

	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	defer cancel()
	both := []string{"--bot", "--headless", "--speed", "8", "--data", folder}
	printed, hostOut := io.Pipe()
	hostStatus := make(chan int, 1)
	go func() {
		hostStatus <- execute(append([]string{"host", "--listen", "127.0.0.1:0", "--seed", "0"}, both...), console{ctx, hostOut, os.Stderr})
		_ = hostOut.Close()
	}()
	lines := bufio.NewScanner(printed)
	require.True(t, lines.Scan())
	code, ok := strings.CutPrefix(lines.Text(), "join code: ")
	require.True(t, ok)

	guest := exec.CommandContext(ctx, qemu, append([]string{program, "join", code, "--lag", "150ms", "--loss", "0.15", "--record", guestFile}, both...)...)
	var guestOut strings.Builder
	guest.Stdout, guest.Stderr = &guestOut, os.Stderr
	require.NoError(t, guest.Start())
	require.True(t, lines.Scan())
	require.NoError(t, guest.Wait())
	require.Equal(t, success, <-hostStatus)
	assert.Equal(t, lines.Text()+"\n", guestOut.String())
	_, verified, _ := run(t, "verify", guestFile)
	assert.Equal(t, guestOut.String(), verified)
	_, watched, _ := run(t, "watch", "--headless", guestFile)
	assert.Regexp(t, `"ending":"(core|units)"`, watched)
	t.Log(verified, watched)
}
