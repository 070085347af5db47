package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"log"

	"github.com/carom/carom/replay"
)

// tally is a game whose score grows by the length of each input.
type tally struct{ score uint64 }

func (t *tally) Step(inputs [][]byte) error {
	for _, input := range inputs {
		t.score += uint64(len(input))
	}
	return nil
}

func (t *tally) Hash() uint64             { return t.score }
func (t *tally) Encode(dst []byte) []byte { return binary.LittleEndian.AppendUint64(dst, t.score) }

func (t *tally) Decode(data []byte) error {
	if len(data) != 8 {
		return errors.New("a tally takes 8 bytes")
	}
	t.score = binary.LittleEndian.Uint64(data)
	return nil
}

func Example() {
	game, sim := replay.Game{Name: "tally", Version: "1.0"}, new(tally)
	var file bytes.Buffer
	recorder, err := replay.NewRecorder(&file, replay.Header{Game: game, TickRate: 60, Players: []string{"Ann", "Bo"}}, sim)
	if err != nil {
		log.Fatal(err)
	}
	for range 100 {
		inputs := [][]byte{[]byte("up"), nil}
		if err := errors.Join(sim.Step(inputs), recorder.Record(inputs)); err != nil {
			log.Fatal(err)
		}
	}
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}

	played := new(tally)
	result, err := replay.Verify(bytes.NewReader(file.Bytes()), game, played)
	fmt.Println(result.Tick, played.score, err)

	game.Version = "1.1"
	_, err = replay.Verify(&file, game, played)
	fmt.Println(err)
	// Output:
	// 100 200 <nil>
	// incompatible replay: it was recorded with game version "1.0", and this program has "1.1"
}
