package fuzz

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/fuzz/internal/script"
	"github.com/carom/carom/world"
)

var (
	update    = flag.Bool("update", false, "write the golden hashes of a new revision")
	overwrite = flag.Bool("overwrite", false, "with -update, replace the golden hashes of this revision, if it was never released")
)

// The golden scripts are stored, so that a change to the generator does not look like one to the engine.
// To draw new ones, delete their file and update.
const (
	goldenScriptsFile = "testdata/golden-scripts.json.gz"
	goldenHashesFile  = "testdata/golden.json"
	goldenCount       = 40
)

// golden has a digest of every hash, event and answer in each script.
type golden struct {
	Revision int
	Digests  []string
}

func readGoldenScripts(t *testing.T) (all []script.Script) {
	t.Helper()
	packed, err := os.ReadFile(goldenScriptsFile)
	if os.IsNotExist(err) && *update {
		for seed := range goldenCount {
			all = append(all, try(t, scripts.Example(1000+seed)).Script)
		}
		var file bytes.Buffer
		writer := gzip.NewWriter(&file)
		require.NoError(t, json.NewEncoder(writer).Encode(all))
		require.NoError(t, writer.Close())
		require.NoError(t, os.WriteFile(goldenScriptsFile, file.Bytes(), 0o600))
		return all
	}
	require.NoError(t, err)
	return unpackScripts(t, packed)
}

func unpackScripts(t *testing.T, packed []byte) (all []script.Script) {
	t.Helper()
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(reader).Decode(&all))
	return all
}

func TestGoldenHashesPinTheRevision(t *testing.T) {
	t.Parallel()
	got := golden{Revision: world.Revision}
	for _, s := range readGoldenScripts(t) {
		outcomes := script.Play(newWorld(t, s.Settings), s.Calls)
		for i := range outcomes {
			outcomes[i].Error = "" // its wording is no part of the revision
		}
		got.Digests = append(got.Digests, fmt.Sprintf("%016x", script.Digest(outcomes)))
	}
	var pinned golden
	file, err := os.ReadFile(goldenHashesFile)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(file, &pinned))
	if !*update {
		require.Equal(t, pinned, got, "if the change is meant, raise world.Revision and run: go test ./fuzz -run Golden -update")
		return
	}
	require.True(t, *overwrite || got.Revision > pinned.Revision || slices.Equal(got.Digests, pinned.Digests),
		"revision %d has other hashes: raise world.Revision or, if it was never released, add -overwrite", pinned.Revision)
	file, err = json.MarshalIndent(got, "", "  ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(goldenHashesFile, append(file, '\n'), 0o600))
}
