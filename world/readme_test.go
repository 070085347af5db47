package world_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadmeShowsTheExample(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	require.NoError(t, err)
	source, err := os.ReadFile("example_test.go")
	require.NoError(t, err)
	_, example, _ := strings.Cut(string(source), "func Example() {")
	example, _, found := strings.Cut(example, "\n}")
	require.True(t, found)
	assert.Contains(t, string(readme), strings.ReplaceAll(example, "\n\t", "\n"))
}
