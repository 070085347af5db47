package view_test

import (
	"bytes"
	"context"
	"fmt"
	"image/color"
	"image/png"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/view/viewtest"
	"github.com/carom/carom/world"
)

type point [3]float64

// still waits for a frame after the last change, in which nothing changed.
func still(p *viewtest.Page) {
	p.Wait("scene.loaded && scene.settled")
	viewtest.Eval[bool](p, "view.idle = false")
	p.Wait("view.idle")
}

func spotOf(p *viewtest.Page, at point) (x, y float64) {
	spot := viewtest.Eval[[2]float64](p, fmt.Sprintf("Object.values(view.project([%v, %v, %v]))", at[0], at[1], at[2]))
	return spot[0], spot[1]
}

func colourAt(t *testing.T, p *viewtest.Page, name string, at point) color.RGBA {
	t.Helper()
	still(p)
	picture, err := png.Decode(bytes.NewReader(p.Screenshot(name)))
	require.NoError(t, err)
	x, y := spotOf(p, at)
	return color.RGBAModel.Convert(picture.At(int(x), int(y))).(color.RGBA)
}

func touch(p *viewtest.Page, kind input.DispatchTouchEventType, xs ...float64) {
	points := []*input.TouchPoint{}
	for i, x := range xs {
		points = append(points, &input.TouchPoint{X: x, Y: 100, ID: new(float64(i))})
	}
	p.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
		return err
	}))
}

