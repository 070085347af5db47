package world

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/journal"
)

// Encode appends the whole world in a portable form. Equal worlds give equal bytes.
func (w *World) Encode(to []byte) []byte {
	start, h := len(to), w.header()
	bodies, shapes := w.bodies.Used()-1, w.shapes.Used()-1
	to = appendRows(append(to, magic...), 1, func(uint32) savedWorld {
		return savedWorld{formatVersion, Revision, h.Tick, h.Gravity, h.TickRate, h.Substeps, uint32(h.NoSleep), bodies, shapes}
	})
	to = appendRows(to, bodies, w.savedBody)
	numbers, users := w.numberGeometries()
	to = appendRows(to, shapes, func(slot uint32) savedShape { return w.savedShape(slot, numbers) })
	for _, shape := range users {
		to = w.geometries.Rows[shape].AppendGeometry(to)
	}
	to = w.appendCharacters(to)
	joints := w.joints.Used() - 1
	to = appendRows(binary.LittleEndian.AppendUint32(to, joints), joints, w.savedJoint)
	to = appendTable(to, &w.strains)
	to = appendTable(to, &w.motions)
	to = appendTable(to, &w.loads)
	to = appendTable(to, &w.regions)
	to = appendTable(to, &w.pairs)
	to = appendTable(to, &w.manifolds)
	to = appendTable(to, &w.chains)
	to = appendTable(to, &w.rollers)
	to = appendTable(to, &w.deferred)
	return binary.LittleEndian.AppendUint64(to, xxh3.Hash(to[start:]))
}

// appendRows appends rows 1 to count.
func appendRows[T any](to []byte, count uint32, rowAt func(slot uint32) T) []byte {
	layout, row := journal.LayoutOf[T](), new(T)
	to = slices.Grow(to, int(count)*layout.Size())
	for i := range count {
		*row = rowAt(i + 1)
		to = append(to, layout.Bytes(row)...)
	}
	return to
}

func appendTable[T comparable](to []byte, table *journal.Table[T]) []byte {
	count := table.Used() - 1
	return appendRows(binary.LittleEndian.AppendUint32(to, count), count, func(slot uint32) T { return table.Rows[slot] })
}

func (w *World) savedBody(slot uint32) savedBody {
	b, m, load := &w.bodies.Rows[slot], &w.motions.Rows[slot], &w.loads.Rows[slot]
	if !b.live() {
		return savedBody{Generation: b.Generation}
	}
	pose, axes := m.pose(b), m.Rotation.Basis()
	saved := savedBody{
		UserData: b.UserData, UntilLayers: b.UntilLayers,
		Position: m.Centre.Add(pose.Position.Sub(point(m.Centre)).Wide()), Velocity: m.Rates.Linear, Spin: m.spin(),
		VelocityLoad: load.Linear, SpinLoad: axes.WideToWorld(load.Angular), Rotation: pose.Rotation,
		Generation: b.Generation, FirstShape: b.FirstShape, Kind: int32(b.Kind),
		Flags: flag(b.Flags.has(isBullet), savedBullet) | flag(!m.Flags.has(isAwake), savedAsleep) |
			flag(b.Flags.has(removeAtEnd), savedUntilRemove) | flag(b.Flags.has(isDisabled), savedDisabled) |
			flag(m.Flags.has(isGuided), savedGuided) | flag(m.Flags.has(hasArrived), savedArrived),
		Locks:     uint32(b.Locks),
		UntilHits: m.HitsLeft, GravityScale: b.GravityScale, LinearDamping: b.LinearDamping, AngularDamping: b.AngularDamping,
	}
	if b.Flags.has(hasGivenMass) {
		saved.Mass = b.Mass
	}
	if b.Flags.has(hasGivenCentre) {
		saved.CentreOfMass, saved.Flags = b.Frame.Position, saved.Flags|savedCentre
	}
	return saved
}

func (w *World) savedShape(slot uint32, geometries map[geom.Digest]uint32) savedShape {
	s := &w.shapes.Rows[slot]
	return savedShape{
		UserData: s.UserData, Density: s.Density, Layers: s.Filter.Layers, Ignores: s.Filter.Ignores, Group: s.Filter.Group,
		Generation: s.Generation, Next: s.Next, Kind: int32(s.Geometry.Kind), Half: s.Geometry.Half, Radius: s.Geometry.Radius,
		Position: s.Pose.Position, Rotation: s.Pose.Rotation, Friction: s.Material.Friction, Restitution: s.Material.Restitution,
		RollingResistance: s.Material.RollingResistance, SurfaceVelocity: s.Material.SurfaceVelocity,
		Sensor: uint32(s.Flags & isSensor), Geometry: geometries[s.Digest],
	}
}
