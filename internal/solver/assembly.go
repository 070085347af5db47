package solver

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

const (
	maxHeld   = 6
	maxBlocks = 4
	maxRows   = maxBlocks * record.BlockRows

	// MaxStrain bounds each part of a Strain's impulses.
	MaxStrain = fixed.WideOne << 20
)

// assembly is a joint that is not a pivot, during a tick.
type assembly struct {
	link   *record.Link
	strain *record.Strain
	index  uint32 // of those two
	blocks *[maxBlocks]record.Block
	bodies [2]uint32

	weights   [2]int64 // the roots of the shares, with 30 fraction bits; never zero, so that a kinematic body's spin counts
	unweights [2]int64 // their inverses, with 15

	count, held int // of rows; the held ones come first
	facts       [maxRows]rowFacts
}

// rowFacts ties a row of a block to the freedom that it came from: see builder.
type rowFacts struct {
	freedom
	drive           int
	lower           [maxHeld]fixed.Wide
	length, inverse fixed.Wide
}

// scaled converts a distance or speed along the freedom to one along the row.
func (r *rowFacts) scaled(x fixed.Wide) fixed.Wide { return product(within(x, far), r.inverse) }

func (a *assembly) row(i int) *record.Row {
	return &a.blocks[i/record.BlockRows].Rows[i%record.BlockRows]
}

func (a *assembly) broken() bool { return a.strain.Flags&record.Broken != 0 }

// begin builds an assembly's first rows, and warm starts its bodies.
func (s *Solver) begin(a *assembly, step *record.Step) {
	for side, share := range a.link.Shares {
		a.weights[side] = int64(fixed.Root(uint64(max(share, 1)) << 30))
		a.unweights[side] = fixed.Quo(1<<45, a.weights[side])
	}
	for i := range a.blocks {
		a.blocks[i].Shares = a.link.Shares
	}
	s.build(a, step)
	for side, push := range a.pushes() {
		addParts(&s.velocities[a.bodies[side]].Parts, &push, fixed.WideOne)
	}
}

// rebuild turns an assembly's rows. The next substep repeats this one's impulses, and must do so along the new rows.
func (s *Solver) rebuild(a *assembly, step *record.Step) {
	if a.broken() {
		return
	}
	old := a.pushes()
	a.gather(step)
	s.build(a, step)
	for side, push := range a.pushes() {
		unpushed := &s.bodies[a.bodies[side]].unpushed
		for part := range push {
			unpushed[part] += old[side][part] - push[part]
		}
	}
}

func addParts(to, parts *[6]int64, times fixed.Wide) {
	for i, part := range parts {
		to[i] += int64(product(fixed.Wide(part), times))
	}
}

// pushes returns what the rows' impulses add to each body's Velocity.
func (a *assembly) pushes() (pushes [2][6]int64) {
	var sum jacobian
	for i := range a.count {
		row := a.row(i)
		impulse := int64(row.Impulse)
		for n, v := range [3]*geom.Vec3{&row.Direction, &row.Angular[0], &row.Angular[1]} {
			sum[3*n] += int64(v.X) * impulse
			sum[3*n+1] += int64(v.Y) * impulse
			sum[3*n+2] += int64(v.Z) * impulse
		}
	}
	for side, share := range a.link.Shares {
		linear, angular := fixed.Wide(share)<<8, fixed.Wide(share)<<(8+a.blocks[0].Shifts[side]&31)
		if side == 0 {
			linear = -linear
		}
		for i := range 3 {
			pushes[side][i] = int64(product(fixed.Wide(sum[i]), linear))
			pushes[side][3+i] = int64(product(fixed.Wide(sum[3+3*side+i]), angular))
		}
	}
	return pushes
}

// gather puts the rows' impulses in the strain, along the plain rows: it solves Lᵀμ = λ.
func (a *assembly) gather(step *record.Step) {
	var taken [maxHeld]fixed.Wide
	var linear, angular geom.WideVec3
	for i := a.count - 1; i >= 0; i-- {
		r, impulse := &a.facts[i], fixed.Wide(a.row(i).Impulse)<<((16-step.ExtraBits)&31)
		if i < a.held {
			impulse -= taken[i]
		}
		plain := within(product(impulse, r.inverse), MaxStrain/maxRows)
		for j := range min(i, a.held) {
			taken[j] += product(plain, r.lower[j])
		}
		if r.drive != notDrive {
			a.strain.Drives[r.drive] = plain
		}
		line, sum := wide(r.line), &linear
		if r.turns {
			sum = &angular
		}
		*sum = sum.Add(geom.WideVec3{X: product(plain, line.X), Y: product(plain, line.Y), Z: product(plain, line.Z)})
	}
	a.strain.Linear, a.strain.Angular = linear, angular
}

// breakIfOverloaded ends a joint that bore too much in this substep, and gives its bodies back what it could not bear.
func (s *Solver) breakIfOverloaded(a *assembly, step *record.Step) {
	if a.broken() {
		return
	}
	a.gather(step)
	borne := fixed.WideOne
	for i, impulse := range [2]geom.WideVec3{a.strain.Linear, a.strain.Angular} {
		if strength := [2]fixed.Wide{a.link.BreakForce, a.link.BreakTorque}[i]; strength != 0 {
			if load := s.Force(a.link, along(impulse, impulse.Dir())); load > strength {
				borne = min(borne, strength.Div(load))
				a.strain.Flags = record.Broken
			}
		}
	}
	if !a.broken() {
		return
	}
	for side, push := range a.pushes() {
		v := &s.velocities[a.bodies[side]].Parts
		addParts(v, &push, borne-fixed.WideOne)
		addParts(&s.bodies[a.bodies[side]].unpushed, &push, borne)
		limit(v)
	}
	*a.blocks = [maxBlocks]record.Block{}
}

func (a *assembly) keep(step *record.Step) {
	if a.broken() {
		return
	}
	a.gather(step)
	a.strain.Load, a.strain.Flags = 0, 0
	for i := range a.count {
		row := a.row(i)
		a.strain.Load = max(a.strain.Load, row.Impulse.Abs()>>step.ExtraBits)
		// A motor that has reached a limit is left a goal that rounding alone explains.
		if a.facts[i].drive == motorDrive && row.Relax.Low != 0 && a.link.MotorSpeed != 0 &&
			2*product(fixed.Wide(row.Relax.Low.Abs())<<((16-step.ExtraBits)&31), a.facts[i].length) > a.link.MotorSpeed.Abs().Wide() {
			a.strain.Flags = record.Driving
		}
	}
}
