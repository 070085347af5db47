package main

import (
	"fmt"

	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/solver/record"
)

// patch builds a contact's rows. It works in each body's principal frame, where the anchors already are.
type patch struct {
	*contact
	manifold *lanes.Record
	frames   [2]*lanes.Record
	step     loader
	shares   [2]lanes.Narrow
	axes     [3]vector    // the normal and two tangents, with 30 fraction bits
	local    [2][3]vector // the same, in each body's held axes
	normals  [2]vector    // the normal in each body's true axes
}

func (c *contact) prepare() {
	p := &patch{contact: c, manifold: own[record.Manifold](&c.constraint, "manifolds"), frames: pair[record.Frame](&c.constraint, "frames")}
	p.manifold.Prefetch()
	for side, name := range sides {
		p.shares[side] = p.manifold.Load("Share" + name)
		c.batch.Store("share"+name, p.shares[side])
	}
	b := loadBodies(c.k, pair[record.Velocity](&c.constraint, "velocities"), p.shares)
	p.step = c.step()
	p.orient()
	gaps := p.gaps()
	rows, impulses := p.normalRows()
	frictionRows, drags := p.frictionRows(gaps)
	b.push(append(rows, frictionRows...), append(impulses, drags...))
	b.store()
}

// orient finds the tangents as in Duff et al., "Building an Orthonormal Basis, Revisited" (2017),
// mirroring a normal that points down so that the divisor 1 + |n_y| stays in [1, 2].
func (p *patch) orient() {
	k, n := p.k, loadVector(p.manifold, "Normal")
	one := constant(k, 1, 30)
	inverse := reciprocalOfMantissa(k, n[1].Abs().Sar(1).Add(constant(k, 0.5, 30)), 3)
	scaled := n[0].Mul(inverse).Round(30)
	first := vector{
		one.Sub(scaled.Mul(n[0]).Round(30)),
		k.Const(0).Greater(n[1]).Select(n[0], n[0].Neg()),
		scaled.Mul(n[2]).Round(30).Neg(),
	}
	complete := func(n, t vector) [3]vector {
		return [3]vector{n, t, eachAxis(func(i int) lanes.Narrow { return n.cross(t, i).Round(30) })}
	}
	p.axes = complete(n, first)
	for side, frame := range p.frames {
		seen := func(axes string, v vector) vector {
			return eachAxis(func(i int) lanes.Narrow { return loadVector(frame, axisPath(axes, i)).dot(v).Round(30) })
		}
		p.local[side], p.normals[side] = complete(seen("HeldAxes", n), seen("HeldAxes", first)), seen("Axes", n)
	}
}

// direction stores one of the axes as the direction of rows.
func (p *patch) direction(name string, axis int) *vector {
	d := eachAxis(func(i int) lanes.Narrow { return p.axes[axis][i].Add(p.k.Const(1 << 5)).Sar(30 - jacobianBits) })
	p.storeVector(name, d)
	return &d
}

func (p *patch) anchor(point, side int) vector {
	return loadVector(p.manifold, fmt.Sprintf("Points[%d].Anchor%s", point, sides[side]))
}

// ifUsed returns x for the points that the manifold has, and otherwise for the rest.
func (p *patch) ifUsed(point int, x, otherwise lanes.Narrow) lanes.Narrow {
	if point == 0 {
		return x
	}
	return p.manifold.Load("Count").Greater(p.k.Const(int32(point))).Select(x, otherwise)
}

// gaps measures n·(c_B − c_A) + n_B·r_B − n_A·r_A − radii at each point, with 46 fraction bits.
func (p *patch) gaps() []lanes.Narrow {
	k := p.k
	base := p.manifold.Load("RadiusA").Add(p.manifold.Load("RadiusB")).Mul(constant(k, -1, 30))
	for i, n := range p.axes[0] {
		offset := p.frames[1].LoadWide(axisPath("Centre", i)).Sub(p.frames[0].LoadWide(axisPath("Centre", i)))
		base = base.Add(offset.Floor(16).Mul(n)).Add(offset.FloorWrapping(0).And(k.Const(0xffff)).Mul(n.Sar(16)))
	}
	gaps := make([]lanes.Narrow, p.points)
	for point := range gaps {
		separation := base.Add(p.normals[1].dot(p.anchor(point, 1))).Sub(p.normals[0].dot(p.anchor(point, 0)))
		most, perMetre := p.step.Load("MaxSeparation"), p.step.Load("GapPerMetre")
		whole, remainder := clamp(separation.Floor(30), most.Neg(), most), separation.FloorWrapping(14).And(k.Const(0xffff))
		gaps[point] = whole.Mul(perMetre).Add(remainder.Mul(perMetre).Floor(16).Widen()).Round(16)
		p.batch.Store(field("startGap", point), gaps[point])
		p.batch.Store(field("gap", point), limitGap(p.step, gaps[point]))
	}
	p.batch.Store("nearest", p.step.Load("MaxGap"))
	return gaps
}

