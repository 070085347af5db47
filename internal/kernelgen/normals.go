package main

import "github.com/carom/carom/internal/kernelgen/lanes"

// Bounds that keep a pair's prediction within Q16.16. Past them it is only less exact.
const (
	maxPairExcess = 1024
	maxPairGain   = 8
	maxCrossGain  = 16
)

// normals solves a contact's normal rows in turn. An impulse may push and never pull.
type normals struct {
	*contact
	bodies   *bodies
	rows     []row
	own      []lanes.Wide // each row's mass times its speed, before any change
	impulses []lanes.Narrow
	changes  []*lanes.Narrow // nil until the row is solved
}

// newNormals adds bias to each row's speed.
func (c *contact) newNormals(b *bodies, bias func(p int) lanes.Wide) *normals {
	n := &normals{contact: c, bodies: b, rows: c.normalRows(), changes: make([]*lanes.Narrow, c.points)}
	for p, r := range n.rows {
		own := r.speed(c.k, b.motion(), bias(p)).Mul(c.batch.Load(field("mass", p)))
		n.own, n.impulses = append(n.own, own.Add(c.k.ConstWide(1<<(jacobianBits-1)))), append(n.impulses, n.old(p))
	}
	return n
}

func (n *normals) old(p int) lanes.Narrow { return n.batch.Load(field("impulse", p)) }

// excess returns how far the row's old impulse is above the one that would stop it, given the other rows' changes.
func (n *normals) excess(p int) lanes.Narrow {
	sum := n.own[p]
	for i := range n.changes { // the rows of its own pair come last, as they change last
		if q := (i + p&^1 + 2) % n.points; q != p && n.changes[q] != nil {
			sum = sum.Add(n.changes[q].Mul(n.batch.Load(field("coupling", p, q))))
		}
	}
	return sum.Floor(jacobianBits)
}

func (n *normals) wanted(p int) lanes.Narrow { return n.old(p).Sub(n.excess(p)) }

func (n *normals) set(p int, impulse lanes.Narrow) {
	n.impulses[p] = clamp(impulse, n.k.Const(0), constant(n.k, maxImpulse, 16))
	n.changes[p] = new(n.impulses[p].Sub(n.old(p)))
}

// solvePair solves two rows exactly. The first takes the value that it would have if neither could go slack,
// Δp = −(e_p − c_pq·e_q)/(1 − c_pq·c_qp); the second follows; and the first is put right if the second went slack.
// A patch's pairs are its diagonals, so a flat impact leaves the bodies neither turning nor parting.
func (n *normals) solvePair(p, q int) {
	most := constant(n.k, maxPairExcess, 16)
	term := func(row int) lanes.Wide {
		return clamp(n.excess(row), most.Neg(), most).Mul(n.batch.Load(field("gain", row)))
	}
	n.set(p, n.old(p).Sub(term(p).Sub(term(q)).Round(jacobianBits)))
	n.set(q, n.wanted(q))
	n.set(p, n.wanted(p))
}

// storePairGains takes c_pq and c_qp, each row's coupling to the other times its own mass.
func (c *contact) storePairGains(p, q int, forth, back lanes.Narrow) {
	k := c.k
	gain := reciprocal(k, constant(k, 1, 24).Sub(forth.Mul(back).Floor(jacobianBits)).Max(constant(k, 1.0/maxPairGain, 24)), 24, jacobianBits)
	most := constant(k, maxCrossGain, 20)
	c.batch.Store(field("gain", p), gain)
	c.batch.Store(field("gain", q), clamp(gain.Mul(forth).Round(28), most.Neg(), most).Shl(4))
}

// apply stores the impulses, pushes the bodies by their changes, and returns their sum.
func (n *normals) apply() lanes.Narrow {
	load, changes := n.k.Const(0), make([]lanes.Narrow, n.points)
	for p, impulse := range n.impulses {
		n.batch.Store(field("impulse", p), impulse)
		load, changes[p] = load.Add(impulse), *n.changes[p]
	}
	n.bodies.push(n.rows, changes)
	return load
}
