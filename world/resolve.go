package world

import (
	"cmp"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// resolve finds each party's change of rates.
func (c *cluster) resolve() {
	// An order that comes from the geometry makes the result the same in whatever order the bodies were created.
	slices.SortStableFunc(c.knocks, func(a, b knock) int {
		return cmp.Or(cmp.Compare(a.normal.X, b.normal.X), cmp.Compare(a.normal.Y, b.normal.Y), cmp.Compare(a.normal.Z, b.normal.Z),
			cmp.Compare(a.at.X-b.at.X, 0), cmp.Compare(a.at.Y-b.at.Y, 0), cmp.Compare(a.at.Z-b.at.Z, 0))
	})
	c.weigh()
	c.classify()
	scale := c.stopApproach()
	if c.jammed {
		return
	}
	rough := false
	for i := range c.knocks {
		k := &c.knocks[i]
		k.impulse = k.impulse.Mul(scale)
		if (k.heard || k.speed <= 0 && c.anyHeard()) && !c.parties[k.a].ends && !c.parties[k.b].ends {
			k.impulse += k.impulse.Mul(k.material.Restitution.Wide())
		}
		c.push(k, times(k.normal, k.impulse), true)
		rough = rough || k.material.Friction != 0
	}
	if rough {
		c.rub()
	}
	for i := range c.knocks {
		if k := &c.knocks[i]; k.material.RollingResistance != 0 {
			c.resistRolling(k)
		}
	}
}

func (c *cluster) anyHeard() bool {
	return slices.ContainsFunc(c.knocks, func(k knock) bool { return k.heard })
}

func (c *cluster) weigh() {
	lightest := fixed.WideMax
	for i := range c.parties {
		if p := &c.parties[i]; p.yields() {
			lightest = min(lightest, p.b.Mass)
		}
	}
	for i := range c.parties {
		if p := &c.parties[i]; p.yields() {
			if p.share = 1 << shareBits; p.b.Mass != lightest {
				p.share = fixed.MulDiv(int64(lightest), p.share, int64(p.b.Mass))
			}
		}
	}
}

// classify tells bounces from slides. A bullet slides when it comes in no faster than two ticks of what presses it
// to the surface. It then takes the rest of the tick's pull at once, so that the surface can take it away.
func (c *cluster) classify() {
	for i := range c.knocks {
		k := &c.knocks[i]
		a, b := &c.parties[k.a], &c.parties[k.b]
		pressing := max(along(a.pull.Sub(b.pull), k.normal), 0)
		if k.heard = k.speed > 2*pressing && k.speed.Q() > 0; k.heard {
			a.heard++
			b.heard++
		} else if pressing.Q() > 0 {
			b.grounded = b.flying() && b.yields()
			a.grounded = a.grounded || a.flying() && a.yields()
		}
	}
	slid := false
	for i := range c.parties {
		p := &c.parties[i]
		p.ends = p.ends || p.yields() && p.m.HitsLeft != 0 && p.heard >= p.m.HitsLeft
		if p.grounded {
			p.rates.Linear, slid = p.m.Rates.Linear, true
		}
	}
	c.stalled = true
	for i := range c.knocks {
		k := &c.knocks[i]
		if slid {
			k.speed = c.approach(k)
		}
		c.stalled = c.stalled && k.speed.Q() <= 1
	}
}

// stopApproach finds the impulses by projected Gauss-Seidel. If they have not settled, as in a thin wedge, it returns
// the factor that makes them the least change in their own direction, which keeps the energy exact; otherwise 1.
func (c *cluster) stopApproach() fixed.Wide {
	const maxRounds, settled = 64, 1 << 4
	if c.jammed = false; len(c.knocks) == 1 {
		k := &c.knocks[0]
		k.impulse = max(k.speed, 0).Div(c.compliance(k, k.normal, true))
		return fixed.WideOne
	}
	c.couple()
	var left [maxKnocks]fixed.Wide // of each knock's approach
	for i := range c.knocks {
		left[i] = c.knocks[i].speed
	}
	for range maxRounds {
		var largest fixed.Wide
		for i := range c.knocks {
			k, before := &c.knocks[i], left[i]
			step := fixed.Wide(fixed.MulDiv(int64(before), 1<<couplingBits, max(c.couplings[i][i], 1)))
			step = max(min(step, maxImpulse-k.impulse), -k.impulse)
			k.impulse += step
			for j := 0; step != 0 && j < len(c.knocks); j++ {
				left[j] -= fixed.Wide(fixed.MulShift(int64(step), c.couplings[i][j], couplingBits))
			}
			largest = max(largest, before-left[i], left[i]-before)
		}
		if largest <= settled {
			return fixed.WideOne
		}
	}
	var wanted, given fixed.Wide
	for i := range c.knocks {
		k := &c.knocks[i]
		wanted += (k.impulse >> 6).Mul(k.speed)
		given += (k.impulse >> 6).Mul(k.speed - left[i])
	}
	if wanted > 4*given && slices.ContainsFunc(c.parties, func(p party) bool { return p.b.Kind == body.Kinematic }) {
		c.jammed = true
	}
	if given < 1<<10 || wanted > 64*given {
		return fixed.WideOne
	}
	return max(wanted, 0).Div(given)
}

// couple finds how much an impulse at each knock slows the approach at every other.
func (c *cluster) couple() {
	for i := range c.knocks {
		k := &c.knocks[i]
		c.push(k, times(k.normal, 1<<couplingBits), true)
		for j := range c.knocks {
			c.couplings[i][j] = int64(c.knocks[j].speed - c.approach(&c.knocks[j]))
		}
		c.parties[k.a].change, c.parties[k.b].change = solver.Rates{}, solver.Rates{}
	}
}

// rub applies friction. Every knock works from the same velocities in a round, so that none comes first.
func (c *cluster) rub() {
	rounds := 1
	if len(c.knocks) > 1 {
		rounds = 16
	}
	var steps [maxKnocks]geom.WideVec3
	for range rounds {
		for i := range c.knocks {
			k := &c.knocks[i]
			if k.impulse == 0 {
				continue
			}
			slip := c.slip(k).Add(k.belt)
			slip = slip.Sub(times(k.normal, along(slip, k.normal)))
			drag := k.drag
			if longest(slip) >= 1<<12 {
				drag = drag.Sub(slip.Div(c.compliance(k, slip.Dir(), false) * fixed.Wide(len(c.knocks))))
			}
			if most, way := k.impulse.Mul(k.material.Friction.Wide()), drag.Dir(); along(drag, way) > most {
				drag = times(way, most)
			}
			steps[i], k.drag = drag.Sub(k.drag), drag
		}
		settled := true
		for i := range c.knocks {
			k := &c.knocks[i]
			c.push(k, steps[i], false)
			settled = settled && longest(steps[i]) <= longest(k.drag)>>10
		}
		if settled {
			return
		}
	}
}
