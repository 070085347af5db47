// Package record holds the plain records that the solver's generated kernels read and write.
// The generator takes their layout from here, so a change needs `go generate`.
package record

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// Width is the number of contacts in a batch, on every back end.
const Width = 8

// Fraction bits of the formats that kernels and their callers share.
const (
	VelocityBits = 46 // a share (30) times an impulse (16), summed without rounding
	GyrationBits = 21
	RateBits     = 24
	FineBits     = 4 // that the fine format has beyond Q16.16
)

// MaxCarried bounds the impulses that pass to the next tick, when the load that balanced them may be gone.
const MaxCarried = 1024 * fixed.One << FineBits / 2

// Lanes names the records of one batch. No two lanes share a body that impulses can move.
// Unused lanes name record 0 of each kind: an empty manifold and the static world.
type Lanes struct {
	Manifold, BodyA, BodyB [Width]uint32
	Count                  uint32
}

// Manifold is a contact patch between two bodies, with the impulses that held it in the last substep.
// Impulses are in m/s, in the fine format: each is divided by the pair's reduced mass.
type Manifold struct {
	Normal           geom.Dir // from A to B
	Count            int32
	ShareA, ShareB   fixed.Unit // the reduced mass over each body's own; they sum to 1
	RadiusA, RadiusB fixed.Q    // from the anchors out to the surfaces
	Friction         fixed.Q
	Restitution      fixed.Q
	Twist            fixed.Q // friction about the normal, as an impulse at the patch's rim
	Drag             geom.Vec3
	Points           [4]Point // those past Count repeat the first one's anchors, with no impulse
}

// ForgetImpulses leaves nothing to warm start from.
func (m *Manifold) ForgetImpulses() {
	m.Twist, m.Drag = 0, geom.Vec3{}
	for p := range m.Points {
		m.Points[p].Impulse = 0
	}
}

// Point is one corner of a Manifold. Anchors are in the bodies' principal frames, or in the world's for a static body.
type Point struct {
	AnchorA, AnchorB geom.Vec3
	Impulse          fixed.Q
}

// Rebound gives the speed at which each point of the Manifold with the same index must part.
type Rebound struct{ Speed [4]fixed.Q }

// Outcome gives the least gap of the Manifold with the same index, over all substeps and after the last,
// and its largest impulse, all in the coarse format.
type Outcome struct{ Nearest, Gap, Load, _ fixed.Q }

// Frame is a body's principal frame at the start of the tick.
type Frame struct {
	Centre geom.WideVec3
	Axes   geom.Basis
	// Lever arms are taken in these axes, which follow the true ones in small steps. Contacts are springs, and
	// with exact arms the least lean of a tall stack would feed on itself until the stack buckled.
	HeldAxes        geom.Basis
	InverseGyration [3]int32
	_               int32
}

// Velocity holds a body's velocity in world axes, then its spin about each principal axis times the radius of
// gyration. In those units a constraint's Jacobian is also the response to its impulse, and the size of a body
// leaves the solver as its mass does. Each part is offset by half a raw unit, so that truncating it rounds.
type Velocity struct {
	Parts [6]int64
	Swing [3]fixed.Q // what the turning of pivots' rows adds to the spin that the next substep repeats
	_     int32
}

// Travel is how far a body has moved in this tick: the sum of its Velocity over the substeps so far, divided by
// the least power of two that is not below their number. Gaps between surfaces are in the same units.
type Travel struct {
	Parts [6]fixed.Q
	_     [2]fixed.Q
}

// Step holds the constants of a tick.
type Step struct {
	GapPerMetre   fixed.Q
	MaxSeparation fixed.Q    // metres; keeps a gap within its format
	MinGap        fixed.Q    // limits the speed at which overlap is pushed out
	MaxGap        fixed.Q    // limits the speed that a gap allows
	CloseRate     int32      // the speed that closes a unit gap in one substep
	PushRate      int32      // the speed at which a unit of overlap is pushed out
	Firmness      fixed.Unit // the part of a rigid contact's impulse that a soft one gives
	TouchGap      fixed.Q    // a smaller gap counts as touching, for bounces and for the centre of friction
	ExtraBits     int32      // of the format: none, or FineBits
	FreeGap       fixed.Q    // in the rigid pass, a larger gap allows any speed
	WeightRate    int32      // 1/TouchGap, with 30 fraction bits in raw units

	JointRate     int32      // the speed that closes a joint's gap of 2⁻⁴ m
	MaxJointGap   int32      // with 20 fraction bits; limits that speed
	JointFirmness fixed.Unit // like Firmness
	Duration      int32      // of a substep, with 34 − ExtraBits fraction bits
}
