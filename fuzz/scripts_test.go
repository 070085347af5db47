package fuzz

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/fuzz/internal/script"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// scripts are random worlds with random calls between their ticks. Half are ordinary, and half go to the ends of the ranges.
var scripts = rapid.Custom(func(t *rapid.T) script.Script {
	d := newDice(rapid.Uint64().Draw(t, "world"))
	salt := d.Uint64() // rapid's favourite seeds then give twins within a world, and not the same bodies in every world
	s := setting{size: 0.5, extreme: rapid.Bool().Draw(t, "extreme")}
	if s.extreme {
		s.size = d.magnitude(leastMoving, mostMoving)
		s.centre = choose(d, geom.Vec3{}, d.inCube(15000), geom.V(d.IntN(3)-1, d.IntN(3)-1, d.IntN(3)-1).Mul(q(16000-8*s.size)),
			geom.V(16000, -16000, 0))
	}
	result := script.Script{Settings: d.settings(), Calls: []script.Call{{Method: "Create", Def: s.enclosure(d)}}}
	result.Settings.Gravity = s.gravity(d)

	// rapid's lists are about five long, and it shrinks a failure by dropping their elements.
	seeds := rapid.Map(rapid.Uint64(), func(seed uint64) dice { return newDice(seed + salt) })
	creations := rapid.SliceOfN(rapid.Map(seeds, func(d dice) script.Call { return s.call(d, "Create") }), 0, 12)
	joints := rapid.SliceOfN(rapid.Map(seeds, func(d dice) script.Call { return s.call(d, "CreateJoint") }), 0, 24)
	calls := rapid.SliceOf(rapid.Map(seeds, func(d dice) script.Call {
		return s.call(d, choose(d, choose(d, "Create", "Create", "CreateJoint", "AdjustJoint", "ReadJoint", "Remove", "Read", "Query", "Walk"), choose(d, script.Methods()...)))
	}))
	longest := 40 // long enough to fall asleep
	if s.extreme {
		longest = 4 // a tick at the limits can cost a thousand ordinary ones
	}
	rounds := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) []script.Call {
		return append(calls.Draw(t, "calls"), steps(rapid.IntRange(1, longest).Draw(t, "ticks"))...)
	}), 0, 10)
	result.Calls = slices.Concat(result.Calls, slices.Concat(rapid.SliceOfN(creations, 0, 4).Draw(t, "bodies")...),
		joints.Draw(t, "joints"), steps(1), slices.Concat(rounds.Draw(t, "rounds")...))
	return result
})

func steps(n int) []script.Call { return slices.Repeat([]script.Call{{Method: "Step"}}, n) }

func (d dice) settings() world.Settings {
	return world.Settings{
		TickRate: choose(d, 60, world.MinTickRate, world.MaxTickRate, world.MinTickRate+d.IntN(world.MaxTickRate-world.MinTickRate+1)),
		Substeps: choose(d, 4, 4, 1, 1+d.IntN(8), choose(d, 2, 1+d.IntN(world.MaxSubsteps), world.MaxSubsteps)),
		NoSleep:  d.oneIn(5),
	}
}

func (s setting) call(d dice, method string) script.Call {
	c := script.Call{Method: method, Target: script.Target{Body: d.Uint32N(64), Shape: d.Uint32N(8)}}
	if d.oneIn(8) { // removed, reused, not yet made or never made
		c.Target.ID = choose(d, d.Uint64N(12)<<32|d.Uint64N(5), d.Uint64N(12)<<32|1, d.Uint64())
	}
	switch method {
	case "Create":
		return script.Call{Method: method, Def: s.body(d)}
	case "CreateJoint", "AdjustJoint":
		c.Joint, c.Data = s.joint(d), d.Uint64()
	case "SetGravity":
		c.Vector = s.gravity(d)
	case "Teleport":
		c.Point, c.Rotation = s.point(d), d.rotation()
	case "SetVelocity":
		c.Vector = choose(d, s.velocity(d), s.velocity(d), geom.Vec3{})
	case "SetSpin":
		c.Vector = choose(d, s.spin(d), s.spin(d), geom.Vec3{})
	case "SetUserData", "SetShapeUserData":
		c.Data = d.Uint64()
	case "SetUntil":
		c.Until = d.until()
	case "SetFilter":
		c.Filter = d.filter()
	case "SetGravityScale":
		c.Scalars[0] = q(s.gravityScale(d))
	case "SetDamping":
		c.Scalars = [2]fixed.Q{q(s.damping(d)), q(s.damping(d))}
	case "SetMaterial":
		m := d.material()
		c.Scalars, c.Data, c.Vector = [2]fixed.Q{m.Friction, m.Restitution}, uint64(m.RollingResistance), m.SurfaceVelocity
	case "ApplyImpulse", "ApplyImpulseAt", "ApplyAngularImpulse", "ApplyForce", "ApplyForceAt", "ApplyTorque":
		c.Push, c.Point = s.push(d), s.point(d)
	case "Query":
		c.Point, c.Vector, c.Rotation, c.Filter = s.point(d), s.velocity(d), d.rotation(), d.filter()
		c.Geometry, c.Data = choose(d, geom.Shape{}, d.geometry(s.size/4, s.size), d.geometry(s.size/4, s.size)), d.Uint64()
	case "Predict":
		m := d.material()
		c.Point, c.Vector, c.Until, c.Scalars = s.point(d), s.velocity(d), d.until(), [2]fixed.Q{m.Friction, m.Restitution}
		c.Geometry = geom.Sphere(q(d.magnitude(leastMoving, s.size)))
	default:
		s.bodyCall(d, &c)
	}
	if s.extreme && d.oneIn(12) { // any bits at all, which are to be refused or made safe
		anything := func() fixed.Q { return choose(d, fixed.Max, fixed.Min, fixed.Q(d.Uint32())|1) }
		c.Point, c.Vector = geom.Vec3{X: anything(), Y: anything(), Z: anything()}, geom.Vec3{X: anything(), Z: anything()}
		c.Scalars = [2]fixed.Q{anything(), anything()}
	}
	return c
}

func (s setting) push(d dice) geom.WideVec3 {
	size := d.magnitude(1, 1e5) * s.size * s.size * s.size
	if s.wild(d) {
		size = d.magnitude(1e-9, 0x1p31)
	}
	way := d.direction()
	return geom.WideVec3{X: wide(size * way.X.Float64()), Y: wide(size * way.Y.Float64()), Z: wide(size * way.Z.Float64())}
}
