package collide

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
)

func ExampleTree() {
	var tree Tree
	for id := range 3 {
		tree.Set(uint32(id), geom.Bounds{Min: geom.V(10*id, 0, 0), Max: geom.V(10*id+1, 1, 1)})
	}
	fmt.Println(tree.Overlaps(geom.Bounds{Min: geom.V(5, 0, 0), Max: geom.V(10, 0, 0)}, nil))

	var cast TreeCast
	cast.Start(&tree, geom.V(25, 0, 0), geom.V(-20, 0, 0), geom.Vec3{})
	for id, ok := cast.Next(fixed.UnitOne); ok; id, ok = cast.Next(fixed.UnitOne) {
		fmt.Println(id)
	}
	// Output:
	// [1]
	// 2
	// 1
}

// checkTree checks every link, count, height and box, and that no node is lost.
func checkTree(t require.TestingT, tree *Tree) {
	if len(tree.nodes) == 0 {
		return
	}
	nodes := 0
	var walk func(at treeRef)
	walk = func(at treeRef) {
		nodes++
		n := &tree.nodes[at]
		var leaves uint32
		for slot, child := range n.children {
			box, place, height := emptyTreeBox(), placeIn(at, slot), uint8(0)
			if child >= leafRef {
				box, place = treeBoxOf(tree.leaves[child-leafRef].bounds), tree.leaves[child-leafRef].place
				leaves++
			} else if child != 0 {
				walk(child)
				c := &tree.nodes[child]
				box, place, height, leaves = c.cover(), c.place, c.height(), leaves+c.leaves
			}
			if box != n.box(slot) || place != placeIn(at, slot) || height != n.heights[slot] {
				require.Failf(t, "stale slot", "node %d slot %d", at, slot)
			}
		}
		require.True(t, leaves == n.leaves && (at == 0 || leaves > 1))
	}
	walk(0)
	require.Equal(t, len(tree.nodes), nodes+len(tree.spare))
}

// treeSampler draws vectors at one scale about one spot, so that boxes often meet or just miss.
type treeSampler struct {
	*rand.Rand
	centre, scale int64
}

func drawTreeSampler(t *rapid.T) treeSampler {
	return treeSampler{
		rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)),
		rapid.SampledFrom([]int64{0, 12345, -22000 << 16, math.MaxInt32, math.MinInt32}).Draw(t, "centre"),
		rapid.SampledFrom([]int64{8, 40, 3000, 1 << 16, 1 << 22, 1 << 27, 1 << 31}).Draw(t, "scale"),
	}
}

func (s treeSampler) vec(part func() int64) geom.Vec3 {
	q := func() fixed.Q { return fixed.Q(max(min(part(), math.MaxInt32), math.MinInt32)) }
	return geom.Vec3{X: q(), Y: q(), Z: q()}
}

func (s treeSampler) point() geom.Vec3 {
	return s.vec(func() int64 { return s.centre + s.Int64N(2*s.scale) - s.scale })
}

func (s treeSampler) size() geom.Vec3 {
	return s.vec(func() int64 { return s.Int64N(s.scale) >> s.IntN(8) })
}

func (s treeSampler) boundsFrom(low geom.Vec3) geom.Bounds {
	high := low.Wide().Add(s.size().Wide()).Vec3()
	return geom.Bounds{Min: low, Max: high}
}

// churn makes random changes to a tree and to a plain copy of its contents.
func (s treeSampler) churn(tree *Tree, want map[uint32]geom.Bounds, ids, changes int) {
	for range changes {
		id := uint32(s.IntN(ids))
		old, present := want[id]
		switch action := s.IntN(8); {
		case action == 0:
			tree.Remove(id)
			delete(want, id)
			continue
		case action < 4 && present:
			want[id] = s.boundsFrom(old.Min)
		default:
			want[id] = s.boundsFrom(s.point())
		}
		if present && s.IntN(4) == 0 {
			tree.Adjust(id, want[id])
		} else {
			tree.Set(id, want[id])
		}
	}
	if s.IntN(3) == 0 {
		var leaves []Leaf
		for id := range uint32(ids) {
			if _, present := want[id]; present && s.IntN(8) == 0 {
				delete(want, id)
			} else if present {
				leaves = append(leaves, Leaf{id, want[id]})
			}
		}
		tree.Load(leaves)
	}
}

func TestTreeOverlapsMatchBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, ids := drawTreeSampler(t), rapid.SampledFrom([]int{1, 6, 30, 200, 900}).Draw(t, "ids")
		tree, want := new(Tree), map[uint32]geom.Bounds{}
		for range 4 {
			for range 10 {
				query, expected := s.boundsFrom(s.point()), []uint32{math.MaxUint32}
				for id, b := range want {
					if b.Overlaps(query) {
						expected = append(expected, id)
					}
				}
				got := tree.Overlaps(query, []uint32{math.MaxUint32})
				slices.Sort(expected)
				slices.Sort(got)
				require.Equal(t, expected, got)
			}
			s.churn(tree, want, ids, ids)
			checkTree(t, tree)
		}
		for id := range uint32(ids + 1) {
			b, present := want[id]
			require.True(t, present == tree.Has(id) && b == tree.Bounds(id), id)
			tree.Remove(id)
		}
		checkTree(t, tree)
		all := geom.Bounds{Min: geom.Vec3{X: math.MinInt32, Y: math.MinInt32, Z: math.MinInt32}, Max: geom.Vec3{X: fixed.Max, Y: fixed.Max, Z: fixed.Max}}
		require.Empty(t, tree.Overlaps(all, nil))
	})
}

// exactEntry returns the first Unit fraction at or after the moment that the moving box, grown by
// margin, touches b, and whether it does so within its motion.
func exactEntry(b geom.Bounds, from, motion, half geom.Vec3, margin int64) (fixed.Unit, bool) {
	enter, leave := big.NewRat(0, 1), big.NewRat(1, 1)
	for i, m := range treeParts(motion) {
		reach := treeParts(half)[i] + margin
		low, high := treeParts(b.Min)[i]-reach-treeParts(from)[i], treeParts(b.Max)[i]+reach-treeParts(from)[i]
		if m < 0 {
			m, low, high = -m, -high, -low
		}
		if low > m || high < 0 {
			return 0, false
		}
		if m != 0 {
			enter = slices.MaxFunc([]*big.Rat{enter, big.NewRat(low, m)}, (*big.Rat).Cmp)
			leave = slices.MinFunc([]*big.Rat{leave, big.NewRat(high, m)}, (*big.Rat).Cmp)
		}
	}
	num, den := enter.Num().Int64(), enter.Denom().Int64()
	return fixed.Unit((num<<30 + den - 1) / den), enter.Cmp(leave) <= 0
}

func TestTreeCastSkipsNothingItTouches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawTreeSampler(t)
		tree, want := new(Tree), map[uint32]geom.Bounds{}
		s.churn(tree, want, 100, rapid.SampledFrom([]int{0, 3, 200}).Draw(t, "changes"))
		for range 20 {
			from, half := s.point(), s.size()
			motion := s.vec(func() int64 { return (s.Int64N(4*s.scale) - 2*s.scale) << s.IntN(3) >> (s.IntN(3) * s.IntN(16)) })
			// Leaves whose corners lie just on the edge of the swept volume.
			for id := uint32(100); id < 108; id++ {
				at, axis := s.Int64N(1<<30+1), 0
				corner := s.vec(func() int64 {
					i := axis
					axis++
					return treeParts(from)[i] + treeParts(motion)[i]*at>>30 + (treeParts(half)[i]+4)*(int64(id>>i&1)*2-1)
				})
				want[id] = geom.Bounds{Min: corner, Max: corner}
				tree.Set(id, want[id])
			}
			var cast TreeCast
			cast.Start(tree, from, motion, half)
			limit, listed := fixed.UnitOne, map[uint32]bool{}
			for id, ok := cast.Next(limit); ok; id, ok = cast.Next(limit) {
				require.True(t, tree.Has(id) && !listed[id])
				listed[id] = true
				longest := max(motion.X.Abs(), motion.Y.Abs(), motion.Z.Abs())
				_, near := exactEntry(want[id], from, motion, half, 16+leastMotion*2+int64(longest)>>8)
				require.True(t, near, "listed a clear miss")
				if at, touches := exactEntry(want[id], from, motion, half, 4); touches && s.IntN(8) == 0 {
					limit = min(limit, at)
				}
			}
			for id, b := range want {
				if !listed[id] {
					at, touches := exactEntry(b, from, motion, half, 4)
					require.False(t, touches && at <= limit, "skipped %v from %v by %v", b, from, motion)
				}
			}
		}
	})
}

func castAll(tree *Tree, from, motion geom.Vec3, limit fixed.Unit) (ids []uint32) {
	var cast TreeCast
	cast.Start(tree, from, motion, geom.Vec3{})
	for id, ok := cast.Next(limit); ok; id, ok = cast.Next(limit) {
		ids = append(ids, id)
	}
	return ids
}

