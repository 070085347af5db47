package geom

import (
	"math/bits"
	"sort"

	"github.com/carom/carom/fixed"
)

// meshNode bounds a run of triangles. An inner node's first child follows it.
type meshNode struct {
	bounds Bounds
	link   uint32 // the second child, or a leaf's first triangle, above countBits for a leaf's number of triangles
}

const (
	countBits = 3
	leafSize  = 6
	// maxMeshDepth allows a split at each bit of a place, and then the halving of equal places.
	maxMeshDepth = 63 + 21
)

// buildNode adds the tree of the triangles from first on, splitting them at the highest bit in which their places differ.
func (m *Mesh) buildNode(order []placedTriangle, first uint32) Bounds {
	at := len(m.nodes)
	m.nodes = append(m.nodes, meshNode{})
	var node meshNode
	if count := uint32(len(order)); count <= leafSize {
		node = meshNode{m.boundsOf(first), first<<countBits | count}
		for i := first + 1; i < first+count; i++ {
			node.bounds = node.bounds.Union(m.boundsOf(i))
		}
	} else {
		split := len(order) / 2
		if differ := order[0].place ^ order[count-1].place; differ != 0 {
			bit := uint64(1) << (bits.Len64(differ) - 1)
			split = sort.Search(len(order), func(i int) bool { return order[i].place&bit != 0 })
		}
		node.bounds = m.buildNode(order[:split], first)
		node.link = uint32(len(m.nodes)) << countBits
		node.bounds = node.bounds.Union(m.buildNode(order[split:], first+uint32(split)))
	}
	m.nodes[at] = node
	return node.bounds
}

func (m *Mesh) boundsOf(triangle uint32) Bounds {
	a, b, c := m.Corners(triangle)
	return Bounds{
		Vec3{min(a.X, b.X, c.X), min(a.Y, b.Y, c.Y), min(a.Z, b.Z, c.Z)},
		Vec3{max(a.X, b.X, c.X), max(a.Y, b.Y, c.Y), max(a.Z, b.Z, c.Z)},
	}
}

// Overlapping calls visit, in order, with each triangle whose bounds overlap b, until it returns false.
func (m *Mesh) Overlapping(b Bounds, visit func(triangle uint32) bool) {
	var stack [maxMeshDepth + 2]uint32
	// Clamping keeps the differences from wrapping, and changes no answer.
	limit := Bounds{}.Grow(2 * MaxCoordinate)
	b = Bounds{limit.clamp(b.Min), limit.clamp(b.Max)}
	for top := 1; top > 0; {
		top--
		at := stack[top]
		link := m.nodes[at].link
		for link&(1<<countBits-1) == 0 {
			first, second := b.misses(&m.nodes[at+1].bounds), b.misses(&m.nodes[link>>countBits].bounds)
			if first&second != 0 {
				link = 0
				break
			}
			stack[top] = link >> countBits
			top += int(^(first | second) & 1)
			at = (at+1)&^first | link>>countBits&first
			link = m.nodes[at].link
		}
		for i, end := link>>countBits, link>>countBits+link&(1<<countBits-1); i < end; i++ {
			if own := m.boundsOf(i); b.misses(&own) == 0 && !visit(i) {
				return
			}
		}
	}
}

// misses returns all ones if a and b share no point, and otherwise zero. It does not branch.
func (a *Bounds) misses(b *Bounds) uint32 {
	return uint32(((b.Max.X - a.Min.X) | (a.Max.X - b.Min.X) | (b.Max.Y - a.Min.Y) | (a.Max.Y - b.Min.Y) |
		(b.Max.Z - a.Min.Z) | (a.Max.Z - b.Min.Z)) >> 31)
}

func (a Bounds) clamp(p Vec3) Vec3 {
	clamp := func(x, low, high fixed.Q) fixed.Q { return max(min(x, high), low) }
	return Vec3{clamp(p.X, a.Min.X, a.Max.X), clamp(p.Y, a.Min.Y, a.Max.Y), clamp(p.Z, a.Min.Z, a.Max.Z)}
}

// Search calls visit with each triangle whose bounds cost no more than a limit, the cheaper first as a rule. Each call
// returns the limit from then on. Bounds must cost no more than any within them, as with a distance or a time of arrival.
func (m *Mesh) Search(limit int64, cost func(Bounds) int64, visit func(triangle uint32) int64) {
	type pending struct {
		node uint32
		cost int64
	}
	var stack [maxMeshDepth + 2]pending
	stack[0].cost = cost(m.Bounds())
	for top := 1; top > 0; {
		if top--; stack[top].cost > limit {
			continue
		}
		at := stack[top].node
		link := m.nodes[at].link
		next, count := link>>countBits, link&(1<<countBits-1)
		for i := next; i < next+count; i++ {
			if cost(m.boundsOf(i)) <= limit {
				limit = visit(i)
			}
		}
		if count == 0 {
			near, far := pending{at + 1, cost(m.nodes[at+1].bounds)}, pending{next, cost(m.nodes[next].bounds)}
			if far.cost < near.cost {
				near, far = far, near
			}
			stack[top], stack[top+1] = far, near
			top += 2
		}
	}
}
