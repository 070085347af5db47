package world

import (
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// An encoded world is little-endian: the magic, a savedWorld, a savedBody and a savedShape for each slot from 1,
// each different hull and mesh as package geom encodes it, the number of characters and a savedCharacter for each,
// the number of joint slots and a savedJoint for each, the caches, and an xxh3 checksum of all that.
// The saved records say what the world is, in terms that do not
// depend on how it is simulated, and never change within a format version. The caches are the exact tables of one
// Revision, each after its number of rows; any other revision skips them and works them out afresh.
const (
	magic         = "carom world\n"
	formatVersion = 1
)

type savedWorld struct {
	Version, Revision  uint32
	Tick               uint64
	Gravity            geom.Vec3
	TickRate, Substeps int32
	NoSleep            uint32
	Bodies, Shapes     uint32
}

// savedBody has only a Generation, which is even, if its slot is free. Vectors are in world axes.
type savedBody struct {
	UserData, UntilLayers         uint64
	Mass                          fixed.Wide // zero unless it was given
	Position, Velocity, Spin      geom.WideVec3
	VelocityLoad, SpinLoad        geom.WideVec3 // what forces and torques will add in the next tick
	Rotation                      geom.Quat
	Generation, FirstShape        uint32
	Kind                          int32
	Flags                         flags
	UntilHits                     uint32
	GravityScale                  fixed.Q
	LinearDamping, AngularDamping fixed.Q
	CentreOfMass                  geom.Vec3 // if savedCentre
	Locks                         uint32
}

// Flags of a savedBody.
const (
	savedBullet flags = 1 << iota
	savedAsleep
	savedUntilRemove
	savedDisabled
	savedCentre
	savedGuided
	savedArrived
)

// savedShape is like savedBody. Next is the slot of the body's next shape, or zero.
type savedShape struct {
	UserData               uint64
	Density                fixed.Wide
	Layers, Ignores, Group uint64
	Generation, Next       uint32
	Kind                   int32
	Half                   geom.Vec3
	Radius                 fixed.Q
	Position               geom.Vec3
	Rotation               geom.Quat
	Friction, Restitution  fixed.Q
	RollingResistance      fixed.Q
	SurfaceVelocity        geom.Vec3
	Sensor                 uint32
	Geometry               uint32 // the number of its hull or mesh, from 1 in order of first use, or zero
}
