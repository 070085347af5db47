package view_test

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/view"
)

func address(t *testing.T, server *view.Server) *url.URL {
	u, err := url.Parse(server.URL())
	require.NoError(t, err)
	return u
}

func TestServerAnswersOnlyItsOwnPage(t *testing.T) {
	server := serve(t)
	own := address(t, server)
	root, local := "http://"+own.Host, "localhost:"+own.Port()
	for _, c := range []struct {
		method, path, host, origin string
		status                     int
		body                       string
	}{
		{path: own.Path, status: 200, body: "<canvas>"},
		{path: strings.TrimSuffix(own.Path, "/"), status: 200, body: "<canvas>"},
		{path: own.Path + "main.js", host: local, origin: "http://" + local, status: 200, body: "new View"},
		{path: own.Path + "carom/view.js", origin: root, status: 200, body: "class View"},
		{path: "/", status: 404, body: "whole address"},
		{path: own.Path[:len(own.Path)-2] + "/main.js", status: 404, body: "whole address"},
		{path: own.Path + "carom", status: 404},
		{path: own.Path + "carom/", status: 404},
		{path: own.Path + "../../server.go", status: 404},
		{path: own.Path + "carom/../../server.go", status: 404},
		{path: own.Path, host: "game.test:" + own.Port(), status: 403, body: "loopback"},
		{path: own.Path, origin: "http://game.test", status: 403, body: "own page"},
		{path: own.Path + "socket", origin: "http://127.0.0.1:1", status: 403, body: "own page"},
		{path: own.Path + "socket", origin: "null", status: 403, body: "own page"},
		{path: own.Path + "socket", status: 403, body: "own page"},
		{method: http.MethodPost, path: own.Path, status: 405},
	} {
		request, err := http.NewRequest(c.method, root+c.path, nil) // The headers vary; it always goes to this server.
		require.NoError(t, err)
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, c.status, response.StatusCode, "%+v", c)
		assert.Contains(t, string(body), c.body)
		assert.Contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'self'")
		assert.Equal(t, "no-referrer", response.Header.Get("Referrer-Policy"))
	}
	assert.NotEqual(t, own.Path, address(t, serve(t)).Path)
}

func TestServeNamesWhatIsWrong(t *testing.T) {
	_, err := view.Serve(view.Config{})
	assert.ErrorContains(t, err, "Files is nil")
	_, err = view.Serve(view.Config{Files: fstest.MapFS{"page/index.html": {}}})
	assert.ErrorContains(t, err, "index.html at its top")

	server := serve(t)
	assert.ErrorContains(t, server.Publish("two words", 1), `"two words" is no name`)
	assert.ErrorContains(t, server.Emit("f", func() {}), `message "f"`)
	assert.ErrorContains(t, view.Message{Name: "aim", Data: []byte(`{"Yaw":1}`)}.Decode(new(struct{})), `"Yaw"`)
	assert.ErrorContains(t, view.Message{Name: "aim", Data: []byte(`300`)}.Decode(new(uint8)), `"aim"`)
}

func TestTheURLIsPrintedAndOpened(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it stands in for xdg-open")
	}
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" >> \"$0.log\"\n"), 0o700))
	t.Setenv("PATH", folder)
	var last string
	for _, noBrowser := range []bool{true, false} {
		var log strings.Builder
		server, err := view.Serve(view.Config{Files: os.DirFS("testdata/page"), Log: &log, NoBrowser: noBrowser})
		require.NoError(t, err)
		last = server.URL() + "\n"
		assert.Equal(t, "page: "+last, log.String())
		require.NoError(t, server.Close())
	}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		opened, _ := os.ReadFile(filepath.Join(folder, "xdg-open.log"))
		assert.Equal(c, last, string(opened))
	}, patience, time.Millisecond)
}

// tab speaks as a page does.
type tab struct {
	*websocket.Conn
	t   *testing.T
	ctx context.Context
}

