package scene

import (
	"fmt"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene/form"
)

var bodyName = form.NonZero(form.Text, "needs a body's name")

var walkCodec = form.Object(
	form.Key("body", form.Text, func(w *Walk) *string { return &w.Body }).Required(),
	form.Key("velocity", form.Vector, func(w *Walk) *geom.Vec3 { return &w.Velocity }).Required(),
)

var jumpCodec = form.Object(
	form.Key("body", form.Text, func(j *Jump) *string { return &j.Body }).Required(),
	form.Key("speed", form.Number, func(j *Jump) *fixed.Q { return &j.Speed }).Required(),
)

var moveToCodec = form.Object(
	form.Key("body", form.Text, func(m *MoveTo) *string { return &m.Body }).Required(),
	form.Key("position", form.Vector, func(m *MoveTo) *geom.Vec3 { return &m.Position }).Required(),
	form.Key("rotation", rotation, func(m *MoveTo) *geom.Quat { return &m.Rotation }),
)

// Explode is a [world.Explosion] that reaches the shapes on some layers.
type Explode struct {
	Centre   geom.Vec3
	Radius   fixed.Q
	Impulse  fixed.Wide
	MaxSpeed fixed.Q
	Shielded bool
	Layers   uint64 // zero means all
}

func (e *Explode) explosion() *world.Explosion {
	return &world.Explosion{
		Centre: e.Centre, Radius: e.Radius, Impulse: e.Impulse, MaxSpeed: e.MaxSpeed, Shielded: e.Shielded, Filter: world.Filter{Layers: e.Layers},
	}
}

var explodeCodec = form.Object(
	form.Key("centre", form.Vector, func(e *Explode) *geom.Vec3 { return &e.Centre }).Required(),
	form.Key("radius", form.Number, func(e *Explode) *fixed.Q { return &e.Radius }).Required(),
	form.Key("impulse", form.Wide, func(e *Explode) *fixed.Wide { return &e.Impulse }).Required(),
	form.Key("maxSpeed", form.Number, func(e *Explode) *fixed.Q { return &e.MaxSpeed }),
	form.Key("shielded", form.Boolean, func(e *Explode) *bool { return &e.Shielded }),
	form.Key("layers", layers, func(e *Explode) *uint64 { return &e.Layers }),
)

// givenCharacter has nil for each key that keeps its default.
type givenCharacter struct {
	maxSlope, stepHeight, snapDistance *fixed.Q
	mass, strength                     *fixed.Wide
}

var characterCodec = form.Convert(form.Object(
	form.Key("maxSlope", form.Pointer(form.Number), func(c *givenCharacter) **fixed.Q { return &c.maxSlope }),
	form.Key("stepHeight", form.Pointer(form.Number), func(c *givenCharacter) **fixed.Q { return &c.stepHeight }),
	form.Key("snapDistance", form.Pointer(form.Number), func(c *givenCharacter) **fixed.Q { return &c.snapDistance }),
	form.Key("mass", form.Pointer(form.Wide), func(c *givenCharacter) **fixed.Wide { return &c.mass }),
	form.Key("strength", form.Pointer(form.Wide), func(c *givenCharacter) **fixed.Wide { return &c.strength }),
), func(given givenCharacter) (body.Character, error) {
	c := body.DefaultCharacter()
	override(&c.MaxSlope, given.maxSlope)
	override(&c.StepHeight, given.stepHeight)
	override(&c.SnapDistance, given.snapDistance)
	override(&c.Mass, given.mass)
	override(&c.Strength, given.strength)
	return c, nil
}, func(c body.Character) givenCharacter {
	return givenCharacter{&c.MaxSlope, &c.StepHeight, &c.SnapDistance, &c.Mass, &c.Strength}
})

func override[V any](value, given *V) {
	if given != nil {
		*value = *given
	}
}

// lockNames is in the order of the bits of a body.Locks.
var lockNames = []string{"x", "y", "z", "spinX", "spinY", "spinZ"}

var locksCodec = form.Convert(form.List(form.Text, len(lockNames), ""),
	func(names []string) (locks body.Locks, err error) {
		for _, name := range names {
			bit := slices.Index(lockNames, name)
			if bit < 0 {
				return 0, fmt.Errorf("%.40q is not one of %v", name, lockNames)
			}
			locks |= 1 << bit
		}
		return locks, nil
	},
	func(locks body.Locks) (names []string) {
		for bit, name := range lockNames {
			if locks>>bit&1 != 0 {
				names = append(names, name)
			}
		}
		return names
	})
