package world

import (
	"github.com/carom/carom/collide"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/internal/solver"
)

// Step advances the world by one tick, and replaces the events.
func (w *World) Step() {
	w.beginEvents()
	w.planMotions()
	w.findPairs()
	w.updateContacts()
	w.excuseCharacters()
	w.solveContacts()
	w.integrate()
	w.moveCharacters()
	w.sweep()
	w.settle()
	w.reviewJoints()
	w.findPairs()
	w.senseVisits()
	w.sleep()
	w.findPairs()
	w.endEvents()
	w.endTick()
}

// tick holds the constants of a step, and buffers that carry nothing from one step to the next.
type tick struct {
	rate        int64
	duration    fixed.Unit    // in seconds, for estimates; motion divides by the rate
	gravityGain geom.WideVec3 // in one tick
	leastBounce fixed.Q       // two ticks of gravity
	maxLean     fixed.Q       // see catchUp; softer contacts sag more
	sleepTicks  uint32

	now         fixed.Unit // the moment at which contacts that are dropped end: before solving or after
	stepping    bool
	movers      []mover // from 1: the bodies that are awake
	guests      []uint32
	contacts    []uint32 // the pair of each of the solver's contacts
	watched     []uint32
	waking      []uint32
	strayed     []uint32 // shapes whose regions have changed
	found       []uint32
	listed      []uint32
	islandFlags []flags // by the solver's index of an island
	rebounds    []rebound
	doomed      []uint32
	sortKeys    []sortKey
	foreseen    [2]geom.Frame
	meshContact collide.MeshContact
	changes     changes
	draft       jointDraft
	surfaced    []surfaced
	walker      walker
	sweeper
	sentry
}

// mover is a body that is awake in this tick.
type mover struct {
	body   uint32
	flags  flags
	rides  uint32 // how often it was carried
	struck uint32 // how many of its impacts were a bullet's
	gain   solver.Rates
	path
}

// Flags of a mover.
const (
	atEdge flags = 1 << iota
	restless
	rebounding
	crushed
	outOfImpacts
	held     // out of impacts: it stays where it is for the rest of the tick, unless it is carried
	pinned   // held, and with nowhere to be carried
	grounded // a bullet that gravity presses against something
	spent    // a bullet whose flight has ended
	steady   // its leg turns about a fixed axis, whatever its moments
)

func (w *World) configure() {
	h := w.header()
	w.rate = int64(h.TickRate)
	w.duration = fixed.UnitOne/fixed.Unit(h.TickRate) + 1
	w.gravityGain = divided(h.Gravity.Wide(), w.rate)
	w.leastBounce = 2 * w.gravityGain.Vec3().Length()
	softness := fixed.Q(max(240/(h.TickRate*h.Substeps), 1))
	w.maxLean = fixed.One / 320 * softness * softness
	w.sleepTicks = uint32(h.TickRate) / 2
	w.solver.Configure(h.TickRate, h.Substeps)
}

// planMotions works out how each awake body would move if nothing touched it.
func (w *World) planMotions() {
	w.stepping, w.now = true, 0
	w.movers = append(w.movers[:0], mover{})
	w.listed = w.awake.AppendTo(w.listed[:0])
	switched := false
	for _, slot := range w.listed {
		if b, m := &w.bodies.Rows[slot], &w.motions.Rows[slot]; b.Flags.has(isBullet) && (w.staysJostled(slot) || w.rolls(b, m)) == m.Flags.has(isFlying) {
			w.setFlying(slot, !m.Flags.has(isFlying))
			switched = true
		}
	}
	if switched { // a bullet that leaves wakes what lay on it
		w.listed = w.awake.AppendTo(w.listed[:0])
	}
	for _, slot := range w.listed {
		if w.addMover(slot); w.motions.Rows[slot].Flags.has(isFlying) {
			continue
		}
		at := &w.whereabouts[slot]
		for shape := range w.shapesOf(slot) {
			w.cover(shape, w.neededRegion(shape, at.ahead, at.turnAhead), at.ahead)
		}
	}
}

func (w *World) addMover(slot uint32) {
	b, m, at := &w.bodies.Rows[slot], w.motions.Edit(slot), &w.whereabouts[slot]
	at.mover = uint32(len(w.movers))
	w.movers = append(w.movers, mover{})
	v := &w.movers[at.mover]
	v.body, v.from, v.facing = slot, m.Centre, m.Rotation
	if m.Flags.has(isGuided | hasArrived) {
		m.followGuide()
	}
	if m.Ballast == 0 {
		w.freeGain(&v.gain, b, &m.Rates)
	}
	// A body that was pushed is taken to be supported against gravity.
	velocity, spin := m.Rates.Linear, m.Rates.Angular
	if !m.Flags.has(wasPushed) || m.Flags.has(isLoaded) {
		if m.Flags.has(isLoaded) {
			load := w.loads.Edit(slot)
			v.gain = v.gain.Add(*load)
			*load, spin = solver.Rates{}, spin.Add(v.gain.Angular)
			m.Flags.put(isLoaded, false)
			m.limitGain(b, &v.gain)
		}
		velocity = velocity.Add(v.gain.Linear)
	}
	estimate := func(rate fixed.Wide) fixed.Q { return fixed.Q(fixed.Shift(int64(rate)>>16*int64(w.duration), 30)) }
	at.ahead = geom.Vec3{X: estimate(velocity.X), Y: estimate(velocity.Y), Z: estimate(velocity.Z)}
	at.turnAhead = b.arc(fixed.Wide(int64(roughLength(spin)) >> 16 * int64(w.duration) >> 14))
}

// settle places the shapes at the end of their paths.
func (w *World) settle() {
	for i := 1; i < len(w.movers); i++ {
		v := &w.movers[i]
		m := &w.motions.Rows[v.body]
		if v.flags.has(atEdge | spent) {
			m.Rates = solver.Rates{}
		}
		m.catchUp(&w.bodies.Rows[v.body], w.maxLean)
		w.place(v.body)
		if !m.Flags.has(isFlying) {
			for shape := range w.shapesOf(v.body) {
				if needed := w.neededRegion(shape, geom.Vec3{}, 0); !w.regions.Rows[shape].Contains(needed) {
					w.setRegion(shape, needed, geom.Vec3{})
				}
			}
		}
	}
}

func (w *World) endTick() {
	for i := 1; i < len(w.movers); i++ {
		at := &w.whereabouts[w.movers[i].body]
		*at = whereabouts{centre: at.centre, turned: at.turned, lean: at.lean}
	}
	for _, slot := range w.guests {
		w.whereabouts[slot].solver = 0
	}
	w.guests, w.stepping = w.guests[:0], false
	w.editHeader().Tick++
}
