// Package loop runs a simulation at a fixed tick rate, beside a renderer that has a rate of its own.
//
// A [Loop] says when to tick. A [Queue] and [Buttons] bring input to the ticks from other goroutines,
// and a [Handover] takes their results to the renderer. None of them allocates while it runs, and none
// knows of physics: package render turns a world into poses to draw. docs/loop.md is the manual.
package loop
