package world

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/journal"
	"github.com/carom/carom/internal/solver"
)

// Decode makes a world from the bytes of Encode, or says what is wrong with them. If they come from the same
// Revision, the world continues bit for bit, IDs included. From another, it has the same bodies, IDs and motion,
// and finds its contacts afresh. To load into a world that you already have, Save the result and Restore it.
func Decode(data []byte) (*World, error) {
	w, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("saved world: %w", err)
	}
	return w, nil
}

func decode(data []byte) (*World, error) {
	d, saved, err := open(data)
	if err != nil {
		return nil, err
	}
	w, err := New(Settings{int(saved.TickRate), int(saved.Substeps), saved.Gravity, saved.NoSleep != 0})
	if err != nil {
		return nil, err
	}
	w.editHeader().Tick = saved.Tick
	bodies, shapes := readRows[savedBody](d, saved.Bodies), readRows[savedShape](d, saved.Shapes)
	geometries := readGeometries(d, shapes)
	if d.err != nil {
		return nil, d.err
	}
	if err := w.defineAll(bodies, shapes, geometries); err != nil {
		return nil, err
	}
	if err := w.readCharacters(d); err != nil {
		return nil, err
	}
	if err := w.readJoints(d, saved); err != nil {
		return nil, err
	}
	if saved.Revision == Revision {
		return w, w.readCaches(d)
	}
	for slot := range w.bodies.Len() {
		if w.bodies.Rows[slot].live() {
			w.arrive(slot)
		}
	}
	return w, nil
}

type decoder struct {
	rest []byte
	err  error
}

func open(data []byte) (*decoder, *savedWorld, error) {
	const checksumSize = 8
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, nil, errors.New("these bytes are not one")
	}
	end := max(len(data)-checksumSize, len(magic))
	d := &decoder{rest: data[len(magic):end]}
	rows := readRows[savedWorld](d, 1)
	switch {
	case d.err != nil:
		return nil, nil, d.err
	case xxh3.Hash(data[:end]) != binary.LittleEndian.Uint64(data[end:]):
		return nil, nil, errors.New("it is damaged or cut short: the checksum is wrong")
	case rows[1].Version != formatVersion:
		return nil, nil, fmt.Errorf("its format version is %d, and this release reads only %d", rows[1].Version, formatVersion)
	case max(rows[1].Bodies, rows[1].Shapes) > MaxShapes:
		return nil, nil, fmt.Errorf("it claims more than %d bodies or shapes", MaxShapes)
	}
	return d, &rows[1], nil
}

// readRows returns count rows after an empty row 0.
func readRows[T any](d *decoder, count uint32) []T {
	layout := journal.LayoutOf[T]()
	if d.err == nil && uint64(count)*uint64(layout.Size()) > uint64(len(d.rest)) {
		d.err = errors.New("it is cut short")
	}
	if d.err != nil {
		return make([]T, 1)
	}
	rows := make([]T, count+1)
	for i := range count {
		layout.Read(&rows[i+1], d.rest)
		d.rest = d.rest[layout.Size():]
	}
	return rows
}

func (w *World) defineAll(bodies []savedBody, shapes []savedShape, geometries []geom.Shape) error {
	w.bodies.Grow(uint32(len(bodies)))
	w.shapes.Grow(uint32(len(shapes)))
	w.growIndex()
	for slot := uint32(1); slot < w.shapes.Len(); slot++ {
		w.shapes.Edit(slot).Generation = shapes[slot].Generation
		w.freeShapes.Put(slot, true)
	}
	for slot := uint32(1); slot < w.bodies.Len(); slot++ {
		b := w.bodies.Edit(slot)
		b.Generation = bodies[slot].Generation
		w.freeBodies.Put(slot, !b.live())
		if b.live() {
			if err := w.defineSaved(slot, &bodies[slot], shapes, geometries); err != nil {
				return fmt.Errorf("body %d: %w", slot, err)
			}
		}
	}
	for slot := range w.shapes.Rows {
		if s := &w.shapes.Rows[slot]; s.live() && s.Body == 0 {
			return fmt.Errorf("shape %d belongs to no body", slot)
		}
	}
	return nil
}

