package lockstep

import "time"

// tickUnits is the length of a tick on a clock: a nanosecond then adds a whole number, the rate, so nothing drifts.
const tickUnits = int64(time.Second)

// clock tells which tick is due. The host's runs freely, and each guest's is steered towards it.
type clock struct {
	rate     int64 // ticks in a real second
	slack    int64 // how many ticks it may get ahead of the game, and so the most that one update catches up
	running  bool
	position int64
	drift    int64 // how far it is believed to be behind the host's
}

func newClock(m Match) clock {
	rate := int64(m.TickRate * m.Speed)
	return clock{rate: rate, slack: min(max(rate/8, 8), 64)}
}

func (c *clock) due() int64 { return c.position / tickUnits }

func (c *clock) tickLength() time.Duration { return time.Second / time.Duration(c.rate) }

// ticksIn rounds up, and counts at most a second, so that no peer's report makes a wait unbounded.
func (c *clock) ticksIn(d time.Duration) int64 {
	return min((int64(min(d, time.Second))*c.rate+tickUnits-1)/tickUnits, MaxDelay)
}

// run lets time pass for a game that is at a tick. Small drift is worked off by running up to a tenth fast or slow.
func (c *clock) run(elapsed time.Duration, tick int64) {
	if !c.running {
		return
	}
	passed := int64(min(elapsed, time.Second)) * c.rate
	slowest := -passed / 10
	if c.drift < -c.slack*tickUnits {
		slowest = -passed
	}
	correction := min(max(c.drift, slowest), passed/10)
	c.drift -= correction
	c.position += passed + correction
	c.limit(tick)
}

func (c *clock) limit(tick int64) { c.position = min(c.position, (tick+c.slack+1)*tickUnits-1) }

// follow takes a reading of the host's clock that was made some time ago.
func (c *clock) follow(position int64, age time.Duration, tick int64) {
	behind := position + int64(age)*c.rate - c.position
	if !c.running || behind > c.slack*tickUnits/2 {
		c.running, c.position, c.drift = true, c.position+behind, 0
		c.limit(tick)
		return
	}
	c.drift += (behind - c.drift) / 4
}

// gauge measures a link from the stamps and serial numbers on its datagrams.
type gauge struct {
	roundTrip, jitter time.Duration
	measured          bool

	stamp   uint16 // the peer's latest, in its milliseconds
	stampAt time.Duration
	stamped bool

	serial     uint8 // of the peer's newest datagram
	lossyUntil time.Duration
}

func milliseconds(d time.Duration) uint16 { return uint16(d / time.Millisecond) }

// arrive notes a datagram's serial number, and reports whether it is the newest so far.
func (g *gauge) arrive(serial uint8, now time.Duration) bool {
	const reordered = 16
	gap := serial - g.serial
	if gap == 0 || gap > 255-reordered {
		return false
	}
	if gap > 1 {
		g.noteLoss(now)
	}
	g.serial = serial
	return true
}

func (g *gauge) noteLoss(now time.Duration) { g.lossyUntil = now + 5*time.Second }

// echo returns the peer's stamp, moved on by the time that it has been held here.
func (g *gauge) echo(now time.Duration) uint16 { return g.stamp + milliseconds(now-g.stampAt) }

// measure smooths round trips as TCP does (RFC 6298).
func (g *gauge) measure(echo uint16, now time.Duration) {
	sample := time.Duration(max(0, int16(milliseconds(now)-echo))) * time.Millisecond
	if !g.measured {
		g.roundTrip, g.measured = sample, true
	}
	g.jitter += ((sample - g.roundTrip).Abs() - g.jitter) / 8
	g.roundTrip += (sample - g.roundTrip) / 8
}

// oneWay returns a time in which nearly every datagram crosses the link.
func (g *gauge) oneWay() time.Duration { return g.roundTrip/2 + g.jitter*3/2 }
