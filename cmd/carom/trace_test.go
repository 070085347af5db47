package main

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A corridor along Z with one static wall and one dynamic, open at both ends.
const traceCorridor = `{"bodies": [{"type": "static", "position": [-3, 0, 0], "shapes": [{"box": [1, 5, 20]}]},
	{"position": [3, 0, 0], "shapes": [{"box": [1, 5, 20]}]}]}`

func TestTracePrintsEachPathAndCountsCasts(t *testing.T) {
	args := []string{"trace", tempFile(t, traceCorridor), "--from", "-1,0.5,0", "--radius", "0.5", "--directions", "4", "--bounces", "3"}
	out, messages := carom(t, success, append(args, "--json", "--repeat", "2")...)
	assert.Empty(t, messages)
	assert.Regexp(t, `^\{"casts":8,"seconds":[0-9.e-]+,"paths":`, out)
	assert.Contains(t, out, `"paths":[[[1.5,0.5,0],[-1.5,0.5,0],[1.5,0.5,0]],[],[[-1.5,0.5,0],[1.5,0.5,0],[-1.5,0.5,0]],[]]}`)

	out, _ = carom(t, success, args...)
	assert.Regexp(t, `^8 casts in [0-9.]+ s\n$`, out)
}

func TestTraceIsTheSameForAnyWorkers(t *testing.T) {
	path := tempFile(t, traceCorridor)
	trace := func(workers string) (result traceResult) {
		out, _ := carom(t, success, "trace", path, "--from", "0,0,0", "--radius", "0.05", "--json", "--workers", workers)
		require.NoError(t, json.Unmarshal([]byte(out), &result))
		result.Seconds = 0
		return result
	}
	alone := trace("1")
	require.Len(t, alone.Paths, 360)
	assert.Len(t, alone.Paths[1], 50)
	assert.InDelta(t, 1.95, alone.Paths[45][0][2].Float64(), 1e-4)
	assert.Equal(t, alone, trace("7"))
	assert.Equal(t, alone, trace("1024"))
}

func TestHeadingsAreEvenlySpaced(t *testing.T) {
	for _, n := range []int64{1, 3, 7, 360} {
		for i := range n {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			d := heading(i, n)
			assert.InDeltaSlice(t, []float64{cos, 0, sin}, []float64{d.X.Float64(), d.Y.Float64(), d.Z.Float64()}, 2e-9)
		}
	}
}

func TestTraceRefusesBadFlags(t *testing.T) {
	path := tempFile(t, traceCorridor)
	for flag, cause := range map[string]string{
		"--from=1,2": "expected X,Y,Z", "--from=1,x,2": "--from", "--from=0,16001,0": "outside the range", "--from": "expected X,Y,Z",
		"--radius=-1": "--radius must", "--radius=501": "--radius must", "--directions=0": "--directions must",
		"--bounces=0": "--bounces must", "--repeat=0": "--repeat must", "--workers=0": "--workers must", "--directions=300000": "times",
	} {
		_, messages := carom(t, badInput, "trace", path, "--from=0,0,0", "--radius=1", flag)
		assert.Contains(t, messages, cause, flag)
	}
	_, messages := carom(t, badInput, "trace", path)
	assert.Contains(t, messages, "--from")
}