func (w *World) defineSaved(slot uint32, saved *savedBody, shapes []savedShape, geometries []geom.Shape) error {
	def := body.Def{
		Kind: body.Kind(saved.Kind), Rotation: saved.Rotation, GravityScale: &saved.GravityScale,
		LinearDamping: saved.LinearDamping, AngularDamping: saved.AngularDamping, UserData: saved.UserData,
		Bullet: saved.Flags.has(savedBullet), Asleep: saved.Flags.has(savedAsleep),
		Until: body.Until{Layers: saved.UntilLayers, Hits: saved.UntilHits, Remove: saved.Flags.has(savedUntilRemove)},
		Mass:  saved.Mass, Locks: body.Locks(saved.Locks), Disabled: saved.Flags.has(savedDisabled),
	}
	if saved.Flags.has(savedCentre) {
		def.CentreOfMass = &saved.CentreOfMass
	}
	if def.Kind == body.Static {
		def.Position = saved.Position.Vec3()
	}
	w.found = w.found[:0]
	for at := saved.FirstShape; at != 0; at = shapes[at].Next {
		if at >= w.shapes.Len() || !w.shapes.Rows[at].live() || w.shapes.Rows[at].Body != 0 {
			return fmt.Errorf("shape %d is missing, or is used twice", at)
		}
		w.shapes.Edit(at).Body = slot
		w.found, def.Shapes = append(w.found, at), append(def.Shapes, shapes[at].shape(geometries[at]))
	}
	mass, err := def.Check()
	if err != nil {
		return err
	}
	w.define(slot, w.found, &def, &mass)
	if def.Kind != body.Static {
		w.resume(slot, saved)
	}
	return w.checkMotion(slot)
}

func (s *savedShape) shape(geometry geom.Shape) body.Shape {
	return body.Shape{
		Geometry: geometry,
		Position: s.Position, Rotation: s.Rotation, Density: s.Density,
		Material: &body.Material{
			Friction: s.Friction, Restitution: s.Restitution, RollingResistance: s.RollingResistance, SurfaceVelocity: s.SurfaceVelocity,
		},
		Filter: body.Filter{Layers: s.Layers, Ignores: s.Ignores, Group: s.Group}, Sensor: s.Sensor != 0, UserData: s.UserData,
	}
}

// resume gives a body that was defined at rest at the origin its saved motion.
func (w *World) resume(slot uint32, saved *savedBody) {
	m, load := w.motions.Edit(slot), w.loads.Edit(slot)
	m.Centre, m.Rates.Linear = m.Centre.Add(saved.Position), saved.Velocity
	m.setSpin(saved.Spin)
	*load = solver.Rates{Linear: saved.VelocityLoad, Angular: m.toLocal(saved.SpinLoad)}
	m.Flags.put(isLoaded, *load != solver.Rates{})
	m.Flags |= flag(saved.Flags.has(savedGuided), isGuided) | flag(saved.Flags.has(savedArrived), hasArrived)
	if !saved.Flags.has(savedAsleep) {
		m.Flags = m.Flags&^wasAsleep | isAwake
	}
}

func (w *World) readCaches(d *decoder) error {
	defined := append([]motion(nil), w.motions.Rows...)
	readTable(d, &w.motions)
	readTable(d, &w.loads)
	readTable(d, &w.regions)
	readTable(d, &w.pairs)
	readTable(d, &w.manifolds)
	w.chains.Grow(w.manifolds.Len())
	readTable(d, &w.chains)
	readTable(d, &w.rollers)
	readTable(d, &w.deferred)
	if d.err == nil && len(d.rest) > 0 {
		d.err = errors.New("it has bytes left over")
	}
	if d.err != nil {
		return d.err
	}
	w.editHeader().Deferred = w.deferred.Len() - 1
	if err := w.checkCaches(defined); err != nil {
		return err
	}
	lengths := w.lengths()
	for i, list := range [...]*[]uint32{&w.changes.bodies, &w.changes.shapes, &w.changes.pairs, &w.changes.manifolds} {
		for slot := uint32(1); slot < lengths[i]; slot++ {
			*list = append(*list, slot)
		}
	}
	w.reindex([4]uint32{1, 1, 1, 1})
	return nil
}

func readTable[T comparable](d *decoder, table *journal.Table[T]) {
	var count uint32
	if header := readRows[uint32](d, 1); d.err == nil {
		count = header[1]
	}
	rows := readRows[T](d, count)
	rows = journal.Extend(rows, table.Len())
	table.Grow(uint32(len(rows)))
	for slot := uint32(1); slot < table.Len(); slot++ {
		*table.Edit(slot) = rows[slot]
	}
}
