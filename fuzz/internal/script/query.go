package script

import "github.com/carom/carom/world"

func query(w *world.World, c *Call) (any, error) { return read(w, c) }
