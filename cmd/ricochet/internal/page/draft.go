package page

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/editor"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/cmd/ricochet/internal/table"
)

// home is the file that the editor's map came from or was last saved in. It is saved there while it keeps that name.
type home struct {
	ref        mapRef
	path, name string
}

var errNoDraft = errors.New("the editor has no map open")

// edit shows the editor. It opens a map there, as a step that can be undone, unless ref is nil.
func (a *app) edit(ref *mapRef) error {
	if ref != nil {
		m, path, err := a.load(*ref)
		if err == nil {
			err = a.draft(&m)
		}
		if err != nil {
			return err
		}
		a.bench.home, a.bench.selected = home{*ref, path, m.Name}, rules.None
	}
	if a.bench == nil {
		return errNoDraft
	}
	a.enter("editor", a.bench)
	return nil
}

func (a *app) draft(m *arena.Map) error {
	if a.bench != nil {
		return a.bench.editor.Open(m)
	}
	e, err := editor.New(m)
	if err != nil {
		return err
	}
	a.bench = &bench{editor: e}
	return a.bench.take(arena.Solid.String())
}

// save writes the editor's map under its name. It asks before it replaces another map.
func (a *app) save(replace bool) (err error) {
	if a.bench == nil {
		return errNoDraft
	}
	to, name := a.bench.home, a.bench.editor.Map().Name
	if to.path == "" || to.name != name {
		to = home{ref: mapRef{saved, name}, name: name}
		if to.path, err = a.Options.Folder.MapPath(name); err != nil {
			return err
		}
		if _, err := os.Lstat(to.path); err == nil && !replace {
			a.emit("taken", name)
			return nil
		}
	}
	if err := a.bench.editor.Save(to.path); err != nil {
		return err
	}
	a.bench.home, a.screen.Choice.Map = to, to.ref
	a.emit("saved", to.path)
	return nil
}

func (a *app) testPlay(none) error {
	if a.bench == nil {
		return errNoDraft
	}
	return a.sit(table.Play, a.bench.editor.Map(), true)
}

// rescueDraft saves unsaved work as a map of its own when the program ends.
func (a *app) rescueDraft() error {
	if a.bench == nil || !a.bench.editor.Unsaved() {
		return nil
	}
	path, err := a.Options.Folder.MapPath(time.Now().Format("Unsaved 2006-01-02 15.04.05"))
	if err == nil {
		err = a.bench.editor.Save(path)
	}
	if err == nil && a.Options.Log != nil {
		fmt.Fprintln(a.Options.Log, "the editor's unsaved map is kept in", path)
	}
	return err
}
