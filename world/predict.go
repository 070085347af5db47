package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

// MaxPredictedTicks is the most ticks that a prediction may ask for.
const MaxPredictedTicks = 1 << 20

// Horizon says how far to predict. Both limits must be at least 1.
type Horizon struct {
	Bounces int
	Ticks   int
	Trail   bool // fills in the prediction's Trail
}

// Prediction is the coming flight of a bullet. The zero value is ready for Predict, and reusing one allocates nothing.
type Prediction struct {
	Bounces []Bounce    // one for each Hit that the flight will give
	Trail   []geom.Vec3 // the corners of the line that the centre follows, from start to end
	End     Moment
	Why     Ending

	forecast forecast
}

// Moment is a predicted bullet at one time.
type Moment struct {
	Tick     int        // the whole steps that come before
	Time     fixed.Unit // the fraction of the next one
	Centre   geom.Vec3
	Velocity geom.Vec3 // after any bounce off something static
}

// Bounce is a predicted Hit.
type Bounce struct {
	Part // what is hit
	Moment
	Normal geom.Dir // out of what is hit
}

// Ending says why a prediction ended.
type Ending uint8

// The kinds of Ending.
const (
	BouncesUsed Ending = iota + 1
	TicksUsed
	HitMovable  // the last bounce is on a body that is not static, where that is now
	Rolling     // it is supported and slow, and from here the solver moves it like any ball
	Resting     // it falls asleep
	FlightEnded // by its Until
	WorldEdge   // it is stopped at the edge of the world
)

// String describes the ending.
func (e Ending) String() string {
	if e < BouncesUsed || e > WorldEdge {
		return fmt.Sprintf("Ending(%d)", uint8(e))
	}
	return [...]string{"bounces used", "ticks used", "hit a movable body", "rolling", "resting", "flight ended", "world's edge"}[e-1]
}

// Predict sets p to the flight that a bullet would have if it were created now, without changing the world. It steps
// the same ticks through the same code as Step, so the two agree bit for bit unless something moves into the bullet's way.
func (w *World) Predict(bullet body.Def, h Horizon, p *Prediction) error {
	p.Bounces, p.Trail, p.End, p.Why = p.Bounces[:0], p.Trail[:0], Moment{}, 0
	if !bullet.Bullet {
		return errors.New("bullet: only a bullet's flight can be predicted")
	}
	mass, err := bullet.Check()
	if err = cmp.Or(err, checkCount("bounces", h.Bounces, MaxBounces), checkCount("ticks", h.Ticks, MaxPredictedTicks)); err != nil {
		return err
	}
	f := &p.forecast
	f.Horizon, f.tick, f.clearUntil, f.nextLook = h, 0, 0, 0
	f.record = newBodyRecord(&bullet, &mass, w.rate)
	f.shape = f.record.newShape(&bullet.Shapes[0], &mass)
	f.motion = w.newMotion(&bullet, &f.record)
	for p.Why == 0 {
		p.mark(0, point(f.motion.Centre))
		switch {
		case !f.motion.Flags.has(isAwake):
			p.Why = Resting
		case w.rolls(&f.record, &f.motion):
			p.Why = Rolling
		case f.tick == h.Ticks:
			p.Why = TicksUsed
		case !w.glide(f):
			p.Why = w.predictTick(p)
		}
	}
	return nil
}

// forecast is the records of a bullet that is not in the world. Its body and shape have slot 0.
type forecast struct {
	Horizon
	record  bodyRecord
	shape   shapeRecord
	motion  motion
	mover   mover
	cluster cluster

	tick       int
	clearUntil int // the ticks before this one need no sweep
	nextLook   int // the tick at which to look ahead again
}

// mark makes a moment of the present tick the end of the flight so far.
func (p *Prediction) mark(time fixed.Unit, centre geom.Vec3) {
	f := &p.forecast
	p.End = Moment{f.tick, time, centre, f.motion.Rates.Linear.Vec3()}
	if f.Trail && (len(p.Trail) == 0 || p.Trail[len(p.Trail)-1] != centre) {
		p.Trail = append(p.Trail, centre)
	}
}

// predictTick is Step for one flying bullet. It returns zero if the flight goes on.
func (w *World) predictTick(p *Prediction) Ending {
	f := &p.forecast
	f.mover = mover{body: noSlot, path: path{from: f.motion.Centre, facing: f.motion.Rotation}}
	a := actor{&f.mover, &f.record, &f.motion}
	w.freeGain(&a.gain, a.b, &a.m.Rates)
	w.takeOff(a)
	for f.tick >= f.clearUntil {
		hit, ok := w.predictImpact(f, a)
		if !ok {
			break
		}
		if ending := w.predictRicochet(p, a, &hit); ending != 0 {
			return ending
		}
		f.nextLook = 0
	}
	f.tick++
	if a.flags.has(atEdge) {
		a.m.Rates.Linear = geom.WideVec3{}
		p.mark(0, point(a.m.Centre))
		return WorldEdge
	}
	if w.countStillness(a.mover, a.b, a.m); a.m.Still == w.sleepTicks && w.header().NoSleep == 0 {
		a.m.Rates.Linear, a.m.Flags = geom.WideVec3{}, 0
	}
	return 0
}

// noSlot marks a mover as awake, though it has no body in the world.
const noSlot = 1<<32 - 1

// predictImpact is sweepBullet in a world where nothing else moves.
func (w *World) predictImpact(f *forecast, a actor) (impact, bool) {
	from := point(a.from)
	motion := point(a.m.Centre).Sub(from)
	var c caster
	first, found := w.firstStatic(&c, &f.shape, from, motion)
	if !a.flags.has(held) && a.since < fixed.UnitOne {
		c.filter.Skip, c.letGo = SkipStatic, true
		if hit, ok := w.firstHit(&c, first.Time); ok {
			first, found = hit, true
		}
	}
	return impact{time: later(a.since, first.Time), target: first.shape, normal: first.Normal}, found
}

// predictRicochet is ricochet for a bullet alone. It returns zero if the flight goes on.
func (w *World) predictRicochet(p *Prediction, a actor, hit *impact) Ending {
	f := &p.forecast
	c := &f.cluster
	w.gather(c, a, 0, &f.shape, hit)
	centre := point(c.parties[1].centre)
	for i := range c.knocks {
		if k := &c.knocks[i]; k.a != 0 && (i == 0 || k.speed > 0) {
			a.m.Rates = c.parties[1].rates
			p.mark(c.time, centre)
			p.Bounces = append(p.Bounces, Bounce{w.part(k.target), p.End, k.normal})
			return HitMovable
		}
	}
	c.resolve()
	a.restart(c.time)
	w.rebound(c, 1)

	// The records now hold the rates at the end of the tick, and the leg those at its start.
	p.mark(c.time, centre)
	if p.End.Velocity = a.launch.Linear.Vec3(); a.flags.has(outOfImpacts) {
		p.End.Velocity = a.m.Rates.Linear.Vec3()
	}
	first := len(p.Bounces)
	for i := range c.knocks {
		if k := &c.knocks[i]; k.heard {
			p.Bounces = append(p.Bounces, Bounce{w.part(k.target), p.End, k.normal})
		}
	}
	slices.SortFunc(p.Bounces[first:], func(a, b Bounce) int { return cmp.Compare(a.Shape, b.Shape) })
	p.Bounces = p.Bounces[:min(len(p.Bounces), f.Bounces)]
	switch {
	case a.flags.has(spent):
		return FlightEnded
	case len(p.Bounces) == f.Bounces:
		return BouncesUsed
	}
	return 0
}
