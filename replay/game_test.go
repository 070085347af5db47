package replay

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

var testHeader = Header{
	Game:     Game{Name: "mixer", Version: "1.0", Content: "c0ffee", Revision: 7},
	TickRate: 10,
	Players:  []string{"Ann", "Bo"},
}

// mixer folds the first byte of each input into its state and ignores the rest.
// unhashed is encoded but affects nothing, like a cache.
type mixer struct {
	value    uint64
	unhashed byte
}

func (m *mixer) Step(inputs [][]byte) error {
	m.value = m.value*6364136223846793005 + 1
	for _, input := range inputs {
		if string(input) == "illegal" {
			return io.EOF
		}
		if len(input) > 0 {
			m.value = m.value*31 + uint64(input[0])
		}
	}
	return nil
}

func (m *mixer) Hash() uint64 { return m.value }

func (m *mixer) Encode(dst []byte) []byte {
	return append(order.AppendUint64(dst, m.value), m.unhashed)
}

func (m *mixer) Decode(data []byte) error {
	if len(data) != 9 {
		return errors.New("a mixer takes 9 bytes")
	}
	m.value, m.unhashed = order.Uint64(data), data[8]
	return nil
}

// testInputs encode to 4 bytes a tick: a length, the byte that counts, the byte that does not, and a length.
func testInputs(tick int) [][]byte { return [][]byte{{byte(tick), 0}, nil} }

func record(t testing.TB, seed uint64, ticks int) []byte {
	var file bytes.Buffer
	sim := &mixer{value: seed}
	r, err := NewRecorder(&file, testHeader, sim, KeyframeEvery(50))
	require.NoError(t, err)
	for tick := 1; tick <= ticks; tick++ {
		require.NoError(t, sim.Step(testInputs(tick)))
		require.NoError(t, r.Record(testInputs(tick)))
	}
	require.NoError(t, r.Close())
	return file.Bytes()
}

func verify(file []byte) (Result, error) {
	return Verify(bytes.NewReader(file), testHeader.Game, new(mixer))
}

type testChunk struct {
	kind    chunkKind
	tick    uint64
	payload []byte
	stored  []byte // frame and body, as in the file
}

func split(t testing.TB, file []byte) []testChunk {
	c, err := newChunkReader(bytes.NewReader(file))
	require.NoError(t, err)
	var chunks []testChunk
	for c.frame.kind != endChunk {
		payload, err := c.advance(func(chunkKind) bool { return true })
		require.NoError(t, err)
		chunks = append(chunks, testChunk{c.frame.kind, c.frame.tick, bytes.Clone(payload), file[c.offset:c.next]})
	}
	return chunks
}

// reseal writes chunks with fresh checksums, as someone who edits a replay on purpose would.
func reseal(t testing.TB, chunks []testChunk) []byte {
	var file bytes.Buffer
	w, err := newChunkWriter(&file)
	require.NoError(t, err)
	for _, c := range chunks {
		w.write(c.kind, c.tick, c.payload)
	}
	require.NoError(t, w.err)
	return file.Bytes()
}