// jacobian turns a moment arm, with 46 fraction bits, into a row's angular part. A static body's arm is
// measured from the world's origin and may wrap, but its inverse gyration is zero.
func (p *patch) jacobian(side int, arm func(axis int) lanes.Wide) vector {
	return eachAxis(func(i int) lanes.Narrow {
		inverse := p.frames[side].Load(fmt.Sprintf("InverseGyration[%d]", i))
		if side == 0 {
			inverse = inverse.Neg()
		}
		return arm(i).RoundWrapping(23).Mul(inverse).Round(23 + record.GyrationBits - jacobianBits)
	})
}

// carried converts a manifold's impulse to the format in use.
func (p *patch) carried(impulse lanes.Narrow) lanes.Narrow {
	most := constant(p.k, maxImpulse/4, 16)
	return clamp(impulse.Mul(p.k.Const(1).ShlBy(p.step.Load("ExtraBits"))).Round(record.FineBits), most.Neg(), most)
}

func (p *patch) mass(coupling lanes.Narrow) lanes.Narrow {
	return reciprocal(p.k, coupling, couplingBits, jacobianBits)
}

func (p *patch) normalRows() (rows []row, impulses []lanes.Narrow) {
	var masses []lanes.Narrow
	normal := p.direction("normal", 0)
	for point := range p.points {
		r := row{direction: normal}
		for side := range sides {
			r.angular[side] = p.jacobian(side, func(i int) lanes.Wide { return p.anchor(point, side).cross(p.local[side][0], i) })
		}
		mass := p.ifUsed(point, p.mass(r.coupling(p.k, r, p.shares)), p.k.Const(0))
		for earlier, other := range rows {
			coupling := r.coupling(p.k, other, p.shares)
			back, forth := coupling.Mul(mass).Round(couplingBits), coupling.Mul(masses[earlier]).Round(couplingBits)
			p.batch.Store(field("coupling", point, earlier), back)
			p.batch.Store(field("coupling", earlier, point), forth)
			if earlier == point^1 {
				p.storePairGains(earlier, point, forth, back)
			}
		}
		masses = append(masses, mass)
		impulse := p.carried(p.manifold.Load(fmt.Sprintf("Points[%d].Impulse", point)))
		p.storeRow(field("point", point), r)
		p.batch.Store(field("mass", point), mass)
		p.batch.Store(field("impulse", point), impulse)
		rows, impulses = append(rows, r), append(impulses, impulse)
	}
	return rows, impulses
}

func (p *patch) frictionRows(gaps []lanes.Narrow) (rows []row, impulses []lanes.Narrow) {
	k := p.k
	centres, rim := p.centre(gaps)
	for t := range 2 {
		r := row{direction: p.direction(field("tangent", t), 1+t)}
		for side, name := range sides {
			// Friction acts on the surface, a radius along ±n from the anchor; n×t₀ = t₁ and n×t₁ = −t₀.
			radius := p.manifold.Load("Radius" + name)
			if side != t {
				radius = radius.Neg()
			}
			r.angular[side] = p.jacobian(side, func(i int) lanes.Wide {
				return centres[side].cross(p.local[side][1+t], i).Add(radius.Mul(p.local[side][2-t][i]))
			})
		}
		drag := p.carried(loadVector(p.manifold, "Drag").dot(p.axes[1+t]).Round(30))
		p.storeRow(field("slide", t), r)
		p.batch.Store(field("drag", t), drag)
		rows, impulses = append(rows, r), append(impulses, drag)
	}
	// Gershgorin's bound on the larger eigenvalue of the two rows' coupling keeps them from overshooting.
	stiffest := rows[0].coupling(k, rows[0], p.shares).Max(rows[1].coupling(k, rows[1], p.shares))
	stiffest = stiffest.Add(rows[0].coupling(k, rows[1], p.shares).Abs())
	p.batch.Store("slideMass", p.mass(stiffest.Min(k.Const(1<<30-1))))
	p.batch.Store("friction", p.manifold.Load("Friction"))
	if p.points == 1 {
		return rows, impulses
	}
	r, twist := p.turnRow(rim), p.carried(p.manifold.Load("Twist"))
	mass := p.mass(r.coupling(k, r, p.shares).Max(constant(k, 0.5, couplingBits)))
	for t, other := range rows {
		p.batch.Store(field("turnCoupling", t), r.coupling(k, other, p.shares).Mul(mass).Round(couplingBits))
	}
	p.storeRow("turn", r)
	p.batch.Store("turnMass", mass)
	p.batch.Store("twist", twist)
	return append(rows, r), append(impulses, twist)
}

