package render

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

const mm = 0.001

// stage is a world without gravity at 60 ticks a second, and its latest scene.
type stage struct {
	*world.World
	Capturer
	t     testing.TB
	scene Scene
}

func newStage(t testing.TB) *stage {
	w, err := world.New(world.Settings{})
	require.NoError(t, err)
	return &stage{World: w, t: t}
}

// add gives a body a lossless shape 1 m across: a cube if it is static, and otherwise a sphere.
func (s *stage) add(def body.Def) world.BodyID {
	const half = fixed.One / 2
	def.Shapes = []body.Shape{{Geometry: geom.Sphere(half), Material: &body.Material{Restitution: fixed.One}}}
	if def.Kind == body.Static {
		def.Shapes[0].Geometry = geom.Box(half, half, half)
	}
	id, err := s.Create(def)
	require.NoError(s.t, err)
	return id
}

func (s *stage) show() { s.Capture(s.World, &s.scene) }

func (s *stage) play(ticks int) {
	for range ticks {
		s.Step()
		s.show()
	}
}

func (s *stage) at(id world.BodyID, fraction float32) Pose {
	pose, visible := s.scene.Find(id).At(fraction)
	require.True(s.t, visible)
	return pose
}

func (s *stage) x(id world.BodyID, fraction float32) float32 { return s.at(id, fraction).Position[0] }

func (s *stage) truth(id world.BodyID) Pose {
	pose, err := s.Pose(id)
	require.NoError(s.t, err)
	return PoseOf(pose)
}

func assertNear(t *testing.T, want, got Pose) {
	t.Helper()
	a, b := want.Matrix(), got.Matrix()
	assert.InDeltaSlice(t, a[:], b[:], mm)
}

func TestMatrixAndBlendAgreeWithGeom(t *testing.T) {
	axis := geom.V(1, 2, 3).Dir()
	turned := func(angle fixed.Q) geom.Transform {
		return geom.Transform{Position: geom.Vec3{Y: angle}, Rotation: geom.AxisAngle(axis, angle)}
	}
	m, want := PoseOf(turned(fixed.One)).Matrix(), vector(turned(fixed.One).Apply(geom.V(4, 5, 6)))
	for row := range want {
		assert.InDelta(t, want[row], 4*m[row]+5*m[4+row]+6*m[8+row]+m[12+row], mm)
	}
	for _, angle := range []fixed.Q{fixed.One / 32, 3 * fixed.One} {
		from, to := PoseOf(geom.Transform{}), PoseOf(turned(angle))
		assertNear(t, PoseOf(turned(angle/4)), from.Blend(to, 0.25))
		for i := range to.Rotation {
			to.Rotation[i] *= -1
		}
		assertNear(t, PoseOf(turned(angle/4)), from.Blend(to, 0.25))
	}
}

func TestBulletIsDrawnAlongEveryBounce(t *testing.T) {
	s := newStage(t)
	s.add(body.Def{Kind: body.Static, Position: geom.V(-1, 0, 0)})
	id := s.add(body.Def{Position: geom.Vec3{X: fixed.One / 4}, Velocity: geom.V(600, 0, 0), Bullet: true})
	wall := s.add(body.Def{Kind: body.Static, Position: geom.V(2, 0, 0)})
	for range 2 {
		s.play(1)
		require.Len(t, s.scene.Find(id).Path, 12)
		for i := range 101 {
			unfolded := 0.25 + float64(i)/10
			assert.InDelta(t, 1-math.Abs(math.Mod(unfolded, 2)-1), s.x(id, float32(i)/100), mm)
		}
	}
	assert.Equal(t, []Waypoint{{1, s.truth(wall)}}, s.scene.Find(wall).Path)
}

func TestStruckSleeperWaitsForTheImpact(t *testing.T) {
	s := newStage(t)
	target := s.add(body.Def{Position: geom.V(6, 0, 0), Asleep: true})
	s.add(body.Def{Velocity: geom.V(600, 0, 0), Bullet: true})
	s.play(1)
	assert.InDelta(t, 6, s.x(target, 0.49), mm)
	assert.InDelta(t, 8.5, s.x(target, 0.75), mm)
}

