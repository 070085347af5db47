// Package fixed is carom's arithmetic: fixed-point numbers, their functions and decimal text, and a
// random generator. It computes with integers alone, so every machine gets the same bits.
//
// Results round to nearest, ties away from zero, and saturate, alike for both signs. Products,
// quotients and [Sqrt] are correctly rounded; the other functions of a [Q] are within 0.51 raw units.
package fixed

// Q is a Q16.16 number: its integer value counts 65536ths. Add, subtract and compare with the
// operators, as with time.Duration; multiply and divide two of them with [Q.Mul] and [Q.Div].
type Q int32

// Values of Q. The range is symmetric, so negating never overflows.
const (
	One  Q = 1 << 16
	Half Q = 1 << 15
	Max  Q = 1<<31 - 1
	Min  Q = -Max
)

// Wide is a Q32.32 number, for masses, forces and impulses.
type Wide int64

// Values of Wide.
const (
	WideOne Wide = 1 << 32
	WideMax Wide = 1<<63 - 1
)

// Unit is a Q2.30 number, for the parts of directions and rotations and for fractions of a whole.
type Unit int32

// UnitOne is 1 as a Unit.
const UnitOne Unit = 1 << 30

// Saturate returns the Q whose raw value is nearest to raw.
func Saturate(raw int64) Q { return Q(max(min(raw, int64(Max)), int64(Min))) }

// Int returns n as a Q, saturated.
func Int(n int) Q { return Saturate(int64(max(min(n, 1<<15), -1<<15)) << 16) }

// Ratio returns num/den, correctly rounded and saturated.
func Ratio(num, den int64) Q { return Saturate(MulDiv(num, int64(One), den)) }

// Mul returns a·b, correctly rounded and saturated.
func (a Q) Mul(b Q) Q { return Saturate(Shift(int64(a)*int64(b), 16)) }

// Div returns a/b, correctly rounded and saturated. Dividing by zero saturates; 0/0 is 0.
func (a Q) Div(b Q) Q { return Saturate(Quo(int64(a)<<16, int64(b))) }

// Scale returns a·u, correctly rounded and saturated.
func (a Q) Scale(u Unit) Q { return Saturate(Shift(int64(a)*int64(u), 30)) }

// Abs returns the magnitude of a.
func (a Q) Abs() Q { return Saturate(max(int64(a), -int64(a))) }

// Floor returns the greatest integer that is at most a.
func (a Q) Floor() int { return int(a >> 16) }

// Ceil returns the least integer that is at least a.
func (a Q) Ceil() int { return int((int64(a) + int64(One) - 1) >> 16) }

// Round returns the nearest integer, ties away from zero.
func (a Q) Round() int { return int(Shift(int64(a), 16)) }

// Trunc returns a without its fraction.
func (a Q) Trunc() int { return int(a / One) }

// Lerp returns a + (b − a)·t, correctly rounded and saturated. t may lie outside 0 to 1.
func Lerp(a, b, t Q) Q {
	// Beyond 2⁵⁰ the result saturates whatever a is.
	step := max(min((int64(b)-int64(a))*int64(t), 1<<50), -1<<50)
	return Saturate(Shift(int64(a)<<16+step, 16))
}

// Wide returns a exactly.
func (a Q) Wide() Wide { return Wide(a) << 16 }

// Float64 returns a exactly, for display.
func (a Q) Float64() float64 { return float64(a) / float64(One) }

// Q returns a rounded and saturated.
func (a Wide) Q() Q { return Saturate(Shift(max(min(int64(a), 1<<48), -1<<48), 16)) }

// Mul returns a·b, correctly rounded and saturated.
func (a Wide) Mul(b Wide) Wide { return Wide(MulShift(int64(a), int64(b), 32)) }

// Div returns a/b, correctly rounded and saturated. Dividing by zero saturates; 0/0 is 0.
func (a Wide) Div(b Wide) Wide { return Wide(MulDiv(int64(a), int64(WideOne), int64(b))) }

// Float64 returns the nearest float64, for display.
func (a Wide) Float64() float64 { return float64(a) / float64(WideOne) }

// Q returns a rounded.
func (a Unit) Q() Q { return Q(Shift(int64(a), 14)) }

// Float64 returns a exactly, for display.
func (a Unit) Float64() float64 { return float64(a) / float64(UnitOne) }
