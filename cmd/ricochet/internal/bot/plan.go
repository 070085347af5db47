package bot

import (
	"slices"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// Intent is the kind of shot that a planner settled for, best first.
type Intent uint8

// The intents.
const (
	Strike Intent = iota // a path to an enemy unit or the core
	Breach               // a path to an obstacle
	Blind                // towards the far side
	Probe                // softly, any way that is safe
)

// Plan is a decision.
type Plan struct {
	Intent Intent
	Unit   int32
	Aim    rules.Aim
	Target int32 // of a Strike or Breach, unless the aim is off
}

// Planner chooses shots. The zero value is ready, and reusing one allocates nothing.
type Planner struct {
	match  *rules.Match
	skill  skill
	random fixed.Random

	shooters, targets []piece
	home, far         geom.Vec3 // the two cores
	reach             fixed.Q   // of a shot at full power
	casts             int       // left to spend
	strike, breach    path      // the best so far
	leads             [8]lead
	bounces           []world.Reflection
	sight             rules.Sight
}

type piece struct {
	block int32
	at    geom.Vec3
	core  bool
}

// Decide returns a shot for the side whose turn it is, which must be aiming.
func (p *Planner) Decide(m *rules.Match, level Level) Plan {
	p.survey(m, level)
	p.search()
	if p.strike.found {
		plan := Plan{Strike, p.strike.unit, rules.Aim{Yaw: p.strike.yaw, Power: p.powerFor(&p.strike)}, p.strike.target}
		if p.settle(&plan) {
			return plan
		}
	}
	if p.breach.found {
		plan := Plan{Breach, p.breach.unit, rules.Aim{Yaw: p.breach.yaw, Power: p.skill.power}, p.breach.target}
		if p.settle(&plan) {
			return plan
		}
	}
	const blindTries, probeTries = 3, 5
	plan := Plan{Unit: m.State.Unit, Target: rules.None}
	for try := range blindTries + probeTries {
		if len(p.shooters) > 0 {
			plan.Unit = p.shooters[p.random.IntN(len(p.shooters))].block
		}
		plan.Intent, plan.Aim = Probe, rules.Aim{Yaw: p.random.Between(-fixed.Pi, fixed.Pi), Power: rules.MinPower}
		if try < blindTries {
			plan.Intent, plan.Aim = Blind, rules.Aim{Yaw: bearing(m.Position(plan.Unit), p.far) + plan.Aim.Yaw/4, Power: p.skill.power}
		}
		if p.safe(plan.Unit, plan.Aim) {
			break
		}
	}
	return plan
}

func (p *Planner) survey(m *rules.Match, level Level) {
	s := &m.State
	p.match, p.skill = m, skills[level]
	seed := fixed.Random{State: s.Seed}
	p.random.State = seed.Uint64() + uint64(s.Round)<<32 + uint64(s.Turn)
	p.shooters, p.targets = p.shooters[:0], p.targets[:0]
	p.sight.Bounces = slices.Grow(p.sight.Bounces[:0], 2*maxBounces) // once, and not whenever a path is the longest yet
	for i := range int32(len(s.Pieces)) {
		core := s.Map.Blocks[i].Code.IsCore()
		switch {
		case s.Ready(i):
			p.shooters = append(p.shooters, piece{i, m.Position(i), false})
		case s.Standing(1-s.Side, i):
			p.targets = append(p.targets, piece{i, m.Position(i), core})
			if core {
				p.far = m.Position(i)
			}
		case s.Standing(s.Side, i) && core:
			p.home = m.Position(i)
		}
	}
	p.reach, p.strike, p.breach = p.reachAt(p.skill.power), path{}, path{}
}

func (p *Planner) reachAt(power fixed.Q) fixed.Q {
	return rules.Aim{Power: power}.Speed(p.match.State.Map.Exponent).Mul(fixed.Ratio(rules.FlightTicks-1, rules.TickRate))
}

// powerFor returns the least power that finishes the target off, or else all that the level has.
func (p *Planner) powerFor(hit *path) fixed.Q {
	health := p.match.State.Pieces[hit.target].Health
	for power := rules.MinPower; power < p.skill.power; power += fixed.One {
		if (rules.Aim{Power: power}).Damage(hit.banks) >= health && p.reachAt(power) >= hit.length {
			return power
		}
	}
	return p.skill.power
}

// settle adds the level's tremor to a plan, unless that would hit its own side. It reports whether the plan is safe.
func (p *Planner) settle(plan *Plan) bool {
	shaky := plan.Aim
	if shaky.Yaw += p.random.Between(-p.skill.tremor, p.skill.tremor); p.safe(plan.Unit, shaky) {
		plan.Aim = shaky
		return true
	}
	return p.safe(plan.Unit, plan.Aim)
}

// safe follows the real ball, which a trace only approximates.
func (p *Planner) safe(unit int32, aim rules.Aim) bool {
	s := &p.match.State
	return p.match.Sight(unit, aim, maxBounces, &p.sight) == nil && !s.Standing(s.Side, p.sight.Target)
}

// isObstacle reports whether a block is worth shooting away: it can be, and lies in the enemy's half.
func (p *Planner) isObstacle(code arena.Code, at geom.Vec3) bool {
	return (code == arena.Breakable || code == arena.Loose) && at.Sub(p.far).Length() <= at.Sub(p.home).Length()
}

func bearing(from, to geom.Vec3) fixed.Q { return fixed.Atan2(to.Z-from.Z, to.X-from.X) }
