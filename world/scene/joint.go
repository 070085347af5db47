package scene

import (
	"errors"
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world/scene/form"
)

// Joint is a joint's definition and the names of its bodies, which the scene lists.
type Joint struct {
	A, B string
	body.Joint

	sawAnchorB bool // only while it is being read
}

var jointCodec = form.Convert(jointKeys, func(j Joint) (Joint, error) {
	if j.needsAnchorB() && !j.sawAnchorB {
		return j, errors.New(`a distance joint needs the key "anchorB"`)
	}
	j.sawAnchorB = false
	return j, nil
}, func(j Joint) Joint { return j })

func (j *Joint) needsAnchorB() bool { return j.Kind == body.Distance && j.Frames == nil }

var jointKeys = form.Object(
	form.Key("type", form.Convert(form.Text, parseJointKind, body.JointKind.String), func(j *Joint) *body.JointKind { return &j.Kind }).Required(),
	form.Key("a", form.Text, func(j *Joint) *string { return &j.A }).Required(),
	form.Key("b", form.Text, func(j *Joint) *string { return &j.B }).Required(),
	form.KeyIf("anchor", form.Vector, func(j *Joint) *geom.Vec3 { return &j.Anchor }, func(j *Joint) bool { return j.Frames == nil }).Choice(),
	form.Key("frames", form.Pointer(framesCodec), func(j *Joint) **[2]geom.Transform { return &j.Frames }).Choice(),
	form.KeyIf("anchorB", form.Vector, func(j *Joint) *geom.Vec3 { j.sawAnchorB = true; return &j.AnchorB }, (*Joint).needsAnchorB),
	form.Key("axis", form.Vector, func(j *Joint) *geom.Vec3 { return &j.Axis }),
	form.Key("axle", form.Vector, func(j *Joint) *geom.Vec3 { return &j.Axle }),
	form.Key("length", form.Number, func(j *Joint) *fixed.Q { return &j.Length }),
	form.Key("limit", form.Pointer(limitCodec), func(j *Joint) **body.Limit { return &j.Limit }),
	form.Key("cone", form.Number, func(j *Joint) *fixed.Q { return &j.Cone }),
	form.Key("motor", motorCodec, func(j *Joint) *body.Motor { return &j.Motor }),
	form.Key("spring", springCodec, func(j *Joint) *body.Spring { return &j.Spring }),
	form.Key("steering", steeringCodec, func(j *Joint) *body.Steering { return &j.Steering }),
	form.Key("breakForce", form.Wide, func(j *Joint) *fixed.Wide { return &j.BreakForce }),
	form.Key("breakTorque", form.Wide, func(j *Joint) *fixed.Wide { return &j.BreakTorque }),
	form.Key("collide", form.Boolean, func(j *Joint) *bool { return &j.Collide }),
	form.Key("userData", bits64, func(j *Joint) *uint64 { return &j.UserData }),
)

var frameCodec = form.Object(
	form.Key("position", form.Vector, func(t *geom.Transform) *geom.Vec3 { return &t.Position }),
	form.Key("rotation", rotation, func(t *geom.Transform) *geom.Quat { return &t.Rotation }),
)

var framesCodec = form.Object(
	form.Key("a", frameCodec, func(f *[2]geom.Transform) *geom.Transform { return &f[0] }).Required(),
	form.Key("b", frameCodec, func(f *[2]geom.Transform) *geom.Transform { return &f[1] }).Required(),
)

var limitCodec = form.Tuple(form.Number, 2,
	func(v []fixed.Q) (body.Limit, error) { return body.Limit{Lower: v[0], Upper: v[1]}, nil },
	func(l body.Limit) []fixed.Q { return []fixed.Q{l.Lower, l.Upper} })

var motorCodec = form.Object(
	form.Key("speed", form.Number, func(m *body.Motor) *fixed.Q { return &m.Speed }),
	form.Key("maxForce", form.Wide, func(m *body.Motor) *fixed.Wide { return &m.MaxForce }).Required(),
)

var springCodec = form.Object(
	form.Key("hertz", form.Number, func(s *body.Spring) *fixed.Q { return &s.Hertz }).Required(),
	form.Key("dampingRatio", form.Number, func(s *body.Spring) *fixed.Q { return &s.DampingRatio }),
	form.Key("target", form.Number, func(s *body.Spring) *fixed.Q { return &s.Target }),
)

var steeringCodec = form.Object(
	form.Key("angle", form.Number, func(s *body.Steering) *fixed.Q { return &s.Angle }),
	form.Key("maxTorque", form.Wide, func(s *body.Steering) *fixed.Wide { return &s.MaxTorque }),
)

func parseJointKind(name string) (body.JointKind, error) {
	for kind := body.Ball; kind <= body.Wheel; kind++ {
		if kind.String() == name {
			return kind, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not ball, hinge, slider, weld, distance or wheel", name)
}

func (r *roster) join(j *Joint) error {
	var ends [2]body.JointEnd
	for side, name := range [2]string{j.A, j.B} {
		target := r.named[name]
		if target == nil {
			return form.Inside("."+"ab"[side:side+1], unlisted(name))
		}
		ends[side] = target.JointEnd
	}
	if j.A == j.B {
		return errors.New("a, b: a joint needs two different bodies")
	}
	_, _, err := j.Place(ends)
	return err
}

func unlisted(name string) error { return fmt.Errorf("no listed body is named %.40q", name) }

func (s *Stage) join(j *Joint) error {
	for _, name := range [2]string{j.A, j.B} {
		if _, found := s.Find(name); !found {
			return unlisted(name)
		}
	}
	_, err := s.World.CreateJoint(s.named[j.A], s.named[j.B], j.Joint)
	return err
}
