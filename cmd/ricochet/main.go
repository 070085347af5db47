// Command ricochet is a turn-based game of banked shots, against the computer or over the network.
// docs/ricochet.md is its manual.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/replay"
)

const (
	success = iota
	checkFailed
	badInput
)

// console is where results and messages go, and what interrupts a command.
type console struct {
	ctx           context.Context
	out, messages io.Writer
}

func (c console) say(message any) { fmt.Fprintln(c.messages, "ricochet:", message) }

func (c console) print(result any) error { return json.NewEncoder(c.out).Encode(result) }

type commands struct {
	Play   playCommand   `cmd:"" default:"withargs" help:"Play against the computer (the default)."`
	Host   hostCommand   `cmd:"" help:"Print a join code, and wait for the second player."`
	Join   joinCommand   `cmd:"" help:"Join, rejoin or watch a hosted match."`
	Verify verifyCommand `cmd:"" help:"Play a recorded match again, and compare every tick's hash."`
	Watch  watchCommand  `cmd:"" help:"Show a recorded match."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second interrupt does not wait for the network.
	os.Exit(execute(os.Args[1:], console{ctx, os.Stdout, os.Stderr}))
}

func execute(args []string, c console) int {
	helped := false
	parser := kong.Must(new(commands), kong.Name("ricochet"), kong.Description("Bank shots off walls to destroy the other side's core."),
		kong.Writers(c.out, c.messages), kong.Exit(func(int) { helped = true }))
	command, err := parser.Parse(args)
	if helped {
		return success
	}
	if err != nil {
		c.say(fmt.Sprintf("%v (see ricochet --help)", err))
		return badInput
	}
	if err = command.Run(c); err == nil {
		return success
	}
	c.say(err)
	_, mismatch := errors.AsType[*replay.MismatchError](err)
	if _, desync := errors.AsType[*lockstep.Desync](err); desync || mismatch {
		return checkFailed
	}
	return badInput
}
