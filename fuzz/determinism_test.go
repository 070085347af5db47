package fuzz

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/fuzz/internal/script"
	"github.com/carom/carom/world"
)

func newWorld(t require.TestingT, settings world.Settings) *world.World {
	w, err := world.New(settings)
	require.NoError(t, err)
	return w
}

// trial is a script, and the outcomes and last state of an unbroken run.
type trial struct {
	script.Script
	want  []script.Outcome
	world *world.World
}

// try plays a script. It cuts it short once bullets have run out of impacts a few times, since one
// that is trapped does so on every tick, and would take most of the tests' time.
func try(t require.TestingT, s script.Script) trial {
	r := trial{world: newWorld(t, s.Settings)}
	for at, trapped := 0, 0; at < len(s.Calls) && trapped < 4; at++ {
		r.want = append(r.want, script.Play(r.world, s.Calls[at:at+1])...)
		for _, n := range r.world.Notices() {
			if n.Kind == world.OutOfImpacts && s.Calls[at].Method == "Step" {
				trapped++
			}
		}
	}
	r.Settings, r.Calls = s.Settings, s.Calls[:len(r.want)]
	return r
}

// forScripts checks a property on random scripts, given the outcomes of an unbroken run.
func forScripts(t *testing.T, property func(t *rapid.T, s script.Script, want []script.Outcome)) {
	t.Helper()
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		r := try(t, scripts.Draw(t, "script"))
		property(t, r.Script, r.want)
	})
}

// requireOutcomes compares outcomes with those wanted of the calls from first on, and names the first that differs.
func requireOutcomes(t require.TestingT, s script.Script, want []script.Outcome, first int, got []script.Outcome, where string) {
	for i, outcome := range got {
		if at := first + i; outcome != want[at] {
			require.Equal(t, want[at], outcome, "%s: call %d (%s) differs, playing from call %d", where, at, s.Calls[at].Method, first)
		}
	}
}

func TestKernelsAgree(t *testing.T) {
	if len(world.Kernels()) == 1 {
		t.Skip("this CPU and build have only the portable kernel")
	}
	forScripts(t, func(t *rapid.T, s script.Script, want []script.Outcome) {
		for _, kernel := range world.Kernels() {
			if w := newWorld(t, s.Settings); kernel != w.Kernel() {
				require.NoError(t, w.SetKernel(kernel))
				requireOutcomes(t, s, want, 0, script.Play(w, s.Calls), kernel)
			}
		}
	})
}

func TestRestoreIntoAnyWorldContinues(t *testing.T) {
	forScripts(t, func(t *rapid.T, s script.Script, want []script.Outcome) {
		other := try(t, scripts.Draw(t, "other"))
		own, used := newWorld(t, s.Settings), other.world
		var saved world.Snapshot
		used.Save(&saved) // so that the snapshot is used too

		cut := 1 + newDice(rapid.Uint64().Draw(t, "cut")).IntN(len(s.Calls))
		script.Play(own, s.Calls[:cut])
		own.Save(&saved)
		encoded := own.Encode(nil)
		script.Play(own, other.Calls[max(len(other.Calls)-20, 0):])

		for i, w := range []*world.World{own, used, newWorld(t, world.Settings{})} {
			where := [...]string{"its own world", "a used world", "a fresh world"}[i]
			require.NoError(t, w.Restore(&saved))
			require.Equal(t, want[cut-1].Hash, w.Hash(), where)
			require.True(t, bytes.Equal(encoded, w.Encode(nil)), "%s encodes differently", where)
			requireOutcomes(t, s, want, cut, script.Play(w, s.Calls[cut:]), where)
		}
	})
}

// A rollback game saves into a ring, plays guesses, goes back, and plays the truth.
func TestRollbackThroughARingOfSnapshots(t *testing.T) {
	forScripts(t, func(t *rapid.T, s script.Script, want []script.Outcome) {
		d, w := newDice(rapid.Uint64().Draw(t, "rollbacks")), newWorld(t, s.Settings)
		ring := make([]world.Snapshot, rapid.IntRange(1, 9).Draw(t, "ring"))
		for at, newest := 0, 0; at < len(s.Calls); at++ {
			w.Save(&ring[at%len(ring)])
			if at > newest && d.oneIn(6) {
				newest = at
				for range d.IntN(6) {
					guess := choose(d, s.Calls...)
					guess.Apply(w)
					if d.oneIn(3) {
						w.Hash()
					}
				}
				for range 1 + d.IntN(2) { // the second restore may go forwards
					at = max(newest-d.IntN(len(ring)), 0)
					require.NoError(t, w.Restore(&ring[at%len(ring)]))
				}
			}
			requireOutcomes(t, s, want, at, script.Play(w, s.Calls[at:at+1]), "after rolling back")
		}
	})
}

// Each call is made on a world that was decoded from the state before it, so every state reached must pass validation.
func TestEveryStateDecodesAndContinues(t *testing.T) {
	forScripts(t, func(t *rapid.T, s script.Script, want []script.Outcome) { requireDecodes(t, s, want) })
}

// requireDecodes plays a script on a world that is encoded and decoded after every call.
func requireDecodes(t require.TestingT, s script.Script, want []script.Outcome) {
	w := newWorld(t, s.Settings)
	for at := range s.Calls {
		requireOutcomes(t, s, want, at, script.Play(w, s.Calls[at:at+1]), "after decoding")
		var err error
		w, err = world.Decode(w.Encode(nil))
		require.NoError(t, err, "after call %d (%s)", at, s.Calls[at].Method)
		require.Equal(t, want[at].Hash, w.Hash(), "decoded after call %d (%s)", at, s.Calls[at].Method)
	}
}

func TestLookingChangesNothing(t *testing.T) {
	forScripts(t, func(t *rapid.T, s script.Script, want []script.Outcome) {
		d := newDice(rapid.Uint64().Draw(t, "looks"))
		watched, unseen := newWorld(t, s.Settings), newWorld(t, s.Settings)
		var saved world.Snapshot
		for at := range s.Calls {
			for _, method := range []string{"Read", choose(d, "Query", "Predict")} {
				look := setting{size: 0.5}.call(d, method)
				look.Apply(watched)
			}
			watched.Save(&saved)
			watched.Encode(nil)
			requireOutcomes(t, s, want, at, script.Play(watched, s.Calls[at:at+1]), "watched")
			require.Equal(t, want[at].Result, s.Calls[at].Apply(unseen).Result, "call %d, never hashed", at)
		}
		require.Equal(t, watched.Hash(), unseen.Hash())
	})
}

func TestRefusedCallsChangeNothing(t *testing.T) {
	forScripts(t, func(t *rapid.T, s script.Script, want []script.Outcome) {
		w := newWorld(t, s.Settings)
		var removed []world.BodyID
		for at, call := range s.Calls {
			hash, before := w.Hash(), slices.Collect(w.Bodies())
			if call.Apply(w); want[at].Error != "" {
				require.Equal(t, hash, w.Hash(), "call %d (%s) failed with %q", at, call.Method, want[at].Error)
			}
			removed = append(removed, slices.DeleteFunc(before, w.Has)...)
			for _, id := range removed {
				require.ErrorIs(t, w.Wake(id), world.ErrNotFound)
			}
		}
	})
}
