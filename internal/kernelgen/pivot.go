package main

import (
	"reflect"

	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/solver/record"
)

// A pivot holds a point of B on a point of A. Its three rows lie along the world's axes, so its impulse is a world
// vector that stays meaningful as the bodies turn, and they are solved at once: Δλ = −K⁻¹(u + bias).
// The solver sends here only those whose K is below 512.
type pivot struct {
	constraint
	shares [2]lanes.Narrow
}

const massBits = 29 // of K⁻¹, whose entries lie within ±1

func describePivots(p *lanes.Package) {
	batch := p.Batch("pivotBatch", "holds the rows of plain ball joints.")
	kernel := func(name, doc string, body func(*pivot)) {
		p.Kernel(name, doc, func(k *lanes.Kernel) {
			c := &pivot{constraint: constraint{k: k, batch: k.Batch("batches", batch)}}
			c.index = k.Lanes("lanes", reflect.TypeFor[record.Lanes]())
			body(c)
		})
	}
	kernel("preparePivots", "builds the rows of each link and applies its last impulse.", (*pivot).prepare)
	kernel("solvePivots", "closes the gaps softly.", (*pivot).solve)
	kernel("relaxPivots", "turns the rows to the bodies' new poses, then solves rigidly.", (*pivot).relax)
	kernel("keepPivots", "writes the impulses back to the strains.", (*pivot).keep)
}

// mount is a pivot's place on one body. Each lever is a part of the anchor over a radius of gyration, negated for A:
// about axis j, the parts j+1 and j+2.
type mount struct {
	anchor vector
	levers [2]vector
}

func (p *pivot) prepare() {
	k, link, strain := p.k, own[record.Link](&p.constraint, "links"), own[record.Strain](&p.constraint, "strains")
	link.Prefetch()
	strain.Prefetch()
	var mounts [2]mount
	for side, frame := range pair[record.Frame](&p.constraint, "frames") {
		m, name := &mounts[side], sides[side]
		p.shares[side], m.anchor = link.Load(element("Shares", side)), loadVector(link, element("Anchors", side))
		p.batch.Store("share"+name, p.shares[side])
		p.storeVector("anchor"+name, m.anchor)
		for n := range m.levers {
			m.levers[n] = eachAxis(func(j int) lanes.Narrow {
				inverse := frame.Load(element("InverseGyration", j))
				if side == 0 {
					inverse = inverse.Neg()
				}
				return m.anchor[(j+1+n)%3].Mul(inverse).Round(16 + record.GyrationBits - jacobianBits)
			})
			p.storeVector(field("lever"+name, n), m.levers[n])
		}
	}
	b, poses, step := loadBodies(k, pair[record.Velocity](&p.constraint, "velocities"), p.shares), p.poses(), p.step()
	rows, _ := p.build(mounts, poses, step)
	most := constant(k, maxImpulse/4, 16)
	impulse := eachAxis(func(i int) lanes.Narrow {
		fine := strain.LoadWide(axisPath("Linear", i)).Round(16 - record.FineBits)
		return clamp(fine.Mul(k.Const(1).ShlBy(step.Load("ExtraBits"))).Round(record.FineBits), most.Neg(), most)
	})
	p.storeVector("impulse", impulse)
	p.push(b, rows, impulse)
}

func (p *pivot) poses() [2]*lanes.Record { return pair[record.Pose](&p.constraint, "poses") }

// build stores and returns the rows and K⁻¹ for the bodies' present poses, and stores the speed that closes the gap.
func (p *pivot) build(mounts [2]mount, poses [2]*lanes.Record, step loader) ([]row, [3]vector) {
	k, rows := p.k, make([]row, 3)
	var curled [2]vector
	for side, m := range mounts {
		curl := loadVector(poses[side], "Curl")
		across := eachAxis(func(i int) lanes.Narrow { return curl.cross(m.anchor, i).Round(30) })
		curled[side] = eachAxis(func(i int) lanes.Narrow { return m.anchor[i].Add(curl.cross(across, i).Round(30)) })
	}
	for i := range rows {
		var points [2]lanes.Wide // with 46 fraction bits
		for side, m := range mounts {
			local := eachAxis(func(j int) lanes.Narrow { return poses[side].Load(axisPath(axisPath("Axes", j), i)) })
			points[side] = poses[side].LoadWide(axisPath("Centre", i)).Shl(14).Add(local.dot(curled[side]))
			rows[i].angular[side] = eachAxis(func(j int) lanes.Narrow {
				return m.levers[0][j].Mul(local[(j+2)%3]).Sub(m.levers[1][j].Mul(local[(j+1)%3])).Floor(30)
			})
		}
		p.storeRow(field("row", i), rows[i])
		most := step.Load("MaxJointGap")
		gap := clamp(saturated(k, points[1].Sub(points[0]).Add(k.ConstWide(1<<25)), 26), most.Neg(), most)
		p.batch.Store(axisPath("bias", i), gap.Mul(step.Load("JointRate")).Round(16))
	}
	mass := p.invert(func(i, j int) lanes.Narrow { return rows[i].coupling(k, rows[j], p.shares) })
	for i := range mass {
		for j := range i + 1 {
			p.batch.Store(field("mass", i, j), mass[i][j])
		}
	}
	return rows, mass
}

