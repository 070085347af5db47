package table

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Folder is where a player's maps, recordings and seat tokens are kept. It is made when first written to.
type Folder string

// Maps returns the names of the saved maps, in order.
func (f Folder) Maps() []string { return f.list("maps", ".json") }

// MapPath returns the file for a map's name, or an error if the name would not make a plain file name.
func (f Folder) MapPath(name string) (string, error) { return f.path("maps", name, ".json") }

// Replays returns the names of the recordings, newest first.
func (f Folder) Replays() []string {
	names := f.list("replays", ".replay")
	slices.Reverse(names)
	return names
}

// ReplayPath is MapPath for a recording.
func (f Folder) ReplayPath(name string) (string, error) { return f.path("replays", name, ".replay") }

var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN _.,'()-]{0,63}$`)

func (f Folder) path(kind, name, extension string) (string, error) {
	if !plainName.MatchString(name) || !filepath.IsLocal(name+extension) {
		return "", fmt.Errorf("%.80q cannot name a file: use up to 64 letters, digits, spaces and hyphens", name)
	}
	return filepath.Join(string(f), kind, name+extension), nil
}

func (f Folder) list(kind, extension string) []string {
	names := []string{}
	entries, _ := os.ReadDir(filepath.Join(string(f), kind)) // It may not have been made yet.
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok && plainName.MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}

func (f Folder) createReplay() (*os.File, error) {
	folder := filepath.Join(string(f), "replays")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	return os.CreateTemp(folder, time.Now().Format("2006-01-02_15.04.05")+"_*.replay")
}

// tokenPath is named by a digest, since the code is a secret.
func (f Folder) tokenPath(code string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(strings.TrimSpace(code))))
	return filepath.Join(string(f), "seats", fmt.Sprintf("%x", sum[:8]))
}
