package body_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

const one = fixed.One

func made(kind body.Kind, shapes ...body.Shape) body.Def { return body.Def{Kind: kind, Shapes: shapes} }

func shaped(kind body.Kind, g geom.Shape) body.Def { return made(kind, body.Shape{Geometry: g}) }

// ballWith returns a one-metre ball after a change.
func ballWith(change func(*body.Def, *body.Shape)) body.Def {
	d := shaped(body.Dynamic, geom.Sphere(one/2))
	change(&d, &d.Shapes[0])
	return d
}

func TestDefinitionsOutsideTheRangeAreRefusedByName(t *testing.T) {
	type (
		def   = *body.Def
		shape = *body.Shape
	)
	wild, ball := geom.Vec3{X: math.MinInt32, Y: math.MinInt32, Z: math.MinInt32}, body.Shape{Geometry: geom.Sphere(one)}
	for cause, defs := range map[string][]body.Def{
		"type":   {made(3, ball), made(-1, ball)},
		"shapes": {{}, made(body.Static, slices.Repeat([]body.Shape{ball}, body.MaxShapes+1)...), ballWith(func(_ def, s shape) { s.Sensor = true })},
		"static": {
			ballWith(func(d def, _ shape) { d.Kind, d.Velocity.X = body.Static, 1 }), ballWith(func(d def, _ shape) { d.Kind, d.Spin.Z = body.Static, 1 }),
		},
		"bullet": {
			ballWith(func(d def, _ shape) { d.Bullet, d.Kind = true, body.Kinematic }), ballWith(func(d def, s shape) { d.Bullet, s.Position.X = true, 1 }),
			ballWith(func(d def, s shape) { d.Bullet, s.Sensor = true, true }), {Bullet: true, Shapes: []body.Shape{ball, ball}},
			ballWith(func(d def, s shape) { d.Bullet, s.Geometry = true, geom.Capsule(one, 0) }),
		},
		"until": {ballWith(func(d def, _ shape) { d.Until.Hits = 1 })},
		"position": {
			ballWith(func(d def, _ shape) { d.Position.Y = -body.MaxPosition - 1 }), ballWith(func(d def, _ shape) { d.Position = wild }),
			ballWith(func(_ def, s shape) { s.Position.X = 100 * one }), ballWith(func(_ def, s shape) { s.Position = wild }),
			ballWith(func(d def, s shape) { d.Kind, d.Position.X, s.Position.X = body.Static, 16000*one, 16000*one }),
			ballWith(func(d def, s shape) {
				d.Kind, d.Position.X, s.Geometry = body.Static, 16000*one, geom.Box(5000*one, 5000*one, one)
				d.Rotation = geom.NewQuat(0, 0, 1, 2)
			}),
		},
		"velocity":       {ballWith(func(d def, _ shape) { d.Velocity = geom.V(1200, 1200, 1200) }), ballWith(func(d def, _ shape) { d.Velocity = wild })},
		"spin":           {ballWith(func(d def, _ shape) { d.Spin = geom.V(300, 401, 0) }), ballWith(func(d def, _ shape) { d.Spin = wild })},
		"gravityScale":   {ballWith(func(d def, _ shape) { d.GravityScale = new(-body.MaxGravityScale - 1) })},
		"linearDamping":  {ballWith(func(d def, _ shape) { d.LinearDamping = -1 })},
		"angularDamping": {ballWith(func(d def, _ shape) { d.AngularDamping = body.MaxDamping + 1 })},
		"geometry": {
			shaped(body.Dynamic, geom.Shape{}), shaped(body.Dynamic, geom.Shape{Kind: 9, Radius: one}),
			shaped(body.Dynamic, geom.Shape{Kind: geom.BoxKind, Half: geom.V(1, 1, 1), Radius: one}),
		},
		"sphere radius": {
			shaped(body.Dynamic, geom.Sphere(one/250)), shaped(body.Kinematic, geom.Sphere(50*one+1)), shaped(body.Static, geom.Sphere(one/1100)),
			shaped(body.Static, geom.Sphere(-one)),
		},
		"capsule radius":     {shaped(body.Dynamic, geom.Capsule(0, one))},
		"capsule halfHeight": {shaped(body.Dynamic, geom.Capsule(one, -1)), shaped(body.Dynamic, geom.Capsule(one, 49*one+1))},
		"box half extent":    {shaped(body.Dynamic, geom.Box(one, 0, one)), shaped(body.Static, geom.Box(one, one, 5000*one+1))},
		"density": {
			ballWith(func(_ def, s shape) { s.Density = -1 }), ballWith(func(_ def, s shape) { s.Density = fixed.WideOne / 10000 }),
			made(body.Dynamic, slices.Repeat([]body.Shape{{Geometry: geom.Box(50*one, 50*one, 50*one), Density: fixed.WideMax}}, 3)...),
		},
		"friction":    {ballWith(func(_ def, s shape) { s.Material = &body.Material{Friction: body.MaxFriction + 1} })},
		"restitution": {ballWith(func(_ def, s shape) { s.Material = &body.Material{Restitution: -1} })},
		"shape 1":     {made(body.Dynamic, ball, body.Shape{})},
		"centre of mass": {made(body.Dynamic,
			body.Shape{Geometry: geom.Sphere(5 * one), Position: geom.V(90, 0, 0)}, body.Shape{Geometry: geom.Sphere(one), Position: geom.V(-90, 0, 0)})},
	} {
		for i, d := range defs {
			_, err := d.Check()
			assert.ErrorContains(t, err, cause, "definition %d", i)
		}
	}
}

