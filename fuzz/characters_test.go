package fuzz

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/fuzz/internal/script"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func (d dice) locks() body.Locks {
	return choose(d, body.PlaneXY, body.PlaneXZ, body.LockRotation, body.Locks(d.IntN(64)), body.Locks(d.IntN(64)))
}

func (s setting) character(d dice) *body.Character {
	if s.wild(d) {
		return &body.Character{
			MaxSlope: q(d.magnitude(0.01, 1.5)), StepHeight: q(d.magnitude(1e-5, 100)), SnapDistance: q(d.magnitude(1e-5, 100)),
			Mass: wide(d.anyMass()), Strength: wide(d.magnitude(1e-9, 1e9)),
		}
	}
	c := body.DefaultCharacter()
	c.StepHeight, c.SnapDistance = q(s.size*d.Float64()), q(s.size*d.Float64())
	return &c
}

// embellish gives some bodies the rarer parts of a definition.
func (s setting) embellish(d dice, def *body.Def) {
	def.Disabled = d.oneIn(20)
	if def.Kind == body.Kinematic && d.oneIn(2) {
		radius := q(d.magnitude(0.02, max(s.size, 0.02)))
		capsule := body.StandingCapsule(radius, radius*fixed.Q(2+d.IntN(4)))
		def.Shapes = append([]body.Shape{capsule}, def.Shapes[1:]...)
		for i := 1; i < len(def.Shapes); i++ {
			def.Shapes[i].Sensor = true
		}
		def.Character, def.Rotation = s.character(d), choose(d, geom.Quat{}, geom.Quat{}, def.Rotation)
	}
	if def.Kind != body.Dynamic {
		return
	}
	if d.oneIn(6) {
		def.Locks = d.locks()
	}
	if d.oneIn(10) {
		def.Mass = s.mass(d)
	}
	if d.oneIn(10) && !def.Bullet {
		def.CentreOfMass = new(d.inCube(s.size))
	}
}

func (s setting) mass(d dice) fixed.Wide {
	if s.wild(d) {
		return wide(d.anyMass())
	}
	return wide(d.magnitude(1, 1000))
}

// bodyCall fills in a call that changes a body or drives a character.
func (s setting) bodyCall(d dice, c *script.Call) {
	switch c.Method {
	case "AddShape", "SetShape":
		c.Shape = &s.shapes(d, choose(d, body.Dynamic, body.Dynamic, body.Static))[0]
	case "SetMass":
		c.Push.X = choose(d, 0, s.mass(d), s.mass(d))
	case "SetCentreOfMass":
		c.Vector = choose(d, geom.Vec3{}, d.inCube(s.size), d.inCube(s.size))
	case "SetLocks":
		c.Data = uint64(d.locks())
	case "SetEnabled":
		c.Data = d.Uint64()
	case "MoveTo":
		c.Point, c.Rotation = s.point(d), d.rotation()
	case "Explode":
		c.Point, c.Push, c.Data = s.point(d), s.push(d), d.Uint64()
		c.Scalars = [2]fixed.Q{q(d.magnitude(s.size, 20*s.size)), choose(d, 0, q(20*s.size))}
	case "Walk":
		c.Vector = choose(d, s.velocity(d), d.vector(0.1, 100))
	case "Jump":
		c.Scalars[0] = q(d.magnitude(0.1, 100))
	case "SetCharacter":
		c.Walker = s.character(d)
	}
}

// A character runs and jumps at random among static clutter, loose bodies and paddles, in a room with thin walls.
func TestCharactersNeverEnterWhatIsStatic(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		d, s := newDice(seed), setting{size: 1}
		w := newWorld(t, world.Settings{Gravity: world.EarthGravity()})
		create := func(def body.Def) world.BodyID {
			id, err := w.Create(def)
			require.NoError(t, err)
			return id
		}
		const half, thin = 4 * fixed.One, fixed.One / 1000
		for _, side := range []fixed.Q{-half, half} {
			create(body.Def{Kind: body.Static, Shapes: []body.Shape{
				{Geometry: geom.Box(thin, half, half), Position: geom.Vec3{X: side}},
				{Geometry: geom.Box(half, thin, half), Position: geom.Vec3{Y: side}},
				{Geometry: geom.Box(half, half, thin), Position: geom.Vec3{Z: side}},
			}})
		}
		for i := range 16 {
			def := body.Def{Kind: body.Static, Position: vec(d.between(-4, 4), -3.5, d.between(-4, 4)), Rotation: d.rotation()}
			if i < 3 {
				def.Kind = body.Dynamic
			} else if i == 3 && seed%2 == 0 {
				def.Kind, def.Spin = body.Kinematic, s.spin(d)
			}
			def.Shapes = []body.Shape{{Geometry: d.geometry(0.1, 1.5)}}
			create(def)
		}
		def := body.NewCharacter(geom.V(0, 1, 0), q(0.3), q(1.8))
		id := create(def)
		for tick := range 400 {
			if d.oneIn(10) {
				require.NoError(t, w.Walk(id, d.vector(0.5, 100)))
			}
			if d.oneIn(60) {
				require.NoError(t, w.Jump(id, q(d.magnitude(1, 30))))
			}
			w.Step()
			pose, err := w.Pose(id)
			require.NoError(t, err)
			centre := pose.Apply(def.Shapes[0].Position)
			require.Less(t, max(centre.X.Abs(), centre.Y.Abs(), centre.Z.Abs()), half, "seed %d, tick %d", seed, tick)
			statics := world.Filter{Skip: world.SkipDynamic | world.SkipKinematic}
			nearest, found, err := w.Closest(world.Query{Shape: def.Shapes[0].Geometry, Position: centre, Filter: statics}, 0)
			require.NoError(t, err)
			require.False(t, found && nearest.Distance < -q(0.001), "seed %d, tick %d: %v deep", seed, tick, nearest.Distance)
		}
	}
}
