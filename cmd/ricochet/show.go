package main

import (
	"errors"

	"github.com/carom/carom/cmd/ricochet/internal/table"
)

// show opens the page on a table or a recording, which it closes, and serves it until c.ctx ends. The menu opens
// further tables with copies of o. Each of a table's Results goes to c.print.
func (f *pageFlags) show(_ console, _ table.Options, t *table.Table, r *table.Recording) error {
	missing := errors.New("this build has no page: use --headless")
	if t != nil {
		return errors.Join(missing, t.Close())
	}
	return errors.Join(missing, r.Close())
}
