package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// MaxBounces is the most bounces that a trace or a prediction may ask for.
const MaxBounces = 1 << 16

// Beam is a sphere that travels in straight lines and is mirrored by whatever it hits.
type Beam struct {
	From      geom.Vec3
	Direction geom.Dir
	Radius    fixed.Q // zero makes it a ray
	Bounces   int     // the trace ends after this many
	Leg       fixed.Q // or when it goes this far and meets nothing
	Filter    Filter
}

// Reflection is one bounce of a Beam.
type Reflection struct {
	Part                // what it hit; of several at once, the first
	Centre    geom.Vec3 // of the sphere
	Normal    geom.Dir  // of the mirror
	Direction geom.Dir  // in which it leaves
	Distance  fixed.Q   // from the bounce before
}

// Trace appends the bounces of a beam. It knows nothing of time, gravity or materials, and takes every body to stay
// where it is: for a real bullet's path see [World.Predict]. Surfaces that are hit at once, as in a corner, make one bounce.
func (w *World) Trace(b Beam, into []Reflection) ([]Reflection, error) {
	q := Query{Shape: geom.Sphere(b.Radius), Position: b.From, Filter: b.Filter}
	p, err := q.probe("leg", b.Leg)
	if err = cmp.Or(err, checkCount("bounces", b.Bounces, MaxBounces)); err != nil {
		return into, err
	}
	if b.Direction == (geom.Dir{}) {
		return into, errors.New("direction: it is zero")
	}
	c, direction := caster{probe: p}, unitLength(b.Direction)
	for range b.Bounces {
		c.motion = direction.Times(b.Leg)
		hit, ok := w.firstHit(&c, fixed.UnitOne)
		if !ok {
			break
		}
		c.frame.Origin, c.left = c.centreAt(hit.Time), hit.shape
		normal := w.mirrorAt(&c, direction, b.Leg, hit.Normal)
		if normal != hit.Normal {
			c.left = 0
		}
		direction = mirrored(direction, normal)
		into = append(into, Reflection{w.part(hit.shape), c.frame.Origin, normal, direction, b.Leg.Scale(hit.Time)})
	}
	return into, nil
}

func checkCount(field string, n, most int) error {
	if n < 1 || n > most {
		return fmt.Errorf("%s: %d is outside the range from 1 to %d", field, n, most)
	}
	return nil
}

func rawParts(d geom.Dir) geom.Vec3 {
	return geom.Vec3{X: fixed.Q(d.X), Y: fixed.Q(d.Y), Z: fixed.Q(d.Z)}
}

// unitLength returns d at length 1. One that is there to within rounding is unchanged, so mirrors along the axes are exact.
func unitLength(d geom.Dir) geom.Dir {
	q := geom.Quat{X: d.X, Y: d.Y, Z: d.Z}.Normalised()
	return geom.Dir{X: q.X, Y: q.Y, Z: q.Z}
}

func mirrored(d, normal geom.Dir) geom.Dir {
	v := geom.Reflect(rawParts(d), normal)
	return unitLength(geom.Dir{X: fixed.Unit(v.X), Y: fixed.Unit(v.Y), Z: fixed.Unit(v.Z)})
}

// mirrorAt returns the one mirror that does the work of every surface that the caster touches. It adds those
// that the caster runs into as it arrives, and then those that it would run into as it leaves.
func (w *World) mirrorAt(c *caster, direction geom.Dir, leg fixed.Q, first geom.Dir) geom.Dir {
	var room [maxKnocks + 1]geom.Dir
	normals, mirror := append(room[:0], first), first
	for round := 0; round < 4; round++ {
		known, alone := len(normals), true
		w.around(&c.probe, 0, func(shape uint32) {
			if shape == c.left {
				return
			}
			alone = false
			if hit, ok := w.castAt(c, shape, 0); ok && hit.Normal.Dot(first) < fixed.UnitOne-16 {
				// Keeping them in order of value makes the result the same in whatever order they are found.
				if at, repeated := slices.BinarySearchFunc(normals, hit.Normal, compareDirs); !repeated {
					normals = slices.Insert(normals, at, hit.Normal)
					normals = normals[:min(len(normals), maxKnocks)]
				}
			}
		})
		if len(normals) > known {
			mirror = jointMirror(direction, normals, first)
		} else if alone || round > 0 {
			break
		}
		c.motion = mirrored(direction, mirror).Times(leg)
	}
	return mirror
}

func compareDirs(a, b geom.Dir) int {
	return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Z, b.Z))
}

// jointMirror returns the direction of the least change that stops a direction from approaching any of these surfaces.
// Mirroring in it adds twice that change, which is what a cluster does to an elastic bullet.
func jointMirror(direction geom.Dir, normals []geom.Dir, otherwise geom.Dir) geom.Dir {
	const maxRounds, settled = 256, 1 << 12
	var pushes [maxKnocks]fixed.Wide
	var change geom.WideVec3
	arriving := rawParts(direction).Wide()
	for range maxRounds {
		var largest fixed.Wide
		for i, normal := range normals {
			step := max(-along(arriving.Add(change), normal), -pushes[i])
			pushes[i] += step
			change, largest = change.Add(times(normal, step)), max(largest, step, -step)
		}
		if largest <= settled {
			break
		}
	}
	if longest(change) <= settled {
		return otherwise
	}
	return change.Dir()
}