// turnRow is the speed of the patch's rim about the normal. It is the one row that the bodies' shapes do not bound.
func (p *patch) turnRow(rim lanes.Narrow) (r row) {
	for side, frame := range p.frames {
		r.angular[side] = eachAxis(func(i int) lanes.Narrow {
			arm := rim.Mul(p.local[side][0][i]).Round(23)
			coarse := arm.Mul(frame.Load(fmt.Sprintf("InverseGyration[%d]", i))).Round(32)
			const bits = 23 + record.GyrationBits - 32
			part := clamp(coarse, constant(p.k, -maxJacobian, bits), constant(p.k, maxJacobian, bits)).Shl(jacobianBits - bits)
			if side == 0 {
				return part.Neg()
			}
			return part
		})
	}
	return r
}

// centre returns, for each body, the mean of the anchors that are about as deep as the deepest,
// and the root mean square of their distances from it.
func (p *patch) centre(gaps []lanes.Narrow) (centres [2]vector, rim lanes.Narrow) {
	k := p.k
	if p.points == 1 {
		return [2]vector{p.anchor(0, 0), p.anchor(0, 1)}, k.Const(0)
	}
	deepest, touch := least(gaps), p.step.Load("TouchGap")
	weights, total := make([]lanes.Narrow, p.points), k.Const(0)
	for point, gap := range gaps {
		// Full weight within one TouchGap of the deepest or of touching, fading to none at two.
		fade := clamp(touch.Shl(1).Sub(gap.Sub(deepest.Max(k.Const(0)))), k.Const(0), touch)
		weights[point] = p.ifUsed(point, fade.Mul(p.step.Load("WeightRate")).Round(14), k.Const(0))
		total = total.Add(weights[point])
	}
	inverse := reciprocal(k, total, 16, 29)
	for point, weight := range weights {
		weights[point] = weight.Mul(inverse).Round(16)
	}
	for side := range sides {
		centres[side] = eachAxis(func(i int) lanes.Narrow {
			sum := k.ConstWide(0)
			for point, weight := range weights {
				sum = sum.Add(p.anchor(point, side)[i].Mul(weight))
			}
			return sum.Round(29)
		})
	}
	return centres, p.spread(centres[1], weights)
}

// spread returns the weighted root mean square distance of B's anchors from centre, in the contact's plane.
func (p *patch) spread(centre vector, weights []lanes.Narrow) lanes.Narrow {
	k := p.k
	offsets, largest := make([][2]lanes.Narrow, p.points), k.Const(0)
	for point := range offsets {
		offset := eachAxis(func(i int) lanes.Narrow { return p.anchor(point, 1)[i].Sub(centre[i]) })
		for t := range 2 {
			offsets[point][t] = offset.dot(p.local[1][1+t]).Floor(30)
			largest = largest.Max(offsets[point][t].Abs())
		}
	}
	// Offsets are under 2²⁴ raw. Scaled to just under 2³⁰, their squares keep their precision at any size.
	up, sum := k.Const(30).Sub(largest.BitLen()), k.ConstWide(0)
	for point, offset := range offsets {
		x, y := offset[0].ShlBy(up), offset[1].ShlBy(up)
		sum = sum.Add(x.Mul(x).Add(y.Mul(y)).Floor(32).Mul(weights[point]))
	}
	return root(k, sum.Floor(29).Min(k.Const(1<<29-1))).Shl(8).ShrBy(up)
}