func TestTreeCastIsNearFirstAndClipped(t *testing.T) {
	var tree Tree
	var want []uint32
	for i := range 200 {
		tree.Set(uint32(i), boundsAround(geom.V(10*i+5, 0, 0), geom.V(1, 1, 1)))
		want = append(want, uint32(i))
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			assert.Equal(t, want[:100], castAll(&tree, geom.Vec3{}, geom.V(2000, 0, 0), fixed.UnitOne/2))
		})
	}
	group.Wait()
	assert.Empty(t, castAll(&tree, geom.V(5, 0, 0), geom.V(2000, 0, 0), -1))
}

func TestTreeStaysShallow(t *testing.T) {
	const count = 5000
	for name, bounds := range map[string]func(i int) geom.Bounds{
		"identical": func(int) geom.Bounds { return treeTile(0, 1) },
		"points":    func(int) geom.Bounds { return geom.Bounds{} },
		"row":       func(i int) geom.Bounds { return boundsAround(geom.V(i, 0, 0), geom.V(1, 1, 1)) },
		"grid":      func(i int) geom.Bounds { return treeTile(i, 71) },
		"growing":   func(i int) geom.Bounds { return boundsAround(geom.Vec3{}, geom.V(i, i, i)) },
		"shrinking": func(i int) geom.Bounds { return boundsAround(geom.Vec3{}, geom.V(count-i, count-i, count-i)) },
	} {
		var tree Tree
		var tallest uint8
		for i := range count {
			tree.Set(uint32(i), bounds(i))
			tallest = max(tallest, tree.nodes[0].height())
		}
		checkTree(t, &tree)
		assert.LessOrEqual(t, float64(tallest), 1.5*math.Log2(count), name)
		assert.GreaterOrEqual(t, len(castAll(&tree, geom.V(-9, 0, 0), geom.V(6000, 0, 0), fixed.UnitOne)), 30, name)
	}
}

// tallestTree chains full nodes of equal boxes, the shape that needs the most stack.
func tallestTree(height int) (tree *Tree, leaves uint32) {
	tree = new(Tree)
	b := treeTile(0, 1)
	tree.reserve(uint32(3 * height))
	for range height - 1 {
		tree.newNode()
	}
	for at := height - 1; at >= 0; at-- {
		for slot := range 4 {
			child := treeRef(at + 1)
			if slot < 3 || at == height-1 {
				tree.leaves[leaves] = treeLeaf{bounds: b, present: true}
				child = leafRef + treeRef(leaves)
				leaves++
			}
			tree.attach(placeIn(treeRef(at), slot), child, treeBoxOf(b))
		}
		tree.nodes[at].leaves = leaves
	}
	return tree, leaves
}

func TestTreeHeightLimit(t *testing.T) {
	tree, leaves := tallestTree(maxTreeHeight)
	checkTree(t, tree)
	assert.Len(t, castAll(tree, geom.Vec3{}, geom.V(1, 0, 0), fixed.UnitOne), int(leaves))
	assert.Len(t, tree.Overlaps(geom.Bounds{}, nil), int(leaves))

	tree, leaves = tallestTree(maxTreeHeight + 1)
	tree.Set(leaves, treeTile(0, 1))
	checkTree(t, tree)
	assert.EqualValues(t, 4, tree.nodes[0].height())

	tree.items = tree.items[:0]
	tree.dismantle(0, 0)
	tree.build(0, groupOf(tree.items), heuristicDepth)
	checkTree(t, tree)
	assert.EqualValues(t, 4, tree.nodes[0].height(), "halving alone")
}

func treeArea(tree *Tree, at treeRef) (sum float64) {
	for slot, child := range tree.nodes[at].children {
		if child != 0 && child < leafRef {
			sum += float64(tree.nodes[at].box(slot).area()) + treeArea(tree, child)
		}
	}
	return sum
}

func TestTreeKeepsItsShapeWithoutAllocating(t *testing.T) {
	pile := newTreePile()
	ids := make([]uint32, 0, len(pile.at))
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		for i := range pile.at {
			pile.move(i)
		}
		ids = pile.tree.Overlaps(pile.tree.Bounds(7), ids[:0])
		var cast TreeCast
		cast.Start(&pile.tree, geom.Vec3{}, geom.V(9, 9, 9), geom.Vec3{})
		cast.Next(fixed.UnitOne)
	}))
	var tiles Tree
	for i := range 10000 {
		tiles.Set(uint32(i), treeTile(i, 100))
	}
	for name, tree := range map[string]*Tree{"pile": &pile.tree, "arena": treeArena(), "tiles": &tiles} {
		checkTree(t, tree)
		kept := treeArea(tree, 0)
		tree.rebuild(0, 0)
		assert.Less(t, kept/treeArea(tree, 0), 1.5, name)
	}
}
