package main

import (
	"fmt"
	"reflect"

	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/solver/record"
)

// Contacts follow Erin Catto's Soft Step: in each substep a soft pass pushes overlap out, the bodies move, and
// a rigid pass takes the push back out of their velocities. A contact has a normal row for each point, two rows
// of friction at the patch's centre and, with several points, a row of friction about the normal.

// Bounds on impulses, in m/s of the coarse format. With speeds below 8,000 they keep every sum within Q16.16.
const (
	maxImpulse = 4096
	maxLoad    = 3000 // times the largest friction, 10
)

func describeContacts(p *lanes.Package, points int) {
	batch := p.Batch(fmt.Sprint("contactBatch", points), fmt.Sprintf("holds the rows of contacts with up to %d points.", points))
	kernel := func(name, doc string, body func(*contact)) {
		p.Kernel(fmt.Sprint(name, points), doc, func(k *lanes.Kernel) {
			c := &contact{constraint{k: k, batch: k.Batch("batches", batch)}, points}
			c.index = k.Lanes("lanes", reflect.TypeFor[record.Lanes]())
			body(c)
		})
	}
	kernel("prepare", "builds the rows of each manifold and applies its last impulses.", (*contact).prepare)
	kernel("solve", "pushes overlap out softly.", (*contact).solve)
	kernel("relax", "updates the gaps, then solves rigidly and with friction.", (*contact).relax)
	kernel("bounce", "is relax, with touching points made to part at given speeds.", (*contact).bounce)
	kernel("keep", "writes the impulses back to the manifolds, and how near their surfaces came.", (*contact).keep)
}

type contact struct {
	constraint
	points int
}

func (c *contact) normalRows() []row {
	normal := loadVector(c.batch, "normal")
	rows := make([]row, c.points)
	for p := range rows {
		rows[p] = c.loadRow(field("point", p), &normal)
	}
	return rows
}

func (c *contact) solve() {
	b, step := c.bodies(), c.step()
	open := func(p int) lanes.Mask { return c.batch.Load(field("gap", p)).Greater(c.k.Const(0)) }
	n := c.newNormals(b, func(p int) lanes.Wide {
		return c.batch.Load(field("gap", p)).Mul(open(p).Select(step.Load("CloseRate"), step.Load("PushRate")))
	})
	for p := range c.points {
		n.set(p, n.wanted(p).Mul(open(p).Select(constant(c.k, 1, 30), step.Load("Firmness"))).Round(30))
	}
	n.apply()
	b.store()
}

func (c *contact) relax() {
	c.solveRigidly(func(_ int, gap lanes.Narrow, step loader) lanes.Wide {
		return gap.Greater(step.Load("FreeGap")).Select(step.Load("MaxGap"), gap.Max(c.k.Const(0))).Mul(step.Load("CloseRate"))
	})
}

func (c *contact) bounce() {
	rebound, zero := own[record.Rebound](&c.constraint, "rebounds"), c.k.Const(0)
	c.solveRigidly(func(p int, gap lanes.Narrow, step loader) lanes.Wide {
		speed := rebound.Load(fmt.Sprintf("Speed[%d]", p))
		// A point that was stopped has no gap, unless other impulses opened one of up to a quarter tick.
		struck := step.Load("TouchGap").Add(speed.Max(zero).Sar(2)).Greater(gap)
		open := gap.Greater(step.Load("TouchGap")).Select(gap, zero)
		return struck.Select(speed.Neg(), open).Mul(struck.Select(constant(c.k, 1, jacobianBits), step.Load("CloseRate")))
	})
}

// solveRigidly lets each point approach no faster than closing says.
func (c *contact) solveRigidly(closing func(p int, gap lanes.Narrow, step loader) lanes.Wide) {
	b, travels, step := c.bodies(), pair[record.Travel](&c.constraint, "travels"), c.step()
	travel := motionOf(func(side, i int) lanes.Narrow { return travels[side].Load(partPath(i)) })
	gaps := make([]lanes.Narrow, c.points)
	for p, r := range c.normalRows() {
		gaps[p] = limitGap(step, c.batch.Load(field("startGap", p)).Add(r.speed(c.k, travel, c.k.ConstWide(0))))
		c.batch.Store(field("gap", p), gaps[p])
	}
	pushed, zero := c.batch.Load(field("impulse", 0)), c.k.Const(0)
	for p := 1; p < c.points; p++ {
		pushed = pushed.Add(c.batch.Load(field("impulse", p)))
	}
	n := c.newNormals(b, func(p int) lanes.Wide { return closing(p, gaps[p], step) })
	if c.points == 1 {
		n.set(0, n.wanted(0))
	}
	for p := 0; p+1 < c.points; p += 2 {
		n.solvePair(p, p+1)
	}
	load := n.apply()
	// A contact that pushed, in the soft pass or in this one, has met, even if the other body gave way and left a gap.
	c.batch.Store("nearest", pushed.Max(load).Greater(zero).Select(zero, least(gaps)).Min(c.batch.Load("nearest")))
	c.solveFriction(b, load)
	b.store()
}

