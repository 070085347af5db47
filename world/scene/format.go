package scene

import (
	"fmt"
	"math"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
	"github.com/carom/carom/world/scene/form"
)

const (
	formatVersion = 1
	defaultTicks  = 600
	ownLine       = "\n  "
)

var sceneCodec = form.Object(
	form.KeyIf("version", form.Convert(bits64, checkVersion, func(int) uint64 { return formatVersion }), func(*Scene) *int { return new(int) }, nil),
	form.Key("tickRate", form.Whole(world.MinTickRate, world.MaxTickRate), func(s *Scene) *int { return &s.Settings.TickRate }),
	form.Key("substeps", form.Whole(1, world.MaxSubsteps), func(s *Scene) *int { return &s.Settings.Substeps }),
	form.KeyIf("gravity", form.Vector, func(s *Scene) *geom.Vec3 { return &s.Settings.Gravity }, nil),
	form.Key("sleep", opposite, func(s *Scene) *bool { return &s.Settings.NoSleep }),
	form.KeyIf("ticks", form.Whole[uint64](0, MaxTick), func(s *Scene) *uint64 { return &s.Ticks }, nil),
	form.KeyIf("bodies", form.List(bodyCodec, MaxShapes, ownLine), func(s *Scene) *[]Body { return &s.Bodies }, nil),
	form.KeyIf("joints", form.List(jointCodec, MaxJoints, ownLine), func(s *Scene) *[]Joint { return &s.Joints },
		func(s *Scene) bool { return len(s.Joints) > 0 }),
	form.KeyIf("inputs", form.List(inputCodec, MaxInputs, ownLine), func(s *Scene) *[]Input { return &s.Inputs },
		func(s *Scene) bool { return len(s.Inputs) > 0 }),
)

var bodyCodec = form.Named("body", form.Object(
	form.Key("name", form.Text, func(b *Body) *string { return &b.Name }),
	form.Key("type", form.Convert(form.Text, parseKind, body.Kind.String), func(b *Body) *body.Kind { return &b.Kind }),
	form.Key("position", form.Vector, func(b *Body) *geom.Vec3 { return &b.Position }),
	form.Key("rotation", rotation, func(b *Body) *geom.Quat { return &b.Rotation }),
	form.Key("velocity", form.Vector, func(b *Body) *geom.Vec3 { return &b.Velocity }),
	form.Key("spin", form.Vector, func(b *Body) *geom.Vec3 { return &b.Spin }),
	form.Key("gravityScale", form.Pointer(form.Number), func(b *Body) **fixed.Q { return &b.GravityScale }),
	form.Key("linearDamping", form.Number, func(b *Body) *fixed.Q { return &b.LinearDamping }),
	form.Key("angularDamping", form.Number, func(b *Body) *fixed.Q { return &b.AngularDamping }),
	form.Key("mass", form.NonZero(form.Wide, "must be above 0"), func(b *Body) *fixed.Wide { return &b.Mass }),
	form.Key("centreOfMass", form.Pointer(form.Vector), func(b *Body) **geom.Vec3 { return &b.CentreOfMass }),
	form.Key("locks", locksCodec, func(b *Body) *body.Locks { return &b.Locks }),
	form.Key("character", form.Pointer(characterCodec), func(b *Body) **body.Character { return &b.Character }),
	form.Key("disabled", form.Boolean, func(b *Body) *bool { return &b.Disabled }),
	form.Key("bullet", form.Boolean, func(b *Body) *bool { return &b.Bullet }),
	form.Key("until", untilCodec, func(b *Body) *body.Until { return &b.Until }),
	form.Key("asleep", form.Boolean, func(b *Body) *bool { return &b.Asleep }),
	form.Key("userData", bits64, func(b *Body) *uint64 { return &b.UserData }),
	form.KeyIf("shapes", form.List(form.Counted(shapeCodec, MaxShapes, errTooManyShapes), body.MaxShapes, ""), func(b *Body) *[]body.Shape { return &b.Shapes }, nil).Required(),
))

