package fuzz

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/fuzz/internal/script"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// joint returns any kind of joint, with any of the options that its kind has.
func (s setting) joint(d dice) *body.Joint {
	j := &body.Joint{Kind: choose(d, body.Ball, body.JointKind(d.IntN(int(body.Wheel)+1)), body.JointKind(d.IntN(int(body.Wheel)+1))),
		Collide: d.oneIn(4), UserData: d.Uint64()}
	s.placeJoint(d, j)
	if d.oneIn(3) {
		return j
	}
	reach, fastest := math.Pi, 500.0
	if j.Kind == body.Slider || j.Kind == body.Distance || j.Kind == body.Wheel {
		reach = 3 * s.size
	}
	if j.Kind != body.Ball && s.wild(d) {
		reach = d.magnitude(1e-4, 1000)
	}
	if !s.wild(d) {
		fastest = 10
	}
	if d.oneIn(2) {
		j.Spring = body.Spring{Hertz: q(d.magnitude(0.01, 2*fastest)), DampingRatio: q(choose(d, 0, 1, d.magnitude(0.01, 100)))}
	}
	if d.oneIn(4) {
		j.BreakForce, j.BreakTorque = choose(d, 0, s.strength(d)), choose(d, 0, s.strength(d))
	}
	if j.Kind == body.Weld {
		return j
	}
	j.Spring.Target = q(choose(d, 0, d.between(-reach, reach)))
	if d.oneIn(2) {
		lower := choose(d, 0, d.between(-reach, reach))
		if j.Kind == body.Distance {
			lower = math.Abs(lower)
		}
		j.Limit = &body.Limit{Lower: q(lower), Upper: q(choose(d, lower, d.between(lower, reach), reach))}
	}
	if d.oneIn(2) {
		j.Motor = body.Motor{Speed: q(choose(d, 0, fastest, d.between(-fastest, fastest))), MaxForce: s.strength(d)}
	}
	switch j.Kind {
	case body.Ball:
		j.Cone = q(choose(d, 0, d.magnitude(1e-4, math.Pi)))
	case body.Distance:
		j.Length = q(choose(d, 0, d.between(0, reach)))
	case body.Wheel:
		j.Steering = body.Steering{Angle: q(choose(d, 0, d.between(-math.Pi, math.Pi))), MaxTorque: choose(d, 0, s.strength(d))}
	default:
	}
	return j
}

func (s setting) placeJoint(d dice, j *body.Joint) {
	if d.oneIn(4) { // frames that start apart and askew
		frame := func() geom.Transform {
			if s.wild(d) {
				return geom.Transform{Position: d.vector(1e-4, 100), Rotation: d.rotation()}
			}
			return geom.Transform{Position: d.inCube(s.size), Rotation: d.rotation()}
		}
		j.Frames = &[2]geom.Transform{frame(), frame()}
		return
	}
	axes := d.rotation().Basis()
	j.Anchor, j.Axis = s.point(d), axes.X.Times(fixed.One)
	if j.Kind == body.Distance {
		j.AnchorB = s.point(d)
	}
	if j.Kind == body.Wheel {
		j.Axle = axes.Y.Times(fixed.One)
	}
}

func (s setting) strength(d dice) fixed.Wide {
	if s.wild(d) {
		return choose(d, fixed.WideMax, wide(d.magnitude(1e-9, 0x1p31)))
	}
	return wide(d.magnitude(100, 1e7) * s.size * s.size * s.size)
}

// tie joins the newest guest to the room or to another guest. A joint may drag at a core, but not through a wall.
func (r *room) tie() {
	newest, other := r.guests[len(r.guests)-1], r.shell
	if !r.oneIn(4) {
		other = choose(r.dice, r.guests...).id
	}
	def := setting{centre: newest.def.Position, size: r.half / 4, extreme: r.oneIn(3)}.joint(r.dice)
	def.Collide = def.Collide || other == r.shell
	_, _ = r.world.CreateJoint(other, newest.id, *def) // one to itself or to a bullet is refused
}

// The bodies pass through each other, so that ticks are cheap and many tangles of joints are tried.
func TestTanglesOfJointsAgreeOnEveryKernelAndDecode(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		d := newDice(rapid.Uint64().Draw(t, "seed"))
		s := setting{size: d.magnitude(leastMoving, 20), extreme: true}
		tangle := script.Script{Settings: d.settings()}
		tangle.Settings.Gravity = s.gravity(d)
		for range 2 + d.IntN(5) {
			def := s.body(d)
			for i := range def.Shapes {
				def.Shapes[i].Filter.Group = 1
			}
			tangle.Calls = append(tangle.Calls, script.Call{Method: "Create", Def: def})
		}
		for range 1 + d.IntN(30) {
			tangle.Calls = append(tangle.Calls, s.call(d, choose(d, "CreateJoint", "CreateJoint", "CreateJoint", "AdjustJoint", "ReadJoint", "Teleport")))
			tangle.Calls = append(tangle.Calls, steps(d.IntN(2))...)
		}
		want := script.Play(newWorld(t, tangle.Settings), tangle.Calls)
		for _, kernel := range world.Kernels() {
			w := newWorld(t, tangle.Settings)
			require.NoError(t, w.SetKernel(kernel))
			requireOutcomes(t, tangle, want, 0, script.Play(w, tangle.Calls), kernel)
			_, err := world.Decode(w.Encode(nil))
			require.NoError(t, err)
		}
	})
}
