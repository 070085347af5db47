// Command carom runs and shows scenes, and verifies and compares replays. docs/commands.md is its manual.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"github.com/carom/carom/replay"
)

// status is an exit status. As an error, it stands for failures that have been reported already.
type status int

const (
	success status = iota
	checkFailed
	badInput
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func statusOf(err error) status {
	if err == nil {
		return success
	}
	if _, ok := errors.AsType[*replay.MismatchError](err); ok || errors.Is(err, errRollback) {
		return checkFailed
	}
	return badInput
}

// console is where results and messages go.
type console struct{ out, messages io.Writer }

// say prints a message. If that fails, there is nowhere left to report it.
func (c console) say(message any) { _, _ = fmt.Fprintln(c.messages, "carom:", message) }

type commands struct {
	Run    runCommand    `cmd:"" help:"Simulate a scene."`
	Trace  traceCommand  `cmd:"" help:"Bounce a sphere round a scene, in every horizontal direction."`
	Verify verifyCommand `cmd:"" help:"Re-simulate replays and compare every tick's hash."`
	Diff   diffCommand   `cmd:"" help:"Name the first tick, body and field at which two replays differ."`
	View   viewCommand   `cmd:"" help:"Watch a scene or a replay in the browser."`
}

func main() { os.Exit(int(execute(os.Args[1:], console{os.Stdout, os.Stderr}))) }

func execute(args []string, c console) status {
	helped := false
	parser := kong.Must(new(commands), kong.Name("carom"), kong.Description("A deterministic fixed-point physics engine."),
		kong.Writers(c.out, c.messages), kong.Exit(func(int) { helped = true }))
	command, err := parser.Parse(args)
	if helped {
		return success
	}
	if err != nil {
		c.say(fmt.Sprintf("%v (see carom --help)", err))
		return badInput
	}
	err = command.Run(c)
	if reported, ok := errors.AsType[status](err); ok {
		return reported
	}
	if err != nil {
		c.say(err)
	}
	return statusOf(err)
}
