package rules

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Select chooses the unit that will fire, unless one has walked. Like Move and Fire, it names the turn for which it
// is meant, and does nothing in any other.
type Select struct {
	Turn uint32 `json:"turn"`
	Unit int32  `json:"unit"`
}

// Move walks the chosen unit towards a point on the ground, as far as its range allows.
type Move struct {
	Turn uint32  `json:"turn"`
	X    fixed.Q `json:"x"`
	Z    fixed.Q `json:"z"`
}

// Fire launches the ball from where the chosen unit stands.
type Fire struct {
	Turn uint32 `json:"turn"`
	Aim  Aim    `json:"aim"`
}

// Resign gives the match to the other side.
type Resign struct{}

// Rematch asks for another match, once this one is over. It starts when both sides have asked.
type Rematch struct{}

// Quit resigns if the match is still going, and closes it for everyone.
type Quit struct{}

// Walk is a seat's input for one tick: the direction on the ground in which the chosen unit walks. Zero stands still.
type Walk struct {
	X int8 `json:"x"`
	Z int8 `json:"z"`
}

// Append appends the input as a step reads it.
func (w Walk) Append(dst []byte) []byte {
	if w == (Walk{}) {
		return dst
	}
	return append(dst, byte(w.X), byte(w.Z))
}

const (
	// WalkRange is how far a unit may get from where it began the turn.
	WalkRange = 5 * fixed.Half

	walkSpeed   = 3 * fixed.One
	errandTicks = 2 * TickRate
	arrived     = fixed.One / 25
)

func (s *State) mayAct(seat int, turn uint32) bool {
	return s.Phase == Aiming && int32(seat) == s.Side && turn == s.Turn
}

func (m *Match) choose(seat int, c Select) {
	if s := &m.State; s.mayAct(seat, c.Turn) && !s.Moved && s.Ready(c.Unit) {
		m.take(c.Unit)
	}
}

func (m *Match) take(unit int32) {
	m.State.Unit, m.State.Origin, m.State.Errand = unit, m.Position(unit), Errand{}
}

// Position returns where a block's centre is now, or zero if it is gone.
func (m *Match) Position(block int32) geom.Vec3 {
	if block < 0 || int(block) >= len(m.State.Pieces) {
		return geom.Vec3{}
	}
	pose, _ := m.World.Pose(m.State.Pieces[block].Body)
	return pose.Position
}

func (m *Match) move(seat int, c Move) {
	const far = 1000 * fixed.One
	if s := &m.State; s.mayAct(seat, c.Turn) {
		s.Errand = Errand{s.inRange(geom.Vec3{X: min(max(c.X, -far), far), Z: min(max(c.Z, -far), far)}), errandTicks}
	}
}

func level(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }

// inRange returns the point of the chosen unit's range that is nearest to p, seen from above.
func (s *State) inRange(p geom.Vec3) geom.Vec3 {
	offset := level(p.Sub(s.Origin))
	if offset.Length() > WalkRange {
		offset = offset.Dir().Times(WalkRange)
	}
	return level(s.Origin).Add(offset)
}

// walk drives the chosen unit for one tick. It pushes what it meets, and will not step off an edge.
func (m *Match) walk(input []byte) {
	s := &m.State
	if !s.Standing(s.Side, s.Unit) {
		return
	}
	at := m.Position(s.Unit)
	if len(input) == 2 {
		s.Errand = Errand{s.inRange(at.Add(geom.V(int(int8(input[0])), 0, int(int8(input[1]))).Dir().Times(walkSpeed / TickRate))), 2}
	}
	if s.Errand.TicksLeft == 0 {
		return
	}
	s.Errand.TicksLeft--
	way := level(s.Errand.To.Sub(at))
	ahead := at.Add(way.Dir().Times(fixed.One / 3))
	if s.Errand.TicksLeft == 0 || way.Length() < arrived || !hasGround(m.World, s.Pieces[s.Unit].Body, ahead, 2*fixed.One) {
		m.halt()
		return
	}
	s.Moved = true
	m.drive(way.Dir().Times(min(walkSpeed, way.Length().Mul(TickRate*fixed.One))))
}

func (m *Match) halt() {
	m.State.Errand = Errand{}
	m.drive(geom.Vec3{})
}

func (m *Match) drive(velocity geom.Vec3) {
	id := m.State.Pieces[m.State.Unit].Body
	if now, err := m.World.Body(id); err == nil {
		velocity.Y = now.Velocity.Y
		_ = m.World.SetVelocity(id, velocity) // Neither can be out of range.
		_ = m.World.SetSpin(id, geom.Vec3{X: now.Spin.X, Z: now.Spin.Z})
	}
}

func (m *Match) resign(seat int, _ Resign) {
	if m.State.Phase != Over {
		m.finish(int32(1-seat), Resigned)
	}
}

func (m *Match) askRematch(seat int, _ Rematch) { m.State.Sides[seat].Rematch = m.State.Phase == Over }

func (m *Match) quit(seat int, _ Quit) {
	m.resign(seat, Resign{})
	m.State.Closed = true
}