var shapeCodec = form.Object(
	geometry("sphere", geom.SphereKind, form.Convert(form.Number,
		func(radius fixed.Q) (geom.Shape, error) { return geom.Sphere(radius), nil },
		func(g geom.Shape) fixed.Q { return g.Radius })),
	geometry("box", geom.BoxKind, form.Convert(form.Vector,
		func(half geom.Vec3) (geom.Shape, error) { return geom.Box(half.X, half.Y, half.Z), nil },
		func(g geom.Shape) geom.Vec3 { return g.Half })),
	geometry("capsule", geom.CapsuleKind, form.Convert(capsuleCodec,
		func(g geom.Shape) (geom.Shape, error) { return geom.Capsule(g.Radius, g.Half.Y), nil },
		func(g geom.Shape) geom.Shape { return g })),
	geometry("hull", geom.HullKind, hullCodec),
	geometry("cylinder", 0, roundCodec("cylinder", geom.NewCylinder)),
	geometry("cone", 0, roundCodec("cone", geom.NewCone)),
	geometry("mesh", geom.MeshKind, meshCodec),
	geometry("heightField", 0, heightFieldCodec),
	geometry("obj", 0, objCodec),
	form.Key("position", form.Vector, func(s *body.Shape) *geom.Vec3 { return &s.Position }),
	form.Key("rotation", rotation, func(s *body.Shape) *geom.Quat { return &s.Rotation }),
	form.Key("density", form.NonZero(form.Wide, "must be above 0"), func(s *body.Shape) *fixed.Wide { return &s.Density }),
	material("friction", form.Number, true, func(m *body.Material) *fixed.Q { return &m.Friction }),
	material("restitution", form.Number, true, func(m *body.Material) *fixed.Q { return &m.Restitution }),
	material("rollingResistance", form.Number, false, func(m *body.Material) *fixed.Q { return &m.RollingResistance }),
	material("surfaceVelocity", form.Vector, false, func(m *body.Material) *geom.Vec3 { return &m.SurfaceVelocity }),
	form.Key("layers", form.NonZero(layers, "needs at least one layer"), func(s *body.Shape) *uint64 { return &s.Filter.Layers }),
	form.Key("ignores", layers, func(s *body.Shape) *uint64 { return &s.Filter.Ignores }),
	form.Key("group", bits64, func(s *body.Shape) *uint64 { return &s.Filter.Group }),
	form.Key("sensor", form.Boolean, func(s *body.Shape) *bool { return &s.Sensor }),
	form.Key("userData", bits64, func(s *body.Shape) *uint64 { return &s.UserData }),
)

var untilCodec = form.Object(
	form.Key("layers", layers, func(u *body.Until) *uint64 { return &u.Layers }),
	form.Key("hits", form.Whole[uint32](1, math.MaxUint32), func(u *body.Until) *uint32 { return &u.Hits }),
	form.Key("remove", form.Boolean, func(u *body.Until) *bool { return &u.Remove }),
)

var capsuleCodec = form.Object(
	form.Key("radius", form.Number, func(g *geom.Shape) *fixed.Q { return &g.Radius }).Required(),
	form.Key("halfHeight", form.Number, func(g *geom.Shape) *fixed.Q { return &g.Half.Y }).Required(),
)

var inputCodec = form.Object(
	form.Key("tick", form.Whole[uint64](0, MaxTick), func(in *Input) *uint64 { return &in.Tick }).Required(),
	form.Key("spawn", form.Pointer(bodyCodec), func(in *Input) **Body { return &in.Spawn }).Choice(),
	form.Key("remove", bodyName, func(in *Input) *string { return &in.Remove }).Choice(),
	form.Key("push", form.Pointer(pushCodec), func(in *Input) **Push { return &in.Push }).Choice(),
	form.Key("walk", form.Pointer(walkCodec), func(in *Input) **Walk { return &in.Walk }).Choice(),
	form.Key("jump", form.Pointer(jumpCodec), func(in *Input) **Jump { return &in.Jump }).Choice(),
	form.Key("moveTo", form.Pointer(moveToCodec), func(in *Input) **MoveTo { return &in.MoveTo }).Choice(),
	form.Key("enable", bodyName, func(in *Input) *string { return &in.Enable }).Choice(),
	form.Key("disable", bodyName, func(in *Input) *string { return &in.Disable }).Choice(),
	form.Key("explode", form.Pointer(explodeCodec), func(in *Input) **Explode { return &in.Explode }).Choice(),
)

var pushCodec = form.Object(
	form.Key("body", form.Text, func(p *Push) *string { return &p.Body }).Required(),
	form.Key("impulse", wideVector, func(p *Push) *geom.WideVec3 { return &p.Impulse }).Required(),
)

func checkVersion(version uint64) (int, error) {
	if version != formatVersion {
		return 0, fmt.Errorf("this program reads format version %d, not %d", formatVersion, version)
	}
	return formatVersion, nil
}

func parseKind(name string) (body.Kind, error) {
	for kind := body.Dynamic; kind <= body.Kinematic; kind++ {
		if kind.String() == name {
			return kind, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not %v, %v or %v", name, body.Dynamic, body.Static, body.Kinematic)
}

func geometry(name string, kind geom.ShapeKind, c form.Codec[geom.Shape]) form.Field[body.Shape] {
	return form.KeyIf(name, c, func(s *body.Shape) *geom.Shape { return &s.Geometry },
		func(s *body.Shape) bool { return s.Geometry.Kind == kind }).Choice()
}

// material binds a key to a part of a shape's material. The other parts keep their defaults.
func material[V comparable](name string, c form.Codec[V], evenZero bool, part func(*body.Material) *V) form.Field[body.Shape] {
	var zero V
	return form.KeyIf(name, c, func(s *body.Shape) *V {
		if s.Material == nil { // only when reading
			s.Material = new(body.DefaultMaterial())
		}
		return part(s.Material)
	}, func(s *body.Shape) bool { return s.Material != nil && (evenZero || *part(s.Material) != zero) })
}
