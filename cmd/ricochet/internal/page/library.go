package page

import (
	"errors"
	"fmt"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/editor"
)

// The places that a map may come from.
const (
	shipped = "shipped"
	saved   = "saved" // in the data folder
	given   = "given" // on the command line
	fresh   = "new"
)

// Only so many saved maps are read for their pictures. The rest are listed by name.
const mostPictures = 24

// mapRef is how a page names a map.
type mapRef struct {
	From string `json:"from"`
	Name string `json:"name"`
}

// load returns a map, and its file if it has one.
func (a *app) load(ref mapRef) (m arena.Map, path string, err error) {
	switch ref.From {
	case shipped:
		m, err = arena.LoadShipped(ref.Name)
		return m, "", err
	case fresh:
		return *editor.Starter(), "", nil
	case saved:
		path, err = a.Options.Folder.MapPath(ref.Name)
	case given:
		if path = a.MapFile; path == "" {
			err = errors.New("no map file was given on the command line")
		}
	default:
		err = fmt.Errorf("%.40q is no place for maps", ref.From)
	}
	if err == nil {
		m, err = arena.Load(path)
	}
	return m, path, err
}

type listing struct {
	Ref    mapRef        `json:"ref"`
	Title  string        `json:"title"`
	Blocks []arena.Block `json:"blocks"` // none if it cannot be read; choosing it says why
}

func (a *app) publishLibrary() {
	var maps []listing
	list := func(ref mapRef) {
		var m arena.Map
		if len(maps) < mostPictures {
			m, _, _ = a.load(ref)
		}
		if ref.From == saved || m.Name == "" {
			m.Name = ref.Name
		}
		maps = append(maps, listing{ref, m.Name, m.Blocks})
	}
	for _, name := range arena.Shipped {
		list(mapRef{shipped, name})
	}
	if a.MapFile != "" {
		list(givenRef(a.MapFile))
	}
	for _, name := range a.Options.Folder.Maps() {
		list(mapRef{saved, name})
	}
	a.publish("library", map[string]any{"maps": maps, "recordings": a.Options.Folder.Replays()})
}