func TestRemovedBulletIsDrawnUpToItsLastImpact(t *testing.T) {
	s := newStage(t)
	s.add(body.Def{Kind: body.Static, Position: geom.V(6, 0, 0)})
	id := s.add(body.Def{Velocity: geom.V(600, 0, 0), Bullet: true, UserData: 7, Until: body.Until{Hits: 1, Remove: true}})
	s.Step()
	heir := s.add(body.Def{Position: geom.V(-9, 0, 0)})
	require.Equal(t, id>>32, heir>>32)
	s.show()
	assert.InDelta(t, 4, s.x(id, 0.4), mm)
	assert.EqualValues(t, 7, s.scene.Find(id).UserData)
	_, visible := s.scene.Find(id).At(0.6)
	assert.False(t, visible)
	assert.EqualValues(t, -9, s.x(heir, 0))
	s.play(1)
	assert.Nil(t, s.scene.Find(id))
}

func TestNoBlendAcrossSpawnOrTeleport(t *testing.T) {
	s := newStage(t)
	id := s.add(body.Def{Velocity: geom.V(60, 0, 0)})
	s.play(1)
	require.NoError(t, s.Teleport(id, geom.V(100, 0, 0), geom.Quat{}))
	s.play(1)
	assert.InDelta(t, 100.5, s.x(id, 0.5), mm, "before a step")

	s.Step()
	require.NoError(t, s.Teleport(id, geom.V(200, 0, 0), geom.Quat{}))
	s.show()
	assert.EqualValues(t, 200, s.x(id, 0.5), "after a step")

	s.Step()
	require.NoError(t, s.Remove(id))
	heir := s.add(body.Def{Position: geom.V(300, 0, 0), Velocity: geom.V(60, 0, 0)})
	s.show()
	assert.Nil(t, s.scene.Find(id))
	assert.EqualValues(t, 300, s.x(heir, 0.5), "in the place of another")
}

// mispredict shows four ticks of a drifting, spinning ball, and then goes back and calls correct before them.
// It returns what was last drawn, and leaves the world at that tick with the scene not yet captured.
func (s *stage) mispredict(guess, correct func(world.BodyID)) (world.BodyID, Pose) {
	id := s.add(body.Def{Velocity: geom.V(6, 0, 0), Spin: geom.V(0, 0, 3)})
	s.play(1)
	var saved world.Snapshot
	s.Save(&saved)
	guess(id)
	s.play(4)
	drawn := s.at(id, 1)
	require.NoError(s.t, s.Restore(&saved))
	correct(id)
	for range 4 {
		s.Step()
	}
	return id, drawn
}

func nothing(world.BodyID) {}

func (s *stage) swerve(id world.BodyID) {
	require.NoError(s.t, s.SetVelocity(id, geom.V(6, 15, 0)))
	require.NoError(s.t, s.SetSpin(id, geom.V(9, 0, 0)))
}

func (s *stage) hop(id world.BodyID) {
	require.NoError(s.t, s.Teleport(id, geom.V(0, 1, 0), geom.Quat{}))
}

func TestRollbackIsEasedOut(t *testing.T) {
	s := newStage(t)
	id, drawn := s.mispredict(nothing, s.swerve)
	for tick := range 60 {
		s.play(1)
		assertNear(t, drawn, s.at(id, 0))
		drawn = s.at(id, 1)
		assert.InDelta(t, math.Exp2(-float64(tick+1)/3), s.truth(id).Position[1]-drawn.Position[1], mm)
	}
	assert.Equal(t, s.truth(id), drawn)
}

func TestRollbackWithoutANewTickIsEased(t *testing.T) {
	s := newStage(t)
	id, _ := s.mispredict(nothing, s.swerve)
	s.show()
	assert.InDelta(t, 1-math.Exp2(-1.0/3), s.at(id, 1).Position[1], mm)
}

