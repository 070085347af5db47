package lanes_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/internal/backend"
	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/kernelgen/lanes/testdata/random"
)

var (
	cases   = flag.Int("cases", 12, "the number of random kernels")
	harness = flag.String("harness", "", "keep the program that runs them in this file, to run on another CPU")
)

// generated writes p, and returns the flag that makes the go command see its files in the folder pkg.
func generated(t *testing.T, p *lanes.Package, dir, pkg string) (overlayFlag string) {
	t.Helper()
	require.NoError(t, p.Write(dir))
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	replace := map[string]string{}
	for _, file := range files {
		replace[filepath.Join(pkg, file.Name())] = filepath.Join(dir, file.Name())
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	require.NoError(t, err)
	path := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(path, overlay, 0o644))
	return "-overlay=" + path
}

func output(t *testing.T, name string, args ...string) string {
	t.Helper()
	text, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
	require.NoError(t, err, "%s", text)
	return string(text)
}

func TestRandomKernelsMeanWhatTheySay(t *testing.T) {
	count := *cases
	if testing.Short() {
		count = 3
	}
	p, table := lanes.NewPackage("main"), ""
	for seed := range count {
		batch := p.Batch(fmt.Sprint("batch", seed), "")
		for i, program := range random.Case(seed) {
			p.Kernel(fmt.Sprintf("case%dstep%d", seed, i), "", func(k *lanes.Kernel) { program.Describe(k, batch) })
		}
		table += fmt.Sprintf("inTurn(case%dstep0, case%[1]dstep1, case%[1]dstep2),\n", seed)
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "cases.go"), []byte("package main\nvar cases = []runner{\n"+table+"}\n"), 0o644))
	overlay, program := generated(t, p, dir, "testdata/harness"), *harness
	if program == "" {
		program = filepath.Join(dir, "harness.exe")
	}
	output(t, "go", "build", overlay, "-o", program, "./testdata/harness")
	assert.Equal(t, fmt.Sprintf("%d cases agree on %v\n", count, backend.Available()), output(t, program))
}
