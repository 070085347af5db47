package view

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzParseMessage(f *testing.F) {
	for _, seed := range []string{`aim {"yaw":1.5,"units":[1,2]}`, "fire null", "a 1 2", "a", " 1", "a \"\xff\"", "a\n 1", "a 1e999"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := parseMessage(text)
		if err != nil {
			return
		}
		require.Equal(t, string(text), m.Name+" "+string(m.Data))
		require.LessOrEqual(t, len(m.Name), 64)
		require.True(t, utf8.Valid(text) && json.Valid(m.Data))
		var value any
		if m.Decode(&value) == nil {
			again, err := encodeMessage(m.Name, value)
			require.NoError(t, err)
			_, err = parseMessage(again)
			require.NoError(t, err)
		}
	})
}
