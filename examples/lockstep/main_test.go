package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/game"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

const asProgram = "CAROM_TEST_AS_PROGRAM"

// TestMain lets the test binary be the example, which saves building that again.
func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

// buildARM64 has the flags of package fuzz's cross builds, so that the two share compiled libraries.
func buildARM64(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "lockstep")
	compile := exec.CommandContext(t.Context(), "go", "build", "-gcflags=all=-l -dwarf=false",
		"-gcflags=github.com/carom/carom/...=-dwarf=false", "-buildvcs=false", "-o", program, ".")
	compile.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	output, err := compile.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return program
}

type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	lines  *bufio.Scanner
	replay string
}

func start(t *testing.T, command []string, args ...string) *process {
	p := &process{t: t, replay: filepath.Join(t.TempDir(), "match.replay")}
	p.cmd = exec.CommandContext(t.Context(), command[0], append(append(command[1:len(command):len(command)], "-record", p.replay), args...)...)
	p.cmd.Env = append(os.Environ(), asProgram+"=1")
	output, err := p.cmd.StdoutPipe()
	require.NoError(t, err)
	p.lines, p.cmd.Stderr = bufio.NewScanner(output), t.Output()
	require.NoError(t, p.cmd.Start())
	hang := time.AfterFunc(3*time.Minute, func() { _ = p.cmd.Process.Kill() })
	t.Cleanup(func() { hang.Stop(); _ = p.cmd.Wait() })
	return p
}

// expect reads up to a line that matches, and returns the pattern's last group.
func (p *process) expect(pattern string) string {
	p.t.Helper()
	for p.lines.Scan() {
		p.t.Logf("%d: %s", p.cmd.Process.Pid, p.lines.Text())
		if match := regexp.MustCompile(pattern).FindStringSubmatch(p.lines.Text()); match != nil {
			return match[len(match)-1]
		}
	}
	require.FailNow(p.t, "the process ended early", "wanted %q", pattern)
	return ""
}

func (p *process) verify() replay.Result {
	file, err := os.ReadFile(p.replay)
	require.NoError(p.t, err)
	j := &jostle{world: must(world.New(world.Settings{}))}
	result, err := replay.Verify(bytes.NewReader(file), identity, must(game.New(&j.state, j.world, j.step)))
	require.NoError(p.t, err)
	return result
}

// requireOneHash checks what each process printed, and its replay as this process plays it.
func requireOneHash(t *testing.T, ticks uint64, all ...*process) {
	hashes := map[string]bool{}
	for _, p := range all {
		hash := p.expect(fmt.Sprintf(`ended at tick %d on hash (\w+)`, ticks))
		require.NoError(t, p.cmd.Wait())
		result := p.verify()
		assert.Equal(t, ticks, result.Tick)
		assert.Equal(t, hash, fmt.Sprintf("%016x", result.Hash))
		assert.False(t, result.Cut)
		hashes[hash] = true
	}
	assert.Len(t, hashes, 1)
}

func TestProcesses(t *testing.T) {
	if testing.Short() || runtime.GOOS == "js" || runtime.GOOS == "wasip1" {
		t.Skip("it plays in real time, in processes of its own")
	}
	native := []string{must(os.Executable())}
	var emulated []string
	if qemu, err := exec.LookPath("qemu-aarch64"); err == nil {
		emulated = []string{qemu, buildARM64(t)}
	}
	needQEMU := func(t *testing.T) {
		if emulated == nil {
			require.Empty(t, os.Getenv("CI"), "CI must have qemu-aarch64")
			t.Skip("qemu-aarch64 is not installed")
		}
	}

	t.Run("against arm64", func(t *testing.T) {
		t.Parallel()
		needQEMU(t)
		host := start(t, emulated, "-ticks", "180")
		guest := start(t, native, "-join", host.expect(`join code: (\w+)`), "-rollback", "8")
		requireOneHash(t, 180, host, guest)
	})

	t.Run("against arm64 on a bad link, with a late joiner", func(t *testing.T) {
		t.Parallel()
		needQEMU(t)
		host := start(t, native, "-ticks", "600")
		code := host.expect(`join code: (\w+)`)
		guest := start(t, emulated, "-join", code, "-lag", "200ms", "-loss", "0.3")
		host.expect(`seat 1 .*joined`)
		late := start(t, emulated, "-join", code, "-rollback", "8")
		assert.NotEqual(t, "1", host.expect(`tick (\d+): seat 2 .*joined`))
		requireOneHash(t, 600, host, guest, late)
	})

	t.Run("killed and rejoined", func(t *testing.T) {
		t.Parallel()
		token := filepath.Join(t.TempDir(), "token")
		host := start(t, native, "-ticks", "330")
		code := host.expect(`join code: (\w+)`)
		victim := start(t, native, "-join", code, "-token", token)
		victim.expect(`seat 1 .*joined`)
		time.Sleep(2500 * time.Millisecond)
		require.NoError(t, victim.cmd.Process.Kill())
		require.Error(t, victim.cmd.Wait())

		again := start(t, native, "-join", code, "-token", token)
		// The host can step no further than the victim's inputs, which run ahead of what the victim has stepped.
		left, err := strconv.ParseUint(host.expect(`tick (\d+): seat 1 .*left`), 10, 64)
		require.NoError(t, err)
		host.expect(`seat 1 .*joined`)
		requireOneHash(t, 330, host, again)

		cut := victim.verify()
		assert.True(t, cut.Cut)
		assert.Positive(t, cut.Tick)
		assert.LessOrEqual(t, left-cut.Tick, uint64(60+inputLead))
	})
}

// inputLead bounds how far a process's inputs can be ahead of its game on loopback: its delay and its clock's slack.
const inputLead = 16
