package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestProgressShowsOnlyOnLongWorkAndClears(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen, file strings.Builder
		shown, hidden := startProgress(&screen, true, "running", 10), startProgress(&file, isTerminal(&file), "running", 10)
		after := func(d time.Duration) string {
			time.Sleep(d)
			synctest.Wait()
			shown.mutex.Lock()
			defer shown.mutex.Unlock()
			defer screen.Reset()
			return screen.String()
		}
		shown.add(4)
		hidden.add(4)
		assert.Empty(t, after(progressDelay-1))
		assert.Contains(t, after(progressPeriod), "40%")
		shown.stop()
		assert.Regexp(t, "^\r +\r$", after(time.Minute))
		assert.Empty(t, file.String())
	})
}
