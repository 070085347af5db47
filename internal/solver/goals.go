package solver

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/internal/solver/record"
)

// The rows that joints are assembled from. They differ only in their goals, so one kernel solves them all.

const (
	far      = 4096 * fixed.WideOne // a distance or angle beyond any limit
	mostRaw  = 1 << 28              // bounds a row's impulses and speeds, in either format
	hardRaw  = mostRaw / 4          // bounds those that pass to the next substep's rows, and the push of a soft row
	notDrive = -1
)

// hold keeps a freedom at zero, from which it is astray.
func (b *builder) hold(f freedom, astray fixed.Wide) {
	r, row := b.add(notDrive, f)
	b.errors[b.held] = r.scaled(astray + b.drift)
	b.aim(row, b.errors[b.held])
	b.held++
}

// servo is hold with a bounded force.
func (b *builder) servo(drive int, f freedom, astray, force fixed.Wide) {
	r, row := b.add(drive, f)
	b.aim(row, r.scaled(astray+b.drift))
	b.bound(r, row, force)
}

func (b *builder) aim(row *record.Row, astray fixed.Wide) {
	speed := -b.closing(astray)
	row.Push, row.Relax = record.Goal{Low: speed, High: speed, Firmness: b.step.JointFirmness}, record.Goal{Firmness: fixed.UnitOne}
}

// closing returns the speed at which a soft row closes an error.
func (b *builder) closing(astray fixed.Wide) fixed.Q {
	return b.raw(product(within(astray, fixed.Wide(b.step.MaxJointGap)<<12), b.jointRate))
}

func (b *builder) bound(r *rowFacts, row *record.Row, force fixed.Wide) {
	row.Most = b.raw(b.impulseOf(b.link, force).Mul(r.length))
}

// motor drives a freedom at a speed, with the link's MotorForce at most, and returns its row's number.
func (b *builder) motor(drive int, f freedom, speed fixed.Q) int {
	r, row := b.add(drive, f)
	target := b.raw(r.scaled(speed.Wide()))
	row.Push = record.Goal{Low: target, High: target, Firmness: fixed.UnitOne}
	row.Relax = row.Push
	b.bound(r, row, b.link.MotorForce)
	return b.count - 1
}

// limit keeps a freedom between two stops, given how far it is above the lower and below the upper.
// It may come to a stop within a substep, and is pushed softly back from beyond one.
func (b *builder) limit(drive int, f freedom, above, below fixed.Wide) *record.Row {
	r, row := b.add(drive, f)
	above, below = r.scaled(above+b.drift), r.scaled(below-b.drift)
	reach := func(gap fixed.Wide) fixed.Q { return b.raw(max(min(gap, far), 0) * fixed.Wide(b.substepRate)) }
	row.Relax = record.Goal{Low: -reach(above), High: reach(below), Firmness: fixed.UnitOne}
	row.Push = row.Relax
	if above <= 0 {
		row.Push.Low, row.Push.Firmness = -b.closing(above), b.step.JointFirmness
		row.Push.High = max(row.Push.High, row.Push.Low)
	} else if below <= 0 {
		row.Push.High, row.Push.Firmness = b.closing(below), b.step.JointFirmness
		row.Push.Low = min(row.Push.Low, row.Push.High)
	}
	return row
}

// yield keeps a motor's goal within what a limit allows, so that however strong it is the two never fight.
func (b *builder) yield(motor int, limit *record.Row) {
	if motor >= 0 {
		row := b.row(motor)
		for _, goals := range [2][2]*record.Goal{{&row.Push, &limit.Push}, {&row.Relax, &limit.Relax}} {
			own, allowed := goals[0], goals[1]
			own.Low = max(min(own.Low, allowed.High), allowed.Low)
			own.High = own.Low
		}
	}
}

// spring pulls a freedom back to zero. With x = ω·h, its impulse is −x²·(stretch/h + α·u) − 2ζx·u for the new speed u.
// α = min(x, 1) leaves a slow spring symplectic, so that it keeps its energy, and makes a stiff one implicit and stable.
func (b *builder) spring(drive int, f freedom, stretch fixed.Wide) {
	r, row := b.add(drive, f)
	rate := fixed.Wide(b.substepRate)
	x := product(2*fixed.WidePi, b.link.Hertz.Wide()) / rate
	drag := product(x, 2*b.link.DampingRatio.Wide()+product(min(x, fixed.WideOne), x))
	give := fixed.WideOne.Div(fixed.WideOne + drag)
	preload := -b.raw(within(r.scaled(stretch+b.drift), far).Mul(product(x*rate, product(x, give))))
	// Relaxing ends the substep that the last rows began, so it takes their stretch.
	row.Relax, row.Push = row.Push, record.Goal{Firmness: fixed.Unit((fixed.WideOne - give) >> 2), Preload: preload}
}

// raw converts a speed or impulse to the format in use.
func (b *builder) raw(x fixed.Wide) fixed.Q {
	shift := uint(16 - b.step.ExtraBits)
	return fixed.Q(fixed.Shift(int64(within(x, mostRaw<<(shift&63))), shift))
}
