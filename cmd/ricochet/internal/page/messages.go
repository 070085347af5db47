package page

import (
	"fmt"

	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/view"
)

type handler func(*app, view.Message) error

// handlers holds all that a page may ask for. No message carries a path: see mapRef.
var handlers = map[string]handler{
	"ready":  always((*app).greet),
	"menu":   always((*app).showMenu),
	"choose": always((*app).choose),
	"play":   always((*app).play),
	"host":   always((*app).host),
	"join":   always((*app).startJoining),
	"cancel": always(func(a *app, _ none) error { a.stopJoining(); return nil }),
	"leave":  always(func(a *app, _ none) error { a.enter("title", new(title)); return a.showMenu(true) }),
	"watch":  always((*app).watch),
	"review": always((*app).review),
	"edit":   always((*app).edit),

	"aim":     during((*match).aim),
	"walk":    during((*match).walk),
	"select":  during(command[rules.Select]),
	"move":    during(command[rules.Move]),
	"fire":    during(command[rules.Fire]),
	"resign":  during(command[rules.Resign]),
	"rematch": during(command[rules.Rematch]),

	"run":  during((*cinema).run),
	"seek": during((*cinema).seek),
	"pace": during((*cinema).setPace),

	"edit.tool":     during((*bench).take),
	"edit.grid":     during((*bench).setGrid),
	"edit.point":    during((*bench).point),
	"edit.tap":      during((*bench).tap),
	"edit.size":     during((*bench).resize),
	"edit.turn":     during((*bench).turn),
	"edit.shift":    during((*bench).shift),
	"edit.set":      during((*bench).set),
	"edit.code":     during((*bench).setCode),
	"edit.delete":   during((*bench).delete),
	"edit.undo":     during((*bench).undo),
	"edit.redo":     during((*bench).redo),
	"edit.describe": during((*bench).describe),
	"edit.save":     always((*app).save),
	"edit.test":     always((*app).testPlay),
}

// none is the value of a message that has only a name.
type none struct{}

func always[T any](do func(*app, T) error) handler {
	return func(a *app, m view.Message) error {
		var value T
		if err := m.Decode(&value); err != nil {
			return err
		}
		return do(a, value)
	}
}

// during makes a handler for one kind of activity. In any other, the message was sent just before a change, and is dropped.
func during[A activity, T any](do func(A, T) error) handler {
	return always(func(a *app, value T) error {
		if now, ok := a.now.(A); ok {
			return do(now, value)
		}
		return nil
	})
}

func (a *app) obey(m view.Message) error {
	do, known := handlers[m.Name]
	if !known {
		return fmt.Errorf("the page's message %q is unknown", m.Name)
	}
	return do(a, m)
}
