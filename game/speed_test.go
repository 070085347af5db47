package game

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/replay"
)

// Kicking a crate on every tick keeps all of them awake.
var busy = [][]byte{{kick}, {hurt}}

// BenchmarkRecord reports the time of recording as a share of the time of stepping. The two take turns,
// so a noisy machine slows both.
func BenchmarkRecord(b *testing.B) {
	for name, options := range map[string][]replay.Option{"track": nil, "untracked": {replay.WithoutTrack()}} {
		b.Run(name, func(b *testing.B) {
			a, size := newArena(b, 100), new(counter)
			r, err := replay.NewRecorder(size, arenaHeader, a, options...)
			var stepping, recording time.Duration
			for b.Loop() {
				start := time.Now()
				err = errors.Join(err, a.Step(busy))
				stepped := time.Now()
				err = errors.Join(err, r.Record(busy))
				stepping, recording = stepping+stepped.Sub(start), recording+time.Since(stepped)
			}
			require.NoError(b, err)
			b.ReportMetric(float64(recording)/float64(b.N), "ns/op")
			b.ReportMetric(100*float64(recording)/float64(stepping), "%-of-step")
			b.ReportMetric(float64(*size)/float64(b.N), "bytes/tick")
		})
	}
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

// BenchmarkSeek records an hour of 100 moving bodies, cuts the file short, and seeks to the ticks
// that are farthest from a keyframe.
func BenchmarkSeek(b *testing.B) {
	file, err := os.Create(filepath.Join(b.TempDir(), "hour.replay"))
	require.NoError(b, err)
	defer file.Close() //nolint:errcheck // only a temporary
	a := newArena(b, 100)
	r, err := replay.NewRecorder(file, arenaHeader, a)
	for range 3600 * 60 {
		err = errors.Join(err, a.Step(busy), r.Record(busy))
	}
	info, statErr := file.Stat()
	require.NoError(b, errors.Join(err, statErr))

	var f *replay.File
	reopen := func(b *testing.B) {
		f, err = replay.Open(file, info.Size()-100)
		require.NoError(b, err)
	}
	reopen(b)
	w, errWatch := Watch(f)
	p, errPlay := f.Play(arenaHeader.Game, a)
	require.NoError(b, errors.Join(errWatch, errPlay))
	keyframes := f.Keyframes()[1:]
	for name, seek := range map[string]func(uint64) error{"track": w.SeekTick, "simulation": p.SeekTick} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 617) % len(keyframes) {
				require.NoError(b, seek(keyframes[i]-1))
			}
		})
	}
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			reopen(b)
		}
		b.ReportMetric(float64(info.Size())/1e6, "MB")
	})
}

func BenchmarkStateHashSaveRestore(b *testing.B) {
	state := struct{ Players []fighter }{make([]fighter, 8)}
	for i := range state.Players {
		state.Players[i].Shots = newArena(b, 16).Crates
	}
	g := plain(b, &state)
	b.ReportAllocs()
	for b.Loop() {
		g.Hash()
		g.Save(0)
		if err := g.Restore(0); err != nil {
			b.Fatal(err)
		}
	}
}
