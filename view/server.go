// Package view shows a game in the player's browser. A [Server] on loopback serves the game's page and carom's
// WebGL2 renderer, streams worlds and JSON state to it, and brings its messages back.
//
// Nothing here waits for a page: one that is slow skips to the present, and one that reloads gets the whole state.
// Nothing here affects the simulation. docs/viewer.md is the manual, for the page's side too.
package view

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/pkg/browser"
)

//go:embed web/carom
var renderer embed.FS

// policy lets a page load only its own files, and keeps strings from being parsed as HTML.
const policy = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'; " +
	"frame-ancestors 'none'; require-trusted-types-for 'script'"

// Config describes a server. Only Files is needed.
type Config struct {
	Files     fs.FS     // the game's page: index.html and what it loads. The renderer appears beside them, in carom/
	Port      uint16    // on 127.0.0.1; zero means any free one
	Log       io.Writer // gets the line "page: URL", and later why a browser did not open; nil means nowhere
	NoBrowser bool      // leaves opening the URL to the user
}

// Server serves one game's page, to any tab that knows its URL. Its methods may be called from any goroutine.
type Server struct {
	files    fs.FS
	address  netip.AddrPort
	secret   string
	http     *http.Server
	stop     context.CancelFunc
	running  sync.WaitGroup
	messages chan Message

	mu      sync.Mutex // never held while writing to a page
	closed  bool
	pages   []*page
	states  []state
	streams []*Stream
}

// Serve starts a server, prints its URL and opens it in the user's browser.
func Serve(c Config) (*Server, error) {
	if c.Files == nil {
		return nil, errors.New("view: Config.Files is nil")
	}
	if _, err := fs.Stat(c.Files, "index.html"); err != nil {
		return nil, fmt.Errorf("view: Config.Files needs index.html at its top: %w", err)
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(c.Port)})
	if err != nil {
		return nil, fmt.Errorf("serving the page: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{
		files: c.Files, address: listener.Addr().(*net.TCPAddr).AddrPort(), secret: rand.Text(), stop: stop,
		messages: make(chan Message, waitingMessages),
	}
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.handle), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: time.Minute, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
	}
	s.running.Go(func() { _ = s.http.Serve(listener) }) // It retries what can be retried, and ends with Close.
	if c.Log == nil {
		c.Log = io.Discard
	}
	fmt.Fprintln(c.Log, "page:", s.URL())
	if !c.NoBrowser {
		go s.openBrowser(c.Log) // Some openers return only when the browser quits.
	}
	return s, nil
}

// A browser that starts may chatter, and standard output is for the program's results.
func init() { browser.Stdout = os.Stderr }

func (s *Server) openBrowser(log io.Writer) {
	if err := browser.OpenURL(s.URL()); err != nil {
		fmt.Fprintf(log, "no browser opened (%v): open the page's address yourself\n", err)
	}
}

// URL returns the page's address. It holds a secret: whoever has it can play.
func (s *Server) URL() string { return fmt.Sprintf("http://%v/%s/", s.address, s.secret) }

// Close disconnects every page and stops serving.
func (s *Server) Close() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.stop()
	err := s.http.Close()
	s.running.Wait()
	return err
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	for _, header := range [...][2]string{
		{"Content-Security-Policy", policy}, {"Referrer-Policy", "no-referrer"}, {"X-Content-Type-Options", "nosniff"},
		{"Cross-Origin-Resource-Policy", "same-origin"}, {"Cross-Origin-Opener-Policy", "same-origin"}, {"Cache-Control", "no-store"},
	} {
		w.Header().Set(header[0], header[1])
	}
	secret, name, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	origin := r.Header.Get("Origin")
	switch {
	case r.Host != s.address.String() && r.Host != fmt.Sprintf("localhost:%d", s.address.Port()): // DNS rebinding
		http.Error(w, "This server answers only to its loopback address.", http.StatusForbidden)
	case origin != "http://"+r.Host && (origin != "" || name == "socket"):
		http.Error(w, "This server answers only to its own page.", http.StatusForbidden)
	case r.URL.Path == "/favicon.ico": // asked for by any page that names no icon
		w.WriteHeader(http.StatusNoContent)
	case subtle.ConstantTimeCompare([]byte(secret), []byte(s.secret)) != 1:
		http.Error(w, "Open the whole address that the program printed: it changes with each run.", http.StatusNotFound)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "Only GET and HEAD are served.", http.StatusMethodNotAllowed)
	case !inside:
		http.Redirect(w, r, "/"+s.secret+"/", http.StatusFound)
	case name == "socket":
		s.connect(w, r)
	case name == "":
		serveFile(w, r, s.files, "index.html")
	case strings.HasPrefix(name, "carom/"):
		serveFile(w, r, renderer, "web/"+name)
	default:
		serveFile(w, r, s.files, name)
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, files fs.FS, name string) {
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	if path.Ext(name) == ".js" { // Windows' registry may call it text/plain, which browsers refuse for a module.
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	}
	http.ServeFileFS(w, r, files, name)
}
