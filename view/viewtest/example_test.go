package viewtest_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/carom/carom/view/viewtest"
)

// A test has the page's URL from view.Server.URL.
func Example() {
	_ = func(t *testing.T, url string) {
		page := viewtest.Open(t, url, 480, 320)
		page.Wait("scene.loaded && view.idle")
		page.Do(chromedp.MouseClickXY(240, 160))
		page.Wait("document.querySelector('output').textContent === 'hit'")
		page.Screenshot("hit")
	}
}
