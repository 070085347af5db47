package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/loop"
	"github.com/carom/carom/view"
	"github.com/carom/carom/view/viewtest"
)

// viewer is carom view, open in a browser.
type viewer struct{ *viewtest.Page }

func startViewer(t *testing.T, v viewCommand) viewer {
	t.Helper()
	viewtest.Need(t)
	ctx, stop := context.WithCancel(context.Background())
	printed, out := io.Pipe()
	var messages strings.Builder
	ended := make(chan error)
	v.NoBrowser = true
	go func() {
		err := v.serve(ctx, console{out, &messages})
		out.CloseWithError(err)
		ended <- err
	}()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-ended)
		assert.Equal(t, "carom: press Ctrl+C to stop\n", messages.String())
	})
	line, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	require.Regexp(t, `^page: http://127\.0\.0\.1:\d+/\w{26}/\n$`, line)
	return viewer{viewtest.Open(t, strings.Fields(line)[1], 720, 450)}
}

func (v viewer) waitText(id, text string) {
	v.Wait(fmt.Sprintf("document.getElementById(%q).innerText.replace(/\\s+/g, ' ').includes(%q)", id, text))
}

func (v viewer) waitTick(tick int) {
	v.Wait(fmt.Sprintf("tick.textContent.startsWith('%d /') && view.scenes[0].tick === %[1]d && view.scenes[0].settled", tick))
}

func (v viewer) click(id string) { v.Do(chromedp.Click(chromedp.CSS("#" + id))) }

func (v viewer) clickBody(number int) {
	spot := viewtest.Eval[[2]float64](v.Page, fmt.Sprintf(
		"Object.values(view.project([...view.scenes[0].bodies()].find((body) => body.number === %d).position))", number))
	v.Do(chromedp.MouseClickXY(spot[0], spot[1]))
}

const pushedCrate = `{"ticks": 60, "bodies": [
	{"type": "static", "position": [0, -0.5, 0], "shapes": [{"box": [3, 0.5, 3]}]},
	{"name": "<b>crate</b>", "position": [0, 0.5, 0], "shapes": [{"box": [0.5, 0.5, 0.5]}]}],
	"inputs": [{"tick": 41, "push": {"body": "<b>crate</b>", "impulse": [2000, 0, 0]}}]}`

func TestViewPlaysAScene(t *testing.T) {
	v := startViewer(t, viewCommand{File: tempFile(t, pushedCrate)})
	v.waitTick(60)
	v.Wait("play.ariaPressed === 'false'")
	v.click("back")
	v.waitTick(59)
	v.Do(chromedp.KeyEvent(kb.Home))
	v.waitTick(0)
	v.Do(chromedp.KeyEvent(kb.ArrowRight))
	v.waitTick(1)
	v.click("timeline")
	v.waitTick(30)

	v.clickBody(2)
	v.waitText("inspector", "<b>crate</b> body 2")
	v.waitText("fields", "Mass 1000 Contacts 1 Shape box, 1 × 1 × 1")
	viewtest.Eval[bool](v.Page, "!link.on('contacts', (list) => (window.points = list.points.length))")
	v.Do(chromedp.KeyEvent("cbz["))
	v.Wait("points === 4 && view.scenes[0].dimSleepers && speed.value === '0.5' && bounds.ariaPressed === 'true'")

	v.Do(chromedp.Reload())
	v.waitTick(30)
	v.waitText("inspector", "<b>crate</b>")
	v.Do(chromedp.KeyEvent(" "))
	v.waitTick(60)
	v.waitText("fields", "Position 0.3")
}

func TestViewComparesReplaysFromTheirFirstDifference(t *testing.T) {
	a, b := recorded(t, pushedCrate), recorded(t, strings.Replace(pushedCrate, "[2000, 0, 0]", "[0, 0, 2000]", 1))
	v := startViewer(t, viewCommand{File: a, Other: b})
	v.waitTick(41)
	v.waitText("comparison", "tick 41 differs")
	v.waitText("apart", "1 body differs")
	v.Wait("[...view.scenes[1].bodies()].map((body) => body.shapes[0].style.opacity).join() === '0,0.4'")
	v.click("back")
	v.waitText("apart", "agree")
	viewtest.Eval[bool](v.Page, "!link.on('contacts', (list) => (window.points = list.points.length))")
	v.click("contacts")
	v.Wait("points === 4")
	v.click("parting")
	v.waitTick(41)
	v.Do(chromedp.KeyEvent(kb.End))
	v.waitTick(60)
	viewtest.Eval[bool](v.Page, "!link.send('select', [...view.scenes[0].bodies()][1].id)")
	v.waitText("inspector", "<b>crate</b>")
	v.Wait("document.querySelectorAll('dd.other').length >= 2")
}

func TestViewShowsAnotherGamesReplay(t *testing.T) {
	v := startViewer(t, viewCommand{File: "../../game/testdata/version1.replay", Paused: true})
	v.waitText("about", "replay of")
	v.Wait("view.scenes[0].loaded && [...view.scenes[0].bodies()].length > 1 && play.ariaPressed === 'false'")
	v.Do(chromedp.KeyEvent(kb.End))
	v.Wait("view.scenes[0].tick > 0 && view.scenes[0].tick === Number(timeline.max) && problem.hidden")
}

func TestViewRefusesBadMessagesAndKeepsSeeksInRange(t *testing.T) {
	p := new(projector)
	require.NoError(t, p.loadScene(gallery))
	var err error
	p.clock, err = loop.New(loop.Config{})
	require.NoError(t, err)
	obey := func(text string) error {
		name, data, _ := strings.Cut(text, " ")
		return p.obey(view.Message{Name: name, Data: []byte(data)})
	}
	for _, text := range []string{"seek -1", "seek 1.5", "step 1e30", "speed 0", "speed 1e9", `play "yes"`, "select []", "quit null"} {
		assert.Error(t, obey(text), text)
	}
	assert.Equal(t, playback{}, p.playback)
	require.NoError(t, obey("seek 18446744073709551615"))
	assert.Equal(t, p.Last, p.target)
	require.NoError(t, obey("step -2147483648"))
	assert.Equal(t, p.First, p.target)
}

func TestViewRefusesWhatItCannotShow(t *testing.T) {
	replay := recorded(t, pushedCrate)
	whole, err := os.ReadFile(replay)
	require.NoError(t, err)
	whole[40] ^= 1
	for _, c := range []struct {
		want string
		args []string
	}{
		{"no such file", []string{"absent"}},
		{"shapes", []string{tempFile(t, `{"bodies": [{}]}`)}},
		{"damaged", []string{tempFile(t, string(whole))}},
		{"record each with carom run --record", []string{replay, gallery}},
		{"--port", []string{gallery, "--port", "70000"}},
	} {
		out, messages := carom(t, badInput, append([]string{"view", "--no-browser"}, c.args...)...)
		assert.Empty(t, out)
		assert.Contains(t, messages, c.want)
	}
}

func TestSeekingASceneReachesTheStateOfAPlainRun(t *testing.T) {
	out, _ := carom(t, success, "run", gallery, "--hashes")
	hashes := strings.Split(out, "\n")
	p := new(projector)
	require.NoError(t, p.loadScene(gallery))
	r := p.reels[0].(*sceneReel)
	for _, tick := range []uint64{200, 199, 171, 170, 169, 1, 300, 29, 30, 31, 120, 119, 151} {
		for r.Tick() != tick {
			require.NoError(t, r.seek(tick, time.Time{})) // a tick at a time
		}
		assert.Equal(t, hashes[tick-1], fmt.Sprintf("%d %016x", tick, r.stage.World.Hash()))
	}
}
