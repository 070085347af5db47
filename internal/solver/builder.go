package solver

import (
	"math/bits"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver/record"
)

// builder makes one joint's rows. An anchor may lie thousands of radii of gyration from its body's centre, and then
// the plain rows Jᵢ are so nearly parallel that solving them in turn would never converge. So each is made orthogonal
// to the held rows before it, and of length 1, in the metric of kinetic energy (Gram and Schmidt):
//
//	Jᵢ = Σⱼ Lᵢⱼ·Eⱼ + lengthᵢ·Eᵢ    for the held rows j < i
//
// One pass over the E then solves a lone joint exactly, and a motor or spring feels the mass that it really moves.
type builder struct {
	*Solver
	*assembly
	Stance
	step *record.Step

	weighted [2][3]geom.WideVec3 // each body's principal axes, times its weight over its radii of gyration
	units    [maxRows]jacobian   // the E, with 30 fraction bits
	errors   [maxHeld]fixed.Wide // along the held E
	drift    fixed.Wide          // what closing those errors would add to the last row's coordinate
}

// jacobian is a row's direction, then its angular parts on A and on B, each times the body's weight.
type jacobian [9]int64

// build makes an assembly's rows for the present poses, with the impulses of its strain.
func (s *Solver) build(a *assembly, step *record.Step) {
	b, first, second := &s.joints.builder, a.bodies[0], a.bodies[1]
	b.Solver, b.assembly, b.step, a.count, a.held = s, a, step, 0, 0
	b.Place(a.link, [2]*record.Pose{&s.poses[first], &s.poses[second]}, [2]geom.Quat{s.Rotation(first), s.Rotation(second)})
	for side, index := range a.bodies {
		axes := &s.poses[index].Axes
		for i, axis := range [3]geom.Dir{axes.X, axes.Y, axes.Z} {
			scale := fixed.Wide(int64(s.frames[index].InverseGyration[i]) * a.weights[side] >> (record.GyrationBits - 2))
			if side == 0 {
				scale = -scale
			}
			v := wide(axis)
			b.weighted[side][i] = geom.WideVec3{X: product(v.X, scale), Y: product(v.Y, scale), Z: product(v.Z, scale)}
		}
	}
	b.assemble()
	b.storeJacobians()
	b.carry()
}

// add appends the row of a freedom, with no bound on its impulse.
func (b *builder) add(drive int, f freedom) (*rowFacts, *record.Row) {
	r, row, e := &b.facts[b.count], b.row(b.count), &b.units[b.count]
	r.freedom, r.drive, row.Most = f, drive, mostRaw
	b.count++
	b.plainRow(e, f)

	// Scaled to 30 bits, the row's products fit in 64.
	var size int64
	for _, part := range e {
		size |= part ^ part>>63
	}
	down := uint(max(bits.Len64(uint64(size))-30, 0))
	for i := range e {
		e[i] >>= down & 63
	}
	b.drift = 0
	for j := range b.held {
		held := &b.units[j]
		c := e.dot(held) >> 30
		if r.lower[j] = fixed.Wide(c << (down & 63)); c != 0 {
			for i := range e {
				e[i] -= c * held[i] >> 30
			}
			b.drift -= product(r.lower[j], b.errors[j])
		}
	}
	square := uint64(e.dot(e))
	if square>>(40-min(2*down, 24)) == 0 { // the held rows leave it nothing to move
		*e, r.length, r.inverse = jacobian{}, 0, 0
		return r, row
	}
	m, n := fixed.InverseRoot(square)
	for i := range e {
		e[i] = e[i] * m >> ((n - 30) & 63)
	}
	r.length, r.inverse = fixed.Wide(fixed.MulShift(int64(square>>1), m, n-1)<<(down&63)), fixed.Wide(uint64(m)<<32>>((n+down-32)&63))
	return r, row
}

// dot is below 2⁶³ for vectors that are no longer than √8·2³⁰, and as bits it is right up to 3·2³⁰.
func (e *jacobian) dot(f *jacobian) int64 {
	return e[0]*f[0] + e[1]*f[1] + e[2]*f[2] + e[3]*f[3] + e[4]*f[4] + e[5]*f[5] + e[6]*f[6] + e[7]*f[7] + e[8]*f[8]
}

// plainRow sets e to a freedom's Jacobian, with 32 fraction bits.
func (b *builder) plainRow(e *jacobian, f freedom) {
	line := wide(f.line)
	e[0], e[1], e[2] = 0, 0, 0
	if !f.turns {
		e[0], e[1], e[2] = int64(line.X), int64(line.Y), int64(line.Z)
	}
	for side := range b.weighted {
		moment, axes := line, &b.weighted[side]
		if !f.turns {
			moment = cross(b.Arms[side], line)
		}
		e[3+3*side], e[4+3*side], e[5+3*side] = int64(dot(moment, axes[0])), int64(dot(moment, axes[1])), int64(dot(moment, axes[2]))
	}
}

// storeJacobians takes the weights back out of the rows, and puts them in the kernels' format.
func (b *builder) storeJacobians() {
	for side, unweight := range b.unweights {
		var size int64
		for i := range b.count {
			for _, part := range b.units[i][3+3*side:][:3] {
				size |= part ^ part>>63
			}
		}
		shift := uint(max(bits.Len64(uint64(size*unweight>>21))-29, 0))
		for i := range b.count {
			e := b.units[i][3+3*side:][:3]
			part := func(x int64) fixed.Q { return fixed.Q(x * unweight >> ((21 + shift) & 63)) }
			b.row(i).Angular[side] = geom.Vec3{X: part(e[0]), Y: part(e[1]), Z: part(e[2])}
			b.blocks[i/record.BlockRows].Shifts[side] = int32(shift)
		}
	}
	for i := range b.count {
		e := &b.units[i]
		b.row(i).Direction = geom.Vec3{X: fixed.Q(e[0] >> 6), Y: fixed.Q(e[1] >> 6), Z: fixed.Q(e[2] >> 6)}
	}
}

// carry gives the rows the strain's impulses, which lie along the plain rows: λ = Lᵀμ.
func (b *builder) carry() {
	var impulses [maxRows]fixed.Wide
	for i := range b.count {
		r := &b.facts[i]
		var plain fixed.Wide
		switch {
		case r.drive != notDrive:
			plain = b.strain.Drives[r.drive]
		case r.turns:
			plain = along(b.strain.Angular, r.line)
		default:
			plain = along(b.strain.Linear, r.line)
		}
		if plain != 0 {
			impulses[i] = product(plain, r.length)
			for j := range min(i, b.held) {
				impulses[j] += product(plain, r.lower[j])
			}
		}
	}
	for i := range b.count {
		row := b.row(i)
		most := min(row.Most, hardRaw)
		row.Impulse = max(min(b.raw(impulses[i]), most), -most)
	}
}
