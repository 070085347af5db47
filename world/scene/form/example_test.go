package form_test

import (
	"fmt"
	"strings"

	"github.com/carom/carom/geom"
	"github.com/carom/carom/world/scene/form"
)

func Example() {
	type level struct{ Spawn geom.Vec3 }
	codec := form.Object(form.Key("spawn", form.Vector, func(l *level) *geom.Vec3 { return &l.Spawn }).Required())

	var l level
	fmt.Println(codec.Read(strings.NewReader(`{"spawn": [1, 25e-1, 0]}`), 1, &l), string(codec.Append(nil, &l)))
	fmt.Println(codec.Read(strings.NewReader(`{"spwan": [1, 2, 3]}`), 1, &l))
	// Output:
	// <nil> {"spawn": [1, 2.5, 0]}
	// line 1, column 9: unknown key "spwan"; the keys here are spawn
}
