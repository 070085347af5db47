package game

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/delta"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

const trackVersion = 1

// NewTracker gives the game's replays a track of its bodies, its struct and its events. A recorder calls it.
func (g *Game) NewTracker() replay.Tracker { return newTracker(g.world, g) }

// TrackWorld returns a track of w's bodies alone, for the NewTracker method of a simulation that is not a [Game].
func TrackWorld(w *world.World) replay.Tracker { return newTracker(w, nil) }

type tracker struct {
	world *world.World // or nil
	game  *Game        // or nil
	pace  pace

	observer    world.Observer
	joints      world.JointOutlines // as last captured
	held, spare []*capture

	// The last tick taken from held.
	last   *capture
	bodies []trackedBody // by number

	def                  body.Def
	moves                bitWriter
	definitions, scratch []byte
	jointChanges         []byte

	defined map[geom.Digest]bool // since the last key
	encoded []byte
}

// capture is one tick, before it is compared with the one before.
type capture struct {
	joints     world.JointOutlines
	sightings  []world.Sighting
	outlines   []byte          // a field for each sighting of a body that is redefined
	geometries []ownedGeometry // in those outlines
	hits       []world.Hit
	impacts    []byte // the hits of bullets, once the tick is taken
	state      []byte
	events     []byte
}

type trackedBody struct {
	id world.BodyID // zero if the place is empty
	motion
	static, bullet bool
	outline        []byte
	geometries     []geom.Shape
}

func newTracker(w *world.World, g *Game) *tracker {
	t := &tracker{world: w, game: g, last: new(capture), defined: map[geom.Digest]bool{}}
	if w != nil {
		t.pace = pace(1 << 16 / w.Settings().TickRate)
	}
	t.Capture(0)
	t.AppendFrame(nil)
	return t
}

func (t *tracker) Capture(n int) {
	for _, dropped := range t.held[n:] {
		for i := range dropped.sightings {
			t.observer.Forget(&dropped.sightings[i])
		}
	}
	t.spare = append(t.spare, t.held[n:]...)
	if len(t.spare) == 0 {
		t.spare = append(t.spare, new(capture))
	}
	c := t.spare[len(t.spare)-1]
	t.held, t.spare = append(t.held[:n], c), t.spare[:len(t.spare)-1]
	if t.world != nil {
		t.captureWorld(c)
	}
	if t.game != nil {
		c.state, c.events = t.game.plan.Append(c.state[:0], t.game.state), c.events[:0]
		for _, event := range t.game.events {
			c.events = appendField(c.events, event)
		}
	}
}

func (t *tracker) captureWorld(c *capture) {
	c.sightings, c.outlines, c.geometries = t.world.Observe(&t.observer, c.sightings[:0]), c.outlines[:0], c.geometries[:0]
	for i := range c.sightings {
		if s := &c.sightings[i]; s.Redefined && t.world.Outline(s.ID, &t.def) == nil {
			t.scratch = appendOutline(t.scratch[:0], &t.def)
			c.outlines = appendField(c.outlines, t.scratch)
			for i := range t.def.Shapes {
				if g := &t.def.Shapes[i].Geometry; g.Kind >= geom.HullKind {
					c.geometries = append(c.geometries, ownedGeometry{s.Number, *g})
				}
			}
		}
	}
	t.joints = t.world.OutlineJoints(t.joints)
	c.joints = t.joints
	c.hits = append(c.hits[:0], t.world.Hits()...)
}

func (t *tracker) AppendFrame(dst []byte) []byte {
	c := t.held[0]
	t.held = slices.Delete(t.held, 0, 1)
	moves := t.applySightings(c)
	c.impacts = c.impacts[:0]
	for i := range c.hits {
		if hit := &c.hits[i]; t.mayBeBullet(hit.A.Body) || t.mayBeBullet(hit.B.Body) {
			c.impacts = appendImpact(c.impacts, hit)
		}
	}
	t.scratch = t.scratch[:0]
	if !bytes.Equal(c.state, t.last.state) {
		t.scratch = (&delta.Base{Bytes: t.last.state}).Append(t.scratch, c.state)
	}
	if t.jointChanges = t.jointChanges[:0]; !c.joints.Same(t.last.joints) {
		t.jointChanges = appendJointChanges(t.jointChanges, t.last.joints.List, c.joints.List)
	}
	t.spare, t.last = append(t.spare, t.last), c
	return t.appendSections(dst, moves)
}

