package body

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Mass holds what follows from a body's shapes. Static and kinematic bodies have no Mass or Inertia,
// and their Frame is their origin.
type Mass struct {
	Mass    fixed.Wide
	Inertia geom.WideVec3  // about the principal axes, for each kilogram
	Frame   geom.Transform // the centre of mass and principal axes, within the body
	Reach   fixed.Q        // from the centre of mass to the farthest point of a moving body, or a little more
}

// Formats of this file: volumes reach 10⁶ m³ and are as small as 5·10⁻⁷; moments for each kilogram reach 10⁴ m².
const (
	volumeBits = geom.VolumeBits
	momentBits = geom.MomentBits
)

// maxLeverage bounds the ratio of a body's extent to its radius of gyration, about each axis. Only
// a dense core with arms a thousand times lighter comes near it; the solver's formats rely on it.
const maxLeverage = 32

func (d *Def) mass() (Mass, error) {
	m := Mass{Frame: geom.Transform{Rotation: geom.Unrotated()}}
	if d.Kind == Static {
		return m, nil
	}
	if d.Kind == Dynamic {
		if err := m.weigh(d.Shapes, d.Mass != 0); err != nil {
			return Mass{}, err
		}
		if m.Mass = cmp.Or(d.Mass, m.Mass); d.CentreOfMass != nil {
			m.Frame.Position = *d.CentreOfMass
		}
	}
	var extent geom.Vec3
	inward := m.Frame.Inverse()
	for i := range d.Shapes {
		s := &d.Shapes[i]
		geometry, pose := s.Centred()
		frame := inward.Mul(pose).Frame()
		m.Reach = max(m.Reach, frame.Origin.Length()+geometry.OuterRadius())
		if s.Sensor { // nothing pushes on it
			continue
		}
		b := exactBounds(&geometry, &frame)
		extent = geom.Vec3{
			X: max(extent.X, b.Max.X, -b.Min.X), Y: max(extent.Y, b.Max.Y, -b.Min.Y), Z: max(extent.Z, b.Max.Z, -b.Min.Z),
		}
	}
	if m.Reach > MaxReach {
		return Mass{}, fmt.Errorf("shapes: they reach more than %v m from the centre of mass", MaxReach)
	}
	if d.Kind == Dynamic {
		least := func(a, b fixed.Q) fixed.Wide {
			return (fixed.Wide(a)*fixed.Wide(a) + fixed.Wide(b)*fixed.Wide(b)) / (maxLeverage * maxLeverage)
		}
		m.Inertia.X = max(m.Inertia.X, least(extent.Y, extent.Z))
		m.Inertia.Y = max(m.Inertia.Y, least(extent.X, extent.Z))
		m.Inertia.Z = max(m.Inertia.Z, least(extent.X, extent.Y))
	}
	return m, nil
}

// exactBounds is a shape's Bounds, which for a hull it makes tight.
func exactBounds(g *geom.Shape, f *geom.Frame) geom.Bounds {
	if g.Hull == nil {
		return g.Bounds(f)
	}
	surface := g.Hull.Surface()
	b := geom.Bounds{Min: f.ToWorld(surface.Centre), Max: f.ToWorld(surface.Centre)}
	for _, v := range surface.Vertices {
		v = f.ToWorld(v)
		b = b.Union(geom.Bounds{Min: v, Max: v})
	}
	return b
}

// weigh sets the mass, its centre and the principal inertia. Where the mass is only to be shared out, it may be any that fits.
func (m *Mass) weigh(shapes []Shape, sharesOnly bool) error {
	solids, last := 0, 0
	for i := range shapes {
		if !shapes[i].Sensor {
			solids, last = solids+1, i
			m.Mass += min(shapes[i].mass(), fixed.WideMax-m.Mass)
		}
	}
	if solids == 0 {
		return errors.New("shapes: a dynamic body needs one that is not a sensor")
	}
	// Sizes were rounded, so a mass that was written at a limit may lie just past it.
	outside := m.Mass < MinMass-MinMass/100 || m.Mass > MaxMass+MaxMass/100
	if outside && (!sharesOnly || m.Mass == 0 || m.Mass == fixed.WideMax) {
		return fmt.Errorf("density: it gives a mass outside the range from 0.0001 kg to %v kg", MaxMass)
	}
	var moments [3]int64
	if solids == 1 && shapes[last].Geometry.Hull == nil {
		m.Frame, moments = shapes[last].Pose(), ownMoments(&shapes[last].Geometry)
	} else {
		m.Frame.Position = m.centre(shapes)
		m.Frame.Rotation, moments = m.tensor(shapes).principalAxes()
	}
	wide := func(moment int64) fixed.Wide { return fixed.Wide(fixed.Shift(moment, momentBits-32)) }
	m.Inertia = geom.WideVec3{X: wide(moments[0]), Y: wide(moments[1]), Z: wide(moments[2])}
	return nil
}

