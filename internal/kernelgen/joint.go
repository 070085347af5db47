package main

import (
	"fmt"
	"reflect"

	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/solver/record"
)

// Joints take the same two passes as contacts, but their rows turn with the bodies in every substep.
// Any joint can be solved as blocks of rows that the solver builds; a plain ball joint has kernels of its own, in pivot.go.

func describeBlocks(p *lanes.Package) {
	for _, pass := range [][2]string{{"Push", "solveBlocks"}, {"Relax", "relaxBlocks"}} {
		p.Kernel(pass[1], fmt.Sprintf("solves each block's rows in turn, for their %s goals.", pass[0]), func(k *lanes.Kernel) {
			solveBlock(&constraint{k: k, index: k.Lanes("lanes", reflect.TypeFor[record.Lanes]())}, pass[0])
		})
	}
}

func element(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

func solveBlock(c *constraint, goal string) {
	k, block := c.k, own[record.Block](c, "blocks")
	var shares, shifts, turnShares [2]lanes.Narrow
	for side := range sides {
		shares[side], shifts[side] = block.Load(element("Shares", side)), block.Load(element("Shifts", side))
		turnShares[side] = shares[side].ShlBy(shifts[side])
	}
	b := loadBodies(k, pair[record.Velocity](c, "velocities"), shares)
	for i := range record.BlockRows {
		path := element("Rows", i) + "."
		load := func(name string) lanes.Narrow { return block.Load(path + name) }
		direction, velocity := loadVector(block, path+"Direction"), b.anyMotion()
		r := row{direction: &direction}
		for side, spin := range velocity.angular {
			most := k.Const(1 << 29).ShrBy(shifts[side])
			velocity.angular[side] = eachAxis(func(i int) lanes.Narrow { return clamp(spin[i], most.Neg(), most).ShlBy(shifts[side]) })
			r.angular[side] = loadVector(block, path+element("Angular", side))
		}
		free := saturated(k, r.wideSpeed(k, velocity, k.ConstWide(0)), jacobianBits).Sub(load("Impulse"))
		wanted := clamp(free, load(goal+".Low"), load(goal+".High")).Sub(free)
		impulse := clamp(wanted.Mul(load(goal+".Firmness")).Round(30).Add(load(goal+".Preload")), load("Most").Neg(), load("Most"))
		block.Store(path+"Impulse", impulse)
		change := impulse.Sub(load("Impulse"))
		b.shove(eachAxis(func(i int) lanes.Narrow { return direction[i].Mul(change).Round(jacobianBits) }))
		b.spin([]row{r}, []lanes.Narrow{change}, turnShares)
	}
	b.store()
}

// anyMotion is motion for velocities of any size. Motors and joints that contradict each other can drive them far past
// the speed limit within a pass; they then read as nonsense, the same on every back end, until the solver limits them.
func (b *bodies) anyMotion() motion {
	return motionOf(func(side, i int) lanes.Narrow {
		part := b.parts[side][i].FloorWrapping(record.VelocityBits - 16)
		if i >= 3 { // only multiplied
			return part
		}
		return clamp(part, b.k.Const(-1<<29), b.k.Const(1<<29))
	})
}

// moment returns the change in a body's scaled spin from impulses along rows, with jacobianBits more fraction bits.
// The share comes first, because the Jacobian of a joint's heavier body times an impulse may not fit.
func moment(k *lanes.Kernel, rows []row, impulses []lanes.Narrow, share lanes.Narrow, side, axis int) lanes.Wide {
	sum := k.ConstWide(0)
	for i, r := range rows {
		sum = sum.Add(r.angular[side][axis].Mul(impulses[i].Mul(share).Round(30)))
	}
	return sum
}

// spin applies the angular part of an impulse along each of a joint's rows.
func (b *bodies) spin(rows []row, impulses []lanes.Narrow, shares [2]lanes.Narrow) {
	for side, share := range shares {
		for axis := range 3 {
			b.parts[side][3+axis] = b.parts[side][3+axis].Add(moment(b.k, rows, impulses, share, side, axis).Shl(30 - jacobianBits))
		}
	}
}

// saturated returns x/2ⁿ, rounded down and limited to ±2²⁹.
func saturated(k *lanes.Kernel, x lanes.Wide, n int) lanes.Narrow {
	high, edge := x.Floor(32), int32(1)<<(29-32+n)
	limited := clamp(high, k.Const(-edge), k.Const(edge))
	return limited.Abs().Greater(k.Const(edge-1)).Select(limited.Shl(32-n), x.FloorWrapping(n))
}
