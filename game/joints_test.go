package game

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carom/carom/body"
	"github.com/carom/carom/fixed"
	"github.com/carom/carom/geom"
	"github.com/carom/carom/world"
)

func TestTrackFollowsJoints(t *testing.T) {
	w, err := world.New(world.Settings{})
	require.NoError(t, err)
	var ids [2]world.BodyID
	for i := range ids {
		ids[i], err = w.Create(body.Def{Position: geom.V(3*i, 0, 0), Shapes: []body.Shape{{Geometry: geom.Sphere(fixed.One)}}})
		require.NoError(t, err)
	}
	track, random := TrackWorld(w), fixed.Random{State: 1}
	var played, sought picture
	require.NoError(t, played.applyKey(track.AppendKey(nil)))
	for range 100 {
		for range random.IntN(4) {
			if joints := slices.Collect(w.Joints()); len(joints) == 0 || random.IntN(2) == 0 {
				_, err = w.CreateJoint(ids[0], ids[1], body.Joint{Kind: body.JointKind(random.IntN(4)), Axis: geom.V(1, random.IntN(9), 0)})
			} else if id := joints[random.IntN(len(joints))]; random.IntN(3) == 0 {
				err = w.SetJointUserData(id, random.Uint64())
			} else {
				err = w.RemoveJoint(id)
			}
			require.NoError(t, err)
		}
		track.Capture(0)
		require.NoError(t, played.applyFrame(bytes.Clone(track.AppendFrame(nil))))
		require.NoError(t, sought.applyKey(track.AppendKey(nil)))
		want := w.OutlineJoints(world.JointOutlines{}).List
		require.Len(t, want, len(slices.Collect(w.Joints())))
		require.Equal(t, want, slices.Collect(played.eachJoint))
		require.Equal(t, want, slices.Collect(sought.eachJoint))
	}
}
