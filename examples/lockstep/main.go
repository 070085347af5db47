// Lockstep is a networked game in which each player's ball chases a crate. One process hosts and prints a join
// code, others join with it, and all end on the same hash. docs/networking.md walks through it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/carom/carom/lockstep"
	"github.com/carom/carom/lockstep/netsim"
	"github.com/carom/carom/lockstep/quicnet"
)

var (
	listen   = flag.String("listen", "127.0.0.1:0", "where to host; try :7777 for other machines")
	join     = flag.String("join", "", "join with this code, and do not host")
	ticks    = flag.Uint("ticks", 600, "the length of the match, when hosting")
	rollback = flag.Int("rollback", 0, "how many ticks to predict")
	record   = flag.String("record", os.DevNull, "write a replay to this file")
	token    = flag.String("token", os.DevNull, "keep the rejoin token in this file")
	lag      = flag.Duration("lag", 0, "add this much lag each way")
	loss     = flag.Float64("loss", 0, "lose this share of packets each way")
)

func main() {
	flag.Parse()
	if err := play(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context) error {
	chase, err := newChase(uint32(*ticks))
	if err != nil {
		return err
	}
	file, err := os.Create(*record)
	if err != nil {
		return err
	}
	saved, _ := os.ReadFile(*token) // There is none the first time.
	session, err := connect(ctx, lockstep.Config{
		Game: identity, Sim: chase.sim, Input: chase.steer, Over: chase.over,
		Players: []string{"bot"}, Rollback: *rollback, Record: file, Token: string(saved),
	})
	if err != nil {
		return errors.Join(err, file.Close())
	}
	err = session.Run(ctx, func() { // A real game draws here.
		for _, event := range session.Events() {
			fmt.Println(event)
			if event.Kind == lockstep.Admitted {
				if err := os.WriteFile(*token, []byte(session.Token()), 0o600); err != nil {
					log.Print(err)
				}
			}
		}
	})
	status := session.Status()
	fmt.Printf("ended at tick %d on hash %016x, with delay %d\n", status.Tick, status.Hash, status.Delay)
	return errors.Join(err, session.Close(), file.Close())
}

func connect(ctx context.Context, config lockstep.Config) (*lockstep.Session, error) {
	options := quicnet.Options{Link: netsim.Link{Lag: *lag, Loss: *loss}}
	if *join != "" {
		conn, err := quicnet.Dial(ctx, *join, options)
		if err != nil {
			return nil, err
		}
		return lockstep.Join(conn, config)
	}
	listener, err := quicnet.Listen(*listen, options)
	if err != nil {
		return nil, err
	}
	fmt.Println("join code:", listener.Code())
	return lockstep.Host(listener, lockstep.Match{Seats: seats, StartWith: 2}, config)
}
