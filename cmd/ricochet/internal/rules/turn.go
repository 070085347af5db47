package rules

import (
	"cmp"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// advance is the turn's state machine, and the only place where a turn ends. It runs once a tick and moves on by at
// most one phase. Every phase has a deadline; deaths only mark the state, and are judged between turns.
func (m *Match) advance(playerPresent bool) {
	s := &m.State
	if s.Phase == Over {
		return
	}
	if s.Phase == Aiming && !playerPresent {
		if s.Sides[s.Side].Away++; s.Sides[s.Side].Away >= AwayTicks {
			m.finish(1-s.Side, Abandoned)
		}
		return
	}
	s.TicksLeft = max(s.TicksLeft, 1) - 1
	late := s.TicksLeft == 0
	switch s.Phase {
	case Aiming:
		if late || !s.Standing(s.Side, s.Unit) {
			m.emit(Event{Kind: Passed, Block: s.Unit})
			m.enter(Settling, SettleTicks)
		}
	case Flying:
		if late || m.ballIsSpent() {
			m.endFlight()
			m.enter(Settling, SettleTicks)
		}
	case Settling:
		if late || m.World.AtRest() {
			m.rightUnits()
			if m.clearAway(func(code arena.Code) bool { return code.Side() != None }) {
				m.enter(Effects, EffectTicks)
			} else {
				m.enter(Effects, EffectTicks/4)
			}
		}
	case Effects:
		if late {
			m.enter(Camera, CameraTicks)
		}
	case Camera:
		if late {
			m.nextTurn()
		}
	}
}

func (m *Match) enter(phase Phase, ticks uint32) {
	m.State.Phase, m.State.TicksLeft, m.State.Errand = phase, ticks, Errand{}
}

func (m *Match) nextTurn() {
	s := &m.State
	if winner, ending := s.judge(); ending != Unfinished {
		m.finish(winner, ending)
		return
	}
	s.Turn, s.Side, s.Moved = s.Turn+1, 1-s.Side, false
	m.enter(Aiming, TurnTicks)
	// Start after the unit that fired, so that the choice goes round the whole side.
	count := int32(len(s.Pieces))
	for i := range count {
		if unit := (s.Sides[s.Side].Resting + 1 + i) % count; s.Ready(unit) {
			m.take(unit)
			break
		}
	}
	m.emit(Event{Kind: TurnBegan, Block: s.Unit, Position: s.Origin})
}

func (s *State) judge() (winner int32, ending Ending) {
	red, blue := s.Strength(0), s.Strength(1)
	redLost, blueLost := red.defeat(), blue.defeat()
	switch {
	case redLost != Unfinished && blueLost != Unfinished:
		return None, min(redLost, blueLost)
	case redLost != Unfinished:
		return 1, redLost
	case blueLost != Unfinished:
		return 0, blueLost
	case s.Turn < MaxTurns:
		return None, Unfinished
	}
	return [...]int32{1, None, 0}[1+cmp.Compare(red.UnitHealth+red.CoreHealth, blue.UnitHealth+blue.CoreHealth)], OutOfTurns
}

func (s Strength) defeat() Ending {
	switch {
	case s.CoreHealth == 0:
		return CoreDestroyed
	case s.Units == 0:
		return UnitsDestroyed
	}
	return Unfinished
}

func (m *Match) finish(winner int32, ending Ending) {
	s := &m.State
	m.remove(s.Shot.Ball)
	s.Winner, s.Ending, s.Shot.Ball = winner, ending, 0
	if winner != None {
		s.Sides[winner].Wins++
	}
	m.enter(Over, 0)
	m.emit(Event{Kind: Ended, Block: None})
}

// rightUnits stands up those that lie flat on another face. A cube fills the same space afterwards.
func (m *Match) rightUnits() {
	const flat = fixed.UnitOne - fixed.UnitOne/1000
	for i, piece := range m.State.Pieces {
		pose, err := m.World.Pose(piece.Body)
		if err != nil || piece.Health == 0 || !m.State.Map.Blocks[i].Code.IsUnit() {
			continue
		}
		axes := pose.Rotation.Basis()
		level := axes.X
		switch {
		case max(axes.X.Y, -axes.X.Y) > flat:
			level = axes.Z
		case max(axes.Z.Y, -axes.Z.Y) > flat || -axes.Y.Y > flat:
		default:
			continue
		}
		upright := geom.AxisAngle(geom.Dir{Y: fixed.UnitOne}, fixed.Atan2(-level.Z.Q(), level.X.Q()))
		_ = m.World.Teleport(piece.Body, pose.Position, upright) // It is there already.
	}
}
