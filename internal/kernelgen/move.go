package main

import (
	"reflect"

	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/solver/record"
)

// These kernels take jointed bodies through a substep, each named by BodyA. They turn a body by up to
// half a radian about each axis, so the solver gives them those that begin the tick well below that.

func describeMoves(p *lanes.Package) {
	p.Kernel("moveBodies", "updates the poses of bodies whose moments are equal.", func(k *lanes.Kernel) { move(k, false) })
	p.Kernel("tumbleBodies", "is moveBodies with Euler's equations.", func(k *lanes.Kernel) { move(k, true) })
}

func move(k *lanes.Kernel, tumbles bool) {
	index := k.Lanes("lanes", reflect.TypeFor[record.Lanes]())
	velocity := k.Records("velocities", reflect.TypeFor[record.Velocity]()).At(index, "BodyA")
	rotor := k.Records("rotors", reflect.TypeFor[record.Rotor]()).At(index, "BodyA")
	pose := k.Records("poses", reflect.TypeFor[record.Pose]()).At(index, "BodyA")
	step := k.Uniforms("step", reflect.TypeFor[record.Step]())
	speed := func(i int) lanes.Narrow { return velocity.LoadWide(partPath(i)).Floor(record.VelocityBits - 16) }
	rounded := func(x lanes.Wide, n int) lanes.Narrow { return saturated(k, x.Add(k.ConstWide(1<<(n-1))), n) }
	for i := range 3 {
		shift := speed(i).Mul(step.Load("Duration")) // with 50 fraction bits
		whole, rest := shift.Floor(30).Mul(k.Const(1<<12)), shift.FloorWrapping(18).And(k.Const(1<<12-1)).Widen()
		pose.StoreWide(axisPath("Centre", i), pose.LoadWide(axisPath("Centre", i)).Add(whole).Add(rest))
	}
	turn := eachAxis(func(i int) lanes.Narrow {
		spin := rounded(speed(3+i).Mul(rotor.Load(element("InverseGyration", i))), record.GyrationBits)
		return rounded(spin.Mul(step.Load("Duration")), 20)
	})
	for i, part := range turn {
		most := constant(k, 0.21, 30)
		pose.Store(axisPath("Curl", i), clamp(part, most.Neg(), most).Mul(k.Const(record.CurlScale)).Round(14))
	}
	if tumbles {
		turn = tumble(k, turn, rotor, velocity)
	}
	v, w := turned(k, loadVector(rotor, "Rotation"), rotor.Load("Rotation.W"), turn)
	rotor.Store("Rotation.W", w)
	for i := range 3 {
		rotor.Store(axisPath("Rotation", i), v[i])
		j, l, axis := (i+1)%3, (i+2)%3, axisPath("Axes", i)
		pose.Store(axisPath(axis, i), w.Mul(w).Add(v[i].Mul(v[i])).Sub(v[j].Mul(v[j])).Sub(v[l].Mul(v[l])).Round(30))
		pose.Store(axisPath(axis, j), v[i].Mul(v[j]).Add(w.Mul(v[l])).Round(29))
		pose.Store(axisPath(axis, l), v[i].Mul(v[l]).Sub(w.Mul(v[j])).Round(29))
	}
}

func unitProduct(a, b lanes.Narrow) lanes.Narrow { return a.Mul(b).Round(30) }

// tumble changes a body's spin by the implicit midpoint rule, and returns its turn at the midpoint.
// The change is no impulse, so Swing takes it back out of what the next substep repeats.
func tumble(k *lanes.Kernel, turn vector, rotor, velocity *lanes.Record) vector {
	middle, change := turn, vector{}
	for range 4 {
		change = eachAxis(func(i int) lanes.Narrow {
			return unitProduct(unitProduct(middle[(i+1)%3], middle[(i+2)%3]), rotor.Load(element("Couplings", i)))
		})
		middle = eachAxis(func(i int) lanes.Narrow { return turn[i].Add(change[i].Sar(1)) })
	}
	for i, part := range change {
		gain := unitProduct(part, rotor.Load(element("SpinPerTurn", i)))
		velocity.StoreWide(partPath(3+i), velocity.LoadWide(partPath(3+i)).Add(gain.Mul(k.Const(1<<30))))
		velocity.Store(element("Swing", i), gain.Neg())
	}
	return middle
}

// turned returns the quaternion (v, w) times the exponential of a turn, brought back towards length 1 by a step of Newton's.
func turned(k *lanes.Kernel, v vector, w lanes.Narrow, turn vector) (vector, lanes.Narrow) {
	square := turn.dot(turn).Round(32) // of the half angle
	series := func(terms ...float64) lanes.Narrow {
		sum := constant(k, terms[0], 30)
		for _, term := range terms[1:] {
			sum = constant(k, term, 30).Sub(unitProduct(sum, square))
		}
		return sum
	}
	halfSinc, cos := series(0.5/5040, 0.5/120, 0.5/6, 0.5), series(1.0/720, 1.0/24, 0.5, 1)
	u := eachAxis(func(i int) lanes.Narrow { return unitProduct(turn[i], halfSinc) })
	parts, scalar := eachAxis(func(i int) lanes.Narrow {
		return w.Mul(u[i]).Add(cos.Mul(v[i])).Add(v.cross(u, i)).Round(30)
	}), w.Mul(cos).Sub(v.dot(u)).Round(30)
	scale := k.ConstWide(3 << 60).Sub(parts.dot(parts)).Sub(scalar.Mul(scalar)).Round(31)
	return eachAxis(func(i int) lanes.Narrow { return unitProduct(parts[i], scale) }), unitProduct(scalar, scale)
}
