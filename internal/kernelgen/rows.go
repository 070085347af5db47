package main

import (
	"fmt"

	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/solver/record"
)

// A constraint is a set of rows. Row i has a direction dᵢ and, for each body, an angular Jacobian aᵢ in the
// units of record.Velocity. With shares s, velocities v and scaled spins w:
//
//	speed       uᵢ = dᵢ·(v_B − v_A) + aᵢ_A·w_A + aᵢ_B·w_B
//	impulse λ   v_A −= s_A·dᵢ·λ    v_B += s_B·dᵢ·λ    w += s·aᵢ·λ
//	coupling    Kᵢⱼ = dᵢ·dⱼ + s_A·aᵢ_A·aⱼ_A + s_B·aᵢ_B·aⱼ_B, the change in uᵢ for a unit λⱼ
//
// Rows are solved in turn, each seeing the earlier ones through K, and the bodies are updated once for all.
const (
	jacobianBits = 24 // entries lie within ±maxJacobian; row masses and scaled couplings share the format
	couplingBits = 18 // K is below 1 + 3·maxJacobian²
	maxJacobian  = 36
)

var sides = [2]string{"A", "B"}

// row is one degree of freedom that a constraint holds. One with no direction only turns the bodies.
type row struct {
	direction *vector
	angular   [2]vector
}

// motion is the velocity or travel of a pair of bodies: B's less A's, and the scaled spin of each.
type motion struct {
	linear  vector
	angular [2]vector
}

func motionOf(part func(side, index int) lanes.Narrow) (m motion) {
	for i := range 3 {
		m.linear[i] = part(1, i).Sub(part(0, i))
		m.angular[0][i], m.angular[1][i] = part(0, 3+i), part(1, 3+i)
	}
	return m
}

// speed returns the row's u, plus offset, rounded.
func (r row) speed(k *lanes.Kernel, m motion, offset lanes.Wide) lanes.Narrow {
	return r.wideSpeed(k, m, offset).Floor(jacobianBits)
}

// wideSpeed is speed before its last jacobianBits are dropped.
func (r row) wideSpeed(k *lanes.Kernel, m motion, offset lanes.Wide) lanes.Wide {
	sum := k.ConstWide(1 << (jacobianBits - 1))
	if r.direction != nil {
		sum = sum.Add(r.direction.dot(m.linear))
	}
	return sum.Add(offset).Add(r.angular[0].dot(m.angular[0])).Add(r.angular[1].dot(m.angular[1]))
}

// coupling returns K for two rows whose directions are the same or at right angles.
func (r row) coupling(k *lanes.Kernel, other row, shares [2]lanes.Narrow) lanes.Narrow {
	sum := k.ConstWide(0)
	for side, share := range shares {
		sum = sum.Add(r.angular[side].dot(other.angular[side]).Floor(2*jacobianBits - couplingBits).Mul(share))
	}
	if r.direction != nil && r.direction == other.direction {
		sum = sum.Add(k.ConstWide(1 << (30 + couplingBits)))
	}
	return sum.Floor(30)
}

// bodies holds the velocities of each lane's two bodies while a kernel works on them.
type bodies struct {
	k       *lanes.Kernel
	records [2]*lanes.Record
	parts   [2][6]lanes.Wide
	shares  [2]lanes.Narrow
}

func partPath(i int) string { return fmt.Sprintf("Parts[%d]", i) }

func loadBodies(k *lanes.Kernel, records [2]*lanes.Record, shares [2]lanes.Narrow) *bodies {
	b := &bodies{k: k, records: records, shares: shares}
	for side, r := range records {
		for i := range b.parts[side] {
			b.parts[side][i] = r.LoadWide(partPath(i))
		}
	}
	return b
}

func (b *bodies) store() {
	for side, r := range b.records {
		for i, part := range b.parts[side] {
			r.StoreWide(partPath(i), part)
		}
	}
}

func (b *bodies) motion() motion {
	return motionOf(func(side, i int) lanes.Narrow { return b.parts[side][i].Floor(record.VelocityBits - 16) })
}

// shove applies an impulse to B's centre, and its opposite to A's.
func (b *bodies) shove(impulse vector) {
	for axis, change := range impulse {
		b.parts[0][axis] = b.parts[0][axis].Sub(change.Mul(b.shares[0]))
		b.parts[1][axis] = b.parts[1][axis].Add(change.Mul(b.shares[1]))
	}
}

// push applies an impulse along each row.
func (b *bodies) push(rows []row, impulses []lanes.Narrow) {
	var directions []*vector
	along := map[*vector]lanes.Narrow{}
	for i, r := range rows {
		if sum, seen := along[r.direction]; seen {
			along[r.direction] = sum.Add(impulses[i])
		} else if r.direction != nil {
			directions, along[r.direction] = append(directions, r.direction), impulses[i]
		}
	}
	b.shove(eachAxis(func(axis int) lanes.Narrow {
		linear := b.k.ConstWide(0)
		for _, d := range directions {
			linear = linear.Add(d[axis].Mul(along[d]))
		}
		return linear.Round(jacobianBits)
	}))
	for side, share := range b.shares {
		for axis := range 3 {
			angular := b.k.ConstWide(0)
			for i, r := range rows {
				angular = angular.Add(r.angular[side][axis].Mul(impulses[i]))
			}
			b.parts[side][3+axis] = b.parts[side][3+axis].Add(angular.Round(jacobianBits).Mul(share))
		}
	}
}
