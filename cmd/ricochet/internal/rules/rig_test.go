package rules

import (
	"time"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/lockstep"
)

// The blocks of yard.
const (
	ground = iota
	wall
	pane
	crate
	redCore
	blueCore
	red1
	red2
	blue1
	blue2
)

// yard has one wall along z = 5, and open edges elsewhere. red1 faces blue1 along z = 0.
func yard() *arena.Map {
	m := &arena.Map{Exponent: arena.DefaultExponent}
	put := func(code arena.Code, x, z int, scale geom.Vec3) {
		m.Blocks = append(m.Blocks, arena.Block{Code: code, Position: geom.Vec3{X: fixed.Int(x), Y: scale.Y / 2, Z: fixed.Int(z)}, Scale: scale})
	}
	one := geom.V(1, 1, 1)
	put(arena.Floor, 0, 0, geom.V(24, 2, 14))
	m.Blocks[ground].Position.Y = -fixed.One
	put(arena.Solid, 0, 6, geom.V(24, 2, 2))
	put(arena.Breakable, -4, -3, one)
	put(arena.Loose, 0, -4, one)
	put(arena.RedCore, -10, 0, one)
	put(arena.BlueCore, 10, 3, one)
	put(arena.RedUnit, -4, 0, one)
	put(arena.RedUnit, -7, -6, one)
	put(arena.BlueUnit, 4, 0, one)
	put(arena.BlueUnit, 7, -6, one)
	return m
}

// rig plays both seats of an offline session, a tick at a time.
type rig struct {
	*Match
	t       require.TestingT
	session *lockstep.Session
	now     time.Time
	walks   [2]Walk
	events  []Event
}

func newRig(t require.TestingT, on *arena.Map, syncTest int, players ...string) *rig {
	m, err := New(on, 0)
	require.NoError(t, err)
	r := &rig{Match: m, t: t, now: time.Unix(0, 0)}
	r.session, err = lockstep.Offline(lockstep.Match{Seats: 2, TickRate: TickRate}, lockstep.Config{
		Game: Identity, Sim: m.Game, Registry: &m.Registry, Players: players, Delay: lockstep.None, SyncTest: syncTest,
		Input: func(seat int) []byte { return r.walks[seat].Append(nil) },
	})
	require.NoError(t, err)
	for m.State.Tick == 0 {
		r.tick()
	}
	return r
}

// opened returns a rig at red's first turn.
func opened(t require.TestingT, on *arena.Map) *rig {
	r := newRig(t, on, 0, "red", "blue")
	r.until(Aiming)
	return r
}

func (r *rig) tick() {
	r.now = r.now.Add(time.Second / TickRate)
	if !r.session.Update(r.now) {
		require.NoError(r.t, r.session.Err())
	}
	r.events = AppendEvents(r.events, r.Events())
}

func (r *rig) wait(ticks int) {
	for range ticks {
		r.tick()
	}
}

func (r *rig) until(phase Phase) {
	for ticks := 0; r.State.Phase != phase; ticks++ {
		if r.tick(); ticks > 2*AwayTicks {
			require.Fail(r.t, "stuck", "in phase %d, waiting for %d", r.State.Phase, phase)
			r.t.FailNow()
		}
	}
}

func (r *rig) give(seat int32, command any) {
	require.NoError(r.t, r.session.Command(int(seat), command))
}

// shoot fires at a point, and plays to the end of the turn.
func (r *rig) shoot(unit int32, at geom.Vec3, power int) {
	s, way := &r.State, at.Sub(r.Position(unit))
	r.give(s.Side, Select{s.Turn, unit})
	r.give(s.Side, Fire{s.Turn, Aim{fixed.Atan2(way.Z, way.X), fixed.Int(power)}})
	r.until(Camera)
	r.wait(CameraTicks)
}

func (r *rig) count(kinds ...EventKind) (n uint32) {
	for _, e := range r.events {
		for _, kind := range kinds {
			if e.Kind == kind {
				n++
			}
		}
	}
	return n
}
