package fuzz

import (
	"fmt"
	"math"
	"slices"

	"github.com/carom/carom/body"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

// siege describes a closed room and what is fired in it. rapid shrinks the counts; the seed decides the rest.
type siege struct {
	Seed                       uint64
	Walls                      body.Kind // a room that moves has no pushers, which could crush things through it
	Wedges, Obstacles, Pushers int       // slanted walls, loose dynamic bodies, kinematic bodies
	Shots, Volleys             int       // bodies fired together; times that they are replaced
	Jointed                    bool      // some shots are joined to the room or to other bodies
}

const (
	maxWedges, maxObstacles, maxPushers, maxShots, maxVolleys = 3, 3, 2, 6, 4

	volleyTicks = 6
)

// room is a convex space whose walls reach past one another.
type room struct {
	dice
	world  *world.World
	frame  geom.Frame
	half   float64 // the walls are from half to 2·half away from the middle
	walls  []wall
	shell  world.BodyID // the body of the walls
	guests []guest
}

// wall is a face of a room, in the room's own frame.
type wall struct {
	at     geom.Vec3
	inward geom.Dir
}

func (w *wall) height(p geom.Vec3) float64 { return p.Sub(w.at).Along(w.inward).Float64() }

// guest is a dynamic body that must stay in the room.
type guest struct {
	id      world.BodyID
	def     body.Def
	crushed bool
}

// run returns an error if the centre of any core gets as far as a wall.
func (s siege) run() error {
	r, err := s.build()
	if err != nil {
		return err
	}
	for range s.Obstacles {
		r.admit(false)
	}
	for volley := range s.Volleys {
		for i := range s.Shots + s.Pushers {
			if i < s.Shots {
				if r.admit(true); s.Jointed && r.oneIn(2) {
					r.tie()
				}
			} else if s.Walls == body.Static {
				r.addPusher()
			}
		}
		for range volleyTicks {
			r.world.Step()
			if err := r.findEscape(s.Walls); err != nil {
				return fmt.Errorf("%#v: volley %d, tick %d, %+v: %w", s, volley, r.world.Tick(), r.world.Settings(), err)
			}
		}
		if err := r.clear(s.Obstacles); err != nil {
			return err
		}
	}
	return nil
}

func (s siege) build() (*room, error) {
	r := &room{dice: newDice(s.Seed)}
	settings := r.settings()
	settings.Gravity = setting{extreme: r.oneIn(3)}.gravity(r.dice)
	var err error
	if r.world, err = world.New(settings); err != nil {
		return nil, err
	}
	shell := body.Def{Kind: s.Walls, Position: choose(r.dice, geom.Vec3{}, r.inCube(12000)), Rotation: r.rotation()}
	thinnest := leastMoving
	if r.half = r.magnitude(0.5, 10); s.Walls == body.Static {
		r.half, thinnest = choose(r.dice, r.half, r.magnitude(0.1, 400)), leastStatic
	}
	if shell.Shapes, err = r.recast(r.raiseWalls(s.Wedges, thinnest), s.Walls); err != nil {
		return nil, err
	}
	if s.Walls != body.Static {
		shell.Velocity, shell.Spin = r.vector(0.01, 100), choose(r.dice, geom.Vec3{}, r.vector(0.01, 10))
	}
	if s.Walls == body.Dynamic {
		r.weigh(shell.Shapes, r.magnitude(1, 1e9))
	}
	if r.shell, err = r.world.Create(shell); err != nil {
		return nil, err
	}
	return r, r.locate()
}

// raiseWalls returns slabs whose tops face the middle of the room.
func (r *room) raiseWalls(wedges int, thinnest float64) (slabs []body.Shape) {
	quarter, x, z := q(math.Pi/2), geom.V(1, 0, 0).Dir(), geom.V(0, 0, 1).Dir()
	turns := []geom.Quat{
		geom.Unrotated(), geom.AxisAngle(x, 2*quarter), geom.AxisAngle(x, quarter), geom.AxisAngle(x, -quarter),
		geom.AxisAngle(z, quarter), geom.AxisAngle(z, -quarter),
	}
	for range wedges { // some lean only a little from the floor, and meet it in a thin crack
		turns = append(turns, geom.AxisAngle(r.direction(), q(r.magnitude(0.01, 3))))
	}
	for _, turn := range turns {
		inward, thin := turn.Basis().Y, q(choose(r.dice, thinnest, r.magnitude(thinnest, r.half)))
		face := inward.Times(-q(r.between(1, 2) * r.half))
		r.walls = append(r.walls, wall{face, inward})
		slabs = append(slabs, body.Shape{
			Geometry: geom.Box(q(4*r.half), thin, q(4*r.half)), Position: face.Sub(inward.Times(thin)), Rotation: turn, Material: r.material(),
		})
	}
	return slabs
}

// locate finds where the room is now.
func (r *room) locate() error {
	pose, err := r.world.Pose(r.shell)
	r.frame = pose.Frame()
	return err
}

// admit adds a dynamic body that is clear of the walls.
func (r *room) admit(shot bool) {
	for {
		def := body.Def{Position: r.frame.ToWorld(r.inCube(2 * r.half)), Rotation: r.rotation(), Bullet: shot && r.oneIn(3)}
		most := r.magnitude(leastMoving, min(r.half/2, mostMoving))
		def.Shapes = r.shapes(max(most/choose(r.dice, 2.0, 10, 1e4), leastMoving), most)
		if def.Bullet {
			def.Shapes = []body.Shape{{Geometry: geom.Sphere(q(most)), Material: r.material()}}
		}
		if r.oneIn(2) {
			r.weigh(def.Shapes, r.anyMass())
		}
		def.Velocity, def.Spin = r.vector(0.1, 50), r.vector(0.01, 10)
		if shot {
			def.Velocity, def.Spin = r.vector(5, 2000), choose(r.dice, geom.Vec3{}, r.vector(0.1, 30), r.vector(1, 500))
		}
		if r.oneIn(8) {
			def.Locks = r.locks()
		}
		if !r.holds(&def) {
			continue
		}
		if id, err := r.world.Create(def); err == nil { // a mass or a reach may be out of range
			r.guests = append(r.guests, guest{id: id, def: def})
			return
		}
	}
}

func (r *room) holds(def *body.Def) bool {
	pose := geom.Transform{Position: def.Position, Rotation: def.Rotation}
	for i := range def.Shapes {
		s := &def.Shapes[i]
		for _, w := range r.walls {
			if w.height(r.frame.ToLocal(pose.Apply(s.Position))) < s.Geometry.OuterRadius().Float64() {
				return false
			}
		}
	}
	return true
}

// addPusher adds a kinematic body that sweeps what it meets into the walls. Most leave the room within a volley.
func (r *room) addPusher() {
	crossing := min(r.half*float64(r.world.Settings().TickRate)/volleyTicks, 400)
	most := min(r.half, mostMoving)
	for {
		_, err := r.world.Create(body.Def{
			Kind: body.Kinematic, Position: r.frame.ToWorld(r.inCube(r.half)), Rotation: r.rotation(),
			Velocity: choose(r.dice, r.vector(crossing, 5*crossing), r.vector(0.1, 2000)),
			Spin:     choose(r.dice, geom.Vec3{}, geom.Vec3{}, r.vector(0.1, 10), r.vector(0.1, 500)),
			Shapes:   r.shapes(choose(r.dice, most/2, leastMoving), most),
		})
		if err == nil {
			return
		}
	}
}

// clear removes the pushers, and all but the first guests.
func (r *room) clear(keep int) error {
	r.guests = r.guests[:keep]
	kept := 1 + keep // these were made first, and so are listed first
	for id := range r.world.Bodies() {
		if kept--; kept < 0 {
			if err := r.world.Remove(id); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *room) findEscape(walls body.Kind) error {
	if err := r.locate(); err != nil {
		return err
	}
	for g := range r.guests {
		guest := &r.guests[g]
		// A kinematic body may pass into one that it reports crushing. Nothing excuses passing other walls.
		guest.crushed = guest.crushed || walls == body.Kinematic && slices.Contains(r.world.Notices(), world.Notice{Body: guest.id, Kind: world.Crushed})
		if guest.crushed {
			continue
		}
		pose, err := r.world.Pose(guest.id)
		if err != nil {
			return err
		}
		for s := range guest.def.Shapes {
			_, core := guest.def.Shapes[s].Centred()
			centre := r.frame.ToLocal(pose.Apply(core.Position))
			for w := range r.walls {
				if height := r.walls[w].height(centre); height < 0 {
					return fmt.Errorf("shape %d of body %#x (%d shapes, bullet %t, %v) is %.5f m past wall %d; notices %v",
						s, guest.id, len(guest.def.Shapes), guest.def.Bullet, guest.def.Shapes[s].Geometry, -height, w, r.world.Notices())
				}
			}
		}
	}
	return nil
}
