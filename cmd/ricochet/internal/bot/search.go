package bot

import (
	"cmp"

	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// castBudget bounds a decision's time on any map, by a count so that it is the same on every machine.
const castBudget = 720

// path is a shot that reaches something.
type path struct {
	found, core  bool
	unit, target int32
	yaw          fixed.Q
	banks        int32
	length       fixed.Q // for a breach, the obstacle's distance from the enemy's core
}

// lead is a direction worth refining: turning by correction would bring one of its legs onto a target.
type lead struct {
	yaw, correction fixed.Q
	worth           fixed.Q // higher is better; zero is no lead
}

// beats prefers the core, then fewer bounces, then the nearer target.
func (a *path) beats(b *path) bool {
	if !b.found || a.core != b.core {
		return !b.found || a.core
	}
	return cmp.Or(cmp.Compare(a.banks, b.banks), cmp.Compare(a.length, b.length)) < 0
}

func (p *Planner) search() {
	for _, from := range p.shooters {
		for _, to := range p.targets {
			p.follow(from, bearing(from.at, to.at), 1) // A blocked line may come back at its own side.
		}
	}
	for _, from := range p.shooters {
		if p.strike.core && p.strike.banks == 0 {
			return
		}
		p.scan(from, castBudget/len(p.shooters))
	}
}

// scan looks all round a unit, and then refines the near misses. It strides round the circle, so that what it has
// seen is spread evenly if the budget runs out.
func (p *Planner) scan(from piece, budget int) {
	count := p.skill.directions
	start, stride := p.random.Between(-fixed.Pi, fixed.Pi), count*3/8|1
	p.casts, p.leads = budget, [len(p.leads)]lead{}
	for i := 0; i < count && p.casts > budget/4; i++ {
		p.follow(from, start+2*fixed.Pi*fixed.Q(i*stride%count)/fixed.Q(count), p.skill.bounces)
	}
	for _, l := range p.leads { // a copy
		// The target's middle may be hidden where an edge is not.
		for _, quarters := range [...]fixed.Q{4, 3, 5} {
			if l.worth > 0 && p.casts > 0 {
				p.follow(from, l.yaw+l.correction*quarters/4, p.skill.bounces)
			}
		}
	}
}

// follow traces one direction until it meets something that is not a wall, and keeps what it learns.
func (p *Planner) follow(from piece, yaw fixed.Q, bounces int) {
	s := &p.match.State
	if p.strike.core {
		bounces = min(bounces, int(p.strike.banks))
	}
	beam := world.Beam{
		From: from.at, Direction: rules.Aim{Yaw: yaw}.Direction(), Radius: rules.BallRadius, Bounces: 1,
		Filter: world.Filter{Ignore: s.Pieces[from.block].Body},
	}
	so, breach := path{found: true, unit: from.block, yaw: yaw}, p.breach
	for ; int(so.banks) <= bounces && so.length < p.reach; so.banks++ {
		p.casts--
		beam.Leg = p.reach - so.length
		var err error
		if p.bounces, err = p.match.World.Trace(beam, p.bounces[:0]); err != nil || len(p.bounces) == 0 {
			p.noteMisses(&so, &beam, beam.Leg)
			break
		}
		hit := &p.bounces[0]
		p.noteMisses(&so, &beam, hit.Distance)
		tag := rules.Tag(hit.BodyData)
		so.length, so.target, so.core = so.length+hit.Distance, tag.Block(), tag.Code().IsCore()
		if s.Standing(1-s.Side, so.target) && so.beats(&p.strike) {
			p.strike = so
		}
		if so.banks <= 2 && p.isObstacle(tag.Code(), hit.Centre) {
			if gap := hit.Centre.Sub(p.far).Length(); !breach.found || gap < breach.length {
				breach = so
				breach.length = gap
			}
		}
		if s.Standing(s.Side, so.target) {
			return
		}
		if tag.Code().Side() != rules.None || tag.Code() == arena.Loose {
			break
		}
		beam.From, beam.Direction = hit.Centre, hit.Direction
	}
	p.breach = breach
}

// noteMisses keeps the best leads that one leg gives. Unfolded at its mirrors a path is a straight line, so a miss
// divided by the distance flown is the turn that mends it, and each mirror reverses the sense of that turn.
func (p *Planner) noteMisses(so *path, leg *world.Beam, length fixed.Q) {
	const overshoot = 3 * fixed.Half // a leg ends on a target's surface, short of its centre
	step := 2 * fixed.Pi / fixed.Q(p.skill.directions)
	left := geom.Dir{X: -leg.Direction.Z, Z: leg.Direction.X}
	for _, target := range p.targets {
		offset := target.at.Sub(leg.From)
		along := offset.Along(leg.Direction)
		if along <= 0 || along > length+overshoot || p.strike.core && !target.core {
			continue
		}
		miss, flown := offset.Along(left), so.length+along
		if miss.Abs() > step.Mul(flown) {
			continue
		}
		correction := miss.Div(flown)
		if so.banks%2 == 1 {
			correction = -correction
		}
		l := lead{so.yaw, correction, fixed.Q(maxBounces+2-so.banks)*step - correction.Abs()}
		if target.core {
			l.worth += (maxBounces + 2) * step
		}
		for i := range p.leads {
			if l.worth > p.leads[i].worth {
				l, p.leads[i] = p.leads[i], l
			}
		}
	}
}
