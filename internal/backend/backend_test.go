package backend_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/internal/backend"
)

func Example() {
	kind, err := backend.Parse("portable")
	fmt.Println(kind, backend.Supported(kind), err)
	// Output: portable true <nil>
}

func TestNamesRoundTrip(t *testing.T) {
	for _, kind := range []backend.Kind{backend.Portable, backend.AVX2, backend.AVX512} {
		parsed, err := backend.Parse(kind.String())
		require.NoError(t, err)
		assert.Equal(t, kind, parsed)
	}
}

func TestAutoIsTheLastAvailable(t *testing.T) {
	kinds := backend.Available()
	auto, err := backend.Parse("auto")
	require.NoError(t, err)
	assert.Equal(t, backend.Portable, kinds[0])
	assert.Equal(t, kinds[len(kinds)-1], auto)
}

func TestUnknownKindsAreRefused(t *testing.T) {
	_, err := backend.Parse("sse")
	require.ErrorContains(t, err, `no "sse" kernel`)
	assert.False(t, backend.Supported(200))
	assert.Equal(t, "Kind(200)", backend.Kind(200).String())
}
