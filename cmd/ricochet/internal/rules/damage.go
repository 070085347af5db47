package rules

import (
	"github.com/carom/carom/cmd/ricochet/internal/arena"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// A loose block that meets a unit or core does twice their speed in damage, within these speeds.
const (
	leastCrushSpeed = 4 * fixed.One
	mostCrushSpeed  = 15 * fixed.One
)

// blockOf returns the index of a part's block, or None for the ball.
func (s *State) blockOf(part world.Part) int32 {
	if block := Tag(part.BodyData).Block(); block >= 0 && int(block) < len(s.Pieces) && s.Pieces[block].Body == part.Body {
		return block
	}
	return None
}

func (m *Match) takeHits() {
	s := &m.State
	for _, hit := range m.World.Hits() {
		a, b := s.blockOf(hit.A), s.blockOf(hit.B)
		switch {
		case a != None && hit.B.Body == s.Shot.Ball:
			m.strike(a, &hit)
		case b != None && hit.A.Body == s.Shot.Ball: // a ball that has slowed to a roll
			m.strike(b, &hit)
		case a != None && b != None && hit.Speed >= leastCrushSpeed && s.Turn > 0:
			m.crush(a, b, &hit)
			m.crush(b, a, &hit)
		}
	}
}

// strike is the ball's hit on a block.
func (m *Match) strike(block int32, hit *world.Hit) {
	shot, code := &m.State.Shot, m.State.Map.Blocks[block].Code
	if code.Side() != None {
		m.damage(block, shot.Aim.Damage(shot.Banks), hit.Point)
	} else {
		if code != arena.Loose {
			shot.Banks++
		}
		m.emit(Event{Kind: Bounced, Block: block, Position: hit.Point})
	}
	if code == arena.Breakable {
		m.damage(block, int32(shot.Aim.Power.Floor()), hit.Point)
	}
	if code.Moves() {
		// A level shot would only slide it. This lifts the struck side, so that it tumbles.
		_ = m.World.ApplyImpulseAt(m.State.Pieces[block].Body, geom.Vec3{Y: hit.Speed.Mul(3 * fixed.Half)}.Wide(), hit.Point) // It is dynamic.
	}
}

func (m *Match) crush(by, victim int32, hit *world.Hit) {
	blocks := m.State.Map.Blocks
	if blocks[by].Code == arena.Loose && blocks[victim].Code.Side() != None {
		m.damage(victim, int32((2 * min(hit.Speed, mostCrushSpeed)).Round()), hit.Point)
	}
}

func (m *Match) damage(block, amount int32, at geom.Vec3) {
	if piece := &m.State.Pieces[block]; piece.Health > 0 {
		piece.Health = max(piece.Health-amount, 0)
		m.emit(Event{Kind: Damaged, Block: block, Amount: amount, Position: at})
	}
}

// clearAway removes the blocks of some codes that have no health left, and reports whether there were any.
func (m *Match) clearAway(among func(arena.Code) bool) (cleared bool) {
	for i, piece := range m.State.Pieces {
		if !piece.Gone && piece.Health == 0 && among(m.State.Map.Blocks[i].Code) {
			m.destroy(int32(i), Destroyed)
			cleared = true
		}
	}
	return cleared
}

// loseStrays removes what has fallen out of the arena.
func (m *Match) loseStrays() {
	for i, piece := range m.State.Pieces {
		if !piece.Gone && m.State.Map.Blocks[i].Code.Moves() && !m.State.holds(m.Position(int32(i))) {
			m.destroy(int32(i), Fell)
		}
	}
}

func (m *Match) destroy(block int32, how EventKind) {
	m.emit(Event{Kind: how, Block: block, Position: m.Position(block)})
	m.remove(m.State.Pieces[block].Body)
	m.State.Pieces[block] = Piece{Gone: true}
}
