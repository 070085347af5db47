// Package bot is Ricochet's computer opponent. A [Planner] chooses a shot, and a [Player] takes its time over
// giving the commands, as a person would. Both depend only on the match's state, so they play alike everywhere.
package bot

import (
	"fmt"
	"slices"

	"github.com/carom/carom/fixed"
)

// Level is a difficulty. Zero is no computer at all.
type Level uint8

// The levels.
const (
	Easy Level = iota + 1
	Normal
	Hard
)

const maxBounces = 50

type skill struct {
	directions int // in the coarse scan: a power of two
	bounces    int
	power      fixed.Q // the most that it uses
	tremor     fixed.Q // the most that its aim is off, in radians
	aimTicks   int32
}

var (
	levelNames = []string{"", "easy", "normal", "hard"}
	skills     = [...]skill{
		Easy:   {16, 2, 20 * fixed.One, fixed.One / 14, 90},
		Normal: {32, 4, 24 * fixed.One, fixed.One / 30, 75},
		Hard:   {64, maxBounces, 30 * fixed.One, fixed.One / 200, 60},
	}
)

func (l Level) String() string { return levelNames[l] }

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads easy, normal or hard.
func (l *Level) UnmarshalText(text []byte) error {
	i := slices.Index(levelNames, string(text))
	if i < 1 {
		return fmt.Errorf("%.40q is not easy, normal or hard", text)
	}
	*l = Level(i)
	return nil
}
