package script

import (
	"errors"

	"github.com/carom/carom/body"
	"github.com/carom/carom/world"
)

// query asks every kind of query about the call's geometry, moving by its vector.
func query(w *world.World, c *Call) (any, error) {
	q := world.Query{Shape: c.Geometry, Position: c.Point, Rotation: c.Rotation, Filter: world.Filter{As: &c.Filter, Sensors: c.Data&1 == 1}}
	first, hit, castErr := w.Cast(q, c.Vector)
	blocked, anyErr := w.CastAny(q, c.Vector)
	all, allErr := w.CastAll(q, c.Vector, nil)
	overlaps, overlapsErr := w.Overlaps(q, nil)
	nearest, near, closestErr := w.Closest(q, c.Vector.Length())
	beam := world.Beam{From: c.Point, Direction: c.Vector.Dir(), Radius: c.Geometry.Radius, Bounces: 8, Leg: c.Vector.Length(), Filter: q.Filter}
	path, traceErr := w.Trace(beam, nil)
	return []any{first, hit, blocked, all, overlaps, nearest, near, path}, errors.Join(castErr, anyErr, allErr, overlapsErr, closestErr, traceErr)
}

func predict(w *world.World, c *Call) (any, error) {
	bullet := body.Def{Bullet: true, Position: c.Point, Velocity: c.Vector, Until: c.Until, Shapes: []body.Shape{{
		Geometry: c.Geometry, Filter: c.Filter, Material: &body.Material{Friction: c.Scalars[0], Restitution: c.Scalars[1]},
	}}}
	var p world.Prediction
	err := w.Predict(bullet, world.Horizon{Bounces: 8, Ticks: 60, Trail: true}, &p)
	return []any{p.Bounces, p.Trail, p.End, p.Why}, err
}

func fields(w *world.World, _ *Call) (any, error) {
	var values []string
	for _, value := range w.Fields() {
		values = append(values, value)
	}
	return values, nil
}
