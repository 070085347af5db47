package rules

import (
	"errors"

	"github.com/carom/carom/body"
	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// The ball, and the range of power.
const (
	BallRadius = fixed.One / 5
	MinPower   = 10 * fixed.One
	MaxPower   = 30 * fixed.One
	MaxBanks   = 4 // that add to the damage

	spentSpeed = 2 * fixed.One
)

// Aim is a shot's direction and power. The ball flies level, without gravity, until something tilted turns it.
type Aim struct {
	Yaw   fixed.Q `json:"yaw"`   // radians: the direction is (cos, 0, sin)
	Power fixed.Q `json:"power"` // taken as the nearest value from MinPower to MaxPower
}

func (a Aim) power() fixed.Q { return min(max(a.Power, MinPower), MaxPower) }

// Direction returns the way that the ball sets off.
func (a Aim) Direction() geom.Dir {
	sin, cos := fixed.SinCosWide(a.Yaw.Wide())
	return geom.Dir{X: cos, Z: sin}
}

// Speed returns the launch speed in m/s: the power raised to a map's exponent.
func (a Aim) Speed(exponent fixed.Q) fixed.Q { return fixed.Pow(a.power(), exponent) }

// BanksShown is the price of power: the aim line shows four banks of a soft shot, and one of a hard one.
func (a Aim) BanksShown() int { return max(MaxBanks-int((a.power()-MinPower)/(5*fixed.One)), 1) }

// Damage returns what a hit takes from a unit or core: 15 to 25 by power, and half as much again for each bank.
func (a Aim) Damage(banks int32) int32 {
	return int32(((10*fixed.One + a.power()/2) * fixed.Q(2+min(max(banks, 0), MaxBanks)) / 2).Round())
}

// Sight is an aim line. The zero value is ready, and reusing one allocates nothing.
type Sight struct {
	world.Prediction       // the ball goes straight from its unit to each of Bounces, and on to End
	Target           int32 // the unit, core or loose block on which the line ends, or None
	Banks            int32
	Damage           int32 // to that target

	shape [1]body.Shape
}

var (
	ballMaterial = body.Material{Restitution: fixed.One}
	weightless   fixed.Q
	errNoUnit    = errors.New("that unit cannot fire")
)

func (m *Match) ball(unit int32, aim Aim, shape *[1]body.Shape) body.Def {
	shape[0] = body.Shape{
		Geometry: geom.Sphere(BallRadius), Density: 75 * fixed.WideOne, Material: &ballMaterial,
		Filter: body.Filter{Layers: sceneryLayer, Group: groupOf(unit)},
	}
	return body.Def{
		Position: m.Position(unit), Velocity: aim.Direction().Times(aim.Speed(m.State.Map.Exponent)),
		Bullet: true, GravityScale: &weightless, Until: body.Until{Layers: targetLayer, Remove: true},
		UserData: uint64(BallTag) + uint64(m.State.Side), Shapes: shape[:],
	}
}

// Sight sets into to the path of a shot that a unit fires now, over a number of banks and on to the next hit.
// A player is shown aim.BanksShown() of them. The ball follows it bit for bit until it meets something that moves.
func (m *Match) Sight(unit int32, aim Aim, banks int, into *Sight) error {
	into.Target, into.Banks, into.Damage = None, 0, 0
	if !m.State.Standing(m.State.Side, unit) {
		return errNoUnit
	}
	err := m.World.Predict(m.ball(unit, aim, &into.shape), world.Horizon{Bounces: banks + 1, Ticks: FlightTicks}, &into.Prediction)
	for i := range into.Bounces {
		switch tag := Tag(into.Bounces[i].BodyData); {
		case tag.Code().Side() != None:
			into.Target, into.Damage = tag.Block(), aim.Damage(into.Banks)
			return err
		case tag.Code() == arena.Loose:
			into.Target = tag.Block()
		default:
			into.Banks++
		}
	}
	return err
}

func (m *Match) fire(seat int, c Fire) {
	s := &m.State
	if !s.mayAct(seat, c.Turn) || !s.Ready(s.Unit) {
		return
	}
	if s.Errand.TicksLeft > 0 {
		m.halt()
	}
	def := m.ball(s.Unit, c.Aim, new([1]body.Shape))
	id, _ := m.World.Create(def) // It is within every limit. Without a ball the flight would end at once.
	s.Shot, s.Sides[s.Side].Resting = Shot{Aim: Aim{c.Aim.Yaw, c.Aim.power()}, Ball: id}, s.Unit
	m.enter(Flying, FlightTicks)
	m.emit(Event{Kind: Fired, Block: s.Unit, Position: def.Position})
}

func (m *Match) ballIsSpent() bool {
	ball, err := m.World.Body(m.State.Shot.Ball)
	return err != nil || ball.Velocity.Length() < spentSpeed || !m.State.holds(ball.Position)
}

func (s *State) holds(p geom.Vec3) bool { return s.Limits.Contains(geom.Bounds{Min: p, Max: p}) }

// endFlight bursts the blocks that the ball broke. They stand until now so that the aim line stays true.
func (m *Match) endFlight() {
	if pose, err := m.World.Pose(m.State.Shot.Ball); err == nil {
		m.emit(Event{Kind: Fizzled, Block: None, Position: pose.Position})
		m.remove(m.State.Shot.Ball)
	}
	m.State.Shot.Ball = 0
	m.clearAway(func(code arena.Code) bool { return code == arena.Breakable })
}
