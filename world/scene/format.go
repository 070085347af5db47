package scene

import (
	"fmt"
	"math"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

const (
	formatVersion = 1
	defaultTicks  = 600
	ownLine       = "\n  "
)

var sceneCodec = object(
	keyIf("version", convert(bits64, checkVersion, func(int) uint64 { return formatVersion }), func(*Scene) *int { return new(int) }, nil),
	key("tickRate", whole(world.MinTickRate, world.MaxTickRate), func(s *Scene) *int { return &s.Settings.TickRate }),
	key("substeps", whole(1, world.MaxSubsteps), func(s *Scene) *int { return &s.Settings.Substeps }),
	keyIf("gravity", vector, func(s *Scene) *geom.Vec3 { return &s.Settings.Gravity }, nil),
	key("sleep", opposite, func(s *Scene) *bool { return &s.Settings.NoSleep }),
	keyIf("ticks", whole[uint64](0, MaxTick), func(s *Scene) *uint64 { return &s.Ticks }, nil),
	keyIf("bodies", list(bodyCodec, MaxShapes, ownLine), func(s *Scene) *[]Body { return &s.Bodies }, nil),
	keyIf("joints", list(unsupported[int]("joints"), 1, ""), func(*Scene) *[]int { return new([]int) }, never),
	keyIf("inputs", list(inputCodec, MaxInputs, ownLine), func(s *Scene) *[]Input { return &s.Inputs },
		func(s *Scene) bool { return len(s.Inputs) > 0 }),
)

var bodyCodec = naming(object(
	key("name", text, func(b *Body) *string { return &b.Name }),
	key("type", convert(text, parseKind, body.Kind.String), func(b *Body) *body.Kind { return &b.Kind }),
	key("position", vector, func(b *Body) *geom.Vec3 { return &b.Position }),
	key("rotation", rotation, func(b *Body) *geom.Quat { return &b.Rotation }),
	key("velocity", vector, func(b *Body) *geom.Vec3 { return &b.Velocity }),
	key("spin", vector, func(b *Body) *geom.Vec3 { return &b.Spin }),
	key("gravityScale", pointer(number), func(b *Body) **fixed.Q { return &b.GravityScale }),
	key("linearDamping", number, func(b *Body) *fixed.Q { return &b.LinearDamping }),
	key("angularDamping", number, func(b *Body) *fixed.Q { return &b.AngularDamping }),
	key("bullet", boolean, func(b *Body) *bool { return &b.Bullet }),
	key("until", untilCodec, func(b *Body) *body.Until { return &b.Until }),
	key("asleep", boolean, func(b *Body) *bool { return &b.Asleep }),
	key("userData", bits64, func(b *Body) *uint64 { return &b.UserData }),
	keyIf("shapes", list(counting(shapeCodec), body.MaxShapes, ""), func(b *Body) *[]body.Shape { return &b.Shapes }, nil).required(),
))

var shapeCodec = object(
	geometry("sphere", geom.SphereKind, convert(number,
		func(radius fixed.Q) (geom.Shape, error) { return geom.Sphere(radius), nil },
		func(g geom.Shape) fixed.Q { return g.Radius })),
	geometry("box", geom.BoxKind, convert(vector,
		func(half geom.Vec3) (geom.Shape, error) { return geom.Box(half.X, half.Y, half.Z), nil },
		func(g geom.Shape) geom.Vec3 { return g.Half })),
	geometry("capsule", geom.CapsuleKind, convert(capsuleCodec,
		func(g geom.Shape) (geom.Shape, error) { return geom.Capsule(g.Radius, g.Half.Y), nil },
		func(g geom.Shape) geom.Shape { return g })),
	geometry("hull", 0, unsupported[geom.Shape]("hulls")),
	geometry("mesh", 0, unsupported[geom.Shape]("meshes")),
	key("position", vector, func(s *body.Shape) *geom.Vec3 { return &s.Position }),
	key("rotation", rotation, func(s *body.Shape) *geom.Quat { return &s.Rotation }),
	key("density", nonZero(wide, "must be above 0"), func(s *body.Shape) *fixed.Wide { return &s.Density }),
	material("friction", func(m *body.Material) *fixed.Q { return &m.Friction }),
	material("restitution", func(m *body.Material) *fixed.Q { return &m.Restitution }),
	key("layers", nonZero(layers, "needs at least one layer"), func(s *body.Shape) *uint64 { return &s.Filter.Layers }),
	key("ignores", layers, func(s *body.Shape) *uint64 { return &s.Filter.Ignores }),
	key("group", bits64, func(s *body.Shape) *uint64 { return &s.Filter.Group }),
	key("sensor", boolean, func(s *body.Shape) *bool { return &s.Sensor }),
	key("userData", bits64, func(s *body.Shape) *uint64 { return &s.UserData }),
)

var untilCodec = object(
	key("layers", layers, func(u *body.Until) *uint64 { return &u.Layers }),
	key("hits", whole[uint32](1, math.MaxUint32), func(u *body.Until) *uint32 { return &u.Hits }),
	key("remove", boolean, func(u *body.Until) *bool { return &u.Remove }),
)

var capsuleCodec = object(
	key("radius", number, func(g *geom.Shape) *fixed.Q { return &g.Radius }).required(),
	key("halfHeight", number, func(g *geom.Shape) *fixed.Q { return &g.Half.Y }).required(),
)

var inputCodec = object(
	key("tick", whole[uint64](0, MaxTick), func(in *Input) *uint64 { return &in.Tick }).required(),
	key("spawn", pointer(bodyCodec), func(in *Input) **Body { return &in.Spawn }).choice(),
	key("remove", nonZero(text, "needs a body's name"), func(in *Input) *string { return &in.Remove }).choice(),
	key("push", pointer(pushCodec), func(in *Input) **Push { return &in.Push }).choice(),
)

var pushCodec = object(
	key("body", text, func(p *Push) *string { return &p.Body }).required(),
	key("impulse", wideVector, func(p *Push) *geom.WideVec3 { return &p.Impulse }).required(),
)

func never(*Scene) bool { return false }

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

func geometry(name string, kind geom.ShapeKind, c codec[geom.Shape]) field[body.Shape] {
	return keyIf(name, c, func(s *body.Shape) *geom.Shape { return &s.Geometry },
		func(s *body.Shape) bool { return s.Geometry.Kind == kind }).choice()
}

// material binds a key to a part of a shape's material. The other part keeps its default.
func material(name string, part func(*body.Material) *fixed.Q) field[body.Shape] {
	return keyIf(name, number, func(s *body.Shape) *fixed.Q {
		if s.Material == nil { // only when reading
			s.Material = new(body.DefaultMaterial())
		}
		return part(s.Material)
	}, func(s *body.Shape) bool { return s.Material != nil })
}

func unsupported[V any](what string) codec[V] {
	return codec[V]{read: func(p *parser, _ *V) error {
		return p.refuseNext(fmt.Errorf("%s are not supported by this version of carom", what))
	}}
}

// naming adds the body's name to an error in it.
func naming(c codec[Body]) codec[Body] {
	return codec[Body]{write: c.write, read: func(p *parser, b *Body) error {
		start := p.InputOffset()
		if err := c.read(p, b); err != nil {
			return about(p.nameAt(start), err)
		}
		return nil
	}}
}

// counting stops a file at MaxShapes, before it has taken more memory.
func counting(c codec[body.Shape]) codec[body.Shape] {
	return codec[body.Shape]{write: c.write, read: func(p *parser, s *body.Shape) error {
		if p.shapes++; p.shapes > MaxShapes {
			return errTooManyShapes
		}
		return c.read(p, s)
	}}
}