func limitGap(step loader, gap lanes.Narrow) lanes.Narrow {
	return clamp(gap, step.Load("MinGap"), step.Load("MaxGap"))
}

// solveFriction keeps the drag within a disc. Both of its rows share one mass, for only then does a
// sliding contact's drag settle exactly against the slide.
func (c *contact) solveFriction(b *bodies, load lanes.Narrow) {
	k, velocity, noBias := c.k, b.motion(), c.k.ConstWide(0)
	limit := load.Min(constant(k, maxLoad, 16)).Mul(c.batch.Load("friction")).Round(16).Min(constant(k, maxImpulse, 16))
	var rows []row
	var drag [2]lanes.Narrow
	for t := range drag {
		tangent := loadVector(c.batch, field("tangent", t))
		rows = append(rows, c.loadRow(field("slide", t), &tangent))
		excess := rows[t].speed(k, velocity, noBias).Mul(c.batch.Load("slideMass")).Round(jacobianBits)
		drag[t] = clamp(c.batch.Load(field("drag", t)).Sub(excess), k.Const(1-1<<30), k.Const(1<<30-1))
	}
	drag[0], drag[1] = withinDisc(k, drag[0], drag[1], limit)
	var changes []lanes.Narrow
	for t := range drag {
		changes = append(changes, drag[t].Sub(c.batch.Load(field("drag", t))))
		c.batch.Store(field("drag", t), drag[t])
	}
	if c.points > 1 {
		r, old := c.loadRow("turn", nil), c.batch.Load("twist")
		excess := r.speed(k, velocity, noBias).Mul(c.batch.Load("turnMass"))
		for t := range drag {
			excess = excess.Add(changes[t].Mul(c.batch.Load(field("turnCoupling", t))))
		}
		twist := clamp(old.Sub(excess.Round(jacobianBits)), limit.Neg(), limit)
		c.batch.Store("twist", twist)
		rows, changes = append(rows, r), append(changes, twist.Sub(old))
	}
	b.push(rows, changes)
}

func (c *contact) keep() {
	manifold, outcome := own[record.Manifold](&c.constraint, "manifolds"), own[record.Outcome](&c.constraint, "outcomes")
	manifold.Prefetch()
	k, extraBits := c.k, c.step().Load("ExtraBits")
	missingBits := k.Const(record.FineBits).Sub(extraBits)
	coarse := func(x lanes.Narrow) lanes.Narrow { return x.Mul(k.Const(1 << 30).ShrBy(extraBits)).Floor(30) }
	carried := func(name string) lanes.Narrow {
		most := k.Const(int32(record.MaxCarried)).ShrBy(missingBits)
		return clamp(c.batch.Load(name), most.Neg(), most).ShlBy(missingBits)
	}
	gaps, load := make([]lanes.Narrow, c.points), k.Const(0)
	for p := range c.points {
		gaps[p], load = c.batch.Load(field("gap", p)), load.Max(c.batch.Load(field("impulse", p)))
		manifold.Store(fmt.Sprintf("Points[%d].Impulse", p), carried(field("impulse", p)))
	}
	outcome.Store("Nearest", coarse(c.batch.Load("nearest")))
	outcome.Store("Gap", coarse(least(gaps)))
	outcome.Store("Load", coarse(load))
	for axis := range 3 {
		sum := k.ConstWide(0)
		for t := range 2 {
			sum = sum.Add(c.batch.Load(axisPath(field("tangent", t), axis)).Mul(carried(field("drag", t))))
		}
		manifold.Store(axisPath("Drag", axis), sum.Round(jacobianBits))
	}
	if c.points > 1 {
		manifold.Store("Twist", carried("twist"))
	}
}