func TestPageInChromium(t *testing.T) {
	server := serve(t)
	stream, w := server.Stream("world"), newWorld(t)
	create(t, w, body.Def{Kind: body.Static, Position: geom.V(0, -1, 0), Shapes: shapes(geom.Box(8*fixed.One, fixed.One, 8*fixed.One))})
	crate := create(t, w, body.Def{Position: geom.V(0, 1, 0), UserData: 1<<63 + 1, Shapes: shapes(geom.Box(fixed.One, fixed.One, fixed.One))})
	ball := create(t, w, body.Def{Position: geom.V(-3, 1, 0), Shapes: shapes(geom.Sphere(fixed.One))})
	pill := create(t, w, body.Def{Position: geom.V(3, 2, 3), Shapes: shapes(geom.Capsule(fixed.One/2, fixed.One))})
	wedge, err := geom.NewHull([]geom.Vec3{geom.V(0, 0, 0), geom.V(2, 0, 0), geom.V(0, 2, 0), geom.V(0, 0, 2)})
	require.NoError(t, err)
	hull := create(t, w, body.Def{Position: geom.V(3, 0, -3), Shapes: shapes(wedge)})
	field, err := geom.NewHeightField([]fixed.Q{fixed.One, fixed.One, fixed.One, fixed.One}, 2, 2*fixed.One, 2*fixed.One)
	require.NoError(t, err)
	mesh := create(t, w, body.Def{Kind: body.Static, Position: geom.V(-3, 1, -4), Shapes: shapes(field)})
	_, err = w.CreateJoint(crate, pill, body.Joint{Kind: body.Distance, Anchor: geom.V(1, 2, 1), AnchorB: geom.V(3, 3, 3)})
	require.NoError(t, err)
	stream.ShowWorld(w, 0)
	const name = `<img src=x onerror="alert(1)">`
	require.NoError(t, server.Publish("name", name))
	page := viewtest.Open(t, server.URL(), 400, 300)
	still(page)
	top := point{0, 2, 0}

	t.Log("styles, light and shadow reach the pixels")
	viewtest.Eval[bool](page, `view.sky.sunward = [-1, 1, 0], !!(scene.style = (body) => ({colour: body.userData === 2n ** 63n + 1n ? "#e00" : "#888"}))`)
	red := colourAt(t, page, "shapes", top)
	assert.Greater(t, int(red.R), 2*int(red.G))
	assert.Greater(t, int(colourAt(t, page, "shapes", point{0, 0, 3}).R), int(colourAt(t, page, "shapes", point{2, 0, 0}).R)+30)

	assert.Equal(t, "distance 1,1,1 0,1,0", viewtest.Eval[string](page, `scene.joints.flatMap((j) => [j.kind, ...j.ends.map((end) => end.position)]).join(" ")`))

	t.Log("a click names the body, the point and the normal")
	for _, want := range []struct {
		Body   world.BodyID `json:"body"`
		Point  point        `json:"point"`
		Normal point        `json:"normal"`
	}{
		{crate, top, point{0, 1, 0}}, {crate, point{0.5, 1, 1}, point{0, 0, 1}},
		{ball, point{-3, 1.6, 0.8}, point{0, 0.6, 0.8}}, {pill, point{3, 2, 3.5}, point{0, 0, 1}},
		{hull, point{3.5, 1, -2.5}, point{0.58, 0.58, 0.58}}, {mesh, point{-2.6, 2, -3.7}, point{0, 1, 0}},
	} {
		page.Do(chromedp.MouseClickXY(spotOf(page, want.Point)))
		got := want
		require.NoError(t, nextMessage(t, server).Decode(&got))
		assert.Equal(t, want.Body, got.Body)
		assert.InDeltaSlice(t, want.Point[:], got.Point[:], 0.1)
		assert.InDeltaSlice(t, want.Normal[:], got.Normal[:], 0.1)
	}

	t.Log("drawing resumes after a lost context")
	viewtest.Eval[bool](page, `new Promise((done) => {
		const canvas = document.querySelector("canvas"), loss = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
		canvas.addEventListener("webglcontextlost", () => setTimeout(() => loss.restoreContext()));
		canvas.addEventListener("webglcontextrestored", () => done(true));
		loss.loseContext();
	})`)
	assert.Equal(t, red, colourAt(t, page, "restored", top))

	t.Log("mouse, keys and touch move the camera")
	page.Do(chromedp.DragAndDropXY(100, 100, 150, 100))
	page.Wait("Math.abs(view.camera.yaw - 0.3) < 1e-6")
	page.Do(chromedp.KeyEvent("r"))
	page.Wait("view.camera.pitch > 0.5")
	touch(page, input.DispatchTouchEventTypeTouchStart, 180, 220)
	touch(page, input.DispatchTouchEventTypeTouchMove, 160, 240)
	touch(page, input.DispatchTouchEventTypeTouchEnd)
	page.Wait("Math.abs(view.camera.distance - 6) < 1e-6")
	assert.Empty(t, server.Messages(), "a drag is no tap")

	t.Log("a reload gets everything, and text stays text")
	require.NoError(t, w.Remove(ball))
	stream.ShowWorld(w, time.Millisecond)
	page.Wait("[...scene.bodies()].length === 5")
	page.Do(chromedp.Reload())
	page.Wait("[...scene.bodies()].length === 5")
	assert.Equal(t, name, viewtest.Eval[string](page, `document.querySelector("output").textContent`))

	t.Log("a bullet is drawn from impact to impact")
	viewtest.Eval[bool](page, "!(view.scenes.length = 0)") // Now the test moves the scene's clock.
	w, bullet := corridor(t)
	stream.ShowWorld(w, 0)
	page.Wait("[...scene.bodies()].some((body) => body.bullet)")
	w.Step()
	stream.ShowWorld(w, time.Second)
	page.Wait("!scene.settled")
	for _, want := range [][2]float64{{2, 0}, {4, 0}, {2, 1}, {0, 1}} { // x, and the hits so far
		got := viewtest.Eval[[2]float64](page, fmt.Sprintf(
			"(window.hits = (window.hits ?? 0) + scene.advance(0.2499).length, [scene.body(%d).position[0], hits])", bullet))
		assert.InDeltaSlice(t, want[:], got[:], 0.01)
	}

	require.NoError(t, server.Close())
	page.Wait(`document.querySelector(".carom-notice").textContent.includes("has ended")`)
}
