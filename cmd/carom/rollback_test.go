package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/replay"
)

// diary notes each call with the tick that it is at. Its hash includes leak, which it forgets to save.
type diary struct {
	replay.Simulation
	tick, leak uint64
	slots      [3]uint64
	calls      []string
}

func (d *diary) note(call string) { d.calls = append(d.calls, fmt.Sprint(call, d.tick)) }

func (d *diary) step(uint64) error {
	d.tick++
	d.note("step")
	return nil
}

func (d *diary) Hash() uint64 {
	d.note("hash")
	return d.tick + d.leak
}

func (d *diary) Save(slot int) {
	d.slots[slot] = d.tick
	d.note("save")
}

func (d *diary) Restore(slot int) error {
	d.tick = d.slots[slot]
	d.note("restore")
	return nil
}

func TestRollbackDoesTheWorstFrameAndNoMore(t *testing.T) {
	d := new(diary)
	frame := withRollback(d, d.step, 2)
	for i, want := range []string{
		"save0 step1 hash1 save1 restore0 step1 hash1 save1",
		"step2 hash2 save2 restore0 step1 hash1 save1 step2 hash2 save2",
		"step3 hash3 save3 restore1 step2 hash2 save2 step3 hash3 save3",
		"step4 hash4 save4 restore2 step3 hash3 save3 step4 hash4 save4",
	} {
		require.NoError(t, frame(uint64(i+1)))
		assert.Equal(t, want, strings.Join(d.calls, " "))
		d.calls = nil
	}

	d.leak = 1
	err := frame(5)
	require.ErrorContains(t, err, "tick 4 differs after a rollback from tick 5 to tick 3")
	assert.Equal(t, checkFailed, statusOf(err))
}

func TestPlainRunOnlySteps(t *testing.T) {
	d := new(diary)
	_, err := tickLoop(d, d.step, 2, nil, new(progress))
	require.NoError(t, err)
	assert.Equal(t, []string{"step1", "step2"}, d.calls)
}