func TestDefinitionsAtTheEndsOfTheRangeAreAccepted(t *testing.T) {
	centimetre, sheet := fixed.MustParse("0.005"), fixed.MustParse("0.001")
	for i, d := range []body.Def{
		made(body.Dynamic, body.Shape{Geometry: geom.Box(centimetre, centimetre, centimetre), Density: 100 * fixed.WideOne}),
		made(body.Dynamic, body.Shape{Geometry: geom.Box(50*one, 50*one, 50*one), Density: 2000 * fixed.WideOne}),
		{Kind: body.Static, Position: geom.V(16000, -16000, 16000), Shapes: []body.Shape{{Geometry: geom.Box(5000*one, sheet, 5000*one)}}},
		made(body.Static, body.Shape{Geometry: geom.Sphere(one), Sensor: true}),
		ballWith(func(d *body.Def, s *body.Shape) {
			d.Position, d.Velocity, d.Spin = geom.V(-16000, 16000, 0), geom.V(1200, 0, -1600), geom.V(0, 300, 400)
			d.LinearDamping, d.GravityScale, s.Material = body.MaxDamping, new(body.MaxGravityScale), &body.Material{Friction: body.MaxFriction, Restitution: one}
		}),
	} {
		_, err := d.Check()
		assert.NoError(t, err, "definition %d", i)
	}
}

func TestMaterialsMix(t *testing.T) {
	a, b := body.Material{Friction: one / 4, Restitution: one / 2}, body.Material{Friction: 9 * one, Restitution: one / 4}
	assert.Equal(t, body.Material{Friction: 3 * one / 2, Restitution: one / 2}, a.Mix(b))
	assert.Equal(t, a.Mix(b), b.Mix(a))
	assert.Equal(t, b, b.Mix(b))
	assert.Equal(t, body.Material{Friction: fixed.MustParse("0.6")}, (&body.Shape{}).Surface())
}

func TestFiltersMeetUnlessEitherRulesItOut(t *testing.T) {
	for _, c := range []struct {
		a, b  body.Filter
		meets bool
	}{
		{body.Filter{}, body.Filter{}, true},
		{body.Filter{}, body.Filter{Ignores: 1}, false},
		{body.Filter{Layers: 2}, body.Filter{Ignores: 1}, true},
		{body.Filter{Layers: 1<<63 | 2}, body.Filter{Ignores: 1 << 63}, false},
		{body.Filter{Group: 3}, body.Filter{Group: 3}, false},
		{body.Filter{Group: 3}, body.Filter{Group: 4}, true},
	} {
		assert.Equal(t, [2]bool{c.meets, c.meets}, [2]bool{c.a.Meets(c.b), c.b.Meets(c.a)}, "%+v", c)
	}
}