// invert returns (1 + coupling)⁻¹ by way of L·D·Lᵀ, whose pivots are at least 1: it is Σ tᵢ·tᵢᵀ/dᵢ over the rows tᵢ of L⁻¹.
func (p *pivot) invert(coupling func(i, j int) lanes.Narrow) [3]vector {
	k, one := p.k, constant(p.k, 1, couplingBits)
	inverse := func(x lanes.Narrow) lanes.Narrow { return reciprocal(k, x.Add(one).Max(one), couplingBits, massBits) }
	over := func(x, inverse lanes.Narrow) lanes.Narrow {
		return x.Mul(inverse).Floor(couplingBits + massBits - jacobianBits)
	}
	times := func(x, factor lanes.Narrow) lanes.Narrow { return x.Mul(factor).Floor(jacobianBits) }
	d0 := inverse(coupling(0, 0))
	l10, l20 := over(coupling(1, 0), d0), over(coupling(2, 0), d0)
	d1, rest := inverse(coupling(1, 1).Sub(times(coupling(1, 0), l10))), coupling(2, 1).Sub(times(coupling(1, 0), l20))
	l21 := over(rest, d1)
	d2 := inverse(coupling(2, 2).Sub(times(coupling(2, 0), l20)).Sub(times(rest, l21)))
	t10, t20, t21 := l10.Neg(), times(l10, l21).Sub(l20), l21.Neg()
	e10, m20, m21 := times(d1, t10), times(d2, t20), times(d2, t21)
	m00, m10, m11 := d0.Add(times(e10, t10)).Add(times(m20, t20)), e10.Add(times(m20, t21)), d1.Add(times(m21, t21))
	return [3]vector{{m00, m10, m20}, {m10, m11, m21}, {m20, m21, d2}}
}

func (p *pivot) load() (*bodies, []row) {
	b := p.bodies()
	p.shares = b.shares
	return b, []row{p.loadRow(field("row", 0), nil), p.loadRow(field("row", 1), nil), p.loadRow(field("row", 2), nil)}
}

func (p *pivot) solve() {
	b, rows := p.load()
	var mass [3]vector
	for i := range mass {
		mass[i] = eachAxis(func(j int) lanes.Narrow { return p.batch.Load(field("mass", max(i, j), min(i, j))) })
	}
	wanted, firmness := p.wanted(b, rows, mass, loadVector(p.batch, "bias")), p.step().Load("JointFirmness")
	p.apply(b, rows, eachAxis(func(i int) lanes.Narrow { return wanted[i].Mul(firmness).Round(30) }))
}

func (p *pivot) relax() {
	k := p.k
	b, old := p.load()
	var mounts [2]mount
	for side, name := range sides {
		mounts[side] = mount{
			loadVector(p.batch, "anchor"+name),
			[2]vector{loadVector(p.batch, field("lever"+name, 0)), loadVector(p.batch, field("lever"+name, 1))},
		}
	}
	rows, mass := p.build(mounts, p.poses(), p.step())

	// The next substep repeats this one's impulses, and must do so along the new rows.
	impulse, turned, most := loadVector(p.batch, "impulse"), make([]row, 3), k.Const(1<<29)
	for side, body := range b.records {
		for i := range turned {
			turned[i].angular[side] = eachAxis(func(j int) lanes.Narrow { return rows[i].angular[side][j].Sub(old[i].angular[side][j]) })
		}
		for j := range 3 {
			change := moment(k, turned, impulse[:], p.shares[side], side, j).RoundWrapping(jacobianBits)
			body.Store(element("Swing", j), clamp(body.Load(element("Swing", j)), most.Neg(), most).Add(clamp(change, most.Neg(), most)))
		}
	}
	p.apply(b, rows, p.wanted(b, rows, mass, vector{k.Const(0), k.Const(0), k.Const(0)}))
}

// wanted returns the impulse that would leave the points parting at −bias.
func (p *pivot) wanted(b *bodies, rows []row, mass [3]vector, bias vector) vector {
	k, velocity := p.k, b.anyMotion()
	speed := eachAxis(func(i int) lanes.Narrow {
		linear := velocity.linear[i].Add(bias[i]).Mul(constant(k, 1, jacobianBits))
		return saturated(k, rows[i].wideSpeed(k, velocity, linear), jacobianBits)
	})
	return eachAxis(func(i int) lanes.Narrow {
		return p.batch.Load(axisPath("impulse", i)).Sub(mass[i].dot(speed).Round(massBits))
	})
}

func (p *pivot) apply(b *bodies, rows []row, wanted vector) {
	most := constant(p.k, maxImpulse, 16)
	impulse := eachAxis(func(i int) lanes.Narrow { return clamp(wanted[i], most.Neg(), most) })
	p.storeVector("impulse", impulse)
	p.push(b, rows, eachAxis(func(i int) lanes.Narrow { return impulse[i].Sub(p.batch.Load(axisPath("impulse", i))) }))
}

func (p *pivot) push(b *bodies, rows []row, impulse vector) {
	b.shove(impulse)
	b.spin(rows, impulse[:], p.shares)
	b.store()
}

func (p *pivot) keep() {
	k, strain, extraBits := p.k, own[record.Strain](&p.constraint, "strains"), p.step().Load("ExtraBits")
	most, load := k.Const(int32(record.MaxCarried)>>record.FineBits).ShlBy(extraBits), k.Const(0)
	for i, part := range loadVector(p.batch, "impulse") {
		strain.StoreWide(axisPath("Linear", i), clamp(part, most.Neg(), most).Mul(k.Const(1<<16).ShrBy(extraBits)))
		load = load.Max(part.Abs())
	}
	strain.Store("Load", load.ShrBy(extraBits))
}
