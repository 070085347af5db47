package main

import (
	"fmt"
	"reflect"

	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/solver/record"
)

// constraint is one kernel's view of a batch of contacts or joints.
type constraint struct {
	k     *lanes.Kernel
	batch *lanes.BatchRef
	index *lanes.Index
}

func field(name string, indices ...any) string { return name + fmt.Sprintf("%v", indices) }

func (c *constraint) storeVector(path string, v vector) {
	for i, part := range v {
		c.batch.Store(axisPath(path, i), part)
	}
}

func (c *constraint) storeRow(name string, r row) {
	for side, angular := range r.angular {
		c.storeVector(name+sides[side], angular)
	}
}

func (c *constraint) loadRow(name string, direction *vector) row {
	return row{direction, [2]vector{loadVector(c.batch, name+sides[0]), loadVector(c.batch, name+sides[1])}}
}

// pair declares a parameter that has a record for each body.
func pair[T any](c *constraint, name string) [2]*lanes.Record {
	records := c.k.Records(name, reflect.TypeFor[T]())
	return [2]*lanes.Record{records.At(c.index, "BodyA"), records.At(c.index, "BodyB")}
}

// own declares a parameter that has a record for each constraint.
func own[T any](c *constraint, name string) *lanes.Record {
	return c.k.Records(name, reflect.TypeFor[T]()).At(c.index, "Manifold")
}

func (c *constraint) step() loader { return c.k.Uniforms("step", reflect.TypeFor[record.Step]()) }

func (c *constraint) bodies() *bodies {
	shares := [2]lanes.Narrow{c.batch.Load("shareA"), c.batch.Load("shareB")}
	return loadBodies(c.k, pair[record.Velocity](c, "velocities"), shares)
}
