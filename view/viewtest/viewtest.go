// Package viewtest drives a game's page in headless Chromium, for tests. WebGL2 is drawn in software there, so keep
// windows small, and wait on the page's state, never on time.
//
// The browser is $CHROMIUM, or else chromium on PATH. Without one a test is skipped, or fails if $CI is set.
package viewtest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience bounds each step, so that a failure is reported by name. It is no measure of speed.
const patience = 2 * time.Minute

// Page is a page in a browser of its own, which ends with the test. Its methods fail the test on any error,
// and so does an exception or error that the page logs.
type Page struct {
	t   testing.TB
	ctx context.Context

	mu     sync.Mutex
	errors []string
}

// Open starts a browser with a window of some size, and loads a URL.
func Open(t testing.TB, url string, width, height int) *Page {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(Need(t)), chromedp.Headless, chromedp.NoFirstRun, chromedp.StartTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium has no sandbox for root, and refuses to start without this.
	}
	for _, flag := range []string{
		"disable-gpu", "enable-unsafe-swiftshader", "disable-dev-shm-usage",
		"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, endBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, endTab := chromedp.NewContext(allocator)
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		for _, text := range p.logged() {
			t.Errorf("the page logged: %s", text)
		}
		endTab()
		endBrowser()
	})
	if err := chromedp.Do(ctx); err != nil { // The browser lasts as long as the context that starts it.
		t.Fatalf("starting Chromium: %v", err)
	}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException) {
				p.mu.Lock()
				p.errors = append(p.errors, fmt.Sprint(message))
				p.mu.Unlock()
			}
		}
	}()
	p.Do(chromedp.EmulateViewport(int64(width), int64(height)), chromedp.Navigate(url))
	return p
}

// Need returns the browser's path, or skips or fails the test. Open calls it; call it first to skip before a costly set-up.
func Need(t testing.TB) string {
	t.Helper()
	if testing.Short() || runtime.GOARCH == "wasm" {
		t.Skip("a browser test is slow, and starts a process")
	}
	path, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("CI needs Chromium: %v", err)
	}
	if err != nil {
		t.Skipf("install Chromium, or set CHROMIUM to a browser like it: %v", err)
	}
	return path
}

func (p *Page) logged() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.errors
}

func run[T any](p *Page, what string, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatalf("%s: %v", what, err)
	}
	return result
}

// Do runs chromedp's actions, such as Click and KeyEvent.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, "driving the page", chromedp.Steps(actions...))
}

// Eval returns the value of a JavaScript expression, once any promise is settled.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return run(p, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Wait returns once a JavaScript expression is true. One that throws is not yet true.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	deadline := time.Now().Add(patience)
	for !Eval[bool](p, "(() => { try { return Boolean("+expression+") } catch { return false } })()") {
		if p.logged() != nil || time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s", expression)
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// Screenshot returns the window as a PNG. If $SCREENSHOTS names a folder, it is also saved there as NAME.png.
func (p *Page) Screenshot(name string) []byte {
	p.t.Helper()
	picture := run(p, "taking a screenshot", chromedp.CaptureScreenshot())
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		if err := os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o644); err != nil {
			p.t.Fatal(err)
		}
	}
	return picture
}
