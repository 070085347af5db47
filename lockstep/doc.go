// Package lockstep plays a deterministic game over a network by exchanging only its inputs. It knows nothing
// of physics: a game is a [replay.Simulation].
//
// [Host] opens a match, [Join] enters one, and [Offline] plays on one machine. Each gives a [Session], which
// steps the game when [Session.Update] is handed the time. It has no goroutine, socket or clock of its own:
// package quicnet supplies a real network, and package netsim a virtual one.
//
// A session waits for every input by default, and predicts and rolls back if [Config.Rollback] is set.
// Either way the host compares everyone's hashes, and a [Desync] names the tick and the field.
// docs/networking.md has a tutorial, the protocol and its limits.
package lockstep
