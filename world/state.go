package world

import (
	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/journal"
	"github.com/carom/carom/internal/solver"
	"github.com/carom/carom/internal/solver/record"
)

// state is everything that can affect a later tick: it is what gets saved, hashed and encoded.
// Slot 0 of each table means none. A new record takes the lowest free slot, so there are no free lists to save.
type state struct {
	headers journal.Table[header] // row 1

	// By body slot.
	bodies  journal.Table[bodyRecord]
	motions journal.Table[motion]
	loads   journal.Table[solver.Rates] // what this tick's forces and torques will add

	characters journal.Table[characterRecord] // by body slot too, but only as far as the last character

	// By shape slot.
	shapes  journal.Table[shapeRecord]
	regions journal.Table[geom.Bounds] // where the shape may move without looking for new pairs

	// By shape slot too, as defined. Only the shapes' records of them are hashed.
	geometries journal.Table[geom.Shape]

	// By joint slot.
	joints     journal.Table[jointRecord]
	jointLinks journal.Table[record.Link]
	strains    journal.Table[record.Strain]

	pairs     journal.Table[pair]
	manifolds journal.Table[record.Manifold]
	chains    journal.Table[uint32]        // by manifold slot: the pair's next manifold
	rollers   journal.Table[geom.Vec3]     // by manifold slot, as far as is needed: see solver.Surface
	deferred  journal.Table[deferredTouch] // from row 1, those that the next step will report
}

func newState() state {
	return state{
		journal.New[header](0), journal.New[bodyRecord](1), journal.New[motion](2), journal.New[solver.Rates](3),
		journal.New[characterRecord](24),
		journal.New[shapeRecord](4), journal.New[geom.Bounds](5), journal.NewUnhashed[geom.Shape](),
		journal.New[jointRecord](16), journal.New[record.Link](17), journal.New[record.Strain](18),
		journal.New[pair](6),
		journal.New[record.Manifold](7), journal.New[uint32](20), journal.New[geom.Vec3](25), journal.New[deferredTouch](8),
	}
}

type header struct {
	Tick               uint64
	Gravity            geom.Vec3
	TickRate, Substeps int32
	NoSleep            flags
	Deferred           uint32
	_                  uint32
}

func (s *state) header() *header     { return &s.headers.Rows[1] }
func (s *state) editHeader() *header { return s.headers.Edit(1) }

type flags uint32

func flag(set bool, f flags) flags {
	if set {
		return f
	}
	return 0
}

func (f flags) has(anyOf flags) bool { return f&anyOf != 0 }

func (f *flags) put(which flags, set bool) { *f = *f&^which | flag(set, which) }

// bodyRecord is what seldom changes about a body.
type bodyRecord struct {
	UserData    uint64
	UntilLayers uint64
	Mass        fixed.Wide
	Inertia     geom.WideVec3
	Radii       geom.WideVec3 // of gyration
	// Frame places the principal frame, in which the body is simulated, within the user's.
	Frame           geom.Transform
	InverseGyration [3]int32
	Coupling        solver.Tumbler

	Generation uint32 // odd while the slot is in use
	Kind       body.Kind
	Flags      flags
	FirstShape uint32
	Locks      body.Locks
	_          uint32

	Reach      fixed.Q
	SpineReach fixed.Q // like Reach, without the radii of round shapes: the most that turning can move an anchor
	Size       fixed.Q // the least Size of its shapes
	SpinLimit  fixed.Q

	GravityScale                  fixed.Q
	LinearDamping, AngularDamping fixed.Q
	LinearEase, AngularEase       fixed.Unit // see dampingFactors
	LinearLead, AngularLead       fixed.Unit
}

// Flags of a bodyRecord.
const (
	isBullet flags = 1 << iota
	removeAtEnd
	hasSensor
	isDisabled
	hasGivenMass
	hasGivenCentre
)

func (b *bodyRecord) live() bool { return b.Generation&1 == 1 }

// motion is what changes as a body moves. It describes the principal frame.
type motion struct {
	Centre   geom.WideVec3
	Rates    solver.Rates
	Ballast  fixed.Wide // see ballastShare
	Rotation geom.Quat
	Held     geom.Quat // catches up with Rotation only when they are a little apart, so that trembling does not count as turning
	Turned   uint32    // a wrapping total, in raw metres, of how far the steps of Held may have moved an anchor
	Still    uint32    // ticks spent slow enough to sleep
	HitsLeft uint32    // until a bullet's flight ends, if not zero
	Flags    flags
}

// Flags of a motion.
const (
	isAwake    flags = 1 << iota
	wasAsleep        // as last reported
	wasPushed        // by a contact, in the last tick
	isLoaded         // has a force or torque
	isLimited        // its speed or spin was clamped, and that is yet to be reported
	isFlying         // a bullet that the solver does not see, and that has no solid pairs
	isGuided         // by MoveTo, in the next tick
	hasArrived       // where MoveTo sent it, and is to stop
	isJostled        // see jostleImpacts

	motionFlags = isJostled<<1 - 1
)

type shapeRecord struct {
	UserData uint64
	Density  fixed.Wide
	Filter   body.Filter
	Digest   geom.Digest // of a hull or mesh
	Geometry extent
	Pose     geom.Transform // within the user's frame
	Local    geom.Transform // of the centred geometry, within the principal frame
	Material body.Material

	Generation uint32 // odd while the slot is in use
	Body, Next uint32
	Size       fixed.Q // the inner radius, which scales margins; fixed.Max for a static shape
	Flags      flags
}

// Flags of a shapeRecord.
const (
	isSensor  flags = 1 << iota
	isCentred       // Local is the identity
	isShelved       // its body is disabled
	isLocked        // its body has locks
)

func (s *shapeRecord) live() bool { return s.Generation&1 == 1 }

// pair exists while the regions of two solid shapes overlap, or while a shape is inside a sensor.
// In a solid pair B is dynamic. In a sensor's pair A is the sensor.
type pair struct {
	ShapeA, ShapeB uint32
	BodyA, BodyB   uint32
	Manifold       uint32
	Flags          flags

	// The pair is measured again once its bodies may have moved by Slack from this Offset and this total of Turned.
	Offset    geom.Vec3
	Turned    uint32
	Slack     fixed.Q
	Clearance fixed.Q // like Slack, for the motion that could bring a core to the other shape
}

// Flags of a pair.
const (
	isTouching flags = 1 << iota // a begin event has been sent, and no end
	isPatch                      // its manifold has several points; not kept for a mesh
	isAnchored                   // A is not dynamic
	isBouncy
	isRestrained // it has manifolds, and a body with locks
	isSurfaced   // its manifolds each have a solver.Surface
	isHeavy      // its impulses need the solver's coarse format
	isWatched    // even a slow motion could take a core through the other shape
	isMeshed     // A is a mesh
	isVisit      // a sensor's pair

	pairFlags = isVisit<<1 - 1
)

func (p *pair) live() bool { return p.ShapeB != 0 }

// deferredTouch is a contact that ended, or a visit that began or ended, between steps.
type deferredTouch struct {
	A, B  Part
	Flags flags // isVisit for a visit, and isTouching if it began
	_     uint32
}
