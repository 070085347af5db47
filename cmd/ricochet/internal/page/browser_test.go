package page

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/view/viewtest"
)

// player is someone at a page, who reads what its program prints.
type player struct {
	*viewtest.Page
	printed *bufio.Scanner
}

// sitDown opens the page whose address is printed next. With idle motion off and few pixels, there is little to draw.
func sitDown(t *testing.T, printed io.Reader) player {
	t.Helper()
	lines := bufio.NewScanner(printed)
	require.True(t, lines.Scan())
	p := player{viewtest.Open(t, "about:blank", 1, 1), lines}
	p.Do(
		call(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}}),
		chromedp.EmulateViewport(720, 480, chromedp.EmulateScale(0.25)),
		chromedp.Navigate(strings.TrimPrefix(lines.Text(), "page: ")),
	)
	return p
}

func call[P, R any](command cdp.Command[P, R], params P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, command, params)
		return err
	})
}

func (p player) is(expression string) bool {
	return viewtest.Eval[bool](p.Page, "Boolean("+expression+")")
}

func (p player) text(id string) string {
	return viewtest.Eval[string](p.Page, fmt.Sprintf("document.getElementById(%q).textContent", id))
}

func (p player) waitText(id, text string) {
	p.Wait(fmt.Sprintf("document.getElementById(%q).checkVisibility() && document.getElementById(%[1]q).textContent.includes(%q)", id, text))
}

func (p player) click(ids ...string) {
	for _, id := range ids {
		found := fmt.Sprintf("document.getElementById(%q)", id)
		p.Wait(found + ".checkVisibility() && !" + found + ".disabled")
		p.Do(chromedp.Click(chromedp.CSS("#" + id)))
	}
}

func (p player) paste(id, text string) {
	p.click(id)
	p.Do(chromedp.KeyEvent("a", chromedp.KeyModifiers(chromedp.ModifierCtrl)), call(input.InsertText, input.InsertTextParams{Text: text}))
}

// spot returns where a point of the world is drawn, once the camera has gone to the present map.
func (p player) spot(point string) (x, y float64) {
	p.Wait("known.map.serial === known.screen.serial")
	viewtest.Eval[bool](p.Page, `new Promise((drawn) => {
		const draw = view.onDraw;
		view.onDraw = (...given) => { (view.onDraw = draw)(...given); drawn(true); };
	})`)
	at := viewtest.Eval[[2]float64](p.Page, "Object.values(view.project("+point+"))")
	return at[0], at[1]
}

func (p player) reload() {
	p.Do(chromedp.Reload())
	p.Wait("known.screen && known.map && bodies.size > 0")
}

// ledge is a map on which one hard hit knocks red's only unit, block 1, off the edge.
const ledge = `{"name": "<i>Ledge</i>", "blocks": [
	{"code": "floor", "position": [0, -0.5, 0], "scale": [9, 1, 9]},
	{"code": "redUnit", "position": [-3.9, 0.5, 0]},
	{"code": "blueUnit", "position": [0, 0.5, 0]},
	{"code": "redCore", "position": [-3, 0.75, -3.5]},
	{"code": "blueCore", "position": [3, 0.75, -3.5]}]}`

func startProcess(t *testing.T, program string, args ...string) player {
	t.Helper()
	process := exec.CommandContext(t.Context(), program, append(args, "--listen", "127.0.0.1:0", "--no-browser", "--data", t.TempDir())...)
	printed, err := process.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() }) // The context has killed it.
	return sitDown(t, printed)
}

