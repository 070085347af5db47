package table

import (
	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/geom"
)

// preview is where a player is pointing. It crosses the network as a message, and is no part of the simulation.
type preview struct {
	Round, Turn uint32
	Unit        int32
	Aim         rules.Aim
}

// SetAim says where this player is pointing in this turn, for [Table.Line] here and on every other machine.
func (t *Table) SetAim(aim rules.Aim) {
	if s := &t.match.State; t.seat == s.Side {
		t.previews[t.seat] = preview{s.Round, s.Turn, rules.None, aim}
	}
}

func (t *Table) hearAim(seat int, p preview) {
	if seat >= 0 && seat < len(t.previews) {
		t.previews[seat] = p
	}
}

// shareAim sends a changed aim on every other tick, and repeats it once a second for those who have just come.
func (t *Table) shareAim() error {
	s := &t.match.State
	if t.pace != nil || s.Phase != rules.Aiming || s.Side != t.seat {
		return nil
	}
	p, since := t.previews[t.seat], s.Tick-t.sentAt
	if since < rules.TickRate && (p == t.sent || since < 2) {
		return nil
	}
	t.sent, t.sentAt = p, s.Tick
	return t.session.Send(p)
}

// Line is an aim line to draw.
type Line struct {
	Side    int32       `json:"side"`
	Unit    int32       `json:"unit"`
	Aim     rules.Aim   `json:"aim"`
	Points  []geom.Vec3 `json:"points"` // of the ball's centre: the start, each bounce and the end
	Target  int32       `json:"target"` // the unit, core or loose block that it ends on, or -1
	Banks   int32       `json:"banks"`
	Damage  int32       `json:"damage"`  // to that target
	Visible int         `json:"visible"` // how many banks this power shows
}

// Line returns the aim line of whoever is aiming, here or elsewhere, or nil if nobody is.
func (t *Table) Line() *Line {
	s := &t.match.State
	p := t.previews[s.Side]
	if p.Unit == rules.None {
		p.Unit = s.Unit
	}
	if s.Phase != rules.Aiming || p.Round != s.Round || p.Turn != s.Turn || !s.Ready(p.Unit) ||
		t.match.Sight(p.Unit, p.Aim, p.Aim.BanksShown(), &t.sight) != nil {
		return nil
	}
	points := []geom.Vec3{t.match.Position(p.Unit)}
	for _, bounce := range t.sight.Bounces {
		points = append(points, bounce.Centre)
	}
	if end := t.sight.End.Centre; end != points[len(points)-1] {
		points = append(points, end)
	}
	return &Line{s.Side, p.Unit, p.Aim, points, t.sight.Target, t.sight.Banks, t.sight.Damage, p.Aim.BanksShown()}
}