// share returns the part of value that belongs to s by weight.
func (m *Mass) share(s *Shape, value int64) int64 {
	return fixed.MulDiv(value, int64(s.mass()), int64(m.Mass))
}

func (m *Mass) centre(shapes []Shape) geom.Vec3 {
	var sum geom.WideVec3
	for i := range shapes {
		s := &shapes[i]
		_, pose := s.Centred()
		at := pose.Position.Wide()
		sum.X += fixed.Wide(m.share(s, int64(at.X)))
		sum.Y += fixed.Wide(m.share(s, int64(at.Y)))
		sum.Z += fixed.Wide(m.share(s, int64(at.Z)))
	}
	return sum.Vec3()
}

// tensor sums, by weight, each shape's turned moments and its parallel-axis term |d|²·1 − d·dᵀ.
func (m *Mass) tensor(shapes []Shape) (sum tensor) {
	for n := range shapes {
		s := &shapes[n]
		_, pose := s.Centred()
		basis := pose.Rotation.Basis()
		turned := ownTensor(&s.Geometry).turned(&basis)
		offset := pose.Position.Sub(m.Frame.Position)
		d := [3]int64{int64(offset.X), int64(offset.Y), int64(offset.Z)}
		for i := range d {
			for j := range d {
				parallel := -d[i] * d[j]
				if i == j {
					parallel += int64(offset.Dot(offset))
				}
				sum[i][j] += m.share(s, turned[i][j]) + m.share(s, parallel<<8)<<(momentBits-40)
			}
		}
	}
	return sum
}

func (s *Shape) mass() fixed.Wide {
	if s.Sensor {
		return 0
	}
	g := &s.Geometry
	x, y, z, r := int64(g.Half.X), int64(g.Half.Y), int64(g.Half.Z), int64(g.Radius)
	volume := fixed.MulShift(8*x*y, z, 48-volumeBits)
	if g.Hull != nil {
		volume = g.Hull.Volume().Size
	} else if g.Kind != geom.BoxKind { // πr²(2h + 4r/3)
		volume = fixed.MulShift(fixed.MulDiv(r*r, 6*y+4*r, 3<<(48-volumeBits)), int64(fixed.WidePi), 32)
	}
	return fixed.Wide(fixed.MulShift(volume, int64(cmp.Or(s.Density, DefaultDensity)), volumeBits))
}

func ownTensor(g *geom.Shape) tensor {
	if g.Hull != nil {
		return g.Hull.Volume().Moments
	}
	own := ownMoments(g)
	return tensor{{own[0]}, {1: own[1]}, {2: own[2]}}
}

// ownMoments returns a sphere's, capsule's or box's moments of inertia about its own axes, for each kilogram.
func ownMoments(g *geom.Shape) [3]int64 {
	x, y, z, r := int64(g.Half.X), int64(g.Half.Y), int64(g.Half.Z), int64(g.Radius)
	const up = 1 << (momentBits - 32)
	if g.Kind == geom.BoxKind {
		return [3]int64{fixed.MulDiv(y*y+z*z, up, 3), fixed.MulDiv(x*x+z*z, up, 3), fixed.MulDiv(x*x+y*y, up, 3)}
	}
	// A cylinder of half height h and a split ball weigh as 3h to 2r. In sixtieths, about the axis they have
	// 30r² and 24r², and across it 15r² + 20h² and 24r² + 60h² + 45hr. A sphere has h = 0.
	mix := func(cylinder, ball int64) int64 {
		return fixed.MulDiv(cylinder, 3*y*up, 60*(3*y+2*r)) + fixed.MulDiv(ball, 2*r*up, 60*(3*y+2*r))
	}
	across := mix(15*r*r+20*y*y, 24*r*r+60*y*y+45*y*r)
	return [3]int64{across, mix(30*r*r, 24*r*r), across}
}
