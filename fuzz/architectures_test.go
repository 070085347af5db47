package fuzz

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/fuzz/internal/script"
)

const module = "github.com/carom/carom"

var (
	scriptCount = flag.Int("scripts", 16, "compare this many scripts between architectures")
	firstScript = flag.Int("scripts.seed", 20, "the seed of the first of them")
)

// output runs a command that must succeed, and returns what it printed.
func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var messages bytes.Buffer
	cmd.Stderr = &messages
	printed, err := cmd.Output()
	require.NoError(t, err, "%v:\n%.2000s%s", cmd, printed, &messages)
	return printed
}

func goTool(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	return exec.CommandContext(t.Context(), "go", args...)
}

// machine is a folder with the player and the carom command, built for one architecture.
type machine struct {
	dir      string
	launcher []string
}

// newMachine skips the test if nothing here can run the architecture, unless CI is set.
func newMachine(t *testing.T, arch string) machine {
	t.Helper()
	m, system := machine{dir: t.TempDir()}, runtime.GOOS
	switch {
	case arch == runtime.GOARCH, arch == "386" && runtime.GOARCH == "amd64" && system != "darwin":
	case arch == "wasm":
		wazero := strings.TrimSpace(string(output(t, goTool(t, "-C", "../tools", "tool", "-n", "wazero"))))
		m.launcher, system = []string{wazero, "run", "-cachedir", t.TempDir(), "-mount", m.dir + ":/"}, "wasip1"
	default:
		emulator := "qemu-" + strings.NewReplacer("arm64", "aarch64", "amd64", "x86_64", "386", "i386").Replace(arch)
		if _, err := exec.LookPath(emulator); err != nil {
			require.Empty(t, os.Getenv("CI"), "CI needs %s, from the package qemu-user", emulator)
			t.Skipf("%s is not installed: it is in Debian's package qemu-user", emulator)
		}
		m.launcher, system = []string{emulator}, "linux"
	}
	build := goTool(t, "build", "-buildvcs=false", "-o", m.dir, module+"/fuzz/internal/player", module+"/cmd/carom")
	if arch != runtime.GOARCH {
		// Compiling the libraries is most of this test's time. carom's own code is compiled as a user's would be.
		build.Args = append([]string{"go", "build", "-gcflags=all=-l -dwarf=false", "-gcflags=" + module + "/...=-dwarf=false"}, build.Args[2:]...)
		build.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0")
	}
	output(t, build)
	return m
}

func (m machine) run(t *testing.T, input []byte, program string, args ...string) []byte {
	t.Helper()
	words := append(append(append([]string{}, m.launcher...), filepath.Join(m.dir, program)), args...)
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Stdin = m.dir, bytes.NewReader(input)
	return output(t, cmd)
}

// comparison is some scripts, and what they do in this process.
type comparison struct {
	jobs []script.Job
	want [][]script.Outcome
}

func (c *comparison) add(t *testing.T, s script.Script, cut int) {
	t.Helper()
	w := newWorld(t, s.Settings)
	outcomes := script.Play(w, s.Calls[:cut])
	c.jobs = append(c.jobs, script.Job{Script: s, Cut: cut, Encoded: w.Encode(nil)})
	c.want = append(c.want, append(outcomes, script.Play(w, s.Calls[cut:])...))
}

// check has a machine play the scripts and resume them from our encodings. Its own encodings must be
// the same bytes, so whatever decodes ours decodes them.
func (c *comparison) check(t *testing.T, m machine) {
	t.Helper()
	input, err := json.Marshal(c.jobs)
	require.NoError(t, err)
	var reports []script.Report
	require.NoError(t, json.Unmarshal(m.run(t, input, "player"), &reports))
	require.Len(t, reports, len(c.jobs))
	for i, r := range reports {
		job, name := &c.jobs[i], fmt.Sprintf("script %d", i)
		require.Len(t, r.Outcomes, len(job.Script.Calls))
		require.Len(t, r.Resumed, len(job.Script.Calls)-job.Cut)
		requireOutcomes(t, job.Script, c.want[i], 0, r.Outcomes, name)
		require.True(t, bytes.Equal(job.Encoded, r.Encoded), "%s encodes differently after %d calls", name, job.Cut)
		requireOutcomes(t, job.Script, c.want[i], job.Cut, r.Resumed, name+", decoded")
	}
}

func TestArchitecturesAgree(t *testing.T) {
	if testing.Short() {
		t.Skip("builds for seven architectures")
	}
	t.Parallel()
	var c comparison
	for seed := *firstScript; seed < *firstScript+*scriptCount; seed++ {
		s := try(t, scripts.Example(seed)).Script
		c.add(t, s, newDice(uint64(seed)).IntN(len(s.Calls)))
	}
	home := newMachine(t, runtime.GOARCH)
	require.NoError(t, os.WriteFile(filepath.Join(home.dir, "scene.json"), skirmish(t), 0o600))
	home.run(t, nil, "carom", "run", "scene.json", "--record", "match.replay")
	verified := string(home.run(t, nil, "carom", "verify", "match.replay"))
	require.Contains(t, verified, fmt.Sprintf("ok: %d ticks, hash", skirmishTicks))
	recording, err := os.ReadFile(filepath.Join(home.dir, "match.replay"))
	require.NoError(t, err)

	for _, arch := range []string{"amd64", "386", "wasm", "arm64", "arm", "riscv64", "s390x"} {
		t.Run(arch, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, arch)
			t.Run("scripts", func(t *testing.T) { c.check(t, m) })
			t.Run("replay", func(t *testing.T) {
				require.NoError(t, os.WriteFile(filepath.Join(m.dir, "match.replay"), recording, 0o600))
				require.Equal(t, verified, string(m.run(t, nil, "carom", "verify", "match.replay")))
			})
		})
	}
}

// Each process has its own addresses, map order and seeds.
func TestFiftyProcessesGiveOneHash(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the carom command")
	}
	t.Parallel()
	m := newMachine(t, runtime.GOARCH)
	require.NoError(t, os.WriteFile(filepath.Join(m.dir, "scene.json"), skirmish(t), 0o600))
	run := func() string { return string(m.run(t, nil, "carom", "run", "scene.json", "--ticks", "90", "--hashes")) }
	first := run()
	require.Equal(t, 90, strings.Count(first, "\n"))
	for range 49 {
		require.Equal(t, first, run())
	}
}