func dial(t *testing.T, server *view.Server) (tab, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	header := http.Header{"Origin": {"http://" + address(t, server).Host}}
	conn, _, err := websocket.Dial(ctx, server.URL()+"socket", &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial does
	if err == nil {
		conn.SetReadLimit(-1)
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return tab{conn, t, ctx}, err
}

func connect(t *testing.T, server *view.Server) tab {
	page, err := dial(t, server)
	require.NoError(t, err)
	return page
}

func (p tab) take() string {
	_, data, err := p.Read(p.ctx)
	require.NoError(p.t, err)
	require.NoError(p.t, p.Write(p.ctx, websocket.MessageBinary, nil))
	return string(data)
}

func TestEachPageGetsTheLatestStateAndLaterEvents(t *testing.T) {
	server := serve(t)
	require.NoError(t, server.Publish("score", 1))
	require.NoError(t, server.Emit("bang", "unheard"))
	require.NoError(t, server.Publish("score", 2))
	first := connect(t, server)
	assert.Equal(t, "score 2", first.take())
	require.NoError(t, server.Publish("score", 2))
	require.NoError(t, server.Emit("bang", "a\xff"))
	assert.Equal(t, "bang \"a\uFFFD\"", first.take())
	assert.Equal(t, "score 2", connect(t, server).take())

	require.NoError(t, first.Write(first.ctx, websocket.MessageText, []byte(`aim {"yaw": 1}`)))
	assert.Equal(t, view.Message{Name: "aim", Data: []byte(`{"yaw": 1}`)}, nextMessage(t, server))
}

func TestAStalledPageHoldsNothingUpAndThenSkipsAhead(t *testing.T) {
	server := serve(t)
	require.NoError(t, server.Publish("tick", 0))
	stalled, quick := connect(t, server), connect(t, server)
	stalled.take()
	quick.take()
	const ticks = 500
	last := ""
	for tick := 1; tick <= ticks; tick++ {
		require.NoError(t, server.Publish("tick", tick))
		last = quick.take()
	}
	require.Equal(t, "tick 500", last)
	taken := 1
	for ; stalled.take() != last; taken++ {
		require.Less(t, taken, 70)
	}
}

func TestABadMessageEndsOnlyItsPage(t *testing.T) {
	server := serve(t)
	for _, c := range []struct {
		kind   websocket.MessageType
		data   string
		status websocket.StatusCode
	}{
		{websocket.MessageText, "aim", websocket.StatusPolicyViolation},
		{websocket.MessageText, `aim {"a":1,"a":2}`, websocket.StatusPolicyViolation},
		{websocket.MessageText, "<b> 1", websocket.StatusPolicyViolation},
		{websocket.MessageBinary, "aim 1", websocket.StatusPolicyViolation},
		{websocket.MessageBinary, "", websocket.StatusPolicyViolation}, // nothing was sent to be taken
		{websocket.MessageText, "aim 1" + strings.Repeat(" ", view.MaxMessageBytes-4), websocket.StatusMessageTooBig},
	} {
		page := connect(t, server)
		require.NoError(t, page.Write(page.ctx, c.kind, []byte(c.data)))
		_, _, err := page.Read(page.ctx)
		assert.Equal(t, c.status, websocket.CloseStatus(err), "%.20q: %v", c.data, err)
	}
	assert.Empty(t, server.Messages())

	require.Eventually(t, func() bool { return server.Pages() == 0 }, patience, time.Millisecond)
	for range view.MaxPages {
		connect(t, server)
	}
	_, err := dial(t, server)
	assert.ErrorContains(t, err, "503")
}

func TestCloseEndsAPageWhoseMessagesGoUnread(t *testing.T) {
	server := serve(t)
	page := connect(t, server)
	for range cap(server.Messages()) + 5 {
		require.NoError(t, page.Write(page.ctx, websocket.MessageText, []byte("aim 1")))
	}
	require.Eventually(t, func() bool { return len(server.Messages()) == cap(server.Messages()) }, patience, time.Millisecond)
	require.NoError(t, server.Close())
	assert.Zero(t, server.Pages())
}