func TestBodyThatStoppedIsEased(t *testing.T) {
	s := newStage(t)
	id := s.add(body.Def{Asleep: true})
	var saved world.Snapshot
	s.Save(&saved)
	require.NoError(t, s.SetVelocity(id, geom.V(60, 0, 0)))
	s.play(1)
	require.NoError(t, s.Restore(&saved))
	s.Step()
	s.play(1)
	assert.InDelta(t, 1, s.x(id, 0), mm)
	assert.InDelta(t, math.Exp2(-1.0/3), s.x(id, 1), mm)
}

func TestWhatIsNotEased(t *testing.T) {
	for name, prepare := range map[string]func(*stage) (guess, correct func(world.BodyID)){
		"a right guess":      func(*stage) (_, _ func(world.BodyID)) { return nothing, nothing },
		"a teleport":         func(s *stage) (_, _ func(world.BodyID)) { return nothing, s.hop },
		"an undone teleport": func(s *stage) (_, _ func(world.BodyID)) { return s.hop, nothing },
		"too far":            func(s *stage) (_, _ func(world.BodyID)) { s.MaxCorrection = 0.5; return nothing, s.swerve },
		"switched off":       func(s *stage) (_, _ func(world.BodyID)) { s.HalfLife = -1; return nothing, s.swerve },
	} {
		for steps := range 4 {
			t.Run(name, func(t *testing.T) {
				s := newStage(t)
				id, _ := s.mispredict(prepare(s))
				for range steps {
					s.Step()
				}
				s.show()
				assertNear(t, s.truth(id), s.at(id, 1))
			})
		}
	}
}

func TestSeekingBackIsNotEased(t *testing.T) {
	s := newStage(t)
	id := s.add(body.Def{Velocity: geom.V(6, 0, 0)})
	var saved world.Snapshot
	s.Save(&saved)
	s.play(3)
	require.NoError(t, s.Restore(&saved))
	s.show()
	assert.Equal(t, []Waypoint{{1, identity}}, s.scene.Find(id).Path)
}

// crowd has a row of corridors, each with a bullet that bounces once a tick.
func crowd(t testing.TB, corridors int) *stage {
	s := newStage(t)
	for i := range corridors {
		s.add(body.Def{Kind: body.Static, Position: geom.V(-2, 2*i, 0)})
		s.add(body.Def{Kind: body.Static, Position: geom.V(2, 2*i, 0)})
		s.add(body.Def{Position: geom.V(0, 2*i, 0), Velocity: geom.V(120, 0, 0), Bullet: true})
	}
	return s
}

func TestCaptureAllocatesNothingAndLeavesTheWorldAlone(t *testing.T) {
	s, unseen := crowd(t, 20), crowd(t, 20)
	var saved world.Snapshot
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 10 {
			s.Save(&saved)
			s.play(1)
			_ = s.Restore(&saved)
			s.play(1)
		}
	}))
	for range s.Tick() {
		unseen.Step()
	}
	assert.Equal(t, unseen.Hash(), s.Hash())
}

func BenchmarkCapture(b *testing.B) {
	s := crowd(b, 333)
	s.play(1)
	for b.Loop() {
		s.show()
	}
}

func TestEachSceneStartsWhereTheLastEnded(t *testing.T) {
	s := newStage(t)
	require.NoError(t, s.SetGravity(world.EarthGravity()))
	_, err := s.Create(body.Def{Kind: body.Static, Shapes: []body.Shape{{Geometry: geom.Box(50*fixed.One, fixed.One, 50*fixed.One)}}})
	require.NoError(t, err)
	lopsided := []body.Shape{{Geometry: geom.Box(fixed.One/4, fixed.One/2, fixed.One/8), Position: geom.V(1, 0, 0)}}
	drawn := map[world.BodyID]Pose{}
	for i := range 6 {
		id, err := s.Create(body.Def{Position: geom.V(0, 3+2*i, 0), Velocity: geom.V(0, -40*i, 0), Spin: geom.V(i, 2, 3), Shapes: lopsided})
		require.NoError(t, err)
		drawn[id] = s.truth(id)
	}
	for range 200 {
		s.play(1)
		for id, pose := range drawn {
			require.Equal(t, pose, s.scene.Find(id).Path[0].Pose)
			drawn[id] = s.at(id, 1)
			require.Equal(t, s.truth(id), drawn[id])
		}
	}
}
