package collide

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func treeVec(x, y, z float64) geom.Vec3 {
	return geom.Vec3{X: fixed.Q(x * 65536), Y: fixed.Q(y * 65536), Z: fixed.Q(z * 65536)}
}

func boundsAround(centre, half geom.Vec3) geom.Bounds {
	return geom.Bounds{Min: centre.Sub(half), Max: centre.Add(half)}
}

func treeTile(i, side int) geom.Bounds {
	return boundsAround(geom.V((i%side-side/2)*8, 0, (i/side-side/2)*8), treeVec(4, 0.5, 4))
}

// treeArena is a closed room with a block in each 4 m cell.
func treeArena() *Tree {
	random := rand.New(rand.NewPCG(1, 2))
	var tree Tree
	var id uint32
	add := func(centre, half geom.Vec3) {
		tree.Set(id, boundsAround(centre, half))
		id++
	}
	for _, side := range []float64{-1, 1} {
		add(treeVec(42*side, 3, 0), treeVec(0.05, 3, 42))
		add(treeVec(0, 3, 42*side), treeVec(42, 3, 0.05))
		add(treeVec(0, 3+3.05*side, 0), treeVec(42, 0.05, 42))
	}
	for i := range 400 {
		long, height, short := 0.3+0.8*random.Float64(), 1+1.5*random.Float64(), 0.05+0.75*random.Float64()
		sin, cos := math.Sincos(random.Float64() * math.Pi / 2)
		add(treeVec(float64(i%20*4-38), height, float64(i/20*4-38)), treeVec(long*cos+short*sin, height, long*sin+short*cos))
	}
	return &tree
}

// BenchmarkTreeCast times traversal alone: each cast is clipped where it first enters a leaf, which is worked out beforehand.
func BenchmarkTreeCast(b *testing.B) {
	tree, half := treeArena(), treeVec(0.05, 0.05, 0.05)
	for _, length := range []float64{1000, 5} {
		type leg struct {
			from, motion geom.Vec3
			hit          uint32
			at           fixed.Unit
		}
		random := rand.New(rand.NewPCG(3, 4))
		var legs []leg
		for len(legs) < 1<<13 {
			sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
			l := leg{from: treeVec(random.Float64()*80-40, 1, random.Float64()*80-40), motion: treeVec(length*cos, 0, length*sin), at: fixed.UnitOne}
			for id := range uint32(406) {
				if at, ok := roughEntry(tree.Bounds(id), l.from, l.motion, half); ok && at < l.at {
					l.hit, l.at = id, at
				}
			}
			if l.at > 0 {
				legs = append(legs, l)
			}
		}
		b.Run(fmt.Sprint(length, "m"), func(b *testing.B) {
			listed := 0
			for i := range b.N {
				l := &legs[i%(1<<13)]
				var c TreeCast
				c.Start(tree, l.from, l.motion, half)
				limit := fixed.UnitOne
				for id, ok := c.Next(limit); ok; id, ok = c.Next(limit) {
					if listed++; id == l.hit {
						limit = l.at
					}
				}
			}
			b.ReportMetric(float64(listed)/float64(b.N), "ids/op")
		})
	}
}

func roughEntry(b geom.Bounds, from, motion, half geom.Vec3) (fixed.Unit, bool) {
	enter, leave := 0.0, 1.0
	low, high := treeParts(b.Min.Sub(half).Sub(from)), treeParts(b.Max.Add(half).Sub(from))
	for i, m := range treeParts(motion) {
		s, t := float64(low[i])/float64(m), float64(high[i])/float64(m)
		enter, leave = max(enter, min(s, t)), min(leave, max(s, t))
	}
	return fixed.Unit(enter * (1 << 30)), enter <= leave
}

func treeParts(v geom.Vec3) [3]int64 { return [3]int64{int64(v.X), int64(v.Y), int64(v.Z)} }

// treePile is 4,000 balls that drift through each other in a bin.
type treePile struct {
	tree     Tree
	at, step [4000]geom.Vec3
}

func newTreePile() *treePile {
	random := rand.New(rand.NewPCG(5, 6))
	p := new(treePile)
	for i := range p.at {
		p.at[i] = geom.V(i%20, i/400, i/20%20)
		p.step[i] = treeVec(random.Float64()/5-0.1, random.Float64()/5-0.1, random.Float64()/5-0.1)
	}
	for i := range 100 * len(p.at) {
		p.move(i % len(p.at))
	}
	return p
}

func (p *treePile) move(i int) {
	at, step := &p.at[i], &p.step[i]
	bounce := func(at fixed.Q, step *fixed.Q, wall fixed.Q) {
		if at < 0 || at > wall {
			*step = -*step
		}
	}
	*at = at.Add(*step)
	bounce(at.X, &step.X, 19*fixed.One)
	bounce(at.Y, &step.Y, 9*fixed.One)
	bounce(at.Z, &step.Z, 19*fixed.One)
	p.tree.Set(uint32(i), boundsAround(*at, treeVec(0.55, 0.55, 0.55)))
}

func BenchmarkTreePile(b *testing.B) {
	p := newTreePile()
	b.Run("Set", func(b *testing.B) {
		for i := range b.N {
			p.move(i % len(p.at))
		}
	})
	b.Run("Overlaps", func(b *testing.B) {
		var ids []uint32
		found := 0
		for i := range b.N {
			ids = p.tree.Overlaps(p.tree.Bounds(uint32(i%len(p.at))), ids[:0])
			found += len(ids)
		}
		b.ReportMetric(float64(found)/float64(b.N), "ids/op")
	})
	b.Run("LongestRebuild", func(b *testing.B) {
		for range b.N {
			p.tree.rebuild(0, grainFor(uint32(len(p.at))))
		}
	})
}

func BenchmarkTreeTiles(b *testing.B) {
	const side = 316
	var tree Tree
	fill := func() {
		tree = Tree{}
		for i := range side * side {
			tree.Set(uint32(i), treeTile(i, side))
		}
	}
	b.Run("Fill", func(b *testing.B) {
		for range b.N {
			fill()
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/side/side, "ns/tile")
	})
	fill()
	b.Run("Overlaps", func(b *testing.B) {
		var ids []uint32
		for i := range b.N {
			ids = tree.Overlaps(treeTile(i%100*997, side).Grow(-fixed.One/4), ids[:0])
		}
	})
}
