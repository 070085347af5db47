package bot

import (
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/fixed"
)

const (
	thinkTicks    = rules.TickRate / 2
	holdTicks     = rules.TickRate / 2 // on the finished aim, for the opponent to see
	patienceTicks = 6 * rules.TickRate // for a walk to be over and things to be still
)

// Player plays one side. Set its first two fields.
type Player struct {
	Level Level
	Side  int32

	planner Planner
	plan    Plan
	stage   stage
	ticks   int32 // spent in the stage
	walked  bool
}

type stage uint8

const (
	thinking stage = iota
	stepping       // it has chosen the unit that is to walk
	walking
	aiming
	done
)

// Tick is called after each step. It returns a command to give, or nil.
func (p *Player) Tick(m *rules.Match) (command any) {
	s := &m.State
	if s.Phase != rules.Aiming || s.Side != p.Side {
		p.stage, p.ticks, p.walked = thinking, 0, false
		return nil
	}
	p.ticks++
	still := m.World.AtRest() || p.ticks >= patienceTicks
	switch {
	case p.stage == thinking && p.ticks >= thinkTicks && still:
		p.plan = p.planner.Decide(m, p.Level)
		if p.enter(aiming); !p.walked && (p.plan.Intent != Strike || p.Level == Hard && !s.Map.Blocks[p.plan.Target].Code.IsCore()) {
			p.enter(stepping)
		}
		return rules.Select{Turn: s.Turn, Unit: p.plan.Unit}
	case p.stage == stepping:
		p.enter(walking)
		return p.stroll(m)
	case p.stage == walking && (s.Moved && s.Errand.TicksLeft == 0 || p.ticks >= patienceTicks):
		p.walked = true
		p.enter(thinking)
	case p.stage == aiming && p.ticks >= skills[p.Level].aimTicks+holdTicks:
		p.enter(done)
		return rules.Fire{Turn: s.Turn, Aim: p.plan.Aim}
	}
	return nil
}

func (p *Player) enter(next stage) { p.stage, p.ticks = next, 0 }

// stroll looks for a better view, somewhere not away from the enemy.
func (p *Player) stroll(m *rules.Match) rules.Move {
	from := m.Position(p.plan.Unit)
	yaw := bearing(from, p.planner.far) + p.planner.random.Between(-fixed.Pi/2, fixed.Pi/2)
	to := from.Add(rules.Aim{Yaw: yaw}.Direction().Times(rules.WalkRange))
	return rules.Move{Turn: m.State.Turn, X: to.X, Z: to.Z}
}

// Aim returns where the player is pointing, if it is. It swings onto its plan, and slows as it gets there.
func (p *Player) Aim() (unit int32, aim rules.Aim, ok bool) {
	left := fixed.One - min(fixed.Ratio(int64(p.ticks), int64(skills[p.Level].aimTicks)), fixed.One)
	if p.stage == done {
		left = 0
	}
	left = left.Mul(left).Mul(left)
	aim = rules.Aim{Yaw: p.plan.Aim.Yaw - left.Mul(fixed.Pi/3), Power: fixed.Lerp(p.plan.Aim.Power, rules.MinPower, left)}
	return p.plan.Unit, aim, p.stage >= aiming
}