func TestTwoPagesPlayAMatch(t *testing.T) {
	viewtest.Need(t)
	folder := t.TempDir()
	program, mapFile := filepath.Join(folder, "ricochet.exe"), filepath.Join(folder, "ledge.json")
	require.NoError(t, os.WriteFile(mapFile, []byte(ledge), 0o600))
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../..").CombinedOutput()
	require.NoError(t, err, "%s", output)

	red, blue := startProcess(t, program, "--map", mapFile), startProcess(t, program, "--map", mapFile)
	red.waitText("hint", "Drag on the arena")
	red.click("open-menu", "tab-host")
	red.waitText("maps", "<i>Ledge</i>")
	red.paste("player", "<b>Ann</b>")
	red.click("host")
	red.waitText("lobby", "Waiting for a player")

	blue.click("open-menu", "tab-join")
	blue.paste("invitation", "mistyped")
	blue.click("join")
	blue.Wait("toast.textContent.includes('bad join code')")
	blue.paste("invitation", red.text("code"))
	blue.Do(chromedp.KeyEvent(kb.Enter))
	blue.waitText("side0", "<b>Ann</b>")

	// Red, with a mouse and keys, walks and hits blue's core. Blue sees the aim.
	red.Wait("myTurn() && playing().line")
	red.click("move")
	red.Do(chromedp.MouseClickXY(red.spot("[-3.9, 0, 1]")))
	red.Wait("playing().state.moved && bodies.get(1).position[2] > 0.9")
	red.Do(chromedp.MouseClickXY(red.spot("bodies.get(4).position")), chromedp.KeyEvent(kb.ArrowUp+kb.ArrowUp))
	blue.Wait("playing().line.target === 4 && playing().line.aim.power === 16")
	red.Do(chromedp.KeyEvent(" "))
	blue.waitText("side1", "CORE 282")

	// Blue plays by touch.
	blue.Wait("myTurn() && playing().line")
	blue.Do(chromedp.TapXY(blue.spot("bodies.get(1).position")), chromedp.Tap(chromedp.CSS("#power")))
	red.Wait("playing().line.target === 1 && playing().line.aim.power > 16")
	blue.Do(chromedp.Tap(chromedp.CSS("#fire")))
	blue.waitText("outcome", "Victory")
	red.waitText("outcome", "Red has no units left")
	red.waitText("net", "in sync")
	require.True(t, red.printed.Scan() && blue.printed.Scan())
	assert.Regexp(t, `^\{"ticks":\d+,"hash":"[0-9a-f]{16}","winner":1\}$`, red.printed.Text())
	assert.Equal(t, red.printed.Text(), blue.printed.Text())

	red.click("rematch")
	blue.waitText("reason", "<b>Ann</b> wants a rematch")
	blue.click("rematch")
	blue.Wait("playing().state.round === 1")
	blue.click("open-menu", "resign")
	red.waitText("tally", "1 – 1")
	red.click("review")
	red.waitText("sync", "replay")
	red.waitText("outcome", "<b>Ann</b> won")
	assert.False(t, red.is("document.querySelector('#score h2 b, #outcome b, #maps i')"), "a name was taken for HTML")
}

func TestTheEditorBuildsSavesReloadsAndPlays(t *testing.T) {
	viewtest.Need(t)
	c := testConfig(t)
	printed, out := io.Pipe()
	c.Address = out
	ended := make(chan error)
	go func() { ended <- Run(t.Context(), c) }()
	t.Cleanup(func() { assert.NoError(t, <-ended) })
	p := sitDown(t, printed)
	blocks := func(n int) { p.Wait(fmt.Sprintf("known.map.blocks.length === %d && bodies.size === %[1]d", n)) }

	p.click("tab-edit", "create", "tool-breakable")
	p.Do(chromedp.MouseClickXY(p.spot("[0, 0, 2]")))
	blocks(10)
	p.Do(chromedp.KeyEvent("z]5"))
	p.Wait("known.bench.tool === 'loose'")
	p.Do(chromedp.MouseClickXY(p.spot("[0, 1.5, 2]")))
	blocks(11)
	p.Do(chromedp.KeyEvent("0"), chromedp.MouseClickXY(p.spot("[-9, 0.75, 0]")))
	p.waitText("advice", "there is no redCore")

	p.reload()
	p.waitText("advice", "there is no redCore")
	p.Do(chromedp.KeyEvent("z", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	blocks(11)
	p.paste("map-name", "Tower")
	p.click("save")
	p.Wait("toast.textContent.includes('Tower.json')")
	m, err := arena.Load(filepath.Join(string(c.Options.Folder), "maps", "Tower.json"))
	require.NoError(t, err)
	require.Len(t, m.Blocks, 11)
	const edge = 3 * fixed.Half
	turned := geom.V(0, 15, 0)
	assert.Equal(t, []arena.Block{
		{Code: arena.Breakable, Position: geom.Vec3{Y: edge / 2, Z: 2 * fixed.One}, Rotation: turned, Scale: geom.Vec3{X: edge, Y: edge, Z: edge}},
		{Code: arena.Loose, Position: m.Blocks[10].Position, Rotation: turned, Scale: geom.V(1, 1, 1)},
	}, m.Blocks[9:])
	assert.Equal(t, 2*fixed.One, m.Blocks[10].Position.Y, "the crate stands on the glass")

	p.click("open-menu", "create")
	blocks(9)
	p.click("open-menu")
	p.Wait("document.querySelector('#maps [title=Tower][aria-pressed=true]')")
	p.click("edit")
	blocks(11)
	p.click("test")
	p.Wait("myTurn() && playing().line")
	p.Do(chromedp.MouseClickXY(p.spot("[0, 0.5, 2]")), chromedp.KeyEvent(strings.Repeat(kb.ArrowUp, 6)+kb.Escape))
	p.Wait("playing().status.paused")
	p.reload()
	p.click("resume")
	p.waitText("strength", "20")
	p.click("fire")
	p.Wait("playing().state.pieces[9].gone")
	p.click("to-editor")
	p.Wait("known.screen.name === 'editor'")
	blocks(11)
}
