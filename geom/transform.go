package geom

// Transform is a pose: a rotation about the local origin, then a move to Position.
type Transform struct {
	Position Vec3
	Rotation Quat
}

// Apply returns where the local point p lies.
func (t Transform) Apply(p Vec3) Vec3 { return t.Position.Add(t.Rotation.Rotate(p)) }

// Mul returns the pose of something whose pose within t is local.
func (t Transform) Mul(local Transform) Transform {
	return Transform{t.Apply(local.Position), t.Rotation.Mul(local.Rotation)}
}

// Inverse returns the transform that undoes t.
func (t Transform) Inverse() Transform {
	back := t.Rotation.Inverse()
	return Transform{back.Rotate(t.Position.Neg()), back}
}

// Frame returns t in the form that is quick to apply.
func (t Transform) Frame() Frame { return Frame{t.Position, t.Rotation.Basis()} }

// Frame is a pose with its rotation as a matrix.
type Frame struct {
	Origin Vec3
	Axes   Basis
}

// ToWorld returns where the local point p lies.
func (f *Frame) ToWorld(p Vec3) Vec3 { return f.Origin.Add(f.Axes.ToWorld(p)) }

// ToLocal returns the world point p as seen from the frame.
func (f *Frame) ToLocal(p Vec3) Vec3 { return f.Axes.ToLocal(p.Sub(f.Origin)) }
