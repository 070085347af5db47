package world

import (
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// A cluster is the impacts of one moment that share bodies. They are resolved together as v′ = v + (1 + e)·p,
// where p is the least change, by kinetic energy, that stops all approach. Impulses are in m/s, each divided
// by the lightest party's mass.
type cluster struct {
	time    fixed.Unit
	parties []party // party 0 is everything static
	knocks  []knock
	stalled bool // nothing was approaching: only rounding or a curve brought the paths together
	jammed  bool // nothing can stop all approach, since a kinematic body is closing a gap

	walk      collide.TreeCast
	couplings [maxKnocks][maxKnocks]int64
	partyRoom [maxParties]party
	knockRoom [maxKnocks]knock
}

const (
	maxKnocks    = 16
	maxParties   = maxKnocks + 2
	couplingBits = 38 // an impulse this large turns no body faster than maxChange
	shareBits    = 60
	maxImpulse   = fixed.WideOne << 18
)

type party struct {
	actor
	slot     uint32
	centre   geom.WideVec3
	rotation geom.Quat
	basis    geom.Basis   // of rotation, once it is needed
	rates    solver.Rates // at the impact, in the form of a motion's
	spin     geom.WideVec3
	pull     geom.WideVec3 // what a whole tick of free flight adds to a bullet's velocity
	change   solver.Rates  // in world axes, both
	share    int64         // the lightest mass over its own; zero if it does not yield

	heard    uint32
	ends     bool // a bullet whose flight ends here
	grounded bool
}

// knock is a contact between party a and a bullet, party b.
type knock struct {
	a, b           int
	sphere, target uint32
	normal         geom.Dir
	at             geom.Vec3
	depth          fixed.Q
	material       body.Material
	arms           [2]geom.WideVec3
	belt           geom.WideVec3 // what the materials add to the slip
	speed          fixed.Wide    // of approach
	impulse        fixed.Wide
	drag           geom.WideVec3
	heard          bool // it is fast enough to bounce, and to be reported
}

var ground = party{actor: actor{&resting, &bodyRecord{Kind: body.Static}, &motion{}}}

func (c *cluster) begin(time fixed.Unit) {
	c.time, c.parties, c.knocks = time, append(c.partyRoom[:0], ground), c.knockRoom[:0]
}

func (c *cluster) has(sphere, target uint32) bool {
	return slices.ContainsFunc(c.knocks, func(k knock) bool {
		return k.sphere == sphere && k.target == target || k.sphere == target && k.target == sphere
	})
}

// repeats reports whether a knock is on a surface that the cluster has already, as at a seam.
func (c *cluster) repeats(k *knock) bool {
	return slices.ContainsFunc(c.knocks, func(old knock) bool {
		return old.a == k.a && old.b == k.b && old.normal.Dot(k.normal) >= fixed.UnitOne-16
	})
}

// join returns a body's place among the parties, unless there is no room.
func (c *cluster) join(slot uint32, a actor, rate int64) (int, bool) {
	for i := 1; i < len(c.parties); i++ {
		if c.parties[i].slot == slot {
			return i, true
		}
	}
	if len(c.parties) == maxParties {
		return 0, false
	}
	c.parties = append(c.parties, party{actor: a, slot: slot, centre: a.centreAt(c.time)})
	p := &c.parties[len(c.parties)-1]
	if p.rates = a.pace(rate); a.flying() && !a.flags.has(held) {
		p.rates = a.flightRates(c.time)
		if pull := a.m.Rates.Linear.Sub(a.launch.Linear); pull != (geom.WideVec3{}) {
			p.pull = pull.Div(fixed.Wide(max(fixed.UnitOne-a.since, 1<<10)) << 2)
		}
	}
	if p.rotation = a.rotationAt(c.time); p.rates.Angular != (geom.WideVec3{}) {
		p.rates.Angular = p.rates.Angular.Add(a.b.drift(p.rates.Angular, c.time-a.since, rate))
		p.spin = p.axes().WideToWorld(p.rates.Angular)
	}
	return len(c.parties) - 1, true
}

func (p *party) axes() *geom.Basis {
	if p.basis.X == (geom.Dir{}) {
		p.basis = p.rotation.Basis()
	}
	return &p.basis
}

// meet ends a bullet's flight if the shape that it met is on one of the layers for that.
func (p *party) meet(other body.Filter) { p.ends = p.ends || other.On(p.b.UntilLayers) && p.yields() }

func (p *party) localChange() solver.Rates {
	if p.change.Angular == (geom.WideVec3{}) {
		return p.change
	}
	return solver.Rates{Linear: p.change.Linear, Angular: p.axes().WideToLocal(p.change.Angular)}
}

// velocity returns the velocity, with the changes so far, of the point at the end of an arm.
func (p *party) velocity(arm geom.WideVec3) geom.WideVec3 {
	v := p.rates.Linear.Add(p.change.Linear)
	if spin := p.spin.Add(p.change.Angular); spin != (geom.WideVec3{}) {
		v = v.Add(cross(spin, arm))
	}
	return v
}

// response returns the change that an impulse at the end of an arm makes. A ball's normal impulses do not turn it.
func (p *party) response(arm, impulse geom.WideVec3, normal bool) (change solver.Rates) {
	if p.share == 0 {
		return change
	}
	change.Linear = impulse
	if p.share != 1<<shareBits {
		each := func(x fixed.Wide) fixed.Wide { return fixed.Wide(fixed.MulShift(int64(x), p.share, shareBits)) }
		change.Linear = geom.WideVec3{X: each(impulse.X), Y: each(impulse.Y), Z: each(impulse.Z)}
	}
	if !normal || p.b.SpineReach != 0 {
		change.Angular = p.axes().WideToWorld(p.b.spinFrom(p.axes().WideToLocal(cross(arm, change.Linear))))
	}
	if p.b.Locks != 0 {
		change.Angular = p.axes().WideToLocal(change.Angular)
		p.b.obey(&change, p.rotation)
		change.Angular = p.axes().WideToWorld(change.Angular)
	}
	return change
}

// measure sets a knock's arms and speed.
func (c *cluster) measure(k *knock, radius, targetRadius fixed.Q) {
	k.arms[1] = times(k.normal, -radius.Wide())
	if a := &c.parties[k.a]; k.a != 0 && a.b.SpineReach == 0 {
		k.arms[0] = times(k.normal, targetRadius.Wide())
	} else if k.a != 0 {
		k.arms[0] = c.parties[k.b].centre.Add(k.arms[1]).Sub(a.centre)
	}
	k.speed = c.approach(k)
}

// slip returns the velocity of the bullet's surface over the other's.
func (c *cluster) slip(k *knock) geom.WideVec3 {
	return c.parties[k.b].velocity(k.arms[1]).Sub(c.parties[k.a].velocity(k.arms[0]))
}

func (c *cluster) approach(k *knock) fixed.Wide { return -along(c.slip(k), k.normal) }

// push gives the bullet an impulse, and the other party its opposite.
func (c *cluster) push(k *knock, impulse geom.WideVec3, normal bool) {
	a, b := &c.parties[k.a], &c.parties[k.b]
	b.change = b.change.Add(b.response(k.arms[1], impulse, normal))
	a.change = a.change.Add(a.response(k.arms[0], geom.WideVec3{}.Sub(impulse), normal))
}

// compliance returns the change in slip along a direction for a unit impulse that way.
func (c *cluster) compliance(k *knock, d geom.Dir, normal bool) (sum fixed.Wide) {
	for side, index := range [2]int{k.a, k.b} {
		p := &c.parties[index]
		share := fixed.Wide(p.share >> (shareBits - 32))
		if p.b.Locks != 0 {
			share = share.Mul(max(p.b.freedom(d), leastFreedom))
		}
		sum += share
		if p.share != 0 && (!normal || p.b.SpineReach != 0) {
			sum += along(cross(p.response(k.arms[side], times(d, fixed.WideOne), normal).Angular, k.arms[side]), d)
		}
	}
	return max(sum, 1)
}

// shortfall returns how far the new legs still close a knock.
func (c *cluster) shortfall(k *knock, rate int64) fixed.Q {
	a, b := &c.parties[k.a], &c.parties[k.b]
	other := divided(scaled(a.velocity(k.arms[0]), fixed.UnitOne-c.time), rate)
	return max(along(other.Sub(b.m.Centre.Sub(b.from)), k.normal).Q(), 0)
}
