package main

import (
	"fmt"
	"iter"

	"github.com/carom/carom/game"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene"
)

// sceneGame is the game of the replays that this command records. Its version names the encodings of
// a stage and of a tick's inputs.
var sceneGame = replay.Game{Name: "carom scene", Version: "1", Revision: world.Revision}

// simulation makes a scene's stage a game, whose one player gives the scene's timed inputs.
type simulation struct {
	stage  *scene.Stage
	slots  []*scene.Snapshot
	hash   uint64
	hashed bool // several flags need a tick's hash, which is computed once
}

func (s *simulation) Step(players [][]byte) error {
	if len(players) != 1 {
		return fmt.Errorf("a scene has one player, not %d", len(players))
	}
	inputs, err := scene.ParseInputs(players[0])
	if err != nil {
		return err
	}
	return s.step(inputs)
}

func (s *simulation) step(inputs []scene.Input) error {
	s.hashed = false
	return s.stage.Step(inputs)
}

func (s *simulation) Hash() uint64 {
	if !s.hashed {
		s.hash, s.hashed = s.stage.World.Hash(), true
	}
	return s.hash
}

func (s *simulation) Fields() iter.Seq2[string, string] { return s.stage.World.Fields() }

func (s *simulation) NewTracker() replay.Tracker { return game.TrackWorld(s.stage.World) }

func (s *simulation) Encode(dst []byte) []byte { return s.stage.Encode(dst) }

func (s *simulation) Decode(data []byte) error {
	stage, err := scene.DecodeStage(data)
	if err == nil {
		s.stage, s.hashed = stage, false
	}
	return err
}

func (s *simulation) Save(slot int) {
	for len(s.slots) <= slot {
		s.slots = append(s.slots, new(scene.Snapshot))
	}
	s.stage.Save(s.slots[slot])
}

func (s *simulation) Restore(slot int) error {
	s.hashed = false
	return s.stage.Restore(s.slots[slot])
}
