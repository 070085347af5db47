package collide

import "github.com/carom/carom/geom"

// pair is two shapes seen from the frame of one of them, the host. The guest is never the more complex kind.
type pair struct {
	half, guestHalf vec
	centre          vec    // of the guest
	axes            [3]vec // of the guest; only those along which its spine extends are set
	radii           int64  // the sum of both
}

func (p *pair) place(host *geom.Shape, hostAt *geom.Frame, guest *geom.Shape, guestAt *geom.Frame) {
	p.half, p.guestHalf = fromVec3(host.Half), fromVec3(guest.Half)
	p.radii = fine(host.Radius) + fine(guest.Radius)
	p.centre = toLocal(&hostAt.Axes, fromVec3(guestAt.Origin).sub(fromVec3(hostAt.Origin)))
	if guest.Kind == geom.SphereKind {
		return
	}
	p.axes[1] = toLocal(&hostAt.Axes, fromDir(guestAt.Axes.Y)).rounded()
	if guest.Kind == geom.BoxKind {
		p.axes[0] = toLocal(&hostAt.Axes, fromDir(guestAt.Axes.X)).rounded()
		p.axes[2] = toLocal(&hostAt.Axes, fromDir(guestAt.Axes.Z)).rounded()
	}
}

// reverse makes p the two boxes of q with their roles exchanged.
func (p *pair) reverse(q *pair) {
	x, y, z := &q.axes[0], &q.axes[1], &q.axes[2]
	p.half, p.guestHalf = q.guestHalf, q.half
	p.centre = vec{-q.centre.along(*x), -q.centre.along(*y), -q.centre.along(*z)}
	p.axes[0], p.axes[1], p.axes[2] = vec{x.x, y.x, z.x}, vec{x.y, y.y, z.y}, vec{x.z, y.z, z.z}
}

// toGuest turns a direction from the host's axes into the guest's.
func (p *pair) toGuest(d vec) vec {
	return vec{d.dot(p.axes[0]), d.dot(p.axes[1]), d.dot(p.axes[2])}.rounded()
}

// slack is how far rounding can misplace a point of the pair: a frame's axes are only good to 2⁻²⁷.
func (p *pair) slack() int64 { return one + 8*(p.half.span()+p.guestHalf.span()) }