// mayBeBullet is also true of a body that the tick of its hit removed, as the end of a bullet's flight does.
func (t *tracker) mayBeBullet(id world.BodyID) bool {
	number := uint64(id >> 32)
	return number >= uint64(len(t.bodies)) || t.bodies[number].id != id || t.bodies[number].bullet
}

// appendSections appends a frame, whose change of state is in scratch.
func (t *tracker) appendSections(dst []byte, moves uint64) []byte {
	dst = appendField(binary.AppendUvarint(appendField(dst, t.definitions), moves), t.moves.finish())
	dst = appendField(appendField(appendField(dst, t.scratch), t.last.impacts), t.last.events)
	if len(t.jointChanges) > 0 {
		dst = appendField(dst, t.jointChanges)
	}
	return dst
}

// applySightings writes definitions and moves for what really changed, so that a track is the same
// whatever was predicted on the way.
func (t *tracker) applySightings(c *capture) (moves uint64) {
	t.definitions = t.definitions[:0]
	outlines, geometries, previous := reader{rest: c.outlines}, c.geometries, uint32(0)
	for i := range c.sightings {
		s := &c.sightings[i]
		for uint32(len(t.bodies)) <= s.Number {
			t.bodies = append(t.bodies, trackedBody{})
		}
		b := &t.bodies[s.Number]
		var outline []byte
		if s.Redefined && s.ID != 0 {
			for b.geometries = b.geometries[:0]; len(geometries) > 0 && geometries[0].number == s.Number; geometries = geometries[1:] {
				b.geometries = append(b.geometries, geometries[0].Shape)
			}
			if outline = outlines.field(); s.ID == b.id && bytes.Equal(outline, b.outline) {
				outline = nil
			} else {
				b.outline = append(b.outline[:0], outline...)
				b.static, b.bullet = body.Kind(outline[0]) == body.Static, outline[1] != 0
			}
		}
		switch {
		case s.ID == 0 && b.id == 0:
		case s.ID != b.id || outline != nil, b.static && (s.Pose.Position != b.position || s.Pose.Rotation != b.rotation):
			b.id, b.motion = s.ID, motion{position: s.Pose.Position, velocity: s.Velocity, rotation: s.Pose.Rotation, asleep: s.Asleep}
			t.define(s.Number, outline)
		case !b.isAt(&s.Pose, s.Velocity, s.Asleep):
			skipped := s.Number - previous - 1
			if t.moves.put(bit(skipped != 0), 1); skipped != 0 {
				t.moves.putGroup(1, zigzag(int32(skipped)), 0, 0, 0)
			}
			b.writeMove(&t.moves, s, t.pace)
			moves, previous = moves+1, s.Number
		}
	}
	return moves
}

// define states a body whole, or that it is gone. Without an outline it keeps the one that it has.
func (t *tracker) define(number uint32, outline []byte) {
	b := &t.bodies[number]
	if outline != nil {
		t.defineGeometries(b)
	}
	t.definitions = binary.AppendUvarint(binary.AppendUvarint(t.definitions, uint64(number)), uint64(uint32(b.id)))
	if b.id != 0 {
		b.restart(t.pace)
		t.definitions = appendField(b.appendWhole(t.definitions), outline)
	}
}

// AppendKey appends a heading and the frame that leads from nothing to the last tick.
func (t *tracker) AppendKey(dst []byte) []byte {
	var schema []byte
	if t.game != nil {
		schema = t.game.plan.Stored
	}
	dst = appendField(binary.AppendUvarint(append(dst, trackVersion), uint64(t.pace)), schema)
	t.definitions = t.definitions[:0]
	clear(t.defined)
	for number := range t.bodies {
		if b := &t.bodies[number]; b.id != 0 {
			t.define(uint32(number), b.outline)
		}
	}
	t.scratch = new(delta.Base).Append(t.scratch[:0], t.last.state)
	t.jointChanges = appendJointChanges(t.jointChanges[:0], nil, t.last.joints.List)
	return t.appendSections(dst, 0)
}
