package game

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carom/carom/game/internal/codec"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/delta"
	"github.com/carom/carom/replay"
	"github.com/carom/carom/world"
)

// picture is one tick of a track, built up from a key and the frames after it. It trusts neither.
type picture struct {
	pace    pace
	bodies  []*picturedBody       // by number; nil where there has been none
	joints  []*world.JointOutline // likewise
	impacts []Impact
	events  [][]byte

	geometries, earlier map[geom.Digest]geom.Shape // defined since the last key, and before it

	stored                     []byte
	schema                     *codec.Schema // or nil
	state, spare, eventsCopied []byte
}

type picturedBody struct {
	Body // its ID is zero if the place is empty; motion has the rest
	motion
	outline []byte
}

var errFrame = errors.New("it is malformed")

func (p *picture) applyKey(key []byte) (err error) {
	r := reader{rest: key}
	if version := r.byte(); version != trackVersion {
		return fmt.Errorf("%w: its track has format version %d, and this release reads only %d", replay.ErrIncompatible, version, trackVersion)
	}
	p.pace = pace(r.number(1 << 16))
	if stored := r.field(); len(stored) == 0 {
		p.schema, p.stored = nil, nil
	} else if p.schema == nil || !bytes.Equal(stored, p.stored) {
		p.stored = bytes.Clone(stored)
		if p.schema, err = codec.Parse(stored); err != nil {
			return err
		}
	}
	for _, b := range p.bodies {
		if b != nil {
			b.ID = 0
		}
	}
	p.state, p.geometries, p.earlier = p.state[:0], map[geom.Digest]geom.Shape{}, p.geometries
	p.joints = p.joints[:0]
	return p.applyFrame(r.rest)
}

func (p *picture) applyFrame(frame []byte) (err error) {
	r := reader{rest: frame}
	definitions, count, moves, state := r.field(), r.number(world.MaxShapes), r.field(), r.field()
	impacts, events := reader{rest: r.field()}, r.field()
	if len(r.rest) > 0 && !p.applyJoints(r.field()) {
		return errFrame
	}
	if r.failed || !p.applyDefinitions(definitions) || !p.applyMoves(count, moves) {
		return errFrame
	}
	if len(state) > 0 {
		if p.spare, err = delta.Apply(p.spare[:0], p.state, state, MaxStateBytes); err != nil {
			return err
		}
		p.state, p.spare = p.spare, p.state
	}
	for p.impacts = p.impacts[:0]; len(impacts.rest) > 0; {
		p.impacts = append(p.impacts, impacts.impact())
	}
	p.eventsCopied = append(p.eventsCopied[:0], events...)
	r = reader{rest: p.eventsCopied}
	for p.events = p.events[:0]; len(r.rest) > 0 && len(p.events) < MaxEvents; {
		p.events = append(p.events, r.field())
	}
	if impacts.failed || r.failed {
		return errFrame
	}
	return nil
}

func (p *picture) applyDefinitions(definitions []byte) bool {
	r := reader{rest: definitions}
	for len(r.rest) > 0 {
		number := r.number(world.MaxShapes)
		if number == 0 {
			if !p.applyGeometry(&r) {
				return false
			}
			continue
		}
		generation := r.number(math.MaxUint32)
		p.bodies = append(p.bodies, make([]*picturedBody, max(int(number)+1-len(p.bodies), 0))...)
		if p.bodies[number] == nil {
			p.bodies[number] = new(picturedBody)
		}
		b, id := p.bodies[number], world.BodyID(number<<32|generation)
		if generation == 0 {
			b.ID = 0
			continue
		}
		b.readWhole(&r)
		b.restart(p.pace)
		switch outline := r.field(); {
		case len(outline) == 0 && b.ID != id:
			return false
		case len(outline) > 0 && !bytes.Equal(outline, b.outline):
			if b.ID, b.outline = 0, nil; !readOutline(outline, p.geometries, &b.Body) {
				return false
			}
			b.outline = bytes.Clone(outline)
		}
		b.ID = id
	}
	return !r.failed
}

func (p *picture) applyMoves(count uint64, moves []byte) bool {
	r, number := bitReader{bytes: moves}, uint32(0)
	for range count {
		var skipped [1]int32
		if r.get(1) != 0 {
			r.getGroup(skipped[:])
		}
		number += uint32(skipped[0]) + 1
		b := p.body(number)
		if b == nil {
			return false
		}
		if b.readMove(&r, p.pace); r.overran() {
			return false
		}
	}
	return true
}

// body returns nil if no body has this number.
func (p *picture) body(number uint32) *picturedBody {
	if number >= uint32(len(p.bodies)) || p.bodies[number] == nil || p.bodies[number].ID == 0 {
		return nil
	}
	return p.bodies[number]
}

// looksLike reports whether two pictures have the same bodies, joints and state.
func (p *picture) looksLike(other *picture) bool {
	for number := range uint32(max(len(p.bodies), len(other.bodies))) {
		a, b := p.body(number), other.body(number)
		if a == nil || b == nil {
			if a != b {
				return false
			}
		} else if a.ID != b.ID || !bytes.Equal(a.outline, b.outline) ||
			!a.isAt(&geom.Transform{Position: b.position, Rotation: b.rotation}, b.velocity, b.asleep) {
			return false
		}
	}
	return slices.Equal(slices.Collect(p.eachJoint), slices.Collect(other.eachJoint)) && bytes.Equal(p.state, other.state)
}
