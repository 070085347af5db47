package main

import (
	"os"

	"github.com/carom/carom/cmd/ricochet/internal/page"
	"github.com/carom/carom/cmd/ricochet/internal/table"
)

// show opens the page on a table or a recording, which it closes, and serves it until c.ctx ends. The menu opens
// further tables with copies of o. Each of a table's Results goes to c.print.
func (f *pageFlags) show(c console, o table.Options, t *table.Table, r *table.Recording) error {
	config := page.Config{
		Options: o, Table: t, Recording: r, NoBrowser: f.NoBrowser, Address: c.out,
		OnResult: func(result table.Result) error { return c.print(result) },
	}
	if info, err := os.Stat(f.mapFile); err == nil && info.Mode().IsRegular() { // It may name a built-in map.
		config.MapFile = f.mapFile
	}
	c.say("press Ctrl+C to stop")
	return page.Run(c.ctx, config)
}
